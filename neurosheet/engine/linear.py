"""The best network with no hidden layer, solved for directly: ridge or logistic regression.

Its error is a bowl with one bottom, which Newton's method finds in one step for a linear output,
and in a few for softmax or sigmoid with cross-entropy. For all three, dE/dz is a - t.
Several members are solved at once, each on the cases that it is told to count.
"""

from collections.abc import Callable

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.engine.activations import Activation, Linear, Softmax

_NEWTON_STEPS, _INNER_STEPS = 20, 12
_DAMPING = 0.003  # times the length of the gradient, so that it fades near the bottom
_MANY_ANSWERS = 150_000  # cases × outputs. With more, float32 saves real time.
_MOMENT = 1_000_000_000  # multiplications. So small a job is finished even after Stop.


class LinearSolver:
    def __init__(
        self,
        inputs: Floats,
        targets: Floats,
        counts: Floats,
        output: Activation,
        wants_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        """`inputs` are centred. `counts` has a row for each member: 1 for a case that it counts."""
        # Along their principal axes, inputs are uncorrelated, so the curvature is almost diagonal.
        self.axes = _principal_axes(inputs)
        dtype = np.float32 if targets.size > _MANY_ANSWERS else np.float64
        self.x: Floats = np.vstack([np.ones(len(inputs)), self.axes @ inputs.T], dtype=dtype)
        self.t: Floats = np.ascontiguousarray(targets.T, dtype)
        self.counts = (counts / counts.sum(axis=1, keepdims=True))[:, None].astype(dtype)
        self.output, self._is_ridge = output, isinstance(output, Linear)
        self.W = np.zeros((len(counts), len(self.t), len(self.x)))
        self._wants_stop, self._work = wants_stop, 0
        self.was_stopped = False  # If so, the last solution is a rough one.

    def solve(self, decay: float) -> Floats:
        """Each member's matrix, bias first. It starts from the solution for the last `decay`."""
        decays = np.append(1e-9, np.full(len(self.x) - 1, decay))
        for _ in range(_NEWTON_STEPS):
            a = self._outputs()
            gradient = self._over_cases(a - self.t) + decays * self.W
            # Where a class is told apart without fail, the bowl is flat and a step needs damping.
            damping = 0 if self._is_ridge else _DAMPING * np.sqrt(_dot(gradient, gradient))
            step = self._newton_step(a, gradient, decays + damping)
            gain = _dot(gradient, step)
            # Far from the bottom, the bowl is not the shape that a full step takes it for.
            self.W -= step / (1 + np.sqrt(np.maximum(gain, 0)) * (gain > 1))
            if gain.max() < 1e-5 or self.was_stopped:
                break
        return np.concatenate([self.W[:, :, :1], self.W[:, :, 1:] @ self.axes], axis=2)

    @np.errstate(over="ignore")
    def _outputs(self) -> Floats:
        """Of each member for every case, shaped (members, outputs, cases)."""
        a = self._times_inputs(self.W)
        self.output.forward(a)
        if self._is_ridge:
            return a
        # Every case keeps a slope, and arithmetic on still smaller numbers is very slow.
        return np.clip(a, 1e-12, 1 - 1e-7, out=a)

    def _newton_step(self, a: Floats, gradient: Floats, decays: Floats) -> Floats:
        """Solve curvature · step = gradient by conjugate gradients, with no need for the matrix."""
        rough_step = self._preconditioner(a, decays)
        step, rest = np.zeros_like(gradient), gradient.copy()
        direction = rough_step(rest)
        first_size = size = _dot(rest, direction)
        spare = np.empty_like(a)
        for _ in range(_INNER_STEPS):
            change = self._times_inputs(direction)
            spare[:] = a
            self.output.backward(spare, change)
            curved = self._over_cases(change) + decays * direction
            length = size / (_dot(direction, curved) + 1e-300)
            step += length * direction
            rest -= length * curved
            rough = rough_step(rest)
            previous, size = size, _dot(rest, rough)
            self.was_stopped = self._work > _MOMENT and self._wants_stop()
            if (size <= 1e-3 * first_size).all() or self.was_stopped:
                break
            direction = rough + size / (previous + 1e-300) * direction
        return step

    def _preconditioner(self, a: Floats, decays: Floats) -> Callable[[Floats], Floats]:
        """A quick guess at curvature⁻¹ · gradient, which takes each output alone.

        An output bends only at the cases where it has a slope. Measured from the middle of those,
        each input has a curvature of its own, and next to none in common with the bias.
        """
        slopes = self.counts if self._is_ridge else a * (1 - a) * self.counts
        sums, squares = _products(slopes, self.x), _products(slopes, np.square(self.x))
        middles = sums / sums[:, :, :1]
        middles[:, :, 0] = 0
        curvatures = np.maximum(squares - middles * sums, 1e-6 * squares) + decays

        def rough_step(gradient: Floats) -> Floats:
            step: Floats = (gradient - middles * gradient[:, :, :1]) / curvatures
            step[:, :, 0] -= np.vecdot(middles, step)
            if isinstance(self.output, Softmax):  # Moving all its outputs alike changes nothing.
                step -= step.mean(axis=1, keepdims=True)
            return step

        return rough_step

    def _times_inputs(self, W: Floats) -> Floats:
        self._work += W.size * self.x.shape[1]
        rows = W.reshape(-1, W.shape[2]).astype(self.x.dtype)
        return np.reshape(rows @ self.x, (*W.shape[:2], -1))

    def _over_cases(self, delta: Floats) -> Floats:
        """The mean of δ xᵀ over each member's own cases. δ is spoilt."""
        delta *= self.counts
        return _products(delta, self.x)


def _products(delta: Floats, x: Floats) -> Floats:
    """δ xᵀ for all members in one matrix product."""
    return np.reshape(delta.reshape(-1, x.shape[1]) @ x.T, (*delta.shape[:2], -1)).astype(float)


def _principal_axes(inputs: Floats) -> Floats:
    if len(inputs) < inputs.shape[1]:
        return np.linalg.svd(inputs, full_matrices=False)[2]
    return np.linalg.eigh(inputs.T @ inputs)[1].T


def _dot(first: Floats, second: Floats) -> Floats:
    total: Floats = (first * second).sum(axis=(1, 2), keepdims=True)
    return total
