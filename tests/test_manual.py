"""The commands and examples of the manual are run, and its links are followed."""

import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import neurosheet
from tests.books import QUICK, make_book, patients, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These need a server, or would change the computer. Their own tests run them; here they are parsed.
NOT_RUN = re.compile(r"postgresql://|--scheduler|neurosheet setup")

pytestmark = pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")


def examples(page):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    for language, text in blocks:
        if language == "python":
            yield (
                "python",
                "\n".join(
                    line for line in text.splitlines() if not NOT_RUN.search(line.split("#")[0])
                ),
            )
        else:
            lines = re.findall(r"^neurosheet .*?(?=  | \||$)", text, re.M)
            yield from (("command", line) for line in lines)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The files that the manual speaks of."""
    folder, rng = tmp_path_factory.mktemp("desk"), np.random.default_rng(0)
    cases = pd.DataFrame(
        {"temperature": rng.uniform(60, 120, 30), "minutes": rng.uniform(10, 60, 30)}
    )
    cases = cases.assign(
        catalyst=np.resize(list("ABC"), 30), output=cases.temperature / 2 + cases.minutes
    )
    cases.to_csv(folder / "measurements.csv", index=False)
    cases.to_csv(folder / "b.csv", index=False)
    (folder / "class.csv").write_text("student\nAnn\n")
    sweep = [["Setting", "Values"], ["Hidden layers", 2, 3]]
    neurosheet.train(
        make_book(folder / "book.xlsx", patients(), QUICK, Sweep=sweep), keep_runs=True
    )
    for name in ("a.xlsx", "patients.xlsx", "lab/a.xlsx", "class/a.xlsx"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(folder / "book.xlsx", folder / name)
    with closing(sqlite3.connect(folder / "clinic.db")) as database:
        for table in ("visits", "waiting"):
            pd.DataFrame(patients()).to_sql(table, database, index=False)
    return folder


def variables():
    """Those that the examples take as given."""
    x = np.random.default_rng(0).uniform(size=(4, 60))
    table = {"cement": x[0], "water": x[1], "age": x[2], "species": x[0] + x[1] * x[2]}
    history = {"pump": x[3][:30], "level": np.cumsum(x[3][:30] - 0.5)}
    return {"neurosheet": neurosheet, "table": table, "history": history, "rows": patients(3)}


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda page: page.stem)
def test_examples_run(page, desk, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(desk, tmp_path / "desk"))
    monkeypatch.syspath_prepend(Path.cwd())
    if page.stem == "report":
        shutil.copy("book.xlsx", "mine.xlsx")
    names = variables()
    for kind, text in examples(page):
        if kind == "python":
            exec(text, names)
            continue
        if "handed-in" in text:
            shutil.copytree("handout", "handed-in")
        done = run(*shlex.split(text)[1:], *["--help"] * bool(NOT_RUN.search(text)))
        assert done.exit_code == 0, (text, done.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]
    assert page.name == "README.md" or page.relative_to(ROOT).as_posix() in PAGES[0].read_text(
        "utf-8"
    )
