"""Conflicts: cases whose inputs are the same while their targets disagree.

A network gives one answer for one set of inputs, so conflicts put a floor under its error.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.findings import Finding
from neurosheet.core.words import count, figure, listing
from neurosheet.data.dataset import Dataset, numbered
from neurosheet.data.encoding import label_text
from neurosheet.data.keys import case_keys
from neurosheet.data.nearness import leaders
from neurosheet.data.table import Column, Place, present_values

_MOST_GROUPS_LISTED = 200
_WHAT_WAS_DONE = {
    "keep": "They were kept.",
    "drop": "Those that are not test rows were dropped.",
    "merge": "Those that are not test rows were merged into one row for each group.",
}


@dataclass(frozen=True)
class Conflicts:
    groups: Integers  # a number that cases share when their inputs are the same
    targets: tuple[Column, ...]
    are_equal: bool = True  # False if some groups are only within Conflict radius

    @property
    def in_conflict(self) -> Mask:
        """For each case: whether another of its group has a different target."""
        _, first_case, groups = np.unique(self.groups, return_index=True, return_inverse=True)
        answers = case_keys(self.targets)
        differs = answers != answers[first_case][groups]
        return (np.bincount(groups, differs) > 0)[groups]

    @property
    def is_designed(self) -> bool:
        """Whether this is a designed experiment: a few sets of inputs, each tried several times."""
        sizes = np.bincount(self.groups)
        if len(sizes) > 100 or (sizes[self.groups] > 1).mean() < 0.9:
            return False
        # True replicates scatter. Rows that were merely pasted twice do not, and those are copies,
        # unless there are so few points (a truth table) that none can be spared.
        return len(sizes) <= 8 or bool(self.in_conflict.mean() >= 0.5)

    def findings(self, place: Place, action: str) -> list[Finding]:
        in_conflict = self.in_conflict
        if not in_conflict.any():
            return []
        cases = np.flatnonzero(in_conflict)
        groups = self.groups[cases]
        cases = cases[np.lexsort((groups, -self._disagreement()[groups]))]
        starts = np.flatnonzero(np.diff(self.groups[cases], prepend=-1))
        who = "No network" if self.are_equal else "No network that gives each group one answer"
        floor = f"{who} can do better on these data than {self._best_scores()}."
        # Where most repeats agree, the few that do not are more likely mistakes than scatter.
        if self.are_equal and self.is_designed and in_conflict.mean() >= 0.5:
            found = (
                f"This looks like a designed experiment: {self.groups.max() + 1} sets of inputs, "
                f"each repeated. The scatter between repeats is noise. {floor}"
            )
            done = "The repeats of each set were shared between training and test rows."
            if action != "keep":
                done += f" {_WHAT_WAS_DONE[action]}"
            return [Finding("noise", found, done)]
        found = (
            f"{count(len(cases), 'row')} in {count(len(starts), 'group')} have {self._alike} "
            f"inputs as another row, but a different target. {floor}"
        )
        done = _WHAT_WAS_DONE[action]
        if len(starts) > _MOST_GROUPS_LISTED:
            done += f" The worst {_MOST_GROUPS_LISTED} groups are listed."
        listed = np.split(cases, starts[1 : _MOST_GROUPS_LISTED + 1])[:_MOST_GROUPS_LISTED]
        return [
            Finding("least-error", found, done),
            *(self._group_finding(group, place, action) for group in listed),
        ]

    def _disagreement(self) -> Floats:
        """For each group: the share of the least error that is due to it, summed over targets."""
        shares = np.zeros(self.groups.max() + 1)
        for target in self.targets:
            gaps = _consensus(target, self.groups)[self.groups] - target.values
            errors = np.bincount(self.groups, gaps != 0 if target.kind == "category" else gaps**2)
            shares += errors / (errors.sum() or 1)
        return shares

    @property
    def _alike(self) -> str:
        return "the same" if self.are_equal else "nearly the same"

    def _group_finding(self, cases: Integers, place: Place, action: str) -> Finding:
        answers = "; ".join(
            f"{target.name} is {listing(_distinct(target, cases), 'or', most=6)}"
            for target in self.targets
        )
        found = f"{count(len(cases), 'row')} have {self._alike} inputs, but {answers}."
        return Finding("conflict", found, _WHAT_WAS_DONE[action], place.whole_rows(cases))

    def _best_scores(self) -> str:
        scores = []
        for target in self.targets:
            best = _consensus(target, self.groups)[self.groups]
            if target.kind == "category":
                scores.append(f"{(best == target.values).mean():.1%} right for {target.name}")
            else:
                rmse = np.sqrt(np.mean((best - target.values) ** 2))
                scores.append(f"a typical error (RMSE) of {figure(rmse)} in {target.name}")
        return listing(scores)


def same_inputs(inputs: Sequence[Column]) -> Integers:
    """A number that cases share when all their inputs are equal."""
    return numbered(case_keys(inputs))


def near_inputs(inputs: Sequence[Column], equal: Integers, radius: float) -> Integers:
    """Merge groups of `equal` inputs that are within `radius` of one another.

    Going down the table, each case that is not yet in a group gathers the free cases around it.
    So a group is never wider than twice the radius, however densely the cases lie.
    """
    _, first_case = np.unique(equal, return_index=True)
    points = np.column_stack([_in_shares_of_range(column)[first_case] for column in inputs])
    return numbered(leaders(points, radius * (1 + 1e-9))[equal])


def resolve(data: Dataset, groups: Integers, action: str) -> tuple[Dataset, Integers]:
    """The cases to train on, and for each case of `data` which of them it became: -1 if dropped."""
    everyone = np.arange(len(data))
    if action == "keep":
        return data, everyone
    in_conflict = Conflicts(groups, data.targets).in_conflict
    if action == "drop":
        return data.take(~in_conflict), np.where(in_conflict, -1, np.cumsum(~in_conflict) - 1)
    became = numbered(np.where(in_conflict, groups, -1 - everyone))
    merged = data.take(np.unique(became, return_index=True)[1])
    inputs, targets = (
        tuple(replace(column, values=_consensus(column, became)) for column in columns)
        for columns in (data.inputs, data.targets)
    )
    return replace(merged, inputs=inputs, targets=targets), became


def _consensus(column: Column, groups: Integers) -> Floats:
    """Each group's mean, or its commonest category. A group's cases are all blank, or none is."""
    if column.kind != "category":
        return np.bincount(groups, column.values) / np.bincount(groups)
    choices = len(column.levels) + 1  # the last stands for a blank
    levels = np.nan_to_num(column.values, nan=choices - 1).astype(int)
    pairs, votes = np.unique(groups * choices + levels, return_counts=True)
    by_votes = pairs[np.lexsort((-votes, pairs // choices))]
    winners = by_votes[np.diff(by_votes // choices, prepend=-1) > 0] % choices
    return np.where(winners == choices - 1, np.nan, winners)


def _in_shares_of_range(column: Column) -> Floats:
    """Different categories, and a blank beside a value, come out further apart than any radius."""
    known = present_values(column)
    if column.kind == "category" or not len(known):
        return np.nan_to_num(column.values, nan=-2)
    shares: Floats = (column.values - known.min()) / (np.ptp(known) or 1)
    return np.nan_to_num(shares, nan=-2)


def _distinct(target: Column, cases: Integers) -> list[str]:
    values = sorted(set(target.values[cases].tolist()))
    if target.kind == "category":
        return [label_text(target.levels[int(value)]) for value in values]
    return [f"{value:.8g}" for value in values]
