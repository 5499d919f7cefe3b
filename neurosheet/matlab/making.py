"""The functions that make a network."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
from numpy.typing import ArrayLike

from neurosheet.core.errors import NeurosheetError
from neurosheet.matlab.bridge import Bridge
from neurosheet.matlab.cells import as_matrix, minmax
from neurosheet.matlab.net import Layer, Net


def network(
    numInputs: int = 1,
    numLayers: int = 1,
    biasConnect: ArrayLike | None = None,
    inputConnect: ArrayLike | None = None,
    layerConnect: ArrayLike | None = None,
    outputConnect: ArrayLike | None = None,
    targetConnect: ArrayLike | None = None,
) -> Net:
    """A network to wire by hand. Its weights are 0 until `init`."""
    net = Net(numInputs, numLayers)
    for grid, flags in (
        (net.biasConnect, biasConnect),
        (net.inputConnect, inputConnect),
        (net.layerConnect, layerConnect),
        (net.outputConnect, outputConnect),
        (net.targetConnect, targetConnect),
    ):
        if flags is not None:
            grid.fill(flags)
    return net


def newlin(PR: ArrayLike, S: ArrayLike = 1, delays: Sequence[int] = (0,), lr: float = 0.01) -> Net:
    """A layer of S linear neurons, for inputs in the ranges PR. P and T serve for PR and S too."""
    net = _one_layer(PR, S, "purelin", "trainb", lr)
    net.inputWeights[1, 1].delays = np.ravel(delays).tolist()
    return net


def newp(PR: ArrayLike, S: ArrayLike = 1) -> Net:
    """A layer of S perceptrons."""
    return _one_layer(PR, S, "hardlim", "trainc", 1)


def newff(
    PR: ArrayLike, sizes: Sequence[int], transferFcns: Sequence[str] = (), trainFcn: str = "trainlm"
) -> Net:
    """A chain of layers, the output layer last."""
    if np.ndim(sizes) != 1 or not (count := len(sizes)):
        raise NeurosheetError("Give the sizes of the layers as a list, such as [3, 1].")
    transferFcns = transferFcns or ["tansig"] * count
    if len(transferFcns) != count:
        raise NeurosheetError(f"Give a transfer function for each of the {count} layers.")
    first, last = np.eye(count)[[0, -1]]
    net = network(1, count, np.ones(count), first, np.eye(count, k=-1), last)
    net.inputs[1].range, net.trainFcn = minmax(PR), trainFcn
    for i, (size, transferFcn) in enumerate(zip(sizes, transferFcns, strict=True), start=1):
        net.layers[i] = Layer(size, transferFcn)
    return init(net)


def init(net: Net, seed: int = 0) -> Net:
    """A copy with fresh weights, from each layer's initFcn."""
    bridge = Bridge(deepcopy(net), to_train=False)
    bridge.store(bridge.circuit.start(np.random.default_rng(seed), bridge.ranges()))
    return bridge.net


def _one_layer(PR: ArrayLike, S: ArrayLike, transferFcn: str, trainFcn: str, lr: float) -> Net:
    net = network(1, 1, 1, 1, 0, 1)
    size = S if isinstance(S, int | np.integer) else len(as_matrix(S, "T"))
    net.layers[1] = Layer(int(size), transferFcn, "initzero")
    net.inputs[1].range, net.trainFcn, net.trainParam.lr = minmax(PR), trainFcn, lr
    return net
