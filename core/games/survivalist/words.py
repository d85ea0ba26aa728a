"""The log's sentences and the closing story."""

from takeback.core import Event, Names, join_with_and, plural

from . import events as e
from .board import BUILDINGS, GROUND, Tile, at, bearing, board_of
from .cards import CLOCK, DANGERS, FIGHT, MOVE, SLOT, adds, card_text
from .fights import needed
from .hand import clock_after
from .options import SurvivalistRules
from .routes import first_leg
from .state import SAFE, SURVIVOR, UNDEAD, State, survivors_on
from .turn import move_bonus
from .zombie_cards import march_steps, virus_takes


def ground(rules: SurvivalistRules, view: State, tile: Tile) -> str:
    return "street" if tile in view.razed else GROUND[board_of(rules.board).marks[tile]]


def spot(rules: SurvivalistRules, view: State, tile: Tile) -> str:
    """A tile's name, after what stands there if it is a building."""
    what = ground(rules, view, tile)
    building = board_of(rules.board).marks[tile] in BUILDINGS
    return f"the {what} at {at(tile)}" if building else at(tile)


def describe(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    for tell in (_turn, _move, _cards, _fight, _zombies):
        if told := tell(rules, view, event, names):
            return told
    return None


def _turn(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.ZombiePlaced(tile):
            return f"; {at(tile)}" if view.zombies else f"Zombies start at {at(tile)}"
        case e.ContestRolled(seat, total):
            again = " again" * bool(view.players[seat - 1].rolls)
            purpose = "for turn order" if view.todo[0].cause == "order" else "for the Fungus Spore"
            return f"{names[seat]} rolls{again} {purpose}: {total}"
        case e.OrderSet(seats):
            return "The turn order is " + ", ".join(names[seat] for seat in seats)
        case e.TurnBegan(seat):
            undead = view.players[seat - 1].status == UNDEAD
            return f"{names[seat]} starts a turn{' as a zombie' * undead}"
        case e.TurnLost(seat):
            return f"{names[seat]} sits this turn out"
        case e.DrewScrap(seat, card):
            if not view.round:
                return f"{names[seat]} is dealt {card}"
            return f"; draws {card}"
        case e.Reshuffled(deck):
            told = f"the {deck} discards into a new draw pile"
            return f"; shuffles {told}" if deck == "Scrap" else f"The table shuffles {told}"
        case e.Roll(seat):
            return (
                _fights(view, seat, names)
                if view.todo[0].kind == "fight"
                else f"{names[seat]} is ready to move"
            )
        case e.MoveRolled(seat, total):
            bonus = move_bonus(rules, view.players[seat - 1])
            steps = f"+{bonus}" if bonus else ""
            if view.todo[0].asked:
                return f"; rolls {total}{steps}"
            return f"{names[seat]} rolls {total}{steps} to move"
        case e.ClockDropped(seat, clock):
            return f"{names[seat]}'s clock drops to {clock}"
        case e.RoundEnded(number):
            return f"Round {number} ends"
    return None


def _move(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.Route():
            return f"{names[event.seat]} {_walk(rules, view, event)}"
        case e.Leave(seat):
            return f"{names[seat]} will leave a card"
        case e.PutDown(_, card):
            return f"; leaves {card} there"
        case e.Take(seat, card):
            return f"{names[seat]} picks up {card}"
        case e.Ignore(seat):
            return f"{names[seat]} takes nothing"
        case e.DrewAction(_, card):
            if card in DANGERS:
                return f"; finds the Danger card {card} ({card_text(rules, card)})"
            return f"; finds {card}" + (f" ({card_text(rules, card)})" if card in SLOT else "")
        case e.Arrived(seat):
            return f"{names[seat]} is safe, and wins"
    return None


def _walk(rules: SurvivalistRules, view: State, route: e.Route) -> str:
    start, leg = view.players[route.seat - 1].tile, first_leg(rules, view, route.seat, route.path)
    if not leg:
        verb = "loots" if isinstance(route, e.Loot) else "stays at"
        return f"{verb} {spot(rules, view, start)}"
    way = bearing(start, leg[-1]) or "round"
    looting = isinstance(route, e.Loot) and leg == route.path
    return (
        f"goes {plural(len(leg), 'step')} {way} to {'loot ' * looting}{spot(rules, view, leg[-1])}"
    )


def _cards(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.Play(seat, card):
            return f"{names[seat]} plays {card}: {effect(rules, view, seat, card)}"
        case e.Discard(seat, card):
            return f"{names[seat]} discards {card}"
        case e.Shoot(_, tile):
            return f"; kills a zombie at {at(tile)}"
        case e.Raze(_, tile):
            return f"; destroys the Infection tile at {at(tile)}"
    return None


def effect(rules: SurvivalistRules, view: State, seat: int, card: str) -> str:
    """What a card would do if it were played now."""
    task, player = view.todo[0], view.players[seat - 1]
    parts = ["the infection ends"] if card == "Full Cure" else []
    if card in CLOCK or card == "Full Cure":
        parts.append(f"clock goes from {player.clock} to {clock_after(rules, player.clock, card)}")
    if card in MOVE:
        early = any(later.kind == "roll" for later in view.todo) and view.turn == seat
        parts.append(f"move +{adds(rules, MOVE, card)}{'' if early else ' next turn'}")
    if card in FIGHT:
        parts.append(f"fight +{adds(rules, FIGHT, card)}")
    match card:
        case "Luck" if task.kind == "move":
            return f"{plural(task.count + rules.luck_bonus, 'step')} instead of {task.count}"
        case "Luck":
            return f"the roll counts as {task.count + rules.luck_bonus}"
        case "Tank":
            parts.append("crushes zombies and stops bites this turn")
        case "Boat" if rules.boat_timing == "chosen":
            parts.append(f"{plural((player.boat_uses or rules.boat_uses) - 1, 'use')} left")
        case "Boat" if rules.boat_uses > 1:
            later = "turn" if rules.boat_uses == 2 else f"{rules.boat_uses - 1} turns"
            parts.append(f"and again the {later} after")
        case "Anti-Virus":
            turns = rules.anti_virus_turns
            span = "turn" if turns == 1 else plural(turns, "turn")
            return f"no bites until the end of the next {span}"
        case "Sniper Rifle":
            return f"one shot at a zombie within {plural(rules.sniper_range, 'tile')}"
        case "RPG":
            return "it hits a zombie and an Infection tile"
        case "Trap":
            return f"the next zombie to enter {at(player.tile)} dies"
    return ", ".join(parts) or card_text(rules, card)


def _fight(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.FightRolled(seat, total):
            task = view.todo[0]
            bonus = f"+{task.count}" if task.count else ""
            rolled = f"; rolls {total}{bonus} and needs {needed(rules, view, seat)}"
            return rolled if task.asked else _fights(view, seat, names) + rolled
        case e.FightWon(seat, zombies):
            return f"{names[seat]} kills {plural(zombies, 'zombie')}"
        case e.Crushed(seat, tile, zombies):
            return f"{names[seat]}'s Tank crushes {plural(zombies, 'zombie')} at {at(tile)}"
        case e.Accept(seat):
            deeds = {"verdict": "loses the fight", "tick": "lets the clock run out"}
            return f"{names[seat]} {deeds.get(view.todo[0].kind, 'braces for the bite')}"
        case e.Pounce(seat, victim):
            return f"{names[seat]} pounces on {names[victim]}"
        case e.Bitten(seat, _, cost):
            player = view.players[seat - 1]
            told = f"{names[seat]} is bitten{'' if player.infected else ' and infected'}"
            if cost:
                return f"{told}, and their clock drops to {max(0, player.clock - cost)}"
            return f"{told}, but takes no harm" if player.infected else told
        case e.Spared(seat, card):
            return f"{names[seat]}'s {card} stops a bite"
        case e.Turned(seat):
            return f"{names[seat]} loses, and becomes a zombie"
    return None


def _fights(view: State, seat: int, names: Names) -> str:
    zombies = view.zombies.count(view.players[seat - 1].tile)
    return f"{names[seat]} fights {plural(zombies, 'zombie')}"


def _zombies(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.DrewZombie(seat, card):
            told = zombie_text(rules, card, bool(seat))
            if card == "Virus" and seat and not virus_takes(rules, view):
                told = "it has no effect"
            elif card == "Horde" and not view.spare:
                told = "no zombie pieces are left"
            drawn = f"{names[seat]} turns up" if seat else "The round brings"
            return f"{drawn} {card}: {told}"
        case e.PlaceVirus(seat, tile):
            return f"{names[seat]} puts the Virus at {at(tile)}"
        case e.VirusFaded():
            return "The Virus on all zombies fades"
        case e.PlaceHorde(seat, tile):
            return f"{names[seat]} sends the Horde to {spot(rules, view, tile)}"
        case e.HordeAimed(tile):
            return f"The Horde makes for {spot(rules, view, tile)}"
        case e.Summoned(tile, trapped):
            told = "; one more appears" if tile in view.zombies else "; a zombie appears"
            return f"{told}, and dies in the Trap" if trapped else told
        case e.Overflowed(tile):
            if tile:
                return f"; the tile is full, so a zombie goes on to {at(tile)}"
            return "; there is no room for another zombie"
        case e.Contaminate(seat, tile):
            last = view.round + rules.contaminate_rounds
            return f"{names[seat]} closes {spot(rules, view, tile)} until round {last} ends"
        case e.Spored(seat):
            return f"{names[seat]} will lose {_turns(rules)}"
        case e.Veered(tile, direction):
            return f"Zombies at {at(tile)} turn {direction}"
        case e.Marched():
            return _march(view, event, names)
    return None


def _turns(rules: SurvivalistRules) -> str:
    return plural(rules.spore_turns, "turn")


def _march(view: State, march: e.Marched, names: Names) -> str:
    moved = [piece for piece, tile in enumerate(march.tiles) if tile != view.zombies[piece]]
    told = f"{plural(len(moved), 'zombie')} take{'s' * (len(moved) == 1)} a step"
    if march.trapped:
        told += f"; traps kill {len(march.trapped)}"
    entered = dict.fromkeys(march.tiles[piece] for piece in moved if piece not in march.trapped)
    reached = [names[seat] for tile in entered for seat in survivors_on(view, tile)]
    return f"{told}, reaching {' and '.join(reached)}" if reached else told


def zombie_text(rules: SurvivalistRules, card: str, by_player: bool) -> str:
    """What a Zombie card does when a player draws it, or at the end of a round."""
    match card, by_player:
        case "Virus", True:
            return f"one zombie's bite costs {rules.virus_cost} more"
        case "Virus", False:
            return (
                f"all bites cost {rules.virus_cost} more for {plural(rules.virus_rounds, 'round')}"
            )
        case "Horde", True:
            return f"they put {plural(rules.horde_size, 'zombie')} on any tile"
        case "Horde", False:
            zombies = plural(rules.horde_armory, "zombie")
            return f"an armory gets {zombies} and a supplies tile {rules.horde_supplies}"
        case "Contaminate", True:
            return f"a building closes for {plural(rules.contaminate_rounds, 'round')}"
        case "Contaminate", False:
            return f"hospitals close for {plural(rules.hospital_rounds, 'round')}"
        case "Fungus Spore", _:
            return f"{'they lose' if by_player else 'the highest roll loses'} {_turns(rules)}"
    return f"all zombies take {plural(march_steps(rules, card), 'step')}"


def story(rules: SurvivalistRules, state: State, names: Names) -> list[str]:
    lines = []
    for seat in sorted(state.order, key=lambda seat: state.players[seat - 1].out_in):
        player = state.players[seat - 1]
        if player.status == SAFE:
            health = f"infected, with {player.clock} on the clock" if player.infected else "healthy"
            fate = f"reaches the Safe Zone in round {player.out_in}, {health}"
        elif player.status == SURVIVOR:
            fate = "is still out there"
        else:
            fate = f"becomes a zombie in round {player.out_in}"
        tally = player.tally
        deeds = [
            f"fought {plural(tally.fights, 'time')}",
            f"took {plural(tally.bites, 'bite')}",
            f"looted {plural(len(player.looted), 'card')}",
        ]
        if tally.cards_left:
            deeds.append(f"left {plural(tally.cards_left, 'card')} for others")
        lines.append(f"{names[seat]} {fate}. They {join_with_and(deeds)}.")
    return lines
