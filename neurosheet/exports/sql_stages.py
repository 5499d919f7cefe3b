"""The working for one row, as a chain of SELECTs. Each passes on only what later ones need."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neurosheet.core.errors import NeurosheetError
from neurosheet.exports.dialects import Dialect

_NAME = re.compile(r"\bv[0-9]+\b")


class _Value(NamedTuple):
    formula: str
    note: str
    stage: int
    needs: set[str]


class Stages:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._values: dict[str, _Value] = {}
        self._earliest = self._latest = 0

    def add(self, formula: str, note: str = "") -> str:
        """The name by which later formulas know this one."""
        needs = self._needs(formula)
        stage = max([self._earliest, *(self._values[name].stage + 1 for name in needs)])
        self._latest = max(self._latest, stage)
        name = f"v{len(self._values) + 1}"
        self._values[name] = _Value(formula, note, stage, needs)
        return name

    def move_on(self) -> None:
        """Add nothing more to earlier stages. A committee's layers would not fit side by side."""
        self._earliest = self._latest

    def query(self, results: Sequence[str]) -> str:
        """A SELECT of these, after all the stages that they need."""
        stages = list(self._columns_from_last_stage(self._needs(" ".join(results))))[::-1]
        parts = [
            f"stage{n + 1} AS (SELECT\n{columns}\n"
            f"{f'FROM stage{n} ' if n else ''}{self.dialect.fence})"
            for n, columns in enumerate(stages)
        ]
        last = ",\n  ".join(results)
        return "WITH " + ",\n".join(parts) + f"\nSELECT\n  {last}\nFROM stage{len(stages)}"

    def _needs(self, formula: str) -> set[str]:
        """A name inside a user's text may be found too. That only passes on a column in vain."""
        return {name for name in _NAME.findall(formula) if name in self._values}

    def _columns_from_last_stage(self, needed: set[str]) -> Iterator[str]:
        for stage in range(self._latest, -1, -1):
            check_width(self.dialect, len(needed) + len(self.dialect.extra_columns))
            names = sorted(needed, key=lambda name: int(name[1:]))
            own = {name: value for name in names if (value := self._values[name]).stage == stage}
            if not own:
                continue
            passed_on = [name for name in names if name not in own]
            plain = [*self.dialect.extra_columns, *passed_on]
            lines = [f"  {', '.join(plain)}"] * bool(plain)
            lines += [f"{_comment(v.note)}  {v.formula} AS {name}" for name, v in own.items()]
            yield ",\n".join(lines)
            needed = set(passed_on).union(*(value.needs for value in own.values()))


def check_width(dialect: Dialect, columns: int) -> None:
    if columns > dialect.most_columns:
        raise NeurosheetError(
            f"This model needs {columns:,} columns side by side, and the database allows "
            f"{dialect.most_columns:,}. Export it --to python, use neurosheet predict with "
            "--output-table, or train with fewer inputs or neurons."
        )


def _comment(note: str) -> str:
    """Only a line break can end such a comment, and no line break is printable."""
    return f"  -- {''.join(c if c.isprintable() else ' ' for c in note)}\n" if note else ""
