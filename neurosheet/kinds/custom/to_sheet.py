"""Drawing a Wiring sheet, which is the user's from then on."""

from collections.abc import Sequence
from dataclasses import replace

from neurosheet.core.cells import Area, Cell
from neurosheet.core.page import DropDown, Page, Shading, Style
from neurosheet.core.readers import as_text
from neurosheet.kinds.custom.draft import LAYER_HEADERS
from neurosheet.kinds.custom.from_sheet import GROUPS, LAYERS, WEIGHTS
from neurosheet.kinds.custom.wiring import INITIALIZERS, Wiring
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow

_SPARE = 2  # empty rows and columns, so that adding a layer needs no inserting
_CELL = Style(fill=style.TYPE_HERE, rule=style.RULE, align="center")
_WORDS = replace(_CELL, align="left", number_format="@")
_ACTIVATIONS = ("auto", "tanh", "sigmoid", "relu", "linear", "softmax")


def wiring_page(name: str, wiring: Wiring) -> Page:
    flow = Flow(name, [18, 12, 20, 16, 15, 16, 16, 24])
    flow.title("Wiring")
    flow.text("Type in the yellow cells, then train. For more room, insert rows.", style.NOTE)
    groups = _with_spares([group.name for group in wiring.groups], "Input")
    layers = _with_spares([layer.name for layer in wiring.layers], "Layer")
    _groups(flow, wiring, groups)
    _layers(flow, wiring, layers)
    _note(flow, "1 where the input group on top feeds the layer on the left.")
    _grid(flow, "inputConnect", layers, groups, [layer.groups for layer in wiring.layers])
    _note(flow, "1 where the layer on top feeds the layer on the left.")
    _grid(flow, "layerConnect", layers, layers, [layer.layers for layer in wiring.layers])
    _weights(flow, wiring)
    return replace(flow.page, handed_over=True, tab_color=style.ORANGE)


def _with_spares(names: list[str], noun: str) -> list[str]:
    spares = (f"{noun} {len(names) + n + 1}" for n in range(_SPARE))
    return names + [name for name in spares if name not in names]


def _note(flow: Flow, text: str) -> None:
    flow.skip()
    flow.text(text, style.NOTE)


def _header(flow: Flow, headers: Sequence[Cell], look: Style = _CELL) -> None:
    flow.cells(headers, [style.HEADER, *[style.header_over(look)] * (len(headers) - 1)], 20)


def _groups(flow: Flow, wiring: Wiring, names: list[str]) -> None:
    _note(
        flow, "Headers of the data, separated by commas. all: every input that no other group has."
    )
    flow.spread([GROUPS, "Columns"], [style.HEADER] * 2, [1, 7], padding=5)
    columns = {group.name: as_text(group.columns) or "all" for group in wiring.groups}
    for name in names:
        flow.spread([name, columns.get(name)], [style.TEXT, replace(_WORDS, wrap=True)], [1, 7])


def _layers(flow: Flow, wiring: Wiring, names: list[str]) -> None:
    _note(
        flow,
        "A layer with 1 in targetConnect learns the targets, and can take its size from them "
        "(auto). If several do, name the columns of each under Targets.",
    )
    _header(flow, [LAYERS, *LAYER_HEADERS])
    for column, choices in ((2, _ACTIVATIONS), (3, INITIALIZERS)):
        area = Area(flow.row, column, flow.row + len(names) - 1, column)
        flow.page.drop_downs.append(DropDown(area, choices))
    rows: dict[str, list[Cell]] = {
        layer.name: [
            *(layer.size or "auto", str(layer.activation or "auto"), layer.initializer),
            *map(int, (layer.bias, layer.is_output, layer.has_target)),
            as_text(layer.targets) or None,
        ]
        for layer in wiring.layers
    }
    for name in names:
        flow.cells([name, *rows.get(name, [None] * 7)], [style.TEXT, *[_CELL] * 6, _WORDS])


def _grid(
    flow: Flow, label: str, layers: list[str], sources: list[str], links: list[tuple[int, ...]]
) -> None:
    _header(flow, [label, *sources])
    for name, own in zip(layers, links + [()] * _SPARE, strict=False):
        flags = [int(n in own) for n in range(len(sources))]
        flow.cells([name, *flags], [style.TEXT, *[_CELL] * len(flags)])
    area = Area(flow.row - len(layers), 1, flow.row - 1, len(sources))
    flow.page.shadings.append(Shading([area], 0, 1, (style.TYPE_HERE, style.LIGHT_BLUE)))


def _weights(flow: Flow, wiring: Wiring) -> None:
    _note(
        flow,
        "Optional. IW{1,2} leads into layer 1 from input group 2, LW{2,1} into layer 2 from layer "
        "1, b{1} is the bias of layer 1, and IW{1,2}(3,1) is one weight. Learn = no freezes it. "
        "Values are where it starts, on scaled signals: one number for all, or a row for each "
        "neuron.",
    )
    _header(flow, [WEIGHTS, "Learn", "Values", *[None] * 5])
    rows: list[list[Cell]] = []
    for part in wiring.parts:
        first, *others = part.values or [()]
        rows.append([wiring.label(part), "yes" if part.learns else "no", *first])
        rows += [[None, None, *row] for row in others]
    rows += [[]] * 2 * _SPARE
    area = Area(flow.row, 1, flow.row + len(rows) - 1, 1)
    flow.page.drop_downs.append(DropDown(area, ("yes", "no")))
    for row in rows:
        cells = [*row, *[None] * (8 - len(row))]
        flow.cells(cells, [_WORDS, *[_CELL] * (len(cells) - 1)])
