"""The marks of a class, as a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from neurosheet.actions.table_file import TableFile
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Page
from neurosheet.core.words import listing
from neurosheet.labs.course import Course, read_key, read_roster
from neurosheet.labs.grading import STATUSES, Graded, grade, score_of
from neurosheet.labs.submissions import read_submissions
from neurosheet.sheets import style
from neurosheet.sheets.flow import TableColumn
from neurosheet.sheets.predictions import table_page

_WIDEST = 100  # characters


def write_gradebook(folder: Path, roster: Path, key: Path, output: Path, own: Sequence[str]) -> str:
    """Returns what the instructor should know."""
    course = Course(read_roster(roster), read_key(key))
    book = TableFile(output, "Marks", _is_ours, _page)
    if not output.exists():
        book.check([])  # A path that cannot be written is refused before the long work.
    if not (files := read_submissions(folder, but=(roster, output))):
        raise NeurosheetError(f"{folder} has no workbooks. Name the folder that holds them.")
    rows, unused = grade(files, course, own)
    # Readable workbooks that are all nobody's mean the wrong key or roster, not an absent class.
    is_foreign = any(f.sheet for f in files) and all(r.status != "marked" for r in rows)
    if is_foreign or not rows:
        raise NeurosheetError(
            "\n  ".join([f"No workbook in {folder} could be marked.", *unused[:5]])
        )
    book.write(_columns(rows))
    counts = listing(f"{n:,} {status}" for status, n in Counter(r.status for r in rows).items())
    lines = [
        f"{row.student}, {row.lab}: {' '.join(row.notes) or 'No workbook was found.'}"
        for row in rows
        if row.notes or row.status == "missing"
    ]
    return "\n  ".join([f"{counts}. The marks are in {output}.", *lines, *unused])


def _is_ours(row: Sequence[str]) -> bool:
    """Not if its score no longer follows from its marks: the instructor has amended it."""
    score, status, shares = row[2], row[3], row[6::2]
    try:
        return status in STATUSES and float(score) == score_of([float(s) for s in shares if s])
    except ValueError:
        return False


def _page(name: str, columns: list[TableColumn]) -> Page:
    """Each column is as wide as its words, and the student stays in view."""
    lengths = (max(len(str(cell or "")) for cell in (c.header, *c.values)) for c in columns)
    widths = {n: float(min(length + 4, _WIDEST)) for n, length in enumerate(lengths)}
    return replace(table_page(name, columns), widths=widths, frozen=(1, 2), landscape=True)


def _columns(rows: Sequence[Graded]) -> list[TableColumn]:
    def column(header: str, values: Sequence[object], is_text: bool = True) -> TableColumn:
        return TableColumn(
            header, np.array(values, object), style.SPACED_TEXT if is_text else style.NUMBER
        )

    columns = [
        column("lab", [row.lab for row in rows]),
        column("student", [row.student for row in rows]),
        column("score", [row.score for row in rows], is_text=False),
        column("status", [row.status for row in rows]),
        column("file", [row.file or None for row in rows]),
        column("notes", [" ".join(row.notes) or None for row in rows]),
    ]
    for n in range(max(len(row.marks) for row in rows)):
        marks = [row.marks[n] if n < len(row.marks) else (None, None) for row in rows]
        columns.append(column(f"Q{n + 1}", [share for share, _ in marks], is_text=False))
        columns.append(column(f"Q{n + 1} feedback", [words for _, words in marks]))
    return columns
