"""Dark Winter over whole games: invariants, any rules, the screen's budget, bots and SQL."""

import json
from collections import Counter
from itertools import islice, pairwise
from random import Random
from statistics import fmean

import duckdb
import pytest

from playing import simulate, start, walk
from takeback.core import Choose, Gauge, Happen, Over, Span, Text, replace
from takeback.core.contract.codec import HouseRule, data_of, kind_of
from takeback.core.engine.figures import round_figures
from takeback.core.games.dark_winter import events as e
from takeback.core.games.dark_winter.state import AILMENTS, CAUSES, RESOURCES, Goods, die
from takeback.core.loading import library

GAME = library.load("dark-winter")
NAMES = ("The table", "Anastasia the First", "Bob", "Cy", "Di")
BOTS = ("random", "sensible", "watchful", "ruthless", "idle")


def games(bot, count, **options):
    return list(simulate(start("dark-winter", **options), [bot] * 4, count))


def mean_days(bot, count):
    return fmean(over.scores[0] for over, _ in games(bot, count))


def check_bounds(position):
    rules, state = position.rules, position.state
    assert 0 <= state.damage <= rules.max_damage
    assert all(state.store[r] >= 0 and state.offer[r] >= 0 for r in RESOURCES)
    for c in state.characters:
        assert all(0 <= getattr(c, ailment) <= rules.ailment_limit for ailment in AILMENTS)
        assert c.stamina >= 0 and c.health >= 0
        assert c.alive != (c.cause in CAUSES)
    if seat := getattr(position.prompt, "seat", 0):
        assert state.characters[seat - 1].alive


@pytest.mark.parametrize("preset", GAME.presets)
@pytest.mark.parametrize("bot", ["random", "sensible", "random:no-sacrifice"])
def test_invariants(preset, bot):
    for seed in range(4):
        line = list(walk(start("dark-winter", preset=preset, seed=seed), bot))
        for before, after in pairwise(line):
            check_bounds(after)
            for was, now in zip(before.state.characters, after.state.characters, strict=True):
                assert now.health <= 9 and now.stamina <= 5
                assert now.illness >= was.illness and now.alive <= was.alive
        happened = [p.prompt.event for p in line if isinstance(p.prompt, Happen)]
        assert sorted(x.seat for x in happened if type(x) is e.Death) == [1, 2, 3, 4]
        nights = [x.alive for x in happened if type(x) is e.DayEnd]
        found = GAME.measures(line[-1].rules, line[-1].state)
        assert line[-1].prompt == Over("all-dead", (), (len(nights),) * 4)
        assert (found["days"], found["person_days"]) == (len(nights), sum(nights))
        assert {key if isinstance(key, str) else key[0] for key in found} <= set(GAME.measure_help)


def test_what_was_gained_is_what_the_events_brought():
    for _, playout in games("random:no-sacrifice", 20, can_kill=False, start_wood=3):
        gained, loot = Counter(), None
        for event in playout.events:
            match event:
                case e.Loot(resource):
                    loot = resource
                case e.Hazard(site=site):
                    gained[loot] += 2 if loot == "food" or site == "hospital" else 1
                case e.Swap(take=resource):
                    gained[resource] += 1
                case e.Death(place="house"):
                    gained["food"] += 4
        found = GAME.measures(playout.rules, playout.state)
        assert [found[f"{r}_gained"] for r in RESOURCES] == [gained[r] for r in RESOURCES]


def any_value(setting, rng):
    if setting.choices or setting.type is bool:
        return rng.choice(setting.choices or (True, False))
    low, high = int(setting.option.low), int(setting.option.high)
    return rng.choice((low, high, rng.randint(low, high)))


def show_all(position):
    rules, state, prompt = position.rules, position.state, position.prompt
    GAME.panels(rules, state, 1, NAMES)
    GAME.story(rules, state, NAMES)
    GAME.measures(rules, state)
    round_figures(GAME, rules, 4, state)
    if isinstance(prompt, Choose):
        for move in [*prompt.moves, *(move for move, _ in prompt.barred)]:
            assert GAME.label(rules, state, move, NAMES).detail
        for move in prompt.moves:
            assert GAME._describe(rules, state, move, NAMES)
    elif isinstance(prompt, Happen):
        assert GAME._describe(rules, state, prompt.event, NAMES)


def test_any_options_and_any_house_rules_give_a_sound_game():
    settings = [setting for setting in GAME.options.values() if not setting.is_sheet]
    changeable = [setting for setting in settings if not setting.option.setup_only]
    for seed in range(100):
        rng = Random(seed)
        picked = rng.sample(settings, rng.choice((5, 20, len(settings))))
        options = {setting.name: any_value(setting, rng) for setting in picked}
        worst = options.get("max_damage", 5)
        options["start_damage"] = min(options.get("start_damage", 0), worst)
        position = start("dark-winter", rng.randint(1, 4), seed=seed, **options)
        for _ in range(6):
            stretch = islice(walk(position, BOTS[seed % len(BOTS)]), rng.randint(2, 60))
            for position in stretch:
                check_bounds(position)
            setting = rng.choice(changeable)
            position = position.after(HouseRule(setting.name, any_value(setting, rng)), "player")
            show_all(position)


def width(line):
    if isinstance(line, Gauge):
        return len(f"{line.label} {'#' * min(line.most, 10)} {line.value}".strip())
    if isinstance(line, str | Span):
        return len(line if isinstance(line, str) else line.text)
    return sum(map(width, line))


def size(panel):
    if isinstance(panel, Text):
        rows = [[line] for line in panel.lines]
    else:
        rows = [panel.columns, *panel.rows] if panel.columns else panel.rows
    columns = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return max(len(panel.title), sum(columns) + len(columns) - 1), 1 + len(rows)


def test_the_table_and_its_labels_fit_a_small_terminal():
    for p in walk(start("dark-winter", seed=5), "sensible"):
        top, *rest = [size(x) for x in GAME.panels(p.rules, p.state, 1, NAMES) if not x.extra]
        assert max(top[0], sum(wide + 2 for wide, _ in rest) - 2) <= 78
        assert top[1] + max(high for _, high in rest) <= 13
        for move in getattr(p.prompt, "moves", ()):
            label = GAME.label(p.rules, p.state, move, NAMES)
            assert len(label.text) <= 25 and len(label.detail) <= 64


def test_sensible_lasts_a_week_and_far_longer_than_random():
    assert mean_days("sensible", 100) >= 7
    assert mean_days("random", 50) < 5


def test_idle_does_nothing_and_starves_by_the_sixth_morning():
    passive = {"stay", "rest", "dismiss", "give-way"}
    for over, playout in games("idle", 20, start_food=9, start_wood=9, start_alcohol=9):
        asked = zip(playout.events, playout.prompts, strict=True)
        assert {kind_of(move) for move, prompt in asked if type(prompt) is Choose} <= passive
        assert over.scores[0] <= 5


@pytest.mark.parametrize(("bot", "kind"), [("watchful", e.Defend), ("ruthless", e.Sacrifice)])
def test_a_bot_made_for_a_move_makes_it_more_often(bot, kind):
    def count(name):
        return sum(type(x) is kind for _, playout in games(name, 25) for x in playout.events)

    assert count(bot) > 2 * count("sensible")


def test_the_ready_questions_keep_groups_apart_and_skip_branches_and_house_rules():
    tables = {name: [] for name in ("sessions", "results", "events", "measures", "rounds")}

    def store(name, *rows, columns):
        tables[name] += [dict(zip(columns.split(), row, strict=True)) for row in rows]

    kinds = [("bot", "a", False), ("bot", "b", False), ("human", "a", False), ("bot", "a", True)]
    for n, (over, playout) in enumerate(games("idle", 4)):
        source, rules_hash, house_ruled = kinds[n]
        row = (n, "dark-winter", source, rules_hash, 4)
        store("sessions", row, columns="session_id game source rules_hash players")
        store("results", (n, over.ending, house_ruled), columns="session_id ending house_ruled")
        store("measures", (n, "days", over.scores[0]), columns="session_id name value")
        day = 1
        for event in playout.events:
            rows = [(n, main, day, kind_of(event), data_of(event)) for main in (True, False)]
            store("events", *rows, columns="session_id main_line round kind data")
            day += type(event) is e.DayEnd
        for day, _, state in playout.ends:
            rows = [
                (n, day, *figure)
                for figure in round_figures(GAME, playout.rules, playout.players, state)
            ]
            store("rounds", *rows, columns="session_id round name seat value")

    types = {"data": "JSON", "value": "DOUBLE", "main_line": "BOOLEAN", "house_ruled": "BOOLEAN"}
    types |= dict.fromkeys(("round", "seat", "players"), "INTEGER")
    with duckdb.connect() as db:
        for name, rows in tables.items():
            shape = json.dumps([{column: types.get(column, "VARCHAR") for column in rows[0]}])
            select = f"SELECT unnest(from_json(?, '{shape}'), recursive := true)"
            db.execute(f"CREATE TABLE {name} AS {select}", [json.dumps(rows)])
        db.execute("CREATE VIEW distinct_sessions AS FROM sessions")
        answers = [db.sql(query).fetchall() for query in GAME.questions.values()]

    groups = {kind[:2] for kind in kinds}
    assert all({row[:2] for row in rows} == groups for rows in answers)
    deaths, first_nights, _, stamina = answers
    for group in groups:
        assert sum(row[4] for row in deaths if row[:2] == group) == 4
        assert sum(row[4] for row in first_nights if row[:2] == group) == 1
        assert (*group, 4, 5, 4) in [row[:5] for row in stamina]


def test_standings_rise_with_the_store_and_with_each_life_and_end_at_the_score():
    table = start("dark-winter")
    game, rules, state = table.game, table.rules, table.state
    stocked = replace(state, store=Goods(4, 2, 2, 0))
    bereaved = replace(die(stocked, 4, "sacrifice"), store=Goods(8, 2, 2, 0))
    assert game.standings(rules, stocked)[0] > game.standings(rules, state)[0]
    assert game.standings(rules, stocked)[0] > game.standings(rules, bereaved)[0] + 1
    *_, end = walk(table)
    assert tuple(game.standings(rules, end.state)) == end.prompt.scores
