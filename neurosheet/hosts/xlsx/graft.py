"""Puts pages into a workbook: each becomes a new sheet, or is merged into its old one."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from neurosheet.core.cells import Area
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Page, Style
from neurosheet.hosts.marks.areas import (
    bounds,
    check_fits,
    full_reference,
    parse_area,
    reference,
    touches,
)
from neurosheet.hosts.marks.marker import NAME_PREFIX, Marker, marker_names, name_taken, read_marker
from neurosheet.hosts.package import Element, parse_xml, unescape
from neurosheet.hosts.xlsx.chart_content import chart_key, fill_chart, values_in
from neurosheet.hosts.xlsx.drawing import add_chart, charts_on, remove_charts
from neurosheet.hosts.xlsx.elements import (
    MAIN,
    RELATIONSHIPS,
    find_all,
    namespace_of,
    remove,
    section,
    serialize,
)
from neurosheet.hosts.xlsx.frame import SHEET_ORDER, deselect, refit, set_filter
from neurosheet.hosts.xlsx.old_cells import OldSheet
from neurosheet.hosts.xlsx.rows import rows_xml
from neurosheet.hosts.xlsx.scratch import Scratch
from neurosheet.hosts.xlsx.styles import StyleSheet
from neurosheet.hosts.xlsx.values import CellWriter
from neurosheet.hosts.xlsx.workbook import Workbook

_EMPTY_SHEET = f'<worksheet xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"/>'
_PRINT_AREA, _FILTER_AREA = "_xlnm.Print_Area", "_xlnm._FilterDatabase"


def graft(
    book: Workbook, pages: Sequence[Page], show: str | None, old_sheet: Callable[[str], OldSheet]
) -> None:
    """Change the draft of `book`. `old_sheet` reads a sheet of ours as it is in the file."""
    is_shown = show is not None and book.can_show(show, [page.name for page in pages])
    scratch, styles = Scratch(pages, book.draft), StyleSheet(book.draft)
    from_1904 = book.counts_from_1904

    @cache
    def writer_for(style: Style) -> CellWriter:
        return CellWriter(style, styles.number, from_1904)

    for page, scratch_part in zip(pages, scratch.sheet_parts().values(), strict=True):
        sheet = _Sheet(book, page, old_sheet)
        refit(sheet.frame, scratch.xml(scratch_part), page, sheet.marker)
        sheet.set_filter()
        sheet.set_print_area()
        sheet.mark(sheet.set_charts(charts_on(scratch, scratch_part), pages))
        if is_shown:
            deselect(sheet.frame)
        book.draft.stream(sheet.part, sheet.xml(writer_for))
    if is_shown and show in book.sheet_names():
        book.show(show)


class _Sheet:
    def __init__(self, book: Workbook, page: Page, old_sheet: Callable[[str], OldSheet]) -> None:
        self._book, self._draft, self._page = book, book.draft, page
        self._blocks = [block.area for block in page.blocks]
        check_fits(page)
        if page.name.casefold() in map(str.casefold, book.sheet_names()):
            self.marker = self._old_marker()
            self.part, self._old = self._draft.sheet_parts()[page.name], old_sheet(page.name)
            book.recalculate_on_load()
        else:
            self.marker, self.part = Marker(), book.add_sheet(page.name)
            self._old = OldSheet(parse_xml(self._draft.in_dialect(_EMPTY_SHEET).encode()))
        self.frame = self._old.frame

    def _old_marker(self) -> Marker:
        name = self._page.name
        names = self._book.names(name) if name in self._book.sheet_names() else {}
        if marker := read_marker(name, names):
            return marker
        raise name_taken(name)

    def set_filter(self) -> None:
        page, ours = self._page, self.marker.areas("block") + self._blocks
        links = self._draft.relationships(self.part)
        tables = [self._draft.xml(link.target) for link in links if link.kind == "table"]
        covered = [_check_table(table, page, ours) for table in tables]
        # A table has filter buttons of its own, and Excel rejects a second set on its cells.
        area = page.filter if page.filter and not touches(page.filter, covered) else None
        if set_filter(self.frame, area, ours):
            formula = full_reference(area, page.name) if area else None
            self._book.define(page.name, _FILTER_AREA, formula)

    def set_print_area(self) -> None:
        """Ours gives way to one that the user has set."""
        page = self._page
        current = self._book.names(page.name).get(_PRINT_AREA)
        areas = [parse_area(each.rpartition("!")[2]) for each in (current or "").split(",")]
        if not current or areas == self.marker.areas("print"):
            formula = full_reference(page.print_area, page.name) if page.print_area else None
            self._book.define(page.name, _PRINT_AREA, formula, hidden=False)

    def set_charts(self, drawn: list[tuple[Element, Element]], pages: Sequence[Page]) -> list[str]:
        """Replace our charts, and return the keys by which the new ones will be known."""
        remove_charts(self._draft, self.part, self.frame, self.marker.details("chart"))
        for chart, (anchor, content) in reversed(list(zip(self._page.charts, drawn, strict=True))):
            fill_chart(content, chart, self._page.name, pages, self._book.counts_from_1904)
            add_chart(self._draft, self.part, self.frame, anchor, content, chart.title)
        return [chart_key(content) for _, content in drawn]

    def mark(self, chart_keys: list[str]) -> None:
        sheet = self._page.name
        old = [name for name in self._book.names(sheet) if name.startswith(NAME_PREFIX)]
        new = marker_names(self._page, chart_keys)
        for name in dict.fromkeys([*new, *old]):
            self._book.define(sheet, name, new.get(name))

    def xml(self, writer_for: Callable[[Style], CellWriter]) -> Iterator[bytes]:
        kept = self._old.rows
        for row, column in self._page.erased:
            if row in kept:
                kept[row].cells.pop(column, None)
        used = [Area(row, min(at), row, max(at)) for row in kept if (at := kept[row].cells)]
        dimension = section(self.frame, "dimension", SHEET_ORDER)
        dimension.set("ref", reference(bounds(self._blocks + used)))
        remove(*find_all(self.frame, "sheetData"))  # It may carry namespaces of its own.
        section(self.frame, "sheetData", SHEET_ORDER).text = "\r"  # marks the place of the rows
        head, tail = serialize(self.frame).split(b"sheetData>&#13;")
        # Our rows have no prefix, so they need the sheet's namespace as the default one.
        namespace = namespace_of(self.frame)
        default = "" if self.frame.nsmap.get(None) == namespace else f' xmlns="{namespace}"'
        yield head + f"sheetData{default}>".encode()
        yield from rows_xml(self._page, kept, writer_for)
        yield tail


def _check_table(table: Element, page: Page, ours: Sequence[Area]) -> Area:
    """The area of a table of the user's. Excel rejects one whose header cells have changed."""
    area = parse_area(table.get("ref", ""))
    names = [unescape(each.get("name", "")) for each in find_all(table, "tableColumns/tableColumn")]
    for column, name in enumerate(names if table.get("headerRowCount") != "0" else (), area.left):
        cell = Area(area.top, column, area.top, column)
        if touches(cell, ours) and values_in(cell, page) != [name]:
            raise NeurosheetError(
                f'{page.name}!{reference(cell)} is a header of your table "{table.get("name")}", '
                "and the new results would change it. Rename the sheet to keep it as it is, or "
                "convert the table to a range, then try again."
            )
    return area
