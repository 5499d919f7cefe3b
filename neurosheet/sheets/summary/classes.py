"""What the share of right answers hides: that a guess does as well, or that a class is missed."""

from neurosheet.core.words import count, listing, quoted
from neurosheet.data.encoding import label_text
from neurosheet.model.class_scores import by_class, positive_class, roc
from neurosheet.model.result import Result
from neurosheet.model.scorecard import Scorecard

_TELLING_CASES = 3  # Fewer may all be missed by chance.


def does_no_better_than_guessing(result: Result) -> bool:
    """For a lone target of classes, by the count of right answers on the test rows."""
    if not _has_tested_classes(result):
        return False
    (judgement,) = result.judgements
    return judgement.model.test.headline <= judgement.guessing.headline


def behind_the_accuracy(result: Result) -> list[str]:
    """Sentences to follow the test score."""
    if not _has_tested_classes(result):
        return []
    (judgement,), (target,) = result.judgements, result.model.encoding.targets
    names, sentences = [quoted(label_text(level)) for level in target.levels], []
    if does_no_better_than_guessing(result):
        commonest = names[judgement.guessing.answer[0].argmax()]
        sentences.append(f"That is no better than always answering {commonest}.")
    if len(names) != 2:
        scores = by_class(judgement.model.test.actual, judgement.model.test.answer)
        missed = [
            name
            for name, n, found in zip(names, scores.cases, scores.recall, strict=True)
            if n >= _TELLING_CASES and not found
        ]
        return sentences + [f"It finds no case of {listing(missed, 'or', most=4)}."] * bool(missed)
    test, positive = judgement.model.test, positive_class(target, result.actual[0])
    is_positive, is_called = test.actual == positive, test.answer.argmax(axis=1) == positive
    cases, found = int(is_positive.sum()), int((is_called & is_positive).sum())
    if not cases:
        return [*sentences, f"No test row is {names[positive]}."]
    alarms = count(int(is_called.sum()) - found, "false alarm")
    sentences.append(
        f"It finds {found:,} of {count(cases, 'case')} of {names[positive]}, with {alarms}."
    )
    if found < cases / 2 and test.has_probabilities and not judgement.has_no_signal:
        sentences.append("Go by its probabilities: a lower threshold than 50% would find more.")
    return sentences


def area_under_roc(scorecard: Scorecard | None) -> float | None:
    """For two classes. It is the same whichever counts as positive."""
    if not scorecard or not scorecard.has_probabilities:
        return None
    curve = roc(scorecard.actual == 1, scorecard.answer[:, 1])
    return curve.auc if curve else None


def _has_tested_classes(result: Result) -> bool:
    targets = result.model.encoding.targets
    return len(targets) == 1 and targets[0].is_category and bool(result.study.is_test.any())
