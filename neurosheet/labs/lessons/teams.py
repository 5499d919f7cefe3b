"""A Hopfield network that forms two teams, worked by hand on a sheet of live formulas."""

from dataclasses import replace
from functools import partial

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.cells import Area
from neurosheet.core.page import Formula, Page, Shading, Style
from neurosheet.core.words import listing
from neurosheet.engine.networks import hopfield
from neurosheet.labs.lab import Handout
from neurosheet.sheets import style
from neurosheet.sheets.flow import Flow, TableColumn

_MEMBERS = "ABCDEFGH"
_CELL = Style(rule=style.RULE, align="center")
_TEAM = replace(_CELL, fill=style.TYPE_HERE)
_EVEN = np.repeat([1.0, -1.0], len(_MEMBERS) // 2)


def add_teams(lab: Handout, rng: np.random.Generator) -> None:
    weights, starts, ends = _puzzle(rng)
    lab.pages.append(partial(_page, weights))
    first, second = (_in_words(start) for start in starts)
    lab.step(
        "The same network can search for a good arrangement. Open Teams. Eight members, A to H, "
        "must form two teams, called 1 and −1. Each member is a neuron, and each weight says how "
        f"well two of them work together. Under Team, {first}."
    )
    terms = weights[0] * starts[0]
    lab.ask(
        "Work out A's sum by hand: multiply each weight in A's row by the team of that column's "
        "member, and add. Check it under Sum.",
        terms.sum(),
        "Those in team 1 count with their weight, and those in team −1 with its opposite.",
        slips=[(weights[0].sum(), "Multiply each weight by that member's team first.")],
    )
    lab.step(
        "Be the network. Go down from A to H, and whenever a member has yes under Wants to move, "
        "change the sign of that member's Team before you look at the next. After H, begin again "
        "at A, until nobody wants to move. Watch Energy fall with each move."
    )
    hint = "Begin from the stated teams. Move one member at a time, and go on down to H before A."
    lab.ask("What is the Energy when nobody wants to move?", ends[0], hint)
    lab.step(f"Begin afresh: {second}. Let the network come to rest in the same way.")
    lab.ask(
        "What is the Energy now? It differs: a resting state is only one that no single move "
        "improves, and need not be the best.",
        ends[1],
        hint,
    )


def _puzzle(rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """Weights; and two starts, a few moves from rest, of which the second ends the lower."""
    while True:
        upper = np.triu(rng.integers(-3, 4, (len(_MEMBERS),) * 2), 1) * 1.0
        weights, starts = upper + upper.T, rng.permuted(np.tile(_EVEN, (30, 1)), axis=1)
        rest = hopfield.recall(weights, starts)
        has_moves = (rest.states != starts).sum(axis=1) >= 2
        has_two_teams = np.abs(rest.states.sum(axis=1)) <= 2
        usable = np.flatnonzero(has_moves & has_two_teams & (starts @ weights[0] != 0))
        if len(set(energies := rest.energies[usable])) > 1:
            pair = usable[[energies.argmax(), energies.argmin()]]
            return weights, starts[pair], rest.energies[pair]


def _in_words(start: Floats) -> str:
    ones = [member for member, team in zip(_MEMBERS, start, strict=True) if team > 0]
    return f"type 1 for {listing(ones)}, and -1 for the other four"


def _page(weights: Floats) -> Page:
    """The teams start blank, so that the sheet holds no answer."""
    flow = Flow("Teams", [10, *[6] * len(_MEMBERS), 10, 10, 16])
    flow.title("Who works well with whom")
    flow.text(
        "Generated weights, from 3 (work very well together) to −3 (very badly). Type 1 or -1 in "
        "each yellow cell. A member's Sum is the pull towards team 1, or towards team −1 if it is "
        "negative. A member wants to move when Sum and Team have opposite signs.",
        style.NOTE,
        8,
    )
    rows = range(flow.row + 2, flow.row + 2 + len(_MEMBERS))
    teams, sums = (f"${letter}${rows[0]}:${letter}${rows[-1]}" for letter in "JK")
    terms = [
        [f"{letter}{row}*$J${other}" for letter, other in zip("BCDEFGHI", rows, strict=True)]
        for row in rows
    ]
    wishes = (
        f'IF(J{n}="","",IF(ABS(J{n})<>1,"type 1 or -1",IF(J{n}*K{n}<0,"yes","no")))' for n in rows
    )
    areas = flow.table(
        [
            TableColumn("Member", list(_MEMBERS), replace(_CELL, bold=True)),
            *(TableColumn(name, own, _CELL) for name, own in zip(_MEMBERS, weights, strict=True)),
            TableColumn("Team", [None] * len(_MEMBERS), _TEAM),
            TableColumn("Sum", [Formula("+".join(each), 0) for each in terms], _CELL),
            TableColumn("Wants to move", [Formula(each, "") for each in wishes], _CELL),
        ]
    )
    table = Area(areas[1].top, 1, areas[1].bottom, len(_MEMBERS))
    flow.page.shadings.append(Shading([table], -3, 3, style.NEGATIVE_TO_POSITIVE))
    flow.skip()
    flow.spread(
        ["Energy = −½ Σ Team × Sum", Formula(f"-SUMPRODUCT({teams},{sums})/2", 0)],
        [Style(bold=True, align="right"), replace(_CELL, bold=True)],
        [len(_MEMBERS) + 2, 1],
    )
    return flow.page
