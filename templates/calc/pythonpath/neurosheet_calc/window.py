"""The window of one workbook: its status line, its messages, and the user's typing."""

from __future__ import annotations

from typing import Any

import unohelper
from com.sun.star.frame import InfobarType, XStatusListener
from com.sun.star.util import URL

from neurosheet_calc.office import Area, Json, Unrecorded, cells_at, on_main_thread, service

_TITLE, _STATUS, _MESSAGE = "neurosheet", "neurosheet_status", "neurosheet_message"
_REMINDER = "neurosheet_reminder"
_MOST_LINES_IN_A_BAR = 5
_OK_BUTTON = 1


class Window:
    def __init__(self, document: Any) -> None:
        self.document = document
        self.status = ""
        self.messages: list[str] = []
        self._has_told = False
        # Pages to draw if neurosheet ends before it draws again, and the sheets as they were then.
        self.fallback: tuple[list[Json], list[Json]] | None = None

    @property
    def view(self) -> Any:
        return self.document.CurrentController

    def command(self, name: str) -> None:
        service("frame.DispatchHelper").executeDispatch(self.view.Frame, f".uno:{name}", "", 0, ())

    def switch(self, command: str, is_on: bool) -> None:
        if (state := self.state_of(command)) and state.State != is_on:
            self.command(command)

    def state_of(self, command: str) -> Any:
        """What a menu shows of a command, `IsEnabled` and `State`; None if it is not on offer."""
        _, url = service("util.URLTransformer").parseStrict(URL(Complete=f".uno:{command}"))
        listener = _Listener()
        if dispatch := self.view.Frame.queryDispatch(url, "", 0):
            dispatch.addStatusListener(listener, url)
            dispatch.removeStatusListener(listener, url)
        return listener.event

    def is_typing(self) -> bool:
        state = self.state_of("InsertFieldSheet")  # A field can only go into a cell being edited.
        return bool(state and state.IsEnabled)

    def finish_typing(self) -> None:
        """A value that is still being typed is not in its cell yet."""
        if self.is_typing():
            self.command("AcceptFormula")

    def show_status(self, text: str) -> None:
        self.status = text
        if self._has_told:  # The message says it all.
            return
        if self.view.hasInfobar(_STATUS):
            self.view.updateInfobar(_STATUS, _TITLE, text, InfobarType.INFO)
        else:
            self.view.appendInfobar(_STATUS, _TITLE, text, InfobarType.INFO, (), True)
        self._write_in_status_cell(text)

    def tell(self, message: str, is_error: bool, sheet: str = "", area: Area = ()) -> None:
        self.messages.append(message)
        self._has_told = True
        self._remove_bar(_STATUS)
        self.clear_message()
        self._write_in_status_cell(message)
        if self.document.Sheets.hasByName(sheet):
            self.view.select(cells_at(self.document.Sheets.getByName(sheet), area))
        if len(message.splitlines()) > _MOST_LINES_IN_A_BAR:
            on_main_thread(lambda: self._show_box(message, is_error))
        else:  # A bar can be read while the mistake is being mended.
            kind = InfobarType.DANGER if is_error else InfobarType.SUCCESS
            self.view.appendInfobar(_MESSAGE, _TITLE, message, kind, (), True)

    def remind(self, message: str) -> None:
        """Beside the status of a run that goes on."""
        self.messages.append(message)
        if not self.view.hasInfobar(_REMINDER):
            self.view.appendInfobar(_REMINDER, _TITLE, message, InfobarType.WARNING, (), True)

    def clear_reminder(self) -> None:
        self._remove_bar(_REMINDER)

    def clear_message(self) -> None:
        self._remove_bar(_MESSAGE)

    def _remove_bar(self, name: str) -> None:
        if self.view.hasInfobar(name):
            self.view.removeInfobar(name)

    def _show_box(self, message: str, is_error: bool) -> None:
        parent, kind = self.view.Frame.ContainerWindow, "ERRORBOX" if is_error else "INFOBOX"
        parent.Toolkit.createMessageBox(parent, kind, _OK_BUTTON, _TITLE, message).execute()

    def _write_in_status_cell(self, text: str) -> None:
        names = self.document.NamedRanges
        cells = names.getByName(_STATUS).ReferredCells if names.hasByName(_STATUS) else None
        if cells is None or self.document.isReadonly() or cells.Spreadsheet.isProtected():
            return
        with Unrecorded(self.document):
            cells.getCellByPosition(0, 0).String = text


class _Listener(unohelper.Base, XStatusListener):
    event: Any = None

    def statusChanged(self, event: Any) -> None:
        self.event = event

    def disposing(self, _: object) -> None:
        self.event = None
