"""Between a MATLAB network and the engine's, by way of the same circuit as a Wiring sheet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neurosheet.core import limits
from neurosheet.core.arrays import Floats
from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.engine.activations import Activation
from neurosheet.engine.network import Network
from neurosheet.engine.notation import parse_activations
from neurosheet.kinds.custom import wiring as w
from neurosheet.kinds.custom.circuit import Circuit, spans
from neurosheet.kinds.custom.flaws import flaws
from neurosheet.matlab.cells import Sequence, as_matrix, steps_of
from neurosheet.matlab.net import Learner, Net

_INITIALIZERS = {"initnw": w.NGUYEN_WIDROW, "rands": w.RANDOM, "initzero": w.ZEROS}


class Bridge:
    def __init__(self, net: Net, to_train: bool) -> None:
        """The outputs are those of targetConnect if it is to train; else of outputConnect."""
        self.net = net
        self._layers, inputs = range(1, net.numLayers + 1), range(1, net.numInputs + 1)
        links = [(i, j) for i in self._layers for j in inputs if net.inputConnect[i, j]]
        # A tap is an input with the delays at which a layer takes it.
        self._tap_of = {(i, j): (j, net.delays(i, j)) for i, j in links}
        self._taps = sorted(set(self._tap_of.values()))  # Each is an input group of the circuit.
        ends = net.targetConnect if to_train and any(net.targetConnect) else net.outputConnect
        groups = tuple(w.Group(f"Input {j}") for j, _ in self._taps)
        wiring = w.Wiring(groups, tuple(self._wired(i, bool(ends[i])) for i in self._layers))
        if not wiring.trained:
            raise NeurosheetError("The network has no output. Set outputConnect.")
        raise_together(flaws(wiring))
        widths = [net.inputs[j].elements * len(delays) for j, delays in self._taps]
        if 0 in widths:
            raise NeurosheetError(
                "An input has no size. Set inputs[j].range, such as to minmax(P)."
            )
        sizes = list(map(net.size, self._layers))
        rows = spans([sizes[k] for k in wiring.trained])
        outputs = dict(zip(wiring.trained, rows, strict=True))
        activations = list(map(self._activation, self._layers))
        self.circuit = Circuit(wiring, sizes, activations, sum(widths), spans(widths), outputs)
        if (length := self.circuit.layout.length) > limits.WEIGHTS:
            raise NeurosheetError(
                f"That makes {length:,} weights; the limit is {limits.WEIGHTS:,}."
            )

    def network(self) -> Network:
        circuit = self.circuit
        weights, frozen = np.zeros(circuit.frozen.shape), circuit.frozen.copy()
        for part, matrix, learner in self._parts():
            columns = circuit.columns(part)
            circuit.matrices(weights, part.layer)[0][:, columns] = matrix
            flags = as_matrix(learner.learn, "learn") == 0
            flags = flags.T if matrix.shape[1] == 1 == len(flags) else flags
            if flags.shape not in ((1, 1), matrix.shape):
                raise NeurosheetError("learn must be one flag, or one for each of its weights.")
            circuit.matrices(frozen, part.layer)[0][:, columns] = flags
        return replace(circuit.network(weights), frozen=frozen)

    def store(self, network: Network) -> None:
        for part, matrix, _ in self._parts():
            own = self.circuit.matrices(network.weights, part.layer)[0]
            matrix[:] = own[:, self.circuit.columns(part)]

    def ranges(self) -> Floats:
        """Of each of the engine's inputs."""
        ranges = []
        for j, delays in self._taps:
            given, size = self.net.inputs[j].range, self.net.inputs[j].elements
            own = as_matrix([[-1, 1]] * size if given is None else given, "range")
            if own.shape[1] != 2:
                raise NeurosheetError("A range has a row [lowest, highest] for each element.")
            ranges += [own] * len(delays)
        return np.vstack(ranges)

    def signals(self, P: ArrayLike | Sequence, Pi: Sequence | None) -> Floats:
        """The engine's inputs, shaped (steps, cases, signals). Before step 1 lies Pi, or 0."""
        steps = np.array(steps_of(P, "P"))
        rows = spans([each.elements for each in self.net.inputs])
        if steps.shape[1] != (wanted := sum(map(len, rows))):
            raise NeurosheetError(
                f"P has {steps.shape[1]} rows, but the network has {wanted} input elements. Give a "
                "row for each element and a column for each case."
            )
        longest = max(max(delays) for _, delays in self._taps)
        shape = (longest, *steps.shape[1:])
        before = np.zeros(shape) if Pi is None else np.array(steps_of(Pi, "Pi"))
        if before.shape != shape:
            raise NeurosheetError(f"Pi must have {longest} steps, each of the size of one of P.")
        line = np.concatenate([before, steps])
        tapped = [
            line[longest - delay : len(line) - delay, rows[j - 1]]
            for j, delays in self._taps
            for delay in delays
        ]
        return np.concatenate(tapped, axis=1).mT

    def _parts(self) -> Iterator[tuple[w.Part, Floats, Learner]]:
        net = self.net
        for i in self._layers:
            for part in self.circuit.wiring.parts_of(i - 1):
                if part.matrix == "b":
                    yield part, net.b[i], net.biases[i]
                elif part.matrix == "LW":
                    yield part, net.LW[i, part.source + 1], net.layerWeights[i, part.source + 1]
                else:
                    j = self._taps[part.source][0]
                    yield part, net.IW[i, j], net.inputWeights[i, j]

    def _wired(self, i: int, is_end: bool) -> w.WiredLayer:
        net = self.net
        if (initializer := _INITIALIZERS.get(net.layers[i].initFcn)) is None:
            raise NeurosheetError(f"layers[{i}].initFcn must be initnw, rands or initzero.")
        return w.WiredLayer(
            f"Layer {i}",
            net.size(i),
            None,
            initializer,
            tuple(self._taps.index(tap) for (to, _), tap in self._tap_of.items() if to == i),
            tuple(j - 1 for j in self._layers if net.layerConnect[i, j]),
            bool(net.biasConnect[i]),
            any(flags[i] for flags in (net.outputConnect, net.targetConnect)),
            is_end,
            place="net",
        )

    def _activation(self, i: int) -> Activation:
        try:
            return parse_activations(str(self.net.layers[i].transferFcn), may_decide=True)[0]
        except ValueError as error:
            raise NeurosheetError(f"layers[{i}].transferFcn: {error}") from None
