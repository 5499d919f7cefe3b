"""How a network is trained: what the user set, with the rest filled in."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from neurosheet.core.findings import Finding
from neurosheet.core.setting import Setting, Settings
from neurosheet.core.words import listing
from neurosheet.engine.losses import Loss, SquaredError
from neurosheet.engine.methods import ADAM, GRADIENT_DESCENT, METHODS
from neurosheet.engine.network import Layout
from neurosheet.engine.stopping import Rules
from neurosheet.engine.training import Method, Options
from neurosheet.kinds import common
from neurosheet.kinds.multilayer import settings as s

STEP_SETTINGS = (common.LEARNING_RATE, s.MOMENTUM, common.BATCH_SIZE)
_LARGEST_WHOLE_BATCH = 2_000  # Beyond this, one step of gradient descent an epoch is too few.


@dataclass(frozen=True)
class Recipe:
    method: Method
    options: Options
    rules: Rules
    conditioned: bool = False  # whether it trains on standardized signals
    finds_rate: bool = False  # whether the learning rate is still to be found by trying

    @property
    def name(self) -> str:
        return self.method.name + " with Bayesian regularization" * self.options.bayesian

    def in_force(self) -> dict[Setting[Any], object]:
        options = self.options
        values: dict[Setting[Any], object] = {
            common.LEARNING_RATE: f"{options.learning_rate:g}"
            + ", falling to 0" * bool(options.cooling),
            s.MOMENTUM: options.momentum,
            common.BATCH_SIZE: options.batch_size or "all",
            s.WEIGHT_DECAY: s.BAYESIAN if options.bayesian else options.weight_decay,
        }
        used = {each: value for each, value in values.items() if each.keyword in self.method.uses}
        return {s.METHOD: self.method.name, common.EPOCHS: self.rules.epochs, **used}


@dataclass(frozen=True)
class Defaults:
    """What a recipe takes for each thing that the user has not set."""

    steps: int | None = None
    learning_rate: float = 0.01
    weight_decay: float = 0.0
    bayesian: bool = False
    pruning: float = 0.0
    smoothing: float = 0.0


def choose_recipe(
    method: Method, cases: int, settings: Settings, validates: bool, defaults: Defaults
) -> Recipe:
    """`validates` says whether the validation error may end the run."""
    batch_size = cases
    if "batch_size" in method.uses:
        batch_size = settings.get(common.BATCH_SIZE, _usual_batch_size(method, cases))
    steps_per_epoch = math.ceil(cases / batch_size)
    usual_epochs = min(max((defaults.steps or method.usual_steps) // steps_per_epoch, 10), 2_000)
    epochs = settings.get(common.EPOCHS, 5 * math.ceil(usual_epochs / 5))
    has_rate = common.LEARNING_RATE in settings
    decay = settings.get(s.WEIGHT_DECAY, s.BAYESIAN if defaults.bayesian else defaults.weight_decay)
    options = Options(
        learning_rate=settings.get(common.LEARNING_RATE, defaults.learning_rate),
        momentum=settings.get(s.MOMENTUM, 0.0 if method is GRADIENT_DESCENT and has_rate else 0.9),
        batch_size=batch_size if batch_size < cases else None,
        weight_decay=0.0 if isinstance(decay, str) else decay,
        bayesian=decay == s.BAYESIAN,
        cooling=epochs if method is ADAM and not has_rate else None,
        pruning=0.0 if s.WEIGHT_DECAY in settings else defaults.pruning,
        smoothing=defaults.smoothing,
    )
    # A falling rate does its best work late, so it is given more time to get there.
    patience = max(epochs // (3 if options.cooling else 10), 5)
    rules = Rules(
        epochs,
        settings.given(common.ERROR_GOAL),
        settings.given(common.TOLERANCE),
        patience if validates else None,
        settings[common.LOG_EVERY],
        validate_every=5 if options.cooling and epochs >= 100 else 1,
    )
    finds_rate = method is GRADIENT_DESCENT and not has_rate
    return Recipe(method, options, rules, conditioned=True, finds_rate=finds_rate)


def _usual_batch_size(method: Method, cases: int) -> int:
    if method is GRADIENT_DESCENT:
        return cases if cases <= _LARGEST_WHOLE_BATCH else 200
    largest = min(max(2 * math.sqrt(cases), 64), 512)
    return math.ceil(cases / math.ceil(cases / largest))  # No batch is much shorter than the rest.


def objection(method: Method, layout: Layout, loss: Loss, settings: Settings) -> str:
    """Why the method does not suit, to follow its name in a sentence; nothing if it does."""
    if method.needs_squared_error and not isinstance(loss, SquaredError):
        return f"works on squared error, not on {loss}"
    if layout.length > method.most_weights:
        return f"suits up to {method.most_weights:,} weights, and the network has {layout.length:,}"
    if layout.length**2 * settings.get(s.COMMITTEE, 1) > 10 * method.most_weights**2:
        return "would need too much time and memory for so large a Committee of this network"
    if settings.given(s.WEIGHT_DECAY) == s.BAYESIAN and "bayesian" not in method.uses:
        return "cannot estimate a bayesian Weight decay"
    return ""


def refuse_unsuited(method: Method, layout: Layout, loss: Loss, settings: Settings) -> None:
    if reason := objection(method, layout, loss, settings):
        suited = [
            name for name, each in METHODS.items() if not objection(each, layout, loss, settings)
        ]
        fix = (
            f"Set Method to {listing(suited, 'or')}."
            if suited
            else "Enter a number for Weight decay."
        )
        place = s.METHOD if s.METHOD in settings else s.WEIGHT_DECAY
        raise settings.error(place, f"The method {method.name} {reason}. {fix}")


def unused(methods: Iterable[Method], settings: Settings) -> list[Finding]:
    names = {method.name: method for method in methods}
    return [
        finding
        for each in STEP_SETTINGS
        if not any(each.keyword in method.uses for method in names.values())
        for finding in settings.no_effect(each, f"{listing(names)} does not use it")
    ]
