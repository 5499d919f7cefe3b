"""A class: its students, and the key from which each one's variant of a lab follows."""

import hmac
import os
import re
import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from neurosheet.core.cells import Grid, address
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import label_key
from neurosheet.core.words import match_key, quoted
from neurosheet.data.reading.cell import cell_text
from neurosheet.hosts.files import open_source, read_bytes

_OPENING = "neurosheet course key "
_GIVEN = ("firstname", "givenname", "forename", "first", "name")
_FAMILY = ("lastname", "surname", "familyname", "last")
# The header, or the two, that name a student. The first that a roster has is used.
_HEADERS = (
    *product(("student", "students", "studentname", "fullname")),
    *product(_GIVEN, _FAMILY),
    *product(("name", "names", "email", "emailaddress", "username", "studentid", "studentnumber")),
)


@dataclass(frozen=True)
class Course:
    students: tuple[str, ...]
    key: bytes

    def seed(self, lab: str, student: str) -> int:
        return int(self._signed("data", lab, student), 16)

    def code(self, lab: str, student: str) -> str:
        """Says whose workbook it is. Neither the key nor the seed can be had from it."""
        return self._signed("code", lab, student)[:12]

    def file_names(self, lab: str) -> dict[str, str]:
        """By student. They are safe on every system, and differ in more than letter case."""
        plain = {s: " ".join(re.findall(r"[\w@.\'-]+", s)).strip(".-")[:50] for s in self.students}
        uses = Counter(map(match_key, plain.values()))
        for student, name in plain.items():
            if uses[match_key(name)] > 1 or not name:
                plain[student] = f"{name} {self.code(lab, student)[:6]}"
        return {student: f"{lab} - {name}.xlsx" for student, name in plain.items()}

    def _signed(self, purpose: str, lab: str, student: str) -> str:
        message = "\0".join([purpose, lab, match_key(student)])
        return hmac.new(self.key, message.encode(errors="replace"), "sha256").hexdigest()


def read_roster(path: Path) -> tuple[str, ...]:
    source, students = open_source(path), dict[str, str]()
    for grid in (source.read(sheet.name) for sheet in source.sheets() if sheet.has_cells):
        for name, place in _names_on(grid):
            if match_key(name) in students:
                raise NeurosheetError(
                    f"{place}: {quoted(name)} is in {path.name} twice. Add an initial or "
                    "a student number, so that each is different."
                )
            students[match_key(name)] = name
        if students:
            return tuple(students.values())
    raise NeurosheetError(
        f"{path.name} has no students. It needs one to a row, under the header Student, Name or "
        "Email, or under First name and Last name."
    )


def _names_on(grid: Grid) -> Iterator[tuple[str, str]]:
    """Each name, with its address."""
    rows = [[cell_text(cell) for cell in row] for row in grid.cells.tolist()]
    keys = [[label_key(cell) for cell in row] for row in rows[:20]]
    for wanted, (top, headers) in product(_HEADERS, enumerate(keys)):
        if set(wanted) <= set(headers):
            columns = [headers.index(each) for each in wanted]
            # In a typed list with no other header, the comma of "Byron, Ada" is part of the name.
            is_list = grid.delimiter == "," and columns == [0] and not any(headers[1:])
            for row, number in zip(rows[top + 1 :], grid.rows[top + 1 :], strict=True):
                parts = filter(None, row if is_list else (row[n] for n in columns))
                if name := (", " if is_list else " ").join(parts):
                    yield name, address(grid.sheet, int(number), int(grid.columns[columns[0]]))
            return


def read_key(path: Path) -> bytes:
    if not path.exists():
        raise NeurosheetError(f"There is no key {path}. Give the one that the labs were made with.")
    if not (found := re.search(rf"{_OPENING}([0-9a-f]{{64}})".encode(), read_bytes(path))):
        raise NeurosheetError(
            f"{path} is not a course key. Name one, or a file that does not exist yet."
        )
    return bytes.fromhex(found[1].decode())


def make_key(path: Path) -> None:
    """Only its owner can read it."""
    try:
        with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(f"{_OPENING}{secrets.token_hex(32)}\n")
    except OSError as error:
        raise NeurosheetError(f"The key {path} cannot be made: {error.strerror}.") from None
