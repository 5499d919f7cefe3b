"""Times the buttons in Calc, with real clicks, on generated tables.

python -m tests.benchmarks.buttons [methods] [kinds] [shapes] [stop] [others]

The goals: first progress within 2 s; a run within twice the command line's time and 2 s more;
results within 1 s of Stop.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from neurosheet.engine.methods import METHODS
from neurosheet.kinds import KINDS
from tests.benchmarks.tools import generated, run_process, timed, write_book
from tests.hosts.calc.office import until
from tests.hosts.calc.screen import calc_on_screen

SIZES = (300, 20_000)
GIVEN = {"Hidden layers": "16", "Method": "adam", "Epochs": 100}
BRIEF = {"Epochs": 20}  # so that the time is mostly Calc's
SWEEP = [["Hidden layers", 4, 8], ["Seed", 0, 1]]
_ADD_SWEEP = """
doc.Sheets.insertNewByName("Sweep", 99)
doc.Sheets["Sweep"]["A1:C2"].DataArray = rows
"""


def methods(clock):
    for rows in SIZES:
        for method in METHODS:
            clock.train(method, generated(rows, 5), GIVEN | BRIEF | {"Method": method})


def kinds(clock):
    for rows in SIZES:
        numbers = generated(rows, 5)
        classes = numbers | {"y": (numbers["y"] > np.median(numbers["y"])) * 1.0}
        patterns = np.random.default_rng(0).choice([-1, 1], (min(rows // 6, 400), 8))
        tables = {"perceptron": classes, "lvq": classes}
        tables["hopfield"] = {f"x{n}": each for n, each in enumerate(patterns)} | {"y": patterns[0]}
        for kind in KINDS:
            config = {"Network": kind, "Max neurons": 5} | BRIEF
            clock.train(kind, tables.get(kind, numbers), config)
        wave = {"y": np.sin(np.arange(rows) / 5) + numbers["x1"] / 5}
        clock.train("forecast", wave, GIVEN | BRIEF | {"Feedback delays": 6, "Horizon": 12})


def shapes(clock):
    clock.train("auto", generated(300, 20), {})
    clock.train("tall", generated(20_000, 20), GIVEN)
    clock.train("wide", generated(300, 1_000), GIVEN)
    table = generated(3_000, 10)
    targets = {f"y{n}": np.sin(n * table["x1"]) + table["x2"] for n in range(49)}
    clock.train("50 targets", table | targets, GIVEN | {"Targets": ", ".join(["y", *targets])})


def stop(clock):
    for rows in SIZES:
        clock.stop("adam", generated(rows, 20), GIVEN | {"Epochs": 1_000_000, "Tolerance": 0})
    clock.stop("auto", generated(300, 20), {})


def others(clock):
    for rows in SIZES:
        clock.open("adam", generated(rows, 20), GIVEN | BRIEF, new_rows=2)
        clock.office.run(_ADD_SWEEP, rows=SWEEP)
        for label in ("Check", "Train", "Train", "Predict", "Sweep", "Use best"):
            print(f"  {label} {clock.press(label)[1]:.1f} s", end="", flush=True)
        clock.close()


class Clock:
    def __init__(self, screen, folder):
        self.screen, self.office, self.path = screen, screen.office, Path(folder, "book.xlsx")

    def train(self, name, table, config):
        self.open(name, table, config)
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "out.xlsx")
            command, _ = run_process("-m", "neurosheet", "train", self.path, "--output", output)
        first, whole = self.press("Train")
        print(f"  first progress {first:4.1f} s  run {whole:4.1f} s", end="")
        print(f"  command line {command:4.1f} s", "  SLOW" * (whole > 2 * command + 2), end="")
        self.close()

    def stop(self, name, table, config):
        self.open(name, table, config)
        self.click("Train")
        until(lambda: self.office.said()["status"].startswith("Training"))
        time.sleep(0.7)  # The running Log is drawn first.
        self.screen.click("Stop")
        seconds, said = timed(self.office.wait)
        ending = said["status"].partition(".")[0]  # "Done" if the run ended before the click
        print(f"  {ending}, with results {seconds:.2f} s after the click", end="")
        self.close()

    def press(self, label):
        """The seconds to the first progress, and to the end."""
        start = self.click(label)
        until(lambda: not self.office.said()["status"].startswith(("Starting", "Reading")), 600)
        first = time.perf_counter() - start
        assert (said := self.office.wait(600))["status"] != "Not done.", said
        return first, time.perf_counter() - start

    def click(self, label):
        self.screen.click(label)
        start = time.perf_counter()
        until(lambda: self.office.said()["busy"])
        return start

    def open(self, name, table, config, new_rows=0):
        print(f"{name:<20}{len(table['y']):>7,} x {len(table):<5,}", end="", flush=True)
        write_book(self.path, table, config, new_rows)
        self.screen.open(self.path)

    def close(self):
        self.office.close()
        print(flush=True)


PARTS = {part.__name__: part for part in (methods, kinds, shapes, stop, others)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, calc_on_screen(folder) as screen:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Clock(screen, folder))
