"""A workbook that is open in Calc."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

from neurosheet.core.cells import Area, Fills, Grid
from neurosheet.core.form import Field
from neurosheet.core.limits import SHEET_COLUMNS, SHEET_ROWS
from neurosheet.core.page import Page
from neurosheet.hosts.calc.cells import Cells, corners
from neurosheet.hosts.calc.formulas import to_us
from neurosheet.hosts.calc.grids import grid_of
from neurosheet.hosts.calc.pages import Json, page_json
from neurosheet.hosts.calc.pipe import Pipe
from neurosheet.hosts.chart_rules import chart_name, our_charts
from neurosheet.hosts.files.fills import fills_of
from neurosheet.hosts.live import Drawing, OpenSheet
from neurosheet.hosts.live.offered import blocks_to_write
from neurosheet.hosts.marks.marker import NAME_PREFIX, chart_key_from


class Calc:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe = pipe
        about = pipe.ask("workbook")
        self.name: str = about["name"]
        self.identity: str = about["identity"]
        self._day_zero = datetime.datetime(*about["day_zero"])

    def path(self) -> Path | None:
        return Path(path) if (path := self._pipe.ask("workbook")["path"]) else None

    @property
    def is_read_only(self) -> bool:
        return bool(self._pipe.ask("workbook")["read_only"])

    @property
    def is_structure_protected(self) -> bool:
        return bool(self._pipe.ask("workbook")["protected"])

    def sheets(self) -> Sequence[OpenSheet]:
        return [
            OpenSheet(**sheet | {"names": {k: to_us(v) for k, v in sheet["names"].items()}})
            for sheet in self._pipe.ask("sheets")
        ]

    def read(self, sheet: str) -> Grid:
        return grid_of(sheet, self._pipe.ask("read", name=sheet), self._day_zero)

    def fills(self, sheet: str) -> Fills:
        colored = self._pipe.ask("fills", name=sheet)
        return fills_of(sheet, ((Area(*area), color) for area, color in colored))

    def filled_outside(self, sheet: str, areas: Sequence[Area]) -> Mapping[tuple[int, int], str]:
        filled = self._pipe.ask("filled", name=sheet, areas=corners(_outside(areas)))
        return {(row, column): to_us(formula[1:]) for row, column, formula in filled}

    def draw(self, drawings: Sequence[Drawing], show: str | None) -> None:
        self._pipe.ask("draw", pages=self._pages(drawings), show=show)

    def set_fallback(self, drawings: Sequence[Drawing]) -> None:
        self._pipe.ask("set_fallback", pages=self._pages(drawings))

    def refresh(self, page: Page) -> None:
        self._pipe.ask("write", name=page.name, page=Cells(page.blocks, self._day_zero).json())

    def wants_stop(self) -> bool:
        return self._pipe.is_told_to_stop

    def show_status(self, text: str) -> None:
        self._pipe.ask("status", text=text)

    def tell(self, message: str, is_error: bool, cell: Area | None = None) -> None:
        place = {"sheet": cell.sheet, "area": corners([cell])[0]} if cell else {}
        self._pipe.ask("tell", message=message, is_error=is_error, **place)

    def ask(self, title: str, fields: Sequence[Field]) -> Sequence[str] | None:
        texts: list[str] | None = self._pipe.ask("ask", title=title, fields=[*map(asdict, fields)])
        return texts

    def enter(self, page: Page) -> None:
        self.refresh(page)

    def _pages(self, drawings: Sequence[Drawing]) -> list[Json]:
        names = {sheet.name: sheet.names for sheet in self.sheets()}
        return [self._page(each, names.get(each.page.name, {})) for each in drawings]

    def _page(self, drawing: Drawing, names: Mapping[str, str]) -> Json:
        page, old = drawing.page, drawing.old
        is_shared = old and any(block.offered for block in page.blocks)
        typed = self.filled_outside(page.name, drawing.old_cells) if is_shared else {}
        described = page_json(drawing, Cells(blocks_to_write(page, set(typed)), self._day_zero))
        described["old"] |= {
            "names": [name for name in names if name.startswith(NAME_PREFIX)],
            "charts": self._charts(page.name, old.details("chart")) if old else [],
        }
        return described

    def _charts(self, sheet: str, keys: Sequence[str]) -> list[str]:
        """Calc's identifiers of our charts."""
        if not keys:
            return []
        charts = self._pipe.ask("charts", name=sheet, known=[*map(chart_name, keys)])
        named = ((chart["name"], chart) for chart in charts)
        return [chart["id"] for chart in our_charts(keys, named, _key)]


def _key(chart: Json) -> str:
    return chart_key_from(chart.get("titles", ()), chart.get("series", 0))


def _outside(areas: Sequence[Area]) -> Iterator[Area]:
    """The rest of the sheet, in bands of rows."""
    edges = {0, SHEET_ROWS, *(edge for area in areas for edge in (area.top, area.bottom + 1))}
    for top, end in pairwise(sorted(edges)):
        crossing = sorted(
            (each.left, each.right) for each in areas if each.top <= top <= each.bottom
        )
        free = 0
        for left, right in [*crossing, (SHEET_COLUMNS, SHEET_COLUMNS)]:
            if free < left:
                yield Area(top, free, end - 1, left - 1)
            free = max(free, right + 1)
