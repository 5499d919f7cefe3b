"""From dates and times to a count of periods, and back."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.data.table import DAY_ZERO

MONTHS, WEEKDAYS, DAYS, UNITS = "months", "weekdays", "days", "units"
_DAY_ZERO = np.datetime64(DAY_ZERO, "D")
_MONDAY = 2  # the first one after day zero
_LEEWAY = 0.25  # of a step, for clocks that drift and numbers that were rounded
# For a step of so many units: the steps after which things tend to repeat.
_CYCLES = {MONTHS: (12,), WEEKDAYS: (5,), DAYS: (1, 7, 364), UNITS: ()}


@dataclass(frozen=True)
class Clock:
    step: float = 1
    unit: str = UNITS

    @classmethod
    def of(cls, times: Floats, are_dates: bool) -> Self:
        """The usual step between these times."""
        times, unit = np.unique(times), DAYS if are_dates else UNITS
        if len(times) < 2:
            return cls(1, unit)
        if are_dates and np.diff(times).min() >= 25 and not _keeps_days(times):
            unit = MONTHS
        elif are_dates and np.diff(times).min() == 1 and _skips_weekends(times):
            unit = WEEKDAYS
        steps = np.sort(np.diff(cls(1, unit).counts(times)))
        # The lower quartile is one step even when many periods are missing.
        usual = steps[np.abs(steps / (steps[len(steps) // 4] or 1) - 1) <= _LEEWAY]
        return cls(float(f"{usual.mean() if len(usual) else 1:.9g}"), unit)

    def counts(self, times: Floats) -> Floats:
        """In the clock's own units."""
        if self.unit == MONTHS:
            return _months(times).astype(float)
        if self.unit == WEEKDAYS:
            weeks, day = np.divmod(np.floor(times) - _MONDAY, 7)
            return np.asarray(5 * weeks + np.where(day < 5, day, 4.5))  # A weekend fits no step.
        return times

    def steps_between(self, times: Floats) -> Floats:
        """From each of these sorted times to the next. NaN where that is no whole number."""
        steps = np.diff(self.counts(times)) / self.step
        is_whole = (np.abs(steps - np.rint(steps)) <= _LEEWAY) | (steps > 100)
        return np.where(is_whole, np.rint(steps), np.nan)

    def after(self, time: Floats, steps: Integers) -> Floats:
        if self.unit == MONTHS:
            months = _months(time)
            day = np.minimum(time - _first_days(months), 27)
            return _first_days(months + np.rint(steps * self.step).astype(int)) + day
        counts = self.counts(time) + steps * self.step
        return counts // 5 * 7 + counts % 5 + _MONDAY if self.unit == WEEKDAYS else counts

    def needs(self, part: Floats) -> bool:
        """Whether a part of the time, such as the day or the hour, tells its steps apart."""
        is_hour = bool((part % 1 > 0).any())
        return self.unit != MONTHS and self.step < (0.99 if is_hour else 28)

    @property
    def seasons(self) -> list[int]:
        """The steps in a year, a week or a day, where those are whole."""
        lengths = (cycle / self.step for cycle in _CYCLES[self.unit])
        return [round(each) for each in lengths if each > 1.5 and abs(each - round(each)) < 0.01]

    def __str__(self) -> str:
        if self.unit == DAYS and self.step < 0.99:
            hours = self.step * 24
            return f"{hours:.4g} h" if hours > 0.99 else f"{hours * 60:.4g} min"
        unit = "" if self.unit == UNITS else self.unit.removesuffix("s" * (self.step == 1))
        return f"{self.step:.4g} {unit}".strip()


def _months(times: Floats) -> np.ndarray:
    return np.asarray(_DAY_ZERO + np.floor(times).astype(int), "datetime64[M]")


def _first_days(months: np.ndarray) -> Floats:
    return np.asarray((months.astype("datetime64[D]") - _DAY_ZERO).astype(float))


def _keeps_days(times: Floats) -> bool:
    """Every four weeks is not every month."""
    steps = np.diff(times)
    return len(steps) > 3 and steps.min() < 90 and not (steps % steps.min()).any()


def _skips_weekends(times: Floats) -> bool:
    return bool(np.ptp(times) > 7 and ((np.floor(times) - _MONDAY) % 7 < 5).all())
