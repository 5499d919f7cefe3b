import shutil
import subprocess
import sys
import warnings

import numpy as np
import openpyxl
import pytest
from PIL import Image

from neurosheet.actions.report import read_report, write_report
from neurosheet.pictures.numbers import shown
from neurosheet.pictures.seal import is_sealed
from tests.books import QUICK, curve, edit, find, make_book, rows_of, run
from tests.calculators import saved_by_calc

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = make_book(tmp_path_factory.mktemp("trained") / "a.xlsx")
    assert run("train", path).exit_code == 0
    return path


@pytest.fixture
def book(trained, tmp_path):
    return shutil.copy(trained, tmp_path / "a.xlsx")


def text_in(pdf):
    command = ["pdftotext", "-raw", pdf, "-"]
    return " ".join(subprocess.check_output(command, encoding="utf-8").split())


def cells_of(page):
    return [shown(block.columns[0][0], block.styles[0].number_format) for block in page.blocks]


def write_csv(path, table):
    path.write_text("\n".join(",".join(map(str, row)) for row in rows_of(table)))
    return path


@needs_poppler
def test_the_pdf_shows_the_sheets_of_a_book_that_is_open_and_leaves_it_alone(book):
    (book.parent / ".~lock.a.xlsx#").touch()
    before = book.read_bytes()
    assert run("report", book).exit_code == 0
    text, sheets = text_in(book.parent / "a report.pdf"), openpyxl.load_workbook(book)
    for name in ("Summary", "Insights"):
        assert sheets[name]["A1"].value in text
        for chart in sheets[name]._charts:
            assert chart.title.tx.rich.p[0].r[0].t in text
    for words in (sheets["Summary"]["A3"].value, "What was found", "surface", "Network 2-4-1"):
        assert words in text
    assert "out of date" not in text.lower()
    assert book.read_bytes() == before


@needs_poppler
def test_users_text_stays_text_and_missing_glyphs_are_silent(tmp_path):
    a, b, y = curve().values()
    table = {r"$\frac$": a, "東京 क": np.where(b > 150, "$x^2$", "_b")}
    table["kind"] = np.where(y > 58, "_high", "$low$")
    run("train", path := make_book(tmp_path / "a.xlsx", table))
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        text = text_in(write_report(path, None))
    assert all(words in text for words in (r"$\frac$", "$x^2$", "kind = _high", "$low$"))


def test_pictures_replace_those_of_an_earlier_run_and_nothing_else(book, tmp_path):
    workbook = openpyxl.load_workbook(book)
    for name in set(workbook.sheetnames) - {"Weights"}:
        del workbook[name]
    workbook.save(book)
    folder = write_report(book, tmp_path / "pictures")
    (surface,) = folder.glob("*surface.png")
    assert len(Image.open(surface).getcolors(1 << 24)) > 100
    (mine := folder / "a report 99 mine.png").write_bytes(b"mine")
    shutil.copy(surface, folder / "a report 04 of an earlier run.png")
    write_report(book, folder)
    ours = ["01 page", "02 y predicted surface", "03 Network 2-4-1"]
    expected = [*(f"a report {name}.png" for name in ours), mine.name]
    assert sorted(path.name for path in folder.iterdir()) == expected
    Image.open(folder / expected[0]).verify()

    pdf = write_report(book, None)
    assert is_sealed(write_report(book, None).read_bytes())
    for content in (b"mine", b"", pdf.read_bytes() + b"% an annotation\n"):
        pdf.write_bytes(content)
        assert "not an untouched report" in run("report", book).stderr
        assert pdf.read_bytes() == content
    assert "ends in .pdf" in run("report", book, "--output", book).stderr


def test_an_untrained_book_is_refused(tmp_path):
    for path in (make_book(tmp_path / "a.xlsx"), write_csv(tmp_path / "b.csv", curve())):
        result = run("report", path)
        assert result.exit_code == 1 and "has not been trained" in result.stderr
    assert not list(tmp_path.glob("*.pdf"))


def test_changed_data_are_told_and_not_drawn(book):
    assert len(read_report(book).cases[0].values) == 60
    edit(book, "Data", A2=3.21)
    report = read_report(book)
    assert "the data differ" in report.warning and "Out of date" in report.footer
    assert report.cases is None and report.model is not None


def test_edited_weights_are_not_drawn_beside_the_old_scores(book):
    edit(book, "Weights", **{f"C{find(book, 'Weights', 'Layer 1').row + 2}": 7.5})
    report = read_report(book)
    assert "the weights differ" in report.warning and report.model is None


def test_overrides_do_not_make_a_run_out_of_date_but_a_later_edit_does(book):
    run("train", book, "--set", "Hidden layers=3, 2", "--set", "Seed=4")
    report = read_report(book)
    assert not report.warning and report.cases is not None
    edit(book, "Config", B2=0.1)
    assert "the settings differ" in read_report(book).warning


def test_the_terminal_is_told_of_a_run_that_is_out_of_date(book):
    edit(book, "Config", B2=0.1)
    command = [sys.executable, "-m", "neurosheet", "report", book]
    assert "out of date" in subprocess.run(command, capture_output=True, text=True).stderr


def test_a_run_on_another_file_is_not_mixed_with_the_books_own_rows(book, tmp_path):
    run("train", book, "--data", write_csv(tmp_path / "other.csv", curve(seed=1)))
    report = read_report(book)
    assert not report.warning and "other.csv" in report.notes[0] and report.cases is None


def test_a_csv_file_is_reported_from_the_workbook_beside_it(tmp_path):
    path = write_csv(tmp_path / "b.csv", curve())
    run("train", path, *(f"--set={label}={value}" for label, value in QUICK.items()))
    report = read_report(path)
    assert report.pages and report.cases and not (report.warning or report.notes)
    write_csv(path, curve(seed=1))
    assert "the data differ" in read_report(path).warning


def test_a_save_by_libreoffice_changes_nothing(book, tmp_path):
    saved_by_calc([book], tmp_path / "saved")
    ours, saved = read_report(book), read_report(tmp_path / "saved" / book.name)
    assert not saved.warning and saved.model and saved.cases
    for before, after in zip(ours.pages, saved.pages, strict=True):
        assert cells_of(before) == cells_of(after)
        for one, other in zip(before.charts, after.charts, strict=True):
            assert (one.title, one.kind) == (other.title, other.kind)
            assert (one.x_axis.title, one.y_axis.title) == (other.x_axis.title, other.y_axis.title)
            assert one.series == other.series


def test_training_does_not_import_matplotlib(book):
    script = "import sys, neurosheet.cli as c; c.main(sys.argv[1:], standalone_mode=False)\n"
    script += "sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, "train", book], check=True, capture_output=True)
