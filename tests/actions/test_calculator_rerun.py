"""What becomes of a user's work on the Calculator."""

import shutil

import openpyxl
import pytest

import neurosheet
from neurosheet.sheets.calculator import page
from tests.books import curve, edit, find, make_book, patients, read, run, run_json, text_of
from tests.calculators import shown, type_cases
from tests.xlsx_checks import assert_sound

CASES = [{"a": n / 2, "b": 110 + n} for n in range(12)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    book = make_book(
        tmp_path_factory.mktemp("trained") / "a.xlsx", {"c": curve(seed=1)["a"], **curve()}
    )
    neurosheet.train(book, inputs=["a", "b"], hidden_layers=9)
    return book


@pytest.fixture
def book(trained, tmp_path):
    return tmp_path / shutil.copy(trained, tmp_path)


def assert_predicts(book, model, cases):
    rows = shown(book)[: len(cases)]
    assert [
        {name: row[name] for name in case} for row, case in zip(rows, cases, strict=True)
    ] == cases
    expected = model.predict([dict.fromkeys(model.inputs) | case for case in cases])
    assert [row["Predicted y"] for row in rows] == pytest.approx(expected, rel=1e-12)
    assert_sound(book)


def test_it_opens_with_an_example_that_is_nobodys_record(book):
    examples = [{"a": row["a"], "b": row["b"]} for row in shown(book)[:1]]
    model = neurosheet.load(book)
    assert_predicts(book, model, examples)
    assert {row["a"] for row in examples}.isdisjoint(curve()["a"])
    assert [row["Low 90%"] for row in shown(book)[:1]] == pytest.approx(model.interval(examples)[0])
    assert not any(row["Warning"] for row in shown(book))


def test_untouched_examples_give_way_to_those_of_another_model(book, tmp_path):
    other = make_book(tmp_path / "b.xlsx", patients())
    type_cases(book, [])
    neurosheet.train(book, data=other)
    neurosheet.train(other)
    assert shown(book, values=False) == shown(other, values=False)
    (drop_down,) = openpyxl.load_workbook(book)["Calculator"].data_validations.dataValidation
    choices = openpyxl.load_workbook(book)["Weights"][drop_down.formula1.partition("!")[2]]
    assert [cell.value for (cell,) in choices] == ["east", "north", "south"]


@pytest.mark.parametrize("hidden_layers", [[2], [20, 5]])
def test_rows_that_were_filled_down_get_the_new_formulas(book, hidden_layers):
    type_cases(book, CASES)
    for seed in range(2):
        model = neurosheet.train(book, inputs=["b", "a"], hidden_layers=hidden_layers, seed=seed)
        assert_predicts(book, model, CASES)
    first, *_, last = read(book, "Calculator")[5:]
    assert [cell is None for cell in last] == [cell is None for cell in first]


@pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")
def test_columns_stay_put_when_the_inputs_change(book):
    type_cases(book, CASES)
    before = read(book, "Calculator")[4][:6]
    assert_predicts(book, neurosheet.train(book, inputs=["c", "b"]), CASES)
    assert read(book, "Calculator")[4][:7] == [*before, "c"]
    assert find(book, "Calculator", "a").offset(-1).value == "not an input"
    assert shown(book)[0]["Warning"] == "Blank, so filled in: c"
    assert_predicts(book, neurosheet.train(book, inputs=["a", "b"]), CASES)


def test_added_rows_formulas_and_notes_are_kept(book):
    cells = {"E7": "=E6+1", "E20": 4, "F20": 150, "G6": "beside", "A25": "=SUM(A6:A8)", "K1": "top"}
    edit(book, "Calculator", **cells)
    model = neurosheet.train(book, inputs=["a", "b"], hidden_layers=30, learning_rate=0.01)
    sheet = openpyxl.load_workbook(book)["Calculator"]
    assert {address: sheet[address].value for address in cells} == cells
    assert shown(book)[14]["Predicted y"] == pytest.approx(model.predict([[4, 150]])[0])
    assert shown(book)[1]["Predicted y"] is None  # Its input has not been calculated yet.


def test_a_number_typed_over_a_filled_down_formula_is_not_lost(book):
    type_cases(book, CASES)
    edit(book, "Calculator", A16=5)
    assert run_json("train", book)["error"].startswith("Calculator!A16: ")


def test_a_model_too_large_gets_a_note_and_the_cases_wait(book, monkeypatch):
    type_cases(book, CASES)
    with monkeypatch.context() as patch:
        patch.setattr(page, "MOST_WEIGHTS", 10)
        neurosheet.train(book)
    assert "too large for formulas" in text_of(book, "Calculator")
    assert "=" not in text_of(book, "Calculator")
    assert_predicts(book, neurosheet.train(book, inputs=["a", "b"]), CASES)


def test_predict_follows_an_edit_and_rows_inserted_on_weights(book, tmp_path):
    type_cases(book, CASES)
    workbook = openpyxl.load_workbook(book)
    workbook["Weights"][find(book, "Weights", "Neuron 1.1").offset(0, 1).coordinate] = 0.75
    workbook["Weights"].insert_rows(find(book, "Weights", "Network 1").row, 2)
    workbook.save(book)
    (cases := tmp_path / "cases.csv").write_text("a,b\n1,150\n")
    assert run("predict", book, "--data", cases).exit_code == 0
    assert_predicts(book, neurosheet.load(book), CASES)
    assert shown(book)[0]["Low 90%"] == "no longer valid"
    bias = find(book, "Weights", 0.75)
    assert f"N(Weights!$B${bias.row})" in shown(book, values=False)[0]["Neuron 1.1"]
