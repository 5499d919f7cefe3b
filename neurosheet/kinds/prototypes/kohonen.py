"""Kohonen's self-organizing map, and winner-takes-all learning."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding, Field, Signal
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import SCALING, SEED
from neurosheet.data.targetless import Purpose
from neurosheet.engine.cases import Cases
from neurosheet.engine.history import History, longest_history
from neurosheet.engine.network import Network
from neurosheet.engine.networks import kohonen
from neurosheet.engine.networks.competition import (
    QuantizationError,
    prototypes_of,
    scattered_cases,
)
from neurosheet.engine.networks.kohonen import LAST_RADIUS, Shape
from neurosheet.engine.threads import one_thread
from neurosheet.engine.training import Observer
from neurosheet.kinds import common
from neurosheet.kinds.kind import Kind
from neurosheet.kinds.prototypes.kohonen_view import KohonenView
from neurosheet.kinds.prototypes.pace import (
    Pace,
    Usual,
    choose_pace,
    competitive_layer,
)
from neurosheet.kinds.prototypes.settings import (
    FINAL_RADIUS,
    KOHONEN_SETTINGS,
    MAP_SIZE,
    RADIUS,
    clashes,
)
from neurosheet.kinds.prototypes.sizing import refuse_too_many, room_for
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Member, Model

NAME = "kohonen"
_MEASURE = "the quantization error: the mean distance from a row to its unit, in scaled inputs."
_ENOUGH_FOR_A_SHARE = 5_000  # cases


@dataclass(frozen=True)
class KohonenPlan:
    data: Dataset
    settings: Settings
    encoding: Encoding
    start: Model | None
    shape: Shape
    radius: float
    final_radius: float
    pace: Pace
    findings: Sequence[Finding]

    def fit(self, observer: Observer) -> Fitted:
        x = self.encoding.encode_inputs(self.data.inputs)
        rng = holding_out.random_stream(self.settings[SEED], holding_out.WEIGHTS)
        with one_thread():  # Prototypes meet the cases in small chunks.
            if self.start is not None:
                w = prototypes_of(self.start.members[0].network)
            elif self.radius > LAST_RADIUS:
                w = kohonen.flat_map(x, self.shape)
            else:
                w = scattered_cases(x, math.prod(self.shape), rng, observer.wants_stop)
            network, cases = competitive_layer(w), Cases.of(x, x[:, :0])
            objective = QuantizationError(network)
            rule = kohonen.kohonen_rule(self.shape, self.radius, self.final_radius)
            history = self.pace.train(rule, objective, cases, rng, observer)
            sample = cases.sample(_ENOUGH_FOR_A_SHARE).inputs[0, :, 1:]
            topographic = kohonen.topographic_error(prototypes_of(network), sample, self.shape)
            return self._fitted(network, history, float(objective.error(cases)[0]), topographic)

    def largest_outcome(self) -> Fitted:
        w = np.zeros((math.prod(self.shape), self.encoding.plain_inputs))
        return self._fitted(competitive_layer(w), longest_history(self.pace.rules), 1, 0)

    def _fitted(
        self, network: Network, history: History, quantization: float, topographic: float
    ) -> Fitted:
        rows, columns = self.shape
        what = f"A self-organizing map of {rows} × {columns} units"
        if not self.radius:
            what = f"A winner-takes-all layer of {rows * columns} units"
        model = replace(self.start or Model(NAME, self.encoding, ()), members=(Member(network),))
        return Fitted(
            model,
            replace(history, measure=_MEASURE),
            f"{what}, trained by Kohonen's rule {self.pace.manner}.",
            {
                MAP_SIZE: f"{rows} x {columns}",
                RADIUS: self.radius,
                FINAL_RADIUS: self.final_radius,
                **self.pace.in_force(),
            },
            np.zeros(len(self.data), bool),
            "Raise Epochs or Map size, or lower Final radius.",
            figures={"quantization_error": quantization, "topographic_error": topographic},
        )


def plan(data: Dataset, settings: Settings, start: Model | None) -> KohonenPlan:
    final = settings.get(FINAL_RADIUS, LAST_RADIUS)
    if start is None:
        encoding, findings = fit_encoding(data, settings[SCALING], None, (0, 1)), []
        shape = settings.get(MAP_SIZE, _usual_shape(len(data)))
        refuse_too_many(math.prod(shape), room_for(encoding.plain_inputs), MAP_SIZE, settings)
        encoding = replace(encoding, targets=(_units(math.prod(shape)),))
        radius = settings.get(RADIUS, max(max(shape) / 4, 1, final))
    else:
        encoding, shape = start.encoding, _stored_shape(start, settings)
        findings = common.scaling_is_kept(settings)
        radius = settings.get(RADIUS, final)  # A wide one would undo what it has learned.
    if final > radius:
        findings += settings.no_effect(FINAL_RADIUS, "Radius is smaller, and never grows")
    pace = _pace(settings, len(data), radius)
    return KohonenPlan(
        data, settings, encoding, start, shape, radius, min(final, radius), pace, findings
    )


def _pace(settings: Settings, cases: int, radius: float) -> Pace:
    if not radius:
        return choose_pace(
            settings, cases, Usual(steps=100, rate_for_one_case=0.5, rate_for_a_batch=1)
        )
    # With all the cases in each step, the units soon lock. A part of them keeps the map moving.
    size = min(math.ceil(cases / 4), 2_000)
    # A larger batch is less noisy, so fewer steps come as close.
    steps = round(np.interp(size, (250, 500, 2_000), (400, 200, 100)))
    usual = Usual(steps, rate_for_one_case=1, rate_for_a_batch=1, batch_size=size, fewest_epochs=2)
    return choose_pace(settings, cases, usual)


def _usual_shape(cases: int) -> Shape:
    """About 5√cases units (Vesanto's rule), but no more than there are cases, or than 10 × 10."""
    side = min(round(math.sqrt(5 * math.sqrt(cases))), math.isqrt(cases), 10)
    return side, max(side, 2)


def _stored_shape(start: Model, settings: Settings) -> Shape:
    """Weights holds the units but not their grid, so only a square or a single row is assumed."""
    units = start.members[0].network.layout.layers[0].size
    rows = max(n for n in range(1, math.isqrt(units) + 1) if units % n == 0)
    if MAP_SIZE not in settings and rows not in (1, units // rows):
        raise settings.error(
            MAP_SIZE,
            f"The Weights sheet has {units:,} units, but does not say how they are laid out. "
            f"Enter the Map size with which they were trained, such as {rows} x {units // rows}.",
        )
    shape = settings.get(MAP_SIZE, (rows, units // rows))
    if math.prod(shape) != units:
        raise settings.error(
            MAP_SIZE,
            f"Map size gives {math.prod(shape):,} units, but the Weights sheet has {units:,}. "
            "Make them agree, or set Start from to random.",
        )
    return shape


def _units(count: int) -> Field:
    """What a map answers with stands in for a target."""
    signals = tuple(Signal(0.0, 1.0, 0.0, level) for level in range(count))
    return Field("Unit", "category", signals, tuple(float(n + 1) for n in range(count)))


KOHONEN = Kind(
    NAME, KOHONEN_SETTINGS, plan, KohonenView, lambda _: Purpose.GROUPING, clashes=clashes
)
