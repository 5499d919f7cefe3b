"""Findings about single cases: gaps, rare classes and copies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Integers, Mask
from neurosheet.core.findings import MOST_CELLS, Finding
from neurosheet.core.words import count, listing, quoted
from neurosheet.data.encoding import label_text
from neurosheet.data.keys import case_keys
from neurosheet.data.reading.checks import READ_AS_MISSING
from neurosheet.data.table import Column, PicturePlace, Place


def with_blanks(
    findings: Iterable[Finding], place: Place, inputs: Sequence[Column]
) -> list[Finding]:
    """Say how the gaps were filled: in the findings that name them already, or else in new ones."""
    if isinstance(place, PicturePlace):
        return [*findings, *_unknown_pixels(place, inputs)]
    return [*said_filled(findings, inputs, _typical), *blank_findings(place, inputs, _typical)]


def said_filled(
    findings: Iterable[Finding], inputs: Sequence[Column], filling: Callable[[Column], str]
) -> list[Finding]:
    amended = {}
    for column in inputs:
        done = f"Read as missing, and filled with {filling(column)}."
        for each in column.findings:
            amended[each] = replace(each, done=each.done.replace(READ_AS_MISSING, done))
    return [amended.get(each, each) for each in findings]


def blank_findings(
    place: Place, inputs: Sequence[Column], filling: Callable[[Column], str]
) -> Iterator[Finding]:
    for column in inputs:
        gaps = np.flatnonzero(np.isnan(column.values))
        if len(gaps) and len(gaps := gaps[~np.isin(place.rows[gaps], column.unread_rows)]):
            found = f"{quoted(column.name)} has no value in {count(len(gaps), 'row')}."
            done = f"The gaps were filled with {filling(column)}."
            yield Finding("blank", found, done, place.cells(gaps, column.position))


def _typical(column: Column) -> str:
    value = "the usual mix of categories" if column.kind == "category" else "the median"
    return f"{value} of the training rows"


def _unknown_pixels(place: Place, inputs: Sequence[Column]) -> list[Finding]:
    unknown = np.argwhere(np.isnan([column.values for column in inputs]).T).tolist()
    cells = tuple(place.cells([case], inputs[n].position)[0] for case, n in unknown[:MOST_CELLS])
    found = f"The pictures have {count(len(unknown), 'cell')} with a question mark."
    return [Finding("blank", found, "Read as unknown, and filled in.", cells)] if unknown else []


def no_target_findings(place: Place, targets: Sequence[Column], has: Mask) -> list[Finding]:
    if not len(lacking := np.flatnonzero(~has)):
        return []
    blank = [target for target in targets if np.isnan(target.values).any()]
    names = listing((quoted(target.name) for target in blank), "or")
    found = f"There is no value for {names} in {count(len(lacking), 'row')}."
    done = "Such rows were left out. To get predictions for them, copy them to a Predict sheet."
    cells = (
        place.cells(lacking, blank[0].position) if len(blank) == 1 else place.whole_rows(lacking)
    )
    return [Finding("no-target", found, done, cells)]


def rare_class_findings(place: Place, targets: Sequence[Column]) -> list[Finding]:
    findings = []
    for target in (target for target in targets if target.kind == "category"):
        classes = target.values.astype(int)
        if target.is_drawn and len(target.levels) == len(classes):  # an alphabet
            continue
        if len(alone := np.flatnonzero(np.bincount(classes)[classes] == 1)) and len(classes) > 8:
            names = listing(quoted(label_text(target.levels[n])) for n in classes[alone])
            found = f"In {quoted(target.name)}, there is only one case of {names}."
            done = "One case cannot be both learned and tested. Check the spelling, or add cases."
            cells = place.cells(alone, target.position)
            findings.append(Finding("rare-class", found, done, cells, serious=True))
    return findings


def duplicate_findings(place: Place, columns: Sequence[Column], equal: Integers) -> list[Finding]:
    """`equal` holds a number that cases share when their inputs are equal."""
    if equal.max() + 1 == len(equal):
        return []
    is_copy = np.ones(len(equal), bool)
    is_copy[np.unique(case_keys(columns), return_index=True)[1]] = False
    if not len(copies := np.flatnonzero(is_copy)):
        return []
    found = f"{count(len(copies), 'row is a copy', 'rows are copies')} of an earlier row."
    done = "Copies were kept, and stay on one side of the split."
    return [Finding("duplicate", found, done, place.whole_rows(copies))]
