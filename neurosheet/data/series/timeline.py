"""A table's rows put in time order, with a place for every period, whether it has a row or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core import limits
from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import Finding
from neurosheet.core.words import count, quoted
from neurosheet.data.case_findings import blank_findings
from neurosheet.data.keys import case_keys
from neurosheet.data.series.clock import Clock
from neurosheet.data.table import Column, Place, present_values

_BY_ROW = "If each row is simply the next step, set Time column to none."


@dataclass(frozen=True)
class Timeline:
    place: Place  # of the table's rows, in the table's order
    periods: Integers  # of each of those rows
    inputs: tuple[Column, ...]  # a value for each period; a gap keeps the value before it
    targets: tuple[Column, ...]  # a value for each period, or NaN
    time: Column | None
    clock: Clock
    findings: tuple[Finding, ...]

    def __len__(self) -> int:
        return len(self.targets[0].values)

    @property
    def rows(self) -> Integers:
        """For each period: which of the table's rows it is, or -1."""
        rows = np.full(len(self), -1)
        rows[self.periods[::-1]] = np.arange(len(self.periods))[::-1]
        return rows

    @property
    def values(self) -> Floats:
        """The targets, as (periods, targets)."""
        return np.column_stack([target.values for target in self.targets])

    @property
    def has_targets(self) -> Mask:
        return np.asarray(~np.isnan(self.values).any(axis=1))

    @property
    def open_rows(self) -> Integers:
        """The table's rows that lack a target, in time order."""
        rows: Integers = self.rows[~self.has_targets]
        return rows[rows >= 0]

    def with_values(self, values: Floats) -> "Timeline":
        pairs = zip(self.targets, values.T, strict=True)
        return replace(self, targets=tuple(replace(each, values=own) for each, own in pairs))


def blank_rows_after(line: Timeline, rows: int) -> Timeline:
    """For a series with no inputs, whose future has no cells to type in."""
    periods = np.arange(rows)
    targets = tuple(replace(each, values=np.full(rows, np.nan)) for each in line.targets)
    place = replace(line.place, rows=line.place.rows.max() + 1 + periods)
    return continued(line, Timeline(place, periods, (), targets, None, line.clock, ()))


def continued(line: Timeline, later: Timeline) -> Timeline:
    """The rows of `later`, with all of `line` as their past."""
    between = 0
    if line.time is not None and later.time is not None:
        steps = line.clock.steps_between(np.array([line.time.values[-1], later.time.values[0]]))[0]
        if not 1 <= steps <= limits.PERIODS:
            raise NeurosheetError(
                f"{later.place.cells(later.rows[:1], later.time.position)[0]}: These rows go on "
                f"from {line.place.sheet}, so they must begin whole steps after its last row."
            )
        between = int(steps) - 1

    def joined(first: Column, second: Column) -> Column:
        values = np.concatenate([first.values, np.full(between, np.nan), second.values])
        return replace(second, values=values)

    time = line.time and _all_times(
        _spread(line.time, np.arange(len(line)), len(line) + between + len(later)), line.clock
    )
    return replace(
        later,
        periods=later.periods + len(line) + between,
        inputs=tuple(map(_carried, map(joined, line.inputs, later.inputs))),
        targets=tuple(map(joined, line.targets, later.targets)),
        time=time,
    )


def timeline_of(
    place: Place,
    inputs: tuple[Column, ...],
    targets: tuple[Column, ...],
    time: Column | None,
    clock: Clock | None = None,
) -> Timeline:
    """With no time column, the sheet's rows are the clock."""
    if time is None or not len(present_values(time)):
        time, rows = None, place.rows.astype(float)
        clock, periods = Clock(), _periods_of_rows(rows)
    else:
        clock = clock or Clock.of(present_values(time), time.kind != "number")
        periods = _periods(place, time, clock)
    findings = [
        *_repeats(place, periods, inputs + targets, time),
        *_disorder(place, periods, time),
        *_gaps(place, periods, time),
        *blank_findings(place, inputs, last_known),
    ]
    length = int(periods.max()) + 1
    in_time = tuple(_spread(each, periods, length) for each in inputs + targets)
    if time is not None:
        time = _all_times(_spread(time, periods, length), clock)
    carried = tuple(map(_carried, in_time[: len(inputs)]))
    return Timeline(place, periods, carried, in_time[len(inputs) :], time, clock, tuple(findings))


def _periods_of_rows(rows: Floats) -> Integers:
    steps = np.diff(rows)
    usual = np.sort(steps)[len(steps) // 2] if len(steps) > 2 else 1
    return np.append(0, np.cumsum(np.maximum(steps - usual + 1, 1))).astype(int)


def _periods(place: Place, time: Column, clock: Clock) -> Integers:
    def error(row: int, message: str) -> NeurosheetError:
        return NeurosheetError(f"{place.cells([row], time.position)[0]}: {message} {_BY_ROW}")

    name, dated = quoted(time.name), len(present_values(time))
    times = time.values[:dated]
    if np.isnan(times).any() or (dated < len(time.values) and times[0] > times[-1]):
        row = int(np.isnan(time.values).argmax())
        raise error(row, f"This row has no {name}, so its place in time is unknown. Fill it in.")
    order = np.argsort(times, kind="stable")
    steps = clock.steps_between(times[order])
    if np.isnan(steps).any():
        row = int(order[np.isnan(steps).argmax() + 1])
        raise error(row, f"{name} goes in steps of {clock}, but this one falls between. Mend it.")
    if steps.sum() > min(limits.PERIODS, 20 * dated + 1_000):
        row = int(order[steps.argmax() + (2 * steps.argmax() >= len(steps))])
        raise error(row, f"{name} goes in steps of {clock}, but this one lies far off. Mend it.")
    periods = np.empty(dated, int)
    periods[order] = np.append(0, np.cumsum(steps))
    return np.append(periods, periods.max() + 1 + np.arange(len(time.values) - dated))


def _repeats(
    place: Place, periods: Integers, columns: Sequence[Column], time: Column | None
) -> list[Finding]:
    _, first, inverse = np.unique(periods, return_index=True, return_inverse=True)
    repeats = np.flatnonzero(first[inverse] != np.arange(len(periods)))
    if time is None or not len(repeats):
        return []
    keys = case_keys(columns)
    if len(differing := repeats[keys[repeats] != keys[first[inverse[repeats]]]]):
        cells = place.cells([first[inverse[differing[0]]], differing[0]], time.position)
        raise NeurosheetError(
            f"{cells[1]}: This {quoted(time.name)} is also at {cells[0]}, with other values. Keep "
            f"one row for each period, and one series to a sheet. {_BY_ROW}"
        )
    found = f"{count(len(repeats), 'row repeats', 'rows repeat')} an earlier period exactly."
    return [Finding("repeated-period", found, "Counted once.", place.whole_rows(repeats))]


def _disorder(place: Place, periods: Integers, time: Column | None) -> list[Finding]:
    if time is None or not len(early := np.flatnonzero(np.diff(periods) < 0) + 1):
        return []
    found = f"The rows are not in the order of {quoted(time.name)}."
    done = "They were read in time order. The sheet was left as it is."
    return [Finding("unsorted", found, done, place.cells(early[:5], time.position))]


def _gaps(place: Place, periods: Integers, time: Column | None) -> list[Finding]:
    order = np.argsort(periods, kind="stable")
    missing = np.maximum(np.diff(periods[order]) - 1, 0)
    if not missing.any():
        return []
    lost = int(missing.sum())
    skipped = count(lost, "row was skipped", "rows were skipped")
    what = count(lost, "period is missing", "periods are missing") if time else skipped
    found = f"{what}, just before the rows that are listed."
    done = "Rows whose delays reach into a gap were not trained on. Forecasts step through it."
    cells = place.whole_rows(order[1:][missing > 0])
    return [Finding("gap-in-time", found, done, cells, serious=lost > len(periods) / 10)]


def last_known(_: Column) -> str:
    return "the last known value"


def _spread(column: Column, periods: Integers, length: int) -> Column:
    values = np.full(length, np.nan)
    values[periods] = column.values
    return replace(column, values=values)


def _carried(column: Column) -> Column:
    return replace(column, values=column.values[_last_known(column.values)])


def _last_known(values: Floats) -> Integers:
    """For each place, the latest one so far that has a value; or else the first."""
    return np.maximum.accumulate(np.where(np.isnan(values), 0, np.arange(len(values))))


def _all_times(time: Column, clock: Clock) -> Column:
    last = _last_known(time.values)
    counted = clock.after(time.values[last], np.arange(len(last)) - last)
    return replace(time, values=np.where(np.isnan(time.values), counted, time.values))
