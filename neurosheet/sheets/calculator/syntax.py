"""Arithmetic spelt as formulas, in the functions that Excel 2016, Calc and Google Sheets share."""

from collections.abc import Sequence

from neurosheet.core.cells import Area, column_letters
from neurosheet.model.expressions import Call, Expression, Input, Parameter, Steps, Weights
from neurosheet.sheets.weights import Places

ROW = "\0"  # stands for the number of the case's row, so that a formula is spelt only once
_LONGEST_TEXT = 120  # Excel allows 255 units between quotes, and an emoji takes two.
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}
_SPELLINGS = {
    "square": "POWER({},2)",
    "exp": "EXP({})",
    "ln": "LN({})",
    "tanh": "TANH({})",
    "max": "MAX({},{})",  # These two pass over a blank cell, such as a Floor that is not set.
    "min": "MIN({},{})",
    "equals": "IF({}={},1,0)",
    "at least": "IF({}>={},1,0)",
    "if gap": "IF(ISTEXT({}),{},{})",
    "largest": "MAX({})",
    "place of largest": "MATCH(MAX({0}),{0},0)",
    "sum": "SUM({})",
    "length": "SQRT(SUMSQ({}))",
    "dot": "SUMPRODUCT({},{})",
    "distance": "SQRT(SUMXMY2({},{}))",
}


def in_row(column: int, size: int = 1) -> str:
    """One cell of the case's row, or several side by side."""
    first = f"${column_letters(column)}{ROW}"
    return first if size == 1 else f"{first}:${column_letters(column + size - 1)}{ROW}"


def fixed(area: Area) -> str:
    return area.address(absolute=True)


def number(value: float) -> str:
    return repr(float(value)).removesuffix(".0").upper()


def text(words: str) -> str:
    starts = range(0, len(words) or 1, _LONGEST_TEXT)
    return "&".join('"' + words[n : n + _LONGEST_TEXT].replace('"', '""') + '"' for n in starts)


class Syntax:
    """Spells operators and functions. A subclass knows the cells that they work on."""

    def spell(self, expression: Expression, binding: float = 0) -> str:
        """`binding` is how tightly the operator around the expression binds."""
        match expression:
            case Call("+", (only,)):
                return self.spell(only, binding)
            case Call(operator, (first, *others)) if operator in _BINDING:
                own = _BINDING[operator]
                left = "" if operator == "-" and first == 0 else self.spell(first, own)
                spelt = operator.join([left, *(self.spell(each, own + 0.5) for each in others)])
                return f"({spelt})" if own < binding else spelt
            case Call(function, arguments):
                return _SPELLINGS[function].format(*map(self.spell, arguments))
        return self.operand(expression)

    def operand(self, expression: Expression) -> str:
        assert isinstance(expression, int | float)
        return number(expression)


class Speller(Syntax):
    def __init__(self, places: Places, inputs: Sequence[int], first_step: int) -> None:
        """`inputs` are the columns of the inputs as read, in which a gap is empty text."""
        self._places, self._inputs, self._first_step = places, inputs, first_step

    def operand(self, expression: Expression) -> str:
        match expression:
            case Steps(start, size):
                return in_row(self._first_step + start, size)
            case Input(column):
                return in_row(self._inputs[column])
            case Weights(owner, skip, values):
                return fixed(self._places.area("weights", owner, skip=skip, width=len(values)))
            case Parameter(name, owner):
                cell = fixed(self._places.area(name, owner))
                return f"N({cell})" if name == "bias" else cell  # A bias may be "none".
        return super().operand(expression)
