"""The teaching kit. A new lab is a file in `lessons`, and an entry in this list."""

from neurosheet.labs.lab import Handout, Lab
from neurosheet.labs.lessons import (
    backprop,
    forecasting,
    gates,
    memory,
    neuron,
    patients,
    prototypes,
    rates,
    routes,
    wiring,
)

__all__ = ["LABS", "Handout", "Lab"]

_LESSONS = (
    neuron,
    gates,
    routes,
    backprop,
    rates,
    patients,
    memory,
    prototypes,
    forecasting,
    wiring,
)
LABS: dict[str, Lab] = {lesson.LAB.name: lesson.LAB for lesson in _LESSONS}
