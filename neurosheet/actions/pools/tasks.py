"""What every kind of worker shares: how one task is run, and what a pool of workers offers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from neurosheet.core.errors import REFUSALS, message_of
from neurosheet.engine.observers import Unlogged
from neurosheet.engine.threads import one_thread
from neurosheet.engine.training import Observer

if TYPE_CHECKING:
    from concurrent.futures import Future

Function = Callable[[Any, Observer], Any]


@dataclass(frozen=True)
class Lost:
    """In place of a result: the task raised an error, or its workers died."""

    reason: str  # for people

    @classmethod
    def through(cls, error: BaseException) -> "Lost":
        if isinstance(error, REFUSALS):
            return cls(message_of(error))
        return cls(f"neurosheet met a fault of its own ({type(error).__name__}: {error}).")


class Pool(Protocol):
    """Workers that each run one task at a time. Each is sent the function only once."""

    def workers(self) -> Collection[str]:
        """The names of those that can be given tasks, busy or not."""

    def start(self, worker: str, task: object) -> "Future[Any]":
        """The future raises BrokenExecutor if the worker dies."""

    def ask_to_stop(self) -> None: ...

    def close(self) -> None:
        """Whatever still runs is given up."""


def attempt(function: Function, task: object, wants_stop: Callable[[], bool]) -> Any:
    try:
        with one_thread():
            return function(task, Unlogged(wants_stop))
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # A panic in a compiled library is not an Exception.
        return Lost.through(error)
