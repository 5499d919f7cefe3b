import csv
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter

import neurosheet
from neurosheet.hosts.xlsx import XlsxHost
from tests.books import (
    checks_of,
    edit,
    make_book,
    patients,
    read,
    records,
    rows_of,
    run,
    run_json,
    text_of,
)

NEW = [["ward", "note", "dose", "age"], ["east", "=x", 1, 70], ["north", None, 4.5, 25]]


@pytest.fixture
def book(tmp_path):
    book = make_book(tmp_path / "a.xlsx", patients(), Predict=[[*row] for row in NEW])
    edit(book, "Predict", B2="first")
    neurosheet.train(book)
    return book


def new_cases(book):
    return [case for case in records(book, "Predictions") if case["Role"] == "new"]


def test_training_predicts_the_predict_sheet(book):
    expected = neurosheet.load(book).probabilities([[70, 1, "east"], [25, 4.5, "north"]])
    assert [case["Row"] for case in new_cases(book)] == [2, 3]
    assert [case["Probability of ill"] for case in new_cases(book)] == list(expected[:, 0])


def test_predict_replaces_the_new_cases_and_their_checks_alone(book):
    edit(book, "Predict", A4="west", C4=2, D4=50)
    others, weights = records(book, "Predictions")[:-2], read(book, "Weights")
    for _ in range(2):
        assert run("predict", book).exit_code == 0
    assert len(new_cases(book)) == 3
    assert records(book, "Predictions")[:-3] == others
    assert read(book, "Weights") == weights
    assert text_of(book, "Checks").count("unseen-category") == 1


def test_predict_to_a_file_leaves_the_book(book, tmp_path):
    before, cases, output = book.read_bytes(), tmp_path / "in.csv", tmp_path / "out.csv"
    cases.write_text("ward,note,dose,age\neast,=x,1,70\n")
    for target in (output, output, tmp_path / "out.xlsx"):
        assert run("predict", book, "--data", cases, "--output", target).exit_code == 0
    (case,) = csv.DictReader(output.read_text("utf-8-sig").splitlines())
    assert (case["Predicted outcome"], case["note"]) == ("ill", "'=x")
    assert records(tmp_path / "out.xlsx", "Predictions")[0]["Predicted outcome"] == "ill"
    assert run("predict", book, "--output", cases).exit_code == 1
    assert run("predict", book, "--output", book).exit_code == 1
    assert book.read_bytes() == before


def test_a_missing_column_stops_predict_but_not_training(book):
    edit(book, "Predict", C1="dosage")
    assert 'no column "dose"' in run("predict", book).stderr
    assert 'no column "dose"' in checks_of(run_json("train", book), "not-predicted")[0]["message"]


def test_predict_says_when_the_data_have_changed(book):
    assert "out of date" not in run("predict", book).stdout
    edit(book, "Data", A2=33)
    assert "out of date" in run("predict", book).stdout


def test_an_untrained_book_is_refused(tmp_path):
    assert "Train it first" in run("predict", make_book(tmp_path / "b.xlsx")).stderr


def test_predictions_never_replace_a_trained_copy(book, tmp_path):
    run("train", book, "--output", copy := tmp_path / "copy.xlsx")
    before = copy.read_bytes()
    assert [run("predict", each, "--output", copy).exit_code for each in (book, copy)] == [1, 1]
    assert copy.read_bytes() == before
    assert [run("predict", book, "--output", tmp_path / "p.xlsx").exit_code for _ in "12"] == [0, 0]


def test_a_csv_of_predictions_with_a_note_added_is_kept(book, tmp_path):
    run("predict", book, "--output", output := tmp_path / "out.csv")
    output.write_bytes(output.read_bytes() + b"checked by Ann\r\n")
    assert run("predict", book, "--output", output).exit_code == 1
    assert b"Ann" in output.read_bytes()


def test_a_case_without_headers_is_not_passed_over(tmp_path):
    report = run_json("train", make_book(tmp_path / "b.xlsx", Predict=[[1, 150]]))
    assert "no headers" in checks_of(report, "not-predicted")[0]["message"]


def test_the_rows_of_the_data_keep_every_digit_and_text_typed_over_them(tmp_path):
    neurosheet.train(book := make_book(tmp_path / "b.xlsx", Predict=[["a", "b"], [1, 150]]))
    edit(book, "Predictions", C2="unsure")
    before = read(book, "Predictions")[:-1]
    assert run("predict", book).exit_code == 0
    assert read(book, "Predictions")[:-1] == before


def test_data_and_calculator_are_read_again_only_after_another_program_has_saved(book, monkeypatch):
    def sheets_read():
        seen = set()
        with monkeypatch.context() as patch:
            patch.setattr(XlsxHost, "read", lambda host, name: seen.add(name) or own(host, name))
            assert "out of date" not in run("predict", book).stdout
        return seen & {"Data", "Calculator"}

    own = XlsxHost.read
    assert sheets_read() == sheets_read() == set()
    workbook = openpyxl.load_workbook(book)
    workbook.properties.title = "saved again"  # The time of saving may be the same, to the second.
    workbook.save(book)
    assert sheets_read() == {"Data", "Calculator"}


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("worksheets/sheet1", rb'(<c r="A2"[^>]*><v>)', rb"\g<1>1"),
        ("sharedStrings", b"east", b"west"),
    ],
)
def test_data_that_a_script_changed_inside_the_file_are_out_of_date(tmp_path, part, old, new):
    with xlsxwriter.Workbook(book := tmp_path / "b.xlsx") as workbook:
        for name, rows in {"Data": rows_of(patients()), "Predict": NEW}.items():
            sheet = workbook.add_worksheet(name)
            for n, row in enumerate(rows):
                sheet.write_row(n, 0, row)
    neurosheet.train(book, hidden_layers=2, epochs=5)
    assert "out of date" not in run("predict", book).stdout
    with zipfile.ZipFile(book) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[f"xl/{part}.xml"] = re.sub(old, new, parts[f"xl/{part}.xml"])
    with zipfile.ZipFile(book, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    assert "the data differ" in run("predict", book).stdout


def test_cases_keep_their_names_and_another_file_keeps_its_cells(tmp_path):
    table = {"Patient no.": range(501, 581)} | patients()
    run("train", book := make_book(tmp_path / "b.xlsx", table))
    (cases := tmp_path / "new.csv").write_text("Bed,age,dose,ward\nB7,50,lots,east\n")
    assert "new.csv!C2" in run("predict", book, "--data", cases).stdout.replace("'", "")
    names = [row["Name"] for row in records(book, "Predictions")]
    assert names == [*map(str, table["Patient no."]), "B7"]


def test_a_kept_run_names_the_cases_as_the_workbook_does(tmp_path):
    run("train", book := make_book(tmp_path / "b.xlsx", patients()), "--set", "Keep runs=yes")
    (cases := tmp_path / "new.csv").write_text("Name,age,dose,ward\nbed 7,50,1,east\n")
    assert "bed 7" in run("predict", book, "--data", cases).stdout
    assert "bed 7" in run("runs", "predict", book, 1, "--data", cases).stdout
