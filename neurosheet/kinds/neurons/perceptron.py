"""The perceptron: neurons that decide, and learn from their mistakes."""

from dataclasses import replace

import numpy as np

from neurosheet.core.setting import Settings
from neurosheet.core.words import listing, quoted
from neurosheet.data.dataset import Dataset
from neurosheet.data.scaling import fit_encoding, with_single_outputs
from neurosheet.data.settings import SCALING, TASK
from neurosheet.engine.decisions import Compete, Step
from neurosheet.engine.history import History
from neurosheet.engine.losses import SquaredError
from neurosheet.engine.networks.perceptron_rule import PERCEPTRON_RULE, Mistakes
from neurosheet.engine.stopping import Reading
from neurosheet.engine.training import Method, Observer, Options, Run
from neurosheet.kinds import common
from neurosheet.kinds.kind import Kind
from neurosheet.kinds.neurons import layer
from neurosheet.kinds.neurons.effects import add_effects
from neurosheet.kinds.view import View
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Model
from neurosheet.model.result import Result
from neurosheet.sheets.flow import Appendix, Flow

NAME = "perceptron"
_USUAL_CASES_SHOWN = 200_000
_ADVICE = "No plane parts these classes, as in exclusive or. Set Network to multilayer."


class PerceptronPlan(layer.LayerPlan):
    method = PERCEPTRON_RULE

    @property
    def options(self) -> Options:
        return self.options_for(1.0, self.batch_size(1))

    @property
    def usual_epochs(self) -> int:
        if self.options.batch_size is None:
            return 1_000
        return min(max(_USUAL_CASES_SHOWN // len(self.cases), 5), self.method.usual_steps)

    def fit(self, observer: Observer) -> Fitted:
        network = self.network.astype(np.float64)
        run = self.run_on(Mistakes(network, SquaredError()), observer)
        has_pocket = common.EPOCHS not in self.settings and run.validation is None
        history = _with_pocket(run, self.method) if has_pocket else run.train(self.method)
        more = "Every Learning rate is stable: from zero, it only sets the size of the weights."
        if history.kept.error == 0:
            more = f"It parts the training rows with no mistake. {more}"
        history = replace(history, measure="the share of the outputs that are wrong.")
        return self.fitted(network, history, more, _ADVICE)


def _with_pocket(run: Run, method: Method) -> History:
    """Where no plane parts the classes, the weights never settle, so the best seen are kept.

    That is Gallant's pocket rule. The loop does it, if it validates on the training cases.
    """
    observer = run.observer

    class Unvalidated(Observer):
        def progress(self, reading: Reading, epochs: int) -> None:
            observer.progress(_without_validation(reading), epochs)

        def wants_stop(self) -> bool:
            return observer.wants_stop()

    rules = replace(run.rules, patience=run.rules.epochs + 1)
    history = replace(run, rules=rules, validation=run.cases, observer=Unvalidated()).train(method)
    return replace(
        history,
        log=tuple(map(_without_validation, history.log)),
        kept=_without_validation(history.kept),
    )


def _without_validation(reading: Reading) -> Reading:
    return Reading(reading.epoch, reading.error)


def plan(data: Dataset, settings: Settings, start: Model | None) -> PerceptronPlan:
    if numbers := [quoted(each.name) for each in data.targets if each.kind != "category"]:
        raise settings.error(
            TASK,
            f"A perceptron chooses between classes, but there are numbers in {listing(numbers)}. "
            "Set Task to classification if they stand for classes, or set Network to adaline.",
        )
    if start is None:
        encoding = with_single_outputs(fit_encoding(data, settings[SCALING], None, (0, 1)))
        output = Compete() if len(data.targets) == 1 and encoding.outputs > 1 else Step()
        start = layer.zero_model(NAME, encoding, output, settings)
    return PerceptronPlan(data, settings, start)


class PerceptronView(View):
    def explain(self, flow: Flow, result: Result) -> Appendix:
        return add_effects(flow, self.model)


PERCEPTRON = Kind(NAME, layer.SETTINGS, plan, PerceptronView, clashes=layer.clashes)
