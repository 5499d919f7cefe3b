"""Whose each handed-in file is: by the code inside it, or else by its name."""

from collections.abc import Sequence
from pathlib import Path

from neurosheet.core.words import match_key, quoted
from neurosheet.labs.course import Course
from neurosheet.labs.submissions import Submission


class Owners:
    """For one lab."""

    def __init__(self, lab: str, course: Course) -> None:
        self._file_names = course.file_names(lab)
        self._by_code = {course.code(lab, student): student for student in course.students}
        self._by_name = {_stem(Path(name)): who for who, name in self._file_names.items()}

    def made_for(self, file: Submission) -> str | None:
        return self._by_code.get(file.sheet.code) if file.sheet else None

    def named_for(self, file: Submission) -> str | None:
        return self._by_name.get(_stem(file.path))

    def choose(self, files: Sequence[Submission]) -> dict[str, Submission]:
        """The file to mark, for each student who has one."""
        best_first = sorted(files, key=self._merit, reverse=True)
        chosen: dict[str, Submission] = {}
        for file in best_first:
            if student := self.made_for(file):
                chosen.setdefault(student, file)
        # What is left under a student's name is damaged, or is a copy of a classmate's workbook.
        taken = set(chosen.values())
        for file in (file for file in best_first if file not in taken):
            if (student := self.named_for(file)) and (self.made_for(file) or not file.sheet):
                chosen.setdefault(student, file)
        return chosen

    def renaming(self, student: str, file: Submission) -> list[str]:
        """A sentence, if the file does not bear the name that the student's was given."""
        if (named := self.named_for(file)) == student:
            return []
        whose = f", and bears the name of {named}" if named else ""
        return [f"It was renamed from {quoted(self._file_names[student], 99)}{whose}."]

    def _merit(self, file: Submission) -> tuple[bool, int, float]:
        return self.named_for(file) in (None, self.made_for(file)), file.answered, file.saved


def _stem(path: Path) -> str:
    """Saving a workbook in another format is not renaming it."""
    return match_key(path.stem)
