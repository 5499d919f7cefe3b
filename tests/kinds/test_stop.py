"""Stop takes effect inside long steps, and Summary says what it left undone."""

import numpy as np
import pytest

from neurosheet.actions.json_report import train_report
from neurosheet.engine import linear, training
from neurosheet.engine.objective import Objective
from neurosheet.engine.training import Observer
from neurosheet.sheets.summary import verdict
from tests.books import curve, job_for, patients


class Stopped(Observer):
    def wants_stop(self):
        return True


class StopsAfter(Observer):
    """After so many rows of the log."""

    def __init__(self, rows):
        self.rows = rows

    def progress(self, reading, epochs):
        self.rows -= 1

    def wants_stop(self):
        return self.rows < 0


def calls_of(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: calls.append(1) or original(*args))
    return calls


def test_a_large_linear_solution_is_cut_short_and_not_passed_off_as_a_rival(monkeypatch):
    monkeypatch.setattr(linear, "_MOMENT", 0)
    steps = calls_of(monkeypatch, linear.LinearSolver, "_newton_step")
    result = job_for(patients()).run(Stopped())
    assert (len(steps), result.stop_reason) == (1, "interrupted")
    result = job_for(patients(), hidden_layers=3).run(Stopped())
    assert "before a linear model was fitted" in verdict(result).details["Simpler models"]
    assert train_report(result)["linear"] is None
    assert len(steps) == 2


def test_a_small_linear_rival_is_still_fitted():
    job = job_for(patients(), hidden_layers=3, epochs=5)
    stopped, whole = (train_report(job.run(each)) for each in (Stopped(), Observer()))
    assert stopped["linear"] == whole["linear"]


@pytest.mark.parametrize(
    ("settings", "work", "most"),
    [
        ({"method": "lm"}, "_jacobian", 0),
        ({"method": "annealing"}, "error", 8),
        ({"method": "adam", "batch_size": 2}, "gradient", 1),
        ({"method": "gradient descent"}, "gradient", 10),  # one step at each rate that is tried
    ],
)
def test_stop_does_not_wait_for_the_end_of_an_epoch(monkeypatch, settings, work, most):
    monkeypatch.setattr(training, "_WORK_BETWEEN_ASKINGS", 1)
    calls = calls_of(monkeypatch, Objective, work)
    result = job_for(curve(), hidden_layers=3, **settings).run(Stopped())
    assert result.stop_reason == "interrupted"
    assert len(calls) <= most
    assert np.isfinite(result.answers[0]).all()


@pytest.mark.parametrize(
    ("rows", "undone"), [(3, "Folds and Learning curve"), (9, "Learning curve"), (99, None)]
)
def test_summary_says_what_stop_cut_short(rows, undone):
    job = job_for(curve(), hidden_layers=3, epochs=10, folds=3, learning_curve="tanh")
    result = job.run(StopsAfter(rows))
    said = verdict(result).details["How sure"]
    assert result.stop_reason != "interrupted"
    assert bool(result.cross_validation) == (rows > 3)
    assert said.endswith(f"before it had finished {undone}.") if undone else "stop" not in said
