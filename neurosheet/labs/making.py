"""`lab make`: a workbook for each student, or one for self-study."""

import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from neurosheet.actions.new import starter_pages
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Page
from neurosheet.core.setting import Entry
from neurosheet.core.words import count
from neurosheet.hosts.xlsx import XlsxHost
from neurosheet.kinds.settings import SETTINGS, config_for
from neurosheet.labs.course import Course, make_key, read_key, read_roster
from neurosheet.labs.finding import find_lab
from neurosheet.labs.lab import Handout, Step
from neurosheet.labs.parallel import for_each
from neurosheet.labs.sheet import LAB_SHEET, lab_page
from neurosheet.sheets import names
from neurosheet.sheets.copy import copy_page
from neurosheet.sheets.drawn import drawn_page


@dataclass(frozen=True)
class _Workbook:
    lab: str  # its name, or its file
    seed: int
    path: Path
    student: str = ""
    code: str = ""


def make_for_class(name: str, roster: Path, key: Path, folder: Path) -> str:
    lab, students = find_lab(name), read_roster(roster)
    if folder.resolve() in key.resolve().parents:
        raise NeurosheetError(
            f"The key would be in {folder}, which goes to the students. Keep it somewhere else, "
            "or name a folder of its own with --output."
        )
    _make_folder(folder)
    if is_new := not key.exists():
        make_key(key)
    course = Course(students, read_key(key))
    workbooks = [
        _Workbook(name, course.seed(lab.name, who), folder / file, who, course.code(lab.name, who))
        for who, file in course.file_names(lab.name).items()
        if not (folder / file).exists()  # It may hold a student's work by now.
    ]
    for_each(_write, workbooks)
    kept = len(students) - len(workbooks)
    message = f"Made {count(len(workbooks), 'workbook')} in {folder}."
    if kept:
        message += f" {count(kept, 'was', 'were')} already there, and left alone."
    if is_new:
        message += f" Keep {key} safe and to yourself: marking needs it."
    return message


def make_for_self_study(name: str, folder: Path) -> str:
    path = folder / f"{find_lab(name).name}.xlsx"
    _make_folder(folder)
    _write(_Workbook(name, secrets.randbits(128), path))
    return f"Made {path}. Open it, and begin on the sheet {LAB_SHEET}."


def _other_pages(handout: Handout) -> list[Page]:
    """All but the Lab sheet."""
    settings, tables = handout.settings, dict(handout.tables)
    pages = starter_pages(tables.pop(names.DATA), settings, tables.pop(names.PREDICT, None))
    pages[0] = _config(handout)
    for name, grid in tables.items():
        pages.append(drawn_page(name, grid) if grid.fills else copy_page(name, grid, 0))
    pages += settings.own_pages().values()
    return [
        replace(page, handed_over=True) for page in (*pages, *(draw() for draw in handout.pages))
    ]


def _config(handout: Handout) -> Page:
    """Every setting that a step changes has a row from the start, whatever the first network."""
    steps = (item.settings or {} for item in handout.items if isinstance(item, Step))
    changed, settings = {keyword for changes in steps for keyword in changes}, handout.settings
    for each in SETTINGS:
        if each.keyword in changed and each not in settings:
            settings = settings.with_entry(each, each.default, Entry(each.label, each.default, ""))
    return config_for(names.CONFIG, settings)


def _write(book: _Workbook) -> None:
    host, lab = XlsxHost.blank(book.path), find_lab(book.lab)
    host.check_writable()
    handout = lab.handout(book.seed)
    first = lab_page(lab, handout, book.student, book.code)
    host.write([first, *_other_pages(handout)], show=first.name)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"{folder} cannot be used as a folder: {error.strerror}. Name another."
        raise NeurosheetError(message) from None
