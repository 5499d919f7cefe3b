"""The names of columns: never blank, and never the same twice."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from neurosheet.core.cells import UNCALCULATED, Grid
from neurosheet.core.words import match_key
from neurosheet.data.reading.cell import cell_text
from neurosheet.data.reading.head import Head

# In brackets, a count tells equal headers apart, and t-1 is an earlier value.
_WITH_UNIT = re.compile(r"(.+?)\s*[(\[](?!(?:t-)?\d+\))[^()\[\]]+[)\]]", re.S)


def header_texts(grid: Grid, head: Head) -> list[str]:
    """The header of each column of the grid, or "". An upper header fills in and tells apart."""
    if head.header is None:
        return [""] * len(grid.columns)
    lower = _row_texts(grid, head.header)
    if head.upper_header is None:
        return lower
    upper = _row_texts(grid, head.upper_header)
    groups = upper.copy()  # A group's name stands over its first column only.
    for index in range(1, len(groups)):
        groups[index] = groups[index] or groups[index - 1]
    repeats = Counter(map(match_key, lower))
    return [
        f"{group} {name}".strip() if name and repeats[match_key(name)] > 1 else name or above
        for name, above, group in zip(lower, upper, groups, strict=True)
    ]


def _row_texts(grid: Grid, index: int) -> list[str]:
    """The texts of a row, where a merged cell speaks for each column under it."""
    texts = ["" if cell == UNCALCULATED else cell_text(cell) for cell in grid.cells[index]]
    for area in grid.merged:
        if area.top == grid.rows[index]:
            start, end = np.searchsorted(grid.columns, [area.left, area.right + 1])
            texts[start:end] = texts[start : start + 1] * (end - start)
    return texts


def short_names(names: Sequence[str]) -> dict[str, str]:
    """`Age (years)` under the key of `Age`, where that could mean no other of the names."""
    pairs = [(match_key(m[1]), name) for name in names if (m := _WITH_UNIT.fullmatch(name))]
    uses = Counter([*map(match_key, names), *(short for short, _ in pairs)])
    return {short: name for short, name in pairs if uses[short] == 1}


def in_full(headers: Sequence[str], known: Sequence[str]) -> list[str]:
    """A header that is a known name without its unit gets that name, unless another has it."""
    keys = list(map(match_key, headers))
    full = {
        short: name for short, name in short_names(known).items() if match_key(name) not in keys
    }
    return [full.get(key, header) for key, header in zip(keys, headers, strict=True)]


def unique_names(names: Sequence[str]) -> list[str]:
    """The second `Size` becomes `Size (2)`, unless another column already has that name."""
    taken = set(map(match_key, names))
    last_number: dict[str, int] = {}
    result = []
    for name in names:
        key, new_name = match_key(name), name
        if key in last_number:
            while match_key(new_name) in taken:
                last_number[key] += 1
                new_name = f"{name} ({last_number[key]})"
            taken.add(match_key(new_name))
        last_number.setdefault(key, 1)
        result.append(new_name)
    return result
