"""How a self-organizing map is shown."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.cells import Area
from neurosheet.core.page import Block, Chart, Page, Shading, Style
from neurosheet.core.words import count, figure, listing
from neurosheet.data.table import Column
from neurosheet.engine.networks.kohonen import Shape, distance_map
from neurosheet.kinds.prototypes.settings import MAP_SIZE, RADIUS
from neurosheet.kinds.prototypes.survey import Survey, about_copies
from neurosheet.kinds.view import TargetlessView
from neurosheet.model.model import Model
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.predictions import Columns, case_names
from neurosheet.sheets.summary import Verdict, about_data, why_it_stopped

_CELL = Style(align="center", rule=style.RULE)
_NAME = replace(_CELL, size=9)
_BLUES, _ORANGES = (style.WHITE, "#6FA3DC"), (style.WHITE, "#EDA552")
_HIGH_TOPOGRAPHIC_ERROR = 0.1  # worth a word of advice
_MOST_INPUTS_MAPPED = 6
_LEAST_COLUMNS = 8


class KohonenView(TargetlessView):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._last: Survey | None = None

    @property
    def copies_of_cases(self) -> str:
        return about_copies(self.model, "prototype")

    def verdict(self, result: Result) -> Verdict:
        survey, fitted = self._survey(result.study.data.inputs), result.fitted
        inputs = self.model.inputs
        by = listing(inputs) if len(inputs) <= 2 else count(len(inputs), "input")
        total = np.square(survey.x - survey.x.mean(axis=0)).sum()
        left = np.square(survey.x - survey.w[survey.won]).sum()
        order = "With a Radius of 0 the units are not put in any order."
        if result.fitted.chosen[RADIUS]:
            share = fitted.figures["topographic_error"]
            order = (
                f"For {share:.1%} of the rows, the two nearest units "
                "do not touch on the map (the topographic error)."
            )
            if share > _HIGH_TOPOGRAPHIC_ERROR:
                order += " To lower it, raise Final radius."
        return Verdict(
            f"Grouping {count(len(survey.x), 'row')} by {by}",
            f"The rows fall on {np.count_nonzero(survey.hits):,} of {count(len(survey.w), 'unit')}"
            f", whose prototypes keep {max(1 - left / (total or 1), 0):.1%} of the variation.",
            fitted.has_stalled,
            {
                "Closeness": f"A row is on average {figure(fitted.figures['quantization_error'])} "
                "from its unit's prototype, in scaled inputs (the quantization error). "
                "Predictions gives each row's unit, and Insights shows the map.",
                "Order": order,
                "Model": fitted.description,
                "Training": why_it_stopped(result),
                "Data": about_data(result),
            },
        )

    def add_to_summary(self, flow: Flow, result: Result, log_chart: Chart) -> Appendix:
        flow.skip()
        first, second = flow.room_for_charts(2)

        def add_charts() -> None:
            survey, at = self._survey(result.study.data.inputs), (flow.row + 2, 0)
            flow.put(survey.chart(flow.page, at, "Prototypes", result.study.labels), first)
            flow.put(log_chart, second)

        return add_charts

    def insights(self, name: str, result: Result) -> Page:
        survey = self._survey(result.study.data.inputs)
        shape = MAP_SIZE.reader.parse(result.fitted.chosen[MAP_SIZE])
        span, units = max(shape[1], _LEAST_COLUMNS), np.arange(1, len(survey.w) + 1)
        columns = survey.columns() if survey.pictures is None else []
        flow = Flow(name, [12] * max(span, 2 + len(columns)), span)
        flow.title("The map")
        grid = _Grids(flow, shape)
        grid.add("Hit map", "How many rows each unit wins.", survey.hits, style.WHOLE, _BLUES)
        distances = distance_map(survey.w, shape)
        note = "How far each prototype is from its neighbours. Dark cells part groups of rows."
        grid.add("Distance map", note, distances, style.number_like(distances), _ORANGES)
        if (labels := result.study.labels) is not None:
            note = "The commonest among each unit's rows. It took no part in training."
            grid.add(labels.name, note, _commonest(case_names(result), survey), _NAME)
        grid.add("Units", "The numbers that Predictions gives.", units, _CELL)
        numeric = [column for column in columns if isinstance(column.values, np.ndarray)]
        for column in numeric[:_MOST_INPUTS_MAPPED]:
            values = np.asarray(column.values)
            grid.add(f"{column.header} across the map", "", values, column.style, _BLUES)
        flow.heading("Prototypes")
        where = (
            "They are drawn on the sheet, to the right." if not columns else "In your own units."
        )
        flow.text(where + survey.units_note, style.NOTE)
        hits = TableColumn("Rows won", survey.hits, style.WHOLE)
        flow.table([TableColumn("Unit", units, style.WHOLE), hits, *columns])
        if not columns:  # Rows of one height keep the pictures in shape.
            flow.page.heights = {0: flow.page.heights[0]}
        flow.end_print_area()
        survey.draw(flow.page, (1, span + 1), [f"Unit {n}" for n in units], min(shape[1], 12))
        return replace(flow.page, fit_width=len(flow.page.widths) <= 20 or not columns)

    def answer_columns(self, inputs: Sequence[Column]) -> Columns:
        survey = self._survey(inputs)
        distances = np.linalg.norm(survey.x - survey.w[survey.won], axis=1)
        return [
            TableColumn("Unit", survey.won + 1, style.WHOLE),
            TableColumn("Distance", distances, style.RATIO),
        ]

    def _survey(self, inputs: Sequence[Column]) -> Survey:
        """Three sheets ask about the same cases."""
        if self._last is None or self._last.inputs is not inputs:
            self._last = Survey(self.model, inputs)
        return self._last


class _Grids:
    """Adds a value for each unit to a page, laid out as the map is."""

    def __init__(self, flow: Flow, shape: Shape) -> None:
        self._flow, self._shape = flow, shape

    def add(
        self,
        heading: str,
        note: str,
        values: NDArray[Any],
        look: Style,
        colors: tuple[str, str] | None = None,
    ) -> None:
        flow, (rows, columns) = self._flow, self._shape
        flow.heading(heading)
        if note:
            flow.text(note, style.NOTE)
        looks = [replace(look, align="center")] * columns
        flow.page.blocks.append(Block(flow.row, 0, list(values.reshape(rows, columns).T), looks))
        if colors:
            area = Area(flow.row, 0, flow.row + rows - 1, columns - 1)
            low, high = float(values.min()), float(values.max())
            flow.page.shadings.append(Shading([area], low, high if high > low else low + 1, colors))
        flow.skip(rows)


def _commonest(names: NDArray[Any], survey: Survey) -> NDArray[Any]:
    commonest = np.full(len(survey.w), None, object)
    pairs = Counter(zip(survey.won.tolist(), names.tolist(), strict=True))
    for (unit, name), _ in reversed(pairs.most_common()):
        if name is not None:
            commonest[unit] = name
    return commonest
