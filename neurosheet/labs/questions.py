"""A question, and what an answer to it is worth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurosheet.core.cells import UNCALCULATED, Cell
from neurosheet.core.readers import as_text, parse_number
from neurosheet.core.words import listing, match_key, quoted

_NEAR = 5  # An answer within so many tolerances gets half the marks.


class Mark(NamedTuple):
    share: float  # of the question's marks
    feedback: str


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

    def fits(self, given: Cell) -> bool:
        return self.mark(given).share == 1

    def mark(self, given: Cell) -> Mark:
        if given is None or not as_text(given):
            return Mark(0, "Not answered.")
        if given == UNCALCULATED:
            return Mark(0, "The formula has no stored value. Open the workbook and save it again.")
        if isinstance(self.answer, str):
            return self._mark_words(as_text(given), self.answer)
        marks = [self._mark_number(each, self.answer) for each in self.readings(given)]
        return max(marks, default=Mark(0, f"{quoted(given, 30)} is not a number."))

    @property
    def tolerance(self) -> float:
        """`within`, and a hair more, so that an answer on its very edge counts."""
        return self.within * (1 + 1e-6) + 1e-9

    def readings(self, given: Cell) -> list[float]:
        """The numbers that an answer may mean. A comma in text is taken as a decimal comma."""
        try:
            number = parse_number(given.replace(",", ".") if isinstance(given, str) else given)
        except ValueError:
            return []
        return [number, 100 * number] if self.is_percent and abs(number) <= 1 else [number]

    def _mark_words(self, given: str, answer: str) -> Mark:
        if match_key(given) == match_key(answer):
            return Mark(1, "Right.")
        if self.choices and match_key(given) not in map(match_key, self.choices):
            return Mark(0, f"Answer {listing(map(quoted, self.choices), 'or')}.")
        return Mark(0, self.hint)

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
