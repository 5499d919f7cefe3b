"""The Ranking sheet: how the combinations of a sweep did, and reading its winner back."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from neurosheet.core.cells import Area, Grid, address
from neurosheet.core.page import Axis, Block, Chart, Page, Series, Style
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Entry, Setting
from neurosheet.core.words import count, figure
from neurosheet.model.ranking import Ranking, Standing
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn

_RANK, _SPREAD = "Rank", "Spread"
_MOST_BARS = 12
_NOTE_WIDTH = 62


def shown_error(ranking: Ranking, error: float | None) -> str:
    return "" if error is None else style.percent(error) if ranking.is_share else figure(error)


def verdict(ranking: Ranking) -> str:
    best, close = ranking.ranked[0], len(ranking.close_to_best)
    text = f"Best of {count(len(ranking.ranked), 'combination')}: {best.name}. "
    text += f"{ranking.measure} on validation rows: {shown_error(ranking, best.error)}."
    text += f" {count(close, 'other is', 'others are')} about as good." * bool(close)
    if left_out := len(ranking.left_out):
        text += f" {count(left_out, 'more was', 'more were')} not ranked."
    return "Stopped early. " * ranking.was_stopped + text


def ranking_page(name: str, ranking: Ranking) -> Page:
    widths = [_width(setting, ranking.standings) for setting in ranking.swept]
    flow = Flow(name, [7, *widths, 13, 11, 10, _NOTE_WIDTH])
    flow.title("Which settings do best?")
    flow.text(verdict(ranking), replace(style.PARAGRAPH, bold=True), padding=8)
    flow.text(_explanation(ranking), style.NOTE, padding=8)
    bars = min(len(ranking.standings), _MOST_BARS)
    ((chart_row, _),) = flow.room_for_charts(1, height := 120 + 24 * bars)
    errors = _add_table(flow, ranking)
    flow.end_print_area()
    labels = _add_labels(flow, ranking.ranked[:bars], bars)
    errors = replace(errors, bottom=errors.top + labels.bottom - labels.top)
    title = "Validation error by " + " | ".join(setting.label for setting in ranking.swept)
    y_axis = Axis(ranking.measure, 0, number_format="0%" if ranking.is_share else "General")
    series = [Series(ranking.measure, labels, errors, style.BLUE, "bars")]
    flow.page.charts.append(
        Chart(title, chart_row, 0, Axis(""), y_axis, series, "bars", 720, height)
    )
    return replace(flow.page, landscape=True)


def winner_on(grid: Grid, declared: Sequence[Setting[Any]]) -> list[Entry]:
    """The values in the row of rank 1, wherever that has been sorted to. Empty if there is none."""
    if not len(corners := np.argwhere(grid.cells == _RANK)):
        return []
    top, left = corners[0]
    # What stands further right than our table is the user's.
    headers = takewhile(lambda header: header != _SPREAD, grid.cells[top])
    labels = {setting.label for setting in declared}
    return [
        Entry(header, grid.cells[i, j], address(grid.sheet, grid.rows[i], grid.columns[j]))
        for i in top + np.flatnonzero(grid.cells[top:, left] == 1)[:1]
        for j, header in enumerate(headers)
        if header in labels and grid.cells[i, j] is not None
    ]


def _width(setting: Setting[Any], standings: Sequence[Standing]) -> int:
    texts = [setting.label, *(as_text(each.values.get(setting, "")) for each in standings)]
    return min(max(map(len, texts)) + 3, _NOTE_WIDTH)


def _explanation(ranking: Ranking) -> str:
    return (
        f"Each combination was trained with {count(len(ranking.seeds), 'seed')}, and judged on the "
        f"same rows as the others. {ranking.method} The error is the mean over the seeds, and "
        "Spread its standard deviation. The test rows played no part. The winner's error is a "
        "little flattering, since it was picked for it: train it, and quote its test score."
    )


def _add_table(flow: Flow, ranking: Ranking) -> Area:
    """Returns where the errors are."""
    ranked, everyone = ranking.ranked, [*ranking.ranked, *ranking.left_out]
    blanks = [None] * len(ranking.left_out)
    errors = np.array([each.error for each in ranked])
    look = style.PERCENT if ranking.is_share else style.number_like(errors[:1])
    notes = [ranking.note_on(each) for each in everyone]
    areas = flow.wrapped_table(
        [
            TableColumn(
                _RANK, [*range(1, len(ranked) + 1), *blanks], replace(style.TEXT, bold=True)
            ),
            *(
                TableColumn(
                    setting.label, [each.values.get(setting) for each in everyone], style.TEXT
                )
                for setting in ranking.swept
            ),
            TableColumn(ranking.measure, [*errors.tolist(), *blanks], look),
            TableColumn(_SPREAD, [*(each.spread for each in ranked), *blanks], look),
            TableColumn("Weights", [*(each.weights for each in ranked), *blanks], style.WHOLE),
            TableColumn("Note", notes, replace(style.SPACED_TEXT, wrap=True)),
        ],
        padding=3,
    )
    return areas[-4]


def _add_labels(flow: Flow, standings: Sequence[Standing], room: int) -> Area:
    flow.heading("The chart's labels")
    labels = [
        f"{rank}.  " + " | ".join(map(as_text, each.values.values()))
        for rank, each in enumerate(standings, 1)
    ]
    padded = [*labels, *[None] * (room - len(labels))]
    flow.page.blocks.append(Block(flow.row, 0, [padded], [Style(size=10, color=style.GREY)]))
    return Area(flow.row, 0, flow.row + len(labels) - 1, 0, flow.page.name)
