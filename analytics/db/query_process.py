"""The process that runs one query for `query.py`: a request comes in, and an answer goes out."""

import os
import sys
import threading
from decimal import Decimal
from itertools import islice
from pathlib import Path

import duckdb
import msgspec

from takeback.analytics.db import database
from takeback.analytics.db.query import MAX_BYTES, MAX_MEMORY, Answer
from takeback.events.errors import Refused, shorten

_PLAIN = ("BOOLEAN", "VARCHAR", "DOUBLE", "FLOAT", "DECIMAL")
_SEALED = """
    SET temp_directory = '';
    SET enable_external_access = false;
    SET lock_configuration = true;
"""


def is_nested(sql_type: str) -> bool:
    return sql_type.endswith("]") or sql_type.startswith(("JSON", "STRUCT", "MAP", "UNION"))


def _fetched(position: int, sql_type: str) -> str:
    if is_nested(sql_type):
        return f"to_json(#{position})::VARCHAR"
    plain = sql_type.startswith(_PLAIN) or sql_type.endswith(("INT", "INTEGER"))
    return f"#{position}" if plain else f"#{position}::VARCHAR"


def _answer(path: Path, sql: str, most: int) -> Answer:
    with database.connect(path, write=False) as db:
        db.execute(f"SET threads = {min(4, os.cpu_count() or 1)}; {_SEALED}")
        try:
            relation = db.sql(sql)
            if relation is None:
                return Answer(error="That asks nothing. The logs can be read, but not changed.")
            answer = Answer(relation.columns, list(map(str, relation.types)))
            fetched = ", ".join(_fetched(*each) for each in enumerate(answer.types, 1))
            stream, size = relation.select(fetched).limit(most + 1).iter_rows(), 0
            while not answer.cut and (rows := list(islice(stream, 2048))):
                size += len(msgspec.json.encode(rows))
                answer.rows += map(list, rows)
                answer.cut = len(answer.rows) > most or size > MAX_BYTES
        except duckdb.Error as error:
            return Answer(error=_explained(error))
    if size > 2 * MAX_BYTES:
        return Answer(error=f"The answer's first rows alone pass {MAX_BYTES >> 20} MB.")
    del answer.rows[most:]
    for index, sql_type in enumerate(answer.types):
        if is_nested(sql_type) or sql_type.startswith("DECIMAL"):
            for row in answer.rows:
                row[index] = _decoded(row[index])
    return answer


def _decoded(value: str | Decimal | None) -> object:
    try:
        return float(value) if isinstance(value, Decimal) else value and msgspec.json.decode(value)
    except (msgspec.DecodeError, RecursionError):  # DuckDB writes NaN, which JSON lacks.
        return value


def _explained(error: duckdb.Error) -> str:
    text = shorten(str(error).strip(), 1000)
    if isinstance(error, duckdb.OutOfMemoryException):
        return f"The query needs too much memory. {database.first_line(error)}"
    if isinstance(error, duckdb.PermissionException) or "read-only mode" in text:
        return f"SQL here can read the logs, but change nothing and reach no other file. {text}"
    return text


def _leave_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    if sys.platform == "linux":  # Elsewhere, DuckDB's own limit is all there is.
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        cap = MAX_MEMORY if ceiling == resource.RLIM_INFINITY else min(MAX_MEMORY, ceiling)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    path, sql, most = msgspec.json.decode(sys.stdin.buffer.readline())
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        answer = _answer(Path(path), sql, most)
    except Refused as error:
        answer = Answer(error=str(error))
    except Exception as error:
        answer = Answer(error=f"The answer cannot be fetched: {error!r:.500}")
    sys.stdout.buffer.write(msgspec.json.encode(answer))
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
