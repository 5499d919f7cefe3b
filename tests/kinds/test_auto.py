"""`auto`, and the methods as the settings choose them."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Ridge

import neurosheet
from neurosheet import NeurosheetError
from neurosheet.actions.job import prepare_job
from neurosheet.core.setting import settings_from
from neurosheet.data.reading import table_from_python
from neurosheet.engine.activations import Linear, Sigmoid, Softmax
from neurosheet.engine.linear import LinearSolver
from neurosheet.engine.methods import METHODS
from neurosheet.engine.training import Observer
from neurosheet.kinds.multilayer.auto.detail import has_missed_detail
from neurosheet.kinds.settings import SETTINGS
from neurosheet.model.blending import best_sharpness, choose_shares
from tests.benchmarks.tools import generated
from tests.books import checks_of, curve, job_for, make_book, patients, records, text_of


def layouts(model):
    return [member.network.layout for member in model.members]


def gone_on(model, table, **own):
    settings = settings_from(SETTINGS, start_from="weights", **own)
    job = prepare_job(settings, [], lambda: table_from_python(table), lambda: model)
    return job.run(Observer())


def test_comes_close_to_the_noise_and_is_stored_whole(tmp_path):
    book = make_book(tmp_path / "a.xlsx", generated(400, 8), {})
    model, fresh = neurosheet.train(book), generated(1000, 8, seed=1)
    assert (
        metrics.root_mean_squared_error(fresh["y"], model.predict(fresh)) < 1.35
    )  # The noise is 1.
    assert np.array_equal(neurosheet.load(book).predict(fresh), model.predict(fresh))
    assert sum(member.share for member in model.members) == pytest.approx(1)
    for words in ("What was tried", "Linear model", "It was chosen because"):
        assert words in text_of(book, "Summary")
    assert [row["Epoch"] for row in records(book, "Log")][:3] == [5, 10, 15]


@pytest.mark.filterwarnings("ignore:.*may leak")
def test_ramps_find_a_threshold_and_survive_going_on(tmp_path):
    x = np.random.default_rng(0).lognormal(size=(3, 500))
    y = np.where((x[0] > 0.3) & (x[0] < 0.7), "in", "out")
    table = {"a": x[0], "b": x[1], "c": x[2], "y": y}
    book = make_book(tmp_path / "a.xlsx", table, {})
    model, loaded = neurosheet.train(book), neurosheet.load(book)
    assert model.encoding.ramps
    assert loaded.encoding == model.encoding
    assert model.report["test"]["accuracy"] > 0.93
    resumed = gone_on(loaded, table, epochs=3)
    assert layouts(resumed.model) == layouts(model)
    assert resumed.scores["test"][0]["accuracy"] > 0.9


def test_going_on_keeps_a_committee_calibrated():
    def cases(count, seed):
        table = generated(count, 6, seed)
        return table | {"y": np.where(table["y"] > 14, "high", "low")}

    table, fresh = cases(400, 0), cases(2000, 1)
    first = neurosheet.fit(table)
    resumed = gone_on(first, table, epochs=300).model
    before, after = (metrics.log_loss(fresh["y"], m.probabilities(fresh)) for m in (first, resumed))
    assert resumed.encoding.sharpness == first.encoding.sharpness != 1
    assert after < 1.1 * before


def coil(count, seed):
    rng = np.random.default_rng(seed)
    out, arm = rng.uniform(0.1, 1, count), rng.integers(0, 2, count)
    angle = 22 * out + np.pi * arm
    return {"a": out * np.cos(angle), "b": out * np.sin(angle), "y": np.where(arm, "on", "off")}


def wave(count, seed):
    rng = np.random.default_rng(seed)
    a = rng.uniform(size=count)
    return {"a": a, "y": np.sin(70 * a) + rng.normal(0, 0.1, count)}


@pytest.mark.parametrize(("make", "score"), [(coil, "accuracy"), (wave, "r2")])
def test_fine_detail_is_found_and_fits_the_room_that_was_rehearsed(make, score):
    job = job_for(make(300, 0))
    result, room = job.run(Observer()), job.plan.largest_outcome()
    assert result.scores["test"][0][score] > 0.88
    assert gone_on(result.model, make(300, 0), epochs=50).scores["test"][0][score] > 0.88
    assert len(result.fitted.history.log) <= len(room.history.log)
    assert result.model.weight_count <= room.model.weight_count


def test_only_neighbours_that_err_alike_count_as_missed_detail():
    rng, alone = np.random.default_rng(0), np.arange(400)
    x, noise = rng.uniform(size=(2, 400, 1))
    pattern = np.sin(70 * x)
    assert has_missed_detail(x, pattern, 0 * x, alone)
    assert not has_missed_detail(x, pattern, 0.9 * pattern, alone)
    assert not has_missed_detail(x, noise, 0 * x + 0.5, alone)
    copies = alone // 2
    assert not has_missed_detail(x[copies], noise[copies], 0 * x + 0.5, copies)


@pytest.mark.parametrize("make", [curve, patients])
def test_the_linear_trial_serves_the_verdict_unless_a_setting_shaped_it(make):
    result = job_for(make(), hidden_layers="none").run(Observer())
    assert result.fitted.linear.model.fingerprint == result.fit_linear()[1].model.fingerprint
    assert job_for(make(), hidden_layers="none", weight_decay=1).plan.fit(Observer()).linear is None


def test_a_straight_line_gets_the_linear_model(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(4, 300))
    table = dict(zip("abcd", x, strict=True)) | {"y": [3, -2, 1, 0] @ x + rng.normal(size=300)}
    book = make_book(tmp_path / "a.xlsx", table, {})
    assert neurosheet.train(book).weight_count == 5
    assert len(records(book, "Log")) == 1


def test_probabilities_are_calibrated_and_classes_are_not_rebalanced():
    def cases(count, seed):
        rng = np.random.default_rng(seed)
        a, b = rng.normal(size=(2, count))
        chance = 1 / (1 + np.exp(3 - a**2 - b))
        return {"a": a, "b": b, "y": (rng.uniform(size=count) < chance).astype(int)}, chance

    fresh, chance = cases(4000, 1)
    said = neurosheet.fit(cases(1500, 0)[0], test_share=0).probabilities(fresh)[:, 1]
    assert said.mean() == pytest.approx(chance.mean(), abs=0.025)
    assert np.abs(said - chance).mean() < 0.04


@pytest.mark.parametrize(("rows", "inputs"), [(30, 5), (300, 30), (200, 400), (20_000, 20)])
def test_the_model_stays_the_size_of_a_spreadsheet(rows, inputs):
    assert job_for(generated(rows, inputs)).plan.largest_outcome().model.weight_count <= 30_000


@pytest.mark.parametrize(
    ("settings", "holds"),
    [
        (
            {"hidden_layers": [3, 2]},
            lambda m, _: [each.sizes for each in layouts(m)] == [(2, 3, 2, 1)],
        ),
        ({"hidden_layers": "none"}, lambda m, _: m.weight_count == 3),
        ({"committee": 1, "epochs": 20}, lambda m, _: len(m.members) == 1),
        ({"committee": 7, "epochs": 20}, lambda m, _: len(m.members) == 7),
        ({"epochs": 12}, lambda m, _: m.report["epochs"] == 12),
        (
            {"activations": "sigmoid", "epochs": 20},
            lambda m, _: {each.layers[0].activation for each in layouts(m)} == {Sigmoid()},
        ),
        (
            {"bias": "no", "epochs": 20},
            lambda m, _: not any(w[..., 0].any() for x in m.members for w in x.network.matrices),
        ),
        (
            {"learning_rate": 0.05, "epochs": 20},
            lambda _, plan: (
                {c.recipe.options.learning_rate for c in plan.candidates} == {0.05}
                and all("learning_rate" in c.recipe.method.uses for c in plan.candidates)
            ),
        ),
        (
            {"validation_share": 0.25, "epochs": 20},
            lambda m, plan: plan.is_validation.sum() == 15 and m.report["validation"],
        ),
    ],
)
def test_what_the_user_set_is_obeyed(settings, holds):
    assert holds(neurosheet.fit(curve(), **settings), job_for(curve(), **settings).plan)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("layers", [4, "auto"])
def test_every_method_learns_numbers_and_classes(method, layers):
    settings = {"method": method, "hidden_layers": layers, "epochs": 100, "validation_share": 0.2}
    assert neurosheet.fit(curve(100), **settings).report["test"]["r2"] > 0.7
    assert neurosheet.fit(patients(150), **settings).report["train"]["accuracy"] > 0.8


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (
            {"method": "levenberg-marquardt", "loss": "cross-entropy"},
            "squared error.*Set Method to",
        ),
        ({"method": "levenberg-marquardt", "hidden_layers": [60, 60]}, "2,000 weights"),
        ({"method": "lm", "hidden_layers": 200, "committee": 100}, "so large a Committee"),
        ({"method": "annealing", "hidden_layers": [60, 60]}, "1,000 weights"),
        ({"method": "adam", "weight_decay": "bayesian"}, "cannot estimate"),
    ],
)
def test_a_method_that_does_not_suit_says_so_before_training(settings, words):
    with pytest.raises(NeurosheetError, match=words):
        job_for(patients(), **settings)


def test_a_setting_that_the_method_ignores_is_reported():
    model = neurosheet.fit(curve(), hidden_layers=2, method="l-bfgs", learning_rate=0.1, epochs=3)
    assert "Learning rate has no effect" in checks_of(model.report, "no-effect")[0]["message"]


def test_bayesian_regularization_keeps_a_large_network_from_fitting_the_noise():
    fresh, settings = curve(500, seed=1), {"hidden_layers": 20, "method": "lm", "epochs": 100}
    plain, bayesian = (
        np.std(
            neurosheet.fit(curve(noise=4), weight_decay=decay, **settings).predict(fresh)
            - fresh["y"]
        )
        for decay in (0, "bayesian")
    )
    assert bayesian < 3 < plain / 2


def test_the_error_goal_is_on_the_scale_of_the_log():
    table = curve()
    model = neurosheet.fit(
        table, hidden_layers=5, error_goal=1e-4, test_share=0, validation_share=0
    )
    scaled_error = np.mean(((model.predict(table) - table["y"]) / (np.ptp(table["y"]) / 2)) ** 2)
    assert model.report["stop_reason"] == "error goal"
    assert 1e-5 < scaled_error <= 1.01e-4


def test_stop_leaves_a_usable_model():
    class Impatient(Observer):
        asked = 0

        def wants_stop(self):
            self.asked += 1
            return self.asked > 10

    result = job_for(curve(200)).run(Impatient())
    assert result.stop_reason == "interrupted"
    assert result.scores["test"][0]["r2"] > 0.8


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("seed", range(3))
def test_xor_is_learned_with_nothing_set(task, seed):
    table = {"p": [0, 0, 1, 1], "q": [0, 1, 0, 1], "y": [0, 1, 1, 0]}
    assert neurosheet.fit(table, task=task, seed=seed).predict(table).round().tolist() == table["y"]


def test_the_linear_solver_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(90, 4)) @ rng.normal(size=(4, 4))
    x -= x.mean(axis=0)
    y, counts = x[:, :3] + rng.normal(size=(90, 3)), np.ones((2, 90))
    counts[1, :30] = 0
    ridge = LinearSolver(x, y, counts, Linear()).solve(0.05)
    logistic = LinearSolver(x, np.eye(3)[y.argmax(axis=1)], counts, Softmax()).solve(0.05)
    for member, own in enumerate(counts.astype(bool)):
        peer = Ridge(0.05 * own.sum()).fit(x[own], y[own])
        np.testing.assert_allclose(ridge[member], np.c_[peer.intercept_, peer.coef_], atol=1e-3)
        peer = LogisticRegression(C=1 / (0.05 * own.sum()), tol=1e-9).fit(
            x[own], y[own].argmax(axis=1)
        )
        np.testing.assert_allclose(logistic[member, :, 1:], peer.coef_, atol=2e-3)


def test_the_linear_solver_copes_with_rare_classes_and_no_decay():
    rng = np.random.default_rng(0)
    classes = np.minimum(rng.zipf(1.7, 2600), 60) - 1
    x = rng.normal(size=(60, 8))[classes] + rng.normal(size=(2600, 8))
    x -= x.mean(axis=0)
    solver, errors = LinearSolver(x, np.eye(60)[classes], np.ones((1, 2600)), Softmax()), []
    for decay in (1e-2, 1e-6, 1e-12):
        (W,) = solver.solve(decay)
        z = W[:, 0] + x @ W[:, 1:].T
        errors.append(np.mean(np.logaddexp.reduce(z, axis=1) - z[np.arange(2600), classes]))
    assert errors[0] > errors[1] > errors[2] - 1e-4


def test_shares_follow_the_errors_and_the_smaller_of_two_equals_is_kept():
    first, second = np.random.default_rng(0).normal(size=(2, 5000, 1))
    truth = np.zeros((5000, 1))
    assert choose_shares([first, 2 * second], truth, [9, 9]) == pytest.approx([0.8, 0.2], abs=0.02)
    assert choose_shares([first * 0.999, first], truth, [900, 9]).tolist() == [0, 1]


def test_timid_probabilities_are_sharpened():
    rng = np.random.default_rng(0)
    chances = rng.dirichlet([1, 1, 1], 3000)
    assert best_sharpness(np.sqrt(chances), rng.multinomial(1, chances)) == pytest.approx(
        2, rel=0.1
    )


def test_linear_activations_are_not_bent_by_ramps():
    model = neurosheet.fit(curve(), activations="linear", epochs=30)
    low, middle, high = model.predict({"a": [5, 5, 5], "b": [110, 150, 190]})
    assert middle == pytest.approx((low + high) / 2)


def test_auto_says_that_it_holds_rows_out_despite_a_validation_share_of_0():
    (finding,) = job_for(curve(), validation_share=0).plan.findings
    assert "Validation share has no effect" in finding.found


def test_one_model_on_validation_rows_is_not_said_to_use_folds():
    result = job_for(curve(), hidden_layers="none", validation_share=0.2).run(Observer())
    assert "on the validation rows" in result.fitted.description


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("activations", ["auto", "tanh, linear"])
def test_classes_learned_by_squared_error_are_calibrated_too(activations):
    settings = {"loss": "squared", "activations": activations, "committee": 1, "epochs": 3}
    assert neurosheet.fit(patients(300), **settings).encoding.sharpness > 1.1


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("unit", [1e-90, 1e90])
def test_shares_do_not_depend_on_the_unit(unit):
    truth, first, second = np.random.default_rng(0).normal(size=(3, 500, 1))
    answers = np.array([truth + 2 * first, truth + second])
    usual = choose_shares(answers, truth, [9, 9])
    assert choose_shares(answers * unit, truth * unit, [9, 9]) == pytest.approx(usual)
