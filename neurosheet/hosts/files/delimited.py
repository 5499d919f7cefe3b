"""CSV files: read as a spreadsheet would show them, and written so that one opens them safely."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from neurosheet.core import limits
from neurosheet.core.cells import Cell, Fills, Grid
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.host import SheetInfo
from neurosheet.hosts.files.formats import SAVE_AGAIN, check_sheet, checked_format, plain_errors
from neurosheet.hosts.files.grids import check_cell_count, grid_of_rows

SHEET = "Data"
SAMPLE_LINES, SAMPLE_LINE_LENGTH = 100, 500

# What Excel writes. Each further candidate makes a lone é or ° likelier to be misread.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "cp949", "gb18030"),
)
DELIMITERS = ",;\t|"

_DECLARED_DELIMITER = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\s]*')
# A number such as 1,5 that fills its line, or its place between two other delimiters.
_DECIMAL_COMMA = re.compile(r"(?<![^;\t|\n])( *[-+]?\d+),(?=\d+([Ee][-+]?\d+)? ?%?(?![^;\t|\n]))")
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[-+][0-9]*[.,]?[0-9]+([Ee][-+]?[0-9]+)?%?")


class CsvFile:
    """A source with one sheet, whose cells are all text."""

    def __init__(self, name: str, content: bytes) -> None:
        checked_format(name, content)
        self.name = name
        self._content = content

    def sheets(self) -> Sequence[SheetInfo]:
        return [SheetInfo(SHEET)]

    def read(self, sheet: str) -> Grid:
        check_sheet(self.name, sheet, [SHEET])
        with plain_errors(self.name):
            text = io.TextIOWrapper(io.BytesIO(self._content), self._encoding(), newline="")
            delimiter = _take_delimiter(text)
            check_cell_count(self.name, self._content.count(delimiter.encode()))
            grid = grid_of_rows(self.name, SHEET, self._rows(text, delimiter))
        return replace(grid, delimiter=delimiter)

    def fills(self, sheet: str) -> Fills:
        return {}

    def _encoding(self) -> str:
        import chardet

        encoding = chardet.detect(
            self._content,
            max_bytes=len(self._content),
            include_encodings=ENCODINGS,
            compat_names=False,
            no_match_encoding=None,
        )["encoding"]
        if encoding is None:
            raise NeurosheetError(f"{self.name} cannot be read as text. {SAVE_AGAIN}")
        return encoding

    def _rows(self, text: Iterable[str], delimiter: str) -> Iterator[list[str]]:
        # Without `strict`, a stray quotation mark would swallow the rows after it.
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
        number = 0
        try:
            for number, row in enumerate(reader, 1):
                if len(row) > limits.SHEET_COLUMNS:
                    raise NeurosheetError(
                        f"Row {number} of {self.name} has more than {limits.SHEET_COLUMNS:,} "
                        "columns, which is the limit. Keep one case in each row."
                    )
                yield row
        except csv.Error:
            raise NeurosheetError(
                f"Row {number + 1} of {self.name} has a quotation mark without its partner, or a "
                "text too long for a cell. Mend that row in a text editor."
            ) from None


def _take_delimiter(text: io.TextIOWrapper) -> str:
    """Leaves `text` at row 1, which is after a `sep=;` line: Excel does not show that one."""
    if declared := _DECLARED_DELIMITER.fullmatch(text.readline(SAMPLE_LINE_LENGTH)):
        return declared[1]
    text.seek(0)
    lines = list(islice(text, SAMPLE_LINES))
    text.seek(0)
    return _delimiter(lines)


def _delimiter(lines: Iterable[str]) -> str:
    from clevercsv import Detector

    sample = "\n".join(line[:SAMPLE_LINE_LENGTH].rstrip("\r\n").replace("\0", "") for line in lines)
    # Decimal commas are as regular as delimiters, and would cut each number in two.
    dialect = Detector().detect(_DECIMAL_COMMA.sub(r"\1.", sample), delimiters=list(DELIMITERS))
    # A single column has no delimiter. A tab leaves its commas alone.
    return (dialect and dialect.delimiter) or "\t"


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """A CSV file with a byte order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_field, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _field(cell: Cell) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else repr(float(cell))
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int):
        return str(cell)
    text = "" if cell is None else str(cell)
    # An apostrophe keeps a spreadsheet from running the text as a formula.
    return f"'{text}" if _FORMULA_START.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text
