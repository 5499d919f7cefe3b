"""The result sheets of a run that came back from a store, without being trained again."""

from dataclasses import replace

from neurosheet.core.page import Page
from neurosheet.model.result import Fingerprint
from neurosheet.model.run import Run
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow
from neurosheet.sheets.runs import score_style
from neurosheet.sheets.summary import Verdict, add_fingerprint

_AGAIN = "Train again for the charts and the explanations."
_LEAD = replace(style.PARAGRAPH, bold=True, color=style.NAVY)


def restored_summary(name: str, run: Run, verdict: Verdict, fingerprint: Fingerprint) -> Page:
    flow = Flow(name, [24, 16, 60])
    flow.title(verdict.title)
    flow.text(
        f"Restored from run {run.number} of {run.when:%Y-%m-%d at %H:%M}, whose ID is {run.id}. "
        + _AGAIN,
        style.NOTE,
        8,
    )
    flow.text(verdict.lead, replace(_LEAD, color=style.RED) if verdict.is_warning else _LEAD)
    flow.heading(run.score)
    scores = {"Training": run.training, "Validation": run.validation, "Test": run.test}
    for role, score in scores.items():
        if score is not None:
            flow.cells([role, score], [style.TEXT, score_style([run])])
    flow.heading("Settings that were given")
    for label, value in (run.settings or {"None": ""}).items():
        flow.spread([label, value[:1000]], [style.LONG_TEXT] * 2, [1, 2], padding=1)
    add_fingerprint(flow, fingerprint, verdict)
    return flow.page


def emptied_page(name: str, run: Run) -> Page:
    """In place of a sheet that would still speak of another run."""
    flow = Flow(name, [100])
    flow.text(f"Run {run.number} was restored, and this sheet was not kept with it. {_AGAIN}")
    return flow.page
