"""The little that a spreadsheet program has to do for neurosheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from neurosheet.core.cells import Area, Fills, Grid
from neurosheet.core.page import Page
from neurosheet.hosts.marks.marker import Marker


@dataclass(frozen=True)
class OpenSheet:
    name: str
    has_cells: bool = True
    hidden: bool = False
    protected: bool = False
    names: Mapping[str, str] = field(default_factory=dict)  # its own, with formulas in US syntax


@dataclass(frozen=True)
class Drawing:
    """One page to draw: in place if there is an `old` one, and else on a new sheet."""

    page: Page
    old: Marker | None  # its charts, shadings, drop-downs and print area are to be taken away
    old_cells: Sequence[Area]  # to be emptied, with their formats and merges; never deleted
    chart_keys: Sequence[str]  # of the page's charts
    names: Mapping[str, str]  # hidden names of the sheet, in place of the old marker's
    before: str | None = None  # the tab that a new sheet goes in front of; None puts it last


class Program(Protocol):
    """One workbook that is open in Calc or Excel. `LiveHost` describes the members it shares."""

    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> str: ...

    def path(self) -> Path | None: ...

    @property
    def is_read_only(self) -> bool: ...

    @property
    def is_structure_protected(self) -> bool: ...

    def sheets(self) -> Sequence[OpenSheet]: ...

    def read(self, sheet: str) -> Grid: ...

    def fills(self, sheet: str) -> Fills: ...

    def filled_outside(self, sheet: str, areas: Sequence[Area]) -> Mapping[tuple[int, int], str]:
        """By (row, column), each filled cell in none of the areas: its `Formula.text`, or ""."""

    def draw(self, drawings: Sequence[Drawing], show: str | None) -> None:
        """Formulas and charts may point at a sheet that comes later among the drawings."""

    def set_fallback(self, drawings: Sequence[Drawing]) -> None: ...

    def refresh(self, page: Page) -> None: ...

    def enter(self, page: Page) -> None: ...

    def wants_stop(self) -> bool: ...

    def show_status(self, text: str) -> None: ...

    def tell(self, message: str, is_error: bool, cell: Area | None = None) -> None: ...
