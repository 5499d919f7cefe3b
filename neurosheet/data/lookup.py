"""Finds the columns that a setting names."""

import re
from collections.abc import Sequence
from typing import Any

from neurosheet.core.errors import suggestion
from neurosheet.core.setting import Setting, Settings
from neurosheet.core.words import listing, match_key, quoted
from neurosheet.data.reading.names import short_names
from neurosheet.data.table import Column

_SEPARATOR = r"[,;\n]"


def named_columns(
    columns: Sequence[Column], settings: Settings, setting: Setting[Any], problems: list[str]
) -> list[Column]:
    """The columns in the order typed. Each unknown name adds a message to `problems`."""
    if not (typed := settings.get(setting, ())):
        return []
    by_key = {_key(column.name): column for column in columns}
    by_name = {column.name: column for column in columns}
    by_key |= {_key(short): by_name[name] for short, name in short_names([*by_name]).items()}
    # Of `Size` and `size`, the second was renamed `size (2)`. Its exact spelling still finds it.
    by_spelling = {re.sub(r" \(\d+\)$", "", column.name): column for column in reversed(columns)}
    found: dict[int, Column] = {}
    for name in _split(typed, by_key) if isinstance(typed, str) else typed:
        if column := by_key.get(_key(name)):
            column = by_spelling.get(name, column) if name != column.name else column
            found[column.position] = column
        else:
            hint = suggestion(name, [*by_name, *setting.reader.choices])
            fix = hint or f" The columns are {listing(map(quoted, by_name))}."
            message = f"{setting.label} names {quoted(name)}, but no column has that header.{fix}"
            problems.append(settings.problem(setting, message))
    return list(found.values())


def _key(name: str) -> str:
    parts = re.split(_SEPARATOR, name.replace("\n", " "))
    return ",".join(match_key(part).strip('"“”') for part in parts)


def _split(text: str, by_key: dict[str, Column]) -> list[str]:
    """Cut at the commas that are not part of a header: the way that leaves fewest parts unknown."""
    parts = [part.strip() for part in re.split(_SEPARATOR, text)]
    longest = 1 + max((key.count(",") for key in by_key), default=0)
    best: list[tuple[int, list[str]]] = [(0, [])]  # for the first parts: how many unknown, names
    for end in range(1, len(parts) + 1):
        options = []
        for start in range(max(end - longest, 0), end):
            name = ", ".join(parts[start:end])
            is_known = _key(name) in by_key
            if is_known or start == end - 1:
                unknown, names = best[start]
                options.append((unknown + (not is_known), [*names, name]))
        best.append(min(options, key=lambda option: option[0]))
    return [name for name in best[-1][1] if name]
