"""One press of a button: starts neurosheet, and serves its requests until it ends.

Each request is a line of JSON on its standard output: `{"do": name, "with": arguments}`. The reply
is `{"result": ...}` or `{"fault": traceback}`, and `{"stop": true}` may be sent at any time.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import unohelper
from com.sun.star.util import XCloseListener

from neurosheet_calc import charts, dialog, drawing, reading
from neurosheet_calc.office import Json, on_main_thread
from neurosheet_calc.window import Window

REQUESTS: dict[str, Callable[..., Any]] = {
    "workbook": reading.workbook,
    "sheets": reading.sheets,
    "read": reading.read,
    "fills": reading.fills,
    "filled": reading.filled,
    "charts": charts.describe,
    "draw": drawing.draw,
    "set_fallback": drawing.set_fallback,
    "draw_fallback": drawing.draw_fallback,
    "write": drawing.write,
    "ask": dialog.ask,
    "status": Window.show_status,
    "tell": Window.tell,
}
# Any other request waits for Enter: a change of sheet would carry the typing off to another cell.
_HARMLESS_WHILE_TYPING = ("write", "status")
# These are set for LibreOffice's Python, and would break any other.
_NOT_INHERITED = ("PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH", "URE_BOOTSTRAP")


class Run(unohelper.Base, XCloseListener):
    def __init__(self, window: Window) -> None:
        self.window = window
        self.is_busy = self._is_closed = False
        self._sending = threading.Lock()

    def start(self, python: str, button: str) -> None:
        self.window.clear_message()
        self.window.show_status("Starting…")
        log, name = tempfile.mkstemp(".log", "neurosheet-")
        self._log = Path(name)
        try:
            self._process: Any = subprocess.Popen(
                [python, "-P", "-X", "faulthandler", "-m", "neurosheet", "button", "calc", button],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={key: value for key, value in os.environ.items() if key not in _NOT_INHERITED},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            self._fail("could not be started. Run neurosheet setup again", f"{python}: {error}")
            return
        finally:
            os.close(log)
        self.is_busy = True
        self.window.document.addCloseListener(self)
        threading.Thread(target=self._serve, daemon=True).start()

    def press_meanwhile(self, button: str) -> None:
        if button == "stop":
            self._send({"stop": True})
            self.window.clear_reminder()
            self.window.show_status("Stopping…")
        else:
            self.window.remind("neurosheet is still busy here. Wait, or press Stop.")

    def queryClosing(self, *_: object) -> None:
        """Closing is never refused."""

    def notifyClosing(self, _: object) -> None:
        self._is_closed = True
        self._process.kill()  # It has no file open for writing, and nowhere left to put results.

    def disposing(self, event: object) -> None:
        self.notifyClosing(event)

    def _serve(self) -> None:
        with suppress(OSError), self._process:
            for line in self._process.stdout:
                self._send(self._wait_for_reply(line))
        code = self._process.wait()
        if self.window.fallback:
            self._wait_for_reply(b'{"do": "draw_fallback", "with": {}}')
        if code == 0 or self._is_closed:
            self._log.unlink(missing_ok=True)
        on_main_thread(partial(self._finish, code))

    def _wait_for_reply(self, line: bytes) -> Json:
        reply: Json | None
        while (reply := on_main_thread(partial(self._reply, line)).result()) is None:
            time.sleep(0.1)
        return reply

    def _reply(self, line: bytes) -> Json | None:
        """None if the request has to wait."""
        if self._is_closed:
            return {"fault": "The workbook is closed."}
        try:
            request = json.loads(line)
            if request["do"] not in _HARMLESS_WHILE_TYPING and self.window.is_typing():
                self.window.show_status("Waiting for you to finish typing…")
                return None
            return {"result": REQUESTS[request["do"]](self.window, **request["with"])}
        except Exception as error:  # `format_exc` itself fails on LibreOffice's exceptions.
            frames = "".join(traceback.format_tb(sys.exc_info()[2]))
            return {"fault": f"{frames}{type(error).__name__}: {error}"}

    def _send(self, message: Json) -> None:
        with self._sending, suppress(OSError, ValueError):  # It may just have ended.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _finish(self, code: int) -> None:
        try:
            if not self._is_closed:
                self.window.document.removeCloseListener(self)
                self.window.clear_reminder()
                if code:
                    self._fail("ended unexpectedly", f"The exit status was {code}.")
        finally:
            self.is_busy = False

    def _fail(self, what: str, detail: str) -> None:
        with self._log.open("a", encoding="utf-8") as log:
            print(detail, file=log)
        self.window.show_status("Not done.")
        self.window.tell(f"neurosheet {what}. The details are in {self._log}", True)
