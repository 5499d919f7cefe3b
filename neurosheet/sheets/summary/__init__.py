"""The Summary sheet: the verdict in plain words, the scores, the main charts, the settings."""

from neurosheet.sheets.summary.fingerprint import (
    add_fingerprint,
    stored_fingerprint,
    stored_verdict,
)
from neurosheet.sheets.summary.page import add_scores_and_charts, summary_page
from neurosheet.sheets.summary.verdict import Verdict, about_data, verdict, why_it_stopped

__all__ = [
    "Verdict",
    "about_data",
    "add_fingerprint",
    "add_scores_and_charts",
    "stored_fingerprint",
    "stored_verdict",
    "summary_page",
    "verdict",
    "why_it_stopped",
]
