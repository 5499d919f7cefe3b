"""Reading an .ods file: values from calamine, the rest from the XML.

The format has no addresses. Rows and cells follow each other, and each may be repeated.
"""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from neurosheet.core import limits
from neurosheet.core.cells import UNCALCULATED, Area, Cell, ErrorValue, Fills, Grid
from neurosheet.hosts.files import grids
from neurosheet.hosts.files.fills import fills_of, ods_areas
from neurosheet.hosts.files.values import grid_of_sheet, open_book, pieces, with_part
from neurosheet.hosts.package import DamagedPackage, Package

CONTENT = "content.xml"

_TAG = re.compile(
    rb'<table:(table-cell|covered-table-cell|table-row|table)(?=[\s/>])((?:[^>"]++|"[^"]*+")*+)>'
)
# Cells that hold a value and nothing to note. A run of them is taken at once, for speed.
_PLAIN_CELLS = (
    rb'(?:<table:table-cell(?: table:style-name="[^"]*+")? office:value-type="[^"]*+"'
    rb'(?: (?:office|calcext):[\w-]++="[^"]*+")*+><text:p>[^<]*+</text:p></table:table-cell>)++'
)
_PLAIN_CELLS_OR_TAG = re.compile(_PLAIN_CELLS + b"|" + _TAG.pattern)
_REPEATS = re.compile(rb' table:number-(?:rows|columns)-repeated="(\d{1,9})"')
_FIRST_TEXT = re.compile(rb"<text:p>([^<]*)")


@dataclass
class Survey:
    """Where the cells of one sheet are, and what calamine does not tell about them."""

    rows: list[int] = field(default_factory=list)  # A run of empty rows counts as its first.
    columns: set[int] = field(default_factory=set)
    height: int = 0
    merged: list[Area] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    errors: list[tuple[Cell, range, range]] = field(default_factory=list)

    @property
    def rectangle(self) -> int:
        return self.height * (max(self.columns, default=0) + 1)

    @property
    def needed(self) -> int:
        return len(self.rows) * len(self.columns)


class OdsReader:
    def __init__(self, name: str, package: Package) -> None:
        self._package, self._surveys = package, _survey_sheets(name, package)
        # calamine loads every sheet as it opens the file, so the limit is on all of them together.
        needed = sum(survey.needed for survey in self._surveys.values())
        grids.check_cell_count(name, needed)
        rectangles = sum(survey.rectangle for survey in self._surveys.values())
        self._is_closed_up = grids.is_mostly_gaps(rectangles, needed)
        content = package.content
        if self._is_closed_up:
            keep = ["mimetype", "META-INF/manifest.xml"]
            content = with_part(package, CONTENT, _closed_up(package, self._surveys), keep)
        self.book = open_book(content)

    def read(self, place: str, sheet: str) -> Grid:
        survey = self._surveys[sheet]
        grid = grid_of_sheet(place, self.book, sheet)
        if self._is_closed_up:
            grid = grids.moved_back(grid, survey.rows, sorted(survey.columns))
        if errors := [grids.grid_of_value(sheet, *error) for error in survey.errors]:
            grid = grids.overlay(place, sheet, [grid, *errors])
        hidden = np.zeros(survey.height, bool)
        for rows in survey.hidden_rows:
            hidden[rows.start : rows.stop] = True
        return replace(grid, merged=tuple(survey.merged), hidden_rows=grid.rows[hidden[grid.rows]])

    def fills(self, sheet: str) -> Fills:
        return fills_of(sheet, ods_areas(self._package, sheet))


def _survey_sheets(name: str, package: Package) -> dict[str, Survey]:
    surveys: dict[str, Survey] = {}
    survey, rows, column = Survey(), range(0), 0
    for piece in _content(package):
        for tag in _PLAIN_CELLS_OR_TAG.finditer(piece):
            kind, attributes = tag.groups()
            if kind is None:
                columns = range(column, column + tag[0].count(b"</table:table-cell>"))
                _note_filled(name, survey, rows, columns)
                column = columns.stop
            elif kind == b"table":
                survey = surveys[_attribute(attributes, b"name")] = Survey()
                rows = range(0)
            elif kind == b"table-row":
                rows, column = range(rows.stop, rows.stop + _repeats(attributes)), 0
                survey.rows.append(rows.start)
                if _attribute(attributes, b"visibility") in ("collapse", "filter"):
                    survey.hidden_rows.append(rows)
            else:
                columns = range(column, column + _repeats(attributes))
                _note_cell(name, survey, tag, rows, columns)
                column = columns.stop
    return surveys


def _note_cell(
    name: str, survey: Survey, tag: re.Match[bytes], rows: range, columns: range
) -> None:
    attributes = tag[2]
    if b"-spanned" in attributes:
        height = int(_attribute(attributes, b"number-rows-spanned") or 1)
        width = int(_attribute(attributes, b"number-columns-spanned") or 1)
        top, left = rows.start, columns.start
        survey.merged.append(Area(top, left, top + height - 1, left + width - 1))
    if _is_filled(attributes):
        _note_filled(name, survey, rows, columns)
    if b"table:formula=" in attributes and (error := _error(tag)):
        survey.errors.append((error, rows, columns))


def _note_filled(name: str, survey: Survey, rows: range, columns: range) -> None:
    if survey.height < rows.stop or columns.stop - 1 not in survey.columns or len(columns) > 1:
        if rows.stop > limits.CELLS or columns.stop > limits.SHEET_COLUMNS:
            raise DamagedPackage("a cell lies outside the sheet")
        survey.columns.update(columns)
        if survey.height < rows.stop:
            grids.check_cell_count(name, survey.needed + (len(rows) - 1) * len(survey.columns))
            survey.rows += rows[1:]
            survey.height = rows.stop


def _is_filled(attributes: bytes) -> bool:
    return b"value" in attributes or b"table:formula=" in attributes


def _error(formula: re.Match[bytes]) -> ErrorValue | None:
    if b'value-type="error"' in formula[2]:
        text = _FIRST_TEXT.search(formula.string, formula.end())
        return ErrorValue(text[1].decode() if text else "#N/A")
    # A formula whose result is the empty text has no value either, but it has a paragraph.
    has_paragraph = re.match(rb"\s*<text:p", formula.string[formula.end() : formula.end() + 80])
    return None if b"office:value-type" in formula[2] or has_paragraph else UNCALCULATED


def _closed_up(package: Package, surveys: dict[str, Survey]) -> Iterator[bytes]:
    """The XML with each run of empty rows cut to one, and without the unused columns."""
    used_rows: list[int] = []
    used_columns: list[int] = []
    row = column = 0

    def shortened(tag: re.Match[bytes]) -> bytes:
        nonlocal used_rows, used_columns, row, column
        kind, attributes = tag.groups()
        if kind == b"table":
            survey = surveys[_attribute(attributes, b"name")]
            used_rows, used_columns, row = survey.rows, sorted(survey.columns), 0
            return tag[0]
        repeats = _repeats(attributes)
        if kind == b"table-row":
            used, start, what = used_rows, row, b"rows"
            row, column = row + repeats, 0
        else:
            used, start, what = used_columns, column, b"columns"
            column += repeats
        kept = bisect_left(used, start + repeats) - bisect_left(used, start)
        others = _REPEATS.sub(b"", attributes)
        return b'<table:%b table:number-%b-repeated="%d"%b>' % (kind, what, kept, others)

    return (_TAG.sub(shortened, piece) for piece in _content(package))


def _content(package: Package) -> Iterator[bytes]:
    with package.open(CONTENT) as stream:
        yield from pieces(stream, b"<table:")


def _repeats(attributes: bytes) -> int:
    match = _REPEATS.search(attributes) if b"-repeated" in attributes else None
    return int(match[1]) if match else 1


@lru_cache(maxsize=64)  # Most rows have the same attributes.
def _attribute(attributes: bytes, name: bytes) -> str:
    match = re.search(rb'\stable:%b="([^"]*)"' % name, attributes)
    return html.unescape(match[1].decode()) if match else ""
