"""RBF: Gaussian units around centres, and a weighted sum of their outputs."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.setting import Settings
from neurosheet.core.words import count
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import SCALING, SEED
from neurosheet.engine.activations import Linear, Softmax
from neurosheet.engine.history import History, longest_history
from neurosheet.engine.networks.rbf import Sums, bells, rbf_network, softmax_gain
from neurosheet.engine.stopping import StopReason
from neurosheet.engine.training import Observer
from neurosheet.kinds import common
from neurosheet.kinds.kind import Kind
from neurosheet.kinds.prototypes import pace
from neurosheet.kinds.prototypes.settings import CENTRES, RBF_SETTINGS, RIDGE, WIDTH, clashes
from neurosheet.kinds.prototypes.sizing import Folds, SizingPlan, Trial, refuse_too_many, room_for
from neurosheet.kinds.prototypes.views import RbfView
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Member, Model

NAME = "rbf"
_MEASURE = (
    "the mean distance from a row to the nearest centre, in scaled inputs, while the centres are "
    "placed. The output weights are then solved for in one step."
)
_SIZES = (8, 16, 32, 64, 128, 256)
_WIDTHS = (0.125, 0.25, 0.5, 1, 2, 4)  # times the spread of the cases
_RIDGES = tuple(10.0**-n for n in range(1, 10))
_CHUNK = 2_000  # cases


@dataclass(frozen=True)
class _Choice:
    width: float
    ridge: float
    gain: float  # of the softmax


@dataclass(frozen=True)
class _Trial(Trial):
    choice: _Choice


class RbfPlan(SizingPlan[_Trial]):
    """A size is the number of centres."""

    def try_size(self, size: int, previous: _Trial | None, observer: Observer) -> _Trial | None:
        """With the best width and ridge for so many centres."""
        x, t = self._x[self.folds.cases], self._t[self.folds.cases]
        # Centres see no targets, so one set serves for all the folds.
        centres = self._place(np.delete(x, self.folds.held[0], axis=0), size, observer)[0]
        ridges = [self.settings[RIDGE]] if RIDGE in self.settings else _RIDGES
        truth, found = self._t[self.folds.all_held], []
        for width in self._widths(previous):
            A = bells(centres, width, x)
            sums, parts = Sums.of(A, t), []
            for held in self.folds.held:
                if observer.wants_stop():
                    return None
                parts.append(A[held] @ (sums - Sums.of(A[held], t[held])).solve(ridges))
            outputs = np.concatenate(parts, axis=1)
            errors = np.square(outputs - truth).mean(axis=(1, 2))
            found.append((errors.min(), width, ridges[errors.argmin()], outputs[errors.argmin()]))
        error, width, ridge, y = min(found, key=lambda each: each[0])
        choice = _Choice(width, ridge, softmax_gain(y, truth) if self._has_softmax else 1)
        if self._has_softmax:
            y *= choice.gain
            Softmax().forward(y.T[None])
        weights = size * (1 + x.shape[1]) + (1 + size) * t.shape[1]
        name = f"{count(size, 'centre')} of width {width:.3g}"
        return _Trial(size, name, weights, error, y, choice)

    def train(self, best: _Trial | None, observer: Observer) -> Fitted:
        size, choice = (best.size, best.choice) if best else (self.sizes[0], self._untried)
        x, t = self._x[~self.folds.is_validation], self._t[~self.folds.is_validation]
        centres, history = self._place(x, size, observer)
        # Each chunk is spread over the whole table, so those done before a Stop are a fair sample.
        step = math.ceil(len(x) / _CHUNK)
        parts = (Sums.of(bells(centres, choice.width, x[n::step]), t[n::step]) for n in range(step))
        sums = next(parts)
        for part in parts:
            sums += part
            if observer.wants_stop():
                history = replace(history, reason=StopReason.INTERRUPTED)
                break
        return self._fitted(centres, sums.solve([choice.ridge])[0], choice, history)

    def largest_untrained(self) -> Fitted:
        centres = np.zeros((self.sizes[-1], self.encoding.plain_inputs))
        solution = np.zeros((1 + len(centres), self.encoding.outputs))
        return self._fitted(
            centres, solution, _Choice(1, 1e-6, 1), longest_history(self._pace.rules)
        )

    @cached_property
    def _x(self) -> Floats:
        return self.encoding.encode_inputs(self.data.inputs)

    @cached_property
    def _t(self) -> Floats:
        return self.encoding.encode_targets(self.data.targets)

    @cached_property
    def _spread(self) -> float:
        return float(f"{math.sqrt(self._x.var(axis=0).sum()):.2g}") or 1.0

    @property
    def _untried(self) -> _Choice:
        """For when no case can be held out."""
        return _Choice(self.settings.get(WIDTH, self._spread), self.settings.get(RIDGE, 1e-6), 5)

    @property
    def _has_softmax(self) -> bool:
        return self.data.task == "classification" and len(self.data.targets) == 1

    @property
    def _pace(self) -> pace.Pace:
        return pace.pace_for_centres(
            self._settings_for_centres, int((~self.folds.is_validation).sum())
        )

    @property
    def _settings_for_centres(self) -> Settings:
        """Tolerance and Error goal would speak of the centres alone, so they do not apply."""
        return self.settings.without(common.TOLERANCE).without(common.ERROR_GOAL)

    def _place(self, x: Floats, size: int, observer: Observer) -> tuple[Floats, History]:
        rng = holding_out.random_stream(self.settings[SEED], holding_out.WEIGHTS)
        return pace.place_centres(x, size, self._settings_for_centres, rng, observer)

    def _widths(self, previous: _Trial | None) -> list[float]:
        """After the first trial, only those next to the last one's best."""
        if WIDTH in self.settings:
            return [self.settings[WIDTH]]
        if previous is None:
            return [factor * self._spread for factor in _WIDTHS]
        near = (factor * previous.choice.width for factor in (0.5, 1, 2))
        return [width for width in near if width <= _WIDTHS[-1] * self._spread]

    def _fitted(self, centres: Floats, solved: Floats, choice: _Choice, history: History) -> Fitted:
        output, gain = (Softmax(), choice.gain) if self._has_softmax else (Linear(), 1.0)
        network = rbf_network(centres, choice.width, gain * solved, output)
        return Fitted(
            Model(NAME, self.encoding, (Member(network),)),
            # The log is of the centres, and cannot tell whether the targets were learned.
            replace(history, measure=_MEASURE, guessing_error=math.inf),
            f"An RBF network of {count(len(centres), 'Gaussian unit')}. Competitive learning "
            "placed their centres, and least squares gave the output weights.",
            {
                CENTRES: len(centres),
                WIDTH: choice.width,
                RIDGE: choice.ridge,
                **self._pace.in_force(),
            },
            self.folds.is_validation,
            advice="",
        )


def plan(data: Dataset, settings: Settings, start: Model | None) -> RbfPlan:
    encoding = fit_encoding(data, settings[SCALING], None, (0, 1))
    folds = Folds.of(data, settings, 5)
    cases = int((~folds.is_validation).sum())
    most = room_for(encoding.plain_inputs, encoding.outputs)
    if (size := settings.given(CENTRES)) is None:
        limit = min(cases * 4 // 5 if folds.held else cases, most)
        sizes = [each for each in _SIZES if each < limit and folds.held]
        sizes += [limit] if limit <= _SIZES[-1] else []
        return RbfPlan(data, settings, encoding, sizes or [_SIZES[-1]], folds)
    refuse_too_many(size, most, CENTRES, settings)
    if size > cases:
        message = f"Centres is {size:,}, but training has only {count(cases, 'row')}."
        raise settings.error(CENTRES, f"{message} Enter {cases:,} or fewer.")
    return RbfPlan(data, settings, encoding, [size], folds)


RBF = Kind(NAME, RBF_SETTINGS, plan, RbfView, clashes=clashes)
