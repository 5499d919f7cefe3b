"""`new` and `demo`: a workbook to start from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.resources import as_file, files
from itertools import count
from pathlib import Path

from neurosheet.actions.book import Book, open_book
from neurosheet.actions.cases import cells_in
from neurosheet.actions.copies import data_page, refuse_if_too_large_to_copy
from neurosheet.core.cells import Grid
from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.page import Page
from neurosheet.core.setting import Entry, Settings
from neurosheet.core.words import listing, match_key, quoted
from neurosheet.data.reading import find_cases, looks_drawn, read_table
from neurosheet.data.roles import assign_roles
from neurosheet.data.series.settings import is_series
from neurosheet.data.settings import DATA_SHEET, PICTURE_SIZE
from neurosheet.data.table import RawTable, Table
from neurosheet.data.targetless import Purpose, prepare_without_targets
from neurosheet.hosts.files import open_source
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.hosts.xlsx.starter import StartedFrom
from neurosheet.kinds.settings import clashes, config_for, kind_of
from neurosheet.sheets import names
from neurosheet.sheets.copy import copy_page
from neurosheet.sheets.drawn import drawn_page, empty_frames

_DEMO = "concrete.xlsx"


def new(path: Path, template: str, data: Path | None, overrides: Sequence[Entry]) -> None:
    host = _new_host(path)
    host.check_writable()
    starter = _template(template)
    settings, problems = starter.settings(overrides)
    raise_together([*problems, *clashes(settings)])
    grid = cells_in(open_source(data), settings) if data else _example(starter, settings)
    refuse_if_too_large_to_copy(grid, str(data))
    if PICTURE_SIZE not in settings and looks_drawn(grid):
        raise NeurosheetError(
            f"{data} looks like pictures, each under its name. Give their rows x columns, "
            'such as --set "Picture size=7 x 5".'
        )
    present = [sheet.name for sheet in host.sheets()]
    if DATA_SHEET in settings and not _can_keep_name(grid.sheet, present):
        named = settings.entries[DATA_SHEET]
        settings, _ = starter.settings(entry for entry in overrides if entry != named)
    own = [] if data else list(settings.own_pages().values())  # They name the template's columns.
    host.write([*starter_pages(grid, settings), *own], show=present[0] if present else names.CONFIG)


def _example(starter: Book, settings: Settings) -> Grid:
    size = settings.given(PICTURE_SIZE)
    return empty_frames(size, ["first", "second"]) if size else starter.host.read(names.DATA)


def _new_host(path: Path) -> XlsxHost:
    if path.suffix.lower() == ".xlsx":
        return XlsxHost.blank(path)
    if path.suffix.lower() == ".xlsm":
        with as_file(files("neurosheet_templates") / "buttons.xlsm") as buttons:
            return StartedFrom(buttons, path)
    raise NeurosheetError(
        f"{path.name}: The name of a new workbook must end in .xlsx, or in .xlsm for one with "
        "buttons."
    )


def _can_keep_name(sheet: str, present: Sequence[str]) -> bool:
    """If not, the copy is called Data. xlwings takes a sheet called *.py for a program."""
    taken = map(match_key, [*present, names.CONFIG, names.PREDICT])
    return match_key(sheet) not in taken and not sheet.endswith(".py")


def starter_pages(grid: Grid, settings: Settings, to_predict: Grid | None = None) -> list[Page]:
    """Config, the data, and a Predict sheet that has the inputs' headers."""
    name = grid.sheet if DATA_SHEET in settings and grid.sheet else names.DATA
    if size := settings.given(PICTURE_SIZE):
        if grid.fills is None:  # Pictures whose colours cannot be read would be lost in the copy.
            find_cases(grid, settings)
        new_cases = to_predict or empty_frames(size, ["new"])
        pages = [drawn_page(name, grid), drawn_page(names.PREDICT, new_cases)]
    else:
        raw = find_cases(grid, settings)
        table = read_table(raw, settings)
        pages = [data_page(name, grid, table)]
        # Data that needs mending is best mended in the new workbook, so it is not refused here.
        with suppress(NeurosheetError):
            if not is_series(settings):  # Its new cases are rows at the end of the data.
                headers = Grid.from_rows("", [_input_names(raw, table, settings)])
                pages.append(copy_page(names.PREDICT, to_predict or headers, 0))
    pages.insert(0, config_for(names.CONFIG, settings))
    return [replace(page, handed_over=True) for page in pages]


def _input_names(raw: RawTable, table: Table, settings: Settings) -> list[str]:
    """Without splitting the rows, which takes time and is refused while there are too few."""
    kind = kind_of(settings)
    if (purpose := kind.purpose(settings)) is Purpose.PREDICTING:
        inputs = assign_roles(table, settings, kind.keeps_constants).inputs
    else:
        inputs = prepare_without_targets(raw, table, settings, purpose, None).data.inputs
    return [column.name for column in inputs]


def copy_demo(folder: Path) -> Path:
    """Copy the example workbook into the folder, under a name that no file has yet."""
    content = (files("neurosheet_workbooks") / _DEMO).read_bytes()
    paths = (folder / _DEMO.replace(".", f" {n}." if n > 1 else ".") for n in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not path.exists())
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        message = f"The demo cannot be put in {folder}: {error.strerror}. Name another folder."
        raise NeurosheetError(message) from None
    return path


def _template(name: str) -> Book:
    templates = {
        file.name.removesuffix(".xlsx"): file
        for file in files("neurosheet_templates").iterdir()
        if file.name.endswith(".xlsx")
    }
    if name.casefold() not in templates:
        known = listing(sorted(templates), "or")
        raise NeurosheetError(f"There is no template called {quoted(name)}. Choose {known}.")
    with as_file(templates[name.casefold()]) as path:
        return open_book(path)
