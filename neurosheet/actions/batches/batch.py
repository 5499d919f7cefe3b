"""Training or checking many workbooks at once. One that fails does not stop the rest."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from neurosheet.actions.batches import parcels
from neurosheet.actions.batches.finding_books import Order
from neurosheet.actions.batches.one_book import NOT_BEGUN, Outcome, Request, work_as_task
from neurosheet.actions.workers import Lost, run_tasks
from neurosheet.core.errors import NeurosheetError

_Ends = Iterator[tuple[int, Outcome | Lost]]


def run_batch(
    request: Request,
    orders: Sequence[Order],
    jobs: int | None,
    scheduler: str | None,
    wants_stop: Callable[[], bool],
) -> Iterator[tuple[int, Outcome]]:
    """The place and the outcome of every order, as each one ends."""
    left = dict(enumerate(orders))
    for n, order in enumerate(orders):
        if order.problem:
            yield n, Outcome.refusal(left.pop(n), order.problem)
    places, sound, why_left = list(left), list(left.values()), NOT_BEGUN
    if scheduler is None:
        ends: _Ends = run_tasks(partial(work_as_task, request), sound, jobs, None, wants_stop)
    else:
        ends = _on_cluster(request, sound, jobs, scheduler, wants_stop)
    try:
        for index, end in ends:
            order = left.pop(places[index])
            outcome = Outcome.refusal(order, end.reason) if isinstance(end, Lost) else end
            yield places[index], outcome
    except NeurosheetError as error:  # The cluster is gone.
        why_left = str(error)
    for n, order in left.items():
        yield n, Outcome.refusal(order, why_left)


def _on_cluster(
    request: Request,
    orders: Sequence[Order],
    jobs: int | None,
    scheduler: str,
    wants_stop: Callable[[], bool],
) -> _Ends:
    away: dict[int, tuple[int, parcels.Parcel]] = {}
    not_sent: list[tuple[int, Lost]] = []

    def packed() -> Iterator[parcels.Parcel]:
        for n, order in enumerate(orders):
            try:
                parcel = parcels.pack(request, order)
            except Exception as error:
                not_sent.append((n, Lost.through(error)))
            else:
                away[n - len(not_sent)] = n, parcel
                yield parcel

    work = parcels.remote_work(request)
    for index, reply in run_tasks(work, packed(), jobs, scheduler, wants_stop):
        n, parcel = away.pop(index)
        if isinstance(reply, Lost):
            yield n, reply
            continue
        try:
            end: Outcome | Lost = parcels.unpack(request, orders[n], parcel, reply)
        except Exception as error:
            end = Lost.through(error)
        yield n, end
    yield from not_sent
