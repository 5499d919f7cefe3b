"""Tables that come from Python: dicts, DataFrames, lists of records, and arrays."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.cells import Cell
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import count, listing, quoted
from neurosheet.data.reading.cell import cell_text
from neurosheet.data.reading.names import in_full, unique_names
from neurosheet.data.table import Place, RawColumn, RawTable

_FORMS = "Give a dict of columns, a DataFrame, a list of dicts, or a list of rows."


def table_from_python(table: object, names: Sequence[str] = ()) -> RawTable:
    """`names` says what the columns are, for a table that has no names of its own."""
    if _is_many(table) and not hasattr(table, "__len__"):
        table = list(table)  # type: ignore[call-overload]
    named = _named_columns(table)
    if named is None:
        unnamed = _unnamed_columns(table, names)
        named = list(zip(names or [""] * len(unnamed), unnamed, strict=True))
    headers = in_full([cell_text(name) for name, _ in named], names)
    labels = unique_names([header or f"x{number}" for number, header in enumerate(headers, 1)])
    columns = tuple(
        RawColumn(label, position, _cells(label, values), bool(headers[position]))
        for position, (label, (_, values)) in enumerate(zip(labels, named, strict=True))
    )
    size = _common_length(columns)
    return RawTable(Place("", np.arange(1, size + 1), 0, max(len(columns) - 1, 0)), columns)


def _is_many(value: object) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar


def _named_columns(table: Any) -> list[tuple[object, Any]] | None:
    if isinstance(table, np.ndarray):
        fields = table.dtype.names
        return [(name, table[name]) for name in fields] if fields else None
    if hasattr(table, "items"):  # a dict, a DataFrame, or one row of a DataFrame
        items = list(table.items())
        if any(_is_many(values) for _, values in items):
            return items
        is_case = isinstance(table, Mapping) or all(isinstance(name, str) for name, _ in items)
        return [(name, [value]) for name, value in items] if is_case else None
    if isinstance(table, Sequence) and table and all(isinstance(row, Mapping) for row in table):
        keys = dict.fromkeys(key for row in table for key in row)
        return [(key, [row.get(key) for row in table]) for key in keys]
    return None


def _unnamed_columns(table: Any, names: Sequence[str]) -> list[Any]:
    if not _is_many(table):
        raise NeurosheetError(f"{quoted(table)} is not a table. {_FORMS}")
    if isinstance(table, np.ndarray) and table.ndim == 2:
        columns = list((np.asarray(table) if isinstance(table, np.matrix) else table).T)
    elif not (rows := list(table)):
        columns = [[] for _ in names]
    elif not any(map(_is_many, rows)):
        columns = [[value] for value in rows] if len(names) > 1 else [rows]
    else:
        rows = [list(row) if _is_many(row) else [row] for row in rows]
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise NeurosheetError(
                    f"Row {number} has {count(len(row), 'value')}, but row 1 has {len(rows[0])}. "
                    "Give every row the same length, with None for a missing value."
                )
        columns = list(zip(*rows, strict=True))
    if names and len(columns) != len(names):
        raise NeurosheetError(
            f"Each row has {count(len(columns), 'value')}. Give {len(names)}: {listing(names)}."
        )
    return columns


def _cells(name: str, values: Any) -> NDArray[Any]:
    if not _is_many(values) or getattr(values, "ndim", 1) != 1:
        raise NeurosheetError(f"The column {quoted(name)} is not a list with one value a case.")
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        values = values.tolist()
    if isinstance(getattr(values, "dtype", None), np.dtype) and values.dtype.kind in "iuf":
        return np.array(values, dtype=float)
    items = list(values.values() if isinstance(values, Mapping) else values)
    if not set(map(type, items)) <= {str, float, int, bool}:
        items = [_cell(name, item) for item in items]
    return np.fromiter(items, object, len(items))


def _cell(name: str, value: Any) -> Cell:
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.kind}8[us]")
    if isinstance(value, np.generic):
        value = value.item()
    if type(value).__name__ in ("NAType", "NaTType"):  # the two blanks of pandas
        return None
    if isinstance(value, Cell):
        return value
    if _is_many(value):
        raise NeurosheetError(
            f"The column {quoted(name)} holds {quoted(value)} where one value belongs. {_FORMS}"
        )
    return float(value) if isinstance(value, Real | Decimal) else str(value)


def _common_length(columns: Sequence[RawColumn]) -> int:
    size = len(columns[0].cells) if columns else 0
    for column in columns:
        if len(column.cells) != size:
            raise NeurosheetError(
                f"The column {quoted(column.name)} has {count(len(column.cells), 'value')}, but "
                f"{quoted(columns[0].name)} has {size:,}. Give every column the same length."
            )
    return size
