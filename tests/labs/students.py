"""What a student does to a workbook, and the variants that the tests share."""

from functools import cache

import openpyxl

from neurosheet.labs.course import Course, read_key, read_roster
from neurosheet.labs.finding import find_lab

SEEDS = range(3)


@cache
def variant(lab, seed):
    """Each takes several trainings, so the tests share them."""
    return find_lab(lab).handout(seed)


def handout_of(folder, lab, student):
    course = Course(read_roster(folder / "class.csv"), read_key(folder / "course.key"))
    return find_lab(lab).handout(course.seed(find_lab(lab).name, student))


def answer_cells(sheet):
    return [row[2] for row in sheet.iter_rows() if str(row[0].value)[:1] == "Q"]


def type_answers(path, answers):
    book = openpyxl.load_workbook(path)
    for cell, answer in zip(answer_cells(book["Lab"]), answers, strict=False):
        cell.value = answer
    book.save(path)


def right_answers(handout):
    return [question.answer for question in handout.questions]
