"""A page: what a sheet should show, as plain values. `sheets` makes pages and hosts draw them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

from neurosheet.core.cells import Area, Cell


@dataclass(frozen=True)
class Style:
    """How a cell looks. Colours are written "#RRGGBB"."""

    number_format: str = "General"
    size: float = 11
    bold: bool = False
    italic: bool = False
    color: str = "#1F2933"
    fill: str | None = None
    rule: str | None = None  # the colour of a thin line under the cell
    align: Literal["left", "center", "right"] | None = None
    valign: Literal["top", "center", "bottom"] = "center"
    indent: int = 0
    wrap: bool = False


@dataclass(frozen=True)
class Formula:
    """The only way to write a formula: a plain string is always text, whatever it starts with."""

    text: str  # in US syntax, without the "="
    value: Cell  # what it comes to, for readers that do not calculate; None if that is not known


Content = Cell | Formula
# In an array of floats, NaN is an empty cell. Numbers are written to the last digit.
Values = Sequence[Content] | NDArray[Any]


@dataclass(frozen=True)
class Block:
    """A rectangle of cells, given as columns of equal length, with one style for each column."""

    top: int
    left: int
    columns: Sequence[Values]
    styles: Sequence[Style]
    span: int = 1  # In a block of one column: each cell is merged across this many columns.
    # Cells to type in. They are the user's once drawn, and never replace a cell of the user's.
    offered: bool = False

    @property
    def area(self) -> Area:
        height, width = len(self.columns[0]), len(self.columns) * self.span
        return Area(self.top, self.left, self.top + height - 1, self.left + width - 1)


@dataclass(frozen=True)
class Series:
    """One line or set of points. Its areas name their sheet, which may be another page."""

    name: str
    x: Area
    y: Area
    color: str
    look: Literal["line", "dashes", "points", "marker", "bars"]  # A marker is one large point.
    name_cell: Area | None = field(default=None, compare=False)  # The hosts put the name there.


@dataclass(frozen=True)
class Axis:
    title: str
    low: float | None = None
    high: float | None = None
    logarithmic: bool = False
    number_format: str = "General"


@dataclass(frozen=True)
class Chart:
    """A native chart. Series of `bars` make a bar chart, whose x holds the labels of the bars.

    `columns` stand upright; `bars` lie flat, with the first on top. `x_axis` is always the axis
    of the series' x values. A legend is shown when there is more than one series.
    """

    title: str
    top: int
    left: int
    x_axis: Axis
    y_axis: Axis
    series: Sequence[Series]
    kind: Literal["scatter", "columns", "bars"] = "scatter"
    width: int = 480  # pixels
    height: int = 300


@dataclass(frozen=True)
class Shading:
    """Colours cells by their value: `low` and below in the first colour, `high` in the last.

    With three colours, the middle one stands halfway between `low` and `high`.
    """

    areas: Sequence[Area]
    low: float
    high: float
    colors: tuple[str, str] | tuple[str, str, str]


@dataclass(frozen=True)
class DropDown:
    """Offers choices in cells, and accepts anything else that is typed: neurosheet checks it."""

    area: Area
    choices: Sequence[str] | Area


@dataclass
class Page:
    """Everything that neurosheet puts on one sheet. Blocks never overlap, and none is empty."""

    name: str
    blocks: list[Block] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    shadings: list[Shading] = field(default_factory=list)
    drop_downs: list[DropDown] = field(default_factory=list)
    # The (row, column) of cells outside our blocks that only repeat ours, and are to be cleared.
    erased: set[tuple[int, int]] = field(default_factory=set)
    widths: dict[int, float] = field(default_factory=dict)  # of columns, in characters
    heights: dict[int, float] = field(default_factory=dict)  # of rows, in points
    frozen: tuple[int, int] = (0, 0)  # how many rows and columns stay in view
    filter: Area | None = None  # a table with sort and filter buttons on its first row
    print_area: Area | None = None
    landscape: bool = False  # Every page prints one sheet of paper wide, unless `fit_width` is off.
    fit_width: bool = True
    gridlines: bool = False
    tab_color: str | None = None
    # A page that is handed over is drawn once, as a new sheet, and is the user's from then on.
    handed_over: bool = False
    # A short text of letters and digits, kept with the sheet and given back in `SheetInfo`.
    stamp: str = ""
    made_from: str = ""  # `SheetInfo.version` of the sheet of data, kept and given back likewise
