"""A legend outlasts whatever moves cell A1 of the first sheet."""

import pytest

from tests.books import edit, make_book, run

_LEGENDS = """
systems = [
    chart.EmbeddedObject.FirstDiagram.CoordinateSystems[0] for s in doc.Sheets for chart in s.Charts
]
charts = [system.ChartTypes[0].DataSeries for system in systems]
label = lambda series: next(q.Label.Data for q in series.DataSequences if q.Label)
result = sorted([label(s) for s in each] for each in charts if len(each) > 1)
"""
_CHANGES = [
    "doc.Sheets.insertNewByName('Mine', 0)",
    "doc.Sheets[0].Rows.insertByIndex(0, 1)",
    "doc.Sheets[0].Columns.insertByIndex(0, 1)",
    "doc.Sheets.moveByName('Mine', 4)",
    "doc.Sheets.removeByName('Mine')",
    "doc.Sheets.moveByName('Log', 0)",
]


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
@pytest.mark.parametrize("by_button", [True, False])
def test_legends_outlast_new_and_moved_sheets(office, tmp_path, by_button, suffix):
    book = make_book(tmp_path / "book.xlsx")
    if not by_button:
        run("train", book)
    office.open(book)
    if by_button:
        office.press("train")
    legends = office.run(_LEGENDS)
    assert [["Cases"], ["Perfect"]] in legends
    for name in ("first", "second"):
        for change in _CHANGES:
            office.run(change)
            assert office.run(_LEGENDS) == legends, change
        saved = office.save_as(tmp_path / f"{name}{suffix}")
        office.close()
        office.open(saved)
        assert office.run(_LEGENDS) == legends


@pytest.mark.parametrize("by_button", [True, False])
def test_the_names_give_way_to_a_note_behind_the_chart(office, tmp_path, by_button):
    run("train", book := make_book(tmp_path / "book.xlsx"))  # Log's chart has no legend yet.
    edit(book, "Log", E5="mine")
    edit(book, "Config", A4="Validation share", B4=0.2)
    if not by_button:
        run("train", book)
    office.open(book)
    if by_button:
        office.press("train")
    assert [["Training"], ["Validation"]] in office.run(_LEGENDS)
    assert office.value("doc.Sheets['Log']['E5'].String") == "mine"
