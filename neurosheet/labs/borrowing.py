"""Noticing wrong answers that would be right for another student."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.cells import Cell
from neurosheet.core.words import listing
from neurosheet.labs.questions import Question

_BY_CHANCE = 0.01  # A match that guessing would give in more classes than this is not reported.


class BorrowingCheck:
    def __init__(self, variants: Mapping[str, Sequence[Question]]) -> None:
        self._variants, self._students = variants, list(variants)
        # A row for each question, and a column for each student. NaN fits nothing.
        shape = (max(map(len, variants.values())), len(variants))
        self._right, self._tolerance = np.full(shape, np.nan), np.zeros(shape)
        for student, questions in enumerate(variants.values()):
            for n, question in enumerate(questions):
                if not isinstance(question.answer, str):
                    self._right[n, student] = question.answer
                    self._tolerance[n, student] = question.tolerance

    def borrowed(self, student: str, answers: Sequence[Cell]) -> list[str]:
        """A sentence, if several fit one variant, and that is unlikely to be chance."""
        wrong = self._wrong_numbers(student, answers)
        if len(wrong) < 2:
            return []
        fits = {n: self._whom_it_fits(n, readings) for n, readings in wrong.items()}
        chances = np.prod([np.where(fit, self._chance(n, fit), 1) for n, fit in fits.items()], 0)
        lender = int(chances.argmin())
        shared = [n for n, fit in fits.items() if fit[lender]]
        pairs = len(self._students) * (len(self._students) - 1)  # Each could match by luck.
        if (
            len(shared) < max(2, len(wrong) / 2)
            or chances[lender] * pairs >= _BY_CHANCE
            or self._do_variants_coincide(shared)
        ):
            return []
        which = listing((f"Q{n + 1}" for n in shared), most=20)
        whose = self._students[lender]
        return [f"{which} are wrong for this student's data, but right for those of {whose}."]

    def _wrong_numbers(self, student: str, answers: Sequence[Cell]) -> dict[int, list[float]]:
        """By question: the numbers that each wrong answer may mean."""
        return {
            n: question.readings(answer)
            for n, (question, answer) in enumerate(
                zip(self._variants[student], answers, strict=True)
            )
            if not question.choices and question.readings(answer) and not question.fits(answer)
        }

    def _whom_it_fits(self, n: int, readings: Sequence[float]) -> NDArray[np.bool_]:
        misses = np.abs(np.subtract.outer(readings, self._right[n])).min(axis=0)
        return np.asarray(misses <= self._tolerance[n])

    def _chance(self, n: int, fits: NDArray[np.bool_]) -> float:
        """That a guess at this question fits a given variant."""
        by_count = (fits.sum() - 1) / len(fits)
        # A small class tells little of how common an answer is; its tolerance tells more.
        window = 2 * self._tolerance[n].max()
        window = window if window > 1e-6 else 1  # An exact answer is a whole number.
        spread = np.nanmax(self._right[n]) - np.nanmin(self._right[n])
        return float(max(by_count, window / max(spread, window)))

    def _do_variants_coincide(self, questions: Sequence[int]) -> bool:
        """Whether two students rightly have the same answers to all these questions.

        Answers that follow from the same few numbers match together or not at all, so one
        misread number can make all of them a classmate's.
        """
        alike = ~np.eye(len(self._students), dtype=bool)
        for n in questions:
            alike &= np.abs(np.subtract.outer(self._right[n], self._right[n])) <= self._tolerance[n]
        return bool(alike.any())
