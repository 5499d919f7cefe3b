"""What the commands print for people, and the buttons show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from neurosheet.core.findings import Finding, few_of_each_kind
from neurosheet.core.words import aligned, count, figure, listing
from neurosheet.data.pixels import NAME
from neurosheet.kinds import view_of
from neurosheet.model.headers import OUTSIDE
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.batch_results import HEADERS, Row
from neurosheet.sheets.checks import cell_list
from neurosheet.sheets.flow import TableColumn
from neurosheet.sheets.predictions import plain_values

if TYPE_CHECKING:
    from neurosheet.actions.job import Job
    from neurosheet.actions.predict import Predicted

_MOST_CASES_SHOWN, _MOST_COLUMNS_SHOWN = 20, 12
_MOST_CASES_IN_WORDS, _MOST_COLUMNS_IN_WORDS = 3, 4


def checked_text(path: Path | str, job: "Job", with_findings: bool = True) -> str:
    data, rows = job.study.data, job.study.row_counts
    findings = count(len(job.findings), "finding")
    lines = [
        f"Targets ({data.task}): {listing((c.name for c in data.targets), most=20) or 'none'}",
        f"Inputs: {listing(job.study.input_names, most=40) or 'none'}",
        f"Rows: {rows['used']:,} used; {rows['train']:,} to train and {rows['test']:,} to test",
        *(_finding_lines(job.findings) if with_findings else [f"Checks lists {findings}."]),
    ]
    return _under(f"{path} is ready to train.", lines)


def trained_text(path: Path, result: Result) -> str:
    words = view_of(result.model).verdict(result)
    serious = [finding for finding in result.findings if finding.serious]
    lines = [words.lead, *words.details.values(), *_finding_lines(serious)]
    return _under(words.title, lines) + f"\nThe results are in {path}."


def predicted_text(predicted: "Predicted", where: str) -> str:
    cases = len(predicted.columns[0].values)
    columns = [
        [str(column.header), *map(short_text, _first_values(column, _MOST_CASES_SHOWN))]
        for column in predicted.columns[:_MOST_COLUMNS_SHOWN]
    ]
    lines = aligned(columns, to_right=range(len(columns))) + ["…"] * (cases > _MOST_CASES_SHOWN)
    heading = f"Predicted {count(cases, 'case')}, and wrote the results to {where}."
    return _under(heading, lines + _finding_lines(predicted.findings))


def predicted_in_words(predicted: "Predicted") -> str:
    """For a bar above the sheet: few lines, and no table, since letters differ in width."""
    rows, *answers = predicted.columns
    cases = len(rows.values)
    names = answers.pop(0).values if answers[0].header == NAME else [None] * cases
    lines = [f"Predicted {count(cases, 'case')}. The answers are at the end of Predictions."]
    outside = [column for column in answers if column.header == OUTSIDE]
    others = [column for column in answers if column.header != OUTSIDE][:_MOST_COLUMNS_IN_WORDS]
    texts = [(column.header, _as_shown(column)) for column in outside + others]
    for n in range(min(cases, _MOST_CASES_IN_WORDS)):
        name = short_text(names[n])
        said = "; ".join(f"{header}: {own[n]}" for header, own in texts if own[n])
        lines.append(f"Row {rows.values[n]}{f' ({name})' * bool(name)}.  {said}")
    if cases > _MOST_CASES_IN_WORDS:
        lines.append(f"And {cases - _MOST_CASES_IN_WORDS:,} more.")
    doubts = [finding.message for finding in predicted.findings if finding.serious]
    if far := sum(map(bool, outside[0].values)) if outside else 0:
        doubts.append(
            f"{count(far, 'case is', 'cases are')} unlike any in training: see {OUTSIDE}."
        )
    if any(finding.kind == "blank" for finding in predicted.findings):
        doubts.append("Blank inputs were filled in with typical values. Checks lists them.")
    return "\n".join([*lines, *doubts])


def _first_values(column: TableColumn, most: int) -> list[object]:
    return plain_values(replace(column, values=column.values[:most]))


def _as_shown(column: TableColumn) -> list[str]:
    show = style.percent if column.style == style.PERCENT else figure
    values = _first_values(column, _MOST_CASES_IN_WORDS)
    return [show(v) if isinstance(v, float) and v == v else short_text(v) for v in values]


def batch_text(rows: Sequence[Row]) -> str:
    """The closing table, without its empty columns. The messages have been shown already."""
    columns: list[list[str]] = []
    of_numbers = []
    for header, *cells in list(zip(HEADERS, *rows, strict=True))[:-1]:
        texts = [figure(cell) if isinstance(cell, float) else short_text(cell) for cell in cells]
        if any(texts):
            if not any(isinstance(cell, str) for cell in cells):
                of_numbers.append(len(columns))
            columns.append([header, *texts])
    tally = listing(f"{n:,} {status}" for status, n in Counter(row[1] for row in rows).items())
    lines = aligned(columns, to_right=of_numbers)
    return "\n".join(["", *lines, f"{count(len(rows), 'workbook')}: {tally}."])


def refusal_text(path: Path, message: str) -> str:
    return _under(f"{path} was refused:", message.splitlines())


def short_text(value: object) -> str:
    if value is None or value != value:
        return ""
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _finding_lines(findings: Sequence[Finding]) -> list[str]:
    first, rest = few_of_each_kind(findings)
    lines = [
        f"{'!' if each.serious else '-'} {each.message}"
        + f" ({cell_list(each.cells[:8])}{', …' * (len(each.cells) > 8)})" * bool(each.cells)
        for each in first
    ]
    if rest:
        lines.append(f"- And {len(rest):,} more like these. Checks and --json have all.")
    return lines


def _under(heading: str, lines: Sequence[str]) -> str:
    return "\n  ".join([heading, *lines])
