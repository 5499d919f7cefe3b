"""The Log sheet: the error by epoch."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Objects
from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Block, Chart, Page, Series
from neurosheet.engine.history import History
from neurosheet.engine.stopping import Reading, StopReason
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn

HEADERS = ("Epoch", "Error", "Validation error")
_WIDTHS = (10, 14, 17, 3)
_LOSS = (
    "what training lowers: the mean squared error of the scaled targets, or the cross-entropy of "
    "the classes. Summary gives the errors in your own units."
)
_ERROR = replace(style.NUMBER, number_format="[<0.0001]0.00E+00;0.000000")


def log_page(name: str, history: History) -> Page:
    return _page(name, history.log, len(history.log), error_chart(name, history), history.measure)


def log_page_of(name: str, log: Sequence[Reading]) -> Page:
    """From the readings alone, as `stored_readings` gives them."""
    return log_page(name, History(tuple(log), StopReason.EPOCHS, log[-1], 1, 1))


def running_page(name: str, log: Sequence[Reading], rows: int) -> Page:
    """During training: a table of so many rows, whose chart finds its own scale as it fills."""
    epochs, errors, held_out = (Area(1, n, rows, n, name) for n in range(3))
    series = [
        Series("Training", epochs, errors, style.BLUE, "line"),
        Series("Validation", epochs, held_out, style.ORANGE, "line"),
    ]
    step = log[-1].step
    chart = Chart(f"Error by {step}", 0, 0, Axis(step.capitalize(), 0), Axis("Error", 0), series)
    return _page(name, log, rows, chart)


def failed_page(name: str) -> Page:
    """In place of the running page, when training fails and there is no earlier log."""
    flow = Flow(name, _WIDTHS, text_span=len(HEADERS))
    flow.text("Training did not finish, so there is no log.")
    return flow.page


def stored_readings(rows: Objects) -> list[Reading]:
    return [Reading(int(epoch), *errors) for epoch, *errors in rows if isinstance(errors[0], float)]


def _page(name: str, log: Sequence[Reading], rows: int, chart: Chart, measure: str = "") -> Page:
    values = np.full((rows, len(HEADERS)), np.nan)
    values[: len(log)] = np.array([(r.epoch, r.error, r.validation_error) for r in log], float)
    values[np.isinf(values)] = np.nan
    flow = Flow(name, _WIDTHS)
    flow.table(list(map(TableColumn, HEADERS, values.T, (style.WHOLE, _ERROR, _ERROR))))
    page = flow.page
    page.charts.append(replace(chart, top=2, left=4, width=640, height=360))
    note = textwrap.wrap(f"Error is {measure or _LOSS}", 90)
    page.blocks.append(Block(21, 4, [note], [replace(style.NOTE, wrap=False)]))
    return replace(page, frozen=(1, 0), landscape=True)


def error_chart(name: str, history: History) -> Chart:
    """Drawn from the table on the Log sheet, which is called `name`."""
    epochs, errors, held_out = (Area(1, n, len(history.log), n, name) for n in range(3))
    is_line = len(history.log) > 1
    series = [Series("Training", epochs, errors, style.BLUE, "line" if is_line else "marker")]
    if history.kept.validation_error is not None:
        series.append(replace(series[0], name="Validation", y=held_out, color=style.ORANGE))
    if (row := history.turning_point) is not None:
        x, y = (Area(row + 1, n, row + 1, n, name) for n in (0, 2))
        label = f"Overfits after {history.step} {history.log[row].epoch:,}"
        series.append(Series(label, x, y, style.RED, "marker"))
    values = np.array([(each.error, each.validation_error) for each in history.log], float)
    low, high = np.nanmin(values), np.nanmax(values)
    y_axis = Axis("Error", low=0)
    if 0 < low < high / 20:
        y_axis = Axis("Error (log scale)", low=10 ** np.floor(np.log10(low)), logarithmic=True)
    x_axis = Axis(history.step.capitalize(), 0, max(history.epochs, 2))
    return Chart(f"Error by {history.step}", 0, 0, x_axis, y_axis, series)
