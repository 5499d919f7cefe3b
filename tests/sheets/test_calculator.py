"""The Calculator's formulas, worked out by LibreOffice and compared with the engine."""

import datetime
import re
import shutil
from itertools import compress

import numpy as np
import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import neurosheet
from neurosheet.engine.activations import ACTIVATIONS
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.sheets.calculator import Typed, calculator_page
from neurosheet.sheets.weights import draw_weights
from tests.books import curve, edit, find, make_book, read, run, text_of
from tests.calculators import committee, headers, saved_by_calc, shown, type_cases

pytestmark = pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")

SCALINGS = ["min-max", "min-max(0, 1)", "standard", "unit length", "none"]
DAY = datetime.datetime(2024, 1, 1)
CASES = [{"x": x, "c": c} for x, c in [(1.5, "b"), (None, "c"), (-40, None), (1e100, "a")]]
EXTREMES = [{"x": 1e300, "c": "a"}, {"x": -1e300, "c": "a"}]
USUAL = {"age": 50, "word": "a*", "flag": True, "gene": "Aa", "day": DAY + datetime.timedelta(9)}
NO_NUMBERS = ["1,5", "1-2", "1.2.3", "5%", "1E5", "E+20", "-", ".", "4 5", "1" * 15]
CHANGES = [
    ({}, None),
    ({"word": "  NEW\u00a0 york. ", "flag": "false", "gene": "aa"}, None),
    ({"word": "7", "flag": 1}, None),
    ({"word": 7, "flag": False, "gene": " AA"}, None),
    ({"word": "ab", "flag": "TRUE", "age": 79.5}, None),
    ({"word": "a?"}, "Not one of the choices: word"),
    ({"word": "*", "gene": "aA"}, "Not one of the choices: word, gene"),
    ({"age": 200}, "Outside training: age"),
    ({"age": -999}, "Blank, so filled in: age"),
    ({"word": "Lost", "day": None, "flag": " "}, "Blank, so filled in: word, flag, day"),
    ({"age": " 42.5 "}, None),
    ({"age": "61"}, None),
    ({"age": "61.23456789012"}, None),
    ({"age": "9" * 14}, "Outside training: age"),
    ({"age": "-.25"}, "Outside training: age"),
    ({"age": "-999"}, "Blank, so filled in: age"),
    *(({"age": text}, "Not a number: age") for text in NO_NUMBERS),
    ({"age": "old"}, "Not a number: age"),
    ({"age": "#N/A", "word": "#N/A"}, "Not a number: age. Not one of the choices: word"),
    (
        {"age": 200, "word": None, "gene": "b"},
        "Not one of the choices: gene. Outside training: age. Blank, so filled in: word",
    ),
]
AWKWARD = [USUAL | change for change, _ in CHANGES]
# Functions that Excel 2016, Calc and Google Sheets all have.
SHARED = """ABS AND CHAR CHOOSE COLUMN COUNT COUNTA COUNTBLANK COUNTIF DATE EXACT EXP FIND IF
    IFERROR INDEX INT ISLOGICAL ISNUMBER ISTEXT LARGE LEFT LEN LN LOWER MATCH MAX MID MIN N OR POWER
    ROUND ROW ROWS SIGN SIN SQRT SUBSTITUTE SUM SUMPRODUCT SUMSQ TANH TRIM VALUE"""


def awkward_book(path, n):
    """The second has classes, the third two targets, and the last dates that count from 1904."""
    rng = np.random.default_rng(n)
    table = {
        "age": [None, -999, -999, *rng.uniform(20, 80, 77)],
        "word": rng.choice(np.array(["a*", "ab", "New York", 7, "lost"], object), 80),
        "flag": (rng.random(80) < 0.5).tolist(),
        "gene": rng.choice(["AA", "Aa", "aa"], 80),
        "day": [DAY + datetime.timedelta(k * 37 % 80) for k in range(80)],
        "y": curve(80)["y"],
        "k": rng.choice(np.array([[1, 2], list("uvwxyz")][n % 2], object), 80),
    }
    config = {"Hidden layers": 3, "Epochs": 3, "Method": "adam", "Scaling": SCALINGS[n]}
    config |= {"Inputs": ", ".join(USUAL), "Targets": ["y", "k", "y, k", "k", "y"][n]}
    make_book(path, table, config | {"Missing values": "-999, lost"}, Weights=[["mine"]])
    if n == 4:
        book = openpyxl.load_workbook(path)
        book.epoch = CALENDAR_MAC_1904
        book.save(path)
    neurosheet.train(path)


def wide_book(path):
    table = dict(zip("abcdefghijky", np.random.default_rng(0).random((12, 40)), strict=True))
    neurosheet.train(make_book(path, table, {"Hidden layers": "none"}))
    type_cases(path, [{"k": "old"}], first=7)


def write_model(path, model):
    weights, places = draw_weights("Weights", model)
    XlsxHost.blank(path).write([calculator_page("Calculator", model, places, Typed()), weights])


def beside(path, label, columns, rows=0):
    return find(path, "Weights", label).offset(rows, columns)


def insert_rows_above(path, *labels):
    book = openpyxl.load_workbook(path)
    sheet = book["Weights"]
    for label in labels:
        sheet.insert_rows(next(cell.row for cell in sheet["A"] if cell.value == label))
    book.save(path)


def edits(path):
    first, second = beside(path, "Neuron 1.1", 2), beside(path, "Neuron 1.1", 3)
    return {
        "weight": {first.coordinate: first.value + 0.25},
        "nudge": {first.coordinate: first.value * 1.000001},
        "sign": {first.coordinate: -first.value},
        "swap": {first.coordinate: second.value, second.coordinate: first.value},
        "centre": {beside(path, "y", 1).coordinate: 51},
        "ceiling": {beside(path, "x", 7).coordinate: 0},
        "share": {beside(path, "Share", 1).coordinate: 0.5},
        "sharpness": {beside(path, "Sharpness", 1).coordinate: 2},
        "activation": {beside(path, "Activation", 1).coordinate: "relu"},
        "bias": {beside(path, "Neuron 1.1", 1).coordinate: 0.5},
    }


FOLLOWED = ["weight", "nudge", "sign", "swap", "centre", "ceiling", "share", "sharpness"]
RESHAPING = ["activation", "bias"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Workbooks with no stored values; under `calc`, the same as LibreOffice worked them out."""
    folder = tmp_path_factory.mktemp("calculators")
    (folder / "stored").mkdir()
    for n, name in enumerate(ACTIVATIONS):
        write_model(path := folder / f"{name}.xlsx", committee(name, unit_length=n == 0))
        type_cases(path, CASES + EXTREMES)
    for name, cells in edits(folder / "tanh.xlsx").items():
        edit(shutil.copy(folder / "tanh.xlsx", folder / f"{name}.xlsx"), "Weights", **cells)
    (cases := folder / "cases.csv").write_text("x,c\n1,a\n")
    for name in RESHAPING:
        path = shutil.copy(folder / f"{name}.xlsx", folder / f"{name} mended.xlsx")
        assert run("predict", path, "--data", cases).exit_code == 0
        type_cases(path, [])
    spaced = shutil.copy(folder / "tanh.xlsx", folder / "spaced.xlsx")
    insert_rows_above(spaced, "Neuron 1.2", "c = a", "k = p")
    assert run("predict", spaced, "--data", cases).exit_code == 0
    type_cases(spaced, [])
    for n in range(len(SCALINGS)):
        awkward_book(path := folder / f"awkward {n}.xlsx", n)
        type_cases(path, AWKWARD)
        neurosheet.train(path, folder / "stored" / path.name)
    type_cases(shutil.copy(folder / "tanh.xlsx", folder / "partly.xlsx"), CASES[:1], first=20)
    edit(folder / "partly.xlsx", "Calculator", **{last_of_row(folder / "partly.xlsx", 20): None})
    wide_book(folder / "wide.xlsx")
    neurosheet.train(folder / "wide.xlsx", folder / "stored" / "wide.xlsx")
    saved_by_calc(sorted(folder.glob("*.xlsx")), folder / "calc")
    return folder


def last_of_row(path, row):
    return f"{find(path, 'Calculator', 'Inputs given').column_letter}{row}"


def roughly(values):
    return [pytest.approx(v, 1e-9, 1e-9) if isinstance(v, int | float) else v for v in values]


def assert_agrees(folder, name, cases):
    assert not any(row["Inputs given"] for row in shown(folder / name))  # nothing is stored
    model, rows = neurosheet.load(folder / name), shown(folder / "calc" / name)[: len(cases)]
    is_read = [not str(row["Warning"]).startswith("Not ") for row in rows]
    for row in (row for row, own in zip(rows, is_read, strict=True) if not own):
        answers = {v for h, v in row.items() if str(h).startswith(("Pr", "Low", "High"))}
        assert answers - {None} == {"no prediction"}
    every_row, rows, cases = rows, list(compress(rows, is_read)), list(compress(cases, is_read))
    predicted = model.predict(cases).reshape(len(cases), -1)
    for target, expected in zip(model.targets, predicted.T.tolist(), strict=True):
        ours = [row[f"Predicted {target}"] for row in rows]
        assert ours == roughly(expected)
    if model.classes:
        ours = [[v for h, v in row.items() if str(h).startswith("Probability of")] for row in rows]
        np.testing.assert_allclose(ours, model.probabilities(cases), rtol=0, atol=1e-9)
    return model, every_row


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_every_activation_agrees_and_none_overflows(folder, name):
    _, rows = assert_agrees(folder, f"{name}.xlsx", CASES)
    assert rows[0]["High 90% (y)"] == pytest.approx(rows[0]["Predicted y"] + 2.5)
    assert rows[0]["Low 90% (y)"] == pytest.approx(rows[0]["Predicted y"] - 2.5)
    *extremes, empty = shown(folder / "calc" / f"{name}.xlsx")[4:7]
    for row in extremes:
        assert not [value for value in row.values() if str(value).startswith("#")]
        assert row["Warning"] == "Outside training: x"
        assert row["Low 90% (y)"] == row["High 90% (y)"] == "not known"
    assert not any(empty.values())


@pytest.mark.parametrize("n", range(len(SCALINGS)))
def test_typed_cells_are_read_as_the_engine_reads_them(folder, n):
    _, rows = assert_agrees(folder, f"awkward {n}.xlsx", AWKWARD)
    assert [row["Warning"] for row in rows] == [warning for _, warning in CHANGES]


@pytest.mark.parametrize("n", range(len(SCALINGS)))
def test_stored_values_are_those_of_a_recalculation(folder, n):
    stored, worked_out = (shown(folder / each / f"awkward {n}.xlsx") for each in ("stored", "calc"))
    assert len(stored) == len(AWKWARD)
    for ours, theirs in zip(stored, worked_out, strict=True):
        named = [h for h in list(ours)[: list(ours).index("Inputs given") + 1] if h not in USUAL]
        assert [ours[h] for h in named] == roughly(theirs[h] for h in named)


@pytest.mark.parametrize("name", [*FOLLOWED, *(f"{name} mended" for name in RESHAPING)])
def test_an_edit_is_followed_and_voids_the_interval(folder, name):
    model, rows = assert_agrees(folder, f"{name}.xlsx", CASES)
    assert model.margins == (None, None)
    assert rows[0]["Low 90% (y)"] == rows[0]["High 90% (y)"] == "no longer valid"


@pytest.mark.parametrize("name", RESHAPING)
def test_a_change_that_formulas_cannot_follow_shows_no_prediction(folder, name):
    row = shown(folder / "calc" / f"{name}.xlsx")[0]
    assert (row["Predicted y"], row["Warning"]) == (None, "Out of date")
    assert neurosheet.load(folder / f"{name}.xlsx").margins == (None, None)


def test_empty_rows_inside_the_tables_of_weights_change_nothing(folder):
    _, rows = assert_agrees(folder, "spaced.xlsx", CASES)
    assert rows[0]["High 90% (y)"] == pytest.approx(rows[0]["Predicted y"] + 2.5)


def test_an_empty_row_among_categories_is_named(tmp_path):
    write_model(path := tmp_path / "a.xlsx", committee("tanh"))
    insert_rows_above(path, "c = b")
    (cases := tmp_path / "cases.csv").write_text("x,c\n1,a\n")
    assert run("predict", path, "--data", cases).exit_code == 0
    assert 'parts the categories of "c"' in text_of(path, "Calculator")


def test_short_headers_have_room_beside_each_other():
    model = committee("tanh")
    page = calculator_page("Calculator", model, draw_weights("Weights", model)[1], Typed())
    (header,) = (each for each in page.blocks if each.columns[0][0] == "Probability of p (k)")
    assert page.widths[header.left] > len("Probability of p (k)")


def test_a_row_that_was_partly_filled_down_says_so(folder):
    row = shown(folder / "calc" / "partly.xlsx")[-1]
    assert (row["Predicted y"], row["Warning"]) == (None, "Fill down the whole row")


def test_saving_in_calc_keeps_the_margins_and_the_typed_cases(folder, tmp_path):
    assert neurosheet.load(folder / "calc" / "silu.xlsx").margins == (2.5, None)
    saved = folder / "calc" / "awkward 0.xlsx"
    model = neurosheet.train(saved, again := tmp_path / "again.xlsx", hidden_layers=[5, 2])
    rows = shown(again)
    assert [row["Warning"] for row in rows] == [warning for _, warning in CHANGES]
    assert rows[8]["Predicted y"] == pytest.approx(model.predict(AWKWARD[8:9])[0])


def test_only_shared_functions_are_used(tmp_path):
    awkward_book(tmp_path / "awkward.xlsx", 2)
    wide_book(tmp_path / "wide.xlsx")
    for name in ACTIVATIONS:
        write_model(tmp_path / f"{name}.xlsx", committee(name, unit_length=True))
    cells = [
        cell for path in tmp_path.iterdir() for row in read(path, "Calculator") for cell in row
    ]
    formulas = "".join(cell for cell in cells if str(cell).startswith("="))
    assert set(re.findall(r"([A-Z.\d]+)\(", formulas)) == set(SHARED.split())


@pytest.mark.parametrize("source", ["calc", "stored"])
def test_a_long_warning_names_the_gravest_and_counts_the_rest(folder, source):
    expected = "Not a number: k. Blank, so filled in: a, b, c, d, e, f, g and 3 more"
    assert shown(folder / source / "wide.xlsx")[1]["Warning"] == expected


@pytest.mark.parametrize("n", range(3))
def test_the_warning_and_the_help_stay_in_view(folder, n):
    sheet = openpyxl.load_workbook(folder / f"awkward {n}.xlsx")["Calculator"]
    frozen = sheet.freeze_panes
    assert headers(sheet)["Warning"].offset(1, 1).coordinate == frozen
    assert max(merged.max_col for merged in sheet.merged_cells.ranges) < sheet[frozen].column


def test_nothing_in_an_input_column_can_complete_what_is_typed(tmp_path):
    table = {"24h dose": [3, 16, 4, 8] * 9, "Stage": ["S", "S2", "S2", "2"] * 9, "y": range(36)}
    neurosheet.train(book := make_book(tmp_path / "a.xlsx", table))
    dose, stage = zip(*(row[4:6] for row in read(book, "Calculator")[3:6]), strict=True)
    assert dose[:2] == ("from 3 to 16", " 24h dose")
    assert stage == ("(3 choices)", " Stage", " S2")
    assert read(book, "Calculator")[2][5] == "S"  # So a typed S is whole, even under an S2.
    edit(book, "Calculator", E7=4)
    neurosheet.train(book)
    assert [row["Warning"] for row in shown(book)[:2]] == [None, "Blank, so filled in: Stage"]
