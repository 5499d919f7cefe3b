"""Lab: one step of backpropagation by hand."""

from dataclasses import dataclass

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.labs.lab import Handout, Lab
from neurosheet.labs.lessons.common import first_neuron, sigmoid

_RATE, _MOMENTUM = 0.1, 0.5
_WITHIN = 0.001


@dataclass(frozen=True)
class _Pass:
    """One case through a 2-2-1 network. In each row of weights, the bias comes first."""

    hidden: Floats
    output: Floats
    x: Floats
    t: float

    @property
    def z(self) -> Floats:
        return np.asarray(self.hidden @ np.append(1, self.x))

    @property
    def a(self) -> Floats:
        return sigmoid(self.z)

    @property
    def miss(self) -> float:
        return float(self.output @ np.append(1, self.a) - self.t)

    @property
    def deltas(self) -> Floats:
        return 2 * self.miss * self.output[1:] * self.a * (1 - self.a)

    def after_step(self, rate: float) -> "_Pass":
        hidden = self.hidden - rate * np.outer(self.deltas, np.append(1, self.x))
        output = self.output - rate * 2 * self.miss * np.append(1, self.a)
        return _Pass(hidden, output, self.x, self.t)


def _write(lab: Handout, rng: np.random.Generator) -> None:
    def signed(low: float, high: float, *shape: int) -> Floats:
        return np.asarray(rng.uniform(low, high, shape) * rng.choice([-1, 1], shape)).round(1)

    hidden, output = signed(0.2, 0.9, 2, 3), signed(0.5, 1.4, 3)
    inputs = signed(1.2, 2, 2, 2)
    answers = [_Pass(hidden, output, x, 0).miss for x in inputs]
    targets = (answers + signed(0.8, 1.9, 2)).round(1).tolist()
    shown, own = (_Pass(hidden, output, x, t) for x, t in zip(inputs, targets, strict=True))
    # Each number must be large enough for a slip to show, and the two cases must differ.
    lab.require(abs(own.deltas[0]) > 0.1 and abs(own.z[0]) > 0.2)
    lab.require((inputs[0] != inputs[1]).all() and targets[0] != targets[1])
    lab.table(
        [["x1", "x2", "t"], *([*x, t] for x, t in zip(inputs.tolist(), targets, strict=True))]
    )
    layer = {"activation": "sigmoid", "initializer": "given", "size": 2}
    lab.configure(
        network="custom",
        wiring={
            "layers": [layer, layer | {"activation": "linear", "size": 1}],
            "values": {
                "IW{1,1}": hidden[:, 1:].tolist(),
                "b{1}": hidden[:, :1].tolist(),
                "LW{2,1}": [output[1:].tolist()],
                "b{2}": output[0].item(),
            },
        },
        task="regression",
        scaling="none",
        test_share=0,
        learning_rate=_RATE,
        epochs=1,
        trace="yes",
    )
    trained = lab.train(
        "Train, with Config as it is, and open Trace. It works one step on the first case of Data "
        "(row 2), from the weights on Wiring. Read it through: it is your worked example."
    )
    _by_hand(lab, own)
    _beyond_trace(lab, shown, own, first_neuron(trained, layer=2)[1])
    lab.require(not any(q.fits(slip.value) for q in lab.questions for slip in q.slips))


def _by_hand(lab: Handout, case: _Pass) -> None:
    (x1, x2), (a, _), (delta, _) = case.x, case.a, case.deltas
    (b, v, v2), miss, w = case.output, case.miss, case.hidden[0, 1]
    neurons = " ".join(
        f"Neuron 1.{n} has b1.{n} = {bias}, w[x1→1.{n}] = {w1} and w[x2→1.{n}] = {w2}."
        for n, (bias, w1, w2) in enumerate(case.hidden.tolist(), 1)
    )
    lab.step(
        f"Now do the same on paper for the second case: x1 = {x1}, x2 = {x2} and t = {case.t}. "
        f"Start from the same weights, and keep five decimals. {neurons} The output neuron has "
        f"b2.1 = {b}, w[1.1→2.1] = {v} and w[1.2→2.1] = {v2}. First go forward."
    )
    slips = [(1 - a, "The exponent is −z, not z."), (case.z[0], "That is z. Apply the sigmoid.")]
    lab.ask(
        "What is a1.1, the output of neuron 1.1?", a, "Find z1.1, bias and all.", _WITHIN, slips
    )
    y = miss + case.t
    slips = [(float(sigmoid(y)), "The output neuron is linear."), (y - b, "Add the bias.")]
    lab.ask("What is the network's output, a2.1?", y, "You need a1.2 as well.", _WITHIN, slips)

    lab.step(f"Go backward, and then move the weights, with the learning rate η = {_RATE}.")
    slips = [(miss, "The derivative of a square has a 2."), (-2 * miss, "It is a − t, not t − a.")]
    lab.ask("What is δ2.1?", 2 * miss, "It is 2·(a2.1 − t), since f′ is 1.", 2 * _WITHIN, slips)
    moved = case.after_step(_RATE)
    slips = [
        (2 * miss * v, "That is what comes back. Multiply it by the sigmoid's slope."),
        (delta / v, "δ2.1 comes back through the weight w[1.1→2.1]."),
        (delta / v * moved.output[1], "Use the old w[1.1→2.1]. No weight moves until the end."),
    ]
    lab.ask("What is δ1.1?", delta, "It is w[1.1→2.1]·δ2.1·a1.1·(1 − a1.1).", _WITHIN, slips)
    for name, old, new, signal in (
        ("w[1.1→2.1]", v, moved.output[1], a),
        ("w[x1→1.1]", w, moved.hidden[0, 1], x1),
    ):
        slips = [
            (2 * old - new, "A weight moves against its gradient: subtract."),
            (old + (new - old) / signal, "The gradient is δ times the signal on this weight."),
        ]
        lab.ask(f"What is the new {name}?", new, "It is w − η·δ·signal.", _WITHIN / 2, slips)

    lab.step(
        "Check your work: type the second case into the yellow cells of Trace, and find the first "
        "line at which you differ. Leave that case there. Then try other rates in the cell for η."
    )
    lab.require(moved.miss**2 < 0.5 * miss**2 and case.after_step(2).miss ** 2 > 2 * miss**2)
    hint = "Compare new E with E, at the foot of Trace. The gradient holds only nearby."
    lab.choose(
        "With η = 2, what does the step do to the error?",
        "it grows",
        ("it falls", "it stays the same"),
        hint,
    )


def _beyond_trace(lab: Handout, shown: _Pass, own: _Pass, trained: float) -> None:
    """Trace shows none of these answers, so it cannot stand in for understanding."""
    v, a, miss = own.output[1], own.a[0], own.miss
    gradient, other = 2 * miss * a, 2 * shown.miss * shown.a[0]
    lab.step(
        "No cell of Trace holds the remaining answers, though it can supply their parts. All are "
        f"about w[1.1→2.1], starting from {v}, and about the second case, with η = {_RATE}."
    )
    rise = (miss + 0.1 * a) ** 2 - miss**2
    lab.ask(
        "A gradient is a slope. Raise this one weight by 0.1, and find E again. What is the change "
        "in E, divided by 0.1? It should come near ∂E/∂w[1.1→2.1]. Then put the weight back.",
        rise / 0.1,
        "Take (E with the raised weight − E with the old one) / 0.1.",
        2 * _WITHIN,
        [(rise, "Divide by 0.1."), (gradient, "That is the exact gradient, not the estimate.")],
    )
    lab.require(a > 0.3)  # or the estimate could not be told from the exact gradient
    lab.ask(
        "Many books define E = ½·(t − a)². What is their ∂E/∂w[1.1→2.1]?",
        gradient / 2,
        "Halve E, and every slope of E is halved.",
        _WITHIN,
        [(-gradient / 2, "(t − a)² is the same as (a − t)², so the sign stays.")],
    )
    lab.ask(
        f"Suppose that the step before this one had changed the weight by +0.2. With a momentum of "
        f"{_MOMENTUM}, by how much does this step change it? A fall is negative.",
        _MOMENTUM * 0.2 - _RATE * gradient,
        "The change is momentum·(the previous change) − η·gradient.",
        _WITHIN,
        [(v + _MOMENTUM * 0.2 - _RATE * gradient, "That is the new weight. Give the change.")],
    )
    lab.require(abs(gradient + other) > 0.2 and abs(gradient - other) > 0.2)
    lab.ask(
        "Training took both cases in one batch, and so used the mean of their gradients. What is "
        "this mean, for ∂E/∂w[1.1→2.1]? Check: the old weight, less η times your answer, must be "
        "the first weight after Bias under Layer 2 on Weights.",
        (v - trained) / _RATE,
        "Find the gradient for each case, both from the starting weights.",
        _WITHIN,
        [(gradient + other, "That is the sum. Take the mean."), (trained, "That is the weight.")],
    )


LAB = Lab(
    "backprop",
    "One step of backpropagation by hand",
    "To carry one case forward through a network and its error back, to move the weights, and to "
    "see that learning is no more than this, repeated.",
    [
        "The network has the inputs x1 and x2, two sigmoid neurons 1.1 and 1.2, and a linear "
        "output neuron 2.1. w[x1→1.2] is the weight from x1 to neuron 1.2, and b1.2 is its bias.",
        "Forward: each neuron has a sum, z = b + Σ w·signal, and an output a. For a sigmoid, "
        "a = 1 / (1 + exp(−z)); for a linear one, a = z. With the target t, the error is "
        "E = (a2.1 − t)².",
        "Backward: a neuron's delta, δ = ∂E/∂z, says how fast E grows with its sum. At the output, "
        "δ2.1 = 2·(a2.1 − t). By the chain rule, a hidden neuron gets that delta back through the "
        "weight between the two, times the slope of its own sigmoid: "
        "δ1.1 = w[1.1→2.1]·δ2.1·a1.1·(1 − a1.1).",
        "The step: a weight's gradient, ∂E/∂w, is the delta where it ends times the signal that it "
        "carries. Once all the deltas are known, each weight changes by −η·∂E/∂w, where η is the "
        "learning rate. With momentum m, the change also has m times the previous change added.",
    ],
    _write,
    minutes=50,
)
