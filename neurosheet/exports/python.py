"""A model as a Python file that needs only the standard library.

The user's text appears only as `ascii` spells it: in a string literal, on one line.
"""

import math
from collections.abc import Iterator
from importlib.resources import files

from neurosheet.exports.outline import NOT_READ, Answer, Reading, outline_of
from neurosheet.model.expressions import Call, Expression, Input, Parameter, Steps, Weights
from neurosheet.model.headers import OUTSIDE
from neurosheet.model.model import Model

_SPELLINGS = {
    "-": "({} - {})",
    "*": "({} * {})",
    "/": "({} / {})",
    "square": "({}) ** 2",
    "exp": "math.exp({})",
    "ln": "math.log({})",
    "tanh": "math.tanh({})",
    "max": "max({}, {})",
    "min": "min({}, {})",
    "equals": "float({} == {})",
    "at least": "float({} >= {})",
    "if gap": "({1} if {0} is None else {2})",
}
_OF_ROWS = {
    "largest": "max({})",
    "place of largest": "place_of_largest({})",
    "sum": "sum({})",
    "length": "math.hypot(*{})",
    "dot": "dot({}, {})",
    "distance": "math.dist({}, {})",
}


def python_of(model: Model) -> str:
    return "\n".join(_lines(model)) + "\n"


def _lines(model: Model) -> Iterator[str]:
    outline = outline_of(model)
    yield '"""A trained model. Call predict({name: value, ...}) with the inputs in INPUTS.\n'
    yield from outline.about
    helpers = (files(__package__) / "python_helpers.py").read_text("utf-8")
    yield '"""' + helpers.split('"""', 2)[2]
    yield "\nINPUTS = ["
    yield from map(_input, outline.readings)
    yield "]\n\n\ndef predict(case):"
    yield '    """The answers for one case, as a dict."""'
    yield "    x, outside, not_read = read_case(INPUTS, case)"
    yield f"    v = [0.0] * {len(outline.arithmetic.steps)}"
    for n, step in enumerate(outline.arithmetic.steps):
        yield f"    v[{n}] = {_spell(step.expression)}  # {ascii(step.name)[1:-1]}"
    yield "    return {"
    yield from map(_answer, outline.answers)
    yield f"        {OUTSIDE!a}: outside,\n        {NOT_READ!a}: not_read,\n    }}"


def _input(reading: Reading) -> str:
    field = reading.field
    familiar = field.familiar_range and tuple(map(float, field.familiar_range))
    parts = (field.name, field.kind, reading.words, reading.numbers, reading.keeps_case, familiar)
    return f"    Input{parts!a},"


def _answer(answer: Answer) -> str:
    value = _spell(answer.value)
    value = f"{answer.classes!a}[{value} - 1]" if answer.classes else value
    return f"        {answer.header!a}: {value},"


def _spell(expression: Expression, as_row: bool = False) -> str:
    match expression:
        case Call("max" | "min", (value, Parameter(value=end))) if math.isinf(end):
            return _spell(value)
        case Call("+", terms):
            return f"({' + '.join(map(_spell, terms))})"
        case Call(function, arguments) if function in _OF_ROWS:
            return _OF_ROWS[function].format(*(_spell(each, as_row=True) for each in arguments))
        case Call(function, arguments):
            return _SPELLINGS[function].format(*map(_spell, arguments))
        case Steps(first, size):
            return f"v[{first}:{first + size}]" if as_row else f"v[{first}]"
        case Input(column):
            return f"x[{column}]"
        case Weights(values=values):
            return repr(tuple(values.tolist()))
        case Parameter(value=number):
            return repr(float(number))
        case _:
            return repr(float(expression))
