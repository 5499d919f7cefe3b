"""A real LibreOffice Calc with the extension, in a profile of its own.

    with Office(folder) as office:           # Starting takes seconds, so share one among tests.
        office.open(path)                    # options such as ReadOnly=True go to LibreOffice
        said = office.press("train")         # waits; gives {"status": ..., "messages": [...]}
        office.save_as(folder / "copy.xlsx") # or .ods
        office.value("doc.Sheets.ElementNames")
        office.run("doc.Sheets['Config']['B2'].String = text", text="8")
        office.close()

Mark such tests with `needs_calc`. `start` presses without waiting, and `wait` waits.
"""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from neurosheet.hosts.calc.extension import build_extension

SOFFICE = shutil.which("soffice")
needs_calc = pytest.mark.skipif(SOFFICE is None, reason="LibreOffice is not installed")
_PATIENCE = 60  # seconds
_FILTERS = {".xlsx": "Calc MS Excel 2007 XML", ".xlsm": "Calc MS Excel 2007 VBA XML"}
_FILTERS |= {".ods": "calc8", ".pdf": "calc_pdf_Export"}
# What Tools > Extensions > Add does, for this profile alone.
_INSTALL = """
manager = context.getByName("/singletons/com.sun.star.deployment.ExtensionManager")
manager.addExtension(url, (), "user", manager.createAbortChannel(), Installing())
"""
_NO_WELCOME = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
  <prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product">
  <prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>"""


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


class Office:
    def __init__(self, folder, python=sys.executable, display=None, path=os.defpath):
        self.folder, self._display = Path(folder), display
        (self.folder / "profile/user").mkdir(parents=True)
        (self.folder / "profile/user/registrymodifications.xcu").write_text(_NO_WELCOME)
        (extension := self.folder / "neurosheet.oxt").write_bytes(build_extension(str(python)))
        self._launch()
        try:
            self.run(_INSTALL, url=extension.as_uri())
            self.quit()  # The extension works from the next start.
            self._launch(path)
        except BaseException:
            self.quit()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.quit()

    def run(self, code, **values):
        """Run code beside Calc. It sees `doc`, `desktop` and the values, and sets `result`."""
        print(json.dumps([code, values]), file=self._remote.stdin, flush=True)
        assert select.select([self._remote.stdout], [], [], _PATIENCE)[0], f"No reply to {code}"
        reply = json.loads(self._remote.stdout.readline())
        assert "fault" not in reply, reply["fault"]
        return reply["result"]

    def value(self, expression, **values):
        return self.run(f"result = {expression}", **values)

    def open(self, path, **options):
        code = "doc = desktop.loadComponentFromURL(url, '_blank', 0, options(**given))"
        self.run(code, url=Path(path).as_uri(), given=options)
        self.run("doc.CurrentController.Frame.activate()")

    def start(self, button):
        self.run("create('org.neurosheet.Bridge').trigger(button)", button=button)

    def said(self):
        return json.loads(self.value("create('org.neurosheet.Bridge').execute(())"))

    def wait(self, seconds=120):
        until(lambda: not self.said()["busy"], seconds)
        return self.said()

    def press(self, button):
        self.start(button)
        return self.wait()

    def save_as(self, path):
        code = "doc.storeToURL(url, options(FilterName=kind))"
        self.run(code, url=Path(path).as_uri(), kind=_FILTERS[Path(path).suffix])
        return path

    def close(self):
        self.run("doc.close(True)")

    def children(self):
        """The process ids of the neurosheets that this Calc has started."""
        listing = subprocess.check_output(["ps", "-ww", "-eo", "pid=,pgid=,args="], text=True)
        rows = (line.split(None, 2) for line in listing.splitlines())
        ours = (row for row in rows if int(row[1]) == self._soffice.pid)
        return [int(pid) for pid, _, command in ours if "neurosheet button" in command]

    def quit(self):
        with suppress(Exception):
            self.run("for each in list(desktop.Components): each.close(True)\ndesktop.terminate()")
            self._soffice.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(self._soffice.pid, signal.SIGKILL)  # the group that `_launch` began
        self._soffice.wait()
        self._remote.kill()
        self._remote.communicate()

    def _launch(self, path=os.defpath):
        pipe = f"neurosheet{uuid.uuid4().hex}"
        profile = f"-env:UserInstallation={(self.folder / 'profile').as_uri()}"
        words = [SOFFICE, profile, f"--accept=pipe,name={pipe};urp;", "--norestore", "--nologo"]
        environment = os.environ | dict.fromkeys(["XDG_CONFIG_HOME", "TMPDIR"], str(self.folder))
        # LibreOffice takes its library from the first python3 on the path, and ours has no `uno`.
        environment["PATH"] = path
        if self._display:
            environment |= {"DISPLAY": self._display, "SAL_USE_VCLPLUGIN": "gen"}
        words.append("--nodefault" if self._display else "--headless")
        self._soffice = subprocess.Popen(words, env=environment, start_new_session=True)
        bundled = Path(SOFFICE).resolve().with_name("python")
        python = bundled if bundled.exists() else "/usr/bin/python3"
        self._remote = subprocess.Popen(
            [python, Path(__file__).with_name("remote.py"), pipe],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
