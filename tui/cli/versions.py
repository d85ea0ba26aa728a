"""`versions`: a game's versions, what changed in each, and their names."""

from collections.abc import Sequence

import click

from takeback.analytics.db import played
from takeback.analytics.documents.document import Block, Document, Paragraph, TableBlock
from takeback.core.contract.game import Game
from takeback.core.loading import trust
from takeback.core.text.commands import suggested
from takeback.core.text.grammar import plural
from takeback.core.versions import history, lookup
from takeback.core.versions.changes import in_brief
from takeback.core.versions.history import Version
from takeback.core.versions.keeping import keep
from takeback.core.versions.records import Snapshot, Versions
from takeback.events.errors import Refused
from takeback.events.folder import Folder
from takeback.tui.cli import shared


@click.command(
    epilog=shared.examples(
        "versions my-game",
        'versions my-game --name "Friday night"',
        "versions my-game@v3 --diff",
    )
)
@click.argument("game", metavar="GAME[@VERSION]")
@click.option("--name", metavar="NAME", help="Name that version, or else today's.")
@click.option("--diff", is_flag=True, help="Show the lines that changed from the version before.")
@click.option("--trust", "agreed", is_flag=True, help="Agree to run that version's code.")
@shared.json_option
@shared.data_option
def versions(
    game: str, name: str | None, diff: bool, agreed: bool, as_json: bool, folder: Folder
) -> None:
    """List a game's versions, the oldest first, with what changed in each."""
    reference, typed = lookup.split_version(game)
    whose, today = shared.whose_game(folder, reference)
    counts, warnings = played.session_counts(folder, whose)
    shared.warn(warnings)
    if today and today.path and played.has_code(folder, today):
        keep(folder, today)
        counts = played.session_counts(folder, whose)[0]
    listed = history.history(Versions(folder), whose.identity, today)
    if whose.is_installed and (name is not None or diff or agreed):
        raise Refused("Versions are kept only of a game that you give by its path.")
    if agreed and not typed:
        raise Refused("Say which version you agree to, as in GAME@VERSION.")
    if name is not None or diff or agreed:
        chosen = _chosen(folder, whose.identity, typed, listed)
        if diff:
            return shared.say(history.diff_of(Versions(folder), listed, chosen, today))
        if agreed:
            _agree(folder, chosen)
        if name is not None:
            history.give_name(Versions(folder), whose.identity, chosen.id, name)
            if today and chosen.is_present:
                keep(folder, today)
        listed = history.history(Versions(folder), whose.identity, today)
    if today and whose.is_installed:
        ids = sorted({*counts, today.version_id}, key=lambda key: int(key[1:]))
        said = ["The rules were corrected."]
        listed = [
            Version(
                int(key[1:]), key, "", None, None, said * (key != ids[0]), key == today.version_id
            )
            for key in ids
        ]
    if as_json:
        return shared.print_json(_data(whose.identity, listed, counts))
    return shared.print_document(_document(reference, today, listed, counts))


def _chosen(folder: Folder, identity: str, typed: str, listed: Sequence[Version]) -> Version:
    present = next((each for each in listed if each.is_present), None)
    if present and typed.lower() in ("", history.TODAY, present.id, f"v{present.number}"):
        return present
    if not typed:
        raise Refused("Today's game does not load, so say which version you mean: GAME@VERSION.")
    wanted = history.version_called(Versions(folder), identity, typed)
    return next(each for each in listed if each.id == wanted)


def _agree(folder: Folder, version: Version) -> None:
    stored = Versions(folder)
    codes = {
        files.fingerprint: files
        for files in map(stored.files, stored.records(Snapshot, version.id))
    }
    if len(codes) > 1:
        raise Refused(
            f"The data folder has different code under the one id {version.id}, so none of it is "
            "agreed to. Ask for the playtest as a file, and import that with --trust."
        )
    for files in codes.values():
        trust.agree_to(files)
    shared.warn([f"Version {version.id} may now run on this computer."])


def _data(game: str, listed: Sequence[Version], counts: dict[str, tuple[int, int]]) -> object:
    rows = [
        {
            "id": each.id,
            "number": each.number,
            "name": each.name or None,
            "since": each.since,
            "present": each.is_present,
            "sessions": counts.get(each.id, (0, 0))[0],
            "simulated": counts.get(each.id, (0, 0))[1],
            "changes": each.changes,
        }
        for each in listed
    ]
    present = next((each.id for each in listed if each.is_present), None)
    return {"game": game, "present": present, "versions": rows}


def _document(
    reference: str,
    today: Game | None,
    listed: Sequence[Version],
    counts: dict[str, tuple[int, int]],
) -> Document:
    rows = [
        [
            each.title + " (today's)" * each.is_present,
            each.id,
            f"{each.since.astimezone():%Y-%m-%d}" if each.since else "",
            str(counts.get(each.id, (0, 0))[0]),
            in_brief(each.changes) or "The first.",
        ]
        for each in listed
    ]
    blocks: list[Block] = [
        TableBlock(["version", "id", "since", "playtests", "what changed"], rows)
    ]
    if unknown := counts.get("", (0, 0))[0]:
        said = f"{plural(unknown, 'playtest')} had a version that is not stored."
        blocks.append(Paragraph(said, "aside"))
    if len(listed) > 1 and listed[-1].facts:
        sides = ("--a", f"@{listed[-2].id}", "--b", f"@{listed[-1].id}")
        game = reference if today else f"{reference}@{listed[-1].id}"
        blocks.append(
            Paragraph(
                "To have bots compare the last two:",
                "aside",
                suggested("compare", game, *sides, "--blame"),
            )
        )
    title = today.title if today else listed[-1].facts.title if listed[-1].facts else reference
    return Document(f"{title}: {plural(len(listed), 'version')}", blocks)
