"""`sim`, `train` and `adapt`. As in MATLAB, a case is a column, and the given network is kept."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neurosheet.core import limits, readers
from neurosheet.core.arrays import Floats
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Reader
from neurosheet.core.words import listing
from neurosheet.engine.activations import Linear
from neurosheet.engine.cases import Cases
from neurosheet.engine.decisions import Decision
from neurosheet.engine.losses import SquaredError
from neurosheet.engine.methods import METHODS
from neurosheet.engine.network import Network
from neurosheet.engine.networks.delta_rule import DELTA_RULE
from neurosheet.engine.networks.hebb import WITHOUT_TEACHER
from neurosheet.engine.networks.perceptron_rule import PERCEPTRON_RULE
from neurosheet.engine.objective import Objective, outputs
from neurosheet.engine.stopping import Rules, StopReason
from neurosheet.engine.training import Method, Options, Run
from neurosheet.matlab.bridge import Bridge
from neurosheet.matlab.cells import Sequence, steps_of
from neurosheet.matlab.net import Net, Record

Signals = ArrayLike | Sequence
_BY_RULE = ("trainb", "trainc", "trains")  # in batch; case by case; step by step
_BY_METHOD = {
    "traingd": "gradient descent",
    "traingdm": "gradient descent",
    "trainlm": "levenberg-marquardt",
    "trainbr": "levenberg-marquardt",
    "trainbfg": "l-bfgs",
}
_NOT_NEGATIVE = readers.number("a number of 0 or more")
_COUNT = readers.whole_number(1, limits.EPOCHS, 100)


def sim(net: Net, P: Signals, Pi: Sequence | None = None) -> Floats | Sequence:
    """The outputs. Those of several layers stand one under the other, as several inputs do in P."""
    bridge = Bridge(net, to_train=False)
    signals = bridge.signals(P, Pi)
    answers = outputs(bridge.network(), np.vstack(list(signals)))[0]
    return _like(P, answers.reshape(*signals.shape[:2], -1))


def train(net: Net, P: Signals, T: Signals, Pi: Sequence | None = None) -> Net:
    """A copy that was trained by `net.trainFcn`. Its `tr` is the training record."""
    bridge = Bridge(deepcopy(net), to_train=True)
    network, signals = bridge.network(), bridge.signals(P, Pi)
    cases = Cases.of(np.vstack(list(signals)), np.vstack(list(_targets(T, signals, network))))
    method, options = _training(net, network, signals.shape[1], len(cases))
    epochs = int(_read("trainParam.epochs", net.trainParam.epochs, _COUNT))
    goal = _read("trainParam.goal", net.trainParam.goal, _NOT_NEGATIVE)
    objective = Objective(network, SquaredError())
    first_error = float(objective.error(cases)[0])
    rules = Rules(epochs, goal, tolerance=0, log_every=1)
    history = Run(objective, cases, options, rules, np.random.default_rng(0)).train(method)
    if history.reason == StopReason.DIVERGED:
        raise _diverged()
    bridge.store(network)
    bridge.net.tr = Record(
        [0, *(reading.epoch for reading in history.log)],
        [first_error, *(reading.error for reading in history.log)],
        str(history.reason),
    )
    return bridge.net


@np.errstate(over="ignore", invalid="ignore")
def adapt(
    net: Net, P: Signals, T: Signals | None = None, Pi: Sequence | None = None
) -> tuple[Net, Floats | Sequence, Floats | Sequence]:
    """A copy that has learned after each step of P; its outputs before each; and their errors."""
    bridge = Bridge(deepcopy(net), to_train=True)
    network, signals = bridge.network(), bridge.signals(P, Pi)
    method, options = _adapting(net, network, signals.shape[1])
    if T is None and method is not WITHOUT_TEACHER:
        raise NeurosheetError('Give the targets T, or set adaptParam.learnFcn to "learnh".')
    zeros = np.zeros((*signals.shape[:2], network.layout.output.size))
    targets = zeros if T is None else _targets(T, signals, network)
    objective = Objective(network, SquaredError())
    answers, rng = np.empty(targets.shape), np.random.default_rng(0)
    for _ in range(int(_read("adaptParam.passes", net.adaptParam.passes, _COUNT))):
        for step, cases in enumerate(map(Cases.of, signals, targets)):
            answers[step] = objective.pass_for(len(cases)).forward(cases.inputs.mT)[0].T
            method.steps(_Step(objective, cases, options, Rules(1), rng))
    if not np.isfinite(network.weights).all():
        raise _diverged()
    bridge.store(network)
    return bridge.net, _like(P, answers), _like(P, targets - answers)


class _Step(Run):
    """One change of the weights, which nothing judges: it may well raise the error."""

    def epochs(self) -> Iterator[float]:
        yield self.options.learning_rate


def _training(net: Net, network: Network, per_step: int, cases: int) -> tuple[Method, Options]:
    name = net.trainFcn
    if name in _BY_RULE:
        return _rule(net, network, (cases, 1, per_step)[_BY_RULE.index(name)])
    if name not in _BY_METHOD:
        known = listing([*_BY_RULE, *_BY_METHOD], "or")
        raise NeurosheetError(f"trainFcn is {name!r}. Choose {known}.")
    _refuse_decisions(network)
    method = METHODS[_BY_METHOD[name]]
    if network.layout.length > method.most_weights:
        raise NeurosheetError(f"{name} suits up to {method.most_weights:,} weights. Use trainbfg.")
    below_1 = readers.number("a number from 0 to below 1", below=1)
    momentum = _read("trainParam.mc", net.trainParam.mc, below_1) * (name == "traingdm")
    # MATLAB shortens each new step by the share that momentum carries over.
    return method, Options(_rate(net) * (1 - momentum), momentum, bayesian=name == "trainbr")


def _adapting(net: Net, network: Network, batch: int) -> tuple[Method, Options]:
    if not net.adaptParam.learnFcn:
        return _rule(net, network, batch)
    if net.adaptParam.learnFcn != "learnh" or len(network.layout.layers) > 1:
        raise NeurosheetError('adaptParam.learnFcn is "learnh", for a single layer, or else "".')
    return WITHOUT_TEACHER, Options(_rate(net))


def _rule(net: Net, network: Network, batch: int) -> tuple[Method, Options]:
    """The changes that the cases of a batch call for are summed, not averaged."""
    options, layout = Options(_rate(net), batch_size=batch, in_order=True), network.layout
    if len(layout.layers) == 1 and isinstance(layout.output.activation, Decision):
        return PERCEPTRON_RULE, options
    if len(layout.layers) == 1 and layout.output.activation == Linear():
        return DELTA_RULE, options
    _refuse_decisions(network)
    summed = options.learning_rate * batch * layout.output.size / 2
    return METHODS["gradient descent"], replace(options, learning_rate=summed)


def _refuse_decisions(network: Network) -> None:
    if any(isinstance(layer.activation, Decision) for layer in network.layout.layers):
        raise NeurosheetError(
            "hardlim and its like have no slope to follow, so they learn only as a single layer, "
            "by trainc, trainb or adapt. Use logsig."
        )


def _targets(T: Signals, signals: Floats, network: Network) -> Floats:
    targets: Floats = np.array(steps_of(T, "T")).mT
    if targets.shape != (*signals.shape[:2], size := network.layout.output.size):
        raise NeurosheetError(
            f"T must be like P, with {len(signals)} steps of {signals.shape[1]} columns, and have "
            f"{size} rows: one for each output. A plain matrix is one step; see con2seq."
        )
    return targets


def _like(P: Signals, steps: Floats) -> Floats | Sequence:
    return Sequence(steps.mT) if isinstance(P, Sequence) else np.array(steps[0].T)


def _rate(net: Net) -> float:
    return _read("trainParam.lr", net.trainParam.lr, _NOT_NEGATIVE)


def _read(name: str, value: object, reader: Reader[float] | Reader[int]) -> float:
    try:
        return reader.parse(value)
    except ValueError:
        raise NeurosheetError(f"{name} is {value!r}. Give {reader.expected}.") from None


def _diverged() -> NeurosheetError:
    return NeurosheetError("Training diverged. Lower trainParam.lr, or scale the inputs.")
