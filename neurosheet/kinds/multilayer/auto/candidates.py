"""Which networks `auto` tries. Only the table's shape and the user's settings decide.

Each candidate is good at something else, and the held-out folds say how far to trust each:

    smooth      a small tanh network, fitted closely: the best for formulas and simulations
    plain       a deeper network: inputs that act together
    with ramps  the same on inputs cut into stretches: thresholds, skew, and useless inputs
    steep       in place of plain, and only if all have missed fine detail: spirals, fast waves
"""

from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.setting import Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.scaling import with_ramps
from neurosheet.engine.activations import Activation, Linear, Tanh
from neurosheet.engine.losses import Loss
from neurosheet.engine.methods import ADAM, GRADIENT_DESCENT, LEVENBERG_MARQUARDT, METHODS
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.training import Method
from neurosheet.kinds import common
from neurosheet.kinds.multilayer import design
from neurosheet.kinds.multilayer import settings as s
from neurosheet.kinds.multilayer.auto.deep import Deep, deep_networks
from neurosheet.kinds.multilayer.recipe import (
    STEP_SETTINGS,
    Defaults,
    Recipe,
    choose_recipe,
    objection,
    refuse_unsuited,
)

FOLDS = 5
MOST_WEIGHTS = 30_000  # in all, so that the model stays a thing that a spreadsheet can hold
_NARROWEST = 8
_MOST_SMOOTH_CASES = 3_000  # Its few weights need no more, and each case is costly for it.
_SMOOTH_WEIGHTS, _SMOOTH_EPOCHS = 180, 60
_MOST_RAMPS = 8  # for one column
_MOST_STEEP_INPUTS, _STEEPNESS = 6, 3
_SHARE_WITH_RAMPS = 0.56  # of the weights: its first layer is the larger


@dataclass(frozen=True)
class Candidate:
    name: str
    layout: Layout
    recipe: Recipe
    most_cases: int | None = None  # that a member learns from
    steepness: float = 1.0  # by which the random weights of its first layer are multiplied
    reserve: "Candidate | None" = None  # may take its place, if fine detail has been missed

    def start(self, rng: np.random.Generator, members: int) -> Network:
        network = Network.random(self.layout, rng, members)
        network.matrices[0][:] *= self.steepness
        return network


@dataclass(frozen=True)
class Chooser:
    data: Dataset
    settings: Settings
    plain: Encoding  # with no ramps
    output: Activation
    loss: Loss
    cases: int  # that one member learns from

    def choose(self) -> tuple[Encoding, list[Candidate]]:
        """The candidates, and the encoding that serves them all."""
        settings = self.settings
        if settings.given(s.HIDDEN_LAYERS) == ():
            return self.plain, []
        method = METHODS.get(settings.get(s.METHOD, ""))
        if method is None and settings.given(s.WEIGHT_DECAY) == s.BAYESIAN:
            method = LEVENBERG_MARQUARDT
        if method not in (None, ADAM):
            return self.plain, self._sizes_for(method)
        small = []
        if method is None and common.LEARNING_RATE in settings:  # It may be for either method.
            small = [self._small(GRADIENT_DESCENT, 300)]
        elif method is None and not any(each in settings for each in STEP_SETTINGS):
            small = self._smooth()
        linear = (self.plain.plain_inputs + 1) * self.plain.outputs
        room = (MOST_WEIGHTS - linear) // FOLDS - sum(each.layout.length for each in small)
        encoding, deep = self._deep(room)
        refuse_unsuited(ADAM, deep[0].layout, self.loss, settings)
        return encoding, small + deep

    def _smooth(self) -> list[Candidate]:
        candidate = self._small(LEVENBERG_MARQUARDT, min(self.cases * 0.8, _SMOOTH_WEIGHTS))
        is_cheap = candidate.layout.length <= 350 and self.plain.outputs <= 4
        is_suited = not objection(LEVENBERG_MARQUARDT, candidate.layout, self.loss, self.settings)
        return [replace(candidate, most_cases=_MOST_SMOOTH_CASES)] * (is_cheap and is_suited)

    def _sizes_for(self, method: Method) -> list[Candidate]:
        by_layout = {c.layout: c for c in (self._small(method, weights) for weights in (40, 250))}
        smallest, *others = by_layout.values()
        refuse_unsuited(method, smallest.layout, self.loss, self.settings)
        return [smallest, *(c for c in others if c.layout.length <= method.most_weights)]

    def _small(self, method: Method, weights: float) -> Candidate:
        layout = self._widest(self.plain, 1, Tanh(), weights, range(2, 21))
        bayesian = method is LEVENBERG_MARQUARDT and common.ERROR_GOAL not in self.settings
        defaults = Defaults(steps=_SMOOTH_EPOCHS if bayesian else None, bayesian=bayesian)
        return self._candidate("smooth", layout, method, defaults)

    def _deep(self, room: int) -> tuple[Encoding, list[Candidate]]:
        """The two networks for Adam, with `room` for the weights of one member of each."""
        deep = deep_networks(self.data, self.cases, self.output)
        widths = range(_NARROWEST, 33 if deep.layers > 2 and self.cases <= 2_000 else 49, 4)
        encoding, ramped = self.plain, []
        for ramps in (_MOST_RAMPS, 6, 4, 3) if self._allows_ramps() else ():
            tried, own_room = with_ramps(self.plain, self.data, ramps), room * _SHARE_WITH_RAMPS
            layout = self._widest(tried, deep.layers, deep.activation, own_room, widths)
            if tried.ramps and layout.sizes[1] >= 16:
                encoding, room = tried, room - layout.length
                ramped = [self._candidate("with ramps", layout, ADAM, deep.with_ramps)]
                break
        layout = self._widest(self.plain, deep.layers, deep.activation, room, widths)
        plain = self._candidate("plain", layout, ADAM, deep.plain)
        return encoding, [replace(plain, reserve=self._steep(deep, layout)), *ramped]

    def _steep(self, deep: Deep, plain: Layout) -> Candidate | None:
        """It is no larger than the plain network. Only with few inputs do cases show detail."""
        if self.plain.plain_inputs > _MOST_STEEP_INPUTS or s.ACTIVATIONS in self.settings:
            return None
        widths = range(_NARROWEST, min(plain.sizes[1], 28) + 1, 4)
        layout = self._widest(self.plain, 3, deep.steep_activation, plain.length, widths)
        # Its held-out error rises before it falls, so that must not end the run.
        candidate = self._candidate("steep", layout, ADAM, deep.steep, stops_early=False)
        return replace(candidate, steepness=_STEEPNESS)

    def _allows_ramps(self) -> bool:
        """Ramps would bend a network that the user has asked to be linear."""
        given = self.settings.given(s.ACTIVATIONS)
        is_linear = given is not None and all(isinstance(each, Linear) for each in given)
        return not (is_linear or self.plain.unit_length)

    def _widest(
        self, encoding: Encoding, depth: int, hidden: Activation, weights: float, widths: range
    ) -> Layout:
        """The widest layout that has no more than so many weights, or else the narrowest."""
        depth = s.hidden_layer_count(self.settings) or depth
        layouts = [
            design.chain(encoding, self.settings, [width] * depth, hidden, self.output)
            for width in widths
        ]
        return [layouts[0], *(each for each in layouts if each.length <= weights)][-1]

    def _candidate(
        self,
        name: str,
        layout: Layout,
        method: Method,
        defaults: Defaults,
        stops_early: bool = True,
    ) -> Candidate:
        design.refuse_too_large(layout, self.settings.get(s.COMMITTEE, FOLDS), self.settings)
        is_asked_for = self.data.validation is not None and bool(self.data.validation.any())
        may_stop = stops_early and common.EPOCHS not in self.settings and not defaults.bayesian
        recipe = choose_recipe(
            method, self.cases, self.settings, is_asked_for or may_stop, defaults
        )
        return Candidate(name, layout, recipe)
