"""The time that each kind of network and each method takes, on small and large generated tables.

python -m tests.benchmarks.kinds [NETWORK or METHOD]...

`fit` and `predict` are the Python calls, on every row. The commands are whole processes on an .xlsx
file, with ten rows on Predict. A method trains 10 hidden neurons for 50 epochs.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np

import neurosheet
from neurosheet.engine.methods import METHODS
from tests.benchmarks.tools import generated, restart_on_one_thread, run_process, timed, write_book

NETWORKS = ("adaline", "perceptron", "hebb", "kohonen", "lvq", "rbf", "custom", "incremental")


def jobs():
    for rows in (100, 100_000):
        numbers = generated(rows, 9)
        classes = numbers | {"y": (numbers["y"] > np.median(numbers["y"])) * 1.0}
        for network in NETWORKS:
            yield classes if network in ("perceptron", "lvq") else numbers, {"network": network}
        yield numbers, {"network": "hebb", "targets": "y"}
        for method in METHODS:
            yield numbers, {"method": method, "hidden_layers": 10, "epochs": 50}
    for neurons in (100, 2_500):
        patterns = np.random.default_rng(0).choice([-1, 1], (neurons, neurons // 20))
        names = [*(f"x{n}" for n in range(1, neurons)), "y"]
        yield dict(zip(names, patterns, strict=True)), {"network": "hopfield"}


def time_job(table, settings, book):
    fitting, model = timed(neurosheet.fit, table, **settings)
    predicting, _ = timed(model.predict, table)
    name = " ".join(value for value in settings.values() if isinstance(value, str))
    size = f"{len(table['y']):,} x {len(table):,}"
    print(f"{name:<20}{size:>13}  fit {fitting:6.3f} s  predict {predicting:6.3f} s", end="")
    write_book(book, table, settings, new_rows=10)
    for command in ("train", "predict"):
        seconds, memory = run_process("-m", "neurosheet", command, book)
        print(f"  | {command} {seconds:5.2f} s {memory:4.0f} MB", end="")
    print(flush=True)


if __name__ == "__main__":
    restart_on_one_thread()
    warnings.simplefilter("ignore")
    neurosheet.fit(generated(20, 2))  # Imports are not timed in Python.
    for table, settings in jobs():
        if set(settings.values()) & set(sys.argv[1:]) or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                time_job(table, settings, Path(folder, "book.xlsx"))
