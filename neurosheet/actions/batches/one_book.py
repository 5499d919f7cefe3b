"""What a batch does with one workbook, in this process or on a worker."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from neurosheet.actions import messages
from neurosheet.actions.batches.finding_books import Order
from neurosheet.actions.book import Book, open_book
from neurosheet.actions.check import check
from neurosheet.actions.interrupt import Interruptible
from neurosheet.actions.json_report import check_report, train_report
from neurosheet.actions.runs.keeping import Keeper
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.host import Source
from neurosheet.core.setting import Entry
from neurosheet.engine.training import Observer
from neurosheet.model.run import INTERRUPTED

NOT_BEGUN = "Ctrl-C came before its turn, so it was left as it is."


@dataclass(frozen=True)
class Request:
    """What is asked of every workbook."""

    overrides: Sequence[Entry] = ()
    data: Path | Source | None = None  # A database is read once, for all.
    only_checks: bool = False
    skips_unchanged: bool = False
    keeper: Keeper = field(default_factory=Keeper)


@dataclass(frozen=True)
class Outcome:
    report: dict[str, Any]  # for programs
    text: str  # for people

    @classmethod
    def of(cls, order: Order, status: str, report: dict[str, Any], text: str) -> "Outcome":
        head = {"workbook": str(order.path), "ok": "error" not in report, "status": status}
        return cls(head | report, text)

    @classmethod
    def refusal(cls, order: Order, reason: str) -> "Outcome":
        status = "not begun" if reason == NOT_BEGUN else "refused"
        return cls.of(order, status, {"error": reason}, messages.refusal_text(order.path, reason))


def work_on(
    request: Request, order: Order, observer: Interruptible, shown: Order | None = None
) -> Outcome:
    """`shown` has the names that the user knows, if `order` is a worker's copy of it."""
    shown = shown or order
    book = _opened(order, request.data)
    if request.only_checks:
        job = check(book, request.overrides)
        report = check_report(job.study, job.findings)
        return Outcome.of(shown, "ready", report, messages.checked_text(shown.path, job))
    return _train(book, request, order, observer, shown)


def _train(
    book: Book, request: Request, order: Order, observer: Interruptible, shown: Order
) -> Outcome:
    # Imported here, so that `check` does not wait for them.
    from neurosheet.actions.batches.unchanged import report_if_unchanged
    from neurosheet.actions.train import train

    output = {"output": str(shown.target)}
    if request.skips_unchanged and (
        old := report_if_unchanged(book, order.copy, request.overrides)
    ):
        return Outcome.of(shown, "unchanged", old | output, f"{shown.target} is up to date.")
    result = train(book, request.overrides, observer, request.keeper.beside(order.target))
    was_stopped = result.stop_reason == INTERRUPTED or result.cut_short
    status = "interrupted" if was_stopped else "trained"
    text = messages.trained_text(shown.target, result)
    return Outcome.of(shown, status, train_report(result) | output, text)


def work_as_task(
    request: Request, order: Order, observer: Observer, shown: Order | None = None
) -> Outcome:
    try:
        return work_on(request, order, _Relay(observer), shown)
    finally:
        gc.collect(1)  # It seldom runs by itself, and workbooks would pile up until it did.


class _Relay(Interruptible):
    """Ctrl-C is heard by the batch, which passes it on."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    def wants_stop(self) -> bool:
        return self._observer.wants_stop()

    @contextmanager
    def listening(self) -> Iterator[None]:
        if self.wants_stop():  # Untrained weights must not replace earlier results.
            raise NeurosheetError(NOT_BEGUN)
        yield


def _opened(order: Order, data: Path | Source | None) -> Book:
    if isinstance(data, Path | None):
        return open_book(order.path, order.copy, data)
    return replace(open_book(order.path, order.copy), other_data=data)
