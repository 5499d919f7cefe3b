"""What the input cells hold at first, and how they look."""

import datetime
import math
from dataclasses import replace
from itertools import pairwise

from neurosheet.core.cells import Cell
from neurosheet.core.page import Style
from neurosheet.core.words import count, figure
from neurosheet.data.encoding import Field, label_text
from neurosheet.data.table import DAY_ZERO
from neurosheet.sheets import style
from neurosheet.sheets.dates import NUMBER_FORMATS

# Only a typed cell that wraps makes Calc fit the row's height to the warning beside it.
_TYPE_HERE = replace(style.NUMBER, fill=style.TYPE_HERE, wrap=True)
# 1 March 1900, from which all spreadsheets count alike, and 31 December 9999
_FIRST_DAY, _LAST_DAY = 61, 2_958_465


def example(field: Field) -> Cell:
    """The commonest category, or the median in round figures."""
    if field.is_category:
        shares = level_shares(field)
        commonest = field.levels[shares.index(max(shares))]
        return never_completed(field, commonest) if isinstance(commonest, str) else commonest
    median = field.signals[0].if_blank
    low, high = field.seen or (median, median)
    decimals = 2 - math.floor(math.log10(abs(high - low) or abs(median) or 1))
    is_whole = low % 1 == high % 1 == median % 0.5 == 0  # A median may fall between two.
    if field.kind == "date" or (field.kind == "number" and is_whole):
        decimals = min(decimals, 0)
    return as_shown(field, round(float(median), decimals) + 0.0)


def never_completed(field: Field, words: str) -> str:
    """Text for an input's column, after a space if it begins as a whole input could.

    Spreadsheets complete what is typed to a text in the same column: 3 would become "3 to 16".
    """
    key = words.casefold()
    if field.is_category:
        entries = {label_text(level).casefold() for level in field.levels} - {key}
        return " " * key.startswith(tuple(entries)) + words
    return " " * key.startswith(tuple("0123456789+-.,")) + words


def short_choices(field: Field) -> list[str]:
    """Those that begin another. II is completed to an earlier III, unless the column has a II."""
    choices = sorted(map(label_text, field.levels), key=str.casefold)
    words = {level for level in field.levels if isinstance(level, str)}
    pairs = pairwise(choices)
    return [a for a, b in pairs if b in words and b.casefold().startswith(a.casefold())]


def level_shares(field: Field) -> list[float]:
    """The share of the training rows that has each category of an input."""
    shares = {signal.level: signal.if_blank for signal in field.signals}
    rest = 1 - sum(shares.values())  # The first of two categories has no signal.
    return [shares.get(level, rest) for level in range(len(field.levels))]


def as_shown(field: Field, value: float) -> Cell:
    """A date goes as a date, since workbooks differ in the day that they count from."""
    is_date = field.kind == "date" and _FIRST_DAY <= value <= _LAST_DAY
    return DAY_ZERO + datetime.timedelta(value) if is_date else value


def hint(field: Field) -> str:
    """What the network was trained on."""
    if field.is_category:
        return never_completed(field, f"({count(len(field.levels), 'choice')})")
    ends = " to ".join(_short(field, end) for end in field.seen or ())
    return f"from {ends} {field.unit}".strip() if ends else ""


def input_style(field: Field) -> Style:
    if not field.is_category:
        return replace(_TYPE_HERE, number_format=NUMBER_FORMATS.get(field.kind, "General"))
    # In any other cell, a spreadsheet would turn 007 into a number, and 1-2 into a date.
    needs_text = any(isinstance(level, str) and not level[:1].isalpha() for level in field.levels)
    return replace(_TYPE_HERE, number_format="@" if needs_text else "General")


def _short(field: Field, value: float) -> str:
    if isinstance(shown := as_shown(field, value), datetime.date):
        return f"{shown:%Y-%m-%d}"
    if field.kind == "time":
        return "{}:{:02}".format(*divmod(round(value * 24 * 60), 60))
    return figure(value)
