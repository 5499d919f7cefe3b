"""The host for a workbook that is open in a spreadsheet program.

It marks its sheets just as the file host does, so either can take over from the other.
"""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from neurosheet.core.cells import Area
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.form import Form
from neurosheet.core.host import SheetInfo
from neurosheet.core.page import Page
from neurosheet.hosts.legends import with_name_cells
from neurosheet.hosts.live.program import Drawing, OpenSheet, Program
from neurosheet.hosts.marks.areas import check_fits
from neurosheet.hosts.marks.marker import (
    Marker,
    key_of_chart,
    marker_names,
    name_taken,
    read_marker,
)
from neurosheet.hosts.marks.ownership import our_areas


class OpenWorkbook:
    """Nothing is remembered between calls, because the user may edit the workbook at any time."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.form = program if isinstance(program, Form) else None
        self.name, self.identity, self.path = program.name, program.identity, program.path
        self.read, self.fills, self.refresh = program.read, program.fills, program.refresh
        self.show_status, self.tell = program.show_status, program.tell
        self.wants_stop = program.wants_stop

    def sheets(self) -> Sequence[SheetInfo]:
        return [
            SheetInfo(
                sheet.name,
                sheet.has_cells,
                sheet.hidden,
                bool(marker),
                marker.stamp if marker else "",
            )
            for sheet, marker in self._marked()
        ]

    def foreign_cells(self, sheet: str) -> Sequence[tuple[int, int]]:
        return sorted(self._foreign(sheet))

    def foreign_formulas(self, sheet: str) -> Mapping[tuple[int, int], str]:
        return {cell: formula for cell, formula in self._foreign(sheet).items() if formula}

    def check_writable(self) -> None:
        if self.program.is_read_only:
            raise NeurosheetError(
                f"{self.name} is read-only. Allow editing, or save it under another name, "
                "then try again."
            )
        if self.program.is_structure_protected:
            raise NeurosheetError(
                f"The structure of {self.name} is protected, so no sheet can be added to it. "
                "Turn that protection off, then try again."
            )
        for sheet, marker in self._marked():
            if marker and sheet.protected:
                raise NeurosheetError(
                    f'The sheet "{sheet.name}" is protected, and the results go there. '
                    "Turn its protection off, then try again."
                )

    def write(self, pages: Sequence[Page], show: str | None = None) -> None:
        self.check_writable()
        self.program.draw(self._drawings(pages), show)

    def set_fallback(self, page: Page) -> None:
        """Have the program draw this page if the process ends before its next `write`."""
        self.program.set_fallback(self._drawings([page]))

    def filled(self, sheet: str) -> Mapping[tuple[int, int], str]:
        return self.program.filled_outside(sheet, ())

    def enter(self, page: Page) -> None:
        self.check_writable()
        check_fits(page)
        if any(sheet.protected for sheet in self.program.sheets() if sheet.name == page.name):
            raise NeurosheetError(
                f'The sheet "{page.name}" is protected. Turn its protection off, then try again.'
            )
        self.program.enter(page)

    def _drawings(self, pages: Sequence[Page]) -> list[Drawing]:
        markers = {sheet.name.casefold(): marker for sheet, marker in self._marked()}
        drawings = []
        for n, given in enumerate(pages):
            page = with_name_cells(given, partial(self.foreign_cells, given.name))
            check_fits(page)
            old = markers.get(page.name.casefold())
            if old is None and page.name.casefold() in markers:
                raise name_taken(page.name)
            keys = list(map(key_of_chart, page.charts))
            old_cells = self._our_areas(page.name, old) if old else []
            # Log is there from the first epoch on, and the tabs must still come in order.
            later = (each.name for each in pages[n + 1 :] if each.name.casefold() in markers)
            names = marker_names(page, keys)
            drawings.append(Drawing(page, old, old_cells, keys, names, next(later, None)))
        return drawings

    def _foreign(self, sheet: str) -> Mapping[tuple[int, int], str]:
        marker = next((marker for each, marker in self._marked() if each.name == sheet), None)
        return self.program.filled_outside(sheet, self._our_areas(sheet, marker)) if marker else {}

    def _marked(self) -> list[tuple[OpenSheet, Marker | None]]:
        return [(sheet, read_marker(sheet.name, sheet.names)) for sheet in self.program.sheets()]

    def _our_areas(self, sheet: str, marker: Marker) -> list[Area]:
        return our_areas(marker, cache(lambda: self.program.read(sheet)))
