"""A model of a time series. Its inputs are earlier values, some of which may be its own answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Settings
from neurosheet.core.words import count, listing, match_key, quoted
from neurosheet.data.dataset import take
from neurosheet.data.encoding import Encoding, Field
from neurosheet.data.new_cases import NewCases, columns_as, outside_training, with_unseen_kept
from neurosheet.data.reading import read_table, table_from_python
from neurosheet.data.series.calendar import as_dates, parts_beside
from neurosheet.data.series.clock import UNITS, Clock
from neurosheet.data.series.lags import Lag, lagged, lags_named
from neurosheet.data.series.timeline import Timeline, timeline_of
from neurosheet.data.study import refuse_huge_numbers
from neurosheet.data.table import Column, RawTable
from neurosheet.engine.backprop import Pass
from neurosheet.engine.cases import Cases
from neurosheet.engine.feedback import Loop, run_freely
from neurosheet.engine.threads import one_thread
from neurosheet.model.model import Model, stacked

_FARTHEST = 1e12  # for a signal. A model that explodes then still gives numbers.


@dataclass(frozen=True, eq=False, repr=False)
class Forecaster(Model):
    """Its `rows` are a series: known targets are history, and blank ones are forecast."""

    time_column: str = ""
    clock: Clock = field(default_factory=Clock)
    # (steps ahead, targets): how many times wider than one step ahead the interval is
    widening: Floats = field(default_factory=lambda: np.ones((1, 1)))

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls(**{each.name: getattr(model, each.name) for each in fields(model)})

    @cached_property
    def lags(self) -> list[Lag]:
        return lags_named(self.inputs)

    @cached_property
    def loop(self) -> Loop:
        return loop_of(self.encoding)

    @cached_property
    def drivers(self) -> list[Field]:
        """The columns of the table that the model needs, other than its targets."""
        own = {lag.column: each for lag, each in zip(self.lags, self.encoding.inputs, strict=True)}
        return [self._whole(name) for name in own if name not in self.targets]

    def margins_at(self, steps_ahead: Integers | None) -> Floats:
        """Beyond what was measured, the interval goes on widening as it last did."""
        if steps_ahead is None:
            return super().margins_at(None)
        last = len(self.widening)
        power = np.clip(np.log2(self.widening[-1] / self.widening[(last - 1) // 2]), 0, 1)
        if last < 4 and len(self.loop.delays):
            power = np.maximum(power, 0.5)
        beyond = np.maximum(steps_ahead / last, 1)[:, None] ** power
        widening: Floats = self.widening[np.minimum(steps_ahead, last) - 1] * beyond
        return super().margins_at(None) * widening

    def _columns_in(
        self, raw: RawTable
    ) -> tuple[tuple[Column, ...], tuple[Column, ...], Column | None]:
        """The inputs, the targets and the time. Targets that are absent are blank."""
        headers = {match_key(column.name) for column in raw.columns}
        blank = np.full(len(raw.place.rows), np.nan)
        targets = tuple(
            columns_as(raw, [each])[0]
            if match_key(each.name) in headers
            else Column(each.name, raw.place.right, each.kind, blank, each.levels)
            for each in self.encoding.targets
        )
        inputs = tuple(with_unseen_kept(raw, each) for each in columns_as(raw, self.drivers))
        refuse_huge_numbers(raw.place, inputs + targets)
        time = self._time_in(raw)
        return _named_as(self.drivers, inputs), _named_as(self.encoding.targets, targets), time

    def timeline(self, raw: RawTable) -> Timeline:
        if not len(raw.place.rows):
            raise NeurosheetError("There are no rows to predict.")
        return timeline_of(raw.place, *self._columns_in(raw), self.clock)

    def in_own_terms(self, line: Timeline) -> Timeline:
        """With just the inputs that the model has, and their categories numbered its way."""
        columns = {column.name: column for column in line.inputs}
        inputs = (
            replace(columns[own.name], values=own.values_of(columns[own.name]), levels=own.levels)
            for own in self.drivers
        )
        return replace(line, inputs=tuple(inputs))

    def refuse_without_history(self, line: Timeline) -> None:
        if len(self.loop.delays) and np.isnan(line.values).all():
            raise NeurosheetError(
                f"The model goes on from earlier values of {listing(map(quoted, self.targets))}, "
                f"and these rows have none. Begin with {count(int(self.loop.delays.max()), 'row')} "
                "in which that is known, and leave it blank in the rows to forecast."
            )

    def cases_at(self, line: Timeline, rows: Integers) -> NewCases:
        """Some rows of a series, each with its past. Blanks in that past are forecast first."""
        periods, is_open = line.periods[rows], ~line.has_targets
        inputs = take(lagged(self.completed(line), self.lags, line), periods)
        since = np.arange(len(line)) - np.maximum.accumulate(
            np.where(is_open, -1, np.arange(len(line)))
        )
        steps_ahead = np.append(0, since[:-1])[periods] + 1
        outside = outside_training(self.encoding.inputs, inputs)
        in_cells = (finding for column in line.inputs + line.targets for finding in column.findings)
        time = line.time and take((line.time,), periods)[0]
        place = replace(line.place, rows=line.place.rows[rows])
        return NewCases(
            place, inputs, outside, (*in_cells, *line.findings), None, steps_ahead, time
        )

    def completed(self, line: Timeline) -> Timeline:
        """With each blank target that is fed back forecast."""
        is_open = np.isnan(line.values)
        if not len(self.loop.delays) or not is_open.any():
            return line
        signals = self.encoding.encode_inputs(lagged(line, self.lags))
        y = self.run_from(signals, np.arange(len(line))[None], is_open)[0]
        return line.with_values(np.where(is_open, y, line.values))

    @np.errstate(over="ignore", invalid="ignore")
    def run_from(self, signals: Floats, cases: Integers, is_open: Mask | None = None) -> Floats:
        """Run freely along each row of `cases`: (runs, steps, targets)."""
        with_spare = np.column_stack([cases, cases[:, -1]])
        with_ones = Cases.of(signals, signals[:, :0]).inputs[0]
        x = with_ones[with_spare].transpose(1, 2, 0)[:, None].copy()
        y = np.zeros((cases.shape[1], 1, self.encoding.outputs, len(cases)))
        with one_thread():
            run_freely(self._answerer(len(cases)), x, self.loop, y, is_open)
        outputs = y[:, 0].transpose(2, 0, 1)
        decoded = self.encoding.decode(outputs.reshape(-1, outputs.shape[2]))
        return np.stack(decoded, axis=1).reshape(outputs.shape)

    def _answerer(self, runs: int) -> Callable[[Floats], Floats]:
        """`outputs`, with all that can be done once done before the first step."""
        stacks = [
            (Pass(network, runs), 1 + network.layout.inputs, shares)
            for network, shares in stacked(self.members)
        ]

        def answer(x: Floats) -> Floats:
            parts = [
                shares @ passes.forward(x[:, :width]).reshape(len(shares), -1)
                for passes, width, shares in stacks
            ]
            return np.reshape(sum(parts[1:], parts[0]), (-1, runs))

        return answer

    def _whole(self, name: str) -> Field:
        """A column, with every category that any of its delays has met."""
        pairs = zip(self.lags, self.encoding.inputs, strict=True)
        own = [each for lag, each in pairs if lag.column == name]
        levels = tuple(dict.fromkeys(level for each in own for level in each.levels))
        return replace(own[0], name=name, levels=levels)

    def _time_in(self, raw: RawTable) -> Column | None:
        wanted = match_key(self.time_column)
        if all(match_key(column.name) != wanted for column in raw.columns):
            return None
        columns = read_table(raw, Settings()).columns
        time = next(column for column in columns if match_key(column.name) == wanted)
        if time.problem:
            raise NeurosheetError(time.problem)
        time = as_dates(time) or time
        if self.clock.unit == UNITS:
            return time if time.kind == "number" else None
        others = [each for each in columns if each.name not in {lag.column for lag in self.lags}]
        for finer, _ in parts_beside(time, others):
            if time.kind == "number" or self.clock.needs(finer.values - time.values):
                time = finer
        return time if time.kind in ("date", "time") else None

    def cases_of(self, rows: object) -> NewCases:
        names = [each.name for each in self.drivers] + self.targets * bool(len(self.loop.delays))
        line = self.timeline(table_from_python(rows, names))
        self.refuse_without_history(line)
        return self.cases_at(line, np.arange(len(line.periods)))


def _named_as(own: Sequence[Field], columns: Sequence[Column]) -> tuple[Column, ...]:
    """A header may be spelt otherwise than the model spells it."""
    return tuple(replace(column, name=each.name) for each, column in zip(own, columns, strict=True))


def loop_of(encoding: Encoding) -> Loop:
    """How the outputs become inputs: unscaled as a target, and scaled again as an input."""
    lags: Sequence[Lag] = lags_named([each.name for each in encoding.inputs])
    targets, links = [each.name for each in encoding.targets], []
    for row, (column, signal) in enumerate(encoding.input_signals, start=1):
        if (lag := lags[column]).column in targets:
            output = encoding.targets[n := targets.index(lag.column)].signals[0]
            ends = [
                sign * _FARTHEST if end is None else (end - signal.centre) / signal.spread
                for sign, end in ((-1, signal.floor), (1, signal.ceiling))
            ]
            offset = (output.centre - signal.centre) / signal.spread
            links.append((row, n, lag.delay, output.spread / signal.spread, offset, *sorted(ends)))
    table = np.array(links).reshape(-1, 7).T
    inputs, outputs, delays = table[:3].astype(int)
    return Loop(inputs, outputs, delays, *table[3:])
