"""A model as the Weights sheet."""

import base64
from collections.abc import Sequence
from dataclasses import replace

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area
from neurosheet.core.page import Block, Page, Shading, Style
from neurosheet.data.encoding import Field, signal_names
from neurosheet.engine.network import Layer
from neurosheet.model.arithmetic import neuron_name
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.model import Member, Model
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.weights import format as words
from neurosheet.sheets.weights.checksum import checksum
from neurosheet.sheets.weights.memory import draw_memory
from neurosheet.sheets.weights.places import CHECKSUM_ROW, Places
from neurosheet.sheets.weights.signals import Rows, input_rows, output_rows
from neurosheet.sheets.weights.timing import draw_timing

_LABEL = Style(color=style.GREY, align="left")
_NEXT_LABEL = replace(_LABEL, align="right")
_VALUE = Style(align="left", indent=1)
_WEIGHT = replace(style.NUMBER, number_format="0.0000")
_EXACT = replace(style.NUMBER, number_format="0.0#####")
_KEYS_PER_CELL = 6_000


def draw_weights(name: str, model: Model) -> tuple[Page, Places]:
    encoding, places = model.encoding, Places(name)
    widest = max(columns for member in model.members for _, columns in member.network.layout.shapes)
    has_units = any(target.unit for target in encoding.targets)
    flow = Flow(name, [28] + [16] * max(widest, len(words.SIGNAL_HEADERS) + has_units), text_span=8)
    flow.title("Weights")
    flow.text(
        "The whole model. Each signal is (value − centre) ÷ spread; a category's value is 1 or 0. "
        "Each neuron applies its activation to its bias plus the sum of weight × signal. "
        "Numbers are stored in full. You may edit them: predictions use what stands here.",
        style.NOTE,
    )
    rows = {}
    for label, value in (
        (words.VERSION, words.FORMAT_VERSION),
        (words.KIND, model.kind),
        (words.NETWORKS, len(model.members)),
        (words.SHARPNESS, encoding.sharpness),
        (words.UNIT_LENGTH, "yes" if encoding.unit_length else "no"),
        (words.CHECKSUM, checksum(model)),
    ):
        rows[label] = flow.row
        if label in (words.NETWORKS, words.UNIT_LENGTH):
            places.note_shape(flow.row, 1, value)
        flow.cells([label, value], [_LABEL, _VALUE])
    places.rows |= {(): rows[words.SHARPNESS], CHECKSUM_ROW: rows[words.CHECKSUM]}
    _signal_table(
        flow, places, words.INPUTS, words.SIGNAL_HEADERS, input_rows(encoding), encoding.inputs
    )
    _signal_table(
        flow, places, words.OUTPUTS, words.OUTPUT_HEADERS, output_rows(model), encoding.targets
    )
    inputs, outputs = encoding.input_names, signal_names(encoding.targets)
    for m, member in enumerate(model.members):
        _network(flow, places, m, member, inputs[: member.network.layout.inputs], outputs)
    if isinstance(model, Forecaster):
        draw_timing(flow, model, [_LABEL, _VALUE])
    if model.memory:
        draw_memory(flow, model.memory, inputs, [_LABEL, _VALUE])
    _trained_on(flow, model)
    return replace(flow.page, landscape=True, fit_width=widest <= 20), places


def _signal_table(
    flow: Flow,
    places: Places,
    heading: str,
    headers: Sequence[str],
    rows: Rows,
    fields: Sequence[Field],
) -> None:
    looks = [style.TEXT, *[_EXACT] * 7, *[style.SPACED_TEXT] * 4, _EXACT]
    flow.heading(heading)
    columns = list(map(TableColumn, headers, zip(*rows.values(), strict=True), looks))
    units = {field.name: field.unit for field in fields if field.unit}
    if units:
        own = [units.get(str(row[headers.index("Column")])) for row in rows.values()]
        columns.append(TableColumn(words.UNIT, own, style.SPACED_TEXT))
    areas = flow.table(columns)
    places.rows |= {owner: row for row, owner in enumerate(rows, areas[0].top)}
    last_of_each_field = {owner[1]: owner for owner in rows if owner[0] != "ramp"}
    for owner in last_of_each_field.values():
        for column in map(headers.index, words.SHAPE_HEADERS):
            places.note_shape(places.rows[owner], column, rows[owner][column])


def _network(
    flow: Flow, places: Places, m: int, member: Member, inputs: list[str], outputs: list[str]
) -> None:
    layers = member.network.layout.layers
    flow.skip()
    places.rows["network", m] = flow.row
    places.note_shape(flow.row, 6, len(inputs))
    flow.cells(
        [
            words.network_heading(m + 1),
            *(words.LAYERS, len(layers)),
            *(words.SHARE, member.share),
            *(words.SIGNALS, len(inputs)),
        ],
        [style.HEADING, *(replace(look, valign="bottom") for look in (_NEXT_LABEL, _VALUE) * 3)],
        height=20,
    )
    names = [inputs]
    for k, layer in enumerate(layers[:-1]):
        names.append([neuron_name(k, n) for n in range(layer.size)])
    names.append(outputs)
    for k, (layer, matrix) in enumerate(zip(layers, member.network.matrices, strict=True), start=1):
        flow.skip(k > 1)
        fed_by = [name for source in layer.sources for name in names[source]]
        _layer(flow, places, k, layer, matrix[0], names[k], fed_by)
        top = flow.row - layer.size
        places.rows |= {("neuron", m, k - 1, n): top + n for n in range(layer.size)}


def _layer(
    flow: Flow,
    places: Places,
    k: int,
    layer: Layer,
    matrix: Floats,
    neurons: list[str],
    fed_by: list[str],
) -> None:
    sources = ", ".join(map(words.source_name, layer.sources))
    sources = words.BY_DISTANCE * layer.by_distance + sources
    for column, cell in ((2, layer.size), (4, sources), (6, str(layer.activation))):
        places.note_shape(flow.row, column, cell)
    flow.cells(
        [
            words.source_name(k),
            *(words.NEURONS, layer.size),
            *(words.FED_BY, sources),
            *(words.ACTIVATION, str(layer.activation)),
        ],
        [Style(bold=True, color=style.NAVY), *(_NEXT_LABEL, _VALUE) * 3],
    )
    if layer.name not in ("", words.source_name(k)):
        named = [["Your name"], [layer.name]]
        flow.page.blocks.append(Block(flow.row - 1, 7, named, [_NEXT_LABEL, _VALUE]))
    biases = matrix[:, 0] if layer.bias else [words.NO_BIAS] * layer.size
    areas = flow.table(
        [
            TableColumn(words.NEURON, neurons, style.TEXT),
            TableColumn(words.BIAS, biases, _WEIGHT),
            *(TableColumn(name, matrix[:, n], _WEIGHT) for n, name in enumerate(fed_by, start=1)),
        ]
    )
    reach = float(max(matrix.max(), -matrix.min())) or 1.0
    weights = Area(areas[1].top, 1, areas[1].bottom, areas[-1].right)
    flow.page.shadings.append(Shading([weights], -reach, reach, style.NEGATIVE_TO_POSITIVE))


def _trained_on(flow: Flow, model: Model) -> None:
    if not len(keys := model.trained_on.astype("<u4")):
        return
    flow.page.print_area = Area(0, 0, flow.row - 1, max(flow.page.widths))
    flow.skip()
    note = "Short codes, hidden in the cells below, keep these cases out of later tests."
    flow.cells([words.TRAINED_ON, len(keys), note], [_LABEL, _VALUE, _LABEL])
    chunks = [keys[start : start + _KEYS_PER_CELL] for start in range(0, len(keys), _KEYS_PER_CELL)]
    codes = [base64.b64encode(chunk.tobytes()).decode() for chunk in chunks]
    flow.page.blocks.append(Block(flow.row, 0, [codes], [style.HIDDEN]))
