"""The cases that a workbook, or another file, asks to have predicted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.actions.book import Book, read_if_present
from neurosheet.actions.cases import data_cases, data_grid, drawn_predict_sheet
from neurosheet.actions.job import Job
from neurosheet.core.cells import Grid
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import Finding
from neurosheet.core.host import Source
from neurosheet.core.page import Page
from neurosheet.core.setting import Settings
from neurosheet.core.words import listing, match_key, quoted
from neurosheet.data.encoding import Encoding
from neurosheet.data.new_cases import NewCases, names_in, read_new_cases
from neurosheet.data.pixels import NAME, Size, size_of
from neurosheet.data.reading import find_pictures, find_table, with_fills
from neurosheet.data.series.study import SeriesStudy
from neurosheet.data.series.timeline import Timeline, continued
from neurosheet.data.settings import INPUTS, PICTURE_SIZE
from neurosheet.data.table import PicturePlace, RawTable
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.future import Asked, forecast_cases, future_of
from neurosheet.model.horizons import on_the_clock_of
from neurosheet.model.model import Model
from neurosheet.sheets import names
from neurosheet.sheets.copy import copy_page
from neurosheet.sheets.drawn import drawn_page, empty_frames

ABOUT_NEW_CASES = "New cases: "  # opens such findings, so that the next `predict` can replace them


@dataclass(frozen=True)
class Waiting:
    """Cases that have been read. Those of a series get their past only from a trained model."""

    size: int = 0
    findings: Sequence[Finding] = ()
    cases: Callable[[Model], NewCases | None] = lambda _: None
    raw: RawTable | None = None  # their cells, if they all stand in one table


def waiting_for(book: Book, job: Job) -> Waiting:
    """For a training run, which a fault on the Predict sheet does not stop."""
    model, study = Model("", job.plan.encoding, ()), job.study
    own: list[Asked] = []
    try:
        if not isinstance(study, SeriesStudy):
            return _rows(book, None, model.encoding)
        model = on_the_clock_of(Forecaster.of(model), study)
        own = future_of(line := model.in_own_terms(study.line), job.settings)
        return _series(own, _rows_after(book.predict_sheet, model, line))
    except NeurosheetError as error:
        finding = Finding("not-predicted", str(error), "They were not predicted.", serious=True)
        return replace(_series(own, []), findings=marked([finding]))


def waiting_in(book: Book, other: Source | None, model: Model) -> Waiting:
    """For `predict`. There is at least one case."""
    where = f"Type them on a sheet called {names.PREDICT}, under the same headers as the inputs"
    if isinstance(model, Forecaster):
        settings, line = book.settings()[0], None
        where = "Add rows with a blank target to the end of the data"
        grid = book.predict_sheet if other is None else _sheet_of_cases(other, None)
        try:
            line = model.timeline(data_cases(book, settings))
        except NeurosheetError:  # An exported model has no data, and needs none for a whole series.
            if grid is None or len(grid.rows) < 2:
                raise
        own = future_of(line, settings) if line and other is None else []
        waiting = _series(own, _rows_after(grid, model, line))
        waiting = replace(
            waiting, findings=[*(line.findings if line and own else ()), *waiting.findings]
        )
    else:
        waiting = _rows(book, other, model.encoding)
        if _picture_size(book, model.encoding):
            where = f"Draw them on a sheet called {names.PREDICT}, each just under its name"
    if not waiting.size:
        raise NeurosheetError(
            f"There are no cases to predict. {where}. (On the command line, --data takes a file.)"
        )
    return waiting


def missing_predict_sheet(book: Book) -> Page | None:
    """One to type cases on, unless there is one. A series takes them at the end of its data."""
    model = book.model()
    has_one = any(match_key(each.name) == match_key(names.PREDICT) for each in book.host.sheets())
    if has_one or book.predict_sheet is not None or isinstance(model, Forecaster):
        return None
    if size := _picture_size(book, model.encoding):
        page = drawn_page(names.PREDICT, empty_frames(size, ["new"]))
    else:
        label = [] if match_key(NAME) in map(match_key, model.inputs) else [NAME]
        page = copy_page(names.PREDICT, Grid.from_rows("", [[*label, *model.inputs]]), 0)
    return replace(page, handed_over=True)


def _rows(book: Book, other: Source | None, encoding: Encoding) -> Waiting:
    if (raw := _find_cases(book, other, encoding)) is None:
        return Waiting()
    if other is not None:  # Its cells must not pass for those of the workbook.
        sheet = other.name + f", {raw.place.sheet}" * (len(other.sheets()) > 1)
        raw = replace(raw, place=replace(raw.place, sheet=sheet))
    cases = _read(raw, encoding)
    return Waiting(len(raw.place.rows), marked(cases.findings), lambda _: cases, raw)


def _series(own: list[Asked], others: list[Asked]) -> Waiting:
    asked = [*own, *others]
    findings = marked(finding for line, _ in others for finding in line.findings)
    size = sum(len(rows) for _, rows in asked)
    return Waiting(size, findings, lambda model: forecast_cases(Forecaster.of(model), asked))


def _rows_after(grid: Grid | None, model: Forecaster, past: Timeline | None) -> list[Asked]:
    """Rows with some known targets are a series of their own. Others go on from the data."""
    headers = [*(each.name for each in model.drivers), *model.targets, model.time_column]
    if (raw := _find_rows(grid, list(filter(None, headers)))) is None:
        return []
    line = model.timeline(raw)
    if past is not None and np.isnan(line.values).all():
        line = continued(past, line)
    model.refuse_without_history(line)
    return [(line, np.arange(len(line.periods)))]


def _read(raw: RawTable, encoding: Encoding) -> NewCases:
    cases = read_new_cases(raw, encoding.inputs)
    is_drawn = isinstance(raw.place, PicturePlace)
    return replace(cases, names=raw.columns[-1].cells if is_drawn else names_in(raw, cases.inputs))


def _find_cases(book: Book, other: Source | None, encoding: Encoding) -> RawTable | None:
    """A model of pictures takes them drawn, or in a table under the names of their cells."""
    size = _picture_size(book, encoding)
    grid = book.predict_sheet if other is None else _sheet_of_cases(other, size)
    headers = set(map(match_key, grid.cells[:20].flat)) if size and grid else set()
    if size is None or any(field.name in headers for field in encoding.inputs):
        return _find_rows(grid, [field.name for field in encoding.inputs])
    grid = with_fills(other, grid) if other and grid else drawn_predict_sheet(book)
    raw = find_pictures(grid, size, may_be_none=True) if grid else None
    return raw if raw and len(raw.place.rows) else None


def _picture_size(book: Book, encoding: Encoding) -> Size | None:
    """The model knows it, unless Inputs chose only a part of each picture."""
    if (size := size_of([field.name for field in encoding.inputs])) is None:
        return None
    settings, _ = book.settings()
    return settings.get(PICTURE_SIZE, size) if INPUTS in settings else size


def _find_rows(grid: Grid | None, headers: Sequence[str]) -> RawTable | None:
    if grid is None:
        return None
    if len(grid.rows) < 2:  # Headers alone, whatever they say, ask for nothing.
        known = set(map(match_key, headers))
        cells = grid.cells.ravel().tolist()
        if known.isdisjoint(map(match_key, cells)) and any(type(c) in (int, float) for c in cells):
            raise NeurosheetError(
                f"{grid.sheet}: There is one row of values, with no headers. Insert a row above it "
                f"with {listing(map(quoted, headers))}."
            )
        return None
    raw = find_table(grid, headers)
    return raw if len(raw.place.rows) else None


def _sheet_of_cases(source: Source, size: Size | None) -> Grid:
    settings = Settings({PICTURE_SIZE: size} if size else {})
    return read_if_present(source, names.PREDICT) or data_grid(source, settings, is_data_file=True)


def marked(findings: Iterable[Finding]) -> list[Finding]:
    return [replace(each, found=ABOUT_NEW_CASES + each.found) for each in findings]
