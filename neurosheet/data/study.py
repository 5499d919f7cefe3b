"""A table made ready for learning: its columns chosen, its cases checked and split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.arrays import Integers, Mask
from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import count, listing, quoted
from neurosheet.data import conflicts
from neurosheet.data.case_findings import (
    duplicate_findings,
    no_target_findings,
    rare_class_findings,
    with_blanks,
)
from neurosheet.data.dataset import Dataset, take
from neurosheet.data.keys import lasting_keys, table_fingerprint
from neurosheet.data.leaks import leak_findings
from neurosheet.data.roles import Roles, is_worked_example
from neurosheet.data.settings import CONFLICT_RADIUS, CONFLICTS
from neurosheet.data.split import Clues, split, with_validation
from neurosheet.data.table import Column, Place, Table
from neurosheet.data.unusable import CONSTANT, flaw_of

_LARGEST_NUMBER = 1e100  # Its square, summed over many rows, is still a number.
_SMALLEST_COLUMN = 1e-80


@dataclass(frozen=True)
class Study:
    place: Place
    data: Dataset  # every case that has its targets
    is_test: Mask
    training: Dataset  # all that a network may learn from: no test case, and conflicts dealt with
    became: Integers  # for each case of `data`, its index in `training`, or -1
    same_inputs: Integers  # a number that the cases of `data` share when they may conflict
    split_method: str
    targets_guessed: bool
    keys: NDArray[np.uint32]  # of each case of `data`
    fingerprint: str  # of the whole table
    findings: tuple[Finding, ...]
    labels: Column | None = None  # what each case is called

    def training_on(self, cases: Integers, settings: Settings) -> Dataset:
        """Other cases of `data`, prepared for training just as `training` was."""
        same_inputs = self.same_inputs[cases]
        training, _ = conflicts.resolve(self.data.take(cases), same_inputs, settings[CONFLICTS])
        return with_validation(training, len(cases), settings)

    @property
    def input_names(self) -> list[str]:
        """As the table's headers have them."""
        return [column.name for column in self.data.inputs]

    @property
    def row_counts(self) -> dict[str, int]:
        train, test = int((self.became >= 0).sum()), int(self.is_test.sum())
        return {"used": train + test, "train": train, "test": test}


def prepare(
    table: Table, roles: Roles, settings: Settings, trained_on: NDArray[np.uint32] | None = None
) -> Study:
    """`trained_on` holds the keys of the cases that the starting weights, if any, have seen."""
    has_targets = ~np.any([np.isnan(target.values) for target in roles.targets], axis=0)
    place = table.place.take(has_targets)
    inputs, targets = take(roles.inputs, has_targets), take(roles.targets, has_targets)
    targets = tuple(map(_without_unused_classes, targets))
    if not is_worked_example(table, settings):
        # A target that never changes at all was let through by `assign_roles` on purpose.
        pairs = zip(targets, roles.targets, strict=True)
        refuse_too_little(place, [own for own, whole in pairs if flaw_of(whole) != CONSTANT])
    refuse_huge_numbers(place, inputs + targets)
    _refuse_tiny_columns(place, inputs + targets)

    equal = conflicts.same_inputs(inputs)
    radius, action = settings[CONFLICT_RADIUS], settings[CONFLICTS]
    near = conflicts.near_inputs(inputs, equal, radius) if radius else equal
    is_designed = conflicts.Conflicts(equal, targets).is_designed
    identifier, split_column, labels = (
        column and take((column,), has_targets)[0]
        for column in (roles.identifier, roles.split_column, roles.labels)
    )
    dates = take(tuple(column for column in table.columns if column.kind == "date"), has_targets)
    clues = Clues(equal, is_designed, identifier, split_column, dates)
    keys, is_unseen = _keys_and_unseen(inputs, targets, equal, trained_on)
    parts = split(inputs, targets, clues, settings, is_unseen)

    became = np.full(len(keys), -1)
    training, became[~parts.is_test] = conflicts.resolve(
        parts.data.take(~parts.is_test), near[~parts.is_test], action
    )
    if len(training) < 2 and action != "keep":
        message = f"Conflicts is {action}, which leaves {count(len(training), 'row')} to train on."
        raise settings.error(CONFLICTS, f"{message} Enter keep, or lower Conflict radius.")
    findings = (
        *leak_findings(training, place),
        *with_blanks(roles.findings, place, inputs),
        *no_target_findings(table.place, roles.targets, has_targets),
        *rare_class_findings(place, targets),
        *([] if is_designed else duplicate_findings(place, inputs + targets, equal)),
        *parts.findings,
        *conflicts.Conflicts(near, targets, np.array_equal(near, equal)).findings(place, action),
    )
    return Study(
        place,
        parts.data,
        parts.is_test,
        with_validation(training, len(keys), settings),
        became,
        near,
        parts.method,
        roles.targets_guessed,
        keys,
        table_fingerprint(table),
        findings,
        labels,
    )


def _keys_and_unseen(
    inputs: tuple[Column, ...],
    targets: tuple[Column, ...],
    equal: Integers,
    trained_on: NDArray[np.uint32] | None,
) -> tuple[NDArray[np.uint32], Mask | None]:
    """Each case's key, and whether it is new to the starting weights.

    A case whose target was corrected has still been seen, so targets only tell repeats apart.
    """
    by_inputs, by_all = lasting_keys(inputs), lasting_keys(inputs + targets)
    keys = np.where(np.bincount(equal)[equal] == 1, by_inputs, by_all)
    if trained_on is None:
        return keys, None
    return keys, ~np.isin(by_inputs, trained_on) & ~np.isin(by_all, trained_on)


def refuse_huge_numbers(place: Place, columns: Sequence[Column]) -> None:
    raise_together(
        f"{place.cells(huge, column.position)[0]}: {quoted(column.name)} is "
        f"{column.values[huge[0]]:.3g}, which is too large to calculate with. "
        "Mend the cell, or use larger units."
        for column in columns
        if len(huge := np.flatnonzero(np.abs(column.values) > _LARGEST_NUMBER))
    )


def _refuse_tiny_columns(place: Place, columns: Sequence[Column]) -> None:
    raise_together(
        f"{place.whole_column(column.position)[0]}: The numbers in {quoted(column.name)} are all "
        "too small to calculate with. Use smaller units."
        for column in columns
        if 0 < np.fmax.reduce(np.abs(column.values)) < _SMALLEST_COLUMN
    )


def _without_unused_classes(target: Column) -> Column:
    if target.kind != "category":
        return target
    used, values = np.unique(target.values.astype(int), return_inverse=True)
    levels = tuple(target.levels[n] for n in used)
    return replace(target, values=values.astype(float), levels=levels)


def refuse_too_little(place: Place, targets: Sequence[Column]) -> None:
    if len(place.rows) < 2:
        how_many = "only one" if len(place.rows) else "no"
        raise NeurosheetError(
            f"{place.prefix}There is {how_many} row with a value for "
            f"{listing(quoted(target.name) for target in targets)}. "
            "Add rows: a network learns from how cases differ."
        )
    raise_together(
        f"{place.prefix}{quoted(target.name)} is the same in every row that has all its targets, "
        "so there is nothing to learn. Add rows with other values, or name another column in "
        "Targets."
        for target in targets
        if np.ptp(target.values) == 0
    )
