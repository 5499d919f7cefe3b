"""A workbook whose result sheets can be had as pages again, whichever program saved it last."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from pathlib import Path

from neurosheet.core.cells import Area, Cell, Grid
from neurosheet.core.page import Block, Page, Style
from neurosheet.hosts.marks.areas import bounds, parse_area
from neurosheet.hosts.marks.ownership import our_areas
from neurosheet.hosts.package import Element
from neurosheet.hosts.read_back.charts import read_charts
from neurosheet.hosts.read_back.looks import read_shadings, read_styles, read_widths
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.hosts.xlsx.elements import find_all, whole_number

Cells = dict[tuple[int, int], Cell]


class ReadBackHost(XlsxHost):
    """Only the sheets that are asked for are opened, so the size of the data does not matter."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._cells = cache(lambda sheet: _by_place(self.read(sheet)))

    def page(self, sheet: str) -> Page:
        """Our charts on a sheet of ours, and those of our cells that are printed.

        Each cell is a block of its own. What the user has added is left out.
        """
        with self._damage_explained():
            package, marker = self._snapshot.package, self._snapshot.markers[sheet]
            part = package.sheet_parts()[sheet]
            root, areas = package.xml(part), our_areas(marker, lambda: self.read(sheet))
            printed = bounds(marker.areas("print") or areas)
            widths = read_widths(root, max(printed.right, bounds(areas).right) + 1)
            charts = read_charts(package, part, marker.details("chart"), widths)
            names = (each.name_cell for chart in charts for each in chart.series)
            behind_charts = set(map(_corner, filter(None, names)))
            blocks = self._blocks(sheet, root, areas, printed)
            return Page(
                sheet,
                [block for block in blocks if (block.top, block.left) not in behind_charts],
                charts,
                read_shadings(root),
                widths=widths,
                print_area=printed,
            )

    def values(self, area: Area) -> list[Cell]:
        """What stands in an area that a chart points at, row after row."""
        is_there = any(sheet.name == area.sheet for sheet in self.sheets())
        cells = self._cells(area.sheet) if is_there else {}
        return [cells.get(place) for place in _places(area, area.bottom)]

    @cached_property
    def _styles(self) -> dict[int, Style]:
        package = self._snapshot.package
        part = package.related(package.workbook_part, "styles")
        return read_styles(package.xml(part)) if part else {}

    def _blocks(
        self, sheet: str, root: Element, areas: list[Area], printed: Area
    ) -> Iterator[Block]:
        looks = {
            _corner(parse_area(cell.get("r", "A1"))): self._styles.get(whole_number(cell, "s"))
            for cell in find_all(root, "sheetData/row/c")
        }
        merged = [parse_area(each.get("ref", "A1")) for each in find_all(root, "*/mergeCell")]
        spans = {_corner(area): area.right - area.left + 1 for area in merged}
        covered = {each for area in merged for each in _places(area, printed.bottom)} - set(spans)
        ours = {each for area in areas for each in _places(area, printed.bottom)} - covered
        for place in sorted(each for each in ours if each[1] <= printed.right):
            value, look = self._cells(sheet).get(place), looks.get(place) or Style()
            yield Block(*place, [[value]], [look], spans.get(place, 1))


def _corner(area: Area) -> tuple[int, int]:
    return area.top, area.left


def _places(area: Area, last_row: int) -> Iterator[tuple[int, int]]:
    rows = range(area.top, min(area.bottom, last_row) + 1)
    return product(rows, range(area.left, area.right + 1))


def _by_place(grid: Grid) -> Cells:
    places = product(grid.rows.tolist(), grid.columns.tolist())
    return dict(zip(places, grid.cells.ravel().tolist(), strict=True))
