"""Asks a model what it would answer for some cases if one input were different."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.data.table import Column
from neurosheet.engine.distances import nearness
from neurosheet.engine.network import Network
from neurosheet.engine.threads import one_thread
from neurosheet.model.model import Model

_WORK = 20_000_000  # neuron values that one question may take: about a tenth of a second
_WEIGHTS_PER_NEURON = 50  # that take as long as its activation
_FEWEST_CASES, _MOST_CASES = 100, 2_000
_CHUNK = 600  # cases in one pass, so that a wide network takes little memory


def affordable_sample(
    model: Model, cases: Integers, variants: int, rng: np.random.Generator
) -> Integers:
    """As many of the cases as can be answered quickly, `variants` times each."""
    neurons = sum(sum(member.network.layout.sizes[1:]) for member in model.members)
    cost = neurons + model.weight_count // _WEIGHTS_PER_NEURON
    size = min(max(_WORK // (variants * cost), _FEWEST_CASES), _MOST_CASES)
    return cases if len(cases) <= size else np.sort(rng.choice(cases, size, replace=False))


class Probe:
    """What the inputs add to each neuron's sum is worked out once, and then only corrected for
    the input that changes. So a question takes no longer with 5,000 inputs than with five.
    """

    def __init__(self, model: Model, inputs: Sequence[Column]) -> None:
        self._model, encoding = model, model.encoding
        self._encoders = encoding.input_signals
        self._signals_of: list[list[int]] = [[] for _ in inputs]
        for n, (column, _) in enumerate(self._encoders):
            self._signals_of[column].append(n)
        self._signals = replace(encoding, unit_length=False).encode_inputs(inputs).T
        self._squared_lengths = np.square(self._signals).sum(axis=0)
        self._weights = [_input_weights(m.network, len(self._signals)) for m in model.members]
        self._sums = [weights @ self._signals for weights in self._weights]

    def answers(self, column: int, values: Floats) -> list[Floats]:
        """Each target's answers, shaped (variants, cases) or (variants, cases, classes).

        `values` has a row for each variant: the input's value in each case, or one for them all.
        """
        step = max(_CHUNK // len(self._squared_lengths), 1)
        chunks = (values[n : n + step] for n in range(0, len(values), step))
        with one_thread():  # Each chunk is small.
            outputs = np.concatenate([self._outputs(column, chunk) for chunk in chunks]).mT
        answers = self._model.encoding.decode(outputs.reshape(-1, outputs.shape[2]))
        return [answer.reshape(*outputs.shape[:2], *answer.shape[1:]) for answer in answers]

    def _outputs(self, column: int, values: Floats) -> Floats:
        own = self._signals_of[column]
        old = self._signals[own]
        new = np.stack([self._encoders[n][1].encode(values) for n in own], axis=1)
        change, outputs = new - old, []
        of_others = self._squared_lengths - np.square(old).sum(axis=0)
        squares = of_others + np.square(new).sum(axis=1, keepdims=True)  # of each case's length
        for member, weights, base in zip(
            self._model.members, self._weights, self._sums, strict=True
        ):
            # With one signal there is nothing to sum, and a plain product is much quicker.
            sums = (np.multiply if len(own) == 1 else np.matmul)(weights[:, own], change)
            sums += base
            if self._model.encoding.unit_length:
                sums /= np.sqrt(np.where(squares > 0, squares, 1))
            own_squares = np.sign(squares) if self._model.encoding.unit_length else squares
            outputs.append(member.share * _finish(member.network, sums, own_squares))
        return sum(outputs[1:], outputs[0])


def _input_weights(network: Network, signals: int) -> Floats:
    """A row for each neuron that the inputs feed. Signals that the network lacks get zeros."""
    fed = (k for k, layer in enumerate(network.layout.layers) if 0 in layer.sources)
    weights = np.concatenate([network.weights_from(0, k)[0] for k in fed])
    return np.pad(weights, ((0, 0), (0, signals - network.layout.inputs)))


@np.errstate(over="ignore")  # An activation may overflow on its way to a right answer.
def _finish(network: Network, sums: Floats, squared_lengths: Floats) -> Floats:
    """The rest of the forward pass, from the inputs' sums: (variants, neurons, cases)."""
    a: dict[int, Floats] = {}
    for k, layer in enumerate(network.layout.layers):
        weights = {source: network.weights_from(source, k)[0] for source in layer.sources}
        parts: list[Floats] = [weights[source] @ a[source] for source in layer.sources if source]
        if 0 in weights:
            parts.append(sums[:, : layer.size])
            sums = sums[:, layer.size :]
        a[k + 1] = z = sum(parts[1:], parts[0])
        if layer.by_distance:
            ((source, prototypes),) = weights.items()
            own = np.square(a[source]).sum(axis=1, keepdims=True) if source else squared_lengths
            squares = own - 2 * z + np.square(prototypes).sum(axis=1, keepdims=True)
            z[:] = nearness(network.matrices[k], np.maximum(squares, 0), layer.bias)
        else:
            z += network.matrices[k][:, :, :1]
        layer.activation.forward(z)
    return z
