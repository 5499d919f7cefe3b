"""The Log sheet while training runs: its table grows and its chart moves."""

import time

from neurosheet.actions.book import Book
from neurosheet.actions.interrupt import Interruptible
from neurosheet.core.host import LiveHost
from neurosheet.core.page import Page
from neurosheet.engine.stopping import Reading
from neurosheet.sheets import log, names

_SECONDS_BETWEEN_UPDATES = 0.5  # More often would get in the way of someone typing.
_MOST_ROWS = 200


class LiveLog(Interruptible):
    def __init__(self, book: Book, host: LiveHost) -> None:
        super().__init__()
        self._book, self._host = book, host
        self._readings: list[Reading] = []
        self._due = 0.0
        self._rows: int | None = None  # of the table, once it has been drawn
        self._before: list[Reading] = []

    def wants_stop(self) -> bool:
        return super().wants_stop() or self._host.wants_stop()

    def progress(self, reading: Reading, epochs: int) -> None:
        if self._readings and reading.epoch <= self._readings[-1].epoch:
            self._readings = []  # The next network has begun.
        self._readings.append(reading)
        if time.monotonic() >= self._due:
            self._host.show_status(
                f"Training: {reading.step} {reading.epoch:,} of {epochs:,}, "
                f"error {reading.error:.4g}"
            )
            self._draw()
            self._due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    def restore(self) -> None:
        """After a run that failed, Log must again match the results beside it."""
        if self._rows:
            # Something may have been typed meanwhile under the running table, which is shorter.
            rows = self._free_rows(len(self._before))
            self._host.write([self._page_of(_thinned(self._before, rows) if rows else [])])

    def _page_of(self, readings: list[Reading]) -> Page:
        name = self._book.names[names.LOG]
        return log.log_page_of(name, readings) if readings else log.failed_page(name)

    def _draw(self) -> None:
        name, is_first = self._book.names[names.LOG], self._rows is None
        if self._rows is None:
            self._rows = self._free_rows(_MOST_ROWS)
            stored = self._book.stored_table(names.LOG, log.HEADERS)
            self._before = [] if stored is None else log.stored_readings(stored)
        if not self._rows:
            return
        # The table keeps its size, so its chart need not be drawn again.
        page = log.running_page(name, _thinned(self._readings, self._rows), self._rows)
        if is_first:
            self._host.write([page], show=name)
            self._host.set_fallback(self._page_of(self._before))
        else:
            self._host.refresh(page)

    def _free_rows(self, most: int) -> int:
        cells = self._host.foreign_cells(self._book.names[names.LOG])
        typed = [row for row, column in cells if column < len(log.HEADERS)]
        return max(min([most, *(row - 1 for row in typed)]), 0)


def _thinned(readings: list[Reading], rows: int) -> list[Reading]:
    """Evenly, to fit so many rows. The last one stays."""
    step = -(-len(readings) // rows)
    return readings[::-step][::-1]
