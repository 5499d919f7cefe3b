"""Units: kept with the model, and optional where a header is named."""

import numpy as np
import pytest

import neurosheet
from neurosheet import NeurosheetError
from tests.books import checks_of, curve, edit, find, make_book, records, rows_of, run, text_of

QUICK = {"hidden_layers": "none"}


def book_of(path, *head, **sheets):
    return make_book(path, config=None, Data=[*head, *rows_of(curve())[1:]], **sheets)


def units_of(model):
    return [field.unit for field in model.encoding.inputs + model.encoding.targets]


def test_a_units_row_reaches_weights_and_the_calculator_and_changes_no_weight(tmp_path):
    header = ["Size", "Turns", "Fuel"]
    plain = neurosheet.train(book_of(tmp_path / "plain.xlsx", header), **QUICK)
    neurosheet.train(
        book := book_of(tmp_path / "a.xlsx", header, ["(L)", "-", "L/100 km"]), **QUICK
    )
    model = neurosheet.load(book)
    assert units_of(model) == ["L", "", "L/100 km"]
    assert (model.fingerprint, model.margins) == (plain.fingerprint, plain.margins)
    assert find(book, "Calculator", "Size").offset(-1).value.endswith(" L")
    assert find(book, "Calculator", "Predicted Fuel").offset(-1).value == "L/100 km"
    assert "Calculator for Fuel (L/100 km)" in text_of(book, "Calculator")


@pytest.mark.parametrize("row", [["float", "int", "float"], ["(1)", "(2)", "(3)"], ["---"] * 3])
def test_other_rows_under_the_header_give_no_units(tmp_path, row):
    book = book_of(tmp_path / "a.xlsx", ["Size", "Turns", "Fuel"], row)
    assert units_of(neurosheet.train(book, **QUICK)) == [""] * 3


def test_a_unit_after_each_number_is_kept():
    table = curve()
    table["a"] = [f"{value:.2f} kg" for value in table["a"]]
    assert units_of(neurosheet.fit(table, **QUICK)) == ["kg", "", ""]


def test_a_header_may_be_named_without_its_unit(tmp_path):
    cases = [["New patients"], ["bp", "Age"], [150, 2]]
    book = book_of(tmp_path / "a.xlsx", ["Age (years)", "BP [mmHg]", "Stay (d)"], Predict=cases)
    model = neurosheet.train(book, inputs="Age, BP", targets="stay", **QUICK)
    assert model.inputs == ["Age (years)", "BP [mmHg]"]
    expected = model.predict([[2, 150]])[0]
    assert model.predict({"BP": 150, "Age": 2})[0] == expected
    assert records(book, "Predictions")[-1]["Predicted Stay (d)"] == pytest.approx(expected)


def test_a_short_header_must_fit_just_one_column():
    table = dict(zip(["Mass (kg)", "Mass (lb)", "y"], curve().values(), strict=True))
    with pytest.raises(NeurosheetError, match='names "Mass"'):
        neurosheet.fit(table, inputs="Mass")
    with pytest.raises(NeurosheetError, match=r'no column "Mass \(kg\)"'):
        neurosheet.fit(table, inputs=["Mass (kg)"], **QUICK).predict({"Mass (lb)": 1})


@pytest.mark.parametrize("title", ["Masses, March", "Masses, March\n"])
def test_decimal_commas_under_a_title_with_a_comma_are_not_two_columns(tmp_path, title):
    numbers = [f"{value:.2f}".replace(".", ",") for value in np.linspace(1, 9, 40)]
    (path := tmp_path / "a.csv").write_text("\n".join([title, "Mass", *numbers]))
    assert "may be decimal commas" in run("check", path).stderr


@pytest.mark.parametrize(
    "head", [[["Mass (kg)", "b", "y"]], [["Mass", "b", "y"], ["kg", "s", "m"]]]
)
def test_new_cases_in_another_unit_are_refused(tmp_path, head):
    model = neurosheet.train(book_of(tmp_path / "a.xlsx", *head), **QUICK)
    assert model.predict({"Mass": "7 KG", "b": 150}) == model.predict([[7, 150]])
    with pytest.raises(NeurosheetError, match='is in "lb" here, but the model learned it in "kg"'):
        model.predict({"Mass": "7 lb", "b": 150})


def test_a_changed_unit_dates_the_results_and_the_weights(tmp_path):
    neurosheet.train(book := book_of(tmp_path / "a.xlsx", list("abc"), ["kg", "s", "m"]), **QUICK)
    edit(book, "Data", A2="lb")
    assert "out of date" in run("check", book).stdout
    assert 'is in "lb" here' in run("train", book, "--set", "Start from=weights").stderr


def test_a_remark_is_no_unit_and_nor_is_percent_over_fractions(tmp_path):
    rows = [[f"{a:.1f}%", b, y] for a, b, y in zip(*curve().values(), strict=True)]
    book = make_book(tmp_path / "a.xlsx", Data=[list("abc"), ["%", "ask Ann", "%"], *rows])
    assert units_of(neurosheet.train(book)) == ["", "", "%"]


def test_a_new_case_may_have_the_known_unit_among_plain_numbers(tmp_path):
    model = neurosheet.train(book_of(tmp_path / "a.xlsx", ["Mass (kg)", "b", "y"]), **QUICK)
    typed = model.predict({"Mass": [1, 2, "7 kg"], "b": [150] * 3})
    assert typed[2] == pytest.approx(model.predict([[7, 150]])[0])


def test_a_detection_limit_is_read_as_that_number_but_groups_stay_groups():
    plain = curve() | {"age": ["<5", "5-10", ">10"] * 20}
    plain = plain | {"a": np.maximum(plain["a"], 1)}
    typed = plain | {"a": ["< 1" if value == 1 else value for value in plain["a"]]}
    models = [neurosheet.fit(each, targets="y", **QUICK) for each in (plain, typed)]
    assert models[0].fingerprint == models[1].fingerprint
    assert checks_of(models[1].report, "bound")
    assert set(models[1].encoding.inputs[2].levels) == {"<5", "5-10", ">10"}
    assert models[1].predict([["≤1", 150, "<5"]]) == models[1].predict([[1, 150, "<5"]])
