"""Finding useful delays: a linear model takes them on one at a time, while each earns its place."""

from collections.abc import Sequence

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.data.series.lags import Lag
from neurosheet.data.series.timeline import Timeline
from neurosheet.data.table import Column

_NEAR, _MOST_CHOSEN, _MOST_CASES, _MOST_CANDIDATES = 24, 16, 5_000, 2_000


def season_of(line: Timeline, end: int) -> int | None:
    """The cycle that the first target follows most closely before `end`, if it follows one."""
    cycles = _cycles(line, end)
    return cycles[0] if cycles else None


def choose_lags(
    line: Timeline, end: int, given: Sequence[Lag], open_: Sequence[Column]
) -> list[Lag]:
    """Delays for the `open_` columns, beside those `given`. Nothing from `end` on is looked at."""
    targets = {target.name for target in line.targets}
    near = range(min(_NEAR, end // 5, _MOST_CANDIDATES // len(open_)) + 1)
    cycles = [n for n in {*_cycles(line, end)[:3], *line.clock.seasons} if 3 * n <= end]
    delays = sorted({*near, 1, *(n + shift for n in cycles for shift in (-1, 0, 1))})
    candidates = [
        Lag(column.name, delay)
        for column in open_
        for delay in delays
        if delay or column.name not in targets
    ]
    lags = [*given, *candidates]
    x, t = _table(line, end, lags)
    # A curve can hide a value from a linear model, so the latest of a target is always kept.
    first = [
        n
        for n, lag in enumerate(lags)
        if lag in given or (lag.column in targets and lag.delay == 1)
    ]
    chosen = {lags[n] for n in _select(x, t, first, [lag.column for lag in lags])}
    return [lag for lag in candidates if lag in chosen]


def _cycles(line: Timeline, end: int) -> list[int]:
    """The delays at which the changes of the first target echo most, the strongest first."""
    changes = np.diff(line.values[:end, 0])
    if len(changes) < 12 or np.isnan(changes).all():
        return []
    changes = np.nan_to_num(changes - np.nanmean(changes))
    if not changes.any():
        return []
    power = np.abs(np.fft.rfft(changes, 2 * len(changes))) ** 2
    echo = np.fft.irfft(power)[: len(changes) // 3 + 2]  # the autocorrelation
    echo, middle = echo / echo[0], np.arange(3, min(len(echo) - 1, 400))
    is_peak = (echo[middle] > echo[middle - 1]) & (echo[middle] >= echo[middle + 1])
    peaks = middle[is_peak & (echo[middle] > max(0.2, 3 / np.sqrt(len(changes))))]
    return list(peaks[np.argsort(-echo[peaks])].tolist())


def _table(line: Timeline, end: int, lags: Sequence[Lag]) -> tuple[Floats, Floats]:
    """Standardized, with a gap at the mean. A category counts by its place among the others."""
    columns = {column.name: column.values[:end] for column in line.inputs + line.targets}
    is_known = line.has_targets[:end]
    is_known[: max(lag.delay for lag in lags)] = False
    periods = np.flatnonzero(is_known)[-_MOST_CASES:]
    table = np.column_stack(
        [*(columns[n][periods - delay] for n, delay in lags), line.values[periods]]
    )
    is_there = ~np.isnan(table)
    table = np.where(is_there, table - np.nansum(table, 0) / np.maximum(is_there.sum(0), 1), 0)
    table /= np.maximum(np.linalg.norm(table, axis=0), 1e-300)
    return table[:, : len(lags)], table[:, len(lags) :]


def _select(x: Floats, t: Floats, first: Sequence[int], columns: Sequence[str]) -> list[int]:
    """Forward selection by the Bayesian information criterion. Each column gets at least one."""
    chosen: list[int] = []
    price = np.log(max(len(x), 2)) / max(len(x), 2)

    def gains() -> Floats:
        sizes = np.square(x).sum(axis=0)
        shares = np.square(x.T @ t) / np.maximum(np.square(t).sum(axis=0), 1e-12)
        return np.where(sizes > 1e-10, shares.max(axis=1) / np.maximum(sizes, 1e-10), 0)

    def choose(n: int) -> None:
        chosen.append(n)
        if (size := np.linalg.norm(x[:, n])) > 1e-5:  # What it explains is taken out of the rest.
            direction = x[:, n] / size
            for table in (x, t):
                table -= np.outer(direction, direction @ table)

    for n in first:
        choose(n)
    for _ in range(min(_MOST_CHOSEN, len(x) // 6)):
        if (now := gains()).max() < max(1.5 * price, 0.004):
            break
        choose(int(now.argmax()))
    for column in dict.fromkeys(columns):
        if all(columns[n] != column for n in chosen):
            # An input that shows no effect here may still have a curved one, most likely at once.
            chosen += [n for n, own in enumerate(columns) if own == column][:2]
    return chosen
