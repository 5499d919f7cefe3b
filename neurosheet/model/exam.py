"""The training rows that judge every combination of a sweep alike. No test row is among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import count
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.keys import digest
from neurosheet.data.series.study import SeriesStudy
from neurosheet.data.study import Study
from neurosheet.data.table import Column
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.horizons import rmse, runs_among
from neurosheet.model.model import Model
from neurosheet.model.scorecard import Scorecard, scorecards

PARTS = 5  # of the training rows, which are held out in turn
_LATEST_SHARE = 0.25
_TOO_FEW = (
    "A sweep judges settings on training rows that it holds out, and none can be spared here. "
    "Add rows: it needs at least 8 to train on, and several of each class."
)


def case_names(study: Study) -> Integers:
    """Numbers by which studies with the same `terms_of` know a case."""
    times = study.data.times if isinstance(study, SeriesStudy) else None
    return np.arange(len(study.data)) if times is None else times


def terms_of(study: Study) -> str:
    """Equal for studies whose errors can be compared: the same targets, and the same test rows."""
    names = str([(each.name, each.kind, each.levels) for each in study.data.targets])
    if isinstance(study, SeriesStudy):
        return digest(names, f"series to {study.first_test}", study.line.values)
    return digest(names, study.is_test, *(each.values for each in study.data.targets))


@dataclass(frozen=True)
class Exam:
    parts: Sequence[Integers]  # each holds `case_names`; the seeds take them in turn
    steps: int  # of each free run; 0 where nothing is fed back
    units: Floats  # what each target's error is divided by
    measure: str
    is_share: bool
    method: str

    def cases(self, study: Study, turn: int) -> Integers:
        return np.flatnonzero(np.isin(case_names(study), self.parts[turn % len(self.parts)]))

    @np.errstate(over="ignore", invalid="ignore")
    def errors(self, model: Model, study: Study, cases: Integers) -> tuple[float, float]:
        """The error that ranks, and one that breaks ties."""
        if self.steps and isinstance(study, SeriesStudy):
            runs = runs_among(study, np.isin(np.arange(len(study.data)), cases), self.steps)
            misses = runs.of_model(Forecaster.of(model))[runs.is_unbroken]
            errors = rmse(misses) if np.isfinite(misses).all() else np.array(np.inf)
            return float(np.mean(errors / self.units)), 0.0
        shown = scorecards(model, study.data.take(cases))
        doubts = [float(each.losses.mean()) for each in shown if each.is_classes]
        return float(np.mean(np.array([*map(_error, shown)]) / self.units)), sum(doubts)


def exam_for(study: Study, usable: Integers, steps: int, seed: int) -> Exam:
    """`usable` holds the `case_names` of the training cases that every combination has."""
    cases = np.flatnonzero(np.isin(case_names(study), usable))
    data = study.data.take(cases)
    parts, method = _parts(data, holding_out.random_stream(seed, holding_out.TRIALS))
    if steps := min(steps, len(parts[0])):
        method += f" Each forecast ran freely for up to {count(steps, 'step')}."
    first, units = data.targets[0], np.ones(1)
    measure = "Share wrong" if first.kind == "category" else "RMSE"
    if len(data.targets) > 1:  # They differ in their units, so none may drown the others.
        measure, units = "Error against guessing", np.array([*map(_guessing, data.targets)])
        method += " Each target's error is given as a share of that of guessing, and averaged."
    named = [case_names(study)[cases[part]] for part in parts]
    return Exam(named, steps, units, measure, measure != "RMSE", method)


def _parts(data: Dataset, rng: np.random.Generator) -> tuple[list[Integers], str]:
    if data.validation is not None and data.validation.any():
        held, which = data.validation, "rows marked validation"
    elif not holding_out.can_hold_out(data) or any(
        len(target.levels) >= len(data) for target in data.targets
    ):
        raise NeurosheetError(_TOO_FEW)
    elif data.times is not None:
        held = holding_out.hold_out(data, round(_LATEST_SHARE * len(data)), rng)
        which = "latest training rows"
    else:
        parts = holding_out.folds(data, PARTS, rng)
        return parts, (
            f"The {len(data):,} training rows were cut into {len(parts)} parts. With each seed, "
            "the next part was held out of training and scored."
        )
    if not held.any():
        raise NeurosheetError(_TOO_FEW)
    return [np.flatnonzero(held)], f"The {held.sum():,} {which} were held out and scored."


def _error(scorecard: Scorecard) -> float:
    if scorecard.is_classes and np.isfinite(scorecard.answer).all():
        return float(np.mean(scorecard.answer.argmax(axis=1) != scorecard.actual))
    return float(np.sqrt(scorecard.losses.mean()))


def _guessing(target: Column) -> float:
    """The error of always answering with the mean, or with the commonest class."""
    if target.kind == "category":
        return float(1 - np.bincount(target.values.astype(int)).max() / len(target.values)) or 1
    return float(target.values.std()) or 1
