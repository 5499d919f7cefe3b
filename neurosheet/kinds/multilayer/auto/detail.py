"""Whether a model has missed fine detail, such as the turns of a spiral.

Small starting weights and regularization make a network learn broad trends first. That suits most
tables, but where there is no broad trend, it learns nothing. Its errors then give it away: noise
differs from one case to the next, but a missed pattern makes neighbours err alike.
"""

import math

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.engine.distances import squared_distances

_MUCH_UNEXPLAINED = 0.2  # of the targets' variance
_ALIKE, _BEYOND_CHANCE = 0.25, 3.5  # a correlation; and the same in standard errors
_MOST_ASKED, _MOST_NEIGHBOURS = 300, 5_000  # cases


def has_missed_detail(inputs: Floats, truth: Floats, answers: Floats, groups: Integers) -> bool:
    """Each has a row for each held-out case. Cases of one group are alike for other reasons."""
    misses = answers - truth
    if not np.mean(misses**2) > _MUCH_UNEXPLAINED * truth.var(axis=0).mean():
        return False
    some = slice(None, None, math.ceil(len(inputs) / _MOST_NEIGHBOURS))
    inputs, misses, groups = inputs[some], misses[some] - misses.mean(axis=0), groups[some]
    inputs = inputs / np.where((spreads := inputs.std(axis=0)) > 0, spreads, 1)
    asked = slice(None, None, math.ceil(len(inputs) / _MOST_ASKED))
    squares = squared_distances(inputs[asked], inputs.T)
    squares[groups[asked, None] == groups] = np.inf
    own, neighbours = misses[asked], misses[squares.argmin(axis=1)]
    sizes = np.linalg.norm(own) * np.linalg.norm(neighbours)
    return bool(np.vdot(own, neighbours) > sizes * max(_ALIKE, _BEYOND_CHANCE / np.sqrt(len(own))))
