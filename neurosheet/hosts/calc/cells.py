"""The blocks of a page as Calc takes them: rectangles of values or of formulas, and styles."""

import datetime
import math
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.cells import UNCALCULATED, Area, ErrorValue, Moment
from neurosheet.core.page import Block, Content, Formula, Style, Values
from neurosheet.hosts.calc.formulas import to_calc
from neurosheet.hosts.xlsx.values import dated, error_text, plain, serial, storable

Column = list[float | str] | str  # A text is the bytes of its numbers, in base 64.
Entry = tuple[float | str, bool, Style]  # what is entered, whether it is a formula, and its look
_DAY_ZERO_OF_FILES = datetime.datetime(1899, 12, 30)


def corners(areas: Iterable[Area]) -> list[tuple[int, int, int, int]]:
    return [(area.top, area.left, area.bottom, area.right) for area in areas]


class Cells:
    """Each call to Calc is slow, so a run down one column joins a like run on its left."""

    def __init__(self, blocks: Iterable[Block], day_zero: datetime.datetime) -> None:
        self._days_before_zero = (day_zero - _DAY_ZERO_OF_FILES).days
        # Both are found by the top, bottom and right of the rectangle so far.
        self._columns: dict[tuple[int, int, int, bool], list[Column]] = {}
        self._lefts: dict[Style, dict[tuple[int, int, int], int]] = defaultdict(dict)
        for block in blocks:
            self._add_block(block)

    def json(self) -> dict[str, Any]:
        pieces = [
            {
                "area": (top, right - len(columns) + 1, bottom, right),
                "columns": columns,
                "are_formulas": are_formulas,
            }
            for (top, bottom, right, are_formulas), columns in self._columns.items()
        ]
        styles = [
            (asdict(style), [(top, left, end, right) for (top, end, right), left in lefts.items()])
            for style, lefts in self._lefts.items()
        ]
        return {"pieces": pieces, "styles": styles}

    def _add_block(self, block: Block) -> None:
        for n, (values, style) in enumerate(zip(block.columns, block.styles, strict=True)):
            top, left = block.top, block.left + n * block.span
            for column, height, are_formulas, look in self._runs(values, style):
                bottom, lefts = top + height - 1, self._lefts[look]
                lefts[top, bottom, left + block.span - 1] = lefts.pop((top, bottom, left - 1), left)
                columns = self._columns.pop((top, bottom, left - 1, are_formulas), [])
                columns.append(column)
                self._columns[top, bottom, left, are_formulas] = columns
                top += height

    def _runs(self, values: Values, style: Style) -> Iterator[tuple[Column, int, bool, Style]]:
        """Each stretch of like cells: its entries, its height, if they are formulas, its look."""
        if isinstance(values, np.ndarray) and _has_only_numbers(values):
            yield _packed(values), len(values), False, style
            return
        entries = (self._entry(plain(value), style) for value in values)
        for (are_formulas, look), run in groupby(entries, itemgetter(1, 2)):
            entered = [entry[0] for entry in run]
            yield entered, len(entered), are_formulas, look

    def _entry(self, value: Content, style: Style) -> Entry:
        if isinstance(value, float) and math.isfinite(value):
            return value, False, style
        if isinstance(value, str):
            return storable(value), False, style
        if isinstance(value, Formula):
            return f"={to_calc(value.text)}", True, style
        if value is None or value == UNCALCULATED or value != value:
            return "", False, style
        if isinstance(value, ErrorValue):
            return f"={error_text(value)}", True, style
        if isinstance(value, Moment):
            return self._moment(value, style)
        if isinstance(value, bool):
            return float(value), False, replace(style, number_format="BOOLEAN")
        return ("=#NUM!", True, style) if math.isinf(value) else (float(value), False, style)

    def _moment(self, moment: Moment, style: Style) -> Entry:
        if (number := serial(moment, from_1904=False)) is None:
            return str(moment), False, style
        if isinstance(moment, datetime.date):
            number += (number < 61) - self._days_before_zero  # Calc has no 29 February 1900.
        return number, False, dated(style, moment)


def _has_only_numbers(values: NDArray[Any]) -> bool:
    """Or blanks. Such an array needs no look at each value."""
    return values.dtype.kind in "fiu" and not np.isinf(values).any()


def _packed(numbers: NDArray[Any]) -> Column:
    """A column with no blanks goes as bytes, many times quicker than as digits."""
    if not np.isnan(numbers).any():
        return b64encode(numbers.astype(float).tobytes()).decode()
    cells = numbers.astype(float).astype(object)
    cells[np.isnan(numbers)] = ""
    return list(cells)
