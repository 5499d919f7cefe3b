"""Planning and fitting an incremental network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core import limits
from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import count
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import SCALING, SEED
from neurosheet.engine.activations import Activation, Linear, Softmax, Tanh
from neurosheet.engine.history import History, longest_history
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.networks.rbf import softmax_gain
from neurosheet.engine.stopping import Rules
from neurosheet.engine.threads import one_thread
from neurosheet.engine.training import Observer
from neurosheet.kinds import common
from neurosheet.kinds.common import ERROR_GOAL, START_FROM
from neurosheet.kinds.conditioning import Conditioning
from neurosheet.kinds.incremental.growth import Growth
from neurosheet.kinds.incremental.settings import MAX_NEURONS, MOST_NEURONS, NAME
from neurosheet.kinds.multilayer.account import describe
from neurosheet.kinds.multilayer.design import refuse_too_large
from neurosheet.kinds.multilayer.given import charted_share
from neurosheet.model.fitted import Fitted, HeldOut
from neurosheet.model.model import Member, Model

_USUAL_LIMIT = 200  # units
_PATIENCE = 10  # units
_ENOUGH_FOR_ONE_FOLD = 2_000  # cases
_USUAL_GAIN = 5.0  # of the softmax, when no case is held out to measure it


@dataclass(frozen=True)
class GrowthPlan:
    data: Dataset
    settings: Settings
    encoding: Encoding
    start: Model | None
    is_validation: Mask
    folds: Sequence[Integers]
    rules: Rules
    findings: Sequence[Finding]

    def fit(self, observer: Observer) -> Fitted:
        inputs = self.encoding.encode_inputs(self.data.inputs)
        targets = self.encoding.encode_targets(self.data.targets)
        conditioning = Conditioning.fit(self.encoding, inputs, targets, _layout(self.encoding, 1))
        cases = conditioning.cases(inputs, targets, np.float64)
        x, t = cases.inputs[0].T, cases.targets[0].T
        rng = holding_out.random_stream(self.settings[SEED], holding_out.WEIGHTS)
        with one_thread():
            growth = Growth(x, t, self.is_validation, self.folds, self.rules)
            growth.inherit(_conditioned(_units_of(self.start, self.encoding), conditioning))
            history = growth.run(rng, observer, conditioning.target_spread**2)
        size = history.kept.epoch
        network = Network.zeros(_layout(self.encoding, size))
        network.matrices[0][0], network.matrices[1][0] = growth.network.weights(size)
        network = conditioning.fold_into(network)
        y = growth.held_outputs(size).T * conditioning.target_spread + conditioning.target_centres
        if self.data.task == "classification" and len(self.data.targets) == 1:
            network, y = _calibrated(network, y, targets[growth.held])
        fitted = self._fitted(network, history)
        if not self.folds or self.start:  # Inherited units may have learned from any case.
            return fitted
        return replace(fitted, held_out=HeldOut(growth.held, self.encoding.decode(y)))

    def largest_outcome(self) -> Fitted:
        network = Network.zeros(_layout(self.encoding, self.rules.epochs))
        return self._fitted(network, longest_history(self.rules))

    def _fitted(self, network: Network, history: History) -> Fitted:
        members = (Member(network),)
        model = replace(self.start or Model(NAME, self.encoding, members), members=members)
        return Fitted(
            model,
            history,
            f"{describe(model)}, grown one tanh neuron at a time. Each was fitted to what the "
            "others left unexplained, and least squares gave the output weights.",
            {MAX_NEURONS: self.rules.epochs},
            self.is_validation,
            "If the inputs do bear on the target: enter a higher Max neurons with no Validation "
            "share, or set Network to multilayer.",
            against_overfitting="Add rows, or lower Max neurons.",
            figures={"neurons": network.layout.layers[0].size},
        )


def plan_growth(data: Dataset, settings: Settings, start: Model | None) -> GrowthPlan:
    encoding = start.encoding if start else fit_encoding(data, settings[SCALING], None, (0, 1))
    if start:
        _refuse_other_shape(start, settings)
    refuse_too_large(_layout(encoding, 1), 1, settings)
    is_validation, folds = _held_out(data, settings)
    may_stop = data.validation is not None or MAX_NEURONS not in settings
    patience = _PATIENCE if may_stop and (folds or is_validation.any()) else None
    has_end = patience is not None or ERROR_GOAL in settings
    most = _most_units(data, settings, encoding, len(_units_of(start, encoding)), has_end)
    rules = Rules(most, settings.given(ERROR_GOAL), patience=patience, log_every=1)
    findings = common.scaling_is_kept(settings) if start else []
    return GrowthPlan(data, settings, encoding, start, is_validation, folds, rules, findings)


def _held_out(data: Dataset, settings: Settings) -> tuple[Mask, list[Integers]]:
    """The validation cases; or else, where rows are too few to give any up, the folds."""
    none = np.zeros(len(data), bool)
    if data.validation is not None:
        return data.validation, []
    if not holding_out.can_hold_out(data):
        return none, []
    rng = holding_out.random_stream(settings[SEED], holding_out.VALIDATION)
    if MAX_NEURONS in settings:
        return holding_out.hold_out(data, round(charted_share(data, settings) * len(data)), rng), []
    if len(data) >= _ENOUGH_FOR_ONE_FOLD:
        is_validation = holding_out.hold_out(data, min(round(0.15 * len(data)), 10_000), rng)
        if is_validation.any():
            return is_validation, []
    return none, holding_out.folds(data, 5, rng)


def _most_units(
    data: Dataset, settings: Settings, encoding: Encoding, inherited: int, has_end: bool
) -> int:
    """`has_end` tells whether anything but this limit is there to stop the growth."""
    each = 1 + encoding.plain_inputs + encoding.outputs  # weights of one unit
    fitting = (limits.WEIGHTS - encoding.outputs) // each
    room = min(MOST_NEURONS, fitting, limits.ENCODED_VALUES // len(data))
    usual = _USUAL_LIMIT if has_end else min(max(len(data) // (4 * each), 4), _USUAL_LIMIT)
    most = settings.get(MAX_NEURONS, min(inherited + usual, room))
    if most > room:
        message = f"Max neurons is {most:,}; with these rows and columns the limit is {room:,}."
        raise settings.error(MAX_NEURONS, f"{message} Lower it, or use fewer Inputs.")
    if most <= inherited:
        found = f"The Weights sheet has {count(inherited, 'hidden neuron')}, so none can be added."
        fix = "Raise Max neurons, or set" if inherited < room else "Set"
        raise settings.error(MAX_NEURONS, f"{found} {fix} Start from to random.")
    return most


def _layout(encoding: Encoding, units: int, output: Activation | None = None) -> Layout:
    activations = [Tanh(), output or Linear()]
    return Layout.chain(encoding.plain_inputs, [units, encoding.outputs], activations)


def _refuse_other_shape(start: Model, settings: Settings) -> None:
    layout = start.members[0].network.layout
    own = _layout(start.encoding, layout.layers[0].size, layout.output.activation)
    if len(start.members) > 1 or layout != own:
        message = "The Weights sheet is no longer one layer of tanh neurons and an output layer."
        raise settings.error(START_FROM, f"{message} Set Start from to random.")


def _units_of(start: Model | None, encoding: Encoding) -> Floats:
    if start is None:
        return np.zeros((0, 1 + encoding.plain_inputs))
    W: Floats = start.members[0].network.matrices[0][0]
    return W


def _conditioned(W: Floats, conditioning: Conditioning) -> Floats:
    """The same units, for conditioned inputs."""
    biases = W[:, 0] + W[:, 1:] @ conditioning.input_centres
    return np.column_stack([biases, W[:, 1:] * conditioning.input_spreads])


def _calibrated(network: Network, y: Floats, truth: Floats) -> tuple[Network, Floats]:
    """With a softmax output that is as sure as the held-out outputs y warrant; and y through it."""
    gain = softmax_gain(y, truth) if len(y) else _USUAL_GAIN
    hidden, output = network.layout.layers
    layout = replace(network.layout, layers=(hidden, replace(output, activation=Softmax())))
    network = Network(layout, network.weights.copy())
    network.matrices[1][:] *= gain
    y = gain * y
    Softmax().forward(y.T[None])
    return network, y
