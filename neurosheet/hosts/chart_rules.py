"""How a chart is drawn and found again, the same in a file, in Calc and in Excel."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, TypeVar

from neurosheet.core.page import Axis, Chart, Series
from neurosheet.hosts.marks.areas import size

Drawn = TypeVar("Drawn")
SOFT_INK = "#52606D"  # of legends and axes
_MANY_POINTS = 1_000


def drawn_kind(chart: Chart) -> Literal["scatter", "columns", "bars"]:
    has_bars = any(series.look == "bars" for series in chart.series)
    return "columns" if has_bars and chart.kind == "scatter" else chart.kind


def point_size(series: Series) -> int:
    if series.look != "points":
        return 9
    return 3 if max(size(series.y)) > _MANY_POINTS else 5


def axis_limits(axis: Axis) -> tuple[float | None, float | None]:
    """The low and the high end. None, for the program to choose, if the axis cannot show it."""

    def shown(limit: float | None) -> float | None:
        if limit is None or not math.isfinite(limit) or (axis.logarithmic and limit <= 0):
            return None
        return float(limit)

    return shown(axis.low), shown(axis.high)


def chart_name(key: str) -> str:
    return f"neurosheet {key}"


def our_charts(
    keys: Iterable[str],
    charts: Iterable[tuple[str, Drawn]],
    key_of: Callable[[Drawn], str | None],
) -> Iterator[Drawn]:
    """Among a sheet's named charts, one for each key, so that a copy which the user made stays.

    The name outlasts a change of title; the titles outlast programs that drop names.
    """
    rest = dict(enumerate(charts))
    for key in keys:
        named = [n for n, (name, _) in rest.items() if name == chart_name(key)]
        if found := named or [n for n, (_, chart) in rest.items() if key_of(chart) == key]:
            yield rest.pop(found[0])[1]
