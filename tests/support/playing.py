"""Playing a game in a test, by hand or with bots, through the table's own legality."""

from contextlib import suppress
from random import Random

from takeback.core import Chance, Happen, Over, replace
from takeback.core.bots.names import make_bot
from takeback.core.contract.options import changed
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import Stepper
from takeback.core.kit.freezing import freeze, thaw
from takeback.core.kit.states import Checkpoint, Replay, State
from takeback.core.kit.zones import Zone
from takeback.core.loading import library


def start(game_id, players=None, preset=None, seed=0, **options):
    game = library.load(game_id)
    rules = changed(game.preset(preset), options)
    return settle(Position.start(game, rules, game.player_count(players), seed))


def given(position, state=None, **fields):
    """The position with another state, or with these fields of its state replaced."""
    if state is None:
        state = (_kit_state if isinstance(position.state, State) else replace)(
            position.state, **fields
        )
    p = position
    return Position.of(p.game, p.rules, p.players, p.seed, state, p.progress)


def _kit_state(state, **fields):
    """Its table is changed as it was when its turn began. A player's field takes one for each seat."""
    (world, steps), pauses = state.start(), []
    world.referee = Replay(world, steps, state.rules)
    world.on_pause = lambda: pauses.append(freeze(world))
    with suppress(NotImplementedError):
        world.play()
    thaw(world, pauses[-1])
    for name, value in fields.items():
        pairs = (
            [(world.table, value)]
            if name in vars(world.table)
            else zip(world.players, value, strict=True)
        )
        for holder, own in pairs:
            if isinstance(zone := vars(holder)[name], Zone):
                for card in zone:
                    card.destroy()
                zone.add(own)
            else:
                setattr(holder, name, own)
    changed = State(state.kit, state.rules, state.players, None, ())
    changed.checkpoint = Checkpoint(freeze(world), state.rules, 0)
    return changed


def settle(position, log=None):
    """Let the rules' own consequences happen."""
    while isinstance(position.prompt, Happen):
        if log is not None:
            log.append(position.prompt.event)
        position = position.after(position.prompt.event, "rule")
    return position


def play(position, *steps, seat=None, log=None):
    """Make each step, which must be allowed: an event, or the face of a roll or a card."""
    position = settle(position, log)
    for step in steps:
        prompt = position.prompt
        origin = "chance" if isinstance(prompt, Chance) else "player"
        if origin == "chance" and prompt.make and step in prompt.outcomes:
            step = prompt.make(step)
        elif position.is_clock_event(step):
            origin = "rule"
        reason = position.objection(step, origin, seat or getattr(prompt, "seat", 0))
        assert reason is None, f"{step}: {reason}"
        if log is not None:
            log.append(step)
        position = settle(position.after(step, origin), log)
    return position


def why_not(position, move, seat=None):
    return position.objection(move, "player", seat or position.prompt.seat)


def walk(position, bot="random"):
    """Every position of one game between bots, the first and the last included."""
    decide = make_bot(position.game, position.players, bot)
    stepper, rng = Stepper(position), Random(position.seed)
    while True:
        yield (position := stepper.position)
        if isinstance(position.prompt, Over) or position.round > position.game.max_rounds:
            return
        stepper.take(stepper.forced() or stepper.decided(decide, rng, bot))


def simulate(position, bots, games):
    """The end (None if capped) and the playout of each of so many games; one bot a seat."""
    game, players = position.game, position.players
    seated = [make_bot(game, players, name) for name in bots]
    for seed in range(games):
        playout = Playout(game, position.rules, players, position.state)
        yield playout.run(seated, seed, Random(seed), game.max_rounds), playout
