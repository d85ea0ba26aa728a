"""An answer as CSV, JSON or Parquet, and writing any output without harming the logs."""

import csv
import io
import json
import math
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from takeback.analytics.db.query import Answer, is_nested
from takeback.analytics.db.schema import literal
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.events.textfile import typed_path, write_whole

_encoder = msgspec.json.Encoder(decimal_format="number")
_PARQUET_TYPES = {
    '"NULL"': "INTEGER",
    "HUGEINT": "DECIMAL(38, 0)",
    "UHUGEINT": "VARCHAR",
    "BIGNUM": "VARCHAR",
}
"""In place of types that Parquet lacks, or that DuckDB would write as rounded numbers."""


def write_output(folder: Folder, path: Path, content: bytes) -> None:
    check_output(folder, path)
    write_whole(typed_path(path).resolve(), content)


def check_output(folder: Folder, path: Path, suffix: str | None = None) -> None:
    """With a `suffix`, only a file of that kind may be replaced."""
    target = typed_path(path).resolve()
    ours = (folder.database, folder.journals, folder.runs, folder.spool, folder.versions)
    if any(target.is_relative_to(each.resolve()) for each in ours):
        raise Refused(f"{path} is among Takeback's own logs. Choose another place.")
    if suffix and target.exists() and target.suffix.lower() != suffix:
        raise Refused(f"{path} exists and is not a {suffix} file, so it is left as it is.")
    if target.exists() and not target.is_file():
        raise Refused(f"{path} is not a file. Give a file's name.")


def export(folder: Folder, answer: Answer, path: Path) -> None:
    """Write `answer` in the format that the file's name ends with."""
    # The byte-order mark tells a spreadsheet that the file is UTF-8.
    writers = {
        ".csv": lambda: as_csv(answer).encode("utf-8-sig"),
        ".json": lambda: as_json(answer).encode(),
        ".parquet": lambda: _as_parquet(answer),
    }
    if path.suffix.lower() not in writers:
        raise Refused(f"{path} must end in .csv, .json or .parquet.")
    write_output(folder, path, writers[path.suffix.lower()]())


def text_of(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    plain = _finite(value)
    return plain if isinstance(plain, str) else _encoder.encode(plain).decode()


def _finite(value: Any) -> Any:
    """JSON has no number for infinity or NaN, so they are written as text, never as null."""
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, list):
        return list(map(_finite, value))
    return {key: _finite(item) for key, item in value.items()} if isinstance(value, dict) else value


def as_csv(answer: Answer) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def cell(value: Any) -> str:
        risky = isinstance(value, str) and (
            value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
        )
        return "'" * risky + text_of(value)

    out = io.StringIO()
    csv.writer(out).writerows(map(cell, row) for row in (answer.columns, *answer.rows))
    return out.getvalue()


def as_json(answer: Answer) -> str:
    names = _distinct(answer.columns)
    rows = [dict(zip(names, row, strict=True)) for row in answer.rows]
    return _encoder.encode(_finite(rows)).decode() + "\n"


def _distinct(columns: list[str]) -> list[str]:
    """Names under which no column hides another."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    return names


def _for_parquet(value: Any) -> Any:
    """DuckDB reads a long number in JSON as a rounded one, but casts a text exactly."""
    return str(value) if type(value) in (Decimal, int) else _finite(value)


def _exactly(value: Any) -> Any:
    """The same for a list or a struct, all the way down."""
    if isinstance(value, dict):
        return {key: _exactly(item) for key, item in value.items()}
    return list(map(_exactly, value)) if isinstance(value, list) else _for_parquet(value)


def _as_parquet(answer: Answer) -> bytes:
    from takeback.analytics.db import database

    columns = []
    cells = [_finite if "JSON" in kind or "UNION" in kind else _exactly for kind in answer.types]
    for index, (name, kind) in enumerate(zip(_distinct(answer.columns), answer.types, strict=True)):
        value = f"nullif(r->{index}, 'null')" if is_nested(kind) else f"r->>{index}"
        target = "JSON" if kind.startswith("UNION") else _PARQUET_TYPES.get(kind, kind)
        columns.append(f"""({value})::{target} AS "{name.replace('"', '""')}" """)
    with tempfile.TemporaryDirectory() as scratch, database.in_memory() as db:
        db.execute("SET TimeZone = 'UTC'")
        path = Path(scratch) / "answer.parquet"
        db.execute(
            f"COPY (SELECT {', '.join(columns)} FROM (SELECT unnest($1::JSON::JSON[]) AS r)) "
            f"TO {literal(str(path))} (FORMAT parquet)",
            [
                _encoder.encode(
                    [
                        [cell(value) for cell, value in zip(cells, row, strict=True)]
                        for row in answer.rows
                    ]
                ).decode()
            ],
        )
        return path.read_bytes()
