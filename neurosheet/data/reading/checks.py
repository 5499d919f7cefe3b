"""Collects the findings about one column, each with its cells, for the Checks sheet."""

from dataclasses import dataclass, field

from neurosheet.core.arrays import Mask
from neurosheet.core.findings import Finding
from neurosheet.core.words import count, listing, quoted
from neurosheet.data.reading.cell import cell_text
from neurosheet.data.table import Place, RawColumn

READ_AS_MISSING = "Read as missing."


@dataclass
class ColumnChecks:
    place: Place
    column: RawColumn
    findings: list[Finding] = field(default_factory=list)
    problem: str = ""
    unit: str = ""  # if it is typed after the numbers

    def add(self, kind: str, where: Mask, what: str, done: str, serious: bool = False) -> None:
        """`what` completes "Age has 3 cells with ...". Examples from the cells follow it."""
        (cases,) = where.nonzero()
        if not len(cases):
            return
        shown = list(dict.fromkeys(map(self._shown, cases[:200])))
        examples = ("such as " if len(shown) > 3 else "") + listing(shown[:3])
        found = f"{quoted(self.column.name)} has {count(len(cases), 'cell')} with {what}: "
        cells = self.place.cells(cases, self.column.position)
        self.findings.append(Finding(kind, f"{found}{examples}.", done, cells, serious))

    def refuse(self, where: Mask, message: str) -> None:
        """`{}` in the message stands for what the first of the cells holds."""
        if where.any() and not self.problem:
            case = int(where.argmax())
            (cell,) = self.place.cells([case], self.column.position)
            message = message.format(self._shown(case))
            self.problem = f"{cell}: In the column {quoted(self.column.name)}, {message}"

    def _shown(self, case: int) -> str:
        cell = self.column.cells[case]
        return quoted(cell if isinstance(cell, str) else cell_text(cell), most=30)
