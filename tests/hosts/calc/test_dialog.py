"""What the Settings dialog writes, with its answers given by a script."""

from types import SimpleNamespace

from neurosheet.actions.book import open_book
from neurosheet.actions.dialog import edit_settings
from tests.books import make_book, read


def answer(path, *rounds):
    """Each round changes some fields and presses OK; then comes Cancel."""
    asked, entered, rounds = [], [], list(rounds)

    def ask(_, fields):
        asked.append({field.label: field for field in fields})
        changes = rounds.pop(0) if rounds else None
        return changes and [changes.get(field.label, field.text) for field in fields]

    book = open_book(path)
    book.host.form, book.host.show_status = SimpleNamespace(ask=ask), len
    book.host.enter = entered.append
    edit_settings(book, book.host)
    blocks = (block for page in entered for block in page.blocks)
    return asked, {block.area.address(): block.columns[0][0] for block in blocks}


def test_only_changes_are_written_and_a_missing_row_is_added(tmp_path):
    asked, cells = answer(make_book(tmp_path / "a.xlsx"), {"Epochs": "500", "Bias": "no"})
    shown = {label: asked[0][label].text for label in ("Hidden layers", "Bias", "Tolerance")}
    assert shown == {"Hidden layers": "4", "Bias": "yes", "Tolerance": "auto"}
    assert cells == {"B3": 500, "A4": "Bias", "B4": "no"}


def test_a_mistake_is_shown_beside_its_field_and_cancel_writes_nothing(tmp_path):
    asked, cells = answer(make_book(tmp_path / "a.xlsx"), {"Learning rate": "fast"})
    assert asked[1]["Learning rate"].problem.startswith('Learning rate is "fast".')
    assert cells == {}


def test_a_missing_config_is_added(tmp_path):
    answer(path := make_book(tmp_path / "a.xlsx", config=None), {"Hidden layers": "8, 4"})
    assert ["Hidden layers", "8, 4"] in [row[:2] for row in read(path, "Config")]


def test_targets_offers_the_headers_of_the_data(tmp_path):
    asked, _ = answer(path := make_book(tmp_path / "a.xlsx"))
    assert asked[0]["Targets"].choices == ["auto", *read(path, "Data")[0]]
