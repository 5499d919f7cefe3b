"""Levenberg-Marquardt (Hagan and Menhaj, 1994), for squared error.

J holds the derivative of each output of each case by each weight, and e the N errors. Near the
present weights, the error is almost a bowl with gradient g and curvature H:

    g = (2/N) Jᵀe + decay · w          H = (2/N) JᵀJ + decay
    w = w - (H + μ)⁻¹ g

With a small damping μ, this jumps to the bottom of the bowl; with a large one, it is a short step
of gradient descent. μ rises until a step lowers the error, and falls while steps go well.

Bayesian regularization (MacKay, 1992; Foresee and Hagan, 1997) sets the decay from the data. The
weights from each input have a decay of their own, so an input that tells nothing fades away.
"""

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.engine.network import Network
from neurosheet.engine.training import Method, Run, penalty

_LEAST_DAMPING, _MOST_DAMPING = 1e-10, 1e6
_EPOCHS_BETWEEN_DECAYS = 4


def _steps(run: Run) -> None:
    objective, w, wants_stop = run.objective, run.weights, run.observer.wants_stop
    learns = objective.network.learns  # A frozen weight has no gradient, and must have no decay.
    decay = np.zeros(w.shape) + run.options.weight_decay * objective.network.decays
    if is_bayesian := run.options.bayesian:
        groups, count = _decay_groups(objective.network), run.cases.targets[0].size
        decay[:] = 0.4 / count * learns  # a mild one, until the fit is good enough to judge by
    damping = np.full(len(w), 0.1)
    run.known_error = error = objective.error(run.cases)
    for epoch, _ in enumerate(run.epochs()):
        if (damping > _MOST_DAMPING).all():  # No step helps any member: it is at a minimum.
            return
        gradient, curvature = objective.gradient_and_curvature(run.cases, wants_stop)
        if is_bayesian and epoch and epoch % _EPOCHS_BETWEEN_DECAYS == 0 and not wants_stop():
            for m, free in enumerate(w * learns):
                decay[m] = _likeliest_decay(free, curvature[m], decay[m], error[m], count, groups)
            decay *= learns
        _step_downhill(run, gradient + decay * w, curvature, decay, damping, error)


def _step_downhill(
    run: Run, gradient: Floats, curvature: Floats, decay: Floats, damping: Floats, error: Floats
) -> None:
    """Raise each member's damping until its step helps. `damping` and `error` are updated too."""
    w = run.weights
    start, to_beat = w.copy(), error + penalty(w, decay)
    is_looking = damping <= _MOST_DAMPING
    while is_looking.any() and not run.observer.wants_stop():
        looking = np.flatnonzero(is_looking).tolist()
        for m in looking:
            w[m] = start[m] - _solve(curvature[m], decay[m] + damping[m], gradient[m])
        tried = run.objective.error(run.cases)
        gain = to_beat - tried - penalty(w, decay)
        for m in looking:
            if gain[m] > 0:
                damping[m] = _next_damping(damping[m], start[m] - w[m], gradient[m], gain[m])
                error[m], is_looking[m] = tried[m], False
            else:
                damping[m] *= 2
                w[m], is_looking[m] = start[m], damping[m] <= _MOST_DAMPING


def _next_damping(damping: float, step: Floats, gradient: Floats, gain: float) -> float:
    """Nielsen's rule: lower it if the step gained about what the bowl promised, else raise it."""
    kept_promise = min(gain / float(step @ (gradient + damping * step) / 2), 1)
    return max(damping * max(1 - (2 * kept_promise - 1) ** 3, 0.5), _LEAST_DAMPING)


def _factor(curvature: Floats, diagonal: Floats) -> Floats | None:
    """The Cholesky factor of curvature + diagonal; None if rounding has left that without one."""
    from scipy.linalg import lapack

    matrix = curvature.copy()
    matrix.flat[:: len(matrix) + 1] += diagonal
    factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    return None if failed else factor


def _solve(curvature: Floats, diagonal: Floats, gradient: Floats) -> Floats:
    from scipy.linalg import lapack

    factor = _factor(curvature, diagonal)
    return 0 * gradient if factor is None else lapack.dpotrs(factor, gradient, lower=True)[0]


def _likeliest_decay(
    w: Floats, curvature: Floats, decay: Floats, error: float, count: int, groups: Integers
) -> Floats:
    """MacKay's update: decay = 2 · noise / (N · the variance of the group's weights)."""
    from scipy.linalg import lapack

    if (factor := _factor(curvature, decay + 1e-7)) is None:
        return decay
    inverse = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    # How far the data, not the decay, settle each weight: from 0 to 1.
    settled = np.clip(1 - (decay + 1e-7) * np.einsum("ij,ij->j", inverse, inverse), 0, 1)
    noise = max(error * count / max(count - settled.sum(), 1), 1e-6)
    variance = (np.bincount(groups, w * w) + 0.01) / (np.bincount(groups, settled) + 0.1)
    likeliest: Floats = 2 * noise / (count * np.clip(variance, 1e-4, 1e3))
    return likeliest.take(groups)


def _decay_groups(network: Network) -> Integers:
    """A group for each input of the first layer, and one for each later layer."""
    groups = np.zeros((1, network.layout.length))
    first, *later = network.layout.matrices(groups)
    first[:] = np.arange(first.shape[2])
    for k, matrix in enumerate(later):
        matrix[:] = first.shape[2] + k
    return np.ravel(groups).astype(int)


LEVENBERG_MARQUARDT = Method(
    "levenberg-marquardt",
    _steps,
    uses=frozenset({"weight_decay", "bayesian"}),
    usual_steps=200,
    most_weights=2_000,  # The work grows with the cube of their number.
    needs_squared_error=True,
)
