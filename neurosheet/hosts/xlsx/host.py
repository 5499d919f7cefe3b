"""The host for a workbook on disk."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Self

from neurosheet.core.cells import Fills, Grid
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.host import SheetInfo
from neurosheet.core.page import Page
from neurosheet.hosts.files import read_bytes
from neurosheet.hosts.files.workbook import WorkbookFile
from neurosheet.hosts.legends import with_name_cells
from neurosheet.hosts.marks.marker import Marker, read_marker
from neurosheet.hosts.marks.ownership import our_areas
from neurosheet.hosts.package import DAMAGE, Package, part_key
from neurosheet.hosts.xlsx import refusals
from neurosheet.hosts.xlsx.atomic import check_savable, save_atomically
from neurosheet.hosts.xlsx.draft import Draft
from neurosheet.hosts.xlsx.entering import enter
from neurosheet.hosts.xlsx.graft import graft
from neurosheet.hosts.xlsx.old_cells import OldSheet, read_old_sheet
from neurosheet.hosts.xlsx.scratch import empty_workbook
from neurosheet.hosts.xlsx.styles import StyleSheet
from neurosheet.hosts.xlsx.workbook import Workbook


class _Snapshot:
    """A workbook's bytes at one moment, and what has been read from them."""

    def __init__(self, content: bytes, cells: WorkbookFile | None) -> None:
        self.content, self.cells = content, cells
        self.old_sheets: dict[str, OldSheet] = {}

    @classmethod
    def of(cls, path: Path) -> Self:
        content = read_bytes(path)
        return cls(content, WorkbookFile(path.name, content))

    @cached_property
    def package(self) -> Package:
        return Package(self.content)

    @cached_property
    def markers(self) -> dict[str, Marker]:
        book = Workbook(Draft(self.content))
        found = {sheet: read_marker(sheet, book.names(sheet)) for sheet in book.sheet_names()}
        return {sheet: marker for sheet, marker in found.items() if marker}

    @cached_property
    def versions(self) -> dict[str, str]:
        """From the zip's checksums of the sheet, the shared texts and the time of saving."""
        package = self.package
        codes = {key: f"{each.CRC:08x}{each.file_size:x}" for key, each in package.entries.items()}
        texts = package.related(package.workbook_part, "sharedStrings")
        shared = "".join(
            codes[part_key(p)] for p in (texts, package.related("", "core-properties")) if p
        )
        return {
            sheet: codes.get(part_key(part), "") + shared
            for sheet, part in package.sheet_parts().items()
        }


class XlsxHost:
    """Reads `path` once, and writes it in place or, given an `output`, writes a copy there."""

    def __init__(self, path: Path, output: Path | None = None) -> None:
        self._set_up(path, output or path, _Snapshot.of(path))
        self._in_place = output is None or _is_same_file(path, output)
        self._is_output = not self._in_place

    @classmethod
    def blank(cls, path: Path, *, replaceable: bool = False) -> Self:
        """A workbook with no sheets yet. If `replaceable`, it is an output like any copy."""
        host = cls.__new__(cls)
        host._set_up(path, path, _Snapshot(empty_workbook(), None))
        host._in_place, host._is_output, host._suffix = False, replaceable, ".xlsx"
        return host

    def _set_up(self, path: Path, destination: Path, snapshot: _Snapshot) -> None:
        self._name, self._suffix, self._destination = path.name, path.suffix, destination
        self._latest: _Snapshot | None = snapshot

    @property
    def _snapshot(self) -> _Snapshot:
        if self._latest is None:  # What was written is read back only if it is asked for.
            self._latest = _Snapshot.of(self._destination)
        return self._latest

    @property
    def name(self) -> str:
        return self._name

    def sheets(self) -> Sequence[SheetInfo]:
        cells = self._snapshot.cells
        with self._damage_explained():
            markers, versions = self._snapshot.markers, self._snapshot.versions
        return [
            replace(info, ours=True, stamp=marker.stamp, made_from=marker.made_from)
            if (marker := markers.get(info.name))
            else replace(info, version=versions.get(info.name, ""))
            for info in (cells.sheets() if cells else ())
        ]

    def read(self, sheet: str) -> Grid:
        if (cells := self._snapshot.cells) is None:
            raise NeurosheetError(f'{self.name} has no sheet called "{sheet}".')
        return cells.read(sheet)

    def fills(self, sheet: str) -> Fills | None:
        return cells.fills(sheet) if (cells := self._snapshot.cells) else {}

    def foreign_cells(self, sheet: str) -> Sequence[tuple[int, int]]:
        with self._damage_explained():
            return self._old_sheet(sheet).filled if sheet in self._snapshot.markers else []

    def foreign_formulas(self, sheet: str) -> Mapping[tuple[int, int], str]:
        with self._damage_explained():
            return self._old_sheet(sheet).formulas if sheet in self._snapshot.markers else {}

    def check_writable(self) -> None:
        self._check_allowed()
        with self._damage_explained():  # A rehearsal finds damage in the parts that are edited.
            draft = Draft(self._snapshot.content)
            StyleSheet(draft)
            Workbook(draft).add_sheet("")

    def _check_allowed(self) -> None:
        with self._damage_explained():
            refusals.check_content(self.name, self._snapshot.package)
            if self._in_place:
                refusals.check_not_reserved(self.name, self._snapshot.package)
        if not self._in_place:
            refusals.check_suffix(self._destination, self._suffix)
        check_savable(self._destination)
        self._check_destination()

    def write(self, pages: Sequence[Page], show: str | None = None) -> None:
        self._check_allowed()
        pages = [with_name_cells(page, partial(self.foreign_cells, page.name)) for page in pages]
        if pages:
            self._save(lambda book: graft(book, pages, show, self._old_sheet))

    def filled(self, sheet: str) -> Mapping[tuple[int, int], str]:
        package = self._snapshot.package
        with self._damage_explained(), package.open(package.sheet_parts()[sheet]) as stream:
            cells = read_old_sheet(stream, ())
        return dict.fromkeys(cells.filled, "") | cells.formulas

    def enter(self, page: Page) -> None:
        self._check_allowed()
        self._save(lambda book: enter(book, page, self.filled(page.name)))

    def _save(self, change: Callable[[Workbook], None]) -> None:
        try:
            with self._damage_explained():
                draft = Draft(self._snapshot.content)
                change(Workbook(draft))
                save_atomically(
                    self._destination,
                    lambda file: draft.save(file, sealed=self._is_output),
                    self._check_destination,
                )
        finally:
            self._snapshot.old_sheets.clear()  # Their frames have been drawn on.
        self._latest, self._in_place = None, not self._is_output

    def _check_destination(self) -> None:
        refusals.check_closed(self._destination)
        if self._in_place:
            refusals.check_unchanged(self._destination, self._snapshot.content)
        else:
            refusals.check_free(self._destination, replaceable=self._is_output)

    def _old_sheet(self, sheet: str) -> OldSheet:
        snapshot = self._snapshot
        if sheet not in snapshot.old_sheets:
            ours = our_areas(snapshot.markers[sheet], cache(lambda: self.read(sheet)))
            with snapshot.package.open(snapshot.package.sheet_parts()[sheet]) as stream:
                snapshot.old_sheets[sheet] = read_old_sheet(stream, ours)
        return snapshot.old_sheets[sheet]

    @contextmanager
    def _damage_explained(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            raise NeurosheetError(
                f"{self.name} is damaged ({error}). Open it in Excel or Calc, save it again, "
                "then try again."
            ) from None


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
