"""Fitting an encoding to the training cases."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from neurosheet.core import limits
from neurosheet.core.arrays import Floats
from neurosheet.core.errors import NeurosheetError
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding, Field, Ramp, Signal
from neurosheet.data.reading import far_values
from neurosheet.data.reading.scan import evenly_spaced
from neurosheet.data.settings import Scaling
from neurosheet.data.table import Column, present_values


def fit_encoding(
    training: Dataset,
    scaling: Scaling,
    number_range: tuple[float, float] | None,
    class_range: tuple[float, float],
) -> Encoding:
    """Fit the scaling to the training cases.

    A numeric target is put within `number_range`, or is scaled like the inputs when that is None.
    The output for a class is the top of `class_range` when it is the answer, and else the bottom.
    """
    inputs = [
        _category_input(column, scaling) if column.kind == "category" else _number(column, scaling)
        for column in training.inputs
    ]
    keeps_method = scaling.method == "none" or (
        number_range is None and scaling.method == "standard"
    )
    for_targets = scaling if keeps_method else Scaling("min-max", *(number_range or (-1, 1)))
    targets = [
        _classes(column, class_range) if column.kind == "category" else _number(column, for_targets)
        for column in training.targets
    ]
    encoding = Encoding(tuple(inputs), tuple(targets), scaling.method == "unit length")
    _refuse_too_many_signals(encoding, training)
    return encoding


def _refuse_too_many_signals(encoding: Encoding, data: Dataset) -> None:
    inputs = encoding.plain_inputs
    if inputs * len(data) > limits.ENCODED_VALUES:
        raise NeurosheetError(
            f"With a network input for each category, {len(data):,} rows have {inputs:,} inputs "
            f"each; the limit is {limits.ENCODED_VALUES:,} values in all. "
            "Leave the columns with the most categories out of Inputs."
        )


def with_single_outputs(encoding: Encoding) -> Encoding:
    """A target with two classes keeps only the output for the second."""
    targets = (
        replace(field, signals=field.signals[1:]) if len(field.levels) == 2 else field
        for field in encoding.targets
    )
    return replace(encoding, targets=tuple(targets))


def with_ramps(encoding: Encoding, training: Dataset, count: int) -> Encoding:
    """Give each numeric input up to `count` ramps, with about as many cases under each."""
    ramps = []
    for n, (field, column) in enumerate(zip(encoding.inputs, training.inputs, strict=True)):
        if field.seen is None or not len(known := present_values(column)):
            continue
        steps = np.sort(known)[evenly_spaced(len(known), count + 1)]
        edges = sorted(set(steps.clip(*field.seen).tolist()))
        if len(edges) > 2:
            for low, high in pairwise(edges):
                signal = Signal(low, high - low, field.signals[0].if_blank, None, low, high)
                ramps.append(Ramp(n, signal))
    return replace(encoding, ramps=tuple(ramps))


def _number(column: Column, scaling: Scaling) -> Field:
    known = present_values(column)
    known = known if len(known) else np.zeros(1)
    is_scaled = scaling.method in ("min-max", "standard")
    usual = known[~far_values(known)] if is_scaled else known
    low, high = float(usual.min()), float(usual.max())
    if not is_scaled:
        centre, spread = 0.0, 1.0
    elif high - low < 1e-100:
        centre, spread = _mapping(low - 1, low + 1, scaling.low, scaling.high)[0], 1.0
    elif scaling.method == "standard":
        centre, spread = float(usual.mean()), float(usual.std())
    else:
        centre, spread = _mapping(low, high, scaling.low, scaling.high)
    margin = (high - low) / 2
    floor = low - margin if known.min() < low else None
    ceiling = high + margin if known.max() > high else None
    signal = Signal(centre, spread, _median(usual), None, floor, ceiling)
    seen, codes = (low, high), column.missing_codes
    return Field(column.name, column.kind, (signal,), (), seen, codes, unit=column.unit)


def _category_input(column: Column, scaling: Scaling) -> Field:
    known = present_values(column).astype(int)
    counts = np.bincount(known if len(known) else [0])
    seen = np.flatnonzero(counts)
    # A blank counts as a little of each category, in proportion to how common it is.
    shares = (counts[seen] / counts.sum()).tolist()
    if len(seen) == 2:  # One signal says it all, and is scaled like any number.
        ends = (0, 1) if scaling.method in ("none", "unit length") else (scaling.low, scaling.high)
        signals = [Signal(*_mapping(0, 1, *ends), shares[1], level=1)]
    else:
        signals = [Signal(0.0, 1.0, share, level) for level, share in enumerate(shares)]
    levels = tuple(column.levels[n] for n in seen)
    return Field(column.name, "category", tuple(signals), levels, None, column.missing_codes)


def _classes(column: Column, class_range: tuple[float, float]) -> Field:
    centre, spread = _mapping(0, 1, *class_range)
    signals = tuple(Signal(centre, spread, 0.0, level) for level in range(len(column.levels)))
    return Field(column.name, "category", signals, column.levels, None, column.missing_codes)


def _mapping(low: float, high: float, to_low: float, to_high: float) -> tuple[float, float]:
    """The centre and spread that take low to `to_low`, and high to `to_high`."""
    spread = (high - low) / (to_high - to_low)
    return low - to_low * spread, spread


def _median(values: Floats) -> float:
    # np.median would import numpy's masked arrays, which takes longer than a small run's training.
    middle = [(len(values) - 1) // 2, len(values) // 2]
    return float(np.partition(values, middle)[middle].mean())
