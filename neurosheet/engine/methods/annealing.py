"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983). It uses no gradient at all.

Shake the weights at random. Keep the change if the error falls; if it rises by a share d, keep
it anyway with probability exp(-d / T). A high temperature T lets the network climb out of a poor
minimum, and T falls over the epochs so that it settles.
"""

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.engine.training import Method, Run, penalty

_SHAKES_PER_EPOCH = 20
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.02, 0.0002


def _steps(run: Run) -> None:
    w, decay, learns = run.weights, run.weight_decay(), run.objective.network.learns

    def cost() -> Floats:
        return run.objective.error(run.cases) + penalty(w, decay)

    current, shake = cost(), np.full((len(w), 1), 0.1)
    for epoch, _ in enumerate(run.epochs()):
        cooled = (_LAST_TEMPERATURE / _FIRST_TEMPERATURE) ** (epoch / run.rules.epochs)
        for _ in range(_SHAKES_PER_EPOCH):
            if run.observer.wants_stop():
                break
            before = w.copy()
            w += shake * run.rng.standard_normal(w.shape) * learns
            tried = cost()
            allowed_rise = _FIRST_TEMPERATURE * cooled * run.rng.exponential(size=len(w))
            is_kept = tried <= current * (1 + allowed_rise)
            w[~is_kept], current[is_kept] = before[~is_kept], tried[is_kept]
            # Shake harder while changes are kept, and softer when not: about one in four is kept.
            shake[:, 0] = np.minimum(shake[:, 0] * np.where(is_kept, 1.06, 0.98), 0.3)


# Among many weights, a random change is almost never a good one.
ANNEALING = Method(
    "annealing", _steps, uses=frozenset({"weight_decay"}), usual_steps=1_000, most_weights=1_000
)
