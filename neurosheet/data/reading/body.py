"""The rows below the header that are not cases: repeated headers, totals, notes, another table."""

import re
from collections import defaultdict
from collections.abc import Set
from itertools import chain

import numpy as np

from neurosheet.core.arrays import Integers, Mask
from neurosheet.core.cells import address
from neurosheet.core.errors import NeurosheetError
from neurosheet.data.reading.cell import Sort, cell_key
from neurosheet.data.reading.head import Head
from neurosheet.data.reading.periods import names_period
from neurosheet.data.reading.rows import Row, Rows
from neurosheet.data.reading.totals import TOTAL_WORD, Totals, label_column

_LONGEST_FOOT = 20
_MOST_SUSPECTS = 2000  # Rows that are looked at one by one. More than this are the table's habit.
_SPACES = {None, "\xa0", "\t", *(" " * length for length in range(1, 10))}
_SUBTOTAL = re.compile(r"total|summe|average|mean")
_ONLY_TOTAL_WORD = re.compile(rf"(?:grand )?(?:{TOTAL_WORD})\W*")

Skipped = dict[str, list[int]]  # rows of the grid, by the kind of finding


def skip_other_rows(rows: Rows, head: Head, is_case: Mask, are_new_cases: bool) -> Skipped:
    """Clear `is_case` for each row that is not a case, and say why."""
    skipped: Skipped = defaultdict(list)

    def skip(kind: str, indices: list[int]) -> None:
        skipped[kind] += indices
        is_case[indices] = False

    is_case[_only_spaces(rows, is_case)] = False
    skip("repeated-header", _repeated_head(rows, head, is_case))
    if are_new_cases:
        skip("note", [row.index for row in _lone_cells(rows, is_case) if _is_prose(rows, row)])
        return skipped
    totals = Totals(rows)
    skip("total", _subtotals(rows, is_case, totals))
    skip("total", _total_on_top(rows, np.flatnonzero(is_case), totals))
    skip("second-table", _second_table(rows, np.flatnonzero(is_case)))
    for row in _foot(rows, np.flatnonzero(is_case), totals):
        skip("total" if row.fitting and row.width > 1 else "note", [row.index])
    skip("note", [row.index for row in _lone_cells(rows, is_case) if _is_note(rows, row)])
    if is_case.any() and _says_total(last := rows[int(np.flatnonzero(is_case)[-1])]):
        skipped["possible-total"] = [last.index]
    return skipped


def _says_total(row: Row) -> bool:
    is_labelled = bool(row.words and _ONLY_TOTAL_WORD.fullmatch(row.words[0].casefold()))
    return is_labelled and not row.familiar


def _repeated_head(rows: Rows, head: Head, is_case: Mask) -> list[int]:
    """Copies of the header, or of the titles and units around it, as on each page of a report."""
    if head.header is None:
        return []
    header = _keys(rows[head.header])
    above = [rows[index] for index in range(max(head.first_case - 8, 0), head.first_case)]
    copies = {_keys(row) for row in above if row.width}
    suspects = [_lookalikes(rows, row, is_case) for row in above if row.width]
    repeats = []
    for index in sorted({*chain(*suspects), *_after_blanks(rows, np.flatnonzero(is_case))}):
        keys = tuple(map(cell_key, rows.grid.cells[index, rows.columns]))
        if keys in copies:
            repeats.append(index)
        elif sorted(keys) == sorted(header) and rows[index].misfits:
            cell = address(
                rows.grid.sheet, rows.grid.rows[index], rows.grid.columns[rows.columns[0]]
            )
            raise NeurosheetError(
                f"{cell}: The headers are repeated here in another order. "
                "Put the columns below them in the same order as those above."
            )
    return repeats


def _lookalikes(rows: Rows, row: Row, is_case: Mask) -> list[int]:
    """The rows that open with the words of one row, in any order. It is a quick first sieve."""
    cells = {*rows.grid.cells[row.index, rows.columns]} - {None}
    words = cells | {form(word) for word in row.words for form in (str, str.lower, str.upper)}
    indices: Integers = np.flatnonzero(is_case)
    for column in rows.columns[row.filled][:3]:
        # Numbers in a header are common among cases too, so each counts only in its own column.
        own = rows.grid.cells[row.index, column]
        indices = _sieve(rows, indices, column, words if row.is_heading else {own})
    return list(indices.tolist())


def _only_spaces(rows: Rows, is_case: Mask) -> Integers:
    """Rows that look empty, because they were cleared with the space bar."""
    indices: Integers = np.flatnonzero(is_case)
    for column in range(len(rows.grid.columns)):
        indices = _sieve(rows, indices, column, _SPACES)
    return indices


def _sieve(rows: Rows, indices: Integers, column: int, wanted: Set[object]) -> Integers:
    cells = rows.grid.cells[indices, column].tolist()
    is_wanted: Mask = np.fromiter(map(wanted.__contains__, cells), bool, len(cells))
    return indices[is_wanted]


def _after_blanks(rows: Rows, cases: Integers) -> list[int]:
    """The first few cases that stand under an empty row."""
    return list(cases[1:][np.diff(rows.grid.rows[cases]) > 1][:200].tolist())


def _keys(row: Row) -> tuple[str, ...]:
    return tuple(text.casefold() for text in row.texts)


def _subtotals(rows: Rows, is_case: Mask, totals: Totals) -> list[int]:
    """Labelled rows that sum up the cases since the one before."""
    suspects: set[int] = set()
    for column in rows.columns[:2]:
        cells = rows.grid.cells[:, column]
        texts = [cell for cell in cells.tolist() if type(cell) is str]
        if _SUBTOTAL.search("\n".join(texts).lower()):
            labels = {text for text in set(texts) if _SUBTOTAL.search(text.lower())}
            suspects |= {index for index, cell in enumerate(cells) if cell in labels}
    cases = np.flatnonzero(is_case)
    found: list[int] = []
    start = 0
    for index in sorted(suspects)[:_MOST_SUSPECTS]:
        end = int(np.searchsorted(cases, index))
        is_inside = is_case[index] and start < end < len(cases)
        if is_inside and totals.is_subtotal(rows[index], cases[start:end]):
            found.append(index)
            start = end + 1
    return found


def _total_on_top(rows: Rows, cases: Integers, totals: Totals) -> list[int]:
    """Some keep the total right under the header, where it stays in view."""
    if len(cases) <= 3:
        return []
    first = rows[int(cases[0])]
    is_labelled = _SUBTOTAL.search(" ".join(first.words).lower())
    return [first.index] if is_labelled and totals.is_subtotal(first, cases[1:]) else []


def _second_table(rows: Rows, cases: Integers) -> list[int]:
    """Everything from a blank row and a different header onwards."""
    for index in _after_blanks(rows, cases[:-1]):
        start = int(np.searchsorted(cases, index))
        row, below = rows[index], rows[int(cases[start + 1])]
        is_header = row.misfits >= 2 and not row.fitting and len(set(row.words)) == row.width
        if is_header and below.fitting and rows.follows_blank(row.index):
            return list(cases[start:].tolist())
    return []


def _foot(rows: Rows, cases: Integers, totals: Totals) -> list[Row]:
    """The longest run of last rows that are all totals, notes or stray cells."""
    for start in range(max(len(cases) - _LONGEST_FOOT, 1), len(cases)):
        is_apart = rows.follows_blank(int(cases[start]))
        foot = []
        for index in cases[start:].tolist():
            row = rows[index]
            is_apart = is_apart or rows.follows_blank(index)
            is_scrap = is_apart and _is_scrap(rows, row)
            if not (is_scrap or _is_note(rows, row) or totals.is_total(row, cases[:start])):
                break
            foot.append(row)
            is_apart = True
        else:
            return foot
    return []


def _is_scrap(rows: Rows, row: Row) -> bool:
    """Whether a row that stands apart from the cases is too empty to be one of them."""
    has_label = label_column(row) is not None or row.misfits >= max(row.fitting, 1)
    if has_label and not row.familiar and row.width < rows.usual_width:
        return True
    return row.width < rows.usual_width / 2 or row.width == 1 < rows.usual_width


def _lone_cells(rows: Rows, is_case: Mask) -> list[Row]:
    lone = np.flatnonzero(is_case & (rows.widths == 1))
    if rows.usual_width == 1 or len(lone) > _MOST_SUSPECTS:
        return []
    return [rows[index] for index in lone.tolist()]


def _is_note(rows: Rows, row: Row) -> bool:
    if row.fitting or row.familiar or not row.scan.holds(Sort.TEXT).any():
        return False
    if all(len(word) == 1 for word in row.words):  # A lone x is a mark.
        return False
    if row.width == 1:  # A lone 2031 Q1 is a row of the future.
        return rows.usual_width > 1 and not names_period(row.words[0].casefold())
    return row.misfits >= 2 or (row.misfits > 0 and row.width < rows.usual_width)


def _is_prose(rows: Rows, row: Row) -> bool:
    return _is_note(rows, row) and len(" ".join(row.words).split()) >= 4
