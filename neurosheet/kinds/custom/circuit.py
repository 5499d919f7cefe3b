"""A wiring as the engine's network.

The engine feeds a layer with all the inputs or none, and has one output layer. So the weights from
inputs that are not connected are frozen at 0, and where several layers have targets, one more
layer with frozen weights of 1 and 0 gathers their outputs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from neurosheet.core.arrays import Floats, Mask
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import count
from neurosheet.engine import initializers
from neurosheet.engine.activations import Activation, Linear
from neurosheet.engine.network import Layer, Layout, Network
from neurosheet.kinds.custom.wiring import NGUYEN_WIDROW, RANDOM, Part, Wiring

GATHERING = "All outputs"


def spans(sizes: Sequence[int], first: int = 0) -> list[list[int]]:
    """The places of runs of these sizes that follow one another: 2, 1 gives [0, 1], [2]."""
    return [list(range(*edges)) for edges in pairwise(accumulate(sizes, initial=first))]


@dataclass(frozen=True)
class Circuit:
    """A wiring whose sizes and activations are all settled."""

    wiring: Wiring
    sizes: Sequence[int]
    activations: Sequence[Activation]
    inputs: int
    signals: Sequence[Sequence[int]]  # of each input group, among the network's inputs
    outputs: dict[int, list[int]]  # of each layer with a target, among the network's outputs

    @cached_property
    def numbers(self) -> dict[int, int]:
        """Of each of the user's layers in the engine, where 0 is the inputs."""
        return {k: number for number, k in enumerate(self.wiring.order(), start=1)}

    @cached_property
    def is_gathered(self) -> bool:
        last = self.outputs.get(list(self.numbers)[-1])
        return last != list(range(sum(map(len, self.outputs.values()))))

    @cached_property
    def layout(self) -> Layout:
        layers = []
        for k in self.numbers:
            wired = self.wiring.layers[k]
            sources = (*[0] * bool(wired.groups), *(self.numbers[j] for j in wired.layers))
            layer = Layer(self.sizes[k], self.activations[k], sources, wired.bias, name=wired.name)
            layers.append(layer)
        if self.is_gathered:
            size = sum(self.sizes[k] for k in self.outputs)
            sources = tuple(self.numbers[k] for k in self.outputs)
            layers.append(Layer(size, Linear(), sources, bias=False, name=GATHERING))
        return Layout(self.inputs, tuple(layers))

    def columns(self, part: Part) -> list[int]:
        """Where a bias or a matrix stands in its layer's matrix."""
        if part.matrix != "LW":
            return [1 + n for n in self.signals[part.source]] if part.matrix == "IW" else [0]
        wired = self.wiring.layers[part.layer]
        first = 1 + self.inputs * bool(wired.groups)
        sources = spans([self.sizes[j] for j in wired.layers], first)
        return sources[wired.layers.index(part.source)]

    def matrices(self, flat: Floats | Mask, k: int) -> Floats:
        """A view of the weights, or of their flags, for one of the user's layers."""
        return self.layout.matrices(flat)[self.numbers[k] - 1]

    @cached_property
    def connected(self) -> Mask:
        """The weights that the user's network has."""
        connected = np.zeros((1, self.layout.length), bool)
        for k in self.numbers:
            self.matrices(connected, k)[:, :, self._own_columns(k)] = True
        return connected

    @cached_property
    def frozen(self) -> Mask:
        frozen = ~self.connected
        for part in self._parts:
            self.matrices(frozen, part.layer)[:, *self._cells(part)] = not part.learns
        # No error reaches these, and weight decay alone must not wear them away.
        for k in self.numbers.keys() - self.wiring.leading_to(self.outputs):
            self.matrices(frozen, k)[:] = True
        return frozen

    def network(self, weights: Floats) -> Network:
        """The network with these weights, wherever the wiring has a connection."""
        network = Network(self.layout, np.where(self.connected, weights, 0), self.frozen)
        if self.is_gathered:
            rows = [row for own in self.outputs.values() for row in own]
            network.matrices[-1][:, rows, 1 + np.arange(len(rows))] = 1
        return network

    def start(self, rng: np.random.Generator, ranges: Floats) -> Network:
        """`ranges` has the lowest and highest value of each input signal."""
        weights = np.zeros((1, self.layout.length))
        for k in self.numbers:
            columns = [0, *(column for column in self._own_columns(k) if column)]
            self.matrices(weights, k)[0][:, columns] = self._initial(k, columns, rng, ranges)
        for part in self._parts:
            if part.values:
                self.matrices(weights, part.layer)[:, *self._cells(part)] = self._values(part)
        return self.network(weights)

    @property
    def _parts(self) -> list[Part]:
        """What is said of one weight overrules what is said of its matrix."""
        return sorted(self.wiring.parts, key=lambda part: part.element is not None)

    def _own_columns(self, k: int) -> list[int]:
        return sorted({n for part in self.wiring.parts_of(k) for n in self.columns(part)})

    def _initial(
        self, k: int, columns: list[int], rng: np.random.Generator, ranges: Floats
    ) -> Floats:
        wired, activation = self.wiring.layers[k], self.activations[k]
        shape = (self.sizes[k], len(columns))
        if wired.initializer == RANDOM:
            return initializers.random(rng, shape, activation, wired.has_target)
        if wired.initializer == NGUYEN_WIDROW:
            fed = [ranges] * bool(wired.groups)
            fed += [
                np.tile(self.activations[j].target_range, (self.sizes[j], 1)) for j in wired.layers
            ]
            own = np.vstack(fed)[np.array(columns[1:]) - 1]
            return initializers.nguyen_widrow(rng, shape[0], own, activation)
        return np.zeros(shape)

    def _cells(self, part: Part) -> tuple[slice, list[int]]:
        columns = self.columns(part)
        if part.element is None:
            return slice(None), columns
        row, column = part.element
        if not (0 <= row < self.sizes[part.layer] and 0 <= column < len(columns)):
            raise self._error(part, "does not exist", "Count both from 1.")
        return slice(row, row + 1), [columns[column]]

    def _values(self, part: Part) -> Floats:
        lengths = [len(row) for row in part.values]
        rows, columns = (
            (1, 1) if part.element else (self.sizes[part.layer], len(self.columns(part)))
        )
        if lengths == [1] or lengths == [columns] * rows:
            return np.array(part.values)
        if columns == 1 and lengths == [rows]:  # A bias is as well typed across as down.
            return np.array(part.values).T
        found = f"is given {count(sum(lengths), 'value')} in {count(len(lengths), 'row')}"
        fix = "Enter one number." if part.element else "Enter that many, or one number for all."
        raise self._error(part, found, fix)

    def _error(self, part: Part, found: str, fix: str) -> NeurosheetError:
        rows, columns = self.sizes[part.layer], len(self.columns(part))
        return NeurosheetError(
            f"{part.place}: {self.wiring.label(part)} {found}: the matrix has "
            f"{count(rows, 'row')} (neurons) and {count(columns, 'column')} (signals). {fix}"
        )
