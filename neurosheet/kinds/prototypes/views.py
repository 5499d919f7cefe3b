"""What Insights says of an LVQ or an RBF network.

How many prototypes there are is not known before training, so their tables stand to the right of
the page, where a longer one moves nothing. Its first rows are repeated on the page, for print.
"""

from dataclasses import replace

import numpy as np

from neurosheet.core.cells import Area
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.data.encoding import label_text
from neurosheet.engine.networks.lvq import classes_of
from neurosheet.kinds.prototypes.survey import Survey, about_copies, put_table
from neurosheet.kinds.view import View
from neurosheet.model.arithmetic import neuron_name
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.insights.layout import WIDTHS, table_with_room

_LEFT = len(WIDTHS) + 1
_ABREAST = 4
_PRINTED = 10  # rows of the table that are repeated under the charts


class LvqView(View):
    @property
    def copies_of_cases(self) -> str:
        return about_copies(self.model, "prototype")

    def explain(self, flow: Flow, result: Result) -> Appendix:
        training, target = result.study.training, self.model.encoding.targets[0]
        survey = Survey(self.model, training.inputs)
        classes = classes_of(self.model.members[0].network)
        is_right = classes[survey.won] == target.values_of(training.targets[0])
        right = np.bincount(survey.won, is_right, len(classes))
        names = [label_text(target.levels[each]) for each in classes]
        own = [
            TableColumn("Class", names, style.SPACED_TEXT),
            TableColumn("Right", right / np.where(survey.hits, survey.hits, np.nan), style.PERCENT),
        ]
        about = "A case is given the class of the prototype nearest to it."
        return _explain(flow, result, survey, "Prototype", about, own, names)


class RbfView(View):
    @property
    def copies_of_cases(self) -> str:
        return about_copies(self.model, "centre")

    def explain(self, flow: Flow, result: Result) -> Appendix:
        survey = Survey(self.model, result.study.training.inputs)
        about = (
            "Each unit answers most to cases at its centre, and fades with distance. The answer is "
            "a weighted sum of the units, so it cannot be trusted far from all the centres."
        )
        names = [neuron_name(0, n) for n in range(len(survey.w))]
        return _explain(flow, result, survey, "Centre", about, [], names)


def _explain(
    flow: Flow,
    result: Result,
    survey: Survey,
    noun: str,
    about: str,
    own: list[TableColumn],
    titles: list[str],
) -> Appendix:
    page, plural = flow.page, f"{noun}s"
    columns = [
        TableColumn(noun, [neuron_name(0, n) for n in range(len(survey.w))], style.TEXT),
        TableColumn("Rows won", survey.hits, style.WHOLE),
        *own,
    ]
    columns += survey.columns() if survey.pictures is None else []
    flow.heading(plural)
    where = f"Up to {_PRINTED} are listed below, and all to the right on the sheet, in your units."
    flow.text(f"{about} {where}{survey.units_note}", style.NOTE, padding=8)
    places = flow.room_for_charts(2)
    top = places[0][0]  # Beside the charts the rows are of one height, as pictures need.
    printed = [replace(each, values=each.values[:_PRINTED]) for each in columns[: len(WIDTHS)]]
    table_with_room(flow, printed, _PRINTED)

    def add_tables_and_charts() -> None:
        put_table(page, (top, _LEFT), columns)
        left = _LEFT + len(columns) + 1
        if (pictures := survey.pictures) is not None:
            survey.draw(page, (top, left), titles, _ABREAST)
            left += _ABREAST * (pictures.shape[2] + 6)  # with room for their titles
        among = survey.chart(page, (top, left), plural, result.study.training.targets[0])
        flow.put(among, places[0])
        flow.put(_chart_of_wins(page.name, top + 1, len(survey.w), noun), places[1])

    return add_tables_and_charts


def _chart_of_wins(sheet: str, top: int, rows: int, noun: str) -> Chart:
    names, hits = (Area(top, n, top + rows - 1, n, sheet) for n in (_LEFT, _LEFT + 1))
    bars = [Series("Rows", names, hits, style.BLUE, "bars")]
    title = f"Training rows nearest to each {noun.lower()}"
    return Chart(title, 0, 0, Axis(noun), Axis("Rows", 0), bars, "columns")
