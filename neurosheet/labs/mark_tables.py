"""The tables of a gradebook. They hold the right answers, so they are only for the instructor."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.cells import Area, Cell
from neurosheet.core.page import Content, Formula, Page, Shading
from neurosheet.core.words import listing
from neurosheet.labs.grading import Graded, printable
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn

MARKS, ANSWERS = "Marks", "Answers"
_FIRST_MARK = 5  # its column
_LONGEST_ANSWER = 200  # characters
_PLAIN = replace(style.SPACED_TEXT, wrap=True)
_FLAG = replace(_PLAIN, bold=True, color=style.RED)
_ANSWER_WIDTHS = {
    "question": 13,
    "given": 20,
    "expected": 20,
    "within": 10,
    "mark": 9,
    "feedback": 48,
    "asked": 80,
}


def marks_page(rows: Sequence[Graded]) -> Page:
    """A row for each student. The score is a formula, so that it follows an amended mark."""
    most = _most_questions(rows)
    flow = Flow(MARKS, [*_name_widths(rows), 9, 10, 12, *[7.5] * most, 56, 34])
    flow.cells(headers := _headers(most), [style.header_over(_PLAIN)] * len(headers), 20)
    for row in rows:
        cells: list[Content] = list(_marks(row, most))
        own = Area(flow.row, _FIRST_MARK, flow.row, _FIRST_MARK + len(row.questions) - 1)
        cells[2] = Formula(f"ROUND(100*SUM({own.address()})/{len(row.questions)},1)", row.score)
        looks = [_PLAIN] * len(cells)
        looks[4] = _FLAG
        if row.copying:
            for n in (1, 4, -2):
                looks[n] = replace(_FLAG, fill=style.PALE_RED)
        height = max(
            flow.height_of(str(cells[n]), look, n) for n, look in enumerate(looks) if n > 3
        )
        flow.cells(cells, looks, height + 4)
    return _finished(flow, Area(1, _FIRST_MARK, len(rows), _FIRST_MARK + most - 1))


def answers_page(rows: Sequence[Graded]) -> Page:
    """A row for each answer, also where there is no workbook: one may yet be marked by hand."""
    lines = [
        {"lab": row.lab, "student": row.student, **_answer(row, n)}
        for row in rows
        for n in range(len(row.questions))
    ]
    headers = ["lab", "student", *_ANSWER_WIDTHS]
    flow = Flow(ANSWERS, [*_name_widths(rows), *_ANSWER_WIDTHS.values()])
    columns = [TableColumn(each, [line[each] for line in lines], _PLAIN) for each in headers]
    marks = flow.wrapped_table(columns, padding=4)[headers.index("mark")]
    return _finished(flow, replace(marks, sheet=""))


def flat_table(rows: Sequence[Graded]) -> list[TableColumn]:
    """The marks, and to their right the answers."""
    most = _most_questions(rows)
    parts = [(n, part) for n in range(most) for part in ("given", "expected", "feedback")]
    headers = [*_headers(most), *(f"Q{n + 1} {part}" for n, part in parts)]
    lines = []
    for row in rows:
        answers = {n: _answer(row, n) for n in range(len(row.questions))}
        lines.append([*_marks(row, most), *(answers.get(n, {}).get(part) for n, part in parts)])
    return list(map(TableColumn, headers, np.array(lines, object).T))


def _headers(most: int) -> list[str]:
    questions = (f"Q{n + 1}" for n in range(most))
    return ["lab", "student", "score", "status", "check", *questions, "notes", "file"]


def _marks(row: Graded, most: int) -> list[Cell]:
    check = listing(["copying?"] * bool(row.copying) + list(row.unread)) or None
    shares = [row.marks[n].share if n < len(row.marks) else None for n in range(most)]
    ending = [row.notes or None, row.file or None]
    return [row.lab, row.student, row.score, row.status, check, *shares, *ending]


def _answer(row: Graded, n: int) -> dict[str, Cell]:
    question, right = row.questions[n], row.questions[n].answer
    given, mark = (row.answers[n], row.marks[n]) if row.marks else (None, None)
    return {
        "question": f"Q{n + 1}",
        "given": given if isinstance(given, float) else printable(given)[:_LONGEST_ANSWER] or None,
        "expected": right if isinstance(right, str) else float(f"{right:.7g}"),
        "within": question.within or None,
        "mark": mark.share if mark else None,
        "feedback": mark.feedback if mark else f"The workbook is {row.status}.",
        "asked": question.text,
    }


def _most_questions(rows: Sequence[Graded]) -> int:
    return max(len(row.questions) for row in rows)


def _name_widths(rows: Sequence[Graded]) -> list[float]:
    """Of the lab and the student."""
    labs, students = ([len(row.lab) for row in rows], [len(row.student) for row in rows])
    return [max(*labs, 6) + 3, max(*students, 9) + 3]


def _finished(flow: Flow, marks: Area) -> Page:
    flow.page.shadings.append(Shading([marks], 0, 1, (style.LIGHT_ORANGE, style.WHITE)))
    table = Area(0, 0, flow.row - 1, len(flow.page.widths) - 1)
    return replace(flow.page, frozen=(1, 2), filter=table, landscape=True, handed_over=True)
