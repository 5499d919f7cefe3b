"""The diagram of a network: its neurons and weights, coloured by sign and sized by magnitude."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Circle, Rectangle

from neurosheet.core.arrays import Floats, Integers
from neurosheet.core.words import count, figure
from neurosheet.data.encoding import signal_names
from neurosheet.engine.network import Layout, Network
from neurosheet.model.model import Member, Model
from neurosheet.pictures.lettering import SMALL, shortened, width_of, wrapped
from neurosheet.pictures.paper import WIDTH, Pen, Picture
from neurosheet.sheets import style
from neurosheet.sheets.weights.format import source_name

KEY = (
    "A line is a weight and a circle is a neuron with its bias: blue if positive, orange if "
    "negative, and thicker or larger the further it is from 0, compared with the rest of its "
    "layer. The weights act on scaled values, so they do not tell how much an input matters."
)
MOST_NEURONS = 16  # drawn in one layer
_ROW, _NAME_WIDTH, _TOP, _BOTTOM = 12.5, 125, 60, 14
_CAPTION = 31  # the room above a layer
_TALLEST = 500


@dataclass(frozen=True)
class _Column:
    """The inputs, or a layer, as drawn."""

    x: float
    y: Floats
    shown: Integers  # which of its neurons
    left_out: int
    top: float
    depth: int


def diagrams(model: Model) -> list[Picture]:
    """For each layout in the model, the member that has the largest share."""
    by_layout: dict[Layout, list[Member]] = {}
    for member in model.members:
        by_layout.setdefault(member.network.layout, []).append(member)
    groups = sorted(by_layout.values(), key=lambda members: -sum(each.share for each in members))
    return [_diagram(model, members) for members in groups]


def strongest(network: Network, source: int) -> Integers:
    """The neurons of a layer that are drawn: those with the largest weights leading out of them."""
    strength = np.zeros(network.layout.sizes[source])
    for origin, _, weights in _bundles(network):
        if origin == source:
            strength += np.abs(weights).sum(axis=0)
    most = MOST_NEURONS - (len(strength) > MOST_NEURONS)  # One row says how many more there are.
    return np.sort(np.argsort(-strength, kind="stable")[:most])


def _diagram(model: Model, members: Sequence[Member]) -> Picture:
    network = max(members, key=lambda member: member.share).network
    stages = _stages(network.layout)
    sizes = [[network.layout.sizes[source] for source in stage] for stage in stages]
    title = "Network " + "-".join("+".join(map(str, own)) for own in sizes)
    if len(model.members) > 1:
        share = sum(member.share for member in members)
        title += (
            f": {len(members)} of the {len(model.members)} members, with a share of {share:.0%}"
        )
        title += " (one is drawn)" * (len(members) > 1)
    needed = max(sum(_room(size) + _CAPTION for size in own) - _CAPTION for own in sizes)
    height = _TOP + min(max(needed, 90), _TALLEST) + _BOTTOM
    return Picture(title, WIDTH, height, partial(_draw, model, network, title, height))


def _draw(model: Model, network: Network, title: str, height: float, pen: Pen) -> None:
    pen.title(title, WIDTH)
    last = len(network.layout.layers)
    inputs, outputs = (
        [shortened(names[n], _NAME_WIDTH, SMALL) for n in strongest(network, source)]
        for names, source in (
            (model.encoding.input_names, 0),
            (signal_names(model.encoding.targets), last),
        )
    )
    left, right = (max(*(width_of(n, SMALL) for n in each), 35) + 12 for each in (inputs, outputs))
    columns = _columns(network, left, WIDTH - right, height - _TOP - _BOTTOM)
    for source, layer, weights in _bundles(network):
        is_shortcut = columns[layer].depth > columns[source].depth + 1
        _draw_weights(pen, columns[source], columns[layer], weights, is_shortcut)
    for y, name in zip(columns[0].y, inputs, strict=True):
        pen.add(Rectangle((left - 2.5, y - 2.5), 5, 5, color=style.GREY, linewidth=0, zorder=3))
        pen.text(left - 8, y, name, size=SMALL, ha="right")
    for y, name in zip(columns[-1].y, outputs, strict=True):
        pen.text(WIDTH - right + 9, y, name, size=SMALL)
    for column, matrix in zip(columns[1:], network.matrices, strict=True):
        _draw_neurons(pen, column, matrix[0, column.shown, 0])
    _draw_captions(pen, network.layout, columns)


def _bundles(network: Network) -> Iterator[tuple[int, int, Floats]]:
    """Each source and a layer that it feeds, with the weights between: a row for each neuron."""
    layout = network.layout
    for number, (layer, matrix) in enumerate(zip(layout.layers, network.matrices, strict=True), 1):
        starts = accumulate((layout.sizes[source] for source in layer.sources), initial=1)
        for source, start in zip(layer.sources, starts, strict=False):
            yield source, number, matrix[0, :, start : start + layout.sizes[source]]


def _stages(layout: Layout) -> list[list[int]]:
    """The inputs and layers from left to right. Branches that are equally deep share a stage."""
    depths = [0]
    for layer in layout.layers[:-1]:
        depths.append(1 + max(depths[source] for source in layer.sources))
    depths.append(max(depths) + 1)
    return [[n for n, own in enumerate(depths) if own == depth] for depth in range(depths[-1] + 1)]


def _room(size: int) -> float:
    return (min(size, MOST_NEURONS) + (size < 3)) * _ROW


def _columns(network: Network, left: float, right: float, height: float) -> list[_Column]:
    stages, columns = _stages(network.layout), {}
    for depth, (stage, x) in enumerate(
        zip(stages, np.linspace(left, right, len(stages)), strict=True)
    ):
        rooms = np.array([_room(network.layout.sizes[source]) + _CAPTION for source in stage])
        top = float(_TOP)
        for source, room in zip(stage, rooms * (height + _CAPTION) / rooms.sum(), strict=True):
            columns[source] = _column(network, source, depth, x, top, max(room - _CAPTION, 1))
            top += room
    return [columns[source] for source in sorted(columns)]


def _column(
    network: Network, source: int, depth: int, x: float, top: float, height: float
) -> _Column:
    shown = strongest(network, source)
    left_out = network.layout.sizes[source] - len(shown)
    rows = len(shown) + bool(left_out)
    step = min(height / rows, 2.5 * _ROW)
    y = top + height / 2 + (np.arange(len(shown)) - (rows - 1) / 2) * step
    return _Column(x, y, shown, left_out, top, depth)


def _draw_weights(
    pen: Pen, source: _Column, layer: _Column, weights: Floats, is_shortcut: bool
) -> None:
    """A shortcut bows, so that it does not seem to end at a neuron that it passes."""
    weights = weights[np.ix_(layer.shown, source.shown)]
    sizes = _relative(weights)
    along = np.linspace(0, 1, 24 if is_shortcut else 2)
    x, bow = source.x + along * (layer.x - source.x), 70 * along * (1 - along)
    pairs = sorted(map(tuple, np.argwhere(weights)), key=lambda pair: sizes[pair])
    lines = [
        np.column_stack([x, source.y[start] + along * (layer.y[end] - source.y[start]) + bow])
        for end, start in pairs
    ]
    boldest = 2.6 if weights.size <= 64 else 1.5
    colors = [to_rgba(_color(weights[pair]), 0.25 + 0.6 * sizes[pair]) for pair in pairs]
    widths = [0.2 + boldest * sizes[pair] ** 1.5 for pair in pairs]
    pen.add(LineCollection(lines, colors=colors, linewidths=widths, zorder=1))


def _draw_neurons(pen: Pen, column: _Column, biases: Floats) -> None:
    for y, bias, size in zip(column.y, biases, _relative(biases), strict=True):
        look = {"facecolor": _color(bias), "edgecolor": style.NAVY}
        pen.add(Circle((column.x, y), 2.6 + 2.9 * size, linewidth=0.6, zorder=3, **look))


def _draw_captions(pen: Pen, layout: Layout, columns: Sequence[_Column]) -> None:
    captions = [(count(layout.inputs, "input"), "")]
    has_branches = columns[-1].depth < len(layout.layers)
    for number, layer in enumerate(layout.layers, start=1):
        noun = "output" if layer is layout.output else "neuron"
        activation = re.sub(r"\d+\.\d{5,}", lambda n: figure(float(n[0])), str(layer.activation))
        what = f"{source_name(number)}: " * has_branches + count(layer.size, noun)
        captions.append((what, activation + ", no bias" * (not layer.bias)))
    room = min(columns[1].x - columns[0].x - 4, 90)
    size = SMALL * min(room / (85 if has_branches else 45), 1)
    for column, (what, activation) in zip(columns, captions, strict=True):
        top = column.top - _CAPTION
        below = pen.lines(column.x, top, [what], size, ha="center", weight="bold", color=style.NAVY)
        lines = wrapped(activation, room, size, most=3)
        pen.lines(column.x, below, lines, size, ha="center", color=style.GREY)
        if column.left_out:
            more = f"⋮ {column.left_out:,} more"
            pen.text(column.x, column.y[-1] + _ROW + 2, more, size=size, ha="center")


def _relative(values: Floats) -> Floats:
    sizes: Floats = np.abs(values) / (np.abs(values).max() or 1)
    return sizes


def _color(value: float) -> str:
    return style.WHITE if value == 0 else style.BLUE if value > 0 else style.ORANGE
