"""Numbers that follow one another, such as rows that can be drawn as one block."""

from collections.abc import Iterable
from itertools import groupby


def stretches(places: Iterable[int]) -> list[range]:
    """1, 2, 3, 7 gives range(1, 4) and range(7, 8)."""
    # Neighbours share the difference between their place and their index.
    groups = groupby(enumerate(sorted(set(places))), lambda pair: pair[1] - pair[0])
    unbroken = ([place for _, place in group] for _, group in groups)
    return [range(each[0], each[-1] + 1) for each in unbroken]
