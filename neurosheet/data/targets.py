"""Whether a target is a number or a class, and whether it can be learned at all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core import limits
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import count, quoted
from neurosheet.data import unusable
from neurosheet.data.settings import TASK
from neurosheet.data.table import Column, Place, by_level, present_values
from neurosheet.data.unusable import Flaw, Flaws

_NO_ANSWER = ("?", "n/a")


def as_targets(
    place: Place, columns: Sequence[Column], flaws: Flaws, settings: Settings, problems: list[str]
) -> list[Column]:
    """Each column that cannot be a target adds a message to `problems`."""
    targets = []
    for column in (column for column in columns if not column.problem):
        if message := _why_not(column, flaws[column.position], settings):
            problems.append(f"{place.whole_column(column.position)[0]}: {message}")
            continue
        try:
            targets.append(_as_target(column, place, settings))
        except NeurosheetError as error:
            problems.append(str(error))
    return targets


def _why_not(column: Column, flaw: Flaw | None, settings: Settings) -> str:
    name = quoted(column.name)
    if flaw == unusable.CONSTANT and column.levels:
        found = f"The target {name} has only one class, {quoted(column.levels[0])}."
        return f"{found} Add cases of another class, or set Targets to another column."
    if flaw and (flaw in unusable.NOTHING_TO_LEARN or not _may_be_classes(column, settings)):
        fix = "Set Targets to another column"
        if flaw == unusable.FREE_TEXT:
            fix += ", or Task to classification if each is a class of its own"
        return f"The target {name} {flaw.reason}, so there is nothing to learn. {fix}."
    if len(column.levels) > limits.CATEGORIES:
        return unusable.too_many_categories(column, "set Targets to another column")
    return ""


def _may_be_classes(column: Column, settings: Settings) -> bool:
    values = present_values(column)
    different = len(np.unique(values))
    # One pattern for each letter of an alphabet is a fair task, if the user says so.
    is_alphabet = settings.given(TASK) == "classification" and different <= 100
    return different >= 2 and (different <= len(values) / 2 or is_alphabet)


def _as_target(column: Column, place: Place, settings: Settings) -> Column:
    """The column as numbers to predict, or as classes."""
    task = settings.given(TASK)
    if column.kind == "category":
        column = _without_unanswered(column, place)
        return _as_numbers(column, settings) if task == "regression" else column
    levels, _ = np.unique(present_values(column), return_counts=True)  # Alone, it loads numpy.ma.
    are_whole = bool((levels == np.rint(levels)).all())
    if task == "classification" or (task is None and len(levels) == 2 and are_whole):
        size = len(present_values(column))
        if len(levels) > (max(20, min(size // 2, limits.CATEGORIES)) if are_whole else 20):
            raise settings.error(
                TASK,
                f"Task is classification, but {quoted(column.name)} has {len(levels):,} different "
                "numbers, too many to be classes. Set Task to regression, or choose other Targets.",
            )
        values = np.where(np.isnan(column.values), np.nan, np.searchsorted(levels, column.values))
        findings = tuple(finding for finding in column.findings if finding.kind != "far-value")
        labels = tuple(levels.tolist())
        return replace(column, kind="category", values=values, levels=labels, findings=findings)
    return column


def _as_numbers(column: Column, settings: Settings) -> Column:
    for level in column.levels:
        if isinstance(level, str):
            raise settings.error(
                TASK,
                f"Task is regression, but {quoted(column.name)} holds text, such as "
                f"{quoted(level)}. Set Task to classification, or choose other Targets.",
            )
    return replace(
        column, kind="number", values=by_level(column.values, column.levels, np.nan), levels=()
    )


def _without_unanswered(column: Column, place: Place) -> Column:
    """A question mark is a fair category of an input, but it is not a class to predict."""
    is_class = np.array([str(level).casefold() not in _NO_ANSWER for level in column.levels])
    if is_class.all():
        return column
    renumbered = np.where(is_class, np.cumsum(is_class) - 1, np.nan)
    values = by_level(column.values, renumbered.tolist(), np.nan)
    cases = np.flatnonzero(np.isnan(values) & ~np.isnan(column.values))
    cells = place.cells(cases, column.position)
    if is_class.sum() < 2:
        raise NeurosheetError(
            f"{cells[0]}: Apart from marks for no value, the target {quoted(column.name)} has "
            "fewer than two classes. Add cases of another class."
        )
    found = f"{quoted(column.name)} has {count(len(cases), 'cell')} with a mark for no value."
    finding = Finding("gap-word", found, "Read as missing.", cells)
    levels = tuple(level for level, keep in zip(column.levels, is_class, strict=True) if keep)
    return replace(column, values=values, levels=levels, findings=(*column.findings, finding))
