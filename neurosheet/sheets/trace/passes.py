"""The forward pass and the backward pass of engine/backprop.py, one number at a time."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from neurosheet.engine.activations import Softmax
from neurosheet.engine.losses import SquaredError
from neurosheet.engine.network import Layout, Network
from neurosheet.model.arithmetic import activated
from neurosheet.model.expressions import Expression
from neurosheet.model.fitted import FirstStep
from neurosheet.sheets.trace import rules
from neurosheet.sheets.trace.lines import Term, Working, call, sum_of, together


class Neuron(NamedTuple):
    layer: int  # counted from 1, since 0 is the inputs
    place: int  # counted from 1

    def __str__(self) -> str:
        return f"{self.layer}.{self.place}" if self.layer else f"x{self.place}"


class Link(NamedTuple):
    to: Neuron
    source: Neuron | None  # None for a bias
    value: float
    learns: bool

    @property
    def symbol(self) -> str:
        return f"w[{self.source}→{self.to}]" if self.source else f"b{self.to}"


Terms = dict[Neuron, Term]
Weights = Mapping[Link, Term]


def neurons(layout: Layout, layer: int) -> list[Neuron]:
    return [Neuron(layer, n + 1) for n in range(layout.sizes[layer])]


def links_of(network: Network) -> Iterator[Link]:
    """Without those that stay at 0, which are no connection at all."""
    layout = network.layout
    parts = zip(layout.layers, network.matrices, layout.matrices(network.learns), strict=True)
    for k, (layer, matrix, learns) in enumerate(parts, 1):
        sources = [None, *(each for source in layer.sources for each in neurons(layout, source))]
        for to, row, flags in zip(neurons(layout, k), matrix[0], learns[0], strict=True):
            links = map(Link, [to] * len(row), sources, row.tolist(), flags.tolist())
            yield from (link for link in links if link.learns or link.value)


def forward(
    working: Working, layout: Layout, x: list[Term], weights: Weights, new: str = ""
) -> tuple[Terms, Terms]:
    """Each neuron's z and a. The inputs are among the a. `new` goes before each symbol."""
    z: Terms = {}
    a = dict(zip(neurons(layout, 0), x, strict=False))
    for k, layer in enumerate(layout.layers, 1):
        own, f = neurons(layout, k), layer.activation
        for n in own:
            fed = [(link.source, w) for link, w in weights.items() if link.to == n]
            products = [(w, a[source]) if source else (w,) for source, w in fed]
            in_short = f"{new}b{n} + " * any(not source for source, _ in fed)
            total = sum_of(products, f"{in_short}Σ {new}w[j→{n}] · (the signal from j)")
            z[n] = working.add(f"{new}z{n}", f"Weighted sum of neuron {n}", *total)
        if isinstance(f, Softmax):
            a |= _softmax(working, {n: z[n] for n in own}, new)
            continue
        for n in own:
            equation = rules.output_and_slope(f, z[n], z[n])[0]
            a[n] = working.add(
                f"{new}a{n}", f"Output of neuron {n}", equation, activated(f, z[n].at)
            )
    return z, a


def _softmax(working: Working, z: Terms, new: str) -> Terms:
    top = call("largest", together(list(z.values())))
    raised = {
        n: working.add(
            f"{new}e{n}",
            "Towards the softmax",
            f"exp({own.symbol} − the layer's largest z)",
            call("exp", call("-", own, top)),
        )
        for n, own in z.items()
    }
    total = call("sum", together(list(raised.values())))
    return {
        n: working.add(
            f"{new}a{n}", f"Output of neuron {n}", f"{e.symbol} / Σ e", call("/", e, total)
        )
        for n, e in raised.items()
    }


class Backward:
    def __init__(self, working: Working, step: FirstStep, z: Terms, a: Terms) -> None:
        self._add, self._step, self._z, self._a = working.add, step, z, a
        self._layout = step.network.layout
        self._delta: Terms = {}

    def deltas(self, t: list[Term], weights: Weights) -> Terms:
        self._output_layer(t)
        for k in reversed(range(1, len(self._layout.layers))):
            self._through(k, {n: self._comes_back(n, weights) for n in neurons(self._layout, k)})
        return self._delta

    def _output_layer(self, t: list[Term]) -> None:
        k, by_output = len(self._layout.layers), {}
        for n, target in zip(neurons(self._layout, k), t, strict=True):
            words, miss = f"(a{n} − {target.symbol})", call("-", self._a[n], target)
            if isinstance(self._step.loss, SquaredError):
                slope = rules.over_divisor(self._step, f"2 · {words}", call("*", 2.0, miss))
                by_output[n] = self._add(f"∂E/∂a{n}", "How E moves with this output", *slope)
            else:
                equation, value = rules.over_divisor(self._step, words, miss)
                self._add_delta(n, f"{equation}, since f′ cancels in cross-entropy", value)
        self._through(k, by_output)

    def _comes_back(self, n: Neuron, weights: Weights) -> Term:
        products = [(w, self._delta[link.to]) for link, w in weights.items() if link.source == n]
        total = sum_of(products, f"Σ w[{n}→j] · δj, over the neurons j that it feeds")
        return self._add(f"∂E/∂a{n}", f"What comes back to neuron {n}", *total)

    def _through(self, k: int, by_output: Terms) -> None:
        """From ∂E/∂a to δ, through the activation of layer k."""
        f, a = self._layout.layers[k - 1].activation, self._a
        if isinstance(f, Softmax) and by_output:
            total = sum_of([(a[n], back) for n, back in by_output.items()], "Σ a · ∂E/∂a")
            mean = self._add(f"m{k}", "What the softmax's neurons share", *total)
            for n, back in by_output.items():
                value = call("*", a[n], call("-", back, mean))
                self._add_delta(n, f"a{n} · ({back.symbol} − m{k})", value)
            return
        slopes = {
            n: self._add(
                f"f′(z{n})",
                f"Slope of neuron {n}",
                *rules.output_and_slope(f, self._z[n], a[n])[1:],
            )
            for n in by_output
        }
        for n, back in by_output.items():
            self._add_delta(n, f"{back.symbol} · {slopes[n].symbol}", call("*", back, slopes[n]))

    def _add_delta(self, n: Neuron, equation: str, value: Expression) -> None:
        self._delta[n] = self._add(f"δ{n}", f"Delta of neuron {n}", equation, value)
