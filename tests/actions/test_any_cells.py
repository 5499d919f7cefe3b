"""Whatever the cells hold, there is a result or a plain message: no traceback, no numpy warning."""

import datetime
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurosheet
from neurosheet.kinds.settings import SETTINGS
from tests.books import make_book, patients, rows_of, run

pytestmark = [
    pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning"),
    pytest.mark.filterwarnings("error::RuntimeWarning"),
]

WORDS = [
    *("", " ", "n/a", "NA", "-", "?", "none", "TRUE", "nan", "inf", "#DIV/0!", "=A1", "Total"),
    *("1,234", "1.234", "0,000", "1,5", "5%", "$12", "(3)", "12 kg", "1e999", "1e-999", "٣", "²"),
    *("01/02/2024", "13/02/2024", "0000-00-00", "25:61", "6:30 pm", "ID", "train", "test"),
    *("age", "outcome", "dose", "ward", "ill", "dose, age", "Weights", "Predict", "last rows"),
    *("8 4", "8-4", "tanh(0, 0)", "linear(1e300)", "relu", "softmax", "adam", "weights", "no"),
    *("regression", "classification", "standard", "unit length", "merge", "drop", "squared"),
]
NUMBERS = [0, 1, 2, -1, 0.5, 0.999, -999, 2024, 5e-324, 1e-300, 1e-160, 1e40, 1e99, -1e99, 1.7e308]
CELLS = st.one_of(
    st.none(),
    st.booleans(),
    st.sampled_from(WORDS),
    st.sampled_from(NUMBERS),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]), max_size=8),
    st.datetimes(datetime.datetime(1900, 3, 1)),
    st.times(),
    st.timedeltas(datetime.timedelta(-9), datetime.timedelta(9)),
)
PYTHON_CELLS = CELLS | st.floats() | st.integers() | st.just(10**400) | st.text() | st.binary()
# The size of the job is fixed, so that each example is quick.
SMALL = {"Hidden layers": "2", "Epochs": 3}
LABELS = [each.label for each in SETTINGS if each.label not in (*SMALL, "Committee")]
SOUND = [
    {},
    *({"Scaling": each} for each in ("none", "standard", "unit length")),
    *({"Conflicts": each, "Conflict radius": 0.3} for each in ("drop", "merge")),
    {"Targets": "dose"},
    {"Targets": "age, ward", "Validation share": 0.3},
    {"Targets": "age", "Learning rate": 1e99, "Activations": "relu"},
    {"Inputs": "age, dose", "Split": "ward"},
]


@st.composite
def tables(draw, cells):
    """A sound table in which any cells, and any whole columns, are replaced by anything."""
    rows = rows_of(patients(draw(st.sampled_from([30, 12, 4, 2, 1, 0]))))
    a_row, a_column = st.integers(0, len(rows) - 1), st.integers(0, 3)
    for column in draw(st.sets(a_column, max_size=3)):
        values = draw(st.lists(cells, min_size=2, max_size=7))
        for index, row in enumerate(rows[1:]):
            row[column] = values[index % len(values)]
    for row, column, cell in draw(st.lists(st.tuples(a_row, a_column, cells), max_size=8)):
        rows[row][column] = cell
    return rows


def configs(cells):
    """Most entries drawn at random are refused, so half of the examples have a sound one."""
    return st.sampled_from(SOUND) | st.dictionaries(st.sampled_from(LABELS), cells, max_size=2)


def succeeds(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0 or (result.exit_code == 1 and result.stderr.strip())
    return result.exit_code == 0


@settings(max_examples=20)
@given(tables(CELLS), configs(CELLS), tables(CELLS))
def test_any_workbook(tmp_path, data, config, new_cases):
    book = make_book(tmp_path / "any.xlsx", config=SMALL | config, Data=data, Predict=new_cases)
    if succeeds("train", book):
        assert succeeds("check", book)
        succeeds("predict", book)


@given(tables(PYTHON_CELLS), configs(PYTHON_CELLS), tables(PYTHON_CELLS))
def test_any_python_table(data, config, new_cases):
    def columns(rows):
        return {name: [row[at] for row in rows[1:]] for at, name in enumerate(data[0])}

    with suppress(neurosheet.NeurosheetError):
        model = neurosheet.fit(columns(data), **SMALL, **config)
        predictions = model.predict(columns(new_cases))
        assert len(predictions) == len(new_cases) - 1
        assert predictions.dtype.kind != "f" or np.isfinite(predictions).all()
