"""Any kind of network on a series: fitted one step ahead as usual, then tuned to run freely."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import count
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import SCALING, Scaling
from neurosheet.data.table import Column
from neurosheet.engine.activations import Linear
from neurosheet.engine.history import History
from neurosheet.engine.methods import LEVENBERG_MARQUARDT
from neurosheet.engine.network import Network
from neurosheet.engine.observers import Unlogged
from neurosheet.engine.stopping import Reading, Rules, StopReason
from neurosheet.engine.training import Observer
from neurosheet.kinds.conditioning import Conditioning
from neurosheet.kinds.kind import Plan
from neurosheet.kinds.series import trend
from neurosheet.kinds.series.tuning import Course
from neurosheet.model.fitted import Fitted
from neurosheet.model.horizons import horizon_of
from neurosheet.model.model import Member, Model, stacked

Planner = Callable[[Dataset, Settings, Model | None], Plan]

_MOST_TUNED = 400  # weights. In a larger network, only the output layer is tuned.
_EPOCHS, _DECAY = 40, 1e-6


@dataclass(frozen=True)
class Detrended:
    """A plan for what a linear model leaves unexplained, from inputs without their trend."""

    inner: Plan
    encoding: Encoding
    line: Floats
    fixed: Floats

    @property
    def findings(self) -> Sequence[Finding]:
        return self.inner.findings

    def fit(self, observer: Observer) -> Fitted:
        return self._joined(self.inner.fit(observer))

    def largest_outcome(self) -> Fitted:
        return self._joined(self.inner.largest_outcome())

    def _joined(self, fitted: Fitted) -> Fitted:
        members = tuple(
            replace(each, network=trend.with_shortcut(each.network, self.line, self.fixed))
            for each in fitted.model.members
        )
        return replace(
            fitted,
            model=replace(fitted.model, encoding=self.encoding, members=members),
            # The linear model has learned, whatever the neurons could add to it.
            history=replace(fitted.history, guessing_error=np.inf),
            description=f"{fitted.description} The series has a trend, so a linear shortcut "
            "carries that, and the neurons learn the rest from inputs with the trend taken out.",
            tried=(),
            held_out=None,
        )


def plan_one_step(planner: Planner, data: Dataset, settings: Settings, start: Model | None) -> Plan:
    plain = planner(data, settings, start)
    if start is not None or plain.encoding.plain_inputs < 2 or not trend.has_trend(data):
        return plain
    layout = plain.largest_outcome().model.members[-1].network.layout
    if len(layout.layers) == 1 or layout.output.activation != Linear():
        return plain
    assert data.times is not None
    encoding = fit_encoding(data, settings[SCALING], None, (0, 1))
    x, t = encoding.encode_inputs(data.inputs), encoding.encode_targets(data.targets)
    line, fixed = trend.line_through(x, t), trend.detrender(x, data.times)
    seen, rest = x @ fixed[:, 1:].T + fixed[:, 0], t - x @ line[:, 1:].T - line[:, 0]
    left_over = replace(data, inputs=_columns(seen), targets=_columns(rest))
    inner = planner(left_over, settings.with_values({SCALING: Scaling("none")}), None)
    return Detrended(inner, encoding, line, fixed)


def _columns(values: Floats) -> tuple[Column, ...]:
    return tuple(Column(f"signal {n + 1}", n, "number", own) for n, own in enumerate(values.T))


@dataclass(frozen=True)
class Tuned:
    first: Plan
    data: Dataset
    settings: Settings

    @property
    def findings(self) -> Sequence[Finding]:
        return self.first.findings

    @property
    def encoding(self) -> Encoding:
        return self.first.encoding

    def largest_outcome(self) -> Fitted:
        return self.first.largest_outcome()

    def fit(self, observer: Observer) -> Fitted:
        fitted, horizon = self.first.fit(observer), horizon_of(self.data, self.settings)
        model, histories = fitted.model, []
        members: list[Member] = []
        for stack, shares in stacked(model.members):
            tunable = _tunable(stack)
            if tunable.learns.sum() > LEVENBERG_MARQUARDT.most_weights or observer.wants_stop():
                return fitted
            course = Course.of(self.data, model.encoding, Conditioning.none(stack.layout))
            network, history = course.tune(
                tunable, horizon, Rules(_EPOCHS), _DECAY, Unlogged(observer.wants_stop)
            )
            members += map(Member, replace(network, frozen=None).separate(), shares.tolist())
            histories.append(history)
        outcome = "That did not help, so the weights were left as they were."
        if any(history.kept.epoch for history in histories):
            outcome = "Log shows only the first stage."
        return replace(
            fitted,
            model=trend.reined_in(replace(model, members=tuple(members)), self.data),
            history=_stopped(fitted.history) if observer.wants_stop() else fitted.history,
            description=f"{fitted.description} It was then tuned on its error when run freely for "
            f"{count(horizon, 'step')}, which Horizon = 1 would leave out. {outcome}",
            held_out=None,
        )


@dataclass(frozen=True)
class Kept:
    """Weights as they stand, for tuning to go on from."""

    start: Model
    data: Dataset
    findings: Sequence[Finding] = ()

    @property
    def encoding(self) -> Encoding:
        return self.start.encoding

    def largest_outcome(self) -> Fitted:
        return self.fit(Observer())

    def fit(self, observer: Observer) -> Fitted:
        x = self.encoding.encode_inputs(self.data.inputs)
        t = self.encoding.encode_targets(self.data.targets)
        reading = Reading(1, float(np.mean((self.start.outputs(x) - t) ** 2)))
        history = History((reading,), StopReason.CONVERGED, reading, reading.error, float(t.var()))
        words = "The model on the Weights sheet was taken as it stood."
        return Fitted(self.start, history, words, {}, np.zeros(len(x), bool), "Start from random.")


def _tunable(network: Network) -> Network:
    layers = network.layout.layers
    frozen = ~network.learns
    is_large = network.learns.sum() > _MOST_TUNED or any(each.by_distance for each in layers)
    for layer, matrix in zip(layers[:-1], network.layout.matrices(frozen), strict=False):
        if is_large or layer.activation == Linear():  # Such is the layer that hides a trend.
            matrix[:] = True
    return replace(network, frozen=frozen)


def _stopped(history: History) -> History:
    return replace(history, reason=StopReason.INTERRUPTED)
