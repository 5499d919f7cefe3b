"""`export --to sql` and `--to python`: the model as code, in a file that replaces only its like."""

import hashlib
from pathlib import Path

from neurosheet.actions.book import open_book, results_path
from neurosheet.actions.export import about_contents
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.words import quoted
from neurosheet.exports.dialects import DIALECTS
from neurosheet.exports.outline import ONE_STEP
from neurosheet.exports.python import python_of
from neurosheet.exports.sql import sql_of, view_name
from neurosheet.hosts.files import read_bytes
from neurosheet.hosts.xlsx import save_atomically
from neurosheet.kinds import view_of
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.model import Model
from neurosheet.sheets.calculator.page import MOST_WEIGHTS


def export_sql(book: Path, output: Path | None, dialect: str, table: str) -> str:
    opened = open_book(book)
    model, own = _exportable(opened.model()), DIALECTS[dialect]
    output = output or book.with_name(f"{results_path(book).stem} model.sql")
    _save(output, "--", sql_of(model, own, table))
    use = f"Run it in your database to make the view {quoted(view_name(table, own), most=200)}."
    return f"Wrote the model to {output}. {use}{_one_step(model)} {about_contents(opened)}"


def export_python(book: Path, output: Path | None) -> str:
    opened = open_book(book)
    model = _exportable(opened.model())
    module = "".join(c if c.isalnum() else "_" for c in results_path(book).stem)
    output = output or book.with_name(f"{'_' * module[0].isdigit()}{module}_model.py")
    _save(output, "#", python_of(model))
    use = "Its function predict takes a dict of one case."
    return f"Wrote the model to {output}. {use}{_one_step(model)} {about_contents(opened)}"


def _exportable(model: Model) -> Model:
    if why_not := view_of(model).no_calculator:
        raise NeurosheetError(f"This model cannot be exported as code. {why_not}")
    if model.weight_count > MOST_WEIGHTS:
        raise NeurosheetError(
            f"This model has {model.weight_count:,} weights, and the limit for code is "
            f"{MOST_WEIGHTS:,}. Use neurosheet predict, or train a smaller one."
        )
    return model


def _one_step(model: Model) -> str:
    return f" {ONE_STEP}" * isinstance(model, Forecaster)


def _save(path: Path, comment: str, code: str) -> None:
    if path.exists():
        first_line, _, rest = read_bytes(path).partition(b"\n")
        if first_line != _mark(comment, rest):
            raise NeurosheetError(
                f"{path} exists, and is not an untouched export of this kind. Choose another name."
            )
    content = code.encode()
    save_atomically(path, lambda file: file.writelines([_mark(comment, content), b"\n", content]))


def _mark(comment: str, content: bytes) -> bytes:
    """A first line that fits only as long as nobody edits the rest."""
    checksum = hashlib.sha256(content).hexdigest()[:16]
    return f"{comment} Made by neurosheet export. Checksum: {checksum}".encode()
