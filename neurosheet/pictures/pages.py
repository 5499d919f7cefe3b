"""Any page as strips: its rows of cells, set afresh for the width of the paper, and its charts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from neurosheet.core.page import Chart, Content, Page, Style
from neurosheet.pictures.charts import ValuesIn, chart_picture
from neurosheet.pictures.lettering import LINE_SPACING, USUAL, shortened, width_of, wrapped
from neurosheet.pictures.numbers import as_number, shown
from neurosheet.pictures.paper import WIDTH, Pen, Strip, abreast, gap, side_by_side
from neurosheet.sheets.flow import ROW_PIXELS

_PADDING, _INDENT, _GAP = 2.5, 4, 9
_SCALE = USUAL / Style().size  # A sheet of ours is wider than the paper.
_PIXELS_PER_CHARACTER = 7
_SHORT_TABLE = 32  # A table of up to so many rows is not split between pages.
_LEAST_SHRINK = 0.8  # A word that would have to be smaller than this is broken, or turned.
_TURNED_LENGTH = 90


@dataclass(frozen=True)
class _Cell:
    row: int
    column: int
    span: int
    value: Content
    look: Style


@dataclass(frozen=True)
class _Box:
    """A cell whose text has been set."""

    left: float
    width: float
    lines: list[str]
    look: Style  # with the size and the alignment that it has on paper
    is_turned: bool = False

    @property
    def room(self) -> float:
        return max(self.width - 2 * _PADDING - self.look.indent * _INDENT, self.look.size)

    @property
    def text_height(self) -> float:
        if self.is_turned:
            return width_of(self.lines[0], self.look.size, self.look.bold)
        return len(self.lines) * self.look.size * LINE_SPACING


def page_strips(page: Page, values_in: ValuesIn) -> list[Strip]:
    cells = _cells(page)
    # The paper is as wide as the running text, which is in merged cells.
    ends = [cell.column + cell.span for cell in cells if cell.span > 1]
    columns = max(ends, default=len(page.widths))
    by_row: dict[int, list[Strip]] = {}
    for rows in _paragraphs(cells):
        by_row[rows[0][0].row - 1] = [gap(_GAP, keeps_with_next=True)]
        has_charts = any(0 < chart.top - rows[-1][0].row <= 2 for chart in page.charts)
        strips = _paragraph_strips(rows, page, columns, introduces_charts=has_charts)
        by_row |= {row[0].row: [strip] for row, strip in zip(rows, strips, strict=True)}
    by_row.pop(-1, None)
    edges = _edges(page, columns, 0)
    pixels = _PIXELS_PER_CHARACTER * sum(page.widths[n] for n in range(columns))
    for top, group in groupby(page.charts, lambda chart: chart.top):
        charts = list(group)
        if beside := _rows_beside(charts[0], cells, edges):
            table = [strip for row in beside for strip in by_row.pop(row, [])]
            width = WIDTH - edges[charts[0].left] - _GAP
            by_row[top] = [side_by_side(table, chart_picture(charts.pop(0), width, values_in))]
        widths = (WIDTH if chart.width > 0.75 * pixels else WIDTH / 2 for chart in charts)
        pictures = [chart_picture(*each, values_in) for each in zip(charts, widths, strict=True)]
        by_row[top] = [*by_row.get(top, []), *abreast(pictures)]
    return [strip for row in sorted(by_row) for strip in by_row[row]]


def _rows_beside(chart: Chart, cells: Sequence[_Cell], edges: Sequence[float]) -> range:
    """The rows of a table that stands to the left of a chart, if one does."""
    rows = range(chart.top, chart.top + chart.height // ROW_PIXELS)
    ends = [cell.column + cell.span for cell in cells if cell.row in rows]
    has_room = chart.left < len(edges) and edges[chart.left] < 0.65 * WIDTH
    return rows if ends and max(ends) <= chart.left and has_room else range(0)


def text_strip(text: str, look: Style, keeps_with_next: bool = False) -> Strip:
    boxes = _boxes([_Cell(0, 0, 1, text, look)], [0, WIDTH])
    return replace(_row_strip(boxes), keeps_with_next=keeps_with_next)


def _cells(page: Page) -> list[_Cell]:
    cells = [
        _Cell(block.top + down, block.left + across * block.span, block.span, value, look)
        for block in page.blocks
        for across, (values, look) in enumerate(zip(block.columns, block.styles, strict=True))
        for down, value in enumerate(values)
    ]
    return sorted((_shaded(cell, page) for cell in cells), key=lambda cell: (cell.row, cell.column))


def _shaded(cell: _Cell, page: Page) -> _Cell:
    for shading in page.shadings:
        is_in = any((cell.row, cell.column) in area for area in shading.areas)
        if is_in and (number := as_number(cell.value)) is not None:
            share = (number - shading.low) / (shading.high - shading.low or 1)
            fill = to_hex(LinearSegmentedColormap.from_list("", shading.colors)(share))
            return replace(cell, look=replace(cell.look, fill=fill))
    return cell


def _paragraphs(cells: Sequence[_Cell]) -> Iterator[list[list[_Cell]]]:
    """Runs of rows with no empty row between them."""
    rows = [list(row) for _, row in groupby(cells, lambda cell: cell.row)]
    for _, run in groupby(enumerate(rows), lambda each: each[1][0].row - each[0]):
        yield [row for _, row in run]


def _paragraph_strips(
    rows: Sequence[Sequence[_Cell]], page: Page, columns: int, introduces_charts: bool
) -> Iterator[Strip]:
    header = None
    for n, row in enumerate(rows, 1):
        edges = _edges(page, columns, row[-1].column + row[-1].span)
        strip = _row_strip(_boxes(row, edges))
        is_heading = all(cell.look.bold for cell in row)
        keeps = is_heading or len(rows) <= _SHORT_TABLE
        if n == len(rows):
            keeps = len(row) == 1 and (introduces_charts or (is_heading and not row[0].look.fill))
        yield replace(strip, keeps_with_next=keeps, header=header if len(row) > 1 else None)
        if is_heading and len(row) > 1:
            header = strip


def _edges(page: Page, columns: int, needed: int) -> list[float]:
    """Where each column starts. A row that is wider than the page shares the paper out evenly."""
    widths = [page.widths[n] for n in range(columns)]
    if needed > columns:
        widths = [0.16, *[0.84 / (needed - 1)] * (needed - 1)]
    return [WIDTH * edge / sum(widths) for edge in accumulate(widths, initial=0)]


def _boxes(row: Sequence[_Cell], edges: Sequence[float]) -> list[_Box]:
    boxes = []
    for cell in row:
        is_text = isinstance(cell.value, str)
        align = cell.look.align or ("left" if is_text else "right")
        look = replace(cell.look, size=cell.look.size * _SCALE, align=align)
        left, right = edges[cell.column], edges[cell.column + cell.span]
        if cell is row[-1] and align == "left" and not (look.wrap or look.fill or look.rule):
            right = WIDTH  # It runs on over the empty cells beside it.
        boxes.append(_Box(left, right - left, [shown(cell.value, look.number_format)], look))
    is_header = all(box.look.bold for box in boxes[1:])
    if is_header and sum(_fit(box) < _LEAST_SHRINK for box in boxes[1:]) > len(boxes) / 3:
        return [_set(boxes[0], may_wrap=True), *map(_turned, boxes[1:])]
    return [_set(box, isinstance(cell.value, str)) for box, cell in zip(boxes, row, strict=True)]


def _fit(box: _Box) -> float:
    """By how much the font must shrink for the longest word to fit."""
    words = (width_of(word, box.look.size, box.look.bold) for word in box.lines[0].split())
    return box.room / max([box.room, *words])


def _set(box: _Box, may_wrap: bool) -> _Box:
    (text,), look, fit = box.lines, box.look, _fit(box)
    if not may_wrap:
        return replace(box, look=replace(look, size=look.size * fit))
    one_line = box.room / (width_of(" ".join(text.split()), look.size, look.bold) or 1)
    if look.fill and box.width < WIDTH / 2 and one_line > 0.9:  # A header that nearly fits.
        fit = min(fit, one_line * 0.999)
    look = replace(look, size=look.size * max(fit, _LEAST_SHRINK))
    return replace(box, lines=wrapped(text, box.room, look.size, look.bold), look=look)


def _turned(box: _Box) -> _Box:
    line = shortened(box.lines[0], _TURNED_LENGTH, box.look.size, box.look.bold)
    return replace(box, lines=[line], is_turned=True)


def _row_strip(boxes: Sequence[_Box]) -> Strip:
    is_banner = len(boxes) == 1 and boxes[0].look.fill is not None
    height = max(box.text_height for box in boxes) + (14 if is_banner else 1.6 * _PADDING)

    def draw(pen: Pen) -> None:
        # Neighbours that are alike share one rectangle and one line, which is much quicker.
        for color, left, right in _bands(boxes, lambda look: look.fill):
            pen.add(Rectangle((left, 0), right - left, height, color=color, linewidth=0.2))
        for color, left, right in _bands(boxes, lambda look: look.rule):
            pen.add(Line2D([left, right], [height, height], color=color, linewidth=0.5))
        for box in boxes:
            _draw_text(pen, box, height)

    return Strip(height, draw)


def _bands(
    boxes: Sequence[_Box], color_of: Callable[[Style], str | None]
) -> Iterator[tuple[str, float, float]]:
    """Each colour that boxes next to each other have, with its left and right ends."""
    for color, group in groupby(boxes, lambda box: color_of(box.look)):
        alike = list(group)
        if color:
            yield color, alike[0].left, alike[-1].left + alike[-1].width


def _draw_text(pen: Pen, box: _Box, height: float) -> None:
    look = box.look
    font = {
        "color": look.color,
        "weight": "bold" if look.bold else "normal",
        "style": "italic" if look.italic else "normal",
    }
    inset = _PADDING + look.indent * _INDENT
    x = box.left + {"left": inset, "right": box.width - inset}.get(look.align or "", box.width / 2)
    if box.is_turned:
        y = height - _PADDING
        pen.text(
            x, y, box.lines[0], size=look.size, rotation=90, ha=look.align, va="bottom", **font
        )
    else:
        spare = height - box.text_height
        tops = {"top": 0.8 * _PADDING, "center": spare / 2, "bottom": spare - 0.8 * _PADDING}
        pen.lines(x, tops[look.valign], box.lines, look.size, ha=look.align, **font)
