"""Many workbooks in one command, on local workers and on a cluster."""

import csv
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from neurosheet.actions.batches import one_book, parcels
from neurosheet.actions.interrupt import Interruptible
from neurosheet.actions.train import train
from neurosheet.engine.training import Observer
from tests.books import QUICK, curve, edit, make_book, patients, read, records, rows_of, run
from tests.clusters import cluster

HERE = ("--jobs", 1)
SMALL = ("--set", "Hidden layers=2")
BRIEF = (*SMALL, "--set", "Learning rate=0.1", "--set", "Epochs=5")
ENDLESS = QUICK | {"Epochs": 5_000_000, "Tolerance": 0}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def make_books(names, config=QUICK):
    return [make_book(Path(f"{name}.xlsx"), curve(seed=n), config) for n, name in enumerate(names)]


def make_csv(name):
    with (path := Path(name)).open("w", newline="") as file:
        csv.writer(file).writerows(rows_of(curve()))
    return path


def reports(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


def statuses(*arguments):
    return {Path(each["workbook"]).name: each["status"] for each in reports(*arguments)}


def test_folders_and_patterns_give_each_workbook_once(folder):
    a, _ = make_books(["a", "b [1]"])
    run("train", a, make_csv("c.csv"), *BRIEF, "--results", "all.xlsx", *HERE)
    run("check", a, "--results", "all.csv")
    run("export", a)
    for name in ("p.csv", "p.xlsx"):
        assert run("predict", a, "--data", "c.csv", "--output", name).exit_code == 0
    for name in ("~$x.xlsx", ".~lock.x.xlsx#", "._a.xlsx", ".neurosheet-1.tmp", "notes.txt"):
        Path(name).write_text("x")
    Path("link.xlsx").symlink_to(a)
    expected = [(name, "ready") for name in ("a.xlsx", "b [1].xlsx", "c.csv")]
    from_shell = [path for path in sorted(folder.iterdir()) if path.suffix != ".txt"]
    for given in ([folder], ["*"], ["**/*.xlsx", "*.csv", a, "."], from_shell):
        assert list(statuses("check", *given, *HERE).items()) == expected
    assert statuses("check", "c.csv.xlsx") == {"c.csv.xlsx": "ready"}
    assert statuses("check", "z*.xlsx", "b [1].xlsx") == {
        "z*.xlsx": "refused",
        "b [1].xlsx": "ready",
    }


def test_workers_give_the_same_weights_and_lines_in_order():
    make_book(Path("a.xlsx"), config=ENDLESS | {"Epochs": 1500})  # It ends last.
    books = [Path("a.xlsx"), Path("bad.xlsx"), *make_books("c")]
    books[1].write_text("no workbook")
    runs = []
    for jobs in (1, 2):
        lines = reports("train", ".", "--jobs", jobs)
        runs.append((lines, [read(book, "Weights") for book in books if book.stem != "bad"]))
    assert runs[0] == runs[1]
    assert [(line["workbook"], line["ok"]) for line in lines] == [
        (book.name, book.stem != "bad") for book in books
    ]


def test_a_fault_in_one_workbook_does_not_stop_the_rest(monkeypatch):
    def faulty(book, *rest):
        return 1 / 0 if book.host.name == "a.xlsx" else train(book, *rest)

    monkeypatch.setattr("neurosheet.actions.train.train", faulty)
    outcome = run("train", *make_books("ab"), *HERE)
    assert outcome.exit_code == 1 and "ZeroDivisionError" in outcome.stderr
    assert outcome.stdout.endswith("2 workbooks: 1 refused and 1 trained.\n")


def test_the_table_holds_text_as_text_and_replaces_only_itself():
    books = [*make_books(["=1+1"]), make_book(Path("p.xlsx"), patients())]
    first, second = reports("train", *books, "--results", "r.xlsx", *HERE)
    rows = records("r.xlsx", "Batch results")
    assert rows[0]["Test RMSE"] == first["test"]["rmse"]
    assert rows[1]["Test accuracy"] == second["test"]["accuracy"]
    assert openpyxl.load_workbook("r.xlsx").active["A2"].data_type == "s"
    for name in ("r.xlsx", "r.csv", "r.csv"):
        assert run("check", *books, "--results", name, *HERE).exit_code == 0
    assert "\n'=1+1.xlsx,ready" in Path("r.csv").read_text("utf-8")
    edit("r.xlsx", "Batch results", K1="mine")
    for name in ("r.xlsx", make_csv("mine.csv"), "p.xlsx", "r.pdf"):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        assert run("train", *books, "--results", name).exit_code == 1
        assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_only_what_has_changed_is_trained_again():
    Path("out").mkdir()
    a, b, c = make_books("abc")
    command = ("train", a, b, c, make_csv("d.csv"), "--skip-unchanged", "--output", "out")
    command += (*HERE, *BRIEF)
    first = reports(*command)
    before = Path(first[0]["output"]).read_bytes()
    edit(b, "Data", A2=1.5)
    edit(c, "Config", A4="Momentum", B4=0.5)
    second = reports(*command)
    assert [each["status"] for each in second] == ["unchanged", "trained", "trained", "unchanged"]
    assert second[0]["test"] == pytest.approx(first[0]["test"])
    assert Path(first[0]["output"]).read_bytes() == before
    assert statuses("train", a, *command[5:], "--set", "Seed=1") == {"a.xlsx": "trained"}


def test_changed_cases_on_predict_are_answered_again():
    cases = [["a", "b"], [1, 150], [2, 160]]
    book = make_book(Path("a.xlsx"), Predict=cases)
    steps = [
        ({}, "trained"),
        ({}, "unchanged"),
        ({"A2": 3}, "trained"),
        ({"A3": None, "B3": None}, "trained"),
        ({"A2": None, "B2": None}, "trained"),
        ({"A1": "c", "A2": 1, "B2": 1}, "trained"),
        ({}, "unchanged"),
    ]
    for cells, status in steps:
        if cells:
            edit(book, "Predict", **cells)
        assert statuses("train", book, "--skip-unchanged") == {"a.xlsx": status}


@pytest.mark.parametrize("stop_in", ["training", "folds"])
def test_an_interrupted_batch_resumes(monkeypatch, stop_in):
    def press(_observer, reading, _epochs):
        epochs.append(reading.epoch)
        is_due = epochs != sorted(epochs) if stop_in == "folds" else reading.epoch > 0
        if is_due and not pressed:
            pressed.append(signal.raise_signal(signal.SIGINT))

    epochs, pressed = [], []
    command = ("train", *make_books("ab", QUICK | {"Folds": 2}), "--skip-unchanged", *HERE)
    with monkeypatch.context() as patch:
        patch.setattr(Observer, "progress", press)
        assert list(statuses(*command).values()) == ["interrupted", "not begun"]
    assert set(statuses(*command).values()) == {"trained"}


def test_ctrl_c_while_reading_leaves_earlier_results(monkeypatch):
    book, _ = make_books("ab")
    before, opened = book.read_bytes(), one_book._opened
    monkeypatch.setattr(
        one_book, "_opened", lambda *given: signal.raise_signal(signal.SIGINT) or opened(*given)
    )
    assert set(statuses("train", ".", *HERE).values()) == {"not begun"}
    assert book.read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="It signals a group of processes.")
def test_ctrl_c_stops_every_worker():
    make_books("a")
    *_, last = make_books("bcde", ENDLESS)
    before = last.read_bytes()
    command = [sys.executable, "-m", "neurosheet", "train", ".", "--jobs", "2", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, bufsize=0, **pipes) as process:
        assert json.loads(process.stdout.readline())["status"] == "trained"
        os.killpg(process.pid, signal.SIGINT)
        lines, errors = process.communicate(timeout=30)
    ends = [json.loads(line)["status"] for line in lines.splitlines()]
    assert len(ends) == 4 and set(ends) <= {"interrupted", "not begun"}
    assert (errors, process.returncode, last.read_bytes()) == (b"", 1, before)


_DIES_IN_MID_WRITE = """
import os
from neurosheet.cli import main
from neurosheet.hosts.xlsx.archive import ArchiveWriter

def finish(archive, comment, whole=ArchiveWriter.finish):
    if not os.path.exists("died"):
        open("died", "w").close()
        archive._file.flush()
        os.kill(os.getpid(), 9)
    whole(archive, comment)

ArchiveWriter.finish = finish
if __name__ == "__main__":
    main()
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_kill_in_mid_write_leaves_every_workbook_whole(jobs):
    before = {book: book.read_bytes() for book in make_books("ab")}
    Path("dying.py").write_text(_DIES_IN_MID_WRITE)
    ended = subprocess.run([sys.executable, "dying.py", "train", ".", "--jobs", jobs], timeout=60)
    assert list(Path().glob(".neurosheet-*.tmp"))
    if jobs == "1":
        assert ended.returncode != 0
        assert {book: book.read_bytes() for book in before} == before
    else:  # Only a worker died, and another took its place.
        assert set(statuses("train", ".", "--skip-unchanged", *HERE).values()) == {"unchanged"}


def test_a_cluster(folder, tmp_path_factory, monkeypatch):
    """One test, since a cluster is slow to start. Its workers cannot see these relative paths."""
    books = make_books("ab", ENDLESS | {"Epochs": 500})
    make_csv("e.csv")
    Path("bad.xlsx").write_text("no workbook")
    shutil.copytree(folder, local := tmp_path_factory.mktemp("local"), dirs_exist_ok=True)
    machines = tmp_path_factory.mktemp("cluster")

    def kill_a_busy_worker(_observer):
        if any((machines / "a").glob("neurosheet-*/book/?.xlsx")):
            workers[0].kill()
        return False

    with cluster(machines) as (address, workers):
        there = ("--scheduler", address)
        rows = [["Network", "multilayer", "rbf"], ["Activations", "tanh(1, 2)"], ["Seed", 1, 2]]
        swept = ("sweep", make_book(machines / "swept.xlsx", Sweep=rows))
        assert reports(*swept, *there) == (ranking := reports(*swept, *HERE)) and ranking[0]["ok"]
        with monkeypatch.context() as patch:
            patch.setattr(Interruptible, "wants_stop", kill_a_busy_worker)
            remote = reports("train", ".", "--store", "runs.sqlite", *there, *SMALL)
        assert workers[0].poll() is not None
        with monkeypatch.context() as patch:
            patch.chdir(local)
            assert reports("train", ".", *HERE, *SMALL) == remote
        for book in [*books, "e.csv.xlsx"]:
            assert read(book, "Weights") == read(local / book, "Weights")
        with closing(sqlite3.connect("runs.sqlite")) as store:
            assert store.execute("select count(*) from neurosheet_runs").fetchone() == (3,)
        assert statuses("train", "a.xlsx", "--skip-unchanged", *there, *SMALL) == {
            "a.xlsx": "unchanged"
        }
        _refusals_on_a_cluster(monkeypatch, *there, *BRIEF)


def _refusals_on_a_cluster(monkeypatch, *options):
    def refusal(*arguments):
        return reports("train", *arguments, *options)[0].get("error", "")

    for _ in range(2):
        assert not refusal("a.xlsx", "--data", "e.csv", "--output", "copy.xlsx")
    assert "already exists" in refusal("a.xlsx", "--output", "b.xlsx")
    assert "There is no file" in refusal("missing.xlsx", "a.xlsx")
    make_book(Path("f.csv.xlsx"))
    assert "you have a file of that name" in refusal(make_csv("f.csv"))
    unpack = parcels.unpack
    meanwhile = {
        "was changed": lambda: edit("a.xlsx", "Data", A2=1),
        "is open": Path("~$a.xlsx").touch,
    }
    for words, act in meanwhile.items():
        monkeypatch.setattr(parcels, "unpack", lambda *given, act=act: act() or unpack(*given))
        assert words in refusal("a.xlsx")
    assert read("a.xlsx", "Data")[1][0] == 1
