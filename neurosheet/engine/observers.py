"""Observers that stand between a run and another observer."""

from collections.abc import Callable

from neurosheet.engine.stopping import Reading
from neurosheet.engine.training import Observer


class Rescaled(Observer):
    """Reports errors in other units than those that the run works in."""

    def __init__(self, observer: Observer, factor: float) -> None:
        self._observer, self._factor = observer, factor

    def progress(self, reading: Reading, epochs: int) -> None:
        self._observer.progress(reading.times(self._factor), epochs)

    def wants_stop(self) -> bool:
        return self._observer.wants_stop()


class Unlogged(Observer):
    """Heeds Stop, but reports nothing: for trials that are no part of the log."""

    def __init__(self, wants_stop: Callable[[], bool]) -> None:
        self._wants_stop = wants_stop

    def wants_stop(self) -> bool:
        return self._wants_stop()
