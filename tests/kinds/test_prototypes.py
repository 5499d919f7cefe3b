import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import neurosheet
from neurosheet.core.errors import NeurosheetError
from neurosheet.engine.networks.competition import prototypes_of
from neurosheet.engine.training import Observer
from tests.books import curve, job_for, patients

KINDS = ("kohonen", "lvq", "rbf")


def blobs(cases=150, seed=0):
    rng = np.random.default_rng(seed)
    blob = np.arange(cases) % 3
    a, b = (np.array([[0, 0], [10, 0], [5, 9]])[blob] + rng.normal(size=(cases, 2))).T
    return {"a": a, "b": 100 * b, "blob": np.array(list("pqr"))[blob]}


@pytest.mark.parametrize("kind", ["lvq", "rbf"])
def test_breast_cancer(kind):
    if not (folder := os.environ.get("NEUROSHEET_REFERENCE_DATA")):
        pytest.skip("needs the reference data")
    table = pd.read_csv(Path(folder, "tables", "breast_cancer.csv"))
    assert neurosheet.fit(table, network=kind).report["test"]["accuracy"] > 0.92


@pytest.mark.parametrize("batch_size", ["auto", 1, 16])
def test_winner_takes_all_finds_the_groups(batch_size):
    table = blobs()
    settings = {"map_size": 3, "radius": 0, "targets": "blob", "batch_size": batch_size}
    units = neurosheet.fit(table, network="kohonen", **settings).predict(table)
    assert set(units) == {1, 2, 3}
    assert len(set(zip(units, table["blob"], strict=True))) == 3


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_fixes_the_result(kind):
    fits = (neurosheet.fit(patients(), network=kind, batch_size=20, seed=n) for n in (1, 1, 2))
    first, again, other = (model.fingerprint for model in fits)
    assert first == again != other


def test_lvq_finds_that_a_class_needs_several_prototypes():
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, 600))
    model = neurosheet.fit({"a": a, "b": b, "y": np.where(a * b > 0, "p", "q")}, network="lvq")
    assert model.report["test"]["accuracy"] > 0.9


def test_rbf_intervals_hold_nine_in_ten():
    model, new = neurosheet.fit(curve(400, noise=1), network="rbf"), curve(2_000, 1, noise=1)
    low, high = model.interval(new)
    assert 0.86 < np.mean((low <= new["y"]) & (new["y"] <= high)) < 0.94
    assert np.std(model.predict(new) - new["y"]) < 1.1


def test_rbf_probabilities_are_calibrated():
    model, new = neurosheet.fit(patients(800), network="rbf"), patients(3_000, 1)
    sureness, right = model.probabilities(new).max(axis=1), model.predict(new) == new["outcome"]
    assert abs(sureness.mean() - right.mean()) < 0.04


def test_rbf_learns_a_truth_table():
    table = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]}
    assert list(neurosheet.fit(table, network="rbf").predict(table)) == table["y"]


def test_given_sizes_are_obeyed():
    rbf = neurosheet.fit(curve(), network="rbf", centres=7, width=0.5, ridge=1e9)
    hidden, output = rbf.members[0].network.matrices
    assert list(hidden[0, :, 0]) == [2] * 7
    assert np.abs(output[0, :, 1:]).max() < 1e-8
    lvq = neurosheet.fit(patients(), network="lvq", prototypes=5)
    assert len(prototypes_of(lvq.members[0].network)) == 10


def test_validation_rows_shape_nothing_in_an_rbf_network():
    table = curve(100) | {"role": np.resize(["train", "train", "validation", "test"], 100)}
    moved = table | {"a": np.where(table["role"] == "validation", 5.0, table["a"])}
    settings = {"targets": "y", "split": "role", "scaling": "none", "width": 50, "ridge": 0.01}
    first, second = (
        neurosheet.fit(each, network="rbf", centres=6, **settings) for each in (table, moved)
    )
    np.testing.assert_array_equal(first.predict(table), second.predict(table))


@pytest.mark.parametrize("kind", KINDS)
def test_stop_leaves_a_model(kind):
    class Stopping(Observer):
        def wants_stop(self):
            return True

    result = job_for(patients(), network=kind, epochs=1_000_000).run(Stopping())
    assert (result.stop_reason, result.fitted.history.epochs) == ("interrupted", 1)
    assert len(result.model.predict(patients(5))) == 5


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"network": "lvq"}, 'predicts classes, but "y" is a number'),
        ({"network": "lvq", "targets": ["b", "y"]}, "has one target"),
        ({"network": "kohonen", "map_size": "100 x 100"}, "2 to 1,000 units"),
        ({"network": "kohonen", "map_size": "2 x 2 x 2"}, "rows x columns"),
        ({"network": "kohonen", "learning_rate": 2}, "1 or less"),
        ({"network": "rbf", "centres": 500}, "only 48 rows"),
    ],
)
def test_refusals(settings, words):
    with pytest.raises(NeurosheetError, match=words):
        neurosheet.fit(curve(), **settings)


def test_the_few_steps_of_a_large_table_come_nearly_as_close_as_many():
    rows = np.random.default_rng(0).gamma(2, size=(10_000, 4))
    usual, long = (neurosheet.fit(rows, network="kohonen", epochs=n).report for n in ("auto", 100))
    assert usual["epochs"] <= 20
    assert usual["quantization_error"] < 1.02 * long["quantization_error"]


def test_a_wider_final_radius_trades_closeness_for_order():
    rows = np.random.default_rng(0).normal(size=(300, 5))
    close, smooth = (
        neurosheet.fit(rows, network="kohonen", **more).report for more in ({}, {"final_radius": 1})
    )
    assert smooth["topographic_error"] < close["topographic_error"] / 2
    assert smooth["quantization_error"] > close["quantization_error"]
    (check,) = neurosheet.fit(rows, network="kohonen", radius=0, final_radius=1).report["checks"]
    assert check["kind"] == "no-effect"
