"""The numbers that a game leaves behind, and ready questions about them."""

from .needs import days_left
from .options import WinterRules
from .state import AILMENTS, CAUSES, RESOURCES, Goods, State

Numbers = dict[str | tuple[str, int], float]

measure_help = {
    "days": "Nights at whose end somebody was alive: the score",
    "person_days": "Those nights, counted once for each character alive",
    "first_death_day": "The day of the first death",
    "first_illness_day": "The day when somebody first fell ill, if anybody did",
    "fell_ill": "Characters who fell ill",
    "neighbour_killed": "1 if the neighbour was killed, else 0",
    "neighbour_killed_day": "The day when he was killed, if he was",
    "riots_defended": "Riots that were fought off",
    "riots_undefended": "Riots in which the store was robbed",
    "first_night_robbed": "Where rioters came on the first night: 1 if undefended, else 0",
    **{f"deaths_by_{cause}": f"Characters who died of {cause}" for cause in CAUSES},
    **{
        f"{resource}_{fate}": f"{resource.capitalize()} {text}"
        for resource in RESOURCES
        for fate, text in (
            ("gained", "looted, swapped for, or got from a death, a reward or a mission"),
            ("spent", "used, or given in swaps and missions"),
            ("lost", "taken by rioters, or lost with an explorer"),
            ("left", "in the store at the end"),
        )
    },
    "rewards": "Staged rewards that arrived, where they are in play",
    "missions_drawn": "Missions that were drawn, where they are in play",
    "missions_done": "Missions whose goods were handed in",
    "missions_declined": "Missions that the table declined although it had the goods",
    "goals_met": "Personal goals that were met, where they are in play",
    "goal_met": "1 if this seat met its personal goal, else 0",
    "goal_met_day": "The day when this seat met its personal goal, if it did",
    "death_day": "The day when this seat died",
    **{f"died_of_{cause}": f"1 if this seat died of {cause}, else 0" for cause in CAUSES},
}


def measures(rules: WinterRules, state: State) -> Numbers:
    everyone, nights = state.characters, state.nights
    dead = [c for c in everyone if not c.alive]
    ill = [c.ill_since for c in everyone if c.ill_since]
    found: Numbers = {
        "days": state.days,
        "person_days": sum(state.days if c.alive else c.died_on - 1 for c in everyone),
    }
    if dead:
        found["first_death_day"] = min(c.died_on for c in dead)
    if ill:
        found["first_illness_day"] = min(ill)
    found["fell_ill"] = len(ill)
    found["neighbour_killed"] = int(state.neighbour_died_on > 0)
    if state.neighbour_died_on:
        found["neighbour_killed_day"] = state.neighbour_died_on
    found["riots_defended"] = nights.count("defended")
    found["riots_undefended"] = nights.count("robbed")
    if nights and nights[0] in ("defended", "robbed"):
        found["first_night_robbed"] = int(nights[0] == "robbed")
    causes = [c.cause for c in dead]
    for cause in CAUSES:
        found[f"deaths_by_{cause}"] = causes.count(cause)

    start = Goods(rules.start_food, rules.start_wood, rules.start_alcohol, rules.start_medicine)
    gained = state.store + state.packs + state.spent + state.lost - start
    fates = {"gained": gained, "spent": state.spent, "lost": state.lost, "left": state.store}
    for resource in RESOURCES:
        for fate, goods in fates.items():
            found[f"{resource}_{fate}"] = goods[resource]

    for c in dead:
        found["death_day", c.seat] = c.died_on
        for cause in CAUSES:
            found[f"died_of_{cause}", c.seat] = int(c.cause == cause)
    return found | _wish_measures(rules, state)


def _wish_measures(rules: WinterRules, state: State) -> Numbers:
    found: Numbers = {}
    if rules.staged_reward or state.rewards:
        found["rewards"] = state.rewards
    if rules.missions or state.missions_drawn:
        found["missions_drawn"] = len(state.missions_drawn)
        found["missions_done"] = len(state.missions_done)
        found["missions_declined"] = state.missions_declined
    if rules.personal_goals:
        found["goals_met"] = sum(c.goal_met_on > 0 for c in state.characters)
        for c in state.characters:
            if c.goal:
                found["goal_met", c.seat] = int(c.goal_met_on > 0)
            if c.goal_met_on:
                found["goal_met_day", c.seat] = c.goal_met_on
    return found


def figures(rules: WinterRules, state: State) -> Numbers:
    """At a day's end: the store, the ailments of the living in all, and how each woke that day."""
    living = state.living
    found: Numbers = {"alive": len(living), "damage": state.damage}
    for resource in RESOURCES:
        found[resource] = state.store[resource]
    for ailment in AILMENTS:
        found[ailment] = sum([getattr(c, ailment) for c in living])
    for c in living:
        found["health", c.seat] = c.health
        found["stamina", c.seat] = c.woke_with
    return found


def standings(rules: WinterRules, state: State) -> list[float]:
    """The same for all: the days so far, and a guess at those to come, and one for each life.

    A death costs `sensible` only about half a day, which the dice drown in a short search. Without
    the lives, `search` sacrifices the healthy by mistake.
    """
    return [state.days + days_left(rules, state) + len(state.living)] * len(state.characters)


_GAMES = """\
WITH games AS (
    SELECT s.session_id, s.source, s.rules_hash, s.players
    FROM distinct_sessions s JOIN results r USING (session_id)
    WHERE s.game = 'dark-winter' AND r.ending = 'all-dead' AND NOT r.house_ruled
)
"""

questions = {
    "Causes of death": _GAMES
    + """\
SELECT source, rules_hash, players, e.data ->> 'cause' AS cause, count(*) AS deaths,
    round(100 * count(*) / sum(count(*)) OVER (PARTITION BY source, rules_hash, players), 1)
        AS percent,
    round(avg(e.round), 1) AS mean_day
FROM games JOIN events e USING (session_id)
WHERE e.main_line AND e.kind = 'death'
GROUP BY source, rules_hash, players, cause
ORDER BY source, rules_hash, players, deaths DESC, cause""",
    "Days survived, by what the first night brought": _GAMES
    + """\
SELECT source, rules_hash, players,
    CASE e.kind WHEN 'defend' THEN 'rioters, defended' WHEN 'give-way' THEN 'rioters, undefended'
        ELSE e.data ->> 'brings' END AS first_night,
    count(*) AS games, round(avg(m.value), 2) AS mean_days
FROM games JOIN events e USING (session_id) JOIN measures m USING (session_id)
WHERE e.main_line AND e.round = 1 AND m.name = 'days'
    AND (e.kind IN ('defend', 'give-way')
        OR (e.kind = 'night' AND (e.data ->> 'brings') <> 'rioters'))
GROUP BY source, rules_hash, players, first_night
ORDER BY source, rules_hash, players, mean_days, first_night""",
    "Which resources run short": _GAMES
    + """\
SELECT source, rules_hash, players, f.name AS resource, count(*) AS nights,
    round(avg(f.value), 1) AS mean_in_store,
    round(100 * avg((f.value = 0)::INTEGER), 1) AS percent_empty
FROM games JOIN rounds f USING (session_id)
WHERE f.name IN ('food', 'wood', 'alcohol', 'medicine')
GROUP BY source, rules_hash, players, resource
ORDER BY source, rules_hash, players, percent_empty DESC, resource""",
    "Tomorrow's stamina, by today's": _GAMES
    + """\
SELECT source, rules_hash, players, today.value::INTEGER AS stamina_today, count(*) AS mornings,
    round(avg(tomorrow.value), 2) AS mean_tomorrow_if_alive,
    round(100 * avg((tomorrow.value IS NULL)::INTEGER), 1) AS percent_dead_by_next_night
FROM games JOIN rounds today USING (session_id)
LEFT JOIN rounds tomorrow
    ON tomorrow.session_id = today.session_id AND tomorrow.seat = today.seat
    AND tomorrow.name = 'stamina' AND tomorrow.round = today.round + 1
WHERE today.name = 'stamina'
GROUP BY source, rules_hash, players, stamina_today
ORDER BY source, rules_hash, players, stamina_today DESC""",
}
