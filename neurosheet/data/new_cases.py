"""New cases, read the way that a trained model knows its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.arrays import Floats, Integers, Mask, Objects
from neurosheet.core.errors import NeurosheetError, raise_together, suggestion
from neurosheet.core.findings import Finding
from neurosheet.core.words import match_key, quoted
from neurosheet.data import marks
from neurosheet.data.case_findings import with_blanks
from neurosheet.data.encoding import Field
from neurosheet.data.patterns import SAYS_NAME
from neurosheet.data.reading import read_column_as
from neurosheet.data.reading.cell import cell_text
from neurosheet.data.reading.conventions import Conventions
from neurosheet.data.reading.units import unit_in_header, without_known_unit
from neurosheet.data.study import refuse_huge_numbers
from neurosheet.data.table import Column, Label, Place, RawColumn, RawTable


@dataclass(frozen=True)
class NewCases:
    place: Place
    inputs: tuple[Column, ...]
    outside: Objects  # see `outside_training`
    findings: tuple[Finding, ...]
    names: Objects | None = None  # what each case is called, as a picture is
    steps_ahead: Integers | None = None  # in a time series: from the last known target
    time: Column | None = None


def read_new_cases(raw: RawTable, fields: Sequence[Field]) -> NewCases:
    inputs = columns_as(raw, fields)
    refuse_huge_numbers(raw.place, inputs)
    findings = [*raw.findings, *(finding for column in inputs for finding in column.findings)]
    if fields[0].in_pattern:
        findings += marks.unknown_findings(raw.place, inputs, "The memory filled them in.")
    else:
        findings = with_blanks(findings, raw.place, inputs)
    by_position = {column.position: column for column in raw.columns}
    unseen = [
        _is_filled(by_position[column.position].cells) & np.isnan(column.values)
        if any(finding.kind == "unseen-category" for finding in column.findings)
        else False
        for column in inputs
    ]
    outside = outside_training(fields, inputs, unseen)
    return NewCases(raw.place, inputs, outside, tuple(findings))


def names_in(raw: RawTable, inputs: Sequence[Column]) -> Objects | None:
    """From a column that is headed so, or else from the first, unless those are inputs."""
    taken = {column.position for column in inputs}
    named = [column for column in raw.columns if SAYS_NAME.fullmatch(match_key(column.name))]
    for column in (*named, raw.columns[0]):
        if column.position not in taken:
            return np.array([cell_text(cell) or None for cell in column.cells.tolist()], object)
    return None


def outside_training(
    fields: Sequence[Field], inputs: Sequence[Column], unseen: Sequence[Mask | bool] = ()
) -> Objects:
    """For each case, the names of the inputs that are unlike any in training, or None.

    `unseen` marks, for each input, the categories that were already turned into gaps.
    """
    names = np.full(len(inputs[0].values), None, object)
    for n, (field, column) in enumerate(zip(fields, inputs, strict=True)):
        if (ends := field.familiar_range) is not None:
            is_outside = (column.values < ends[0]) | (column.values > ends[1])
        else:
            is_outside = np.isnan(field.values_of(column)) & ~np.isnan(column.values)
        for case in np.flatnonzero(is_outside | (unseen[n] if unseen else False)):
            names[case] = f"{names[case]}, {field.name}" if names[case] else field.name
    return names


def _is_filled(cells: NDArray[Any]) -> Mask:
    return np.array([cell is not None and cell == cell for cell in cells.tolist()], bool)


def columns_as(raw: RawTable, fields: Sequence[Field]) -> tuple[Column, ...]:
    """Columns are found by header, in any order. Other columns are passed over."""
    by_name = {match_key(column.name): column for column in raw.columns}
    needed = {match_key(field.name) for field in fields}
    others = [column.name for key, column in by_name.items() if key not in needed]
    raise_together(
        f"{raw.place.prefix}There is no column {quoted(field.name)}, which the model needs."
        f"{suggestion(field.name, others)} Add a column with that header; its cells may be blank."
        for field in fields
        if match_key(field.name) not in by_name
    )
    conventions = Conventions(raw)
    columns = tuple(
        _column_as(raw, by_name[match_key(field.name)], field, conventions) for field in fields
    )
    raise_together(column.problem for column in columns if column.problem)
    raise_together(filter(None, map(partial(_other_unit, raw.place), columns, fields)))
    return columns


def _other_unit(place: Place, column: Column, field: Field) -> str | None:
    known = _known_unit(field)
    if not (known and column.unit) or _spelling(known) == _spelling(column.unit):
        return None
    return (
        f"{place.prefix}{quoted(field.name)} is in {quoted(column.unit)} here, but the model "
        f"learned it in {quoted(known)}. Convert the numbers if need be, and give that unit."
    )


def _known_unit(field: Field) -> str:
    return field.unit or unit_in_header(field.name)


def _spelling(unit: str) -> str:
    return "".join(unit.casefold().split()).removesuffix(".")


def with_unseen_kept(raw: RawTable, column: Column) -> Column:
    """Categories that the model lacks share one more level, so that they do not pass for blanks."""
    if all(finding.kind != "unseen-category" for finding in column.findings):
        return column
    cells = next(each for each in raw.columns if each.position == column.position)
    afresh = read_column_as(raw, cells, "category", None, column.missing_codes)
    is_unseen = np.isnan(column.values) & ~np.isnan(afresh.values)
    values = np.where(is_unseen, len(column.levels), column.values)
    return replace(column, values=values, levels=(*column.levels, ""))


def gap_codes(field: Field) -> tuple[Label, ...]:
    """In a pattern of -1 and 1, textbooks write 0 for "not known"."""
    return field.missing_codes + (0.0,) * (field.in_pattern and field.levels == (-1, 1))


def levels_in(field: Field, cells: Sequence[object]) -> Floats:
    """The category that each cell names, or NaN: for formulas and code that must read alike."""
    column = RawColumn(field.name, 0, np.array([None, *cells], object))
    if field.in_pattern:
        values = marks.read_marks(column, field.levels, gap_codes(field)).values
    else:
        raw = RawTable(Place("", np.arange(len(column.cells)), 0, 0), (column,))
        values = read_column_as(raw, column, field.kind, field.levels, field.missing_codes).values
    return np.where(values >= 0, values, np.nan)[1:]


def _column_as(raw: RawTable, cells: RawColumn, field: Field, conventions: Conventions) -> Column:
    if not (field.in_pattern and field.is_category):
        cells = without_known_unit(cells, _known_unit(field))
        return read_column_as(
            raw, cells, field.kind, field.levels, field.missing_codes, conventions
        )
    column = marks.read_marks(cells, field.levels, gap_codes(field))
    if problem := marks.third_value(raw.place, cells, column):
        raise NeurosheetError(problem)
    return column
