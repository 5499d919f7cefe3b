"""The readings of a whole column of cells, found without a Python loop where that is possible."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import repeat
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.arrays import Floats, Integers, Mask, Objects
from neurosheet.data.reading.cell import Sort, read_cell
from neurosheet.data.reading.numbers import read_plain_numbers

_CHUNK = 4096  # cells that stay in the processor's cache while they are passed over several times


@dataclass(frozen=True)
class Scan:
    """A `Reading` for each cell, as arrays."""

    sorts: Integers
    first: Floats
    second: Floats
    is_text: Mask  # whether the cell is stored as text

    def holds(self, *sorts: Sort) -> Mask:
        masks: list[Mask] = [self.sorts == int(sort) for sort in sorts]
        return reduce(np.logical_or, masks)

    @property
    def is_all_numbers(self) -> bool:
        """Whether every cell is a number or a blank."""
        return int(self.sorts.max(initial=0)) <= Sort.NUMBER

    @property
    def likely(self) -> Floats:
        """Each value under the convention that more of the cells fit."""
        usual, other = self.first, self.second
        if np.isnan(usual).sum() > np.isnan(other).sum():
            usual, other = other, usual
        return np.where(np.isnan(usual), other, usual)


def scan_cells(cells: NDArray[Any]) -> Scan:
    if cells.dtype != object:
        return _scan_floats(cells)
    size = len(cells)
    first, second, is_text = np.full(size, np.nan), np.full(size, np.nan), np.zeros(size, bool)
    is_blank = np.zeros(size, bool)
    for start in range(0, size, _CHUNK):
        part = slice(start, start + _CHUNK)
        is_blank[part] = _read_easy(cells[part], first[part], second[part], is_text[part])
    is_number = np.isfinite(first) | np.isfinite(second)
    sorts = is_number.astype(np.int8)  # BLANK is 0, and NUMBER is 1.
    if (is_left := ~is_number & ~is_blank).any():
        values, codes = distinct(cells[is_left])
        readings = np.array(list(map(read_cell, values)), dtype=float)[codes]
        sorts[is_left], first[is_left], second[is_left] = readings.T
    return Scan(sorts, first, second, is_text)


def _read_easy(cells: Objects, first: Floats, second: Floats, is_text: Mask) -> Mask | bool:
    """Fill in the stored numbers and the plain number texts. Returns cells known to be blank."""
    items = cells.tolist()
    types = set(map(type, items))
    if types <= {float, int, NoneType}:
        with suppress(OverflowError):
            first[:] = second[:] = cells.astype(float)
            return np.isnan(first)
    if float in types:
        is_float = _are(items, float)
        first[is_float] = second[is_float] = cells[is_float]
    if str in types:
        is_text[:] = types == {str} or _are(items, str)
        if plain := read_plain_numbers(items if types == {str} else cells[is_text].tolist()):
            where = np.flatnonzero(is_text)[plain[0]]
            first[where], second[where] = plain[1:]
    return False


def scan_reworded(cells: Objects, is_word: Mask, words: Sequence[str], codes: Integers) -> Scan:
    """With other `words` for those that `distinct` found among the cells marked `is_word`."""
    cells = cells.copy()
    cells[is_word] = np.array(words, object)[codes]
    return scan_cells(cells)


def distinct(cells: Objects) -> tuple[list[Any], Integers]:
    """The different values, and the index of each cell's value among them."""
    items = cells.tolist()
    # As keys of a dict, TRUE and 1 would be one value.
    has_truths = bool in set(map(type, items))
    keys = [(type(item), item) for item in items] if has_truths else items
    index = {key: code for code, key in enumerate(dict.fromkeys(keys))}
    codes = np.fromiter(map(index.__getitem__, keys), np.intp, len(keys))
    return [key[1] for key in index] if has_truths else list(index), codes


@lru_cache(maxsize=16)  # The columns of a table ask for the same.
def evenly_spaced(size: int, most: int) -> Integers:
    """At most `most` indices, spread evenly from the first to the last."""
    return np.linspace(0, size - 1, min(size, most)).round().astype(int)


def _are(items: list[Any], kind: type) -> Mask:
    return np.fromiter(map(isinstance, items, repeat(kind)), bool, len(items))


def _scan_floats(values: Floats) -> Scan:
    sorts = np.isfinite(values).astype(np.int8)
    if (is_infinite := np.isinf(values)).any():
        sorts[is_infinite] = Sort.ERROR
        values = np.where(is_infinite, np.nan, values)
    return Scan(sorts, values, values, np.zeros(len(values), bool))
