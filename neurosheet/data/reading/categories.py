"""Columns of words. Letter case, spaces and a full stop at the end make no new category."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from neurosheet.core.arrays import Floats, Mask
from neurosheet.data.reading.cell import cell_key, cell_text, narrow
from neurosheet.data.reading.checks import READ_AS_MISSING, ColumnChecks
from neurosheet.data.reading.scan import distinct
from neurosheet.data.table import Label

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
_PAIRS = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)
_TRUTHS = {"true": True, "false": False}
_STAND_INS = {"true": "1", "false": "0", "1": "true", "0": "false"}


def label_of(cell: object) -> Label:
    """The same label for a number or a truth, whether it is stored as one or as text."""
    text = cell_text(cell)
    if _PLAIN_NUMBER.fullmatch(text):
        return float(text) + 0.0  # Adding zero turns -0 into 0.
    return _TRUTHS.get(text.lower(), text)


def read_categories(checks: ColumnChecks, is_value: Mask) -> tuple[Floats, tuple[Label, ...]]:
    """The values and levels of a column. Each level has its commonest spelling."""
    cells, codes = distinct(checks.column.cells[is_value])
    labels = list(map(label_of, cells))
    keys = list(map(_key_for(labels), labels))
    commonest: dict[str, int] = {}
    for index in np.argsort(-np.bincount(codes), kind="stable").tolist():
        commonest.setdefault(keys[index], index)
    in_order = sorted(commonest, key=lambda key: _order(labels[commonest[key]], key))
    level_of = {key: level for level, key in enumerate(in_order)}

    values = np.full(len(is_value), np.nan)
    values[is_value] = np.array([level_of[key] for key in keys])[codes]
    is_respelt = np.zeros(len(is_value), bool)
    is_respelt[is_value] = np.array(
        [
            isinstance(label, str) and cell != cells[commonest[key]]
            for cell, label, key in zip(cells, labels, keys, strict=True)
        ]
    )[codes]
    what = "another spelling of a category"
    checks.add("category-spelling", is_respelt, what, "Read as the commonest spelling.")
    return values, tuple(labels[commonest[key]] for key in in_order)


def match_categories(checks: ColumnChecks, is_value: Mask, levels: Sequence[Label]) -> Floats:
    """The values of a column whose levels are already known."""
    key_of = _key_for(levels)
    level_of = {key_of(label_of(label)): float(level) for level, label in enumerate(levels)}
    level_of = {_STAND_INS[key]: level_of[key] for key in _STAND_INS if key in level_of} | level_of
    cells, codes = distinct(checks.column.cells[is_value])
    matches = [level_of.get(key_of(label_of(cell)), np.nan) for cell in cells]
    values = np.full(len(is_value), np.nan)
    values[is_value] = np.array(matches)[codes]
    what = "a category that the network has never seen"
    checks.add("unseen-category", is_value & np.isnan(values), what, READ_AS_MISSING, serious=True)
    return values


def _key_for(labels: Sequence[Label]) -> Callable[[Label], str]:
    """Letter case does count among genotypes, such as AA, Aa and aa."""
    are_pairs = all(isinstance(label, str) and _PAIRS.fullmatch(label) for label in labels)
    has_hybrid = are_pairs and any(re.search("[A-Z][a-z]", str(label)) for label in labels)
    return str if has_hybrid else _key


def _key(label: Label) -> str:
    if not isinstance(label, str):
        return cell_key(label)
    return narrow(label).casefold().removesuffix(".") or label


def _order(label: Label, key: str) -> tuple[bool, float, str]:
    return (True, 0, key) if isinstance(label, str) else (False, label, key)
