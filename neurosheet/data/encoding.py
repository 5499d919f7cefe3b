"""Between the user's columns and the network's signals: categories, gaps and scaling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.data.table import Column, ColumnKind, Label, by_level

BLANK = "(blank)"  # the level for "off" in patterns that are written as a mark or nothing


@dataclass(frozen=True)
class Signal:
    """One input or output of the network: (value - centre) / spread.

    The value is the column's number or, for a category, 1 if the case has it and 0 if not.
    """

    centre: float
    spread: float
    if_blank: float
    level: int | None = None  # which category
    # Set only for a column with a lone far value, which would otherwise swamp the network.
    floor: float | None = None
    ceiling: float | None = None

    def encode(self, values: Floats) -> Floats:
        own = values if self.level is None else values == self.level
        filled = np.where(np.isnan(values), self.if_blank, own)
        if self.floor is not None or self.ceiling is not None:
            filled = np.clip(filled, self.floor, self.ceiling)
        return (filled - self.centre) / self.spread


@dataclass(frozen=True)
class Field:
    """A column as the model knows it."""

    name: str
    kind: ColumnKind
    signals: tuple[Signal, ...]
    levels: tuple[Label, ...] = ()
    seen: tuple[float, float] | None = None  # the lowest and highest number in training
    missing_codes: tuple[Label, ...] = ()
    in_pattern: bool = False  # whether it is a neuron of a memory, which fills in its gaps
    unit: str = ""  # of a number, as the table had it under the header or after each value

    @property
    def name_and_unit(self) -> str:
        is_said = not self.unit or self.name.endswith((f"({self.unit})", f"[{self.unit}]"))
        return self.name if is_said else f"{self.name} ({self.unit})"

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    @property
    def blank_is_off(self) -> bool:
        return self.in_pattern and BLANK in self.levels

    @property
    def familiar_range(self) -> tuple[float, float] | None:
        """The numbers that count as within what the model was trained on."""
        if self.seen is None:
            return None
        low, high = self.seen
        slack = 0.05 * (high - low)  # One new case in a few is a little beyond some column's ends.
        return low - slack, high + slack

    def signal_name(self, level: int | None) -> str:
        return self.name if level is None else f"{self.name} = {label_text(self.levels[level])}"

    def values_of(self, column: Column) -> Floats:
        """The column's values, with its categories renumbered as ours. One we lack is a gap."""
        if not self.is_category or column.levels == self.levels:
            return column.values
        index = {level: float(n) for n, level in enumerate(self.levels)}
        return by_level(
            column.values, [index.get(level, np.nan) for level in column.levels], np.nan
        )


@dataclass(frozen=True)
class Ramp:
    """An extra input that climbs from 0 to 1 across one stretch of a numeric column.

    With a few ramps for each column, a network can bend sharply wherever the data call for it.
    """

    column: int  # its place among the inputs
    signal: Signal


@dataclass(frozen=True)
class Encoding:
    inputs: tuple[Field, ...]
    targets: tuple[Field, ...]
    unit_length: bool = False  # whether each case's inputs are divided by their length
    ramps: tuple[Ramp, ...] = ()  # Their signals follow those of `inputs`.
    sharpness: float = 1.0  # the power to which class probabilities are raised, to calibrate them

    @cached_property
    def plain_inputs(self) -> int:
        """How many signals the inputs give, without the ramps."""
        return sum(len(field.signals) for field in self.inputs)

    @property
    def outputs(self) -> int:
        return sum(len(field.signals) for field in self.targets)

    @property
    def input_signals(self) -> list[tuple[int, Signal]]:
        """Each input signal in order, with the place of its column among the inputs."""
        return _signals_of(self.inputs) + [(ramp.column, ramp.signal) for ramp in self.ramps]

    @property
    def input_names(self) -> list[str]:
        ramps = [
            f"{self.inputs[r.column].name} {r.signal.floor:.4g} to {r.signal.ceiling:.4g}"
            for r in self.ramps
        ]
        return signal_names(self.inputs) + ramps

    def encode_inputs(self, columns: Sequence[Column]) -> Floats:
        signals = _encode(self.inputs, self.input_signals, columns)
        if self.unit_length:
            lengths = np.linalg.norm(signals, axis=1, keepdims=True)
            signals /= np.where(lengths > 0, lengths, 1)
        return signals

    def encode_targets(self, columns: Sequence[Column]) -> Floats:
        return _encode(self.targets, _signals_of(self.targets), columns)

    def decode(self, outputs: Floats) -> list[Floats]:
        """For each target: a number for each case, or a row of probabilities for each case."""
        decoded, start = [], 0
        for field in self.targets:
            centres, spreads = np.array([(s.centre, s.spread) for s in field.signals]).T
            values = outputs[:, start : start + len(centres)] * spreads + centres
            if len(field.levels) > len(centres):  # One output speaks for the second of two classes.
                values = np.hstack([1 - values, values])
            if field.is_category:
                decoded.append(as_probabilities(values, self.sharpness))
            else:
                decoded.append(values[:, 0])
            start += len(centres)
        return decoded


# Outputs other than softmax can fall below 0. They are raised to this, and then made to sum to 1.
LEAST_PROBABILITY = 1e-12


def label_text(label: Label) -> str:
    if isinstance(label, bool):
        return str(label).upper()
    return f"{label:.15g}" if isinstance(label, float) else label


def signal_names(fields: Sequence[Field]) -> list[str]:
    return [field.signal_name(signal.level) for field in fields for signal in field.signals]


def _signals_of(fields: Sequence[Field]) -> list[tuple[int, Signal]]:
    return [(n, signal) for n, field in enumerate(fields) for signal in field.signals]


def _encode(
    fields: Sequence[Field], signals: Sequence[tuple[int, Signal]], columns: Sequence[Column]
) -> Floats:
    values = [field.values_of(column) for field, column in zip(fields, columns, strict=True)]
    encoded = np.empty((len(signals), len(values[0])))
    for row, (n, signal) in zip(encoded, signals, strict=True):
        row[:] = signal.encode(values[n])
        if fields[n].blank_is_off:  # Its blanks were read as off, so a gap is a question mark.
            row[np.isnan(values[n])] = 0
    return encoded.T


def as_probabilities(outputs: Floats, sharpness: float) -> Floats:
    positive = np.maximum(outputs, LEAST_PROBABILITY) ** sharpness
    probabilities: Floats = positive / positive.sum(axis=1, keepdims=True)
    return probabilities
