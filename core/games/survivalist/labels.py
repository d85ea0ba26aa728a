"""How each move is offered: its square on the map, its path, and its odds."""

from takeback.core import Edge, Event, Label, Names, Span, Square, plural

from . import events as e
from .board import FAR, Tile, at, bearing, board_of
from .cards import ACTION_BACK, DANGERS, FIGHT, SLOT, adds, card_text
from .fights import coming_bite, needed, odds, to_beat
from .moving import finds
from .options import SurvivalistRules
from .state import UNDEAD, State, survivors, survivors_on, viruses_on
from .turn import move_bonus
from .words import effect, ground


def square(tile: Tile) -> Square:
    return tile[0] - 1, tile[1] - 1


def label(rules: SurvivalistRules, view: State, move: Event, names: Names) -> Label | None:
    match move:
        case e.Route():
            return _route(rules, view, move, names)
        case e.ZombiePlaced(tile) | e.HordeAimed(tile):
            return Label(at(tile), cell=square(tile))
        case e.Roll(seat) if view.todo[0].kind == "fight":
            chance = _chance(rules, view, seat, needed(rules, view, seat) - view.todo[0].count)
            return Label("Roll to fight", f"{chance}; a loss {_bite(rules, view, seat)}")
        case e.Roll(seat):
            bonus = move_bonus(rules, view.players[seat - 1])
            dice = f"{rules.dice}d{rules.sides}" + (f" +{bonus}" if bonus else "")
            return Label("Roll to move", f"{dice} steps")
        case e.Accept(seat) if view.todo[0].kind == "tick":
            return Label("Let it run out", "you lose, and become a zombie")
        case e.Accept(seat):
            text = "Lose the fight" if view.todo[0].kind == "verdict" else "Take the bite"
            return Label(text, f"it {_bite(rules, view, seat)}")
        case e.Play(seat, card):
            return Label(f"Play {card}", _play(rules, view, seat, card))
        case e.Leave():
            return Label("Leave a card…", "on a tile of your path, for another survivor")
        case e.PutDown(_, card):
            return Label(f"Leave {card}", card_text(rules, card))
        case e.Take(_, card):
            return Label(f"Take {card}", card_text(rules, card))
        case e.Discard(_, card):
            return Label(f"Discard {card}", card_text(rules, card))
        case e.Ignore():
            return Label("Take nothing")
        case e.Pounce(_, victim):
            prey = view.players[victim - 1]
            health = "infected" if prey.infected else "not infected"
            return Label(f"Bite {names[victim]}", f"clock {prey.clock}, {health}")
        case e.Shoot(_, tile):
            return _target(rules, view, "Kill a zombie", tile, _stack(view, tile), names)
        case e.PlaceVirus(_, tile):
            return _target(rules, view, "Put the Virus", tile, _stack(view, tile), names)
        case e.PlaceHorde(_, tile):
            return _target(rules, view, "Put the Horde", tile, ground(rules, view, tile), names)
        case e.Raze(_, tile):
            return _target(
                rules, view, "Destroy the tile", tile, _cards_on(rules, view, tile), names
            )
        case e.Contaminate(_, tile):
            text = f"Close {ground(rules, view, tile)}"
            return _target(rules, view, text, tile, _cards_on(rules, view, tile), names)
    return None


def _route(rules: SurvivalistRules, view: State, route: e.Route, names: Names) -> Label:
    board, seat, tile = board_of(rules.board), route.seat, route.tile
    player, landing = view.players[seat - 1], rules.hazards == "landing"
    preview: dict[Square | Edge, Span] = {
        square(step): Span("", "warn") for step in route.path[:-1]
    }
    preview[square(tile)] = Span("", f"seat{seat}")
    text = f"Go {bearing(player.tile, tile) or 'round'} to {at(tile)}"
    if player.status == UNDEAD:
        prey = " or ".join(names[victim] for victim in survivors_on(view, tile))
        detail = f"bite {prey}" if prey else _nearest(rules, view, tile, names)
        return Label(text, detail, square(tile), preview)

    notes = []
    zombies = view.zombies.count(tile) if route.path else 0
    passing = isinstance(route, e.Carry) and landing and len(route.path) < view.todo[0].count
    if player.tank:
        crushed = sum(map(view.zombies.count, set(route.path)))
        notes += [f"crushes {plural(crushed, 'zombie')}"] if crushed else []
    elif zombies and not passing:
        text = f"Fight {plural(zombies, 'zombie')} at {at(tile)}"
        virus = ", against a Virus" if viruses_on(view, tile) else ""
        notes.append(_chance(rules, view, seat, to_beat(rules, zombies)) + virus)
    if isinstance(route, e.Carry):
        text = f"Leave it at {at(tile)}" if route.path else "Leave it here"
        notes.append(_nearest(rules, view, tile, names, but=seat))
    elif isinstance(route, e.Loot):
        text = f"Loot {ground(rules, view, tile)} {f'at {at(tile)}' if route.path else 'here'}"
        notes.append(f"ends your turn; {_danger(view):.0%} risk of a Danger")
        notes.append(f"{_cards_on(rules, view, tile)} there")
    elif not route.path:
        text = "Stay without looting"

    met = (route.path[-1:] if not passing else ()) if landing else route.path
    if cards := sum(
        step in board.infections and view.piles[board.pile_of[step]] > 0 for step in met
    ):
        notes.append(f"turns up {plural(cards, 'Zombie card')}")
    if found := [drop.card for step in set(route.path) for drop in finds(view, seat, step)]:
        notes.append(f"finds {found[0] if len(found) == 1 else plural(len(found), 'card')}")
    if tile in board.safe:
        text = "Reach the Safe Zone"
    to_go = board.to_safety[tile]
    notes.append(f"{plural(to_go, 'step')} from safety" if to_go else "you win")
    return Label(text, "; ".join(filter(None, notes)), square(tile), preview)


def _chance(rules: SurvivalistRules, view: State, seat: int, least: int) -> str:
    luck = view.players[seat - 1].hand.count("Luck") * rules.luck_bonus
    told = f"{odds(rules, least):.0%} to win"
    return f"{told} ({odds(rules, least - luck):.0%} with Luck)" if luck else told


def _danger(view: State) -> float:
    """The share of Dangers among the Action cards that are in no hand and not yet seen."""
    hidden = sum(player.hand.count(ACTION_BACK) for player in view.players)
    dangers = sum(view.action_deck[SLOT[card]] for card in DANGERS)
    return dangers / max(1, sum(view.action_deck) - hidden)


def _bite(rules: SurvivalistRules, view: State, seat: int) -> str:
    player, cost = view.players[seat - 1], coming_bite(rules, view, view.todo[0])
    if player.shield:
        return "does no harm, thanks to Anti-Virus"
    if cost >= player.clock:
        return "empties your clock"
    results = [] if player.infected else ["infects you"]
    results += [f"takes {cost} off your clock"] if cost else []
    return " and ".join(results) or "does no harm"


def _play(rules: SurvivalistRules, view: State, seat: int, card: str) -> str:
    task = view.todo[0]
    if card in FIGHT and task.kind == "fight":
        bonus = adds(rules, FIGHT, card)
        least = needed(rules, view, seat) - task.count - bonus
        return f"fight +{bonus}: {_chance(rules, view, seat, least)}"
    if card == "Luck" and task.kind == "verdict":
        short = needed(rules, view, seat) - task.count - rules.luck_bonus
        return f"the roll is still {short} too low" if short > 0 else "wins the fight"
    if card in FIGHT or (card == "Luck" and task.kind != "move"):
        return card_text(rules, card)
    return effect(rules, view, seat, card)


def _target(
    rules: SurvivalistRules, view: State, text: str, tile: Tile, what: str, names: Names
) -> Label:
    detail = "; ".join(filter(None, (what, _nearest(rules, view, tile, names))))
    return Label(f"{text} at {at(tile)}", detail, square(tile))


def _stack(view: State, tile: Tile) -> str:
    return plural(view.zombies.count(tile), "zombie") + " with a Virus" * bool(
        viruses_on(view, tile)
    )


def _cards_on(rules: SurvivalistRules, view: State, tile: Tile) -> str:
    return plural(view.piles[board_of(rules.board).pile_of[tile]], "card")


def _nearest(rules: SurvivalistRules, view: State, tile: Tile, names: Names, but: int = 0) -> str:
    board = board_of(rules.board)
    others = (seat for seat in survivors(view) if seat != but)
    steps, seat = min(
        ((board.steps_to(view.players[seat - 1].tile)[tile], seat) for seat in others),
        default=(FAR, 0),
    )
    if steps == FAR:
        return ""
    return f"{plural(steps, 'step')} from {names[seat]}" if steps else f"where {names[seat]} is"
