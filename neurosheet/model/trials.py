"""Training again on other cases: cross-validation, the learning curve, and sweeps."""

from collections.abc import Callable
from functools import reduce
from operator import add

import numpy as np

from neurosheet.core.arrays import Integers
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Settings
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.series.study import SeriesStudy
from neurosheet.data.settings import FOLDS, SEED
from neurosheet.data.study import Study
from neurosheet.engine.training import Observer
from neurosheet.model.fitted import Fitted
from neurosheet.model.scorecard import Scorecard, scorecards

# Plans and fits from nothing but these cases, so every choice is made afresh within them.
Fit = Callable[[Dataset, Settings], Fitted]
# For each line: (share of the training rows, their number, the first target's test score)
LearningCurve = dict[str, list[tuple[float, int, float]]]

SHARES = (1, 0.75, 0.5, 0.25, 0.1)


def fit_without(
    study: Study, held: Integers, among: Integers, settings: Settings, fit: Fit
) -> Fitted:
    """Fit on the cases `among` that are not `held`; in a series, only on those before them."""
    is_series = isinstance(study, SeriesStudy)
    others = among[among < held[0]] if is_series else np.setdiff1d(among, held)
    return fit(study.training_on(others, settings), settings)


def cross_validate(
    study: Study, settings: Settings, fit: Fit, observer: Observer
) -> list[Scorecard]:
    """For each target, every case as answered by a model that never saw it. Empty if stopped."""
    rng = holding_out.random_stream(settings[SEED], holding_out.TRIALS)
    by_fold = []
    is_series, everyone = isinstance(study, SeriesStudy), np.arange(len(study.data))
    # A stretch of a series is answered from what came before it, so the first only trains.
    for cases in holding_out.folds(study.data, settings[FOLDS] + is_series, rng)[is_series:]:
        if observer.wants_stop():
            break
        model = fit_without(study, cases, everyone, settings, fit).model
        by_fold.append(scorecards(model, study.data.take(cases)))
    if observer.wants_stop():
        return []
    return [reduce(add, of_target) for of_target in zip(*by_fold, strict=True)]


def learning_curve(
    study: Study, settings: Settings, variants: dict[str, Settings], fit: Fit, observer: Observer
) -> LearningCurve:
    rng = holding_out.random_stream(settings[SEED], holding_out.TRIALS)
    test, cases = study.data.take(study.is_test), np.flatnonzero(~study.is_test)
    everyone = len(cases)
    curve: LearningCurve = {}
    for share in SHARES:
        # Each set lies within the one before, so a difference is due to size more than to luck.
        spare = len(cases) - round(share * everyone)
        cases = cases[~holding_out.hold_out(study.data.take(cases), spare, rng)]
        for name, variant in variants.items() if len(cases) >= 4 else ():
            if observer.wants_stop():
                return curve
            try:
                model = fit(study.training_on(cases, variant), variant).model
            except NeurosheetError:  # It diverged, or has too few rows: the line lacks this point.
                continue
            if not observer.wants_stop():  # A half-trained model would be no fair point.
                point = (share, len(cases), scorecards(model, test)[0].headline)
                curve.setdefault(name, []).insert(0, point)
    return curve
