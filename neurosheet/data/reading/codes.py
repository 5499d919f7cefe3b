"""Numbers that stand for "not measured", such as -200 or -999."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product, zip_longest

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.core.findings import MOST_CELLS, Finding
from neurosheet.core.words import count, listing, quoted
from neurosheet.data.reading.checks import READ_AS_MISSING
from neurosheet.data.table import Column, Place

# 99, -9, -999, 9999.9, 998, -888, 7777, and the ends of a 16-bit logger's range.
_CLASSIC = re.compile(r"-9|-?(?:9+[789](?:\.9+)?|8{2,}|7{2,})|-3276[78]|32767|65535")
_ROUND_NEGATIVE = re.compile(r"-[1-9]0{2,}")


@dataclass(frozen=True)
class _CodeFinding(Finding):
    """It keeps its facts, so that those about one code can be joined."""

    code: float = 0
    counts: tuple[tuple[str, int], ...] = ()  # of cells, by column


def code_findings(place: Place, column: Column, codes: Sequence[float]) -> Iterator[Finding]:
    for code in codes:
        if len(cases := np.flatnonzero(column.values == code)):
            cells = place.cells(cases, column.position)
            yield _code_finding(code, [(column.name, len(cases))], cells)


def one_finding_per_code(findings: Sequence[Finding]) -> Iterator[Finding]:
    by_code: dict[float, list[_CodeFinding]] = {}
    for finding in findings:
        if isinstance(finding, _CodeFinding):
            by_code.setdefault(finding.code, []).append(finding)
        else:
            yield finding
    for code, same in by_code.items():
        in_turns = chain.from_iterable(zip_longest(*(finding.cells for finding in same)))
        counts = [pair for finding in same for pair in finding.counts]
        yield _code_finding(code, counts, tuple(filter(None, in_turns))[:MOST_CELLS])


def _code_finding(code: float, counts: list[tuple[str, int]], cells: tuple[str, ...]) -> Finding:
    where = f" of {quoted(counts[0][0])}"
    if len(counts) > 1:
        where = ": " + listing((f"{size:,} in {quoted(name)}" for name, size in counts), most=30)
    total = count(sum(size for _, size in counts), "cell")
    found = f"{quoted(code)} looks like a code for a missing value. It is in {total}{where}."
    read = READ_AS_MISSING if len(counts) == 1 else "Read as missing, and filled in if an input."
    done = f'{read} If it is a real value, set Missing values to "none".'
    return _CodeFinding("missing-code", found, done, cells, True, code, tuple(counts))


def find_codes(columns: Sequence[Floats]) -> list[tuple[float, ...]]:
    """The codes of each column of numbers. One that is plain in one column helps in the others."""
    with np.errstate(over="ignore", invalid="ignore"):
        own = [_own_codes(*_tally(values)) for values in columns]
        known = sorted({code for codes in own for code in codes if _looks_like_code(code)})
        if not known:
            return own
        return [
            tuple(sorted({*codes, *_shared_codes(*_tally(values), known, codes)}))
            for values, codes in zip(columns, own, strict=True)
        ]


def _tally(values: Floats) -> tuple[Floats, Integers]:
    return np.unique(values[~np.isnan(values)], return_counts=True)


def _looks_like_code(value: float) -> bool:
    return bool(_CLASSIC.fullmatch(f"{value:.15g}") or _ROUND_NEGATIVE.fullmatch(f"{value:.15g}"))


def _own_codes(levels: Floats, counts: Integers) -> tuple[float, ...]:
    """Up to two codes at each end. They are tried together, because one can hide another."""
    if len(levels) < 3 or counts[0] == counts[-1] == 1:
        return ()
    for low, high in sorted(product(range(3), repeat=2), key=sum, reverse=True):
        ends = [*range(low), *range(len(levels) - high, len(levels))]
        if len(levels) - len(ends) < 2:
            continue
        rest = levels[low : len(levels) - high]
        if all(counts[end] > 1 and _is_code(levels[end], counts[end], rest) for end in ends):
            return tuple(float(levels[end]) for end in ends)
    return ()


def _is_code(value: float, repeats: int, rest: Floats) -> bool:
    """`rest` holds the column's other different values, in order."""
    gap, span = _gap(value, rest), rest[-1] - rest[0]
    if value in (0, -1):
        return False
    if not _looks_like_code(value):
        return bool(repeats >= 3 and len(rest) >= 10 and gap > 10 * span)
    if value < 0 <= rest[0] and len(rest) >= 10 and value <= -99:
        return bool(gap > 10 * _step(rest) or _CLASSIC.fullmatch(f"{value:.15g}"))
    if value <= -99 and _CLASSIC.fullmatch(f"{value:.15g}"):
        return bool(gap > span)
    return bool(gap > 2 * span)


def _shared_codes(
    levels: Floats, counts: Integers, known: Sequence[float], own: Sequence[float]
) -> list[float]:
    is_rest = ~np.isin(levels, [*known, *own])
    rest = levels[is_rest]
    if not len(rest):
        return [code for code in known if code in levels]
    usual_repeats = counts[is_rest & (levels != 0)].max(initial=1)

    def is_code(code: float) -> bool:
        if counts[levels == code].sum() >= 10 * usual_repeats and len(rest) >= 10:
            return True
        if code <= -99 and rest[0] >= 0:
            return True
        return bool(_gap(code, rest) > max((rest[-1] - rest[0]) / 2, 3 * _step(rest)))

    # A column that lacks a negative code still learns it, for the sake of new cases.
    return [code for code in known if (code <= -99 or code in levels) and is_code(code)]


def _gap(value: float, rest: Floats) -> float:
    return float(max(rest[0] - value, value - rest[-1]))


def _step(rest: Floats) -> float:
    return float(np.diff(rest).mean()) if len(rest) > 1 else 0.0
