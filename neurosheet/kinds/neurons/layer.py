"""What ADALINE and the perceptron share: one layer, which starts from zero."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from neurosheet.core.arrays import Mask
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Setting, Settings
from neurosheet.core.words import count
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.settings import DATA_SETTINGS, SEED
from neurosheet.engine.activations import Activation
from neurosheet.engine.cases import Cases
from neurosheet.engine.history import History, longest_history
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.objective import Objective
from neurosheet.engine.stopping import Rules
from neurosheet.engine.training import Method, Observer, Options, Run
from neurosheet.kinds import common
from neurosheet.kinds.multilayer.design import refuse_too_large
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Member, Model

SETTINGS: tuple[Setting[Any], ...] = (
    common.EPOCHS,
    common.TOLERANCE,
    common.LEARNING_RATE,
    common.BIAS,
    common.BATCH_SIZE,
    common.ERROR_GOAL,
    common.LOG_EVERY,
    common.START_FROM,
    *DATA_SETTINGS,
)
# So few cases come in the table's order, to be followed by hand. More may be sorted by class.
_MOST_IN_ORDER = 50


def clashes(settings: Settings) -> list[str]:
    if len(settings[common.BIAS]) == 1:
        return []
    message = "Bias has several entries, but this network has one layer. Enter yes or no."
    return [settings.problem(common.BIAS, message)]


def zero_model(kind: str, encoding: Encoding, output: Activation, settings: Settings) -> Model:
    sizes, biases = [encoding.outputs], settings[common.BIAS]
    layout = Layout.chain(encoding.plain_inputs, sizes, [output], biases)
    refuse_too_large(layout, 1, settings)
    return Model(kind, encoding, (Member(Network.zeros(layout)),))


def cases_of(data: Dataset, encoding: Encoding) -> Cases:
    return Cases.of(encoding.encode_inputs(data.inputs), encoding.encode_targets(data.targets))


@dataclass
class LayerPlan(ABC):
    method: ClassVar[Method]
    data: Dataset
    settings: Settings
    start: Model

    def __post_init__(self) -> None:
        self.encoding, self.network = self.start.encoding, self.start.members[0].network
        self.has_bias = self.network.layout.output.bias
        if len(self.start.members) > 1 or len(self.network.layout.layers) > 1:
            message = "The Weights sheet has more than one layer. Set Start from to random."
            raise self.settings.error(common.START_FROM, message)
        given = self.data.validation
        self.is_validation: Mask = np.zeros(len(self.data), bool) if given is None else given
        self.cases = cases_of(self.data.take(~self.is_validation), self.encoding)

    @property
    def findings(self) -> Sequence[Finding]:
        if common.START_FROM not in self.settings:
            return []
        return [
            *common.scaling_is_kept(self.settings),
            *self.settings.no_effect(common.BIAS, "the layer on the Weights sheet is kept"),
        ]

    @property
    @abstractmethod
    def options(self) -> Options: ...

    @property
    @abstractmethod
    def usual_epochs(self) -> int: ...

    @property
    def rules(self) -> Rules:
        settings = self.settings
        epochs = settings.get(common.EPOCHS, 5 * math.ceil(self.usual_epochs / 5))
        return Rules(
            epochs,
            settings.given(common.ERROR_GOAL),
            settings.given(common.TOLERANCE),
            max(epochs // 10, 5) if self.is_validation.any() else None,
            settings[common.LOG_EVERY],
        )

    def options_for(self, usual_rate: float, size: int | None) -> Options:
        rate = self.settings.get(common.LEARNING_RATE, usual_rate)
        return Options(rate, batch_size=size, in_order=len(self.cases) <= _MOST_IN_ORDER)

    def run_on(self, objective: Objective, observer: Observer) -> Run:
        rng = holding_out.random_stream(self.settings[SEED], holding_out.BATCHES)
        held_out = self.data.take(self.is_validation)
        validation = cases_of(held_out, self.encoding) if len(held_out) else None
        return Run(objective, self.cases, self.options, self.rules, rng, validation, observer)

    def largest_outcome(self) -> Fitted:
        return self.fitted(self.network, longest_history(self.rules))

    def fitted(
        self, network: Network, history: History, more: str = "", advice: str = ""
    ) -> Fitted:
        model, size = replace(self.start, members=(Member(network),)), self.options.batch_size
        way = {None: "on the whole batch", 1: "case by case"}.get(size, f"in batches of {size}")
        return Fitted(
            model,
            history,
            f"{count(network.layout.output.size, 'neuron')} with "
            f"{count(model.weight_count, 'weight')}, trained {way} by {self.method.name}. {more}",
            {
                common.EPOCHS: self.rules.epochs,
                common.LEARNING_RATE: float(f"{self.options.learning_rate:.4g}"),
                common.BATCH_SIZE: size or "all",
            },
            self.is_validation,
            advice,
        )

    def batch_size(self, usual: int) -> int | None:
        size = self.settings.get(common.BATCH_SIZE, usual)
        return size if size < len(self.cases) else None
