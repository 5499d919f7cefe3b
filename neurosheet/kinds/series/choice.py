"""Linear or not? Which of the models that were tried on a series are kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.data.dataset import Dataset
from neurosheet.engine.history import History
from neurosheet.engine.network import Network
from neurosheet.kinds.series.trend import has_trend
from neurosheet.model.horizons import is_driven

_CLEAR_GAIN, _LARGE_GAIN, _ABOUT_EQUAL = 0.8, 0.5, 2  # in squared error
_FEWEST_CASES = 40
_MANY_CASES = 500  # A network can fit fewer closely, whatever lies behind them.
_SHARES = np.array([0.368, 0.632])  # of the two errors, as in Efron's .632 estimate


@dataclass(frozen=True)
class Trial:
    name: str
    network: Network  # a member for each fold
    history: History
    errors: Floats  # (2, members): on the steps that each learned from, and on those held out
    one_step_error: float  # on those held out
    run_length: int  # of the runs that it was trained on

    @property
    def error(self) -> float:
        return float(self.errors[1].mean())

    @property
    def is_linear(self) -> bool:
        return len(self.network.matrices) == 1

    @property
    def members(self) -> list[Network]:
        """The average of linear models is one linear model."""
        weights = self.network.weights
        own = weights.mean(axis=0, keepdims=True) if self.is_linear else weights
        return replace(self.network, weights=own).separate()


def is_short_trend(data: Dataset) -> bool:
    """Every forecast of such a series leaves the known range, and few rows cannot vouch for that.

    Whatever fits it more closely than a plain linear model tends to forecast worse.
    """
    return len(data) < _MANY_CASES and not is_driven(data) and has_trend(data)


def suits_networks(data: Dataset, inputs: int) -> bool:
    has_more_than_trend = inputs > 1 or not has_trend(data)
    return len(data) >= _FEWEST_CASES and has_more_than_trend and not is_short_trend(data)


def kept_of(lines: list[Trial], networks: list[Trial], data: Dataset) -> list[Trial]:
    """The simplest, unless another is clearly better."""
    score, gain = _contest(data)
    line = min(lines, key=lambda each: each.error / (1 if each is lines[0] else gain))
    if has_trend(data) and not is_driven(data):
        # Filling in between known stretches flatters a network. The last member goes beyond them.
        networks = [each for each in networks if each.errors[1, -1] < line.errors[1, -1]]
    best = min(networks, key=score, default=line)
    if not score(best) < gain * score(line):
        return [line]
    alike = (each for each in networks if each.run_length == best.run_length)
    return [each for each in alike if score(each) <= _ABOUT_EQUAL * score(best)]


def _contest(data: Dataset) -> tuple[Callable[[Trial], float], float]:
    """How trials are scored, and the share of a simpler one's score that another must beat."""
    if not is_driven(data):
        # A series alone has few independent stretches, and a small gain on them seldom lasts.
        return _near_and_far_error, _LARGE_GAIN
    if len(data) >= _MANY_CASES and not has_trend(data):
        return _likely_error, _CLEAR_GAIN
    return lambda trial: trial.error, _CLEAR_GAIN


def _near_and_far_error(trial: Trial) -> float:
    """Far ahead, a chaotic series defeats every model alike. So the next step counts as much."""
    return float(np.sqrt(trial.one_step_error) * np.sqrt(trial.error))


def _likely_error(trial: Trial) -> float:
    """Held-out errors alone are too gloomy for a system that is driven.

    A held-out stretch may be its only visit to some state, which the final model will have seen.
    The mean is geometric, so that one such stretch cannot decide.
    """
    return float(np.exp(_SHARES @ np.log(np.clip(trial.errors, 1e-12, 1e200)).mean(axis=1)))
