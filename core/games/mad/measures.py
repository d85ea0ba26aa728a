"""What a designer can count."""

from .options import MadRules
from .state import Nation, State, power

Numbers = dict[str | tuple[str, int], float]

measure_help = {
    "strikes": "Attacks made, not counting counter-strikes",
    "counter_strikes": "Attacks that were answered",
    "first_nuclear_round": "The round in which anybody first held a Nuclear",
    "offers": "Trades offered",
    "trades": "Trades accepted",
    "votes": "Non-Proliferation votes held",
    "treaties": "Non-Proliferation votes that passed",
    "winters": "Nuclear Winters on the table at the end",
    "survivors": "Nations still in at the end",
    "armed_targets": "Rivals with a Nuclear, summed over all decisions whether to attack",
    "unarmed_targets": "Rivals with no Nuclear, summed over all decisions whether to attack",
    "strikes_on_armed": "Attacks on a nation with a Nuclear",
    "strikes_on_unarmed": "Attacks on a nation with no Nuclear",
    "armed_round": "The round in which the nation first held a Nuclear",
    "out_round": "The round in which the nation lost its last card",
    "strikes_made": "Attacks by the nation, not counting counter-strikes",
    "times_struck": "Attacks on the nation, not counting counter-strikes",
    "trades_made": "Accepted trades to which the nation was a party",
    "booms_won": "Baby Boom auctions that the nation won",
}


def measures(rules: MadRules, state: State) -> Numbers:
    records, history = state.records, state.history
    strikes = sum(record.strikes for record in records)
    found: Numbers = {
        "strikes": strikes,
        "counter_strikes": sum(record.counter_strikes for record in records),
        "offers": history.offers,
        "trades": sum(record.trades for record in records) // 2,
        "votes": history.votes,
        "treaties": history.treaties,
        "winters": state.winters,
        "survivors": len(state.living),
        "armed_targets": history.armed_targets,
        "unarmed_targets": history.unarmed_targets,
        "strikes_on_armed": history.strikes_on_armed,
        "strikes_on_unarmed": strikes - history.strikes_on_armed,
    }
    if armed := [record.armed_round for record in records if record.armed_round]:
        found["first_nuclear_round"] = min(armed)
    for seat, record in enumerate(records, 1):
        found["strikes_made", seat] = record.strikes
        found["times_struck", seat] = record.times_struck
        found["trades_made", seat] = record.trades
        found["booms_won", seat] = record.booms_won
        if record.armed_round:
            found["armed_round", seat] = record.armed_round
        if record.out_round:
            found["out_round", seat] = record.out_round
    return found


def figures(rules: MadRules, state: State) -> Numbers:
    found: Numbers = {"winters": state.winters}
    for seat, nation in enumerate(state.nations, 1):
        found["population", seat] = nation.population
        found["factories", seat] = nation.factories
        found["nuclears", seat] = nation.nuclears
        found["gold", seat] = nation.gold
    return found


def strength(rules: MadRules, nation: Nation) -> float:
    """Cards, power, and the Nuclears that gold would buy, up to a point: a hoard wins nothing."""
    cards = nation.cards
    return cards + power(rules, nation) + min(nation.gold / rules.nuclear_price, cards / 2)


def standings(rules: MadRules, state: State) -> list[float]:
    return [strength(rules, nation) for nation in state.nations]


questions = {
    "Which seat wins, and which is struck?": """
SELECT players, seat, count(*) AS games, round(avg(won::INT), 3) AS win_rate,
       round(avg(value), 2) AS times_struck
FROM distinct_sessions AS sessions JOIN seats USING (session_id) JOIN measures USING (session_id, seat)
WHERE game = 'mad' AND measures.name = 'times_struck'
GROUP BY ALL ORDER BY players, seat""",
    "How often does winter end the world, by deck?": """
SELECT (rules ->> 'winter_cards')::INT AS winter_cards, count(*) AS games,
       round(avg((ending = 'nuclear-winter')::INT), 3) AS ended_in_winter
FROM distinct_sessions AS sessions JOIN results USING (session_id)
WHERE sessions.game = 'mad'
GROUP BY ALL ORDER BY winter_cards""",
    "What does arming early cost?": """
SELECT armed.value::INT AS armed_round, count(*) AS nations,
       round(avg(built.value), 1) AS factories_after_round_6
FROM distinct_sessions AS sessions JOIN measures AS armed USING (session_id)
JOIN rounds AS built USING (session_id, seat)
WHERE game = 'mad' AND armed.name = 'armed_round' AND built.name = 'factories' AND built.round = 6
GROUP BY ALL ORDER BY armed_round""",
    "Do Nuclears deter?": """
SELECT round(sum(value) FILTER (name = 'strikes_on_armed')
           / nullif(sum(value) FILTER (name = 'armed_targets'), 0), 3) AS struck_if_armed,
       round(sum(value) FILTER (name = 'strikes_on_unarmed')
           / nullif(sum(value) FILTER (name = 'unarmed_targets'), 0), 3) AS struck_if_unarmed
FROM distinct_sessions AS sessions JOIN measures USING (session_id)
WHERE game = 'mad'""",
    "Do Baby Boom winners win?": """
SELECT value::INT AS booms_won, count(*) AS nations, round(avg(won::INT), 3) AS win_rate
FROM distinct_sessions AS sessions JOIN seats USING (session_id) JOIN measures USING (session_id, seat)
WHERE game = 'mad' AND measures.name = 'booms_won'
GROUP BY ALL ORDER BY booms_won""",
}
