"""Training a network whose shape is given: by the settings, or by the Weights sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from neurosheet.core.arrays import Mask
from neurosheet.core.errors import raise_together
from neurosheet.core.findings import Finding
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Setting, Settings
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.settings import SEED, TEST_SHARE
from neurosheet.engine.activations import CLASSIC_TANH, Softmax
from neurosheet.engine.history import History, longest_history, mean_history
from neurosheet.engine.losses import CrossEntropy, Loss
from neurosheet.engine.methods import ADAM, GRADIENT_DESCENT, LEVENBERG_MARQUARDT, METHODS
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.training import Method, Observer
from neurosheet.kinds import common, tracing
from neurosheet.kinds.conditioning import Conditioning
from neurosheet.kinds.multilayer import account, design
from neurosheet.kinds.multilayer import settings as s
from neurosheet.kinds.multilayer.auto.deep import deep_networks
from neurosheet.kinds.multilayer.fitting import Problem, Rows, fit_stack
from neurosheet.kinds.multilayer.recipe import (
    Defaults,
    Recipe,
    choose_recipe,
    objection,
    refuse_unsuited,
    unused,
)
from neurosheet.model.fitted import FirstStep, Fitted
from neurosheet.model.model import Member, Model, stacked

_FROM_RANDOM = Defaults(learning_rate=0.02)


@dataclass(frozen=True)
class GivenPlan:
    data: Dataset
    settings: Settings
    start: Model
    loss: Loss
    recipe: Recipe
    is_validation: Mask
    findings: Sequence[Finding]

    @property
    def encoding(self) -> Encoding:
        return self.start.encoding

    def fit(self, observer: Observer) -> Fitted:
        problem = Problem.of(self.data, self.encoding, self.loss)
        rows = Rows.shared(self.is_validation)
        rng = holding_out.random_stream(self.settings[SEED], holding_out.BATCHES)
        networks, histories, stacks = [], [], [stack for stack, _ in stacked(self.start.members)]
        for stack in stacks:
            trained, history, recipe = fit_stack(stack, self.recipe, problem, rows, rng, observer)
            account.refuse_diverged(history, recipe, self.settings)
            networks += trained.separate()
            histories.append(history)
        members = tuple(map(Member, networks, (member.share for member in self.start.members)))
        history = mean_history(histories, [stack.members for stack in stacks])
        return self.outcome(replace(self.start, members=members), history, recipe)

    def largest_outcome(self) -> Fitted:
        return self.outcome(self.start, longest_history(self.recipe.rules), self.recipe)

    def outcome(self, model: Model, history: History, recipe: Recipe) -> Fitted:
        return Fitted(
            model,
            history,
            f"{account.describe(model)}, trained by {recipe.name}.",
            {**account.shape_in_force(model), s.LOSS: self.loss, **recipe.in_force()},
            self.is_validation,
            account.advice_on_stall(history, recipe, self.settings),
            against_overfitting=account.AGAINST_OVERFITTING,
            first_step=self._first_step(recipe) if common.TRACE in self.settings else None,
        )

    def _first_step(self, recipe: Recipe) -> FirstStep:
        network, options = self.start.members[0].network, recipe.options
        case, difference = tracing.first_case(self.is_validation, options, self.settings)
        rate, output = options.learning_rate, network.layout.output
        if recipe.method is not GRADIENT_DESCENT:
            rate = tracing.USUAL_RATE
            difference = f"Training went on from these weights by {recipe.name} instead."
        if recipe.conditioned:
            problem = Problem.of(self.data, self.encoding, self.loss)
            signals = Conditioning.fit(
                self.encoding, problem.inputs, problem.targets, network.layout
            )
            network = signals.fold_into(network)
        is_one_answer = isinstance(output.activation, Softmax) and self.loss == CrossEntropy()
        divisor = 1 if is_one_answer else output.size
        decay = float(options.weight_decay)
        return FirstStep(network, case, self.loss, divisor, rate, decay, difference)


def plan_from_random(data: Dataset, settings: Settings) -> GivenPlan:
    output = design.output_activation(data, settings)
    loss = design.choose_loss(data, settings, output)
    encoding = design.encoding_for(data, settings, output, loss)
    sizes = settings.get(s.HIDDEN_LAYERS, design.usual_sizes(settings))
    layout = design.chain(encoding, settings, sizes, CLASSIC_TANH, output)
    committee = settings.get(s.COMMITTEE, 1)
    design.refuse_too_large(layout, committee, settings)
    rng = holding_out.random_stream(settings[SEED], holding_out.WEIGHTS)
    networks = Network.random(layout, rng, committee).separate()
    members = tuple(Member(network, 1 / committee) for network in networks)
    plan = plan_for(data, settings, Model(s.NAME, encoding, members), loss)
    # A rate that the user gave, and gradient descent, work on the signals that Weights shows.
    is_literal = common.LEARNING_RATE in settings or plan.recipe.method is GRADIENT_DESCENT
    return replace(plan, recipe=replace(plan.recipe, conditioned=not is_literal))


def plan_from_weights(data: Dataset, settings: Settings, start: Model) -> GivenPlan:
    _refuse_other_shape(start, settings)
    loss = design.choose_loss(data, settings, start.members[0].network.layout.output.activation)
    plan = plan_for(data, settings, start, loss, _for_going_on(data, settings, start))
    findings = common.scaling_is_kept(settings)
    recipe = replace(plan.recipe, conditioned=False)
    return replace(plan, recipe=recipe, findings=[*plan.findings, *findings])


def _for_going_on(data: Dataset, settings: Settings, start: Model) -> Defaults:
    """Short steps. A committee from `auto` overfits unless it is regularized as it was."""
    defaults = Defaults()
    if start.kind == s.NAME and len(start.members) > 1 and s.HIDDEN_LAYERS not in settings:
        layouts = [member.network.layout for member in start.members]
        deep = deep_networks(data, len(data), layouts[0].output.activation)
        has_steep = any(each.layers[0].activation == deep.steep_activation for each in layouts)
        defaults = deep.steep if has_steep else deep.plain
    return replace(defaults, steps=None, learning_rate=0.002)


def plan_for(
    data: Dataset, settings: Settings, start: Model, loss: Loss, defaults: Defaults = _FROM_RANDOM
) -> GivenPlan:
    tracing.refuse_untraceable(start, settings)
    largest = max((member.network.layout for member in start.members), key=lambda each: each.length)
    method = _method(data, settings, largest, loss)
    refuse_unsuited(method, largest, loss, settings)
    is_ours = s.METHOD not in settings and common.ERROR_GOAL not in settings
    decay = settings.get(s.WEIGHT_DECAY, s.BAYESIAN if is_ours and len(data) > 16 else 0)
    bayesian = method is LEVENBERG_MARQUARDT and decay == s.BAYESIAN
    is_validation, validates = _validation(data, settings, is_needed=not bayesian)
    cases = len(data) - int(is_validation.sum())
    if method is not ADAM:  # Its weight decay would mean something else to the others.
        defaults = Defaults(learning_rate=defaults.learning_rate, bayesian=bayesian)
    recipe = choose_recipe(method, cases, settings, validates, defaults)
    return GivenPlan(data, settings, start, loss, recipe, is_validation, unused([method], settings))


def _method(data: Dataset, settings: Settings, layout: Layout, loss: Loss) -> Method:
    if s.METHOD in settings:
        return METHODS[settings[s.METHOD]]
    if common.LEARNING_RATE in settings or s.MOMENTUM in settings:
        return GRADIENT_DESCENT
    if settings.given(s.WEIGHT_DECAY) == s.BAYESIAN:
        return LEVENBERG_MARQUARDT
    # Epochs and a Tolerance that suit most methods would mean something else for this one.
    is_open = not any(
        each in settings for each in (common.EPOCHS, common.TOLERANCE, common.BATCH_SIZE)
    )
    is_quick = layout.length <= 400 and layout.length**2 * len(data) * layout.output.size < 3e8
    is_suited = not objection(LEVENBERG_MARQUARDT, layout, loss, settings)
    return LEVENBERG_MARQUARDT if is_open and is_quick and is_suited else ADAM


def _validation(data: Dataset, settings: Settings, is_needed: bool) -> tuple[Mask, bool]:
    """The validation cases, and whether their error may end the run."""
    if data.validation is not None:
        return data.validation, bool(data.validation.any())
    may_stop = is_needed and common.EPOCHS not in settings
    share = (0.15 if len(data) >= 50 else 0) if may_stop else charted_share(data, settings)
    rng = holding_out.random_stream(settings[SEED], holding_out.VALIDATION)
    is_validation = holding_out.hold_out(data, round(share * len(data)), rng)
    return is_validation, may_stop and bool(is_validation.any())


def charted_share(data: Dataset, settings: Settings) -> float:
    """Of validation cases that only show on the chart: none if rows are few or all are wanted."""
    return 0.1 if len(data) >= 100 and settings.given(TEST_SHARE) != 0 else 0


def _refuse_other_shape(start: Model, settings: Settings) -> None:
    layout = start.members[0].network.layout
    hidden = layout.layers[:-1]
    activations = tuple(layer.activation for layer in layout.layers)
    biases = tuple(layer.bias for layer in layout.layers)
    agrees: dict[Setting[Any], list[object]] = {
        s.HIDDEN_LAYERS: [tuple(layer.size for layer in hidden)],
        s.ACTIVATIONS: [activations, activations[:-1], tuple(set(activations[:-1]))],
        common.BIAS: [biases, tuple(set(biases))],
        s.COMMITTEE: [len(start.members)],
    }
    on_sheet = account.shape_in_force(start)
    raise_together(
        settings.problem(
            setting,
            f"{setting.label} is {as_text(settings.entries[setting].value)}, but the Weights sheet "
            f"has {as_text(on_sheet[setting])}. Make them agree, or set Start from to random.",
        )
        for setting, allowed in agrees.items()
        if setting in settings and settings[setting] not in allowed
    )
