"""Lab: the delta rule learns the costs of links from the lengths of routes."""

from collections.abc import Sequence

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Cell
from neurosheet.labs.lab import Handout, Lab, score
from neurosheet.labs.lessons.common import first_neuron
from neurosheet.labs.lessons.route_map import (
    LINKS,
    TOWNS,
    distance_tables,
    map_page,
    routes_from,
    signed_code,
)
from neurosheet.sheets import names

_ROUTES = [route for town in TOWNS for route in routes_from(town) if 3 <= len(route) <= 5]
_ACROSS = [route for route in routes_from("A") if route.endswith("F")]  # never trained on
_EXAMPLES = ("ABD", "DBA", "ACBD")  # the first rows of Data
_RATE = 0.1


def _used(routes: Sequence[str]) -> Floats:
    return np.abs([signed_code(route) for route in routes])


def _rows(routes: Sequence[str], codes: Floats, *more: Floats) -> list[list[Cell]]:
    numbers = np.column_stack([codes, *more]).tolist()
    headers: list[Cell] = ["route", *LINKS, *["length"] * len(more)]
    return [headers, *(["-".join(r), *own] for r, own in zip(routes, numbers, strict=True))]


def _write(lab: Handout, rng: np.random.Generator) -> None:
    costs = rng.uniform(2, 12, len(LINKS)).round(1)
    others = [r for r in _ROUTES if r not in _EXAMPLES and {r[0], r[-1]} != {"A", "F"}]
    routes = [*_EXAMPLES, *map(str, rng.choice(others, 27, replace=False))]
    lengths, across = (_used(routes) @ costs).round(1), np.sort(_used(_ACROSS) @ costs)
    lab.require(across[1] - across[0] > 0.25)  # One route is clearly the shortest.
    lab.table(_rows(routes, np.array([signed_code(route) for route in routes]), lengths))
    lab.table(_rows(routes, _used(routes), lengths), "Unsigned")
    lab.table(_rows(_ACROSS, _used(_ACROSS)), names.PREDICT)
    lab.pages.append(map_page)
    lab.configure(
        network="adaline",
        inputs=", ".join(LINKS),
        targets="length",
        bias="no",
        scaling="none",
        test_share=0,
        learning_rate=_RATE,
        batch_size=1,
        epochs=100,
    )
    _by_hand(lab, lengths[0])
    _signed(lab, lengths[0])
    _unsigned(lab, costs)


def _by_hand(lab: Handout, length: float) -> None:
    lab.step(
        "Look at the sketch on Map, then at Data. Each row is a route through a generated map, "
        "with its length. Follow the first three on the sketch, and see how they are coded: 1 "
        "along a link's arrow, −1 against it, and 0 for a link that is not used."
    )
    weight = _RATE * length
    lab.ask(
        f"All weights start at 0, and the rate is {_RATE}. By hand, apply the delta rule once, "
        "to the first route, A-B-D. What is the weight of AB now?",
        weight,
        "The output is 0, so the error is the whole length. The input of AB is 1.",
        0.01,
        [(-weight, "The error is target − output."), (length, "Multiply by the rate.")],
    )
    lab.ask(
        "BD has changed in the same way. With these weights, what is the output for the second "
        "route, D-B-A?",
        -2 * weight,
        "Multiply each input of that row by its weight, and add up.",
        0.01,
        [(2 * weight, "Mind the signs of that row's inputs.")],
    )


def _signed(lab: Handout, length: float) -> None:
    result = lab.train(
        "Train, with Config as it is. It will do badly. Leave Summary's advice aside, and find the "
        "cause: on Predictions, compare Actual length with Predicted length. "
        "Its rows 2 and 3 are the same road, there and back."
    )
    there = float(result.answers[0][0])
    lab.require(score(result, "train", "rmse") > 5 and abs(there) > 0.5)
    lab.ask(
        "What is the Predicted length in row 3, the route D-B-A?",
        -there,
        "Find 3 in the column Row of Predictions, and keep the sign.",
        0.05,
        [(there, "That is row 2, the way there."), (length, "That is the actual length.")],
    )
    lab.choose(
        "The two lengths are equal, yet their predictions are opposite. Why can no weights at all "
        "make the signed sum a length?",
        "links against the arrow are subtracted",
        ("too few epochs", "the lengths are noisy"),
        "Write out the neuron's sum for A-B-D and for D-B-A.",
    )


def _unsigned(lab: Handout, costs: Floats) -> None:
    result = lab.train(
        "A link costs the same both ways, so its input should be 1 both ways. The sheet Unsigned "
        "has the same routes, coded so. On Config, set Data sheet to Unsigned, and train. The "
        "errors vanish, and each weight is now the cost of its link.",
        data_sheet="Unsigned",
    )
    weights = first_neuron(result)[1:]
    lab.require(np.abs(weights - costs).max() < 0.002)
    lab.ask(
        "On Weights, under Layer 1: what does the link CD cost?",
        weights[LINKS.index("CD")],
        "Data sheet must be Unsigned. The weight stands under the header CD.",
        0.05,
    )
    lab.step(
        f"The sheet Predict lists all {len(_ACROSS)} routes from A to F. The neuron was taught "
        "none of them. Its answers are at the foot of Predictions, with the Role new; Row is the "
        "route's row on Predict."
    )
    predicted = _used(_ACROSS) @ weights
    lab.ask(
        "How long is the shortest route from A to F?",
        predicted.min(),
        "Take the lowest Predicted length among the rows whose Role is new.",
        0.05,
    )
    lab.ask(
        "Trace that route on the sketch. What is the number of its row on Predict?",
        int(predicted.argmin()) + 2,
        "Read the column Row, beside the lowest prediction.",
    )
    _matrix_method(lab, distance_tables(weights.tolist()))


def _matrix_method(lab: Handout, tables: list[Floats]) -> None:
    a, b, c, d, e = map(TOWNS.index, "ABCDE")
    lab.step(
        "Now check the neuron's choice without listing any routes. On Map, type the nine weights "
        "in the yellow cells. The four tables below them carry out the matrix method."
    )
    lab.ask(
        "By hand first: what is the shortest distance from A to D by at most 2 links? Check it "
        "in the second table.",
        tables[1][a, d],
        "In the first table, add A to k and k to D for each town k, and take the least sum.",
        0.05,
        [(max(tables[0][a, k] + tables[0][k, d] for k in (b, c)), "Take the lesser sum.")],
    )
    lab.choose(
        "In the last table, how does the distance from A to F compare with the neuron's shortest "
        "route?",
        "the same",
        ("shorter", "longer"),
        "Check the nine costs that you typed, then read row A, column F.",
    )
    lab.ask(
        "The method gives every pair of towns at once. How far is it from B to E?",
        tables[-1][b, e],
        "Read row B, column E of the last table.",
        0.05,
    )


LAB = Lab(
    "routes",
    "The delta rule: learning a map from its routes",
    "To see a neuron work out what each link of a map costs from the lengths of whole routes, "
    "and that it can do so only if the inputs are coded to suit the question.",
    [
        "A linear neuron, or ADALINE, multiplies each input by a weight and adds up. The delta "
        "rule teaches it one case at a time: new weight = weight + rate × (target − output) × "
        "input. An input of 0 had no part in the error, so its weight stays as it is.",
        "Here there is one input for each link, and no bias. The target is a route's length. The "
        "classic coding marks a link 1 along its direction and −1 against it. That tells exactly "
        "which way a route goes. But a sum of such terms is like a gain in height, which you "
        "lose again on the way back. Is a length like that?",
        "The matrix method finds shortest routes from known costs. Start with a table of the "
        "direct links. Make a new table whose entry for i to j is the least of (i to k) + (k to "
        "j), over all towns k. Each round doubles the number of links that a route may have.",
    ],
    _write,
    minutes=45,
)
