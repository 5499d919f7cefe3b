"""Lab: wiring a network by hand, and freezing weights."""

from collections.abc import Sequence

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Cell
from neurosheet.labs.lab import Handout, Lab, score
from neurosheet.labs.lessons.common import first_neuron
from neurosheet.model.result import Result

_SKIP = "IW{2,2}"
_SHAPE = ("IW{1,1}", "b{1}", "LW{2,1}", _SKIP)  # every weight but the output's bias
_NOISE = 0.1
_FEW = 6
_WITHIN = 0.003  # of an RMSE


def _wiring(values: dict[str, float], frozen: Sequence[str] = ()) -> dict[str, object]:
    """Speed is connected once its weight has a value."""
    return {
        "inputs": [["valve"], ["speed"]],
        "layers": [{"size": 1, "activation": "tanh"}, {"size": 1, "activation": "linear"}],
        "inputConnect": [[1, 0], [0, int(_SKIP in values)]],
        "layerConnect": [[0, 0], [1, 0]],
        "values": values,
        "frozen": frozen,
    }


def _readings(
    pump: Floats, valve: Floats, training: int, rng: np.random.Generator
) -> list[list[Cell]]:
    steepness, middle, height, slope, level = pump
    valve, speed = valve.round(2), rng.uniform(1, 3, len(valve)).round(2)
    flow = height * np.tanh(steepness * (valve - middle)) + slope * speed + level
    flow = (flow + rng.normal(0, _NOISE, len(valve))).round(2)
    uses = ["train"] * training + ["test"] * (len(valve) - training)
    rows = zip(valve.tolist(), speed.tolist(), flow.tolist(), uses, strict=True)
    return [["valve", "speed", "flow", "use"], *map(list, rows)]


def _write(lab: Handout, rng: np.random.Generator) -> None:
    pump = rng.uniform((1.1, 1.7, 1.5, 1.2, 2), (1.8, 2.3, 3, 2, 4))
    lab.table(_readings(pump, rng.uniform(0, 4, 90), 60, rng))
    # The second pump was measured only with its valve partly shut, but is tested all over.
    valve = np.concatenate([rng.uniform(0.8, 1.8, _FEW), rng.uniform(0, 4, 30)])
    second = pump + np.array([0, 0, 0, 0, rng.uniform(0.8, 2)])
    lab.table(_readings(second, valve, _FEW, rng), "Second pump")
    starts = rng.uniform((0.6, -1.9, 1.2, 4), (0.9, -1.3, 2.5, 7)).round(1).tolist()
    values = dict(zip((*_SHAPE[:3], "b{2}"), starts, strict=True))
    lab.configure(
        network="custom",
        wiring=_wiring(values),
        inputs="valve, speed",
        targets="flow",
        split="use",
        scaling="none",
        method="levenberg-marquardt",
        epochs=60,
        weight_decay=0,
        committee=1,
    )
    _by_hand(lab, starts, rng)
    values = values | {_SKIP: round(pump[3] * rng.uniform(0.45, 0.6), 1)}
    _connecting(lab, values)
    _transferring(lab, values)


def _by_hand(lab: Handout, starts: list[float], rng: np.random.Generator) -> None:
    lab.step(
        "Data has generated readings of a pump: how far its valve is open, its speed, and the flow "
        "that results. The last column says which rows are kept for testing. Open Wiring, and draw "
        "on paper the network that it describes, with an arrow for each 1 in inputConnect and "
        "layerConnect. Add the biases, and the starting values from the foot of Wiring."
    )
    (w1, b1, w2, b2), valve = starts, int(rng.integers(6, 9)) / 2
    lab.ask(
        f"With those starting values, what flow does it give for valve = {valve:g} and speed = 2? "
        "A spreadsheet has the function TANH.",
        w2 * np.tanh(w1 * valve + b1) + b2,
        "Layer 1 gives tanh(IW{1,1}·valve + b{1}). Layer 2 multiplies that by LW{2,1}, and adds "
        "b{2}.",
        0.01,
        [
            (w2 * (w1 * valve + b1) + b2, "Layer 1 passes its sum through tanh."),
            (w2 * np.tanh(w1 * valve + b1), "Add the bias of Layer 2."),
        ],
    )


def _connecting(lab: Handout, values: dict[str, float]) -> None:
    blind = lab.train("Train, with Config and Wiring as they are.")
    lab.ask_score("On Summary, under Scores: what is the RMSE on the test rows?", "rmse", _WITHIN)
    lab.choose(
        "The flow is measured to about 0.1, so this is poor. What would help most?",
        "a path from speed",
        ("more epochs", "more neurons in Layer 1"),
        "On your drawing, follow each input to the output.",
    )
    frozen = lab.train(
        f"The pump's handbook says that flow rises by {values[_SKIP]} for each unit of speed. "
        "Build that in. On Wiring, in the table inputConnect, type 1 in the row Layer 2 under "
        f"Input 2. In the first empty row of the table Weights, at the foot of Wiring, type {_SKIP}"
        f", then no under Learn, and {values[_SKIP]} under Values. Train. The top of Insights "
        "says what is frozen.",
        wiring=_wiring(values, [_SKIP]),
    )
    lab.ask(
        "How many weights and biases does training now change?",
        4,
        "Count the arrows and biases on your drawing, and leave out what is frozen.",
        slips=[(5, "One of the five is frozen."), (2, "The biases learn too.")],
    )
    lab.ask_score("What is the RMSE on the test rows now?", "rmse", _WITHIN)
    free = lab.train(
        f"Is the handbook right? On Wiring, set Learn to yes for {_SKIP}, and train.",
        wiring=_wiring(values),
    )
    lab.require(_rmse(blind) > 1.3 * _rmse(frozen) > 2.6 * _rmse(free))
    lab.ask(
        "On the sheet Weights (not Wiring), under Layer 2: what is the weight of speed?",
        first_neuron(free, layer=2)[2],
        "It stands under the header speed, in the table of Layer 2.",
        0.01,
        [(values[_SKIP], "That is the handbook's. Set Learn to yes, train, and read Weights.")],
    )
    lab.ask_score("With that weight free, what is the RMSE on the test rows?", "rmse", _WITHIN)


def _transferring(lab: Handout, values: dict[str, float]) -> None:
    old = _level(lab.results[-1])
    kept = lab.train(
        "First write down the Bias of Layer 2, from Weights. The sheet Second pump has generated "
        "readings of a pump of the same make, whose meter reads too high by a constant. It has "
        f"only {_FEW} rows to train on, so keep what the first pump taught. At the foot of Wiring, "
        "set Learn to no for all but b{2}. Make the changes below too, and train. (If you go "
        "wrong, undo all these changes, and train on Data again first.)",
        wiring=_wiring(values, _SHAPE),
        data_sheet="Second pump",
        start_from="weights",
    )
    lab.ask(
        "On Weights, only the Bias of Layer 2 has changed. By how much has it risen? That is the "
        "error of the meter.",
        _level(kept) - old,
        "Take the bias that you wrote down from the new one. Start from must be weights.",
        0.02,
        [(_level(kept), "That is the new bias. Take the old one from it.")],
    )
    lab.ask_score(
        "What is the RMSE on the test rows? Write down the one for Training too.", "rmse", _WITHIN
    )
    fresh = lab.train(
        f"Now learn everything from those {_FEW} rows alone. On Wiring, set Learn to yes in every "
        "row. On Config, set Start from to random, which goes back to the Values on Wiring. Train.",
        wiring=_wiring(values),
        start_from="random",
    )
    lab.require(_rmse(fresh) > 1.5 * _rmse(kept) and _rmse(kept) < 2 * _NOISE)
    lab.require(_rmse(fresh, "train") < _rmse(kept, "train") - 0.002)
    lab.choose(
        "Compared with the frozen network, how is its RMSE on the training and the test rows?",
        "better on train but worse on test",
        ("better on both", "worse on both"),
        f"A lower RMSE is better. Five free weights can follow the noise in {_FEW} rows.",
    )


def _level(result: Result) -> float:
    return float(first_neuron(result, layer=2)[0])


def _rmse(result: Result, role: str = "test") -> float:
    return score(result, role, "rmse")


LAB = Lab(
    "wiring",
    "Wiring a network by hand, and freezing weights",
    "To build what you know into a network's connections and weights, and to see when freezing "
    "a weight helps and when it harms.",
    [
        "A network need not be a plain chain of layers. If you know how a thing works, you can "
        "wire the network to match. A pump's flow levels off as its valve opens, which suits a "
        "tanh neuron. But it rises steadily with speed, so speed can skip that neuron and go "
        "straight to the output. An input with no path to the output can have no effect.",
        "The sheet Wiring holds the connections. In its grids, a 1 says that what is on top feeds "
        "the layer on the left. Weights are named by where they go, then where they come from: "
        "IW{1,1} leads into layer 1 from input 1, and LW{2,1} into layer 2 from layer 1. b{2} is "
        "the bias of layer 2.",
        "A frozen weight takes part in every answer, but training leaves it alone. Fewer free "
        "weights need fewer rows, so a trained network can be fitted to a similar task by "
        "freezing most of it. This is called transfer learning. The price is that a wrong frozen "
        "value stays wrong. The RMSE (root mean squared error) is the size of a typical miss.",
    ],
    _write,
    minutes=45,
)
