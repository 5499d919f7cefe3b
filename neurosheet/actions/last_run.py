"""The run that Summary describes, and what the rest of the workbook still has of it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from neurosheet.actions import staleness
from neurosheet.actions.book import Book
from neurosheet.actions.cases import data_cases
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Entry, Settings
from neurosheet.data.new_cases import columns_as
from neurosheet.data.table import Column
from neurosheet.model.model import Model
from neurosheet.model.result import Fingerprint, settings_fingerprint
from neurosheet.sheets import names

# How Summary tells of a run that took its data, or a setting, from outside the workbook.
_DATA_FILE = re.compile(r'Trained by neurosheet on .*?, from (?!the sheet ")(.+)\.')
_OVERRIDE = re.compile(r"(--set|Python)(, which overrode .*)?", re.S)


@dataclass(frozen=True)
class LastRun:
    book: Book
    fingerprint: Fingerprint

    @cached_property
    def model(self) -> Model | None:
        """None if Weights has been edited or removed."""
        with suppress(NeurosheetError):
            if (model := self.book.model()).fingerprint == self.fingerprint.weights:
                return model
        return None

    def cases(self) -> tuple[Column, ...] | None:
        """The inputs and targets of a model with two inputs, if the data are still the run's."""
        if self.model and len(self.model.inputs) == 2 and self._data == self.fingerprint.data:
            with suppress(NeurosheetError):
                fields = self.model.encoding.inputs + self.model.encoding.targets
                return columns_as(data_cases(self.book, self._settings), fields)
        return None

    @property
    def warning(self) -> str:
        data = None if self.other_file else self._data
        if not (findings := staleness.out_of_date(self.book, self._settings, data)):
            return ""
        left_out = ", without the pictures that are drawn from its weights" * (not self.model)
        return f"{findings[0].found} This report shows that run{left_out}. Train again."

    @property
    def notes(self) -> list[str]:
        if not self.other_file or self._data == self.fingerprint.data:
            return []
        return [
            f"The data of this run came from {self.other_file}, and are not in this workbook. "
            "Whether that file has changed since was not checked."
        ]

    @cached_property
    def _summary_rows(self) -> list[list[object]]:
        rows = self.book.host.read(self.book.names[names.SUMMARY]).cells.tolist()
        return [[cell for cell in row if cell is not None] for row in rows]

    @cached_property
    def _settings(self) -> Settings:
        """Config with the run's own overrides, which are no reason to call it out of date."""
        as_typed, _ = self.book.settings()
        if settings_fingerprint(as_typed) == self.fingerprint.settings:
            return as_typed
        overrides = [
            Entry(str(row[0]), row[1], "")
            for row in self._summary_rows
            if len(row) > 2 and _OVERRIDE.fullmatch(str(row[2]))
        ]
        return self.book.settings(overrides)[0]

    @cached_property
    def _data(self) -> str | None:
        return staleness.data_fingerprint(self.book, self._settings)

    @cached_property
    def other_file(self) -> str | None:
        """The file or database that the run took its data from, if it was not this workbook."""
        found = (_DATA_FILE.fullmatch(str(cell)) for row in self._summary_rows for cell in row)
        files = (each[1] for each in found if each and each[1] != self.book.data_source.name)
        return next(files, None)
