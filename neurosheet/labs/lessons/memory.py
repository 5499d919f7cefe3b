"""Lab: associative memory, by Hebb's rule and in a Hopfield network."""

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import address
from neurosheet.engine.networks import hebb, hopfield
from neurosheet.labs.lab import Handout, Lab
from neurosheet.labs.lessons import shapes
from neurosheet.labs.lessons.shapes import NAMES, SIDE, damaged, picture_sheet, place_of
from neurosheet.labs.lessons.teams import add_teams
from neurosheet.sheets import names

_PROBES = ("smudged", "half hidden", "negative")
_CROWD = 24
_ROW, _COLUMN = np.divmod(np.arange(SIDE**2), SIDE)
_HALVES = (_ROW < SIDE / 2, _ROW >= SIDE / 2, _COLUMN < SIDE / 2, _COLUMN >= SIDE / 2)


def _write(lab: Handout, rng: np.random.Generator) -> None:
    pictures = _pictures(rng)
    probes = _probes(lab, pictures, rng)
    crowd = np.vstack([pictures, rng.choice([-1.0, 1.0], (_CROWD - len(NAMES), SIDE**2))])
    crowd_names = [*NAMES, *(f"random {n + 1}" for n in range(_CROWD - len(NAMES)))]
    lab.table(picture_sheet(names.DATA, NAMES, pictures, shapes.GENERATED))
    lab.table(picture_sheet(names.PREDICT, _PROBES, probes), names.PREDICT)
    lab.table(picture_sheet("Crowd", crowd_names, crowd, shapes.GENERATED), "Crowd")
    lab.configure(network="hebb", picture_size=shapes.SIZE)
    _storing(lab, pictures, rng)
    _recalling(lab, pictures, probes)
    _overloading(lab)
    add_teams(lab, rng)


def _pictures(rng: np.random.Generator) -> Floats:
    """The four shapes with specks of the student's own, which leave each of them stable."""
    while True:
        pictures = damaged(shapes.from_drawing(shapes.PICTURES), 4, rng)
        if (pictures * (pictures @ hopfield.store(pictures)) > 0).all():
            return pictures


def _probes(lab: Handout, pictures: Floats, rng: np.random.Generator) -> Floats:
    """The first is too smudged for one pass to mend, but not for several."""
    weights, originals = hopfield.store(pictures), pictures[rng.integers(len(NAMES), size=200)]
    smudged = damaged(originals, int(rng.integers(26, 35)), rng)
    sums = smudged @ hebb.store(pictures, pictures, hebb.hebb)
    left = (sums * originals < 0).sum(axis=1)
    is_mended = (hopfield.recall(weights, smudged).states == originals).all(axis=1)
    is_usable = is_mended & (left >= 2) & (left <= 10)
    halves = np.vstack([pictures * side for side in _HALVES])
    is_filled = (hopfield.recall(weights, halves).states == np.tile(pictures, (4, 1))).all(axis=1)
    lab.require(is_usable.any() and is_filled.any())
    negative = -damaged(rng.choice(pictures)[None], 2, rng)[0]
    return np.array([smudged[is_usable][0], rng.choice(halves[is_filled]), negative])


def _storing(lab: Handout, pictures: Floats, rng: np.random.Generator) -> None:
    lab.step(
        "Look at Data. It has four pictures of 10 × 10 cells, with random specks. Each cell is a "
        "neuron: dark is 1, and pale is −1."
    )
    weights = hopfield.store(pictures)
    first, second = rng.choice(np.argwhere(np.triu(weights))).tolist()
    weight = weights[first, second]
    pairs = (
        f"{address('', *place_of(n, first))} and {address('', *place_of(n, second))} in the {name}"
        for n, name in enumerate(NAMES)
    )
    lab.ask(
        f"Take two neurons. They are the cells {'; '.join(pairs)}. By Hebb's rule, what is the "
        "weight between them?",
        weight,
        "In each of the four pictures, count 1 if the two cells are alike and −1 if they differ.",
        slips=[((weight + len(NAMES)) / 2, "Take 1 away for each picture where they differ.")],
    )


def _recalling(lab: Handout, pictures: Floats, probes: Floats) -> None:
    result = lab.train(
        "Predict has three damaged pictures, called probes. Guess what each one was. Then train, "
        "with Config as it is: a hebb network stores the four, and gives each probe one pass. "
        "Predictions draws each probe beside its answer, to the right of the table."
    )
    left = int((result.model.outputs(probes[:1]) != pictures).sum(axis=1).min())
    lab.ask(
        "On Predictions, the answer to the probe smudged is captioned “spurious: … off …”, with "
        "the number of cells that are still wrong. How many?",
        left,
        "Network must be hebb. Read the caption over the picture to the right of Probe: smudged.",
    )
    overlaps = hebb.overlaps(pictures)[np.triu_indices(len(NAMES), 1)]
    lab.ask(
        "Those wrong cells are cross-talk from the other pictures. In the table of overlaps on "
        "Insights, what is the highest overlap of two different pictures?",
        overlaps.max(),
        "Look under “Where cross-talk comes from”, and leave out the diagonal.",
        0.005,
        [(1, "That is a picture with itself. Leave out the diagonal.")],
    )
    model = lab.train(
        "On Config, set Network to hopfield, and train. Now the answer is fed back until nothing "
        "changes. On Predictions, see that smudged and half hidden are mended in full, and that "
        "the chart of their energy only falls.",
        network="hopfield",
    ).model
    assert model.memory
    rest = model.memory.settle(model.members[0].network, probes)
    lab.require((rest.states[2] == -pictures).all(axis=1).any())
    lab.ask(
        "In the table on Predictions, find the row named smudged. What is under Values changed?",
        (rest.states[0] != probes[0]).sum(),
        "Network must be hopfield. The probes have the role new.",
    )
    lab.ask(
        "And what is under Energy, in that row?",
        rest.energies[0],
        "It is the energy of the picture that was recalled, and where the probe's line ends.",
        slips=[(-rest.energies[0], "Keep the minus sign.")],
    )
    lab.choose(
        "Where does the probe negative come to rest? Think why: what happens to the energy when "
        "every neuron changes its sign?",
        "the inverse of one",
        ("a stored picture", "a spurious state"),
        "Read its row under Recalled pattern.",
    )


def _overloading(lab: Handout) -> None:
    result = lab.train(
        f"The sheet Crowd has the same four pictures and {_CROWD - len(NAMES)} random ones, which "
        "is more than 100 neurons can hold. Set Data sheet to Crowd, and train. See on Log how the "
        "error grows as pictures are added, and on Predictions what becomes of the probes.",
        data_sheet="Crowd",
    )
    stable = result.fitted.figures["stable"]
    lab.require(stable <= _CROWD * 2 / 3)
    lab.ask(
        f"At the top of Summary: how many of the {_CROWD} pictures are stable?",
        stable,
        "Data sheet must be Crowd, Network hopfield, and Rule hebb.",
        slips=[(_CROWD - stable, "That is how many are not stable.")],
        out_of=_CROWD,
    )
    result = lab.train(
        "Set Rule to pseudo-inverse, which cancels the cross-talk between stored pictures, and "
        "train. Look at the probes too: in a crowded memory, a bad smudge may still be lost.",
        rule="pseudo-inverse",
    )
    lab.require(result.fitted.figures["stable"] == _CROWD)
    lab.ask("How many are stable now?", _CROWD, "Read the top of Summary again.", out_of=_CROWD)


LAB = Lab(
    "memory",
    "Associative memory: Hebb and Hopfield",
    "To store pictures in weights and get them back from damaged copies, to see a memory "
    "overflow, and to let the same kind of network form teams.",
    [
        "An associative memory is given a part of something, and answers with the whole. Each "
        "neuron is 1 or −1, and is joined to every other. Hebb's rule sets the weight between two "
        "neurons: add 1 for each stored picture in which they are alike, and take away 1 for each "
        "in which they differ.",
        "To recall, each neuron adds up weight × state over the neurons, and takes the sign of "
        "that sum. A hebb network does this once. A Hopfield network goes on, one neuron at a "
        "time, until none changes. Every change lowers the energy, E = −½ Σ state × sum, so it "
        "must come to rest, like a ball in a hollow. A picture is stable if it is such a hollow. "
        "A resting state that is neither a stored picture nor its inverse is called spurious.",
        "All the pictures share the same weights, so each disturbs the others. This is "
        "cross-talk. It grows with their number, and with their overlap: the share of cells in "
        "which two are alike, less the share in which they differ. Hebb's rule holds about 14 "
        "random pictures in 100 neurons, and fewer if they are alike.",
    ],
    _write,
    minutes=50,
)
