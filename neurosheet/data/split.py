"""Which cases are kept out of training, so that the test score is one that can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Integers, Mask
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings, label_key
from neurosheet.core.words import count, quoted
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset, numbered
from neurosheet.data.keys import case_keys
from neurosheet.data.settings import SEED, SPLIT, TEST_SHARE, VALIDATION_SHARE
from neurosheet.data.table import Column, by_level
from neurosheet.data.unusable import role_named

USUAL_TEST_SHARE = 0.2
FEWEST_ROWS_TO_TEST = 20


@dataclass(frozen=True)
class Clues:
    """What the table says about which cases belong together."""

    same_inputs: Integers  # a number that cases share when their inputs are equal
    is_designed: bool
    identifier: Column | None
    split_column: Column | None
    dates: Sequence[Column]


@dataclass(frozen=True)
class Split:
    data: Dataset
    is_test: Mask
    method: str  # as the Split setting would name it
    findings: tuple[Finding, ...]


def split(
    inputs: tuple[Column, ...],
    targets: tuple[Column, ...],
    clues: Clues,
    settings: Settings,
    is_unseen: Mask | None,
) -> Split:
    """`is_unseen` marks the cases that the starting weights, if any, were not trained on."""
    cases = len(clues.same_inputs)
    classes = [target for target in targets if target.kind == "category"]
    if clues.is_designed:  # Every point of the design is needed, so its replicates are shared out.
        data = Dataset(inputs, targets, np.arange(cases), clues.same_inputs)
    else:
        strata = classes[0].values.astype(int) if classes else np.zeros(cases, int)
        data = Dataset(inputs, targets, clues.same_inputs, strata)

    column = clues.split_column
    if column is not None and (roles := roles_named_by(column, settings)) is not None:
        return _as_named(data, roles, column, settings, is_unseen)

    wanted = test_rows_wanted(cases, settings)
    data, method, findings = _arrange(data, clues, settings, wanted)
    rng = holding_out.random_stream(settings[SEED], holding_out.TEST)
    is_test = holding_out.hold_out(data, wanted, rng, is_unseen)
    if is_test.sum() < wanted / 2:
        cause = (
            "the starting weights were trained on the others"
            if is_unseen is not None and is_unseen.sum() < wanted
            else "cases that belong together stay on one side, and every class is needed to train"
        )
        found = (
            f"Only {count(int(is_test.sum()), 'row')} could be held out, not {wanted:,}: {cause}."
        )
        findings.append(Finding("few-test-rows", found, "Add rows for a firmer test score."))
    return Split(data, is_test, method, tuple(findings))


def test_rows_wanted(cases: int, settings: Settings) -> int:
    share = settings.get(TEST_SHARE, USUAL_TEST_SHARE if cases >= FEWEST_ROWS_TO_TEST else 0)
    return round(share * cases) if share * cases >= 1 else 0


def with_validation(training: Dataset, all_cases: int, settings: Settings) -> Dataset:
    """Mark the validation cases, if Validation share asks for some and no column names them."""
    share = settings.given(VALIDATION_SHARE)
    if share is None or training.validation is not None:
        return training
    wanted = max(round(share * all_cases), 1) if share else 0
    if wanted > len(training) - 2:
        message = f"Validation share is {share:g}, which leaves fewer than 2 rows to train on."
        raise settings.error(VALIDATION_SHARE, f"{message} Lower it, or lower Test share.")
    rng = holding_out.random_stream(settings[SEED], holding_out.VALIDATION)
    return replace(training, validation=holding_out.hold_out(training, wanted, rng))


def _arrange(
    data: Dataset, clues: Clues, settings: Settings, wanted: int
) -> tuple[Dataset, str, list[Finding]]:
    """Settle whether cases are held out at random, by group, or from the end."""
    if label_key(settings.get(SPLIT, "")) == "lastrows" and clues.split_column is None:
        return replace(data, times=np.arange(len(data))), "last rows", []
    grouping = clues.split_column or (None if SPLIT in settings else clues.identifier)
    if grouping is not None:
        found = f"Rows with the same {quoted(grouping.name)} belong together."
        done = "They stay on one side of the split, so the test is on ones never seen in training."
        grouped = replace(data, groups=_joined(data.groups, grouping))
        return grouped, grouping.name, [Finding("split", found, done)] if wanted else []
    for dates in () if SPLIT in settings else clues.dates:
        times = _order_in_time(dates)
        if times is not None and _can_test_on_latest(replace(data, times=times), wanted):
            found = f"The dates in {quoted(dates.name)} run in order."
            done = "The latest rows are the test rows. Set Split to random if time plays no part."
            return replace(data, times=times), "last rows", [Finding("split", found, done)]
    return data, "random", []


def _order_in_time(dates: Column) -> Integers | None:
    steps = np.diff(dates.values[~np.isnan(dates.values)])
    order = np.arange(len(dates.values))
    if (steps >= 0).all() and (steps > 0).sum() >= 4:
        return order
    return order[::-1] if (steps <= 0).all() and (steps < 0).sum() >= 4 else None


def _can_test_on_latest(data: Dataset, wanted: int) -> bool:
    """Not if that takes a whole class out of training, or if the latest rows are all copies."""
    is_test = holding_out.hold_out(data, wanted, np.random.default_rng(0))
    keeps_strata = bool(np.isin(data.strata[is_test], data.strata[~is_test]).all())
    return keeps_strata and is_test.sum() > wanted / 2


def _joined(groups: Integers, column: Column) -> Integers:
    """Groups that also keep together the cases with one value in the column."""
    is_blank = np.isnan(column.values)
    named = numbered(case_keys([column]))
    named[is_blank] = named.max() + 1 + np.arange(is_blank.sum())
    if groups.max() + 1 == len(groups):
        return named
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    cases = len(groups)
    links = coo_array((np.ones(cases), (groups, cases + named)), shape=(3 * cases, 3 * cases))
    joined: Integers = connected_components(links, directed=False)[1][groups]
    # Two patients may well have equal inputs. If that joins most cases, the column alone counts.
    return named if np.bincount(joined).max() > cases / 2 else joined


def roles_named_by(column: Column, settings: Settings) -> np.ndarray | None:
    """Each case's role, or None if the column names groups. A blank means training."""
    roles = list(map(role_named, column.levels))
    if not any(roles):
        return None
    if "" in roles:
        raise settings.error(
            SPLIT,
            f"The column {quoted(column.name)} has {quoted(column.levels[roles.index('')])} among "
            "its roles. Each of its cells should say train, validation or test.",
        )
    return by_level(column.values, roles, "train")


def _as_named(
    data: Dataset, roles: np.ndarray, column: Column, settings: Settings, is_unseen: Mask | None
) -> Split:
    if not (roles == "train").any():
        message = f"No row has the role train in the column {quoted(column.name)}. Mark some."
        raise settings.error(SPLIT, message)
    reason = f"the column {quoted(column.name)} names the rows"
    findings = settings.no_effect(TEST_SHARE, reason)
    if (is_validation := roles == "validation").any():
        data = replace(data, validation=is_validation)
        findings += settings.no_effect(VALIDATION_SHARE, reason)
    is_test = roles == "test"
    if is_unseen is not None and (seen := int((is_test & ~is_unseen).sum())):
        found = f"The starting weights were trained on {count(seen, 'row')} marked test."
        findings.append(Finding("few-test-rows", found, "They count as training rows.", (), True))
        is_test &= is_unseen
    if copies := int(np.isin(data.groups[is_test], data.groups[~is_test]).sum()):
        found = f"{count(copies, 'row')} marked test have the same inputs as a training row."
        done = "The roles were kept as marked, so the test score may flatter the network."
        findings.append(Finding("split", found, done, (), True))
    return Split(data, is_test, column.name, tuple(findings))
