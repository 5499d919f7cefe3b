"""The service behind the buttons. They reach it through `NeurosheetCalc/Buttons.xba`.

The extension runs in LibreOffice's own Python, so it uses only the standard library and `uno`.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import unohelper
from com.sun.star.task import XJob, XJobExecutor
from neurosheet_calc.run import Run
from neurosheet_calc.window import Window

SERVICE = "org.neurosheet.Bridge"
_last_runs: dict[str, Run] = {}  # by workbook


class Bridge(unohelper.Base, XJobExecutor, XJob):
    def __init__(self, context: Any, *_: object) -> None:
        self._desktop = context.getByName("/singletons/com.sun.star.frame.theDesktop")

    def trigger(self, button: str) -> None:
        """Press a button in the workbook that is in front."""
        document = self._desktop.CurrentComponent
        run = _last_runs.get(document.RuntimeUID)
        window = run.window if run and run.is_busy else Window(document)
        window.finish_typing()
        if run and run.is_busy:
            run.press_meanwhile(button)
        elif button != "stop":
            python = Path(__file__).with_name("python.txt").read_text(encoding="utf-8")
            _last_runs[document.RuntimeUID] = run = Run(window)
            run.start(python, button)

    def execute(self, _: object) -> str:
        """For scripts, as JSON: whether the last press is still at work, and what it has said."""
        run = _last_runs.get(self._desktop.CurrentComponent.RuntimeUID)
        status, messages = (run.window.status, run.window.messages) if run else ("", [])
        is_busy = bool(run and run.is_busy)
        return json.dumps({"busy": is_busy, "status": status, "messages": messages})


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(Bridge, SERVICE, (SERVICE,))
