"""What several lessons need."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neurosheet.core.arrays import Floats
from neurosheet.model.result import Result
from neurosheet.sheets import style

TYPE_HERE = replace(style.NUMBER, fill=style.TYPE_HERE)


def sigmoid(z: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(np.negative(z))))


def first_neuron(result: Result, layer: int = 1) -> Floats:
    """Its bias and its weights, as they stand on Weights."""
    return np.asarray(result.model.members[0].network.matrices[layer - 1][0, 0])
