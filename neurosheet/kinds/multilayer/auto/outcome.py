"""From the trials and their shares to the model that is kept, and the account of why."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Setting, Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.engine.losses import CrossEntropy
from neurosheet.kinds.multilayer import account
from neurosheet.kinds.multilayer import settings as s
from neurosheet.kinds.multilayer.auto.trials import Trial
from neurosheet.kinds.multilayer.fitting import Problem
from neurosheet.model.blending import best_sharpness
from neurosheet.model.fitted import Tried
from neurosheet.model.model import Member, Model
from neurosheet.model.scores import score

ADVICE = (
    "No model that was tried did better, so the inputs may tell nothing about the target. "
    "Check Inputs and Targets, or add rows."
)


def average(trials: Sequence[Trial], problem: Problem, truth: Floats) -> tuple[Model, list[Floats]]:
    """The model made of these trials, and its held-out answers for each target."""
    members = tuple(
        Member(network, trial.share / trial.network.members)
        for trial in trials
        for network in trial.network.separate()
    )
    blend = np.sum([trial.share * trial.held_out for trial in trials], axis=0)
    encoding = problem.encoding
    if all(trial.network.layout.inputs == encoding.plain_inputs for trial in trials):
        encoding = replace(encoding, ramps=())
    # A trial by cross-entropy is calibrated already, but an average is more timid than its parts.
    is_calibrated = len(trials) == 1 and isinstance(problem.loss, CrossEntropy)
    if not is_calibrated and [target.is_category for target in encoding.targets] == [True]:
        (probabilities,) = encoding.decode(blend)
        is_right = truth == truth.max(axis=1, keepdims=True)
        encoding = replace(encoding, sharpness=best_sharpness(probabilities, is_right * 1.0))
    return Model(s.NAME, encoding, members), encoding.decode(blend)


def as_tried(trial: Trial, encoding: Encoding, actual: Floats) -> Tried:
    """Its row in the table of what was tried."""
    name, layout = "Linear model", trial.network.layout
    if candidate := trial.candidate:
        shape = f"{account.shape(layout)} {layout.layers[0].activation}"
        method = candidate.recipe.method.name
        name = f"{trial.network.members} × {shape} ({candidate.name}), by {method}"
    scores = score(actual, encoding.decode(trial.held_out)[0])
    return Tried(name, trial.network.weight_count, scores, trial.share)


def why(tried: int, data: Dataset, has_validation_rows: bool, settings: Settings) -> str:
    where = "the validation rows" if has_validation_rows else "held-out training rows"
    if tried == 1:
        return f"It is the only model that was tried on {where}."
    if s.COMMITTEE in settings:
        return f"It was chosen because it did best on {where}, of {tried} that were tried."
    answers = "probabilities" if data.task == "classification" else "answers"
    return (
        f"It was chosen because, of the {tried} models that were tried and their averages, "
        f"it is the smallest whose {answers} are about as good as any on {where}."
    )


def in_force(trials: Sequence[Trial]) -> dict[Setting[Any], object]:
    recipes = [
        t.candidate.recipe.in_force() if t.candidate else {s.METHOD: "solved directly"}
        for t in trials
    ]
    settings = dict.fromkeys(setting for recipe in recipes for setting in recipe)
    return {
        setting: "; ".join(dict.fromkeys(as_text(r[setting]) for r in recipes if setting in r))
        for setting in settings
    }
