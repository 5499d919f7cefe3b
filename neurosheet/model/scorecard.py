"""How a model did on some cases, and how far that can be trusted.

Cases of one group (copies, or one patient's visits) are not independent, so every uncertainty
here counts groups, not cases.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.data.dataset import Dataset, numbered
from neurosheet.data.table import Column
from neurosheet.model.model import Model
from neurosheet.model.scores import Scores, score

COVERAGE = 0.9


@dataclass(frozen=True)
class Scorecard:
    """The answers for one target beside the truth."""

    actual: Floats  # a number, or the place of the class
    answer: Floats  # a number, or a row of probabilities
    groups: Integers
    has_probabilities: bool = True  # False if each row of `answer` only marks the chosen class

    def __len__(self) -> int:
        return len(self.actual)

    def __add__(self, other: "Scorecard") -> "Scorecard":
        return Scorecard(
            np.concatenate([self.actual, other.actual]),
            np.concatenate([self.answer, other.answer]),
            np.concatenate([self.groups, other.groups]),
            self.has_probabilities,
        )

    @property
    def is_classes(self) -> bool:
        return self.answer.ndim == 2

    @property
    def scores(self) -> Scores:
        scores = score(self.actual, self.answer) if len(self) else {}
        return {k: v for k, v in scores.items() if self.has_probabilities or k != "log_loss"}

    @property
    def headline(self) -> float:
        return self.scores["accuracy" if self.is_classes else "rmse"]

    @property
    def losses(self) -> Floats:
        """Each case's squared error; for classes, that of its probabilities (the Brier score)."""
        if not self.is_classes:
            return np.square(self.answer - self.actual)
        truth = np.arange(self.answer.shape[1]) == self.actual[:, None]
        losses: Floats = np.square(self.answer - truth).sum(axis=1)
        return losses

    def headline_range(self) -> tuple[float, float] | None:
        """Where the headline score on all such cases lies, with 95% confidence."""
        groups = len(np.unique(self.groups, return_counts=True)[0])
        if groups < 3:
            return None
        if self.is_classes:  # Wilson's interval, which stays honest near 100%.
            right, z2 = self.headline, 1.96**2 / groups
            reach = math.sqrt(z2 * right * (1 - right) + z2**2 / 4)
            return (right + z2 / 2 - reach) / (1 + z2), min((right + z2 / 2 + reach) / (1 + z2), 1)
        # Squared errors are skewed, so the range is taken on their logarithm.
        student = 1.96 + 2.4 / (groups - 1) + 4 / (groups - 1) ** 2
        relative = self.losses / (self.losses.mean() or 1)
        factor = math.exp(student * _standard_error(relative, self.groups) / 2)
        return self.headline / factor, self.headline * factor

    def margin(self) -> float | None:
        """The error that a new case stays within 9 times in 10 (split conformal prediction)."""
        rank = math.ceil(COVERAGE * (len(self) + 1))
        if self.is_classes or rank > len(self):
            return None
        return float(np.sort(np.abs(self.answer - self.actual))[rank - 1])

    def lead_over(self, other: "Scorecard") -> tuple[float, float]:
        """On the same cases: the share of the other's loss saved, and that in standard errors."""
        if other.has_probabilities and not self.has_probabilities:  # Like is compared with like.
            other = other.decided()
        scale = other.losses.mean() or 1
        gains = (other.losses - self.losses) / scale
        saved = float(gains.mean())
        return saved, saved / (_standard_error(gains, self.groups) or 1e-12)

    def order_agreement(self) -> float:
        """How well numbers are put in the right order: Spearman's ρ, in standard errors."""
        if self.is_classes:
            return 0.0
        actual, answer = _centred_ranks(self.actual), _centred_ranks(self.answer)
        correlation = actual @ answer / (math.sqrt((actual @ actual) * (answer @ answer)) or 1)
        return float(correlation * math.sqrt(numbered(self.groups).max()))

    def decided(self) -> "Scorecard":
        """With each class that is most probable taken for certain."""
        if not self.is_classes:
            return self
        is_chosen = np.arange(self.answer.shape[1]) == self.answer.argmax(axis=1)[:, None]
        return replace(self, answer=is_chosen * 1.0, has_probabilities=False)

    def guessed(self, training: Floats) -> "Scorecard":
        """The same cases, answered with the mean or class shares of the `training` targets."""
        if not self.is_classes:
            return replace(self, answer=np.full(len(self), training.mean()))
        counts = np.bincount(training.astype(int), minlength=self.answer.shape[1]) + 1e-9
        shares = np.broadcast_to(counts / counts.sum(), self.answer.shape)
        return Scorecard(self.actual, shares, self.groups)


def scorecards(
    model: Model, data: Dataset, answers: Sequence[Floats] | None = None
) -> list[Scorecard]:
    """For each target. The model is asked for its answers, unless they are given."""
    answers = model.answers(data.inputs) if answers is None else answers
    return [
        Scorecard(actual, answer, data.groups, model.gives_probabilities)
        for actual, answer in zip(actual_values(model, data.targets), answers, strict=True)
    ]


def actual_values(model: Model, targets: Sequence[Column]) -> list[Floats]:
    """Each target's values; a class as its place among the model's classes."""
    pairs = zip(model.encoding.targets, targets, strict=True)
    return [target.values_of(column) for target, column in pairs]


def _centred_ranks(values: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    in_order = np.sort(values)
    ranks = (np.searchsorted(in_order, values) + np.searchsorted(in_order, values, "right")) / 2
    return ranks - len(values) / 2


def _standard_error(values: Floats, groups: Integers) -> float:
    """Of the mean."""
    sums = np.bincount(numbered(groups), values - values.mean())
    if len(sums) < 2:
        return math.inf
    return math.sqrt(sums @ sums * len(sums) / (len(sums) - 1)) / len(values)
