"""Running one recipe on one stack of networks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.engine.cases import Cases
from neurosheet.engine.history import History
from neurosheet.engine.losses import Loss
from neurosheet.engine.methods import GRADIENT_DESCENT
from neurosheet.engine.network import Network
from neurosheet.engine.objective import Objective
from neurosheet.engine.observers import Rescaled, Unlogged
from neurosheet.engine.stopping import Rules
from neurosheet.engine.training import Observer, Run
from neurosheet.kinds.conditioning import Conditioning
from neurosheet.kinds.multilayer.recipe import Recipe


@dataclass(frozen=True)
class Problem:
    """What there is to learn: the encoded training cases, and the error to lower on them."""

    encoding: Encoding
    inputs: Floats
    targets: Floats
    loss: Loss

    @classmethod
    def of(cls, data: Dataset, encoding: Encoding, loss: Loss) -> Self:
        inputs, targets = encoding.encode_inputs(data.inputs), encoding.encode_targets(data.targets)
        return cls(encoding, inputs, targets, loss)


@dataclass(frozen=True)
class Rows:
    """The cases that each member learns from and is validated on. A single list serves them all."""

    learning: Sequence[Integers]
    validation: Sequence[Integers] = ()

    @property
    def held_out(self) -> Integers:
        """The validation cases, fold after fold."""
        return np.concatenate(self.validation)

    @classmethod
    def shared(cls, is_validation: Mask) -> Self:
        """The same cases for every member."""
        held_out = [np.flatnonzero(is_validation)] if is_validation.any() else []
        return cls([np.flatnonzero(~is_validation)], held_out)


def fit_stack(
    first: Network,
    recipe: Recipe,
    problem: Problem,
    rows: Rows,
    rng: np.random.Generator,
    observer: Observer,
) -> tuple[Network, History, Recipe]:
    """The trained copy of `first`, its history, and the recipe with any rate that was found."""
    layout, inputs = first.layout, problem.inputs[:, : first.layout.inputs]
    conditioning = Conditioning.none(layout)
    if recipe.conditioned:
        conditioning = Conditioning.fit(problem.encoding, inputs, problem.targets, layout)
    network = first.astype(_float_type(recipe, first, len(inputs)))
    everything = conditioning.cases(inputs, problem.targets, network.weights.dtype.type)
    cases = everything.deal(rows.learning)
    validation = everything.deal(rows.validation) if rows.validation else None
    del everything
    if recipe.finds_rate:
        recipe = _with_tried_rate(recipe, network, problem.loss, cases, observer)
    # The user's rules and the log speak of the error on the targets as the user scaled them.
    factor = conditioning.target_spread**2
    goal, tolerance = recipe.rules.error_goal, recipe.rules.tolerance
    rules = replace(
        recipe.rules, error_goal=goal and goal / factor, tolerance=tolerance and tolerance / factor
    )
    objective = Objective(network, problem.loss)
    run = Run(objective, cases, recipe.options, rules, rng, validation, Rescaled(observer, factor))
    history = run.train(recipe.method).times(factor)
    trained = conditioning.fold_into(network)
    if first.frozen is not None:  # float32 has rounded them.
        np.copyto(trained.weights, first.weights, where=first.frozen)
    return trained, history, recipe


def _float_type(recipe: Recipe, network: Network, cases: int) -> type:
    """float32 is twice as quick. float64 is for arithmetic that someone may follow or push far."""
    work = network.weights.size * cases
    is_followed = recipe.method is GRADIENT_DESCENT and work < 5_000_000
    takes_whole_steps = "learning_rate" not in recipe.method.uses
    return np.float64 if is_followed or (takes_whole_steps and work < 10_000) else np.float32


def _with_tried_rate(
    recipe: Recipe, network: Network, loss: Loss, cases: Cases, observer: Observer
) -> Recipe:
    """Gradient descent has no rate that suits every network, so several are tried briefly."""
    sample = cases.sample(500)
    steps_per_epoch = math.ceil(len(sample) / (recipe.options.batch_size or len(sample)))
    rules = Rules(math.ceil(60 / steps_per_epoch), tolerance=0)
    unlogged = Unlogged(observer.wants_stop)

    def error_at(rate: float) -> float:
        objective = Objective(network.astype(network.weights.dtype), loss)
        options = replace(recipe.options, learning_rate=rate)
        run = Run(objective, sample, options, rules, np.random.default_rng(0), None, unlogged)
        return float(np.nan_to_num(run.train(recipe.method).log[-1].error, nan=np.inf))

    # The best rate for a few steps is close to the edge of diverging; half of it is safer.
    best = min((2, 0.6, 0.2, 0.06, 0.02, 2e-3, 2e-4, 2e-6, 2e-8), key=error_at)
    options = replace(recipe.options, learning_rate=best / 2)
    return replace(recipe, options=options, finds_rate=False)
