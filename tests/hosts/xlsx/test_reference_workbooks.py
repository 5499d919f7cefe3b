"""Nothing is lost from real workbooks, made by many programs and full of features."""

import re
from dataclasses import replace

import pytest
from lxml import etree

from neurosheet.core.page import Block, Page
from neurosheet.hosts.marks.marker import marker_names
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.hosts.xlsx.draft import Draft
from neurosheet.hosts.xlsx.workbook import Workbook
from tests.hosts.xlsx.samples import PLAIN, pages, parts, summary_page
from tests.xlsx_checks import defects

EDITED = re.compile(r"(\[Content_Types]|workbook|styles)\.xml(\.rels)?$|calcChain\.xml$")


@pytest.fixture(scope="module")
def runs(reference_data, tmp_path_factory):
    """For each workbook: the original, and the file after each of three runs."""
    folder, found = tmp_path_factory.mktemp("runs"), []
    for original in sorted((reference_data / "workbooks").glob("*.xls?")):
        found.append(versions := [original])
        for run in range(3):
            versions.append(folder / f"{run} {original.name}")
            XlsxHost(versions[-2], versions[-1]).write(pages(), show="Summary")
    assert found
    return found


def test_other_parts_stay_byte_for_byte(runs):
    for original, *_, last in runs:
        after = parts(last)
        changed = [name for name, content in parts(original).items() if after.get(name) != content]
        assert [name for name in changed if not EDITED.search(name)] == [], original.name


def test_repeated_runs_change_nothing(runs):
    for original, _, second, third in runs:
        assert parts(third) == parts(second), original.name
        assert third.stat().st_size == second.stat().st_size


def test_no_new_defects(runs):
    for original, first, _, last in runs:
        assert {*defects(first), *defects(last)} <= set(defects(original)), original.name


def test_the_results_can_be_read_back(runs):
    for *_, last in runs:
        host = XlsxHost(last)
        assert [sheet.name for sheet in host.sheets() if sheet.ours] == ["Summary", "Log"]
        assert host.read("Log").cells[-1, :3].tolist() == [10, 0.1, 0.2]


def claim_first_sheet(original, path):
    """Mark a sheet as ours with no blocks, so that all it holds counts as added by the user."""
    sheet = next(info.name for info in XlsxHost(original).sheets() if info.has_cells)
    draft = Draft(original.read_bytes())
    for name, formula in marker_names(Page(sheet), []).items():
        Workbook(draft).define(sheet, name, formula)
    with path.open("wb") as file:
        draft.save(file)
    return sheet


def test_a_page_joins_whatever_a_sheet_holds(runs, tmp_path):
    for original, *_ in runs:
        sheet = claim_first_sheet(original, path := tmp_path / original.name)
        page = replace(summary_page(), name=sheet, blocks=[Block(0, 900, [[7]], [PLAIN])])
        for _ in range(2):
            XlsxHost(path).write([replace(page, drop_downs=[], shadings=[])])
        before, after = XlsxHost(original).read(sheet), XlsxHost(path).read(sheet)
        ours = [None, *(series.name for chart in page.charts for series in chart.series)]
        assert [cell for cell in after.cells[:, :-1].flat if cell not in ours] == [
            cell for cell in before.cells.flat if cell is not None
        ], original.name
        assert set(defects(path)) <= set(defects(original)), original.name
        contents = parts(original)
        lost = contents.keys() - parts(path).keys() - {"xl/calcChain.xml"}
        assert all(len(etree.fromstring(contents[name])) == 0 for name in lost), original.name
