"""Time series through `fit` and `predict`."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

import neurosheet
from neurosheet.data.series.settings import DELAYS, delays_text
from neurosheet.engine.activations import Gaussian, Linear, Tanh
from neurosheet.engine.cases import Cases
from neurosheet.engine.feedback import Loop
from neurosheet.engine.free_run import FreeRun, as_runs
from neurosheet.engine.network import Layer, Layout, Network

pytestmark = pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")

LINEAR = {"hidden_layers": "none"}
NETWORKS = [
    {},
    LINEAR,
    {"hidden_layers": 4},
    *({"network": n} for n in ("adaline", "rbf", "incremental")),
]


def plant(rows=120, noise=0.01, seed=0):
    rng = np.random.default_rng(seed)
    u = rng.normal(size=rows)
    return {"u": u, "y": lfilter([0, 0.5], [1, -0.7], u) + rng.normal(0, noise, rows)}


def blank_from(table, row):
    return table | {"y": np.where(np.arange(len(table["y"])) < row, table["y"], np.nan)}


def months(count):
    return [datetime.date(2000 + n // 12, n % 12 + 1, 1) for n in range(count)]


@pytest.fixture(scope="module")
def model():
    return neurosheet.fit(plant(), delays="0-1", feedback_delays=2, hidden_layers=3)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (3, (1, 2, 3)),
        (3.0, (1, 2, 3)),
        ("0", (0,)),
        ([12], (12,)),
        (range(2), (0, 1)),
        ("0 to 2; 12", (0, 1, 2, 12)),
    ],
)
def test_delays_as_typed_and_as_written_back(typed, meant):
    assert DELAYS.reader.parse(typed) == meant == DELAYS.reader.parse(delays_text(meant))


def test_the_linear_neuron_with_delays_0_and_1():
    p = np.random.default_rng(0).normal(size=40)
    table = {"p": p, "a": lfilter([1, 2], 1, p)}
    model = neurosheet.fit(table, network="adaline", delays=[0, 1], bias="no", scaling="none")
    np.testing.assert_allclose(model.predict({"p": [0, 1, 2, 3, 4]})[1:], [1, 4, 7, 10], atol=1e-6)


@pytest.mark.parametrize("by_distance", [False, True])
def test_the_free_run_gradient_matches_finite_differences(by_distance):
    rng = np.random.default_rng(0)
    middle = Layer(3, Gaussian() if by_distance else Tanh(), (1,), by_distance=by_distance)
    layout = Layout(4, (Layer(2, Linear(), (0,)), middle, Layer(2, Linear(), (2, 0))))
    frozen = np.arange(layout.length)[None] < (19 if by_distance else 3)
    network = Network(layout, rng.normal(0, 0.4, (2, layout.length)), frozen)
    ends = np.array([9, 9, 0.1])
    loop = Loop(
        np.array([2, 3, 4]),
        np.array([0, 0, 1]),
        np.array([1, 3, 2]),
        *rng.normal(0, 0.7, (2, 3)),
        -ends,
        ends,
    )
    steps = Cases.of(rng.normal(size=(20, 4)), rng.normal(size=(20, 2)))
    runs = as_runs(steps, np.arange(7) + np.array([[0], [5], [11]]), rng.random((2, 3, 7)) < 0.8)
    objective = FreeRun(network, loop)
    gradient, w = objective.gradient_and_curvature(runs)[0], objective.network.weights
    for n in range(w.shape[1]):
        w[:, n] += 1e-6
        above = objective.error(runs)
        w[:, n] -= 2e-6
        np.testing.assert_allclose(
            (above - objective.error(runs)) / 2e-6, gradient[:, n], atol=1e-6
        )
        w[:, n] += 1e-6


@given(st.integers(5, 50), st.integers(1, 59), st.sampled_from(["u", "y"]), st.floats(-9, 9))
def test_changing_a_future_value_cannot_change_an_earlier_forecast(
    model, known, row, column, value
):
    table = blank_from(plant(60, seed=1), known)
    changed = table | {column: np.where(np.arange(60) == row, value, table[column])}
    earlier = slice(row + (column == "y"))
    assert model.predict(changed)[earlier].tolist() == model.predict(table)[earlier].tolist()


def test_each_forecast_is_fed_by_those_before_it(model):
    table = blank_from(plant(30, seed=2), 20)
    at_once = model.predict(table)
    for row in range(20, 30):
        table["y"][row] = model.predict(table)[row]
    np.testing.assert_allclose(table["y"][20:], at_once[20:], atol=1e-12)
    with pytest.raises(neurosheet.NeurosheetError, match="Begin with 2 rows"):
        model.predict({"u": [1, 2, 3]})


@pytest.mark.parametrize("settings", NETWORKS, ids=str)
def test_test_rows_and_future_rows_do_not_shape_the_model(settings):
    table = plant(70)
    other = {
        name: np.append(v[:56], [*(v[56:] * 5 + 3), np.nan if name == "y" else 9])
        for name, v in table.items()
    }
    settings = {"delays": "auto", "feedback_delays": "auto", **settings}
    first, second = (neurosheet.fit(each, **settings) for each in (table, other))
    assert first.fingerprint == second.fingerprint
    assert first.report["free_run"]["rmse"] < 0.3 * first.report["free_run"]["naive"]


@pytest.mark.parametrize("settings", NETWORKS, ids=str)
def test_a_trend_does_not_flatten(settings):
    t = np.arange(130)
    y = 50 + 2 * t + 8 * np.sin(t * np.pi / 2) + np.random.default_rng(0).normal(0, 0.3, 130)
    model = neurosheet.fit({"y": y[:100]}, feedback_delays=5, **settings)
    np.testing.assert_allclose(model.predict(blank_from({"y": y}, 100))[100:], y[100:], atol=8)


def test_training_on_the_free_run_sees_through_noisy_measurements():
    table = plant(500, noise=0.5)
    truth, errors = plant(300, noise=0, seed=1), []
    for horizon in (1, "auto"):
        model = neurosheet.fit(table, delays=1, feedback_delays=1, horizon=horizon, **LINEAR)
        errors.append(np.std(model.predict(blank_from(truth, 1)) - truth["y"]))
    assert errors[1] < errors[0] / 2


def test_auto_learns_a_tank_that_overflows():
    def record(seed, steps):
        rng = np.random.default_rng(seed)
        u, y = np.repeat(rng.uniform(0.4, 1.6, steps // 10), 10), np.ones(steps)
        for t in range(1, steps):
            y[t] = min(y[t - 1] + 0.3 * (u[t - 1] - np.sqrt(y[t - 1])), 1.4)
        return {"u": u, "y": y + rng.normal(0, 0.01, steps)}

    def free_run_error(**settings):
        model = neurosheet.fit(record(0, 300), delays=1, feedback_delays=1, **settings)
        return np.std(model.predict(blank_from(other, 1)) - other["y"])

    other = record(1, 300)
    assert free_run_error() < free_run_error(hidden_layers="none") / 2


def test_auto_learns_the_next_step_of_a_chaotic_series():
    y = [0.3]
    for _ in range(199):
        y.append(3.9 * y[-1] * (1 - y[-1]))
    model = neurosheet.fit({"y": y}, feedback_delays="auto")
    assert model.report["test"]["rmse"] < np.std(y) / 10


@pytest.mark.parametrize("seed", range(4))
def test_auto_keeps_a_linear_model_for_a_short_random_walk(seed):
    y = np.random.default_rng(seed).normal(size=90).cumsum()
    (member,) = neurosheet.fit({"y": y}, feedback_delays=2).members
    assert len(member.network.matrices) == 1


def test_auto_finds_a_late_input_and_a_season():
    rng = np.random.default_rng(0)
    u = rng.normal(size=400)
    y = lfilter([0] * 7 + [1], [1, *[0] * 29, -0.8], u) + rng.normal(0, 0.05, 400)
    model = neurosheet.fit({"u": u, "y": y}, delays="auto", feedback_delays="auto", **LINEAR)
    assert {"u(t-7)", "y(t-30)"} <= set(model.inputs) and len(model.inputs) < 8


def test_intervals_widen_and_hold():
    def series(seed, rows):
        return lfilter([1], [1, -0.9], np.random.default_rng(seed).normal(size=rows))

    model, inside = neurosheet.fit({"y": series(0, 1500)}, feedback_delays=1, **LINEAR), []
    for seed in range(1, 60):
        y = series(seed, 70)
        low, high = model.interval(blank_from({"y": y}, 40))
        inside.append((low < y)[40:] & (y < high)[40:])
    assert (high - low)[-1] > 1.8 * (high - low)[40]
    assert 0.85 < np.mean(inside) < 0.97


CLOCKS = {
    "months": months(60),
    "month ends": pd.date_range("2001-01-31", periods=60, freq="ME"),
    "weekdays": pd.bdate_range("2001-01-03", periods=60),
    "hours": pd.date_range("2001-01-03", periods=60, freq="h"),
    "years": np.arange(1900, 1960),
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_unsorted_repeated_and_missing_periods(clock):
    table = pd.DataFrame({"time": CLOCKS[clock], **plant(60, noise=0)})
    settings = {"delays": 1, "feedback_delays": 1, **LINEAR}
    clean = neurosheet.fit(table, **settings)
    assert {check["kind"] for check in clean.report["checks"]} == {"time-axis", "no-past"}
    untidy = pd.concat([table, table[7:9]]).sample(frac=1, random_state=0)
    assert neurosheet.fit(untidy, **settings).fingerprint == clean.fingerprint
    np.testing.assert_allclose(clean.predict(untidy), clean.predict(table)[untidy.index])
    gappy = neurosheet.fit(table.drop([20, 21, 33]), **settings).report
    assert gappy["train"]["rmse"] < 1e-5 and gappy["rows"]["used"] == 54
    assert any("3 periods are missing" in check["message"] for check in gappy["checks"])
    with pytest.raises(neurosheet.NeurosheetError, match=r"A62: This \"time\" is also at A2"):
        neurosheet.fit(pd.concat([table, table[:1].assign(y=9)]), **settings)


def test_several_targets_categories_and_folds():
    table = plant() | {
        "mode": np.resize(["a", "b", "b", "c"], 120),
        "z": lfilter([0, 1], [1, 0.5], plant()["u"]),
    }
    model = neurosheet.fit(
        table, targets=["y", "z"], delays=1, feedback_delays=1, folds=2, **LINEAR
    )
    assert model.predict(blank_from(table, 60)).shape == (120, 2)
    assert model.report["cross_validated"]["by_target"]["y"]["rmse"] < 0.03


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        (plant(), {"split": "random"}, "future would leak"),
        (plant(), {"network": "lvq"}, "takes no delays"),
        (plant(), {"feedback_delays": "0-2"}, "Leave out the 0"),
        (plant(), {"delays": 500}, "reach back 500 steps"),
        ({"y": plant()["y"]}, {"feedback_delays": "none"}, "set Feedback delays instead"),
        (plant() | {"y": ["up", "down"] * 60}, {}, "Only numbers can be fed back"),
        ({"t": [*range(50), 50.5, *range(51, 120)], **plant()}, {}, "A52: .* falls between"),
    ],
)
def test_refusals(table, settings, words):
    with pytest.raises(neurosheet.NeurosheetError, match=words):
        neurosheet.fit(table, **{"delays": 1, "feedback_delays": 1} | settings)
