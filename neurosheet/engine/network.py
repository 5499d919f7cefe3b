"""A feed-forward network: an ordered list of layers, and their weights."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from numpy.typing import DTypeLike

from neurosheet.core.arrays import Floats, Mask
from neurosheet.engine import initializers
from neurosheet.engine.activations import Activation


@dataclass(frozen=True)
class Layer:
    size: int
    activation: Activation
    sources: tuple[int, ...]  # what feeds it: 0 is the inputs, 1 the first layer, and so on
    bias: bool = True
    # Each row of weights is a prototype, and z tells how near the inputs are to it. Such a layer
    # has a single source, and has a learning rule of its own.
    by_distance: bool = False
    name: str = field(default="", compare=False)  # the user's own, if it has one


@dataclass(frozen=True)
class Layout:
    """The shape of a network. The last layer gives its outputs."""

    inputs: int
    layers: tuple[Layer, ...]

    @classmethod
    def chain(
        cls,
        inputs: int,
        sizes: Sequence[int],
        activations: Sequence[Activation],
        biases: Sequence[bool] | None = None,
    ) -> Self:
        """The usual multilayer network, in which each layer is fed by the one before."""
        layers = zip(sizes, activations, biases or [True] * len(sizes), strict=True)
        return cls(inputs, tuple(Layer(s, f, (k,), b) for k, (s, f, b) in enumerate(layers)))

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many signals each source gives."""
        return (self.inputs, *(layer.size for layer in self.layers))

    @cached_property
    def shapes(self) -> tuple[tuple[int, int], ...]:
        """Of each layer's matrix: a row for each neuron; a column for its bias, then its inputs."""
        return tuple(
            (layer.size, 1 + sum(self.sizes[source] for source in layer.sources))
            for layer in self.layers
        )

    @property
    def length(self) -> int:
        """How many numbers all the matrices hold."""
        return sum(rows * columns for rows, columns in self.shapes)

    @property
    def output(self) -> Layer:
        return self.layers[-1]

    def first_column(self, layer: int, source: int) -> int | None:
        """Where a source's weights begin in a layer's matrix; None if it does not feed it."""
        sources = self.layers[layer].sources
        if source not in sources:
            return None
        return 1 + sum(self.sizes[each] for each in sources[: sources.index(source)])

    def matrices(self, flat: Floats | Mask) -> list[Floats]:
        """Views of a (members, length) array as one (members, rows, columns) array a layer."""
        edges = accumulate((rows * columns for rows, columns in self.shapes), initial=0)
        return [
            flat[:, start:end].reshape(len(flat), *shape)  # type: ignore[misc]
            for (start, end), shape in zip(pairwise(edges), self.shapes, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Network:
    """One network, or several members of one layout that are trained side by side.

    All the weights of a member lie in one row of `weights`, so a training step is a few
    operations on one array, however many layers and members there are.
    """

    layout: Layout
    weights: Floats  # (members, layout.length)
    frozen: Mask | None = None  # (1, layout.length): weights that training must leave alone

    @classmethod
    def zeros(cls, layout: Layout, members: int = 1, dtype: DTypeLike = np.float64) -> Self:
        return cls(layout, np.zeros((members, layout.length), dtype))

    @classmethod
    def random(
        cls,
        layout: Layout,
        rng: np.random.Generator,
        members: int = 1,
        dtype: DTypeLike = np.float64,
    ) -> Self:
        network = cls.zeros(layout, members, dtype)
        for layer, matrix in zip(layout.layers, network.matrices, strict=True):
            is_output = layer is layout.output
            matrix[:] = initializers.random(rng, matrix.shape, layer.activation, is_output)
            if not layer.bias:
                matrix[:, :, 0] = 0
        return network

    @property
    def members(self) -> int:
        return len(self.weights)

    @cached_property
    def matrices(self) -> list[Floats]:
        return self.layout.matrices(self.weights)

    def weights_from(self, source: int, layer: int) -> Floats:
        """A view of the weights by which a source feeds a layer: (members, neurons, signals)."""
        first = self.layout.first_column(layer, source)
        assert first is not None
        return self.matrices[layer][:, :, first : first + self.layout.sizes[source]]

    @property
    def weight_count(self) -> int:
        """How many weights learn, in all the members."""
        return int(self.learns.sum()) * self.members

    @cached_property
    def learns(self) -> Mask:
        """Which weights training may change. A layer with no bias has one that stays at 0."""
        learns = np.ones((1, self.layout.length), bool) if self.frozen is None else ~self.frozen
        for layer, matrix in zip(self.layout.layers, self.layout.matrices(learns), strict=True):
            if not layer.bias:
                matrix[:, :, 0] = False
        return learns

    @cached_property
    def decays(self) -> Mask:
        """Which weights weight decay pulls towards 0: not the biases."""
        decays = self.learns.copy()
        for matrix in self.layout.matrices(decays):
            matrix[:, :, 0] = False
        return decays

    def astype(self, dtype: DTypeLike) -> "Network":
        """A copy in another float type."""
        return Network(self.layout, self.weights.astype(dtype), self.frozen)

    def separate(self) -> list["Network"]:
        """Each member as a network of its own, in float64."""
        return [replace(self, weights=row[None].astype(np.float64)) for row in self.weights]
