"""What the views of the two memories share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Objects
from neurosheet.core.cells import Area
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Page, Shading
from neurosheet.core.words import count
from neurosheet.data.new_cases import NewCases
from neurosheet.data.pixels import as_pictures
from neurosheet.engine.networks import hebb
from neurosheet.kinds.view import TargetlessView
from neurosheet.model.model import Model, predicted
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.grids import add_pictures
from neurosheet.sheets.insights.layout import WIDTHS
from neurosheet.sheets.predictions import Columns, number_style

SHOWN = 20  # patterns in a table of Summary, or drawn as pictures
_MOST_OVERLAPS = 7  # as many as the page has columns for
_MARK = replace(style.NUMBER, align="center")


class MemoryView(TargetlessView):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        if model.memory is None:
            raise NeurosheetError('Weights: The row "Recall" is missing. Train again.')
        self.memory, self.network = model.memory, model.members[0].network
        self.has_two_values = model.encoding.inputs[0].is_category
        self.is_drawn = as_pictures(model.inputs, self.memory.patterns[:0]) is not None

    @property
    def copies_of_cases(self) -> str:
        copies = "Its weights are made from your rows, which can be read back from them."
        return f"{copies} Weights also lists the rows." if self.memory.names else copies

    def title(self, result: Result) -> str:
        patterns = count(len(result.study.data), "picture" if self.is_drawn else "pattern")
        return f"Storing {patterns} of {count(len(self.model.inputs), 'value')}"

    def first_names(self, result: Result) -> Sequence[str]:
        return self.memory.names[:SHOWN] or row_names(result.study.place.rows[:SHOWN])

    def insights(self, name: str, result: Result) -> Page:
        flow = Flow(name, WIDTHS)
        flow.title("Insights into the stored patterns")
        patterns = self.model.encoding.encode_inputs(result.study.data.inputs)
        add_overlaps(flow, self.first_names(result), patterns)
        self.explain(flow, result)
        flow.end_print_area()
        return flow.page

    def identities(self, states: Floats) -> Objects:
        """What each state of ±1 is: a stored pattern, the inverse of one, or neither."""
        if not (self.memory.names and self.has_two_values):
            return np.full(len(states), None, object)
        names = np.array(self.memory.names, object)
        (near, off), (opposite, opposite_off) = map(self.memory.nearest, (states, -states))
        spurious = "spurious: " + off.astype(str).astype(object) + " off " + names[near]
        choices = [names[near], "inverse of " + names[opposite]]
        found: Objects = np.select([off == 0, opposite_off == 0], choices, spurious)
        return found

    def recalled_columns(self, states: Floats) -> Columns:
        """In the user's own values. A picture takes one column, as it is drawn beside the table."""
        if self.has_two_values and (pictures := as_pictures(self.model.inputs, states)) is not None:
            texts = ["/".join(map("".join, each)) for each in np.where(pictures > 0, "#", ".")]
            return [TableColumn("Predicted picture", np.array(texts, object), style.SPACED_TEXT)]
        encoding = self.model.encoding
        return [
            TableColumn(f"Predicted {field.name}", predicted(field, answer).astype(object), _MARK)
            if field.is_category
            else TableColumn(f"Predicted {field.name}", answer, number_style(field))
            for field, answer in zip(encoding.targets, encoding.decode(states), strict=True)
        ]

    def add_to_predictions(self, page: Page, new: NewCases | None) -> None:
        """Each probe beside what it recalled; then each stored picture beside its own recall."""
        if not (self.is_drawn and self.memory.names):
            return
        stored = self.memory.patterns[:SHOWN]
        titles, probes = [f"Stored: {name}" for name in self.memory.names[:SHOWN]], stored
        if new is not None:
            titles = [f"Probe: {name}" for name in probe_names(new)[:SHOWN]] + titles
            probes = np.vstack([self.model.encoding.encode_inputs(new.inputs)[:SHOWN], stored])
        states = self.model.outputs(probes)
        answers = [f"→ {name or 'recalled'}" for name in self.identities(states)]
        if self.has_two_values:
            probes = np.where(probes == 0, np.nan, probes)
        pairs = np.stack([probes, states], axis=1).reshape(2 * len(probes), -1)
        captions = [each for pair in zip(titles, answers, strict=True) for each in pair]
        if (pictures := as_pictures(self.model.inputs, pairs)) is not None:
            ends = (-1, 1) if self.has_two_values else (float(stored.min()), float(stored.max()))
            left = max(page.widths) + 2
            add_pictures(page, 1, left, list(zip(captions, pictures, strict=True)), ends, abreast=2)


def changes_column(probes: Floats, states: Floats) -> TableColumn:
    return TableColumn("Values changed", (probes * states < 0).sum(axis=1), style.WHOLE)


def row_names(rows: Integers) -> list[str]:
    return [f"row {row + 1}" for row in rows]


def probe_names(new: NewCases) -> list[str]:
    rows = row_names(new.place.rows)
    if new.names is None:
        return rows
    return [name or row for name, row in zip(new.names, rows, strict=True)]


def add_overlaps(flow: Flow, names: Sequence[str], patterns: Floats) -> None:
    shown = patterns[:_MOST_OVERLAPS]
    flow.heading("Where cross-talk comes from")
    note = (
        "The overlap of each two patterns: 1 is the same, 0 unrelated (orthogonal), −1 opposite. "
        "Under Hebb's rule, a pattern calls up each other one in proportion to their overlap. "
        "The pseudo-inverse cancels that, unless a pattern is a blend of the others."
    )
    if len(patterns) > len(shown):
        note += f" The first {len(shown)} are shown."
    flow.text(note, style.NOTE)
    names, cosines = list(names[: len(shown)]), hebb.overlaps(shown)
    columns = (TableColumn(n, own, style.RATIO) for n, own in zip(names, cosines, strict=True))
    areas = flow.table([TableColumn("Pattern", names, style.TEXT), *columns])
    table = Area(areas[1].top, 1, areas[1].bottom, areas[-1].right)
    flow.page.shadings.append(Shading([table], -1, 1, style.NEGATIVE_TO_POSITIVE))


def pattern_table(flow: Flow, result: Result, answers: Columns) -> None:
    """The first few stored patterns, each with what comes back when it is the probe."""
    flow.heading("Each stored pattern as a probe")
    if len(result.study.data) > SHOWN:
        flow.text(f"The first {SHOWN} are shown. Predictions has them all.", style.NOTE)
    flow.table(answers)
