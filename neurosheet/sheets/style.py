"""The look that all sheets share."""

import math
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Style

NAVY, BLUE, ORANGE, GREEN, RED = "#1F3A5F", "#2F6FB5", "#E08A1E", "#2E7D5B", "#B3372F"
GREY, RULE, PALE, WHITE = "#6B7785", "#DDE2E8", "#EEF3F9", "#FFFFFF"
LIGHT_BLUE, LIGHT_ORANGE, PALE_RED = "#8DB8E8", "#F2B880", "#FBECEA"
NEGATIVE_TO_POSITIVE = (LIGHT_ORANGE, WHITE, LIGHT_BLUE)
TYPE_HERE = "#FFF9E5"  # the fill of cells that are meant to be typed in
SQUARE = 2.3  # the width of a column whose cells are square, in characters

TITLE = Style(size=16, bold=True, color=NAVY)
HEADING = Style(size=12, bold=True, color=NAVY, valign="bottom")
NOTE = Style(size=10, color=GREY, wrap=True, valign="top")
PARAGRAPH = Style(wrap=True, valign="top")
HEADER = Style(bold=True, color=WHITE, fill=NAVY, wrap=True, align="left")
TEXT = Style(rule=RULE, align="left")
LONG_TEXT = replace(TEXT, wrap=True, valign="top")
NUMBER = Style(rule=RULE, align="right")
WHOLE = replace(NUMBER, number_format="#,##0")
ROW_NUMBER = replace(NUMBER, number_format="0")
PERCENT = replace(NUMBER, number_format="0.0%")
RATIO = replace(NUMBER, number_format="0.000")
HIDDEN = Style(number_format=";;;")
# Text that follows a column of numbers needs a little room.
SPACED_TEXT = replace(TEXT, indent=1)


def header_over(style: Style) -> Style:
    return replace(HEADER, align=style.align, indent=style.indent)


def percent(share: float) -> str:
    """For a sentence, rounded as `PERCENT` is in a table: a half goes up, not to the even digit."""
    return f"{share * (1 + 1e-15):.1%}"


def number_like(values: Floats) -> Style:
    """Enough decimals to show the spread of these values to about three digits."""
    finite = values[np.isfinite(values)]
    size = float(np.std(finite) or np.abs(finite).max()) if len(finite) else 0
    if size == 0:
        return NUMBER
    if not 1e-5 <= size < 1e9:
        return replace(NUMBER, number_format="0.000E+00")
    decimals = max(3 - math.floor(math.log10(size)), 0)
    return replace(NUMBER, number_format="#,##0" + "." * (decimals > 0) + "0" * decimals)
