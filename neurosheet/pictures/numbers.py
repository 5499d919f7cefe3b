"""A cell as a spreadsheet shows it, for the number formats that our sheets use."""

import operator
import re

from neurosheet.core.cells import Moment
from neurosheet.core.page import Content, Formula
from neurosheet.data.reading.dates import days
from neurosheet.sheets.dates import date_pattern, date_text

_LITERAL = r'"[^"]*"|\\.'
_DIGITS = re.compile(rf"((?:{_LITERAL}|[^#0])*)([#0,]+)(?:\.([0#]+))?(E[+-]0+)?(.*)", re.I)
_CONDITION = re.compile(r"\[([<>]=?|=)(-?[\d.]+(?:E[+-]?\d+)?)\]", re.I)
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}


def as_number(value: Content) -> float | None:
    """What a chart plots for a cell. A date counts in days, as it does in a model."""
    if isinstance(value, Moment):
        return days(value)
    return float(value) if isinstance(value, int | float) else None


def shown(value: Content, number_format: str = "General") -> str:
    if isinstance(value, Formula):
        value = value.value
    if isinstance(value, bool):
        return str(value).upper()
    if (number := as_number(value)) is None:
        return "" if value is None else str(value)
    if pattern := date_pattern(re.sub(_LITERAL, "", number_format)):
        return date_text(number, pattern)
    return _in_digits(*_section(number, number_format))


def _section(number: float, number_format: str) -> tuple[float, str]:
    """The part of a format that applies, and the number without a sign that the part supplies."""
    sections = re.findall(rf"(?:{_LITERAL}|[^;])+", number_format) or ["General"]
    if _CONDITION.match(sections[0]):
        for section in sections:
            test = _CONDITION.match(section)
            if test is None or _TESTS[test[1]](number, float(test[2])):
                return number, _CONDITION.sub("", section)
        return number, "General"
    if number < 0 and len(sections) > 1:
        return -number, sections[1]
    return number, sections[2 if number == 0 and len(sections) > 2 else 0]


def _in_digits(number: float, section: str) -> str:
    if (parts := _DIGITS.fullmatch(section)) is None:
        is_text = re.fullmatch(f"(?:{_LITERAL})+", section)
        return _literal(section) if is_text else f"{number + 0.0:.10g}"
    before, whole, decimals, exponent, after = parts.groups("")
    number *= 100 if "%" in re.sub(_LITERAL, "", section) else 1
    # Spreadsheets round a half away from zero, where Python would go to the even digit.
    size = abs(number) * (1 + 1e-15)
    digits = f"{size:{',' * (',' in whole)}.{len(decimals)}{'E' if exponent else 'f'}}"
    if optional := decimals.count("#"):
        digits = re.sub(rf"0{{1,{optional}}}$", "", digits).removesuffix(".")
    sign = "-" * (number < 0 and bool(digits.strip("0.,")))
    return f"{sign}{_literal(before)}{digits}{_literal(after)}"


def _literal(text: str) -> str:
    return re.sub(r'"([^"]*)"|\\(.)', lambda found: found[1] or found[2] or "", text)
