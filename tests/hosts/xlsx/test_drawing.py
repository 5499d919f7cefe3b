"""Every field of a page arrives, as openpyxl and calamine read it."""

import datetime as dt
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900
from python_calamine import CalamineWorkbook

from neurosheet.core.cells import UNCALCULATED, Area, ErrorValue
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Block, DropDown, Formula, Page
from neurosheet.hosts.xlsx import XlsxHost
from tests.hosts.xlsx.samples import (
    PLAIN,
    column_page,
    edit_part,
    log_page,
    pages,
    parts,
    users_book,
)
from tests.xlsx_checks import assert_sound, sdk_errors


def drawn(folder, *drawn_pages, show=None):
    XlsxHost.blank(path := folder / "new.xlsx", replaceable=True).write(drawn_pages, show)
    assert_sound(path)
    return path


def stored(folder, values):
    sheet = openpyxl.load_workbook(drawn(folder, column_page(values)), data_only=True).active
    return [cell.value for cell in sheet["A"]]


@pytest.mark.slow
def test_a_new_workbook_is_valid(tmp_path):
    assert sdk_errors(drawn(tmp_path, *pages(), Page("Empty"))) == []


def test_a_new_workbook_holds_no_time(tmp_path):
    path = drawn(tmp_path, *pages())
    first = path.read_bytes()
    assert not any(name.startswith("docProps") for name in parts(path))
    assert drawn(tmp_path, *pages()).read_bytes() == first


def test_styles_and_layout(tmp_path):
    summary, log = openpyxl.load_workbook(drawn(tmp_path, *pages()))
    header = log["B3"]
    assert (header.font.b, header.font.color.rgb) == (True, "FFFFFFFF")
    assert (header.fill.fgColor.rgb, header.border.bottom.color.rgb) == ("FF334E68", "FF102A43")
    assert (header.alignment.horizontal, header.alignment.vertical) == ("right", "center")
    assert (log["A1"].font.sz, log["B4"].number_format) == (16, "0.0000")
    assert (summary["A1"].font.i, summary["A1"].alignment.indent) == (True, 1)
    assert summary["B1"].alignment.wrap_text
    assert (str(log.merged_cells), log.freeze_panes) == ("A1:C1", "A4")
    assert (int(log.column_dimensions["A"].width), log.row_dimensions[1].height) == (9, 26)
    assert (log.auto_filter.ref, log.sheet_properties.tabColor.rgb) == ("A3:C13", "FF2F6FDE")
    assert (summary.print_area, summary.page_setup.orientation) == (
        "'Summary'!$A$1:$P$38",
        "landscape",
    )
    assert log.sheet_properties.pageSetUpPr.fitToPage
    assert (log.page_setup.fitToHeight, log.sheet_view.showGridLines) == (0, False)
    (shading,) = summary.conditional_formatting
    assert [float(stop.val) for stop in shading.rules[0].colorScale.cfvo] == [-1, 0, 1]
    assert [(v.formula1, v.showErrorMessage) for v in summary.data_validations.dataValidation] == [
        ('"adam,gradient descent"', False),
        ("Log!$A$4:$A$6", False),
    ]


def test_a_drop_down_leaves_out_what_a_list_cannot_hold(tmp_path):
    page = Page("Config", drop_downs=[DropDown(Area(0, 0, 0, 0), ["8, 4", '5"', "x" * 300, "b"])])
    sheet = openpyxl.load_workbook(drawn(tmp_path, page)).active
    assert sheet.data_validations.dataValidation[0].formula1 == '"5"",b"'


def test_charts_carry_the_values_of_any_page(tmp_path):
    flat, _, points = openpyxl.load_workbook(drawn(tmp_path, *pages()))["Summary"]._charts
    assert [point.v for point in flat.series[0].cat.strRef.strCache.pt] == [
        "Age",
        "Water",
        "Cement",
    ]
    assert [float(point.v) for point in flat.series[0].val.numRef.numCache.pt] == [0.5, -0.25, 1]
    cases = points.series[0]
    assert [float(point.v) for point in cases.xVal.numRef.numCache.pt] == [1, 0.5, 1 / 3, 0.25, 0.2]
    assert (flat.legend, points.legend.position, cases.smooth) == (None, "b", False)


def test_charts_say_that_a_blank_is_a_gap(tmp_path):
    charts = [xml for name, xml in parts(drawn(tmp_path, *pages())).items() if "s/chart" in name]
    assert charts
    assert all(b'dispBlanksAs val="gap"' in xml for xml in charts)


def test_chart_texts_are_never_formulas(tmp_path):
    page = log_page()
    series = [replace(page.charts[0].series[0], name="=Data!A1")]
    page.charts = [replace(page.charts[0], title="=Data!A1 <\x07", series=series)]
    (chart,) = openpyxl.load_workbook(drawn(tmp_path, page)).active._charts
    assert chart.title.tx.rich.p[0].r[0].t.startswith("=Data!A1 <")
    assert chart.series[0].tx.v == "=Data!A1"


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.booleans())
def test_numbers_are_exact(tmp_path, numbers, as_array):
    assert stored(tmp_path, np.array(numbers) if as_array else numbers) == numbers


@pytest.mark.parametrize("container", [list, np.array])
def test_numbers_that_a_cell_cannot_hold(tmp_path, container):
    assert stored(tmp_path, container([np.nan, np.inf, -np.inf, 1])) == [None, "#NUM!", "#NUM!", 1]


def test_kinds_of_value_stay_apart(tmp_path):
    values = ["1", True, 1, np.True_, np.float32(0.5), np.str_("a"), None, UNCALCULATED]
    values += [ErrorValue("#N/A"), Formula("1<2", True), Formula('"a"&"<"', "a<"), 10**400]
    expected = ["1", True, 1, True, 0.5, "a", None, None, "#N/A", True, "a<", "#NUM!"]
    assert list(map(repr, stored(tmp_path, values * 10))) == list(map(repr, expected * 10))


PIECES = ["=", "_x000D_", "_x005F", "_", " ", "\r", "\n", "\t", "\0", "\x1b", "<&>", "😀", "\uffff"]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), min_size=1))
def test_text_stays_text(tmp_path, texts):
    book = CalamineWorkbook.from_path(drawn(tmp_path, column_page(texts)))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        [text] for text in texts
    ]


def test_text_that_a_cell_cannot_hold(tmp_path):
    broken, long = stored(tmp_path, ["a\ud800b", "😀" * 20_000])
    assert (broken, long) == ("a\ufffdb", "😀" * 16_383 + "…")


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_dates_follow_the_workbook(tmp_path, epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.save(path := tmp_path / "dates.xlsx")
    moments = [dt.datetime(2024, 2, 29, 13, 30), dt.time(6, 15), dt.timedelta(hours=30)]
    others = [dt.date(1999, 1, 2), np.datetime64("2020-05-06", "ns"), dt.date(1850, 1, 1)]
    XlsxHost(path).write([column_page([*moments, *others, dt.date(1900, 2, 1)])])
    assert [cell.value for cell in openpyxl.load_workbook(path)["Values"]["A"]] == [
        *moments,
        dt.datetime(1999, 1, 2),
        dt.datetime(2020, 5, 6),
        "1850-01-01",
        "1900-02-01" if epoch == CALENDAR_MAC_1904 else dt.datetime(1900, 2, 1),
    ]


def test_blocks_side_by_side_over_many_batches(tmp_path):
    tall, short = Block(0, 2, [np.arange(5000)], [PLAIN]), Block(1700, 0, [["a"] * 900], [PLAIN])
    sheet = openpyxl.load_workbook(drawn(tmp_path, Page("Two", [tall, short]))).active
    assert list(sheet.values) == [("a" if 1700 <= n < 2600 else None, None, n) for n in range(5000)]


@pytest.mark.parametrize(
    "block",
    [Block(1_048_575, 0, [[1, 2]], [PLAIN]), Block(0, 0, [[Formula("1+" * 5000, 1)]], [PLAIN])],
)
def test_what_a_sheet_cannot_hold_is_refused(tmp_path, block):
    with pytest.raises(NeurosheetError, match="would"):
        drawn(tmp_path, Page("Large", [block]))
    assert list(tmp_path.iterdir()) == []


def test_show_brings_a_tab_to_the_front(tmp_path):
    path = drawn(tmp_path, replace(column_page([1]), handed_over=True), show="Values")
    XlsxHost(path).write(pages(), show="Log")
    assert openpyxl.load_workbook(path).active.title == "Log"
    assert [sheet.ours for sheet in XlsxHost(path).sheets()] == [False, True, True]
    assert_sound(path)


def test_show_gives_way_to_a_selected_sheet_of_the_users(tmp_path):
    path = users_book(tmp_path / "book.xlsx")
    edit_part(path, "xl/worksheets/sheet1.xml", "<sheetView ", '<sheetView tabSelected="1" ')
    XlsxHost(path).write(pages(), show="Log")
    assert openpyxl.load_workbook(path).active.title == "Data"
