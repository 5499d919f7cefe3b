"""How a forecast is shown."""

from dataclasses import replace
from typing import Any

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Chart
from neurosheet.data.dataset import take
from neurosheet.data.new_cases import NewCases
from neurosheet.data.series.clock import UNITS
from neurosheet.data.series.study import SeriesStudy
from neurosheet.data.table import Column
from neurosheet.kinds.view import View
from neurosheet.model.forecast_scores import MODEL
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.future import forecast_cases, future_of
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.predictions import Columns, number_style
from neurosheet.sheets.summary import Verdict
from neurosheet.sheets.summary import forecast as summary


class SeriesView(View):
    model: Forecaster

    def verdict(self, result: Result) -> Verdict:
        usual = super().verdict(result)
        if scores := result.forecast_scores:
            return summary.forecast_verdict(usual, result, scores)
        delays = summary.delays_in_words(self.model.lags)
        return replace(usual, details={"Delays": delays, **usual.details})

    def add_to_summary(self, flow: Flow, result: Result, log_chart: Chart) -> Appendix:
        if (scores := result.forecast_scores) is None:
            return super().add_to_summary(flow, result, log_chart)
        add_own = summary.add_forecasts(flow, result, scores)
        flow.text(
            "The scores and charts that follow are one step ahead, from the true past.", style.NOTE
        )
        add_usual = super().add_to_summary(flow, result, log_chart)

        def add_both() -> None:
            add_own()
            add_usual()

        return add_both

    def figures(self, result: Result) -> dict[str, Any]:
        if (scores := result.forecast_scores) is None:
            return super().figures(result)
        errors = {name: _plain(each.mean()) for name, each in scores.overall.items()}
        others = {name.lower().replace(" ", "_"): e for name, e in errors.items() if name != MODEL}
        future = forecast_cases(self.model, future_of(scores.study.line, result.settings))
        names = self.model.targets
        answers = self.model.answers(future.inputs) if future else [np.zeros(0)] * len(names)
        forecast = {name: each.tolist() for name, each in zip(names, answers, strict=True)}
        return super().figures(result) | {
            "free_run": {"rmse": errors[MODEL], **others},
            "forecast": forecast,
        }

    def data_columns(self, result: Result) -> Columns:
        study, scores = result.study, result.forecast_scores
        assert isinstance(study, SeriesStudy) and study.data.times is not None
        time = study.line.time and take((study.line.time,), study.data.times)[0]
        free = scores.free_run[study.data.times] if scores else None
        return self._with_own(super().data_columns(result), time, np.ones(len(study.data)), free)

    def new_columns(self, new: NewCases) -> Columns:
        row, role, *others = super().new_columns(new)
        role = replace(role, values=np.full(len(role.values), "forecast", object))
        return self._with_own(
            [row, role, *others], new.time, np.array(new.steps_ahead, float), None
        )

    @property
    def copies_of_cases(self) -> str:
        layers = (layer for each in self.model.members for layer in each.network.layout.layers)
        words = "Its centres are means of stretches of your series, and some may be a single one."
        return words * any(layer.by_distance for layer in layers)

    def _with_own(
        self, usual: Columns, time: Column | None, steps: Floats, free: Floats | None
    ) -> Columns:
        model, blank = self.model, np.full(len(steps), np.nan)
        before, after = usual[:2], usual[3:]  # The time stands in place of the name.
        if model.time_column:
            time = time or Column("", 0, "number" if model.clock.unit == UNITS else "date", blank)
            before.append(
                TableColumn(model.time_column, time.values, summary.time_style(time, model.clock))
            )
        if len(model.loop.delays):
            before.append(TableColumn("Steps ahead", steps, style.WHOLE))
            after += [
                TableColumn(
                    f"Free run {each.name}",
                    blank if free is None else free[:, n],
                    number_style(each),
                )
                for n, each in enumerate(model.encoding.targets)
            ]
        return before + after


def _plain(number: float) -> float | None:
    return float(number) if np.isfinite(number) else None
