import numpy as np
import pytest

import neurosheet
from neurosheet.core import limits
from neurosheet.core.errors import NeurosheetError
from tests.books import edit, find, make_book, records, run, run_json, text_of

BITS = np.random.default_rng(1).integers(0, 2, (3, 40))
BITS[:, :2] = 1, 0  # two constant columns
NAMES = ["ash", "birch", "cedar"]
HEADERS = [f"n{n}" for n in range(40)]
PAIRS = [(0, 1), (-1, 1), ("no", "yes"), (".", "X"), (False, True), (None, "x"), (None, 1)]
PAIRS += [("cold", "hot"), ("-", "+"), (1, 2)]


def written(off, on):
    return np.array([off, on], object)[BITS]


def table(rows, names=NAMES):
    return {"who": names, **dict(zip(HEADERS, np.asarray(rows).T.tolist(), strict=True))}


def damaged(off, on):
    probes = written(off, on)
    probes[:, 3:6] = written(on, off)[:, 3:6]
    probes[:, 10:14], probes[:, 14:16] = "?", None
    return probes


def hopfield_book(path, off=0, on=1, **config):
    probes = [["Name", *HEADERS], *(["torn", *row] for row in damaged(off, on).tolist())]
    config = {"Network": "hopfield", **config}
    return make_book(path / "m.xlsx", table(written(off, on)), config, Predict=probes)


@pytest.mark.parametrize("network", ["hopfield", "hebb"])
@pytest.mark.parametrize(("off", "on"), PAIRS)
def test_recall_is_in_the_users_own_values(network, off, on):
    model = neurosheet.fit(table(written(off, on)), network=network)
    assert model.inputs == HEADERS
    assert repr(model.predict(damaged(off, on)).tolist()) == repr(written(off, on).tolist())


@pytest.mark.parametrize(("off", "on"), PAIRS[:7])
def test_a_workbook_recalls_and_loads(tmp_path, off, on):
    book = hopfield_book(tmp_path, off, on)
    trained, loaded = neurosheet.train(book), neurosheet.load(book)
    assert loaded.fingerprint == trained.fingerprint
    assert loaded.encoding == trained.encoding
    assert loaded.predict(damaged(off, on)).tolist() == written(off, on).tolist()
    assert run("predict", book).exit_code == 0
    rows = records(book, "Predictions")
    assert [row["Recalled pattern"] for row in rows] == NAMES * 2
    assert [row["Name"] for row in rows] == NAMES + ["torn"] * 3
    assert [[row[f"Predicted {each}"] for each in HEADERS] for row in rows[3:]] == written(
        off, on
    ).tolist()


def test_weights_are_plain_counts_and_edits_count(tmp_path):
    book = hopfield_book(tmp_path)
    neurosheet.train(book)
    signs = 2 * BITS - 1
    weights = neurosheet.load(book).members[0].network.matrices[0][0, :, 1:]
    assert weights.tolist() == (signs.T @ signs - 3 * np.eye(40)).tolist()
    cell = f"B{find(book, 'Weights', 'Recall').row}"
    edit(book, "Weights", **{cell: "All at once"})
    assert neurosheet.load(book).memory.recall == "all at once"
    edit(book, "Weights", **{cell: "sideways"})
    with pytest.raises(NeurosheetError, match=f"Weights!{cell}"):
        neurosheet.load(book)


def test_inverses_and_blends_are_named(tmp_path):
    blend = (BITS.sum(axis=0) >= 2).astype(int)
    probes = [HEADERS, (1 - BITS[1]).tolist(), blend.tolist()]
    book = make_book(tmp_path / "m.xlsx", table(BITS), {"Network": "hopfield"}, Predict=probes)
    neurosheet.train(book)
    inverse, spurious = (row["Recalled pattern"] for row in records(book, "Predictions")[3:])
    assert (inverse, spurious[:8]) == ("inverse of birch", "spurious")


def test_a_third_value_is_named():
    rows = written(0, 1)
    model = neurosheet.fit(table(rows), network="hopfield")
    rows[1, 4] = 7
    with pytest.raises(NeurosheetError, match=r'F3: "n4" is "7".*two values'):
        neurosheet.fit(table(rows), network="hopfield")
    with pytest.raises(NeurosheetError, match=r'E3: "n4" is "7"'):
        model.predict(rows)


@pytest.mark.parametrize("rows", [[[1, 0, 1, 1]], [[1, 1, 1, 1]], [["X", ".", "X", "X"]] * 2])
def test_one_pattern_and_copies_are_stored(rows):
    model = neurosheet.fit(rows, network="hopfield")
    assert model.report["rows"]["used"] == len(rows)
    assert model.predict(rows).tolist() == rows


def test_overload_is_explained(tmp_path):
    rows = np.random.default_rng(0).integers(0, 2, (20, 40))
    book = make_book(tmp_path / "m.xlsx", table(rows, list(range(20))), {"Network": "hopfield"})
    assert run_json("train", book, "--set", "Targets=who")["stable"] < 20
    assert "overloaded" in text_of(book, "Summary")
    options = ("--set", "Targets=who", "--set", "Rule=pseudo-inverse")
    assert run_json("train", book, *options)["stable"] == 20


def test_too_many_neurons_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_NEURONS", 30)
    with pytest.raises(NeurosheetError, match="31 values, and the limit is 30"):
        neurosheet.fit(np.eye(2, 31), network="hopfield")


def test_export_says_that_it_holds_the_rows(tmp_path):
    book = hopfield_book(tmp_path)
    neurosheet.train(book)
    assert "your rows, which can be read back" in run("export", book).output
    assert neurosheet.load(tmp_path / "m model.xlsx").memory.names == tuple(NAMES)


def test_hebb_stores_amounts_whole(tmp_path):
    rows = np.array([[1, 0.5, 1, -2], [2, 0.5, 3, 1], [3, 0.5, -1, 4]])
    columns = dict(zip("abcd", rows.T, strict=True))
    book = make_book(tmp_path / "m.xlsx", columns, {"Network": "hebb", "Learning rate": 1})
    assert neurosheet.train(book).predict(rows) == pytest.approx(rows @ rows.T @ rows)
    assert neurosheet.train(book, rule="pseudo-inverse").report["cross_talk"] < 1e-9
    assert neurosheet.load(book).predict(rows) == pytest.approx(rows)


def test_hebb_associates_pairs(tmp_path):
    pairs = {"a": [1, 1, -1], "b": [1, -1, 1], "c": [1, -1, -1], "d": [-1, -1, -1]}
    pairs |= {"y": [2.5, -1, 7], "fruit": ["fig", "plum", "pear"]}
    config = {"Network": "hebb", "Inputs": "a, b, c, d"}
    book = make_book(tmp_path / "m.xlsx", pairs, config)
    assert neurosheet.train(book, targets="y").predict(pairs) == pytest.approx(pairs["y"])
    assert "no stored pattern disturbs another" in text_of(book, "Summary")
    assert neurosheet.train(book, targets="fruit").predict(pairs).tolist() == pairs["fruit"]


def test_spellings_of_a_number_are_one_value():
    model = neurosheet.fit([["+1", "1E+00", "-1", "1,0", "−1"]], network="hopfield")
    assert model.predict([[1, 1, 0, 1, -1]]).tolist() == [[1, 1, -1, 1, -1]]


def test_one_of_several_targets_may_be_constant():
    pairs = {"a": [1, 1], "b": [-1, 1], "c": [1, -1], "d": [-1, -1], "t1": [1, 1], "t2": [-1, 1]}
    model = neurosheet.fit(pairs, network="hebb", targets=["t1", "t2"])
    assert model.predict(pairs).tolist() == [[1, -1], [1, 1]]
