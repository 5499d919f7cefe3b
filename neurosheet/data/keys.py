"""Short keys that tell whether cases, or whole tables, are the same."""

import hashlib
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neurosheet.core.arrays import Floats
from neurosheet.core.words import match_key
from neurosheet.data.table import Column, Table, by_level

# A spreadsheet saves 15 digits. A key that must outlast that ignores a number's last 20 bits.
_BITS_LOST_IN_SAVING = 20


def case_keys(columns: Sequence[Column], ignored_bits: int = 4) -> NDArray[np.uint64]:
    """A hash of each case, which is equal for cases that are equal up to rounding."""
    keys = np.zeros(len(columns[0].values), np.uint64)
    for column in columns:
        keys = _mix(keys ^ _rounded_bits(_comparable(column), ignored_bits))
    return keys


def lasting_keys(columns: Sequence[Column]) -> NDArray[np.uint32]:
    """Shorter keys, which stay the same when the workbook is saved or its columns are moved."""
    in_order = sorted(columns, key=lambda column: match_key(column.name))
    return case_keys(in_order, _BITS_LOST_IN_SAVING).astype(np.uint32)


def table_fingerprint(table: Table) -> str:
    return digest(
        *(column.name + column.unit for column in table.columns), lasting_keys(table.columns)
    )


def digest(*parts: str | np.ndarray) -> str:
    """Eight characters that change when any of the texts or arrays does."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            hasher.update(part.encode(errors="replace") + b"\0")
        else:
            is_float = part.dtype.kind == "f"
            hasher.update((_rounded_bits(part, 28) if is_float else part).tobytes())
    return hasher.hexdigest()[:8]


def _comparable(column: Column) -> Floats:
    """A category's index depends on the other categories, so its text stands in for it."""
    if column.kind != "category":
        return column.values
    codes = [zlib.crc32(match_key(level).encode(errors="replace")) for level in column.levels]
    return by_level(column.values, codes, np.nan)


def _rounded_bits(values: Floats, ignored_bits: int) -> NDArray[np.uint64]:
    # Zero and NaN each have several bit patterns; this leaves one of each.
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    return (bits + np.uint64(1 << ignored_bits >> 1)) >> np.uint64(ignored_bits)


def _mix(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The finishing step of the SplitMix64 generator: each bit comes to depend on all of them."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))
