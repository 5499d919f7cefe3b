"""The page of the manual that lists every setting."""

from typing import Any

from neurosheet.core.setting import Setting
from neurosheet.kinds import KINDS
from neurosheet.kinds.settings import SETTINGS, settings_of

_OPENING = """\
# Settings

<!-- Made by workbooks/build.py from the declarations in the code. -->

A setting has one name: `Learning rate` on Config, `--set "Learning rate=0.1"` on the command line,
`learning_rate=0.1` in Python. A blank value is the default. A value that you give is always obeyed,
and Checks says so if it has no effect. [Training](reference/training.md) explains `auto`.
"""
_HEADER = "| Setting | Default | Enter | Meaning | Networks |\n|---|---|---|---|---|\n"


def settings_reference() -> str:
    text = _OPENING
    for group in dict.fromkeys(setting.group for setting in SETTINGS):
        rows = (_row(setting) for setting in SETTINGS if setting.group == group)
        text += f"\n## {group}\n\n{_HEADER}{''.join(rows)}"
    return text


def _row(setting: Setting[Any]) -> str:
    cells = (setting.label, setting.default, setting.reader.expected, setting.help)
    return f"| {' | '.join(map(str, cells))} | {_networks_of(setting)} |\n"


def _networks_of(setting: Setting[Any]) -> str:
    users = [name for name, kind in KINDS.items() if setting in settings_of(kind)]
    others = [name for name in KINDS if name not in users]
    if len(others) >= len(users):
        return ", ".join(users)
    return f"all but {', '.join(others)}" if others else "all"
