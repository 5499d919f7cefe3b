"""The Runs sheet: a row for each training.

Unlike our other sheets it is history, and people sort it, prune it and write in it. So every row
and column is drawn again just where it now stands, which keeps a note beside its run.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, product

import numpy as np

from neurosheet.core.cells import Area, Cell, Grid
from neurosheet.core.page import Block, Page, Style
from neurosheet.core.stretches import stretches
from neurosheet.model.run import Run, differing, groups
from neurosheet.sheets import runs_row as cells
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow
from neurosheet.sheets.runs_row import Row

_WORDS = replace(style.SPACED_TEXT, wrap=True)
_QUIET = replace(_WORDS, size=10, color=style.GREY)
_COLUMNS: dict[str, tuple[float, Style]] = {
    cells.NUMBER: (7, replace(style.ROW_NUMBER, bold=True, align="center")),
    cells.WHEN: (18, replace(style.TEXT, number_format="yyyy-mm-dd hh:mm")),
    cells.DIFFERING: (38, replace(_WORDS, bold=True, color=style.NAVY, fill=style.PALE)),
    cells.GROUP: (14, style.SPACED_TEXT),
    cells.SCORE: (20, _WORDS),
    cells.TRAINING: (12, style.NUMBER),
    cells.VALIDATION: (13, style.NUMBER),
    cells.TEST: (11, style.NUMBER),
    cells.EPOCHS: (10, style.WHOLE),
    cells.STOP: (15, _WORDS),
    cells.NOTE: (26, _WORDS),  # Only its header is ours.
    cells.SHARED: (44, _QUIET),
    cells.DATA_FROM: (20, _QUIET),
    cells.ID: (14, _QUIET),
    cells.FINGERPRINT: (36, _QUIET),
}
_TALLEST = 90  # points


@dataclass(frozen=True)
class RunsTable:
    """The table as it stands on the sheet."""

    top: int | None = 0  # the row of the headers; None if there is no room for them
    columns: dict[str, int] = field(default_factory=lambda: dict(zip(_COLUMNS, count())))
    rows: dict[int, Row] = field(default_factory=dict)  # ours, by their row on the sheet
    taken: Collection[int] = ()  # the rows with anything in the table's columns
    foreign: Collection[tuple[int, int]] = ()

    @property
    def runs(self) -> dict[int, Run]:
        return {at: run for at, row in self.rows.items() if (run := cells.run_in(row))}

    def with_run(self, run: Run) -> "RunsTable":
        last = max([self.top or 0, *self.rows])
        free = next(at for at in count(last + 1) if at not in self.taken)
        return replace(
            self, rows=self.rows | {free: cells.row_of(run) | cells.comparison(run, (), "")}
        )

    def without(self, ids: Collection[str]) -> "RunsTable":
        """Their rows are left empty, since to close the gap would part other rows from notes."""
        gone = {at for at, run in self.runs.items() if run.id in ids}
        return replace(self, rows={at: row for at, row in self.rows.items() if at not in gone})


def read_runs(grid: Grid | None, foreign: Collection[tuple[int, int]]) -> RunsTable:
    if grid is None or not grid.cells.size:
        return RunsTable(foreign=foreign, taken={at for at, _ in foreign})
    foreign, used = set(foreign), grid.columns.tolist()
    lines = {
        at: dict(zip(used, line, strict=True))
        for at, line in zip(grid.rows.tolist(), grid.cells.tolist(), strict=True)
    }
    top = next((at for at, line in lines.items() if _is_header(line.values())), None)
    last = max([*used, *(column for _, column in foreign)])
    columns = RunsTable().columns if top is None else _columns(lines[top], top, foreign, last)
    rows, inside = {}, set(columns.values())
    taken = {at for at, column in foreign if column in inside}
    for at, line in lines.items():
        row = {header: line.get(n) for header, n in columns.items() if header != cells.NOTE}
        if at == top or all(cell is None for cell in row.values()):
            continue
        if cells.run_in(row) or foreign.isdisjoint((at, columns[header]) for header in row):
            rows[at] = row
    if top is None and 0 not in taken | rows.keys():
        top = 0
    return RunsTable(top, columns, rows, taken, foreign)


def _is_header(line: Iterable[Cell]) -> bool:
    return len(_COLUMNS.keys() & set(line)) >= 3


def _columns(
    headers: dict[int, Cell], top: int, foreign: Collection[tuple[int, int]], last: int
) -> dict[str, int]:
    """Where each column is now. One that was deleted comes back to the right of everything."""
    found = {header: n for n, header in reversed(headers.items()) if header in _COLUMNS}
    columns, previous, spare = {}, -1, count(last + 1)
    for header in _COLUMNS:
        place = found.get(header, previous + 1)
        is_renamed = place not in found.values() and (top, place) not in foreign
        if header in found or (is_renamed and place <= last):
            columns[header] = previous = place
        else:
            columns[header] = next(spare)
    return columns


def runs_page(name: str, table: RunsTable) -> Page:
    runs = table.runs
    labels, letters = differing(list(runs.values())), groups(list(runs.values()))
    rows = table.rows | {
        at: table.rows[at] | cells.comparison(run, labels, letters[run.id])
        for at, run in runs.items()
    }
    flow = Flow(name, [])
    flow.page.widths = {table.columns[header]: width for header, (width, _) in _COLUMNS.items()}
    looks = {header: look for header, (_, look) in _COLUMNS.items()}
    looks |= dict.fromkeys(cells.SCORES, score_style(runs.values()))
    ours = {header: n for header, n in table.columns.items() if header != cells.NOTE}
    flow.page.blocks += _blocks(rows, ours, looks)
    for at, row in rows.items():
        wrapped = (header for header in ours if looks[header].wrap and row.get(header))
        heights = (
            flow.height_of(str(row[each])[:400], looks[each], ours[each]) for each in wrapped
        )
        flow.page.heights[at] = min(max(heights, default=15), _TALLEST) + 5
    # After rows were moved or pasted, some of ours may pass for the user's.
    drawn = set(product(rows, ours.values()))
    if (top := table.top) is not None:
        headers: Row = {header: header for header in _COLUMNS}
        over = {header: style.header_over(look) for header, look in looks.items()}
        flow.page.blocks += _blocks({top: headers}, table.columns, over)
        drawn |= set(product([top], table.columns.values()))
        places = table.columns.values()
        flow.page.filter = Area(top, min(places), max([top, *rows]), max(places))
        flow.page.print_area = replace(flow.page.filter, right=table.columns[cells.NOTE])
        flow.page.heights[top] = 35
        flow.page.frozen = (top + 1 if top < 5 else 0, 1)
    return replace(flow.page, erased=drawn.intersection(table.foreign), landscape=True)


def _blocks(
    rows: dict[int, Row], columns: dict[str, int], looks: dict[str, Style]
) -> Iterator[Block]:
    header_at = {n: header for header, n in columns.items()}
    for down, across in product(stretches(rows), stretches(header_at)):
        headers = [header_at[n] for n in across]
        values = [[rows[at].get(header) for at in down] for header in headers]
        yield Block(down[0], across[0], values, [looks[header] for header in headers])


def score_style(runs: Collection[Run]) -> Style:
    if all(run.score.startswith("Accuracy") for run in runs):
        return style.PERCENT
    scores = (score for run in runs for score in (run.training, run.validation, run.test))
    sizes = [abs(score) for score in scores if score]
    return style.number_like(np.array([np.median(sizes) if sizes else 0.0]))
