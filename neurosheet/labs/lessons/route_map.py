"""The map of the routes lab: its towns and links, and the matrix shortest-path method."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area, address
from neurosheet.core.page import Formula, Page, Style
from neurosheet.labs.lessons.common import TYPE_HERE
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn

TOWNS = "ABCDEF"
LINKS = ("AB", "AC", "BC", "BD", "CD", "CE", "DE", "DF", "EF")
_NO_LINK = 999
_COST = replace(style.NUMBER, number_format="0.0")
_TOWN = Style(bold=True, size=14, color=style.WHITE, fill=style.BLUE, align="center")
_ROAD = Style(size=14, color=style.GREY, align="center")
_SKETCH = (
    ("", "", "B", "────▶", "D", "────▶", "F"),
    ("", "↗", "↓", "↗", "↓", "↗", ""),
    ("A", "────▶", "C", "────▶", "E", "", ""),
)


def routes_from(route: str) -> Iterator[str]:
    """Every way to go on from these towns that visits none twice."""
    for town in TOWNS:
        if town not in route and "".join(sorted(route[-1] + town)) in LINKS:
            yield route + town
            yield from routes_from(route + town)


def signed_code(route: str) -> list[int]:
    """For each link: 1 if the route follows its arrow, -1 if it goes against it, else 0."""
    steps = [a + b for a, b in pairwise(route)]
    return [(link in steps) - (link[::-1] in steps) for link in LINKS]


def distance_tables(costs: Sequence[float]) -> list[Floats]:
    """The shortest distances by at most 1, 2, 4 and 8 links."""
    table = _NO_LINK * (1 - np.eye(len(TOWNS)))
    for link, cost in zip(LINKS, costs, strict=True):
        i, j = map(TOWNS.index, link)
        table[i, j] = table[j, i] = cost
    tables: list[Floats] = [table]
    for _ in range(3):
        tables.append((tables[-1][:, :, None] + tables[-1]).min(axis=1))
    return tables


def map_page() -> Page:
    flow = Flow("Map", [11] * 7)
    flow.title("Six towns and nine links")
    flow.text(
        "Not to scale. Each link costs the same both ways. Its arrow only gives it a name: AB "
        "points from A to B.",
        style.NOTE,
    )
    for row in _SKETCH:
        looks = [_TOWN if mark.isalpha() else _ROAD for mark in row]
        flow.cells([mark or None for mark in row], looks, 30)
    flow.heading("Link costs: type the weights that the neuron learned")
    _, costs = flow.table(
        [
            TableColumn("Link", LINKS, style.TEXT),
            TableColumn("Cost", [None] * len(LINKS), TYPE_HERE),
        ]
    )
    formulas = [[_direct(a, b, costs) for a in TOWNS] for b in TOWNS]
    blank = distance_tables([_NO_LINK] * len(LINKS))[0].tolist()
    for reach in (f"1 link ({_NO_LINK}: there is none)", "2 links", "4 links", "8 links"):
        flow.heading(f"Shortest distances by at most {reach}")
        columns = [
            TableColumn(town, list(map(Formula, texts, values)), _COST)
            for town, texts, values in zip(TOWNS, formulas, blank, strict=True)
        ]
        _, first, *_ = flow.table([TableColumn("From", list(TOWNS), style.TEXT), *columns])
        formulas = [[_through(first, i, j) for i in range(len(TOWNS))] for j in range(len(TOWNS))]
    return flow.page


def _cell(corner: Area, down: int, across: int = 0) -> str:
    return address("", corner.top + down, corner.left + across)


def _direct(a: str, b: str, costs: Area) -> str:
    if (link := "".join(sorted(a + b))) not in LINKS:
        return "0" if a == b else str(_NO_LINK)
    cell = _cell(costs, LINKS.index(link))
    return f"IF(ISNUMBER({cell}),{cell},{_NO_LINK})"


def _through(table: Area, i: int, j: int) -> str:
    """From town i to town j, by way of whichever town k is best."""
    sums = (f"{_cell(table, i, k)}+{_cell(table, k, j)}" for k in range(len(TOWNS)))
    return f"MIN({','.join(sums)})"
