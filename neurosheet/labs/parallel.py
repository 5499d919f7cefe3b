"""One piece of work for each student, shared among the cores."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from neurosheet.actions.workers import Lost, run_tasks
from neurosheet.core.errors import NeurosheetError
from neurosheet.engine.training import Observer

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_WORTH_WORKERS = 12  # Fewer tasks are done before a worker has started.


def for_each(function: Callable[[Task], Outcome], tasks: Sequence[Task]) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    jobs = None if len(tasks) >= _WORTH_WORKERS else 1
    for n, outcome in run_tasks(partial(_unobserved, function), tasks, jobs):
        if isinstance(outcome, Lost):
            raise NeurosheetError(outcome.reason)
        outcomes[n] = outcome
    return [outcomes[n] for n in range(len(tasks))]


def _unobserved(function: Callable[[Task], Outcome], task: Task, _: Observer) -> Outcome:
    return function(task)
