"""How prototypes are trained: the epochs, the batches and the learning rate."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.setting import Setting, Settings
from neurosheet.engine.cases import Cases
from neurosheet.engine.decisions import Compete
from neurosheet.engine.history import History
from neurosheet.engine.network import Layer, Layout, Network
from neurosheet.engine.networks.competition import (
    QuantizationError,
    prototypes_of,
    scattered_cases,
)
from neurosheet.engine.networks.kohonen import kohonen_rule
from neurosheet.engine.objective import Objective
from neurosheet.engine.stopping import Rules
from neurosheet.engine.training import Method, Observer, Options, Run
from neurosheet.kinds import common

_LARGE_BATCH = 4_000  # cases: more would hardly change the mean of a prototype's pulls


@dataclass(frozen=True)
class Usual:
    """What `auto` gives for one rule."""

    steps: int  # in all, with batches of `batch_size`
    rate_for_one_case: float
    rate_for_a_batch: float  # of 100 cases or more
    batch_size: int = _LARGE_BATCH
    fewest_epochs: int = 4


_FOR_CENTRES = Usual(steps=15, rate_for_one_case=0.3, rate_for_a_batch=1)


@dataclass(frozen=True)
class Pace:
    settings: Settings
    options: Options
    rules: Rules

    def train(
        self,
        method: Method,
        objective: Objective,
        cases: Cases,
        rng: np.random.Generator,
        observer: Observer,
        validation: Cases | None = None,
    ) -> History:
        rules = self.rules if validation is None else replace(self.rules, patience=20)
        run = Run(objective, cases, self.options, rules, rng, validation, observer)
        history = run.train(method)
        fix = f"Lower Learning rate (try {self.options.learning_rate / 10:.2g})."
        common.refuse_diverged(history, self.settings, fix)
        return history

    @property
    def manner(self) -> str:
        size = self.options.batch_size
        if size == 1:
            return "case by case"
        return f"in batches of {size:,}" if size else "on the whole batch"

    def in_force(self) -> dict[Setting[Any], object]:
        falling = ", falling to 0" * bool(self.options.cooling)
        return {
            common.EPOCHS: self.rules.epochs,
            common.LEARNING_RATE: f"{self.options.learning_rate:.3g}{falling}",
            common.BATCH_SIZE: self.options.batch_size or "all",
            common.TOLERANCE: "a long stall",
        }


def choose_pace(settings: Settings, cases: int, usual: Usual) -> Pace:
    size = settings.get(common.BATCH_SIZE, usual.batch_size)
    batches = math.ceil(cases / size)
    epochs = math.ceil(usual.steps / math.ceil(cases / max(size, usual.batch_size)))
    epochs = settings.get(common.EPOCHS, max(epochs, usual.fewest_epochs))
    rate = float(np.interp(size, (1, 100), (usual.rate_for_one_case, usual.rate_for_a_batch)))
    # A rate that is given stays as it is. Ours falls, unless each step goes straight to the mean.
    is_steady = common.LEARNING_RATE in settings or (batches == 1 and rate == 1)
    options = Options(
        settings.get(common.LEARNING_RATE, rate),
        batch_size=size if batches > 1 else None,
        in_order=size == 1 and common.START_FROM in settings,
        cooling=None if is_steady else epochs,
    )
    goal, tolerance = settings.given(common.ERROR_GOAL), settings.given(common.TOLERANCE)
    return Pace(settings, options, Rules(epochs, goal, tolerance, None, settings[common.LOG_EVERY]))


def competitive_layer(w: Floats) -> Network:
    layer = Layer(len(w), Compete(), (0,), bias=False, by_distance=True)
    network = Network.zeros(Layout(w.shape[1], (layer,)))
    prototypes_of(network)[:] = w
    return network


def place_centres(
    x: Floats, count: int, settings: Settings, rng: np.random.Generator, observer: Observer
) -> tuple[Floats, History]:
    """Winner-takes-all learning, from scattered cases."""
    network = competitive_layer(scattered_cases(x, count, rng, observer.wants_stop))
    rule, cases = kohonen_rule((1, count), 0), Cases.of(x, x[:, :0])
    pace = pace_for_centres(settings, len(x))
    history = pace.train(rule, QuantizationError(network), cases, rng, observer)
    return prototypes_of(network), history


def pace_for_centres(settings: Settings, cases: int) -> Pace:
    return choose_pace(settings, cases, _FOR_CENTRES)
