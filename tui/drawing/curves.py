"""Curves drawn in box-drawing characters, one column for each value."""

from collections.abc import Mapping, Sequence


def plot(curves: Mapping[int, Sequence[float | None]], rows: int) -> list[list[tuple[str, int]]]:
    """Rows of (character, the key of its curve), from the top. Values run from 0 to 1, and None
    leaves a gap. Where curves meet, the first lies on top."""
    width = max(map(len, curves.values()))
    grid = [[(" ", next(iter(curves)))] * width for _ in range(rows)]
    for key, values in reversed(list(curves.items())):
        last = None
        for x, value in enumerate(values):
            row = None if value is None else round((1 - value) * (rows - 1))
            if row is not None and last is not None and row != last:
                for between in range(min(row, last) + 1, max(row, last)):
                    grid[between][x] = "│", key
                leaves, arrives = "╯╭" if row < last else "╮╰"
                grid[last][x], grid[row][x] = (leaves, key), (arrives, key)
            elif row is not None:
                grid[row][x] = "─", key
            last = row
    return grid
