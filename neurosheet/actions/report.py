"""`report`: the results that stand in a workbook, as a PDF or as pictures. It only reads BOOK."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from neurosheet.actions.book import Book, open_book, results_path
from neurosheet.actions.last_run import LastRun
from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.hosts.files import read_bytes
from neurosheet.hosts.read_back import ReadBackHost
from neurosheet.hosts.xlsx import save_atomically
from neurosheet.model.model import Model
from neurosheet.pictures.report import Report, as_pdf, as_pngs
from neurosheet.pictures.seal import is_sealed, sealed
from neurosheet.sheets import names

_SHEETS = (names.SUMMARY, names.INSIGHTS, names.CHECKS)


def write_report(book: Path, output: Path | None) -> Path:
    """Write a PDF, or PNGs if `output` is a folder. Returns where they are."""
    report = read_report(book)
    name = f"{results_path(book).stem} report"
    output = output or book.with_name(f"{name}.pdf")
    if output.is_dir() or not output.suffix:
        _write_pictures(output, name, as_pngs(report))
    elif output.suffix.lower() == ".pdf":
        _save({output: as_pdf(report)})
    else:
        raise NeurosheetError(
            f"A report cannot be saved as {output.name}. Give a name that ends in .pdf, "
            "or a folder for PNG pictures."
        )
    if report.warning:
        logging.getLogger(__name__).warning(report.warning)
    return output


def read_report(path: Path) -> Report:
    book = open_book(path)
    if book.host.sheets():  # A CSV file that was never trained has no workbook beside it.
        host = ReadBackHost(results_path(path))
        book = replace(book, host=host)
        ours = {sheet.name for sheet in host.sheets() if names.holds_results(sheet)}
        sheets = [book.names[name] for name in _SHEETS if book.names[name] in ours]
        if book.names[names.SUMMARY] in ours and (fingerprint := book.fingerprint()):
            run = LastRun(book, fingerprint)
            pages = list(map(host.page, sheets))
            return Report(
                path.name, pages, host.values, run.model, run.cases(), run.warning, run.notes
            )
    note = (
        f"{path.name} has no Summary of a run, so this shows only the model on its Weights sheet."
    )
    return Report(path.name, [], lambda _: [], _model_alone(book, path), notes=[note])


def _model_alone(book: Book, path: Path) -> Model:
    sheets = (sheet.name for source in book.sources for sheet in source.sheets())
    if not any(name.casefold().startswith(names.WEIGHTS.casefold()) for name in sheets):
        raise NeurosheetError(
            f"{path.name} has not been trained, so there is nothing to report. "
            f'Run this first: neurosheet train "{path}"'
        )
    return book.model()


def _write_pictures(folder: Path, name: str, pictures: list[tuple[str, bytes]]) -> None:
    files = {
        folder / f"{name} {number:02} {_plain(title)}.png": content
        for number, (title, content) in enumerate(pictures, 1)
    }
    try:
        folder.mkdir(exist_ok=True)
        earlier = [
            path for path in folder.iterdir() if re.match(rf"{re.escape(name)} \d+ ", path.name)
        ]
    except OSError as error:
        raise NeurosheetError(
            f"{folder} cannot be used as a folder: {error.strerror}. Choose another."
        ) from None
    _save(files)
    for path in earlier:  # They would pass for pictures of this run.
        if path not in files and _is_ours(path):
            with suppress(OSError):
                path.unlink()


def _plain(title: str) -> str:
    """A title as part of a file's name."""
    return " ".join(re.findall(r"[\w-]+", title))[:40].strip()


def _save(files: Mapping[Path, bytes]) -> None:
    raise_together(
        f"{path} already exists, and is not an untouched report of neurosheet. "
        "Name another place with --output, or delete that file."
        for path in files
        if path.exists() and not _is_ours(path)
    )
    for path, content in files.items():
        _write(path, sealed(content))


def _write(path: Path, content: bytes) -> None:
    save_atomically(path, lambda file: file.writelines([content]))


def _is_ours(path: Path) -> bool:
    return path.is_file() and is_sealed(read_bytes(path))
