"""Lab: conflicting cases, overfitting, and how accuracy grows with the number of cases."""

import numpy as np

from neurosheet.core.cells import Cell
from neurosheet.labs.lab import Handout, Lab, score
from neurosheet.model.result import Result

_TRAINING, _TEST, _VALIDATION = 80, 200, 100
_USES = ["train"] * _TRAINING + ["test"] * _TEST + ["validation"] * _VALIDATION
_READINGS = ("temperature", "pulse", "age", "height")
_MIDDLES, _REACHES = (37.5, 90, 55, 170), (2.5, 35, 35, 20)


def _patients(rng: np.random.Generator, conflicts: int) -> list[list[Cell]]:
    """Both a low and a high temperature are bad. Age and height tell nothing."""
    x = rng.uniform(-1, 1, (len(_USES), len(_READINGS)))
    is_ill = 1.6 * x[:, 0] ** 2 + 0.3 * x[:, 1] + rng.normal(0, 0.12, len(x)) > 0.45
    first, second = rng.choice(_TRAINING, (2, conflicts), replace=False)
    x[second], is_ill[second] = x[first], ~is_ill[first]
    readings = (_MIDDLES + x * _REACHES).tolist()
    return [
        [round(temperature, 1), *map(round, rest), use, "yes" if ill else "no"]
        for (temperature, *rest), use, ill in zip(readings, _USES, is_ill, strict=True)
    ]


def _write(lab: Handout, rng: np.random.Generator) -> None:
    conflicts = int(rng.integers(2, 7))
    rows = _patients(rng, conflicts)
    lab.require(len({tuple(row[:4]) for row in rows}) == len(rows) - conflicts)
    table: list[list[Cell]] = [[*_READINGS, "use", "ill"], *rows]
    lab.table(table[:-_VALIDATION])
    lab.table(table, "More")
    lab.configure(
        inputs=", ".join(_READINGS),
        targets="ill",
        split="use",
        hidden_layers="10",
        activations="sigmoid",
        method="adam",
        learning_rate=0.1,
        batch_size="all",
        epochs=400,
        log_every=10,
    )
    long = _conflicts(lab, conflicts)
    _overfitting(lab, long)
    _training_size(lab)


def _conflicts(lab: Handout, conflicts: int) -> Result:
    result = lab.train(
        "Data holds generated patients: none is real, and none of this is medical advice. The "
        f"column “use” marks {_TRAINING} to learn from, and {_TEST} to test on. The answer is in "
        "the column “ill”. Train, with Config as it is. Then open Checks, and look up on Data "
        "two rows that it says conflict."
    )
    lab.ask(
        "How many pairs of patients have the same readings, but different answers?",
        conflicts,
        "Checks lists each pair on a line of its own.",
        slips=[(2 * conflicts, "That is the number of patients. Count the pairs.")],
    )
    lab.ask(
        f"All those pairs are among the {_TRAINING} training patients. What is the highest "
        f"accuracy, in percent, that any network could reach on these {_TRAINING}? "
        "(The figure on Checks is for all the patients.)",
        100 * (1 - conflicts / _TRAINING),
        "The same readings get the same answer. How many of a pair must then be wrong?",
        0.1,
        [
            (100 * (1 - 2 * conflicts / _TRAINING), "One patient of each pair can be right."),
            (100 * (1 - conflicts / (_TRAINING + _TEST)), "Count only the training patients."),
        ],
        is_percent=True,
    )
    return result


def _overfitting(lab: Handout, long: Result) -> None:
    lab.step(
        "On Summary, under Scores, see how near the row Training has come to that limit. Then see "
        "how the network does on patients that it never saw."
    )
    lab.require(score(long, "train", "accuracy") > score(long, "test", "accuracy"))
    lab.ask_score(
        "On Summary, what is the Accuracy in the row Test? Note its Log loss too.", "accuracy", 1
    )
    stopped = lab.train(
        f"The sheet “More” has the same patients, and {_VALIDATION} others, marked validation. "
        "They are watched during training, but not learned from. Make the changes below, and "
        "train. It stops by itself: the chart on Log shows why.",
        data_sheet="More",
        epochs=1000,
    )
    watched = [each.validation_error or 0 for each in stopped.fitted.history.log]
    lab.require(stopped.stop_reason == "validation" and watched[-1] > 1.05 * min(watched))
    lab.ask(
        "The training error goes on falling, but the validation error turns up. What is the "
        "lowest number in Log's column Validation error?",
        min(watched),
        "Find the bottom of the orange line, then that epoch in the table.",
        0.002,
        [(watched[-1], "That is the last. Look higher up for the lowest.")],
    )
    lab.require(score(stopped, "test", "log_loss") < 0.95 * score(long, "test", "log_loss"))
    lab.ask_score(
        "The weights from the bottom of that line were kept. On Summary, what is the Log loss in "
        "the row Test now?",
        "log_loss",
        0.005,
    )
    lab.choose(
        "Compare that with your note. For new patients, which network gives the better "
        "probabilities?",
        "the one that stopped early",
        ("the one that trained longer",),
        "A lower Log loss is better.",
    )


def _training_size(lab: Handout) -> None:
    result = lab.train(
        "Would more patients help? Deal them afresh: make the changes below, and train. Then "
        "find the learning curve, far down on Insights. Each point is a network that learned from "
        "only so many rows.",
        split="random",
        test_share=0.5,
        validation_share=0,
        epochs=60,
        learning_curve="sigmoid, linear",
    )
    sigmoid, linear = (result.learning_curve[name] for name in ("sigmoid", "linear"))
    lab.require(sigmoid[-1][2] > max(sigmoid[0][2] + 0.05, linear[-1][2] + 0.12))
    lab.require(max(accuracy for _, _, accuracy in linear) < 0.75)
    for name, (_, rows, accuracy) in (("sigmoid", sigmoid[0]), ("linear", linear[-1])):
        lab.ask(
            f"In the table under that chart: what test accuracy has {name} with {rows} rows?",
            100 * accuracy,
            f"It is in the table under the learning curve on Insights, in the column {name}.",
            1,
            is_percent=True,
        )
    lab.choose(
        "Higher up on Insights is the chart “ill by temperature”. Which patients does the sigmoid "
        "network take to be ill?",
        "the cold and the hot",
        ("the cold", "the hot"),
        "See where the probability of yes is high.",
    )
    lab.choose(
        "So what would lift the linear network to the accuracy of the sigmoid one?",
        "neither",
        ("more patients", "more linear neurons"),
        "Can one straight cut put both ends of the temperatures on the same side?",
    )


LAB = Lab(
    "patients",
    "Patients: conflicts, overfitting and training size",
    "To meet three things that limit a diagnosis: cases that contradict each other, learning the "
    "cases too well, and having too few of them.",
    [
        "Two cases conflict when their inputs are the same and their answers differ. A record may "
        "be wrong, or what tells them apart was never measured. No network can get both right.",
        "A network that trains for long learns the accidents of its own cases. It gets better on "
        "those, and worse on new ones: it overfits. So it is judged on test cases that it never "
        "saw. Accuracy is the share that it gets right. Log loss, where lower is better, also "
        "punishes it for being sure and wrong. One cure is to set some validation cases aside, "
        "and keep the weights that did best on them.",
        "A learning curve shows the test accuracy against the number of training cases. More "
        "cases help only if the network can take the shape of the truth. Sigmoid neurons can "
        "bend. Linear ones cannot: a sum of weighted sums is just another weighted sum, which "
        "parts the cases by one straight cut.",
    ],
    _write,
    minutes=45,
)
