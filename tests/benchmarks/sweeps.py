"""A sweep on one worker and on two, beside scikit-learn's GridSearchCV over the same grid.

python -m tests.benchmarks.sweeps [ROWS]

Each is a whole process that reads a generated workbook, sets a fifth of its rows aside, and trains
each combination on five folds of the rest, with one BLAS thread a worker.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl

from tests.benchmarks.tools import ONE_THREAD, generated, timed, write_book

LAYERS, RATES, EPOCHS, BATCH_SIZE = [(8,), (32,), (32, 16)], [0.003, 0.01], 50, 32
CONFIG = {"Activations": "tanh", "Method": "adam", "Epochs": EPOCHS, "Batch size": BATCH_SIZE}
CONFIG |= {"Tolerance": 0, "Validation share": 0}  # so that both train on as many rows
GRID_SEARCH = f"""
import sys
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler

rows, _ = train_test_split(pd.read_excel(sys.argv[1], "Data").values, test_size=0.2, random_state=0)
network = MLPRegressor(
    activation="tanh", batch_size={BATCH_SIZE}, max_iter={EPOCHS}, n_iter_no_change={EPOCHS},
    random_state=0,
)
steps = Pipeline([("scale", MinMaxScaler((-1, 1))), ("network", network)])
search = GridSearchCV(
    TransformedTargetRegressor(steps, transformer=MinMaxScaler((-1, 1))),
    dict(
        regressor__network__hidden_layer_sizes={LAYERS},
        regressor__network__learning_rate_init={RATES},
    ),
    scoring="neg_root_mean_squared_error", cv=5, refit=False, n_jobs=int(sys.argv[2]),
)
print(-search.fit(rows[:, :-1], rows[:, -1]).best_score_)
"""


def make_book(path, rows):
    write_book(path, generated(rows, 10), CONFIG)
    book = openpyxl.load_workbook(path)
    sheet = book.create_sheet("Sweep")
    sheet.append(["Hidden layers", *(", ".join(map(str, sizes)) for sizes in LAYERS)])
    sheet.append(["Learning rate", *RATES])
    book.save(path)


def printed_by(*arguments):
    environment = os.environ | ONE_THREAD | {"PYTHONWARNINGS": "ignore"}
    command = [sys.executable, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=environment))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make_book(book := Path(folder, "book.xlsx"), int(sys.argv[1]) if sys.argv[1:] else 2_000)
        runs = []
        for jobs in (1, 2):
            theirs, their_error = timed(printed_by, "-c", GRID_SEARCH, book, jobs)
            sweep = ("-m", "neurosheet", "sweep", book, "--json", "--jobs", jobs)
            ours, report = timed(printed_by, *sweep)
            runs.append((ours, report["ranking"]))
            print(
                f"--jobs {jobs}: neurosheet {ours:.1f} s, best RMSE "
                f"{report['ranking'][0]['error']:.3f}; GridSearchCV {theirs:.1f} s, best RMSE "
                f"{their_error:.3f}; {theirs / ours:.1f}x",
                flush=True,
            )
    (alone, ranking), (shared, other) = runs
    print(
        f"Two workers {alone / shared:.2f}x; rankings {'agree' if ranking == other else 'DIFFER'}"
    )
