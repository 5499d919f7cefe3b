"""A trained model: all that is needed to go from new cases to answers."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.errors import NeurosheetError, NeurosheetWarning
from neurosheet.core.findings import Finding
from neurosheet.core.words import listing, quoted
from neurosheet.data.dataset import take
from neurosheet.data.encoding import Encoding, Field, signal_names
from neurosheet.data.keys import digest
from neurosheet.data.new_cases import NewCases, read_new_cases
from neurosheet.data.reading import table_from_python
from neurosheet.data.table import Column
from neurosheet.engine.decisions import Decision
from neurosheet.engine.network import Network
from neurosheet.engine.objective import outputs
from neurosheet.model.memory import Memory


@dataclass(frozen=True)
class Member:
    """One network of a committee. The model's output is the sum of share × network's output."""

    network: Network
    share: float = 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model.

    Its methods take `rows`: a dict of columns, a DataFrame, a list of dicts, or a table of values
    in the order of `inputs`.
    """

    kind: str
    encoding: Encoding
    members: tuple[Member, ...]
    # Sorted keys of the cases that shaped the weights. Such cases can never again be test cases.
    trained_on: NDArray[np.uint32] = field(default_factory=lambda: np.zeros(0, np.uint32))
    # For each numeric target, half the width of its 90% interval. None for classes, when too few
    # cases were held out to tell, or when the weights have been edited since it was measured.
    margins: tuple[float | None, ...] = ()
    make_report: Callable[[], dict[str, Any]] = dict
    memory: Memory | None = None  # if it stores patterns: its targets are then its inputs

    @cached_property
    def report(self) -> dict[str, Any]:
        """What `neurosheet train --json` prints. Empty for a model that was loaded."""
        return self.make_report()

    def __getstate__(self) -> dict[str, Any]:
        # A pickled model carries its report, not the cases that the report is made from.
        return {**vars(self), "report": self.report, "make_report": dict}

    def __repr__(self) -> str:
        return f"<neurosheet model: {listing(self.targets)} from {listing(self.inputs)}>"

    @property
    def inputs(self) -> list[str]:
        return [each.name for each in self.encoding.inputs]

    @property
    def targets(self) -> list[str]:
        return [each.name for each in self.encoding.targets]

    @property
    def classes(self) -> list[Any]:
        """The classes, in the order of the columns of `probabilities`. Empty for numbers."""
        first = next((each for each in self.encoding.targets if each.is_category), None)
        return [] if first is None else list(class_labels(first).tolist())

    @property
    def gives_probabilities(self) -> bool:
        """False for a network that only decides, such as a perceptron."""
        layers = (layer for member in self.members for layer in member.network.layout.layers)
        return not any(isinstance(layer.activation, Decision) for layer in layers)

    def predict(self, rows: object) -> NDArray[Any]:
        """A value or a class for each row; a column for each target if there are several."""
        slices = self._answers_by_slice(self._read(rows).inputs)
        parts = [list(map(predicted, self.encoding.targets, answers)) for answers in slices]
        columns = list(map(np.concatenate, zip(*parts, strict=True)))
        if len({column.dtype for column in columns}) > 1:
            columns = [column.astype(object) for column in columns]
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    def probabilities(self, rows: object) -> Floats:
        """The probability of each class for each row; of the first target that has classes."""
        if not self.gives_probabilities:
            raise NeurosheetError(
                f"The {self.kind} network only decides, so there are no probabilities. Use predict."
            )
        for n, target in enumerate(self.encoding.targets):
            if target.is_category:
                return self.answers(self._read(rows).inputs)[n]
        raise NeurosheetError(
            f"{listing(map(quoted, self.targets))} is a number, so there are no probabilities. "
            "Use predict, or train with Task set to classification."
        )

    def interval(self, rows: object) -> tuple[Floats, Floats]:
        """The low and high ends within which 9 in 10 true values lie, shaped like `predict`."""
        margins = [self.margin(n) for n in range(len(self.targets))]
        if all(target.is_category for target in self.encoding.targets):
            raise NeurosheetError("A class has no interval. Use probabilities.")
        if self.memory:
            raise NeurosheetError(
                "A memory holds no rows out, so it has no intervals. Use predict."
            )
        if all(margin is None for margin in margins):
            raise NeurosheetError(
                "This model has no intervals: fewer than 9 rows were held out to measure them, or "
                "its weights were edited afterwards. Train it again, with a Test share above 0."
            )
        cases = self._read(rows)
        centres = np.column_stack(
            [a if a.ndim == 1 else a[:, 0] for a in self.answers(cases.inputs)]
        )
        reach = self.margins_at(cases.steps_ahead)
        low, high = centres - reach, centres + reach
        return (low[:, 0], high[:, 0]) if len(margins) == 1 else (low, high)

    def out_of_range(self, rows: object) -> Mask:
        """For each row: whether an input lies outside what the model was trained on."""
        return self._read(rows).outside.astype(bool)

    def margin(self, target: int) -> float | None:
        return self.margins[target] if self.margins else None

    def margins_at(self, steps_ahead: Integers | None) -> Floats:
        """A column for each target, and a row for each case or one for all. NaN if not known."""
        return np.array([[self.margin(n) for n in range(len(self.targets))]], float)

    def answers(self, inputs: Sequence[Column]) -> list[Floats]:
        """For each target: a number for each case, or a row of probabilities for each case."""
        return list(map(np.concatenate, zip(*self._answers_by_slice(inputs), strict=True)))

    def _answers_by_slice(self, inputs: Sequence[Column]) -> Iterator[list[Floats]]:
        """The signals, or the units of a map, for a million cases would fill the memory."""
        for n in range(0, max(len(inputs[0].values), 1), 5_000):
            signals = self.encoding.encode_inputs(take(tuple(inputs), slice(n, n + 5_000)))
            yield self.encoding.decode(self.outputs(signals))

    def outputs(self, signals: Floats) -> Floats:
        first, *others = self.members
        if self.memory and self.memory.iterates:
            return self.memory.settle(first.network, signals).states
        total: Floats = first.share * outputs(first.network, signals)[0]
        for member in others:
            total += member.share * outputs(member.network, signals)[0]
        return total

    @property
    def weight_count(self) -> int:
        return sum(member.network.weight_count for member in self.members)

    @property
    def fingerprint(self) -> str:
        encoding = self.encoding
        signals = [signal for _, signal in encoding.input_signals]
        signals += [signal for target in encoding.targets for signal in target.signals]
        return digest(
            *signal_names(encoding.inputs + encoding.targets),
            np.array([astuple(signal) for signal in signals], float),
            np.array([encoding.sharpness]),
            np.array([member.share for member in self.members]),
            *(str(layer.activation) for m in self.members for layer in m.network.layout.layers),
            *(member.network.weights for member in self.members),
            *([self.memory.recall] if self.memory else []),
        )

    def _read(self, rows: object) -> NewCases:
        cases = self.cases_of(rows)
        warn_about(cases.findings, stacklevel=4)
        return cases

    def cases_of(self, rows: object) -> NewCases:
        return read_new_cases(table_from_python(rows, self.inputs), self.encoding.inputs)


def stacked(members: Sequence[Member]) -> list[tuple[Network, Floats]]:
    """Neighbouring members of one layout as one network, to run side by side; and their shares."""
    groups = [list(alike) for _, alike in groupby(members, lambda member: member.network.layout)]
    return [
        (
            replace(alike[0].network, weights=np.concatenate([m.network.weights for m in alike])),
            np.array([member.share for member in alike]),
        )
        for alike in groups
    ]


def class_labels(target: Field) -> NDArray[Any]:
    """The classes as the user has them: whole numbers as integers, text as text."""
    if target.blank_is_off:
        return np.array([None, *class_labels(replace(target, levels=target.levels[1:])).tolist()])
    if all(isinstance(level, float) and abs(level) < 1e15 for level in target.levels):
        numbers = np.array(target.levels)
        return numbers.astype(int) if (numbers % 1 == 0).all() else numbers
    are_truths = all(isinstance(level, bool) for level in target.levels)
    return np.array(target.levels, bool if are_truths else object)


def predicted(target: Field, answer: Floats) -> NDArray[Any]:
    """The number itself, or the most probable class."""
    return class_labels(target)[answer.argmax(axis=1)] if target.is_category else answer


def warn_about(findings: Iterable[Finding], stacklevel: int) -> None:
    """Python has no Checks sheet, so what needs a look becomes a warning."""
    for finding in findings:
        if finding.serious:
            where = f"{listing(finding.cells, most=4)}: " if finding.cells else ""
            warnings.warn(where + finding.message, NeurosheetWarning, stacklevel)
