"""A table made ready for a network that has no target. Every row is used, and none is held out."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.data import unusable
from neurosheet.data.case_findings import with_blanks
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.inputs import input_problems, left_out_findings
from neurosheet.data.keys import lasting_keys, table_fingerprint
from neurosheet.data.lookup import named_columns
from neurosheet.data.marks import unknown_findings
from neurosheet.data.new_cases import columns_as
from neurosheet.data.patterns import PatternReader, findings_for_patterns
from neurosheet.data.reading import one_finding_per_code
from neurosheet.data.settings import INPUTS, MISSING_VALUES, TARGETS
from neurosheet.data.study import Study, refuse_huge_numbers
from neurosheet.data.table import Column, RawTable, Table


class Purpose(Enum):
    """What a network does with a table."""

    PREDICTING = auto()  # targets from inputs
    GROUPING = auto()  # the cases, by the usable columns
    STORING = auto()  # each row whole, constant columns too


def prepare_without_targets(
    raw: RawTable, table: Table, settings: Settings, purpose: Purpose, known: Encoding | None
) -> Study:
    """A column that Targets names, or else one of names, only says what each case is called."""
    problems: list[str] = []
    named = named_columns(table.columns, settings, TARGETS, problems)
    inputs = named_columns(table.columns, settings, INPUTS, problems)
    raise_together(problems)
    if purpose is Purpose.STORING:
        return _for_storing(raw, table, settings, inputs, named)
    return _for_grouping(table, list(columns_as(raw, known.inputs)) if known else inputs, named)


def _for_grouping(table: Table, inputs: list[Column], named: list[Column]) -> Study:
    flaws = {column.position: unusable.flaw_of(column) for column in table.columns}
    inputs = inputs or [c for c in table.columns_but(named) if not flaws[c.position]]
    _refuse_nothing(table, inputs)
    raise_together(input_problems(table, inputs, flaws))
    labels = next(iter(named or filter(_holds_names, table.columns_but(inputs))), None)
    cases = np.arange(len(table.place.rows))
    data = Dataset(tuple(inputs), (), cases, np.zeros_like(cases))
    return _study(table, data, labels, lambda found: with_blanks(found, table.place, inputs))


def _for_storing(
    raw: RawTable, table: Table, settings: Settings, inputs: list[Column], named: list[Column]
) -> Study:
    codes = table.columns[0].missing_codes if table.columns and MISSING_VALUES in settings else ()
    reader = PatternReader(raw, table.columns, codes)
    inputs = inputs or reader.stored_among(table.columns_but(named))
    _refuse_nothing(table, inputs)
    with_names = filter(reader.holds_names, table.columns_but(inputs))
    words_first = sorted(with_names, key=lambda column: column.kind != "category")
    labels = next(iter(named or words_first), None)
    data = reader.read(inputs, labels)
    blanks = unknown_findings(table.place, data.inputs, "They add nothing to the weights.")
    table = replace(table, findings=findings_for_patterns(table, data))
    return _study(table, data, labels, lambda found: [*found, *blanks])


def _refuse_nothing(table: Table, inputs: list[Column]) -> None:
    if not inputs or not len(table.place.rows):
        raise NeurosheetError(
            f"{table.place.prefix}There is no usable column. Add one that describes each case."
        )


def _study(
    table: Table,
    data: Dataset,
    labels: Column | None,
    add_blanks: Callable[[list[Finding]], list[Finding]],
) -> Study:
    inputs, cases = data.inputs, np.arange(len(data))
    raise_together(column.problem for column in inputs if column.problem)
    refuse_huge_numbers(table.place, inputs)
    left_out = table.columns_but(inputs, [labels] if labels else [])
    flaws = {column.position: unusable.flaw_of(column) for column in left_out}
    findings = [
        *table.findings,
        *one_finding_per_code([each for column in inputs for each in column.findings]),
        *left_out_findings(table, left_out, flaws, None),
    ]
    return Study(
        table.place,
        data,
        is_test=np.zeros(len(cases), bool),
        training=data,
        became=cases,
        same_inputs=cases,
        split_method="none",
        targets_guessed=False,
        keys=lasting_keys(inputs),
        fingerprint=table_fingerprint(table),
        findings=tuple(add_blanks(findings)),
        labels=labels,
    )


def _holds_names(column: Column) -> bool:
    return unusable.flaw_of(column) in (unusable.FREE_TEXT, unusable.IDENTIFIER)
