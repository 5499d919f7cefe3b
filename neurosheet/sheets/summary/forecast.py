"""A forecast on Summary: in words, as a chart in time, and by how far ahead it reaches."""

from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Axis, Chart, Series, Style
from neurosheet.core.words import count, figure, listing
from neurosheet.data.series.clock import DAYS, Clock
from neurosheet.data.series.lags import Lag, delays_by_column
from neurosheet.data.series.settings import delays_text
from neurosheet.data.series.timeline import Timeline
from neurosheet.data.table import Column
from neurosheet.model.forecast_scores import MODEL, NAIVE, SEASONAL, ForecastScores
from neurosheet.model.future import future_of
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.axes import number_axis, round_range
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.predictions import number_style
from neurosheet.sheets.summary.verdict import Verdict, targets_in_title

_MOST_TARGETS, _MOST_POINTS = 3, 1_500
_COLORS = (style.BLUE, style.ORANGE, style.GREY, style.GREEN)
_WIDE = 930  # pixels


def forecast_verdict(usual: Verdict, result: Result, scores: ForecastScores) -> Verdict:
    model = scores.model
    rows = count(int(result.shown_cases.sum()), f"{result.shown_role} row")
    errors = {name: float(each[0]) for name, each in scores.overall.items()}
    of_which = f" for {model.targets[0]}" * (len(model.targets) > 1)
    lead, is_warning = usual.lead, usual.is_warning
    if has_feedback := len(model.loop.delays) > 0:
        lead = lead.replace(", the model ", ", one step ahead, the model ", 1)
        lead += (
            f" Run freely through all {rows}, fed only its own answers, it is typically off by "
            f"{figure(errors[MODEL])}{of_which}."
        )
    ahead = {name: np.nanmean(each[:, 0] ** 2) for name, each in scores.by_horizon.items()}
    for name in (NAIVE, SEASONAL):
        if ahead.get(name, np.inf) <= ahead[MODEL] and errors[name] <= errors[MODEL]:
            last = "value" if name == NAIVE else "season"
            lead = f"It forecasts no better than repeating the last known {last}. {lead}"
            is_warning = True
            break
    others = listing(
        f"{name.lower()} {figure(e)}"
        for name, e in errors.items()
        if name != MODEL and not np.isnan(e)
    )
    details = {
        "Delays": delays_in_words(model.lags),
        "Other forecasts": f"Through the same rows, the RMSE{of_which} is: {others}. Naive repeats "
        "the last known value"
        + f", and seasonal naive the last {scores.study.season}" * (SEASONAL in errors)
        + ".",
    }
    sources = [each.name for each in model.drivers] + ["its own past"] * has_feedback
    title = f"Forecasting {targets_in_title(result)} from {listing(sources, most=4)}"
    return Verdict(title, lead, is_warning, {**details, **usual.details})


def delays_in_words(lags: list[Lag]) -> str:
    each = [f"{name}: {delays_text(own)}" for name, own in delays_by_column(lags).items()]
    return "Steps back, of " + "; ".join(each[:20]) + "."


def time_style(time: Column, clock: Clock) -> Style:
    if time.kind == "number":
        return style.NUMBER
    has_hours = clock.unit == DAYS and clock.step < 0.99
    shown_as = "hh:mm:ss" if time.kind == "time" else "yyyy-mm-dd" + " hh:mm" * has_hours
    return replace(style.NUMBER, number_format=shown_as)


def add_forecasts(flow: Flow, result: Result, scores: ForecastScores) -> Appendix:
    places = []
    for n, target in enumerate(scores.model.encoding.targets[:_MOST_TARGETS]):
        flow.skip()
        places.append(flow.room_for_charts(1, 340)[0])
        flow.heading(f"RMSE of {target.name} by steps ahead: {result.shown_role} rows")
        flow.table(_errors_by_steps(scores, n))
        flow.skip()
        places.append(flow.room_for_charts(1, 260)[0])

    def add_charts() -> None:
        for n in range(len(places) // 2):
            charts = _time_chart(flow, result, scores, n), _horizon_chart(flow, scores, n)
            for chart, (top, left) in zip(charts, places[2 * n :], strict=False):
                flow.page.charts.append(replace(chart, top=top, left=left, width=_WIDE))

    return add_charts


def _errors_by_steps(scores: ForecastScores, n: int) -> list[TableColumn]:
    """A row for each forecast, and a column for each of a few steps ahead."""
    errors = np.array([each[:, n] for each in scores.by_horizon.values()])
    steps = np.unique(np.geomspace(1, errors.shape[1], 6).round().astype(int)).tolist()
    look = style.number_like(scores.study.line.values[:, n])
    return [
        TableColumn("Forecast", list(scores.by_horizon), style.TEXT),
        *(TableColumn(count(step, "step"), errors[:, step - 1], look) for step in steps),
        TableColumn("One free run", np.array([each[n] for each in scores.overall.values()]), look),
    ]


def _horizon_chart(flow: Flow, scores: ForecastScores, n: int) -> Chart:
    name, errors = scores.model.targets[n], scores.by_horizon
    look = style.number_like(scores.study.line.values[:, n])
    flow.heading(f"Behind the charts: RMSE of {name} by steps ahead")
    steps = TableColumn("Steps ahead", np.arange(1, len(errors[MODEL]) + 1), style.TEXT)
    x, *ys = flow.table(
        [steps, *(TableColumn(key, each[:, n], look) for key, each in errors.items())]
    )
    series = [
        Series(key, x, y, color, "line" if x.bottom > x.top else "marker")
        for key, y, color in zip(errors, ys, _COLORS, strict=False)
    ]
    x_axis = Axis("Steps ahead", 0, max(len(steps.values), 2))
    return Chart(f"{name}: error by steps ahead", 0, 0, x_axis, Axis("RMSE", 0), series, height=260)


def _time_chart(flow: Flow, result: Result, scores: ForecastScores, n: int) -> Chart:
    line, lines = _lines(result, scores, n)
    target, shown = scores.model.encoding.targets[n], slice(-_MOST_POINTS, None)
    times = (line.time.values if line.time else np.arange(1.0, len(line) + 1))[shown]
    title, look = (
        (line.time.name, time_style(line.time, line.clock)) if line.time else ("Step", style.NUMBER)
    )
    flow.heading(f"Behind the charts: {target.name} over time")
    columns = [
        TableColumn(name, values[shown], number_style(target)) for name, values in lines.items()
    ]
    x, *ys = flow.table([TableColumn(title, times, replace(look, align="left")), *columns])
    colors = (style.GREY, style.BLUE, style.GREEN, style.ORANGE, style.ORANGE, style.ORANGE)
    series = [
        Series(name, x, y, color, "dashes" if "90%" in name else "line")
        for name, y, color in zip(lines, ys, colors, strict=True)
        if np.isfinite(lines[name][shown]).any()
    ]
    values = np.concatenate([each[shown] for each in lines.values()])
    actual = lines["Actual"][np.isfinite(lines["Actual"])]
    reach = 2 * np.ptp(actual)  # A run that explodes must not flatten the rest of the chart.
    values = np.clip(values[np.isfinite(values)], actual.min() - reach, actual.max() + reach)
    y_axis = number_axis(target.name, *round_range(values), float(np.ptp(values)))
    x_axis = Axis(title, *round_range(times))
    if line.time and line.time.kind != "number":
        span = float(np.ptp(times))
        shown_as = "mmm yyyy" if span > 300 else "d mmm" if span > 4 else "hh:mm"
        x_axis = Axis(title, float(times[0]), float(times[-1]), number_format=shown_as)
    latest = f": the latest {_MOST_POINTS:,} steps" * (len(line) > _MOST_POINTS)
    return Chart(f"{target.name} over time{latest}", 0, 0, x_axis, y_axis, series, height=340)


def _lines(result: Result, scores: ForecastScores, n: int) -> tuple[Timeline, dict[str, Floats]]:
    """The series with its future, and a value of each line for each of its periods."""
    study, model = scores.study, scores.model
    asked = future_of(study.line, result.settings)
    line = asked[-1][0] if asked else study.line
    fit, free, forecast, margin = np.full((4, len(line)), np.nan)
    fit[study.data.times] = result.answers[n]
    if len(model.loop.delays):
        free[: len(study.line)] = scores.free_run[:, n]
    for own, rows in asked:
        cases = model.cases_at(own, rows)
        forecast[own.periods[rows]] = model.answers(cases.inputs)[n]
        margin[own.periods[rows]] = model.margins_at(cases.steps_ahead)[:, n]
    return line, {
        "Actual": line.values[:, n],
        "One step ahead": fit,
        f"Free run, {result.shown_role} rows": free,
        "Forecast": forecast,
        "Low 90%": forecast - margin,
        "High 90%": forecast + margin,
    }
