"""Lone values far from the rest of their column, such as 1200 typed for 12.00."""

import numpy as np

from neurosheet.core.arrays import Floats, Mask

_LEAST_JUMP = 5  # how many times further from the median than any other value
_TAIL = 10  # how many of the next values show how heavy the column's tail is


def far_values(values: Floats) -> Mask:
    """The few values beyond a jump that the column's own tail does not lead one to expect."""
    present = np.sort(values[np.isfinite(values)])
    if len(present) < 6:
        return np.zeros(len(values), bool)
    middle = present[len(present) // 2] / 2  # Halves, so that no difference overflows.
    most = min(1 + len(present) // 20, 3 + len(present) // 200)  # values that may be far
    outer, inner = (max(middle - present[n] / 2, present[-1 - n] / 2 - middle) for n in (0, most))
    if outer / _LEAST_JUMP <= inner:  # As in most columns, there is no room for a jump.
        return np.zeros(len(values), bool)
    below, above = np.split(np.abs(present / 2 - middle), [len(present) // 2])
    # Each side is in order already, and a stable sort only has to merge the two.
    distances = np.sort(np.concatenate([below[::-1], above]), kind="stable")[::-1]
    distances = distances[distances > 0]
    if (most := min(most, len(distances) - 4)) > 0:
        jumps = np.flatnonzero(distances[:most] / _LEAST_JUMP > distances[1 : most + 1])
        for last in jumps[::-1]:
            repeats = int(np.count_nonzero(distances == distances[last]))
            if _is_surprise(distances[last], repeats, distances[last + 1 :]):
                is_far: Mask = np.abs(values / 2 - middle) >= distances[last]
                return is_far & np.isfinite(values)
    return np.zeros(len(values), bool)


def _is_surprise(distance: float, repeats: int, nearer: Floats) -> bool:
    """`nearer` holds the other distances from the median, largest first."""
    tail = np.log(nearer[: min(_TAIL, len(nearer) // 2) + 1])
    # Hill's estimate: in a heavy tail, the mean jump in logarithms to the next largest value.
    usual_jump = (tail[:-1] - tail[-1]).mean()
    # Among small counts, the next whole step is no surprise either.
    reach = np.logaddexp(tail[0], np.log(nearer[-1]))
    jump = np.log(distance) - reach
    # A value that recurs is less likely to be a slip.
    return bool(jump > max(np.log(_LEAST_JUMP * repeats), 6 * usual_jump))
