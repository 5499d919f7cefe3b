"""The time of each row, however it is written: in one column, or spread over several."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.data.reading.dates import MONTHS, day_of
from neurosheet.data.reading.periods import period_start, year_named
from neurosheet.data.table import Column, ColumnKind, Label, present_values
from neurosheet.data.unusable import header_words

_YEAR = re.compile(r"years?|yr|yyyy|jahr|année|año")
_MONTH = re.compile(r"(months?|mo|mon|mm|monat|mois|mes)( (no|number|name))?")
_QUARTER = re.compile(r"quarter|qtr|q|quartal|trimestre")
_DAY = re.compile(r"day|dd|day of month|tag|jour|día")
_HOUR = re.compile(r"hours?|hr|hh|stunde|heure|hora")


def as_dates(column: Column) -> Column | None:
    """A column that names periods, such as 2020 Q1 or 202001. None if it holds anything else."""
    if column.kind == "number":
        known = present_values(column)
        # Year and month may also be written 2020.01, but a lone 2020.1 is just a number.
        is_dotted = len(np.unique(np.round(known % 1, 6))) > 1
        return _read(column, lambda n: period_start(_digits(float(n), is_dotted)), "date")
    if column.kind != "category":
        return None
    years = _read(column, lambda label: year_named(_text(label)), "number")
    dates = years or _read(column, lambda label: period_start(_text(label)), "date")
    if dates and not any(re.search(r"\d{4}", _text(label)) for label in column.levels):
        steps = np.diff(present_values(dates))  # Jan-15 may be a day. Then the order is broken.
        return dates if (steps >= 0).all() or (steps <= 0).all() else None
    return dates


def is_year(column: Column) -> bool:
    return column.kind == "number" and bool(_YEAR.fullmatch(header_words(column)))


def parts_beside(time: Column, columns: Sequence[Column]) -> list[tuple[Column, Column]]:
    """Ever finer times, as a month completes a year, then a day, then an hour.

    Each comes with the column that it took in.
    """
    finer = []
    for step in (_with_month, _with_quarter, _with_day, _with_hour):
        if whole := next(filter(None, (step(time, c) for c in columns if c is not time)), None):
            finer.append(whole)
            time = whole[0]
    return finer


def _with_month(time: Column, other: Column) -> tuple[Column, Column] | None:
    if not is_year(time) or not _MONTH.fullmatch(header_words(other)):
        return None
    return _in_year(time, other, lambda text: MONTHS.get(text.rstrip("."), _whole(text)))


def _with_quarter(time: Column, other: Column) -> tuple[Column, Column] | None:
    if not is_year(time) or not _QUARTER.fullmatch(header_words(other)):
        return None
    return _in_year(time, other, lambda text: 3 * _whole(text) - 2)


def _in_year(
    year: Column, part: Column, month_of: Callable[[str], float]
) -> tuple[Column, Column] | None:
    if (months := _read(part, lambda label: month_of(_text(label)), "number")) is None:
        return None
    # A year is often written only beside its first month.
    written = np.maximum.accumulate(np.where(np.isnan(year.values), 0, np.arange(len(year.values))))
    steps = np.diff(months.values, prepend=0)
    turns = np.cumsum(steps < 0) if (steps > 0).mean() >= 0.5 else -np.cumsum(1 * (steps > 0))
    years = year.values[written] + turns - turns[written]
    codes = replace(year, values=100 * years + months.values)
    dates = _read(codes, lambda n: day_of(f"{float(n) // 100:.0f}", int(float(n) % 100)), "date")
    return (dates, part) if dates else None


def _with_day(time: Column, other: Column) -> tuple[Column, Column] | None:
    if (time.kind, other.kind) != ("date", "number") or not _DAY.fullmatch(header_words(other)):
        return None
    if len(dates := np.unique(present_values(time))) > 1 and np.diff(dates).min() < 28:
        return None
    return replace(time, values=time.values + other.values - 1), other


def _with_hour(time: Column, other: Column) -> tuple[Column, Column] | None:
    is_counted = other.kind == "number" and _HOUR.fullmatch(header_words(other))
    if time.kind != "date" or not (is_counted or other.kind == "time"):
        return None
    return replace(time, values=time.values + other.values / (24 if is_counted else 1)), other


def _read(column: Column, read: Callable[[Label], float], kind: ColumnKind) -> Column | None:
    """With each value read anew; None as soon as one cannot be."""
    distinct, places = np.unique(present_values(column), return_inverse=True)
    readings = []
    for value in distinct.tolist():
        readings.append(read(column.levels[int(value)] if column.levels else value))
        if np.isnan(readings[-1]):
            return None
    values: Floats = column.values.copy()
    values[~np.isnan(values)] = np.array(readings)[places]
    return replace(column, kind=kind, values=values, levels=()) if readings else None


def _digits(number: float, is_dotted: bool) -> str:
    return f"{number:.2f}" if is_dotted and round(number, 2) == number else _text(number)


def _text(label: Label) -> str:
    return label.casefold() if isinstance(label, str) else f"{label:.0f}" * (label % 1 == 0)


def _whole(text: str) -> float:
    """3 for `3`, `q3` or `m03`."""
    match = re.fullmatch(r"\D*(\d\d?)\D*", text)
    return int(match[1]) if match else np.nan
