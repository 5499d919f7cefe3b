"""What holds for every lab."""

import re
from pathlib import Path

import pytest

import neurosheet
from neurosheet.labs import LABS
from neurosheet.labs.lab import Step
from neurosheet.labs.typed import choice_meant, numbers_meant
from tests.books import records, run
from tests.labs.students import SEEDS, handout_of, right_answers, type_answers, variant

pytestmark = pytest.mark.filterwarnings("ignore::neurosheet.NeurosheetWarning")


@pytest.fixture(scope="module", params=[*LABS, "example"])
def name(request, tmp_path_factory):
    """Of each lab; and the path of the manual's example."""
    if request.param in LABS:
        return request.param
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    path = tmp_path_factory.mktemp("own") / "slope.py"
    path.write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    return str(path)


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


def test_every_answer_may_be_typed_loosely(name):
    for question in variant(name, 0).questions:
        for choice in question.choices:
            assert choice_meant(f" {choice.upper()}.", question.choices) == choice
            assert not numbers_meant(choice), "A number is asked as a number."
        if not question.choices:
            plain = f"{question.answer:.6f}"
            loose = [f"about {plain}", f"y = {plain}", plain.replace(".", ",").replace("-", "−")]
            assert all(map(question.fits, loose)), question.text


def test_a_step_names_a_single_change_and_leaves_several_to_its_table(name):
    for step in (item for item in variant(name, 0).items if isinstance(item, Step)):
        named = [f"{label} to {value}" in step.text for label, value in step.changes]
        assert all(named) if len(named) < 2 else not any(named) and "below" in step.text, step.text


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
        # What the student reads is what is typed. Only a wiring has a sheet of its own.
        settings |= step.settings | {k.lower().replace(" ", "_"): v for k, v in step.changes}
        assert neurosheet.train(ann, **settings).fingerprint == result.model.fingerprint, step.text
    type_answers(ann, right_answers(handout))
    own = [] if name in LABS else ["--lab", name]
    marks = tmp_path / "marks.xlsx"
    run("lab", "grade", tmp_path / "out", *course, *own, "--output", marks)
    assert [row["mark"] for row in records(marks, "Answers")] == [1] * len(handout.questions)
