"""How forecasts do, by how far ahead they reach: from many starting points, each a free run."""

from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.setting import Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.series.lags import lags_named
from neurosheet.data.series.settings import HORIZON
from neurosheet.data.series.study import SeriesStudy
from neurosheet.engine.feedback import stretches
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.scorecard import COVERAGE

_MOST_STARTS = 300
_LONG_RUN, _SHORT_RUN = 128, 12
_FEWEST_ERRORS = 9  # that can tell where nine in ten lie


def is_driven(training: Dataset) -> bool:
    """Whether it has inputs, beside the past of its targets."""
    targets = {column.name for column in training.targets}
    return any(lag.column not in targets for lag in lags_named([c.name for c in training.inputs]))


def horizon_of(training: Dataset, settings: Settings) -> int:
    """Inputs can steer a forecast for ever. On its own past alone, it fades after a cycle or so."""
    delays = (lag.delay for lag in lags_named([column.name for column in training.inputs]))
    usual = _LONG_RUN if is_driven(training) else min(max(_SHORT_RUN, *delays), _LONG_RUN)
    return min(settings.get(HORIZON, max(min(usual, len(training) // 4), 1)), len(training))


@dataclass(frozen=True)
class Runs:
    """Stretches of a study's cases."""

    study: SeriesStudy
    cases: Integers  # (runs, steps)
    is_unbroken: Mask

    def misses(self, forecasts: Floats) -> Floats:
        """(runs, steps, targets), with NaN past the end of a run."""
        actual = np.column_stack([target.values for target in self.study.data.targets])
        return np.where(self.is_unbroken[..., None], forecasts - actual[self.cases], np.nan)

    def of_model(self, model: Forecaster) -> Floats:
        needed, places = np.unique(self.cases, return_inverse=True)
        signals = model.encoding.encode_inputs(self.study.data.take(needed).inputs)
        return self.misses(model.run_from(signals, places.reshape(self.cases.shape)))

    def of_repeating(self, season: int = 1) -> Floats:
        """The naive forecast: the last known value, or the last known season, over and over."""
        assert self.study.data.times is not None
        starts = self.study.data.times[self.cases[:, :1]]
        periods = starts - season + np.arange(self.cases.shape[1]) % season
        return self.misses(
            np.where(periods[..., None] < 0, np.nan, self.study.line.values[periods])
        )


def runs_among(study: SeriesStudy, which: Mask, steps: int) -> Runs:
    assert study.data.times is not None
    own = np.flatnonzero(which)
    starts = np.arange(0, len(own), 1 + len(own) // _MOST_STARTS)
    cases, is_unbroken = stretches(study.data.times[own], starts, steps)
    return Runs(study, own[cases], is_unbroken)


def rmse(misses: Floats) -> Floats:
    """Along the first axis. NaN where there is nothing to go by."""
    counts = np.isfinite(misses).sum(axis=0)
    return np.asarray(np.sqrt(np.nansum(misses**2, axis=0) / np.where(counts, counts, np.nan)))


def on_the_clock_of(model: Forecaster, study: SeriesStudy) -> Forecaster:
    time = study.line.time
    return replace(model, time_column=time.name if time else "", clock=study.line.clock)


def with_timing(model: Forecaster, study: SeriesStudy, settings: Settings) -> Forecaster:
    """With the series' clock, and intervals that widen as its errors were seen to.

    Neighbouring runs are much alike, so the test rows alone are too few to trust. At each step,
    the wider of their margin and the training rows' is taken.
    """
    model = on_the_clock_of(model, study)
    if not len(model.loop.delays):
        return model
    steps = min(max(horizon_of(study.training, settings), 2 * _SHORT_RUN), len(study.training))
    sides = [which for which in (~study.is_test, study.is_test) if which.any()]
    margins = np.fmax.reduce(
        [_margins(runs_among(study, each, steps).of_model(model)) for each in sides]
    )
    margins = np.maximum.accumulate(margins[np.isfinite(margins).all(axis=1)])
    if not len(margins) or not margins[0].all():
        return model
    return replace(model, margins=tuple(margins[0].tolist()), widening=margins / margins[0])


def _margins(misses: Floats) -> Floats:
    counts = np.isfinite(misses).sum(axis=0, keepdims=True)
    ranks = np.clip(np.ceil(COVERAGE * (counts + 1)).astype(int), 1, len(misses)) - 1
    margins = np.take_along_axis(np.sort(np.abs(misses), axis=0), ranks, axis=0)
    return np.asarray(np.where(counts >= _FEWEST_ERRORS, margins, np.nan)[0])
