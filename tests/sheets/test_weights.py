"""The Weights sheet: written, read back, edited, and trained on from."""

import datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurosheet
from neurosheet import NeurosheetError
from tests.books import curve, edit, find, make_book, patients, read, records, run_json

pytestmark = pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")


def awkward_table(target):
    table = {name: values.tolist() for name, values in patients().items()}
    table["age"][:4] = [None, -999, -999, -999]
    table["dose"][9] = 900.5
    return {
        "Layer 1": [n % 3 == 0 for n in range(80)],
        "Inputs": [["+1", "Signal", "a, b", 7][n % 4] for n in range(80)],
        "day": [datetime.date(2024, 1, 1) + datetime.timedelta(n * 37 % 80) for n in range(80)],
        **table,
        "y": {"number": curve(80)["y"], "flag": np.arange(80) % 2, "text": table["ward"][::-1]}[
            target
        ],
    }


@settings(max_examples=10)
@given(
    target=st.sampled_from(["number", "flag", "text"]),
    hidden_layers=st.lists(st.integers(1, 5), max_size=2),
    activations=st.sampled_from(["sigmoid", "tanh(1.7159, 2/3)", "relu", "linear(0.7)"]),
    scaling=st.sampled_from(["min-max", "min-max(0, 1)", "standard", "unit length"]),
    bias=st.booleans(),
    committee=st.integers(1, 3),
)
def test_a_model_read_back_predicts_bit_for_bit(tmp_path, target, **keywords):
    table = awkward_table(target)
    book = make_book(tmp_path / "a.xlsx", table, {"Epochs": 3, "Method": "adam"})
    trained, loaded = neurosheet.train(book, **keywords), neurosheet.load(book)
    assert loaded.encoding == trained.encoding
    assert loaded.margins == trained.margins
    assert np.array_equal(loaded.trained_on, trained.trained_on)
    answer = "probabilities" if trained.classes else "predict"
    assert np.array_equal(getattr(loaded, answer)(table), getattr(trained, answer)(table))


@pytest.fixture
def book(tmp_path):
    book = make_book(tmp_path / "a.xlsx")
    neurosheet.train(book)
    return book


def first_weight(book):
    return find(book, "Weights", "Neuron 1.1").offset(column=2).coordinate


def test_equal_runs_give_equal_sheets(book, tmp_path):
    neurosheet.train(make_book(tmp_path / "b.xlsx"))
    assert read(book, "Weights") == read(tmp_path / "b.xlsx", "Weights")


def test_weights_alone_are_enough(book, tmp_path):
    alone = make_book(tmp_path / "b.xlsx", config=None, Weights=read(book, "Weights"))
    expected = neurosheet.load(book).predict(curve())
    np.testing.assert_allclose(neurosheet.load(alone).predict(curve()), expected, rtol=1e-12)


def test_going_on_equals_one_longer_run(book, tmp_path):
    longer = neurosheet.train(make_book(tmp_path / "b.xlsx"), epochs=120)
    resumed = neurosheet.train(book, start_from="weights")
    assert np.array_equal(resumed.members[0].network.weights, longer.members[0].network.weights)


def test_an_edit_by_hand_is_used(book):
    edit(book, "Weights", **{first_weight(book): 0.75}, P20="my note")
    model = neurosheet.train(book, start_from="weights", learning_rate=1e-12, epochs=1)
    assert model.members[0].network.matrices[0][0, 0, 1] == pytest.approx(0.75)


def test_rows_already_trained_on_never_become_test_rows(book):
    def rows(role):
        return {case["Row"] for case in records(book, "Predictions") if case["Role"] == role}

    trained = rows("train")
    workbook = openpyxl.load_workbook(book)
    for row in zip(*curve(40, seed=5).values(), strict=True):
        workbook["Data"].append(row)
    workbook.save(book)
    neurosheet.train(book, start_from="weights", seed=9)
    assert len(rows("test")) == 20
    assert not rows("test") & trained


@pytest.mark.parametrize("value", [None, "big"])
def test_a_spoilt_weight_is_named(book, value):
    cell = first_weight(book)
    edit(book, "Weights", **{cell: value})
    with pytest.raises(NeurosheetError, match=f"Weights!{cell}: .*Enter a number"):
        neurosheet.load(book)


def test_a_later_format_asks_for_an_upgrade(book):
    edit(
        book, "Weights", **{find(book, "Weights", "Format version").offset(column=1).coordinate: 99}
    )
    with pytest.raises(NeurosheetError, match="Upgrade"):
        neurosheet.load(book)


@pytest.mark.parametrize("change", ["Hidden layers=9", "Inputs=a", "Activations=relu"])
def test_going_on_with_another_network_is_refused(book, change):
    report = run_json("train", book, "--set", "Start from=weights", "--set", change)
    assert "Start from to random" in report["error"]
