"""`neurosheet train` and `check`, as a user runs them."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

import neurosheet
from tests.books import (
    QUICK,
    checks_of,
    curve,
    edit,
    find,
    make_book,
    patients,
    read,
    records,
    rows_of,
    run,
    run_json,
    text_of,
)
from tests.xlsx_checks import assert_sound

RESULTS = ["Summary", "Calculator", "Insights", "Predictions", "Checks", "Log", "Weights", "Runs"]


@pytest.fixture
def book(tmp_path):
    return make_book(tmp_path / "book.xlsx")


def sheet_names(path):
    return openpyxl.load_workbook(path).sheetnames


def test_the_results_agree_with_the_report(book):
    before = read(book, "Data")
    report = run_json("train", book, "--set", "Epochs=62")
    assert_sound(book)
    assert sheet_names(book) == ["Data", "Config", *RESULTS]
    assert read(book, "Data") == before
    assert (report["task"], report["inputs"], report["targets"]) == (
        "regression",
        ["a", "b"],
        ["y"],
    )
    assert report["rows"] == {"used": 60, "train": 48, "test": 12}
    assert (report["epochs"], report["stop_reason"]) == (62, "epochs")
    assert [row["Epoch"] for row in records(book, "Log")] == [*range(5, 61, 5), 62]
    cases = records(book, "Predictions")
    assert [case["Actual y"] for case in cases] == [before[case["Row"] - 1][2] for case in cases]
    errors = [case["Predicted y"] - case["Actual y"] for case in cases if case["Role"] == "test"]
    assert report["test"]["rmse"] == pytest.approx(np.sqrt(np.mean(np.square(errors))))
    assert len(openpyxl.load_workbook(book)["Summary"]._charts) == 3


def test_classes_get_a_confusion_matrix(tmp_path):
    book = make_book(tmp_path / "a.xlsx", patients())
    report = run_json("train", book)
    corner = find(book, "Summary", "Actual ↓   Predicted →")
    right = corner.offset(1, 1).value + corner.offset(2, 2).value
    assert right / report["rows"]["test"] == report["test"]["accuracy"]


def test_set_overrides_config_without_changing_it(book):
    config = read(book, "Config")
    run("train", book, "--set", "epochs=7")
    assert read(book, "Config") == config
    assert "--set, which overrode 60 at Config!B3" in text_of(book, "Summary")


def test_a_workbook_without_config_gets_one_that_repeats_the_run(tmp_path):
    book = make_book(tmp_path / "a.xlsx", config=None)
    first = run_json("train", book, "--set", "Hidden layers=3 2", "--set", "Epochs=9")
    assert find(book, "Config", "Hidden layers").offset(column=1).number_format == "@"
    assert not checks_of(run_json("check", book), "out-of-date")
    assert run_json("train", book) == first


def test_every_problem_is_reported_at_once_and_nothing_is_written(tmp_path):
    config = {"Epochs": "many", "Lerning rate": 0.1, "Targets": "z", "Momentum": 3}
    book = make_book(tmp_path / "a.xlsx", config=config)
    before, result = book.read_bytes(), run("train", book)
    assert result.exit_code == 1
    assert all(f"Config!{cell}" in result.stderr for cell in ("B1", "A2", "B3", "B4"))
    assert book.read_bytes() == before


def test_a_stall_says_what_to_change(tmp_path):
    xor = {"p": [0, 0, 1, 1], "q": [0, 1, 0, 1], "y": [0, 1, 1, 0]}
    book = make_book(tmp_path / "a.xlsx", xor, QUICK | {"Hidden layers": "none"})
    assert run_json("train", book)["stop_reason"] == "stalled"
    for words in ("stalled before learning", "Hidden layers", "Nothing was held out"):
        assert words in text_of(book, "Summary")


def test_divergence_leaves_the_good_weights(book):
    run("train", book)
    before = book.read_bytes()
    assert "Lower Learning rate" in run_json("train", book, "--set", "Learning rate=99")["error"]
    assert book.read_bytes() == before


def test_ctrl_c_on_a_terminal_writes_the_work_so_far(book):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "neurosheet", "train", book, "--json"]
    command += ["--set", "Epochs=5000000", "--set", "Tolerance=0"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=environment
    ) as process:
        os.close(theirs)
        shown = b""
        while b"epoch" not in shown:  # the progress bar
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.stdout.read())
    os.close(ours)
    assert (process.returncode, report["stop_reason"]) == (0, "interrupted")
    assert records(book, "Log")[-1]["Epoch"] == report["epochs"]


def test_a_sheet_of_the_users_keeps_its_name(tmp_path):
    own = {"checks": [["mine"]], "Config": [["Server", "x"]]}
    book = make_book(tmp_path / "a.xlsx", config=None, **own)
    for _ in range(2):
        assert run("train", book, "--set", "Epochs=5").exit_code == 0
    assert {name: read(book, name) for name in own} == own
    added = [name for name in sheet_names(book) if "(" in name]
    assert added == ["Config (neurosheet)", "Checks (neurosheet)"]


def test_notes_stay_and_one_in_the_way_is_named_before_training(book):
    run("train", book)
    edit(book, "Log", A30="below", P2="=B2*2")
    edit(book, "Summary", K3="beside")
    assert run("train", book, "--set", "Seed=4").exit_code == 0
    log = openpyxl.load_workbook(book)["Log"]
    assert (log["A30"].value, log["P2"].value) == ("below", "=B2*2")
    assert "beside" in text_of(book, "Summary")
    # This rate diverges, which would be the message if training had started.
    refusal = run_json("train", book, "--set", "Epochs=500", "--set", "Learning rate=99")
    assert refusal["error"].startswith("Log!A30: ")


def test_an_open_workbook_is_refused_but_can_be_checked(book):
    book.with_name("~$book.xlsx").write_text("x")
    before = book.read_bytes()
    assert "lose" in run_json("train", book)["error"]
    assert run_json("check", book)["rows"]["used"] == 60
    assert book.read_bytes() == before


@pytest.mark.parametrize(
    ("sheet", "cell", "what"), [("Data", "A2", "data"), ("Config", "B3", "settings")]
)
def test_check_says_when_results_are_out_of_date(book, sheet, cell, what):
    run("train", book)
    edit(book, "Summary", K1="only a note")
    assert not checks_of(run_json("check", book), "out-of-date")
    edit(book, sheet, **{cell: 7})
    assert f"the {what} differ" in checks_of(run_json("check", book), "out-of-date")[0]["message"]


def test_output_is_a_copy_that_never_replaces_a_file_of_the_users(book, tmp_path):
    before, copy = book.read_bytes(), tmp_path / "copy.xlsx"
    for _ in range(2):
        assert run("train", book, "--output", copy).exit_code == 0
    assert book.read_bytes() == before
    assert "Weights" in sheet_names(copy)
    assert run("train", copy, "--output", book).exit_code == 1
    assert book.read_bytes() == before


def test_one_refusal_does_not_stop_the_others_and_outputs_are_not_shared(book, tmp_path):
    for folder in ("other", "out"):
        (tmp_path / folder).mkdir()
    namesake = shutil.copy(book, tmp_path / "other")
    books = (tmp_path / "no.xlsx", book, namesake)
    result = run("train", *books, "--output", tmp_path / "out", "--json", "--jobs=1")
    assert [json.loads(line)["ok"] for line in result.stdout.splitlines()] == [False, True, False]
    assert result.exit_code == 1
    assert str(book) in json.loads(result.stdout.splitlines()[2])["error"]


@pytest.mark.parametrize("words", [[], ["a.xlsx", "--set", "Epochs"], ["a", "b", "--output", "c"]])
def test_wrong_usage(words):
    assert run("train", *words).exit_code == 2


def write_csv(path, table):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows_of(table)))
    return path


def test_a_csv_gets_a_workbook_beside_it_whose_edits_are_never_lost(tmp_path):
    csv, results = write_csv(tmp_path / "t.csv", curve()), tmp_path / "t.csv.xlsx"
    run("train", csv, "--set", "Epochs=5")
    assert read(results, "Data") == rows_of(curve())
    edit(results, "Config", B5=8)
    report = run_json("train", write_csv(csv, curve(70)))
    assert (report["epochs"], report["rows"]["used"]) == (8, 70)
    assert run_json("train", results)["test"] == report["test"]
    edit(results, "Data", A2=1.5)
    assert "edits of yours" in run_json("train", csv)["error"]
    make_book(results)
    assert "a file of that name" in run_json("train", csv)["error"]


def test_data_from_another_file(book, tmp_path):
    before = read(book, "Data")
    report = run_json("train", book, "--data", write_csv(tmp_path / "t.csv", patients()))
    assert report["targets"] == neurosheet.load(book).targets == ["outcome"]
    assert read(book, "Data") == before


def test_the_users_text_stays_text(tmp_path):
    table = patients()
    table["=1+1"] = np.where(table.pop("outcome") == "ill", "=SUM(A1)", "@x")
    run("train", write_csv(tmp_path / "t.csv", table), "--set", "Epochs=5")
    workbook = openpyxl.load_workbook(tmp_path / "t.csv.xlsx")
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value in ("=1+1", "=SUM(A1)")} == {"s"}


def test_a_note_among_the_networks_of_auto_is_named_before_training(tmp_path, monkeypatch):
    book = make_book(tmp_path / "a.xlsx", config={"Epochs": 5})
    run("train", book)
    row = find(book, "Weights", "Neuron 1.1").row
    edit(book, "Weights", **{f"Z{row}": "beside a narrow table, where a wide one may come"})
    monkeypatch.setattr("neurosheet.actions.job.Job.run", None)
    assert run_json("train", book, "--set", "Seed=1")["error"].startswith(f"Weights!Z{row}: ")
