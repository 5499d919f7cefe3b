"""The error of a network that runs freely: fed its own answers, not the true past.

A small error one step ahead can grow, step by step, into a useless forecast. To lower the error
of the whole run, a method needs to know how each answer y(t) depends on the weights: directly,
and by way of the earlier answers that were fed back.

    dy(t)/dw = ∂f/∂w + Σ ∂f/∂y(t-k) · dy(t-k)/dw          over the delays k

Here a case is a stretch of time, and a target that is NaN does not count.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.engine.activations import Linear
from neurosheet.engine.backprop import Pass
from neurosheet.engine.cases import Cases
from neurosheet.engine.feedback import Loop, run_freely
from neurosheet.engine.losses import SquaredError
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.objective import Objective


def as_runs(steps: Cases, cases: Integers, counts: Mask) -> Cases:
    """`cases` is (runs, steps), and `counts` says of each whether it counts for each member."""
    targets = np.where(counts[..., None], steps.targets[0][cases], np.nan)
    return Cases(
        steps.inputs[0][cases].reshape(1, len(cases), -1), targets.reshape(*counts.shape[:2], -1)
    )


class FreeRun(Objective):
    """A method sees only the weights that learn, as those of one long neuron."""

    def __init__(self, whole: Network, loop: Loop) -> None:
        self._whole, self._loop, self._is_free = whole, loop, whole.learns[0]
        self._pass_for = cache(partial(Pass, whole))
        free = whole.weights[:, self._is_free].copy()
        layout = Layout.chain(free.shape[1] - 1, [1], [Linear()])
        super().__init__(Network(layout, free), SquaredError())

    def whole(self) -> Network:
        self._whole.weights[:, self._is_free] = self.network.weights
        return self._whole

    def error(self, cases: Cases) -> Floats:
        misses, counts = self._misses(cases, self.run(cases)[1])
        errors: Floats = np.square(misses).sum(axis=(0, 2, 3)) / counts
        return np.where(np.isnan(errors), np.inf, errors)

    def persistence(self, cases: Cases) -> Floats:
        """For each member: how far a miss lasts into the next step. 0 for pure noise, up to 1."""
        misses = self._misses(cases, self.run(cases)[1])[0]
        lasting = (misses[1:] * misses[:-1]).sum(axis=(0, 2, 3))
        return np.asarray(lasting / np.maximum(np.square(misses).sum(axis=(0, 2, 3)), 1e-300))

    def guessing_error(self, cases: Cases) -> float:
        return float(np.nanvar(cases.targets))

    def run(self, cases: Cases) -> tuple[Floats, Floats]:
        """The x and y of every step, as `run_freely` shapes them."""
        network, runs = self.whole(), len(cases)
        given = cases.inputs[0].reshape(runs, -1, 1 + network.layout.inputs).transpose(1, 2, 0)
        x = np.empty((len(given) + 1, network.members, *given.shape[1:]))
        y = np.empty((len(given), network.members, network.layout.output.size, runs))
        x[:-1] = given[:, None]
        run_freely(self._pass_for(runs).forward, x, self._loop, y)
        return x[:-1], y

    def gradient_and_curvature(
        self, cases: Cases, wants_stop: Callable[[], bool] = lambda: False
    ) -> tuple[Floats, Floats]:
        x, y = self.run(cases)
        misses, counts = self._misses(cases, y)
        J = self._through_time(x, y.shape[2])
        J *= (misses != 0).transpose(0, 2, 1, 3)[:, :, :, None]
        J = J.transpose(2, 3, 0, 1, 4).reshape(*self.network.weights.shape, -1)
        e, factor = misses.transpose(1, 0, 2, 3).reshape(len(J), -1, 1), 2 / counts[:, None]
        return (J @ e)[:, :, 0] * factor, (J @ J.mT) * factor[:, None]

    def _misses(self, cases: Cases, y: Floats) -> tuple[Floats, Floats]:
        """Shaped like y, and how many of them count for each member."""
        targets = cases.targets.reshape(-1, len(cases), len(y), y.shape[2]).transpose(2, 0, 3, 1)
        is_counted = np.broadcast_to(~np.isnan(targets), y.shape)
        return np.where(is_counted, y - targets, 0), np.maximum(is_counted.sum(axis=(0, 2, 3)), 1)

    def _through_time(self, x: Floats, outputs: int) -> Floats:
        """dy/dw, shaped (steps, outputs, members, weights, runs)."""
        (steps, members, width, runs), loop = x.shape, self._loop
        side_by_side = x.transpose(1, 2, 0, 3).reshape(members, width, -1)
        J = np.zeros((steps + 1, outputs, *self.network.weights.shape, runs))
        by_past = np.zeros((steps, len(loop.delays), outputs, members, 1, runs))
        for n in range(outputs):
            by_weights, by_inputs = self._slopes(side_by_side, n)
            J[:-1, n] = by_weights.reshape(members, -1, steps, runs).transpose(2, 0, 1, 3)
            by_past[:, :, n, :, 0] = by_inputs.reshape(members, -1, steps, runs).transpose(
                2, 1, 0, 3
            )
        earlier = np.arange(steps)[:, None] - loop.delays
        earlier[earlier < 0] = steps  # What came before the run is given, and J is 0 there.
        for t in range(1, steps):
            J[t] += (by_past[t] * J[earlier[t], loop.outputs][:, None]).sum(axis=0)
        return J[:-1]

    def _slopes(self, x: Floats, output: int) -> tuple[Floats, Floats]:
        """∂f/∂w and ∂f/∂y(t-k) of one output, each as (members, weights or delays, cases)."""
        network, loop = self._whole, self._loop
        passes = self._pass_for(x.shape[2])
        by_weights, fed = [], x[:, loop.inputs]
        by_inputs = np.zeros_like(fed)
        learns = network.layout.matrices(network.learns)
        passes.forward(x)
        for k, delta, signals in passes.backward_from(output):
            rows, columns = np.nonzero(learns[k][0])
            by_weights.append(delta[:, rows] * signals[:, columns])
            if (first := network.layout.first_column(k, source=0)) is not None:
                by_inputs += passes.to_sources(k)[:, loop.inputs + first - 2]
        is_held = (fed <= loop.lows[:, None]) | (fed >= loop.highs[:, None])
        return np.concatenate(by_weights[::-1], axis=1), by_inputs * loop.gains[:, None] * ~is_held
