"""A model's results for one target, beside those of guessing and of a linear model."""

from dataclasses import dataclass

from neurosheet.core.arrays import Floats
from neurosheet.model.scorecard import Scorecard

_CLEAR = 2.0  # standard errors: a lead that chance seldom gives
_BEYOND_DOUBT = 2.6  # Choices were made on some of the held-out cases, which flatters a little.
_IN_ORDER = 3.3  # standard errors. A few huge values can hide a signal from the squared error.
_TELLING_MISSES = 3  # One or two wrong answers can double any error by chance.


@dataclass(frozen=True)
class Evidence:
    """How one model did on cases that it had not seen."""

    test: Scorecard
    held_out: Scorecard  # training cases that it did not learn from
    training_targets: Floats

    @property
    def has_found_signal(self) -> bool:
        if not len(unseen := self.test + self.held_out):
            return False
        saved, certainty = unseen.lead_over(unseen.guessed(self.training_targets))
        # A handful of cases proves nothing by its statistics, but a large lead still tells.
        return certainty > _BEYOND_DOUBT or saved > 0.5 or unseen.order_agreement() > _IN_ORDER


@dataclass(frozen=True)
class Judgement:
    model: Evidence
    linear: Evidence
    training: Scorecard  # the model on cases that it learned from
    is_linear_finished: bool = True  # False if Stop left the linear model too rough to judge by
    can_tell: bool = True  # whether held-out cases could have shown a signal at all

    @property
    def guessing(self) -> Scorecard:
        return self.model.test.guessed(self.model.training_targets)

    @property
    def has_no_signal(self) -> bool:
        is_examined = len(self.model.test) + len(self.model.held_out) >= 10
        is_found = self.model.has_found_signal or self.linear.has_found_signal
        return is_examined and self.can_tell and self.is_linear_finished and not is_found

    @property
    def against_linear(self) -> str:
        """On the test cases: `better`, `level` or `worse`."""
        saved, certainty = self.model.test.lead_over(self.linear.test)
        if abs(saved) < 0.01 or (abs(certainty) < _CLEAR and -1 < saved < 0.5):
            return "level"
        return "better" if saved > 0 else "worse"

    @property
    def has_memorized(self) -> bool:
        """Far better on its training cases than on new ones, where it does not even beat a line."""
        test = self.model.test
        if not len(test) or not self.is_linear_finished:
            return False
        misses = round(len(test) * (1 - test.headline)) if test.is_classes else len(test)
        if misses < _TELLING_MISSES:
            return False
        on_test, on_training = self.model.test.losses.mean(), self.training.losses.mean()
        has_gap = on_test - on_training > max(on_training, 0.15 * self.guessing.losses.mean())
        return bool(has_gap) and self.against_linear == "worse"
