"""How a linear associator is shown: by its cross-talk."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.page import Chart
from neurosheet.data.dataset import take
from neurosheet.data.table import Column
from neurosheet.kinds.common import LEARNING_RATE
from neurosheet.kinds.memories.settings import HEBBS_RULE, RULE
from neurosheet.kinds.memories.view import (
    SHOWN,
    MemoryView,
    add_overlaps,
    changes_column,
    pattern_table,
    row_names,
)
from neurosheet.kinds.view import View
from neurosheet.model.model import Model
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.predictions import Columns
from neurosheet.sheets.summary import Verdict, about_data

_ROUNDING = 1e-6  # Less cross-talk than this is rounding.


def hebb_view(model: Model) -> View:
    return PatternsView(model) if model.memory else PairsView(model)


class PairsView(View):
    """With Targets, it is scored like any other network."""

    @property
    def copies_of_cases(self) -> str:
        return "Its weights are sums of your rows. If those were few, they can be worked out again."

    def verdict(self, result: Result) -> Verdict:
        usual = super().verdict(result)
        return replace(
            usual, details={"Cross-talk": _cross_talk(result, _advice(result)), **usual.details}
        )

    def explain(self, flow: Flow, result: Result) -> Appendix:
        study = result.study
        cases = np.flatnonzero(study.became >= 0)[:SHOWN]
        patterns = self.model.encoding.encode_inputs(take(study.data.inputs, cases))
        add_overlaps(flow, row_names(study.place.rows[cases]), patterns)
        return lambda: None


class PatternsView(MemoryView):
    def verdict(self, result: Result) -> Verdict:
        stored = self.model.encoding.encode_inputs(result.study.data.inputs)
        errors = np.abs(self.model.outputs(stored) - stored)
        if self.has_two_values:
            errors *= stored != 0  # A value that was not known cannot come back wrong.
        exact = int((errors.max(axis=1) <= _ROUNDING * np.abs(stored).max()).sum())
        lead = f"Patterns that come back exactly: {exact:,} of {len(stored):,}."
        if is_warning := exact < len(stored):
            lead += f" {_advice(result)}"
        details = {
            "Cross-talk": _cross_talk(result, "Insights shows which patterns overlap."),
            "Model": result.fitted.description + self._about_identity(result),
            "Data": about_data(result),
        }
        return Verdict(self.title(result), lead, is_warning, details)

    def _about_identity(self, result: Result) -> str:
        weights = self.network.matrices[0][0, :, 1:]
        if not np.allclose(weights, np.eye(len(weights))):
            return ""
        return " The patterns span all directions, so it returns any probe unchanged. Store fewer."

    def add_to_summary(self, flow: Flow, result: Result, log_chart: Chart) -> Appendix:
        names = self.first_names(result)
        first, second, *_ = self.answer_columns(take(result.study.data.inputs, slice(SHOWN)))
        shown = [second, first] if self.has_two_values else [first]
        pattern_table(flow, result, [TableColumn("Pattern", names, style.TEXT), *shown])
        flow.skip()
        flow.put(log_chart, flow.room_for_charts(1)[0])
        return lambda: None

    def answer_columns(self, inputs: Sequence[Column]) -> Columns:
        probes = self.model.encoding.encode_inputs(inputs)
        states = self.model.outputs(probes)
        recalled = self.recalled_columns(states)
        if not self.has_two_values:
            distances = np.linalg.norm(states - probes, axis=1)
            return [TableColumn("Distance moved", distances, style.RATIO), *recalled]
        what = TableColumn("Recalled pattern", self.identities(states), style.SPACED_TEXT)
        return [what, changes_column(probes, states), *recalled]


def _cross_talk(result: Result, what_next: str) -> str:
    if (share := result.fitted.figures["cross_talk"]) < _ROUNDING:
        return "None: no stored pattern disturbs another."
    return f"The weighted sums miss the stored patterns by {share:,.1%} of their size. {what_next}"


def _advice(result: Result) -> str:
    if result.settings[RULE] != HEBBS_RULE:
        return "No weights can do better, since some patterns are blends of the others."
    rate = ", with Learning rate at auto" * (LEARNING_RATE in result.settings)
    return (
        f"Hebb's rule is exact only for orthogonal patterns of one length{rate}. "
        "For others, set Rule to pseudo-inverse."
    )
