"""The charts of a Hopfield network, each with the numbers behind it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Block, Chart, Page, Series
from neurosheet.engine.history import History
from neurosheet.engine.networks.hopfield import CAPACITY, expected_flipping_share
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.insights.layout import COLORS

MOST_PROBES = len(COLORS)
POINTS = 30  # of one line
_ENERGY = replace(style.NUMBER, rule=None)
_SHARE = replace(style.NUMBER, number_format="0.00%")


def energy_chart(page: Page, top: int, left: int, lines: Sequence[tuple[str, Floats]]) -> Chart:
    """A line that has come to rest runs on level. The numbers always take the same room."""
    longest = max(len(energies) for _, energies in lines)
    steps = np.linspace(0, longest - 1, min(longest, POINTS)).round().astype(int)
    values = np.full((1 + len(lines), POINTS), np.nan)
    values[:, : len(steps)] = [steps, *(own.take(steps, mode="clip").round(6) for _, own in lines)]
    header = replace(style.header_over(style.NUMBER), wrap=False)
    headers = [["Step"], *([name] for name, _ in lines)]
    page.blocks.append(Block(top, left, headers, [header] * len(values)))
    page.blocks.append(Block(top + 1, left, list(values), [_ENERGY] * len(values)))
    columns = range(left, left + len(values))
    x, *ys = (Area(top + 1, each, top + len(steps), each, page.name) for each in columns)
    series = [
        Series(name, x, y, color, "line" if longest > 1 else "marker")
        for (name, _), y, color in zip(lines, ys, COLORS, strict=False)
    ]
    return Chart("Energy by step", 0, 0, Axis("Step", 0), Axis("Energy"), series)


def add_capacity(flow: Flow, history: History, neurons: int) -> None:
    flow.heading("Load and capacity")
    flow.text(
        "Each pattern adds cross-talk to all the others. For random patterns under Hebb's rule, "
        f"recall breaks down beyond about {CAPACITY} patterns for each neuron. A line above theirs "
        "means that your patterns are more alike than random ones.",
        style.NOTE,
    )
    (place,) = flow.room_for_charts(1)
    stored = [reading.epoch for reading in history.log]
    expected = [expected_flipping_share(each, neurons) for each in stored]
    _, loads, own, theirs = flow.table(
        [
            TableColumn("Patterns stored", stored, style.WHOLE),
            TableColumn("For each neuron", [each / neurons for each in stored], style.RATIO),
            TableColumn("Values that flip", [reading.error for reading in history.log], _SHARE),
            TableColumn("If random", expected, _SHARE),
        ]
    )
    series = [
        Series("Your patterns", loads, own, style.BLUE, "line" if len(stored) > 1 else "marker"),
        Series("Random patterns", loads, theirs, style.GREY, "dashes"),
    ]
    high = 0.01 if max(*expected, *(reading.error for reading in history.log)) < 0.01 else None
    shares = Axis("Share that flips", 0, high, number_format="0.0%")
    axes = Axis("Patterns for each neuron", 0), shares
    flow.put(Chart("Values that flip in one step", 0, 0, *axes, series), place)
