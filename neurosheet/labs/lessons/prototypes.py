"""Lab: Kohonen's rule and LVQ, for pictures and for the faults of a pump."""

import math

import numpy as np

from neurosheet.core.cells import Cell
from neurosheet.labs.lab import Handout, Lab, Rows, score
from neurosheet.labs.lessons import shapes
from neurosheet.sheets import names

_COPIES = 6
_ONE_TEST_ROW = 1.2  # percentage points: one row may go either way
_VALVE = "stuck valve"
# Pressure in kPa, vibration in mm/s, and rows. A valve sticks open or shut, so it has two clouds.
_CLOUDS = (
    ("healthy", 300, 2.0, 60),
    ("worn bearing", 300, 6.0, 60),
    (_VALVE, 180, 2.0, 30),
    (_VALVE, 420, 2.0, 30),
)


def _write(lab: Handout, rng: np.random.Generator) -> None:
    lab.configure(network="kohonen", picture_size=shapes.SIZE, map_size="2 x 2", epochs=20)
    _by_hand(lab, rng)
    _pictures(lab, rng)
    _faults(lab, rng)


def _by_hand(lab: Handout, rng: np.random.Generator) -> None:
    x, rate = rng.integers(6, 12, 2), int(rng.integers(1, 5)) / 10
    near = x + rng.integers(1, 4, 2) * rng.choice([-1, 1], 2)
    far = x + rng.integers(4, 6, 2) * rng.choice([-1, 1], 2)
    first, second = (tuple(each.tolist()) for each in rng.permutation([near, far]))
    lab.step(
        f"Begin on paper. Two prototypes stand at {first} and {second}. The case x = "
        f"{tuple(x.tolist())} arrives, and the learning rate η is {rate}. Sketch the three points."
    )
    squared, move = np.square(x - near).sum(), rate * (x - near)[0]
    lab.ask(
        "How far is x from the winning prototype?",
        np.sqrt(squared),
        "Square the two differences, add, and take the root. The nearer prototype wins.",
        0.01,
        [(squared, "Take the square root."), (math.dist(x, far), "The nearer one wins.")],
    )
    lab.ask(
        "By Kohonen's rule, what is the winner's first coordinate after this case?",
        near[0] + move,
        "w + η·(x − w), with the first coordinates of the winner and of x.",
        0.005,
        [(near[0] - move, "It moves towards x."), (move, "That is the move. Add it to w.")],
    )
    lab.ask(
        "What would it be under LVQ instead, if the winner's class is not that of x?",
        near[0] - move,
        "Start again from where the winner first stood. A wrong winner is pushed away.",
        0.005,
        [(near[0] + move, "That is for a winner of the right class.")],
    )


def _pictures(lab: Handout, rng: np.random.Generator) -> None:
    kinds = rng.permutation(np.repeat(range(len(shapes.NAMES)), _COPIES))
    clean = shapes.from_drawing(shapes.PICTURES)
    pictures = shapes.damaged(clean[kinds], int(rng.integers(7, 13)), rng)
    own_names = [shapes.NAMES[each] for each in kinds]
    lab.table(shapes.picture_sheet(names.DATA, own_names, pictures, shapes.GENERATED))
    result = lab.train(
        f"Data has {len(kinds)} speckled pictures of four things. Each is a case with 100 inputs. "
        "Train, with Config as it is: four Kohonen units compete for the pictures, and are not "
        "told their names. On Insights, under Hit map and Name, see that each unit wins one thing."
    )
    units = result.model.outputs(pictures).argmax(axis=1)
    lab.require(len(set(units)) == len(set(zip(units, kinds, strict=True))) == len(clean))
    lab.choose(
        "The four prototypes are drawn on Insights, to the right, under As pictures. The higher a "
        "weight, the darker its cell. Compare them with the pictures on Data. What does each show?",
        "one thing with its specks faded",
        ("a copy of one picture", "all four things mixed"),
        "A prototype ends at the mean of the pictures that it wins. What does that do to specks?",
    )
    lab.ask(
        "On Summary, beside Closeness: how far is a picture from its prototype, on average? "
        "Most of that distance is specks.",
        result.fitted.figures["quantization_error"],
        "It is called the quantization error. Network must be kohonen, with Map size at 2 x 2.",
        0.01,
    )
    result = lab.train(
        "Now teach it the names. Make the changes below, and train. Half of the pictures are "
        "kept out of training, to test it with.",
        network="lvq",
        map_size="auto",
        prototypes=1,
        test_share=0.5,
    )
    lab.require(score(result, "test", "accuracy") == 1)
    lab.ask(
        "On Predictions, how many pictures with test under Role have yes under Right?",
        result.study.is_test.sum(),
        "Test share must be 0.5. Leave out the rows with train under Role.",
        slips=[(len(kinds), "Count only the rows with test under Role.")],
    )


def _readings(rng: np.random.Generator) -> Rows:
    pump = rng.uniform(0.8, 1.3, 2)
    rows: list[list[Cell]] = [
        [round(pressure), round(abs(vibration), 1), fault]
        for fault, *centre, count in _CLOUDS
        for pressure, vibration in (rng.normal(centre, (24, 0.7), (count, 2)) * pump).tolist()
    ]
    shuffled = [rows[n] for n in rng.permutation(len(rows))]
    return [["pressure", "vibration", "fault"], *shuffled]


def _faults(lab: Handout, rng: np.random.Generator) -> None:
    lab.table(_readings(rng), "Faults")
    one = lab.train(
        "The sheet Faults has generated readings from pumps: two symptoms, pressure in kPa and "
        "vibration in mm/s, and the fault that was found. Make the changes below, and train. "
        "Each class still has one prototype.",
        data_sheet="Faults",
        picture_size="none",
    )
    lab.ask_score(
        "On Summary, under Scores: what is the accuracy on the test rows?",
        "accuracy",
        _ONE_TEST_ROW,
    )
    lab.choose(
        f"On Insights, look at the chart “Prototypes among the rows”. Why is one prototype "
        f"not enough for {_VALVE}?",
        "its rows form two separate clouds",
        ("it has too few rows", "it trained too briefly"),
        f"Find all the points of {_VALVE}. Which place would be near to them all?",
    )
    two = lab.train("Set Prototypes to 2, and train. Look at that chart again.", prototypes=2)
    lab.ask_score("What is the accuracy on the test rows now?", "accuracy", _ONE_TEST_ROW)
    raw = lab.train(
        "So far, both symptoms were scaled to run from −1 to 1. Set Scaling to none, and train.",
        scaling="none",
    )
    lab.ask_score(
        "What is the accuracy on the test rows without scaling?", "accuracy", _ONE_TEST_ROW
    )
    best, *others = (100 * score(each, "test", "accuracy") for each in (two, one, raw))
    lab.require(best >= max(90, max(others) + 8))
    lab.choose(
        "Without scaling, which symptom has almost no say in which prototype is nearest?",
        "vibration",
        ("pressure",),
        "On Faults, compare how much the numbers differ within each of the two columns.",
    )
    result = lab.train(
        "Last, map the readings without a teacher. Make the changes below, and train. Now a "
        "winner's neighbours learn too, and fault only labels the map. On Insights, in the grid "
        "headed fault, see that like faults have come to lie side by side.",
        network="kohonen",
        map_size="4 x 6",
        targets="fault",
        scaling="min-max",
        prototypes="auto",
        test_share="auto",
    )
    lab.require(result.fitted.figures["topographic_error"] < 0.3)
    lab.ask(
        "On Summary, beside Closeness: how far is a row from its prototype, on average?",
        result.fitted.figures["quantization_error"],
        "Check each setting of this step.",
        0.001,
    )


LAB = Lab(
    "prototypes",
    "Kohonen and LVQ: recognizing pictures and faults",
    "To see prototypes find the groups in data without a teacher, then name pictures and "
    "diagnose faults with one; and to learn two ways in which “nearest” can mislead.",
    [
        "In these networks a neuron's weights w are a typical case, called a prototype. When a "
        "case x arrives, the neurons compete, and the one whose prototype is nearest wins. The "
        "distance is the square root of the sum of the squared differences.",
        "Kohonen's rule needs no teacher. The winner moves a share η of the way to the case: "
        "w ← w + η·(x − w). So each prototype drifts to the middle of a group. In a Kohonen map "
        "the neurons, or units, sit on a grid, and the winner's neighbours within a Radius move "
        "too. Cases that are alike then land near each other on the grid.",
        "LVQ (learning vector quantization) has a teacher. Each prototype belongs to a class, and "
        "a case is given the class of the winner. A winner of the right class moves towards the "
        "case, as before. One of a wrong class moves away: w ← w − η·(x − w).",
    ],
    _write,
    minutes=50,
)
