"""Which rows and columns stay in view after a run."""

from tests.books import make_book

_FROZEN = """
view, result = doc.CurrentController, []
for name in ("Summary", "Predictions"):
    view.ActiveSheet = doc.Sheets[name]
    result.append([view.hasFrozenPanes(), view.SplitColumn, view.SplitRow])
"""


def test_the_cursor_does_not_decide_what_is_frozen(office, tmp_path):
    office.open(make_book(tmp_path / "book.xlsx"))
    office.press("train")
    for name in ("Predictions", "Summary"):
        office.run(f"doc.CurrentController.select(doc.Sheets['{name}']['C8'])")
    office.press("train")
    assert office.run(_FROZEN) == [[False, 0, 0], [True, 1, 1]]
