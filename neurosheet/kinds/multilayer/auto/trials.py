"""Training one candidate on the folds, to see how it does on cases that it has not learned."""

from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.engine.history import History
from neurosheet.engine.losses import CrossEntropy
from neurosheet.engine.network import Network
from neurosheet.engine.objective import outputs
from neurosheet.engine.training import Observer
from neurosheet.kinds.multilayer.auto.candidates import FOLDS, Candidate
from neurosheet.kinds.multilayer.fitting import Problem, Rows, fit_stack
from neurosheet.model.blending import best_sharpness


@dataclass(frozen=True)
class Trial:
    candidate: Candidate | None  # None for the linear model, which is solved directly
    network: Network  # all its members
    history: History
    held_out: Floats  # its outputs for the held-out cases, fold after fold
    sharpness: float = 1.0  # by which its output layer was multiplied, to calibrate it
    share: float = 0.0  # of the final model

    def error(self, truth: Floats) -> float:
        return float(np.mean((self.held_out - truth) ** 2))


def try_candidate(
    candidate: Candidate, problem: Problem, rows: Rows, rng: np.random.Generator, observer: Observer
) -> Trial:
    members = len(rows.validation) if len(rows.validation) > 1 else FOLDS
    own_rows = replace(
        rows, learning=[_at_most(each, candidate.most_cases, rng) for each in rows.learning]
    )
    first = candidate.start(rng, members)
    network, history, recipe = fit_stack(first, candidate.recipe, problem, own_rows, rng, observer)
    held_out = held_out_outputs(network, problem, rows)
    trial = Trial(replace(candidate, recipe=recipe), network, history, held_out)
    return calibrated(trial, network, problem, rows)


def calibrated(trial: Trial, on_folds: Network, problem: Problem, rows: Rows) -> Trial:
    """Scale the output layer so that held-out probabilities are neither too bold nor too timid."""
    if not isinstance(problem.loss, CrossEntropy) or len(problem.encoding.targets) > 1:
        return trial
    if not problem.encoding.targets[0].is_category:
        return trial
    sharpness = best_sharpness(trial.held_out, problem.targets[rows.held_out])
    for network in {trial.network, on_folds}:
        network.matrices[-1][:] *= sharpness
    return replace(trial, held_out=held_out_outputs(on_folds, problem, rows), sharpness=sharpness)


def retrained(
    trial: Trial,
    members: int,
    problem: Problem,
    rows: Rows,
    rng: np.random.Generator,
    observer: Observer,
) -> Trial:
    """Fresh networks like the trial's, each trained on `rows` for as long as it was best."""
    assert trial.candidate is not None
    recipe, epochs = trial.candidate.recipe, max(trial.history.kept.epoch, 1)
    recipe = replace(recipe, rules=replace(recipe.rules, epochs=epochs, patience=None))
    first = trial.candidate.start(rng, members)
    network, history, _ = fit_stack(first, recipe, problem, rows, rng, observer)
    network.matrices[-1][:] *= trial.sharpness
    return replace(
        trial, candidate=replace(trial.candidate, recipe=recipe), network=network, history=history
    )


def held_out_outputs(network: Network, problem: Problem, rows: Rows) -> Floats:
    if len(rows.validation) == 1:  # Every member was kept from the same cases.
        mean: Floats = outputs(network, problem.inputs[rows.validation[0]]).mean(axis=0)
        return mean
    members = zip(network.separate(), rows.validation, strict=True)
    return np.concatenate([outputs(member, problem.inputs[cases])[0] for member, cases in members])


def _at_most(cases: Integers, most: int | None, rng: np.random.Generator) -> Integers:
    return cases if most is None or len(cases) <= most else rng.choice(cases, most, replace=False)
