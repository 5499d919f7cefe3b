"""How many prototypes a network has: the limit, and the choice on held-out training rows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

import numpy as np

from neurosheet.core import limits
from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Setting, Settings
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.settings import SEED
from neurosheet.engine.observers import Unlogged
from neurosheet.engine.threads import one_thread
from neurosheet.engine.training import Observer
from neurosheet.model.fitted import Fitted, HeldOut, Tried
from neurosheet.model.scores import score

_ENOUGH_FOR_ONE_FOLD = 2_000  # cases
_ENOUGH_TO_CHOOSE = 6_000  # cases
_MOST_SHOWN = 5
_WORTHWHILE = 0.99  # A larger network must bring the error below this share of the best so far.


@dataclass(frozen=True)
class Folds:
    """For each fold, a trial learns from the other `cases`, and answers for those of the fold."""

    is_validation: Mask  # cases that the final network must not learn from either
    cases: Integers
    held: Sequence[Integers]  # places within `cases`. There is no fold if none can be spared.

    @classmethod
    def of(cls, data: Dataset, settings: Settings, count: int) -> Self:
        rng = holding_out.random_stream(settings[SEED], holding_out.FOLDS)
        cases, none = np.arange(len(data)), np.zeros(len(data), bool)
        if data.validation is not None and data.validation.any():
            parts = (rng.permutation(cases[own]) for own in (data.validation, ~data.validation))
            cases = np.sort(np.concatenate([part[:_ENOUGH_TO_CHOOSE] for part in parts]))
            return cls(data.validation, cases, [np.flatnonzero(data.validation[cases])])
        cases = np.sort(rng.permutation(cases)[:_ENOUGH_TO_CHOOSE])
        if not holding_out.can_hold_out(sample := data.take(cases)):
            return cls(none, cases, [])
        if len(cases) < _ENOUGH_FOR_ONE_FOLD:
            return cls(none, cases, holding_out.folds(sample, count, rng))
        is_held = holding_out.hold_out(sample, len(cases) // 4, rng)
        return cls(none, cases, [np.flatnonzero(is_held)] if is_held.any() else [])

    @property
    def all_held(self) -> Integers:
        return self.cases.take(np.concatenate(self.held))


@dataclass(frozen=True)
class Trial:
    size: int
    name: str
    weights: int
    error: float
    outputs: Floats  # for the held-out cases


T = TypeVar("T", bound=Trial)


@dataclass(frozen=True)
class SizingPlan(ABC, Generic[T]):
    """Tries each of the `sizes` on the folds, and then trains the best on all the cases."""

    data: Dataset
    settings: Settings
    encoding: Encoding
    sizes: Sequence[int]  # rising. The first serves if nothing can be held out.
    folds: Folds
    findings: Sequence[Finding] = ()

    @abstractmethod
    def try_size(self, size: int, previous: T | None, observer: Observer) -> T | None:
        """None if Stop came first."""

    @abstractmethod
    def train(self, best: T | None, observer: Observer) -> Fitted: ...

    @abstractmethod
    def largest_untrained(self) -> Fitted: ...

    def fit(self, observer: Observer) -> Fitted:
        with one_thread():  # Prototypes meet the cases in small chunks.
            best, trials = self._try_sizes(Unlogged(observer.wants_stop))
            fitted = self.train(best, observer)
        if best is None:
            return fitted
        held_out = HeldOut(self.folds.all_held, self.encoding.decode(best.outputs))
        return replace(fitted, tried=self._nearest_to(best, trials), held_out=held_out)

    def largest_outcome(self) -> Fitted:
        scores = dict.fromkeys(("accuracy", "log_loss", "rmse", "mae"), 1.0)
        tried = (Tried("", 1, scores, 1),) if self.folds.held else ()
        return replace(self.largest_untrained(), tried=tried)

    def _try_sizes(self, observer: Observer) -> tuple[T | None, list[T]]:
        """The best trial, and all. They end early on Stop, or when one makes no error."""
        best, trial, trials = None, None, []
        for size in self.sizes if self.folds.held else ():
            if observer.wants_stop() or (trial := self.try_size(size, trial, observer)) is None:
                break
            trials.append(trial)
            if best is None or trial.error < _WORTHWHILE * best.error:
                best = trial
            if not best.error:
                break
        return best, trials

    def _nearest_to(self, best: T, trials: Sequence[T]) -> tuple[Tried, ...]:
        """The few trials that Summary lists."""
        encoding = self.encoding
        actual = encoding.targets[0].values_of(self.data.targets[0])[self.folds.all_held]
        shown = sorted(trials, key=lambda each: abs(np.log(each.size / best.size)))[:_MOST_SHOWN]
        return tuple(
            Tried(
                each.name,
                each.weights,
                score(actual, encoding.decode(each.outputs)[0]),
                share=float(each is best),
            )
            for each in sorted(shown, key=lambda each: each.size)
        )


def room_for(inputs: int, outputs: int = 0) -> int:
    """How many prototypes the limit on weights allows."""
    if inputs + 1 >= limits.SHEET_COLUMNS:
        raise NeurosheetError(
            f"A prototype would have {inputs:,} weights, which is more than a sheet has columns. "
            "Use fewer Inputs."
        )
    return (limits.WEIGHTS - outputs) // (1 + inputs + outputs)


def refuse_too_many(count: int, most: int, setting: Setting[Any], settings: Settings) -> None:
    if count > most:
        raise settings.error(
            setting,
            f"The network would have {count:,} units; with these columns the limit is {most:,}. "
            f"Lower {setting.label}, or use fewer Inputs.",
        )
