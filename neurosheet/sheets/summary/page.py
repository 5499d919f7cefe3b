"""The layout of Summary."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np

from neurosheet.core.page import Chart, Page, Style
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Setting
from neurosheet.core.words import listing
from neurosheet.data import settings as data_settings
from neurosheet.data.series.settings import TIME_COLUMN
from neurosheet.data.series.study import SeriesStudy
from neurosheet.model.result import Result
from neurosheet.sheets import names, style
from neurosheet.sheets.config import shown_value
from neurosheet.sheets.flow import Appendix, Flow
from neurosheet.sheets.log import error_chart
from neurosheet.sheets.names import SheetNames
from neurosheet.sheets.summary import cases, scores
from neurosheet.sheets.summary.fingerprint import add_fingerprint
from neurosheet.sheets.summary.verdict import Verdict

_LEAD = Style(size=12, bold=True, color=style.NAVY, fill=style.PALE, wrap=True, indent=1)
_WARNING = replace(_LEAD, color=style.RED, fill=style.PALE_RED)
_LABEL = Style(bold=True, color=style.GREY, valign="top")


def summary_page(
    sheets: SheetNames,
    result: Result,
    words: Verdict,
    add_body: Callable[[Flow, Result, Chart], Appendix],
    declared: Sequence[Setting[Any]],
    origin: str,
    when: datetime,
) -> Page:
    """`origin` says where the data came from."""
    flow = Flow(sheets[names.SUMMARY], [24, 14, 14, 16.5, 16.5, 16.5, 14, 16.5])
    flow.title(words.title)
    flow.text(f"Trained by neurosheet on {when:%Y-%m-%d at %H:%M}, from {origin}.", style.NOTE, 8)
    flow.text(words.lead, _WARNING if words.is_warning else _LEAD, padding=16)
    flow.skip()
    for label, text in words.details.items():
        flow.spread([label, text], [_LABEL, style.PARAGRAPH], [1, 7])
    add_appendix = add_body(flow, result, error_chart(sheets[names.LOG], result.fitted.history))
    _settings_in_force(flow, result, declared)
    add_fingerprint(flow, result.fingerprint, words)
    flow.end_print_area()
    add_appendix()
    return flow.page


def add_scores_and_charts(flow: Flow, result: Result, log_chart: Chart) -> Appendix:
    scores.score_tables(flow, result)
    cases.confusion_matrices(flow, result)
    flow.skip()
    places = flow.room_for_charts(1 + cases.chart_count(result))
    scores.tried_table(flow, result)

    def add_charts() -> None:
        charts = cases.case_charts(flow, result)
        charts.insert(1, log_chart)
        for chart, place in zip(charts, places, strict=True):
            flow.put(chart, place)

    return add_charts


def _settings_in_force(flow: Flow, result: Result, declared: Sequence[Setting[Any]]) -> None:
    settings, chosen = result.settings, _chosen_for_data(result) | result.fitted.chosen
    looks = [style.LONG_TEXT, style.LONG_TEXT, replace(style.LONG_TEXT, color=style.GREY, indent=1)]
    spans = [1, 5, 2]
    flow.heading("Settings in force")
    flow.spread(["Setting", "Value", "Set by"], list(map(style.header_over, looks)), spans)
    for setting in declared:
        if setting in settings:
            value = shown_value(setting, settings)
            place = settings.entries[setting].place or "Python"
            if (overridden := settings.overridden.get(setting)) is not None:
                place += f", which overrode {as_text(overridden.value)} at {overridden.place}"
        else:
            value = as_text(chosen.get(setting, setting.default))
            place = "auto" if setting.default == "auto" else "default"
        flow.spread([setting.label, value, place], looks, spans, padding=1)


def _chosen_for_data(result: Result) -> dict[Setting[Any], object]:
    study, roles = result.study, result.roles
    inputs, time = study.data.inputs, None
    if isinstance(study, SeriesStudy):
        inputs, time = study.line.inputs, study.line.time
    codes = {code for each in study.data.inputs + study.data.targets for code in each.missing_codes}
    return {
        data_settings.DATA_SHEET: study.place.sheet,
        data_settings.TARGETS: listing((c.name for c in study.data.targets), most=40) or "none",
        data_settings.INPUTS: listing((c.name for c in inputs), most=40) or "none",
        data_settings.TASK: study.data.task,
        data_settings.TEST_SHARE: round(float(np.mean(roles == "test")), 2),
        data_settings.VALIDATION_SHARE: round(float(np.mean(roles == "validation")), 2),
        TIME_COLUMN: time.name if time else "none",
        data_settings.SPLIT: study.split_method,
        data_settings.MISSING_VALUES: sorted(codes, key=str) or "none",
    }
