"""A small dialog: a label, a box and a line of help for each field."""

from __future__ import annotations

from typing import Any

from neurosheet_calc.office import Json, assign, service
from neurosheet_calc.window import Window

_MARGIN, _ROW, _WIDTH = 8, 30, 420  # in dialog units, a quarter of a letter wide
_OK, _CANCEL = 1, 2  # PushButtonType
_RED = 0xB3372F


def ask(window: Window, title: str, fields: list[Json]) -> list[str] | None:
    """The text of each field, or None after Cancel."""
    bottom = _MARGIN + _ROW * len(fields)
    model = assign(service("awt.UnoControlDialogModel"), Title=title, Width=_WIDTH)
    model.Height = bottom + 14 + _MARGIN
    boxes = [_add_field(model, field, _MARGIN + _ROW * n) for n, field in enumerate(fields)]
    for left, label, kind in ((_WIDTH - 114, "OK", _OK), (_WIDTH - 58, "Cancel", _CANCEL)):
        place = (left, bottom, 50, 14)
        _add(model, "Button", place, Label=label, PushButtonType=kind, DefaultButton=kind == _OK)
    dialog, parent = service("awt.UnoControlDialog"), window.view.Frame.ContainerWindow
    dialog.setModel(model)
    dialog.createPeer(parent.Toolkit, parent)
    try:
        wrong = [box for n, box in enumerate(boxes) if fields[n]["problem"]]
        dialog.getControl((wrong or boxes)[0].Name).setFocus()
        return [box.Text for box in boxes] if dialog.execute() == _OK else None
    finally:
        dialog.dispose()


def _add_field(model: Any, field: Json, top: int) -> Any:
    _add(model, "FixedText", (_MARGIN, top + 2, 56, 10), Label=field["label"])
    kind = "Edit"
    choices: Json = {}
    if field["choices"]:
        kind, choices = "ComboBox", {"Dropdown": True, "LineCount": 12}
        choices["StringItemList"] = tuple(field["choices"])
    box = _add(model, kind, (66, top, 128, 13), **choices, Text=field["text"])
    place = (202, top + 1, _WIDTH - 202 - _MARGIN, _ROW - 2)
    note = _add(model, "FixedText", place, Label=field["help"], MultiLine=True, NoLabel=True)
    if field["problem"]:
        assign(note, Label=field["problem"], TextColor=_RED)
    return box


def _add(model: Any, kind: str, place: tuple[int, int, int, int], **properties: object) -> Any:
    control = model.createInstance(f"com.sun.star.awt.UnoControl{kind}Model")
    left, top, width, height = place
    assign(control, PositionX=left, PositionY=top, Width=width, Height=height, **properties)
    control.Name = f"control{len(model.ElementNames)}"
    model.insertByName(control.Name, control)
    return control
