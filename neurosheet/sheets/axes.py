"""The axes of charts."""

import math

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Axis


def round_range(values: Floats) -> tuple[float, float]:
    """Ends for an axis that hold all the values and fall on round numbers."""
    low, high = float(values.min()), float(values.max())
    span = max(high - low, abs(high) * 1e-9) or 1
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(power * n for n in (1, 2, 5, 10) if span / (power * n) <= 8)
    return math.floor(low / step) * step, math.floor(high / step + 1) * step


def number_axis(title: str, low: float | None, high: float | None, size: float) -> Axis:
    """`size` is how far the values spread. Large numbers get their thousands marked."""
    return Axis(title, low, high, number_format="#,##0" if 100 <= size < 1e12 else "General")
