"""Units of measure: in a row under the header, or typed after each number."""

import re
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats, Objects
from neurosheet.core.words import quoted
from neurosheet.data.reading.cell import Sort, cell_text, read_cell, tidy
from neurosheet.data.reading.checks import ColumnChecks
from neurosheet.data.reading.scan import Scan, distinct, evenly_spaced, scan_reworded
from neurosheet.data.table import RawColumn

_WORD = (
    r"[kmµμuncdhgp]?(?:m|g|l|s|pa|w|wh|j|v|a|n|nm|hz|mol|bar|cal|ohm|ω|b)|[°º] ?[cfk]?|deg ?[cf]?"
    r"|[%‰$€£¥#1ckfhdt]|usd|eur|gbp|chf|in|ft|yd|mi|lbs?|oz|gal|ha|psi|atm|mmhg|pp[mbt]|[rb]pm"
    r"|mp[gh]|hp|rad|iu|pcs|px|wt|vol|(?:sec|min|hr|yr|second|minute|hour|day|week|month|year"
    r"|degree|unit|count|point|met(?:er|re)|gram|lit(?:er|re)|dollar|euro|ton|tonne)s?|percent"
)
_TERM = rf"(?:{_WORD})(?:\^?-?[23²³]|\^?-1)?\.?"
_UNIT = re.compile(rf"[(\[].*[)\]]|(?:in )?{_TERM}(?:(?: ?[/·*] ?| per | |(?=%)){_TERM}){{0,3}}|-+")
_NUMBER_AND_UNIT = re.compile(r"[-+−]?[\d.,]*\d( ?)([^\d\s.,(\[-].{0,12})")


def is_unit(text: str) -> bool:
    return len(text) < 30 and bool(_UNIT.fullmatch(text.casefold()))


def units_in(rows: Objects) -> list[str]:
    """The unit of each column, or "", from the rows between a header and its cases."""
    for row in rows:
        texts = [re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell_text(cell)) for cell in row]
        if any(units := [text if _is_worth_keeping(text) else "" for text in texts]):
            return units
    return [""] * rows.shape[1]


def _is_worth_keeping(text: str) -> bool:
    """Dashes, "n/a" and the numbers of the columns are no units. A remark must not be exported."""
    is_ratio = "/" in text and len(text) < 30 and len(text.split()) <= 2
    return read_cell(text).sort == Sort.TEXT and (is_unit(text) or is_ratio)


def unit_of_values(unit: str, values: Floats) -> str:
    """A cell that shows 28% holds 0.28, so small numbers may not be in percent at all."""
    is_percent = "%" in unit or "percent" in unit.casefold()
    return "" if is_percent and not (np.abs(values) > 10).any() else unit


def unit_in_header(header: str) -> str:
    """The `kg` of `Weight (kg)`. `(t-1)` is an earlier value."""
    found = re.search(r"[(\[](?!t(?:-\d+)?\))([^()\[\]]+)[)\]]$", header)
    return found[1] if found and _is_worth_keeping(found[1]) else ""


def without_unit(checks: ColumnChecks, scan: Scan) -> Scan:
    """Read `12 kg` as 12, if nearly all the words of the column have that same unit."""
    is_word = scan.holds(Sort.TEXT)
    words = checks.column.cells[is_word]
    units = [_unit_of(tidy(word)) for word in words[evenly_spaced(len(words), 50)]]
    unit = max(units, key=units.count, default="")
    # One "12 g" among plain numbers may be there because the others are kilograms.
    if (
        not unit
        or units.count(unit) < 0.9 * len(units)
        or len(words) < scan.holds(Sort.NUMBER).sum()
    ):
        return scan
    texts, codes = distinct(words)
    numbers = [tidy(text).removesuffix(unit) for text in texts]
    bare, checks.unit = scan_reworded(checks.column.cells, is_word, numbers, codes), unit
    done = f"Read as numbers, without the {quoted(unit)}."
    checks.add("unit", is_word & bare.holds(Sort.NUMBER), "a unit after the number", done)
    return bare


def without_known_unit(column: RawColumn, unit: str) -> RawColumn:
    """A model that was trained in kg takes `12 kg` even among plain numbers."""
    if not unit or "%" in unit or column.cells.dtype != object:
        return column
    typed = re.compile(rf"(.*\d) ?{re.escape(unit)}", re.I)
    found = (isinstance(cell, str) and typed.fullmatch(tidy(cell)) for cell in column.cells)
    cells = [each[1] if each else cell for each, cell in zip(found, column.cells, strict=True)]
    return replace(column, cells=np.fromiter(cells, object, len(cells)))


def _unit_of(text: str) -> str:
    match = _NUMBER_AND_UNIT.fullmatch(text)
    # The letter of 7B or 1990s is not a unit.
    is_label = match and not match[1] and len(match[2]) == 1 and match[2] not in "gm°"
    return match[2] if match and not is_label and is_unit(match[2]) else ""
