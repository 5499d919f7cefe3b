"""Pictures as small shaded grids, side by side."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area
from neurosheet.core.page import Block, Page, Shading, Style
from neurosheet.sheets import style

_TITLE = replace(style.NOTE, wrap=False, valign="bottom")
_PIXEL = Style(number_format=";;;@", align="center", color=style.RED)  # Only text is shown.
_LEAST_COLUMNS = 6  # that a title needs


def add_pictures(
    page: Page,
    top: int,
    left: int,
    pictures: Sequence[tuple[str, Floats]],
    ends: tuple[float, float],
    abreast: int = 4,
) -> int:
    """Draw titled pictures, shaded from white to dark between the `ends`. NaN shows as "?".

    The columns from `left` on are made narrow. Returns the first row that is left free.
    """
    height, width = map(int, pictures[0][1].shape)
    across, areas = max(width, _LEAST_COLUMNS) + 1, []
    for n, (title, picture) in enumerate(pictures):
        row, column = top + n // abreast * (height + 2), left + n % abreast * across
        cells = np.where(np.isnan(picture), "?", picture.astype(object))
        page.blocks.append(Block(row, column, [[title]], [_TITLE]))
        page.blocks.append(Block(row + 1, column, list(cells.T), [_PIXEL] * width))
        areas.append(Area(row + 1, column, row + height, column + width - 1))
    page.widths |= dict.fromkeys(
        range(left, left + min(abreast, len(pictures)) * across), style.SQUARE
    )
    page.shadings.append(Shading(areas, *ends, (style.PALE, style.NAVY)))
    return top + math.ceil(len(pictures) / abreast) * (height + 2)
