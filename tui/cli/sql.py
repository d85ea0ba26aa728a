"""The `sql` command."""

import sys
from pathlib import Path

import click

from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.cli import shared

LONGEST_TABLE = 2000
"""A longer answer is printed with tabs, since laying it out would take longer than the query."""


@click.command(
    epilog=shared.examples(
        "sql",
        'sql "SELECT game, ending, count(*) FROM results GROUP BY ALL"',
        'sql "FROM events" -o events.parquet',
    )
)
@click.argument("query", required=False)
@click.option(
    "--format",
    "shape",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="How to print the answer.",
)
@click.option("-o", "--output", type=Path, metavar="FILE", help="Write a .csv, .json or .parquet.")
@shared.json_option
@shared.data_option
def sql(query: str | None, shape: str, output: Path | None, as_json: bool, folder: Folder) -> None:
    """Answer a query over every session (`-` reads it from the input), or open the console."""
    if query is None:
        shared.need_terminal()
        from takeback.tui.screens.console import ConsoleScreen

        return shared.launch(folder, ConsoleScreen)
    from takeback.analytics.db import exporting
    from takeback.analytics.db.query import ask
    from takeback.core.text.printable import printable

    if output and shape != "table" and output.suffix.lower() != f".{shape}":
        raise Refused(
            f"--format {shape} and {output} disagree. The file's ending picks its format."
        )
    answer = ask(folder, shared.piped_text() if query == "-" else query)
    shared.warn(answer.warnings)
    if output:
        exporting.export(folder, answer, output)
        return shared.warn([f"{len(answer.rows):,} rows are in {output}."])
    if as_json or shape != "table":
        text = exporting.as_csv(answer) if shape == "csv" else exporting.as_json(answer)
        if sys.stdout.isatty():
            return shared.say(text.replace("\r\n", "\n").rstrip("\n"))
        sys.stdout.buffer.write(text.encode())
        return None
    rows = [["NULL" if v is None else exporting.text_of(v) for v in row] for row in answer.rows]
    if len(rows) > LONGEST_TABLE:
        sys.stdout.writelines("\t".join(map(printable, r)) + "\n" for r in (answer.columns, *rows))
        return None
    from takeback.tui.drawing.documents import table

    return shared.print_rich(table(answer.columns, rows), wide=True)
