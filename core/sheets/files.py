"""A spreadsheet file as tabs, however a program saved it."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from takeback.core.contract.options import SHEET_SUFFIXES
from takeback.core.sheets.grid import Grid, TooLarge, text_cell
from takeback.events.errors import Refused, shorten
from takeback.events.inputs import read_input
from takeback.events.textfile import decoded

MAX_BYTES = 5 << 20
MAX_UNPACKED = 20 << 20
DIALECTS = ((",", '"'), (";", '"'), ("\t", '"'), ("\t", ""), ("|", '"'))
"""The separators and quotation marks that programs write. Google Sheets quotes nothing in a TSV."""


class Workbook:
    """A text file is one tab without a name. A tab is read only when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.path, suffix = path, path.suffix.lower()
        if suffix not in SHEET_SUFFIXES:
            raise Refused(
                f"{path} is not a sheet that can be read. Save it as CSV, TSV, XLSX or ODS."
            )
        content = read_input(path, MAX_BYTES)
        if content.startswith(b"PK\x03\x04"):
            with self._reading(""):
                tabs = _zipped_tabs(path, content)
        elif suffix in (".xlsx", ".ods"):
            raise Refused(f"{path} is not an {suffix[1:].upper()} file, or it has a password.")
        else:
            tabs = [("", False, lambda: _text_grid(path, decoded(content)))]
        self.tabs = {name: cache(read) for name, _, read in tabs}
        self.hidden = [name for name, is_hidden, _ in tabs if is_hidden]

    def where(self, tab: str) -> str:
        return f"{self.path}, tab '{tab}'" if tab else str(self.path)

    def grid(self, tab: str) -> Grid:
        with self._reading(tab):
            return self.tabs[tab]()

    @contextmanager
    def _reading(self, tab: str) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
                yield
        except TooLarge as error:
            raise TooLarge(f"{self.where(tab)} is too large: it has {error}.") from None
        except Refused:
            raise
        except Exception as error:  # The libraries raise many kinds for a damaged file.
            raise Refused(
                f"{self.path} is damaged, or is not a spreadsheet ({shorten(str(error))})."
            ) from None


def _zipped_tabs(path: Path, content: bytes) -> list[tuple[str, bool, Callable[[], Grid]]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith("xml")]
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise Refused(f"{path} is too large: it unpacks to over {MAX_UNPACKED >> 20} MB.")
        if "content.xml" in archive.namelist():
            from takeback.core.sheets.ods import ods_tabs

            return ods_tabs(archive.read("content.xml"))
    from takeback.core.sheets.xlsx import xlsx_tabs

    return xlsx_tabs(content)


def _text_grid(path: Path, text: str) -> Grid:
    if "\0" in text:
        raise Refused(f"{path} is not text. Save it as CSV, TSV, XLSX or ODS.")
    grid, text = Grid(), text.rstrip("\r\n")
    grid.separator, quote = _dialect(text)
    # A quotation mark that is never closed swallows this last, empty line.
    rows = csv.reader(
        io.StringIO(text + "\n\n", newline=""),
        delimiter=grid.separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
    )
    number, cells = 0, [""]
    try:
        for number, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells):
                grid.put(number, column, text_cell(cell))
    except csv.Error as error:
        raise Refused(f"{path}, row {number + 1}: {error}.") from None
    if cells:
        raise Refused(f"{path}, row {number}: a quotation mark is never closed.")
    return grid


def _dialect(text: str) -> tuple[str, str]:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = {SimpleDialect(*each, ""): each for each in DIALECTS}
    scores = ConsistencyDetector().compute_consistency_scores(text[:200_000], list(dialects))
    return dialects[max(dialects, key=lambda each: scores[each].Q or 0)]
