"""The Calculator sheet: the model as live formulas. docs/reference/calculator.md describes it."""

from neurosheet.sheets.calculator.examples import level_shares
from neurosheet.sheets.calculator.page import calculator_page
from neurosheet.sheets.calculator.typed import Typed, read_typed

__all__ = ["Typed", "calculator_page", "level_shares", "read_typed"]
