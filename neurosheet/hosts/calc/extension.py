"""Packs the Calc extension from its sources in `templates/calc`."""

import io
import zipfile
from importlib.resources import files
from pathlib import Path

IDENTIFIER = "org.neurosheet.calc"
LABELS = {
    "train": "Train",
    "stop": "Stop",
    "check": "Check",
    "predict": "Predict",
    "sweep": "Sweep",
    "best": "Use best",
    "config": "Add Config",
    "settings": "Settings…",
}
_BUTTON = """
<node oor:name="button{number}" oor:op="replace">
  <prop oor:name="Title"><value>{label}</value></prop>
  <prop oor:name="URL"><value>macro:///NeurosheetCalc.Buttons.Press({name})</value></prop>
  <prop oor:name="Context"><value>com.sun.star.sheet.SpreadsheetDocument</value></prop>
</node>"""


def build_extension(python: str) -> bytes:
    """The .oxt file, whose buttons start neurosheet with this interpreter."""
    folder = Path(str(files("neurosheet_templates"))) / "calc"
    parts = {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".xml", ".xcu", ".xba", ".xlb", ".fods")
    }
    buttons = "".join(
        _BUTTON.format(number=number, name=name, label=label)
        for number, (name, label) in enumerate(LABELS.items())
    )
    parts |= {"Addons.xcu": parts["Addons.xcu"].format(buttons=buttons), "python.txt": python}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that equal builds are equal
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text)
    return file.getvalue()
