"""How a view reads a row, whatever types its columns have."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from neurosheet.data.encoding import Field
from neurosheet.exports.dialects import identifier, number
from neurosheet.exports.outline import Reading, folded
from neurosheet.exports.python_helpers import BARE_NUMBERS
from neurosheet.exports.sql_arithmetic import NEGLIGIBLE
from neurosheet.exports.sql_stages import Stages
from neurosheet.model.arithmetic import LARGEST_INPUT

SOURCE = "source"
_UNSEEN = [*((space, " ") for space in "\t\n\r\xa0\u3000"), ("\u200b", ""), ("\ufeff", "")]
_ONE_SPACE = [(" ", " \1"), ("\1 ", ""), ("\1", "")]  # SQLite has no regular expressions.
_NESTED_CALLS = 10  # SQLite's parser has a small stack.


class Read(NamedTuple):
    """Formulas. An empty condition never holds."""

    value: str
    is_outside: str
    is_not_read: str


def read_input(stages: Stages, reading: Reading) -> Read:
    cell = f"{SOURCE}.{identifier(reading.field.name)}"
    return (_category if reading.field.is_category else _measure)(stages, reading, cell)


def _text_and_number(stages: Stages, field: Field, cell: str) -> tuple[str, str]:
    dialect = stages.dialect
    as_text = dialect.as_iso_text if field.kind == "date" else dialect.as_text
    spaces = dialect.text(" \t\n\r\xa0")
    text = f"lower({dialect.trim}({as_text.format(cell=cell)}, {spaces}))"
    if field.kind != "number":
        text = stages.add(text, field.name)
        return text, dialect.measures["number"].format(cell=cell, text=text)
    # Reading text takes longer than a small network does, so a stored number is spared it.
    stored = stages.add(dialect.stored_number.format(cell=cell), field.name)
    text = stages.add(f"CASE WHEN {stored} IS NULL THEN {text} END")
    return text, f"coalesce({stored}, {dialect.measures['number'].format(cell=cell, text=text)})"


def _measure(stages: Stages, reading: Reading, cell: str) -> Read:
    dialect, field = stages.dialect, reading.field
    text, value = _text_and_number(stages, field, cell)
    has_codes = bool(reading.numbers)
    if has_codes or field.kind != "number":
        value = stages.add(value)
    codes = [f"{value} IN ({', '.join(map(number, reading.numbers))})"] * has_codes
    codes += [f"{text} = {dialect.text(word)}" for word in reading.words]
    cases = [f"WHEN {code} THEN NULL" for code in codes]
    if field.kind == "number":
        cases.append(f"WHEN {text} = 'true' THEN 1.0 WHEN {text} = 'false' THEN 0.0 ELSE {value}")
    else:
        low, high = BARE_NUMBERS[field.kind]
        written = dialect.measures[field.kind].format(cell=cell, text=text)
        cases.append(f"WHEN {value} >= {low} AND {value} < {high} THEN {value} ELSE {written}")
    value = stages.add(f"CASE {' '.join(cases)} END")
    is_not_read = [f"{value} IS NULL", dialect.has_digit.format(text=text)]
    is_not_read += [f"({code}) IS NOT TRUE" for code in codes]
    ends = field.familiar_range
    is_outside = f"{value} NOT BETWEEN {number(ends[0])} AND {number(ends[1])}" if ends else ""
    return Read(_held(value, reading), is_outside, " AND ".join(is_not_read))


def _held(value: str, reading: Reading) -> str:
    """Neither so large that a step overflows, nor so near to 0 that one underflows."""
    large = number(LARGEST_INPUT)
    small = number(NEGLIGIBLE * min((abs(s.spread) for s in reading.field.signals), default=1))
    return (
        f"CASE WHEN abs({value}) > {large} THEN sign({value}) * {large} "
        f"WHEN abs({value}) < {small} THEN 0.0 ELSE {value} END"
    )


def _category(stages: Stages, reading: Reading, cell: str) -> Read:
    """The place of the category; 0 for a gap, and NULL for one that was never seen."""
    dialect = stages.dialect
    text = f"coalesce({dialect.as_text.format(cell=cell)}, '')"
    text = _replaced(stages, text, [*_UNSEEN, *_ONE_SPACE, *_beyond_ascii(reading)])
    text = f"trim({text})" if reading.keeps_case else f"lower(trim({text}))"
    text = stages.add(text, reading.field.name)
    cases = [f"WHEN {text} = {dialect.text(w)} THEN {n or 0}" for w, n in reading.words.items()]
    if reading.numbers:
        value = stages.add(dialect.measures["number"].format(cell=cell, text=text))
        cases.append(f"WHEN {text} LIKE '0_%' AND {text} NOT LIKE '0.%' THEN NULL")  # as in 007
        cases += [
            f"WHEN abs({value} - {number(x)}) <= {number(_half_a_digit(x))} THEN {n or 0}"
            for x, n in reading.numbers.items()
        ]
    place = stages.add(f"CASE {' '.join(cases)} END")
    return Read(f"nullif({place}, 0)", f"{place} IS NULL", "")


def _half_a_digit(value: float) -> float:
    """Numbers are one category if their first 15 digits agree."""
    return 5 * 10.0 ** (int(f"{value:e}".partition("e")[2]) - 15) if value else 0.0


def _beyond_ascii(reading: Reading) -> list[tuple[str, str]]:
    """`lower` knows only A to Z, so the categories' other letters are replaced one by one."""
    text = " ".join([*map(str, reading.field.levels), *reading.words])
    letters = sorted(c for c in set(text + text.upper() + text.lower()) if not c.isascii())
    taken_apart = [(unicodedata.normalize("NFD", c), c) for c in letters if c.lower() != c.upper()]
    taken_apart.sort(key=lambda pair: -len(pair[0]))
    return [(a, b) for a, b in (*taken_apart, *((c, folded(c)) for c in letters)) if a != b]


def _replaced(stages: Stages, text: str, pairs: Sequence[tuple[str, str]]) -> str:
    for start in range(0, len(pairs), _NESTED_CALLS):
        for old, new in pairs[start : start + _NESTED_CALLS]:
            text = f"replace({text}, {stages.dialect.text(old)}, {stages.dialect.text(new)})"
        text = stages.add(text)
    return text
