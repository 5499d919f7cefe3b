"""The checks that the other tests rely on catch defects that are planted for them."""

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from tests.hosts.xlsx.samples import edit_part, parts, trained_book, write_parts
from tests.xlsx_checks import assert_sound, defects, sdk_errors

BOOK, SUMMARY, LOG = "xl/workbook.xml", "xl/worksheets/sheet2.xml", "xl/worksheets/sheet3.xml"
COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"


@pytest.fixture(scope="module")
def sound_book(tmp_path_factory):
    assert_sound(path := trained_book(tmp_path_factory.mktemp("sound")))
    return path.read_bytes()


@pytest.mark.parametrize(
    ("part", "old", "new", "defect"),
    [
        (LOG, "<v>0.5</v>", "<v>NaN</v>", "not a number"),
        (LOG, '<row r="4"', '<row r="40"', "rows out of order"),
        (LOG, '<c r="A5"', '<c r="D5"', "cells out of order"),
        (LOG, '<c r="A5" s="', '<c r="A5" s="9', "unknown style"),
        (LOG, '<c r="A5" ', '<c r="A5" t="s" ', "unknown string"),
        (LOG, "Training log", "x" * 40_000, "overlong text"),
        (LOG, "</mergeCells>", '<mergeCell ref="C1:D2"/></mergeCells>', "overlapping merges"),
        (LOG, '<col min="2"', '<col min="1"', "overlapping columns"),
        (LOG, "<sheetView ", '<sheetView tabSelected="1" ', "several tabs"),
        (LOG, 'r:id="rId1"', 'r:id="rId7"', "unknown link"),
        (LOG, "<worksheet", f'<worksheet xmlns:m="{COMPATIBILITY}" m:Ignorable="x"', "undeclared"),
        (SUMMARY, "<f>B1*2", "<f>SUM(B1;B2)", "bad formula"),
        (SUMMARY, "<f>B1*2", "<f>(B1*2", "bad formula"),
        (SUMMARY, "<f>B1*2", "<f>" + "1+" * 5000 + "1", "overlong formula"),
        (SUMMARY, "<f>B1*2</f>", '<f t="shared" si="0"/>', "shared formula with no source"),
        (BOOK, 'localSheetId="2"', 'localSheetId="3"', "of no sheet"),
        (BOOK, 'localSheetId="2"', 'localSheetId="1"', "repeated name"),
        (BOOK, "_neurosheet_1", "Q1", "is an address"),
        (BOOK, 'name="Log"', 'name="SUMMARY"', "repeated sheet"),
        (BOOK, 'name="Log"', f'name="{"L" * 32}"', "bad sheet name"),
        ("xl/styles.xml", 'fontId="2"', 'fontId="99"', "unknown fontId"),
        ("xl/drawings/drawing1.xml", 'cNvPr id="3"', 'cNvPr id="2"', "repeated shape id"),
        ("xl/charts/chart4.xml", ">0.5<", ">nan<", "not a number"),
        ("xl/drawings/_rels/drawing1.xml.rels", "chart1.xml", "chart9.xml", "link to missing"),
        ("xl/drawings/_rels/drawing1.xml.rels", "chart1.xml", "chart2.xml", "orphan"),
    ],
    ids=lambda value: value[:20],
)
def test_a_planted_defect_is_found(tmp_path, sound_book, part, old, new, defect):
    (path := tmp_path / "book.xlsx").write_bytes(sound_book)
    edit_part(path, part, old, new)
    assert any(defect in found for found in defects(path))


def test_table_defects_are_found(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a", "b", None, "c"])
    book.active.add_table(Table(displayName="One", ref="A1:B2"))
    book.active.add_table(Table(displayName="Two", ref="D1:D2"))
    book.save(path := tmp_path / "tables.xlsx")
    assert_sound(path)
    edit_part(path, "xl/tables/table1.xml", 'name="b"', 'name="A"')
    edit_part(path, "xl/tables/table2.xml", 'id="2"', 'id="1"')
    assert defects(path) == [
        "repeated header a",
        "repeated table 1",
        "table header A differs from its cell",
    ]


def test_a_stale_calculation_chain_is_found(tmp_path):
    path = trained_book(tmp_path)
    link = '<Relationship Id="chain" Type="any/calcChain" Target="calcChain.xml"/></Rel'
    edit_part(path, "xl/_rels/workbook.xml.rels", "</Rel", link)
    for cell, expected in (("B3", []), ("B2", ["stale calculation chain"])):
        chain = f'<calcChain><c r="{cell}" i="2"/></calcChain>'
        write_parts(path, parts(path) | {"xl/calcChain.xml": chain})
        assert defects(path) == expected


@pytest.mark.slow
def test_the_sdk_finds_an_element_out_of_order(tmp_path):
    path = trained_book(tmp_path)
    edit_part(path, LOG, "<sheetData>", '<autoFilter ref="A1"/><sheetData>')
    assert any("unexpected child" in error and LOG in error for error in sdk_errors(path))
