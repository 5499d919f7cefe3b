import numpy as np
import openpyxl
import pytest

import neurosheet
from neurosheet.actions.book import open_book
from neurosheet.actions.check import read_job
from neurosheet.actions.new_cases import Waiting
from neurosheet.actions.pages import result_pages
from neurosheet.actions.train import _rehearsal
from neurosheet.engine.networks.competition import prototypes_of
from neurosheet.engine.training import Observer
from neurosheet.hosts.read_back.host import ReadBackHost
from tests.books import curve, find, make_book, patients, read, records, rows_of, run, text_of

BY_HAND = {"scaling": "none", "batch_size": 1, "epochs": 1, "start_from": "weights"}


def table_of(*rows):
    return dict(zip("abcd", np.array([list(row) for row in rows], float).T, strict=True))


def type_prototypes(path, rows):
    corner, book = find(path, "Weights", "Neuron"), openpyxl.load_workbook(path)
    for (row, column), value in np.ndenumerate(rows):
        book["Weights"].cell(corner.row + 1 + row, 3 + column, float(value))
    book.save(path)


def test_kohonen_known_answer(tmp_path):
    config = {"Network": "kohonen", "Map size": 2, "Radius": 0, "Scaling": "none"}
    path = make_book(tmp_path / "a.xlsx", table_of("1100", "0001", "1000", "0011"), config)
    neurosheet.train(path)
    type_prototypes(path, [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]])
    w = prototypes_of(neurosheet.train(path, learning_rate=0.6, **BY_HAND).members[0].network)
    np.testing.assert_allclose(w, [[0.032, 0.096, 0.68, 0.984], [0.968, 0.304, 0.112, 0.048]])


def test_lvq1_known_answer(tmp_path):
    table = table_of("0011", "1000", "0110") | {"class": [2, 1, 2]}
    path = make_book(tmp_path / "a.xlsx", table, {"Network": "lvq", "Scaling": "none"})
    neurosheet.train(path)
    type_prototypes(path, [[1, 1, 0, 0], [0, 0, 0, 1]])
    w = prototypes_of(neurosheet.train(path, learning_rate=0.1, **BY_HAND).members[0].network)
    np.testing.assert_allclose(w, [[1.1, 0.89, -0.1, 0], [0, 0, 0.1, 1]])


@pytest.mark.parametrize("kind", ["kohonen", "lvq", "rbf"])
def test_train_predict_load_and_export_agree(tmp_path, kind):
    new = patients(6, seed=1)
    path = make_book(tmp_path / "a.xlsx", patients(), {"Network": kind}, Predict=rows_of(new))
    answers = list(neurosheet.train(path).predict(new))
    assert run("predict", path).exit_code == 0
    header = "Unit" if kind == "kohonen" else "Predicted outcome"
    on_sheet = [row[header] for row in records(path, "Predictions") if row["Role"] == "new"]
    assert on_sheet == answers == list(neurosheet.load(path).predict(new))
    assert "copy of that row" in run("export", path).output


def test_the_map_shows_hits_and_prototypes_in_the_users_units(tmp_path):
    table = {"size": [100, 102, 104, 900, 904], "tint": ["red", "red", "red", "blue", "blue"]}
    path = make_book(tmp_path / "a.xlsx", table, {"Network": "kohonen", "Map size": 2, "Radius": 0})
    neurosheet.train(path)
    rows = read(path, "Insights")
    assert sorted(rows[find(path, "Insights", "Hit map").row + 1][:2]) == [2, 3]
    assert sorted(row[1:4] for row in rows[-2:]) == [
        [2, pytest.approx(902), "blue"],
        [3, pytest.approx(102), "red"],
    ]


def test_a_map_is_not_resumed_on_a_grid_that_is_only_guessed(tmp_path):
    path = make_book(tmp_path / "a.xlsx", curve(), {"Network": "kohonen", "Epochs": 2})
    neurosheet.train(path, map_size="3 x 2")
    with pytest.raises(neurosheet.NeurosheetError, match="Enter the Map size with which"):
        neurosheet.train(path, start_from="weights")
    neurosheet.train(path, start_from="weights", map_size="3 x 2")
    assert "3 × 2 units" in text_of(path, "Summary")


def test_unit_length_groups_by_direction():
    table = {"a": [1, 50, 0.1, 3], "b": [0.1, 4, 1, 60]}
    model = neurosheet.fit(table, network="kohonen", map_size=2, radius=0, scaling="unit length")
    first, second, third, fourth = model.predict(table)
    assert first == second != third == fourth


def test_lvq_knows_a_damaged_picture_from_one_case_a_class(tmp_path):
    pictures = np.random.default_rng(0).integers(2, size=(4, 36))
    pixels = [f"r{row}c{column}" for row in range(1, 7) for column in range(1, 7)]
    names = ["house", "boat", "computer", "table"]
    table = dict(zip(pixels, pictures.T, strict=True)) | {"Name": names}
    config = {"Network": "lvq", "Task": "classification", "Targets": "Name"}
    model = neurosheet.train(path := make_book(tmp_path / "a.xlsx", table, config))
    pictures[:, :3] ^= 1
    assert list(model.predict(dict(zip(pixels, pictures.T, strict=True)))) == names
    assert "As pictures" in text_of(path, "Insights")


def cells_of(page):
    areas = [block.area for block in page.blocks]
    return {
        (r, c)
        for a in areas
        for r in range(a.top, a.bottom + 1)
        for c in range(a.left, a.right + 1)
    }


@pytest.mark.parametrize(
    ("kind", "table"), [("kohonen", patients()), ("lvq", patients()), ("rbf", curve(noise=3))]
)
def test_the_rehearsal_covers_the_real_result(tmp_path, kind, table):
    book = open_book(make_book(tmp_path / "a.xlsx", table, {"Network": kind}))
    job, _ = read_job(book, [])
    real = result_pages(book, job.run(Observer()))
    for room, page in zip(_rehearsal(book, job, Waiting()), real, strict=True):
        if page.name != "Calculator":
            assert not cells_of(page) - cells_of(room), page.name


def test_the_report_leaves_out_the_tables_beside_the_page(tmp_path):
    book = make_book(tmp_path / "b.xlsx", patients(), {"Network": "lvq", "Prototypes": 2})
    neurosheet.train(book)
    printed = {block.columns[0][0] for block in ReadBackHost(book).page("Insights").blocks}
    assert "Prototypes" in printed
    assert "Chart's points" not in printed
    assert "Rows won" in text_of(book, "Insights")
