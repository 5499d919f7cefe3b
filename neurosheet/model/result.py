"""What one training gave: the model, how it got there, and how it does on each case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from neurosheet.core.arrays import Floats, Mask, Objects
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import quoted
from neurosheet.data.dataset import Dataset
from neurosheet.data.keys import digest
from neurosheet.data.series.study import SeriesStudy
from neurosheet.data.study import Study
from neurosheet.engine.stopping import StopReason
from neurosheet.model.fitted import Fitted
from neurosheet.model.forecast_scores import ForecastScores
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.horizons import horizon_of, with_timing
from neurosheet.model.judgement import Evidence, Judgement
from neurosheet.model.model import Model
from neurosheet.model.scorecard import Scorecard, actual_values, scorecards
from neurosheet.model.scores import Scores
from neurosheet.model.trials import LearningCurve

ROLES = ("test", "validation", "train", "dropped")
_ENOUGH_FOR_INTERVALS = 40


@dataclass(frozen=True)
class Fingerprint:
    """Tells whether results still belong to the data, settings and weights beside them."""

    data: str
    settings: str
    weights: str

    def __str__(self) -> str:
        return f"data {self.data}, settings {self.settings}, weights {self.weights}"


def settings_fingerprint(settings: Settings) -> str:
    given = [(each, value) for each, value in settings.values.items() if each.shapes_results]
    return digest(*sorted(f"{each.label}={value}" for each, value in given))


@dataclass(frozen=True)
class Result:
    """All that is costly here is worked out only when it is first asked for.

    Where the data have no targets, there is nothing to score or to judge.
    """

    study: Study
    settings: Settings
    fitted: Fitted
    data_findings: tuple[Finding, ...]  # those that need no training
    fit_linear: Callable[[], tuple[Dataset, Fitted]]  # for `linear`, if the kind has fitted none
    cross_validation: Sequence[Scorecard] = ()  # for each target
    learning_curve: LearningCurve = field(default_factory=dict)
    cut_short: tuple[str, ...] = ()  # the settings whose trials Stop did not let finish
    failed_lines: tuple[str, ...] = ()  # of the learning curve: they could not be trained at all

    @cached_property
    def model(self) -> Model:
        study, model = self.study, self.fitted.model
        keys = np.sort(np.append(model.trained_on, study.keys[~study.is_test]))
        is_first = np.append(True, keys[1:] != keys[:-1])
        if not study.data.targets:
            return replace(model, trained_on=keys[is_first])
        # Intervals come from held-out training cases. If those are few, the test cases help out.
        unseen = self._held_out
        if len(unseen[0]) < _ENOUGH_FOR_INTERVALS:
            unseen = [own + test for own, test in zip(unseen, self._test, strict=True)]
        margins = tuple(each.margin() for each in unseen)
        model = replace(model, trained_on=keys[is_first], margins=margins)
        if isinstance(study, SeriesStudy):
            return with_timing(Forecaster.of(model), study, self.settings)
        return model

    @cached_property
    def answers(self) -> list[Floats]:
        """For each target, the model's answer to every case."""
        return self.model.answers(self.study.data.inputs)

    @cached_property
    def actual(self) -> list[Floats]:
        """For each target, its value in every case; a class as its place among the model's."""
        return actual_values(self.model, self.study.data.targets)

    @cached_property
    def roles(self) -> Objects:
        is_used = self.study.became >= 0
        is_validation = is_used & self.fitted.is_validation[self.study.became]
        roles = np.select([self.study.is_test, is_validation, is_used], [0, 1, 2], 3)
        return np.array(ROLES, object).take(roles)

    @cached_property
    def by_role(self) -> dict[str, list[Scorecard]]:
        """For each role, how the model does for each target."""
        groups = self.study.data.groups
        return {
            role: [
                Scorecard(
                    actual[cases], answer[cases], groups[cases], self.model.gives_probabilities
                )
                for actual, answer in zip(self.actual, self.answers, strict=True)
            ]
            for role, cases in ((role, self.roles == role) for role in ROLES[:3])
        }

    @cached_property
    def scores(self) -> dict[str, list[Scores]]:
        """For each role that has cases, the scores of each target."""
        by_role = self.by_role.items() if self.study.data.targets else ()
        return {role: [each.scores for each in own] for role, own in by_role if len(own[0])}

    @property
    def linear(self) -> tuple[Dataset, Fitted]:
        """The linear model to compare with, after the cases that it was given."""
        own = self.fitted.linear
        return self.fit_linear() if own is None else (self.study.training, own)

    @cached_property
    def forecast_scores(self) -> ForecastScores | None:
        """On the `shown_cases`, for a series of numbers."""
        study, model = self.study, self.model
        if not isinstance(study, SeriesStudy) or study.data.task != "regression":
            return None
        assert isinstance(model, Forecaster)
        horizon = horizon_of(study.training, self.settings)
        return ForecastScores(study, model, self.shown_cases, horizon, lambda: self.linear[1].model)

    @cached_property
    def judgements(self) -> list[Judgement]:
        """For each target."""
        if not self.study.data.targets:
            return []
        training, (sample, linear) = self.study.training, self.linear
        is_finished = linear.history.reason != StopReason.INTERRUPTED
        ours = map(
            Evidence, self._test, self._held_out, actual_values(self.model, training.targets)
        )
        lines = map(
            Evidence,
            scorecards(linear.model, self.study.data.take(self.study.is_test & is_finished)),
            linear.on_held_out(sample),
            actual_values(linear.model, training.targets),
        )
        parts = zip(ours, lines, self.by_role["train"], strict=True)
        # Where each class has one case, a case that is held out cannot be known.
        can_tell = all(len(each.levels) < len(training) for each in training.targets)
        return [Judgement(*each, is_finished, can_tell) for each in parts]

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        no_signal = [
            Finding(
                "no-signal",
                f"No signal was found for {quoted(name)}: on rows that they had not seen, neither "
                "this model nor a linear one did clearly better than guessing.",
                "Do not rely on these predictions. Check Inputs and Targets, or add rows.",
                serious=True,
            )
            for name, judgement in zip(self.model.targets, self.judgements, strict=False)
            if judgement.has_no_signal and self.stop_reason != "interrupted"
        ]
        return (*no_signal, *self.fitted.findings, *self.data_findings)

    @property
    def shown_cases(self) -> Mask:
        """The cases that charts show: the test cases, or all when nothing was held out."""
        return self.study.is_test if self.study.is_test.any() else self.study.became >= 0

    @property
    def shown_role(self) -> str:
        """What the `shown_cases` are called."""
        return "test" if self.study.is_test.any() else "training"

    @property
    def stop_reason(self) -> str:
        return "stalled" if self.fitted.has_stalled else str(self.fitted.history.reason)

    @property
    def fingerprint(self) -> Fingerprint:
        settings = settings_fingerprint(self.settings)
        return Fingerprint(self.study.fingerprint, settings, self.model.fingerprint)

    @cached_property
    def _test(self) -> list[Scorecard]:
        return scorecards(self.fitted.model, self.study.data.take(self.study.is_test))

    @cached_property
    def _held_out(self) -> list[Scorecard]:
        return self.fitted.on_held_out(self.study.training)
