"""The page's files use only what Safari 15 and Chrome 96 have. Look a feature up in MDN's tables
of compatibility before adding it to a list of what is allowed."""

import re
from importlib.resources import files

import pytest

STATIC = files("takeback.tui.web") / "static"

ALLOWED_CSS = {
    r"([\w-]+)\(": """
        attr env fit-content grayscale hsl inset is linear-gradient max min minmax not repeat
        repeating-linear-gradient rotate translateX translateY var
    """,
    r"@([\w-]+)": "media",
    r"[ (]-?\d*\.?\d+([a-z]+)": "deg em fr px rem vh vmax vw",
    # Without the last two, a browser draws its own ring for the focus, and no backdrop.
    r":([a-z][\w-]*)": """
        after before checked disabled empty first-child focus hover is last-child not root
        backdrop focus-visible
    """,
    r"[{;]\s*([a-z][\w-]*):": """
        align-content align-items align-self background border border-bottom border-collapse
        border-color border-left border-radius border-top bottom box-shadow box-sizing clip-path
        color color-scheme content cursor display dominant-baseline fill fill-opacity fill-rule
        filter flex flex-basis flex-direction flex-wrap font font-size font-style
        font-variant-numeric font-weight gap grid-area grid-column grid-template
        grid-template-columns height inset justify-content left letter-spacing line-height
        list-style margin margin-bottom margin-left margin-right margin-top max-height max-width
        min-height min-width object-fit opacity order outline outline-offset overflow
        overflow-wrap overflow-x overflow-y padding padding-bottom padding-left padding-top
        paint-order pointer-events position right stroke stroke-dasharray stroke-width text-align
        text-anchor text-overflow text-transform top touch-action transform user-select
        vertical-align white-space width word-break z-index
    """,
}
NEWER_CSS = r"&|: (?:start|end|subgrid|clip);|@media[^{]*[<>]"
NEWER_SCRIPT = (
    r"\.(?:at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|hasOwn|groupBy|fromAsync"
    r"|withResolvers|union|intersection|difference|randomUUID|checkVisibility|showPopover)\("
    r"|structuredClone|AbortSignal\.|requestIdleCallback|\(\?<[=!]|static \{|:has\(|\.inert\b"
)


def source(suffix):
    text = "".join(
        each.read_text("utf-8") for each in STATIC.iterdir() if each.name.endswith(suffix)
    )
    assert text
    return re.sub(r"(?s)/\*.*?\*/", "", text)


@pytest.mark.parametrize("kind", ALLOWED_CSS)
def test_the_styles_use_only_features_that_old_phones_have(kind):
    assert set(re.findall(kind, source(".css"))) <= set(ALLOWED_CSS[kind].split())


@pytest.mark.parametrize(("suffix", "newer"), [(".css", NEWER_CSS), (".js", NEWER_SCRIPT)])
def test_the_page_has_none_of_the_usual_newer_features(suffix, newer):
    assert re.findall(newer, source(suffix)) == []


def test_every_colour_has_a_dark_one():
    light, dark = ((STATIC / name).read_text("utf-8") for name in ("table.css", "dark.css"))
    assert re.findall(r"(--[\w-]+):", light) == re.findall(r"(--[\w-]+):", dark)
