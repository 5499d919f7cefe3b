"""The marks of a class, as a file."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from neurosheet.actions.table_file import TableFile
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import listing
from neurosheet.hosts.files import open_source
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.hosts.xlsx.archive import is_sealed
from neurosheet.labs.course import Course, read_key, read_roster
from neurosheet.labs.grading import STATUSES, Graded, grade, score_of
from neurosheet.labs.mark_tables import ANSWERS, MARKS, answers_page, flat_table, marks_page
from neurosheet.labs.submissions import read_submissions


class _Gradebook(TableFile):
    """A workbook has two sheets. A CSV file has all of it in one table."""

    @property
    def is_workbook(self) -> bool:
        return self.path.suffix.lower() == ".xlsx"

    def save(self, rows: Sequence[Graded]) -> None:
        if self.is_workbook:
            self.check([])
            host = XlsxHost.blank(self.path, replaceable=True)
            host.write([marks_page(rows), answers_page(rows)], show=MARKS)
        else:
            self.write(flat_table(rows))

    def is_untouched(self, headers: Sequence[str]) -> bool:
        if not self.is_workbook:
            return super().is_untouched(headers)
        sheets = open_source(self.path).sheets() if is_sealed(self.path) else ()
        return [sheet.name for sheet in sheets] == [MARKS, ANSWERS]


def write_gradebook(folder: Path, roster: Path, key: Path, output: Path, own: Sequence[str]) -> str:
    """Returns what the instructor should know."""
    course = Course(read_roster(roster), read_key(key))
    book = _Gradebook(output, MARKS, _is_ours)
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
    book.save(rows)
    counts = listing(f"{n:,} {status}" for status, n in Counter(r.status for r in rows).items())
    lines = [
        f"{row.student}, {row.lab}: {row.notes or 'No workbook was found.'}"
        for row in sorted(rows, key=lambda row: (not row.copying, not row.unread))
        if row.notes or row.status == "missing"
    ]
    where = f"The marks are in {output}. It has the right answers too: keep it from the students."
    return "\n  ".join([f"{counts}. {where}", *lines, *unused])


def _is_ours(row: Sequence[str]) -> bool:
    """Not if its score no longer follows from its marks: the instructor has amended it."""
    # Each question has four columns, and seven belong to none.
    score, status, shares = row[2], row[3], row[5 : 5 + (len(row) - 7) // 4]
    try:
        return status in STATUSES and float(score) == score_of([float(s) for s in shares if s])
    except ValueError:
        return False
