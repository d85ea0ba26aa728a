"""`make screenshots`: the pictures in docs/images, of the real app. Bots played these games."""

import os
import re
import tempfile
from pathlib import Path

from hosts import HostProcess, chromium, visit
from running import drive, takeback
from sitting import ROOT, play_on, sit
from takeback.events import marks
from takeback.events.folder import Folder
from takeback.tui.screens.console import ConsoleScreen
from takeback.tui.screens.lab import LabScreen

LARGE, SMALL = (140, 45), (80, 24)


def shoot(folder, name, first, size, *keys):
    async def script(app):
        await app.press(*keys)
        # Without its web font the picture needs no network, and any monospace font will do.
        picture = re.sub(
            r"@font-face \{.*?\}", "", app.app.export_screenshot(title="Takeback"), flags=re.S
        )
        picture = picture.replace("Fira Code,", "Menlo, Consolas, DejaVu Sans Mono,")
        (ROOT / "docs/images" / f"{name}.svg").write_text(picture, encoding="utf-8")

    drive(folder, script, first, size)


def winter(folder):
    session = play_on(sit(folder, "dark-winter", ["Ada", "Boris", "Chen", "Dara"], seed=8))
    session.go(session.cursor.first_stop())
    session.step(1, by_round=True)
    play_on(session, 1, "idle")
    session.annotate(marks.Name("Stay in on day 2"))
    while session.position.round < 4 or len(session.position.prompt.barred) < 2:
        play_on(session, 1)
    return session


def phone(folder):
    session = play_on(sit(folder, "card-duel", ["Ann", "Bob"], seed=3), 44)
    session.close()
    host = HostProcess(session.id)
    with chromium() as browser:
        page = visit(
            browser, host.links[session.position.prompt.seat], True, device_scale_factor=1.5
        )
        page.screenshot(path=ROOT / "docs/images/phone.png", animations="disabled")
    host.kill()


def main(folder):
    (ROOT / "docs/images").mkdir(exist_ok=True)
    phone(folder)
    shoot(folder, "dark-winter", winter(folder), LARGE)
    shoot(
        folder,
        "review",
        play_on(sit(folder, "dark-winter", ["Ada", "Boris", "Chen", "Dara"], seed=8)),
        SMALL,
        "r",
    )
    shoot(
        folder,
        "survivalist",
        play_on(sit(folder, "survivalist", ["Ann", *["bot:sensible"] * 3], seed=3), 40),
        LARGE,
    )
    takeback(
        "compare", "dark-winter", "--a", "prototype-2", "--b", "prototype-3", "--blame", "--seed", 1
    )
    shoot(folder, "lab", LabScreen, (100, 30))
    shoot(folder, "console", ConsoleScreen, (140, 30), "down", "down", "enter")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        os.environ |= {"TAKEBACK_DATA": f"{place}/data", "TAKEBACK_CONFIG": f"{place}/config"}
        os.environ.pop("NO_COLOR", None)
        main(Folder(Path(place) / "data"))
