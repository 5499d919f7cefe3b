"""A model's arithmetic as a list of named steps, in no particular language.

Each step is one number for each case, and uses only the inputs, the model's parameters and earlier
steps. No step overflows for inputs within ±`LARGEST_INPUT`.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neurosheet.core.arrays import Floats
from neurosheet.data.encoding import LEAST_PROBABILITY, Encoding, Field, Signal, signal_names
from neurosheet.engine import activations, decisions
from neurosheet.engine.network import Layer
from neurosheet.model.expressions import (
    Call,
    Expression,
    Input,
    Owner,
    Parameter,
    Steps,
    Weights,
    call,
    evaluate,
)
from neurosheet.model.model import Member, Model

LARGEST_INPUT = 1e100
_REACH = 100.0  # exp(-100) is as good as 0, and far from what a float cannot hold


class Step(NamedTuple):
    stage: str
    name: str
    expression: Expression


class Arithmetic(NamedTuple):
    steps: list[Step]
    answers: list[Steps]  # for each target: its value, or the probability of each class

    def evaluate(self, inputs: Floats) -> Floats:
        return evaluate([step.expression for step in self.steps], inputs)


def arithmetic_of(model: Model) -> Arithmetic:
    stage = _Stage([], "Signals")
    encoding = model.encoding
    signals = _signals(stage, encoding)
    names = signal_names(encoding.targets)
    terms_by_output: list[list[Expression]] = [[] for _ in names]
    for m, member in enumerate(model.members):
        share = Parameter("share", ("network", m), member.share)
        outputs = _network(stage.steps, m, member, signals, names)
        for terms, output in zip(terms_by_output, outputs.each(), strict=True):
            terms.append(call("*", share, output))
    totals = iter(call("+", *terms) for terms in terms_by_output)
    stage = _Stage(stage.steps, "Answers")
    answers = [
        _answer(stage, t, target, [next(totals) for _ in target.signals], encoding.sharpness)
        for t, target in enumerate(encoding.targets)
    ]
    return Arithmetic(stage.steps, answers)


class _Stage(NamedTuple):
    """Adds to the list of all steps, under one heading."""

    steps: list[Step]
    name: str

    def add(self, names: Sequence[str], values: Sequence[Expression], note: str = "") -> Steps:
        first = len(self.steps)
        for name, value in zip(names, values, strict=True):
            self.steps.append(Step(self.name, f"{name}, {note}" if note else name, value))
        return Steps(first, len(names))


def _times(factor: float, value: Expression) -> Expression:
    return value if factor == 1 else call("*", factor, value)


def _signals(stage: _Stage, encoding: Encoding) -> Steps:
    values = []
    for n, (column, signal) in enumerate(encoding.input_signals):
        ramp = n - encoding.plain_inputs
        owner = ("ramp", ramp) if ramp >= 0 else ("input", column, signal.level)
        values.append(_signal(Input(column), signal, owner))
    signals = stage.add(encoding.input_names, values, "scaled")
    if not encoding.unit_length:
        return signals
    length = stage.add(["Length"], [call("max", call("length", signals), 1e-300)])
    values = [call("/", signal, length) for signal in signals.each()]
    return stage.add(encoding.input_names, values, "over the length")


def _signal(given: Input, signal: Signal, owner: Owner) -> Call:
    floor = -math.inf if signal.floor is None else signal.floor
    ceiling = math.inf if signal.ceiling is None else signal.ceiling
    own = given if signal.level is None else call("equals", given, signal.level + 1.0)
    value = call("if gap", given, Parameter("if blank", owner, signal.if_blank), own)
    value = call("max", value, Parameter("floor", owner, floor))
    value = call("min", value, Parameter("ceiling", owner, ceiling))
    value = call("-", value, Parameter("centre", owner, signal.centre))
    return call("/", value, Parameter("spread", owner, signal.spread))


def _network(
    steps: list[Step], m: int, member: Member, signals: Steps, outputs: list[str]
) -> Steps:
    layout = member.network.layout
    sources = [Steps(signals.first, layout.inputs)]
    for k, (layer, matrix) in enumerate(zip(layout.layers, member.network.matrices, strict=True)):
        stage = _Stage(steps, f"Network {m + 1}, layer {k + 1}")
        names = [neuron_name(k, n) for n in range(layer.size)]
        if k == len(layout.layers) - 1:
            names = [f"Output {name}" for name in outputs]
        sums = [_sum(layer, row, ("neuron", m, k, n), sources) for n, row in enumerate(matrix[0])]
        if isinstance(layer.activation, activations.Softmax):
            sources.append(_softmax(stage, names, stage.add(names, sums, "sum")))
        elif isinstance(layer.activation, decisions.Compete):
            sources.append(_compete(stage, names, sums))
        else:
            sources.append(stage.add(names, [activated(layer.activation, z) for z in sums]))
    return sources[-1]


def neuron_name(layer: int, neuron: int) -> str:
    return f"Neuron {layer + 1}.{neuron + 1}"


def _sum(layer: Layer, row: Floats, owner: Owner, sources: list[Steps]) -> Call:
    terms: list[Expression] = [Parameter("bias", owner, row[0])] if layer.bias else []
    if layer.by_distance:
        away = call("distance", Weights(owner, 0, row[1:]), sources[layer.sources[0]])
        return call("-", 0.0, call("*", *terms, away) if terms else away)
    first = 0
    for source in (sources[each] for each in layer.sources):
        terms.append(call("dot", Weights(owner, first, row[1 + first :][: source.size]), source))
        first += source.size
    return call("+", *terms)


def activated(activation: activations.Activation, z: Expression) -> Expression:
    match activation:
        case activations.Sigmoid():
            return _over_logistic(1.0, z)
        case activations.Tanh(height, steepness):
            return _times(height, call("tanh", _times(steepness, z)))
        case activations.Linear(slope):
            return _times(slope, z)
        case activations.Relu():
            return call("max", z, 0.0)
        case activations.Silu(steepness):
            return _over_logistic(call("max", z, -_REACH / steepness), _times(steepness, z))
        case activations.Gaussian():
            held = call("min", call("max", z, -(_REACH**0.5)), _REACH**0.5)
            return call("exp", call("-", 0.0, call("square", held)))
        case decisions.Step():
            return call("at least", z, 0.0)
        case decisions.Sign():
            return call("-", _times(2.0, call("at least", z, 0.0)), 1.0)
    raise TypeError(f"The arithmetic of {activation} is not described.")


def _over_logistic(top: Expression, z: Expression) -> Call:
    """top / (1 + exp(-z))"""
    held = call("min", call("max", z, -_REACH), _REACH)
    return call("/", top, call("+", 1.0, call("exp", call("-", 0.0, held))))


def _softmax(stage: _Stage, names: list[str], z: Steps) -> Steps:
    below_top = [call("-", each, call("largest", z)) for each in z.each()]
    raised = stage.add(names, [call("exp", call("max", d, -_REACH)) for d in below_top], "exp")
    return stage.add(names, [call("/", each, call("sum", raised)) for each in raised.each()])


def _compete(stage: _Stage, names: list[str], sums: Sequence[Expression]) -> Steps:
    handicapped = [call("-", z, n * decisions.TIE) if n else z for n, z in enumerate(sums)]
    winner = stage.add(["Winner"], [call("place of largest", stage.add(names, handicapped, "z"))])
    return stage.add(names, [call("equals", winner, n + 1.0) for n in range(len(names))])


def _answer(stage: _Stage, t: int, target: Field, outputs: list[Call], sharpness: float) -> Steps:
    values = []
    for output, signal in zip(outputs, target.signals, strict=True):
        owner = ("target", t, signal.level)
        stretched = call("*", output, Parameter("spread", owner, signal.spread))
        values.append(call("+", stretched, Parameter("centre", owner, signal.centre)))
    names = signal_names([target])
    if not target.is_category:
        return stage.add(names, values, "unscaled")
    if len(values) < len(target.levels):  # One output speaks for the second of two classes.
        values.insert(0, call("-", 1.0, values[0]))
        names.insert(0, target.signal_name(0))
    # Powers that are divided by their sum, by way of logarithms so that none can overflow.
    power = Parameter("sharpness", (), sharpness)
    logs = [call("*", power, call("ln", call("max", v, LEAST_PROBABILITY))) for v in values]
    return _softmax(stage, names, stage.add(names, logs, "log"))
