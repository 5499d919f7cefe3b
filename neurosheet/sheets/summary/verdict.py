"""The result in plain words, for Summary and for the command line."""

from dataclasses import dataclass

from neurosheet.core.words import count, figure, listing
from neurosheet.engine.stopping import StopReason
from neurosheet.model.judgement import Judgement
from neurosheet.model.result import Result
from neurosheet.model.scorecard import Scorecard
from neurosheet.sheets import style
from neurosheet.sheets.summary.classes import behind_the_accuracy, does_no_better_than_guessing

_MOST_TARGETS = 3  # More are left to the table of scores.


@dataclass(frozen=True)
class Verdict:
    title: str
    lead: str  # the one thing to know
    is_warning: bool
    details: dict[str, str]  # by label; always the same labels, so cells below keep their place


def verdict(result: Result) -> Verdict:
    model = result.model
    inputs = listing(model.inputs) if len(model.inputs) <= 2 else count(len(model.inputs), "input")
    warnings = _warnings(result)
    return Verdict(
        f"Predicting {targets_in_title(result)} from {inputs}",
        " ".join([*warnings, _how_good(result), *behind_the_accuracy(result)]),
        bool(warnings) or does_no_better_than_guessing(result),
        {
            "How sure": _how_sure(result),
            "Simpler models": _beside_simpler_models(result),
            "Model": result.fitted.description,
            "Training": why_it_stopped(result),
            "Data": about_data(result),
        },
    )


def targets_in_title(result: Result) -> str:
    guessed = " (the last usable column)" * result.study.targets_guessed
    return listing(result.model.targets, most=4) + guessed


def _warnings(result: Result) -> list[str]:
    history = result.fitted.history
    warnings = [
        finding.found
        for kind in ("leak", "no-signal")
        for finding in result.findings
        if finding.kind == kind
    ][:2]
    if result.fitted.has_stalled:
        warnings.append(
            "Training stalled before learning: it fits its rows no better than a guess."
        )
    elif epoch := _epoch_of_overfitting(result):
        warnings.append(
            f"The network has overfitted: after {history.step} {epoch:,}, marked on the chart, "
            f"it grew worse on rows that it did not train on. Lower {history.limit}, or set a "
            "Validation share."
        )
    if not warnings and any(each.has_memorized for each in result.judgements):
        warnings.append(
            "The network has overfitted: it does far better on its training rows than on new ones. "
            + result.fitted.against_overfitting
        )
    return warnings


def _epoch_of_overfitting(result: Result) -> int | None:
    """Where the validation error turned, if the weights that were kept are much worse."""
    history = result.fitted.history
    if (row := history.turning_point) is None or result.fitted.tried:
        return None
    turn = history.log[row]
    return turn.epoch if history.is_much_worse(history.kept, turn) else None


def _for_each(result: Result, texts: list[str]) -> str:
    """What holds for each of the first targets, as one phrase."""
    names = result.model.targets
    if len(names) == 1:
        return texts[0]
    shown = [f"{text} for {name}" for text, name in zip(texts, names, strict=True)][:_MOST_TARGETS]
    return "; ".join(shown) + " (the table has the other targets)" * (len(names) > len(shown))


def _how_good(result: Result) -> str:
    if tests := result.study.row_counts["test"]:
        scores = _for_each(result, _in_words(result, "test"))
        return f"On {count(tests, 'test row')} that it never saw, the model {scores}."
    scores = _for_each(result, _in_words(result, "train"))
    return (
        f"On its training rows, the model {scores}. "
        "Nothing was held out for a test, so this does not tell how it does on new cases."
    )


def _in_words(result: Result, role: str) -> list[str]:
    units = (target.unit for target in result.model.encoding.targets)
    return list(map(_score_in_words, result.by_role[role], units))


def _score_in_words(scorecard: Scorecard, unit: str) -> str:
    if scorecard.is_classes:
        return f"gets {style.percent(scorecard.headline)} right"
    error = f"is typically off by {figure(scorecard.headline)} {unit}".strip() + " (RMSE)"
    if (explained := scorecard.scores.get("r2", 0)) <= 0:
        return error
    share = style.percent(explained) if explained <= 0.999 else "over 99.9%"
    return f"{error} and explains {share} of the variation"


def _score_text(scorecard: Scorecard, value: float) -> str:
    return style.percent(value) if scorecard.is_classes else figure(value)


def _headline(scorecard: Scorecard) -> str:
    value = _score_text(scorecard, scorecard.headline)
    return f"{value} right" if scorecard.is_classes else f"an RMSE of {value}"


def _how_sure(result: Result) -> str:
    tests, sentences = result.by_role["test"], []
    if ranges := [ends for each in tests if (ends := each.headline_range())]:
        texts = [
            f"{'the accuracy' if each.is_classes else 'the RMSE'} is between "
            f"{_score_text(each, low)} and {_score_text(each, high)}"
            for each, (low, high) in zip(tests, ranges, strict=True)
        ]
        sentences.append(f"With 95% confidence, {_for_each(result, texts)}.")
    if result.cross_validation:
        texts = list(map(_headline, result.cross_validation))
        sentences.append(f"Cross-validation over all rows gives {_for_each(result, texts)}.")
    if len(tests) == 1 and (margin := result.model.margin(0)) is not None:
        sentences.append(f"Nine predictions in ten should be within ±{figure(margin)}.")
    sentences = sentences or ["Too few rows were held out to say."]
    if result.cut_short:
        sentences.append(f"You stopped the run before it had finished {listing(result.cut_short)}.")
    if result.failed_lines:
        sentences.append(
            f"The learning curve lacks {listing(result.failed_lines)}, which could not be trained "
            "with these settings and rows."
        )
    return " ".join(sentences)


def _beside_simpler_models(result: Result) -> str:
    if not result.study.is_test.any():
        return "With no test rows, it was not compared with guessing or with a linear model."
    names, model = result.model.targets, result.model
    is_linear = all(len(member.network.layout.layers) == 1 for member in model.members)
    return " ".join(
        f"{name}: " * (len(names) > 1) + _comparison(judgement, is_linear)
        for name, judgement in list(zip(names, result.judgements, strict=True))[:_MOST_TARGETS]
    )


def _comparison(judgement: Judgement, is_linear: bool) -> str:
    guess = "the commonest class" if judgement.guessing.is_classes else "the mean"
    guessing = f"Guessing {guess} gets {_headline(judgement.guessing)}."
    if is_linear:
        return f"The model is itself a linear model. {guessing}"
    if not judgement.is_linear_finished:
        return f"You stopped the run before a linear model was fitted to compare. {guessing}"
    outcome = {
        "better": "does better than a linear model, which gets {}.",
        "level": "does no better than a linear model, as far as the test can tell: that gets {}.",
        "worse": "does no better than a linear model, and in fact worse: that gets {}.",
    }[judgement.against_linear]
    ours, theirs = judgement.model.test, judgement.linear.test
    # The comparison is of probabilities, which may disagree with the count of right answers.
    count_agrees = {
        "better": ours.headline > theirs.headline,
        "level": True,
        "worse": ours.headline < theirs.headline,
    }[judgement.against_linear]
    opening = "The network"
    if ours.is_classes and not count_agrees:
        opening = "Judged by its probabilities, the network"
    return f"{opening} {outcome.format(_headline(theirs))} {guessing}"


def why_it_stopped(result: Result) -> str:
    history = result.fitted.history
    stopped = f"It stopped after {count(history.epochs, history.step)}:"
    reason = {
        StopReason.EPOCHS: f"It ran all {count(history.epochs, history.step)}.",
        StopReason.ERROR_GOAL: f"{stopped} it had reached the Error goal.",
        StopReason.TOLERANCE: f"{stopped} the change in the error fell below Tolerance.",
        StopReason.VALIDATION: f"{stopped} the validation error had stopped improving.",
        StopReason.CONVERGED: f"{stopped} no step could lower the error further.",
        StopReason.SOLVED: "It was solved directly, with no need for epochs.",
        StopReason.INTERRUPTED: f"{stopped} you interrupted it, and this is the work so far.",
    }[history.reason]
    if result.fitted.tried and len(result.model.members) > 1:
        reason = reason.replace("It ", "The longest training ", 1)
    if history.kept.epoch != history.epochs:
        which = "" if result.fitted.tried else f", those of {history.step} {history.kept.epoch:,},"
        reason += f" The best weights{which} were kept."
    if result.fitted.has_stalled:
        return f"{reason} It stalled before learning. {result.fitted.advice}"
    return reason


def about_data(result: Result) -> str:
    uses = {
        "train": "to train",
        "validation": "to validate",
        "test": "to test",
        "dropped": "dropped",
    }
    parts = [f"{n:,} {use}" for role, use in uses.items() if (n := (result.roles == role).sum())]
    rows = f"{count(len(result.roles), 'row')}: {listing(parts)}."
    if not result.findings:
        return f"{rows} The checks found nothing amiss."
    serious = sum(finding.serious for finding in result.findings)
    look = f", of which {count(serious, 'needs', 'need')} a look" * bool(serious)
    return f"{rows} Checks lists {count(len(result.findings), 'finding')}{look}."
