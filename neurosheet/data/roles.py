"""Which columns are inputs, which are targets, and which are left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Setting, Settings, label_key
from neurosheet.core.words import listing, quoted
from neurosheet.data import unusable
from neurosheet.data.inputs import doubtful_input_findings, input_problems, left_out_findings
from neurosheet.data.lookup import named_columns
from neurosheet.data.reading import one_finding_per_code
from neurosheet.data.settings import INPUTS, SCALING, SPLIT, TARGETS, TASK
from neurosheet.data.table import Column, Table, present_values
from neurosheet.data.targets import as_targets
from neurosheet.data.unusable import Flaw, Flaws, flaw_of, header_words

_SAYS_TARGET = re.compile(r"y|target|class|label|output|outcome|result|response|diagnosis")


@dataclass(frozen=True)
class Roles:
    inputs: tuple[Column, ...]
    targets: tuple[Column, ...]  # a target that is a class has the kind "category"
    identifier: Column | None  # left out, but its values repeat: its rows belong together
    split_column: Column | None  # the column that Split names
    targets_guessed: bool
    findings: tuple[Finding, ...]
    labels: Column | None = None  # left out, but it tells what each case is called


def assign_roles(
    table: Table, settings: Settings, keeps_constants: bool = False, needs_inputs: bool = True
) -> Roles:
    """Obey Inputs, Targets, Task and Split, and choose whatever they leave open."""
    flaws = _flaws(table, settings)
    problems: list[str] = []
    inputs = named_columns(table.columns, settings, INPUTS, problems)
    targets = named_columns(table.columns, settings, TARGETS, problems)
    is_by_column = label_key(settings.get(SPLIT, "random")) not in ("random", "lastrows")
    splits = named_columns(table.columns, settings, SPLIT, problems) if is_by_column else []
    are_names_known = not problems
    problems += _clashes(inputs, targets, splits, settings)

    if are_names_known:
        targets = targets or _default_target(table.columns_but(inputs, splits), flaws)
        if keeps_constants:
            has_one_to_learn = any(flaws[c.position] != unusable.CONSTANT for c in targets)
            free = table.columns_but(splits, () if has_one_to_learn else targets)
            flaws |= _allowing_constants(free, flaws)
        inputs = inputs or _default_inputs(table.columns_but(targets, splits), flaws, needs_inputs)
        if not targets or (needs_inputs and not inputs):
            unused = table.columns_but(inputs, targets, splits)
            problems.append(_shortage(targets, unused, flaws, settings))
    problems += [column.problem for column in (*inputs, *targets, *splits) if column.problem]
    problems += input_problems(table, inputs, flaws)
    targets = as_targets(table.place, targets, flaws, settings, problems)
    raise_together(problems)

    left_out = table.columns_but(inputs, targets, splits)
    identifiers = [column for column in left_out if flaws[column.position] == unusable.IDENTIFIER]
    in_cells = [each for column in (*inputs, *targets, *splits) for each in column.findings]
    findings = (
        *table.findings,
        *one_finding_per_code(in_cells),
        *doubtful_input_findings(table, inputs, flaws),
        *left_out_findings(table, left_out, flaws, None if TARGETS in settings else targets[0]),
    )
    return Roles(
        tuple(inputs),
        tuple(targets),
        next(filter(_repeats, identifiers), None),
        splits[0] if splits else None,
        TARGETS not in settings and not targets[0].is_drawn,
        findings,
        next((c for c in left_out if flaws[c.position] in unusable.NAMING), None),
    )


def _flaws(table: Table, settings: Settings) -> Flaws:
    flaws = {column.position: _flaw(column) for column in table.columns}
    if is_worked_example(table, settings):  # In one row, every column is constant.
        return flaws | _allowing_constants(table.columns, flaws)
    _refuse_too_few_cases(table)
    return flaws


def _allowing_constants(columns: Sequence[Column], flaws: Flaws) -> Flaws:
    return {c.position: None for c in columns if flaws[c.position] == unusable.CONSTANT}


def _flaw(column: Column) -> Flaw | None:
    """The names of pictures are their classes, even if each has only one picture."""
    if column.is_drawn and column.kind == "category":
        return unusable.CONSTANT if len(column.levels) == 1 else None
    return flaw_of(column)


def is_worked_example(table: Table, settings: Settings) -> bool:
    """A single case of unscaled numbers, as in a textbook's first step of backpropagation."""
    is_single = len(table.place.rows) == 1 and settings[SCALING].method == "none"
    has_numbers = (c.kind == "number" and len(present_values(c)) for c in table.columns)
    return is_single and settings.given(TASK) != "classification" and all(has_numbers)


def _refuse_too_few_cases(table: Table) -> None:
    if len(table.place.rows) < 2 or not table.columns:
        cells = table.place.whole_rows(range(len(table.place.rows)))
        found = f"{cells[0]}: The table has only one case." if cells else "The table has no cases."
        fix = " To follow a worked example in numbers, set Scaling to none." if cells else ""
        raise NeurosheetError(f"{found} A network needs at least two to learn from.{fix}")


def _clashes(
    inputs: Sequence[Column],
    targets: Sequence[Column],
    splits: Sequence[Column],
    settings: Settings,
) -> Iterator[str]:
    if len(splits) > 1:
        yield settings.problem(SPLIT, "Split names several columns. Enter only one.")
    named: dict[int, Setting[Any]] = {}
    for setting, columns in ((TARGETS, targets), (INPUTS, inputs), (SPLIT, splits)):
        for column in columns:
            if (first := named.setdefault(column.position, setting)) is not setting:
                message = f"{quoted(column.name)} is in both {first.label} and {setting.label}."
                yield settings.problem(setting, f"{message} Take it out of one of them.")


def _default_target(free: Sequence[Column], flaws: Flaws) -> list[Column]:
    """The last usable column. A time stamp at the end is seldom what is wanted."""

    def is_meant(column: Column) -> bool:
        # A column headed "Class" that has one class is refused, never passed over.
        return flaws[column.position] is None or bool(_SAYS_TARGET.fullmatch(header_words(column)))

    usable = list(filter(is_meant, free))
    return ([column for column in usable if column.kind in ("number", "category")] or usable)[-1:]


def _default_inputs(free: Sequence[Column], flaws: Flaws, needs_one: bool) -> list[Column]:
    usable = [column for column in free if flaws[column.position] is None]
    # The only input is never dropped, unless it has nothing at all to tell.
    doubtful = (unusable.ROW_NUMBER, unusable.IDENTIFIER, unusable.FREE_TEXT)
    varying = [column for column in free if flaws[column.position] in doubtful]
    return usable or (varying if needs_one and len(varying) == 1 else [])


def _shortage(
    targets: Sequence[Column], unused: Sequence[Column], flaws: Flaws, settings: Settings
) -> str:
    """Why there is no input, or no target."""
    reasons = [f"{quoted(c.name)} {flaw.reason}" for c in unused if (flaw := flaws[c.position])]
    why = f": {listing(reasons, most=5)}" if reasons else ""
    if targets:
        names = listing(quoted(column.name) for column in targets)
        message = f"There is no usable input to predict {names} from{why}."
        return settings.problem(INPUTS, f"{message} Add a column that describes each case.")
    message = f"No column is left to predict{why}."
    return settings.problem(TARGETS, f"{message} Add one, or name one in Targets.")


def _repeats(column: Column) -> bool:
    values = present_values(column)
    return len(np.unique(values)) < len(values)
