import csv
import datetime
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurosheet.core.cells import ErrorValue
from neurosheet.core.errors import NeurosheetError
from neurosheet.data.reading import find_table
from neurosheet.hosts.files import csv_bytes
from neurosheet.hosts.files.delimited import CsvFile
from tests.hosts.files.making import filled


def read(text, encoding="utf-8"):
    return CsvFile("table.csv", text.encode(encoding)).read("Data")


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        *((name, "Größe") for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
        *(("cp1252", header) for header in ["Durée", "Size (µm)", "Temp (°C)", "Price €"]),
        ("utf-16-le", "Температура"),
        ("cp1250", "Długość i wysokość"),
        ("cp1251", "Температура"),
        ("cp1254", "Ağırlık"),
        ("cp932", "クラスの重さ"),
    ],
)
def test_encodings(encoding, header):
    grid = read(f"{header};y\r\n" + "1,5;2\r\n" * 30, encoding)
    assert grid.cells[:2].tolist() == [[header, "y"], ["1,5", "2"]]


def test_the_only_accent_may_come_late():
    assert read("x,y\n" + "1.25,2.75\n" * 30_000 + "3,Durée\n").cells[-1, 1] == "Durée"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,5;2,5", [["1,5", "2,5"]]),
        ("1,5;2,5\r3,5\r4,5;6,5\r", [["1,5", "2,5"], ["3,5", None], ["4,5", "6,5"]]),
        ("Mass, kg;Size, m\n1,5;2,5\n", [["Mass, kg", "Size, m"], ["1,5", "2,5"]]),
        ("1,5\t-2,5\n", [["1,5", "-2,5"]]),
        ("Gewicht\n1,5\n2,5\n", [["Gewicht"], ["1,5"], ["2,5"]]),
        ("x,y\n" + "1,5\n" * 500, [["x", "y"]] + [["1", "5"]] * 500),
        ('name, note\nBo, "a, b"\n', [["name", "note"], ["Bo", "a, b"]]),
        ("name,size\n'Bo,5\" pipe\n", [["name", "size"], ["'Bo", '5" pipe']]),
        ("x|y\n1,5|2,5\n", [["x", "y"], ["1,5", "2,5"]]),
        ("\n \n", []),
        ("name,note\nBo,a\0b\nAl\n", [["name", "note"], ["Bo", "a\0b"], ["Al", None]]),
    ],
)
def test_dialects(text, rows):
    assert read(text).cells.tolist() == rows


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    grid = read('sep=;\r\nTitle\r\n\r\n;"two\r\nlines";y\r\n; ;\r\n;1;2\r\n', "utf-8-sig")
    assert filled(grid) == {"A1": "Title", "B3": "two\r\nlines", "C3": "y", "B5": "1", "C5": "2"}
    assert grid.delimiter == ";"


@pytest.mark.parametrize("delimiter", ",;\t|:")
@pytest.mark.parametrize("rows", [["y", "1", "5"], ["x y", "1 4", "5 2"], ["a b c", "1 4 2"]])
def test_a_line_that_declares_the_delimiter_is_no_part_of_the_table(delimiter, rows):
    table = find_table(read("\n".join([f"sep={delimiter}", *rows]).replace(" ", delimiter)))
    columns = [(column.name, *column.cells) for column in table.columns]
    assert list(map(" ".join, zip(*columns, strict=True))) == rows


FIELDS = st.sampled_from(["1", "-20", "1,5", "2.75", "1.234,5", "O'Neil", "a, b", "x\ny", '5" é'])


@given(
    st.integers(2, 5).flatmap(
        lambda width: st.lists(st.lists(FIELDS, min_size=width, max_size=width), min_size=5)
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["", "Results, spring run\r\n\r\n"]),
)
def test_a_table_is_read_back_in_any_dialect(rows, delimiter, title):
    rows = [[f"x{number}" for number in range(len(rows[0]))], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    grid = read(title + text.getvalue())
    assert grid.delimiter == delimiter
    assert grid.cells[-len(rows) :].tolist() == rows


def test_a_stray_quotation_mark_never_swallows_rows():
    with pytest.raises(NeurosheetError, match=r"Row 3 of table\.csv has a quotation mark"):
        read('x,y\n1,a\n2,"b\n3,c\n4,d\n')


def test_written_values():
    row = ["é", -1.5, np.float64(0.1), -2, True, None, float("nan"), datetime.date(2021, 3, 4)]
    expected = "\ufeffé,-1.5,0.1,-2,TRUE,,,2021-03-04,#N/A\r\n"
    assert csv_bytes([[*row, ErrorValue("#N/A")]]).decode() == expected


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1"])
def test_text_is_never_written_as_a_formula(text):
    assert csv_bytes([[text]]).decode("utf-8-sig") == f"'{text}\r\n"


def test_a_negative_number_that_was_read_as_text_stays_a_number():
    assert csv_bytes([["-1.5", "-2e-3"]]).decode("utf-8-sig") == "-1.5,-2e-3\r\n"


@given(st.floats(allow_nan=False))
def test_floats_are_written_exactly(number):
    assert float(csv_bytes([[number]]).decode("utf-8-sig")) == number
