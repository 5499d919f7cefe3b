"""Lab: logic gates, and the limit of a single neuron."""

import numpy as np

from neurosheet.labs.lab import Handout, Lab, score
from neurosheet.labs.lessons.common import first_neuron

_BITS = ((0, 0), (0, 1), (1, 0), (1, 1))
_GATES = {"AND": (0, 0, 0, 1), "OR": (0, 1, 1, 1), "XOR": (0, 1, 1, 0), "SAME": (1, 0, 0, 1)}


def _write(lab: Handout, rng: np.random.Generator) -> None:
    # Each wire has its own two voltages, for off and for on.
    off, on = rng.uniform(0.1, 0.9, 2).round(2).tolist(), rng.uniform(1.5, 3.3, 2).round(2).tolist()
    cases = [[(off, on)[bit][wire] for wire, bit in enumerate(bits)] for bits in _BITS]
    lab.table(
        [["x1", "x2", *_GATES], *([*x, *t] for x, *t in zip(cases, *_GATES.values(), strict=True))]
    )
    lab.configure(
        network="perceptron",
        inputs="x1, x2",
        targets="AND",
        scaling="none",
        epochs=100,
        log_every=1,
        seed=int(rng.integers(1, 10_000)),
    )
    _one_neuron(lab, on)
    _exclusive_or(lab)
    _hidden_layer(lab)


def _one_neuron(lab: Handout, on: list[float]) -> None:
    lab.step(
        "Look at Data. Two wires, x1 and x2, each carry a low voltage (off) or a high one (on). "
        "AND is 1 when both are on, OR when at least one is, XOR when just one is, and SAME when "
        "they are alike. Sketch the four cases on paper, with x1 across and x2 up, once for each "
        "of the four gates. Mark the cases whose answer is 1, and try to part them from the rest "
        "with a line."
    )
    lab.ask(
        "A neuron has the weights w1 = w2 = 1. Which is the lowest bias b with which it still "
        "says 1 when both wires are on?",
        -sum(on),
        "It says 1 when x1 + x2 + b is 0 or more. Put in the two high voltages.",
        0.005,
        [(sum(on), "That is the threshold. The bias is added, so it has the other sign.")],
    )
    for gate, text, changes in (
        ("AND", "Train, with Config as it is: one perceptron learns AND.", {}),
        ("OR", "On Config, set Targets to OR, and train.", {"targets": "OR"}),
    ):
        result = lab.train(text, **changes)
        lab.require(result.fitted.history.kept.error == 0)
        bias, w1, w2 = first_neuron(result)
        lab.require(abs(w2) > 0.2)
        lab.ask(
            f"On Weights, under Layer 1: what weight has x1 in the neuron for {gate}?",
            w1,
            f"Targets must be {gate}. The weight stands under the header x1, after Bias.",
            0.005,
        )
    lab.ask(
        "The OR neuron's boundary is the line w1·x1 + w2·x2 + b = 0. At what x2 does it cross "
        "x1 = 0? Add the line to your sketch.",
        -bias / w2,
        "With x1 = 0, what is left is w2·x2 + b = 0.",
        0.01,
        [(bias / w2, "Mind the sign as b moves to the other side.")],
    )


def _exclusive_or(lab: Handout) -> None:
    result = lab.train("Set Targets to XOR, and train. Look at the chart on Log.", targets="XOR")
    right = 4 * score(result, "train", "accuracy")
    lab.require(right < 4)
    lab.ask(
        "On Predictions, how many of the four cases does the perceptron get right?",
        right,
        "Count the rows that have yes under Right.",
        out_of=4,
    )
    lab.choose(
        "Why does it not get all four, for XOR or for SAME?",
        "no line parts them",
        ("too few epochs", "the rate is too low"),
        "Look at your sketch.",
    )


def _hidden_layer(lab: Handout) -> None:
    lab.step(
        "Two neurons can draw two lines. On paper, let one compute OR and another AND, and feed "
        "both to a third with the weights 1 (from OR) and w (from AND), and the bias −0.5."
    )
    lab.ask(
        "Several whole numbers w make the third neuron compute XOR. Which is the nearest to 0?",
        -1,
        "When both wires are on, OR and AND both say 1, and the sum must fall below 0.",
    )
    result = lab.train(
        "Now let a network find its own lines. Two would do, but with so few it often gets stuck, "
        "so give it one hidden layer of four neurons. Make the changes below, and train.",
        network="multilayer",
        scaling="min-max",
        epochs=300,
        hidden_layers="4",
        activations="tanh",
        learning_rate=1,
    )
    lab.require(score(result, "train", "accuracy") == 1)
    errors = [reading.error for reading in result.fitted.history.log]
    lab.require(errors[-1] < 0.05)
    lab.ask(
        "On Log, which is the first epoch with an error below 0.1?",
        next(n for n, error in enumerate(errors, start=1) if error < 0.1),
        "Check each setting of this step, then read down the column Error.",
        1,
    )
    result = lab.train(
        "Set Targets to SAME, which is called equivalence, and train.", targets="SAME"
    )
    lab.require(score(result, "train", "accuracy") == 1)
    lab.ask(
        "How many of the four cases does the network with a hidden layer get right?",
        4,
        "Network must be multilayer, with 4 under Hidden layers.",
        out_of=4,
    )


LAB = Lab(
    "gates",
    "AND, OR, and why one neuron cannot learn XOR",
    "To see that a neuron draws one straight line, that some gates need more than that, and that "
    "a hidden layer provides it.",
    [
        "A perceptron says 1 when w1·x1 + w2·x2 + b is 0 or more, and else 0. The points where "
        "that sum is exactly 0 lie on a straight line, so the neuron says 1 on one side of a line "
        "and 0 on the other. It learns from mistakes: when it should have said 1, it adds the "
        "inputs to its weights, and 1 to its bias. When it should have said 0, it takes them away.",
        "If some line parts the two answers, this rule is sure to find one. If none does, it "
        "goes round in circles for ever. The neurons of a hidden layer each draw a line, and the "
        "output neuron combines their answers.",
    ],
    _write,
    minutes=35,
)
