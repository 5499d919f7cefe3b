"""The two stored functions of templates/postgresql/install.sql. They run inside the server.

`plpy` is PL/Python's way into the database. All that it does, it does with the caller's rights.
"""

import datetime
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from neurosheet.actions.job import prepare_job
from neurosheet.actions.json_report import train_report
from neurosheet.core import limits
from neurosheet.core.cells import Grid
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Entry, read_settings
from neurosheet.core.words import quoted
from neurosheet.data.reading import table_from_python
from neurosheet.data.table import RawTable
from neurosheet.engine.training import Observer
from neurosheet.hosts.database.reading import as_cell
from neurosheet.kinds import view_of
from neurosheet.kinds.settings import SETTINGS
from neurosheet.model.model import Model
from neurosheet.sheets import names
from neurosheet.sheets.as_grid import as_grid
from neurosheet.sheets.predictions import answers_only
from neurosheet.sheets.weights import draw_weights, read_model

_TIMESTAMP_WITH_ZONE = 1184  # the number of that type


def train(plpy: Any, query: str, settings_name: str) -> int:
    with _plain_errors(plpy):
        typed = _settings(plpy, settings_name)
        entries = [Entry(label, value, "neurosheet.settings") for label, value in typed.items()]
        settings, problems = read_settings(SETTINGS, entries)
        job = prepare_job(settings, problems, lambda: _table(_columns(plpy, query)))
        result = job.run(_Cancellable(plpy))
    for finding in result.data_findings:
        if finding.serious:
            plpy.warning(finding.message)
    insert = plpy.prepare(
        "INSERT INTO neurosheet.models (settings, report, weights) "
        "VALUES ($1, $2, $3) RETURNING id",
        ["jsonb", "jsonb", "json"],
    )
    stored = (typed, train_report(result), _weights_rows(result.model))
    return int(insert.execute(list(map(json.dumps, stored)))[0]["id"])


def predict(plpy: Any, model_id: int, query: str) -> list[tuple[str, str]]:
    """For each row of the query: the row, and its answers under the headers of Predictions."""
    with _plain_errors(plpy):
        model, given = _model(plpy, model_id), _columns(plpy, query)
        if not any(given.values()):
            return []
        cases = model.cases_of({name: list(map(as_cell, own)) for name, own in given.items()})
        row, *columns = answers_only(view_of(model).new_columns(cases))
    for finding in cases.findings:
        if finding.serious:
            plpy.warning(finding.message)
    answers = {str(column.header): np.asarray(column.values).tolist() for column in columns}
    rows = list(_as_json(given))
    # Rows are numbered as on a sheet, where the first case is in row 2. A series is put in order.
    places = (np.asarray(row.values) - 2).tolist()
    return [(rows[n], own) for n, own in zip(places, _as_json(answers), strict=True)]


class _Cancellable(Observer):
    """The server notices Ctrl-C and statement_timeout only while it runs a statement."""

    def __init__(self, plpy: Any) -> None:
        self._plpy, self._thread, self._asked = plpy, threading.get_ident(), time.monotonic()

    def wants_stop(self) -> bool:
        if time.monotonic() - self._asked > 0.2 and threading.get_ident() == self._thread:
            self._asked = time.monotonic()
            self._plpy.execute("SELECT 1")
        return False


@contextmanager
def _plain_errors(plpy: Any) -> Iterator[None]:
    try:
        yield
    except NeurosheetError as error:
        plpy.error(str(error))


def _settings(plpy: Any, name: str) -> dict[str, str | None]:
    select = "SELECT label, value FROM neurosheet.settings WHERE name = $1 AND owner = current_user"
    rows = plpy.prepare(select, ["text"]).execute([name])
    if name and not rows:
        raise NeurosheetError(
            f"You have no settings called {quoted(name)}. Insert them into neurosheet.settings."
        )
    return {row["label"]: row["value"] for row in rows}


def _columns(plpy: Any, query: str) -> dict[str, list[Any]]:
    cursor = plpy.cursor(query)  # It takes one statement only, but does not tell its columns.
    empty = plpy.execute(f"SELECT * FROM ({query.strip().rstrip(';')}\n) AS query LIMIT 0")
    headers, types = empty.colnames(), empty.coltypes()
    columns: dict[str, list[Any]] = {header: [] for header in headers}
    if len(columns) < len(headers):
        raise NeurosheetError("Two columns of the query have one name. Rename one with AS.")
    while batch := cursor.fetch(5_000):
        for header, values in columns.items():
            values += [row[header] for row in batch]
        if len(values) * len(headers) > limits.CELLS:
            raise NeurosheetError(
                f"The query gives more than {limits.CELLS:,} cells. Ask for less."
            )
    for header, kind in zip(headers, types, strict=True):
        if kind == _TIMESTAMP_WITH_ZONE:
            columns[header] = list(map(_moment, columns[header]))
    return columns


def _moment(text: str | None) -> datetime.datetime | None:
    try:
        return datetime.datetime.fromisoformat(text or "")
    except ValueError:  # NULL, or infinity
        return None


def _table(columns: dict[str, list[Any]]) -> RawTable:
    if not any(columns.values()):
        raise NeurosheetError("The query gives no rows to train on.")
    return table_from_python({name: list(map(as_cell, own)) for name, own in columns.items()})


def _as_json(columns: dict[str, list[Any]]) -> Iterator[str]:
    for row in zip(*columns.values(), strict=True):
        yield json.dumps(dict(zip(columns, map(as_cell, row), strict=True)), default=str)


def _weights_rows(model: Model) -> list[list[Any]]:
    grid = as_grid(names.WEIGHTS, draw_weights(names.WEIGHTS, model)[0].blocks)
    rows = np.full((grid.rows[-1] + 1, grid.columns[-1] + 1), None)
    rows[np.ix_(grid.rows, grid.columns)] = grid.cells
    return [[as_cell(c.item() if isinstance(c, np.generic) else c) for c in row] for row in rows]


def _model(plpy: Any, model_id: int) -> Model:
    select = plpy.prepare("SELECT weights FROM neurosheet.models WHERE id = $1", ["bigint"])
    if not (found := select.execute([model_id])):
        raise NeurosheetError(f"You have no model {model_id}. Yours are in neurosheet.models.")
    return read_model(Grid.from_rows(names.WEIGHTS, json.loads(found[0]["weights"])))
