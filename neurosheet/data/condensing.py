"""A wide table can have the same finding in each of its columns. Those are cut short."""

import re
from collections.abc import Iterable
from dataclasses import replace

from neurosheet.core.findings import MOST_CELLS, Finding
from neurosheet.core.words import listing

MOST_ALIKE = 10  # findings of one kind


def condensed(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """One finding takes the place of all but the first few of a kind."""
    findings = list(findings)
    places: dict[tuple[str, bool], list[int]] = {}
    for n, finding in enumerate(findings):
        places.setdefault((finding.kind, finding.serious), []).append(n)
    kept = dict(enumerate(findings))
    for alike in places.values():
        if len(rest := alike[MOST_ALIKE:]) > 1:
            kept[rest[0]] = _joined([findings[rest[0]], *map(kept.pop, rest[1:])])
    return tuple(kept.values())


def _joined(findings: list[Finding]) -> Finding:
    """It names the column of each, which is the first thing quoted, and the first cell of each."""
    quotes = (re.search(r'".*?"', each.found) for each in findings)
    names = listing((quote[0] for quote in quotes if quote), most=MOST_CELLS)
    found = f"There are {len(findings):,} more like these{', in ' * bool(names)}{names}."
    done = findings[0].done if len({each.done for each in findings}) == 1 else "As for those."
    cells = tuple(each.cells[0] for each in findings if each.cells)
    return replace(findings[0], found=found, done=done, cells=cells[:MOST_CELLS])
