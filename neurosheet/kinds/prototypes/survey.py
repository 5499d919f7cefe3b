"""Prototypes for people: in the user's units, as pictures, and among the cases on a chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Block, Chart, Page, Series
from neurosheet.core.words import count
from neurosheet.data.encoding import label_text
from neurosheet.data.pixels import as_pictures
from neurosheet.data.table import Column
from neurosheet.engine.decisions import TIE
from neurosheet.engine.distances import squared_distances
from neurosheet.engine.networks.competition import main_directions, prototypes_of
from neurosheet.engine.threads import one_thread
from neurosheet.model.model import Model
from neurosheet.sheets import style
from neurosheet.sheets.flow import TableColumn
from neurosheet.sheets.grids import add_pictures
from neurosheet.sheets.insights.layout import COLORS
from neurosheet.sheets.predictions import number_style

_MOST_POINTS = 400
_MOST_PIXELS = 50_000  # of all the pictures that are drawn
_PROTOTYPE_COLOR = "#111111"


@dataclass(frozen=True)
class Survey:
    """A model's prototypes, and some cases among them."""

    model: Model
    inputs: Sequence[Column]

    @cached_property
    def w(self) -> Floats:
        return prototypes_of(self.model.members[0].network)

    @cached_property
    def x(self) -> Floats:
        return self.model.encoding.encode_inputs(self.inputs)

    @cached_property
    def won(self) -> Integers:
        """Each case's winner, with ties settled as the network settles them."""
        handicaps = TIE * np.arange(len(self.w))[:, None]
        chunks = np.array_split(self.x, 1 + len(self.x) // 1_000)
        distances = (np.sqrt(squared_distances(self.w, chunk.T)) for chunk in chunks)
        with one_thread():
            return np.concatenate([(each + handicaps).argmin(axis=0) for each in distances])

    @cached_property
    def hits(self) -> Integers:
        return np.bincount(self.won, minlength=len(self.w))

    @cached_property
    def unscaled(self) -> list[Floats]:
        """For each input, a row for each prototype: a number, or the share of each category."""
        encoding, w = self.model.encoding, self.w
        if encoding.unit_length:
            # A prototype is only a direction, so it borrows its cases' length.
            plain = replace(encoding, unit_length=False).encode_inputs(self.inputs)
            lengths = np.linalg.norm(plain, axis=1)
            totals = np.bincount(self.won, lengths, len(w))
            w = w * np.where(self.hits, totals / np.maximum(self.hits, 1), lengths.mean())[:, None]
        centres, spreads = np.array([(s.centre, s.spread) for _, s in encoding.input_signals]).T
        edges = list(accumulate(len(field.signals) for field in encoding.inputs))
        return np.split(w * spreads + centres, edges[:-1], axis=1)

    def columns(self) -> list[TableColumn]:
        """The prototypes in the user's units. A category shows as the one that weighs most."""
        columns = []
        for field, values in zip(self.model.encoding.inputs, self.unscaled, strict=True):
            if not field.is_category:
                columns.append(TableColumn(field.name, values[:, 0], number_style(field)))
                continue
            is_pair = len(field.levels) > values.shape[1]
            levels = (values[:, 0] > 0.5).astype(int) if is_pair else values.argmax(axis=1)
            names = [label_text(field.levels[level]) for level in levels]
            columns.append(TableColumn(field.name, names, style.NUMBER))
        return columns

    @cached_property
    def pictures(self) -> Floats | None:
        if any(values.shape[1] > 1 for values in self.unscaled):
            return None
        return as_pictures(self.model.inputs, np.hstack(self.unscaled))

    @property
    def units_note(self) -> str:
        if not self.model.encoding.unit_length:
            return ""
        return " Each is a direction, shown at the mean length of the rows nearest to it."

    def draw(self, page: Page, at: tuple[int, int], titles: Sequence[str], abreast: int) -> None:
        """Draw the prototypes `at` a row and a column, if they are pictures."""
        if (pictures := self.pictures) is None:
            return
        shown = list(zip(titles, pictures, strict=True))[: 1 + _MOST_PIXELS // pictures[0].size]
        heading = "As pictures"
        if len(shown) < len(pictures):
            heading += f" (the first {len(shown)})"
        if len(self.model.inputs) < pictures[0].size:
            heading += " (? marks a cell that is not an input, such as one that never varies)"
        page.blocks.append(Block(*at, [[heading]], [style.HEADING]))
        ends = float(np.nanmin(pictures)), float(np.nanmax(pictures))
        add_pictures(
            page, at[0] + 1, at[1], shown, (ends[0], max(ends[1], ends[0] + 1e-9)), abreast
        )

    def chart(self, page: Page, at: tuple[int, int], name: str, by: Column | None) -> Chart:
        """The cases, coloured `by` a column, and the prototypes. Its numbers are written `at`."""
        shown = np.arange(0, len(self.x), 1 + len(self.x) // _MOST_POINTS)
        titles, cases, prototypes = self._on_a_plane(shown)
        groups = [("Rows", cases, style.BLUE)]
        if by is not None and 0 < len(by.levels) <= len(COLORS):
            values = by.values[shown]
            groups = [
                (label_text(level), cases[values == n], COLORS[n])
                for n, level in enumerate(by.levels)
            ] + [("Other", cases[np.isnan(values)], style.RULE)]
        groups = [each for each in (*groups, (name, prototypes, _PROTOTYPE_COLOR)) if len(each[1])]
        points = np.concatenate([own for _, own, _ in groups])
        names = [label for label, own, _ in groups for _ in own]
        columns = [TableColumn("Chart's points", names, style.TEXT)]
        columns += map(TableColumn, titles, points.T, map(style.number_like, points.T))
        put_table(page, at, columns)
        series, top = [], at[0] + 1
        for label, own, color in groups:
            x, y = (Area(top, at[1] + n, top + len(own) - 1, at[1] + n, page.name) for n in (1, 2))
            is_large = own is prototypes and len(own) <= 40
            series.append(Series(label, x, y, color, "marker" if is_large else "points"))
            top += len(own)
        across, up = map(_axis, titles, points.T)
        return Chart(f"{name} among the rows", 0, 0, across, up, series)

    def _on_a_plane(self, shown: Integers) -> tuple[list[str], Floats, Floats]:
        """Two numeric inputs are the plane. Others are seen from where they spread most."""
        fields = self.model.encoding.inputs
        if [field.kind for field in fields] == ["number"] * 2:
            cases = np.column_stack([column.values[shown] for column in self.inputs])
            return self.model.inputs, cases, np.hstack(self.unscaled)
        x = self.x[shown]
        axes = main_directions(x)
        axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-300)
        middle, titles = x.mean(axis=0), ["Main direction", "Second direction"]
        return titles, (x - middle) @ axes.T, (self.w - middle) @ axes.T


def _axis(title: str, values: Floats) -> Axis:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    step = 10 ** np.floor(np.log10(high - low or 1)) / 2
    return Axis(title, float(np.floor(low / step) * step), float((high // step + 1) * step))


def put_table(page: Page, at: tuple[int, int], columns: Sequence[TableColumn]) -> None:
    """A table whose first header is `at` a row and a column."""
    (top, left), looks = at, [column.style for column in columns]
    headers = [replace(style.header_over(look), wrap=False) for look in looks]
    page.blocks.append(Block(top, left, [[column.header] for column in columns], headers))
    page.blocks.append(Block(top + 1, left, [column.values for column in columns], looks))
    for n, column in enumerate(columns, left):
        page.widths.setdefault(n, min(max(len(str(column.header)) + 3, 11), 30))


def about_copies(model: Model, noun: str) -> str:
    prototypes = count(model.members[0].network.layout.layers[0].size, noun)
    rows = f"your {count(len(model.trained_on), 'row')}" if len(model.trained_on) else "your rows"
    return (
        f"It holds {prototypes}, made from {rows}. A {noun} that stands for only one row is a "
        "copy of that row, or nearly so: share the model as you would share the data."
    )
