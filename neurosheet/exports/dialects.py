"""What differs between SQLite and PostgreSQL."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_AT_A_TIME = 50  # SQLite allows a function 127 arguments, and an expression a depth of 1,000.


@dataclass(frozen=True)
class Dialect:
    """In the templates, {cell} is a column of any type, and {text} is the same in lower case."""

    title: str
    most_columns: int
    longest_name: int  # in bytes
    largest: str
    smallest: str
    character: str
    trim: str
    escapes_backslash: bool
    refuses_underflow: bool
    fence: str  # keeps the planner from pasting a stage's formulas into each place that uses them
    extra_columns: tuple[str, ...]  # of each stage
    one_of_many_weights: str  # given the weight, and the name of what it multiplies
    stored_number: str  # NULL unless the cell is a finite number already
    as_text: str
    as_iso_text: str
    has_digit: str
    measures: dict[str, str]  # for each kind of column: its number, or NULL

    def text(self, words: str) -> str:
        parts = re.split(r"([\0-\x1f\xa0\u200b\ufeff])", words)
        spelt = [
            f"{self.character}({ord(part)})" if n % 2 else self._literal(part)
            for n, part in enumerate(parts)
            if part or len(parts) == 1
        ]
        return " || ".join(spelt)

    def _literal(self, words: str) -> str:
        quoted = "'" + words.replace("'", "''") + "'"
        # A plain literal's backslash means one thing or another, by a setting of the session.
        is_escaped = self.escapes_backslash and "\\" in words
        return "E" + quoted.replace("\\", "\\\\") if is_escaped else quoted


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def number(value: float) -> str:
    """Always with a point or an exponent, so that no division is one of whole numbers."""
    return repr(float(value))


def joined(parts: Sequence[str], between: str, function: str = "") -> str:
    """Any number of parts, in groups that are small enough."""
    if len(parts) > _AT_A_TIME:
        starts = range(0, len(parts), _AT_A_TIME)
        groups = [joined(parts[n : n + _AT_A_TIME], between, function) for n in starts]
        return joined(groups, between, function)
    return parts[0] if len(parts) == 1 else f"{function}({between.join(parts)})"


def _sqlite_clock(start: int) -> str:
    hours, minutes = (f"CAST(substr({{text}}, {start + n}, 2) AS REAL)" for n in (0, 3))
    seconds = f"(substr({{text}}, {start + 5}, 1) = ':') * substr({{text}}, {start + 6})"
    return f"(3600 * {hours} + 60 * {minutes} + {seconds}) / 86400"


SQLITE = Dialect(
    title="SQLite 3.38 or later, with its math functions",
    most_columns=2000,
    longest_name=1_000_000,
    largest="max",
    smallest="min",
    character="char",
    trim="trim",
    escapes_backslash=False,
    refuses_underflow=False,
    fence="LIMIT -1 OFFSET 0",
    # An aggregate of one row uses its columns in place. A plain SELECT copies one for each weight.
    extra_columns=("count(*)",),
    # SQLite compares each constant with all earlier ones, which takes seconds. This hides it.
    one_of_many_weights="ifnull({0}, {1})",
    stored_number="CASE WHEN typeof({cell}) IN ('real', 'integer') AND abs({cell} + 0.0) < 9e999 "
    "THEN {cell} + 0.0 END",
    as_text="CAST({cell} AS TEXT)",
    as_iso_text="CAST({cell} AS TEXT)",
    has_digit="{text} GLOB '*[0-9]*'",
    measures={
        # Text equals its own cast only if all of it is a number.
        "number": "CASE WHEN typeof({cell}) = 'real' AND abs({cell}) < 9e999 THEN {cell} + 0.0 "
        "WHEN CAST({text} AS REAL) = {text} THEN CAST({text} AS REAL) END",
        # julianday alone keeps too few digits of the time.
        "date": "CASE WHEN date(julianday(substr({text}, 1, 10))) = substr({text}, 1, 10) "
        "AND (length({text}) = 10 OR substr({text}, 11) GLOB '[ t][0-2][0-9]:[0-5][0-9]*') "
        "AND {text} NOT GLOB '*m*' "
        f"THEN julianday(substr({{text}}, 1, 10)) - 2415018.5 + {_sqlite_clock(12)} END",
        "time": "CASE WHEN {text} GLOB '[0-9][0-9]:[0-5][0-9]*' AND {text} NOT GLOB '*m*' "
        f"THEN {_sqlite_clock(1)} END",
    },
)

_CLOCK = "[0-9]{{1,2}}:[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?"
_DAY = "(?!....-02-3|....-(04|06|09|11)-31)[0-9]{{4}}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
_IN_DAYS = "CAST(extract(epoch FROM {}) AS float8) / 86400"

POSTGRESQL = Dialect(
    title="PostgreSQL 12 or later",
    most_columns=1600,
    longest_name=63,
    largest="greatest",
    smallest="least",
    character="chr",
    trim="btrim",
    escapes_backslash=True,
    refuses_underflow=True,
    fence="OFFSET 0",
    extra_columns=(),
    one_of_many_weights="{0}",
    # Only by way of text can a column of any type be cast.
    stored_number="CASE WHEN pg_typeof({cell}) = "
    "ANY (CAST('{{float8,float4,int2,int4,int8}}' AS regtype[])) "
    "THEN nullif(nullif(nullif(CAST(CAST({cell} AS text) AS float8), 'NaN'), 'inf'), '-inf') END",
    as_text='CAST({cell} AS text) COLLATE "C"',
    as_iso_text="(to_jsonb({cell}) #>> '{{}}') COLLATE \"C\"",  # whatever DateStyle is
    has_digit="{text} ~ '[0-9]'",
    measures={
        "number": "CASE WHEN {text} ~ '^[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:e[-+]?[0-2]?[0-9]?"
        "[0-9])?$' THEN CAST({text} AS float8) WHEN {text} ~ '^-?[0-9.]+e-[0-9]+$' THEN 0 END",
        "date": f"CASE WHEN {{text}} !~ '^{_DAY}([ t]{_CLOCK}(z|[-+][0-9:]+)?)?$' THEN NULL "
        "WHEN pg_typeof({cell}) = CAST('timestamptz' AS regtype) THEN "
        + _IN_DAYS.format("CAST({text} AS timestamptz) - timestamptz '1899-12-30 00:00+00'")
        + " ELSE "
        + _IN_DAYS.format("CAST({text} AS timestamp) - timestamp '1899-12-30'")
        + " END",
        "time": f"CASE WHEN {{text}} ~ '^{_CLOCK}$' "
        "OR pg_typeof({cell}) = CAST('interval' AS regtype) THEN "
        + _IN_DAYS.format("CAST(nullif({text}, '') AS interval)")
        + " END",
    },
)

DIALECTS = {"sqlite": SQLITE, "postgresql": POSTGRESQL}
