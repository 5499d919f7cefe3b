"""What Summary and Checks say, and what they leave out."""

import numpy as np
import openpyxl
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from neurosheet.sheets.summary import verdict
from tests.books import make_book, patients, read, records, run
from tests.results import trained


def test_a_model_that_never_finds_the_rare_class_is_not_praised():
    rng = np.random.default_rng(0)
    risk = rng.uniform(size=1000)
    outcome = np.where(rng.uniform(size=1000) < 0.4 * risk**2, "died", "survived")
    words = verdict(trained({"risk": risk, "outcome": outcome}, hidden_layers="none"))
    assert words.is_warning
    assert 'no better than always answering "survived". It finds 0 of ' in words.lead
    assert "a lower threshold" in words.lead


def test_the_cases_found_and_the_auc_agree_with_scikit_learn(tmp_path):
    run("train", book := make_book(tmp_path / "a.xlsx", patients(300)))
    test = [row for row in records(book, "Predictions") if row["Role"] == "test"]
    is_ill = np.array([row["Actual outcome"] == "ill" for row in test])
    errors = np.array([row["Error"] for row in test])
    probability = np.where(is_ill, 1 - errors, errors)
    _, alarms, missed, found = confusion_matrix(is_ill, probability > 0.5).ravel()
    rows = {row[0]: row for row in reversed(read(book, "Summary"))}
    (lead,) = (text for text in rows if "that it never saw" in str(text))
    assert f'finds {found} of {found + missed} cases of "ill", with {alarms} false alarm' in lead
    assert "no better" not in lead
    auc = rows["Test"][rows["Rows"].index("AUC")]
    assert auc == pytest.approx(roc_auc_score(is_ill, probability))


def test_hundreds_of_conflicts_are_all_listed_but_only_a_few_are_printed(tmp_path):
    table = {"a": np.r_[np.repeat(np.arange(30), 2), np.arange(30, 90)], "y": np.arange(120) % 7}
    run("train", book := make_book(tmp_path / "a.xlsx", table))
    kinds = [row["Check"] for row in records(book, "Checks")]
    printed = int(openpyxl.load_workbook(book)["Checks"].print_area.rpartition("$")[2]) - 1
    assert kinds.count("conflict") == 30 and kinds[:printed].count("conflict") == 10
    assert kinds[printed - 1] == "more"
    assert run("check", book).stdout.count("have the same inputs, but") == 10


def test_a_class_that_is_never_found_is_named():
    x = np.random.default_rng(0).uniform(size=400)
    y = np.where(np.arange(400) % 15, np.where(x > 0.5, "high", "low"), "odd")
    assert verdict(trained({"x": x, "y": y})).lead.endswith('It finds no case of "odd".')
