"""`sweep`: try each combination of the values on the Sweep sheet, and rank them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from neurosheet.actions import drawing
from neurosheet.actions.book import Book
from neurosheet.actions.cases import data_cells
from neurosheet.actions.config_edits import put_on_config
from neurosheet.actions.copies import copies_of_original, refuse_if_too_large_to_copy
from neurosheet.actions.interrupt import Interruptible
from neurosheet.actions.pools.tasks import Lost
from neurosheet.actions.sweeps import combinations as combining
from neurosheet.actions.sweeps.admission import STOPPED_TOO_SOON, admit, nothing_ranked
from neurosheet.actions.sweeps.combinations import Combination
from neurosheet.actions.sweeps.trial import Examiner, Trial
from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.page import Page
from neurosheet.core.setting import Entry, Settings, read_settings
from neurosheet.data.reading import find_cases, read_table
from neurosheet.kinds.settings import SETTINGS, kind_of, settings_of
from neurosheet.model.ranking import Mark, Ranking, Standing
from neurosheet.sheets import names
from neurosheet.sheets.config import shown_value
from neurosheet.sheets.ranking import ranking_page, winner_on
from neurosheet.sheets.sweep import starter_page, values_to_try

STARTER_ADDED = (
    "A sheet called Sweep was added, with some values to try. Change them as you like: "
    "one setting a row, one value a cell."
)
# A starter lists the first two of these that the network uses.
_WORTH_TRYING = {
    "Hidden layers": ["4", "16", "16, 8"],
    "Weight decay": ["0", "0.0001", "0.01"],
    "Max neurons": ["4", "16", "64"],
    "Centres": ["5", "10", "20"],
    "Prototypes": ["1", "2", "4"],
    "Scaling": ["min-max", "standard"],
    "Learning rate": ["auto", "0.003", "0.03"],
}
_UNFINISHED = "The sweep was stopped before this had finished."

Outcome = Mark | Lost | None


class Sweeping(Interruptible):
    def counted(self, done: int, total: int) -> None:
        """Called at the start, and as each training ends."""


@dataclass(frozen=True)
class Sweep:
    """Checked, and ready to run."""

    book: Book
    combinations: Sequence[Combination]
    problems: dict[int, str]  # of the combinations that cannot be trained or compared
    examiner: Examiner
    blank: Ranking
    copies: Sequence[Page]

    def run(
        self, observer: Sweeping, jobs: int | None = None, scheduler: str | None = None
    ) -> Ranking:
        from neurosheet.actions.workers import run_tasks

        seeds = self.blank.seeds
        admitted = [n for n in range(len(self.combinations)) if n not in self.problems]
        # One combination after another, so that a Stop leaves whole ones to rank.
        turns = [(n, turn) for n in admitted for turn in range(len(seeds))]
        trials = (Trial.of(self.combinations[n].settings, turn, seeds[turn]) for n, turn in turns)
        outcomes: dict[tuple[int, int], Outcome] = {}
        observer.counted(0, len(turns))
        ends = run_tasks(self.examiner, trials, jobs, scheduler, observer.wants_stop)
        with closing(ends):
            for index, outcome in ends:
                outcomes[turns[index]] = outcome
                observer.counted(len(outcomes), len(turns))
        return self._ranking(outcomes)

    def write(self, ranking: Ranking) -> None:
        page = ranking_page(self.book.names[names.RANKING], ranking)
        drawing.draw(self.book.host, [*self.copies, page], show=page.name)

    def refuse_if_in_the_way(self) -> None:
        standings = [Standing(each.values, [Mark(1, 0, 1)]) for each in self.combinations]
        page = ranking_page(
            self.book.names[names.RANKING], replace(self.blank, standings=standings)
        )
        drawing.refuse_if_in_the_way(self.book.host, [page])

    def _ranking(self, outcomes: dict[tuple[int, int], Outcome]) -> Ranking:
        turns = range(len(self.blank.seeds))
        standings = [
            _standing(each, self.problems.get(n), [outcomes.get((n, turn)) for turn in turns])
            for n, each in enumerate(self.combinations)
        ]
        problems = [each.problem for each in standings]
        if all(problems):
            is_stopped = _UNFINISHED in problems
            raise NeurosheetError(STOPPED_TOO_SOON) if is_stopped else nothing_ranked(problems)
        return replace(self.blank, standings=standings, was_stopped=_UNFINISHED in problems)


def read_sweep(book: Book, overrides: Sequence[Entry], observer: Sweeping) -> Sweep | None:
    """None if the workbook has no Sweep sheet."""
    book.host.check_writable()
    if (grid := next(book.sheets_named(names.SWEEP), None)) is None:
        return None
    base = _base(book, overrides)
    tries = values_to_try(grid, SETTINGS)
    combining.check_tries(tries, overrides)
    combining.refuse_starting_weights(base)
    combinations, swept = combining.combinations(book, tries, overrides), combining.swept(tries)
    copies, cases = _copies(book, base), find_cases(data_cells(book, base), base)
    exam, problems = admit(cases, combinations, base, observer)
    examiner = Examiner(cases, exam, [setting.label for setting in swept])
    blank = Ranking(
        swept, exam.measure, exam.is_share, exam.method, combining.seeds_of(tries, base)
    )
    sweep = Sweep(book, combinations, problems, examiner, blank, copies)
    sweep.refuse_if_in_the_way()
    return sweep


def add_starter(book: Book, overrides: Sequence[Entry]) -> None:
    base = _base(book, overrides)
    used = {setting.label: setting for setting in settings_of(kind_of(base))}
    values = [(used[label], own) for label, own in _WORTH_TRYING.items() if label in used]
    page = starter_page(names.SWEEP, dict(values[:2]))
    drawing.draw(book.host, [*_copies(book, base), page], show=page.name)


def apply_winner(book: Book) -> Book:
    """Put the first row of Ranking on Config. Gives the book afresh, to be trained."""
    grid = book.result_sheet(names.RANKING)
    if not (entries := winner_on(grid, SETTINGS) if grid else []):
        raise NeurosheetError("There is no winner on a Ranking sheet yet. Run a sweep first.")
    winner, problems = read_settings(SETTINGS, entries)
    raise_together(problems)
    return put_on_config(book, {each: shown_value(each, winner) for each in winner.entries})


def _base(book: Book, overrides: Sequence[Entry]) -> Settings:
    settings, problems = book.settings(overrides)
    raise_together(problems)
    return settings


def _copies(book: Book, settings: Settings) -> list[Page]:
    """The workbook beside a .csv, .xls or .ods is known as ours by these."""
    if book.original is None:
        return []
    grid = data_cells(book, settings)
    refuse_if_too_large_to_copy(grid, book.data_source.name)
    return copies_of_original(
        book, grid, read_table(find_cases(grid, settings), settings), settings
    )


def _standing(combination: Combination, problem: str | None, own: Sequence[Outcome]) -> Standing:
    marks = [each for each in own if isinstance(each, Mark)]
    if len(marks) == len(own):
        return Standing(combination.values, marks)
    failure = next((each.reason for each in own if isinstance(each, Lost)), _UNFINISHED)
    return Standing(combination.values, (), " ".join((problem or failure).splitlines()))
