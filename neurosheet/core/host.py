"""What neurosheet needs from a workbook, whether it is a file or is open in a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from neurosheet.core.cells import Area, Fills, Grid
from neurosheet.core.form import Form
from neurosheet.core.page import Page


@dataclass(frozen=True)
class SheetInfo:
    name: str
    has_cells: bool = True  # False for a sheet that is only a chart, a dialog or a macro
    hidden: bool = False
    ours: bool = False  # Drawn by neurosheet under this very name. A renamed sheet is the user's.
    stamp: str = ""  # `Page.stamp` of a sheet of ours
    made_from: str = ""  # `Page.made_from` of a sheet of ours
    # In a file: a code that outlasts our own writing, but no edit and no save by another program.
    version: str = field(default="", compare=False)


class Source(Protocol):
    """Something whose cells can be read."""

    @property
    def name(self) -> str:
        """What messages call it."""

    def sheets(self) -> Sequence[SheetInfo]:
        """Every sheet, in the order of the tabs."""

    def read(self, sheet: str) -> Grid: ...

    def fills(self, sheet: str) -> Fills | None:
        """The colours that cells were given by hand. None if the format's cannot be read."""


class Host(Source, Protocol):
    """A workbook that pages can be drawn in."""

    def check_writable(self) -> None:
        """Refuse now, before any work is done, if `write` would have to."""

    def foreign_cells(self, sheet: str) -> Sequence[tuple[int, int]]:
        """The (row, column) of each cell that the user filled on a sheet of ours.

        These are the cells outside the blocks that were last drawn there.
        """

    def foreign_formulas(self, sheet: str) -> Mapping[tuple[int, int], str]:
        """The formulas among the foreign cells, in the syntax of `Formula.text`."""

    def write(self, pages: Sequence[Page], show: str | None = None) -> None:
        """Draw all the pages or none, and bring the sheet named `show` to the front.

        A page replaces our blocks and charts on the sheet of ours that has its name, or becomes a
        new last sheet. Whatever else is on that sheet stays. The caller has made sure that no block
        covers a foreign cell that matters, and that no page has the name of a user's sheet.
        """

    def filled(self, sheet: str) -> Mapping[tuple[int, int], str]:
        """Each cell that holds anything, with its formula or "". A formula may show nothing."""

    def enter(self, page: Page) -> None:
        """Put the values and number formats of one-cell blocks on a sheet of the user's."""


class LiveHost(Host, Protocol):
    """A workbook that is open in a spreadsheet program, with the user in front of it.

    Any call raises `WorkbookClosed` once the user has closed it.
    """

    @property
    def identity(self) -> str:
        """The same for every press of a button in this workbook, and in no other."""

    def path(self) -> Path | None:
        """None if the workbook has not been saved in a folder of this computer."""

    @property
    def form(self) -> Form | None:
        """None if the program cannot show a dialog."""

    def wants_stop(self) -> bool:
        """Whether Stop was pressed, or the workbook closed. It is asked very often."""

    def refresh(self, page: Page) -> None:
        """Quickly rewrite the values of a page that was last written with the very same blocks."""

    def set_fallback(self, page: Page) -> None:
        """Have the program draw this page if the process ends before its next `write`."""

    def show_status(self, text: str) -> None:
        """A line that says what is going on. It interrupts nobody."""

    def tell(self, message: str, is_error: bool, cell: Area | None = None) -> None:
        """A message for the user to read, and the cell that it is about. It does not wait."""


class WorkbookClosed(Exception):
    """Nobody is left to tell, so the work ends quietly."""
