"""ADALINE: linear neurons that learn by the delta rule."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import figure
from neurosheet.data.dataset import Dataset
from neurosheet.data.scaling import fit_encoding, with_single_outputs
from neurosheet.data.settings import SCALING
from neurosheet.engine.activations import Linear
from neurosheet.engine.history import History
from neurosheet.engine.losses import SquaredError
from neurosheet.engine.network import Network
from neurosheet.engine.networks.delta_rule import DELTA_RULE, largest_stable_rate, least_squares
from neurosheet.engine.objective import Objective
from neurosheet.engine.stopping import Rules
from neurosheet.engine.training import Observer, Options
from neurosheet.kinds import common, tracing
from neurosheet.kinds.common import TRACE
from neurosheet.kinds.kind import Kind
from neurosheet.kinds.neurons import layer
from neurosheet.kinds.neurons.effects import add_effects
from neurosheet.kinds.view import View
from neurosheet.model.fitted import FirstStep, Fitted
from neurosheet.model.model import Model
from neurosheet.model.result import Result
from neurosheet.sheets.flow import Appendix, Flow

NAME = "adaline"
_USUAL_SMALL_STEPS = 200_000  # in all, when batches are smaller than the table


class AdalinePlan(layer.LayerPlan):
    method = DELTA_RULE

    @cached_property
    def stable_limit(self) -> float:
        return largest_stable_rate(self.cases, self.has_bias, self.batch_size(common.WHOLE_BATCH))

    @property
    def options(self) -> Options:
        size = self.batch_size(common.WHOLE_BATCH)
        # Small batches keep the weights jittering in proportion to the rate, so theirs is lower.
        safe = float(f"{self.stable_limit * (0.02 if size else 0.5):.2g}")
        return self.options_for(safe, size)

    @property
    def usual_epochs(self) -> int:
        if (size := self.options.batch_size) is None:
            return self.method.usual_steps
        return min(max(_USUAL_SMALL_STEPS * size // len(self.cases), 5), 2_000)

    @property
    def rules(self) -> Rules:
        """The error levels off long before the weights do, and here the weights are the point."""
        rules = super().rules
        return rules if self.options.batch_size else replace(rules, tolerance=rules.tolerance or 0)

    @property
    def findings(self) -> Sequence[Finding]:
        if self.options.learning_rate < (limit := self.stable_limit):
            return super().findings
        found = f"Learning rate is not below {limit:.4g}, the largest that is sure to be stable."
        unstable = Finding("unstable-rate", found, "Lower it if the error grows.", serious=True)
        return [*super().findings, unstable]

    def fit(self, observer: Observer) -> Fitted:
        network, limit = self.network.astype(np.float64), self.stable_limit
        history = self.run_on(Objective(network, SquaredError()), observer).train(self.method)
        fix = f"Enter a Learning rate below {limit:.4g}, the largest stable one here."
        common.refuse_diverged(history, self.settings, fix)
        exact = least_squares(self.cases, self.has_bias)
        least = float(np.square(self.cases.inputs[0] @ exact.T - self.cases.targets[0]).mean())
        more = (
            f"The largest stable Learning rate is {limit:.4g}. The error on Log came down to "
            f"{figure(history.kept.error)}; the exact least-squares answer has {figure(least)}."
        )
        advice = "No straight line does much better: set Network to multilayer."
        if least < 0.9 * history.guessing_error:
            advice = (
                "Raise Epochs, bring Learning rate nearer its limit, or set Scaling to standard."
            )
        figures = {"largest_stable_rate": limit, "least_squares_error": least}
        return replace(self.fitted(network, history, more, advice), figures=figures)

    def fitted(
        self, network: Network, history: History, more: str = "", advice: str = ""
    ) -> Fitted:
        fitted = super().fitted(network, history, more, advice)
        if TRACE not in self.settings:
            return fitted
        case, difference = tracing.first_case(self.is_validation, self.options, self.settings)
        # The delta rule is gradient descent on half the sum of the squared errors.
        rate = self.options.learning_rate
        step = FirstStep(self.network, case, SquaredError(), 2, rate, 0, difference)
        return replace(fitted, first_step=step)


def plan(data: Dataset, settings: Settings, start: Model | None) -> AdalinePlan:
    if start is None:
        encoding = fit_encoding(data, settings[SCALING], None, _class_range(data, settings))
        start = layer.zero_model(NAME, with_single_outputs(encoding), Linear(), settings)
    tracing.refuse_untraceable(start, settings)
    return AdalinePlan(data, settings, start)


def _class_range(data: Dataset, settings: Settings) -> tuple[float, float]:
    """With no scaling, two classes that are numbers are learned as they were typed."""
    match data.targets[0].levels:
        case (float(low), float(high)) if settings[SCALING].method == "none":
            return low, high
    return -1, 1


class AdalineView(View):
    def explain(self, flow: Flow, result: Result) -> Appendix:
        learned_from = result.study.training.take(~result.fitted.is_validation)
        has_bias = self.model.members[0].network.layout.output.bias
        exact = least_squares(layer.cases_of(learned_from, self.model.encoding), has_bias)
        return add_effects(flow, self.model, exact)


def _clashes(settings: Settings) -> list[str]:
    return layer.clashes(settings) + tracing.clashes(settings)


ADALINE = Kind(NAME, (*layer.SETTINGS, TRACE), plan, AdalineView, clashes=_clashes)
