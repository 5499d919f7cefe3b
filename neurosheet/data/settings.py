"""The settings that say which data is used, and how it is prepared."""

import re
from dataclasses import dataclass

from neurosheet.core import group, readers
from neurosheet.core.setting import Reader, Setting
from neurosheet.data.pixels import Size

_LONGEST_SIDE = 100  # of a picture


@dataclass(frozen=True)
class Scaling:
    method: str
    low: float = -1  # the range that min-max gives the inputs
    high: float = 1

    def __str__(self) -> str:
        is_usual = (self.low, self.high) == (-1, 1)
        return self.method if is_usual else f"{self.method}({self.low:g}, {self.high:g})"


_SCALING_METHODS = readers.choice(["min-max", "standard", "unit length", "none"])


def _parse_scaling(value: object) -> Scaling:
    text = readers.as_text(value)
    if not re.search(r"\d", text):
        return Scaling(_SCALING_METHODS.parse(text))
    ends = re.sub(r"(?i)^min\W*max", "", text).strip(" ()[]")
    parts = re.split(r"\s*(?:;|\bto\b|\.\.|,\s)\s*|\s+", ends)
    parts = parts if len(parts) == 2 else ends.split(",")
    if len(parts) != 2:
        raise ValueError
    low, high = map(readers.parse_number, parts)
    if not -1e6 <= low < high <= 1e6:
        raise ValueError
    return Scaling("min-max", low, high)


def _parse_missing_values(value: object) -> tuple[str, ...]:
    text = readers.as_text(value)
    if text.casefold() == "none":
        return ()
    if re.fullmatch(r"-?\d+,\d+", text):
        raise ValueError(
            "That could be one code or two. Write a decimal point, or a space after the comma."
        )
    return tuple(part.strip() for part in text.split(";" if ";" in text else ",") if part.strip())


def _parse_picture_size(value: object) -> Size:
    """One number is the side of a square."""
    pattern = r"(\d{1,9})(?:(?: ?rows?)?(?:\s*(?:[x×*,;]|by)\s*|\s+)(\d{1,9})(?: ?col\w*)?)?"
    if not (found := re.fullmatch(pattern, readers.as_text(value).casefold())):
        raise ValueError
    size = Size(int(found[1]), int(found[2] or found[1]))
    if min(size) < 1 or max(size) > _LONGEST_SIDE:
        raise ValueError(f"Enter rows x columns, each from 1 to {_LONGEST_SIDE}.")
    return size


DATA_SHEET = Setting(
    "Data sheet",
    readers.text("the name of a sheet"),
    "The sheet that holds the cases. auto: Data, or the only sheet with a table.",
    group.COLUMNS,
)
TARGETS = Setting(
    "Targets",
    readers.headers(),
    "The columns to predict, separated by commas. auto: the last usable column.",
    group.COLUMNS,
)
INPUTS = Setting(
    "Inputs",
    readers.headers(),
    "The columns to predict from, separated by commas. auto: all other usable columns.",
    group.COLUMNS,
)
TASK = Setting(
    "Task",
    readers.choice(["regression", "classification"]),
    "regression predicts a number, classification a class. "
    "auto: classes when the target is text or has two values.",
    group.COLUMNS,
)
PICTURE_SIZE = Setting(
    "Picture size",
    Reader(_parse_picture_size, "rows x columns, such as 7 x 5; or none", as_text=True),
    "If the cases are pictures, drawn with marks or colours: their rows x columns, such as 7 x 5. "
    "Each has its name just above its top left corner.",
    group.PREPARING,
    "none",
)
SCALING = Setting(
    "Scaling",
    Reader(
        _parse_scaling,
        "min-max, standard, unit length or none; or a range, such as min-max(0, 1)",
        ("min-max", "min-max(0, 1)", "standard", "unit length", "none"),
    ),
    "How columns are brought to a common size. min-max puts each input between -1 and 1. "
    "Results always come back in your own units.",
    group.PREPARING,
    "min-max",
)
MISSING_VALUES = Setting(
    "Missing values",
    Reader(_parse_missing_values, "codes separated by commas, or none", ("none",), as_text=True),
    "Codes that mean “not measured”, such as -999, or none. "
    "auto: a code that repeats far outside the rest of its column.",
    group.PREPARING,
)
CONFLICTS = Setting(
    "Conflicts",
    readers.choice(["keep", "drop", "merge"]),
    "What to do with training rows that have the same inputs but different targets. "
    "merge makes them one row, with their mean or commonest target.",
    group.PREPARING,
    "keep",
)
CONFLICT_RADIUS = Setting(
    "Conflict radius",
    readers.number("a share from 0 to below 1, such as 0.01", below=1),
    "Inputs count as the same when none differs by more than this share of its range. "
    "0: only equal inputs.",
    group.PREPARING,
    0,
)
TEST_SHARE = Setting(
    "Test share",
    readers.number("a share from 0 to below 1, such as 0.2 or 20%", below=1),
    "The share of rows kept out of training, to score the result on. "
    "auto: 0.2, or none when there are fewer than 20 rows.",
    group.TESTING,
)
VALIDATION_SHARE = Setting(
    "Validation share",
    readers.number("a share from 0 to below 1, such as 0.15 or 15%", below=1),
    "The share of rows that is watched during training, which stops when their error "
    "stops improving. 0: none.",
    group.TESTING,
)
SPLIT = Setting(
    "Split",
    readers.text("random, last rows, or the header of a column", ("random", "last rows")),
    "How test rows are picked: random, last rows, or a column that says train, validation or "
    "test, or names groups that stay together.",
    group.TESTING,
)
FOLDS = Setting(
    "Folds",
    readers.whole_number(2, 100, 5),
    "Also give a cross-validated score: train this many more times, each time testing on another "
    "part of the rows.",
    group.TESTING,
    "none",
)
SEED = Setting(
    "Seed",
    readers.whole_number(0, 2**32 - 1, 1),
    "Fixes every random choice. The same seed gives the same result.",
    group.TESTING,
    0,
)

DATA_SETTINGS = (
    TARGETS,
    INPUTS,
    TASK,
    DATA_SHEET,
    SPLIT,
    TEST_SHARE,
    VALIDATION_SHARE,
    FOLDS,
    SEED,
    MISSING_VALUES,
    SCALING,
    CONFLICTS,
    CONFLICT_RADIUS,
    PICTURE_SIZE,
)
