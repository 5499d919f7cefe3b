"""Fills a chart with its texts, and with a copy of its values for viewers that read no cells."""

import math
from collections.abc import Sequence

from neurosheet.core.cells import Area, Moment
from neurosheet.core.page import Chart, Content, Formula, Page
from neurosheet.hosts.marks.areas import full_reference
from neurosheet.hosts.marks.marker import chart_key_from
from neurosheet.hosts.package import Element, parse_xml
from neurosheet.hosts.xlsx.chart_looks import TITLE, X_TITLE, Y_TITLE
from neurosheet.hosts.xlsx.elements import add, find_all, namespace_of, tag_of
from neurosheet.hosts.xlsx.values import escape_controls, plain, serial, storable, xml_text

_TITLE_CHARACTERS = 255


def values_in(area: Area, page: Page) -> list[Content]:
    """What the page shows in an area, row after row."""
    width = area.right - area.left + 1
    found: list[Content] = [None] * ((area.bottom - area.top + 1) * width)
    for block in page.blocks:
        top, bottom = max(area.top, block.top), min(area.bottom, block.area.bottom)
        for number, values in enumerate(block.columns if top <= bottom else ()):
            if area.left <= (column := block.left + number * block.span) <= area.right:
                start = (top - area.top) * width + column - area.left
                shown = values[top - block.top : bottom - block.top + 1]
                found[start : start + len(shown) * width : width] = map(_shown, shown)
    return found


def _shown(value: Content) -> Content:
    return plain(value.value if isinstance(value, Formula) else value)


def fill_chart(
    root: Element, chart: Chart, sheet: str, pages: Sequence[Page], from_1904: bool
) -> None:
    titles = {TITLE: chart.title, X_TITLE: chart.x_axis.title, Y_TITLE: chart.y_axis.title}
    for text in find_all(root, ".//t"):
        text.text = _label(titles[text.text or ""])
    by_name = {page.name: page for page in pages}
    for element, series in zip(find_all(root, ".//ser"), chart.series, strict=True):
        find_all(element, "tx/v")[0].text = _label(series.name)
        if series.name_cell:
            name_cell = full_reference(series.name_cell, sheet)
            _set_source(find_all(element, "tx")[0], name_cell, [series.name], from_1904)
        sources = [each for each in element if tag_of(each) in ("cat", "xVal", "val", "yVal")]
        for source, area in zip(sources, (series.x, series.y), strict=True):
            values = values_in(area, by_name.get(area.sheet or sheet, Page("")))
            _set_source(source, full_reference(area, sheet), values, from_1904)
        if tag_of(sources[0]) == "cat":
            # Excel takes silence here for yes, and draws negative bars in white.
            sources[0].addprevious(add(element, "invertIfNegative", val=0))
        elif not find_all(element, "smooth"):
            add(element, "smooth", val=0)
    # Calc takes silence here for "zero", and draws blanks and the rest of a short series at 0.
    add(find_all(root, "chart")[0], "dispBlanksAs", val="gap")


def chart_key(root: Element) -> str:
    """What tells a chart from others and survives any program's save: its titles and its size."""
    titles = (
        "".join(text.text or "" for text in find_all(title, ".//t"))
        for title in find_all(root, ".//title")
    )
    return chart_key_from(titles, len(find_all(root, ".//ser")))


def _label(text: str) -> str:
    return escape_controls(storable(" ".join(text.split())[:_TITLE_CHARACTERS]))


def _set_source(source: Element, formula: str, values: list[Content], from_1904: bool) -> None:
    has_labels = tag_of(source) in ("cat", "tx") and any(isinstance(value, str) for value in values)
    kind = "str" if has_labels else "num"
    texts = [_text(value) if has_labels else _number(value, from_1904) for value in values]
    points = "".join(f'<pt idx="{at}"><v>{text}</v></pt>' for at, text in enumerate(texts) if text)
    number_format = "" if has_labels else "<formatCode>General</formatCode>"
    source[:] = [
        parse_xml(
            f'<{kind}Ref xmlns="{namespace_of(source)}"><f>{xml_text(formula)}</f><{kind}Cache>'
            f'{number_format}<ptCount val="{len(values)}"/>{points}</{kind}Cache>'
            f"</{kind}Ref>".encode()
        )
    ]


def _text(value: Content) -> str:
    return "" if value is None else xml_text(str(value))


def _number(value: Content, from_1904: bool) -> str:
    number = serial(value, from_1904) if isinstance(value, Moment) else value
    return repr(float(number)) if isinstance(number, int | float) and math.isfinite(number) else ""
