"""Public files, exactly as their authors saved them, through the command line."""

import zipfile
from collections import defaultdict

import pytest

import neurosheet
from neurosheet.actions.book import open_book
from neurosheet.actions.check import check
from neurosheet.core.setting import keyword_entries, settings_from
from neurosheet.data.reading import find_table, read_table
from neurosheet.data.roles import assign_roles
from neurosheet.data.settings import DATA_SETTINGS
from neurosheet.hosts.files import open_source
from tests.books import checks_of, run_json


@pytest.fixture
def folder(reference_data):
    return reference_data / "real-files"


def checked(path, rows, inputs, *settings, alarms=(), has_gaps=False):
    report = run_json("check", path, *(word for each in settings for word in ("--set", each)))
    assert report["ok"], report["error"]
    assert (report["rows"]["used"], len(report["inputs"])) == (rows, inputs)
    assert {each["kind"] for each in report["checks"] if each["needs_a_look"]} == set(alarms)
    assert bool(checks_of(report, "blank")) == has_gaps
    return report


def message(report, kind):
    (finding,) = checks_of(report, kind)
    return finding["message"]


def study_of(path, **settings):
    """What `check` found, for facts about single rows, which its report leaves out."""
    return check(open_book(path), keyword_entries(settings)).study


def test_concrete_has_copies_and_conflicts(folder):
    report = checked(folder / "Concrete_Data.xls", 1030, 8)
    assert report["task"] == "regression"
    assert message(report, "duplicate").startswith("25 rows")
    assert len(checks_of(report, "conflict")) == 9


def test_energy_has_blank_rows_and_columns(folder):
    report = checked(folder / "ENB2012_data.xlsx", 768, 8, "Targets=Y1, Y2")
    assert report["inputs"] == [f"X{number}" for number in range(1, 9)]
    assert (report["targets"], report["checks"]) == (["Y1", "Y2"], [])


def test_real_estate_has_a_row_number(folder):
    report = checked(folder / "Real estate valuation data set.xlsx", 414, 6)
    assert [name[:2] for name in report["inputs"]] == ["X1", "X2", "X3", "X4", "X5", "X6"]
    assert message(report, "row-number").startswith('"No"')


def test_raisins_have_two_plausible_sheets(folder):
    report = run_json("check", folder / "Raisin_Dataset.xlsx")
    assert '"Raisin_Grains_Dataset" and "Sheet1"' in report["error"]


def test_raisins_are_sorted_by_class(folder):
    path, sheet = folder / "Raisin_Dataset.xlsx", "Raisin_Grains_Dataset"
    assert checked(path, 900, 7, f"Data sheet={sheet}")["task"] == "classification"
    study = study_of(path, data_sheet=sheet)
    assert sorted(study.data.targets[0].values[study.is_test]) == [0] * 90 + [1] * 90


def test_cryotherapy_keeps_its_document_and_picture(folder, tmp_path):
    path, output = folder / "Cryotherapy.xlsx", tmp_path / "trained.xlsx"
    assert checked(path, 90, 6)["task"] == "classification"
    assert list(neurosheet.train(path, output, hidden_layers=2, epochs=3).classes) == [0, 1]
    with zipfile.ZipFile(path) as before, zipfile.ZipFile(output) as after:
        for part in (
            "xl/embeddings/Microsoft_Word_Document.docx",
            "xl/media/image1.emf",
            "xl/drawings/drawing1.xml",
            "xl/drawings/vmlDrawing1.vml",
            "xl/worksheets/_rels/sheet1.xml.rels",
        ):
            assert after.read(part) == before.read(part)
        assert b"<oleObject " in after.read("xl/worksheets/sheet1.xml")


def test_credit_cards_have_two_header_rows(folder):
    report = checked(folder / "default of credit card clients.xlsx", 30_000, 23)
    assert (report["task"], report["inputs"][0]) == ("classification", "LIMIT_BAL")
    assert report["targets"] == ["default payment next month"]
    assert message(report, "row-number").startswith('"ID"')
    assert checks_of(report, "two-headers")[0]["cells"] == ["Data!B1:Y1"]


def test_cardiotocograms_have_summary_rows_file_names_and_a_leak(folder):
    settings = "Data sheet=Raw Data", "Task=classification"
    report = checked(folder / "CTG.xls", 2126, 36, *settings, alarms=["leak"])
    assert report["targets"] == ["NSP"]
    assert not {"FileName", "SegFile"} & set(report["inputs"])
    assert message(report, "total").startswith("2 rows")
    assert message(report, "leak").startswith('"CLASS" alone gives 98.')


def test_the_copies_of_a_power_plant_row_stay_on_one_side(folder):
    checked(folder / "Folds5x2_pp.ods", 47_840, 4)
    study, sides = study_of(folder / "Folds5x2_pp.ods"), defaultdict(list)
    columns = [column.values.tolist() for column in study.data.inputs]
    for *case, is_test in zip(*columns, study.is_test.tolist(), strict=True):
        sides[tuple(case)].append(is_test)
    assert all(len(each) >= 5 and len(set(each)) == 1 for each in sides.values())
    assert study.is_test.mean() == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_air_quality_marks_gaps_with_a_code(folder, suffix):
    path = folder / f"AirQualityUCI.{suffix}"
    report = checked(path, 7674, 14, "Targets=CO(GT)", alarms=["missing-code"])
    for words in ('"-200"', "16,701 cells", '1,683 in "CO(GT)"'):
        assert words in message(report, "missing-code")
    data = study_of(path, targets="CO(GT)").data
    assert not any((column.values == -200).any() for column in data.inputs + data.targets)
    first = {column.name: column.values[0] for column in data.inputs + data.targets}
    assert (first["Date"], first["Time"], first["CO(GT)"]) == (38056, 0.75, 2.6)  # 10 March 2004


def test_wine_grades_are_a_regression(folder):
    path = folder / "winequality-red.csv"
    report = checked(path, 1599, 11)
    assert (report["task"], report["targets"]) == ("regression", ["quality"])
    assert [column.values[0] for column in study_of(path).data.inputs[:2]] == [7.4, 0.7]


def test_clean_public_tables_raise_no_alarm(reference_data):
    settings = settings_from(DATA_SETTINGS)
    for path in (reference_data / "tables").glob("*.csv"):
        table = read_table(find_table(open_source(path).read("Data")), settings)
        kinds = {finding.kind for finding in assign_roles(table, settings).findings}
        assert kinds <= {"constant", "duplicate-header"}, path.name
