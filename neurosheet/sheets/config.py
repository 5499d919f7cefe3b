"""The Config sheet: drawing a new one, and reading what the user made of it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

from neurosheet.core import group
from neurosheet.core.cells import UNCALCULATED, Area, Cell, Grid, address
from neurosheet.core.errors import closest
from neurosheet.core.page import Content, DropDown, Formula, Page, Style
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Entry, Setting, Settings, label_key
from neurosheet.sheets import style
from neurosheet.sheets.calculator.syntax import text
from neurosheet.sheets.flow import Flow

_HEADERS = ("Setting", "Value", "Help")
_SWITCH = "$B$3"  # the first setting's value
_UNUSED = "Not used by this kind of network."
_MORE = "When you choose another Network, its other settings appear below. Blank is the default."
_REST, _REST_HINT = "More settings", "Most jobs need none of these."
_HINTS = {
    group.MAIN: "To begin with, leave them all as they are.",
    group.COLUMNS: "Name the Targets, unless the column to predict is the last.",
}
_LABEL_FORMULA = re.compile(r'IF\(ISNUMBER\(FIND\(.*,"([^"]+)",""\)')
_VALUE = Style(fill=style.TYPE_HERE, rule=style.RULE, align="left", indent=1)
_HELP = replace(style.NOTE, rule=style.RULE, valign="center", indent=1)
_GROUP = Style(bold=True, color=style.NAVY, fill=style.PALE)
_HINT = replace(_GROUP, bold=False, indent=1)
_DIVIDER = Style(bold=True, color=style.WHITE, fill=style.GREY)
_DIVIDER_HINT = replace(_DIVIDER, bold=False, indent=1)


@dataclass(frozen=True)
class Switch:
    """The setting whose value decides which of the others apply."""

    setting: Setting[str]
    applies: Mapping[str, Sequence[Setting[Any]]]  # by its value


def config_page(
    name: str, shown: Sequence[Setting[Any]], settings: Settings, switch: Switch
) -> Page:
    """The switch comes first. Formulas then follow it, with no macro and no run of ours."""
    flow, chosen = Flow(name, [20, 32, 84]), settings[switch.setting]
    flow.cells(_HEADERS, [style.header_over(each) for each in (style.TEXT, _VALUE, _HELP)], 20)
    first_of_rest = next(each.group for each in shown if each.group not in group.FIRST)
    for heading, members in groupby(shown, lambda setting: setting.group):
        if heading == first_of_rest:
            flow.cells([None], [Style()], 40)
            flow.cells([_REST, None, _REST_HINT], [_DIVIDER, _DIVIDER, _DIVIDER_HINT], 24)
        flow.cells([heading, None, _HINTS.get(heading)], [_GROUP, _GROUP, _HINT], 20)
        for setting in members:
            help_text = _if_applies(setting, switch, chosen, setting.help, _UNUSED)
            _add_row(flow, setting, [setting.label, shown_value(setting, settings), help_text])
    everything = dict.fromkeys(setting for own in switch.applies.values() for setting in own)
    if others := [setting for setting in everything if setting not in shown]:
        flow.spread([_MORE], [_GROUP], [3], padding=5)
        flow.page.print_area = Area(0, 0, flow.row - 2, 2)
    for setting in others:
        label, help_text = (
            _if_applies(setting, switch, chosen, words, "")
            for words in (setting.label, setting.help)
        )
        _add_row(flow, setting, [label, None, help_text], Style(align="left", indent=1))
    return replace(flow.page, frozen=(1, 0), handed_over=True, tab_color=style.ORANGE)


def _add_row(
    flow: Flow, setting: Setting[Any], cells: Sequence[Content], look: Style = _VALUE
) -> None:
    if setting.reader.choices:
        # A comma would divide a choice in two. Every reader takes a semicolon for it.
        choices = ["auto"] * (setting.default == "auto")
        choices += [choice.replace(",", ";") for choice in setting.reader.choices]
        flow.page.drop_downs.append(DropDown(Area(flow.row, 1, flow.row, 1), choices))
    look = replace(look, number_format="@") if setting.reader.as_text else look
    looks = [replace(style.TEXT, rule=look.rule), look, replace(_HELP, rule=look.rule)]
    flow.cells(cells, looks, flow.height_of(setting.help, _HELP, 2) + 7)


def _if_applies(
    setting: Setting[Any], switch: Switch, chosen: str, then: str, otherwise: str
) -> Content:
    users = [value for value, own in switch.applies.items() if setting in own]
    if len(users) == len(switch.applies):
        return then
    users += [""] * (switch.setting.default in users)  # A blank is the default.
    test = f'ISNUMBER(FIND(","&LOWER(TRIM({_SWITCH}))&",",",{",".join(users)},"))'
    return Formula(
        f"IF({test},{text(then)},{text(otherwise)})", then if chosen in users else otherwise
    )


def shown_value(setting: Setting[Any], settings: Settings) -> Cell:
    """The value as it would be typed on Config."""
    if setting not in settings:
        return setting.default
    value, typed = settings[setting], settings.entries[setting].value
    if setting.reader.show:
        return setting.reader.show(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    is_a_word = isinstance(typed, str) and typed.strip().isalpha()
    if isinstance(value, int | float) and not is_a_word:
        return value
    return as_text(typed) or "none"


def config_entries(
    grid: Grid,
    declared: Sequence[Setting[Any]],
    read_formulas: Callable[[], Mapping[tuple[int, int], str]] = dict,
) -> list[Entry] | None:
    """Every label with a value beside it; None if this sheet is not about our settings at all."""
    if not grid.cells.size:
        return []
    labels = label_column(grid, [setting.label for setting in declared])
    if labels is None:
        return None
    column = int(grid.columns[labels])
    beside = grid.columns == column + 1
    entries, formulas = [], cache(read_formulas)
    for row, cells in zip(grid.rows.tolist(), grid.cells, strict=True):
        label, value = cells[labels], next(iter(cells[beside]), None)
        if value is not None and label in (None, UNCALCULATED):
            label = label_in(formulas().get((row, column), "")) or label
        # A heading or a note has nothing beside it.
        if (
            label is not None
            and value is not None
            and label_key(str(value)) not in ("value", "values")
        ):
            places = (address(grid.sheet, row, each) for each in (column + 1, column))
            entries.append(Entry(as_text(label), value, *places))
    return entries


def label_in(formula: str) -> str | None:
    """The label that a formula shows only for some Networks. A file does not calculate it."""
    found = _LABEL_FORMULA.fullmatch(formula)
    return found[1] if found else None


def label_column(grid: Grid, labels: Sequence[str]) -> int | None:
    """Column A as a rule, but the user may have put a margin before it."""
    keys = {label_key(label) for label in labels}
    texts = [[cell for cell in cells if isinstance(cell, str)] for cells in grid.cells[:500].T]
    for n, column in enumerate(texts):
        if any(label_key(text) in keys for text in column):
            return n
    return 0 if any(closest(text, labels, cutoff=0.8) for text in texts[0]) else None
