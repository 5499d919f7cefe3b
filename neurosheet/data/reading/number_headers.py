"""Headers that are numbers, such as years or wavelengths, and so look like a case."""

import numpy as np

from neurosheet.core.arrays import Floats, Mask
from neurosheet.data.reading.cell import Sort
from neurosheet.data.reading.rows import Row, Rows


def has_number_headers(rows: Rows, row: Row) -> bool:
    """Whether the row's numbers run in order, and are unlike the numbers below them."""
    is_number = row.scan.holds(Sort.NUMBER) & (rows.sorts == Sort.NUMBER)
    numbers, below = row.scan.likely[is_number], rows.numbers_below(row.index)[:, is_number]
    if len(below) < 2 or not len(numbers) or row.familiar > row.novel + row.misfits:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        steps, steps_below = np.diff(numbers), np.diff(below)
        if not ((steps > 0).all() or (steps < 0).all()):
            return False
        low, high = np.fmin.reduce(below), np.fmax.reduce(below)
        is_outside = np.mean(np.maximum(low - numbers, numbers - high) > (high - low) / 4) > 0.6
        is_even = len(steps) >= 2 and np.ptp(steps) <= 1e-6 * abs(steps[0])
        is_even = is_even and np.mean(np.ptp(steps_below, axis=1) <= 1e-9) < 0.2
    is_whole = bool((numbers == np.rint(numbers)).all())
    are_years = bool(_are_years(numbers).all() and _are_years(below).mean() < 0.3)
    if are_years and len(steps) and np.abs(steps).max() <= 10:
        return True
    is_unlike = is_outside or (is_whole and np.mean(below == np.rint(below)) < 0.3)
    if row.misfits or row.novel:
        return bool(is_even or are_years or (is_outside and len(numbers) > 2))
    if is_even:
        return bool(is_unlike or len(numbers) >= 6)
    return bool(is_outside and len(below) >= 4 and len(numbers) >= 5)


def _are_years(numbers: Floats) -> Mask:
    return np.isin(numbers, np.arange(1900, 2101))
