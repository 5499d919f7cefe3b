"""From a column of cells to a typed column, with a finding for whatever was converted or lost."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats, Mask
from neurosheet.core.setting import Settings
from neurosheet.data.reading.bounds import at_their_bounds
from neurosheet.data.reading.categories import match_categories, read_categories
from neurosheet.data.reading.cell import MEASURES, Sort, cell_key, read_cell
from neurosheet.data.reading.checks import READ_AS_MISSING, ColumnChecks
from neurosheet.data.reading.codes import code_findings, find_codes
from neurosheet.data.reading.conventions import Conventions
from neurosheet.data.reading.far import far_values
from neurosheet.data.reading.measures import read_measures, settled_values
from neurosheet.data.reading.pictures import picture_column
from neurosheet.data.reading.scan import Scan, distinct, scan_cells
from neurosheet.data.reading.units import unit_of_values, without_unit
from neurosheet.data.settings import MISSING_VALUES
from neurosheet.data.table import (
    Column,
    ColumnKind,
    Label,
    PicturePlace,
    RawColumn,
    RawTable,
    Table,
)

_FEW_LEVELS = 12  # So few different numbers may well be the names of categories.


def read_table(raw: RawTable, settings: Settings) -> Table:
    """Give every column its kind and its values."""
    if isinstance(raw.place, PicturePlace):
        unused = settings.no_effect(MISSING_VALUES, "in a picture, ? marks what is unknown")
        return Table(raw.place, tuple(map(picture_column, raw.columns)), (*raw.findings, *unused))
    given = settings.given(MISSING_VALUES)
    codes = tuple(code for text in given or () for code in _parse_codes(text))
    conventions = Conventions(raw)
    columns = [_read(ColumnChecks(raw.place, column), conventions, codes) for column in raw.columns]
    numeric = [index for index, column in enumerate(columns) if column.kind == "number"]
    guesses = find_codes([columns[index].values for index in numeric] if given is None else [])
    guessed = dict(zip(numeric, guesses, strict=False))
    for index in numeric:
        checks = ColumnChecks(raw.place, raw.columns[index])
        columns[index] = _without_codes(columns[index], checks, guessed.get(index, ()))
    kinds = {finding.kind for column in columns for finding in column.findings}
    findings = list(raw.findings)
    if codes and "missing-code" not in kinds:
        findings += settings.no_effect(MISSING_VALUES, "no cell of the data holds such a code")
    return Table(raw.place, tuple(columns), tuple(findings))


def read_column_as(
    raw: RawTable,
    column: RawColumn,
    kind: ColumnKind,
    levels: Sequence[Label] | None,
    missing_codes: Sequence[Label],
    conventions: Conventions | None = None,
) -> Column:
    """Read new cases in the way that a model knows the column. No `levels`: any that it has.

    Columns of one table should share its `conventions`, which are costly to work out.
    """
    if isinstance(raw.place, PicturePlace):
        return picture_column(column, levels or ())
    levels = levels if kind == "category" else ()
    conventions = conventions or Conventions(raw)
    return _read(ColumnChecks(raw.place, column), conventions, missing_codes, kind, levels)


def _parse_codes(text: str) -> list[Label]:
    """One word or phrase, or numbers with spaces between them."""
    readings = list(map(read_cell, text.split()))
    if any(reading.sort != Sort.NUMBER for reading in readings):
        return [text]
    return [each.value for each in readings]


def _read(
    checks: ColumnChecks,
    conventions: Conventions,
    codes: Sequence[Label],
    kind: ColumnKind | None = None,
    levels: Sequence[Label] | None = None,
) -> Column:
    raw = checks.column
    scan = scan_cells(raw.cells)
    is_filled = ~scan.holds(Sort.BLANK)
    if scan.is_all_numbers and kind in (None, "number") and not codes:  # the usual column
        kind, values = "number", settled_values(checks, scan, Sort.NUMBER, conventions)
    else:
        if kind in (None, "number"):
            scan = without_unit(checks, scan)
        if kind in (None, "number") and not checks.unit:
            scan = at_their_bounds(checks, scan, kind == "number")
        _take_out_gaps(checks, scan, codes)
        kind = kind or _kind(raw, scan)
        if kind == "category":
            values, levels = _read_words(checks, scan, levels)
        else:
            values = read_measures(checks, scan, kind, conventions)
    return Column(
        raw.name,
        raw.position,
        kind,
        values,
        tuple(levels or ()),
        raw.has_header,
        tuple(codes),
        tuple(checks.findings),
        checks.problem,
        unit=unit_of_values(raw.unit or checks.unit, values) if kind == "number" else "",
        unread_rows=checks.place.rows[is_filled & np.isnan(values)].tolist(),
    )


def _take_out_gaps(checks: ColumnChecks, scan: Scan, codes: Sequence[Label]) -> None:
    """Codes, errors and formulas without a value are gaps in a column of any kind."""
    is_code = _are_codes(checks.column, scan, codes)
    checks.add("missing-code", is_code, "a code for a missing value", READ_AS_MISSING)
    scan.sorts[is_code] = Sort.BLANK
    checks.add("error-cell", scan.holds(Sort.ERROR), "an error", READ_AS_MISSING, serious=True)
    checks.refuse(
        scan.holds(Sort.FORMULA),
        "a formula has no stored value. Open the workbook in Excel or Calc, and save it.",
    )


def _read_words(
    checks: ColumnChecks, scan: Scan, levels: Sequence[Label] | None
) -> tuple[Floats, Sequence[Label]]:
    is_value = scan.holds(*MEASURES, Sort.TEXT, Sort.GAP_WORD)
    if levels is not None:
        return match_categories(checks, is_value, levels), levels
    if scan.holds(Sort.TRUTH).any() and not scan.holds(Sort.TEXT).any():
        checks.add("gap-word", scan.holds(Sort.GAP_WORD), "a mark for no value", READ_AS_MISSING)
        is_value &= ~scan.holds(Sort.GAP_WORD)
    if scan.holds(Sort.NUMBER).sum() > is_value.sum() / 2:
        done = "So the whole column was read as categories. If it holds amounts, mend these cells."
        checks.add("words-among-numbers", scan.holds(Sort.TEXT), "words among numbers", done)
    return read_categories(checks, is_value)


def _are_codes(raw: RawColumn, scan: Scan, codes: Sequence[Label]) -> Mask:
    is_code = np.zeros(len(raw.cells), bool)
    if numbers := [code for code in codes if not isinstance(code, str)]:
        is_code = scan.holds(Sort.NUMBER) & np.isin(scan.likely, numbers)
    if words := {cell_key(code) for code in codes if isinstance(code, str)}:
        is_other = ~scan.holds(Sort.NUMBER, Sort.BLANK)
        cells, index = distinct(raw.cells[is_other])
        is_code[is_other] = np.array([cell_key(cell) in words for cell in cells])[index]
    return is_code


def _kind(raw: RawColumn, scan: Scan) -> ColumnKind:
    counts = np.bincount(scan.sorts, minlength=len(Sort))
    sort = max(MEASURES, key=lambda each: counts[each])
    if not counts[sort]:
        return "category" if counts[Sort.TEXT] or counts[Sort.GAP_WORD] else "number"
    if counts[Sort.TEXT] and not _are_slips(raw, scan, sort):
        return "category"
    if sort == Sort.TRUTH:
        return "number" if counts[Sort.NUMBER] else "category"
    return "date" if sort == Sort.DATE else "time" if sort == Sort.TIME else "number"


def _are_slips(raw: RawColumn, scan: Scan, sort: Sort) -> bool:
    """Whether the words in a column are typos and remarks, rather than categories such as 3+."""
    measures = scan.likely[scan.holds(sort)]
    repeats = np.bincount(distinct(raw.cells[scan.holds(Sort.TEXT)])[1])
    if len(np.unique(measures)) > _FEW_LEVELS:
        return len(repeats) <= max(3, len(measures) // 4)
    is_rare = repeats.max() <= max(2, len(measures) // 200)
    return bool(is_rare and repeats.sum() <= max(len(measures) > 1, len(measures) // 4))


def _without_codes(column: Column, checks: ColumnChecks, guessed: tuple[float, ...]) -> Column:
    """Take the guessed codes out of a column of numbers, and name its far values."""
    values, unread = column.values, column.unread_rows
    if guessed:
        checks.findings += code_findings(checks.place, column, guessed)
        is_code = np.isin(values, guessed)
        values, unread = np.where(is_code, np.nan, values), [*unread, *checks.place.rows[is_code]]
    what, done = "a value far from all others", "Kept. Correct it if it is a slip."
    checks.add("far-value", far_values(values), what, done, serious=True)
    if not (guessed or checks.findings):
        return column
    return replace(
        column,
        values=values,
        unread_rows=unread,
        missing_codes=(*column.missing_codes, *guessed),
        findings=(*column.findings, *checks.findings),
    )
