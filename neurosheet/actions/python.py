"""`neurosheet.fit`, `neurosheet.train` and `neurosheet.load`."""

import os
from dataclasses import replace
from functools import partial

from neurosheet.actions.interrupt import Interruptible
from neurosheet.actions.job import prepare_job
from neurosheet.actions.json_report import train_report
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import keyword_entries, read_settings
from neurosheet.data.reading import table_from_python
from neurosheet.engine.threads import repeatable
from neurosheet.hosts.database.connection import file_path
from neurosheet.kinds.settings import KEEP_RUNS, SETTINGS
from neurosheet.model.model import Model, warn_about
from neurosheet.model.result import Result

__all__ = ["Model", "fit", "load", "train"]

File = str | os.PathLike[str]


def fit(table: object, **settings: object) -> Model:
    """Train on a dict of columns or a DataFrame.

    Each setting of the Config sheet is a keyword: `targets="strength"`, `hidden_layers=[8, 4]`.
    """
    given, problems = read_settings(SETTINGS, keyword_entries(settings))
    if given.get(KEEP_RUNS, False):
        problems.append("Keep runs needs a workbook. Use neurosheet.train.")
    job = prepare_job(given, problems, lambda: table_from_python(table))
    observer = Interruptible()
    with observer.listening(), repeatable():
        return _model_of(job.run(observer))


def train(
    book: File,
    output: File | None = None,
    *,
    data: File | None = None,
    table: str | None = None,
    query: str | None = None,
    store: File | None = None,
    **settings: object,
) -> Model:
    """Train a workbook, and write the results into it or into a copy at `output`.

    Keywords override its Config for this run. `data` names a file whose table is used instead, or
    a database with a `table` or a `query`. `store` is the address of a store that keeps the run.
    """
    # Imported here, so that `fit` does not wait for the spreadsheet libraries.
    from neurosheet.actions.book import open_book, results_path
    from neurosheet.actions.runs.keeping import Keeper
    from neurosheet.actions.sources import describe_data
    from neurosheet.actions.train import train as train_book

    path, copy = file_path(book), file_path(output) if output else None
    opened = open_book(path, copy, describe_data(data or None, table, query))
    keeper = Keeper.named(store).beside(copy or results_path(path))
    return _model_of(train_book(opened, keyword_entries(settings), Interruptible(), keeper))


def load(
    book: File | None = None, *, run: int | str | None = None, store: File | None = None
) -> Model:
    """The model on a workbook's Weights sheet; or that of a kept `run`, by its number or its ID."""
    from neurosheet.actions.book import open_book
    from neurosheet.actions.runs.keeping import Keeper
    from neurosheet.actions.runs.record import Record
    from neurosheet.sheets.weights import read_model
    from neurosheet.store.packing import WEIGHTS

    if run is not None:
        record = Record(file_path(book) if book else None, Keeper.named(store))
        return read_model(record.kept(str(run)).grid(WEIGHTS))
    if book is None or store is not None:
        raise NeurosheetError("Give a workbook alone, or say which run to load, such as run=3.")
    return open_book(file_path(book)).model()


def _model_of(result: Result) -> Model:
    warn_about(result.data_findings, stacklevel=4)
    return replace(result.model, make_report=partial(train_report, result))
