"""The styles, column widths and shadings of a sheet, from its XML."""

from typing import Any

from openpyxl.styles.numbers import BUILTIN_FORMATS

from neurosheet.core.page import Shading, Style
from neurosheet.hosts.marks.areas import parse_area
from neurosheet.hosts.package import Element
from neurosheet.hosts.xlsx.elements import find, find_all, is_on, whole_number

_USUAL_WIDTH = 8.43
_PLAIN = Style()


def attribute(parent: Element, path: str, name: str = "val") -> str:
    """An attribute of the first element at a path, or "" if there is none."""
    return "" if (element := find(parent, path)) is None else element.get(name, "")


def read_styles(root: Element) -> dict[int, Style]:
    """The style that each `s` of a cell stands for."""
    formats = BUILTIN_FORMATS | {
        whole_number(each, "numFmtId"): each.get("formatCode", "General")
        for each in find_all(root, "numFmts/numFmt")
    }
    fonts = dict(enumerate(map(_font, find_all(root, "fonts/font"))))
    fills = dict(enumerate(_color(each, "*/fgColor") for each in find_all(root, "fills/fill")))
    rules = dict(enumerate(_color(each, "bottom/color") for each in find_all(root, "*/border")))
    return {
        number: Style(
            number_format=formats.get(whole_number(record, "numFmtId"), "General"),
            fill=fills.get(whole_number(record, "fillId")),
            rule=rules.get(whole_number(record, "borderId")),
            **fonts.get(whole_number(record, "fontId"), {}),
            **_alignment(record),
        )
        for number, record in enumerate(find_all(root, "cellXfs/xf"))
    }


def read_widths(sheet: Element, columns: int) -> dict[int, float]:
    widths = dict.fromkeys(range(columns), _USUAL_WIDTH)
    for run in find_all(sheet, "cols/col"):
        first, last = whole_number(run, "min", 1), min(whole_number(run, "max"), columns)
        for column in range(first - 1, last):
            widths[column] = float(run.get("width", 0)) or _USUAL_WIDTH
    return widths


def read_shadings(sheet: Element) -> list[Shading]:
    """The colour scales between two fixed numbers, which is the only kind that we draw."""
    shadings = []
    for rules in find_all(sheet, "conditionalFormatting"):
        areas = list(map(parse_area, rules.get("sqref", "").split()))
        for scale in find_all(rules, "cfRule/colorScale"):
            stops = find_all(scale, "cfvo")
            colors: Any = tuple(_color(each, ".") for each in find_all(scale, "color"))
            try:
                low, high = (float(stops[end].get("val", "")) for end in (0, -1))
            except ValueError:
                continue
            if all(colors) and all(stop.get("type") == "num" for stop in stops):
                shadings.append(Shading(areas, low, high, colors))
    return shadings


def _font(font: Element) -> dict[str, Any]:
    def has(tag: str) -> bool:
        return any(each.get("val") is None or is_on(each, "val") for each in find_all(font, tag))

    return {
        "size": float(attribute(font, "sz") or _PLAIN.size),
        "bold": has("b"),
        "italic": has("i"),
        "color": _color(font, "color") or _PLAIN.color,
    }


def _alignment(record: Element) -> dict[str, Any]:
    if (alignment := find(record, "alignment")) is None:
        return {}
    across, down = alignment.get("horizontal"), alignment.get("vertical")
    return {
        "align": across if across in ("left", "center", "right") else None,
        "valign": down if down in ("top", "center") else "bottom",
        "indent": whole_number(alignment, "indent"),
        "wrap": is_on(alignment, "wrapText"),
    }


def _color(parent: Element, path: str) -> str | None:
    return f"#{argb[-6:]}" if (argb := attribute(parent, path, "rgb")) else None
