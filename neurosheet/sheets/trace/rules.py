"""The equations of the activations and the losses, in words and as arithmetic."""

from neurosheet.engine import activations as f
from neurosheet.engine.losses import SquaredError
from neurosheet.model.arithmetic import activated
from neurosheet.model.expressions import Expression
from neurosheet.model.fitted import FirstStep
from neurosheet.sheets.trace.lines import Term, call

_SMALLEST_PROBABILITY = 1e-30  # keeps the logarithm finite, as in the engine


def output_and_slope(activation: f.Activation, z: Term, a: Term) -> tuple[str, str, Expression]:
    """The equation of a = f(z); then that of f′(z), and its arithmetic."""
    Z, A = z.symbol, a.symbol
    match activation:
        case f.Sigmoid():
            return f"1 / (1 + exp(−{Z}))", f"{A} · (1 − {A})", call("*", a, call("-", 1.0, a))
        case f.Tanh(1, 1):
            return f"tanh({Z})", f"1 − {A}²", call("-", 1.0, call("square", a))
        case f.Tanh(h, s):
            slope = call("/", call("*", call("-", call("square", h), call("square", a)), s), h)
            return f"{h:g} · tanh({s:g} · {Z})", f"({h:g}² − {A}²) · {s:g} / {h:g}", slope
        case f.Linear(k):
            return _times(k) + Z, f"{k:g}, since the neuron is linear", float(k)
        case f.Relu():
            return f"max({Z}, 0)", f"1 if {Z} > 0, else 0", call("-", 1.0, call("at least", 0.0, z))
        case f.Silu(k):
            gate, S = activated(f.Sigmoid(), call("*", k, z)), f"sigmoid({_times(k)}{Z})"
            slope = call("+", gate, call("*", call("*", k, a), call("-", 1.0, gate)))
            return f"{Z} · {S}", f"s + {_times(k)}{A} · (1 − s), with s = {S}", slope
        case f.Gaussian():
            return f"exp(−{Z}²)", f"−2 · {Z} · {A}", call("*", call("*", -2.0, z), a)
    raise TypeError(f"The derivative of {activation} is not described.")


def error(step: FirstStep, pairs: list[tuple[Term, Term]]) -> tuple[str, Expression]:
    """E, from each output and its target."""
    parts: list[Expression]
    if isinstance(step.loss, SquaredError):
        words, parts = "({a} − {t})²", [call("square", call("-", a, t)) for a, t in pairs]
    elif isinstance(step.network.layout.output.activation, f.Softmax):
        words, parts = "−{t} · ln {a}", [call("-", 0.0, _log(t, a)) for a, t in pairs]
    else:
        words = "(−{t} · ln {a} − (1 − {t}) · ln(1 − {a}))"
        parts = [
            call("-", call("-", 0.0, _log(t, a)), _log(call("-", 1.0, t), call("-", 1.0, a)))
            for a, t in pairs
        ]
    (a, t), *more = pairs
    equation = words.format(a=a.symbol, t=t.symbol)
    if more:  # Without its number, a symbol stands for each output in turn.
        equation = "Σ " + words.format(a=a.symbol.rstrip(".0123456789"), t="t")
    return over_divisor(step, equation, call("+", *parts))


def over_divisor(step: FirstStep, equation: str, value: Expression) -> tuple[str, Expression]:
    if step.divisor == 1:
        return equation, value
    return f"{equation} / {step.divisor}", call("/", value, float(step.divisor))


def convention(step: FirstStep) -> str:
    """What E is, and how the rate of a textbook converts."""
    n = step.divisor
    if not isinstance(step.loss, SquaredError):
        mean = f", as a mean of {n} outputs. For a book that sums them, multiply its rate by {n}"
        return f"E is the cross-entropy{mean * (n > 1)}."
    half = "the same" if n == 2 else f"{n / 2:g} times the book's"
    whole = "the same" if n == 1 else f"{n} times the book's"
    return (
        f"E is the sum of the squared errors{f' over {n}' * (n > 1)}. To take the same step as a "
        f"book with E = ½ Σ (a − t)², the rate here must be {half}; with E = Σ (a − t)², {whole}."
    )


def _log(weight: Expression | Term, probability: Expression | Term) -> Expression:
    return call("*", weight, call("ln", call("max", probability, _SMALLEST_PROBABILITY)))


def _times(factor: float) -> str:
    return f"{factor:g} · " * (factor != 1)
