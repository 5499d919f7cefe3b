"""What the plans of the two memories share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core import limits
from neurosheet.core.arrays import Floats
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import BLANK, Encoding, Field, Signal
from neurosheet.data.patterns import Patterns
from neurosheet.data.settings import INPUTS
from neurosheet.data.table import Column, present_values
from neurosheet.engine.activations import Activation
from neurosheet.engine.history import History
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.stopping import Reading, StopReason
from neurosheet.engine.training import Observer
from neurosheet.model.fitted import Fitted
from neurosheet.model.memory import Memory
from neurosheet.model.model import Member

_LOG_ROWS = 12


@dataclass(frozen=True)
class StoringPlan(ABC):
    data: Dataset
    settings: Settings
    encoding: Encoding
    findings: Sequence[Finding] = ()

    @abstractmethod
    def fit(self, observer: Observer) -> Fitted: ...

    def largest_outcome(self) -> Fitted:
        """Storing is quick and leaves nothing to chance, so the real outcome serves."""
        return self.fit(Observer())

    def memory(self, recall: str, patterns: Floats) -> Memory | None:
        if not isinstance(self.data, Patterns):
            return None
        kept = len(patterns) if len(patterns) <= limits.PATTERNS else 0
        return Memory(recall, self.data.names[:kept], patterns[:kept])

    def history(
        self, error_of: Callable[[int], float], measure: str, observer: Observer
    ) -> History:
        """The error as the memory fills. Stop only thins the log: all patterns are stored."""
        total, log = len(self.data), []
        for stored in np.linspace(1, total, min(total, _LOG_ROWS)).round().astype(int).tolist():
            if stored == total or not observer.wants_stop():
                log.append(Reading(stored, error_of(stored)))
                observer.progress(log[-1], total)
        # Storing cannot stall, so there is no error of guessing to beat.
        first = log[0].error
        return History(tuple(log), StopReason.SOLVED, log[-1], first, math.inf, "pattern", measure)


def pattern_encoding(data: Dataset) -> Encoding:
    fields = tuple(replace(_plain_field(column), in_pattern=True) for column in data.inputs)
    return Encoding(fields, fields)


def _plain_field(column: Column) -> Field:
    """A number as it is, or two values as -1 and 1. A gap is 0, so it adds nothing to a sum."""
    signal = Signal(0.0, 1.0, 0.0)
    if column.levels:
        signal = Signal(0.5, 0.5, 0.0 if BLANK in column.levels else 0.5, level=1)
    seen = None
    if not column.levels and len(known := present_values(column)):
        seen = (float(known.min()), float(known.max()))
    return Field(
        column.name,
        column.kind,
        (signal,),
        column.levels,
        seen,
        column.missing_codes,
        unit=column.unit,
    )


def one_layer(weights: Floats, activation: Activation) -> tuple[Member]:
    neurons, inputs = weights.shape
    network = Network.zeros(Layout.chain(inputs, [neurons], [activation], [False]))
    network.matrices[0][0, :, 1:] = weights
    return (Member(network),)


def refuse_too_wide(encoding: Encoding, settings: Settings) -> None:
    if (width := max(encoding.plain_inputs, encoding.outputs)) > limits.MEMORY_NEURONS:
        raise settings.error(
            INPUTS,
            f"Each pattern has {width:,} values, and the limit is {limits.MEMORY_NEURONS:,}. "
            "Use smaller patterns, or name fewer columns in Inputs.",
        )
