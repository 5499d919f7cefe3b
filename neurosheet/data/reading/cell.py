"""What one cell holds, judged by itself."""

import datetime
import math
import re
import sys
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from neurosheet.core.cells import UNCALCULATED, ErrorValue, Moment
from neurosheet.data.reading.dates import days, read_date, read_time
from neurosheet.data.reading.numbers import read_number


class Sort(IntEnum):
    """The sort of thing that a cell holds. A whole column has a `ColumnKind`."""

    BLANK = 0
    NUMBER = 1
    DATE = 2
    TIME = 3
    TRUTH = 4
    TEXT = 5
    GAP_WORD = 6  # a gap among numbers, but a value among words
    ERROR = 7
    FORMULA = 8  # with no stored value


MEASURES = (Sort.NUMBER, Sort.DATE, Sort.TIME, Sort.TRUTH)  # the sorts that have a value


class Reading(NamedTuple):
    """A cell's value under each of two conventions; NaN under one that it does not fit.

    `first` takes a decimal point, or the day first. `second` takes a comma, or the month first.
    """

    sort: Sort
    first: float = math.nan
    second: float = math.nan

    @property
    def value(self) -> float:
        return self.second if math.isnan(self.first) else self.first


_GAP_WORD = re.compile(
    r"[-–—−?._*/…]+|n[./]? ?[adr]\.?|k\. ?a\.|nan|nat|<na>|\\n|null|none|nil|missing|unknown"
    r"|tb[acd]|\(?(?:blank|empty)\)?|no data"
    r"|not (?:available|applicable|measured|recorded|done|tested|taken|known|stated|given|asked)"
)
_ERROR = re.compile(
    r"#(?:n/a|nv|n/d|#+|(?:div/0|value|ref|name|num|null|spill|calc|wert|bezug|zahl|valeur)[!?])"
    r"|err:\d{3}"
)
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u2060\ufeff"))
# East Asian keyboards type a wide twin of each ASCII character.
_NARROW = {ord(character) + 0xFEE0: character for character in map(chr, range(0x21, 0x7F))}
_DIGIT = re.compile(r"\d")


def tidy(text: str) -> str:
    """Text without the differences that cannot be seen."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def narrow(text: str) -> str:
    return text if text.isascii() else text.translate(_NARROW)


def cell_text(cell: object) -> str:
    """A cell as a spreadsheet would show it. NaN is the blank of a table from Python."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.15g}"
    return "" if cell is None else tidy(str(cell))


def cell_key(cell: object) -> str:
    """What is compared to tell whether two cells say the same."""
    return cell_text(cell).casefold()


def read_cell(cell: object) -> Reading:
    if isinstance(cell, str):
        return _read_text(narrow(tidy(cell)))
    if isinstance(cell, bool):
        return Reading(Sort.TRUTH, cell, cell)
    if isinstance(cell, int | float):
        if abs(cell) <= sys.float_info.max:
            return Reading(Sort.NUMBER, float(cell), float(cell))
        return Reading(Sort.ERROR if cell == cell else Sort.BLANK)
    if isinstance(cell, Moment):
        value = days(cell)
        return Reading(Sort.DATE if isinstance(cell, datetime.date) else Sort.TIME, value, value)
    if isinstance(cell, ErrorValue):
        return Reading(Sort.FORMULA if cell == UNCALCULATED else Sort.ERROR)
    return Reading(Sort.BLANK)


def _read_text(text: str) -> Reading:
    lower = text.lower()
    if not text:
        return Reading(Sort.BLANK)
    if _ERROR.fullmatch(lower):
        return Reading(Sort.ERROR)
    if not _DIGIT.search(text):
        if lower in ("true", "false"):
            return read_cell(lower == "true")
        return Reading(Sort.GAP_WORD if _GAP_WORD.fullmatch(lower) else Sort.TEXT)
    if len(text) > 60:
        return Reading(Sort.TEXT)
    if number := read_number(text.removeprefix("'")):
        return Reading(Sort.NUMBER, *number)
    if date := read_date(lower):
        return Reading(Sort.DATE, *date)
    if (time := read_time(lower)) is not None:
        return Reading(Sort.TIME, time, time)
    return Reading(Sort.TEXT)
