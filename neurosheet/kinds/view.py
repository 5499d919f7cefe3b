"""How a model and its training are shown. A kind changes what it needs to in a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from neurosheet.core.page import Chart, Page
from neurosheet.data.new_cases import NewCases
from neurosheet.data.table import Column
from neurosheet.model.model import Model
from neurosheet.model.result import Result
from neurosheet.sheets import predictions
from neurosheet.sheets.flow import Appendix, Flow
from neurosheet.sheets.insights import insights_page
from neurosheet.sheets.predictions import Columns, case_names
from neurosheet.sheets.summary import Verdict, add_scores_and_charts, verdict


class View:
    """Of a network that predicts targets."""

    no_calculator = ""  # why there is none, and what to do instead

    def __init__(self, model: Model) -> None:
        self.model = model

    def verdict(self, result: Result) -> Verdict:
        return verdict(result)

    def add_to_summary(self, flow: Flow, result: Result, log_chart: Chart) -> Appendix:
        """What stands between the verdict and the settings."""
        return add_scores_and_charts(flow, result, log_chart)

    def insights(self, name: str, result: Result) -> Page:
        return insights_page(name, result, self.explain)

    def explain(self, flow: Flow, result: Result) -> Appendix:
        """The kind's own tables and charts, which open Insights."""
        return lambda: None

    def figures(self, result: Result) -> dict[str, Any]:
        """What the kind adds to the report."""
        return result.fitted.figures

    def data_columns(self, result: Result) -> Columns:
        """Of Predictions."""
        return predictions.data_columns(result)

    def new_columns(self, new: NewCases) -> Columns:
        """Under the same headers as `data_columns`."""
        return predictions.new_columns(self.model, new)

    def add_to_predictions(self, page: Page, new: NewCases | None) -> None:
        """Anything that stands beside the table."""

    @property
    def copies_of_cases(self) -> str:
        """A sentence that says so, if cases can be read back from the weights."""
        return ""


class TargetlessView(View, ABC):
    """Of a network that has no target, and so no scores."""

    @abstractmethod
    def verdict(self, result: Result) -> Verdict: ...

    @abstractmethod
    def add_to_summary(self, flow: Flow, result: Result, log_chart: Chart) -> Appendix: ...

    @abstractmethod
    def insights(self, name: str, result: Result) -> Page: ...

    @abstractmethod
    def answer_columns(self, inputs: Sequence[Column]) -> Columns: ...

    def data_columns(self, result: Result) -> Columns:
        study = result.study
        return [
            *predictions.source_columns(study.place.rows, result.roles, case_names(result)),
            *self.answer_columns(study.data.inputs),
        ]

    def new_columns(self, new: NewCases) -> Columns:
        roles = np.full(len(new.place.rows), predictions.NEW, object)
        return [
            *predictions.source_columns(new.place.rows, roles, new.names),
            *self.answer_columns(new.inputs),
        ]
