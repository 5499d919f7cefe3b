"""`--skip-unchanged`: whether training a workbook again would only repeat what it holds."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from neurosheet.actions.book import Book
from neurosheet.actions.check import read_job
from neurosheet.actions.json_report import check_report, of_all_targets
from neurosheet.actions.new_cases import ABOUT_NEW_CASES, Waiting, waiting_for
from neurosheet.actions.runs.recording import runs_table
from neurosheet.actions.staleness import out_of_date
from neurosheet.core.cells import Moment
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Entry
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.hosts.xlsx.values import serial
from neurosheet.kinds import view_of
from neurosheet.model.result import ROLES, Fingerprint
from neurosheet.model.scorecard import scorecards
from neurosheet.sheets import checks, names

_MILLISECOND = 1 / 86_400_000  # in days: a date comes back from a sheet no closer than this


def report_if_unchanged(
    book: Book, copy: Path | None, overrides: Sequence[Entry]
) -> dict[str, Any] | None:
    """A report of the results in the book, or in its `copy`, if they need no new training."""
    try:
        results = Book(XlsxHost(copy)) if copy else book
        if not _ran_to_the_end(results):
            return None
        job, _ = read_job(book, overrides)
    except NeurosheetError:  # There is no output yet, or training will say what is wrong.
        return None
    study = job.study
    if out_of_date(results, job.settings, study.fingerprint):
        return None
    rows = results.stored_table(names.CHECKS, checks.HEADERS)  # Training adds findings of its own.
    findings = job.findings if rows is None else checks.stored_findings(rows)
    waiting = waiting_for(book, job)
    if _of_new_cases(findings) != _of_new_cases(waiting.findings):
        return None
    if not _has_answers(results, waiting):
        return None
    model, test = results.model(), study.data.take(study.is_test)
    scores = [each.scores for each in scorecards(model, test)] if len(test) and test.targets else []
    return check_report(study, findings) | {"test": of_all_targets(model.targets, scores)}


def _ran_to_the_end(results: Book) -> bool:
    """Whether Runs says so of the run that Summary describes."""
    stored = results.fingerprint()
    runs = [
        run
        for run in runs_table(results).runs.values()
        if stored
        == Fingerprint(run.data_fingerprint, run.settings_fingerprint, run.weights_fingerprint)
    ]
    return bool(runs) and max(runs, key=lambda run: run.number).ran_to_the_end


def _of_new_cases(findings: Sequence[Finding]) -> set[str]:
    return {each.found for each in findings if each.found.startswith(ABOUT_NEW_CASES)}


def _has_answers(results: Book, waiting: Waiting) -> bool:
    """Whether Predictions has the answers to these cases, and to no other new ones."""
    model = results.model()
    cases = waiting.cases(model)
    columns = view_of(model).new_columns(cases) if cases and waiting.size else []
    headers = [column.header for column in columns] or ["Row", "Role"]
    if (rows := results.stored_table(names.PREDICTIONS, headers)) is None:
        return False
    rows = rows[np.not_equal(rows[:, 1], np.array(None)) & ~np.isin(rows[:, 1].astype(str), ROLES)]
    if not columns:
        return not len(rows)
    return len(rows) == len(columns[0].values) and all(
        all(map(_is_same, stored, np.asarray(column.values, object)))
        for stored, column in zip(rows.T, columns, strict=True)
    )


def _is_same(stored: Any, fresh: Any) -> bool:
    slack = _MILLISECOND if isinstance(stored, Moment) else 0.0
    stored, fresh = (serial(c, False) if isinstance(c, Moment) else c for c in (stored, fresh))
    if isinstance(stored, int | float) and isinstance(fresh, int | float):
        return math.isclose(stored, fresh, rel_tol=1e-12, abs_tol=max(slack, 1e-300))
    return bool(stored == fresh) or (stored is None and (fresh != fresh or fresh == ""))
