"""The network that grows: its mathematics, its reasons to stop, and its words."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neurosheet
from neurosheet.actions.job import prepare_job
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import settings_from
from neurosheet.data.reading import table_from_python
from neurosheet.engine.networks.incremental import LARGEST_WEIGHT, GrowingNetwork
from neurosheet.engine.networks.incremental_unit import grow, merit
from neurosheet.engine.training import Observer
from neurosheet.kinds import view_of
from neurosheet.kinds.settings import SETTINGS
from tests.books import curve, make_book, patients, read, records, run_json, text_of

pytestmark = pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")


def result_of(table, observer=None, start=None, **own):
    chosen = settings_from(SETTINGS, network="incremental", **own)
    job = prepare_job(chosen, [], lambda: table_from_python(table), lambda: start)
    return job.run(observer or Observer())


def verdict_of(result):
    return view_of(result.model).verdict(result)


def errors_of(result):
    return [reading.error for reading in result.fitted.history.log]


def with_ones(rows):
    return np.vstack([np.ones(rows.shape[1]), rows])


def error_from_weights(network, t, size):
    W, V = network.weights(size)
    return np.mean((V @ with_ones(np.tanh(W @ network.x)) - t) ** 2)


def grown(x, t, units, rng):
    network = GrowingNetwork(with_ones(x), t, units)
    while network.size < units and grow(network, rng):
        pass
    return network


@settings(max_examples=20)
@given(
    seed=st.integers(0, 10_000),
    cases=st.integers(2, 50),
    inputs=st.integers(1, 4),
    targets=st.integers(1, 3),
    flaw=st.sampled_from(["none", "copied rows", "near copies", "copied input", "two values"]),
    noise=st.sampled_from([0, 1e-6, 1]),
)
def test_the_error_never_rises_and_the_weights_stay_small(
    seed, cases, inputs, targets, flaw, noise
):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(inputs, cases))
    x = {
        "none": x,
        "copied rows": np.tile(x, 2),
        "near copies": np.hstack([x, x + 1e-7]),
        "copied input": np.vstack([x, x]),
        "two values": np.sign(x),
    }[flaw]
    t = np.sin(rng.normal(size=(targets, len(x))) @ x)
    t += noise * rng.normal(size=t.shape)
    network = grown(x, t, 16, rng)
    errors = [error_from_weights(network, t, size) for size in range(network.size + 1)]
    assert all(later < earlier for earlier, later in pairwise(errors))
    assert errors[-1] == pytest.approx(network.error, rel=1e-6, abs=1e-18)
    assert np.abs(network.weights(network.size)[1]).max() <= LARGEST_WEIGHT


def test_the_output_weights_are_those_of_least_squares_at_every_size():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 200))
    t = np.vstack([x[0] * x[1], np.abs(x[2])])
    network = grown(x, t, 12, rng)
    for size in range(1, 13):
        W, V = network.weights(size)
        exact = np.linalg.lstsq(with_ones(np.tanh(W @ network.x)).T, t.T)[0].T
        np.testing.assert_allclose(V, exact, atol=1e-8)


def test_a_unit_that_the_others_can_imitate_is_turned_down():
    rng = np.random.default_rng(0)
    network = GrowingNetwork(with_ones(rng.normal(size=(2, 50))), rng.normal(size=(1, 50)), 3)
    w = np.array([0.1, 1, -1])
    assert network.add(w)
    assert not any(map(network.add, [w, -w, w + 1e-5, 0 * w, np.array([99.0, 1, 1])]))


def test_the_gradient_of_the_merit_matches_finite_differences():
    rng = np.random.default_rng(0)
    left = grown(rng.normal(size=(2, 60)), rng.normal(size=(2, 60)), 3, rng).residual
    W = rng.normal(size=(4, 3))
    changes = [
        merit(W + h, left, 0.3, 0.2)[0] - merit(W - h, left, 0.3, 0.2)[0] for h in 1e-6 * np.eye(3)
    ]
    np.testing.assert_allclose(merit(W, left, 0.3, 0.2)[1], np.transpose(changes) / 2e-6, atol=1e-6)


@pytest.mark.parametrize("cases", [400, 9_000])
def test_one_unit_finds_a_target_that_is_one_unit(cases):
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, cases))
    table = {"a": 1000 + a, "b": b / 1000, "y": 7 + 3 * np.tanh(2 * a - b + 0.5)}
    model = neurosheet.fit(table, network="incremental", max_neurons=1, scaling="none")
    assert model.report["test"]["r2"] > 0.999


def test_the_log_shows_the_error_of_the_model_as_the_user_scaled_it():
    table = curve(80) | {"z": curve(80)["a"] ** 2}
    result = result_of(table, targets=["y", "z"], max_neurons=6, test_share=0, scaling="none")
    misses = result.model.predict(table) - np.column_stack([table["y"], table["z"]])
    assert errors_of(result)[-1] == pytest.approx(np.mean(misses**2))


def test_max_neurons_is_reached_with_a_row_of_log_for_each(tmp_path):
    config = {"Network": "incremental", "Max neurons": 30, "Log every": 7}
    book = make_book(tmp_path / "b.xlsx", curve(150, noise=12), config)
    report, log = run_json("train", book), records(book, "Log")[:30]
    assert (report["stop_reason"], report["neurons"]) == ("epochs", 30)
    assert [row["Epoch"] for row in log] == list(range(1, 31))
    assert all(row["Validation error"] > 0 for row in log)
    summary = text_of(book, "Summary")
    assert "It ran all 30 neurons." in summary
    assert "Lower Max neurons" in summary
    assert "epoch" not in summary.casefold()


@pytest.mark.parametrize("own", [{}, {"max_neurons": 60, "validation_share": 0.2}])
def test_held_out_rows_end_the_growth_and_the_best_size_is_kept(own):
    result = result_of(curve(200, noise=4), **own)
    history = result.fitted.history
    assert history.reason == "validation"
    assert result.fitted.figures["neurons"] == history.kept.epoch < history.epochs
    assert history.kept.validation_error < 1.002 * min(r.validation_error for r in history.log)
    assert "stopped improving" in verdict_of(result).details["Training"]
    new = curve(2_000, seed=1, noise=4)
    low, high = result.model.interval(new)
    assert 0.8 < np.mean((low <= new["y"]) & (new["y"] <= high)) < 0.97


def test_growth_ends_at_the_first_unit_that_meets_the_error_goal():
    result = result_of(curve(100), error_goal=1e-4)
    assert errors_of(result)[-1] <= 1e-4 < errors_of(result)[-2]
    assert "reached the Error goal" in verdict_of(result).details["Training"]


def test_stop_keeps_the_units_so_far():
    class Impatient(Observer):
        units = 0

        def progress(self, reading, epochs):
            self.units = max(self.units, reading.epoch)

        def wants_stop(self):
            return self.units >= 3

    result = result_of(curve(100), Impatient(), max_neurons=50)
    assert (result.stop_reason, result.fitted.figures["neurons"]) == ("interrupted", 3)
    assert "after 3 neurons: you interrupted it" in verdict_of(result).details["Training"]


def test_xor_is_learned_and_needs_no_more_units_than_rows():
    table = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]}
    result = result_of(table, max_neurons=50)
    assert result.model.predict(table).tolist() == table["y"]
    assert result.fitted.history.epochs <= 3
    assert "no step could lower" in verdict_of(result).details["Training"]


def test_probabilities_are_about_as_sure_as_they_are_right():
    model, new = neurosheet.fit(patients(400), network="incremental"), patients(3_000, seed=1)
    right = np.mean(model.predict(new) == new["outcome"])
    assert right > 0.87
    assert model.probabilities(new).max(axis=1).mean() == pytest.approx(right, abs=0.04)


def test_it_grows_on_from_the_weights_and_leaves_the_old_units_alone():
    first = result_of(table := curve(90), max_neurons=3)
    second = result_of(table, start=first.model, start_from="weights", max_neurons=6)
    old, new = (each.model.members[0].network.matrices[0][0] for each in (first, second))
    np.testing.assert_allclose(new[:3], old, atol=1e-12)
    assert [reading.epoch for reading in second.fitted.history.log] == [3, 4, 5, 6]
    assert errors_of(second)[0] == pytest.approx(errors_of(first)[-1])


def test_growing_on_needs_room(tmp_path):
    book = make_book(tmp_path / "b.xlsx", config={"Network": "incremental", "Max neurons": 2})
    run_json("train", book)
    before = read(book, "Weights")
    assert "Raise Max neurons" in run_json("train", book, "--set", "Start from=weights")["error"]
    assert read(book, "Weights") == before


def test_too_many_weights_are_refused():
    table = dict(enumerate(np.random.default_rng(0).normal(size=(2_100, 6))))
    with pytest.raises(NeurosheetError, match=r"Max neurons is 1,000; .* the limit is 9"):
        result_of({f"x{n}": column for n, column in table.items()}, max_neurons=1_000)
