"""Values past what an instrument can measure, such as `<0.4`."""

import re

from neurosheet.data.reading.cell import Sort, tidy
from neurosheet.data.reading.checks import ColumnChecks
from neurosheet.data.reading.scan import Scan, distinct, scan_reworded

_SIGN = re.compile(r"^(?:[<>]=?|[≤≥]) ?")


def at_their_bounds(checks: ColumnChecks, scan: Scan, holds_numbers: bool) -> Scan:
    """Read as gaps, the most extreme values of a column would be filled with its most ordinary."""
    is_word, numbers = scan.holds(Sort.TEXT), scan.holds(Sort.NUMBER).sum()
    # Among few numbers, "<5" and ">10" are the names of groups.
    if not is_word.any() or not (holds_numbers or numbers > is_word.sum()):
        return scan
    texts, codes = distinct(checks.column.cells[is_word])
    bare = [_SIGN.sub("", tidy(text)) for text in texts]
    if bare == list(map(tidy, texts)):
        return scan
    unsigned = scan_reworded(checks.column.cells, is_word, bare, codes)
    done = "Read as that number, which is the nearest that is known."
    checks.add("bound", is_word & unsigned.holds(Sort.NUMBER), "< or > before a number", done)
    return unsigned
