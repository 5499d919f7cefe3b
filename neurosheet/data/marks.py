"""Patterns that are written in two values, which are the same throughout the table."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from neurosheet.core.findings import Finding
from neurosheet.core.words import count, quoted
from neurosheet.data.encoding import BLANK, label_text
from neurosheet.data.reading.categories import label_of
from neurosheet.data.reading.cell import Sort, cell_key, read_cell
from neurosheet.data.reading.scan import distinct, evenly_spaced
from neurosheet.data.table import Column, Label, Place, RawColumn

UNKNOWN = "?"
_OTHER = -1.0  # stands for a value that is neither of the two
_PAIRS: list[tuple[Label, Label]] = [(0.0, 1.0), (-1.0, 1.0), (False, True), ("no", "yes")]
_OFF = ("-1", ".", "-", "_", "·", "0", "false", "no", "n", "off", "o", "white")
_MOST_WITH_SLIPS = 8  # A column with more values holds amounts or names, not mistyped marks.
USUAL_MARKS = {*_OFF, "1", "true", "yes", "y", "on", "x", "#", "+", "*", "black"}
_SAMPLE = 2_000  # rows


def key_of(cell: object) -> str:
    """What is compared: 1, "1" and "+1" are one value, and so are x and X. A blank is ""."""
    return cell_key(_label(cell))


def _label(cell: object) -> Label:
    reading = read_cell(cell)
    return reading.value + 0.0 if reading.sort == Sort.NUMBER else label_of(cell)


class Tally:
    """How often each value stands in a column, and how it is written."""

    def __init__(self, column: RawColumn, codes: Iterable[Label] = ()) -> None:
        cells, index = distinct(column.cells[evenly_spaced(len(column.cells), _SAMPLE)])
        unknown = {"", UNKNOWN, *map(key_of, codes)}
        self.counts: Counter[str] = Counter()
        self.cells: dict[str, object] = {}
        self.has_blanks = False
        for cell, times in zip(cells, np.bincount(index).tolist(), strict=True):
            if (key := key_of(cell)) not in unknown:
                self.counts[key] += times
                self.cells.setdefault(key, cell)
            self.has_blanks |= not key


def two_values(tallies: Sequence[Tally]) -> tuple[Label, Label]:
    """The two commonest values, as off and on. Beside a lone mark, a blank is off."""
    counts: Counter[str] = Counter()
    for tally in tallies:
        counts.update(tally.counts)
    cells = {key: cell for tally in reversed(tallies) for key, cell in tally.cells.items()}
    keys = sorted((key for key, _ in counts.most_common(2)), key=_off_first)
    labels = [_label(cells[key]) for key in keys]
    if len(labels) == 2:
        return labels[0], labels[1]
    usual = (pair for pair in _PAIRS if keys[0] in map(key_of, pair))
    has_blanks = any(tally.has_blanks for tally in tallies)
    return (BLANK, labels[0]) if has_blanks else next(usual, (BLANK, labels[0]))


def _off_first(key: str) -> tuple[int, float, str]:
    number = label if isinstance(label := label_of(key), float) else 0
    return _OFF.index(key) if key in _OFF else len(_OFF), number, key


def read_marks(column: RawColumn, levels: Sequence[Label], codes: Sequence[Label]) -> Column:
    """See `third_value` for the cells that hold neither of the two `levels`."""
    value_of = dict.fromkeys(["", UNKNOWN, *map(key_of, codes)], np.nan)
    value_of |= {"" if each == BLANK else key_of(each): n for n, each in enumerate(levels)}
    value_of |= {BLANK: 0} if BLANK in levels else {}
    for truth, number in (("false", "0"), ("true", "1")):
        if (value := value_of.get(truth, value_of.get(number))) is not None:
            value_of = {truth: value, number: value} | value_of
    cells, index = distinct(column.cells)
    values = np.array([value_of.get(key_of(cell), _OTHER) for cell in cells], float)[index]
    return Column(
        column.name,
        column.position,
        "category",
        values,
        tuple(levels),
        column.has_header,
        tuple(codes),
    )


def third_value(place: Place, raw: RawColumn, column: Column) -> str:
    """Names the first cell that holds neither of the column's two values, if there is one."""
    if not len(others := np.flatnonzero(column.values == _OTHER)):
        return ""
    where = f"{place.cells(others, column.position)[0]}: {quoted(column.name)}"
    if (values := len(set(map(key_of, distinct(raw.cells)[0])) - {""})) > _MOST_WITH_SLIPS:
        return (
            f"{where} has {values:,} different values, but patterns are written in only two, "
            "such as 0 and 1."
        )
    off, on = ("a blank" if each == BLANK else quoted(label_text(each)) for each in column.levels)
    return (
        f"{where} is {quoted(raw.cells[others[0]])}, but the patterns are written in two values, "
        f"{on} and {off}. Enter one of those, or {UNKNOWN} if it is not known."
    )


def unknown_findings(place: Place, columns: Sequence[Column], done: str) -> list[Finding]:
    """One for the whole table, since a picture has hundreds of columns."""
    gaps = [np.flatnonzero(np.isnan(column.values)) for column in columns]
    if not (total := sum(map(len, gaps))):
        return []
    first = [(own, column) for own, column in zip(gaps, columns, strict=True) if len(own)][:8]
    cells = tuple(cell for own, column in first for cell in place.cells(own[:6], column.position))
    return [Finding("blank", f"{count(total, 'value is', 'values are')} not known.", done, cells)]
