"""The model that stands on a Weights sheet, edits by hand included."""

import base64
import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from neurosheet.core import limits
from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Grid
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.readers import as_text
from neurosheet.core.words import match_key, quoted
from neurosheet.data.encoding import Encoding
from neurosheet.engine.network import Layer, Layout, Network
from neurosheet.engine.notation import EXPECTED, parse_activations
from neurosheet.model.expressions import Owner
from neurosheet.model.model import Member, Model
from neurosheet.sheets.weights import format as words
from neurosheet.sheets.weights.checksum import TOLERANCE, checksum
from neurosheet.sheets.weights.cursor import Cursor
from neurosheet.sheets.weights.memory import with_memory
from neurosheet.sheets.weights.places import CHECKSUM_ROW, Places
from neurosheet.sheets.weights.signals import read_inputs, read_outputs
from neurosheet.sheets.weights.timing import with_timing


def read_model(grid: Grid) -> Model:
    return read_weights(grid)[0]


def read_weights(grid: Grid) -> tuple[Model, Places]:
    sheet = Cursor(grid)
    sheet.find(words.VERSION)
    if (version := sheet.whole_number(1, 1_000_000)) > words.FORMAT_VERSION:
        raise NeurosheetError(
            f"{grid.sheet}: These weights have format version {version}, and this neurosheet reads "
            f"up to {words.FORMAT_VERSION}. Upgrade neurosheet."
        )
    sheet.find(words.KIND)
    kind = as_text(sheet.cell(1))
    sheet.find(words.NETWORKS)
    networks = sheet.whole_number(1, limits.WEIGHTS)
    sheet.note_shape(1)
    sheet.find(words.SHARPNESS)
    sheet.note_row(())
    if not 0 < (sharpness := sheet.number(1)) <= 10:
        raise sheet.error(1, "a number above 0 and up to 10, such as 1")
    sheet.find(words.UNIT_LENGTH)
    unit_length = match_key(sheet.cell(1)) == "yes"
    sheet.note_shape(1)
    sheet.find(words.CHECKSUM)
    sheet.note_row(CHECKSUM_ROW)
    stored = sheet.cell(1)
    inputs, ramps = read_inputs(sheet)
    targets, margins = read_outputs(sheet)
    encoding = Encoding(inputs, targets, unit_length, ramps, sharpness)
    members = tuple(_member(sheet, m, encoding) for m in range(networks))
    model = with_memory(sheet, with_timing(sheet, Model(kind, encoding, members, margins=margins)))
    model = replace(model, trained_on=_trained_on(sheet))
    if not (isinstance(stored, int | float) and abs(checksum(model) - stored) < TOLERANCE):
        sheet.places.is_edited = True
        model = replace(model, margins=(None,) * len(targets))
    return model, sheet.places


def _member(sheet: Cursor, m: int, encoding: Encoding) -> Member:
    sheet.find(words.network_heading(m + 1))
    sheet.note_row(("network", m))
    sheet.note_shape(6)
    layer_count, share = sheet.whole_number(2, limits.LAYERS + 1), sheet.number(4)
    sizes = [sheet.whole_number(6, limits.SHEET_COLUMNS)]
    if sizes[0] not in (encoding.plain_inputs, len(encoding.input_signals)):
        raise sheet.error(6, f"the number of signals under {words.INPUTS}, with or without ramps")
    layers, matrices = [], []
    for k in range(1, layer_count + 1):
        sheet.find(words.source_name(k))
        if k == layer_count and sheet.number(2) != encoding.outputs:
            raise sheet.error(2, f"{encoding.outputs}, the number of outputs")
        layer, matrix = _layer(sheet, ("neuron", m, k - 1), sizes)
        sizes.append(layer.size)
        layers.append(layer)
        matrices.append(matrix.ravel())
    return Member(Network(Layout(sizes[0], tuple(layers)), np.concatenate(matrices)[None]), share)


def _layer(sheet: Cursor, owner: Owner, sizes: list[int]) -> tuple[Layer, Floats]:
    sheet.note_shape(2, 4, 6)
    size = sheet.whole_number(2, limits.SHEET_COLUMNS)
    known = {match_key(words.source_name(source)): source for source in range(len(sizes))}
    fed_by, opening = match_key(as_text(sheet.cell(4))), words.BY_DISTANCE.casefold()
    by_distance = fed_by.startswith(opening)
    names = [fed_by.removeprefix(opening)] if by_distance else [*map(match_key, fed_by.split(","))]
    if not set(names) <= known.keys() or len(set(names)) < len(names):
        raise sheet.error(4, "Inputs, or an earlier layer such as Layer 1")
    sources = tuple(known[name] for name in names)
    try:
        (activation,) = parse_activations(as_text(sheet.cell(6)), may_decide=True)
    except ValueError:
        raise sheet.error(6, EXPECTED) from None
    width = sum(sizes[source] for source in sources)
    sheet.find(words.NEURON)
    if sheet.cell(width + 1) is None:  # A row under Inputs, or a column here, was added or deleted.
        raise sheet.error(width + 1, f"a header: this layer is fed by {width} signals")
    rows, biases = [], []
    for n in range(size):
        sheet.next_row()
        sheet.note_row((*owner, n))
        biases.append(None if match_key(sheet.cell(1)) == words.NO_BIAS else sheet.number(1))
        rows.append(sheet.numbers(2, width))
    has_bias = any(bias is not None for bias in biases)
    matrix = np.empty((size, 1 + width))
    matrix[:, 0] = [0.0 if bias is None else bias for bias in biases]
    np.stack(rows, out=matrix[:, 1:])
    return Layer(size, activation, sources, has_bias, by_distance), matrix


def _trained_on(sheet: Cursor) -> NDArray[np.uint32]:
    codes = b""
    if sheet.seek(words.TRAINED_ON):
        wanted = 4 * sheet.whole_number(1, 2**32)
        while len(codes) < wanted:
            sheet.next_row()
            text = str(sheet.cell(0) or "")
            if len(text) % 4 or not re.fullmatch(r"[A-Za-z0-9+/]{2,}={0,2}", text):
                raise sheet.error(
                    0, f"its codes again, or delete the row {quoted(words.TRAINED_ON)}"
                )
            codes += base64.b64decode(text)
    return np.frombuffer(codes, "<u4", len(codes) // 4).astype(np.uint32)
