"""From a training to its record: the row on Runs, and the parts that a store keeps."""

import os
import re
from datetime import datetime
from typing import Any

import numpy as np

from neurosheet.actions.book import Book
from neurosheet.core.cells import Grid
from neurosheet.core.page import Page
from neurosheet.core.setting import Setting, Settings
from neurosheet.core.words import listing
from neurosheet.data.keys import digest
from neurosheet.kinds import view_of
from neurosheet.model.result import Result
from neurosheet.model.run import INTERRUPTED, Run
from neurosheet.sheets import names
from neurosheet.sheets.as_grid import as_grid
from neurosheet.sheets.config import shown_value
from neurosheet.sheets.runs import RunsTable, read_runs
from neurosheet.store import packing
from neurosheet.store.packing import KeptRun, pack

_ROLES = ("train", "validation", "test")
_VERSIONED = re.compile(r"(.*) \(version \w+\)")
# An ID is typed at times, so no spreadsheet may take it for a number, nor a reader an l for a 1.
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"


def runs_table(book: Book) -> RunsTable:
    grid = book.result_sheet(names.RUNS)
    return read_runs(grid, book.host.foreign_cells(grid.sheet) if grid else ())


def run_of(book: Book, result: Result, table: RunsTable) -> Run:
    fingerprint, study = result.fingerprint, result.study
    score, (training, validation, test) = _scores(result)
    # Counted from the end, since the delays of a time series take cases off its beginning.
    tested = np.flatnonzero(study.is_test[::-1]).astype(np.int64)
    return Run(
        "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in os.urandom(10)),
        max((run.number for run in table.runs.values()), default=0) + 1,
        datetime.now().replace(microsecond=0),
        _settings_as_typed(result.settings),
        score,
        training,
        validation,
        test,
        result.fitted.history.epochs,
        _stop_reason(result),
        f"sheet {study.place.sheet}" if book.data_source is book.host else book.data_source.name,
        fingerprint.data,
        digest(fingerprint.data, score, *result.model.targets, tested),
        fingerprint.settings,
        fingerprint.weights,
    )


def _stop_reason(result: Result) -> str:
    if result.cut_short and result.stop_reason != INTERRUPTED:
        return f"{result.stop_reason}, then {INTERRUPTED} in {listing(result.cut_short)}"
    return result.stop_reason


def _settings_as_typed(settings: Settings) -> dict[str, str]:
    given = (setting for setting in settings.values if setting.shapes_results)
    return {setting.label: _as_typed(setting, settings) for setting in given}


def _as_typed(setting: Setting[Any], settings: Settings) -> str:
    value = shown_value(setting, settings)
    text = repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
    text = " ".join(text.split())
    # The name of a sheet such as Wiring would not show that two runs had different ones.
    return f"{text} (version {digest(str(settings[setting]))})" if setting.sheet else text


def sheet_named_in(typed: str) -> str:
    return found[1] if (found := _VERSIONED.fullmatch(typed)) else typed


def _scores(result: Result) -> tuple[str, list[float | None]]:
    """One figure for each role. Several targets have no common unit, but R² needs none."""
    targets = result.model.encoding.targets
    if not result.scores:
        return "Error on Log", [_finite(result.fitted.history.kept.error), None, None]
    if all(target.is_category for target in targets):
        label, key = "Accuracy", "accuracy"
    else:
        label, key = ("RMSE", "rmse") if len(targets) == 1 else ("Mean R²", "r2")
    by_role = (
        [each[key] for each in result.scores.get(role, []) if key in each] for role in _ROLES
    )
    figures = [_finite(sum(own) / len(own)) if own else None for own in by_role]
    return f"{label} of {listing(result.model.targets, most=3)}", figures


def _finite(number: float) -> float | None:
    """To as many digits as every spreadsheet saves."""
    return float(f"{number:.12g}") if np.isfinite(number) else None


def kept_run(book: Book, run: Run, result: Result, data: bytes, pages: list[Page]) -> KeptRun:
    drawn = {page.name: page for page in pages}
    answers = drawn[book.names[names.PREDICTIONS]].blocks[:2]
    cases = 1 + len(result.study.data)  # The new cases below them are no part of the run.
    verdict = view_of(result.model).verdict(result)
    parts = {
        packing.VERDICT: Grid.from_rows(
            "", [[verdict.title, verdict.lead, bool(verdict.is_warning)]]
        ),
        packing.CHECKS: as_grid(names.CHECKS, drawn[book.names[names.CHECKS]].blocks),
        packing.FORMATS: Grid.from_rows("", [[each.number_format for each in answers[1].styles]]),
        packing.WEIGHTS: as_grid(names.WEIGHTS, drawn[book.names[names.WEIGHTS]].blocks),
        packing.PREDICTIONS: as_grid(names.PREDICTIONS, answers, cases),
        packing.LOG: as_grid(names.LOG, drawn[book.names[names.LOG]].blocks[:2]),
    }
    for setting, page in result.settings.own_pages().items():
        parts[setting.label] = as_grid(page.name, page.blocks)
    return KeptRun(run, {packing.DATA: data} | {name: pack(grid) for name, grid in parts.items()})
