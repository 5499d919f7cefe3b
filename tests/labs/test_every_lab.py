"""What holds for every lab."""

import pytest

import neurosheet
from neurosheet.labs import LABS
from neurosheet.labs.lab import Step
from tests.books import records, run
from tests.labs.students import SEEDS, handout_of, right_answers, type_answers, variant

pytestmark = [
    pytest.mark.parametrize("name", LABS),
    pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning"),
]


def test_every_variant_differs_and_shows_the_lesson(name):
    """A handout comes back only once all that its lab requires has been seen to happen."""
    handouts = [variant(name, seed) for seed in SEEDS]
    assert len(
        {str(each.tables["Data"].cells) + str(each.tables["Data"].fills) for each in handouts}
    ) == len(SEEDS)
    assert len({tuple(right_answers(each)) for each in handouts}) == len(SEEDS)
    assert len({len(each.questions) for each in handouts}) == 1 and len(handouts[0].questions) >= 6
    for question in (question for each in handouts for question in each.questions):
        assert question.fits(question.answer) and not question.fits(None)


def test_following_the_steps_in_the_workbook_gives_what_is_marked(name, tmp_path):
    (tmp_path / "class.csv").write_text("student\nAnn\n")
    course = ["--roster", tmp_path / "class.csv", "--key", tmp_path / "course.key"]
    assert run("lab", "make", name, *course, "--output", tmp_path / "out").exit_code == 0
    (ann,) = (tmp_path / "out").iterdir()
    handout, settings = handout_of(tmp_path, name, "Ann"), {}
    steps = [item for item in handout.items if isinstance(item, Step) and item.settings is not None]
    # The first training changes nothing, so it shows that a workbook trains as handed out.
    assert steps[0].settings.items() <= handout.config.items()
    for step, result in zip(steps, handout.results, strict=True):
        settings |= step.settings
        assert neurosheet.train(ann, **settings).fingerprint == result.model.fingerprint, step.text
    type_answers(ann, right_answers(handout))
    run("lab", "grade", tmp_path / "out", *course, "--output", marks := tmp_path / "marks.xlsx")
    assert [(row["student"], row["score"]) for row in records(marks, "Marks")] == [("Ann", 100)]
