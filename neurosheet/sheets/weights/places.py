"""Where a model stands on its Weights sheet, so that formulas can point at it."""

from neurosheet.core.cells import Area, Cell
from neurosheet.model.expressions import Owner
from neurosheet.sheets.weights import format as words

_COLUMNS = {header.lower(): n for n, header in enumerate(words.OUTPUT_HEADERS)}
_COLUMNS |= {"sharpness": 1, "checksum": 1, "share": 4, "bias": 1, "weights": 2}
CHECKSUM_ROW: Owner = ("checksum",)


class Places:
    """Filled in as the sheet is drawn, or as it is read."""

    def __init__(self, sheet: str, left: int = 0) -> None:
        self.sheet, self.left = sheet, left
        self.rows: dict[Owner, int] = {}
        # The cells that give the model its shape, such as activations, and what they hold.
        self.shape: dict[Area, Cell] = {}
        self.is_edited = False  # whether the model no longer has the checksum on the sheet

    def area(
        self, name: str, owner: Owner, last: Owner | None = None, skip: int = 0, width: int = 1
    ) -> Area:
        """The cells that start `skip` columns after the one of this name, down to `last`."""
        left = self.left + _COLUMNS[name.lower()] + skip
        top, bottom = self.rows[owner], self.rows[owner if last is None else last]
        return Area(top, left, bottom, left + width - 1, self.sheet)

    def note_shape(self, row: int, column: int, cell: Cell) -> None:
        self.shape[Area(row, self.left + column, row, self.left + column, self.sheet)] = cell
