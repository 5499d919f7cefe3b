"""Columns that say nothing about a case: row numbers, IDs, free text, constants."""

import re
from dataclasses import dataclass

import numpy as np

from neurosheet.core import limits
from neurosheet.core.arrays import Floats
from neurosheet.core.setting import label_key
from neurosheet.core.words import quoted
from neurosheet.data.table import Column, Label, present_values

_ID = r"id|ids|uid|uuid|guid|identifier|mrn|ssn"
_NUMBERED = r"no|nr|num|number|n°|nº|#|code|key|ref|name"
# Who was measured. Their rows belong together.
_SUBJECT = (
    r"patient|subject|participant|respondent|person|customer|client|student|employee|user|member"
    r"|animal|mouse|rat|specimen|household|account"
)
_RECORD = r"row|case|record|sample|obs|observation|entry|item|order|invoice|ticket|serial|run|trial"
_SAYS_ID = re.compile(rf"(?:.* )?(?:{_ID})(?: (?:{_NUMBERED}|\d+))?|(?:{_ID}) .*")
_SAYS_SUBJECT = re.compile(rf"(?:{_SUBJECT}) ?(?:{_ID}|{_NUMBERED})?|{_ID}")
_SAYS_RECORD = re.compile(rf"(?:{_RECORD}) ?(?:{_ID}|(?:code )?(?:{_NUMBERED}))|serial")
_SAYS_COUNTER = re.compile(
    rf"(?:(?:s|sl|sr|lfd|seq|line|test|exp) ?)?(?:{_NUMBERED})|{_RECORD}|row ?names?"
    r"|index|idx|seq|sequence|line|unnamed \d+|序号|编号|№"
)
_SAYS_NAME = re.compile(r"(?:file|first|last|full|sur) ?name|file")
_SAYS_NOTES = re.compile(r"(?:.* )?(?:notes?|comments?|remarks?|memo|bemerkung(?:en)?|kommentar)")
_FILE_NAME = re.compile(r".+\.(?:txt|csv|dat|jpe?g|png|tiff?|bmp|wav|mp[34]|pdf|xlsx?)", re.I)
_ROLE_WORDS = {
    "train": ("train", "training", "learn", "learning", "fit"),
    "validation": ("validation", "validate", "valid", "val", "dev"),
    "test": ("test", "testing", "holdout"),
}


@dataclass(frozen=True)
class Flaw:
    kind: str  # of the finding
    reason: str  # completes "The column ..."


EMPTY = Flaw("empty-column", "has no values")
CONSTANT = Flaw("constant", "has the same value throughout")
ROW_NUMBER = Flaw("row-number", "only numbers the rows")
IDENTIFIER = Flaw("identifier", "identifies cases rather than describes them")
NOTES = Flaw("free-text", "holds notes")
FREE_TEXT = Flaw("free-text", "holds text that differs from row to row")
ROLES = Flaw("role-column", "says which rows are for training and which for testing")
NAMING = (ROW_NUMBER, IDENTIFIER, FREE_TEXT)
NOTHING_TO_LEARN = (EMPTY, CONSTANT)

Flaws = dict[int, Flaw | None]  # by the position of the column


def flaw_of(column: Column) -> Flaw | None:
    """Why the column is not an input by default, if it is not."""
    present = present_values(column)
    header = header_words(column)
    if column.problem and not len(present):
        is_counter = _SAYS_ID.fullmatch(header) or _SAYS_COUNTER.fullmatch(header)
        return IDENTIFIER if is_counter else None
    if not len(present):
        return EMPTY
    if column.is_drawn:  # A cell that is the same in all pictures may differ in a new one.
        return FREE_TEXT if column.kind == "category" else None
    if column.kind == "category" and _SAYS_NOTES.fullmatch(header):
        return NOTES
    if _is_constant(present) and not column.problem:
        return CONSTANT
    if column.kind == "category":
        return _flaw_of_words(column, header, len(present))
    if column.kind == "number" and (present == np.rint(present)).all():
        return _flaw_of_whole_numbers(header, present)
    return None


def too_many_categories(column: Column, other_fix: str) -> str:
    return (
        f"{quoted(column.name)} has {len(column.levels):,} categories, and the limit is "
        f"{limits.CATEGORIES:,}. Group the rare ones, or {other_fix}."
    )


def header_words(column: Column) -> str:
    """`PatientID` and `patient_id` are both `patient id`. A name that was made up says nothing."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name if column.has_header else "")
    return " ".join(re.findall(r"[^\W_]+°?|[#№]", spaced.casefold()))


def role_named(label: Label) -> str:
    """train, validation or test, for a cell such as `Training set`; else ""."""
    word = label_key(str(label)).removesuffix("set")
    return next((role for role, words in _ROLE_WORDS.items() if word in words), "")


def _is_constant(values: Floats) -> bool:
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    # What is left of a difference that should be zero is a multiple of a tiny power of two.
    is_residue = size < 1e-12 and low <= 0 <= high and not (values * 2.0**60 % 1).any()
    return high - low <= 1e-13 * size or is_residue


def _flaw_of_whole_numbers(header: str, values: Floats) -> Flaw | None:
    says_so = _SAYS_COUNTER.fullmatch(header) or _SAYS_ID.fullmatch(header)
    if not (
        says_so or not header or _SAYS_SUBJECT.fullmatch(header) or _SAYS_RECORD.fullmatch(header)
    ):
        return None
    levels = np.unique(values)
    if len(levels) == len(values) >= 3:
        is_dense = float(levels[-1]) - float(levels[0]) < 1.25 * len(levels)
        is_rising = bool((levels == values).all())
        if header and (is_dense or (is_rising and len(levels) >= 8)):
            return ROW_NUMBER
        if is_dense and (is_rising or len(levels) >= 10) and levels[0] < 10:
            return ROW_NUMBER
    return IDENTIFIER if _is_identifier(header, len(levels), len(values)) else None


def _flaw_of_words(column: Column, header: str, size: int) -> Flaw | None:
    different = len(column.levels)
    words = [str(level).casefold() for level in column.levels[:100]]
    if all(map(role_named, words)):
        return ROLES
    # A few plain words under "Subject" or "Animal" are categories.
    are_codes = different >= 20 or all(re.search(r"\d", word) for word in words)
    if (are_codes or _SAYS_ID.fullmatch(header)) and _is_identifier(header, different, size):
        return IDENTIFIER
    are_names = _SAYS_NAME.fullmatch(header) or all(map(_FILE_NAME.fullmatch, words))
    if are_names and different >= min(size, 10):
        return IDENTIFIER
    is_sparse = size <= len(column.values) / 2
    is_prose = np.mean([len(word.split()) for word in words]) >= 4
    if different == size and (size >= 5 or is_sparse or is_prose or header == "name"):
        return FREE_TEXT
    if different > size * (0.5 if size >= 30 or is_sparse or is_prose else 0.8):
        return FREE_TEXT if size >= 5 else None
    return None


def _is_identifier(header: str, different: int, size: int) -> bool:
    """With only a few values, a header such as `Type ID` names categories."""
    if _SAYS_SUBJECT.fullmatch(header):
        return different >= min(size, 4)
    is_named = _SAYS_ID.fullmatch(header) or _SAYS_RECORD.fullmatch(header)
    return bool(is_named) and (different == size or different > 10)
