"""The numbers that a game leaves behind, and questions to ask of them."""

from typing import TypeAlias

from .board import board_of
from .cards import CLOCK, MOVE, adds
from .options import SurvivalistRules
from .state import SAFE, SURVIVOR, UNDEAD, Player, State, Tally
from .turn import move_bonus

Figures: TypeAlias = dict[str | tuple[str, int], float]

measure_help = {
    "safe": "Players who reached the Safe Zone",
    "turned": "Players who became zombies",
    "fights": "Fights that were rolled for",
    "ambushes": "Fights that zombies started by walking or being placed on somebody",
    "kills": "Zombie pieces killed in fights, by guns and by Tanks",
    "bites": "Bites taken",
    "loots": "Action cards taken from buildings, Dangers included",
    "cards_left": "Cards left on tiles for others",
    "gifts": "Cards left by a player who still had further turns to survive",
    "parting_cards": "Cards left in the turn in which their owner reached safety, at no cost",
    "cards_taken": "Left cards that were picked up",
    "cards_used": "Left cards that were picked up and then played",
    "gifts_used": "Gifts that were picked up and then played; parting cards do not count",
    "arrived": "1 if the seat reached the Safe Zone, else 0",
    "arrival_round": "The round in which the seat did so",
    "turn_order": "The seat's place in the turn order",
    "fought": "The seat's fights",
    "ambushed": "The seat's fights that zombies started",
    "bitten": "Bites that the seat took",
    "looted": "Action cards that the seat took",
    "gave": "Cards that the seat left for others",
    "received": "Cards that the seat picked up",
}


def measures(rules: SurvivalistRules, state: State) -> Figures:
    players = state.players
    found: Figures = {
        "safe": sum(player.status == SAFE for player in players),
        "turned": sum(player.status == UNDEAD for player in players),
        "loots": sum(len(player.looted) for player in players),
    }
    for name in Tally.__struct_fields__:
        found[name] = sum(getattr(player.tally, name) for player in players)
    found["gifts"] = found["cards_left"] - found["parting_cards"]
    for seat, player in enumerate(players, 1):
        found["arrived", seat] = int(player.status == SAFE)
        if player.status == SAFE:
            found["arrival_round", seat] = player.out_in
        found["turn_order", seat] = state.order.index(seat) + 1
        found["fought", seat] = player.tally.fights
        found["ambushed", seat] = player.tally.ambushes
        found["bitten", seat] = player.tally.bites
        found["looted", seat] = len(player.looted)
        found["gave", seat] = player.tally.cards_left
        found["received", seat] = player.tally.cards_taken
    return found


def figures(rules: SurvivalistRules, state: State) -> Figures:
    to_safety = board_of(rules.board).to_safety
    found: Figures = {"zombies": len(state.zombies)}
    for seat, player in enumerate(state.players, 1):
        if player.status == SURVIVOR:
            found["steps_to_go", seat] = to_safety[player.tile]
            found["clock", seat] = player.clock
            found["infected", seat] = int(player.infected)
    return found


def standings(rules: SurvivalistRules, state: State) -> list[float]:
    """10 for the safe and 0 for zombies; in between, a rough guess at the chance to arrive."""
    return [10 * _prospect(rules, player) for player in state.players]


def _prospect(rules: SurvivalistRules, player: Player) -> float:
    if player.status != SURVIVOR:
        return float(player.status == SAFE)
    turns = turns_needed(rules, player)
    # A healthy clock only starts to run at the first bite, which is worth about two turns.
    lasts = clock_in_reach(rules, player) / max(1, rules.clock_drop) + 2 * (not player.infected)
    return lasts**2 / (lasts**2 + (0.5 + turns / 2) ** 2)


def pace(rules: SurvivalistRules) -> float:
    """The mean roll."""
    return rules.dice * (rules.sides + 1) / 2


def turns_needed(rules: SurvivalistRules, player: Player) -> float:
    """Turns to the Safe Zone at the mean roll, with every card played and nothing in the way."""
    boats = player.boat_uses + player.hand.count("Boat") * (rules.boat_uses - 1)
    bonus = move_bonus(rules, player) + _in_hand(rules, MOVE, player) + boats * rules.boat_move
    steps = max(0, board_of(rules.board).to_safety[player.tile] - bonus)
    return player.lost_turns + steps / pace(rules)


def clock_in_reach(rules: SurvivalistRules, player: Player) -> int:
    return player.clock + _in_hand(rules, CLOCK, player)


def _in_hand(rules: SurvivalistRules, to: dict[str, str], player: Player) -> int:
    total = 0
    for card in player.hand:
        if card in to:
            total += adds(rules, to, card)
    return total


_GAMES = """\
WITH games AS (
    SELECT s.session_id, s.source, s.rules_hash, s.players, r.ending
    FROM distinct_sessions s JOIN results r USING (session_id)
    WHERE s.game = 'survivalist' AND r.ending LIKE '%-safe' AND NOT r.house_ruled
)
"""

questions = {
    "Can all win, and can all lose?": _GAMES
    + """\
SELECT source, rules_hash, players, count(*) AS games,
    round(avg((ending = 'all-safe')::INT), 3) AS all_safe,
    round(avg((ending = 'none-safe')::INT), 3) AS none_safe
FROM games GROUP BY ALL ORDER BY ALL""",
    "Do those who loot arrive more often?": _GAMES
    + """\
SELECT rules_hash, players, controller, m.value::INT AS looted, count(*) AS seats,
    round(avg(won::INT), 3) AS arrived
FROM games JOIN seats USING (session_id) JOIN measures m USING (session_id, seat)
WHERE m.name = 'looted'
GROUP BY ALL ORDER BY ALL""",
    "Which Action cards get their finders home?": _GAMES
    + """\
SELECT rules_hash, players, e.data ->> 'card' AS card, count(*) AS found,
    round(avg(won::INT), 3) AS arrived
FROM games JOIN seats USING (session_id) JOIN events e USING (session_id, seat)
WHERE e.main_line AND e.kind = 'drew-action'
GROUP BY ALL ORDER BY rules_hash, players, arrived DESC, card""",
    "Are cards left for others picked up?": _GAMES
    + """\
SELECT source, rules_hash, players, count(DISTINCT session_id) AS games,
    sum(m.value) FILTER (m.name = 'cards_left') AS cards_left,
    sum(m.value) FILTER (m.name = 'cards_taken') AS cards_taken,
    sum(m.value) FILTER (m.name = 'cards_used') AS cards_used,
    sum(m.value) FILTER (m.name = 'parting_cards') AS parting_cards,
    sum(m.value) FILTER (m.name = 'gifts') AS gifts,
    sum(m.value) FILTER (m.name = 'gifts_used') AS gifts_used
FROM games JOIN measures m USING (session_id)
GROUP BY ALL ORDER BY ALL""",
}
