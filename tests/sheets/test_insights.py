"""The Insights sheet: what it says, and that its room is known before training."""

import datetime
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import recall_score, roc_auc_score

from neurosheet.actions.interrupt import Interruptible
from neurosheet.hosts.xlsx.chart_content import values_in
from neurosheet.sheets.insights import insights_page
from tests.books import curve, patients
from tests.results import QUICK, job_for, trained

XOR = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]}
DAYS = [datetime.date(2024, 1, 1) + datetime.timedelta(n * 37 % 80) for n in range(80)]
RNG = np.random.default_rng(0)
SHAPES = {
    "two classes": (patients(), {}),
    "xor": (XOR, {}),
    "one input": (curve(), {"inputs": ["a"]}),
    "mixed targets": (patients(), {"targets": ["ward", "dose", "outcome"]}),
    "many classes": (curve(80) | {"y": [f"k{n % 16}" for n in range(80)]}, {}),
    "many categories": ({"k": [f"k{n % 16}" for n in range(80)]} | curve(80), {}),
    "date input": ({"day": DAYS} | curve(80), {"inputs": ["day", "a"]}),
    "date target": (patients() | {"day": DAYS}, {"targets": ["day"]}),
    "many inputs": ({f"x{n}": RNG.normal(size=60) for n in range(40)} | curve(), {}),
    "learning curve": (curve(20), {"learning_curve": "sigmoid, linear"}),
    "one test row": (curve(20), {"test_share": 0.05}),
}


def rows_on(page):
    return [
        list(row)
        for block in sorted(page.blocks, key=lambda block: block.top)
        for row in zip(*block.columns, strict=True)
    ]


def words_on(page):
    return " ".join(cell for row in rows_on(page) for cell in row if isinstance(cell, str))


def page_of(table, **keywords):
    return insights_page("Insights", trained(table, **keywords))


def cells_of(page):
    return sorted(
        (row, column)
        for area in (block.area for block in page.blocks)
        for row in range(area.top, area.bottom + 1)
        for column in range(area.left, area.right + 1)
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_table_gets_filled_charts_in_the_room_that_was_rehearsed(shape):
    table, keywords = SHAPES[shape]
    job = job_for(table, **QUICK, **keywords)
    page = insights_page("Insights", job.run(Interruptible()))
    cells = cells_of(page)
    assert cells == cells_of(insights_page("Insights", job.rehearse()))
    assert len(cells) == len(set(cells))
    assert "nan" not in words_on(page).split()
    assert len(page.charts) >= 2
    for chart in page.charts:
        assert chart.top < page.print_area.bottom
        for series in chart.series:
            assert np.isfinite(np.array(values_in(series.y, page), float)).any()


def test_it_names_what_matters_and_what_does_not():
    words = words_on(page_of({"noise": RNG.normal(size=200)} | curve(200), epochs=200))
    assert "relies most on a, then on b. The other input matters far less." in words
    assert "40 test rows" in words
    assert "Correlated inputs" in words


def test_a_model_of_noise_is_not_explained():
    words = words_on(page_of(curve(200) | {"y": np.random.default_rng(1).normal(size=200)}))
    assert "no better than guessing" in words
    assert "relies" not in words


def test_xor_needs_both_inputs_though_its_curves_are_flat():
    words = words_on(page_of(XOR, learning_rate=0.05, epochs=400))
    assert "about equally" in words
    assert "4 training rows" in words
    assert "Nothing was held out" in words
    assert "depends on the other inputs" in words


def test_the_scores_shown_are_those_of_the_positive_class_on_the_test_rows():
    table = patients(200)
    result = trained(table)
    page, is_test = insights_page("Insights", result), result.study.is_test
    is_ill = table["outcome"][is_test] == "ill"
    of_ill = result.model.probabilities(table)[is_test, result.model.classes.index("ill")]
    rows = {row[0]: row[1:] for row in reversed(rows_on(page))}
    assert '"ill" counts as positive' in words_on(page)
    assert rows["AUC"] == [pytest.approx(roc_auc_score(is_ill, of_ill))]
    assert rows[0.3][:2] == pytest.approx(recall_score(is_ill, of_ill >= 0.3, average=None)[::-1])
    assert rows["ill"][::2] == pytest.approx([is_ill.sum(), recall_score(is_ill, of_ill > 0.5)])


def test_a_class_that_the_test_rows_lack_gets_a_note():
    table = patients()
    table["outcome"][-20:] = "well"
    page = page_of(table, split="last rows")
    assert 'No test row is "ill", so there is no ROC curve' in words_on(page)
    assert 'No test row is "ill", so recall is blank' in words_on(page)
    assert not any("ROC" in chart.title for chart in page.charts)


@pytest.mark.parametrize(
    ("table", "scores", "sentences"),
    [
        (curve(), {"linear": (5, 5), "tanh": (2, 1)}, ["tanh does best", "may well help"]),
        (curve(), {"tanh": (1.01, 1)}, ["tanh gets an RMSE of 1.", "unlikely to help"]),
        (patients(), {"relu": (0.9, 0.9), "tanh": (0.5, 0.895)}, ["relu does", "tanh is about as"]),
        (patients(), {"tanh": (0.5, 13 / 16)}, ["81.3% right"]),  # as the table rounds it
    ],
)
def test_the_learning_curve_is_drawn_and_read_out(table, scores, sentences):
    curves = {name: [(0.5, 24, half), (1.0, 48, full)] for name, (half, full) in scores.items()}
    page = insights_page("Insights", replace(trained(table), learning_curve=curves))
    (chart,) = (chart for chart in page.charts if "learning curve" in chart.title)
    assert {series.name: tuple(values_in(series.y, page)) for series in chart.series} == scores
    assert values_in(chart.series[0].x, page) == [24, 48]
    assert all(sentence in words_on(page) for sentence in sentences)


def test_a_dip_in_the_learning_curve_is_no_promise():
    curves = {"tanh": [(0.1, 6, 0.75), (0.5, 32, 0.7), (1.0, 64, 0.75)]}
    page = insights_page("Insights", replace(trained(patients()), learning_curve=curves))
    assert "On 6 rows it gets 75.0% right, so more rows are unlikely" in words_on(page)
