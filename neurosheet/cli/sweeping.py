"""Running a sweep from the command line, and printing what came of it."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from neurosheet.actions import messages
from neurosheet.actions.book import Book, open_book, results_path
from neurosheet.actions.config_edits import check_config_writable
from neurosheet.actions.json_report import train_report
from neurosheet.actions.runs.keeping import Keeper
from neurosheet.actions.sources import Data
from neurosheet.actions.sweeps.report import ranking_report, ranking_text
from neurosheet.actions.sweeps.sweep import (
    STARTER_ADDED,
    Sweeping,
    add_starter,
    apply_winner,
    read_sweep,
)
from neurosheet.actions.train import train
from neurosheet.cli.progress import Progress, Tally
from neurosheet.core.errors import REFUSALS, message_of
from neurosheet.core.setting import Entry

Step = tuple[dict[str, Any], str]  # for programs, and for people


@dataclass(frozen=True)
class Options:
    apply: bool
    output: Path | None
    data: Data | None
    overrides: list[Entry]
    jobs: int | None
    scheduler: str | None
    as_json: bool


def sweep_one(path: Path, options: Options) -> int:
    """Returns the exit status. A ranking is printed even if it cannot be saved."""
    report: dict[str, Any] = {"workbook": str(path), "ok": True}
    try:
        book = open_book(path, options.output, options.data)
        for part, text in _steps(book, options.output or results_path(path), options):
            report |= part
            if not options.as_json:
                click.echo(text)
    except REFUSALS as error:
        report |= {"ok": False, "error": message_of(error)}
        if not options.as_json:
            click.echo(messages.refusal_text(path, report["error"]), err=True)
    if options.as_json:
        click.echo(json.dumps(report))
    return int(not report["ok"])


def _steps(book: Book, target: Path, options: Options) -> Iterator[Step]:
    if options.apply:
        check_config_writable(book)
    saved = {"output": str(target)}
    with ExitStack() as bars, (observer := _Counting(bars)).listening():
        if (sweep := read_sweep(book, options.overrides, observer)) is None:
            add_starter(book, options.overrides)
            yield saved | {"starter": True}, f"{target}: {STARTER_ADDED} Then run this again."
            return
        ranking = sweep.run(observer, options.jobs, options.scheduler)
    yield ranking_report(ranking), ranking_text(ranking)
    sweep.write(ranking)
    said = f"The ranking is in {target}."
    if not options.apply:
        yield saved, f"{said} --apply puts the winner on Config and trains it."
    elif observer.wants_stop():
        yield saved, f"{said} After Ctrl-C, the winner was not applied."
    else:
        book = apply_winner(replace(book))
        yield saved, "The winner is now on Config."
        with (progress := Progress()).shown(target.name):
            result = train(book, options.overrides, progress, Keeper.named().beside(target))
        yield {"applied": train_report(result)}, messages.trained_text(target, result)


class _Counting(Sweeping):
    def __init__(self, bars: ExitStack) -> None:
        super().__init__()
        self._bars, self._tally = bars, Tally("", 0)

    def counted(self, done: int, total: int) -> None:
        if done:
            self._tally.advance()
        else:
            self._tally = Tally("Trainings", total)
            self._bars.enter_context(self._tally.shown())
