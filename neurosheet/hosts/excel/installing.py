"""Gives Excel the xlwings add-in, and tells that which Python to start.

These are the files that `xlwings addin install` writes. That command is not used, since it replaces
an add-in of the user's, keeps a configuration that names another Python, and hides its failures.
"""

import csv
import hashlib
import json
import locale
import os
import shlex
import sys
from contextlib import nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import click

from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.hosts.interpreter import RUN_SETUP, python_problem

_ADD_IN = "xlwings.xlam"


class OurFiles:
    """The record of what setup wrote. A file that has changed since then is the user's."""

    def __init__(self) -> None:
        self._record = Path(click.get_app_dir("neurosheet")) / "excel-setup.json"
        self._digests: dict[str, str] = {}
        with suppress(OSError, ValueError):  # With no record, nothing is ours.
            self._digests = json.loads(self._record.read_bytes())

    def may_write(self, path: Path) -> bool:
        return not path.exists() or self._digests.get(str(path)) == _digest(path.read_bytes())

    def write(self, path: Path, content: bytes) -> None:
        # Excel locks a loaded add-in, so one that is right already is left alone.
        if self.may_write(path) and not _holds(path, content):
            for folder in (path.parent, self._record.parent):
                folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            self._digests[str(path)] = _digest(content)
            self._record.write_text(json.dumps(self._digests, indent=1), encoding="utf-8")

    def remove(self) -> list[str]:
        present = [path for path in map(Path, self._digests) if path.exists()]
        ours = [path for path in present if self.may_write(path)]
        for path in [*ours, self._record]:
            path.unlink(missing_ok=True)
        return [
            f"Removed {path}." if path in ours else f"Kept {path}, which you have changed."
            for path in present
        ]


class AddIn:
    def __init__(self, is_mac: bool) -> None:
        self._is_mac, self._ours = is_mac, OurFiles()
        self._key = "INTERPRETER_MAC" if is_mac else "INTERPRETER_WIN"
        self._launcher = Path.home() / ".neurosheet-python"

    def install(self) -> str:
        for path, content in self._copies.items():
            self._ours.write(path, content)
        if self._interpreter != sys.executable:
            script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'
            self._ours.write(self._launcher, os.fsencode(script))
            self._launcher.chmod(0o755)
        self._ours.write(self._configuration, self._configuration_text())
        self.check()
        return "Installed. Restart Excel. For a workbook with buttons: neurosheet new book.xlsm"

    def check(self) -> str:
        problems = [self._copy_problem(path, content) for path, content in self._copies.items()]
        raise_together(filter(None, [*problems, self._configuration_problem()]))
        return f"Ready. The buttons start {sys.executable}."

    def remove(self) -> str:
        return " ".join(self._ours.remove()) or "Setup installed nothing, so nothing is removed."

    @cached_property
    def _xlwings(self) -> Any:
        try:
            import xlwings
        except ImportError as error:
            fix = f'Run: "{sys.executable}" -m pip install xlwings'
            raise NeurosheetError(f"xlwings cannot be loaded ({error}). {fix}") from None
        return xlwings

    @property
    def _configuration(self) -> Path:
        return Path(self._xlwings.USER_CONFIG_FILE)

    @cached_property
    def _copies(self) -> dict[Path, bytes]:
        """Where the package's own files belong. The add-in must be of the package's version."""
        package = Path(self._xlwings.__file__).parent
        sources = {self._add_in_path(): package / "addin" / _ADD_IN}
        if self._is_mac:
            script = f"xlwings-{self._xlwings.__version__}.applescript"
            folder = Path.home() / "Library/Application Scripts/com.microsoft.Excel"
            sources[folder / script] = package / script
        return {path: source.read_bytes() for path, source in sources.items()}

    def _add_in_path(self) -> Path:
        """Only Excel knows its start-up folders. It cannot load two add-ins of one name."""
        xlwings = self._xlwings
        try:
            running = xlwings.apps.active if xlwings.apps else None
            with nullcontext(running) if running else xlwings.App(visible=False) as app:
                for_all = None if self._is_mac else Path(app.path, "XLSTART", _ADD_IN)
                return for_all if for_all and for_all.exists() else Path(app.startup_path, _ADD_IN)
        except Exception as error:  # Each system has errors of its own.
            allow = " If macOS asks whether Excel may be controlled, allow it." * self._is_mac
            raise NeurosheetError(
                f"It does not answer ({error}). Open it once, close any dialog in it, then try "
                f"again.{allow}"
            ) from None

    @property
    def _interpreter(self) -> str:
        """On macOS xlwings gives the path to a shell unquoted, so an awkward one needs a script."""
        if not self._is_mac or shlex.quote(sys.executable) == sys.executable:
            return sys.executable
        return str(self._launcher)

    def _configuration_text(self) -> bytes:
        line = f'"{self._key}","{self._interpreter}"{os.linesep}'
        try:
            return line.encode(locale.getencoding())  # as VBA reads it
        except UnicodeEncodeError:
            raise NeurosheetError(
                f"xlwings cannot read some of the letters in {self._interpreter}. Install "
                "neurosheet in a folder whose name has only the letters A to Z, then try again."
            ) from None

    def _copy_problem(self, path: Path, content: bytes) -> str | None:
        if not path.exists():
            return f"{path.name} is not installed. {RUN_SETUP}"
        if _holds(path, content):
            return None
        problem = f"{path} is not that of xlwings {self._xlwings.__version__}, the version here."
        if self._ours.may_write(path):
            return f"{problem} {RUN_SETUP}"
        return (
            f"{problem} It is yours, so it is left as it is. If nothing else needs that version, "
            f"close Excel, delete the file, then {RUN_SETUP.lower()}"
        )

    def _configuration_problem(self) -> str | None:
        python = self._configured_python()
        problem = python_problem(python) if python else "xlwings is not told which Python to start."
        if problem is None or self._ours.may_write(self._configuration):
            return problem and f"{problem} {RUN_SETUP}"
        return (
            f"{problem} {self._configuration} is yours, so it is left as it is. On Excel's xlwings "
            f"tab, set Interpreter to {self._interpreter} and empty any Conda boxes; or install "
            "neurosheet in the Python that xlwings uses, and run its setup."
        )

    def _configured_python(self) -> str | None:
        """As the add-in finds it: the first of equal keys, and else the key of older versions."""
        if not self._configuration.exists():
            return None
        lines = self._configuration.read_text(locale.getencoding(), "replace").splitlines()
        given = {row[0].upper(): row[1] for row in csv.reader(reversed(lines)) if len(row) > 1}
        python = os.path.expandvars(given.get(self._key) or given.get("INTERPRETER", ""))
        if python == str(self._launcher) and self._launcher.exists():
            return shlex.split(os.fsdecode(self._launcher.read_bytes()))[-2]
        return python if Path(python).is_absolute() else None


def find_excel() -> AddIn | None:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError):
            winreg.QueryValue(winreg.HKEY_CLASSES_ROOT, r"Excel.Application\CLSID")
            return AddIn(is_mac=False)
    if sys.platform == "darwin":
        roots = (Path("/"), Path.home())
        if any((root / "Applications/Microsoft Excel.app").exists() for root in roots):
            return AddIn(is_mac=True)
    return None


def _holds(path: Path, content: bytes) -> bool:
    return path.exists() and path.read_bytes() == content


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
