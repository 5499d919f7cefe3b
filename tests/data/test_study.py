"""Splits, conflicts, leaks and scaling."""

import datetime
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from neurosheet import NeurosheetError
from neurosheet.core.setting import settings_from
from neurosheet.data import holding_out
from neurosheet.data.conflicts import near_inputs, same_inputs
from neurosheet.data.reading import read_table, table_from_python
from neurosheet.data.roles import assign_roles
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import DATA_SETTINGS, Scaling
from neurosheet.data.study import prepare
from neurosheet.data.table import Column
from tests.books import curve, patients


def study_of(columns, **keywords):
    settings = settings_from(DATA_SETTINGS, **keywords)
    table = read_table(table_from_python(columns), settings)
    return prepare(table, assign_roles(table, settings), settings)


def found(study, kind):
    return [finding for finding in study.findings if finding.kind == kind]


def on_both_sides(values, study):
    values = np.asarray(values)
    return set(values[study.is_test]) & set(values[~study.is_test])


@given(st.lists(st.integers(2, 40), min_size=2, max_size=5), st.integers(0, 99))
def test_each_class_gives_its_share_of_the_test_rows(sizes, seed):
    classes = np.repeat(list("abcde")[: len(sizes)], sizes)
    x = np.random.default_rng(0).normal(size=len(classes))
    study = study_of({"x": x, "kind": classes}, seed=seed, test_share=0.25)
    assert study.is_test.sum() == round(len(classes) / 4)
    for name, size in zip("abcde", sizes, strict=False):
        assert abs(study.is_test[classes == name].sum() - size / 4) < 1.5


def test_the_seed_fixes_the_split():
    first, again, other = (study_of(curve(), seed=seed).is_test for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_copies_stay_on_one_side():
    table = {name: np.tile(values, 3) for name, values in curve(40).items()}
    study = study_of(table)
    assert study.is_test.sum() == 24
    assert not on_both_sides(table["a"], study)
    assert "80 rows are copies" in found(study, "duplicate")[0].found


def test_the_rows_of_one_patient_stay_on_one_side_and_in_one_fold():
    ids = np.random.default_rng(0).permutation(np.repeat([f"P{n:03}" for n in range(30)], 4))
    study = study_of({"Patient ID": ids, **curve(120)})
    assert study.is_test.sum() == 24
    assert not on_both_sides(ids, study)
    folds = holding_out.folds(study.training, 4, np.random.default_rng(0))
    assert sorted(np.concatenate(folds)) == list(range(96))
    in_folds = [set(ids[~study.is_test][fold]) for fold in folds]
    assert not any(first & second for first, second in combinations(in_folds, 2))


def test_a_designed_experiment_is_split_within_its_points():
    dose = np.repeat([0.0, 5, 10, 20, 40], 10)
    study = study_of({"dose": dose, "y": dose + np.random.default_rng(0).normal(size=50)})
    assert [study.is_test[dose == each].sum() for each in set(dose)] == [2] * 5
    assert found(study, "noise")
    assert not found(study, "conflict")


@pytest.mark.parametrize("step", [1, -1])
def test_dates_in_order_put_the_latest_rows_in_the_test(step):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(n) for n in range(60)][::step]
    assert study_of({"day": days, **curve()}).is_test[::step].tolist() == [False] * 48 + [True] * 12


@pytest.mark.parametrize(
    "words", [("Train", "validation", "TEST"), ("Training set", "dev set", "Hold-out set")]
)
def test_a_column_can_name_the_roles(words):
    roles = np.repeat(words, [40, 5, 15])
    assert found(study_of({"set": roles, **curve()}), "role-column")
    study = study_of({"set": roles, **curve()}, split="set", test_share=0.5)
    assert study.is_test.tolist() == [False] * 45 + [True] * 15
    assert study.training.validation.sum() == 5
    assert found(study, "no-effect")


def test_a_few_rows_train_whole():
    assert not study_of({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]}).is_test.any()


def conflicting(offset=0.0):
    table = curve(40)
    for name in "ab":
        table[name][[17, 30]] = table[name][5] + offset, table[name][5] - offset
    table["y"][[5, 17, 30]] = 60, 63, 69
    return table


def test_conflicts_are_listed_with_their_cells_and_the_least_error():
    study = study_of(conflicting())
    assert found(study, "conflict")[0].cells == ("A7:C7", "A19:C19", "A32:C32")
    assert f"{np.sqrt((16 + 1 + 25) / 40):.3g}" in found(study, "least-error")[0].found


def test_the_radius_finds_near_conflicts():
    assert not found(study_of(conflicting(0.004)), "conflict")
    assert len(found(study_of(conflicting(0.004), conflict_radius=0.001), "conflict")[0].cells) == 3


def test_conflicts_can_be_dropped_or_merged():
    assert len(study_of(conflicting(), conflicts="drop", test_share=0).training) == 37
    merged = study_of(conflicting(), conflicts="merge", test_share=0).training
    assert (len(merged), merged.targets[0].values[5]) == (38, 64)


def test_merged_classes_take_the_commonest():
    table = {"x": [1, 1, 1, 2, 3], "y": ["b", "a", "b", "a", "a"]}
    assert study_of(table, conflicts="merge").training.targets[0].values.tolist() == [1, 0, 0]


@pytest.mark.parametrize("action", ["drop", "merge"])
def test_test_rows_are_never_dropped(action):
    table = conflicting()
    seed = next(seed for seed in range(99) if study_of(table, seed=seed).is_test[5])
    study = study_of(table, seed=seed, conflicts=action)
    assert (study.is_test == study_of(table, seed=seed).is_test).all()
    assert study.data.targets[0].values[[5, 17, 30]].tolist() == [60, 63, 69]


@given(st.integers(0, 99), st.floats(0.01, 0.5))
def test_near_groups_agree_with_comparing_every_pair(seed, radius):
    points = np.random.default_rng(seed).uniform(size=(40, 2))
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    columns = [Column(str(n), n, "number", points[:, n].copy()) for n in range(2)]
    groups = near_inputs(columns, same_inputs(columns), radius)
    distances = np.abs(points[:, None] - points).max(axis=2)
    assert distances[groups[:, None] == groups].max() <= 2 * radius + 1e-9
    alone = np.bincount(groups)[groups] == 1
    assert (distances[np.ix_(alone, alone)] + np.eye(alone.sum()) > radius).all()


def test_gaps_are_reported():
    table = curve()
    table["a"][3] = table["y"][8] = np.nan
    study = study_of(table)
    assert study.row_counts["used"] == 59
    assert (found(study, "blank")[0].cells, found(study, "no-target")[0].cells) == (
        ("A5",),
        ("C10",),
    )


def test_an_input_that_gives_the_target_away_is_named():
    table = patients(200)
    assert not found(study_of(table), "leak")
    code = np.where(table["outcome"] == "ill", 7.0, 3.0) + np.arange(200) % 2
    assert '"code"' in found(study_of({"code": code, **table}), "leak")[0].found
    table = curve(200)
    assert not found(study_of(table), "leak")
    assert '"psi"' in found(study_of({"psi": table["y"] * 145, **table}), "leak")[0].found


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"x": [1, 2, 3], "y": [1.5, None, None]}, "one row|same|one value|constant"),
        ({"x": [1.5, 2, 3], "y": [1e-200, 2e-200, 7e-200]}, "too small"),
        ({"x": [1.5, 2, 1e200], "y": [1.5, 2, 7]}, "too large"),
    ],
)
def test_refusals(table, words):
    with pytest.raises(NeurosheetError, match=words):
        study_of(table, targets="y")


@pytest.mark.parametrize(
    ("scaling", "peer"),
    [
        (Scaling("min-max"), MinMaxScaler((-1, 1))),
        (Scaling("min-max", 0, 2), MinMaxScaler((0, 2))),
        (Scaling("standard"), StandardScaler()),
    ],
)
def test_scaling_is_fitted_on_the_training_rows_as_scikit_learn_fits_it(scaling, peer):
    table = curve()
    study, x = study_of(table), np.column_stack([table["a"], table["b"]])
    encoding = fit_encoding(study.training, scaling, (0.1, 0.9), (0, 1))
    expected = peer.fit(x[~study.is_test]).transform(x)
    np.testing.assert_allclose(encoding.encode_inputs(study.data.inputs), expected, atol=1e-12)
    targets = encoding.encode_targets(study.training.targets)
    assert (targets.min(), targets.max()) == pytest.approx((0.1, 0.9))
    np.testing.assert_allclose(encoding.decode(targets)[0], table["y"][~study.is_test])


def test_a_lone_far_value_does_not_flatten_its_column():
    table = curve()
    table["a"][7] = 1200
    study = study_of(table, test_share=0)
    signals = fit_encoding(study.training, Scaling("min-max"), None, (0, 1)).encode_inputs(
        study.data.inputs
    )
    assert np.ptp(np.delete(signals[:, 0], 7)) == pytest.approx(2)
    assert signals[7, 0] == pytest.approx(2)
    assert found(study, "far-value")[0].cells == ("A9",)


def test_a_wide_radius_does_not_make_a_designed_experiment():
    study = study_of(curve(), conflict_radius=0.4)
    assert not found(study, "noise")
    assert "nearly the same inputs" in found(study, "conflict")[0].found
    assert "gives each group one answer" in found(study, "least-error")[0].found


def test_one_slip_in_a_repeated_truth_table_is_listed_as_a_conflict():
    a, b = np.tile([0, 0, 1, 1], 10), np.tile([0, 1, 0, 1], 10)
    y = a ^ b
    y[-1] = 1
    (conflict,) = found(study_of({"a": a, "b": b, "y": y}), "conflict")
    assert conflict.found.startswith("10 rows")


def test_conflicts_are_listed_worst_first():
    a = np.r_[np.repeat(np.arange(30), 2), np.arange(30, 90)]
    y = np.r_[np.ravel([[0, 1 + n] for n in range(30)]), np.arange(60)]
    groups = found(study_of({"a": a, "y": y}), "conflict")
    assert [each.found[-8:] for each in groups[:10]] == [f"0 or {n}." for n in range(30, 20, -1)]
    cells = [cell for each in groups for cell in each.cells]
    assert sorted(cells) == sorted(f"A{row}:B{row}" for row in range(2, 62))


def test_a_cell_that_was_read_as_missing_is_reported_once():
    table = curve(40)
    table["a"] = ["not done", None, "1..2", *table["a"][3:]]
    findings = study_of(table).findings
    assert {each.kind: each.cells for each in findings} == {
        "gap-word": ("A2",),
        "blank": ("A3",),
        "typo": ("A4",),
    }
    assert all("filled with the median" in each.done for each in findings)
