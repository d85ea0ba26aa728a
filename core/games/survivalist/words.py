"""The log's sentences and the closing story."""

from takeback.core import Event, Names

from . import events as e
from .board import GROUND, Tile, bearing, board_of
from .cards import CLOCK, DANGERS, FIGHT, MOVE, SLOT, adds, card_text
from .fights import needed
from .hand import clock_after
from .options import SurvivalistRules
from .routes import first_leg
from .state import SAFE, SURVIVOR, UNDEAD, State, survivors_on
from .turn import move_bonus
from .zombie_cards import march_steps, virus_takes


def many(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def at(tile: Tile) -> str:
    return f"{tile[0]},{tile[1]}"


def ground(rules: SurvivalistRules, view: State, tile: Tile) -> str:
    return "street" if tile in view.razed else GROUND[board_of(rules.board).marks[tile]]


def spot(rules: SurvivalistRules, view: State, tile: Tile) -> str:
    return f"the {ground(rules, view, tile)} at {at(tile)}"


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
            purpose = "for turn order" if view.todo[0].cause == "order" else "against the spore"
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
            return f"{names[seat]} {'fights' if view.todo[0].kind == 'fight' else 'sets out'}"
        case e.MoveRolled(seat, total):
            bonus = move_bonus(rules, view.players[seat - 1])
            steps = f" +{bonus}: {many(total + bonus, 'step')}" if bonus else ""
            if view.todo[0].asked:
                return f"; rolls {total}{steps}"
            return f"{names[seat]} rolls {total}{steps or ' to move'}"
        case e.ClockDropped(seat, clock):
            return f"The infection spreads: {names[seat]}'s clock drops to {clock}"
        case e.RoundEnded(number):
            return f"Round {number} ends"
    return None


def _move(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.Route():
            return f"{names[event.seat]} {_walk(rules, view, event)}"
        case e.Leave(seat):
            return f"{names[seat]} decides to leave a card on the way"
        case e.PutDown(_, card):
            return f"; leaves {card} there"
        case e.Take(seat, card):
            return f"{names[seat]} picks up {card}"
        case e.Ignore(seat):
            return f"{names[seat]} lets what is on the tile lie"
        case e.DrewAction(_, card):
            if card in DANGERS:
                return f"; finds a Danger, {card}: {card_text(rules, card)}"
            return f"; finds {card}" + (f" ({card_text(rules, card)})" if card in SLOT else "")
        case e.Arrived(seat):
            return f"{names[seat]} is safe, and wins"
    return None


def _walk(rules: SurvivalistRules, view: State, route: e.Route) -> str:
    start, leg = view.players[route.seat - 1].tile, first_leg(rules, view, route.seat, route.path)
    if not leg:
        verb = "loots" if isinstance(route, e.Loot) else "stays on"
        return f"{verb} {spot(rules, view, start)}"
    way = bearing(start, leg[-1]) or "round"
    told = f"goes {many(len(leg), 'step')} {way} to {spot(rules, view, leg[-1])}"
    if leg != route.path:
        return f"{told}, on the way to {at(route.tile)}"
    return f"{told}, and stops to loot" if isinstance(route, e.Loot) else told


def _cards(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.Play(seat, card):
            return f"{names[seat]} plays {card}: {effect(rules, view, seat, card)}"
        case e.Discard(seat, card):
            return f"{names[seat]} discards {card}"
        case e.Shoot(_, tile):
            return f"; kills a zombie on {spot(rules, view, tile)}"
        case e.Raze(_, tile):
            return f"; turns {spot(rules, view, tile)} into street"
    return None


def effect(rules: SurvivalistRules, view: State, seat: int, card: str) -> str:
    """What a card would do if it were played now."""
    task, player = view.todo[0], view.players[seat - 1]
    parts = ["cured"] if card == "Full Cure" else []
    if card in CLOCK or card == "Full Cure":
        parts.append(f"clock {player.clock} to {clock_after(rules, player.clock, card)}")
    if card in MOVE:
        early = any(later.kind == "roll" for later in view.todo) and view.turn == seat
        when = "the coming roll" if early else "next turn's roll"
        parts.append(f"+{adds(rules, MOVE, card)} on {when}")
    if card in FIGHT:
        parts.append(f"+{adds(rules, FIGHT, card)} in this fight")
    match card:
        case "Luck" if task.kind == "move":
            return f"{many(task.count + rules.luck_bonus, 'step')} to go"
        case "Luck":
            return f"the roll counts as {task.count + rules.luck_bonus}"
        case "Tank":
            parts.append("this turn, no bites and zombies are crushed")
        case "Boat":
            parts.append(f"{many((player.boat_uses or rules.boat_uses) - 1, 'use')} left")
        case "Anti-Virus":
            turns = rules.anti_virus_turns
            span = "own turn" if turns == 1 else many(turns, "own turn")
            return f"no bites to the end of the next {span}"
        case "Sniper Rifle":
            return f"a shot of up to {many(rules.sniper_range, 'tile')} along a row or column"
        case "RPG":
            return "a rocket for one zombie and one Infection tile"
        case "Trap":
            return f"the next zombie to enter {at(player.tile)} dies"
    return ", ".join(parts) or card_text(rules, card)


def _fight(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.FightRolled(seat, total):
            task = view.todo[0]
            zombies = many(view.zombies.count(view.players[seat - 1].tile), "zombie")
            bonus = f" +{task.count}" if task.count else ""
            rolled = f"rolls {total}{bonus}, needing {needed(rules, view, seat)}"
            if task.asked:
                return f"; {rolled} against {zombies}"
            return f"{names[seat]} fights {zombies} and {rolled}"
        case e.FightWon(seat, zombies):
            return f"{names[seat]} wins the fight and kills {many(zombies, 'zombie')}"
        case e.Crushed(seat, tile, zombies):
            return f"{names[seat]}'s Tank crushes {many(zombies, 'zombie')} at {at(tile)}"
        case e.Accept(seat):
            deeds = {"verdict": "lets the roll stand", "tick": "lets the clock run out"}
            return f"{names[seat]} {deeds.get(view.todo[0].kind, 'braces for the bite')}"
        case e.Pounce(seat, victim):
            return f"{names[seat]} pounces on {names[victim]}"
        case e.Bitten(seat, by, cost):
            player = view.players[seat - 1]
            how = "loses the fight and is bitten" if by == "zombies" else "is bitten"
            results = [] if player.infected else ["infected"]
            results += [f"the clock drops to {max(0, player.clock - cost)}"] if cost else []
            return f"{names[seat]} {how}: {', and '.join(results) or 'no worse for it'}"
        case e.Spared(seat, card):
            return f"{names[seat]}'s {card} stops a bite"
        case e.Turned(seat):
            hand = view.players[seat - 1].hand
            dropping = f", discarding {many(len(hand), 'card')}" if hand else ""
            return f"{names[seat]} has lost, and becomes a zombie{dropping}"
    return None


def _zombies(rules: SurvivalistRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.DrewZombie(seat, card):
            told = zombie_text(rules, card, bool(seat))
            if card == "Virus" and seat and not virus_takes(rules, view):
                told = "no effect"
            elif card == "Horde" and not view.spare:
                told = "no pieces are left"
            drawn = f"{names[seat]} turns up" if seat else "The round's Zombie card is"
            return f"{drawn} {card}: {told}"
        case e.PlaceVirus(seat, tile):
            return f"{names[seat]} puts the Virus under a zombie on {spot(rules, view, tile)}"
        case e.VirusFaded():
            return "The Virus on all zombies fades"
        case e.PlaceHorde(seat, tile):
            return f"{names[seat]} sends the Horde to {spot(rules, view, tile)}"
        case e.HordeAimed(tile):
            return f"The Horde makes for {spot(rules, view, tile)}"
        case e.Summoned(tile, trapped):
            return f"; a zombie appears at {at(tile)}{' and dies in the Trap' * trapped}"
        case e.Overflowed(tile):
            outcome = f"one goes on to {at(tile)}" if tile else "one does not come"
            return f"; the tile is full, so {outcome}"
        case e.Contaminate(seat, tile):
            last = view.round + rules.contaminate_rounds
            return f"{names[seat]} closes {spot(rules, view, tile)} until round {last} is over"
        case e.Spored(seat):
            return f"{names[seat]} breathes the spores and will lose {_turns(rules)}"
        case e.Veered(tile, direction):
            return f"Torn between two ways, the zombies at {at(tile)} turn {direction}"
        case e.Marched():
            return _march(view, event, names)
    return None


def _turns(rules: SurvivalistRules) -> str:
    return many(rules.spore_turns, "turn")


def _march(view: State, march: e.Marched, names: Names) -> str:
    moved = [piece for piece, tile in enumerate(march.tiles) if tile != view.zombies[piece]]
    told = f"{many(len(moved), 'zombie')} take{'s' * (len(moved) == 1)} a step"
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
            return f"all bites cost {rules.virus_cost} more for {many(rules.virus_rounds, 'round')}"
        case "Horde", True:
            return f"{many(rules.horde_size, 'zombie')} on any tile"
        case "Horde", False:
            return f"{rules.horde_armory} on an armory, {rules.horde_supplies} on supplies"
        case "Contaminate", True:
            return f"a building closes for {many(rules.contaminate_rounds, 'round')}"
        case "Contaminate", False:
            return f"hospitals close for {many(rules.hospital_rounds, 'round')}"
        case "Fungus Spore", _:
            return f"{'lose' if by_player else 'the highest roll loses'} {_turns(rules)}"
    return f"all zombies take {many(march_steps(rules, card), 'step')}"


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
        deeds = [many(tally.fights, "fight"), many(tally.bites, "bite")]
        deeds.append(f"{many(len(player.looted), 'card')} looted")
        if tally.cards_left:
            deeds.append(f"{tally.cards_left} left for others")
        lines.append(f"{names[seat]} {fate}: {', '.join(deeds)}.")
    return lines
