"""Hebb's linear associator: it stores pairs of inputs and targets, or each pattern with itself."""

from dataclasses import replace

import numpy as np

from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Settings
from neurosheet.core.words import count
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding, Field, Signal
from neurosheet.data.patterns import Patterns
from neurosheet.data.scaling import fit_encoding, with_single_outputs
from neurosheet.data.settings import TARGETS, VALIDATION_SHARE, Scaling
from neurosheet.data.targetless import Purpose
from neurosheet.engine.activations import Activation, Linear
from neurosheet.engine.decisions import Compete, Sign
from neurosheet.engine.networks import hebb
from neurosheet.engine.training import Observer
from neurosheet.kinds.common import LEARNING_RATE
from neurosheet.kinds.kind import Kind
from neurosheet.kinds.memories import storing
from neurosheet.kinds.memories.hebb_view import hebb_view
from neurosheet.kinds.memories.settings import (
    FOR_PAIRS,
    HEBB_SETTINGS,
    HEBBS_RULE,
    RULE,
    RULE_NAMES,
    RULES,
)
from neurosheet.model.fitted import Fitted
from neurosheet.model.memory import ONE_PASS
from neurosheet.model.model import Model

NAME = "hebb"
_MEASURE = (
    "the cross-talk: how far the weighted sums lie from the stored patterns, as a share of the "
    "patterns' own size. The first column counts the patterns stored so far."
)


class HebbPlan(storing.StoringPlan):
    def fit(self, observer: Observer) -> Fitted:
        data, encoding, settings = self.data, self.encoding, self.settings
        inputs = encoding.encode_inputs(data.inputs)
        targets = encoding.encode_targets(data.targets) if data.targets else inputs
        rule, has_rate = RULES[settings[RULE]], settings[RULE] == HEBBS_RULE
        activation = _activation(encoding)
        # Neurons that only decide keep whole weights, so that rounding cannot settle a tie.
        usual_rate = hebb.unit_rate(inputs) if activation == Linear() else 1
        rate = settings.get(LEARNING_RATE, usual_rate) if has_rate else 1
        # A neuron that only decides is not swayed by the rate, so the rate is no part of its error.
        scale = hebb.unit_rate(inputs) if has_rate and activation != Linear() else rate

        def cross_talk(n: int) -> float:
            sums = scale * np.linalg.multi_dot([inputs[:n], rule(inputs[:n]).T, targets[:n]])
            share = np.linalg.norm(sums - targets[:n]) / (np.linalg.norm(targets[:n]) or 1)
            return round(float(share), 12)

        with np.errstate(over="ignore", invalid="ignore"):
            weights = rate * hebb.store(inputs, targets, rule)
            history = self.history(cross_talk, _MEASURE, observer)
        if not (np.isfinite(weights).all() and np.isfinite(history.kept.error)):
            message = "The weights are too large to calculate with. Lower Learning rate."
            raise settings.error(LEARNING_RATE, message)
        members, memory = storing.one_layer(weights, activation), self.memory(ONE_PASS, inputs)
        return Fitted(
            Model(NAME, encoding, members, memory=memory),
            history,
            f"A linear associator of {count(len(weights), 'neuron')} with no bias, which stores "
            f"by {RULE_NAMES[settings[RULE]]}.",
            {LEARNING_RATE: float(f"{rate:.6g}") if has_rate else "none"},
            is_validation=np.zeros(len(data), bool),
            advice="",
            figures={"cross_talk": history.kept.error},
        )


def _purpose(settings: Settings) -> Purpose:
    return Purpose.PREDICTING if TARGETS in settings else Purpose.STORING


def plan(data: Dataset, settings: Settings, _start: Model | None) -> HebbPlan:
    if isinstance(data, Patterns):
        if data.third_value and any(column.levels for column in data.inputs):
            raise NeurosheetError(f"{data.third_value} Or write every pattern in numbers.")
        encoding, reason = storing.pattern_encoding(data), "without Targets every row is stored"
        findings = [finding for each in FOR_PAIRS for finding in settings.no_effect(each, reason)]
    else:
        encoding = _pair_encoding(data)
        findings = settings.no_effect(VALIDATION_SHARE, "storing has no epochs to stop")
    if settings[RULE] != HEBBS_RULE:
        findings += settings.no_effect(LEARNING_RATE, "the pseudo-inverse has no rate")
    storing.refuse_too_wide(encoding, settings)
    return HebbPlan(data, settings, encoding, findings)


def _pair_encoding(data: Dataset) -> Encoding:
    """Nothing is shifted or stretched: that would be a bias, and would change the overlaps."""
    encoding = with_single_outputs(fit_encoding(data, Scaling("none"), None, (-1, 1)))
    return replace(encoding, inputs=tuple(map(_bipolar, encoding.inputs)))


def _bipolar(field: Field) -> Field:
    if len(field.levels) != 2:
        return field
    return replace(field, signals=(Signal(0.5, 0.5, field.signals[0].if_blank, level=1),))


def _activation(encoding: Encoding) -> Activation:
    if all(len(target.levels) == 2 for target in encoding.targets):
        return Sign()
    is_one_choice = len(encoding.targets) == 1 and encoding.targets[0].is_category
    return Compete() if is_one_choice else Linear()


HEBB = Kind(NAME, HEBB_SETTINGS, plan, hebb_view, _purpose, keeps_constants=True)
