"""Lab: one neuron, and the activation functions with their derivatives."""

from dataclasses import replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Axis, Chart, Formula, Page, Series
from neurosheet.labs.lab import Handout, Lab
from neurosheet.labs.lessons.common import TYPE_HERE, first_neuron, sigmoid
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn
from neurosheet.sheets.insights.layout import COLORS

_FOUR_DECIMALS = replace(style.NUMBER, number_format="0.0000")
# For each activation: its value and its derivative, as formulas of {z} and of its own value {a}.
_CURVES = {
    "sigmoid": ("1/(1+EXP(-{z}))", "{a}*(1-{a})"),
    "tanh": ("TANH({z})", "1-{a}^2"),
    "relu": ("MAX({z},0)", "IF({z}>0,1,0)"),
    "linear": ("{z}", "1"),
}


def _curves(z: Floats) -> dict[str, tuple[Floats, Floats]]:
    a = sigmoid(z)
    return {
        "sigmoid": (a, a * (1 - a)),
        "tanh": (np.tanh(z), 1 - np.tanh(z) ** 2),
        "relu": (np.maximum(z, 0), (z > 0) * 1.0),
        "linear": (z, np.ones_like(z)),
    }


def _neuron_page() -> Page:
    """It starts at w = 1 and b = 0, where the curves are the activations themselves."""
    flow = Flow("Neuron", [12] * 10)
    flow.title("A neuron with one input: z = w·x + b")
    flow.text("Type a weight and a bias in the yellow cells, and the charts follow.", style.NOTE)
    flow.cells(["Weight w", 1], [style.TEXT, TYPE_HERE])
    flow.cells(["Bias b", 0], [style.TEXT, TYPE_HERE])
    flow.skip()
    places, x = flow.room_for_charts(2), np.arange(-20, 21) / 4
    rows = range(flow.row + 2, flow.row + 2 + len(x))
    sums = [Formula(f"$B$3*A{row}+$B$4", z) for row, z in zip(rows, x.tolist(), strict=True)]
    columns = [TableColumn("x", x), TableColumn("z", sums, _FOUR_DECIMALS)]
    for part, header in enumerate(("{}", "derivative of {}")):
        for letter, (name, values) in zip("CDEF", _curves(x).items(), strict=True):
            cells = [
                Formula(_CURVES[name][part].format(z=f"B{row}", a=f"{letter}{row}"), value)
                for row, value in zip(rows, values[part].tolist(), strict=True)
            ]
            columns.append(TableColumn(header.format(name), cells, _FOUR_DECIMALS))
    across, _, *areas = flow.table(columns)
    for n, (title, axis) in enumerate(
        (("Output", Axis("f(z)", -1.5, 2)), ("Derivative", Axis("f′(z)", 0, 1.2)))
    ):
        lines = zip(_CURVES, areas[4 * n :], COLORS, strict=False)
        series = [Series(name, across, area, color, "line") for name, area, color in lines]
        flow.put(Chart(title, 0, 0, Axis("x", -5, 5), axis, series), places[n])
    return flow.page


def _write(lab: Handout, rng: np.random.Generator) -> None:
    w, b = round(rng.uniform(1.2, 2.8), 1), round(rng.uniform(0.6, 2.6) * rng.choice([-1, 1]), 1)
    x = int(rng.integers(1, 5)) / 4
    secret_w, secret_b = -rng.uniform(0.6, 2), rng.uniform(-2, 2)
    inputs = np.arange(-3, 3.1, 0.5)
    outputs = sigmoid(secret_w * inputs + secret_b)
    lab.table([["x", "output"], *zip(inputs.tolist(), outputs.round(4).tolist(), strict=True)])
    lab.pages.append(_neuron_page)
    lab.configure(
        hidden_layers="none",
        activations="sigmoid",
        scaling="none",
        method="levenberg-marquardt",
        epochs=50,
    )
    _activations(lab)
    _by_hand(lab, w, b, x)
    _learning(lab, secret_w, secret_b)


def _activations(lab: Handout) -> None:
    lab.step(
        "Open the sheet Neuron. With w = 1 and b = 0, the charts show four activation functions "
        "and their derivatives. The numbers are in the table below them."
    )
    lab.ask("What is the largest derivative that the sigmoid has?", 0.25, "Look at z = 0.", 0.005)
    lab.choose(
        "Which function has a derivative of 0 for every negative z?",
        "relu",
        ("sigmoid", "tanh", "linear"),
        "Follow each line on the left half of the chart of derivatives.",
    )


def _by_hand(lab: Handout, w: float, b: float, x: float) -> None:
    z = w * x + b
    a = float(sigmoid(z))
    lab.step(
        f"Take a sigmoid neuron with w = {w} and b = {b}, and the input x = {x}. Work by "
        "hand first. Then type w and b on Neuron, and check in the table."
    )
    lab.ask("What is the weighted sum z?", z, "z = w·x + b.", 0.005, [(w * x, "Add the bias.")])
    lab.ask(
        "What is the output a?",
        a,
        "a = 1 / (1 + exp(−z)).",
        0.001,
        [(1 - a, "The exponent is −z, not z.")],
    )
    lab.ask(
        "What is the derivative f′(z) there?",
        a * (1 - a),
        "For the sigmoid it is a·(1 − a).",
        0.001,
    )
    lab.step(
        "On Neuron, try other biases, and watch the curves slide. Then try other weights, a "
        "negative one too, and watch them steepen and turn round."
    )
    lab.ask(
        f"With w = {w} and b = {b}, at which x is the sigmoid's output exactly 0.5?",
        -b / w,
        "The output is 0.5 where z = 0.",
        0.01,
        [(b / w, "Mind the sign as b moves to the other side.")],
    )
    saturated = float(sigmoid(20 * 2 + b))
    lab.ask(
        "Set w to 20. What is the sigmoid's derivative at x = 2? It tells how fast the neuron "
        "could still learn from that input.",
        saturated * (1 - saturated),
        "Far from z = 0 the curve is flat: the neuron is saturated.",
        0.001,
    )


def _learning(lab: Handout, secret_w: float, secret_b: float) -> None:
    result = lab.train(
        "Data holds the outputs of a sigmoid neuron whose weight and bias are secret. Guess them "
        "first: try values on Neuron until its column sigmoid is close to Data's column output. "
        "Then let the neuron learn them. Train, with Config as it is, and open the new sheet "
        "Weights: the neuron is under Layer 1."
    )
    found_b, found_w = first_neuron(result)
    lab.require(abs(found_w - secret_w) + abs(found_b - secret_b) < 0.01)
    lab.ask(
        "What weight did it find for x?",
        found_w,
        "It stands under the header x.",
        0.01,
        [(found_b, "That is the bias.")],
    )
    lab.ask("And what bias?", found_b, "It stands under the header Bias.", 0.01)


LAB = Lab(
    "neuron",
    "One neuron: weight, bias and activation",
    "To work out a neuron's output by hand, and to see what its weight, its bias and its "
    "activation function each do.",
    [
        "A neuron multiplies each input x by a weight w, and adds a bias b. That is its weighted "
        "sum, z = w·x + b. Its output is a = f(z), where f is its activation function.",
        "The sigmoid, 1 / (1 + exp(−z)), runs from 0 to 1, and tanh from −1 to 1. Relu is z where "
        "z is positive, and else 0. Linear is z itself. The derivative f′(z) says how much the "
        "output moves when z does: it is the slope of the curve. For the sigmoid it is a·(1 − a). "
        "A network learns by following these derivatives, so where one is near 0, learning all "
        "but stops.",
    ],
    _write,
    minutes=30,
)
