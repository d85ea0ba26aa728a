import csv
import io
import json
import threading
from pathlib import Path

import duckdb
import pytest

from running import refusal, takeback, wait_until
from sitting import AWKWARD, FIVE, play_on, rows, sit
from takeback.analytics.db import query, questions, schema, store
from takeback.analytics.db.spool import write_spool
from takeback.events import marks
from takeback.events.folder import Folder

CONTRACT = {
    "sessions": "session_id game source run_id players seed rules rules_hash started_at",
    "events": "session_id event_id parent_id main_line round seat origin kind data think_ms",
    "records": "session_id event_id kind data",
    "results": "session_id game ending rounds house_ruled",
    "seats": "session_id seat name controller won score",
    "measures": "session_id name seat value",
    "rounds": "session_id round name seat value",
    "notes": "session_id event_id author tag text",
}


def test_the_contracts_columns_exist_and_everything_has_a_comment(folder):
    for table, columns in CONTRACT.items():
        assert rows(folder, f"SELECT {', '.join(columns.split())} FROM {table}") == []
    tables = "duckdb_columns() SEMI JOIN (FROM duckdb_tables()) USING (table_oid)"
    for catalogue in ("duckdb_tables()", "duckdb_views()", tables):
        assert rows(
            folder,
            f"SELECT count(*) > 3, count(*) = count(comment) FROM {catalogue} WHERE NOT internal",
        ) == [(True, True)]
    assert (
        len(schema.public())
        == rows(folder, "SELECT count(*) FROM duckdb_tables() WHERE schema_name = 'main'")[0][0]
    )


def test_a_branch_is_never_a_second_game(folder):
    session = play_on(sit(folder, "tic-tac-toe", ["Ann", "bot:random"]))
    first = session.node
    for _ in range(first.step - 1):
        session.step(-1)
    session.play(
        next(
            m
            for m in session.position.prompt.moves
            if m != session.moments[session.cursor.line[2].id].event
        )
    )
    assert rows(folder, "SELECT ending, source FROM results NATURAL JOIN sessions") == [
        (first.entry.outcome.ending, "mixed")
    ]
    assert rows(folder, "SELECT count(*) FILTER (main_line), count(*) FROM events") == [
        (first.step, first.step + 1)
    ]
    assert rows(folder, questions.general()["Most rewound moments"]) == [
        (session.id, session.cursor.line[1].id, "tic-tac-toe", 1)
    ]
    session.annotate(marks.Promote())
    assert rows(folder, "SELECT ending, rounds FROM results") == [("unfinished", 1)]
    assert rows(folder, "SELECT seat, won, controller FROM seats ORDER BY 1") == [
        (1, None, "human"),
        (2, None, "human"),
    ]


def test_every_ready_question_has_an_answer(folder):
    for game in FIVE:
        takeback("simulate", game, "-n", 6, "--seed", 1, "--jobs", 1)
    takeback("simulate", "pig", "-n", 1, "--max-rounds", 1, "--jobs", 1)
    session = play_on(sit(folder), 5)
    session.step(-1)
    session.annotate(marks.Note("n", "Ann", "fun", "good"))
    session.annotate(marks.Survey("Ann", 4))
    assert len(questions.general()) >= 12
    assert [title for title, sql in questions.ready().items() if not rows(folder, sql)] == []


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM events",
        "EXPLAIN ANALYZE DELETE FROM events",
        "SELECT 1; DROP TABLE events",
        "COPY (SELECT 1) TO 'made.csv'",
        "ATTACH 'made.db'",
        "SET enable_external_access = true",
        "FROM read_text('data/journals/*')",
    ],
)
def test_sql_changes_nothing_and_reaches_no_file(folder, sql):
    play_on(sit(folder), 3)
    before = rows(folder, "FROM events")
    refusal("sql", sql)
    assert rows(folder, "FROM events") == before != []
    assert not list(Path().glob("made.*"))


def test_an_export_cannot_overwrite_the_logs(folder):
    session = sit(folder)
    for target in (folder.database, folder.journal(session.id)):
        assert "own logs" in refusal("export", "latest", "-o", target)


def test_a_runaway_query_can_be_cancelled(folder):
    endless, outcome = query.Query(folder, "SELECT sum(hash(range)) FROM range(1e15::BIGINT)"), []

    def run():
        with pytest.raises(query.Cancelled):
            endless.run()
        outcome.append("cancelled")

    thread = threading.Thread(target=run)
    thread.start()
    wait_until(folder.database.exists)
    thread.join(1)
    endless.cancel()
    thread.join()
    assert outcome == ["cancelled"]
    assert query.ask(folder, "SELECT 1").rows == [[1]]


def test_a_runaway_query_cannot_use_up_memory(folder):
    assert "memory" in refusal("sql", "SELECT list(range) FROM range(1e10::BIGINT)")
    answer = query.Query(folder, "FROM range(1e15::BIGINT)", most=10).run()
    assert (len(answer.rows), answer.cut) == (10, True)


def test_formats_keep_types_and_columns_of_one_name():
    sql = "SELECT 1 a, 2.5 a, NULL n, [1, 2] l, '{\"k\": 1}'::JSON j, DATE '2026-01-02' d, -3 m, now() IS NULL f"
    assert takeback("sql", sql, "--format", "JSON").json == [
        {
            "a": 1,
            "a_": 2.5,
            "n": None,
            "l": [1, 2],
            "j": {"k": 1},
            "d": "2026-01-02",
            "m": -3,
            "f": False,
        }
    ]
    assert (
        takeback("sql", sql, "--format", "csv").out.splitlines()[1]
        == '1,2.5,,"[1,2]","{""k"":1}",2026-01-02,-3,false'
    )
    takeback("sql", sql, "-o", "it's.parquet")
    back = duckdb.read_parquet("it's.parquet")
    assert back.select("l, d::VARCHAR, m, n").fetchall() == [([1, 2], "2026-01-02", -3, None)]
    assert str(back.types[5]) == "DATE"


def test_users_text_stays_text_in_sql_and_is_no_formula_in_a_spreadsheet(folder):
    session, texts = sit(folder), [*AWKWARD, "@SUM(1)", " +1", "a\x00b"]
    for number, text in enumerate(texts):
        session.annotate(marks.Note(str(number), text, "fun", text))
    sql = "SELECT text FROM notes"
    assert [row["text"] for row in takeback("sql", sql, "--json").json] == texts
    cells = [row[0] for row in csv.reader(io.StringIO(takeback("sql", sql, "--format", "csv").out))]
    assert cells[1:] == ["'" * (text in ("=1+1", "@SUM(1)", " +1")) + text for text in texts]
    shown = takeback("sql", sql).out
    assert all(text.replace("\x1b", "␛") in shown for text in AWKWARD)


@pytest.mark.parametrize("name", ["my games", 'it\'s "x"', "a*b[1]", "données 李"])
def test_a_data_folder_may_have_any_name(name):
    Path("aXb1").mkdir()
    play_on(sit(Folder(Path(name))))
    takeback("simulate", "pig", "-n", 2, "--jobs", 1, "--data", name)
    assert takeback("--data", name, "sql", "SELECT count(*) n FROM results", "--json").json == [
        {"n": 3}
    ]


def test_a_newer_database_is_refused_by_name_and_an_unreadable_one_is_kept(folder):
    store.sync(folder)
    with duckdb.connect(folder.database) as db:
        db.execute("UPDATE internal.format SET version = 7")
    assert "format 7" in refusal("sql", "SELECT 1")
    folder.database.write_bytes(b"not a database" * 1000)
    assert "set-aside" in takeback("sql", "SELECT 1").err
    assert next(folder.path.glob("set-aside/*")).read_bytes() == b"not a database" * 1000


def test_spooled_games_load_once_even_if_their_file_outlives_the_load(folder):
    write_spool(folder, "run-1", [schema.block("results", session_id=["a"], game="g")])
    (path,) = folder.spool.iterdir()
    content = path.read_bytes()
    store.sync(folder)
    path.write_bytes(content)
    assert rows(folder, "SELECT count(*) FROM results") == [(1,)]
    assert not path.exists()


@pytest.mark.parametrize(
    "attack",
    [
        "ATTACH '{0}' AS w (READ_WRITE); DELETE FROM w.events",
        "COPY (SELECT 1) TO '{0}' (USE_TMP_FILE false)",
        "COPY (SELECT 1) TO '{0}.wal'",
    ],
)
def test_a_query_cannot_reach_the_databases_own_file_by_detaching_it(folder, attack):
    play_on(sit(folder), 3).close()
    store.sync(folder)
    before = folder.database.read_bytes()
    sql = f"ATTACH ':memory:' AS m (READ_WRITE); USE m; DETACH playtests; {attack.format(folder.database)}; SELECT 1"
    assert "change nothing" in refusal("sql", sql)
    Path("e.toml").write_text(f"[[expect]]\nabove = 0\nsql = '''{sql}'''")
    assert "change nothing" in refusal("expect", "e.toml")
    assert folder.database.read_bytes() == before
    assert not Path(f"{folder.database}.wal").exists()


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/Los_Angeles"])
def test_now_is_in_the_zone_of_the_stored_times(folder, monkeypatch, zone):
    sit(folder).close()
    monkeypatch.setenv("TZ", zone)
    sql = (
        "SELECT count(*) n FROM sessions WHERE started_at BETWEEN now() - interval 1 hour AND now()"
    )
    assert takeback("sql", sql, "--json").json == [{"n": 1}]


def test_values_arrive_unchanged_in_every_format():
    sql = """SELECT 1/0 a, -1/0 b, 'nan'::DOUBLE c, 9007199254740993.10::DECIMAL(30, 2) d,
             sum(9007199254740993) e, 0.1::FLOAT f, [9007199254740993.5::DECIMAL(30, 1)] g"""
    texts = [
        "Infinity",
        "-Infinity",
        "NaN",
        "9007199254740993.10",
        "9007199254740993",
        "0.1",
        "[9007199254740993.5]",
    ]
    assert takeback("sql", sql, "--format", "csv").out.splitlines()[1].split(",") == texts
    assert takeback("sql", sql).out.split()[-7:] == texts
    (row,) = json.loads(takeback("sql", sql, "--json").out, parse_float=str, parse_int=str)
    assert list(row.values()) == [*texts[:6], ["9007199254740993.5"]]
    takeback("sql", sql, "-o", "a.parquet")
    assert duckdb.sql("SELECT COLUMNS(*)::VARCHAR FROM 'a.parquet'").fetchall()[0] == (
        "inf",
        "-inf",
        "nan",
        *texts[3:],
    )


def test_events_and_sessions_have_a_joined_view_and_a_natural_join_is_warned_of(folder):
    session = play_on(sit(folder), 3)
    assert rows(folder, "SELECT count(*), any_value(game), min(origin) FROM session_events") == [
        (session.node.step, "pig", "chance")
    ]
    assert "session_events" in takeback("sql", "FROM events NATURAL JOIN sessions").err
    for view in schema.views():
        assert [row[0] for row in rows(folder, f"DESCRIBE {view.name}")] == [
            c.name for c in view.columns
        ]


def test_any_typed_path_works_or_is_refused():
    takeback("sql", "SELECT 1", "-o", "~answer.csv")
    assert Path("~answer.csv").is_file()
    for name in ("x" * 5000 + ".csv", "a\0.csv", "~answer.csv/b.csv"):
        refusal("sql", "SELECT 1", "-o", name)
    assert "~nobody-at-all" in refusal("simulate", "pig", "--rules", "~nobody-at-all/r.toml")


def test_piped_sql_is_utf_8_whatever_the_system_uses():
    assert takeback("sql", "-", "--json", stdin="SELECT '李é' a").json == [{"a": "李é"}]
