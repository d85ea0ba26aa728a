"""Counts, lists and identifiers as a sentence has them."""

from collections.abc import Iterable, Sequence


def plural(number: float, noun: str, nouns: str = "") -> str:
    """'1 card', '2 cards'. Give `nouns` where the plural is not the noun with an s."""
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def join_with_and(items: Iterable[str], empty: str = "") -> str:
    """'Ann, Bob and Cy', or `empty` if there are none."""
    *first, last = list(items) or [empty]
    return f"{', '.join(first)} and {last}" if first else last


def words(name: str) -> str:
    """An identifier as it would be said."""
    return name.replace("_", " ").replace("-", " ")


def some(names: Sequence[object]) -> str:
    """The first few, in quotes, and how many more."""
    listed = [f"'{name}'" for name in names[:4]] + [f"{len(names) - 4} more"] * (len(names) > 4)
    return join_with_and(listed)
