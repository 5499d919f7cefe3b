"""The closing table of a batch: one row a workbook."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from neurosheet.core.cells import Area, Cell
from neurosheet.core.page import Page
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn

NAME = "Batch results"
_COLUMNS = {  # the width and the look of each
    "Workbook": (30, style.TEXT),
    "Status": (13, style.TEXT),
    "Targets": (16, style.TEXT),
    "Rows": (10, style.WHOLE),
    "Epochs": (11, style.WHOLE),
    "Test RMSE": (15, style.NUMBER),
    "Test R²": (11, style.RATIO),
    "Test accuracy": (12, style.PERCENT),
    "Need a look": (11, style.WHOLE),
    "Message": (60, style.SPACED_TEXT),
}
HEADERS = tuple(_COLUMNS)

Row = tuple[Cell, ...]


def row_of(report: Mapping[str, Any]) -> Row:
    """From what `--json` says of a workbook."""
    test = report.get("test") or {}
    serious = [check["message"] for check in report.get("checks", ()) if check["needs_a_look"]]
    return (
        report["workbook"],
        report["status"],
        ", ".join(report.get("targets", ())) or None,
        report.get("rows", {}).get("used"),
        report.get("epochs"),
        *(test.get(score) for score in ("rmse", "r2", "accuracy")),
        len(serious) or None,
        " ".join(report.get("error", " ".join(serious[:1])).split()) or None,
    )


def results_columns(rows: Sequence[Row]) -> list[TableColumn]:
    values = dict(zip(HEADERS, zip(*rows, strict=True), strict=True))
    looks = {header: look for header, (_, look) in _COLUMNS.items()}
    if errors := [each for each in values["Test RMSE"] if each]:  # The smallest must still show.
        looks["Test RMSE"] = style.number_like(np.array([min(errors)]))
    return [TableColumn(header, values[header], looks[header]) for header in HEADERS]


def results_page(name: str, columns: list[TableColumn]) -> Page:
    flow = Flow(name, [width for width, _ in _COLUMNS.values()])
    wrapping = [replace(each, style=replace(each.style, wrap=True)) for each in columns]
    flow.wrapped_table(wrapping, padding=3)
    table = Area(0, 0, flow.row - 1, len(HEADERS) - 1)
    return replace(flow.page, frozen=(1, 1), filter=table, landscape=True)
