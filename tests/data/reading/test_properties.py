import datetime
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as run
from hypothesis import strategies as st

from neurosheet.core.cells import UNCALCULATED, ErrorValue
from neurosheet.core.errors import NeurosheetError
from neurosheet.data.reading import find_table, read_column_as
from neurosheet.data.reading.cell import read_cell
from neurosheet.data.reading.scan import scan_cells
from neurosheet.data.roles import assign_roles
from tests.data.reading.sheets import grid, read, settings, shown

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NUMBER_FORMS = [
    float,
    lambda value: f" {value} ",
    lambda value: f"{value:.2f}".replace(".", ","),
    lambda value: f"${value:,.2f}",
    lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value * 100:.0f}%",
]
DATE_FORMS = ["{:%Y-%m-%d}", "{:%d/%m/%Y}", "{:%m/%d/%y}", "{:%d.%m.%Y}", "{:%d %b %Y}"]
LAYOUT_FORMS = [
    "id", "notes", "constant", "units", "upper", "title", "facts", "repeat", "total", "average",
    "footnote", "blank rows", "blank column", "indent", "stray",
]  # fmt: skip


def clean_columns(chance):
    size = chance.randint(12, 40)
    columns = {
        name: [round(chance.uniform(0.5, 1.5) * scale, 2) for _ in range(size)]
        for name, scale in [("depth", 3), ("mass", 2000), ("speed", 40)][: chance.randint(1, 3)]
    }
    if chance.random() < 0.5:
        columns["region"] = [("EU", "NA", "Asia")[row % 3] for row in range(size)]
    if chance.random() < 0.5:
        first = datetime.date(2024, 1, 13)
        columns["day"] = [first + datetime.timedelta(5 * row) for row in range(size)]
    columns = dict(chance.sample(list(columns.items()), len(columns)))
    if chance.random() < 0.5:
        return columns | {"grade": [("none", "high")[row % 2] for row in range(size)]}
    return columns | {"gain": [round(chance.uniform(1, 9), 2) for _ in range(size)]}


def respelt(cells, chance):
    if isinstance(cells[0], float):
        return list(map(chance.choice(NUMBER_FORMS), cells))
    if isinstance(cells[0], str):
        return [*cells[:-1], f" {cells[-1].upper()}"]
    return list(map(chance.choice(DATE_FORMS).format, cells))


def untidy_rows(clean, forms, chance):
    size = len(next(iter(clean.values())))
    columns = {name: respelt(cells, chance) for name, cells in clean.items()}
    if "id" in forms:
        columns = {"No.": list(range(1, size + 1))} | columns
    if "constant" in forms:
        columns["site"] = ["Leeds"] * size
    if "notes" in forms:
        columns["Comments"] = [None, "checked twice", *[None] * (size - 3), "late"]
    header, cases = list(columns), list(map(list, zip(*columns.values(), strict=True)))
    numeric = {name: cells for name, cells in clean.items() if isinstance(cells[0], float)}

    head = [header]
    if "units" in forms:
        head.append(
            [chance.choice(["kg", "(m/s)"]) if name in numeric else None for name in header]
        )
    if "upper" in forms:
        head.insert(0, ["Measured", *[None] * (len(header) - 2), "Outcome"])
    if "repeat" in forms:
        cases[6:6] = head
    if "blank rows" in forms:
        cases[3:3] = [[], []]
    for label, summary in (("total", np.sum), ("average", np.mean)):
        if label in forms:
            row = [float(summary(numeric[name])) if name in numeric else None for name in header]
            cases.append([row[0] or label.title(), *row[1:]])
    if "footnote" in forms:
        cases += [[]] * chance.randint(0, 1) + [["Source: field survey, 2024"]]
    if "facts" in forms:
        head = [["Author:", "Ann"], ["Samples:", float(size)], [], *head]
    if "title" in forms:
        head = [["Field survey"], *[[]] * chance.randint(0, 1), *head]
    rows = head + cases
    if "blank column" in forms:
        rows = [[*row[:1], None, *row[1:]] for row in rows]
    if "indent" in forms:
        rows = [[], *([None, *row] for row in rows)]
    if "stray" in forms:
        rows += [[]] * 50 + [[None] * chance.choice([1, 30]) + [chance.choice(["x", 5.0])]]
    return rows


def used_columns(rows):
    roles = assign_roles(read(rows), settings())
    return [(column.name, column.kind, shown(column)) for column in (*roles.inputs, *roles.targets)]


@run(max_examples=100)
@given(st.integers(0, 10**6), st.sets(st.sampled_from(LAYOUT_FORMS)))
def test_any_mix_of_forms_reads_as_the_clean_table(seed, forms):
    chance = random.Random(seed)
    clean = clean_columns(chance)
    expected = used_columns([list(clean), *zip(*clean.values(), strict=True)])
    assert [name for name, _, _ in expected] == list(clean)
    assert used_columns(untidy_rows(clean, forms, chance)) == expected


NUMBER_LIKE = st.text("0123456789.,-+e", min_size=1, max_size=7)
ANY_CELL = st.one_of(
    st.sampled_from([None, " ", "Total", "n/a", "ID", "kg", -999, 0, 1, 10**400, "1/2/24", "{}"]),
    st.sampled_from([UNCALCULATED, ErrorValue("#REF!"), True, "2 kg", "5%", "$1"]),
    st.floats(),
    st.text(max_size=5),
    NUMBER_LIKE,
    st.datetimes() | st.times() | st.timedeltas(),
)


@run(max_examples=200)
@given(st.lists(st.lists(ANY_CELL, max_size=4), max_size=9))
def test_any_cells_give_a_result_or_a_message(rows):
    try:
        raw = find_table(grid(rows), ["ID"])
        columns = [
            read_column_as(raw, column, kind, ("kg", 1.0), (-999.0, "n/a"))
            for column in raw.columns
            for kind in ("number", "date", "category")
        ]
        assert not any(np.isinf(column.values).any() for column in columns)
        roles = assign_roles(read(rows), settings())
    except NeurosheetError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert not any(np.isinf(column.values).any() for column in (*roles.inputs, *roles.targets))


@run(max_examples=300)
@given(NUMBER_LIKE | st.from_regex(r"-?[0-9]{0,5}[.,][0-9]{3}", fullmatch=True))
def test_the_fast_way_through_number_text_agrees_with_the_slow_way(text):
    scan, reading = scan_cells(np.array([text, "7"], object)), read_cell(text)
    np.testing.assert_equal((scan.sorts[0], scan.first[0], scan.second[0]), tuple(reading))
