"""The settings of a time series."""

import re
from collections.abc import Iterable
from typing import Literal

from neurosheet.core import group, limits, readers
from neurosheet.core.setting import Reader, Setting, Settings
from neurosheet.core.stretches import stretches

Delays = tuple[int, ...] | Literal["auto"]


def _delays(least: int) -> Reader[Delays]:
    def parse(value: object) -> Delays:
        text = readers.as_text(value).casefold().strip("[]() ")
        if text == "auto":
            return "auto"
        ranges = re.sub(r"\s*(?:-|–|:|\.\.|to)\s*", "-", text)
        if not re.fullmatch(r"(\d{1,9}(-\d{1,9})?(?:[,;\s]+|$))*", ranges):
            raise ValueError
        ends = [[int(end) for end in part.split("-")] for part in re.findall(r"[\d-]+", ranges)]
        is_listed = isinstance(value, Iterable) and not isinstance(value, str)
        if text.isdigit() and not is_listed:
            ends = [[min(1, int(text)), int(text)]]
        if any(not each[0] <= each[-1] <= limits.DELAY for each in ends):
            raise ValueError(f"Enter delays up to {limits.DELAY:,}, with the lower end first.")
        delays = tuple(sorted({n for each in ends for n in range(each[0], each[-1] + 1)}))
        if delays and delays[0] < least and len(delays) > 1:
            raise ValueError("A target cannot be predicted from itself. Leave out the 0.")
        return tuple(n for n in delays if n >= least)

    expected = f"a number such as 4, which means 1 to 4; a list such as {least}-3, 12; auto or none"
    return Reader(parse, expected, ("auto",), as_text=True, show=delays_text)


def delays_text(delays: Iterable[int] | str) -> str:
    """`1-3, 12`. A lone delay is written as a range, since a bare 12 would mean 1 to 12."""
    if isinstance(delays, str):
        return delays
    runs = [(each[0], each[-1]) for each in stretches(delays)]
    is_alone = len(runs) == 1 and runs[0][0] > 1
    return ", ".join(f"{a}-{b}" if b > a or is_alone else str(a) for a, b in runs) or "none"


DELAYS = Setting(
    "Delays",
    _delays(0),
    "For rows in time order: predict from earlier values of the inputs. 4: the last four rows. "
    "0-2, 12: those very delays, where 0 is the same row. auto: found from the data.",
    group.TIME,
    "none",
)
FEEDBACK_DELAYS = Setting(
    "Feedback delays",
    _delays(1),
    "Also predict from earlier values of the targets, written as for Delays. Rows whose target "
    "is blank are then forecast, each from those before it.",
    group.TIME,
    "none",
)
HORIZON = Setting(
    "Horizon",
    readers.whole_number(1, limits.HORIZON, 12),
    "How many steps ahead a model with feedback is trained and scored. With no inputs and no "
    "blank rows, also how far it forecasts.",
    group.TIME,
)
TIME_COLUMN = Setting(
    "Time column",
    readers.text("the header of a column, or none", ("none",)),
    "The column that puts the rows in order. none: each row is one step. auto: a column of dates, "
    "or of numbers under a header such as year or time.",
    group.TIME,
)
SERIES_SETTINGS = (DELAYS, FEEDBACK_DELAYS, HORIZON, TIME_COLUMN)


def is_series(settings: Settings) -> bool:
    return bool(settings.given(DELAYS) or settings.given(FEEDBACK_DELAYS))
