"""The table's keys. The footer, the help and the palette all come from this list."""

from textual.binding import Binding

from takeback.tui.widgets.base import QUIT


def _key(keys: str, action: str, name: str, tooltip: str = "", show: bool = False) -> Binding:
    return Binding(keys, action, name, show, tooltip=tooltip)


BINDINGS = [
    _key("left_square_bracket", "step(-1)", "Back", "By one move", show=True),
    _key("right_square_bracket", "step(1)", "Forward", "By one move", show=True),
    _key("left_curly_bracket", "step(-1, True)", "Back a round"),
    _key("right_curly_bracket", "step(1, True)", "Forward a round"),
    _key("home", "start", "To the start"),
    _key("end", "tip", "To the line's end"),
    _key("f", "fresh_luck", "Fresh luck", "Branch here with other dice"),
    _key("t", "open('lines')", "Lines", "Enter, name, promote or compare branches", show=True),
    _key("l", "open('log')", "Whole log", "Jump to any moment of the log"),
    _key("b", "open('whole table')", "Whole table", "Every panel and card in full"),
    _key("a", "again", "Another game", "With the seats turned, once this one is over"),
    _key("n", "open('note')", "Note", "Pin a note to this moment", show=True),
    _key("N", "open('notes')", "All notes", "Go to a note, correct it or withdraw it"),
    _key("T", "open('title')", "Title", "Give the session a title"),
    _key("o", "open('form')", "Out of turn", "A typed move, such as a trade"),
    _key("p", "pause", "Pause", "Stop or restart the bots and the clock"),
    _key("s", "skip", "Skip", "Let the bots play on at once"),
    _key("plus,equals_sign", "pace(-1)", "Faster bots"),
    _key("minus", "pace(1)", "Slower bots"),
    _key("c", "open('seats')", "Change seats", "Swap people and bots"),
    _key("d", "dice", "Table dice", "Type rolls in from a real table, or stop"),
    _key("h", "open('house rule')", "House rule", "Change an option from here on"),
    _key("w", "open('what if')", "What if", "Each move's prospects"),
    _key("r", "open('review')", "Review", "How the chances changed, and its turning points"),
    _key("i", "open('survey')", "Survey", "A few questions for each person"),
    _key("v", "open('reveal')", "Reveal", "Show or hide every secret; it is logged"),
    _key("H", "host", "Host", "Give each seat a link for its own device"),
    _key("ctrl+r", "reload", "Reload", "Go on under today's version of the game and its rules"),
    _key("question_mark,f1", "open('help')", "Rules & keys", show=True),
    _key("enter", "confirm", ""),
    _key("escape", "leave", "Leave the table"),
    QUIT,
]

_OF_A_GUEST = (
    "step",
    "start",
    "tip",
    "again",
    "confirm",
    "leave",
    "app.quit",
    *(f"open('{name}')" for name in ("log", "whole table", "note", "form", "survey", "help")),
)
JOINED = [
    *(binding for binding in BINDINGS if binding.action.startswith(_OF_A_GUEST)),
    _key("u", "take_back", "Take back", "Ask the host to undo your last move", show=True),
]

MORE_KEYS = [
    ["1–9", "Play", "The move of that number; with table dice, the roll"],
    ["← →", "Aim", "At the next lit square; on the board, all four arrows do"],
]
