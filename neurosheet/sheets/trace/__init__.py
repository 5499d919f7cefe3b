"""The Trace sheet: one step of gradient descent in live formulas.

docs/reference/trace.md describes it.
"""

from neurosheet.sheets.trace.changes import read_changes
from neurosheet.sheets.trace.page import trace_page

__all__ = ["read_changes", "trace_page"]
