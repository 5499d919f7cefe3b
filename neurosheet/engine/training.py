"""The one training loop. A method supplies the steps; the loop counts and stops them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.engine.cases import Batch, Cases
from neurosheet.engine.history import History
from neurosheet.engine.monitor import Monitor
from neurosheet.engine.objective import Objective
from neurosheet.engine.stopping import Reading, Rules, StopReason
from neurosheet.engine.threads import threads_for

_WORK_BETWEEN_ASKINGS = 300_000_000  # weights × cases, before the observer is asked about Stop


@dataclass(frozen=True)
class Options:
    """What a method can be told."""

    learning_rate: float = 0.01
    momentum: float = 0.0
    batch_size: int | None = None  # None is the whole batch
    in_order: bool = False  # whether the cases keep their order, as in an example worked by hand
    weight_decay: float | Floats = 0.0  # one for all, or a column with one for each member
    bayesian: bool = False  # whether the weight decay is estimated from the data
    cooling: int | None = None  # the epochs over which the learning rate falls to 0
    pruning: float = 0.0  # how hard the weights from each input are pulled to 0 together
    smoothing: float = 0.0  # the share of each case's target that is spread over all classes


@dataclass(frozen=True)
class Method:
    """A way to train. `gradient_descent` shows all that one has to do."""

    name: str
    steps: Callable[["Run"], None]  # changes `run.weights` in place, for each of `run.epochs()`
    uses: frozenset[str]  # the fields of `Options` that it heeds
    usual_steps: int  # about how many it needs, which gives the Epochs when the user does not
    most_weights: float = math.inf  # of one network
    needs_squared_error: bool = False


class Observer:
    """Follows a run, and may stop it. This one does neither."""

    def progress(self, reading: Reading, epochs: int) -> None:
        """Called for each row of the log."""

    def wants_stop(self) -> bool:
        return False


@dataclass
class Run:
    """One training of one network. `train` changes the network's weights in place."""

    objective: Objective
    cases: Cases
    options: Options
    rules: Rules
    rng: np.random.Generator
    validation: Cases | None = None
    observer: Observer = Observer()  # noqa: RUF009

    # A method that measures each member's error anyway leaves it here, to spare the loop the work.
    known_error: Floats | None = None

    @property
    def weights(self) -> Floats:
        return self.objective.network.weights

    def train(self, method: Method) -> History:
        self._epoch = 0
        self._reason = StopReason.CONVERGED  # unless the loop ends before the method does
        cases = min(self._batch_size, self.objective.chunk)
        threads = threads_for(self.objective.network.layout.length * cases)
        # Overflow is not hidden: it shows as an error that is not finite, and ends the run.
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"), threads:
            self._monitor = Monitor(
                self.objective, self.cases, self.validation, self.rules, self.observer.progress
            )
            method.steps(self)
            return self._monitor.finish(self._epoch, self._reason)

    def epochs(self) -> Iterator[float]:
        """Yield the learning rate for each epoch, until there is a reason to stop."""
        for epoch in range(1, self.rules.epochs + 1):
            self._epoch = epoch
            yield self._learning_rate()
            reason = self._monitor.review(epoch, self.known_error)
            # An epoch that Stop cut short changes little, which must not pass for a Tolerance met.
            if reason != StopReason.DIVERGED and self.observer.wants_stop():
                reason = StopReason.INTERRUPTED
            if reason:
                self._reason = reason
                return
        self._reason = StopReason.EPOCHS

    def batches(self) -> Iterator[Batch]:
        """The batches of one epoch, in a new random order each time unless told otherwise."""
        cases, size = self._smoothed_cases, self._batch_size
        if size < len(cases) and not self.options.in_order:
            cases = cases.take(self.rng.permutation(len(cases)))
        ask_every = 1 + min(_WORK_BETWEEN_ASKINGS // (self.weights.size * size), 63)
        for n, batch in enumerate(cases.batches(size), start=1):
            yield batch
            if n % ask_every == 0 and self.observer.wants_stop():  # One epoch can be long.
                return

    def weight_decay(self) -> Floats | None:
        """The decay of each weight, or None when there is none."""
        decay = self.options.weight_decay * self.objective.network.decays
        return decay.astype(self.weights.dtype) if decay.any() else None

    @property
    def _batch_size(self) -> int:
        return self.options.batch_size or len(self.cases)

    @cached_property
    def _smoothed_cases(self) -> Cases:
        if not (smoothing := self.options.smoothing):
            return self.cases
        targets = self.cases.targets
        return Cases(self.cases.inputs, targets * (1 - smoothing) + smoothing / targets.shape[2])

    def _learning_rate(self) -> float:
        if self.options.cooling is None:
            return self.options.learning_rate
        done = (self._epoch - 1) / self.options.cooling
        return self.options.learning_rate * (1 + math.cos(math.pi * done)) / 2


def penalty(w: Floats, decay: Floats | None) -> Floats:
    """What weight decay adds to each member's error: Σ decay · w² / 2."""
    return np.zeros(len(w)) if decay is None else (decay * w * w).sum(axis=1) / 2
