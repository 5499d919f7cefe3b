import shutil

import numpy as np
import openpyxl
import pytest

import neurosheet
from tests.books import curve, edit, find, make_book, patients, read, records, run, text_of
from tests.calculators import shown, type_cases
from tests.xlsx_checks import assert_sound


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("trained") / "a.xlsx", Weights=[["mine"]])
    neurosheet.train(book)
    return book


@pytest.fixture
def book(trained, tmp_path):
    return tmp_path / shutil.copy(trained, tmp_path)


def test_an_export_holds_the_model_and_no_cases(book, tmp_path):
    type_cases(book, [{"a": 7.654321, "b": "Ann"}])
    before, export = book.read_bytes(), tmp_path / "a model.xlsx"
    assert run("export", book, "--to", "xlsx").exit_code == 0
    assert book.read_bytes() == before
    assert_sound(export)
    assert openpyxl.load_workbook(export).sheetnames == ["Calculator", "Weights"]
    everything = text_of(export, "Calculator") + text_of(export, "Weights")
    assert not [each for each in ("7.654321", "Ann", "Cases trained on") if each in everything]
    original, loaded = neurosheet.load(book), neurosheet.load(export)
    assert np.array_equal(loaded.interval(curve()), original.interval(curve()))
    example = shown(export)[0]
    assert example["Predicted y"] == pytest.approx(
        loaded.predict([[example["a"], example["b"]]])[0]
    )


def test_an_export_predicts(book, tmp_path):
    run("export", book, "--output", export := tmp_path / "m.xlsx")
    (cases := tmp_path / "cases.csv").write_text("a,b\n1,150\n")
    assert run("predict", export, "--data", cases).exit_code == 0
    (case,) = records(export, "Predictions")
    assert case["Predicted y"] == neurosheet.load(book).predict([[1, 150]])[0]


def test_only_an_untouched_export_is_replaced(book, tmp_path):
    assert [run("export", book).exit_code for _ in "12"] == [0, 0]
    edit(used := tmp_path / "a model.xlsx", "Calculator", E6=3)
    neurosheet.train(book, copy := tmp_path / "copy.xlsx")
    for path in (used, copy, book):
        before = path.read_bytes()
        assert run("export", book, "--output", path).exit_code == 1
        assert path.read_bytes() == before


def test_a_category_of_few_rows_is_pointed_out(tmp_path, caplog):
    table = patients()
    table["ward"] = ["Ann's room"] * 3 + list(table["ward"][3:])
    run("train", book := make_book(tmp_path / "b.xlsx", table), "--set", "Test share=0")
    run("export", book)
    (warning,) = caplog.messages
    assert 'have: "ward = Ann\'s room". ' in warning


def test_edited_weights_are_pointed_out(book, caplog):
    run("export", book)
    assert not caplog.messages
    sheet = "Weights (neurosheet)"
    edit(book, sheet, **{find(book, sheet, "Neuron 1.1").offset(0, 1).coordinate: 3})
    run("export", book)
    assert "edited after training" in caplog.text
    assert "test rows" not in text_of(book.with_name("a model.xlsx"), "Calculator")


def test_an_untrained_book_is_refused(tmp_path):
    assert "Train it first" in run("export", make_book(tmp_path / "b.xlsx")).stderr


def test_an_export_says_how_good_its_model_is_while_that_is_true(book, tmp_path):
    edit(book, "Summary", K2="Ask about Ann")
    run("export", book, "--output", export := tmp_path / "m.xlsx")
    title, about = (row[0] for row in read(export, "Calculator")[:2])
    assert title == "Calculator for y"
    assert "test rows that it never saw" in about
    assert about in text_of(book, "Summary")
    (cases := tmp_path / "cases.csv").write_text("a,b\n1,150\n")
    assert run("predict", export, "--data", cases).exit_code == 0
    assert about in text_of(export, "Calculator")
    edit(export, "Weights", **{find(export, "Weights", "Neuron 1.1").offset(0, 1).coordinate: 3})
    assert run("predict", export, "--data", cases).exit_code == 0
    assert about not in text_of(export, "Calculator")


def test_a_verdict_that_the_user_has_added_to_is_not_sent(book, tmp_path):
    edit(book, "Summary", A3=read(book, "Summary")[2][0] + " It misses Ann.")
    run("export", book, "--output", export := tmp_path / "m.xlsx")
    assert "Ann" not in text_of(export, "Calculator")
