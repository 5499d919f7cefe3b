"""Puts the extension into this user's LibreOffice profile, by LibreOffice's own `unopkg`."""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from neurosheet.core.errors import NeurosheetError
from neurosheet.hosts.calc.extension import IDENTIFIER, build_extension
from neurosheet.hosts.interpreter import RUN_SETUP, python_problem

_SECONDS = 120
_NOTHING_TO_REMOVE = "The extension is not installed, so there is nothing to remove."
_LISTED = re.compile(
    rf"^Identifier: {re.escape(IDENTIFIER)}\s.*?"
    r"URL: \S*?\$UNO_USER_PACKAGES_CACHE/(?P<folder>\S+)\s+is registered: (?P<is_on>\w+)",
    re.MULTILINE | re.DOTALL,
)
_SANDBOXES = {
    "/var/lib/flatpak/app/org.libreoffice.LibreOffice": "Flatpak",
    "~/.local/share/flatpak/app/org.libreoffice.LibreOffice": "Flatpak",
    "/snap/libreoffice": "Snap",
}


class Extension:
    def __init__(self, unopkg: Path) -> None:
        self._unopkg, self._profile = unopkg, _profile()

    def install(self) -> str:
        self._check_python_support()
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "neurosheet.oxt")).write_bytes(build_extension(sys.executable))
            self._run("add", "--force", str(file))
        self.check()
        return "Installed. Open a workbook in Calc, and use the neurosheet menu or toolbar."

    def check(self) -> str:
        self._check_python_support()
        if (listed := _LISTED.search(self._run("list"))) is None:
            raise NeurosheetError(f"The extension is not installed. {RUN_SETUP}")
        if listed["is_on"] != "yes":
            raise NeurosheetError(
                "The extension is turned off. Enable neurosheet under Tools > Extensions."
            )
        folder = self._profile / "user/uno_packages/cache" / unquote(listed["folder"])
        if problem := _files_problem(folder):
            raise NeurosheetError(f"{problem} {RUN_SETUP}")
        return f"Ready. The buttons start {sys.executable}."

    def remove(self) -> str:
        if not _LISTED.search(self._run("list")):
            return _NOTHING_TO_REMOVE
        self._run("remove", IDENTIFIER)
        return "Removed the extension."

    def _check_python_support(self) -> None:
        folders = (self._unopkg.parent, self._unopkg.parent.with_name("Resources"))  # on macOS
        if not any((folder / "pythonloader.py").exists() for folder in folders):
            raise NeurosheetError(
                "Its Python scripting support is missing. Install python3-uno (Debian, Ubuntu) or "
                "libreoffice-pyuno (Fedora, openSUSE), or elsewhere install LibreOffice again "
                f"with all of its parts. Then {RUN_SETUP.lower()}"
            )

    def _check_usable(self) -> None:
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            raise NeurosheetError(
                "The extension is installed for one user, and not for root. Run this command as "
                "the user who opens the workbooks, without sudo."
            )
        # With the profile in use, unopkg starts another LibreOffice, and may wait for it for ever.
        if (self._profile / ".lock").exists():
            raise NeurosheetError(
                "It is still running. Close all of its windows, and its Quickstarter, then try "
                "again. If it has crashed, start it and close it once."
            )

    def _run(self, *words: str) -> str:
        self._check_usable()
        try:
            done = subprocess.run(
                [self._unopkg, *words],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=_environment(),
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise NeurosheetError(
                "Its installer, unopkg, does not answer. Close LibreOffice, then try again."
            ) from None
        # On Windows unopkg writes UTF-16. All that is looked for is ASCII.
        said = (done.stdout + done.stderr).replace(b"\0", b"").decode(errors="replace")
        if done.returncode:
            raise NeurosheetError(
                f'Its installer, unopkg, failed: "{" ".join(said.split())}" '
                "Start LibreOffice and close it once, then try again."
            )
        return said


class Sandboxed:
    def __init__(self, kind: str) -> None:
        self._kind = kind

    def check(self) -> str:
        raise NeurosheetError(
            f"This is a {self._kind} build, which cannot start programs outside its sandbox, so "
            "the buttons cannot work in it. Install LibreOffice from your system's own packages "
            f"or from libreoffice.org, then {RUN_SETUP.lower()}"
        )

    install = check

    def remove(self) -> str:
        return _NOTHING_TO_REMOVE


def find_calc() -> Extension | Sandboxed | None:
    name = "unopkg.com" if sys.platform == "win32" else "unopkg"
    on_path = filter(None, map(shutil.which, ("soffice", "libreoffice")))
    for folder in [*(Path(each).resolve().parent for each in on_path), *_usual_folders()]:
        if (folder / name).is_file():
            return Extension(folder / name)
    kinds = (kind for place, kind in _SANDBOXES.items() if Path(place).expanduser().exists())
    return next(map(Sandboxed, kinds), None)


def _usual_folders() -> list[Path]:
    if sys.platform == "win32":
        roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)")))
        return [Path(root, "LibreOffice/program") for root in roots]
    if sys.platform == "darwin":
        inside = "Applications/LibreOffice.app/Contents/MacOS"
        return [Path("/", inside), Path.home() / inside]
    return sorted(Path("/opt").glob("libreoffice*/program"), reverse=True)


def _profile() -> Path:
    """Where unopkg installs. It obeys the same variables."""
    if url := os.environ.get("UserInstallation"):  # noqa: SIM112  (LibreOffice's own spelling)
        return Path(url2pathname(urlsplit(url).path))
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "LibreOffice/4")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/LibreOffice/4"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "libreoffice/4")


def _environment() -> dict[str, str]:
    """unopkg loads the extension in LibreOffice's own Python, which must not find ours."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    if os.name == "posix":
        kept["PATH"] = os.pathsep.join([os.defpath, kept.get("PATH", os.defpath)])
    return kept


def _files_problem(folder: Path) -> str | None:
    if not (named := folder / "python.txt").is_file():
        return f"The extension's files are missing from {folder}."
    python = named.read_text(encoding="utf-8")
    if problem := python_problem(python):
        return problem
    with zipfile.ZipFile(io.BytesIO(build_extension(python))) as wanted:
        for name in wanted.namelist():
            if not (folder / name).is_file() or (folder / name).read_bytes() != wanted.read(name):
                return "The extension is from another version of neurosheet."
    return None
