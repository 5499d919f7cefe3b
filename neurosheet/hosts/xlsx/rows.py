"""A sheet's rows as XML, a few thousand cells at a time, so that memory stays bounded.

The text of a batch of rows is woven from strands. A strand is one piece of every row: either a
text that all rows share, or a list with a text for each.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from neurosheet.core.cells import column_letters
from neurosheet.core.page import Block, Page, Style, Values
from neurosheet.hosts.marks.areas import size
from neurosheet.hosts.xlsx.old_cells import KeptRow
from neurosheet.hosts.xlsx.values import CellWriter

Strand = str | list[str]
_CELLS_PER_BATCH = 20_000
_FEWEST_ROWS = 64  # of a batch, or a wide table would spend its time on starting columns
_FEW_VALUES = 50


def rows_xml(
    page: Page, kept: dict[int, KeptRow], writer_for: Callable[[Style], CellWriter]
) -> Iterator[bytes]:
    """The page's cells, with the user's among them. Only an offered block gives way to them."""
    for rows, blocks in _batches(page, sorted({*kept, *page.heights})):
        numbers = [str(row + 1) for row in rows]
        columns = _kept_columns(rows, kept)
        for block in blocks:
            for column, values, style in _columns(block, rows):
                cells = _cell_strands(values, writer_for(style))
                ours = [f'<c r="{column_letters(column)}', numbers, *cells]
                is_shared = block.offered and column in columns
                columns[column] = [_or_else(columns[column][0], ours)] if is_shared else ours
        strands = [strand for column in sorted(columns) for strand in columns[column]]
        # Rows that hold blocks are laid out by the page alone.
        openings = _row_openings(rows, page.heights, {} if blocks else kept)
        yield _weave(['<row r="', numbers, openings, *strands, "</row>"], len(rows))


def _batches(page: Page, other_rows: list[int]) -> Iterator[tuple[Sequence[int], list[Block]]]:
    """Batches of rows in order, each with the blocks that run through all of its rows."""
    spans = [(block.top, block.area.bottom + 1, block) for block in page.blocks]
    edges = {0, *(edge for top, end, _ in spans for edge in (top, end))}
    for top, end in pairwise(sorted(edges | {row + 1 for row in other_rows[-1:]})):
        blocks = [block for first, past, block in spans if first <= top < past]
        others = other_rows[bisect_left(other_rows, top) : bisect_left(other_rows, end)]
        rows = range(top, end) if blocks else others
        width = sum(size(block.area)[1] for block in blocks)
        step = _FEWEST_ROWS + _CELLS_PER_BATCH // (10 + width)
        for start in range(0, len(rows), step):
            yield rows[start : start + step], blocks


def _columns(block: Block, rows: Sequence[int]) -> Iterator[tuple[int, Values, Style]]:
    """The block's columns in these rows. Cells that a merge hides are there for their style."""
    wanted = slice(rows[0] - block.top, rows[-1] - block.top + 1)
    for number, (values, style) in enumerate(zip(block.columns, block.styles, strict=True)):
        first = block.left + number * block.span
        yield first, values[wanted], style
        for hidden in range(first + 1, first + block.span):
            yield hidden, [None] * len(rows), style


def _cell_strands(values: Values, writer: CellWriter) -> list[Strand]:
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiu":
        texts = list(map(repr, values.tolist()))
        odd = np.flatnonzero(~np.isfinite(values)).tolist()
        if not odd:
            return [f"{writer.opening}><v>", texts, "</v></c>"]
        texts = [f"{writer.opening}><v>{text}</v></c>" for text in texts]
        for position in odd:
            texts[position] = writer(values[position])
        return [texts]
    is_plain_array = isinstance(values, np.ndarray) and values.dtype.kind in "OUb"
    listed = np.asarray(values).tolist() if is_plain_array else values
    # Labels and blanks repeat, so each is worked out once. `typed` keeps True apart from 1.
    has_labels = len(values) > _FEW_VALUES and isinstance(listed[0], str | None)
    return [list(map(lru_cache(typed=True)(writer.__call__) if has_labels else writer, listed))]


def _kept_columns(rows: Sequence[int], kept: dict[int, KeptRow]) -> dict[int, list[Strand]]:
    columns: dict[int, list[str]] = defaultdict(lambda: [""] * len(rows))
    for position, row in enumerate(rows if kept else ()):
        if row in kept:
            for column, cell in kept[row].cells.items():
                columns[column][position] = cell
    return {column: [cells] for column, cells in columns.items()}


def _or_else(kept: Strand, ours: Sequence[Strand]) -> list[str]:
    return [
        cell or "".join(strand if isinstance(strand, str) else strand[n] for strand in ours)
        for n, cell in enumerate(kept)
    ]


def _row_openings(
    rows: Sequence[int], heights: dict[int, float], kept: dict[int, KeptRow]
) -> list[str]:
    def opening(row: int) -> str:
        if row in heights:
            return f'" ht="{heights[row]:g}" customHeight="1">'
        return f'"{kept[row].attributes}>' if row in kept else '">'

    return list(map(opening, rows))


def _weave(strands: Sequence[Strand], row_count: int) -> bytes:
    pieces = [strand if isinstance(strand, str) else "" for strand in strands] * row_count
    for position, strand in enumerate(strands):
        if isinstance(strand, list):
            pieces[position :: len(strands)] = strand
    return "".join(pieces).encode()
