"""A job or a result as plain values, for `--json` and for `Model.report`."""

from collections.abc import Sequence
from typing import Any

from neurosheet.core.findings import Finding
from neurosheet.data.series.lags import delays_by_column, lags_named
from neurosheet.data.series.study import SeriesStudy
from neurosheet.data.study import Study
from neurosheet.kinds import view_of
from neurosheet.model.result import Result
from neurosheet.model.scores import Scores


def check_report(study: Study, findings: Sequence[Finding]) -> dict[str, Any]:
    return {
        "task": study.data.task,
        **_inputs_of(study),
        "targets": [column.name for column in study.data.targets],
        "rows": study.row_counts,
        "checks": [
            {
                "kind": each.kind,
                "message": each.message,
                "cells": list(each.cells),
                "needs_a_look": each.serious,
            }
            for each in findings
        ],
    }


def _inputs_of(study: Study) -> dict[str, Any]:
    """The table's columns. For a series, also the delays of each, and of the targets fed back."""
    if not isinstance(study, SeriesStudy):
        return {"inputs": study.input_names}
    lags = lags_named([column.name for column in study.data.inputs])
    return {"inputs": study.input_names, "delays": delays_by_column(lags)}


def train_report(result: Result) -> dict[str, Any]:
    return {
        **check_report(result.study, result.findings),
        "epochs": result.fitted.history.epochs,
        "stop_reason": result.stop_reason,
        "weights": result.model.weight_count,
        **view_of(result.model).figures(result),
        **{
            role: of_all_targets(result.model.targets, result.scores.get(role, []))
            for role in ("test", "validation", "train")
        },
        **{
            name: of_all_targets(result.model.targets, [each.scores for each in own if len(each)])
            for name, own in (
                ("linear", [each.linear.test for each in result.judgements]),
                ("guessing", [each.guessing for each in result.judgements]),
                ("cross_validated", result.cross_validation),
            )
        },
    }


def of_all_targets(targets: Sequence[str], scores: Sequence[Scores]) -> dict[str, Any] | None:
    """With several targets: the mean of each score, and each target's own under `by_target`."""
    if len(scores) <= 1:
        return dict(scores[0]) if scores else None
    names = dict.fromkeys(name for each in scores for name in each)
    values = {name: [each[name] for each in scores if name in each] for name in names}
    means = {name: sum(own) / len(own) for name, own in values.items()}
    return {**means, "by_target": dict(zip(targets, scores, strict=True))}
