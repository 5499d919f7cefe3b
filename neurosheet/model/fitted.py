"""What a kind of network hands back from a training."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Setting
from neurosheet.data.dataset import Dataset
from neurosheet.engine.history import History
from neurosheet.engine.losses import Loss
from neurosheet.engine.network import Network
from neurosheet.engine.stopping import StopReason
from neurosheet.model.model import Model
from neurosheet.model.scorecard import Scorecard, scorecards
from neurosheet.model.scores import Scores


@dataclass(frozen=True)
class Tried:
    """One candidate that `auto` tried."""

    name: str
    weights: int
    scores: Scores  # of the first target, on training rows that were held out from it
    share: float  # of the final model; 0 if it was not kept


@dataclass(frozen=True)
class HeldOut:
    """Answers to training cases from networks that had not learned from those cases."""

    cases: Integers
    answers: list[Floats]  # for each target


@dataclass(frozen=True)
class FirstStep:
    """How a training began, for the Trace sheet."""

    network: Network  # before any step
    case: int  # among the training cases
    loss: Loss
    divisor: int  # E is the sum of the outputs' errors, over this
    rate: float
    decay: float
    difference: str  # how the real first step differed from gradient descent on this case, if so


@dataclass(frozen=True)
class Fitted:
    model: Model
    history: History
    description: str  # a sentence on what was trained, and how
    chosen: dict[Setting[Any], object]  # the value in force for each setting that has an effect
    is_validation: Mask  # of the cases that it was given
    advice: str  # what to change, should it have stalled
    tried: tuple[Tried, ...] = ()
    held_out: HeldOut | None = None
    against_overfitting: str = "Add rows, or use a smaller network."
    findings: tuple[Finding, ...] = ()  # that only training could bring to light
    figures: dict[str, float] = field(default_factory=dict)  # of this kind's own, for the report
    first_step: FirstStep | None = None  # if Trace asks for it
    linear: "Fitted | None" = None  # the linear model to compare it with, if one was fitted anyway

    @property
    def has_stalled(self) -> bool:
        asked_for = self.history.reason in (StopReason.INTERRUPTED, StopReason.ERROR_GOAL)
        return not (self.history.has_learned or asked_for)

    def on_held_out(self, training: Dataset) -> list[Scorecard]:
        """For each target, how it did on those of its `training` cases that it did not learn."""
        if self.held_out is not None:
            return scorecards(self.model, training.take(self.held_out.cases), self.held_out.answers)
        # Weights that were trained before may have learned from today's validation cases.
        is_fresh = not len(self.model.trained_on)
        return scorecards(self.model, training.take(np.flatnonzero(self.is_validation & is_fresh)))
