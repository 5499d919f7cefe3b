"""One number that tells whether a model was edited, worked out here and by a formula alike.

Each cell x adds sin(ln|x| + sign(x) + its place), less 1 if it is blank. The logarithm makes a
change count by its proportion, whatever the units; the place makes a swap count.
"""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area
from neurosheet.model.expressions import Owner
from neurosheet.model.model import Model
from neurosheet.sheets.weights import format as words
from neurosheet.sheets.weights.places import Places
from neurosheet.sheets.weights.signals import Rows, input_rows, output_rows

TOLERANCE = 1e-9  # Rounding to 15 digits moves a cell's part by 5e-15 at most, up or down.
_TINY = 1e-300  # gives 0 a logarithm
_ROW_STEP, _COLUMN_STEP = 0.7548776662, 0.569840291
_ROWS_AT_A_TIME = 32


class Table(NamedTuple):
    """A rectangle of the model's numbers, in which NaN is a blank cell."""

    name: str  # of its first column
    owners: list[Owner]  # of its rows
    numbers: Floats
    skipped: int = 0  # For a piece of a table: how many rows come before it.

    def area(self, places: Places) -> Area:
        return places.area(self.name, self.owners[0], self.owners[-1], width=self.numbers.shape[1])

    def pieces(self, places: Places) -> Iterator["Table"]:
        """The stretches between any empty rows that the user has inserted."""
        for _, group in groupby(range(len(self.owners)), lambda n: places.rows[self.owners[n]] - n):
            rows = list(group)
            own = slice(rows[0], rows[-1] + 1)
            yield Table(self.name, self.owners[own], self.numbers[own], rows[0])


def tables(model: Model) -> Iterator[Table]:
    outputs = output_rows(model)
    yield Table("sharpness", [()], np.array([[model.encoding.sharpness]]))
    yield _columns(input_rows(model.encoding), "Centre", 7)
    yield _columns(outputs, "Centre", 7)
    yield _columns(outputs, words.MARGIN, 1)
    for m, member in enumerate(model.members):
        yield Table("share", [("network", m)], np.array([[member.share]]))
        network = member.network
        for k, (layer, matrix) in enumerate(
            zip(network.layout.layers, network.matrices, strict=True)
        ):
            name, numbers = ("bias", matrix[0]) if layer.bias else ("weights", matrix[0, :, 1:])
            yield Table(name, [("neuron", m, k, n) for n in range(layer.size)], numbers)


def checksum(model: Model) -> float:
    return shape_part(model) + sum(part(n, table) for n, table in enumerate(tables(model)))


def shape_part(model: Model) -> float:
    """Stands for what is not a number. A formula compares those cells as text instead."""
    layers = [layer for member in model.members for layer in member.network.layout.layers]
    shape = [model.encoding.unit_length, *(f"{each.activation}{each.sources}" for each in layers)]
    shape += [n for n, each in enumerate(layers) if each.by_distance]
    return zlib.crc32(str(shape).encode()) % 1_000_000 / 1_000


def part(n: int, table: Table) -> float:
    """What table n adds. It goes a few rows at a time, since a memory has millions of weights."""
    height, width = table.numbers.shape
    down = n + (table.skipped + np.arange(height)[:, None]) * _ROW_STEP
    across = np.arange(width) * _COLUMN_STEP
    terms, is_blank = np.empty((height, width)), np.isnan(table.numbers)
    for top in range(0, height, _ROWS_AT_A_TIME):
        rows = slice(top, top + _ROWS_AT_A_TIME)
        x = np.where(is_blank[rows], 0, table.numbers[rows]).astype(float)
        terms[rows] = np.sin(np.log(np.abs(x) + _TINY) + np.sign(x) + (down[rows] + across))
    return float(terms.sum() - np.count_nonzero(is_blank))


def part_formula(n: int, table: Table, places: Places) -> str:
    area = table.area(places)
    x = area.address(absolute=True)
    corner = replace(area, bottom=area.top, right=area.left).address(absolute=True)
    down, across = (f"({axis}({x})-{axis}({corner}))" for axis in ("ROW", "COLUMN"))
    place = f"{n + table.skipped * _ROW_STEP:.15g}+{down}*{_ROW_STEP}+{across}*{_COLUMN_STEP}"
    return f"SUMPRODUCT(SIN(LN(ABS({x})+{_TINY:G})+SIGN({x})+{place}))-COUNTBLANK({x})"


def _columns(rows: Rows, header: str, width: int) -> Table:
    left, owners = words.OUTPUT_HEADERS.index(header), list(rows)
    numbers = np.array([row[left : left + width] for row in rows.values()], float)
    return Table(header, owners, numbers)
