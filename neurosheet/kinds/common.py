"""The settings that several kinds of network share, and what they say about them."""

import re

from neurosheet.core import group, limits, readers
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Reader, Setting, Settings, label_key
from neurosheet.data.settings import SCALING
from neurosheet.engine.history import History
from neurosheet.engine.stopping import StopReason

WHOLE_BATCH = limits.CELLS  # more rows than any table has


def _parse_biases(value: object) -> tuple[bool, ...]:
    return tuple(map(readers.parse_yes_or_no, re.split(r"[,;\s]+", readers.as_text(value))))


def _parse_batch_size(value: object) -> int:
    if label_key(str(value)) in ("all", "whole", "wholebatch", "full", "batch"):
        return WHOLE_BATCH
    return readers.whole_number(1, WHOLE_BATCH, 32).parse(value)


EPOCHS = Setting(
    "Epochs",
    readers.whole_number(1, limits.EPOCHS, 1000),
    "The most passes through the training rows.",
    group.MAIN,
)
TOLERANCE = Setting(
    "Tolerance",
    readers.number("a number of 0 or more, such as 0.000001"),
    "Stop when the training error changes by less than this between two epochs. 0: never. "
    "auto: only after a long stall.",
    group.MAIN,
)
LEARNING_RATE = Setting(
    "Learning rate",
    readers.number("a number above 0, such as 0.1", low_allowed=False),
    "The size of each step, such as 0.1. Too small crawls; too large diverges.",
    group.MAIN,
)
BIAS = Setting(
    "Bias",
    Reader(_parse_biases, "yes or no; or one for each layer, such as yes, no", ("yes", "no"), True),
    "Whether neurons have a bias: once for all layers, or for each layer with the output's last.",
    group.NETWORK,
    "yes",
)
BATCH_SIZE = Setting(
    "Batch size",
    Reader(
        _parse_batch_size, "a whole number of 1 or more, such as 32; or all", ("all", "1", "32")
    ),
    "How many rows make one step. 1: case by case. all: the whole batch.",
    group.TRAINING,
)
ERROR_GOAL = Setting(
    "Error goal",
    readers.number("a number of 0 or more, such as 0.001; or none"),
    "Stop when the training error, as Log shows it, is this low.",
    group.TRAINING,
    "none",
)
LOG_EVERY = Setting(
    "Log every",
    readers.whole_number(1, limits.EPOCHS, 5),
    "How many epochs lie between two rows of Log.",
    group.TRAINING,
    5,
)
START_FROM = Setting(
    "Start from",
    readers.choice(["random", "weights"]),
    "weights: go on from the Weights sheet, with any edits you made there.",
    group.TRAINING,
    "random",
)
TRACE = Setting(
    "Trace",
    readers.yes_or_no(),
    "yes: add a sheet that works one step of learning in live formulas, for a small network.",
    group.TRAINING,
    "no",
)


def refuse_diverged(history: History, settings: Settings, fix: str) -> None:
    if history.reason == StopReason.DIVERGED:
        raise settings.error(
            LEARNING_RATE,
            f"Training diverged: by epoch {history.epochs:,} the error had grown instead of "
            f"falling. {fix} No weights were replaced.",
        )


def scaling_is_kept(settings: Settings) -> list[Finding]:
    """For training that starts from weights."""
    return settings.no_effect(SCALING, "the scaling on the Weights sheet is kept")


def overlong_log(settings: Settings) -> list[str]:
    if (epochs := settings.get(EPOCHS, 1)) // settings[LOG_EVERY] <= limits.SHEET_ROWS - 2:
        return []
    message = f"The log of {epochs:,} epochs would not fit on a sheet. Raise Log every to 10."
    return [settings.problem(EPOCHS, message)]
