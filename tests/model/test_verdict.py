"""The honest account: uncertainty, rivals, overfitting, no signal, intervals and trials."""

import pickle

import numpy as np
import pytest
from scipy.stats import binomtest, spearmanr
from sklearn.dummy import DummyRegressor
from sklearn.metrics import brier_score_loss, root_mean_squared_error

import neurosheet
from neurosheet import NeurosheetError
from neurosheet.engine.training import Observer
from neurosheet.model.scorecard import Scorecard
from neurosheet.model.trials import cross_validate
from neurosheet.sheets import log
from neurosheet.sheets.summary import verdict
from tests.benchmarks.tools import generated
from tests.books import checks_of, curve, job_for, make_book, patients, records, run_json


def result_of(table, **settings):
    return job_for(table, **settings).run(Observer())


def test_the_range_of_an_accuracy_is_wilsons():
    actual, said = np.zeros(40), np.repeat([[0.7, 0.3], [0.4, 0.6]], [34, 6], axis=0)
    scorecard = Scorecard(actual, said, np.arange(40))
    expected = binomtest(34, 40).proportion_ci(method="wilson")
    assert scorecard.headline_range() == pytest.approx(tuple(expected), abs=1e-4)
    assert scorecard.losses.mean() == pytest.approx(2 * brier_score_loss(actual, said[:, 1]))


def test_the_range_of_an_rmse_holds_the_truth_and_is_not_narrowed_by_copies():
    errors = np.random.default_rng(0).normal(size=(500, 60))
    ranges = np.array(
        [Scorecard(np.zeros(60), each, np.arange(60)).headline_range() for each in errors]
    )
    assert 0.92 < np.mean((ranges[:, 0] < 1) & (ranges[:, 1] > 1)) < 0.98
    copied = Scorecard(np.zeros(300), np.tile(errors[0], 5), np.tile(np.arange(60), 5))
    assert copied.headline_range() == pytest.approx(ranges[0])


def test_the_margin_is_the_conformal_rank():
    def margin(cases):
        return Scorecard(np.zeros(cases), -np.arange(1.0, cases + 1), np.arange(cases)).margin()

    assert [margin(8), margin(9), margin(19), margin(100)] == [None, 9, 18, 91]


@pytest.mark.parametrize(
    "settings", [{}, {"hidden_layers": 6, "epochs": 100}], ids=["auto", "given"]
)
def test_intervals_cover_about_nine_in_ten(settings):
    model, fresh = neurosheet.fit(generated(700, 6), **settings), generated(3000, 6, seed=1)
    low, high = model.interval(fresh)
    assert 0.84 < np.mean((low <= fresh["y"]) & (fresh["y"] <= high)) < 0.96


def test_no_interval_is_made_up():
    with pytest.raises(NeurosheetError, match="no intervals"):
        neurosheet.fit(curve(), hidden_layers=2, epochs=5, test_share=0).interval(curve())
    with pytest.raises(NeurosheetError, match="probabilities"):
        neurosheet.fit(patients(), hidden_layers=2, epochs=5).interval(patients())


def test_cases_outside_training_are_flagged(tmp_path):
    new = [["age", "dose", "ward"], [50, 2, "east"], [140, 2, "west"], [None, -3, None]]
    book = make_book(tmp_path / "a.xlsx", patients(), Predict=new)
    with pytest.warns(neurosheet.NeurosheetWarning):
        flags = neurosheet.train(book).out_of_range(new[1:])
    assert flags.tolist() == [False, True, True]
    shown = [
        case["Outside training"] for case in records(book, "Predictions") if case["Role"] == "new"
    ]
    assert shown == [None, "age, ward", "dose"]


@pytest.mark.parametrize(
    "settings", [{}, {"hidden_layers": 6, "epochs": 100}], ids=["auto", "given"]
)
@pytest.mark.parametrize("make", [curve, patients])
def test_a_shuffled_target_is_called_no_signal(make, settings):
    table = make(200)
    assert not checks_of(neurosheet.fit(table, **settings).report, "no-signal")
    np.random.default_rng(0).shuffle(list(table.values())[-1])
    assert verdict(result_of(table, **settings)).lead.startswith("No signal")


def test_rivals_are_scored_on_the_same_test_rows():
    table = generated(500, 5)
    result = result_of(table, hidden_layers=10)
    is_test, x = result.study.is_test, np.zeros((500, 1))
    guess = DummyRegressor().fit(x[~is_test], table["y"][~is_test]).predict(x[is_test])
    (judgement,) = result.judgements
    assert judgement.guessing.headline == pytest.approx(
        root_mean_squared_error(table["y"][is_test], guess)
    )
    assert "does better than a linear model" in verdict(result).details["Simpler models"]
    table["y"] = table["x1"] + table["x2"] + np.random.default_rng(0).normal(0, 0.2, 500)
    details = verdict(result_of(table, hidden_layers=10)).details
    assert "no better than a linear model" in details["Simpler models"]


def test_overfitting_is_said_and_marked():
    result = result_of(generated(150, 10), hidden_layers=30, epochs=600, method="l-bfgs")
    history = result.fitted.history
    epoch = min(history.log, key=lambda reading: reading.validation_error).epoch
    assert "overfitted" in verdict(result).lead
    assert log.error_chart("Log", history).series[-1].name == f"Overfits after epoch {epoch}"


def test_cross_validation_answers_each_row_once_from_a_model_that_never_saw_it():
    job = job_for(curve(), hidden_layers=3, folds=4)
    seen = []

    def fit(training, settings):
        seen.append(set(training.targets[0].values))
        return job_for(curve(), hidden_layers=3, epochs=1).plan.fit(Observer())

    (scorecard,) = cross_validate(job.study, job.settings, fit, Observer())
    assert sorted(scorecard.actual) == sorted(curve()["y"])
    assert not any(seen[n // 15] & {y} for n, y in enumerate(scorecard.actual))


def test_folds_add_a_score_and_change_nothing_else(tmp_path):
    book = make_book(tmp_path / "a.xlsx")
    plain, with_folds = run_json("train", book), run_json("train", book, "--set", "Folds=3")
    assert (plain["cross_validated"], with_folds["test"]) == (None, plain["test"])
    assert with_folds["cross_validated"]["r2"] > 0.5
    refusal = run_json("train", book, "--set", "Folds=3", "--set", "Start from=weights")
    assert "Start from to random" in refusal["error"]


def test_the_learning_curve_shows_what_more_rows_and_a_bend_are_worth():
    curve_ = result_of(
        generated(400, 5), hidden_layers=8, learning_curve="tanh, linear"
    ).learning_curve
    assert [point[:2] for point in curve_["tanh"]] == [
        (0.1, 32),
        (0.25, 80),
        (0.5, 160),
        (0.75, 240),
        (1, 320),
    ]
    assert curve_["tanh"][-1][2] < 0.7 * min(curve_["tanh"][0][2], curve_["linear"][-1][2])


def test_a_pickled_model_holds_no_rows():
    table = curve(2000)
    model = neurosheet.fit(table, hidden_layers=2, epochs=2)
    stored = pickle.dumps(model)
    assert table["y"][1000].tobytes() not in stored
    assert pickle.loads(stored).report == model.report


def test_a_heavy_tail_does_not_hide_a_signal():
    table = curve(100)
    table["y"] = np.exp(table["a"] + np.random.default_rng(0).normal(0, 2, 100))
    assert not result_of(table, hidden_layers="none").judgements[0].has_no_signal


def test_the_order_of_answers_is_judged_by_spearmans_correlation():
    actual, noise = np.random.default_rng(0).integers(0, 6, (2, 50)).astype(float)
    agreement = Scorecard(actual, actual + noise, np.arange(50)).order_agreement()
    assert agreement == pytest.approx(7 * spearmanr(actual, actual + noise).statistic)


def test_a_wrong_class_or_two_is_not_called_overfitting():
    result = result_of(patients(50), momentum=0.5)
    assert result.scores["test"][0]["accuracy"] >= 0.8
    assert not verdict(result).is_warning


def test_a_rehearsal_leaves_room_for_a_finding_of_no_signal():
    table = curve(200)
    np.random.default_rng(0).shuffle(table["y"])
    job = job_for(table, epochs=10)
    real = job.run(Observer()).findings
    assert real[0].kind == "no-signal"
    assert len(job.rehearse().findings) == len(real)


def test_two_test_rows_do_not_prove_overfitting():
    assert not verdict(result_of(curve(8), method="lm", epochs=4, test_share=0.25)).is_warning


def test_a_line_that_the_learning_curve_lacks_is_named():
    settings = {"hidden_layers": 3, "learning_rate": 0.3, "epochs": 20}
    result = result_of(curve(), learning_curve="sigmoid, linear(1000)", **settings)
    assert list(result.learning_curve) == ["sigmoid"]
    assert "The learning curve lacks linear(1000" in verdict(result).details["How sure"]
