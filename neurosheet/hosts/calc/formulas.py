"""Formulas between US syntax and that of Calc's interface, which is the same in every language.

SUM(Log!A1:A9,{1,2;3,4})      SUM($Log.A1:A9;{1;2|3;4})
"""

import re

_TEXT = r'"(?:[^"]|"")*"'
_SHEET = r"'(?:[^']|'')+'"
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')""")
_US = re.compile(rf"{_TEXT}|(?P<sheet>{_SHEET}|(?<!\#)\b[^\W\d][\w.]*+)!")
_CELL = r"\$?(?:[A-Z]{1,3}\$?\d+\b(?!\()|[A-Z]{1,3}:|\d+:|\#REF!)"
_CALC = re.compile(rf"{_TEXT}|\$?(?P<sheet>{_SHEET}|\b[^\W\d]\w*)\.(?={_CELL})|[;|]")
_TO_US = {";": ",", "|": ";"}


def to_calc(formula: str) -> str:
    if "!" in formula:
        formula = _US.sub(lambda m: f"${m['sheet']}." if m["sheet"] else m[0], formula)
    parts = _QUOTED.split(formula)
    parts[::2] = [
        unquoted.replace(";", "|").replace(",", ";").replace("_xlfn.", "")
        for unquoted in parts[::2]
    ]
    return "".join(parts)


def to_us(formula: str) -> str:
    return _CALC.sub(lambda m: f"{m['sheet']}!" if m["sheet"] else _TO_US.get(m[0], m[0]), formula)
