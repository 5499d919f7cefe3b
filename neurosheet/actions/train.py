"""`train`: read a workbook, train the network that it describes, and write the results into it."""

from collections.abc import Iterable
from dataclasses import replace

from neurosheet.actions import drawing
from neurosheet.actions.book import IN_PYTHON, Book
from neurosheet.actions.check import read_job
from neurosheet.actions.copies import copies_of_original, missing_config
from neurosheet.actions.interrupt import Interruptible
from neurosheet.actions.job import Job
from neurosheet.actions.new_cases import Waiting, waiting_for
from neurosheet.actions.pages import result_pages
from neurosheet.actions.runs.keeping import Keeper
from neurosheet.actions.runs.recording import kept_run, run_of, runs_table
from neurosheet.core.page import Block, Page
from neurosheet.core.setting import Entry
from neurosheet.core.words import match_key
from neurosheet.engine.threads import repeatable
from neurosheet.hosts.marks.areas import bounds
from neurosheet.kinds.settings import kind_of
from neurosheet.model.result import Result, settings_fingerprint
from neurosheet.sheets import names, predictions
from neurosheet.sheets.runs import runs_page
from neurosheet.store.packing import pack


@repeatable()
def train(
    book: Book, overrides: Iterable[Entry], observer: Interruptible, keeper: Keeper | None = None
) -> Result:
    """Without a `keeper`, the run is kept only in a store that the environment names."""
    keeper = keeper or Keeper.named()
    book.host.check_writable()
    job, users_pages, data_to_keep = _read(book, overrides, keeper)
    waiting = waiting_for(book, job)
    left_off = predictions.left_off(len(job.study.place.rows) + waiting.size)
    job = replace(
        job, other_findings=(*waiting.findings, *left_off, *keeper.findings(job.settings))
    )
    if _may_be_in_the_way(book) and not _repeats_last_run(book, job):
        drawing.refuse_if_in_the_way(book.host, [*users_pages, *_rehearsal(book, job, waiting)])
    with observer.listening():
        result = job.run(observer)
        pages = [*users_pages, *result_pages(book, result, waiting.cases(result.model))]
        history = runs_table(book)
        run = run_of(book, result, history)
        pages.append(runs_page(book.names[names.RUNS], history.with_run(run)))
        drawing.draw(book.host, pages, show=book.names[names.SUMMARY])
        if data_to_keep is not None:
            keeper.keep_all([kept_run(book, run, result, data_to_keep, pages)])
    return result


def _read(
    book: Book, overrides: Iterable[Entry], keeper: Keeper
) -> tuple[Job, list[Page], bytes | None]:
    """The job, the user's own sheets that the workbook lacks, and the data if they are to be kept.

    It is a function of its own so that the cells are freed before training starts.
    """
    job, grid = read_job(book, overrides)
    data = pack(grid) if keeper.will_keep(job.settings) else None
    copies = copies_of_original(book, grid, job.table, job.settings)
    job, own_sheets = _with_own_sheets(book, job)
    on_config = job.settings
    for setting, entry in job.settings.entries.items():
        names_a_sheet = isinstance(entry.value, str) and entry.value != IN_PYTHON
        if setting.sheet and not names_a_sheet:
            on_config = on_config.without(setting)
    return job, [*copies, *missing_config(book, on_config), *own_sheets], data


def _with_own_sheets(book: Book, job: Job) -> tuple[Job, list[Page]]:
    """A page for each setting such as Wiring that has no sheet yet; and the job that they hold."""
    settings, pages = job.settings, []
    taken = {match_key(sheet.name) for sheet in book.host.sheets()}
    for setting in kind_of(settings).settings:
        if (sheet := setting.sheet) and book.own_sheet(settings, setting) is None:
            name = sheet.usual_name
            name = names.second_name(name) if match_key(name) in taken else name
            if setting not in settings:
                starter = sheet.starter([column.name for column in job.study.data.inputs])
                settings = settings.with_entry(setting, starter, Entry(setting.label, name, "auto"))
            pages.append(sheet.draw(name, settings[setting]))
    return replace(job, settings=settings), pages


def _rehearsal(book: Book, job: Job, waiting: Waiting) -> list[Page]:
    """Pages that cover every cell which the real ones may need."""
    result = job.rehearse()
    pages = result_pages(book, result, waiting.cases(result.model))
    if result.fitted.tried:  # When a candidate is left out, the networks below it move up.
        weights = next(page for page in pages if page.name == book.names[names.WEIGHTS])
        room = bounds(area for shading in weights.shadings for area in shading.areas)
        top = room.top - 1 - len(result.model.encoding.ramps)  # The ramps may be left out too.
        weights.blocks.append(
            Block(top, 0, [[None] * (room.bottom - top + 1)] * (room.right + 1), ())
        )
    return pages


def _may_be_in_the_way(book: Book) -> bool:
    """Whether the user has typed on a sheet of ours. Calculator and Runs make room for that."""
    ours = {sheet.name for sheet in book.host.sheets() if sheet.ours}
    return any(
        map(book.host.foreign_cells, ours - {book.names[names.CALCULATOR], book.names[names.RUNS]})
    )


def _repeats_last_run(book: Book, job: Job) -> bool:
    """Such a run needs exactly the room that it had, however much more it might have needed."""
    stored, now = book.fingerprint(), (job.study.fingerprint, settings_fingerprint(job.settings))
    return job.start is None and stored is not None and (stored.data, stored.settings) == now
