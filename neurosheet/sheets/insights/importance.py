"""Which inputs matter: a sentence, a table and a bar chart."""

from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Integers
from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.core.words import count, figure, listing
from neurosheet.data.encoding import Field
from neurosheet.model.importance import Importance
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.axes import number_axis
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.insights.layout import FINDING, put_beside

_MOST_BARS = 12
_FEW_ROWS = 20


def add_importance(flow: Flow, result: Result, n: int, importance: Importance) -> None:
    target = result.model.encoding.targets[n]
    finding = _finding(result.model.inputs, importance)
    if result.judgements[n].has_no_signal:
        finding = (
            "The model does no better than guessing, so draw no conclusions from what follows."
        )
    flow.heading(f"Which inputs matter for {target.name}")
    flow.text(finding, FINDING, padding=12)
    flow.text(_method(result, importance), style.NOTE, padding=8)
    top, shown = flow.row, importance.ranking[:_MOST_BARS]
    names, rises, *_ = _table(flow, result, importance, shown)
    low = 0 if importance.mean[shown].min() >= 0 else None
    axis = number_axis(
        f"Rise in {importance.error_name} when shuffled", low, None, importance.mean.max()
    )
    bars = Series("Importance", names, rises, style.BLUE, "bars")
    chart = Chart(f"{target.name}: importance of inputs", 0, 0, Axis(""), axis, [bars], "bars")
    put_beside(flow, chart, top, least_rows=min(len(shown) + 6, _MOST_BARS + 4))


def add_all_inputs(flow: Flow, result: Result, target: Field, importance: Importance) -> None:
    if len(importance.ranking) > _MOST_BARS:
        flow.heading(f"The importance of every input for {target.name}")
        _table(flow, result, importance, importance.ranking)


def _table(flow: Flow, result: Result, importance: Importance, shown: Integers) -> list[Area]:
    names, rises = result.model.inputs, importance.mean
    look = style.number_like(np.array([np.abs(rises).max()]))
    gains = np.maximum(rises, 0)
    return flow.table(
        [
            TableColumn("Input", [names[n] for n in shown], style.TEXT),
            TableColumn(f"Rise in {importance.error_name}", rises[shown], look),
            TableColumn("Spread (±)", importance.spread[shown], look),
            TableColumn(
                "Share of total",
                gains[shown] / (gains.sum() or np.nan),
                replace(style.PERCENT, number_format="0%"),
            ),
        ]
    )


def _finding(names: list[str], importance: Importance) -> str:
    rises, error = importance.mean, importance.error
    first, *others = importance.ranking
    # A rise counts when it stands out from the luck of the shuffle, and is not tiny.
    if rises[first] <= max(importance.spread[first], 0.02 * error):
        return "No input stands out: shuffling any one of them does not clearly worsen the answers."
    others = [n for n in others if rises[n] >= rises[first] / 10]
    change = (
        f"takes the {importance.error_name} from {figure(error)} to {figure(error + rises[first])}"
    )
    if len(names) == 1:
        return f"The model relies on its one input, {names[first]}: shuffling it {change}."
    level = [n for n in others if rises[first] - rises[n] < importance.spread[first]]
    after = [names[n] for n in others if n not in level]
    leaders = listing([names[n] for n in (first, *level)], most=5) + " about equally" * bool(level)
    then = f", then on {listing(after, most=5)}" * bool(after)
    rest = len(names) - 1 - len(others)
    less = ("", " The other input matters far less.", f" The other {rest:,} matter far less.")
    return (
        f"The model relies most on {leaders}{then}.{less[min(rest, 2)]} "
        f"Shuffling {names[first]} {change}."
    )


def _method(result: Result, importance: Importance) -> str:
    rows = count(importance.cases, f"{result.shown_role} row")
    if importance.cases < result.shown_cases.sum():
        rows = f"a sample of {rows}"
    sentences = [
        f"Each input in turn was shuffled {importance.rises.shape[1]} times among {rows}; "
        "the spread is the standard deviation over the shuffles.",
        "Log loss is low when the right class is given a high probability."
        * (importance.error_name == "log loss"),
        "Nothing was held out, so an input may count only because the model memorised it."
        * (not result.study.is_test.any()),
        "With so few rows, this is only a rough guide." * (importance.cases < _FEW_ROWS),
        "Correlated inputs can stand in for each other, so one of them may look less important "
        "than it is." * (len(importance.rises) > 1),
        "This shows what the model uses, not what causes what.",
        f"The top {_MOST_BARS} are shown; all are listed at the foot of the sheet."
        * (len(importance.rises) > _MOST_BARS),
    ]
    return " ".join(filter(None, sentences))
