"""Inputs that give the target away, such as a diagnosis code beside the diagnosis."""

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.core.findings import Finding
from neurosheet.core.words import quoted
from neurosheet.data.dataset import Dataset
from neurosheet.data.keys import case_keys
from neurosheet.data.table import Column, Place

_FEWEST_CASES = 30
_MOST_CASES = 5_000
_FEW_VALUES = 50


def leak_findings(data: Dataset, place: Place) -> list[Finding]:
    if len(data.inputs) < 2:  # A lone input is meant to tell the target.
        return []
    if data.inputs[0].is_drawn:  # One cell may well tell two pictures apart.
        return []
    # Shuffled, so that neighbours with equal inputs are not alike merely because rows were sorted.
    shuffled = data.take(np.random.default_rng(0).permutation(len(data))[:_MOST_CASES])
    sample = _one_of_each(shuffled, case_keys(shuffled.inputs))
    # A patient's age tells the patient, so a leak must also show, roughly, in one row a patient.
    by_group = _one_of_each(shuffled, shuffled.groups)
    findings = []
    for target, group_target in zip(sample.targets, by_group.targets, strict=True):
        for column, group_column in zip(sample.inputs, by_group.inputs, strict=True):
            share = _given_away(column, target)
            if share and _given_away(group_column, group_target, slack=2.5):
                found = (
                    f"{quoted(column.name)} alone gives {min(share, 0.999):.1%} of "
                    f"{quoted(target.name)}, so it may leak the answer."
                )
                done = (
                    "It was used. If it is not known until the target is, leave it out of Inputs: "
                    "until then the scores are too good to be true."
                )
                findings.append(
                    Finding("leak", found, done, place.whole_column(column.position), True)
                )
    return findings


def _one_of_each(data: Dataset, keys: Integers) -> Dataset:
    _, firsts = np.unique(keys, return_index=True)
    return data.take(np.sort(firsts)) if len(firsts) >= _FEWEST_CASES else data


def _given_away(column: Column, target: Column, slack: float = 1) -> float:
    """The share of the target that the column tells, if it is suspiciously high; else 0."""
    x, y = column.values, target.values
    if column.kind == "category":  # Here a blank can be the giveaway: a date of death, say.
        x = np.nan_to_num(x, nan=-1)
    elif (is_gap := np.isnan(x)).any():
        x, y = x[~is_gap], y[~is_gap]
    if len(x) < max(_FEWEST_CASES, len(column.values) / 2):
        return 0
    order = x.argsort(kind="stable")
    x, y = x[order], y[order]
    if x[0] == x[-1] or (y == y[0]).all():
        return 0
    if target.kind != "category":
        explained = _explained_variance(x, y, is_ordered=column.kind != "category")
        return explained if explained >= 1 - slack * 0.003 else 0
    wrong = _share_wrong(x, y)
    wrong_by_guessing = 1 - np.bincount(y.astype(int)).max() / len(y)
    return 1 - wrong if wrong <= slack * min(0.02, wrong_by_guessing / 10) else 0


def _explained_variance(x: Floats, y: Floats, is_ordered: bool) -> float:
    """The share of y's variance that x explains. The cases are in order of x."""
    x, y = (x - x.sum() / len(x)) / (x[-1] - x[0]), y - y.sum() / len(y)
    y /= np.abs(y).max()
    steps, is_tie = y[1:] - y[:-1], x[1:] == x[:-1]
    steps = steps[is_tie] if np.count_nonzero(is_tie) > len(steps) / 2 else steps
    # Between neighbours in x, the mean squared step of y is twice the variance that x leaves.
    by_neighbours = 1 - (steps @ steps / len(steps)) / (2 * (y @ y) / len(y))
    by_line = (x @ y) ** 2 / ((x @ x) * (y @ y)) if is_ordered else 0
    return float(max(by_neighbours, by_line))


def _share_wrong(x: Floats, y: Floats) -> float:
    """How often the best rule on x alone would give the wrong class. x is in order."""
    values, classes = np.cumsum(np.diff(x, prepend=x[0]) > 0), y.astype(int)
    if values.max() < min(_FEW_VALUES, len(x) / 5):
        votes = np.zeros((values.max() + 1, classes.max() + 1))
        np.add.at(votes, (values, classes), 1)
        return float(1 - votes.max(axis=1).sum() / len(x))
    # One odd case differs from the neighbours on both sides. A border between classes is no error.
    changes = np.count_nonzero(np.diff(classes))
    return float(max(changes - classes.max(), 0) / 2 / len(x))
