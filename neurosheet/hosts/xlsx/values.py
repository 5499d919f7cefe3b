"""One value as a cell holds it, and as the XML of that cell."""

import datetime
import math
import re
import sys
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from neurosheet.core.cells import UNCALCULATED, ErrorValue, Moment
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.limits import CELL_CHARACTERS, FORMULA_CHARACTERS
from neurosheet.core.page import Content, Formula, Style

# Newer errors, such as #SPILL!, are stored as #VALUE!, by Excel too.
_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"}
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_DAY = datetime.timedelta(days=1)
_MOMENT_FORMATS = (
    (datetime.datetime, "yyyy-mm-dd hh:mm:ss"),
    (datetime.date, "yyyy-mm-dd"),
    (datetime.time, "hh:mm:ss"),
    (datetime.timedelta, "[h]:mm:ss"),
)


def escape_controls(text: str) -> str:
    """Spell what XML cannot hold as `_x0007_`, and protect text that only looks like that."""
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def storable(text: str) -> str:
    """The text with no half characters, and cut to what a cell holds, counted as Excel counts."""
    if text.isascii() and len(text) <= CELL_CHARACTERS:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) > 2 * CELL_CHARACTERS:
        units = units[: 2 * CELL_CHARACTERS - 2] + "…".encode("utf-16-le")
    return units.decode("utf-16-le", "replace")


def xml_text(text: str) -> str:
    if not text.isprintable() or "_x" in text or len(text) > CELL_CHARACTERS // 2:
        text = escape_controls(storable(text))
    marked_up = text.replace("&", "&amp;").replace("<", "&lt;")
    return marked_up.replace(">", "&gt;").replace("\r", "&#13;")


def plain(value: Content | np.generic) -> Content:
    """A numpy scalar as the Python value that it stands for."""
    if not isinstance(value, np.generic):
        return value
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.char}8[us]")  # Finer units come out as integers.
    result: Content = value.item()
    return result


def serial(moment: Moment, from_1904: bool) -> float | None:
    """The number that stands for a date or time. None for a date before the workbook's first."""
    if isinstance(moment, datetime.timedelta):
        return moment / _DAY
    if isinstance(moment, datetime.time):
        seconds = moment.hour * 3600 + moment.minute * 60 + moment.second
        return datetime.timedelta(0, seconds, moment.microsecond) / _DAY
    if not isinstance(moment, datetime.datetime):
        moment = datetime.datetime.combine(moment, datetime.time())
    if moment.year < (1904 if from_1904 else 1900):
        return None
    start = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)
    days = (moment.replace(tzinfo=None) - start) / _DAY
    # The 1900 system counts a 29 February 1900 that never was.
    return days - 1 if not from_1904 and days < 61 else days


def dated(style: Style, moment: Moment) -> Style:
    """The style, with a number format that shows this date or time."""
    if style.number_format != "General":
        return style
    code = next(code for kind, code in _MOMENT_FORMATS if isinstance(moment, kind))
    return replace(style, number_format=code)


def error_text(error: ErrorValue) -> str:
    return error.text if error.text in _ERRORS else "#VALUE!"


class CellWriter:
    """Writes what follows the address in `<c r="A1" s="3"><v>1.5</v></c>`, from its quote on."""

    def __init__(self, style: Style, number_of: Callable[[Style], int], from_1904: bool) -> None:
        self._style, self._number_of, self._from_1904 = style, number_of, from_1904
        self.opening = f'" s="{number_of(style)}"'

    def __call__(self, content: Content | np.generic) -> str:
        if type(content) is float and math.isfinite(content):  # by far the commonest cell
            return f"{self.opening}><v>{content!r}</v></c>"
        value = plain(content)
        if isinstance(value, Formula):
            return self._formula(value)
        if value is None or value in ("", UNCALCULATED) or value != value:
            return f"{self.opening}/>"
        if isinstance(value, str):
            space = ' xml:space="preserve"' if value != " ".join(value.split()) else ""
            return f'{self.opening} t="inlineStr"><is><t{space}>{xml_text(value)}</t></is></c>'
        if isinstance(value, Moment):
            return self._moment(value)
        kind, stored = _kind_and_value(value)
        return f"{self.opening}{kind}><v>{stored}</v></c>"

    def _formula(self, formula: Formula) -> str:
        if len(formula.text) > FORMULA_CHARACTERS:
            raise NeurosheetError(
                f"A formula would have {len(formula.text):,} characters, and a cell holds "
                f"{FORMULA_CHARACTERS:,}. Use fewer inputs or smaller layers."
            )
        value = plain(formula.value)
        if isinstance(value, Moment):
            value = serial(value, self._from_1904)
        if value is None:
            return f"{self.opening}><f>{xml_text(formula.text)}</f></c>"
        kind, stored = _kind_and_value(value)
        return f"{self.opening}{kind}><f>{xml_text(formula.text)}</f><v>{stored}</v></c>"

    def _moment(self, moment: Moment) -> str:
        if (number := serial(moment, self._from_1904)) is None:
            return self(str(moment))
        return f'" s="{self._number_of(dated(self._style, moment))}"><v>{number!r}</v></c>'


def _kind_and_value(value: Content) -> tuple[str, str]:
    if isinstance(value, bool):
        return ' t="b"', str(int(value))
    if isinstance(value, int | float):
        is_storable = abs(value) <= sys.float_info.max
        return ("", repr(value)) if is_storable else (' t="e"', "#NUM!")
    if isinstance(value, ErrorValue):
        return ' t="e"', error_text(value)
    return ' t="str"', xml_text(str(value))
