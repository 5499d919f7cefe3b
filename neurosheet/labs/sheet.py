"""The Lab sheet: drawing it, and reading the answers that a student has typed on it."""

import re
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from neurosheet.core.cells import Area, Cell, Grid
from neurosheet.core.page import Block, DropDown, Formula, Page, Style
from neurosheet.data.reading.cell import cell_text
from neurosheet.labs.lab import Handout, Lab, Step
from neurosheet.labs.questions import Question
from neurosheet.sheets import style
from neurosheet.sheets.calculator.syntax import number, text
from neurosheet.sheets.flow import Flow

LAB_SHEET = "Lab"
_YOUR_ANSWER = "Your answer"
_LABEL = Style(bold=True, color=style.NAVY)
_STEP = replace(style.PARAGRAPH, valign="center")
_QUESTION = replace(style.PARAGRAPH, fill=style.PALE, valign="center", rule=style.WHITE)
_ANSWER = Style(fill=style.TYPE_HERE, rule=style.RULE, align="center", wrap=True)
_FEEDBACK = replace(style.NOTE, valign="center", indent=1)
_WARNING = replace(_FEEDBACK, bold=True, color=style.RED)
_SETTING = Style(align="right", indent=1)
_VALUE = Style(bold=True, align="center", rule=style.RULE)
_DATES = (40_000, 60_000)  # what a date of these decades is, as a number
_HOW = (
    "To train, press Train in the neurosheet menu; or save and close this workbook, run "
    "neurosheet train on it, and open it again. Settings are on the Config sheet, and keep their "
    "values from one step to the next. Each training replaces the results of the last, so answer "
    "as you go. Type answers in the yellow cells, as plain numbers or from the list."
)
_MARKED = " Your data are yours alone, so others' answers will differ. Hand in this workbook."
_SELF_STUDY = " Beside each answer, you are told whether it is right."


@dataclass(frozen=True)
class AnswerSheet:
    lab: str
    code: str
    fingerprint: str
    answers: dict[int, Cell]  # by the number of the question


def lab_page(lab: Lab, handout: Handout, student: str = "", code: str = "") -> Page:
    """With no student, it is for self-study: only then does it hold the answers."""
    flow = Flow(LAB_SHEET, [8, 78, 24, 26 if student else 42], text_span=3)
    flow.title(lab.title)
    flow.text(f"{student or 'For self-study'} · about {lab.minutes} minutes", style.NOTE, 6)
    for heading, paragraphs in (
        ("Aim", [lab.aim]),
        ("Theory", lab.theory),
        ("How to work", [_HOW + (_MARKED if student else _SELF_STUDY)]),
    ):
        flow.heading(heading)
        for paragraph in paragraphs:
            flow.text(paragraph, padding=7)
    flow.skip()
    over_answers = replace(_LABEL, align="center")
    flow.cells(
        ["Steps and questions", None, _YOUR_ANSWER],
        [style.HEADING, style.HEADING, over_answers],
        20,
    )
    steps = questions = 0
    for item in handout.items:
        if isinstance(item, Step):
            steps += 1
            _add_step(flow, steps, item)
        else:
            questions += 1
            _add_question(flow, questions, item, is_checked=not student)
    if student:
        flow.skip()
        mark = f"Leave this line as it is. Lab code: {lab.name}/{code}/{handout.fingerprint}"
        flow.text(mark, style.NOTE)
    return replace(flow.page, handed_over=True, tab_color=style.GREEN)


def read_answers(grid: Grid) -> AnswerSheet | None:
    """None if the sheet is not a student's lab. Rows and columns may have been inserted."""
    rows = grid.cells[:500, :30].tolist()
    texts = [[cell_text(cell) for cell in row] for row in rows]
    found = re.search(r"Lab code: ([\w-]+)/(\w+)/(\w+)", " ".join(chain(*texts)))
    if not found:
        return None
    # A student's notes may say anything, so only one column holds labels, and one answers.
    labels, typed = _column_of("Q1", texts), _column_of(_YOUR_ANSWER, texts)
    if labels is None:
        return None
    typed = labels + 2 if typed is None else typed
    answers = {
        int(words[labels][1:]): row[typed]
        for row, words in zip(rows, texts, strict=True)
        if re.fullmatch(r"Q\d{1,3}", words[labels]) and typed < len(row)
    }
    return AnswerSheet(found[1], found[2], found[3], answers)


def _column_of(words: str, texts: list[list[str]]) -> int | None:
    return min((row.index(words) for row in texts if words in row), default=None)


def _add_step(flow: Flow, n: int, step: Step) -> None:
    flow.spread([f"Step {n}", step.text], [_LABEL, _STEP], [1, 2], padding=14)
    if len(changes := step.changes) > 1:
        headers = [replace(look, bold=False, color=style.GREY) for look in (_SETTING, _VALUE)]
        flow.cells([None, "Setting on Config", "New value"], [_LABEL, *headers], 17)
        for label, value in changes:
            flow.cells([None, label, value], [_LABEL, _SETTING, _VALUE], 17)
        flow.cells([None], [_LABEL], 9)


def _add_question(flow: Flow, n: int, question: Question, is_checked: bool) -> None:
    cell = Area(flow.row, 2, flow.row, 2)
    if question.choices:
        flow.page.drop_downs.append(DropDown(cell, question.choices))
    words, at = question.text + _precision(question), cell.address()
    remark = _warning(question, at, _verdict(question, at) if is_checked else '""')
    look = _FEEDBACK if is_checked else _WARNING
    flow.page.blocks.append(Block(flow.row, 3, [[Formula(remark, "")]], [look]))
    longest = f"Not yet. {question.hint}" if is_checked else ""
    height = max(flow.height_of(words, _QUESTION, 1), flow.height_of(longest, look, 3), 19)
    label = replace(_QUESTION, bold=True, color=style.NAVY, align="right")
    flow.cells([f"Q{n}", words, None], [replace(label, indent=1), _QUESTION, _ANSWER], height + 9)


def _precision(question: Question) -> str:
    if question.choices:
        return f" ({' / '.join(question.choices)})"
    if not question.within:
        return f" ({question.form})"
    within = np.format_float_positional(question.within, 10, trim="-")
    if question.is_percent:
        within += " percentage point" if question.within == 1 else " percentage points"
    return f" (to within {within})"


def _warning(question: Question, cell: str, otherwise: str) -> str:
    """A formula that speaks up at an answer of the wrong form. It does not hold the right one."""
    if question.choices:
        listed = ",".join(f"LOWER(TRIM({cell}))={text(each.lower())}" for each in question.choices)
        remark = f'IF(OR({listed}),{otherwise},"Choose from the list.")'
    else:
        fix = text(f"Type just {question.form}.")
        if question.out_of:
            is_odd = f"OR({cell}<0,{cell}>{question.out_of},{cell}<>INT({cell}))"
            remark = f"IF({is_odd},{fix},{otherwise})"
        elif _DATES[0] / 2 < float(question.answer) < _DATES[1] * 2:
            remark = otherwise
        else:
            is_date = f"AND({cell}>{_DATES[0]},{cell}<{_DATES[1]})"
            remark = f'IF({is_date},"Has this become a date? Undo, and type a number.",{otherwise})'
        remark = f"IF(ISNUMBER({cell}),{remark},{fix})"
    return f'IF(TRIM({cell})="","",{remark})'


def _verdict(question: Question, cell: str) -> str:
    wrong = text(f"Not yet. {question.hint}")
    if isinstance(question.answer, str):
        return f'IF(LOWER(TRIM({cell}))={text(question.answer.lower())},"Right.",{wrong})'

    def is_at(value: float) -> str:
        factors = ["", "*100"] if question.is_percent else [""]
        tests = (f"ABS({cell}{f}-({number(value)}))<={number(question.tolerance)}" for f in factors)
        return f"OR({','.join(tests)})"

    for slip in question.slips:
        wrong = f"IF({is_at(slip.value)},{text(f'Not yet. {slip.feedback}')},{wrong})"
    return f'IF({is_at(question.answer)},"Right.",{wrong})'
