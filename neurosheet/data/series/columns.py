"""Which columns of a series are its time, its inputs and its targets."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.errors import raise_together
from neurosheet.core.setting import Settings, label_key
from neurosheet.core.words import quoted
from neurosheet.data.lookup import named_columns
from neurosheet.data.roles import Roles, assign_roles
from neurosheet.data.series.calendar import as_dates, is_year, parts_beside
from neurosheet.data.series.settings import DELAYS, FEEDBACK_DELAYS, TIME_COLUMN
from neurosheet.data.settings import INPUTS, TARGETS
from neurosheet.data.table import Column, Table, present_values
from neurosheet.data.unusable import header_words

_SAYS_TIME = re.compile(
    r"(t|time|timestamp|date|period|step|(year|quarter|month|week|day|hour|minute|second)s?|yr)"
    r"( (s|ms|sec|min|h|no|number|index|step))?"
)


def series_roles(table: Table, settings: Settings) -> tuple[Roles, Column | None]:
    """The roles of the columns, and the one that tells the time."""
    time, taken = time_column(table, settings)
    problems: list[str] = []
    has_none = label_key(str(settings.get(INPUTS, ""))) == "none"
    settings = settings.without(INPUTS) if has_none else settings
    named = [
        c
        for each in (INPUTS, TARGETS)
        for c in named_columns(table.columns, settings, each, problems)
    ]
    taken -= {column.position for column in named}
    rest = replace(table, columns=tuple(c for c in table.columns if c.position not in taken))
    roles = assign_roles(rest, settings, needs_inputs=False)
    roles = replace(roles, inputs=()) if has_none else roles
    if not roles.inputs and not settings.given(FEEDBACK_DELAYS):
        message = (
            "Delays are earlier values of the inputs, and there are none. To predict "
            f"{quoted(roles.targets[0].name)} from its own past, set Feedback delays instead."
        )
        raise settings.error(DELAYS, message)
    if settings.given(FEEDBACK_DELAYS) and (classes := [c.name for c in roles.targets if c.levels]):
        message = f"Only numbers can be fed back, and {quoted(classes[0])} holds classes. Set Task "
        message += "to regression if they are numbers, or else Feedback delays to none."
        raise settings.error(FEEDBACK_DELAYS, message)
    return roles, time


def time_column(table: Table, settings: Settings) -> tuple[Column | None, set[int]]:
    """It, and the positions of the columns that it is made of."""
    if label_key(settings.get(TIME_COLUMN, "")) == "none":
        return None, {column.position for column in table.columns if column.kind == "date"}
    problems: list[str] = []
    named = named_columns(table.columns, settings, TIME_COLUMN, problems)
    targets = {c.position for c in named_columns(table.columns, settings, TARGETS, [])}
    others = [column for column in table.columns if column.position not in targets]
    time = named[0] if named else _likely_time_column(others if len(table.columns) > 1 else [])
    raise_together([*problems, *([time.problem] if time and time.problem else [])])
    if time is None:
        return None, set()
    time = as_dates(time) or time
    if time.kind == "category":
        message = f"{quoted(time.name)} holds neither dates nor numbers. Enter another, or none."
        raise settings.error(TIME_COLUMN, message)
    return _completed(time, others)


def _likely_time_column(columns: Sequence[Column]) -> Column | None:
    def is_counted(column: Column) -> bool:
        is_named = column.kind == "number" and _SAYS_TIME.fullmatch(header_words(column))
        return (bool(is_named) or column.kind == "time") and _is_once_each(column)

    def is_calendar(column: Column) -> bool:
        if is_year(column):
            time, parts = _completed(column, columns)
            return len(parts) > 1 and _is_once_each(time)
        dates = as_dates(column)
        return dates is not None and _is_once_each(_completed(dates, columns)[0])

    tests = (lambda column: column.kind == "date", is_calendar, is_counted)
    return next((column for test in tests for column in columns if test(column)), None)


def _is_once_each(time: Column) -> bool:
    values = present_values(time)
    return len(np.unique(values)) > 0.9 * len(values)


def _completed(time: Column, columns: Sequence[Column]) -> tuple[Column, set[int]]:
    """While times repeat, they take in finer columns, such as the month or the hour."""
    finer = parts_beside(time, columns)
    times = [time, *(each for each, _ in finer)]
    needed = int(np.argmax([len(np.unique(present_values(each))) for each in times]))
    return times[needed], {time.position, *(part.position for _, part in finer[:needed])}
