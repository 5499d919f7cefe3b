"""The case that is learned from: as the user knows it, and scaled."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neurosheet.data.encoding import Encoding, Field, Signal
from neurosheet.data.table import Column
from neurosheet.model.expressions import Expression
from neurosheet.sheets.trace.lines import Term, Working, call, together

_UNITS = {"date": ", as a count of days", "time": ", as a share of a day"}

Given = dict[tuple[int, int | None], Term]  # by column and category


class Case(NamedTuple):
    inputs: Given
    targets: Given


def add_given(
    working: Working, word: str, fields: Sequence[Field], columns: Sequence[Column]
) -> Given:
    """Of the first case of the columns. Each category is a 1 or a 0."""
    given: Given = {}
    for n, (field, column) in enumerate(zip(fields, columns, strict=True)):
        value = field.values_of(column)[0]
        for signal in field.signals:
            meaning = field.signal_name(signal.level) + _UNITS.get(field.kind, "")
            meaning += " (1 for yes, 0 for no)" * field.is_category
            own = value == signal.level if field.is_category else value
            if math.isnan(value):
                meaning, own = f"{meaning}: blank, so filled in", signal.if_blank
            given[n, signal.level] = working.given(f"{word} {len(given) + 1}", meaning, own)
    return given


def add_scaled(working: Working, encoding: Encoding, case: Case) -> tuple[list[Term], list[Term]]:
    """The network's inputs, and its targets."""
    letter, signals = "u" if encoding.unit_length else "x", encoding.input_signals
    x = [
        working.add(f"{letter}{k}", name, *_scaled(case.inputs[n, signal.level], signal))
        for k, (name, (n, signal)) in enumerate(zip(encoding.input_names, signals, strict=True), 1)
    ]
    if encoding.unit_length:
        size = call("max", call("length", together(x)), 1e-300)
        length = working.add("|u|", "The length of the case", "√ Σ u²", size)
        x = [
            working.add(f"x{k}", name, f"{u.symbol} / |u|", call("/", u, length))
            for k, (name, u) in enumerate(zip(encoding.input_names, x, strict=True), 1)
        ]
    t: list[Term] = []
    for n, field in enumerate(encoding.targets):
        for signal in field.signals:
            scaled = _scaled(case.targets[n, signal.level], signal)
            t.append(working.add(f"t{len(t) + 1}", field.signal_name(signal.level), *scaled))
    return x, t


def _scaled(given: Term, signal: Signal) -> tuple[str, Expression]:
    words = given.symbol
    value: Expression = given.at
    for function, limit in (("max", signal.floor), ("min", signal.ceiling)):
        if limit is not None:
            words, value = f"{function}({words}, {limit:g})", call(function, value, limit)
    if signal.centre:
        words = f"({words} {'−' if signal.centre > 0 else '+'} {abs(signal.centre):g})"
        value = call("-" if signal.centre > 0 else "+", value, abs(signal.centre))
    if signal.spread != 1:
        words, value = f"{words} / {signal.spread:g}", call("/", value, signal.spread)
    return words, value
