"""The linear model that competes with the networks. Its decay is chosen on the folds."""

import numpy as np

from neurosheet.core.arrays import Integers
from neurosheet.engine.activations import Activation, Linear, Sigmoid, Softmax
from neurosheet.engine.cases import Cases
from neurosheet.engine.history import History
from neurosheet.engine.linear import LinearSolver
from neurosheet.engine.losses import CrossEntropy, Loss, SquaredError
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.objective import Objective
from neurosheet.engine.stopping import Reading, StopReason
from neurosheet.engine.training import Observer
from neurosheet.kinds.conditioning import Conditioning
from neurosheet.kinds.multilayer.auto.trials import Trial, calibrated, held_out_outputs
from neurosheet.kinds.multilayer.fitting import Problem, Rows

_DECAYS = (2_000, 100, 20, 4, 1, 0.2, 0.03, 0.003, 1e-6)  # each is divided by the number of cases


def is_solvable(output: Activation, loss: Loss) -> bool:
    if isinstance(loss, CrossEntropy):
        return isinstance(output, Softmax | Sigmoid)
    return output == Linear()


def try_linear(
    problem: Problem,
    output: Activation,
    rows: Rows,
    final: Integers,
    decay: float | None,
    observer: Observer,
) -> Trial:
    """A member is solved for each fold, and one more on the `final` cases, which is kept."""
    encoding, targets = problem.encoding, problem.targets
    layout = Layout.chain(encoding.plain_inputs, [encoding.outputs], [output])
    inputs = problem.inputs[:, : layout.inputs]
    conditioning = Conditioning.fit(encoding, inputs, targets, layout)
    counts = np.zeros((len(rows.learning) + 1, len(inputs)))
    for member, own in enumerate([*rows.learning, final]):
        counts[member, own] = 1
    solver = LinearSolver(
        conditioning.inputs(inputs),
        conditioning.targets(targets),
        counts,
        output,
        observer.wants_stop,
    )
    expected, tried = targets[rows.held_out], []
    for each in _decays_to_try(problem, decay):
        solved = Network(layout, solver.solve(each).reshape(len(counts), -1))
        weights = conditioning.fold_into(solved).weights
        on_folds, kept = Network(layout, weights[:-1]), Network(layout, weights[-1:])
        held_out = held_out_outputs(on_folds, problem, rows)
        tried.append((float(np.mean((held_out - expected) ** 2)), on_folds, kept, held_out))
        if solver.was_stopped or tried[-1][0] > 1.03 * min(error for error, *_ in tried):
            break
    _, on_folds, kept, held_out = min(tried, key=lambda each: each[0])
    validation_error = float(problem.loss.error(held_out.T[None], expected.T[None], output)[0])
    reason = StopReason.INTERRUPTED if solver.was_stopped else StopReason.SOLVED
    cases = Cases.of(inputs[final], targets[final])
    history = _history(Objective(kept, problem.loss), cases, validation_error, reason)
    return calibrated(Trial(None, kept, history, held_out), on_folds, problem, rows)


def _decays_to_try(problem: Problem, given: float | None) -> list[float]:
    if given is None:
        return [each / len(problem.inputs) for each in _DECAYS]
    # The solver's error is half of a sum over the outputs, where ours is a mean.
    to_solver = problem.encoding.outputs / 2 if isinstance(problem.loss, SquaredError) else 1
    return [given * to_solver + 1e-12]


def _history(
    objective: Objective, cases: Cases, validation_error: float, reason: StopReason
) -> History:
    """A log of one row."""
    reading = Reading(1, float(objective.error(cases)[0]), validation_error)
    guessing = objective.guessing_error(cases)
    return History((reading,), reason, reading, guessing, guessing)
