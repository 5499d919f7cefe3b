"""Whether the Python that a program's buttons start is the one that is running now."""

import os
import sys
from pathlib import Path

RUN_SETUP = "Run: neurosheet setup"


def python_problem(python: str) -> str | None:
    if not os.path.isfile(python):  # noqa: PTH113  (Path.is_file raises for a closed folder.)
        return f"The buttons start {python}, which no longer exists."
    # Environments link to one and the same program, so it is the folder that tells them apart.
    theirs, ours = Path(python), Path(sys.executable)
    if theirs.samefile(ours) and theirs.parent.samefile(ours.parent):
        return None
    return f"The buttons start another Python, {python}, and not this one, {ours}."
