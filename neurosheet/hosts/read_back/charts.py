"""Native charts as `Chart` values again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.hosts.marks.areas import parse_area
from neurosheet.hosts.package import Element, Package, unescape
from neurosheet.hosts.read_back.looks import attribute
from neurosheet.hosts.xlsx.chart_content import chart_key
from neurosheet.hosts.xlsx.drawing import charts_on
from neurosheet.hosts.xlsx.elements import find, find_all, tag_of

_REFERENCE = re.compile(r"(?:'((?:[^']|'')+)'|([^'!]+))!(\$[A-Z]+\$\d+(?::\$[A-Z]+\$\d+)?)")
_LARGEST_POINT = 7  # Anything larger is a marker.
_PIXELS_PER_CHARACTER, _PIXELS_PER_ROW = 7, 20


def read_charts(
    package: Package, sheet_part: str, keys: Sequence[str], widths: Mapping[int, float]
) -> list[Chart]:
    """Our charts on a sheet, in reading order. One whose cells were deleted is left out."""
    charts = [
        _placed(chart, anchor, widths)
        for anchor, root in charts_on(package, sheet_part)
        if _is_ours(anchor, root, keys) and (chart := _chart(root))
    ]
    return sorted(charts, key=lambda chart: (chart.top, chart.left))


def _is_ours(anchor: Element, root: Element, keys: Sequence[str]) -> bool:
    """A chart that was given another title still has its key at the end of its name."""
    return chart_key(root) in keys or attribute(anchor, ".//cNvPr", "name").endswith(tuple(keys))


def _placed(chart: Chart, anchor: Element, widths: Mapping[int, float]) -> Chart:
    corners = ("from/row", "from/col", "to/row", "to/col")
    top, left, bottom, right = (int(_text(anchor, path) or 0) for path in corners)
    if bottom <= top:  # It is anchored by one corner only.
        return replace(chart, top=top, left=left)
    width = _PIXELS_PER_CHARACTER * sum(widths.get(n, 0) for n in range(left, right + 1))
    height = _PIXELS_PER_ROW * (bottom - top)
    return replace(chart, top=top, left=left, width=round(width), height=height)


def _chart(root: Element) -> Chart | None:
    if (plot := find(root, "chart/plotArea/*/ser/..")) is None:
        return None
    kinds: dict[str, Literal["columns", "bars"]] = {"col": "columns", "bar": "bars"}
    direction = attribute(plot, "barDir")
    series = list(_series(plot, has_bars=bool(direction)))
    by_id = {
        attribute(each, "axId"): each for each in find_all(root, "chart/plotArea/*/scaling/..")
    }
    axes = [
        _axis(by_id[key]) for each in find_all(plot, "axId") if (key := each.get("val")) in by_id
    ]
    if not series or len(axes) < 2:
        return None
    title = _text(root, "chart/title//t")
    return Chart(title, 0, 0, axes[0], axes[1], series, kinds.get(direction, "scatter"))


def _axis(axis: Element) -> Axis:
    low, high = (attribute(axis, f"scaling/{end}") for end in ("min", "max"))
    return Axis(
        _text(axis, "title//t"),
        float(low) if low else None,
        float(high) if high else None,
        bool(attribute(axis, "scaling/logBase")),
        attribute(axis, "numFmt", "formatCode") or "General",
    )


def _series(plot: Element, has_bars: bool) -> Iterator[Series]:
    for element in find_all(plot, "ser"):
        sources = [each for each in element if tag_of(each) in ("cat", "xVal", "val", "yVal")]
        areas = [area for source in sources if (area := _area(_text(source, "*/f")))]
        if len(areas) == 2:
            look = "bars" if has_bars else _look(element)
            holder = "marker" if look in ("points", "marker") else "spPr"
            color = attribute(element, f"{holder}//srgbClr") or attribute(element, ".//srgbClr")
            name, cell = _text(element, "tx//v"), _area(_text(element, "tx//f"))
            yield Series(name, areas[0], areas[1], f"#{color.upper() or '000000'}", look, cell)


def _look(series: Element) -> Literal["line", "dashes", "points", "marker"]:
    if attribute(series, "marker/symbol") != "none":
        size = int(attribute(series, "marker/size") or 0)
        return "marker" if size > _LARGEST_POINT else "points"
    is_custom = find(series, "spPr/ln/custDash") is not None
    is_solid = attribute(series, "spPr/ln/prstDash") in ("", "solid") and not is_custom
    return "line" if is_solid else "dashes"


def _area(formula: str) -> Area | None:
    if (found := _REFERENCE.fullmatch(formula)) is None:
        return None
    return replace(parse_area(found[3]), sheet=found[2] or found[1].replace("''", "'"))


def _text(parent: Element, path: str) -> str:
    return unescape("".join(each.text or "" for each in find_all(parent, path)))
