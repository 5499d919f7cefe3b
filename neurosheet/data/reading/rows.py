"""The rows of a sheet, each judged against what its columns usually hold."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask, Objects
from neurosheet.core.cells import Grid
from neurosheet.data.reading.cell import MEASURES, Sort, cell_key, cell_text
from neurosheet.data.reading.scan import Scan, evenly_spaced, scan_cells
from neurosheet.data.reading.units import is_unit

_SAMPLE_ROWS = 200
_SAMPLE_COLUMNS = 60  # The layout of a wider table shows just as well in this many.


@dataclass(frozen=True)
class Row:
    """One row, in the sampled columns. Measured columns hold numbers, dates, times or truths."""

    index: int  # in the grid
    texts: list[str]
    scan: Scan
    width: int  # filled cells
    fitting: int  # cells that hold what their measured column holds
    misfits: int  # cells that hold something else in a measured column
    familiar: int  # words that other rows have in the same column
    novel: int  # words that no other row has, in a column whose words repeat

    @property
    def filled(self) -> Mask:
        return ~self.scan.holds(Sort.BLANK)

    @property
    def words(self) -> list[str]:
        return [text for text in self.texts if text]

    @property
    def is_heading(self) -> bool:
        """A title, a header or units: it has words where numbers belong."""
        return self.misfits > self.fitting

    @property
    def may_be_mistyped_case(self) -> bool:
        """A case with a typo or two has words where numbers belong, too."""
        if self.fitting and any(re.search(r"\d.*\d", word) for word in self.words):
            return True
        return self.misfits < 2 and self.width > self.misfits and self.familiar >= self.novel

    @property
    def names_every_column(self) -> bool:
        """Whether each cell is filled, and differs from the others."""
        return len(set(self.words)) == len(self.texts)

    @property
    def unit_share(self) -> float:
        """The share of the row's words that are units of measure."""
        return sum(map(is_unit, self.words)) / max(len(self.words), 1)

    @property
    def is_units(self) -> bool:
        # Single letters are more often names, as in a, b, c.
        are_letters = all(len(word) == 1 and word.isalpha() for word in self.words)
        return self.unit_share >= 0.5 and not (are_letters and self.names_every_column)


class Rows:
    def __init__(self, grid: Grid, filled: Mask) -> None:
        self.grid = grid
        heights = filled.sum(axis=0)
        main = np.flatnonzero(heights >= heights.max() / 3)
        self.columns: Integers = main[evenly_spaced(len(main), _SAMPLE_COLUMNS)]
        self.widths: Integers = filled[:, self.columns].sum(axis=1)
        self._wide = np.flatnonzero(self.widths > self.widths.max() / 2)
        self.usual_width = int(np.sort(self.widths[self._wide])[len(self._wide) // 2])
        self._sampled = self._wide[evenly_spaced(len(self._wide), _SAMPLE_ROWS)]
        self.sample: Objects = grid.cells[np.ix_(self._sampled, self.columns)]
        self._scans = [scan_cells(cells) for cells in self.sample.T]
        self.sorts: Integers = np.array([_usual_sort(scan) for scan in self._scans])
        self.is_measured: Mask = np.isin(self.sorts, MEASURES)
        self._rows: dict[int, Row] = {}

    def __len__(self) -> int:
        return len(self.widths)

    def __getitem__(self, index: int) -> Row:
        if index not in self._rows:
            self._rows[index] = self._judge(index)
        return self._rows[index]

    def follows_blank(self, index: int) -> bool:
        """Whether an empty row stands right above this one."""
        return index > 0 and bool(self.grid.rows[index] - self.grid.rows[index - 1] > 1)

    def numbers_below(self, index: int) -> Floats:
        """The sampled rows below one row, as numbers."""
        return np.column_stack([scan.likely for scan in self._scans])[self._sampled > index]

    @cached_property
    def _vocabularies(self) -> dict[int, Counter[str]]:
        return {
            int(column): Counter(filter(None, map(cell_key, self.sample[:, column])))
            for column in np.flatnonzero(self.sorts == Sort.TEXT)
        }

    def _judge(self, index: int) -> Row:
        cells = self.grid.cells[index, self.columns]
        scan, texts = scan_cells(cells), list(map(cell_text, cells))
        fits = self.is_measured & ((scan.sorts == self.sorts) | scan.holds(Sort.FORMULA))
        misfits = self.is_measured & ~fits & scan.holds(*MEASURES, Sort.TEXT)
        familiar = novel = 0
        # A header that is repeated further down does not make its own words familiar.
        copies = (self.sample == cells).all(axis=1) if misfits.any() else self._sampled == index
        own = int(copies.sum())
        for column, words in self._vocabularies.items():
            if key := texts[column].casefold():
                familiar += words[key] > own
                novel += words[key] <= own and len(words) - 1 <= (words.total() - 1) / 2
        width = int(np.count_nonzero(scan.sorts))
        return Row(index, texts, scan, width, int(fits.sum()), int(misfits.sum()), familiar, novel)


def _usual_sort(scan: Scan) -> Sort:
    """Later rows weigh more, so that a header or two cannot outvote the cases of a tiny table."""
    weights = np.bincount(scan.sorts, np.arange(1, len(scan.sorts) + 1) ** 0.5, len(Sort))
    weights[Sort.NUMBER] += weights[Sort.FORMULA]
    sort = max(MEASURES, key=lambda each: weights[each])
    is_measured = weights[sort] > 0 and weights[sort] >= weights[Sort.TEXT] / 2
    return sort if is_measured else Sort.TEXT
