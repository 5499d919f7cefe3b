"""The colours that cells are filled with, in .xlsx and .ods files."""

import colorsys
import re
from collections.abc import Iterable, Iterator
from itertools import product

from neurosheet.core import limits
from neurosheet.core.cells import Area, Fills
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import quoted
from neurosheet.hosts.files.sheet_xml import SheetXml, column_at
from neurosheet.hosts.package import Element, Package

MOST_FILLS = 2_000_000
# Colour that runs this far was given to whole rows or columns. It is a backdrop, not a drawing.
_ENDLESS_ROWS, _ENDLESS_COLUMNS = 60_000, 1_000
_STYLED_CELL = re.compile(rb"""<c r="([A-Z]{1,3})(\d{1,7})"[^>]*?\ss=["'](\d+)""")
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)))
_BLACK, _WHITE = "000000", "FFFFFF"


def fills_of(sheet: str, areas: Iterable[tuple[Area, str]]) -> Fills:
    """Each cell of these coloured areas."""
    fills: dict[tuple[int, int], str] = {}
    for area, color in areas:
        rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        if len(rows) < _ENDLESS_ROWS and len(columns) < _ENDLESS_COLUMNS:
            if len(fills) + len(rows) * len(columns) > MOST_FILLS:
                raise NeurosheetError(
                    f"The sheet {quoted(sheet)} has more than {MOST_FILLS:,} coloured cells, which "
                    "is the limit. Take the colour off the cells around the pictures."
                )
            fills |= dict.fromkeys(product(rows, columns), color.upper())
    return fills


def xlsx_areas(package: Package, xml: SheetXml) -> Iterator[tuple[Area, str]]:
    colors = _xlsx_colors(package)
    for piece in xml if colors else ():
        for letters, digits, style in _STYLED_CELL.findall(piece):
            if color := colors.get(int(style)):
                row, column = int(digits) - 1, column_at(letters)
                yield Area(row, column, row, column), color


def _xlsx_colors(package: Package) -> dict[int, str]:
    """The fill of each style that has one."""
    if (part := package.related(package.workbook_part, "styles")) is None:
        return {}
    from openpyxl.styles.colors import COLOR_INDEX

    styles, theme = package.xml(part), _theme(package)
    own = [each.get("rgb", _BLACK) for each in styles.iterfind(".//{*}indexedColors/*")]
    palette = dict(enumerate(own or COLOR_INDEX)) | {64: _BLACK, 65: _WHITE}
    fills = [_fill(each, theme, palette) for each in styles.iterfind("{*}fills/{*}fill")]
    used = (fills[int(each.get("fillId", 0))] for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {number: color for number, color in enumerate(used) if color}


def _theme(package: Package) -> dict[int, str]:
    theme = {0: _WHITE, 2: _WHITE}
    if part := package.related(package.workbook_part, "theme"):
        root = package.xml(part)
        for number, name in enumerate(_THEME_ORDER):
            if (color := root.find(f".//{{*}}clrScheme/{{*}}{name}/*")) is not None:
                code = color.get("lastClr") or color.get("val", "")
                theme |= {number: code} if re.fullmatch("[0-9A-Fa-f]{6}", code) else {}
    return theme


def _fill(fill: Element, theme: dict[int, str], palette: dict[int, str]) -> str | None:
    pattern = fill.find("{*}patternFill")
    if pattern is None:
        color = fill.find("{*}gradientFill/{*}stop[last()]/{*}color")
        if color is None:
            return None
    elif pattern.get("patternType", "none") == "none":
        return None
    elif (color := pattern.find("{*}fgColor")) is None:
        return f"#{_BLACK}"
    if "theme" in color.attrib:
        code = theme.get(int(color.get("theme", 0)), _BLACK)
    else:
        code = color.get("rgb") or palette.get(int(color.get("indexed", 64)), _BLACK)
    return _tinted(code[-6:], float(color.get("tint", 0)))


def _tinted(code: str, tint: float) -> str:
    """A theme's "lighter 80%" is a tint of 0.8, and its "darker 25%" one of -0.25."""
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(code)))
    light += tint * (1 - light if tint > 0 else light)
    parts = colorsys.hls_to_rgb(hue, light, saturation)
    return "#" + bytes(round(255 * part) for part in parts).hex()


def ods_areas(package: Package, sheet: str) -> Iterator[tuple[Area, str]]:
    """A cell with no style of its own has that of its row, or else of its column."""
    content = package.xml("content.xml")
    colors = _ods_colors(
        [package.xml("styles.xml"), content] if "styles.xml" in package else [content]
    )
    table = next(each for each in content.iter("{*}table") if _get(each, "name") == sheet)
    of_columns = [
        (first, last, _get(column, "default-cell-style-name"))
        for column, first, last in _spread(table.iter("{*}table-column"), "columns")
    ]
    for row, top, bottom in _spread(table.iter("{*}table-row"), "rows"):
        for cell, left, right in _spread(row.iterfind("*"), "columns"):
            own = _get(cell, "style-name") or _get(row, "default-cell-style-name")
            for first, last, style in [(left, right, own)] if own else of_columns:
                if style in colors and first <= right and left <= last:
                    yield Area(top, max(first, left), bottom, min(last, right)), colors[style]


def _ods_colors(roots: Iterable[Element]) -> dict[str, str]:
    """A style takes its parent's fill unless it has its own. Parents come first."""
    colors: dict[str, str] = {}
    for style in (each for root in roots for each in root.iterfind("*/{*}style")):
        if _get(style, "family") == "table-cell":
            looks = style.find("{*}table-cell-properties")
            own = "" if looks is None else _get(looks, "background-color")
            colors[_get(style, "name")] = own or colors.get(_get(style, "parent-style-name"), "")
    return {name: code for name, code in colors.items() if re.fullmatch("#[0-9A-Fa-f]{6}", code)}


def _spread(elements: Iterable[Element], what: str) -> Iterator[tuple[Element, int, int]]:
    """Each element with the first and last row or column that it stands for."""
    first = 0
    for element in elements:
        repeats = min(int(_get(element, f"number-{what}-repeated") or 1), limits.SHEET_ROWS)
        yield element, first, first + repeats - 1
        first += repeats


def _get(element: Element, name: str) -> str:
    """An attribute, in whichever namespace."""
    return next((str(value) for key, value in element.items() if str(key).endswith("}" + name)), "")
