"""What the user has typed in the yellow cells. Training resets those, and keeps this as a list."""

from collections.abc import Mapping
from typing import NamedTuple

from neurosheet.core.cells import Cell, Grid

SYMBOL, MEANING, VALUE, AT_FIRST = "Symbol", "What it is", "Value", "At first"
HEADERS = (SYMBOL, MEANING, "Equation", VALUE, AT_FIRST)


class Change(NamedTuple):
    symbol: Cell
    meaning: Cell
    value: Cell  # A formula is kept as its text.
    at_first: Cell


def read_changes(grid: Grid, formulas: Mapping[tuple[int, int], str]) -> list[Change]:
    """The rows whose value is not what it was at first. Those of an earlier list are such rows."""
    changes, at = [], []
    for row, cells in zip(grid.rows.tolist(), grid.cells.tolist(), strict=True):
        if all(header in cells for header in HEADERS):
            at = [cells.index(header) for header in (SYMBOL, MEANING, VALUE, AT_FIRST)]
        elif at:
            change = Change(*(cells[n] for n in at))
            if formula := formulas.get((row, int(grid.columns[at[2]]))):
                change = change._replace(value=f"={formula}")
            if isinstance(change.at_first, float) and change.value not in (None, change.at_first):
                changes.append(change)
    return list(dict.fromkeys(changes))
