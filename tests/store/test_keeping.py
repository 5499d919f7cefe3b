"""Keeping runs, and having them back, through the commands that people use."""

import csv
import datetime
import json
import pickle
import shutil
import traceback
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import make_url

import neurosheet
from neurosheet.actions.book import open_book
from neurosheet.actions.interrupt import Interruptible
from neurosheet.actions.runs.keeping import Keeper
from neurosheet.actions.train import train
from neurosheet.kinds import KINDS
from neurosheet.kinds.common import EPOCHS
from tests.books import (
    QUICK,
    checks_of,
    curve,
    edit,
    make_book,
    patients,
    read,
    records,
    rows_of,
    run,
    run_json,
)

pytestmark = pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")

KEEP = QUICK | {"Keep runs": "yes"}
BITS = {f"bit {n}": row for n, row in enumerate(np.random.default_rng(1).integers(0, 2, (24, 3)))}


def lines(*arguments):
    return list(map(json.loads, run("runs", *arguments, "--json").stdout.splitlines()))


def is_up_to_date(book):
    return not checks_of(run_json("check", book), "out-of-date")


def test_the_store_has_the_record_of_the_sheet_and_gives_a_whole_workbook(url, tmp_path):
    book, new = make_book(tmp_path / "book.xlsx", patients()), tmp_path / "new.xlsx"
    model = neurosheet.train(book, store=url, seed=3)
    (stored,), (on_sheet,) = lines("--store", url), lines(book)
    assert stored == on_sheet | {"kept": True}
    loaded = neurosheet.load(run=stored["id"], store=url)
    assert loaded.probabilities(patients()).tolist() == model.probabilities(patients()).tolist()
    assert run_json("runs", "restore", new, stored["id"], "--store", url)["doubts"] == []
    for sheet in ("Data", "Weights", "Predictions", "Checks", "Log"):
        assert read(new, sheet) == read(book, sheet)
    assert is_up_to_date(new)
    neurosheet.train(new)
    assert read(new, "Weights") == read(book, "Weights")
    run("runs", "delete", book, 1, "--store", url)
    assert lines("--store", url) == lines(book) == []


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_comes_back_exactly(kind, tmp_path):
    table = BITS if kind in ("hebb", "hopfield") else patients(40)
    config = {"Network": kind, "Keep runs": "yes"}
    config |= {"Epochs": 5} if EPOCHS in KINDS[kind].settings else {}
    book = make_book(tmp_path / "book.xlsx", table, config, Predict=rows_of(table)[:3])
    model = neurosheet.train(book)
    assert neurosheet.load(book, run=1).predict(table).tolist() == model.predict(table).tolist()
    assert len(lines("predict", book, 1)) == 2
    book.unlink()
    assert run_json("runs", "restore", book, 1)["doubts"] == []
    assert neurosheet.load(book).fingerprint == model.fingerprint
    assert is_up_to_date(book)


@pytest.mark.parametrize("name", ["sunspots", "pictures"])
def test_series_and_pictures_come_back(name, tmp_path, pytestconfig):
    book = Path(shutil.copy(pytestconfig.rootpath / "workbooks" / f"{name}.xlsx", tmp_path))
    quick = QUICK | {"Epochs": 5, "Delays": 3} if name == "sunspots" else {}
    neurosheet.train(book, keep_runs=True, **quick)
    run_id = records(book, "Runs")[-1]["ID"]
    new_cases = [row for row in records(book, "Predictions") if row["Role"] in ("new", "forecast")]
    said = lines("predict", book, run_id)
    assert len(said) == len(new_cases) > 0
    assert all(
        case[header] == row[header]
        for case, row in zip(said, new_cases, strict=True)
        for header in case
    )
    book.unlink()
    assert run_json("runs", "restore", book, run_id)["doubts"] == []
    assert is_up_to_date(book)


def test_restoring_puts_old_data_beside_the_present_ones(tmp_path):
    book = make_book(tmp_path / "book.xlsx", config=KEEP)
    neurosheet.train(book)
    old = {sheet: read(book, sheet) for sheet in ("Data", "Weights", "Calculator")}
    edit(book, "Data", A2=1.5)
    neurosheet.train(book, epochs=5)
    present = read(book, "Data")
    assert run_json("runs", "restore", book, 1)["new_sheets"] == ["Data of run 1"]
    assert (read(book, "Data"), read(book, "Data of run 1")) == (present, old["Data"])
    assert read(book, "Weights") == old["Weights"]
    assert is_up_to_date(book)
    assert run_json("runs", "restore", book, 2)["changes"]["Data sheet"][1] == "auto"
    assert run_json("runs", "restore", book, 1)["new_sheets"] == []
    neurosheet.train(book)
    assert read(book, "Weights") == old["Weights"]


def test_a_csv_file_is_kept_and_never_restored_into(tmp_path):
    def save(table):
        with (tmp_path / "t.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows_of(table))
        return tmp_path / "t.csv"

    model = neurosheet.train(data := save(curve()), **KEEP)
    save(curve(seed=1))
    assert "--output" in run("runs", "restore", data, 1).stderr
    assert run_json("runs", "restore", data, 1, "--output", tmp_path / "o.xlsx")["doubts"] == []
    run("runs", "predict", data, 1, "--data", data, "--output", tmp_path / "p.xlsx")
    said = [row["Predicted y"] for row in records(tmp_path / "p.xlsx", "Predictions")]
    np.testing.assert_allclose(said, model.predict(curve(seed=1)), rtol=1e-12)


def test_the_file_is_no_more_readable_than_its_workbook(tmp_path):
    book = make_book(tmp_path / "book.xlsx", config=KEEP)
    for mode in (0o640, 0o600):
        book.chmod(mode)
        neurosheet.train(book)
        assert (tmp_path / "book.xlsx.runs.sqlite").stat().st_mode & 0o777 == mode


def test_keep_runs_no_outranks_a_named_store(tmp_path, monkeypatch):
    monkeypatch.setenv("NEUROSHEET_STORE", str(store := tmp_path / "team.db"))
    book = make_book(tmp_path / "book.xlsx")
    assert checks_of(neurosheet.train(book, keep_runs="no").report, "not-kept")
    assert not store.exists()
    neurosheet.train(book)
    assert [each["kept"] for each in lines(book)] == [False, True]


def test_a_collector_carries_runs_but_no_address(url, tmp_path):
    book, keeper = make_book(tmp_path / "book.xlsx"), Keeper.named(url)
    sent = pickle.dumps(keeper.collector())
    assert url.encode() not in sent
    train(open_book(book), (), Interruptible(), collector := pickle.loads(sent))
    keeper.beside(book).keep_all(pickle.loads(pickle.dumps(collector.runs)))
    assert neurosheet.load(book, run=1, store=url).fingerprint == neurosheet.load(book).fingerprint


def test_a_wrong_password_is_refused_before_training_and_never_shown(postgres_url, tmp_path):
    book, secret = make_book(tmp_path / "book.xlsx"), "sesame"
    before = book.read_bytes()
    wrong = make_url(postgres_url).set(password=secret).render_as_string(hide_password=False)
    with pytest.raises(neurosheet.NeurosheetError, match="authentication") as caught:
        neurosheet.train(book, store=wrong)
    said = [*traceback.format_exception(caught.value), repr(Keeper.named(wrong))]
    said += [run("runs", "--store", wrong).output, run("runs", wrong).output]
    assert secret not in "".join(said)
    assert book.read_bytes() == before


@pytest.mark.parametrize("store", ["sqlite://", "nonsense", "what://ever", "no/such/folder.db"])
def test_a_store_that_cannot_be_used_is_refused_before_training(store, tmp_path):
    before = (book := make_book(tmp_path / "book.xlsx")).read_bytes()
    with pytest.raises(neurosheet.NeurosheetError):
        neurosheet.train(book, store=store)
    assert book.read_bytes() == before


def test_a_kept_run_shows_a_predicted_date_as_predict_does(tmp_path):
    days = [datetime.date(2024, 1, 1) + datetime.timedelta(n * 7 % 60) for n in range(60)]
    table = {"a": [day.toordinal() % 1000 + 0.5 for day in days], "due": days}
    config, cases = KEEP | {"Targets": "due"}, [["a"], [table["a"][5]]]
    neurosheet.train(book := make_book(tmp_path / "book.xlsx", table, config, Predict=cases))
    (case,) = lines("predict", book, 1)
    assert case["Predicted due"].startswith("2024-")
    assert case["Predicted due"] in run("predict", book).stdout
    assert case["Predicted due"] in run("runs", "predict", book, 1).stdout
