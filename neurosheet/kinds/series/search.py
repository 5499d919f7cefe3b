"""`auto` for a series: linear models against small networks, judged by their free-run error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import count
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import SCALING, SEED
from neurosheet.engine.activations import Linear, Tanh
from neurosheet.engine.history import History, longest_history, mean_history
from neurosheet.engine.losses import SquaredError
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.observers import Rescaled, Unlogged
from neurosheet.engine.stopping import Reading, Rules, StopReason
from neurosheet.engine.threads import one_thread
from neurosheet.engine.training import Observer
from neurosheet.kinds import common
from neurosheet.kinds.conditioning import Conditioning
from neurosheet.kinds.multilayer import account
from neurosheet.kinds.multilayer import settings as s
from neurosheet.kinds.multilayer.auto.search import lets_linear_compete
from neurosheet.kinds.series import trend
from neurosheet.kinds.series.choice import Trial, is_short_trend, kept_of, suits_networks
from neurosheet.kinds.series.tuning import FOLDS, Course
from neurosheet.model.fitted import Fitted, Tried
from neurosheet.model.horizons import horizon_of, is_driven
from neurosheet.model.model import Member, Model

_SIZES = (5, 8)
_MOST_WEIGHTS = 400  # of one network
_FIRST_EPOCHS, _EPOCHS, _LAST_EPOCHS = 4, 30, 20  # one step ahead, running freely, on all rows
_ASTRAY = 2  # A member is dropped if its error is so many times the usual one.
_DECAY, _START = 2e-4, 0.3
_MEASURE = "the mean squared error of the scaled targets, as the model runs freely."


@dataclass(frozen=True)
class SeriesSearch:
    data: Dataset
    settings: Settings
    encoding: Encoding
    sizes: Sequence[int]
    findings: Sequence[Finding] = ()

    def fit(self, observer: Observer) -> Fitted:
        encoding, data = self.encoding, self.data
        x, t = encoding.encode_inputs(data.inputs), encoding.encode_targets(data.targets)
        conditioning = Conditioning.fit(encoding, x, t, self._linear)
        course = Course.of(data, encoding, conditioning)
        scaled = Rescaled(observer, conditioning.target_spread**2)
        with one_thread():
            lines = self._lines(course, scaled)
            rng = holding_out.random_stream(self.settings[SEED], holding_out.WEIGHTS)
            starts = (self._start(course, size, rng) for size in self.sizes)
            networks = [
                self._network(course, start, steps, scaled)
                for start in starts
                for steps in self._run_lengths(course)
                if not observer.wants_stop()
            ]
            kept = kept_of(lines, networks, data)
            members = [member for each in kept for member in each.members]
            has_more_rows = not kept[0].is_linear and course.given_validation is None
            is_done = not has_more_rows or observer.wants_stop()
            members = members if is_done else self._finished(course, kept, observer)
        fitted = self._fitted([*lines, *networks], kept, members, conditioning)
        if observer.wants_stop():
            return replace(fitted, history=replace(fitted.history, reason=StopReason.INTERRUPTED))
        more = "" if is_done else " Then it learned from those too, which Log does not show."
        return replace(fitted, description=fitted.description + more)

    def largest_outcome(self) -> Fitted:
        conditioning, history = Conditioning.none(self._linear), longest_history(self._rules)
        course, rng = Course.of(self.data, self.encoding, conditioning), np.random.default_rng(0)
        line = Trial("", Network.zeros(self._linear), history, np.ones((2, 1)), 1, 1)
        networks = [
            Trial("", self._start(course, size, rng), history, np.ones((2, 1)), 1, steps)
            for size in self.sizes
            for steps in self._run_lengths(course)
        ]
        kept = networks or [line]
        members = [member for each in kept for member in each.members]
        return self._fitted([line, line, *networks], kept, members, conditioning)

    @property
    def _linear(self) -> Layout:
        return Layout.chain(self.encoding.plain_inputs, [self.encoding.outputs], [Linear()])

    @property
    def _rules(self) -> Rules:
        return Rules(_EPOCHS, log_every=self.settings[common.LOG_EVERY])

    @property
    def _horizon(self) -> int:
        return horizon_of(self.data, self.settings)

    def _run_lengths(self, course: Course) -> list[int]:
        """To train on. Long runs see through noise, but teach nothing where there is chaos."""
        if not len(course.loop.delays):
            return [1]
        return [self._horizon] if is_driven(self.data) else sorted({1, self._horizon})

    def _lines(self, course: Course, observer: Observer) -> list[Trial]:
        network = Network(self._linear, _lines_of_folds(course, 1e-7).reshape(FOLDS, -1))
        own = np.mean((course.steps.inputs[0] @ network.matrices[0].mT - course.steps.targets) ** 2)
        reading = Reading(1, float(own))
        history = History((reading,), StopReason.SOLVED, reading, 1, 1)
        solved = self._scored("Linear, fitted one step ahead", course, network, history, 1)
        if not len(course.loop.delays) or self._horizon == 1 or is_short_trend(self.data):
            return [solved]
        name = "Linear, trained running freely"
        return [solved, self._tuned(name, course, network, self._horizon, observer)]

    def _start(self, course: Course, size: int, rng: np.random.Generator) -> Network:
        """The linear model, beside neurons that add nothing to it yet."""
        x, t = course.steps.inputs[0][:, 1:], course.steps.targets[0]
        fixed = trend.detrender(x, course.times) if trend.has_trend(self.data) else None
        seen = x.shape[1] if fixed is None else len(fixed)
        layout = Layout.chain(seen, [size, t.shape[1]], [Tanh(), Linear()])
        inner = Network.random(layout, rng, FOLDS)
        inner.matrices[0][:] *= _START
        inner.matrices[1][:] = 0
        return trend.with_shortcut(inner, _lines_of_folds(course, 1e-5), fixed)

    def _network(self, course: Course, start: Network, steps: int, observer: Observer) -> Trial:
        first = Rules(_FIRST_EPOCHS, log_every=_FIRST_EPOCHS)
        network, _ = course.tune(start, 1, first, _DECAY / 10, observer)
        name = f"{FOLDS} networks of {start.layout.sizes[-2]} tanh neurons beside a linear shortcut"
        name += ", fitted one step ahead" if steps < max(self._run_lengths(course)) else ""
        return self._tuned(name, course, network, steps, observer)

    def _tuned(
        self, name: str, course: Course, start: Network, steps: int, observer: Observer
    ) -> Trial:
        decay = self.settings.get(s.WEIGHT_DECAY, _DECAY * (len(start.matrices) > 1))
        network, history = course.tune(start, steps, self._rules, float(decay), observer)
        if history.reason == StopReason.DIVERGED:  # It was left as it began.
            history = replace(history, reason=StopReason.CONVERGED)
        history = replace(history, measure=_MEASURE)
        return self._scored(name, course, network, history, steps)

    def _scored(
        self, name: str, course: Course, network: Network, history: History, steps: int
    ) -> Trial:
        errors, one_step = course.errors(network, self._horizon), course.errors(network, 1)
        return Trial(name, network, history, errors, float(one_step[1].mean()), steps)

    def _finished(self, course: Course, kept: list[Trial], observer: Observer) -> list[Network]:
        """The members, once they have learned from the stretches that they held out too."""
        course, horizon = course.holding_none_out(), kept[0].run_length
        stacks = [each.network for each in kept]
        usual = min(course.decay_for(each, horizon) for each in stacks)
        decay = float(self.settings.get(s.WEIGHT_DECAY, usual))
        rules = Rules(_LAST_EPOCHS)
        stacks = [
            course.tune(each, horizon, rules, decay, Unlogged(observer.wants_stop))[0]
            for each in stacks
        ]
        errors = np.concatenate([course.errors(each, horizon)[0] for each in stacks])
        members = (member for each in stacks for member in each.separate())
        return list(compress(members, errors <= _ASTRAY * np.median(errors)))

    def _fitted(
        self,
        trials: list[Trial],
        kept: list[Trial],
        members: list[Network],
        conditioning: Conditioning,
    ) -> Fitted:
        networks = list(map(conditioning.fold_into, members))
        model = Model(s.NAME, self.encoding, tuple(Member(n, 1 / len(networks)) for n in networks))
        model = trend.reined_in(model, self.data)
        unit = conditioning.target_spread * abs(self.encoding.targets[0].signals[0].spread)
        tried = [
            Tried(
                each.name,
                int(each.network.learns.sum()) * len(each.members),
                {"rmse": min(each.error, 1e200) ** 0.5 * unit},
                any(each is own for own in kept) / len(kept),
            )
            for each in trials
        ]
        history = mean_history([each.history for each in kept], [1] * len(kept))
        history = replace(history, measure=kept[0].history.measure)
        given = self.data.validation
        why = (
            f" Of {len(trials)} models, it is the simplest that did about best when run freely for "
            f"{count(self._horizon, 'step')} over training rows that it had not learned from."
        )
        return Fitted(
            model,
            history.times(conditioning.target_spread**2),
            f"{account.describe(model)}." + why * (len(trials) > 1),
            {**account.shape_in_force(model), s.METHOD: "levenberg-marquardt"},
            np.zeros(len(self.data), bool) if given is None else given,
            "Try other delays, or add rows.",
            tuple(tried),
        )


def plan_search(data: Dataset, settings: Settings) -> SeriesSearch | None:
    """None if the user has said something about the network that a search could not obey."""
    is_free = lets_linear_compete(settings, Linear(), SquaredError())
    if settings.given(s.HIDDEN_LAYERS) or not is_free:
        return None
    encoding = fit_encoding(data, settings[SCALING], None, (0, 1))
    inputs, outputs = encoding.plain_inputs, encoding.outputs
    is_open = s.HIDDEN_LAYERS not in settings and s.COMMITTEE not in settings
    sizes = [n for n in _SIZES if (n + outputs) * (inputs + outputs) <= _MOST_WEIGHTS] or [3]
    return SeriesSearch(
        data, settings, encoding, sizes if is_open and suits_networks(data, inputs) else []
    )


def _lines_of_folds(course: Course, ridge: float) -> Floats:
    x, t = course.steps.inputs[0][:, 1:], course.steps.targets[0]
    return np.array([trend.line_through(x[~out], t[~out], ridge) for out in course.held_out(FOLDS)])
