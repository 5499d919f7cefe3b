"""Describes a page to the extension, in plain values."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np

from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Chart, DropDown, Page, Series, Shading, Style
from neurosheet.hosts.calc.cells import Cells, corners
from neurosheet.hosts.calc.formulas import to_calc
from neurosheet.hosts.chart_rules import axis_limits, chart_name, drawn_kind, point_size
from neurosheet.hosts.live import Drawing
from neurosheet.hosts.marks.areas import full_reference, runs
from neurosheet.hosts.marks.marker import Marker

Json = dict[str, Any]
_ROW_PIXELS, _ROW_POINTS = 20, 15.0


def page_json(drawing: Drawing, cells: Cells) -> Json:
    page, old = drawing.page, drawing.old or Marker()
    blocks = [block.area for block in page.blocks if not block.offered]
    rows = _rows({*blocks, *drawing.old_cells})
    heights = _under_charts(page) | page.heights
    merging = [block.area for block in page.blocks if block.span > 1]
    charts = zip(page.charts, drawing.chart_keys, strict=True)
    return cells.json() | {
        "name": page.name,
        "is_new": drawing.old is None,
        "before": drawing.before,
        "old": {
            "cells": corners(drawing.old_cells),
            "shadings": corners(old.areas("shading")),
            "drop_downs": corners(old.areas("drop-down")),
            "print": corners(old.areas("print")),
        },
        "names": {name: to_calc(formula) for name, formula in drawing.names.items()},
        "blocks": corners(blocks),
        "erased": [(*cell, *cell) for cell in page.erased],
        "merges": [
            (row, area.left, row, area.right)
            for area in merging
            for row in range(area.top, area.bottom + 1)
        ],
        "rows": runs(rows),
        "measured_rows": runs(_rows_to_measure(page, rows) - heights.keys()),
        "widths": _equal_runs(page.widths),
        "heights": _equal_runs(heights),
        "charts": [_chart(chart, key, page.name) for chart, key in charts],
        "shadings": [_shading(each) for each in page.shadings if each.areas],
        "drop_downs": [_drop_down(each, page.name) for each in page.drop_downs],
        "filter": corners(filter(None, [page.filter])),
        "print": corners(filter(None, [page.print_area])),
        "frozen": page.frozen,
        "landscape": page.landscape,
        "fit_width": page.fit_width,
        "gridlines": page.gridlines,
        "tab_color": page.tab_color,
    }


def _rows(areas: Iterable[Area]) -> set[int]:
    return {row for area in areas for row in range(area.top, area.bottom + 1)}


def _rows_to_measure(page: Page, rows: set[int]) -> set[int]:
    """Measuring a row is slow, and calculates its formulas. Most are fine at the usual height.

    Those above a chart are measured now, or Calc would do so later and move them under it.
    """
    tall = (
        block.area
        for block in page.blocks
        if any(style.wrap or style.size > Style.size for style in block.styles)
    )
    lowest = max((chart.top for chart in page.charts), default=0)
    return _rows(tall) | rows.intersection(range(lowest))


def _under_charts(page: Page) -> dict[int, float]:
    """Calc's own rows are lower than those that the room for a chart was counted in."""
    rows = (range(each.top, each.top + each.height // _ROW_PIXELS) for each in page.charts)
    return dict.fromkeys(set().union(*rows), _ROW_POINTS)


def _equal_runs(sizes: Mapping[int, float]) -> list[tuple[int, int, float]]:
    return [
        (first, last, float(value))
        for value, places in groupby(sorted(sizes), sizes.__getitem__)
        for first, last in runs(places)
    ]


def _shading(shading: Shading) -> Json:
    values = np.linspace(shading.low, shading.high, len(shading.colors)).tolist()
    return {"areas": corners(shading.areas), "stops": [*zip(values, shading.colors, strict=True)]}


def _drop_down(drop_down: DropDown, sheet: str) -> tuple[tuple[int, ...], str]:
    if isinstance(drop_down.choices, Area):
        source = to_calc(full_reference(drop_down.choices, sheet))
    else:
        source = ";".join('"' + choice.replace('"', '""') + '"' for choice in drop_down.choices)
    return corners([drop_down.area])[0], source


def _chart(chart: Chart, key: str, sheet: str) -> Json:
    return asdict(chart) | {
        "name": chart_name(key),
        "title": " ".join(chart.title.split()),
        "kind": drawn_kind(chart),
        "x_axis": _axis(chart.x_axis),
        "y_axis": _axis(chart.y_axis),
        "series": [_series(series, sheet) for series in chart.series],
    }


def _axis(axis: Axis) -> Json:
    low, high = axis_limits(axis)
    return asdict(axis) | {"title": " ".join(axis.title.split()), "low": low, "high": high}


def _series(series: Series, sheet: str) -> Json:
    x, y = (to_calc(full_reference(area, sheet)) for area in (series.x, series.y))
    name = series.name_cell and to_calc(full_reference(series.name_cell, sheet))
    return asdict(series) | {"x": x, "y": y, "name_cell": name, "point_size": point_size(series)}
