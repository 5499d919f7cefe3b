"""Dates and times, as days. A written date has two readings: day first, and month first."""

import datetime
import math
import re

from neurosheet.core.cells import Moment
from neurosheet.data.table import DAY_ZERO

_SECONDS_A_DAY = 86_400
_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september sept septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
MONTHS = {
    spelling: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "jui"
}

_CLOCK = r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
_TIME = re.compile(_CLOCK)
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)\.([0-5]\d)()")
_DATE_AND_TIME = re.compile(
    rf"(.{{6,}}?)(?:t|,? | at ){_CLOCK} ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?)?"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/年]|\. ?)(\d\d?)(?:[-/月]|\. ?)(\d\d?)[.日]?")
_YEAR_AND_MONTH = re.compile(r"((?:19|20)\d\d)[-/](\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d)")
_DOTTED = re.compile(r"(?=\d\d\.\d\d|.*\d{4})(\d\d?)\. ?(\d\d?)\. ?(\d{4}|\d\d)")
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[^\W\d]{3,10})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WITH_MONTH_NAME = (
    re.compile(rf"{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}"),
    re.compile(rf"{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}"),
    re.compile(rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}"),
    re.compile(rf"{_MONTH}[-/ ](?P<year>\d{{4}})(?P<day>)"),
)


def days(moment: Moment) -> float:
    """Days since 30 December 1899 for a date, and the fraction of a day for a time."""
    if isinstance(moment, datetime.timedelta):
        return moment.total_seconds() / _SECONDS_A_DAY
    if isinstance(moment, datetime.time):
        seconds = 3600 * moment.hour + 60 * moment.minute + moment.second
        return (seconds + moment.microsecond / 1e6) / _SECONDS_A_DAY
    clock = days(moment.time()) if isinstance(moment, datetime.datetime) else 0.0
    return moment.toordinal() - DAY_ZERO.toordinal() + clock


def read_time(text: str) -> float | None:
    """`18:30`, `6:30:00 pm` or `18.30.00`, in lower case."""
    match = _TIME.fullmatch(text) or _DOTTED_TIME.fullmatch(text)
    return _clock(*match.groups()) if match else None


def read_date(text: str) -> tuple[float, float] | None:
    """Lower-case text, read day first and month first; NaN for a reading that is impossible."""
    clock = 0.0
    if ":" in text and (match := _DATE_AND_TIME.fullmatch(text)):
        text, clock = match[1], _clock(*match.groups()[1:])
    day_first, month_first = _calendar_days(_WEEKDAY.sub("", text))
    if math.isnan(day_first) and math.isnan(month_first):
        return None
    return day_first + clock, month_first + clock


def _calendar_days(text: str) -> tuple[float, float]:
    if match := _YEAR_LAST.fullmatch(text):
        first, _, second, year = match.groups()
        return day_of(year, second, first), day_of(year, first, second)
    day = _unmistakable_day(text)
    return day, day


def _unmistakable_day(text: str) -> float:
    if match := _YEAR_FIRST.fullmatch(text) or _YEAR_AND_MONTH.fullmatch(text):
        return day_of(*match.groups())
    if match := _DOTTED.fullmatch(text):  # No country writes the month first between dots.
        return day_of(*reversed(match.groups()))
    for pattern in _WITH_MONTH_NAME:
        if (match := pattern.fullmatch(text)) and match["month"] in MONTHS:
            return day_of(match["year"], MONTHS[match["month"]], match["day"] or "1")
    return math.nan


def day_of(year: str, month: str | int, day: str = "1") -> float:
    # Spreadsheets take the years 00 to 29 for this century, and 30 to 99 for the last.
    century = 0 if len(year) == 4 else 2000 if int(year) < 30 else 1900
    try:
        return days(datetime.date(century + int(year), int(month), int(day)))
    except ValueError:
        return math.nan


def _clock(hour: str, minute: str, second: str | None, half_of_day: str | None) -> float:
    hours = int(hour) % 12 + 12 * (half_of_day == "p") if half_of_day else int(hour)
    seconds = 3600 * hours + 60 * int(minute) + float((second or "0").replace(",", "."))
    return seconds / _SECONDS_A_DAY
