"""One training of a sweep. It may run on another computer, so it is given all that it needs."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from neurosheet.actions.job import prepare_job
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Entry, Setting, Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.series.settings import SERIES_SETTINGS
from neurosheet.data.settings import DATA_SETTINGS, SCALING, SEED
from neurosheet.data.study import Study
from neurosheet.data.table import RawTable
from neurosheet.engine.training import Observer
from neurosheet.kinds.settings import NETWORK, SETTINGS, kind_of
from neurosheet.model.exam import Exam
from neurosheet.model.fitted import Fitted
from neurosheet.model.ranking import Mark
from neurosheet.model.trials import fit_without

_SHAPE_THE_STUDY: list[Setting[Any]] = [
    each for each in (NETWORK, *DATA_SETTINGS, *SERIES_SETTINGS) if each != SCALING
]


@dataclass(frozen=True)
class Trial:
    """Settings travel by their labels: a `Setting` is itself only within one process."""

    values: dict[str, Any]
    entries: dict[str, Entry]
    turn: int
    seed: int

    @classmethod
    def of(cls, settings: Settings, turn: int, seed: int) -> Self:
        values = {setting.label: value for setting, value in settings.values.items()}
        entries = {setting.label: entry for setting, entry in settings.entries.items()}
        return cls(values, entries, turn, seed)

    @property
    def settings(self) -> Settings:
        return Settings(
            {each: self.values[each.label] for each in SETTINGS if each.label in self.values},
            {each: self.entries[each.label] for each in SETTINGS if each.label in self.entries},
        )


def study_key(settings: Settings) -> str:
    """Equal for settings that make the same study of one table."""
    return repr([settings.given(setting) for setting in _SHAPE_THE_STUDY])


def study_of(cases: RawTable, settings: Settings) -> Study:
    """Just as `train` would prepare it, so the test rows are those that `train` will use."""
    return prepare_job(settings, (), lambda: cases).study


@dataclass
class Examiner:
    cases: RawTable
    exam: Exam
    swept: list[str]
    _latest: dict[str, Study] = field(default_factory=dict)

    def __call__(self, trial: Trial, observer: Observer) -> Mark | None:
        """None if it was stopped: a half-trained network would not be judged fairly."""
        study, notes = self._study(trial.settings), list[str]()

        def fit(training: Dataset, settings: Settings) -> Fitted:
            if study.data.validation is not None:  # The rows that a column marks are the judges.
                training = replace(training, validation=None)
            plan = kind_of(settings).plan(training, settings, None)
            notes.extend(each.found for each in plan.findings if each.kind == "no-effect")
            return plan.fit(observer)

        held, among = self.exam.cases(study, trial.turn), np.flatnonzero(~study.is_test)
        fitted = fit_without(
            study, held, among, trial.settings.with_values({SEED: trial.seed}), fit
        )
        if observer.wants_stop():
            return None
        error, tie_break = self.exam.errors(fitted.model, study, held)
        if not math.isfinite(error):
            raise NeurosheetError("It diverged: its answers to the held-out rows are not numbers.")
        on_swept = tuple(note for note in notes if note.startswith(tuple(self.swept)))
        return Mark(error, tie_break, fitted.model.weight_count, on_swept)

    def _study(self, settings: Settings) -> Study:
        latest, key = self._latest, study_key(settings)
        if key not in latest:
            self._latest = latest = {key: study_of(self.cases, settings)}
        return latest[key]
