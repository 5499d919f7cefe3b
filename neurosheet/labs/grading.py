"""`lab grade`: marks from the answer cells alone. Data and settings are made again from the key."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from neurosheet.core.cells import Cell
from neurosheet.core.words import count, listing, quoted
from neurosheet.data.reading.cell import cell_text
from neurosheet.labs import LABS
from neurosheet.labs.borrowing import BorrowingCheck
from neurosheet.labs.course import Course
from neurosheet.labs.finding import find_lab
from neurosheet.labs.owners import Owners
from neurosheet.labs.parallel import for_each
from neurosheet.labs.questions import Mark, Question
from neurosheet.labs.submissions import Submission

STATUSES = ("marked", "missing", "damaged")


class _Variant(NamedTuple):
    fingerprint: str
    questions: list[Question]


@dataclass
class Graded:
    student: str
    lab: str
    status: str
    questions: list[Question]
    file: str = ""
    answers: list[Cell] = field(default_factory=list)  # none unless it is marked
    copying: list[str] = field(default_factory=list)  # the signs of it
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def marks(self) -> list[Mark]:
        return list(map(Question.mark, self.questions, self.answers))

    @property
    def score(self) -> float:
        return score_of([mark.share for mark in self.marks])

    @property
    def unread(self) -> dict[str, Cell]:
        """The answers that could not be read, by the label of their question."""
        return {f"Q{n + 1}": self.answers[n] for n, mark in enumerate(self.marks) if mark.is_unread}

    @property
    def notes(self) -> str:
        notes = [f"POSSIBLE COPYING: {' '.join(self.copying)}"] * bool(self.copying)
        if unread := [f"{q} {quoted(printable(given), 40)}" for q, given in self.unread.items()]:
            notes.append(f"Could not read {listing(unread, most=99)}, and gave 0: check by hand.")
        return " ".join(notes + self.remarks)


def printable(answer: Cell) -> str:
    return "".join(filter(str.isprintable, cell_text(answer)))


def score_of(shares: Sequence[float]) -> float:
    """Out of 100."""
    return round(100 * sum(shares) / (len(shares) or 1), 1)


def grade(
    files: Sequence[Submission], course: Course, own_labs: Sequence[str]
) -> tuple[list[Graded], list[str]]:
    """A row for each student and lab, and a line for each file that is nobody's.

    `own_labs` are the instructor's files. A workbook can name a lab, but never a file to run.
    """
    sources = {name: name for name in LABS} | {find_lab(path).name: path for path in own_labs}
    owners = {lab: Owners(lab, course) for lab in sources}
    rows: list[Graded] = []
    for lab, source in sources.items():
        if chosen := owners[lab].choose(files):
            rows += _grade_lab(source, course, owners[lab], chosen)
    used = {row.file for row in rows}
    return rows, [f"{f.name}: {_why_unused(f, owners)}" for f in files if f.name not in used]


def _grade_lab(
    source: str, course: Course, owners: Owners, chosen: Mapping[str, Submission]
) -> Iterator[Graded]:
    lab = find_lab(source).name
    made = for_each(_variant, [(source, course.seed(lab, student)) for student in course.students])
    variants = dict(zip(course.students, made, strict=True))
    borrowing = BorrowingCheck(
        {student: variant.questions for student, variant in variants.items()}
    )
    for student, (fingerprint, questions) in variants.items():
        if (file := chosen.get(student)) is None:
            yield Graded(student, lab, "missing", questions)
        elif (given := file.sheet) is None:
            yield Graded(student, lab, "damaged", questions, file.name, remarks=[file.problem])
        else:
            answers = [given.answers.get(n + 1) for n in range(len(questions))]
            copying = borrowing.borrowed(student, answers)
            if (owner := owners.made_for(file)) != student:
                copying.insert(0, f"This is the workbook that was made for {owner}.")
            remarks = owners.renaming(student, file)
            if not file.answered:
                remarks.append("It has no answers: it may be the wrong file, or was not saved.")
            if owner == student and given.fingerprint != fingerprint:
                remarks.append("It was made by another version of the lab: check it by hand.")
            yield Graded(student, lab, "marked", questions, file.name, answers, copying, remarks)


def _variant(task: tuple[str, int]) -> _Variant:
    source, seed = task
    handout = find_lab(source).handout(seed)
    return _Variant(handout.fingerprint, handout.questions)


def _why_unused(file: Submission, owners: Mapping[str, Owners]) -> str:
    if (given := file.sheet) is None:
        return file.problem
    if given.lab not in owners:
        return f"It is of the lab {quoted(given.lab)}. Name its file with --lab."
    if student := owners[given.lab].made_for(file):
        return f"It is a second workbook of {student}, with {count(file.answered, 'answer')}."
    return "It was made with another key, or for someone who is not on the roster."
