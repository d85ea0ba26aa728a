"""The process that runs one query for `query.py`: a request comes in, and an answer goes out."""

import os
import sys
import threading
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import duckdb
import msgspec
from duckdb import DuckDBPyConnection

from takeback.analytics.db import database, schema
from takeback.analytics.db.query import MAX_BYTES, MAX_MEMORY, Answer, Request, is_nested
from takeback.events.errors import Refused, shorten

_EXACT_IN_JSON = ("BOOLEAN", "VARCHAR", "INT", "INTEGER")
# DuckDB always lets a query reach the database's own file, and attach it again for writing.
# With no file system at all, the handle that is already open is the only way in.
_SEALED = """
    SET TimeZone = 'UTC';
    SET temp_directory = '';
    SET enable_external_access = false;
    SET disabled_filesystems = 'LocalFileSystem';
    SET lock_configuration = true;
"""
_writing = threading.Lock()


def _fetched(position: int, sql_type: str) -> str:
    """Whatever JSON would round or lose travels as its text."""
    if is_nested(sql_type):
        return f"to_json(#{position})::VARCHAR"
    return f"#{position}" if sql_type.endswith(_EXACT_IN_JSON) else f"#{position}::VARCHAR"


def _hide_repeats(db: DuckDBPyConnection) -> None:
    """A temporary view takes the place of the table of its name."""
    if schema.format_of(db) != schema.FORMAT or not db.execute("FROM repeats LIMIT 1").fetchall():
        return
    ((name,),) = db.execute("SELECT current_database()").fetchall()
    db.execute(
        "CREATE TEMP TABLE left_out AS FROM repeats; CREATE TEMP TABLE offers AS FROM distinct_offers"
    )
    for table in schema.session_tables():
        # A note or a survey is there only once, in whichever copy it was made.
        if "." not in table and table not in ("offers", "notes", "surveys"):
            db.execute(
                f'CREATE TEMP VIEW {table} AS FROM "{name}".main.{table} ANTI JOIN left_out USING (session_id)'
            )


def _answer(request: Request) -> Answer:
    with database.connect(Path(request.database), write=False) as db:
        if request.without_repeats:
            _hide_repeats(db)
        db.execute(f"SET threads = {min(4, os.cpu_count() or 1)}; {_SEALED}")
        try:
            relation = db.sql(request.sql)
            if relation is None:
                return Answer(
                    error="That statement returns no rows. The logs can be read, but not changed."
                )
            answer = Answer(relation.columns, list(map(str, relation.types)))
            fetched = ", ".join(_fetched(*each) for each in enumerate(answer.types, 1))
            stream, size = relation.select(fetched).limit(request.most + 1).iter_rows(), 0
            while not answer.cut and (rows := list(islice(stream, 2048))):
                size += len(msgspec.json.encode(rows))
                answer.rows += map(list, rows)
                answer.cut = len(answer.rows) > request.most or size > MAX_BYTES
        except duckdb.Error as error:
            return Answer(error=_explained(error), damaged=database.is_damage(error))
    if size > 2 * MAX_BYTES:
        return Answer(error=f"The answer's first rows alone pass {MAX_BYTES >> 20} MB.")
    del answer.rows[request.most :]
    return answer


def _explained(error: duckdb.Error) -> str:
    text = shorten(str(error).strip(), 1000)
    if isinstance(error, duckdb.OutOfMemoryException):
        return f"The query needs too much memory. {database.first_line(error)}"
    if isinstance(error, duckdb.PermissionException) or "read-only mode" in text:
        return f"SQL here can read the logs, but change nothing and reach no other file. {text}"
    return text


def _leave_with_parent() -> None:
    """A write to the pipe fails once nobody reads it. Waiting on the input would do as well, but
    on Windows that blocks the loading of libraries."""
    with suppress(OSError):
        while True:
            time.sleep(0.2)
            with _writing:
                os.write(1, b" ")
    os._exit(1)


def main() -> None:
    if sys.platform == "linux":  # Elsewhere, DuckDB's own limit is all there is.
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        cap = MAX_MEMORY if ceiling == resource.RLIM_INFINITY else min(MAX_MEMORY, ceiling)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    request = msgspec.json.decode(sys.stdin.buffer.readline(), type=Request)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        answer = _answer(request)
    except Refused as error:
        answer = Answer(error=str(error), damaged=isinstance(error, database.Damaged))
    except Exception as error:
        answer = Answer(error=f"The answer cannot be fetched: {error!r:.500}")
    with _writing:
        sys.stdout.buffer.write(msgspec.json.encode(answer))
        sys.stdout.buffer.flush()
        os._exit(0)


if __name__ == "__main__":
    main()
