"""The lab that a command names: one of ours, or an instructor's own file."""

import re
import runpy
import traceback
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from neurosheet.core.errors import NeurosheetError, suggestion
from neurosheet.core.words import listing, quoted
from neurosheet.labs import LABS
from neurosheet.labs.lab import Handout, Lab, Unsuitable


@cache
def find_lab(name: str) -> Lab:
    """By its name or its number; or an instructor's own, from a Python file that defines LAB."""
    if name.endswith(".py"):
        return _from_file(Path(name))
    numbered = {str(n): lab for n, lab in enumerate(LABS.values(), start=1)}
    if (lab := (LABS | numbered).get(name.casefold())) is None:
        fix = suggestion(name, LABS) or f" Choose {listing(LABS, 'or', most=20)}."
        raise NeurosheetError(f"There is no lab called {quoted(name)}.{fix}")
    return lab


def _from_file(path: Path) -> Lab:
    try:
        lab = runpy.run_path(str(path)).get("LAB")
    except Exception as error:
        raise _fault_in(path, error) from None
    if not isinstance(lab, Lab) or not re.fullmatch(r"[\w-]+", lab.name):
        raise NeurosheetError(f"{path} must set LAB to a Lab whose name is one word.")

    def write(handout: Handout, rng: np.random.Generator) -> None:
        try:
            lab.write(handout, rng)
        except Unsuitable:
            raise
        except Exception as error:
            raise _fault_in(path, error) from None

    return replace(lab, write=write)


def _fault_in(path: Path, error: Exception) -> NeurosheetError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
    kind = "" if isinstance(error, NeurosheetError) else f"{type(error).__name__}: "
    return NeurosheetError(f"{path}{''.join(lines[-1:])}: {kind}{error}")
