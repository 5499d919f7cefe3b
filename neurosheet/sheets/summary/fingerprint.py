"""Summary's last line, which tells later commands what the results were made from."""

import re

from neurosheet.core.cells import Grid
from neurosheet.data.keys import digest
from neurosheet.model.result import Fingerprint
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow
from neurosheet.sheets.summary.verdict import Verdict

_LINE = re.compile(r"Fingerprint: data (\w+), settings (\w+), weights (\w+)(?:, verdict (\w+))?")


def add_fingerprint(flow: Flow, fingerprint: Fingerprint, verdict: Verdict) -> None:
    flow.skip()
    flow.text(f"Fingerprint: {fingerprint}, verdict {digest(verdict.lead)}", style.NOTE)


def stored_fingerprint(summary: Grid) -> Fingerprint | None:
    line = _line(summary)
    return Fingerprint(*line.group(1, 2, 3)) if line else None


def stored_verdict(summary: Grid) -> str:
    """Its lead; or nothing, if the user has put words of their own in it."""
    line = _line(summary)
    return next((text for text in _texts(summary) if line and digest(text) == line[4]), "")


def _line(summary: Grid) -> re.Match[str] | None:
    return next(filter(None, map(_LINE.fullmatch, _texts(summary))), None)


def _texts(summary: Grid) -> list[str]:
    return [cell for cell in summary.cells.ravel().tolist() if isinstance(cell, str)]
