"""The buttons in headless Calc, and what can go wrong around them."""

import os
import re
import signal
from pathlib import Path

import openpyxl
import pytest

from tests.books import QUICK, make_book, read, run, text_of
from tests.hosts.calc.office import Office, needs_calc, until

ENDLESS = QUICK | {"Epochs": 1_000_000, "Tolerance": 0}
_COUNTS = "{s.Name: [s.Charts.Count, s.ConditionalFormats.Length] for s in doc.Sheets}"


def start_endless(office, folder):
    office.open(make_book(folder / "book.xlsx", config=ENDLESS))
    office.start("train")
    until(lambda: office.said()["status"].startswith("Training"))


def log_named_in(said):
    return Path(re.search(r"details are in (.+)", said["messages"][-1])[1]).read_text()


def test_the_button_keeps_runs_beside_the_workbook(office, tmp_path):
    office.open(book := make_book(tmp_path / "my größe.xlsx", config=QUICK | {"Keep runs": "yes"}))
    office.press("train")
    office.run("doc.Sheets['Runs']['K2'].String = 'mine'")
    assert office.press("train")["status"].startswith("Done.")
    assert office.value("[doc.Sheets['Runs'][at].String for at in ('A3', 'K2')]") == ["2", "mine"]
    assert run("runs", book, "--json").stdout.count('"kept": true') == 2


def test_the_buttons_and_the_command_line_take_over_from_each_other(office, tmp_path):
    run("train", book := make_book(tmp_path / "book.xlsx"))
    office.open(book)
    counts = office.value(_COUNTS)
    office.run("doc.Sheets['Log']['P3'].Formula = '=B2*2'")
    for name in ("second.ods", "third.xlsx"):
        assert office.press("train")["status"].startswith("Done.")
        assert office.value(_COUNTS) == counts
        office.save_as(tmp_path / name)
        office.close()
        office.open(tmp_path / name)
    office.close()
    assert run("train", tmp_path / name).exit_code == 0
    office.open(tmp_path / name)
    assert office.value(_COUNTS) == counts
    assert read(tmp_path / name, "Log")[2][15] == "=B2*2"


def test_a_mistake_is_told_and_its_cell_selected(office, tmp_path):
    office.open(make_book(tmp_path / "book.xlsx", config=QUICK | {"Learning rate": "fast"}))
    (message,) = office.press("train")["messages"]
    assert message.startswith('Config!B2: Learning rate is "fast".')
    assert office.value("doc.CurrentSelection.AbsoluteName") == "$Config.$B$2"


def test_add_config_draws_its_drop_downs(office, tmp_path):
    office.open(make_book(tmp_path / "book.xlsx", config=None))
    office.press("config")
    config = openpyxl.load_workbook(office.save_as(tmp_path / "out.xlsx"))["Config"]
    assert '"yes,no"' in [rule.formula1 for rule in config.data_validations.dataValidation]
    assert config.freeze_panes == "A2"
    assert not config.sheet_view.showGridLines


def test_train_pressed_twice_starts_one_run_which_stop_ends(office, tmp_path):
    start_endless(office, tmp_path)
    office.start("train")
    assert "still busy" in office.said()["messages"][0]
    assert len(office.children()) == 1
    assert office.press("stop")["status"].startswith("Stopped.")
    assert "Hidden" in text_of(office.save_as(tmp_path / "out.xlsx"), "Summary")


def test_closing_in_mid_run_leaves_no_process(office, tmp_path):
    start_endless(office, tmp_path)
    (child,) = office.children()
    office.close()
    until(lambda: child not in office.children(), 10)


def test_a_process_that_dies_leaves_a_log(office, tmp_path):
    start_endless(office, tmp_path)
    os.kill(*office.children(), signal.SIGKILL)
    assert "exit status was -9" in log_named_in(office.wait())


def test_a_process_that_dies_leaves_the_earlier_log(office, tmp_path):
    run("train", book := make_book(tmp_path / "book.xlsx", config=ENDLESS), "--set", "Epochs=20")
    office.open(book)
    log = "[doc.Sheets['Log']['A1:C201'].DataArray, doc.Sheets['Log'].Charts.Count]"
    before = office.value(log)
    office.start("train")
    until(lambda: office.value("doc.Sheets['Log']['A9'].Value"))
    os.kill(*office.children(), signal.SIGKILL)
    assert office.wait()["status"] == "Not done."
    assert office.value(log) == before


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_long_earlier_log_spares_a_note_typed_during_the_run(office, tmp_path, is_killed):
    run("train", book := make_book(tmp_path / "book.xlsx", config=ENDLESS), "--set", "Epochs=1500")
    office.open(book)
    office.start("train")
    until(lambda: office.value("doc.Sheets['Log']['A1:A999'].computeFunction('MAX')") > 1500)
    office.run("doc.Sheets['Log']['B205'].String = 'mine'")
    if is_killed:
        os.kill(*office.children(), signal.SIGKILL)
    else:
        assert "need the room" in office.press("stop")["messages"][0]
        assert office.value("doc.Sheets['Log']['A1:A999'].computeFunction('MAX')") == 1500
    assert office.wait()["status"] == "Not done."
    assert office.value("doc.Sheets['Log']['B205'].String") == "mine"


@needs_calc
def test_a_python_that_is_gone_leaves_a_log(tmp_path):
    with Office(tmp_path, python=tmp_path / "gone") as office:
        office.open(make_book(tmp_path / "book.xlsx"))
        said = office.press("train")
    assert "neurosheet setup" in said["messages"][0]
    assert "gone" in log_named_in(said)


@pytest.mark.parametrize("is_read_only", [True, False])
def test_a_locked_workbook_is_refused(office, tmp_path, is_read_only):
    office.open(make_book(tmp_path / "book.xlsx"), ReadOnly=is_read_only)
    if not is_read_only:
        office.run("doc.protect('')")
    (message,) = office.press("train")["messages"]
    assert ("is read-only" if is_read_only else "is protected") in message
    assert office.value("doc.Sheets.ElementNames") == ["Data", "Config"]
