"""Areas as the file spells them, and how they lie to one another."""

import re
from collections.abc import Iterable
from dataclasses import replace

from neurosheet.core.cells import Area, column_number
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.limits import SHEET_COLUMNS, SHEET_ROWS
from neurosheet.core.page import Page
from neurosheet.core.stretches import stretches

_CORNER = re.compile(r"\$?([A-Z]*)\$?(\d*)")


def parse_area(reference: str) -> Area:
    """`B2`, `$B$2:$C$9`, `B:C` or `2:9`."""
    corners = reference.upper().split(":")
    (left, top), (right, bottom) = (_CORNER.findall(corners[end])[0] for end in (0, -1))
    return Area(
        int(top or 1) - 1,
        column_number(left or "A"),
        int(bottom or SHEET_ROWS) - 1,
        column_number(right) if right else SHEET_COLUMNS - 1,
    )


def reference(area: Area) -> str:
    """`B2:C9`, whatever sheet the area names."""
    return replace(area, sheet="").address()


def full_reference(area: Area, sheet: str) -> str:
    """`Log!$B$2:$C$9`. An area that names no sheet is on `sheet`."""
    return replace(area, sheet=area.sheet or sheet).address(absolute=True)


def size(area: Area) -> tuple[int, int]:
    return area.bottom - area.top + 1, area.right - area.left + 1


def touches(area: Area, others: Iterable[Area]) -> bool:
    return any(
        area.top <= other.bottom
        and other.top <= area.bottom
        and area.left <= other.right
        and other.left <= area.right
        for other in others
    )


def bounds(areas: Iterable[Area]) -> Area:
    """The smallest area that holds them all."""
    corners = [(area.top, area.left, area.bottom, area.right) for area in areas] or [(0, 0, 0, 0)]
    tops, lefts, bottoms, rights = zip(*corners, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each unbroken stretch: 1, 2, 3, 7 gives (1, 3) and (7, 7)."""
    return [(each[0], each[-1]) for each in stretches(numbers)]


def check_fits(page: Page) -> None:
    used = bounds(block.area for block in page.blocks)
    if used.bottom >= SHEET_ROWS or used.right >= SHEET_COLUMNS:
        raise NeurosheetError(
            f"{page.name} would need {used.bottom + 1:,} rows and {used.right + 1:,} columns, "
            f"and a sheet has {SHEET_ROWS:,} and {SHEET_COLUMNS:,}. "
            "Use less data or a smaller network."
        )
