"""What neurosheet noticed about the data or the settings, for the Checks sheet."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

MOST_CELLS = 50  # A finding lists this many places at most; its message gives the full count.
_FEW_ALIKE = 10


@dataclass(frozen=True)
class Finding:
    kind: str  # a short, stable name that scripts can test, such as "conflict"
    found: str  # what was found, as a sentence
    done: str  # what was done about it, or what the user can do, as a sentence
    cells: tuple[str, ...] = ()  # addresses, such as "Data!A7:C7"
    serious: bool = False  # whether it may make the result wrong, and so needs a look

    @property
    def message(self) -> str:
        return f"{self.found} {self.done}".strip()


def few_of_each_kind(findings: Iterable[Finding]) -> tuple[list[Finding], list[Finding]]:
    """The first few of each kind, and the rest. Hundreds of one kind would hide the others."""
    seen: Counter[tuple[str, bool]] = Counter()
    first: list[Finding] = []
    rest: list[Finding] = []
    for finding in findings:
        seen[key := (finding.kind, finding.serious)] += 1
        (first if seen[key] <= _FEW_ALIKE else rest).append(finding)
    return first, rest
