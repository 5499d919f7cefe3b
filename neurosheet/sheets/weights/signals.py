"""The Inputs and Outputs tables: their rows, and the fields that are read back from them."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from typing import get_args

from neurosheet.core.cells import Cell
from neurosheet.core.readers import as_text
from neurosheet.data.encoding import Encoding, Field, Ramp, Signal
from neurosheet.data.table import ColumnKind, Label
from neurosheet.model.expressions import Owner
from neurosheet.model.model import Model
from neurosheet.sheets.weights import format as words
from neurosheet.sheets.weights.cursor import Cursor

Rows = dict[Owner, list[Cell]]

_KINDS: dict[Cell, ColumnKind] = {kind: kind for kind in get_args(ColumnKind)}
_AT = {header: n for n, header in enumerate(words.OUTPUT_HEADERS)}


def input_rows(encoding: Encoding) -> Rows:
    rows = _field_rows("input", encoding.inputs)
    names = encoding.input_names[encoding.plain_inputs :]
    for n, (name, ramp) in enumerate(zip(names, encoding.ramps, strict=True)):
        about = [words.RAMP, None, None, encoding.inputs[ramp.column].name]
        rows["ramp", n] = [name, *_numbers(ramp.signal, None), *about]
    return rows


def output_rows(model: Model) -> Rows:
    """These have one more cell: the margin."""
    rows = _field_rows("target", model.encoding.targets)
    targets = zip_longest(model.encoding.targets, model.margins)
    for n, (target, margin) in enumerate(targets):
        for level in _levels_of(target):
            rows["target", n, level].append(margin if level is None else None)
    return rows


def _levels_of(field: Field) -> Sequence[int | None]:
    """What tells a field's rows apart. A number has just one."""
    return range(len(field.levels)) or [None]


def _field_rows(side: str, fields: Sequence[Field]) -> Rows:
    """A row for each signal. The first of two categories has none, so its row has no numbers."""
    rows: Rows = {}
    for n, field in enumerate(fields):
        signals = {signal.level: signal for signal in field.signals}
        codes = json.dumps(field.missing_codes, ensure_ascii=False) if field.missing_codes else None
        for level in _levels_of(field):
            category = None if level is None else field.levels[level]
            name, signal = field.signal_name(level), signals.get(level)
            label = name if signal else f"({name})"
            about = [field.kind, category, codes, field.name]
            rows[side, n, level] = [label, *_numbers(signal, field.seen), *about]
    return rows


def _numbers(signal: Signal | None, seen: tuple[float, float] | None) -> list[Cell]:
    if signal is None:
        return [None] * 7
    scaling = [signal.centre, signal.spread, signal.if_blank]
    return [*scaling, *(seen or (None, None)), signal.floor, signal.ceiling]


def read_inputs(sheet: Cursor) -> tuple[tuple[Field, ...], tuple[Ramp, ...]]:
    inputs = _fields(sheet, words.INPUTS, "input")
    return inputs, _ramps(sheet, inputs)


def read_outputs(sheet: Cursor) -> tuple[tuple[Field, ...], tuple[float | None, ...]]:
    """The targets, and their margins."""
    targets = _fields(sheet, words.OUTPUTS, "target")
    margins: list[float | None] = []
    for n, target in enumerate(targets):
        sheet.go_to(("target", n, _levels_of(target)[-1]))
        margins.append(None if target.is_category else sheet.optional_number(_AT[words.MARGIN]))
    return targets, tuple(margins)


def _fields(sheet: Cursor, heading: str, side: str) -> tuple[Field, ...]:
    sheet.find(heading)
    sheet.find(words.SIGNAL_HEADERS[0])
    last = len(words.SIGNAL_HEADERS if heading == words.INPUTS else words.OUTPUT_HEADERS)
    unit_at = last if sheet.cell(last) == words.UNIT else None
    rows = []
    while sheet.next_row() and sheet.cell(_AT["Type"]) in _KINDS:
        rows.append((as_text(sheet.cell(_AT["Column"])), sheet.at))
    if not rows:
        raise sheet.error(_AT["Type"], "number, date, time or category")
    by_column = groupby(rows, lambda row: row[0])
    return tuple(
        _field(sheet, (side, n), name, [at for _, at in own], unit_at)
        for n, (name, own) in enumerate(by_column)
    )


def _ramps(sheet: Cursor, inputs: tuple[Field, ...]) -> tuple[Ramp, ...]:
    places = {field.name: n for n, field in enumerate(inputs) if not field.is_category}
    ramps: list[Ramp] = []
    while sheet.next_row() and sheet.cell(_AT["Type"]) == words.RAMP:
        if (place := places.get(as_text(sheet.cell(_AT["Column"])))) is None:
            raise sheet.error(_AT["Column"], "the header of a numeric input")
        floor, ceiling = sheet.number(_AT["Floor"]), sheet.number(_AT["Ceiling"])
        sheet.note_row(("ramp", len(ramps)))
        ramps.append(Ramp(place, replace(_signal(sheet, None), floor=floor, ceiling=ceiling)))
    sheet.at -= 1
    return tuple(ramps)


def _field(sheet: Cursor, owner: Owner, name: str, rows: list[int], unit_at: int | None) -> Field:
    levels: list[Label] = []
    signals = []
    for sheet.at in rows:
        kind = _KINDS[sheet.cell(_AT["Type"])]
        if kind == "category":
            levels.append(_label(sheet))
        level = len(levels) - 1 if levels else None
        sheet.note_row((*owner, level))
        is_first_of_two = len(rows) == 2 and len(levels) == 1
        if not (is_first_of_two and sheet.cell(_AT["Centre"]) is None):
            signals.append(_signal(sheet, level))
    sheet.note_shape(*(_AT[header] for header in words.SHAPE_HEADERS))
    low, high = (sheet.optional_number(_AT[each]) for each in ("Lowest seen", "Highest seen"))
    seen = None if low is None or high is None else (low, high)
    unit = as_text(sheet.cell(unit_at) or "") if unit_at else ""
    return Field(name, kind, tuple(signals), tuple(levels), seen, _missing_codes(sheet), unit=unit)


def _label(sheet: Cursor) -> Label:
    label = sheet.cell(_AT["Category"])
    if not isinstance(label, str | bool | int | float):
        raise sheet.error(_AT["Category"], "the name of a category")
    return label if isinstance(label, str | bool) else float(label)


def _signal(sheet: Cursor, level: int | None) -> Signal:
    centre, spread, if_blank = (
        sheet.number(_AT[each]) for each in ("Centre", "Spread", "If blank")
    )
    if spread == 0:
        raise sheet.error(_AT["Spread"], "a number other than 0")
    floor, ceiling = (sheet.optional_number(_AT[each]) for each in ("Floor", "Ceiling"))
    return Signal(centre, spread, if_blank, level, floor, ceiling)


def _missing_codes(sheet: Cursor) -> tuple[Label, ...]:
    try:
        codes = json.loads(as_text(sheet.cell(_AT["Missing codes"]) or "[]"), parse_int=float)
    except ValueError:
        codes = None
    if not isinstance(codes, list) or not all(isinstance(code, Label) for code in codes):
        raise sheet.error(_AT["Missing codes"], 'a list such as [-999, "unknown"]')
    return tuple(codes)
