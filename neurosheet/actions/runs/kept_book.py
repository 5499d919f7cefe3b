"""A kept run as a workbook in memory, so that it predicts just as its workbook did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from neurosheet.actions.book import Book
from neurosheet.actions.cases import drawn_predict_sheet
from neurosheet.actions.predict import Predicted, predict, predict_without_writing
from neurosheet.actions.runs.recording import sheet_named_in
from neurosheet.actions.sources import Data, open_data
from neurosheet.core.cells import Fills, Grid
from neurosheet.core.errors import raise_together
from neurosheet.core.host import SheetInfo
from neurosheet.core.setting import Entry, Settings, read_settings
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.kinds.settings import SETTINGS
from neurosheet.model.run import Run
from neurosheet.sheets import names
from neurosheet.store import packing
from neurosheet.store.packing import KeptRun


@dataclass(frozen=True)
class _Sheets:
    name: str
    grids: dict[str, Grid]

    def sheets(self) -> Sequence[SheetInfo]:
        return [SheetInfo(name) for name in self.grids]

    def read(self, sheet: str) -> Grid:
        return replace(self.grids[sheet], sheet=sheet)

    def fills(self, sheet: str) -> Fills | None:
        return self.grids[sheet].fills


def kept_book(kept: KeptRun) -> Book:
    """It is only for reading."""
    name, typed = f"run {kept.run.number}", dict(kept.run.settings)
    grids = {names.WEIGHTS: kept.grid(packing.WEIGHTS)}
    for setting in SETTINGS:
        if setting.sheet and typed.pop(setting.label, None):
            grids[setting.sheet.usual_name] = kept.grid(setting.label)
    grids[names.CONFIG] = Grid.from_rows(names.CONFIG, list(typed.items()))
    data = _Sheets(name, {names.DATA: kept.grid(packing.DATA)})
    return Book(XlsxHost.blank(Path(name)), _Sheets(name, grids), data)


def predict_with(
    kept: KeptRun, book: Book | None, data: Data | None, output: Path | None
) -> Predicted:
    """The cases in `data`, or on the book's Predict sheet; or what follows the run's own series."""
    source = kept_book(kept)
    cases = open_data(data) if data else None
    if cases is None and book and (grid := drawn_predict_sheet(book)) and len(grid.rows) > 1:
        cases = _Sheets(book.host.name, {names.PREDICT: grid})
    return predict(source, cases, output) if output else predict_without_writing(source, cases)


def settings_of_run(run: Run) -> Settings:
    """A setting such as Wiring holds only the name of its sheet."""
    sheets = {setting.label for setting in SETTINGS if setting.sheet}
    entries = [
        Entry(label, sheet_named_in(value) if label in sheets else value, f"Run {run.number}")
        for label, value in run.settings.items()
    ]
    settings, problems = read_settings(SETTINGS, entries)
    raise_together(problems)
    return settings
