"""Four small pictures, and how pictures are damaged and drawn. A cell is 1, -1, or 0 if unknown."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Cell, Grid
from neurosheet.sheets import style

SIDE = 10
SIZE = f"{SIDE} x {SIDE}"
NAMES = ("house", "boat", "computer", "table")
GENERATED = "Generated pictures"
PICTURES = """
....##....  ....#.....  .########.  ..........
...####...  ....##....  .#......#.  ..........
..######..  ....###...  .#......#.  ..........
.########.  ....####..  .#......#.  ##########
##########  ....#####.  .#......#.  ##########
.#......#.  ....#.....  .########.  ##......##
.#.#..#.#.  ##########  ....##....  ##......##
.#......#.  ##########  ....##....  ##......##
.#..##..#.  .########.  ##########  ##......##
.########.  ..######..  ##########  ##......##
"""
_VALUES = {"#": 1.0, ".": -1.0, "?": 0.0}
_ABREAST, _PITCH = 4, SIDE + 2


def from_drawing(drawing: str) -> Floats:
    """A row for each of the pictures that stand side by side in the text."""
    lines = [line.split() for line in drawing.strip().splitlines()]
    pictures = map("".join, zip(*lines, strict=True))
    return np.array([[_VALUES[mark] for mark in picture] for picture in pictures])


def damaged(pictures: Floats, cells: int, rng: np.random.Generator) -> Floats:
    """Each with so many cells flipped."""
    places = rng.random(pictures.shape).argsort(axis=1)
    return np.where(places < cells, -pictures, pictures)


def place_of(picture: int, cell: int) -> tuple[int, int]:
    """The row and column, from 0, where `picture_sheet` draws this cell."""
    down, across = divmod(picture, _ABREAST)
    return down * _PITCH + 2 + cell // SIDE, across * _PITCH + 1 + cell % SIDE


def picture_sheet(sheet: str, names: Sequence[str], pictures: Floats, caption: str = "") -> Grid:
    """Each picture under its name, with a margin above and to the left, and a caption below."""
    height = place_of(len(names) - 1, 0)[0] + _PITCH
    rows: list[list[Cell]] = [[None] * (_PITCH * _ABREAST) for _ in range(height)]
    fills = {}
    for n, (name, picture) in enumerate(zip(names, pictures.tolist(), strict=True)):
        top, left = place_of(n, 0)
        rows[top - 1][left] = name
        for cell, value in enumerate(picture):
            row, column = place_of(n, cell)
            rows[row][column] = None if value else "?"
            fills[row, column] = style.NAVY if value > 0 else style.PALE
    rows[-1][1] = caption
    return replace(Grid.from_rows(sheet, rows), fills=fills)
