"""Real clicks and keys."""

import os
import signal
import venv
from pathlib import Path

import pytest

from tests.books import QUICK, make_book
from tests.hosts.calc.office import until
from tests.hosts.calc.screen import MISSING, calc_on_screen

pytestmark = pytest.mark.skipif(bool(MISSING), reason=f"Not installed: {', '.join(MISSING)}")
ENDLESS = QUICK | {"Epochs": 1_000_000, "Tolerance": 0}
_LAST_EPOCHS = """
if "Log" in doc.Sheets.ElementNames and doc.Sheets["Log"].Charts.Count:
    log = doc.Sheets["Log"]
    system = log.Charts[0].EmbeddedObject.FirstDiagram.CoordinateSystems[0]
    plotted = system.ChartTypes[0].DataSeries[0].DataSequences[0].Values.Data
    listed = [epoch for epoch, in log["A2:A201"].DataArray]
    numbers = [[x for x in xs if isinstance(x, float) and x > 0] for xs in (listed, plotted)]
    result = [max(each, default=0) for each in numbers]
"""
_BARS = """
names = ["neurosheet_status", "neurosheet_message", "neurosheet_reminder"]
result = [name.partition("_")[2] for name in names if doc.CurrentController.hasInfobar(name)]
"""


@pytest.fixture(scope="module")
def running_screen(tmp_path_factory):
    with calc_on_screen(tmp_path_factory.mktemp("screen")) as screen:
        yield screen


@pytest.fixture
def screen(running_screen):
    yield running_screen
    running_screen.office.close()


def type_in(screen, sheet, cell, text):
    """Without Enter."""
    screen.office.run("doc.CurrentController.select(doc.Sheets[s][c])", s=sheet, c=cell)
    screen.office.run("doc.CurrentController.Frame.ComponentWindow.setFocus()")
    screen.xdotool("type", text)


def test_train_moves_the_log_and_its_chart_until_stop(screen, tmp_path):
    office = screen.office
    screen.open(make_book(tmp_path / "endless.xlsx", config=ENDLESS))
    screen.click("Train")
    listed, plotted = until(lambda: office.run(_LAST_EPOCHS))
    until(lambda: min(office.run(_LAST_EPOCHS)) > max(listed, plotted))
    assert office.said()["status"].startswith("Training: epoch")
    screen.click("Stop")
    assert office.wait()["status"].startswith("Stopped.")
    assert office.value("doc.CurrentController.ActiveSheet.Name") == "Summary"
    assert office.children() == []
    assert set(office.value("doc.UndoManager.AllUndoActionTitles")) == set()


def test_a_chart_that_is_selected_is_replaced(screen, tmp_path):
    office = screen.office
    screen.open(make_book(tmp_path / "selected.xlsx"))
    office.press("train")
    charts = office.value("doc.Sheets['Summary'].Charts.Count")
    office.run("doc.CurrentController.select(doc.Sheets['Summary'].DrawPage[0])")
    assert office.press("train")["status"].startswith("Done.")
    assert office.value("doc.Sheets['Summary'].Charts.Count") == charts


def test_a_value_still_being_typed_counts(screen, tmp_path):
    office = screen.office
    screen.open(make_book(tmp_path / "typed.xlsx"))
    type_in(screen, "Config", "B3", "35")
    screen.click("Train")
    until(lambda: office.said()["status"].startswith("Done."))
    assert office.value("doc.Sheets['Log']['A1:A99'].computeFunction('MAX')") == 35


def test_results_wait_for_typing_which_stays_in_its_cell(screen, tmp_path):
    office = screen.office
    screen.open(make_book(tmp_path / "meanwhile.xlsx", config=ENDLESS))
    screen.click("Train")
    until(lambda: office.run(_LAST_EPOCHS))
    type_in(screen, "Data", "H2", "my no")
    before = max(office.run(_LAST_EPOCHS))
    until(lambda: min(office.run(_LAST_EPOCHS)) > before)
    os.kill(*office.children(), signal.SIGINT)  # Training ends, with no click to end the typing.
    until(lambda: "finish typing" in office.said()["status"])
    screen.xdotool("key", "t", "e", "Return")
    assert office.wait()["status"].startswith("Stopped.")
    assert office.value("doc.Sheets['Data']['H2'].String").lower() == "my note"


def test_the_dialog_refuses_a_mistake_then_writes_to_config(screen, tmp_path):
    office = screen.office
    screen.open(make_book(tmp_path / "dialog.xlsx"))
    screen.click("Settings…")
    screen.focus("Main settings")
    screen.xdotool("key", "Tab", "Tab")  # past Targets and Inputs; later, the mistake has the focus
    for text in ("many", "8, 4"):
        screen.focus("Main settings")
        screen.xdotool("key", "ctrl+a", "type", text)
        screen.xdotool("key", "Return", "sleep", 0.7)
    assert "on Config" in office.wait()["status"]
    assert office.value("doc.Sheets['Config']['B1'].String") == "8, 4"


def test_a_message_is_the_only_bar(screen, tmp_path):
    office = screen.office
    screen.open(make_book(tmp_path / "bars.xlsx", config=ENDLESS))
    assert office.press("check")["status"] == "Checked."
    assert office.run(_BARS) == ["message"]
    office.start("train")
    office.start("train")
    assert office.run(_BARS) == ["status", "reminder"]
    until(lambda: office.run(_LAST_EPOCHS))
    office.press("stop")
    assert office.run(_BARS) == ["status"]
    office.run("doc.Sheets['Config']['B2'].String = 'fast'")
    assert office.press("train")["status"] == "Not done."
    assert office.run(_BARS) == ["message"]


@pytest.mark.skipif(not Path("/usr/lib/python3/dist-packages/uno.py").exists(), reason="Not Debian")
def test_a_click_does_not_abort_a_calc_that_was_started_in_a_virtual_environment(tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    with calc_on_screen(tmp_path / "my größe", path=f"{tmp_path}/venv/bin:{os.defpath}") as screen:
        screen.open(make_book(tmp_path / "book.xlsx"))
        screen.click("Check")
        assert until(lambda: screen.office.run(_BARS)) == ["message"]
        assert screen.office.value("doc.Sheets.ElementNames") == ["Data", "Config"]
