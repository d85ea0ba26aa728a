"""A spreadsheet file as tabs of text, however a program saved it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from takeback.core.contract.options import SHEET_SUFFIXES
from takeback.events.errors import Refused, shorten
from takeback.events.textfile import as_utf8, read_raw

MAX_BYTES = 5 << 20
MAX_UNPACKED = 20 << 20
MAX_ROWS = 2000
MAX_COLUMNS = 500
MAX_ODS_CELLS = 2_000_000

Rows = dict[int, list[str]]
"""The rows that are not empty, by the number that a spreadsheet program shows."""


def read_tabs(path: Path) -> dict[str, Rows | Refused]:
    """By name. A tab that is too large is given as its refusal, since nobody may need it."""
    suffix = path.suffix.lower()
    if suffix not in SHEET_SUFFIXES:
        raise Refused(f"{path} is not a sheet that can be read. Save it as CSV, TSV, XLSX or ODS.")
    content = read_raw(path, MAX_BYTES)
    if not content.startswith(b"PK\x03\x04"):
        if suffix in (".xlsx", ".ods"):
            raise Refused(f"{path} is not an {suffix[1:].upper()} file, or it has a password.")
        return {"": _kept(str(path), _text_rows(path, as_utf8(content)))}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith("xml")]
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise Refused(f"{path} is too large: it unpacks to over {MAX_UNPACKED >> 20} MB.")
            is_ods = "content.xml" in archive.namelist()
            if is_ods and _ods_cells(archive.read("content.xml")) > MAX_ODS_CELLS:
                raise Refused(f"{path} is too large: it spans over {MAX_ODS_CELLS:,} cells.")
        tabs = _ods_tabs(content) if is_ods else _xlsx_tabs(content)
        return {name: _kept(f"{path}, tab '{name}',", rows) for name, rows in tabs}
    except Refused:
        raise
    except Exception as error:  # The libraries raise many kinds for a damaged file.
        raise Refused(
            f"{path} is damaged, or is not a spreadsheet ({shorten(str(error))})."
        ) from None


def _kept(where: str, rows: Iterable[Iterable[object]]) -> Rows | Refused:
    kept: Rows = {}
    for number, row in enumerate(rows, 1):
        cells = list(map(_as_text, row))
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            return Refused(f"{where} has more than {MAX_COLUMNS} columns.")
        if cells:
            kept[number] = cells
        if len(kept) > MAX_ROWS:
            return Refused(f"{where} has more than {MAX_ROWS:,} rows.")
    return kept


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # As many digits as a spreadsheet shows, and no `.0`.
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else re.sub(r"\r\n?", "\n", str(value)).strip()


def _text_rows(path: Path, raw: bytes) -> Iterator[list[str]]:
    try:
        text = raw.decode()
    except UnicodeDecodeError:  # Excel's plain "CSV" is in the old encoding of Windows.
        text = raw.decode("cp1252", "replace")
    if "\0" in text:
        raise Refused(f"{path} is not text. Save it as CSV, TSV, XLSX or ODS.")
    if told := re.match(r'"?sep=(.)"?(\r\n|\r|\n)', text):
        text, separator = text[told.end() :], told[1]
    else:
        separator = _separator(text, "\t,;" if path.suffix.lower() == ".tsv" else ",;\t")
    source = io.StringIO(text, newline="")
    # Google Sheets does not put quotes round a cell of a TSV file, whatever it holds.
    bare = separator == "\t" and re.search(r'(^|\t)"[^"\t]*"[^"\t\r\n]', text, re.M)
    quoting: Any = csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, quoting=quoting)
    number, has_odd_quote = 0, text.count('"') % 2
    try:
        for number, row in enumerate(reader, 1):
            if row and has_odd_quote and row[-1].endswith("\n") and source.tell() == len(text):
                raise Refused(f"{path}, row {number}: a quotation mark is never closed.")
            yield row
    except csv.Error as error:
        raise Refused(f"{path}, row {number + 1}: {error}.") from None


def _separator(text: str, candidates: str) -> str:
    """The sign that the first lines have most of in common. Headings have no decimal commas."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text[:20_000]).splitlines() if line.strip()]

    def agreement(sign: str) -> tuple[bool, int]:
        counts = [line.count(sign) for line in lines[:20]]
        first = next(filter(None, counts), 0)
        return bool(counts and counts[0]), first * counts.count(first)

    return max(candidates, key=agreement)


def _xlsx_tabs(content: bytes) -> Iterator[tuple[str, Iterable[Iterable[object]]]]:
    """openpyxl reads row by row, and it keeps `#REF!`, which other readers take for a blank."""
    from openpyxl import load_workbook

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and the like.
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for tab in book.worksheets:
            tab.reset_dimensions()
            yield tab.title, tab.iter_rows(values_only=True)


def _ods_tabs(content: bytes) -> Iterator[tuple[str, Iterable[Iterable[object]]]]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for name in book.sheet_names:
        yield name, book.get_sheet_by_name(name).to_python(skip_empty_area=False)


def _ods_cells(xml: bytes) -> int:
    """How many cells the tabs span. A few bytes can say that a cell is repeated a million times."""

    def extent(text: bytes, tag: bytes, repeated: bytes) -> int:
        used = text[: text.rfind(b"office:value-type") + 200]
        times = re.findall(rb"number-%s-repeated=.(\d{1,12})" % repeated, used[: _end(used)])
        return used.count(tag) + sum(map(int, times))

    total = 0
    for tab in xml.split(b"<table:table ")[1:]:
        rows = [row for row in tab.split(b"<table:table-row")[1:] if b"office:value-type" in row]
        width = max((extent(row, b"<table:table-cell", b"columns") for row in rows), default=0)
        total += width * extent(tab, b"<table:table-row", b"rows")
    return total


def _end(xml: bytes) -> int:
    """Of the opening tag of the last cell that has a value."""
    return xml.find(b">", xml.rfind(b"office:value-type"))
