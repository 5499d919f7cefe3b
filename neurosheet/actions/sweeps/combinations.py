"""From the values on the Sweep sheet to the settings of each combination."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from neurosheet.actions.book import Book
from neurosheet.core.cells import Cell
from neurosheet.core.errors import raise_together
from neurosheet.core.setting import Entry, Setting, Settings, label_key, read_settings
from neurosheet.core.words import listing
from neurosheet.data import settings as data
from neurosheet.data.series.settings import TIME_COLUMN
from neurosheet.kinds.common import LOG_EVERY, START_FROM
from neurosheet.kinds.multilayer.settings import LEARNING_CURVE
from neurosheet.kinds.settings import KEEP_RUNS, SETTINGS, kind_of, settings_of
from neurosheet.model.exam import PARTS
from neurosheet.sheets.config import shown_value

MOST_COMBINATIONS, MOST_SEEDS = 1_000, 100

Tries = Mapping[Setting[Any], Sequence[Entry]]

_CANNOT_VARY: dict[Setting[Any], str] = {
    **dict.fromkeys(
        [data.DATA_SHEET, data.TARGETS, data.TASK, data.PICTURE_SIZE],
        "changes what is predicted, so the errors could not be compared",
    ),
    **dict.fromkeys(
        [data.TEST_SHARE, data.SPLIT, TIME_COLUMN],
        "changes which rows are test rows, so the errors could not be compared",
    ),
    **dict.fromkeys(
        [data.FOLDS, LEARNING_CURVE, LOG_EVERY, KEEP_RUNS], "does not change the network"
    ),
    START_FROM: "cannot vary, since a sweep trains afresh",
}


@dataclass(frozen=True)
class Combination:
    values: dict[Setting[Any], Cell]  # as Config would show them
    settings: Settings
    problems: list[str]


def check_tries(tries: Tries, overrides: Sequence[Entry]) -> None:
    given = {label_key(entry.label) for entry in overrides}
    problems = []
    for setting, (first, *_) in tries.items():
        where = f"{first.label_place}: {setting.label}"
        if setting in _CANNOT_VARY:
            problems.append(f"{where} {_CANNOT_VARY[setting]}. Remove it, and set it on Config.")
        elif label_key(setting.label) in given and setting is not data.SEED:
            problems.append(f"{where} is also given with --set. Keep one of the two.")
    if len(seeds := tries.get(data.SEED, ())) > MOST_SEEDS:
        problems.append(f"{seeds[0].label_place}: List at most {MOST_SEEDS} seeds.")
    sizes = [len(tries[setting]) for setting in swept(tries)]
    if not sizes:
        problems.append(f"{seeds[0].label_place}: Seeds are averaged over. Add a setting to vary.")
    if prod(sizes) > MOST_COMBINATIONS:
        problems.append(
            f"The Sweep sheet asks for {' x '.join(map(str, sizes))} = {prod(sizes):,} "
            f"combinations, and the limit is {MOST_COMBINATIONS:,}. List fewer values, "
            "or sweep a few settings at a time."
        )
    raise_together(problems)


def swept(tries: Tries) -> list[Setting[Any]]:
    return [setting for setting in tries if setting is not data.SEED]


def seeds_of(tries: Tries, base: Settings) -> list[int]:
    if data.SEED in tries:
        return [_alone(data.SEED, entry)[data.SEED] for entry in tries[data.SEED]]
    return [base[data.SEED] + turn for turn in range(PARTS)]


def combinations(book: Book, tries: Tries, overrides: Sequence[Entry]) -> list[Combination]:
    """Those that differ only in settings which their kind of network does not use count once."""
    varied, found = swept(tries), {}
    for entries in product(*(tries[setting] for setting in varied)):
        kind = kind_of(read_settings(SETTINGS, _on_config(book), [*overrides, *entries])[0])
        pairs = zip(varied, entries, strict=True)
        used = {setting: entry for setting, entry in pairs if setting in settings_of(kind)}
        if (key := tuple(entry.place for entry in used.values())) not in found:
            settings, problems = book.settings([*overrides, *used.values()])
            values = {each: shown_value(each, _alone(each, entry)) for each, entry in used.items()}
            settings = settings.without(data.FOLDS).without(LEARNING_CURVE)
            found[key] = Combination(values, settings, problems)
    _refuse_unused(tries, list(found.values()))
    return list(found.values())


def refuse_starting_weights(base: Settings) -> None:
    if START_FROM in base:
        message = "A sweep trains afresh, so it cannot speak for weights that were trained before."
        raise base.error(START_FROM, f"{message} Set Start from to random.")


def _refuse_unused(tries: Tries, found: Sequence[Combination]) -> None:
    kinds = listing(dict.fromkeys(kind_of(each.settings).name for each in found), "or")
    raise_together(
        f"{tries[setting][0].label_place}: {setting.label} has no effect, because the {kinds} "
        "network does not use it. Remove it, or change Network."
        for setting in swept(tries)
        if not any(setting in each.values for each in found)
    )


def _on_config(book: Book) -> list[Entry]:
    return book.config.entries if book.config else []


def _alone(setting: Setting[Any], entry: Entry) -> Settings:
    return read_settings([setting], [entry])[0]
