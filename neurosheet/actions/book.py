"""A workbook as the actions see it: where its settings, its data and its results are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from neurosheet.actions.sources import Data, open_data
from neurosheet.core.arrays import Objects
from neurosheet.core.cells import Grid
from neurosheet.core.errors import NeurosheetError, suggestion
from neurosheet.core.host import Host, Source
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Entry, Setting, Settings, read_settings
from neurosheet.core.words import match_key, quoted
from neurosheet.hosts.files import open_source
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.kinds.settings import SETTINGS, kind_of
from neurosheet.model.model import Model
from neurosheet.model.result import Fingerprint
from neurosheet.sheets import names
from neurosheet.sheets.calculator import Typed, read_typed
from neurosheet.sheets.config import config_entries
from neurosheet.sheets.summary import stored_fingerprint
from neurosheet.sheets.weights import Places, read_weights

IN_PYTHON = "given in Python"
_WRITABLE = (".xlsx", ".xlsm")
CONFIG_NAMES = (names.second_name(names.CONFIG), names.CONFIG)


@dataclass(frozen=True)
class Config:
    grid: Grid
    entries: list[Entry]
    source: Source


@dataclass(frozen=True)
class Book:
    host: Host  # where results are written
    original: Source | None = None  # a .csv, .xls or .ods, which is read but never changed
    other_data: Source | None = None  # a file or database whose table stands in for the book's own
    companion: Source | None = None  # the original's usual results, when these go elsewhere

    @cached_property
    def names(self) -> names.SheetNames:
        originals = self.original.sheets() if self.original else ()
        return names.SheetNames.among([*originals, *self.host.sheets()])

    @cached_property
    def config(self) -> Config | None:
        for source in self.sources:
            for name in CONFIG_NAMES:
                if (grid := read_if_present(source, name)) is None:
                    continue
                formulas = partial(self._formulas, source, grid.sheet)
                if (entries := config_entries(grid, SETTINGS, formulas)) is not None:
                    return Config(grid, entries, source)
        return None

    def _formulas(self, source: Source, sheet: str) -> Mapping[tuple[int, int], str]:
        """An original has none to give, but it was saved by a program that calculated them."""
        return {} if source is self.original else cast(Host, source).filled(sheet)

    @cached_property
    def predict_sheet(self) -> Grid | None:
        return next((grid for grid in self.sheets_named(names.PREDICT) if grid.cells.size), None)

    @cached_property
    def typed(self) -> Typed:
        """What the user has put on the Calculator."""
        if (grid := self.result_sheet(names.CALCULATOR)) is None:
            return Typed()
        host, sheet = self.host, grid.sheet
        return read_typed(grid, host.foreign_cells(sheet), host.foreign_formulas(sheet))

    @property
    def data_source(self) -> Source:
        return self.other_data or self.original or self.host

    def settings(self, overrides: Iterable[Entry] = ()) -> tuple[Settings, list[str]]:
        entries = self.config.entries if self.config else ()
        settings, problems = read_settings(SETTINGS, entries, overrides)
        for setting in kind_of(settings).settings:
            try:
                settings = self._with_own_sheet(settings, setting)
            except NeurosheetError as error:
                settings, problems = settings.without(setting), [*problems, str(error)]
        return settings, problems

    def own_sheet(self, settings: Settings, setting: Setting[Any]) -> Grid | None:
        """The sheet that holds a setting such as Wiring, if the workbook has it."""
        grids = self.sheets_named(*own_sheet_names(settings, setting))
        return next((grid for grid in grids if grid.cells.size), None)

    def _with_own_sheet(self, settings: Settings, setting: Setting[Any]) -> Settings:
        given = settings.given(setting)
        if setting.sheet is None:
            return settings
        if not isinstance(given, str | None):
            return settings.with_entry(setting, given, Entry(setting.label, IN_PYTHON, ""))
        if (grid := self.own_sheet(settings, setting)) is not None:
            entry = (
                settings.entries[setting]
                if given
                else Entry(setting.label, grid.sheet, "its sheet")
            )
            return settings.with_entry(setting, setting.sheet.read(grid), entry)
        if given is None or match_key(given) == match_key(setting.sheet.usual_name):
            return settings.without(setting)
        known = [sheet.name for source in self.sources for sheet in source.sheets()]
        fix = suggestion(given, known) or " Enter the name of one, or auto."
        raise settings.error(setting, f"There is no sheet {quoted(given)} with cells in it.{fix}")

    @cached_property
    def weights(self) -> tuple[Model, Places, Source]:
        """The model, where it stands on its sheet, and the file that has that sheet."""
        # A Weights sheet that was copied, or saved in another format, has lost our mark but serves.
        for source in reversed(self.sources):
            if grid := _weights_sheet(source):
                return *read_weights(grid), source
        raise NeurosheetError(
            f"{self.sources[0].name} has no Weights sheet yet. Train it first. "
            "(If you have set Start from to weights, set it back to random.)"
        )

    def model(self) -> Model:
        return self.weights[0]

    def fingerprint(self) -> Fingerprint | None:
        """Of the run whose results stand in the workbook."""
        summary = self.result_sheet(names.SUMMARY)
        return stored_fingerprint(summary) if summary else None

    def data_version(self, sheet: str) -> str:
        """Empty unless the data are on that sheet of the workbook's own file."""
        sheets = self.host.sheets() if self.data_source is self.host else ()
        return next((each.version for each in sheets if each.name == sheet), "")

    @cached_property
    def is_as_trained(self) -> bool:
        """Whether the file is known to have been saved by no other program since the last run."""
        sheets, summary = self.host.sheets(), self.names[names.SUMMARY]
        made_from = next((each.made_from for each in sheets if each.name == summary), "")
        return bool(made_from) and any(each.version == made_from for each in sheets)

    def stored_table(self, sheet: str, headers: Sequence[object]) -> Objects | None:
        """The rows of the table at the top left of a result sheet, if it has these headers."""
        grid, width = self.result_sheet(sheet), len(headers)
        if grid is None or not grid.cells.size or list(grid.cells[0, :width]) != list(headers):
            return None
        foreign = [row for row, column in self.host.foreign_cells(grid.sheet) if column < width]
        rows: Objects = grid.cells[1:, :width][~np.isin(grid.rows[1:], foreign)]
        return rows

    @property
    def sources(self) -> list[Source]:
        """Where the user's sheets are looked for, in order. The host comes last."""
        return [source for source in (self.original, self.companion, self.host) if source]

    def sheets_named(self, *titles: str) -> Iterator[Grid]:
        """The user's sheets of these names, in the order of the sources."""
        grids = (read_if_present(source, name) for source in self.sources for name in titles)
        return filter(None, grids)

    def result_sheet(self, sheet: str) -> Grid | None:
        return read_if_present(self.host, self.names[sheet])


def open_book(path: Path, output: Path | None = None, data: Data | None = None) -> Book:
    if output and isinstance(data, Path) and output.resolve() == data.resolve() != path.resolve():
        raise NeurosheetError(f"{output} holds the data, so it cannot be the output. Name another.")
    other_data = open_data(data) if data else None
    if path.suffix.lower() in _WRITABLE:
        return Book(XlsxHost(path, output), None, other_data)
    original, companion = open_source(path), results_path(path)
    earlier = _earlier_results(companion)
    if output is not None and output.resolve() != companion.resolve():
        return Book(XlsxHost.blank(output, replaceable=True), original, other_data, earlier)
    if earlier is None and companion.exists():
        raise NeurosheetError(
            f"The results of {path.name} go to {companion.name}, but you have a file of that name. "
            "Rename it, or name another file with --output."
        )
    return Book(earlier or XlsxHost.blank(companion), original, other_data)


def results_path(path: Path) -> Path:
    """Where results go when no output is named."""
    return path if path.suffix.lower() in _WRITABLE else path.with_name(path.name + ".xlsx")


def own_sheet_names(settings: Settings, setting: Setting[Any]) -> list[str]:
    if setting.sheet is None:
        return []
    usual = setting.sheet.usual_name
    typed = as_text(settings.entries[setting].value) if setting in settings else usual
    is_usual = typed == IN_PYTHON or match_key(typed) == match_key(usual)
    return [names.second_name(usual), usual] if is_usual else [typed]


def read_if_present(source: Source, name: str) -> Grid | None:
    for sheet in source.sheets():
        if sheet.has_cells and match_key(sheet.name) == match_key(name):
            return source.read(sheet.name)
    return None


def _earlier_results(companion: Path) -> XlsxHost | None:
    """The workbook beside a .csv, .xls or .ods, if there is one and it is ours."""
    with suppress(NeurosheetError):
        host = XlsxHost(companion)
        if any(sheet.stamp for sheet in host.sheets()):
            return host
    return None


def _weights_sheet(source: Source) -> Grid | None:
    name = names.SheetNames.among(source.sheets())[names.WEIGHTS]
    return read_if_present(source, name) or read_if_present(source, names.WEIGHTS)
