"""Running many tasks at once, on this computer's cores or on a Dask cluster."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from neurosheet.actions.pools.tasks import Lost, Pool, attempt
from neurosheet.core.errors import NeurosheetError
from neurosheet.engine.training import Observer

__all__ = ["Lost", "run_tasks"]

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_SECONDS_BETWEEN_LOOKS, _SECONDS_WITHOUT_WORKERS = 0.05, 60
_DIED = (
    "The worker that ran it died, and so did a second one. "
    "It may need more memory: try it alone, or with fewer --jobs."
)


def run_tasks(
    function: Callable[[Task, Observer], Outcome],
    tasks: Iterable[Task],
    jobs: int | None = None,
    scheduler: str | None = None,
    wants_stop: Callable[[], bool] = lambda: False,
) -> Generator[tuple[int, Outcome | Lost], None, None]:
    """Call `function(task, observer)` for each task. Yield (index, result) as each one ends.

    The function, the tasks and the results must be picklable. The function goes to each worker
    once, so put what tasks share into it: `partial(fit_one, table)`. A task is drawn from `tasks`
    only when a worker is free. Every task has one BLAS thread, however many `jobs` there are (by
    default, one a core). With one job or one task, and no `scheduler`, it runs in this process.

    A task that raises gives `Lost`. So does one whose worker dies twice. Once `wants_stop()`,
    running tasks hear it from their observer, and their results are still yielded; tasks that have
    not begun are not. For Ctrl-C, loop inside `Interruptible.listening()`. Raises NeurosheetError
    if the cluster cannot be reached, goes away, or has no workers for a minute.
    """
    numbered = enumerate(tasks)
    first = list(islice(numbered, 2))
    alone, jobs_here = len(first) < 2, jobs or cores()
    waiting = chain(_drained(first), numbered)
    if scheduler is None and (alone or jobs_here == 1):
        for index, task in waiting:
            if wants_stop():
                return
            yield index, attempt(function, task, wants_stop)
    elif first:
        with closing(_pool(function, jobs, scheduler)) as pool:
            yield from _share_out(pool, (_Turn(*each) for each in waiting), wants_stop)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Turn(NamedTuple):
    number: int
    task: object
    is_second: bool = False


def _drained(items: list[Task]) -> Iterator[Task]:
    """Each item leaves the list as it is given, since it may hold a whole workbook."""
    while items:
        yield items.pop(0)


def _pool(function: Callable[..., object], jobs: int | None, scheduler: str | None) -> Pool:
    if scheduler is None:
        from neurosheet.actions.pools.local import LocalPool

        return LocalPool(function, jobs or cores())
    from neurosheet.actions.pools.cluster import ClusterPool

    return ClusterPool(function, scheduler, jobs)


def _share_out(
    pool: Pool, turns: Iterator[_Turn], wants_stop: Callable[[], bool]
) -> Iterator[tuple[int, Any]]:
    ready = deque(islice(turns, 1))  # One is always drawn ahead, to tell whether any are left.
    running: dict[Future[Any], tuple[str, _Turn]] = {}
    ended: list[tuple[int, Any]] = []
    is_stopping, last_busy = False, time.monotonic()
    while running or ended or (ready and not is_stopping):
        if not is_stopping and (is_stopping := wants_stop()):
            pool.ask_to_stop()
        busy = {worker for worker, _ in running.values()}
        for worker in pool.workers():
            if ready and worker not in busy and not is_stopping:
                turn = ready.popleft()
                running[pool.start(worker, turn.task)] = worker, turn
                ready.extend(islice(turns, 0 if ready else 1))
        yield from _drained(ended)  # only now, so that no worker waits for the caller
        if running:
            last_busy = time.monotonic()
        elif ready:
            _wait_for_workers(last_busy)
        for future in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
            (_, turn), error = running.pop(future), future.exception()
            if not isinstance(error, BrokenExecutor):
                ended.append((turn.number, Lost.through(error) if error else future.result()))
            elif turn.is_second:
                ended.append((turn.number, Lost(_DIED)))
            else:
                ready.appendleft(turn._replace(is_second=True))


def _wait_for_workers(since: float) -> None:
    if time.monotonic() - since > _SECONDS_WITHOUT_WORKERS:
        raise NeurosheetError(
            "The cluster has had no workers for a minute. Start some with: dask worker ADDRESS"
        )
    time.sleep(_SECONDS_BETWEEN_LOOKS)
