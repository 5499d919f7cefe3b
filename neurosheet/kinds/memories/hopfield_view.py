"""How a Hopfield network is shown: which patterns hold, how full it is, how the energy falls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Chart, Page
from neurosheet.core.words import count, listing
from neurosheet.data.new_cases import NewCases
from neurosheet.data.table import Column
from neurosheet.engine.networks.hopfield import CAPACITY, Settled
from neurosheet.kinds.memories import hopfield_charts as charts
from neurosheet.kinds.memories.settings import HEBBS_RULE, RULE
from neurosheet.kinds.memories.view import (
    SHOWN,
    MemoryView,
    changes_column,
    pattern_table,
    probe_names,
)
from neurosheet.model.memory import UPDATES
from neurosheet.model.model import Model
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.predictions import Columns
from neurosheet.sheets.summary import Verdict, about_data

_DAMAGE = 0.15
_CHART_ROWS = 16
_SPURIOUS = (
    "A probe may come to rest in a state that was never stored: the inverse of a pattern, which "
    "is just as stable, or a blend of several. Predictions names these. They grow more common "
    "as the network fills, and when patterns are alike."
)


class HopfieldView(MemoryView):
    no_calculator = (
        "A Hopfield network repeats its steps until it comes to rest, which a formula cannot do. "
        "Put your probes on a sheet called Predict, and run neurosheet predict."
    )

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        if not self.memory.iterates:
            raise NeurosheetError(f"Weights: Set Recall to {listing(UPDATES, 'or')}.")

    def verdict(self, result: Result) -> Verdict:
        total, stable = len(result.study.data), int(result.fitted.figures["stable"])
        lead = f"All {total:,} patterns are stable: each recalls itself."
        if total == 1:
            lead = "The pattern is stable: it recalls itself."
        if stable < total:
            lead = f"Stable patterns: {stable:,} of {total:,}. {self._why_unstable(result)}"
        details = {
            "Load": self._load(result),
            "Spurious states": _SPURIOUS,
            "Model": result.fitted.description,
            "Data": about_data(result),
        }
        return Verdict(self.title(result), lead, stable < total, details)

    def _capacity(self, result: Result) -> float:
        return len(self.model.inputs) * (CAPACITY if result.settings[RULE] == HEBBS_RULE else 0.5)

    def _load(self, result: Result) -> str:
        return (
            f"{count(len(result.study.data), 'pattern')} in {len(self.model.inputs):,} neurons is "
            f"{result.fitted.figures['load']:.3f} for each neuron. With this rule the capacity is "
            f"about {count(max(round(self._capacity(result)), 1), 'random pattern')}; it is less "
            "for patterns that are alike."
        )

    def _why_unstable(self, result: Result) -> str:
        cause = "The patterns are too much alike, or too many for exact recall"
        if len(result.study.data) > self._capacity(result):
            cause = "The network is overloaded"
        other_rule = ", or set Rule to pseudo-inverse" * (result.settings[RULE] == HEBBS_RULE)
        return (
            f"{cause}, so cross-talk flips some of their values. "
            f"Store fewer or larger patterns{other_rule}."
        )

    def add_to_summary(self, flow: Flow, result: Result, log_chart: Chart) -> Appendix:
        stored, names = self.memory.patterns[:SHOWN], self.memory.names[:SHOWN]
        what, changes, energy = self._outcome_columns(
            stored, self.memory.settle(self.network, stored)
        )
        stable = ["no" if changed else "yes" for changed in changes.values]
        is_stable = TableColumn("Stable", stable, style.SPACED_TEXT)
        columns = [TableColumn("Pattern", names, style.TEXT), is_stable, changes, energy, what]
        pattern_table(flow, result, columns)
        flow.skip()
        places = flow.room_for_charts(2)

        def add_charts() -> None:
            flow.heading(
                f"Energy by step, from patterns with {_DAMAGE:.0%} of their values flipped"
            )
            chart = charts.energy_chart(
                flow.page, flow.row, 0, self._energies(names, _damaged(stored))
            )
            flow.put(replace(chart, title="Energy while damaged patterns are recalled"), places[0])
            flow.put(log_chart, places[1])
            flow.skip(charts.POINTS + 1)

        return add_charts

    def answer_columns(self, inputs: Sequence[Column]) -> Columns:
        probes = self.model.encoding.encode_inputs(inputs)
        settled = self.memory.settle(self.network, probes)
        what, changes, energy = self._outcome_columns(probes, settled)
        recalled = self.recalled_columns(settled.states)
        if self.is_drawn:  # A number after it keeps the long text within its cell.
            return [what, changes, *recalled, energy]
        return [what, changes, energy, *recalled]

    def _outcome_columns(self, probes: Floats, settled: Settled) -> Columns:
        what = self.identities(settled.states)
        what[~settled.is_stable] = "never comes to rest"
        what[~probes.any(axis=1)] = "a guess: no value given"
        return [
            TableColumn("Recalled pattern", what, style.SPACED_TEXT),
            changes_column(probes, settled.states),
            TableColumn("Energy", settled.energies.round(6)),
        ]

    def explain(self, flow: Flow, result: Result) -> Appendix:
        charts.add_capacity(flow, result.fitted.history, len(self.model.inputs))
        return lambda: None

    def add_to_predictions(self, page: Page, new: NewCases | None) -> None:
        super().add_to_predictions(page, new)
        if new is not None:
            left, probes = max(page.widths) + 2, self.model.encoding.encode_inputs(new.inputs)
            lines = self._energies(probe_names(new), probes)
            chart = charts.energy_chart(page, _CHART_ROWS + 1, left, lines)
            page.charts.append(replace(chart, top=1, left=left))
            page.widths |= dict.fromkeys(range(left, left + 1 + len(lines)), 18)
            page.landscape = True

    def _energies(self, names: Sequence[str], probes: Floats) -> list[tuple[str, Floats]]:
        first_few = zip(names, probes[: charts.MOST_PROBES], strict=False)
        return [(name, self.memory.energy_by_step(self.network, own)) for name, own in first_few]


def _damaged(patterns: Floats) -> Floats:
    """Always the same neurons are flipped, so that equal runs give equal sheets."""
    neurons = patterns.shape[1]
    flipped = np.random.default_rng(0).permutation(neurons) < max(round(_DAMAGE * neurons), 1)
    return np.where(flipped, -patterns, patterns)
