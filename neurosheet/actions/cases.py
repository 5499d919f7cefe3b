"""A workbook's cases, whether they stand in a table or are drawn as pictures."""

from neurosheet.actions.book import CONFIG_NAMES, Book, own_sheet_names, read_if_present
from neurosheet.core.cells import Grid
from neurosheet.core.host import Source
from neurosheet.core.setting import Settings
from neurosheet.core.words import match_key
from neurosheet.data.reading import choose_data_sheet, find_cases, with_fills
from neurosheet.data.settings import PICTURE_SIZE
from neurosheet.data.table import RawTable
from neurosheet.kinds.settings import SETTINGS
from neurosheet.sheets import names


def data_grid(source: Source, settings: Settings, is_data_file: bool = False) -> Grid:
    """The sheet with the cases. Config's Data sheet does not bind a --data file with one sheet."""
    sheets = [
        each.name for each in source.sheets() if each.has_cells and not names.holds_results(each)
    ]
    if is_data_file and len(sheets) == 1:
        return source.read(sheets[0])
    reserved = {match_key(name) for name in (*CONFIG_NAMES, names.PREDICT, names.SWEEP)}
    candidates = [name for name in sheets if match_key(name) not in reserved]
    taken = {match_key(name) for each in SETTINGS for name in own_sheet_names(settings, each)}
    others = [name for name in candidates if match_key(name) not in taken]
    return choose_data_sheet(source, others or candidates, settings)


def cells_in(source: Source, settings: Settings, is_data_file: bool = False) -> Grid:
    """That sheet, with its colours if it holds pictures."""
    grid = data_grid(source, settings, is_data_file)
    return with_fills(source, grid) if PICTURE_SIZE in settings else grid


def data_cells(book: Book, settings: Settings) -> Grid:
    return cells_in(book.data_source, settings, is_data_file=book.other_data is not None)


def data_cases(book: Book, settings: Settings) -> RawTable:
    return find_cases(data_cells(book, settings), settings)


def drawn_predict_sheet(book: Book) -> Grid | None:
    """The Predict sheet with its colours, which may be all that it has."""
    for source in book.sources:
        grid = read_if_present(source, names.PREDICT)
        if grid and ((grid := with_fills(source, grid)).cells.size or grid.fills):
            return grid
    return None
