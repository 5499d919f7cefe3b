"""How `auto` builds and regularizes the networks that Adam trains."""

import math
from dataclasses import dataclass, replace

from neurosheet.data.dataset import Dataset
from neurosheet.engine.activations import Activation, Gaussian, Relu, Silu, Softmax
from neurosheet.kinds.multilayer.recipe import Defaults


@dataclass(frozen=True)
class Deep:
    layers: int
    activation: Activation
    steep_activation: Activation
    plain: Defaults
    with_ramps: Defaults
    steep: Defaults


# As they suit about 500 cases. They were not developed on the tables of the accuracy benchmark.
_FOR_NUMBERS = Deep(
    layers=3,
    activation=Silu(1.7),
    steep_activation=Gaussian(),
    plain=Defaults(1_200, learning_rate=0.025, weight_decay=0.02, pruning=0.015),
    with_ramps=Defaults(1_300, learning_rate=0.025, weight_decay=0.02, pruning=0.05),
    steep=Defaults(3_000, learning_rate=0.02, weight_decay=0.05),
)
_FOR_CLASSES = Deep(
    layers=2,
    activation=Relu(),
    steep_activation=Silu(1.7),
    plain=Defaults(1_600, learning_rate=0.02, weight_decay=0.3, pruning=0.1, smoothing=0.1),
    with_ramps=Defaults(1_600, learning_rate=0.03, weight_decay=0.05, pruning=0.2, smoothing=0.08),
    steep=Defaults(3_500, learning_rate=0.03, weight_decay=0.05, smoothing=0.1),
)


def deep_networks(data: Dataset, cases: int, output: Activation) -> Deep:
    """More cases to learn from call for more steps, and need less regularization."""
    plenty = math.sqrt(cases / 500)
    ease = max(plenty, 1)

    def sized(defaults: Defaults) -> Defaults:
        return replace(
            defaults,
            steps=round((defaults.steps or 0) * max(plenty, 0.6) ** 0.6),
            weight_decay=round(defaults.weight_decay / ease, 3),
            pruning=defaults.pruning / ease,
            smoothing=defaults.smoothing / ease * isinstance(output, Softmax),
        )

    deep = _FOR_CLASSES if data.task == "classification" else _FOR_NUMBERS
    return replace(
        deep, plain=sized(deep.plain), with_ramps=sized(deep.with_ramps), steep=sized(deep.steep)
    )
