"""Which sheet holds the data, and in what form."""

from collections.abc import Sequence
from dataclasses import replace

from neurosheet.core.cells import Grid
from neurosheet.core.errors import NeurosheetError, suggestion
from neurosheet.core.host import Source
from neurosheet.core.setting import Settings
from neurosheet.core.words import listing, match_key, quoted
from neurosheet.data.reading.cell import MEASURES
from neurosheet.data.reading.frames import Canvas
from neurosheet.data.reading.layout import find_table
from neurosheet.data.reading.pictures import find_pictures
from neurosheet.data.reading.scan import evenly_spaced, scan_cells
from neurosheet.data.settings import DATA_SHEET, PICTURE_SIZE
from neurosheet.data.table import RawTable


def find_cases(grid: Grid, settings: Settings) -> RawTable:
    """The sheet's table; or its pictures, for which the grid must be `with_fills`."""
    size = settings.given(PICTURE_SIZE)
    return find_pictures(grid, size) if size else find_table(grid)


def with_fills(source: Source, grid: Grid) -> Grid:
    return replace(grid, fills=source.fills(grid.sheet))


def choose_data_sheet(source: Source, candidates: Sequence[str], settings: Settings) -> Grid:
    """The sheet that `Data sheet` names, else Data, else the one candidate that holds a table."""
    sheets = [sheet for sheet in source.sheets() if sheet.has_cells]
    if (wanted := settings.given(DATA_SHEET)) is not None:
        names = [sheet.name for sheet in sheets if not sheet.ours]
        if name := _find(wanted, names):
            return source.read(name)
        fix = suggestion(wanted, names) or f" Enter {_choices(candidates or names, 'or')}."
        raise settings.error(DATA_SHEET, f"There is no data sheet called {quoted(wanted)}.{fix}")
    if name := _find("Data", candidates) or (candidates[0] if len(candidates) == 1 else None):
        return source.read(name)

    hidden = {sheet.name for sheet in sheets if sheet.hidden}
    grids = [source.read(sheet.name) for sheet in sheets if sheet.name in candidates]
    grids = [grid for grid in grids if grid.cells.size]
    if len(grids) > 1:
        if size := settings.given(PICTURE_SIZE):
            grids = [g for g in grids if Canvas(with_fills(source, g), size).names()] or grids
        else:
            grids = _most_plausible(grids)
        grids = [grid for grid in grids if grid.sheet not in hidden] or grids
    if len(grids) == 1:
        return grids[0]
    if not grids:
        raise NeurosheetError(
            f"No sheet of {source.name} holds a table. "
            "Put a header row, and one case a row below it, on a sheet called Data. "
            "For pictures, set Picture size."
        )
    message = f"The sheets {_choices([grid.sheet for grid in grids], 'and')} each hold a table."
    raise settings.error(DATA_SHEET, f"{message} Set Data sheet to the one to learn from.")


def _find(wanted: str, names: Sequence[str]) -> str | None:
    matches = (name for name in names if match_key(name) == match_key(wanted))
    return wanted if wanted in names else next(matches, None)


def _choices(names: Sequence[str], conjunction: str) -> str:
    return listing(map(quoted, names), conjunction, most=20)


def _most_plausible(grids: Sequence[Grid]) -> list[Grid]:
    """A short table of words beside a longer table of numbers only describes it."""
    shapes = [_shape(grid) for grid in grids]
    longest = max((cases for cases, has_measures in shapes if has_measures), default=0)
    return [
        grid
        for grid, (cases, has_measures) in zip(grids, shapes, strict=True)
        if cases >= 2 and (has_measures or cases >= min(longest, 100))
    ]


def _shape(grid: Grid) -> tuple[int, bool]:
    """How many cases a sheet holds, and whether it has a column that is not words."""
    try:
        table = find_table(grid)
    except NeurosheetError:
        return 0, False
    size = len(table.place.rows)
    scans = [scan_cells(column.cells[evenly_spaced(size, 50)]) for column in table.columns[:100]]
    if sum(scan.sorts.any() for scan in scans) < 2:
        return 0, False
    return size, any(scan.holds(*MEASURES).mean() > 0.5 for scan in scans)
