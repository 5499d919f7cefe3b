"""Expressions in no particular language, and their values.

To write a model as formulas, SQL or Python is to spell each kind of `Expression` and `FUNCTIONS`.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from neurosheet.core.arrays import Floats

# The part of a model that a parameter belongs to, counted from 0: ("input", column, category),
# ("ramp", n), ("target", column, category), ("network", n), ("neuron", network, layer, n), or ().
Owner = tuple[str | int | None, ...]


class Input(NamedTuple):
    """An input's number, or its category counted from 1. It may be a gap."""

    column: int


class Parameter(NamedTuple):
    name: str
    owner: Owner
    value: float  # infinite for a floor or ceiling that is not set


class Weights(NamedTuple):
    """Some of a neuron's weights, side by side."""

    owner: Owner
    first: int
    values: Floats


class Steps(NamedTuple):
    """The values of one earlier step, or of several in a row."""

    first: int
    size: int = 1

    def each(self) -> list["Steps"]:
        return [Steps(self.first + n) for n in range(self.size)]


class Call(NamedTuple):
    function: str
    arguments: tuple["Expression", ...]


Expression = float | Input | Parameter | Weights | Steps | Call

# What each function means. Values have a row for each step and a column for each case.
# Those of two arguments are not bare numpy functions, which would overwrite a third.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(np.add, terms),
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: np.divide(a, b),
    "square": np.square,
    "exp": np.exp,
    "ln": np.log,
    "tanh": np.tanh,
    "max": lambda a, b: np.maximum(a, b),
    "min": lambda a, b: np.minimum(a, b),
    "equals": lambda a, b: (a == b) * 1.0,
    "at least": lambda a, b: (a >= b) * 1.0,
    "if gap": lambda value, then, otherwise: np.where(np.isnan(value), then, otherwise),
    "largest": lambda steps: steps.max(axis=0),
    "place of largest": lambda steps: steps.argmax(axis=0) + 1.0,
    "sum": lambda steps: steps.sum(axis=0),
    "length": lambda steps: np.linalg.norm(steps, axis=0),
    "dot": operator.matmul,
    "distance": lambda weights, steps: np.linalg.norm(steps - weights[:, None], axis=0),
}


def call(function: str, *arguments: Expression) -> Call:
    return Call(function, arguments)


def evaluate(steps: Sequence[Expression], inputs: Floats) -> Floats:
    """A row for each step, given a row for each input, in which NaN is a gap."""
    values = np.empty((len(steps), inputs.shape[1]))

    def value_of(expression: Expression) -> Any:
        match expression:
            case Call(function, arguments):
                return FUNCTIONS[function](*map(value_of, arguments))
            case Steps(first, size):
                return values[first : first + size]
            case Parameter(value=value) | Weights(values=value):
                return value
            case Input(column):
                return inputs[column]
        return expression

    with np.errstate(all="ignore"):  # Weights that were typed by hand may be anything.
        for n, step in enumerate(steps):
            values[n] = value_of(step)
    return values
