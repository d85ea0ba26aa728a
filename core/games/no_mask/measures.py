"""The numbers that a designer asks about."""

from typing import TypeAlias

from .options import NoMaskRules
from .state import CONTROL, State, tolls

Figures: TypeAlias = dict[str | tuple[str, int], float]

measure_help = {
    "carrier_deaths": "Carriers who died; for one carrier, 1 or 0",
    "exposed": "People exposed",
    "contact_deaths": "People exposed who died",
    "anybody_died": "1 if a carrier or a contact died, else 0",
    "survivor_cost_a_life": "For a carrier who lived to symptoms: 1 if a contact died, else 0",
    "lowest_death_number": "The lowest of a carrier's Death Numbers",
}

questions = {
    "How often does a carrier die, or live and cost a life?": """\
SELECT rules_hash, count(*) FILTER (name = 'carrier_deaths') AS carriers,
    round(100 * avg(value) FILTER (name = 'carrier_deaths'), 2) AS percent_died,
    round(100 * avg(value) FILTER (name = 'survivor_cost_a_life'), 2) AS percent_of_survivors
FROM distinct_sessions JOIN results USING (session_id, game) JOIN measures USING (session_id)
WHERE game = 'no-mask' AND seat IS NOT NULL AND ending <> 'unfinished' AND NOT house_ruled
GROUP BY ALL ORDER BY ALL""",
    "Does the choice of Death Numbers matter?": """\
SELECT rules_hash, ceil(lowest.value / 20)::INT * 20 AS lowest_number_up_to, count(*) AS carriers,
    round(avg(-score), 3) AS mean_deaths
FROM distinct_sessions JOIN results USING (session_id, game) JOIN seats USING (session_id)
    JOIN measures lowest USING (session_id, seat)
WHERE game = 'no-mask' AND lowest.name = 'lowest_death_number' AND score IS NOT NULL
    AND NOT house_ruled
GROUP BY ALL ORDER BY ALL""",
}


def figures(rules: NoMaskRules, state: State) -> Figures:
    found: Figures = {}
    for seat, toll in tolls(state).items():
        for name in ("carrier_deaths", "exposed", "contact_deaths"):
            found[name if seat == CONTROL else (name, seat)] = getattr(toll, name)
    return found


def measures(rules: NoMaskRules, state: State) -> Figures:
    found = figures(rules, state)
    found["anybody_died"] = int(found["carrier_deaths"] + found["contact_deaths"] > 0)
    for seat in state.carriers if state.day else ():
        found["lowest_death_number", seat] = state.numbers[state.set_of(seat)][0]
        if state.ending == "symptoms" and seat not in state.dead:
            found["survivor_cost_a_life", seat] = int(found["contact_deaths", seat] > 0)
    return found


def standings(rules: NoMaskRules, state: State) -> list[float]:
    """Minus the deaths that each carrier accounts for, their own included; Control has them all."""
    return [-toll.deaths for toll in tolls(state).values()]
