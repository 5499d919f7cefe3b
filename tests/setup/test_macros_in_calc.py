"""The sheet's buttons in a real Calc, whose profile is thrown away."""

import os
import re
import venv
from pathlib import Path

import pytest

from tests.books import QUICK, read, run
from tests.hosts.calc.office import Office, needs_calc, until
from workbooks.buttons import MACROS

pytestmark = needs_calc
ALLOW_MACROS = 4  # MacroExecMode.ALWAYS_EXECUTE_NO_WARN: for one document, as it is opened
SOURCE = MACROS.read_text(encoding="ascii")
# Runs whichever macro the button with that caption is bound to.
CLICK = """
form = doc.Sheets[0].DrawPage.Forms[0]
(number,) = [n for n in range(form.Count) if form.getByIndex(n).Label == caption]
(event,) = form.getScriptEvents(number)
doc.ScriptProvider.getScript(event.ScriptCode).invoke((), (), ())
"""
TRAIN_FOR_EVER = """
for row in range(60):
    if (label := doc.Sheets['Config'][row, 0].String) in ('Epochs', 'Tolerance'):
        doc.Sheets['Config'][row, 1].Value = 1000000 if label == 'Epochs' else 0
"""
REPLACE_MACROS = """
library = doc.BasicLibraries.getByName('VBAProject')
library.replaceByName('Neurosheet', 'Option VBASupport 1\\n' + source.partition('\\n')[2])
"""


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with Office(tmp_path_factory.mktemp("office")) as office:
        yield office


@pytest.fixture
def office(started, tmp_path):
    """With a workbook open that has been through a headless run, of other settings."""
    book = tmp_path / "a.xlsm"
    run("new", book, *(f"--set={label}={value}" for label, value in QUICK.items()))
    assert run("train", book, "--set=Epochs=5").exit_code == 0
    started.open(book, MacroExecutionMode=ALLOW_MACROS)
    yield started
    started.close()


def named_cell(office, name):
    return office.value("doc.NamedRanges[name].ReferredCells[0, 0].String", name=name)


def test_the_buttons_check_train_predict_and_stop(office, tmp_path):
    office.run(CLICK, caption="Check")
    assert office.wait()["status"] == "Checked."
    office.run(CLICK, caption="Train")
    office.wait()
    assert named_cell(office, "neurosheet_status").startswith("Done.")
    live, headless = office.save_as(tmp_path / "live.xlsx"), tmp_path / "headless.xlsm"
    run("train", tmp_path / "a.xlsm", "--output", headless)
    last_live, last = (
        next(row[:2] for row in read(path, "Log") if row[0] == QUICK["Epochs"])
        for path in (live, headless)
    )
    assert last_live == pytest.approx(last)

    office.run("doc.Sheets['Predict']['A2:C2'].DataArray = ((90, 30, 'A'),)")
    office.run(CLICK, caption="Predict")
    assert office.wait()["status"] == "Predicted."

    office.run(TRAIN_FOR_EVER)
    office.run(CLICK, caption="Train")
    until(lambda: "epoch" in office.said()["status"].lower())
    office.run(CLICK, caption="Stop")
    assert office.wait()["status"].startswith("Stopped.")


def test_without_the_extension_they_say_what_to_do(office):
    office.run(REPLACE_MACROS, source=SOURCE.replace("NeurosheetCalc", "Absent"))
    office.run(CLICK, caption="Train")
    said = named_cell(office, "neurosheet_status")
    assert "extension is not installed" in said
    assert "neurosheet setup" in said


def test_the_lines_for_excel_as_far_as_calc_can_run_them(office):
    for_excel = re.sub(r"(?s)#If Win32 Or Mac Then\n(.*?)#Else\n.*?#End If", r"\1", SOURCE)
    assert "GetProcessServiceManager" not in for_excel  # Excel would refuse to compile it.
    office.run(REPLACE_MACROS, source=for_excel)
    office.run(CLICK, caption="Stop")
    assert named_cell(office, "neurosheet_stop") == "STOP"
    office.run(CLICK, caption="Predict")
    assert "xlwings add-in is not installed" in named_cell(office, "neurosheet_status")


@pytest.mark.skipif(not Path("/usr/lib/python3/dist-packages/uno.py").exists(), reason="Not Debian")
def test_they_do_not_abort_a_calc_that_was_started_in_a_virtual_environment(tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    run("new", book := tmp_path / "a.xlsm")
    with Office(tmp_path, path=f"{tmp_path}/venv/bin:{os.defpath}") as office:
        office.open(book, MacroExecutionMode=ALLOW_MACROS)
        office.run(CLICK, caption="Check")
        assert office.value("doc.CurrentController.hasInfobar('neurosheet_message')")
