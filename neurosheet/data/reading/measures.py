"""The values of a column of numbers, dates or times."""

import re
from collections import Counter

import numpy as np

from neurosheet.core.arrays import Floats, Mask
from neurosheet.data.reading.cell import MEASURES, Sort
from neurosheet.data.reading.checks import READ_AS_MISSING, ColumnChecks
from neurosheet.data.reading.conventions import Choice, Conventions
from neurosheet.data.reading.numbers import CURRENCY
from neurosheet.data.reading.scan import Scan, evenly_spaced
from neurosheet.data.table import ColumnKind

_SORTS = {"number": Sort.NUMBER, "date": Sort.DATE, "time": Sort.TIME}
_LIKELY_DAYS = (10_000, 80_000)  # the years 1927 to 2119
_MIXED = "mixed-spelling"
_SIGN = re.compile(f"{CURRENCY}|%")
_PLAIN = dict.fromkeys(map(ord, "0123456789+-.eE"))
_CONVENTIONS: dict[tuple[Sort, Choice | None], str] = {
    (Sort.NUMBER, "first"): ", with a decimal point",
    (Sort.NUMBER, "second"): ", with a decimal comma",
    (Sort.DATE, "first"): ", day first",
    (Sort.DATE, "second"): ", month first",
}
_DOUBTS = {
    Sort.NUMBER: "{} could have a decimal mark or a thousands separator, and nothing else in the "
    "table tells which. Store the column as numbers, or write it without thousands separators "
    "and with a fourth decimal in one cell.",
    Sort.DATE: "{} could have the day or the month first, and nothing else in the table tells "
    "which. Write the dates with the year first, as in 2024-02-01, or store them as dates.",
}


def read_measures(
    checks: ColumnChecks, scan: Scan, kind: ColumnKind, conventions: Conventions
) -> Floats:
    sort = _SORTS[kind]
    fits = _fits(scan, sort)
    values = settled_values(checks, scan, sort, conventions)
    checks.add("gap-word", scan.holds(Sort.GAP_WORD), "a mark for no value", READ_AS_MISSING)
    is_slip = scan.holds(*MEASURES, Sort.TEXT) & ~fits
    done = f"{READ_AS_MISSING} Correct it if it is a slip."
    checks.add("typo", is_slip, f"something that is not a {kind}", done, serious=True)
    done = "Read as 1 for TRUE and 0 for FALSE." if kind == "number" else f"Read as a {kind}."
    checks.add("converted", fits & ~scan.holds(sort), f"a {kind} in another form", done)
    return np.where(fits, values, np.nan)


def _fits(scan: Scan, sort: Sort) -> Mask:
    """The cells of the column's own sort, and those that are the same without their format."""
    if sort == Sort.NUMBER:
        return scan.holds(Sort.NUMBER, Sort.TRUTH)
    low, high = _LIKELY_DAYS if sort == Sort.DATE else (0, 1)
    is_unformatted = scan.holds(Sort.NUMBER) & (scan.first >= low) & (scan.first < high)
    return scan.holds(sort) | is_unformatted


def settled_values(
    checks: ColumnChecks, scan: Scan, sort: Sort, conventions: Conventions
) -> Floats:
    """Each cell's value, with those that are text read by the convention of the column."""
    if not scan.is_text.any():
        return scan.first
    values, choice, in_doubt = conventions.settle(scan, sort)
    if choice is None and sort in _DOUBTS:
        checks.refuse(in_doubt, _DOUBTS[sort])
    is_written = scan.holds(sort) & scan.is_text
    name = sort.name.lower()
    done = f"Read as {name}s{_CONVENTIONS.get((sort, choice), '')}."
    if sort != Sort.NUMBER:
        checks.add("text-date", is_written, f"a {name} written as text", done)
    # In a CSV file every number is text, so only those that are not plain are news.
    elif (
        _check_signs(checks, is_written, values)
        or choice == "second"
        or not conventions.is_all_text
    ):
        checks.add("text-number", is_written, "a number written as text", done)
    fits_only = np.isnan(scan.second) & is_written, np.isnan(scan.first) & is_written
    what = "another decimal mark" if sort == Sort.NUMBER else "day and month in another order"
    done = "Read in the only way that is possible. Check it."
    checks.add(
        _MIXED, min(fits_only, key=np.count_nonzero), f"{what} than the rest", done, serious=True
    )
    return values


def _check_signs(checks: ColumnChecks, is_written: Mask, values: Floats) -> bool:
    """Whether the numbers are written with signs or separators. Mixed signs get a finding."""
    cases = np.flatnonzero(is_written)
    characters = "".join(checks.column.cells[cases[evenly_spaced(len(cases), 2000)]]).translate(
        _PLAIN
    )
    if not characters.strip(", "):
        return "," in characters
    texts = checks.column.cells[cases].tolist()
    signs = np.full(len(values), "", object)
    signs[is_written] = [match[0] if (match := _SIGN.search(text)) else "" for text in texts]
    counts = Counter(signs[is_written].tolist())
    usual = max(counts, key=lambda sign: (bool(sign), counts[sign]))
    is_odd = (signs != usual) & (signs != "")
    if usual == "%" and counts[usual] > len(values) / 2:
        # Among percentages, a bare 0.5 is fine, but a bare 50 has probably lost its sign.
        is_odd |= (signs == "") & (np.abs(values) > max(1, 3 * np.abs(values[signs == "%"]).max()))
    done = "Read as it stands, with no conversion. Check it."
    checks.add(_MIXED, is_odd, "another sign than the rest", done, serious=True)
    return True
