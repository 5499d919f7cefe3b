"""The Checks sheet: what was found in the data, and what was done about it."""

from collections.abc import Sequence
from dataclasses import replace

from neurosheet.core.arrays import Objects
from neurosheet.core.cells import Area
from neurosheet.core.findings import Finding, few_of_each_kind
from neurosheet.core.page import Page
from neurosheet.core.words import count
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn

_NOTHING = Finding("none", "Nothing was skipped, converted or filled.", "")
_MORE = "more"
HEADERS = ("Check", "Needs a look", "What was found", "What was done", "Cells")
_NEEDS_A_LOOK = replace(style.LONG_TEXT, bold=True, color=style.RED)
_CELLS = replace(style.LONG_TEXT, size=10, color=style.GREY)


def checks_page(name: str, findings: Sequence[Finding]) -> Page:
    first, rest = few_of_each_kind(sorted(findings, key=lambda finding: not finding.serious))
    if rest:
        found = f"{count(len(rest), 'more finding')} of the kinds above."
        first.append(Finding(_MORE, found, "Listed below on the sheet, but not printed."))
    findings = [*first, *rest] or [_NOTHING]
    flow = Flow(name, [16, 9, 58, 46, 34])
    rows = [
        (each.kind, "yes" if each.serious else None, each.found, each.done, cell_list(each.cells))
        for each in findings
    ]
    looks = [style.LONG_TEXT, _NEEDS_A_LOOK, style.LONG_TEXT, style.LONG_TEXT, _CELLS]
    columns = list(map(TableColumn, HEADERS, zip(*rows, strict=True), looks))
    flow.wrapped_table(columns, padding=5)
    table = Area(0, 0, len(findings), len(columns) - 1)
    printed = replace(table, bottom=len(first)) if rest else None
    return replace(flow.page, frozen=(1, 0), filter=table, print_area=printed, landscape=True)


def stored_findings(rows: Objects) -> list[Finding]:
    """The findings in the rows of the sheet's table."""
    return [
        Finding(str(kind), str(found), str(done or ""), (str(cells),) * bool(cells), bool(look))
        for kind, look, found, done, cells in rows
        if found is not None and kind not in (_NOTHING.kind, _MORE)
    ]


def cell_list(cells: Sequence[str]) -> str:
    """`Data!B7, B9`: the sheet is named only when it changes."""
    parts, previous = [], ""
    for cell in cells:
        sheet, _, rest = cell.rpartition("!")
        parts.append(rest if sheet == previous else cell)
        previous = sheet
    return ", ".join(parts)
