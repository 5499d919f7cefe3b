"""Making and marking the workbooks of a class."""

import csv
import datetime
import json
import shutil
import zipfile

import numpy as np
import openpyxl
import pytest

from neurosheet.labs import LABS
from neurosheet.labs.borrowing import BorrowingCheck
from neurosheet.labs.course import read_roster
from neurosheet.labs.questions import Question, Slip
from tests.books import edit, find, read, records, run
from tests.calculators import saved_by_calc
from tests.labs.students import answer_cells, handout_of, right_answers, type_answers

STUDENTS = ["Ann", "Bo", "Cy", "Di", "Zoë", "=1+1", "a/b", "a:b"]
OWN_LAB = """
from neurosheet.labs import Lab

def write(lab, rng):
    slope = round(rng.uniform(1, 9), 3)
    lab.table([["x", "y"], *([x, slope * x] for x in range(9))])
    lab.ask("What is the slope?", slope, "Divide y by x.", within=0.01)

LAB = Lab("slope", "A slope", "To find it.", ["y = a x"], write)
"""


class Class:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        (folder / "class.csv").write_text(
            "\n".join(["group,Student", *(f"1,{s}" for s in STUDENTS)]), "utf-8"
        )
        self.options = ["--roster", folder / "class.csv", "--key", folder / "course.key"]

    def make(self, lab="neuron"):
        return run("lab", "make", lab, *self.options, "--output", self.out)

    def book(self, student):
        return self.out / f"neuron - {student}.xlsx"

    def answers(self, student):
        return right_answers(handout_of(self.folder, "neuron", student))

    def grade(self, *more):
        self.graded = run(
            "lab", "grade", self.out, *self.options, "--output", self.folder / "m.csv", *more
        )
        with (self.folder / "m.csv").open(encoding="utf-8-sig") as file:
            return {row["student"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def made_once(tmp_path_factory):
    course = Class(tmp_path_factory.mktemp("class"))
    assert course.make().exit_code == 0
    return course.folder


@pytest.fixture
def course(made_once, tmp_path):
    return Class(shutil.copytree(made_once, tmp_path / "class"))


def test_list():
    assert [
        json.loads(line)["name"] for line in run("lab", "list", "--json").stdout.splitlines()
    ] == list(LABS)


def test_workbooks_hold_no_answer_and_no_key_and_are_never_replaced(course):
    books = list(course.out.iterdir())
    assert len(books) == len({str(read(book, "Data")) for book in books}) == len(STUDENTS)
    with zipfile.ZipFile(course.book("Ann")) as parts:
        content = "".join(parts.read(name).decode() for name in parts.namelist())
    secrets = [(course.folder / "course.key").read_text().split()[-1]]
    secrets += [repr(answer)[:9] for answer in course.answers("Ann")[-2:]]
    assert not [secret for secret in secrets if secret in content]
    type_answers(course.book("Ann"), [0.25])
    data = read(course.book("Bo"), "Data")
    course.book("Bo").unlink()
    assert "Made 1 workbook" in course.make().stdout
    assert read(course.book("Bo"), "Data") == data
    assert course.grade()["Ann"]["Q1"] == "1"


def test_the_key_stays_out_of_the_students_folder(course):
    refused = run("lab", "make", "neuron", *course.options, "--output", course.folder)
    assert refused.exit_code == 1 and "goes to the students" in refused.stderr
    (course.folder / "course.key").write_text("neurosheet course key " + "0" * 64)
    refused = run("lab", "grade", course.out, *course.options, "--output", course.folder / "m.csv")
    assert refused.exit_code == 1 and "another key" in refused.stderr


def test_missing_damaged_renamed_copied_and_borrowed(course):
    type_answers(course.book("Ann"), course.answers("Ann"))
    type_answers(course.book("Bo"), course.answers("Ann"))
    shutil.copy(course.book("Ann"), course.book("Cy"))
    course.book("Di").write_bytes(b"PK not a workbook")
    type_answers(course.book("Zoë"), course.answers("Zoë"))
    course.book("Zoë").rename(course.out / "final.xlsx")
    course.book("1 1").unlink()
    marks = course.grade()
    assert (marks["Ann"]["score"], marks["Ann"]["notes"]) == ("100.0", "")
    assert "right for those of Ann" in marks["Bo"]["notes"] and float(marks["Bo"]["score"]) < 70
    assert [marks[name]["check"] for name in ("Ann", "Bo", "Cy")] == ["", "copying?", "copying?"]
    assert course.graded.stdout.splitlines()[1].startswith("  Bo, neuron: POSSIBLE COPYING")
    assert "made for Ann" in marks["Cy"]["notes"] and float(marks["Cy"]["score"]) < 70
    assert (marks["Di"]["status"], marks["'=1+1"]["status"]) == ("damaged", "missing")
    assert marks["Zoë"]["score"] == "100.0" and "renamed" in marks["Zoë"]["notes"]
    assert [marks[name]["status"] for name in ("a/b", "a:b")] == ["marked"] * 2
    assert float(marks["a/b"]["score"]) == 0


def test_a_submission_is_only_read_for_its_answers_however_it_was_saved(course):
    type_answers(course.book("Ann"), ["=1/4", *course.answers("Ann")[1:]])
    epochs = find(course.book("Ann"), "Config", "Epochs").offset(column=1)
    edit(course.book("Ann"), "Config", **{epochs.coordinate: 10_000_000})
    book = openpyxl.load_workbook(course.book("Ann"))
    book["Lab"].insert_rows(9)
    book["Lab"].insert_cols(1)
    book["Lab"].title = "My lab"
    book.save(course.book("Ann"))
    assert "no stored value" in course.grade()["Ann"]["Q1 feedback"]
    saved_by_calc([course.book("Ann")], course.folder / "calc")
    shutil.copy(course.folder / "calc" / course.book("Ann").name, course.out)
    assert course.grade()["Ann"]["score"] == "100.0"


@pytest.mark.parametrize(
    ("given", "share"),
    [
        (93.5, 1),
        ("93,5", 1),
        ("93.5 %", 1),
        (0.935, 1),
        (94.5, 0.5),
        (6.5, 0.5),
        (80, 0),
        ("many", 0),
        (True, 0),
    ],
)
def test_marks_for_a_number(given, share):
    question = Question("", 93.4, "Look again.", 0.5, (), [Slip(6.6, "That is the error.")], True)
    assert question.mark(given).share == share


def test_a_self_study_copy_says_whether_each_answer_is_right(tmp_path):
    run("lab", "make", "1", "--output", tmp_path)
    type_answers(book := tmp_path / "neuron.xlsx", [0.251, " ReLU", 99, "half"])
    saved_by_calc([book], tmp_path / "calc")
    sheet = openpyxl.load_workbook(tmp_path / "calc" / book.name, data_only=True)["Lab"]
    said = [cell.offset(column=1).value for cell in answer_cells(sheet)][:5]
    assert said == ["Right.", "Right.", "Not yet. z = w·x + b.", "Type just a number.", None]


@pytest.mark.slow
def test_a_students_copy_warns_of_an_answer_of_the_wrong_form_and_says_no_more(tmp_path):
    (tmp_path / "class.csv").write_text("Name\nAnn\n")
    options = ["--roster", tmp_path / "class.csv", "--key", tmp_path / "course.key"]
    run("lab", "make", "gates", *options, "--output", tmp_path / "out")
    (book,) = (tmp_path / "out").iterdir()
    date = datetime.date(2027, 5, 1)
    type_answers(book, [9, "1 or 2", date, None, 0.5, "no idea", -1, 3, 4])
    saved_by_calc([book], tmp_path / "calc")
    sheet = openpyxl.load_workbook(tmp_path / "calc" / book.name, data_only=True)["Lab"]
    said = [(cell.offset(column=1).value or "")[:13] for cell in answer_cells(sheet)]
    warnings = {1: "Type just a n", 2: "Has this beco", 4: "Type just a w", 5: "Choose from t"}
    assert said == [warnings.get(n, "") for n in range(9)]
    assert [None, "Hidden layers", "4", None] in read(book, "Lab")


def test_the_gradebook_shows_marks_side_by_side_and_each_answer(course):
    right = course.answers("Ann")
    type_answers(course.book("Ann"), ["about 0,25", "@relu or tanh", 99, *right[3:]])
    course.book("Bo").unlink()
    grade = ["lab", "grade", course.out, *course.options, "--output", course.folder / "m.xlsx"]
    run(*grade)
    note = 'Could not read Q2 "@relu or tanh"'
    assert f"Ann, neuron: {note}" in run(*grade).stdout
    marks = openpyxl.load_workbook(grade[-1], data_only=True)["Marks"]
    headers, ann, *_ = marks.values
    assert headers[4:8] == ("check", "Q1", "Q2", "Q3") and ann[4:8] == ("Q2", 1, 0, 0)
    assert ann[2] == 77.8 and note in ann[-2]
    answers = {(row["student"], row["question"]): row for row in records(grade[-1], "Answers")}
    shown = [[answers["Ann", q][h] for h in ("given", "expected", "mark")] for q in ("Q2", "Q3")]
    assert shown == [["@relu or tanh", "relu", 0], [99, pytest.approx(right[2]), 0]]
    assert answers["Bo", "Q3"]["expected"] == pytest.approx(course.answers("Bo")[2])
    cells = (cell for row in openpyxl.load_workbook(grade[-1])["Answers"] for cell in row)
    assert ("=1+1", "Q1") in answers and not any(cell.data_type == "f" for cell in cells)
    assert course.grade()["Ann"]["Q2 given"] == "'@relu or tanh"


@pytest.mark.slow
def test_an_amended_mark_changes_the_score_and_is_kept(course):
    grade = ["lab", "grade", course.out, *course.options, "--output", course.folder / "m.xlsx"]
    run(*grade)
    edit(grade[-1], "Marks", G2=1)
    assert run(*grade).exit_code == 1
    saved_by_calc([grade[-1]], course.folder / "calc")
    amended = openpyxl.load_workbook(course.folder / "calc" / "m.xlsx", data_only=True)
    assert amended["Marks"]["C2"].value == 11.1


def test_an_instructors_own_lab_is_one_file(tmp_path):
    (own := tmp_path / "slope.py").write_text(OWN_LAB)
    (course := Class(tmp_path)).make(own)
    book = course.out / "slope - Ann.xlsx"
    type_answers(book, [read(book, "Data")[2][1]])
    assert course.grade("--lab", own)["Ann"]["score"] == "100.0"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("rng.uniform", "rng.unifrom", "slope.py, line 5: AttributeError"),
        ("lab.ask", "# lab.ask", "and a question"),
        ("    lab.ask", "    lab.choose('w?', 'minus 1', ['zero'], '')\n    lab.ask", "Use ask"),
        ("lab.table", "# lab.table", "needs a table of Data"),
    ],
)
def test_a_fault_in_an_own_lab_is_named(tmp_path, old, new, words):
    (own := tmp_path / "slope.py").write_text(OWN_LAB.replace(old, new))
    assert words in Class(tmp_path).make(own).stderr


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("student\n00123\n\n0123\n", ("00123", "0123")),
        ("\ufeffgroup;Student \r\n1;Byron, Ada\r\n2;Zoë\r\n", ("Byron, Ada", "Zoë")),
        ('student\nByron, Ada\n"Byron, Bo"\nCy\n', ("Byron, Ada", "Byron, Bo", "Cy")),
        ("student,group\nAda,1\n", ("Ada",)),
        ("Name,Email\nAda Byron,a@x.edu\n", ("Ada Byron",)),
        ("Student ID,Full Name\n7,Ada Byron\n", ("Ada Byron",)),
        ("Last Name,first_name,Email\nByron,Ada,a@x.edu\nCy,,\n", ("Ada Byron", "Cy")),
        ("Name,Surname\nAda,Byron\nAda,King\n", ("Ada Byron", "Ada King")),
        ("E-mail,group\na@x.edu,1\n", ("a@x.edu",)),
        ("Name,Networks 101\nStudent,group\nAda,1\n", ("Ada",)),
    ],
)
def test_rosters_as_people_save_them(tmp_path, text, students):
    (roster := tmp_path / "class.csv").write_bytes(text.encode())
    assert read_roster(roster) == students


def test_notes_are_not_answers(course):
    book = openpyxl.load_workbook(course.book("Ann"))
    first, second, *_ = answer_cells(book["Lab"])
    first.offset(column=1).value = 0.25
    second.value = "relu"
    second.offset(1, 1).value = "Q2"
    book["Lab"].insert_cols(3)
    second.offset(column=-1).value = "or tanh?"
    book.save(course.book("Ann"))
    marks = course.grade()["Ann"]
    assert (marks["Q1 feedback"], marks["Q2 feedback"]) == ("Not answered.", "Right.")


def test_swapped_names_and_other_formats(course):
    ann, bo = course.book("Ann").read_bytes(), course.book("Bo").read_bytes()
    course.book("Ann").write_bytes(bo)
    course.book("Bo").write_bytes(ann)
    course.book("Cy").rename(course.book("Cy").with_suffix(".xlsm"))
    course.book("Di").rename(course.book("Di").with_suffix(".numbers"))
    marks = course.grade()
    assert marks["Ann"]["file"] == course.book("Bo").name and "name of Bo" in marks["Ann"]["notes"]
    assert marks["Cy"]["status"] == "marked" and marks["Cy"]["notes"].startswith(
        "It has no answers"
    )
    assert marks["Di"]["status"] == "damaged" and ".numbers" in marks["Di"]["notes"]


def test_a_class_with_no_readable_file_is_still_reported(course):
    for book in course.out.iterdir():
        book.unlink()
    course.book("Ann").write_bytes(b"")
    marks = course.grade()
    assert (marks["Ann"]["status"], marks["Bo"]["status"]) == ("damaged", "missing")


def test_a_gradebook_is_replaced_unless_a_score_was_amended(course):
    course.grade()
    type_answers(course.book("Ann"), [0.25])
    assert course.grade()["Ann"]["score"] == "11.1"
    marks = course.folder / "m.csv"
    marks.write_bytes(marks.read_bytes().replace(b"11.1", b"50"))
    assert course.grade()["Ann"]["score"] == "50" and course.graded.exit_code == 1


def test_careless_students_are_not_accused_but_borrowers_are():
    """The careless misread their numbers, and so give answers that some variant could have."""
    drawn = [LABS["neuron"].handout(seed).questions for seed in range(120)]
    check = BorrowingCheck({str(n): questions for n, questions in enumerate(drawn[:100])})
    answers, rng = [[each.answer for each in own] for own in drawn], np.random.default_rng(0)
    for n in range(100):
        for stranger in rng.integers(100, 120, 5):
            assert not check.borrowed(str(n), answers[stranger][:7] + answers[n][7:])
    notes = [check.borrowed(str(n), answers[n + 1]) for n in range(99)]
    assert all(f"those of {n + 1}." in note for n, own in enumerate(notes) for note in own)
    assert sum(map(len, notes)) >= 95  # Two variants can be too much alike to tell.
