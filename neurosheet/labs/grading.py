"""`lab grade`: marks from the answer cells alone. Data and settings are made again from the key."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from neurosheet.core.words import count, quoted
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
    file: str = ""
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> float:
        return score_of([mark.share for mark in self.marks])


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
            yield Graded(student, lab, "missing")
        elif (given := file.sheet) is None:
            yield Graded(student, lab, "damaged", file.name, notes=[file.problem])
        else:
            answers = [given.answers.get(n + 1) for n in range(len(questions))]
            marks = [each.mark(answer) for each, answer in zip(questions, answers, strict=True)]
            notes = owners.remark(student, file) + borrowing.borrowed(student, answers)
            if owners.made_for(file) == student and given.fingerprint != fingerprint:
                notes.append("It was made by another version of the lab: check it by hand.")
            yield Graded(student, lab, "marked", file.name, marks, notes)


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
