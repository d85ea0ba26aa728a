"""The whole command `print`, for cards that each have their own text and picture."""

import os
import subprocess
import time
from random import Random

from PIL import Image, ImageFilter

from running import COMMAND

TEXTS = [
    "Draw a {card}.",
    "**Guard.** Rivals must attack this first.",
    "Gain 2 {coin} for each ally that you have.",
]


def write_cards(folder, count):
    """Pictures of 1,200 by 900, and up to 1,500 cards on a tab."""
    from spreadsheets import write_xlsx

    (folder / "art").mkdir(parents=True)
    rng, tabs = Random(1), {}
    noise = Image.frombytes("RGB", (400, 300), rng.randbytes(400 * 300 * 3))
    ground = noise.resize((1200, 900)).filter(ImageFilter.GaussianBlur(2))
    for n in range(count):
        picture = ground.copy()
        picture.paste(tuple(rng.randbytes(3)), (n % 900, 200, n % 900 + 300, 600))
        picture.save(folder / f"art/{n}.jpg", quality=85)
        text = f"{' '.join(rng.choices(TEXTS, k=1 + n % 5))} ({n})"
        tab = tabs.setdefault(
            f"Deck{n // 1500}", [["Name", "Cost", "Type", "Attack", "Health", "Text", "Art"]]
        )
        tab.append([f"Card number {n}", n % 9, f"Type {n % 6}", n % 7, n % 5, text, f"{n}.jpg"])
    write_xlsx(folder / "cards.xlsx", **tabs)


def printed(folder):
    began = time.perf_counter()
    command = [*COMMAND, "print", folder / "cards.xlsx", "-o", folder / "cards.pdf"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def run(place, report):
    for count in (300, 3000):
        write_cards(place / str(count), count)
    (few, memory), (many, more_memory) = printed(place / "300"), printed(place / "3000")
    report("300 cards with art", few, "s", at_most=10)
    report("their memory", memory, "MB", at_most=500)
    report("3,000 cards, against 300", many / few, "times", at_most=12)
    report("their memory", more_memory, "MB")
