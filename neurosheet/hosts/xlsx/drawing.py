"""Swaps our charts in a sheet's drawing, which also holds what the user has placed there."""

from collections.abc import Sequence

from neurosheet.hosts.chart_rules import chart_name, our_charts
from neurosheet.hosts.package import Element, Package, parse_xml, relationship_id
from neurosheet.hosts.xlsx.chart_content import chart_key
from neurosheet.hosts.xlsx.draft import Draft
from neurosheet.hosts.xlsx.elements import add, find, find_all, first_free, place, remove
from neurosheet.hosts.xlsx.frame import SHEET_ORDER

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_EMPTY_DRAWING = f'<xdr:wsDr xmlns:xdr="{_DRAWING}/spreadsheetDrawing" xmlns:a="{_DRAWING}/main"/>'
_CHART = "graphicFrame/graphic/graphicData/chart"
_LABEL = "graphicFrame/nvGraphicFramePr/cNvPr"


def charts_on(package: Package, sheet_part: str) -> list[tuple[Element, Element]]:
    """The anchor and the content of each chart on a sheet. A chart in a group is not listed."""
    if (drawing := package.related(sheet_part, "drawing")) is None:
        return []
    targets = {link.id: link.target for link in package.relationships(drawing)}
    return [
        (anchor, package.xml(part))
        for anchor in find_all(package.xml(drawing), "*")
        for chart in find_all(anchor, _CHART)
        if (part := targets.get(relationship_id(chart))) and part in package
    ]


def remove_charts(draft: Draft, sheet_part: str, frame: Element, keys: Sequence[str]) -> None:
    if not keys or (drawing := draft.related(sheet_part, "drawing")) is None:
        return
    found = {anchor: chart_key(content) for anchor, content in charts_on(draft, sheet_part)}
    named = ((find_all(anchor, _LABEL)[0].get("name", ""), anchor) for anchor in found)
    for anchor in our_charts(keys, named, found.get):
        draft.unlink(drawing, relationship_id(find_all(anchor, _CHART)[0]))
        remove(anchor)
    if len(draft.xml(drawing)) == 0 and (link := find(frame, "drawing")) is not None:
        draft.unlink(sheet_part, relationship_id(link))
        remove(link)


def add_chart(
    draft: Draft, sheet_part: str, frame: Element, anchor: Element, content: Element, title: str
) -> None:
    """Add a chart behind everything else, where it hides nothing of the user's."""
    if (drawing := draft.related(sheet_part, "drawing")) is None:
        root = parse_xml(draft.in_dialect(_EMPTY_DRAWING).encode())
        drawing, link_id = draft.add_part(sheet_part, "drawing", root)
        remove(*find_all(frame, "drawing"))
        place(frame, add(frame, "drawing"), SHEET_ORDER).set(draft.id_attribute, link_id)
    root = draft.xml(drawing)
    _, link_id = draft.add_part(drawing, "chart", content)
    find_all(anchor, _CHART)[0].set(draft.id_attribute, link_id)
    label = find_all(anchor, _LABEL)[0]
    label.set("id", first_free("{}", {each.get("id", "") for each in root.iter("{*}cNvPr")}, 2))
    label.set("name", chart_name(chart_key(content)))
    label.set("descr", "".join(filter(str.isprintable, title)))  # for screen readers
    root.insert(0, anchor)
