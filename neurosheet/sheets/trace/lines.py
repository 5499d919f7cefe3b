"""The working of a step: numbers one under the other, each with its symbol and its equation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurosheet.model.expressions import Call, Expression, Steps, evaluate


class Line(NamedTuple):
    symbol: str
    meaning: str
    equation: str  # nothing for a number that is given, and may be changed
    expression: Expression  # in which `Steps` are earlier lines


class Term(NamedTuple):
    """A line, as later lines refer to it."""

    symbol: str
    at: Steps


class Working:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.sections: dict[int, tuple[str, str]] = {}  # a heading and a note, by their first line

    def section(self, heading: str, note: str) -> None:
        self.sections[len(self.lines)] = (f"{len(self.sections) + 1}. {heading}", note)

    def add(self, symbol: str, meaning: str, equation: str, expression: Expression) -> Term:
        self.lines.append(Line(symbol, meaning, equation, expression))
        return Term(symbol, Steps(len(self.lines) - 1))

    def given(self, symbol: str, meaning: str, value: float) -> Term:
        return self.add(symbol, meaning, "", float(value))

    def values(self) -> list[float]:
        expressions = [line.expression for line in self.lines]
        values: list[float] = evaluate(expressions, np.empty((0, 1)))[:, 0].tolist()
        return values


def call(function: str, *arguments: Expression | Term) -> Call:
    return Call(function, tuple(a.at if isinstance(a, Term) else a for a in arguments))


def together(terms: list[Term]) -> Steps:
    """Of lines that follow one another."""
    return Steps(terms[0].at.first, len(terms))


def sum_of(products: Sequence[tuple[Term, ...]], in_short: str) -> tuple[str, Expression]:
    """The equation and the expression. A long sum is told `in_short`."""
    if not products:
        return "0, for want of a connection", 0.0
    equation = " + ".join(" · ".join(term.symbol for term in each) for each in products)
    parts = (call("*", *each) if len(each) > 1 else each[0] for each in products)
    return equation if len(products) <= 4 else in_short, call("+", *parts)
