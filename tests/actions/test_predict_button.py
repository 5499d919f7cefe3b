"""From a trained workbook that has no Predict sheet to the answers, on the stand-in for Excel."""

import neurosheet
from neurosheet.hosts.excel.program import Excel
from tests.books import make_book, patients, read
from tests.hosts.excel.stand_in import Workbook


def test_predict_makes_its_sheet_and_then_names_each_case(tmp_path, monkeypatch):
    model = neurosheet.train(path := make_book(tmp_path / "a.xlsx", patients()))
    book = Workbook(path).add_panel()
    book.press("predict")
    assert "press Predict again" in book.status
    assert read(book.save(tmp_path / "b.xlsx"), "Predict")[0] == ["Name", "age", "dose", "ward"]

    for cell, entry in {"A2": "bed 7", "B2": 78, "C2": 0.5, "D2": "east"}.items():
        book.type("Predict", cell, entry)
    told = []
    monkeypatch.setattr(Excel, "tell", lambda _, *said: told.append(said))
    book.press("predict")
    ((message, _, cell),) = told
    ill, _ = model.probabilities([{"age": 78, "dose": 0.5, "ward": "east"}])[0]
    assert "Row 2 (bed 7).  Predicted outcome: ill; " in message and f"{ill:.1%}" in message
    assert "Outside training" not in message
    assert (cell.sheet, cell.top) == ("Predictions", 81)

    book.type("Predict", "B3", 500)
    book.press("predict")
    assert "Row 3.  Outside training: age; " in told[1][0] and "Blank inputs were" in told[1][0]


def test_an_empty_predict_sheet_of_the_users_is_left_alone(tmp_path):
    neurosheet.train(path := make_book(tmp_path / "a.xlsx", patients(), Predict=[]))
    (book := Workbook(path).add_panel()).press("predict")
    assert book.status.startswith("There are no cases to predict.")
