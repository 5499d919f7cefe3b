"""What a button does in a workbook that is open in Calc or Excel."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from neurosheet.actions import drawing, messages
from neurosheet.actions.book import Book
from neurosheet.actions.check import check
from neurosheet.actions.copies import missing_config
from neurosheet.actions.dialog import edit_settings
from neurosheet.actions.live_log import LiveLog
from neurosheet.actions.new_cases import missing_predict_sheet
from neurosheet.actions.predict import predict
from neurosheet.actions.runs.keeping import Keeper
from neurosheet.actions.sweeps.sweep import (
    STARTER_ADDED,
    Sweeping,
    add_starter,
    apply_winner,
    read_sweep,
)
from neurosheet.actions.train import train
from neurosheet.core.cells import Area, parse_address
from neurosheet.core.errors import REFUSALS, NeurosheetError, message_of
from neurosheet.core.host import LiveHost, WorkbookClosed
from neurosheet.core.setting import Settings
from neurosheet.data.keys import digest
from neurosheet.kinds import view_of
from neurosheet.model.run import INTERRUPTED
from neurosheet.sheets import names
from neurosheet.sheets.checks import checks_page
from neurosheet.sheets.ranking import verdict


def press(button: str, host: LiveHost, folder: Path) -> None:
    """Whatever goes wrong is told in the workbook. `folder` is for locks and crash logs."""
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(WorkbookClosed):
        try:
            with FileLock(folder / f"{digest(host.identity)}.lock", timeout=0):
                _run(BUTTONS[button], host, folder)
        except Timeout:
            host.tell("neurosheet is still busy with this workbook. Wait, or press Stop.", False)


def _run(action: Callable[[Book, LiveHost], str], host: LiveHost, folder: Path) -> None:
    try:
        host.show_status("Reading the workbook…")
        host.show_status(action(Book(host), host))
    except WorkbookClosed:
        raise
    except REFUSALS as error:
        message = message_of(error)
        host.show_status("Not done.")
        host.tell(message, True, parse_address(message.partition(": ")[0].split(", ")[0]))
    except Exception:
        path = folder / f"crash {datetime.now():%Y-%m-%d %H%M%S}.log"
        path.write_text(traceback.format_exc(), encoding="utf-8")
        host.show_status("Not done.")
        host.tell(f"neurosheet failed through a fault of its own. The details are in {path}", True)


def _train(book: Book, host: LiveHost) -> str:
    live_log = LiveLog(book, host)
    try:
        result = train(book, (), live_log, Keeper.named().beside(host.path()))
    except REFUSALS:
        with suppress(NeurosheetError):
            live_log.restore()
        raise
    lead = view_of(result.model).verdict(result).lead
    return f"{'Stopped' if result.stop_reason == INTERRUPTED else 'Done'}. {lead}"


def _check(book: Book, host: LiveHost) -> str:
    host.check_writable()
    job, name = check(book), book.names[names.CHECKS]
    drawing.draw(host, [checks_page(name, job.findings)], show=name)
    host.tell(messages.checked_text(host.name, job, with_findings=False), False)
    return "Checked."


def _predict(book: Book, host: LiveHost) -> str:
    if (page := missing_predict_sheet(book)) is not None:
        host.check_writable()
        host.write([page], show=page.name)
        under_headers = Area(1, 0, 1, 0, page.name)
        host.tell("Enter new cases on this sheet, then press Predict again.", False, under_headers)
        return "Predict was added."
    predicted = predict(book)
    host.tell(messages.predicted_in_words(predicted), False, predicted.first_cell)
    return "Predicted."


class _SweepStatus(Sweeping):
    def __init__(self, host: LiveHost) -> None:
        super().__init__()
        self._host = host

    def wants_stop(self) -> bool:
        return self._host.wants_stop()

    def counted(self, done: int, total: int) -> None:
        self._host.show_status(f"Sweep: {done:,} of {total:,} trainings done")


def _sweep(book: Book, host: LiveHost) -> str:
    observer = _SweepStatus(host)
    if (sweep := read_sweep(book, (), observer)) is None:
        add_starter(book, ())
        host.tell(f"{STARTER_ADDED} Then press Sweep again.", False)
        return "Sweep was added."
    ranking = sweep.run(observer)
    sweep.write(ranking)
    return f"{verdict(ranking)} Use best puts it on Config and trains it."


def _use_best(book: Book, host: LiveHost) -> str:
    return _train(apply_winner(book), host)


def _add_config(book: Book, host: LiveHost) -> str:
    if book.config is not None:
        host.tell(f'The settings are on the sheet "{book.config.grid.sheet}".', False)
        return "Ready."
    (page,) = missing_config(book, Settings())
    host.write([page], show=page.name)
    return "Config was added."


BUTTONS = {
    "train": _train,
    "check": _check,
    "predict": _predict,
    "sweep": _sweep,
    "best": _use_best,
    "config": _add_config,
    "settings": edit_settings,
}
