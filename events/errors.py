"""The one error that is the user's to fix rather than the program's."""


class Refused(ValueError):
    """Something cannot be done as asked. The message says why, and nothing was changed."""


def shorten(text: str, most: int = 60) -> str:
    """Keep a quoted piece of input from drowning the message around it."""
    return text if len(text) <= most else text[: most - 1] + "…"
