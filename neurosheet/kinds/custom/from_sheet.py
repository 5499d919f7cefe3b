"""A wiring that is typed on a sheet. Its tables are found by their labels, in any order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, takewhile

from neurosheet.core.cells import Cell, Grid, address
from neurosheet.core.errors import NeurosheetError, closest, suggestion
from neurosheet.core.readers import as_text
from neurosheet.core.setting import label_key
from neurosheet.core.words import listing, quoted
from neurosheet.kinds.custom.draft import (
    FLAGS,
    GRIDS,
    LAYER_HEADERS,
    Draft,
    Typed,
    wiring_from,
    written_matrix,
)
from neurosheet.kinds.custom.wiring import Wiring

GROUPS, LAYERS, WEIGHTS = "Input groups", "Layers", "Weights"
_LABELS = (GROUPS, LAYERS, *GRIDS, WEIGHTS)
_TABLES = {label_key(label): label for label in _LABELS} | {"inputs": GROUPS, "layer": LAYERS}
_HEADERS = {label_key(header): header for header in LAYER_HEADERS} | {
    "neurons": "Size",
    "transferfcn": "Activation",
    "initfcn": "Initializer",
    "initialiser": "Initializer",
    "bias": "biasConnect",
    "target": "Targets",
}


@dataclass(frozen=True)
class _Row:
    sheet: str
    number: int
    left: int  # the column of the labels
    cells: dict[int, Cell]  # those that are filled, by how far right of the label they are

    def __getitem__(self, column: int) -> Typed:
        return Typed(self.cells.get(column), address(self.sheet, self.number, self.left + column))

    def run_from(self, column: int) -> list[Typed]:
        """Up to the first blank cell. Beyond that there is room for notes."""
        return [self[each] for each in takewhile(self.cells.__contains__, count(column))]


def wiring_from_grid(grid: Grid) -> Wiring:
    draft, tables = Draft(grid.sheet), _tables(grid)
    for row in tables.get(GROUPS, [])[1:]:
        if cells := row.run_from(1):
            draft.groups.append(
                (row[0], row[1]._replace(value=", ".join(as_text(c.value) for c in cells)))
            )
    head, *rows = tables[LAYERS]
    headers = dict(_layer_headers(head))
    for row in rows:
        if row.cells.keys() & headers.values():
            draft.layers.append((row[0], {header: row[n] for header, n in headers.items()}))
    for name in filter(tables.__contains__, GRIDS):
        draft.links[name] = list(_links(*tables[name]))
    for row in tables.get(WEIGHTS, [])[1:]:
        _add_weights(draft, row)
    return wiring_from(draft)


def _tables(grid: Grid) -> dict[str, list[_Row]]:
    """The rows of each table, its header first."""
    tables: dict[str, list[_Row]] = {}
    rows: list[_Row] = []
    for row in _rows(grid):
        label = as_text(row[0].value)
        if (name := _TABLES.get(label_key(label))) and (row.run_from(1) or name not in tables):
            if len(tables.get(name, ())) > 1:
                raise NeurosheetError(f"{row[0].place}: {name} is here twice. Keep one of the two.")
            rows = tables[name] = []
        elif len(label) > 8 and row.run_from(1) and (meant := closest(label, _LABELS, 0.85)):
            message = f'There is no table called {quoted(label)}. Did you mean "{meant}"?'
            raise NeurosheetError(f"{row[0].place}: {message}")
        elif label_key(label) in map(label_key, FLAGS) and row.run_from(1):
            message = f"{label} is a column of the table {LAYERS}. Enter its flags there."
            raise NeurosheetError(f"{row[0].place}: {message}")
        rows.append(row)
    return tables


def _rows(grid: Grid) -> Iterator[_Row]:
    columns = grid.columns.tolist()
    has_label = (
        column
        for column, cells in zip(columns, grid.cells.T, strict=True)
        if any(isinstance(cell, str) and _TABLES.get(label_key(cell)) == LAYERS for cell in cells)
    )
    if (left := next(has_label, None)) is None:
        raise NeurosheetError(
            f"{grid.sheet}: The table {LAYERS} is missing. Put its label back, or rename this "
            "sheet, and training will make a new one to start from."
        )
    for number, cells in zip(grid.rows.tolist(), grid.cells, strict=True):
        pairs = zip(columns, cells, strict=True)
        filled = {n - left: cell for n, cell in pairs if cell is not None and str(cell).strip()}
        yield _Row(grid.sheet, number, left, filled)


def _layer_headers(head: _Row) -> Iterator[tuple[str, int]]:
    for n, cell in enumerate(head.run_from(1), start=1):
        if header := _HEADERS.get(label_key(as_text(cell.value))):
            yield header, n
        elif not label_key(as_text(cell.value)).startswith(("note", "comment")):
            fix = suggestion(as_text(cell.value), LAYER_HEADERS)
            fix = fix or f" Enter {listing([*LAYER_HEADERS, 'Notes'], 'or')}."
            raise NeurosheetError(f"{cell.place}: A layer has no {quoted(cell.value)}.{fix}")


def _links(head: _Row, *rows: _Row) -> Iterator[tuple[Typed, Typed, Typed]]:
    """A row or a column that has no label stands for the one of its number."""
    for k, row in enumerate(rows, start=1):
        for n, cell in row.cells.items():
            if n > 0 and (n in head.cells or as_text(cell) == "1"):
                to, source = row.cells.get(0, k), head.cells.get(n, n)
                yield Typed(to, row[0].place), Typed(source, head[n].place), row[n]


def _add_weights(draft: Draft, row: _Row) -> None:
    cells = row.run_from(2)
    values = written_matrix(cells[0]) if len(cells) == 1 else [cells] * bool(cells)
    if row[0].value is not None and (values or row[1].value is not None):
        draft.parts.append((row[0], row[1], values))
    elif row[1].value is not None or (values and not draft.parts):
        raise NeurosheetError(
            f"{row[0].place}: The cell is blank. Enter which weights this row is about, such as "
            "b{1}. The further rows of a matrix have no name and no Learn flag."
        )
    elif values:
        draft.parts[-1][2].extend(values)
