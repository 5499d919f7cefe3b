"""Hopfield's network: it stores patterns, and recalls one by feeding its answer back."""

import numpy as np

from neurosheet.core import limits
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Settings
from neurosheet.core.words import count
from neurosheet.data.dataset import Dataset
from neurosheet.data.patterns import Patterns
from neurosheet.data.targetless import Purpose
from neurosheet.engine.decisions import TIE, Sign
from neurosheet.engine.networks import hopfield
from neurosheet.engine.training import Observer
from neurosheet.kinds.kind import Kind
from neurosheet.kinds.memories import storing
from neurosheet.kinds.memories.hopfield_view import HopfieldView
from neurosheet.kinds.memories.settings import HOPFIELD_SETTINGS, RECALL, RULE, RULE_NAMES, RULES
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Model

NAME = "hopfield"
_MEASURE = (
    "the share of the stored values that one step of recall would flip. The first column counts "
    "the patterns stored so far."
)


class HopfieldPlan(storing.StoringPlan):
    def fit(self, observer: Observer) -> Fitted:
        patterns = self.encoding.encode_inputs(self.data.inputs)
        rule, recall = RULES[self.settings[RULE]], self.settings[RECALL]
        weights = hopfield.store(patterns, rule)
        members, memory = storing.one_layer(weights, Sign()), self.memory(recall, patterns)
        is_stable = (patterns * (patterns @ weights.T) >= -TIE).all(axis=1)
        return Fitted(
            Model(NAME, self.encoding, members, memory=memory),
            self.history(lambda n: hopfield.flipping_share(patterns[:n], rule), _MEASURE, observer),
            f"A Hopfield network of {count(len(weights), 'neuron')}, which stores by "
            f"{RULE_NAMES[self.settings[RULE]]} and updates its neurons {recall}.",
            chosen={},
            is_validation=np.zeros(len(patterns), bool),
            advice="",
            figures={"stable": int(is_stable.sum()), "load": len(patterns) / len(weights)},
        )


def plan(data: Dataset, settings: Settings, _start: Model | None) -> HopfieldPlan:
    if isinstance(data, Patterns) and data.third_value:
        raise NeurosheetError(
            f"{data.third_value} If the column only says what the rows are called, name it in "
            "Targets. To store amounts, set Network to hebb."
        )
    if len(data.inputs) < 2:
        raise NeurosheetError("A pattern needs at least two columns: one for each neuron.")
    if len(data) > limits.PATTERNS:
        raise NeurosheetError(
            f"There are {len(data):,} patterns, and the limit is {limits.PATTERNS:,}. Store fewer: "
            f"a Hopfield network holds about {hopfield.CAPACITY} patterns for each neuron."
        )
    encoding = storing.pattern_encoding(data)
    storing.refuse_too_wide(encoding, settings)
    return HopfieldPlan(data, settings, encoding)


HOPFIELD = Kind(NAME, HOPFIELD_SETTINGS, plan, HopfieldView, lambda _: Purpose.STORING)
