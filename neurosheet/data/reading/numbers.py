"""Numbers written as text. Each is read twice: with a decimal point, and with a decimal comma."""

import math
import re
from itertools import compress

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[¢£¤¥฿₠-₿円元]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK"
    r"|BRL|MXN|ZAR|RUB|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?)"
)
_NUMBER = re.compile(
    rf"(?P<before>[-+(]? ?(?:{CURRENCY}|%)? ?[-+(]?) ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf"(?P<after>\)? ?(?:{CURRENCY}|%)?[-)]?)"
)
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}  # Accountants write -5 as (5) or 5-.
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "’": "'"})
# For each decimal mark: the bytes that no plain number has.
_IS_ODD = {
    mark: ~np.isin(np.arange(256), list(f"0123456789+-eE{mark}\0".encode())) for mark in ".,"
}


def _digits(decimal: str, group: str) -> re.Pattern[str]:
    in_threes = rf"[1-9]\d{{0,2}}([{group}' ])\d{{3}}(?:\1\d{{3}})*"
    in_lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(?:\d*|{in_threes}{in_lakhs})(?:[{decimal}]\d*)?")


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}


def read_number(text: str) -> tuple[float, float] | None:
    """The value with a decimal point and with a decimal comma; NaN for one that is impossible."""
    match = _NUMBER.fullmatch(text.translate(_LOOKALIKES))
    if not match:
        return None
    around = match["before"] + match["after"]
    sign = _SIGNS.get(re.sub(r"[^-+()]", "", around)) if around else 1
    if sign is None:
        return None
    point, comma = (
        sign * _value(match["digits"], match["exponent"] or "", mark, "%" in around)
        for mark in ".,"
    )
    return (point, comma) if math.isfinite(point) or math.isfinite(comma) else None


def _value(digits: str, exponent: str, mark: str, is_percent: bool) -> float:
    if not _DIGITS[mark].fullmatch(digits):
        return math.nan
    plain = re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".")
    if is_percent and not exponent:
        return float(plain + "e-2")  # Dividing by 100 could change the last digit.
    value = float(plain + exponent) / (100 if is_percent else 1)
    return value if math.isfinite(value) else math.nan


def read_plain_numbers(texts: list[str]) -> tuple[Mask, Floats, Floats] | None:
    """Which texts are only digits, a sign and a decimal mark, with their two readings.

    This is the fast way through a CSV column. None when the texts must be read one by one.
    """
    joined = "\0".join(texts) + "\0"
    mark = "," if "," in joined and joined.count(",") > joined.count(".") else "."
    characters = np.frombuffer(joined.encode("ascii", "replace"), np.uint8)
    ends = np.flatnonzero(characters == 0)
    is_plain = _is_digit(characters[ends - 1])
    is_plain[np.searchsorted(ends, np.flatnonzero(_IS_ODD[mark].take(characters)))] = False
    if len(ends) != len(texts) or not is_plain.any():
        return None
    plain = texts if is_plain.all() else list(compress(texts, is_plain.tolist()))
    try:
        as_decimal = np.array(plain, float) if mark == "." else _with_commas(plain)
    except ValueError:
        return None

    starts = np.concatenate([[0], ends[:-1] + 1])
    as_group = as_decimal.copy()  # the reading in which the mark groups thousands
    has_mark = np.logical_or.reduceat(characters == ord(mark), starts)
    as_group[has_mark[is_plain]] = np.nan
    may_group = _may_group(characters, starts, ends, mark)[is_plain]
    as_group[may_group] = np.rint(as_decimal[may_group] * 1000)
    return (is_plain, as_decimal, as_group) if mark == "." else (is_plain, as_group, as_decimal)


def _may_group(characters: Integers, starts: Integers, ends: Integers, mark: str) -> Mask:
    """A mark can group thousands only after one to three digits, and before the last three."""
    starts = starts + ((characters[starts] == ord("-")) | (characters[starts] == ord("+")))
    fourth, third, second = (characters.take(ends - back, mode="clip") for back in (4, 3, 2))
    is_short = (ends - starts >= 5) & (ends - starts <= 7) & (characters[starts] != ord("0"))
    may_group: Mask = is_short & (fourth == ord(mark)) & _is_digit(third) & _is_digit(second)
    return may_group


def _is_digit(characters: Integers) -> Mask:
    return (characters >= ord("0")) & (characters <= ord("9"))


def _with_commas(texts: list[str]) -> Floats:
    return np.array(" ".join(texts).replace(",", ".").split(), float)
