"""A second run replaces what is ours, and keeps what the user has added."""

import datetime as dt
import io
from dataclasses import replace

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import CellIsRule, ColorScaleRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from PIL import Image as Pillow

from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Block, Page
from neurosheet.hosts.xlsx import XlsxHost
from tests.hosts.xlsx.samples import (
    PLAIN,
    column_page,
    edit_part,
    log_page,
    pages,
    parts,
    save_with_calc,
    trained_book,
    users_book,
    write_parts,
)
from tests.xlsx_checks import assert_sound, sdk_errors

LOG = "xl/worksheets/sheet3.xml"


def edit(path, change):
    change(book := openpyxl.load_workbook(path))
    book.save(path)


def add_everything(book):
    log = book["Log"]
    log["E5"], log["E6"], log["A40"] = "my note", "=B4*2", dt.datetime(2020, 1, 2)
    log["E5"].font = log["G9"].font = Font(name="Courier New")
    log["E5"].comment, log["E5"].hyperlink = Comment("mine", "me"), "other.xlsx"
    log.merge_cells("E7:F8")
    log["E20"], log["E21"] = "Header", 1
    log.add_table(Table(displayName="Mine", ref="E20:E21"))
    chart = BarChart()
    chart.title = "My chart"
    chart.add_data(Reference(log, 2, 4, 2, 8))
    log.add_chart(chart, "R2")
    Pillow.new("RGB", (9, 9)).save(picture := io.BytesIO(), "png")
    log.add_image(Image(picture), "R20")
    log.add_data_validation(DataValidation("whole", "1", "9", sqref="G2"))
    log.conditional_formatting.add("B4:B13", CellIsRule("lessThan", ["0.2"], font=Font(b=True)))
    scale = ColorScaleRule("min", None, "FFFFFF", end_type="max", end_color="FF0000")
    log.conditional_formatting.add("B4:C13", scale)
    log.conditional_formatting.add(
        "B4:B13",
        ColorScaleRule("num", 0, "FFFFFF", end_type="num", end_value=2, end_color="00AA00"),
    )
    log.defined_names["best"] = DefinedName("best", attr_text="Log!$B$4")
    log.column_dimensions["E"].width, log.row_dimensions[40].height = 40, 33
    log.protection.sheet, log.sheet_state, log.sheet_properties.codeName = True, "hidden", "Code"
    book.move_sheet(log, -1)
    book["Data"]["D1"] = "=Log!B4"


WITH_CALC = [pytest.param(each, marks=pytest.mark.slow) for each in ("calc", "calc, openpyxl")]


@pytest.mark.parametrize("savers", ["openpyxl", *WITH_CALC])
def test_what_the_user_added_survives(tmp_path, savers):
    path = trained_book(tmp_path)
    if savers == "calc, openpyxl":
        save_with_calc(path)
    edit(path, add_everything)
    if savers == "calc":
        save_with_calc(path)
    for rows in (15, 5):
        host = XlsxHost(path)
        assert [(s.ours, s.stamp) for s in host.sheets()] == [(0, ""), (1, "abc123"), (1, "")]
        assert host.foreign_cells("Log") == [(4, 4), (5, 4), (19, 4), (20, 4), (39, 0)]
        assert host.foreign_cells("Summary") == []
        host.write(pages(rows, scale=3), show="Log")
        assert_sound(path)

    book = openpyxl.load_workbook(path)
    data, log, summary = book
    assert [cell.value for cell in log["B"][3:10]] == [3, 1.5, 1, 0.75, 0.6, None, None]
    assert (log["E5"].value, log["E6"].value, log["A40"].value.year) == ("my note", "=B4*2", 2020)
    assert log["E5"].font.name == log["G9"].font.name == "Courier New"
    assert log["E5"].comment.text == "mine"
    assert log["E5"].hyperlink.target.endswith("other.xlsx")
    assert sorted(map(str, log.merged_cells)) == ["A1:C1", "E7:F8"]
    assert (list(log.tables), len(log._images), log.auto_filter.ref) == (["Mine"], 1, "A3:C8")
    titles = [chart.title.tx.rich.p[0].r[0].t for chart in log._charts]
    assert (sorted(titles), len(summary._charts)) == (["Error by epoch", "My chart"], 3)
    assert [str(each.sqref) for each in log.data_validations.dataValidation] == ["G2"]
    assert len(summary.data_validations.dataValidation) == 2
    assert sorted((str(g.sqref), r.type) for g in log.conditional_formatting for r in g.rules) == [
        ("B4:B13", "cellIs"),
        ("B4:B13", "colorScale"),
        ("B4:B8", "colorScale"),
        ("B4:C13", "colorScale"),
    ]
    assert log.defined_names["best"].value == "Log!$B$4"
    assert (round(log.column_dimensions["E"].width), log.row_dimensions[40].height) == (40, 33)
    assert (log.protection.sheet, log.sheet_state) == (True, "hidden")
    assert log.sheet_properties.codeName == "Code" or savers == "calc"
    assert (data["D1"].value, book.active.title) == ("=Log!B4", "Data")
    assert book.calculation.fullCalcOnLoad


@pytest.mark.slow
def test_a_merged_sheet_has_no_new_sdk_errors(tmp_path):
    path = trained_book(tmp_path)
    edit(path, add_everything)
    before = sdk_errors(path)
    XlsxHost(path).write(pages())
    assert set(sdk_errors(path)) <= set(before)


def test_styles_do_not_pile_up_between_saves(tmp_path):
    path, sizes = trained_book(tmp_path), set()
    for _ in range(3):
        edit(path, lambda book: None)
        XlsxHost(path).write(pages())
        sizes.add(len(parts(path)["xl/styles.xml"]))
    assert len(sizes) == 1


def test_a_page_with_less_leaves_nothing_behind(tmp_path):
    path = trained_book(tmp_path)
    before = parts(path)
    XlsxHost(path).write([column_page([1], name="Summary")])
    assert_sound(path)
    summary = openpyxl.load_workbook(path)["Summary"]
    assert (list(summary.values), summary._charts, summary.print_area) == ([(1,)], [], "")
    assert not summary.conditional_formatting
    assert not summary.data_validations.dataValidation
    assert parts(path)[LOG] == before[LOG]


def test_a_renamed_sheet_is_the_users(tmp_path):
    path = trained_book(tmp_path)
    edit(path, lambda book: setattr(book["Log"], "title", "First try"))
    host = XlsxHost(path)
    host.write([log_page()])
    assert {s.name: s.ours for s in host.sheets()} == {
        "Data": False,
        "Summary": True,
        "First try": False,
        "Log": True,
    }


@pytest.mark.parametrize("name", ["Data", "DATA"])
def test_a_sheet_of_the_users_is_never_drawn_on(tmp_path, name):
    path = users_book(tmp_path / "book.xlsx")
    with pytest.raises(NeurosheetError, match="sheet of yours"):
        XlsxHost(path).write([column_page([1], name=name)])


@pytest.mark.slow
def test_many_blocks_on_an_oddly_named_sheet(tmp_path):
    name = """Bob's "net", (v2)!"""
    page = Page(name, [Block(2 * n, n % 3, [[n]] * 3, [PLAIN] * 3) for n in range(400)])
    XlsxHost.blank(path := tmp_path / "many.xlsx").write([page])
    assert_sound(path)
    edit(path, lambda book: book[name].cell(2, 1, "mine"))
    save_with_calc(path)
    assert XlsxHost(path).foreign_cells(name) == [(1, 0)]


def test_a_cell_beside_a_long_table_is_found(tmp_path):
    path = users_book(tmp_path / "book.xlsx")
    XlsxHost(path).write(pages(9000))
    edit_part(path, LOG, '</row><row r="5001">', '<c><v>7</v></c></row><row r="5001">')
    host = XlsxHost(path)
    assert host.foreign_cells("Log") == [(4999, 3)]
    host.write(pages(9000))
    assert host.read("Log").cells[4998, :4].tolist() == [4997, 1 / 4997, 2 / 4997, 7]


def moved(path, change, references):
    """Insert or delete cells, and move the marker's references as a spreadsheet program does."""

    def both(book):
        change(book["Log"])
        marker = book["Log"].defined_names["_neurosheet_1"]
        for old, new in references.items():
            assert old in marker.value
            marker.value = marker.value.replace(old, new)

    edit(path, both)
    return XlsxHost(path).foreign_cells("Log")


@pytest.mark.parametrize("note", ["odd run", None])
def test_an_inserted_row_is_the_users(tmp_path, note):
    def insert(log):
        log.insert_rows(7)
        log["B7"] = note

    assert moved(trained_book(tmp_path), insert, {"$13": "$14"}) == [(6, 1)] * bool(note)


def test_a_row_and_a_column_inserted_together(tmp_path):
    def insert(log):
        log.unmerge_cells("A1:C1")
        log.insert_rows(7)
        log.insert_cols(3)
        log["A7"], log["C5"] = "note", 5

    references = {"$13": "$14", "$C": "$D", "$I": "$J"}
    assert moved(trained_book(tmp_path), insert, references) == [(4, 2), (6, 0)]


def test_an_inserted_column_is_the_users(tmp_path):
    def insert(log):
        log.unmerge_cells("A1:C1")
        log.insert_cols(2)
        for row in range(3, 14):
            log.cell(row, 2, row)

    found = moved(trained_book(tmp_path), insert, {"$C": "$D", "$B": "$C", "$I": "$J"})
    assert found == [(row, 1) for row in range(2, 13)]


@pytest.mark.parametrize("deleted", ["#REF!", "Log!#REF!"])
def test_cells_typed_where_a_block_was_deleted(tmp_path, deleted):
    assert moved(trained_book(tmp_path), lambda log: None, {"Log!$A$1:$C$1": deleted}) == [(0, 0)]


def test_a_formula_filled_out_of_our_block_survives(tmp_path):
    path = trained_book(tmp_path)
    source = '<f t="shared" ref="C4:D4" si="0">B4*2</f><v>2.0</v></c>'
    copy = '<c r="D4"><f t="shared" si="0"/><v>4</v></c>'
    edit_part(path, LOG, "<v>2.0</v></c>", source + copy)
    XlsxHost(path).write(pages())
    assert_sound(path)
    assert openpyxl.load_workbook(path)["Log"]["D4"].value == "=C4*2"


def test_a_sheet_saved_with_a_namespace_prefix(tmp_path):
    path = trained_book(tmp_path)
    edit(path, lambda book: book["Log"].cell(5, 5, "mine"))
    contents = parts(path)
    prefixed = contents[LOG].replace(b"<", b"<x:").replace(b"<x:/", b"</x:")
    write_parts(path, contents | {LOG: prefixed.replace(b"xmlns=", b"xmlns:x=")})
    for scale in (2, 3):
        XlsxHost(path).write(pages(scale=scale))
    log = openpyxl.load_workbook(path)["Log"]
    assert (log["B4"].value, log["E5"].value) == (3, "mine")


def test_a_table_over_our_cells_stays_while_its_headers_do(tmp_path):
    def make_table(book):
        book["Log"].auto_filter.ref = None
        book["Log"].add_table(Table(displayName="Mine", ref="A3:C13"))

    edit(path := trained_book(tmp_path), make_table)
    XlsxHost(path).write(pages())
    assert_sound(path)
    with pytest.raises(NeurosheetError, match='Log!A3 is a header of your table "Mine"'):
        XlsxHost(path).write([column_page([1], name="Log")])


def test_the_users_print_area_and_copy_of_our_chart_stay(tmp_path):
    path = trained_book(tmp_path)
    XlsxHost(path).write([replace(log_page(), charts=log_page().charts * 2)])
    edit_part(path, "xl/workbook.xml", '"stamp abc123","chart', '"stamp abc123","copy')
    edit_part(path, "xl/workbook.xml", ">Summary!$A$1:$P$38<", ">Summary!$A$1:$B$2<")
    XlsxHost(path).write(pages())
    book = openpyxl.load_workbook(path)
    assert (len(book["Log"]._charts), book["Summary"].print_area) == (2, "'Summary'!$A$1:$B$2")
