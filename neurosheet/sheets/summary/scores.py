"""The tables of scores on Summary."""

from collections.abc import Sequence
from dataclasses import replace

from neurosheet.core.page import Style
from neurosheet.data.encoding import Field
from neurosheet.model.result import Result
from neurosheet.model.scorecard import Scorecard
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.summary.classes import area_under_roc

_MOST_FULL_TABLES = 3
_MOST_TRIED = 5  # four candidates and their average
_RANGE = ("95% range: low", "95% range: high")


def score_tables(flow: Flow, result: Result) -> None:
    targets = result.model.encoding.targets
    if len(targets) > _MOST_FULL_TABLES:
        _one_row_a_target(flow, result)
        return
    for n, target in enumerate(targets):
        flow.heading(f"Scores for {target.name_and_unit}")
        _full_table(flow, _scorecards(result, n), _look(result, n), target)


def tried_table(flow: Flow, result: Result) -> None:
    if not (tried := result.fitted.tried):
        return
    target = result.model.encoding.targets[0]
    measures = list(_measures(target.is_category, _look(result, 0)).items())
    measures = measures[: 2 if result.model.gives_probabilities else 1]
    looks = [style.TEXT, style.WHOLE, *(look for _, (_, look) in measures), style.PERCENT]
    spans = [6 - len(measures), *[1] * (2 + len(measures))]
    headers = ["Model", "Weights", *(header for _, (header, _) in measures), "Share kept"]
    flow.heading(f"What was tried: scores for {target.name} on held-out training rows")
    flow.spread(headers, list(map(style.header_over, looks)), spans)
    for each in tried:
        scores = (each.scores.get(key) for key, _ in measures)
        flow.spread([each.name, each.weights, *scores, each.share], looks, spans, padding=1)
    for _ in range(_MOST_TRIED - len(tried)):  # What follows keeps its place, whatever was tried.
        flow.spread([None], [Style()], [sum(spans)], padding=-12)


def _scorecards(result: Result, n: int) -> dict[str, Scorecard | None]:
    """Every row is always there, so formulas that point at one keep their meaning."""
    judgement, by_role = result.judgements[n], result.by_role
    return {
        "Test": by_role["test"][n],
        "Test, linear model": judgement.linear.test,
        "Test, guessing": judgement.guessing,
        "Cross-validated": result.cross_validation[n] if result.cross_validation else None,
        "Validation": by_role["validation"][n] or judgement.model.held_out,
        "Training": by_role["train"][n],
    }


def _full_table(flow: Flow, rows: dict[str, Scorecard | None], look: Style, target: Field) -> None:
    scorecards = list(rows.values())
    scores = [each.scores if each else {} for each in scorecards]
    headline, *others = (
        TableColumn(header, [each.get(key) for each in scores], own_look)
        for key, (header, own_look) in _measures(target.is_category, look).items()
    )
    if len(target.levels) == 2:
        others.append(TableColumn("AUC", list(map(area_under_roc, scorecards)), style.RATIO))
    flow.table(
        [
            TableColumn("Rows", list(rows), style.TEXT),
            TableColumn("Cases", [len(each) if each else "–" for each in scorecards], style.WHOLE),
            replace(headline, style=replace(look, bold=True)),
            *_range_columns([*scorecards[:4], None, None], look),
            *others,
        ]
    )


def _one_row_a_target(flow: Flow, result: Result) -> None:
    rows = [_scorecards(result, n) for n in range(len(result.model.targets))]
    look = replace(style.NUMBER, number_format="#,##0.000")

    def column(name: str) -> TableColumn:
        own = [each[name] for each in rows]
        return TableColumn(name, [each.headline if each else None for each in own], look)

    flow.heading("Scores: RMSE for a number, the share right for a class")
    flow.table(
        [
            TableColumn("Target", result.model.targets, style.TEXT),
            column("Test"),
            *_range_columns([each["Test"] for each in rows], look),
            *map(column, ("Test, linear model", "Test, guessing", "Cross-validated", "Training")),
        ]
    )


def _range_columns(scorecards: Sequence[Scorecard | None], look: Style) -> list[TableColumn]:
    ranges = [(each.headline_range() if each else None) or (None, None) for each in scorecards]
    grey = replace(look, color=style.GREY)
    return [
        TableColumn(header, [each[n] for each in ranges], grey) for n, header in enumerate(_RANGE)
    ]


def _measures(is_classes: bool, look: Style) -> dict[str, tuple[str, Style]]:
    if is_classes:
        return {"accuracy": ("Accuracy", look), "log_loss": ("Log loss", style.RATIO)}
    return {"rmse": ("RMSE", look), "mae": ("Mean |error|", look), "r2": ("R²", style.RATIO)}


def _look(result: Result, n: int) -> Style:
    is_classes = result.model.encoding.targets[n].is_category
    return style.PERCENT if is_classes else style.number_like(result.actual[n])
