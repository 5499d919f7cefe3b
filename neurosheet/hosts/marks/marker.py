"""The record, kept with each sheet of ours, of what was drawn on it.

It is a list of notes, most of them about an area, held in hidden names of that sheet:

    _neurosheet_1 = COUNTA("sheet Log", Log!$A$4:$C$44, "block 41 3", "chart 5e0c91d2")

Spreadsheet programs keep such names, and move their areas when rows or columns are inserted.
The formula is never calculated; COUNTA is only a function that takes any list.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from neurosheet.core.cells import Area, column_letters, sheet_prefix
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Chart, Page
from neurosheet.hosts.marks.areas import full_reference, parse_area, runs, size

NAME_PREFIX = "_neurosheet_"
_NOTES_PER_NAME = 50  # well within a formula's 255 arguments and 8,192 characters
_NOTE = re.compile(
    r"""(?: (?P<sheet> '(?:[^']|'')+' | [^\s,;()'"!]+ ) ! (?P<area> [^,"]+ ) , \s* )?
        " (?P<kind> [a-z-]+ ) \ ? (?P<detail> (?:[^"]|"")* ) " """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Note:
    kind: str
    detail: str = ""
    area: Area | None = None  # where it is now; None if it has none, or the cells were deleted


@dataclass(frozen=True)
class Marker:
    notes: Sequence[Note] = ()

    def details(self, kind: str) -> list[str]:
        return [note.detail for note in self.notes if note.kind == kind]

    def areas(self, kind: str) -> list[Area]:
        return [note.area for note in self.notes if note.kind == kind and note.area]

    @property
    def stamp(self) -> str:
        return "".join(self.details("stamp"))

    @property
    def made_from(self) -> str:
        return "".join(self.details("made-from"))

    def blocks(self) -> Iterator[tuple[Area, int, int]]:
        """Where each block is now, with the height and width that it was drawn at."""
        for note in self.notes:
            drawn = re.fullmatch(r"(\d+) (\d+)", note.detail)
            if note.kind == "block" and note.area and drawn:
                yield note.area, int(drawn[1]), int(drawn[2])

    def columns(self) -> set[int]:
        """Where the columns that blocks were drawn in are now."""
        return {column for pair in self.areas("columns") for column in (pair.left, pair.right)}


def read_marker(sheet: str, names: Mapping[str, str]) -> Marker | None:
    """The sheet's marker. A sheet that was renamed or copied has none: it is the user's."""
    formulas = (formula for name, formula in names.items() if name.startswith(NAME_PREFIX))
    marker = Marker([_note(match, sheet) for each in formulas for match in _NOTE.finditer(each)])
    return marker if marker.details("sheet") == [sheet] else None


def name_taken(sheet: str) -> NeurosheetError:
    return NeurosheetError(f'A sheet of yours is called "{sheet}". Rename it, then try again.')


def _note(match: re.Match[str], sheet: str) -> Note:
    is_here = match["sheet"] in (sheet, "'" + sheet.replace("'", "''") + "'")
    area = parse_area(match["area"]) if is_here and "#" not in match["area"] else None
    return Note(match["kind"], match["detail"].replace('""', '"'), area)


def marker_names(page: Page, chart_keys: Sequence[str]) -> dict[str, str]:
    """The names, with their formulas, that mark a page's sheet; none if it is handed over."""
    notes = [] if page.handed_over else list(_notes(page, chart_keys))
    starts = range(0, len(notes), _NOTES_PER_NAME)
    return {
        f"{NAME_PREFIX}{number}": f"COUNTA({','.join(notes[start : start + _NOTES_PER_NAME])})"
        for number, start in enumerate(starts, 1)
    }


def chart_key_from(titles: Iterable[str], series: int) -> str:
    """What a chart is known by, in any program: its own and its axes' titles, and its size."""
    summary = repr((sorted(filter(None, titles)), series))
    return f"{zlib.crc32(summary.encode()):08x}"


def key_of_chart(chart: Chart) -> str:
    titles = (chart.title, chart.x_axis.title, chart.y_axis.title)
    return chart_key_from((" ".join(title.split()) for title in titles), len(chart.series))


def _notes(page: Page, chart_keys: Sequence[str]) -> Iterator[str]:
    def about(area: Area, note: str) -> str:
        return f'{full_reference(area, page.name)},"{note}"'

    yield '"sheet {}"'.format(page.name.replace('"', '""'))
    yield f'"stamp {page.stamp}"'
    if page.made_from:
        yield f'"made-from {page.made_from}"'
    yield from (f'"chart {key}"' for key in chart_keys)
    areas = [block.area for block in page.blocks if not block.offered]
    yield from (about(area, "block {} {}".format(*size(area))) for area in areas)
    for shading in page.shadings:  # Its last colour tells it from a scale of the user's.
        yield from (about(area, f"shading {shading.colors[-1].upper()}") for area in shading.areas)
    yield from (about(each.area, "drop-down") for each in page.drop_downs)
    if page.print_area:
        yield about(page.print_area, "print")
    # Columns go in pairs: one that is inserted later falls between two pairs, or inside one.
    for first, last in runs(each for area in areas for each in range(area.left, area.right + 1)):
        for left in range(first, last + 1, 2):
            pair = f"${column_letters(left)}:${column_letters(min(left + 1, last))}"
            yield f'{sheet_prefix(page.name)}{pair},"columns"'
