"""A training, checked and ready to run. `check`, `train` and `fit` all begin here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.reading import read_table
from neurosheet.data.resuming import roles_for_resuming
from neurosheet.data.roles import assign_roles
from neurosheet.data.series.settings import is_series
from neurosheet.data.series.study import prepare_series
from neurosheet.data.settings import FOLDS, TEST_SHARE
from neurosheet.data.study import Study, prepare
from neurosheet.data.table import RawTable, Table
from neurosheet.data.targetless import Purpose, prepare_without_targets
from neurosheet.engine.observers import Unlogged
from neurosheet.engine.threads import repeatable
from neurosheet.engine.training import Observer
from neurosheet.kinds.common import START_FROM
from neurosheet.kinds.kind import Plan
from neurosheet.kinds.multilayer import linear_rival
from neurosheet.kinds.multilayer.settings import LEARNING_CURVE
from neurosheet.kinds.settings import clashes, kind_of, not_applying
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Model
from neurosheet.model.result import Result
from neurosheet.model.trials import SHARES, cross_validate, learning_curve

_ENOUGH_FOR_A_LINE = 10_000  # cases


@dataclass(frozen=True)
class Job:
    settings: Settings
    table: Table
    study: Study
    start: Model | None
    plan: Plan
    other_findings: tuple[Finding, ...] = ()  # about the rest of the workbook

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (
            *self.study.findings,
            *self.plan.findings,
            *not_applying(self.settings),
            *self.other_findings,
        )

    @repeatable()
    def run(self, observer: Observer) -> Result:
        study, settings, kind = self.study, self.settings, kind_of(self.settings)

        def fit(training: Dataset, own: Settings) -> Fitted:
            return kind.plan(training, own, None).fit(observer)

        result = self._result(self.plan.fit(observer), observer)
        variants, cut_short = kind.variants(settings), []
        has_folds = FOLDS in settings and bool(study.data.targets)
        if (has_folds or variants) and result.fitted.linear is None:
            result.fit_linear()  # It goes first, so that a Stop during the trials does not cost it.
        if has_folds:
            scores = cross_validate(study, settings, fit, observer)
            result = replace(result, cross_validation=scores)
            cut_short += [] if scores else [FOLDS.label]
        if variants:
            curve = learning_curve(study, settings, variants, fit, observer)
            result = replace(result, learning_curve=curve)
            if observer.wants_stop():
                cut_short.append(LEARNING_CURVE.label)
            else:
                result = replace(result, failed_lines=tuple(n for n in variants if n not in curve))
        return replace(result, cut_short=tuple(cut_short))

    def rehearse(self) -> Result:
        """A result that is not trained, but is as large as the real one can be."""
        variants = kind_of(self.settings).variants(self.settings)
        curve = {name: [(share, 1, 1.0) for share in sorted(SHARES)] for name in variants}
        result = self._result(self.plan.largest_outcome(), Unlogged(lambda: True))
        # Training may add a finding of no signal for each target.
        has_come = sum(finding.kind == "no-signal" for finding in result.findings)
        to_come = len(self.study.data.targets) - has_come
        findings = (*self.findings, *[Finding("no-signal", "", "")] * to_come)
        return replace(result, learning_curve=curve, data_findings=findings)

    def _result(self, fitted: Fitted, observer: Observer) -> Result:
        fit_linear = cache(partial(self._fit_linear, observer))
        return Result(self.study, self.settings, fitted, self.findings, fit_linear)

    def _fit_linear(self, observer: Observer) -> tuple[Dataset, Fitted]:
        cases = len(self.study.training)
        sample = self.study.training.take(np.arange(0, cases, 1 + cases // _ENOUGH_FOR_A_LINE))
        return sample, linear_rival(sample, self.settings, observer)


def _no_weights() -> Model:
    raise NeurosheetError(
        "Start from = weights needs a Weights sheet. Train a workbook, or leave that setting out."
    )


@repeatable()
def prepare_job(
    settings: Settings,
    problems: Iterable[str],
    read_cases: Callable[[], RawTable],
    read_weights: Callable[[], Model] = _no_weights,
) -> Job:
    """Raises with the `problems` of the settings, and with all others that can be seen by then."""
    kind = kind_of(settings)
    problems = [*problems, *clashes(settings)]
    try:
        start = _start(settings, read_weights)
        raw = read_cases()
        table = read_table(raw, settings)
        study = _study(raw, table, settings, start)
    except NeurosheetError as error:
        problems.append(str(error))
    raise_together(problems)
    if study.data.targets:
        _refuse_impossible_trials(study, settings, bool(kind.variants(settings)))
    return Job(settings, table, study, start, kind.plan(study.training, settings, start))


def _study(raw: RawTable, table: Table, settings: Settings, start: Model | None) -> Study:
    kind = kind_of(settings)
    known, trained_on = (start.encoding, start.trained_on) if start else (None, None)
    if (purpose := kind.purpose(settings)) is not Purpose.PREDICTING:
        return prepare_without_targets(raw, table, settings, purpose, known)
    if is_series(settings):
        return prepare_series(table, settings, known, trained_on)
    if known is None:
        return prepare(table, assign_roles(table, settings, kind.keeps_constants), settings)
    return prepare(table, roles_for_resuming(raw, table, settings, known), settings, trained_on)


def _start(settings: Settings, read_weights: Callable[[], Model]) -> Model | None:
    kind = kind_of(settings)
    if START_FROM not in settings or START_FROM not in kind.settings:
        return None
    if (start := read_weights()).kind != kind.name:
        raise settings.error(
            START_FROM,
            f"The weights are those of the {start.kind} network, but Network is {kind.name}. "
            f"Set Network to {start.kind}, or Start from to random.",
        )
    return start


def _refuse_impossible_trials(study: Study, settings: Settings, has_curve: bool) -> None:
    if (FOLDS in settings or has_curve) and START_FROM in settings:
        raise settings.error(
            START_FROM,
            "Folds and Learning curve train afresh, so they cannot speak for weights that were "
            "trained before. Set Start from to random, or turn those off.",
        )
    if has_curve and not study.is_test.any():
        message = "A learning curve is scored on test rows, and there are none."
        raise settings.error(TEST_SHARE, f"{message} Enter a Test share, such as 0.2.")
    if FOLDS in settings:
        groups = len(set(study.data.groups.tolist()))
        if settings[FOLDS] > groups or len(study.data) < 4:
            message = (
                f"Folds is {settings[FOLDS]}, but the rows fall in only {groups} separate parts."
            )
            raise settings.error(FOLDS, f"{message} Enter fewer Folds, or none.")
