import datetime
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurosheet.core.cells import UNCALCULATED, Area, ErrorValue, address
from neurosheet.core.errors import NeurosheetError
from neurosheet.hosts.files import open_source
from neurosheet.hosts.files.workbook import WorkbookFile
from tests.hosts.files.making import filled, ods, ods_cell, ods_row, read, written


def test_repeated_and_filtered_rows():
    content = ods(
        ods_row(ods_cell(), ods_cell(1, repeats=2))
        + ods_row(ods_cell(2), repeats=2, attributes='table:visibility="filter"')
        + ods_row(ods_cell(repeats=1024), repeats=1_000_000)
    )
    grid = read(content, "book.ods")
    assert filled(grid) == {"B1": 1, "C1": 1, "A2": 2, "A3": 2}
    assert grid.hidden_rows.tolist() == [1, 2]


def test_a_formula_without_a_value():
    content = ods(ods_row(ods_cell(1), ods_cell(attributes='table:formula="of:=[.A1]>0"')))
    assert filled(read(content, "book.ods")) == {"A1": 1, "B1": UNCALCULATED}


def runs(longest_gap, values):
    return st.lists(
        st.tuples(st.none(), st.sampled_from([1, 2, longest_gap]))
        | st.tuples(values, st.integers(1, 2)),
        max_size=5,
    )


def spread(runs):
    position = 0
    for value, repeats in runs:
        if value is not None:
            yield from ((position + step, value) for step in range(repeats))
        position += repeats


@given(runs(200_000, runs(3_000, st.integers(0, 9))))
def test_any_runs_of_rows_and_cells_are_read_back(rows):
    xml = "".join(
        ods_row(*(ods_cell(*run) for run in cells or [(None, 1)]), repeats=repeats)
        for cells, repeats in rows
    )
    expected = {
        address("", row, column): value
        for row, cells in spread(rows)
        for column, value in spread(cells)
    }
    assert filled(read(ods(xml), "book.ods")) == expected


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize(("suffix", "stray"), [("ods", "AMJ1048576"), ("xls", "Z9000")])
def test_files_saved_by_libreoffice(tmp_path, suffix, stray):
    day = datetime.date(2021, 3, 4)

    def fill(book, sheet):
        sheet.merge_range("B1:C1", "Größe")
        sheet.write("B2", day, book.add_format({"num_format": "yyyy-mm-dd"}))
        for place, formula in {"B3": "=1/0", "C3": '=""', "D3": "=1+1"}.items():
            sheet.write_formula(place, formula, None, "")
        sheet.set_row(2, options={"hidden": True})
        sheet.write(stray, 7)

    (tmp_path / "book.xlsx").write_bytes(written(fill))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "book.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    path = tmp_path / f"book.{suffix}"
    grid = open_source(path).read("Data")
    assert filled(grid) == {
        "B1": "Größe",
        "B2": day,
        "B3": ErrorValue("#DIV/0!"),
        "D3": 2,
        stray: 7,
    }
    assert grid.merged == (Area(0, 1, 0, 2),)
    assert grid.hidden_rows.tolist() == ([2] if suffix == "ods" else [])
    with pytest.raises(NeurosheetError, match=f"Rename it to book.{suffix}"):
        WorkbookFile("book.xlsx", path.read_bytes())
