"""The columns of formulas: the answers, the warning and the working."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from neurosheet.core.cells import Area, Cell
from neurosheet.core.page import Style
from neurosheet.core.stretches import stretches
from neurosheet.data.encoding import Field, label_text
from neurosheet.model.arithmetic import Arithmetic
from neurosheet.model.headers import headers_of
from neurosheet.model.model import Model
from neurosheet.sheets import style
from neurosheet.sheets.calculator import inputs
from neurosheet.sheets.calculator.examples import as_shown
from neurosheet.sheets.calculator.inputs import Doubt
from neurosheet.sheets.calculator.layout import Layout
from neurosheet.sheets.calculator.syntax import Speller, fixed, in_row, number, text
from neurosheet.sheets.calculator.typed import GIVEN, WARNING, guarded
from neurosheet.sheets.calculator.warning import DOUBT, tie_break, warning_formula, warning_text
from neurosheet.sheets.calculator.watch import State
from neurosheet.sheets.predictions import number_style
from neurosheet.sheets.weights import Places
from neurosheet.sheets.weights import format as words

_IN_VIEW = 3  # How many answers leave room for the warning beside them, and for some inputs.
_FEW_CLASSES = 4  # The probabilities of more would push the inputs off the screen, so they follow.
_WORKING = replace(style.NUMBER, color=style.GREY, number_format="0.0000")
_COUNT = replace(_WORKING, number_format="General")
_PROBABILITY = replace(style.PERCENT, fill=style.PALE)
_DOUBT = replace(_WORKING, number_format="0")
_WARNING = replace(style.LONG_TEXT, color=style.RED, size=10, indent=1)
_WARNING_WIDTH = 34
_UNKNOWN, _INVALID, _NO_PREDICTION = "not known", "no longer valid", "no prediction"
_Item = TypeVar("_Item")


class Column(NamedTuple):
    formula: str
    values: Sequence[Cell]  # for each case
    style: Style
    room: int = 0  # the characters that its text may need
    unit: str = ""


def answer_headers(model: Model) -> tuple[list[str], list[str]]:
    """Those that stand before the inputs, and those that stand after them."""
    before, after = [], []
    for headers in headers_of(model):
        before.append(headers.predicted)
        if not headers.target.is_category:
            before += headers.interval
        elif model.gives_probabilities and len(headers.target.levels) > _FEW_CLASSES:
            before.append(f"Probability{headers.suffix}")
            after += headers.probabilities
        elif model.gives_probabilities:
            before += headers.probabilities
    return _with_warning(before, WARNING), after


def _with_warning(answers: list[_Item], warning: _Item) -> list[_Item]:
    """The columns up to the warning are frozen."""
    in_view = len(answers) if len(answers) <= _IN_VIEW else 1
    return [*answers[:in_view], warning, *answers[in_view:]]


def working_headers(model: Model, arithmetic: Arithmetic) -> list[tuple[str, str]]:
    """The stage and the header of each column."""
    return [
        *(("Working: inputs as read", f"{name}, as read") for name in model.inputs),
        *(("Doubts, from 0 to 4", DOUBT + name) for name in model.inputs),
        *((step.stage, step.name) for step in arithmetic.steps),
        ("", GIVEN),  # Last, so that a row that was only partly filled down shows no answer.
    ]


class Formulas:
    def __init__(
        self,
        model: Model,
        arithmetic: Arithmetic,
        places: Places,
        layout: Layout,
        header_row: int,
        cells: Sequence[Sequence[Cell]],  # for each input, what each case has
    ) -> None:
        self._model, self._arithmetic, self._places = model, arithmetic, places
        self._layout, self._header_row, self._fields = layout, header_row, model.encoding.inputs
        self._first_doubt = layout.working + len(cells)
        self._first_step = self._first_doubt + len(cells)
        self._last = self._first_step + len(arithmetic.steps)
        self.state = fixed(Area(header_row, self._last + 1, header_row, self._last + 1))
        self._read = np.array(list(map(inputs.values_of, self._fields, cells)))
        self._doubts = [
            [inputs.doubt_of(field, *each) for each in zip(own, values, strict=True)]
            for field, own, values in zip(self._fields, cells, self._read.tolist(), strict=True)
        ]
        self._doubt_cells = in_row(self._first_doubt, len(cells))
        self._gravest = list(map(max, zip(*self._doubts, strict=True)))
        self._steps = arithmetic.evaluate(self._read)
        self._given = [sum(cell is not None for cell in case) for case in zip(*cells, strict=True)]
        ranges = (in_row(run.start, len(run)) for run in stretches(layout.inputs))
        # Spaces and empty text are no input. An error is one, and makes TRIM fail.
        counted = "IFERROR(SUMPRODUCT(SIGN(LEN(TRIM({0})))),COUNTA({0}))"
        self._count = "+".join(map(counted.format, ranges))

    def answers(self) -> Iterator[Column]:
        before: list[Column] = []
        for t, target in enumerate(self._model.encoding.targets):
            before += (self._classes if target.is_category else self._numbers)(t, target)
        yield from _with_warning(before, self._warning())
        for t, target in enumerate(self._model.encoding.targets):
            if len(target.levels) > _FEW_CLASSES and self._model.gives_probabilities:
                yield from self._probabilities(t)

    def working(self) -> Iterator[Column]:
        typed = list(enumerate(zip(self._fields, map(in_row, self._layout.inputs), strict=True)))
        read = range(self._layout.working, self._first_doubt)
        for n, (field, cell) in typed:
            values: list[Cell] = ["" if math.isnan(v) else v for v in self._read[n].tolist()]
            yield self._column(inputs.value_formula(field, n, cell, self._places), values, _COUNT)
        for n, (field, cell) in typed:
            formula = inputs.doubt_formula(field, n, cell, in_row(read[n]), self._places)
            extra = tie_break(n, len(typed))
            values = [doubt + extra for doubt in self._doubts[n]]
            yield self._column(f"{formula}+{number(extra)}", values, _DOUBT)
        speller = Speller(self._places, read, self._first_step)
        for step, values in zip(self._arithmetic.steps, self._steps.tolist(), strict=True):
            yield self._column(speller.spell(step.expression), values, _WORKING)
        yield Column(f"IF({self.state}={State.RESHAPED},0,{self._count})", self._given, _COUNT)

    def _column(
        self, formula: str, values: Sequence[Cell], look: Style, otherwise: str = '""'
    ) -> Column:
        shown = [value if given else "" for value, given in zip(values, self._given, strict=True)]
        return Column(guarded(in_row(self._last), formula, otherwise), shown, look)

    def _answer(
        self, formula: str, values: Sequence[Cell], look: Style, instead: str = ""
    ) -> Column:
        """An unreadable cell would pass for a blank, and give an answer that looks right."""
        return self._column(*self._unless(Doubt.NOT_A_CHOICE, instead, formula, values), look)

    def _unless(
        self, doubt: Doubt, instead: str, formula: str, values: Sequence[Cell]
    ) -> tuple[str, list[Cell]]:
        shown = [
            instead if own >= doubt else v for own, v in zip(self._gravest, values, strict=True)
        ]
        return f"IF(MAX({self._doubt_cells})>={doubt},{text(instead)},{formula})", shown

    def _numbers(self, t: int, target: Field) -> Iterator[Column]:
        step = self._arithmetic.answers[t].first
        answer = in_row(self._first_step + step) + f"-{inputs.DATE_SHIFT}" * (target.kind == "date")
        values, look = self._steps[step].tolist(), replace(number_style(target), fill=style.PALE)
        shown, bold = [as_shown(target, v) for v in values], replace(look, bold=True)
        yield self._answer(answer, shown, bold, _NO_PREDICTION)._replace(unit=target.unit)
        margin = self._model.margin(t)
        cell = fixed(self._places.area(words.MARGIN, ("target", t, None)))
        why_not = _INVALID if self._places.is_edited else _UNKNOWN
        for operator, sign in (("-", -1), ("+", 1)):
            end = f"IF(ISNUMBER({cell}),{answer}{operator}{cell},{text(_UNKNOWN)})"
            end = f"IF({self.state}={State.AS_TRAINED},{end},{text(_INVALID)})"
            ends = [
                why_not if margin is None else as_shown(target, v + sign * margin) for v in values
            ]
            # The margin was measured on cases like those of training, and holds for no others.
            column = self._answer(*self._unless(Doubt.OUTSIDE, _UNKNOWN, end, ends), look)
            yield column._replace(unit=target.unit)

    def _classes(self, t: int, target: Field) -> Iterator[Column]:
        first, size = self._arithmetic.answers[t]
        cells, values = in_row(self._first_step + first, size), self._steps[first : first + size]
        labels = fixed(inputs.labels_area(self._places, "target", t, target))
        yield self._answer(
            f"INDEX({labels},MATCH(MAX({cells}),{cells},0))",
            [target.levels[n] for n in values.argmax(axis=0)],
            replace(style.TEXT, fill=style.PALE, bold=True, wrap=True),
            _NO_PREDICTION,
        )._replace(room=min(max(len(label_text(level)) for level in target.levels) + 3, 24))
        if not self._model.gives_probabilities:
            return
        if size > _FEW_CLASSES:
            yield self._answer(f"MAX({cells})", values.max(axis=0).tolist(), _PROBABILITY)
        else:
            yield from self._probabilities(t)

    def _probabilities(self, t: int) -> Iterator[Column]:
        for step, _ in self._arithmetic.answers[t].each():
            cell = in_row(self._first_step + step)
            yield self._answer(cell, self._steps[step].tolist(), _PROBABILITY)

    def _warning(self) -> Column:
        row, size = self._header_row, len(self._fields)
        headers = fixed(Area(row, self._first_doubt, row, self._first_step - 1))
        idle = f'IF({self.state}={State.RESHAPED},"Out of date","Fill down the whole row")'
        names = self._model.inputs
        return self._column(
            warning_formula(self._doubt_cells, headers, size),
            [warning_text(names, doubts) for doubts in zip(*self._doubts, strict=True)],
            _WARNING,
            otherwise=f'IF({self._count}=0,"",{idle})',
        )._replace(room=_WARNING_WIDTH)
