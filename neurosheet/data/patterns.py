"""A table of patterns to store. Every row and column is kept; a column of names labels the rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import Finding
from neurosheet.data import marks, unusable
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import BLANK
from neurosheet.data.reading import read_column_as
from neurosheet.data.reading.cell import cell_text
from neurosheet.data.table import Column, Label, RawColumn, RawTable, Table

SAYS_NAME = re.compile(r"(?:pattern |picture )?(?:name|label)|pattern|picture|letter|digit|class")
_LABELLING = (unusable.ROW_NUMBER, unusable.IDENTIFIER, unusable.NOTES)


@dataclass(frozen=True, kw_only=True)
class Patterns(Dataset):
    """The inputs are all categories with the same two levels, unless there is a `third_value`."""

    names: tuple[str, ...]
    third_value: str  # a message that names its cell


class PatternReader:
    def __init__(self, raw: RawTable, columns: Sequence[Column], codes: Sequence[Label]) -> None:
        """`codes` are those that the user gave for a missing value. None is guessed."""
        self.raw, self.codes = raw, codes
        self.cells = {column.position: column for column in raw.columns}
        self.tallies = {c.position: marks.Tally(self.cells[c.position], codes) for c in columns}
        self.columns_with = Counter(key for own in self.tallies.values() for key in own.counts)

    def holds_names(self, column: Column) -> bool:
        """By its header, or by words that no other column has."""
        counts = self.tallies[column.position].counts
        if unusable.header_words(column) == "name":
            return True
        is_headed = column.has_header and (
            bool(SAYS_NAME.fullmatch(unusable.header_words(column)))
            or unusable.flaw_of(column) in _LABELLING
        )
        if column.kind != "category":
            return is_headed and not counts.keys() <= {"-1", "0", "1"}
        own = {key for key in counts if self.columns_with[key] == 1} - marks.USUAL_MARKS
        if is_headed:
            return bool(own) or len(counts) > 2
        return sum(counts[key] for key in own) > counts.total() / 2

    def stored_among(self, columns: Sequence[Column]) -> list[Column]:
        """An empty column is a part of the patterns only where a blank is one of the values."""
        columns = [column for column in columns if not self.holds_names(column)]
        filled = [column for column in columns if self.tallies[column.position].counts]
        values = {key for column in filled for key in self.tallies[column.position].counts}
        if len(values) != 1:
            return filled
        return [c for c in columns if not self._is_for_words(c) or self.tallies[c.position].counts]

    def read(self, columns: Sequence[Column], labels: Column | None) -> Patterns:
        tallies = [self.tallies[column.position] for column in columns]
        if not any(tally.counts for tally in tallies):
            raise NeurosheetError("The Inputs have no values. Fill in one pattern a row.")
        levels, inputs, third = marks.two_values(tallies), [], ""
        cells = [self.cells[column.position] for column in columns]
        for raw in cells:
            inputs.append(marks.read_marks(raw, levels, self.codes))
            if third := marks.third_value(self.raw.place, raw, inputs[-1]):
                inputs = list(map(self._as_numbers, cells, columns))
                break
        cases = np.arange(len(self.raw.place.rows))
        names = self._names(labels)
        return Patterns(
            tuple(inputs), (), cases, np.zeros_like(cases), names=names, third_value=third
        )

    def _as_numbers(self, raw: RawColumn, column: Column) -> Column:
        if column.kind != "number" or not column.missing_codes:
            return column
        return read_column_as(self.raw, raw, "number", (), self.codes)

    def _names(self, labels: Column | None) -> tuple[str, ...]:
        rows = self.raw.place.rows.tolist()
        cells = self.cells[labels.position].cells.tolist() if labels else [None] * len(rows)
        return tuple(
            cell_text(cell) or f"row {row + 1}" for cell, row in zip(cells, rows, strict=True)
        )

    @staticmethod
    def _is_for_words(column: Column) -> bool:
        header = unusable.header_words(column)
        return bool(SAYS_NAME.fullmatch(header) or re.fullmatch("notes?|comments?", header))


def findings_for_patterns(table: Table, patterns: Patterns) -> tuple[Finding, ...]:
    """The two values settle a doubt about the header, and raise one about a lone mark."""
    levels = patterns.inputs[0].levels
    headers = {marks.key_of(column.name) for column in patterns.inputs}
    is_header = bool(levels) and headers.isdisjoint(map(marks.key_of, levels))
    done = "Left out. If it is a pattern, type a full stop in each blank cell of the table."
    return tuple(
        replace(each, done=done, serious=True) if each.kind == "note" and BLANK in levels else each
        for each in table.findings
        if not (each.kind == "possible-case" and is_header)
    )
