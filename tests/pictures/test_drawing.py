import datetime
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex

import neurosheet
from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Block, Chart, Page, Series, Shading, Style
from neurosheet.engine.network import Layout, Network
from neurosheet.hosts.read_back import ReadBackHost
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.model.model import Member
from neurosheet.pictures import diagram, paper, regions
from neurosheet.pictures.lettering import house_style, width_of, wrapped
from neurosheet.pictures.numbers import shown
from neurosheet.sheets import style
from tests.books import patients


@pytest.fixture(scope="module")
def model():
    table = {name: patients()[name] for name in ("age", "ward", "outcome")}
    return neurosheet.fit(table, hidden_layers=[3], epochs=30)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1234.5, "#,##0.00", "1,234.50"),
        (0.125, "0%", "13%"),
        (-0.0001, "0.000", "0.000"),
        (-1.5, "0.0", "-1.5"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001234, "[<0.0001]0.00E+00;0.000000", "1.23E-05"),
        (0.5, "[<0.0001]0.00E+00;0.000000", "0.500000"),
        (-2, r"\+0.0;\−0.0", "−2.0"),
        (2.5, '"± "0.0#', "± 2.5"),
        (45_000, r"yyyy\-mm\-dd", "2023-03-15"),
        (45_000, r"d\ mmm", "15 Mar"),
        (45_000, "mmm yyyy", "Mar 2023"),
        (45_000.5, "yyyy-mm-dd hh:mm:ss", "2023-03-15 12:00:00"),
        (datetime.time(18, 30), "hh:mm", "18:30"),
        (True, "0", "TRUE"),
        ("007", "0.0", "007"),
    ],
)
def test_numbers_are_shown_as_on_the_sheet(value, number_format, text):
    assert shown(value, number_format) == text


@given(st.text("abW $_\\", max_size=80), st.integers(20, 200))
def test_wrapping_loses_nothing_and_fits(text, width):
    with house_style():
        lines = wrapped(text, width, 8)
        assert "".join("".join(lines).split()) == "".join(text.split())
        assert all(width_of(line, 8) <= width + 1e-3 for line in lines)


def test_a_page_that_was_drawn_is_read_back(tmp_path):
    name, look = (
        "Bob's page",
        Style("0.0%", 12, True, True, "#112233", "#445566", "#778899", "right"),
    )
    x, y = Area(1, 0, 2, 0, name), Area(1, 1, 2, 1, name)
    series = [Series(f"${n}", x, y, style.RED, n) for n in ("line", "dashes", "points", "marker")]
    axes = Axis("across", 0, 5, number_format="0%"), Axis("up", 1, logarithmic=True)
    bars = [replace(series[0], look="bars")]
    charts = [
        Chart("dots", 4, 0, *axes, series),
        Chart("flat", 20, 0, Axis("names"), axes[0], bars, "bars"),
        Chart("upright", 40, 0, Axis("names"), axes[0], bars, "columns"),
    ]
    blocks = [Block(0, 0, [["title"]], [look], 2), Block(1, 0, [[1, 2], [3, 4]], [look, look])]
    shading = Shading([replace(y, sheet="")], 0, 4, ("#FFFFFF", "#000000"))
    XlsxHost.blank(path := tmp_path / "a.xlsx").write([Page(name, blocks, charts, [shading])])
    page = (host := ReadBackHost(path)).page(name)
    assert [replace(chart, width=480, height=300) for chart in page.charts] == charts
    assert (page.blocks[0], page.shadings, host.values(y)) == (blocks[0], [shading], [3, 4])


def test_the_regions_are_the_models_answers(model):
    (surface,) = regions.surfaces(model)
    for row, ward in enumerate(["east", "north", "south"]):
        expected = model.probabilities({"age": surface.x[50:60], "ward": [ward] * 10})
        np.testing.assert_allclose(surface.answers[row, 50:60], expected)


def test_weights_are_coloured_by_sign_and_sized_by_magnitude(model):
    network = Network.zeros(model.members[0].network.layout)
    network.matrices[0][0, 0, 1], network.matrices[0][0, 2, 4] = 2, -1
    (picture,) = diagram.diagrams(replace(model, members=(Member(network),)))
    with house_style():
        lines = paper.picture_figure(picture, "").findobj(LineCollection)[0]
    assert [to_hex(color).upper() for color in lines.get_colors()] == [style.ORANGE, style.BLUE]
    assert lines.get_linewidths()[0] < lines.get_linewidths()[1]
    (_, low), (_, high) = (segment[0] for segment in lines.get_segments())
    assert low > high  # The last input is drawn below the first.


def test_a_committee_shows_each_layout_once_and_a_wide_layer_its_strongest_neurons(model):
    small = model.members[0].network
    activations = [layer.activation for layer in small.layout.layers]
    wide = Network.zeros(Layout.chain(4, [40, 2], activations))
    wide.matrices[1][0, 0, 1:] = -np.arange(40)
    members = (Member(small, 0.2), Member(wide, 0.5), Member(wide, 0.3))
    assert [each.title for each in diagram.diagrams(replace(model, members=members))] == [
        "Network 4-40-2: 2 of the 3 members, with a share of 80% (one is drawn)",
        "Network 4-3-2: 1 of the 3 members, with a share of 20%",
    ]
    assert diagram.strongest(wide, 1).tolist() == list(range(25, 40))
