"""A workbook's trip to a worker that cannot see its folder: bytes go out, and bytes come back."""

import os
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from neurosheet.actions.batches.finding_books import Order, identity
from neurosheet.actions.batches.one_book import Outcome, Request, work_as_task
from neurosheet.actions.book import results_path
from neurosheet.actions.runs.keeping import Collector
from neurosheet.core.errors import NeurosheetError
from neurosheet.engine.training import Observer
from neurosheet.hosts.files import read_bytes
from neurosheet.hosts.xlsx import refusals, save_atomically
from neurosheet.hosts.xlsx.atomic import check_savable
from neurosheet.store.packing import KeptRun

_BOOK, _COPY, _DATA = "book", "copy", "data"  # folders on the worker, so that names cannot clash

Files = dict[tuple[str, str], bytes]  # by folder and name


@dataclass(frozen=True)
class Parcel:
    book: str  # Paths travel as text, since the worker may run another system.
    target: str
    book_name: str
    copy_name: str | None
    files: Files


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    content: bytes | None  # of the output, if it was written
    runs: list[KeptRun]


def remote_work(request: Request) -> "partial[Reply]":
    """The function for the workers. It holds no address of a database."""
    collector, data = request.keeper.collector(), {}
    if isinstance(request.data, Path):
        data = {(_DATA, request.data.name): read_bytes(request.data)}
        request = replace(request, data=None)
    return partial(_work_on_parcel, replace(request, keeper=collector), data, collector)


def pack(request: Request, order: Order) -> Parcel:
    path, usual = order.path, results_path(order.path)
    files = {(_BOOK, path.name): read_bytes(path)}
    if usual != path and usual.is_file():
        files[_BOOK, usual.name] = read_bytes(usual)
    copy = None if identity(order.target) == identity(usual) else order.target
    if copy and request.skips_unchanged and copy.is_file():
        files[_COPY, copy.name] = read_bytes(copy)
    parcel = Parcel(str(path), str(order.target), path.name, copy.name if copy else None, files)
    if not (request.only_checks or request.skips_unchanged):
        check_savable(order.target)
        refusals.check_closed(order.target)
        if copy:
            refusals.check_free(copy, replaceable=True)
    return parcel


def unpack(request: Request, order: Order, parcel: Parcel, reply: Reply) -> Outcome:
    target, content = order.target, reply.content
    sent = parcel.files.get((_BOOK, results_path(order.path).name))

    def last_check() -> None:
        refusals.check_closed(target)
        if parcel.copy_name is None and sent is not None:
            refusals.check_unchanged(target, sent)
        else:
            refusals.check_free(target, replaceable=parcel.copy_name is not None)

    if content is not None:
        save_atomically(target, lambda file: file.writelines([content]), last_check)
        request.keeper.beside(target).keep_all(reply.runs)
    return reply.outcome


def _work_on_parcel(
    request: Request, data: Files, collector: Collector, parcel: Parcel, observer: Observer
) -> Reply:
    collector = replace(collector, runs=[])
    with tempfile.TemporaryDirectory(prefix="neurosheet-") as name:
        root = Path(name)
        for folder in (_BOOK, _COPY, _DATA):
            (root / folder).mkdir()
        for place, content in (data | parcel.files).items():
            root.joinpath(*place).write_bytes(content)
        own_data = next((root.joinpath(*place) for place in data), request.data)
        request = replace(request, data=own_data, keeper=collector)
        copy = root / _COPY / parcel.copy_name if parcel.copy_name else None
        order = Order(root / _BOOK / parcel.book_name, copy)
        shown = Order(Path(parcel.book), Path(parcel.target))
        try:
            outcome = work_as_task(request, order, observer, shown)
        except NeurosheetError as error:
            raise NeurosheetError(_without_folders(str(error), root)) from None
        was_written = outcome.report["status"] in ("trained", "interrupted")
        return Reply(outcome, order.target.read_bytes() if was_written else None, collector.runs)


def _without_folders(message: str, root: Path) -> str:
    for folder in (_BOOK, _COPY, _DATA):
        message = message.replace(f"{root / folder}{os.sep}", "")
    return message
