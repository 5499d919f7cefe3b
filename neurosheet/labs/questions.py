"""A question, and what an answer to it is worth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurosheet.core.cells import UNCALCULATED, Cell, Moment
from neurosheet.core.words import listing, quoted
from neurosheet.data.reading.cell import cell_text
from neurosheet.labs.typed import choice_meant, numbers_meant

_NEAR = 5  # An answer within so many tolerances gets half the marks.


class Mark(NamedTuple):
    share: float  # of the question's marks
    feedback: str
    is_unread: bool = False  # It may be right for all that, so the instructor is told.


class Slip(NamedTuple):
    """What a common mistake comes to. It gets half the marks, and its own feedback."""

    value: float
    feedback: str


@dataclass(frozen=True)
class Question:
    text: str
    answer: float | str
    hint: str  # for a wrong answer. It does not give the right one away.
    within: float = 0.0
    choices: Sequence[str] = ()
    slips: Sequence[Slip] = ()
    is_percent: bool = False  # whether 93.5 may also come as 93.5%, which a sheet keeps as 0.935
    out_of: int | None = None  # for a count: how many "all" is

    def fits(self, given: Cell) -> bool:
        return self.mark(given).share == 1

    def mark(self, given: Cell) -> Mark:
        if not cell_text(given):
            return Mark(0, "Not answered.")
        if given == UNCALCULATED:
            return _unread("The formula has no stored value. Open the workbook and save it again.")
        if isinstance(self.answer, str):
            return self._mark_choice(choice_meant(given, self.choices))
        if isinstance(given, Moment):
            return _unread("The spreadsheet took what was typed for a date.")
        marks = [self._mark_number(each, self.answer) for each in self.readings(given)]
        return max(marks, default=_unread(f"It could not be read as {self.form}."))

    @property
    def form(self) -> str:
        """What kind of number is wanted."""
        return f"a whole number from 0 to {self.out_of}" if self.out_of else "a number"

    @property
    def tolerance(self) -> float:
        """`within`, and a hair more, so that an answer on its very edge counts."""
        return self.within * (1 + 1e-6) + 1e-9

    def readings(self, given: Cell) -> list[float]:
        """The numbers that an answer may mean."""
        is_count = not self.within and isinstance(self.answer, float) and self.answer.is_integer()
        numbers = numbers_meant(given, self.text, is_count, self.out_of)
        if self.out_of:  # Anything else is a share, or a date that "2/4" has turned into.
            return [each for each in numbers if each in range(self.out_of + 1)]
        return numbers + [100 * each for each in numbers if self.is_percent and abs(each) <= 1]

    def _mark_choice(self, choice: str | None) -> Mark:
        if choice is None:
            return _unread(f"It could not be read as {listing(map(quoted, self.choices), 'or')}.")
        return Mark(1, "Right.") if choice == self.answer else Mark(0, self.hint)

    def _mark_number(self, given: float, answer: float) -> Mark:
        def is_at(value: float, tolerances: float = 1) -> bool:
            return math.isclose(given, value, rel_tol=0, abs_tol=tolerances * self.tolerance)

        if is_at(answer):
            return Mark(1, "Right.")
        if slip := next((each for each in self.slips if is_at(each.value)), None):
            return Mark(0.5, slip.feedback)
        if is_at(answer, _NEAR):
            return Mark(0.5, f"Close, but not within {self.within:g}. {self.hint}")
        return Mark(0, self.hint)


def _unread(feedback: str) -> Mark:
    return Mark(0, feedback, is_unread=True)
