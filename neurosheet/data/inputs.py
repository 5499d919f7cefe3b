"""What the user is told about the columns that are inputs, and about those that are left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from neurosheet.core import limits
from neurosheet.core.findings import Finding
from neurosheet.core.words import quoted
from neurosheet.data import unusable
from neurosheet.data.table import Column, Table
from neurosheet.data.unusable import NOTHING_TO_LEARN, Flaw, Flaws, too_many_categories

_NOT_GIVEN = Flaw("not-an-input", "is not among the Inputs")


def input_problems(table: Table, inputs: Sequence[Column], flaws: Flaws) -> Iterator[str]:
    for column in inputs:
        if flaws[column.position] == unusable.EMPTY:
            found = f"The input {quoted(column.name)} has no values."
            message = f"{found} Fill it in, or take it out of Inputs."
        elif len(column.levels) > limits.CATEGORIES:
            message = too_many_categories(column, "list the other Inputs without it")
        else:
            continue
        yield f"{table.place.whole_column(column.position)[0]}: {message}"


def doubtful_input_findings(
    table: Table, inputs: Sequence[Column], flaws: Flaws
) -> Iterator[Finding]:
    for column in inputs:
        if flaw := flaws[column.position]:
            found = f"The input {quoted(column.name)} {flaw.reason}."
            done = "Kept, because Inputs names it or there is no other input."
            cells = table.place.whole_column(column.position)
            yield Finding("doubtful-input", found, done, cells, flaw != unusable.CONSTANT)
        elif column.kind == "date":
            found = (
                f"The input {quoted(column.name)} is a date, so later cases lie outside training."
            )
            done = "Kept. Unless the target changes with time, leave it out of Inputs."
            yield Finding("date-input", found, done, table.place.whole_column(column.position))


def left_out_findings(
    table: Table, columns: Sequence[Column], flaws: Flaws, guessed_target: Column | None
) -> Iterator[Finding]:
    for column in columns:
        flaw = flaws[column.position] or _NOT_GIVEN
        done = "Left out."
        # It stands where a target usually does, so the user may have meant it as one.
        is_passed_over = (
            guessed_target is not None
            and column.position > guessed_target.position
            and flaw in (*NOTHING_TO_LEARN, unusable.FREE_TEXT)
        )
        if guessed_target and is_passed_over:
            done = f"Left out, so the target is {quoted(guessed_target.name)}."
        elif flaw == unusable.ROLES:
            done = f"Left out. To follow it, set Split to {quoted(column.name)}."
        elif flaw == unusable.CONSTANT and np.isnan(column.values).any():
            done = "Left out. If its blank cells mean something, such as no, fill them in."
        elif flaw not in (*NOTHING_TO_LEARN, _NOT_GIVEN):
            done = "Left out. To use it, name it in Inputs."
        cells = table.place.whole_column(column.position)
        yield Finding(
            flaw.kind, f"{quoted(column.name)} {flaw.reason}.", done, cells, is_passed_over
        )
