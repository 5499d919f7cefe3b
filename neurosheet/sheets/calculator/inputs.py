"""How a typed cell is read and judged: as a formula, beside the value that it comes to."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area, Cell, Moment
from neurosheet.data.encoding import Field, label_text
from neurosheet.data.new_cases import levels_in
from neurosheet.data.reading.cell import cell_key
from neurosheet.data.reading.dates import days
from neurosheet.model.arithmetic import LARGEST_INPUT
from neurosheet.sheets.calculator.syntax import fixed, number, text
from neurosheet.sheets.weights import Places

# What a workbook's dates lack, when it counts them from 1904.
DATE_SHIFT = "(36526-DATE(2000,1,1))"
# Text that is taken for a number. Its length keeps every digit within a spreadsheet's 15.
_NUMBER_AS_TEXT, _LONGEST_NUMBER = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)"), 14


class Doubt(IntEnum):
    NONE = 0
    BLANK = 1
    OUTSIDE = 2
    # The cell cannot be read, so there is no prediction.
    NOT_A_CHOICE = 3
    NOT_A_NUMBER = 4


def labels_area(places: Places, side: str, n: int, field: Field) -> Area:
    return places.area("Category", (side, n, 0), (side, n, len(field.levels) - 1))


def values_of(field: Field, cells: Sequence[Cell]) -> Floats:
    """Each cell's number, or its category counted from 1, or NaN."""
    if not field.is_category:
        return np.array([_number_in(field, cell) for cell in cells])
    return levels_in(replace(field, in_pattern=False), cells) + 1


def value_formula(field: Field, n: int, cell: str, places: Places) -> str:
    if field.is_category:
        found = _category_formula(field, cell, labels_area(places, "input", n, field))
        return f'IFERROR(IF({_gap_formula(field, cell)},"",{found}),"")'
    value = f"{cell}+{DATE_SHIFT if field.kind == 'date' else 0}"
    held = f"MAX(MIN({value},{number(LARGEST_INPUT)}),{number(-LARGEST_INPUT)})"
    from_text = _text_formula(cell) if field.kind == "number" else '""'
    read = f"IF(OR(ISNUMBER({cell}),ISLOGICAL({cell})),{held},{from_text})"
    if field.missing_codes:
        read = f'IF({_gap_formula(field, cell)},"",{read})'
    return f'IFERROR({read},"")'


def doubt_of(field: Field, cell: Cell, value: float) -> Doubt:
    if math.isnan(value):
        return Doubt.BLANK if _is_gap(field, cell) else _unreadable(field)
    low, high = field.familiar_range or (-math.inf, math.inf)
    return Doubt.NONE if field.is_category or low <= value <= high else Doubt.OUTSIDE


def doubt_formula(field: Field, n: int, cell: str, value: str, places: Places) -> str:
    if_read = f"{Doubt.NONE}"
    # How far the familiar range reaches beyond the one seen, as a share of that.
    unit_range = replace(field, seen=(0.0, 1.0)).familiar_range
    if field.seen and unit_range and not field.is_category:
        low, high = (
            fixed(places.area(f"{end} seen", ("input", n, None))) for end in ("Lowest", "Highest")
        )
        slack = f"{number(-unit_range[0])}*({high}-{low})"
        if_read = f"IF(OR({value}<{low}-{slack},{value}>{high}+{slack}),{Doubt.OUTSIDE},{if_read})"
    is_gap = f"IFERROR({_gap_formula(field, cell)},FALSE)"
    return f"IF(ISTEXT({value}),IF({is_gap},{Doubt.BLANK},{_unreadable(field)}),{if_read})"


def _unreadable(field: Field) -> Doubt:
    return Doubt.NOT_A_CHOICE if field.is_category else Doubt.NOT_A_NUMBER


def _number_in(field: Field, cell: Cell) -> float:
    if _is_gap(field, cell):
        return math.nan
    if isinstance(cell, str) and field.kind == "number":
        typed = cell.strip(" ")
        is_number = len(typed) <= _LONGEST_NUMBER and _NUMBER_AS_TEXT.fullmatch(typed)
        return float(typed) if is_number else math.nan
    if not isinstance(cell, int | float | Moment):
        return math.nan
    value = days(cell) if isinstance(cell, Moment) else float(cell)
    return max(min(value, LARGEST_INPUT), -LARGEST_INPUT)


def _text_formula(cell: str) -> str:
    """VALUE is given no point: in some languages it would take 12.5 for a date, or for 125."""
    typed = f"TRIM({cell})"
    digits = f'1&SUBSTITUTE(MID({typed},1+(LEFT({typed})="-"),99),".","",1)'
    is_plain = f"AND(LEN({typed})<={_LONGEST_NUMBER},EXACT(ROUND(VALUE({digits}),0),{digits}))"
    decimals = f'MAX(LEN({typed})-FIND(".",{typed}&"."),0)'
    return f'IF({is_plain},VALUE(SUBSTITUTE({typed},".","")&"E-"&{decimals}),"")'


def _is_gap(field: Field, cell: Cell) -> bool:
    return cell_key(cell) in ("", *map(cell_key, field.missing_codes))


def _gap_formula(field: Field, cell: str) -> str:
    tests = [f"LEN({_tidy(cell)})=0"]
    for code in field.missing_codes:
        tests.append(f"EXACT(LOWER({_tidy(cell)}),{text(label_text(code).lower())})")
        if not isinstance(code, str):  # As text, it may have a decimal comma.
            tests.append(f"AND(ISNUMBER({cell}),{cell}={number(code)})")
    return f"OR({','.join(tests)})" if field.missing_codes else tests[0]


def _tidy(cells: str) -> str:
    return f'TRIM(SUBSTITUTE(SUBSTITUTE({cells},"\u00a0"," "),CHAR(10)," "))'


def _category_formula(field: Field, cell: str, labels: Area) -> str:
    """EXACT, because MATCH and its kin take * and ? for wildcards. No match is an error."""
    # The reader of new cases is asked which other spellings it accepts.
    truths = ["true", "1", "false", "0"]
    *meanings, with_stop = values_of(field, [*truths, f"{label_text(field.levels[0])}."])
    keeps_case = math.isnan(with_stop) and str(field.levels[0]).isalpha()  # as genotypes are

    def key(cells: str) -> str:
        loose = f'SUBSTITUTE(LOWER({_tidy(cells)})&"¶",".¶","¶")'
        return _tidy(cells) if keeps_case else loose

    place = f"ROW({fixed(labels)})-ROW({fixed(replace(labels, bottom=labels.top))})+1"
    found = f"SUMPRODUCT(MAX(EXACT({key(cell)},{key(fixed(labels))})*({place})))"
    found = f"ROUND(1/(1/{found}),0)"
    # Programs and languages differ in how they turn TRUE into text.
    spelling = f'IF(ISLOGICAL({cell}),IF({cell},"true¶","false¶"),{key(cell)})'
    for truth, meaning in zip(truths, meanings, strict=True):
        if not math.isnan(meaning):
            found = f'IF(EXACT({spelling},"{truth}¶"),{number(meaning)},{found})'
    return found
