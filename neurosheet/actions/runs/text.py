"""What `runs` says: plain values for `--json`, and rows and sentences for people."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from neurosheet.actions.messages import short_text
from neurosheet.actions.predict import Predicted
from neurosheet.actions.runs.record import Listed
from neurosheet.actions.runs.restoring import Restored
from neurosheet.core.words import aligned, listing, quoted
from neurosheet.kinds.settings import SETTINGS
from neurosheet.model.run import differing, groups
from neurosheet.sheets.predictions import plain_values

_NOT_COMPARABLE = (
    "Compare scores only within a group: the groups differ in their data, targets or test rows."
)
_ONLY_IN_COMPARISONS = {"Training", "Epochs", "Stop reason", "Data from", "Data", "Weights"}


def plain_runs(listed: Sequence[Listed]) -> list[dict[str, Any]]:
    letters = groups([each.run for each in listed])
    return [
        asdict(each.run)
        | {
            "when": each.run.when and each.run.when.astimezone().isoformat(),
            "workbook": each.workbook,
            "group": letters[each.run.id],
            "kept": each.store is not None,
        }
        for each in listed
    ]


def is_comparable(listed: Sequence[Listed]) -> bool:
    return len(set(groups([each.run for each in listed]).values())) <= 1


def list_text(listed: Sequence[Listed]) -> str:
    """A run a row, under a row of headers."""
    labels, facts = differing([each.run for each in listed]), _facts(listed)
    facts["Settings that differ"] = [
        "; ".join(
            f"{label} = {value}" for label, value in each.run.settings.items() if label in labels
        )
        for each in listed
    ]
    left_out = _ONLY_IN_COMPARISONS | ({"Workbook"} if len(set(facts["Workbook"])) == 1 else set())
    columns = ([header, *cells] for header, cells in facts.items() if header not in left_out)
    return _table(columns, listed)


def comparison_text(listed: Sequence[Listed]) -> str:
    """A run a column. Of the settings, only those that differ."""
    runs = [each.run for each in listed]
    defaults = {setting.label: str(setting.default) for setting in SETTINGS}
    settings = {
        label: [run.settings.get(label, defaults.get(label, "")) for run in runs]
        for label in differing(runs)
    }
    facts = _facts(listed)
    facts["Epochs run"] = facts.pop("Epochs")
    rows = [[label, *cells] for label, cells in ({"Run": facts["Run"]} | settings | facts).items()]
    return _table(zip(*rows, strict=True), listed)


def _table(columns: Iterable[Sequence[str]], listed: Sequence[Listed]) -> str:
    return "\n".join(aligned(columns) + ([] if is_comparable(listed) else ["", _NOT_COMPARABLE]))


def _facts(listed: Sequence[Listed]) -> dict[str, list[str]]:
    runs = [each.run for each in listed]
    letters = groups(runs)
    return {
        "Run": [str(run.number) for run in runs],
        "ID": [run.id for run in runs],
        "Workbook": [each.workbook for each in listed],
        "When": [f"{run.when:%Y-%m-%d %H:%M}" if run.when else "" for run in runs],
        "Kept": ["yes" if each.store else "no" for each in listed],
        "Group": [letters[run.id] for run in runs],
        "Score": [run.score for run in runs],
        "Training": [_figure(run.training) for run in runs],
        "Validation": [_figure(run.validation) for run in runs],
        "Test": [_figure(run.test) for run in runs],
        "Epochs": ["" if run.epochs is None else f"{run.epochs:,}" for run in runs],
        "Stop reason": [run.stop_reason for run in runs],
        "Data from": [run.data_from for run in runs],
        "Data": [run.data_fingerprint for run in runs],
        "Weights": [run.weights_fingerprint for run in runs],
    }


def _figure(score: float | None) -> str:
    return "" if score is None else f"{score:.4g}"


def restored_text(restored: Restored) -> str:
    run = restored.run
    what = "weights and settings" if restored.has_weights else "settings"
    lines = [f"The {what} of run {run.number} are back."]
    lines += [f"  {label}: {new} (was {old})" for label, (old, new) in restored.changes.items()]
    if restored.new_sheets:
        lines.append(
            f"Added {listing(map(quoted, restored.new_sheets))}. Your own sheets are as they were."
        )
    if restored.doubts:
        lines += [*restored.doubts, "So training again may give other weights."]
    elif not restored.has_weights:
        lines.append("The data are unchanged, so training again gives the same weights.")
    return "\n".join(lines)


def predicted_cases(predicted: Predicted) -> list[dict[str, object]]:
    columns = {str(each.header): plain_values(each) for each in predicted.columns}
    rows = zip(*columns.values(), strict=True)
    return [{h: c if c == c else None for h, c in zip(columns, row, strict=True)} for row in rows]


def predicted_table(predicted: Predicted) -> str:
    columns = (
        [str(each.header), *map(short_text, plain_values(each))] for each in predicted.columns
    )
    return "\n".join(aligned(columns))


def deleted_text(each: Listed) -> str:
    places = [f"the Runs sheet of {each.workbook}"] * each.is_on_sheet
    places += [f"the store {each.store.name}"] if each.store else []
    rest = (
        "" if each.store else " If a store keeps it too, name that with --store, and give its ID."
    )
    return f"Deleted run {each.run.number} ({each.run.id}) from {listing(places)}.{rest}"
