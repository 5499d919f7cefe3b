"""What calamine does not tell about an .xlsx sheet, found by searching the bytes of its XML."""

import re
from collections import defaultdict
from collections.abc import Iterator

from neurosheet.core.cells import Area, column_letters, column_number
from neurosheet.hosts.files.values import pieces
from neurosheet.hosts.package import Package, part_key

HEAD_BYTES = 4096

_RANGE = rb"""[^>]*?\sref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']"""
_CELL = rb'<c r="([A-Z]{1,3})(\d{1,7})"'
_FORMULA = rb"<f(?:\s[^>]*)?(?:/>|(?<!/)>[^<]*</f>)\s*"

CELL_ADDRESS = re.compile(_CELL)
EMPTY_CELL = re.compile(rb"<c [^>]*/>")
_MERGED = re.compile(rb"<mergeCell" + _RANGE)
_HIDDEN_ROW = re.compile(rb"""<row r="(\d{1,7})"[^>]*?\shidden=["'](?:1|true)""")
_FORMULA_WITHOUT_VALUE = re.compile(
    _CELL + rb"([^>]*)>\s*" + _FORMULA + rb"(<v\s*/>|<v></v>)?\s*</c>"
)
_CELL_WITHOUT_VALUE = re.compile(rb"</c>(?<![^>]</v></c>)(?<!</is></c>)")
_FORMULA_WITH_ZERO = re.compile(_CELL + rb"[^>]*>\s*" + _FORMULA + rb"<v>0</v>")
_FORMULA_WITH_RESULT = re.compile(_FORMULA + rb"<v>(?!0?<)")
# Two patterns with a fixed start are quicker than one with a choice.
_ADDRESS_NOT_FIRST = [re.compile(rb'<%b(?! r=")[\s/>]' % tag) for tag in (b"c", b"row")]
_ROW_OR_CELL = re.compile(rb"<(c|row)(?=[\s/>])([^>]*)>")
_OWN_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,3})(\d{1,7})["']""")


def column_at(letters: bytes) -> int:
    return column_number(letters.decode())


class SheetXml:
    """The XML of one worksheet. It is unpacked anew for each search, and never held whole."""

    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part = package, part
        with package.open(part) as stream:
            self._head = stream.read(HEAD_BYTES)
        self.size = package.entries[part_key(part)].file_size

    def declared_cells(self) -> int:
        """The size of the rectangle that the sheet says it uses, or 0 if it does not say."""
        if not (match := re.search(rb"<(?:\w+:)?dimension" + _RANGE, self._head)):
            return 0
        area = _area(*match.groups())
        return (area.bottom - area.top + 1) * (area.right - area.left + 1)

    def __iter__(self) -> Iterator[bytes]:
        """Whole rows in one spelling: no prefix on tags, and `r` first in each row and cell."""
        root = re.search(rb"<([\w.-]+:)worksheet", self._head)
        prefix = root[1] if root else b""
        row = 0
        with self._package.open(self._part) as stream:
            for piece in pieces(stream, b"<" + prefix + b"row"):
                if prefix:
                    piece = piece.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
                if any(pattern.search(piece) for pattern in _ADDRESS_NOT_FIRST):
                    piece = _with_addresses(piece, row)
                if last := _OWN_ADDRESS.match(piece, piece.rfind(b"<row ") + len(b"<row")):
                    row = int(last[2])
                yield piece


class Survey:
    """The extent of a sheet, its merged areas, its hidden rows and its uncalculated formulas."""

    def __init__(self, never_calculated: bool) -> None:
        self.filled = 0
        self.height = 0
        self.letters: set[bytes] = set()
        self.merged: list[Area] = []
        self.hidden_rows: list[int] = []
        self._valueless: defaultdict[bytes, list[int]] = defaultdict(list)
        self._zeros: defaultdict[bytes, list[int]] = defaultdict(list)
        self._zeros_are_placeholders = never_calculated

    @property
    def rectangle(self) -> int:
        """How many cells lie between A1 and the last filled row and column."""
        return self.height * (max(map(column_at, self.letters), default=0) + 1)

    def uncalculated(self) -> list[tuple[list[int], int]]:
        """The rows and the column of formulas whose result is not in the file."""
        found = [*self._valueless.items(), *self._zeros.items()]
        return [(rows, column_at(letters)) for letters, rows in found]

    def add(self, piece: bytes) -> None:
        self._measure(piece)
        # A search for a single byte is far quicker than a pattern, and most pieces have none.
        if b"h" in piece:
            self.hidden_rows += [int(row) - 1 for row in _HIDDEN_ROW.findall(piece)]
        if b"g" in piece:
            self.merged += [_area(*corners) for corners in _MERGED.findall(piece)]
        if b"f" in piece and _CELL_WITHOUT_VALUE.search(piece):
            self._find_valueless(piece)
        if b"f" in piece and self._zeros_are_placeholders:
            self._find_placeholders(piece)

    def _measure(self, piece: bytes) -> None:
        if (end := piece.rfind(b"</c>")) < 0:
            return
        self.filled += piece.count(b"</c>")
        if last := CELL_ADDRESS.match(piece, piece.rfind(b"<c ", 0, end)):
            self.height = max(self.height, int(last[2]))
        known = b"".join(sorted(letters for letters in self.letters if len(letters) == 1))
        in_new_column = rb'<c r="(?![@%b]\d)([A-Z]{1,3})\d[^>]*+(?<!/)>' % known
        self.letters.update(re.findall(in_new_column, piece))

    def _find_valueless(self, piece: bytes) -> None:
        for letters, row, attributes, empty_value in _FORMULA_WITHOUT_VALUE.findall(piece):
            if not (empty_value and b"str" in attributes):  # That is a result: the empty text.
                self._valueless[letters].append(int(row) - 1)

    def _find_placeholders(self, piece: bytes) -> None:
        """Some scripts store 0 for every formula. One real result shows that this one did not."""
        if _FORMULA_WITH_RESULT.search(piece):
            self._zeros_are_placeholders = False
            self._zeros.clear()
        else:
            for letters, row in _FORMULA_WITH_ZERO.findall(piece):
                self._zeros[letters].append(int(row) - 1)


def _area(left: bytes, top: bytes, right: bytes, bottom: bytes) -> Area:
    return Area(int(top) - 1, column_at(left), int(bottom) - 1, column_at(right))


def _with_addresses(piece: bytes, row: int) -> bytes:
    """A row or cell that has no address follows the one before it."""
    column = -1

    def addressed(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        own, others = _OWN_ADDRESS.search(tag[2]), _OWN_ADDRESS.sub(b"", tag[2])
        if tag[1] == b"row":
            row, column = int(own[2]) if own else row + 1, -1
            return b'<row r="%d"%b>' % (row, others)
        column = column_at(own[1].upper()) if own else column + 1
        letters = column_letters(column).encode()
        return b'<c r="%b%d"%b>' % (letters, int(own[2]) if own else row, others)

    return _ROW_OR_CELL.sub(addressed, piece)
