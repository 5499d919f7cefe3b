"""Reading and drawing in real Calc, against the file host."""

import datetime

import openpyxl
import pytest

from neurosheet.hosts.calc.formulas import to_calc, to_us
from neurosheet.hosts.calc.grids import grid_of
from neurosheet.hosts.files import open_source
from tests.books import QUICK, curve, make_book, read, run

_READ = """
import sys, types
sys.path.append(str(next(__import__("pathlib").Path(profile).rglob("pythonpath"))))
from neurosheet_calc import reading
result = reading.read(types.SimpleNamespace(document=doc), "Sheet")
"""
_LAYOUT = """
sheets = [doc.Sheets[name] for name in ("Summary", "Insights", "Predictions", "Log", "Weights")]
result = [
    ([sheet.Rows[n].Height for n in range(60)], [each.Position.Y for each in sheet.DrawPage])
    for sheet in sheets
]
"""


@pytest.mark.parametrize(
    ("us", "calc"),
    [
        ("SUM(Log!$A$1:$B$9,{1,2;3,4})", "SUM($Log.$A$1:$B$9;{1;2|3;4})"),
        ("IF('It''s, a'!A1>0.5,\"a,b!;\",#N/A)", "IF($'It''s, a'.A1>0.5;\"a,b!;\";#N/A)"),
        ("STDEV.S(Données!$A:$B,Log!#REF!)", "STDEV.S($Données.$A:$B;$Log.#REF!)"),
        ('IF(A1="it\'s ""1,2""",1,\'a"b\'!A1)', 'IF(A1="it\'s ""1,2""";1;$\'a"b\'.A1)'),
        ("IFERROR(#NUM!,#DIV/0!)", "IFERROR(#NUM!;#DIV/0!)"),
    ],
)
def test_formulas_go_both_ways(us, calc):
    assert (to_calc(us), to_us(calc)) == (calc, us)


def test_cells_are_read_as_from_the_file(office, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["007", 1.5, True, False, "#DIV/0!", "#N/A", " "])
    sheet.append([datetime.date(2024, 2, 29), datetime.datetime(2024, 1, 2, 3, 4, 5)])
    sheet.append([datetime.time(13, 30), datetime.timedelta(hours=30)])
    sheet["B6"], sheet["XFD1048576"] = "merged", "stray"
    sheet.merge_cells("B6:D7")
    sheet.row_dimensions[2].hidden = True
    book.save(path := tmp_path / "book.xlsx")
    office.open(path)
    read = office.run(_READ, profile=str(office.folder))
    ours, files = grid_of("Sheet", read, datetime.datetime(1899, 12, 30)), open_source(path)
    for part in ("cells", "rows", "columns", "hidden_rows"):
        assert repr(getattr(ours, part).tolist()) == repr(
            getattr(files.read("Sheet"), part).tolist()
        )
    assert ours.merged == files.read("Sheet").merged


def test_a_redraw_is_laid_out_like_a_first_drawing_and_formatted_like_a_file(office, tmp_path):
    office.open(book := make_book(tmp_path / "book.xlsx"))
    office.press("train")
    first = office.run(_LAYOUT)
    office.run("doc.Sheets['Predictions']['A1:A9'].Rows.Height = 3000")
    office.press("train")
    assert office.run(_LAYOUT) == first
    run("train", book, "--output", tmp_path / "file.xlsx")
    office.save_as(tmp_path / "live.xlsx")
    live, file = (openpyxl.load_workbook(tmp_path / f"{name}.xlsx") for name in ("live", "file"))
    assert [each.freeze_panes for each in live] == [each.freeze_panes for each in file]
    assert live["Calculator"]["A6"].number_format == file["Calculator"]["A6"].number_format


def test_text_stays_text_and_the_users_comment_stays(office, tmp_path):
    table = dict(zip(["007", "1/2", "TRUE"], curve().values(), strict=True))
    run("train", book := make_book(tmp_path / "book.xlsx", table, QUICK))
    expected = read(book, "Predictions")[0]
    office.open(book)
    office.run("s = doc.Sheets['Weights']; s.Annotations.insertNew(s['C23'].CellAddress, 'mine')")
    office.press("train")
    out = office.save_as(tmp_path / "out.xlsx")
    assert read(out, "Predictions")[0] == expected
    assert {"007", "1/2"} <= {row[0] for row in read(out, "Insights")}
    assert openpyxl.load_workbook(out)["Weights"]["C23"].comment.text == "mine"
