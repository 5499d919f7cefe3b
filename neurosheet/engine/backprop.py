"""The forward pass and the backward pass.

With x the signals that feed a layer, W its weights and f its activation:

    forward     z = W x            a = f(z)
    backward    δ = dE/dz          δ = f'(z) · Σ Wᵀ δ, over the layers that it feeds
    gradient    dE/dW = δ xᵀ

Each case is a column, so one matrix product handles a whole batch. Every array has one more axis
in front, for the members of a committee.
"""

from collections.abc import Iterator

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.engine.distances import distance_slopes, nearness, squared_distances
from neurosheet.engine.network import Network


class Pass:
    """Both passes for batches of one size. Its arrays are made once, and used for every batch."""

    def __init__(self, network: Network, cases: int) -> None:
        self.layers = network.layout.layers
        self.W = network.matrices
        members, dtype = network.members, network.weights.dtype
        # The inputs, then each layer's outputs, all under a first row of ones that feeds the bias.
        self.signals = [np.ones((members, 1 + size, cases), dtype) for size in network.layout.sizes]
        self.a = [signal[:, 1:] for signal in self.signals[1:]]
        self.x = list(self.signals[:-1])
        self.kept = list(self.a)  # what each activation needs for its derivative
        self.delta = [np.zeros_like(a) for a in self.a]
        self.links = _links(network)

    def forward(self, inputs: Floats) -> Floats:
        """The outputs for a batch of inputs. They are overwritten by the next pass."""
        signals = self.signals
        signals[0] = inputs
        for k, layer in enumerate(self.layers):
            sources = layer.sources
            self.x[k] = x = signals[sources[0]] if len(sources) == 1 else self._join(sources)
            W, z = self.W[k], self.a[k]
            if layer.by_distance:
                z[:] = nearness(W, squared_distances(W[..., 1:], x[:, 1:]), layer.bias)
            else:
                np.matmul(W, x, out=z)
            self.kept[k] = layer.activation.forward(z)
        return self.a[-1]

    def backward(self) -> Iterator[tuple[int, Floats, Floats]]:
        """Carry the output layer's δ back, and yield (k, δ, x) for each layer, last to first.

        The caller puts the output layer's δ in `delta[-1]` first: that one comes from the loss.
        """
        delta = self.delta
        for k in reversed(range(len(delta))):
            for n, (fed, W_transposed) in enumerate(self.links[k]):
                if self.layers[fed].by_distance:
                    delta[k][:] = self.to_sources(fed)
                    continue
                # With one neuron there is nothing to sum, and a plain product is much quicker.
                product = np.multiply if W_transposed.shape[2] == 1 else np.matmul
                if n == 0:
                    product(W_transposed, delta[fed], out=delta[k])
                else:
                    delta[k] += product(W_transposed, delta[fed])
            if self.links[k]:
                self.layers[k].activation.backward(self.kept[k], delta[k])
            yield k, delta[k], self.x[k]

    def backward_from(self, output: int) -> Iterator[tuple[int, Floats, Floats]]:
        """The same, with one output in place of the error: δ is then d(output)/dz."""
        self.delta[-1][:] = 0
        self.delta[-1][:, output] = 1
        self.layers[-1].activation.backward(self.kept[-1], self.delta[-1])
        return self.backward()

    def to_sources(self, k: int) -> Floats:
        """The derivative by each signal that feeds layer k, once its δ is known."""
        layer, W = self.layers[k], self.W[k]
        if layer.by_distance:
            return distance_slopes(W, self.x[k][:, 1:], self.delta[k], layer.bias)
        return W[..., 1:].mT @ self.delta[k]

    def _join(self, sources: tuple[int, ...]) -> Floats:
        """The signals of several sources, one under the other, below a single row of ones."""
        ones = self.signals[-1][:, :1]
        parts = [self.signals[source][:, 1:] for source in sources]
        for_each_member = [np.broadcast_to(part, (len(ones), *part.shape[1:])) for part in parts]
        return np.concatenate([ones, *for_each_member], axis=1)


def _links(network: Network) -> list[list[tuple[int, Floats]]]:
    """For each layer: every layer that it feeds, with the weights between the two, transposed."""
    layers = list(enumerate(network.layout.layers))
    return [
        [(fed, network.weights_from(own, fed).mT) for fed, layer in layers if own in layer.sources]
        for own in range(1, len(layers) + 1)
    ]
