"""The learning curve: the test score against the number of rows learned from."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.core.words import count, figure, listing
from neurosheet.model.result import Result
from neurosheet.model.trials import SHARES
from neurosheet.sheets import style
from neurosheet.sheets.axes import number_axis
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.insights.layout import COLORS, FINDING, table_with_room

Points = list[tuple[float, int, float]]  # share of the training rows, their number, test score

# Smaller differences are not worth a word: a point of accuracy, or this share of the RMSE.
_ACCURACY_STEP, _RMSE_STEP = 0.01, 0.05


def add_learning_curve(flow: Flow, result: Result) -> None:
    target, curves = result.model.encoding.targets[0], result.learning_curve
    measure = "Test accuracy" if target.is_category else "Test RMSE"
    flow.heading(f"Would more rows help? The learning curve of {target.name}")
    flow.text(_finding(curves, target.is_category), FINDING, padding=12)
    flow.text(
        f"{measure} of a network trained on part of the training rows, for each activation. "
        "A curve that has levelled off gains little from more rows. Small differences may be luck.",
        style.NOTE,
        padding=8,
    )
    (place,) = flow.room_for_charts(1)
    sizes = sorted({(share, rows) for points in curves.values() for share, rows, _ in points})
    look = style.PERCENT if target.is_category else style.number_like(result.actual[0])
    share_look = replace(style.PERCENT, number_format="0%", align="left")
    _, x, *ys = table_with_room(
        flow,
        [
            TableColumn("Share of training rows", [share for share, _ in sizes], share_look),
            TableColumn("Rows", [rows for _, rows in sizes], style.WHOLE),
            *(TableColumn(name, _scores_at(sizes, each), look) for name, each in curves.items()),
        ],
        len(SHARES),
    )
    series = [Series(name, x, y, c, "line") for name, y, c in zip(curves, ys, cycle(COLORS))]
    y_axis = number_axis(measure, 0, None, max(max(points)[2] for points in curves.values()))
    if target.is_category:
        y_axis = Axis(measure, high=1, number_format="0%")
    x_axis = Axis("Training rows", 0, number_format="#,##0")
    flow.put(Chart(f"{target.name}: learning curve", 0, 0, x_axis, y_axis, series), place)


def _scores_at(sizes: list[tuple[float, int]], points: Points) -> Floats:
    scores = {(share, rows): score for share, rows, score in points}
    return np.array([scores.get(size, np.nan) for size in sizes])


def _finding(curves: dict[str, Points], is_accuracy: bool) -> str:
    def is_better(score: float, other: float) -> bool:
        return score > other + _ACCURACY_STEP if is_accuracy else score < other * (1 - _RMSE_STEP)

    def shown(score: float) -> str:
        return f"{style.percent(score)} right" if is_accuracy else f"an RMSE of {figure(score)}"

    pick_best = max if is_accuracy else min
    final = {name: max(points)[2] for name, points in curves.items()}
    best = pick_best(final, key=final.__getitem__)
    *earlier, (share, rows, score) = sorted(curves[best])
    verb = "does best, with" if len(curves) > 1 else "gets"
    text = f"On {count(rows, 'row')}, {best} {verb} {shown(score)}"
    close = [name for name in final if name != best and not is_better(score, final[name])]
    text += f"; {listing(close)} {'is' if len(close) == 1 else 'are'} about as good" * bool(close)
    if not earlier:
        return f"{text}."
    # A dip at half of the rows is luck, if still fewer rows do as well as all of them.
    halves = [point for point in earlier if point[0] <= share / 2] or earlier
    _, fewer, before = pick_best(reversed(halves), key=lambda point: point[2])
    outlook = "may well help" if is_better(score, before) else "are unlikely to help much"
    return f"{text}. On {count(fewer, 'row')} it gets {shown(before)}, so more rows {outlook}."
