"""A count of days, as a model holds a date or a time, in a form that people read."""

import datetime

from neurosheet.data.table import DAY_ZERO

NUMBER_FORMATS = {"date": "yyyy-mm-dd", "time": "hh:mm"}  # by the kind of column
_FIRST_DAY, _LAST_DAY = -690_000, 2_950_000  # the years 10 and 9976


def date_pattern(number_format: str) -> str:
    """The pattern for `strftime`. It is empty if the format is not that of a date or a time."""
    codes = number_format.lower()
    if "mmm" in codes:
        day = "%d " * ("d" in codes) + "%b" + " %Y" * ("yy" in codes)
    else:
        day = "%Y-%m-%d" * ("yy" in codes)
    clock = "%H:%M" * (":mm" in codes) + ":%S" * (":mm:ss" in codes)
    return f"{day} {clock}".strip()


def date_text(days: float, pattern: str) -> str:
    """Empty if the calendar has no such day."""
    if not _FIRST_DAY < days < _LAST_DAY:
        return ""
    return f"{DAY_ZERO + datetime.timedelta(seconds=round(days * 86_400)):{pattern}}"
