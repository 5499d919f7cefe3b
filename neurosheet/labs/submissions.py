"""The files that students hand in. Only the stored values of their Lab sheets are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from neurosheet.core.errors import NeurosheetError
from neurosheet.hosts.files import open_source
from neurosheet.labs.parallel import for_each
from neurosheet.labs.sheet import LAB_SHEET, AnswerSheet, read_answers

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_MISTAKEN = (".numbers", ".xlsb", ".pdf", ".zip")  # handed in for one, and worth a word
_LARGEST = 20_000_000  # bytes: many times what any lab comes to
_MOST_SHEETS_TRIED = 5


@dataclass(frozen=True, eq=False)
class Submission:
    path: Path
    name: str  # within the folder
    saved: float = 0
    sheet: AnswerSheet | None = None
    problem: str = ""  # why there is none

    @property
    def answered(self) -> int:
        answers = self.sheet.answers.values() if self.sheet else ()
        return sum(answer is not None for answer in answers)


def read_submissions(folder: Path, but: Sequence[Path]) -> list[Submission]:
    """Course sites often put each student's file in a folder of its own, so those count too."""
    if not folder.is_dir():
        raise NeurosheetError(f"There is no folder {folder}. Name the one with the workbooks.")
    left_out = {path.resolve() for path in but}
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _WORKBOOKS + _MISTAKEN
        and path.is_file()
        and not path.name.startswith(("~$", "."))
        and path.resolve() not in left_out
    ]
    return for_each(_read, [(path, str(path.relative_to(folder))) for path in paths])


def _read(file: tuple[Path, str]) -> Submission:
    path, name = file
    if path.suffix.lower() in _MISTAKEN:
        return Submission(
            path, name, problem=f"It is a {path.suffix} file, and an .xlsx is needed."
        )
    if path.stat().st_size > _LARGEST:
        return Submission(
            path, name, problem=f"It is over {_LARGEST // 10**6} MB, and was not read."
        )
    try:
        source = open_source(path)
        own = [each.name for each in source.sheets() if each.has_cells and not each.ours]
        for title in sorted(own, key=lambda title: title != LAB_SHEET)[:_MOST_SHEETS_TRIED]:
            if answers := read_answers(source.read(title)):
                return Submission(path, name, path.stat().st_mtime, answers)
    except NeurosheetError as error:
        return Submission(path, name, problem=str(error))
    return Submission(
        path, name, problem=f"It has no sheet {LAB_SHEET} with questions and a lab code."
    )
