"""Lowering the free-run error of a stack of networks, by Levenberg-Marquardt."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.engine.cases import Cases
from neurosheet.engine.feedback import Loop, stretches
from neurosheet.engine.free_run import FreeRun, as_runs
from neurosheet.engine.history import History
from neurosheet.engine.methods import LEVENBERG_MARQUARDT
from neurosheet.engine.network import Network
from neurosheet.engine.stopping import Rules
from neurosheet.engine.training import Observer, Options, Run
from neurosheet.kinds.conditioning import Conditioning
from neurosheet.model.forecaster import loop_of

FOLDS = 5
_MOST_STEPS = 12_000  # in all the runs together. A longer series is sampled.
_MOST_SLOPES = 12_000_000  # steps × outputs × weights, of all members
_PATIENCE = 10
_PRIOR, _MOST_LASTING = 50, 0.8


@dataclass(frozen=True)
class Course:
    """The training cases of a series, as the networks take them."""

    steps: Cases
    times: Integers
    loop: Loop
    given_validation: Mask | None

    @classmethod
    def of(cls, data: Dataset, encoding: Encoding, conditioning: Conditioning) -> Self:
        assert data.times is not None
        inputs, targets = encoding.encode_inputs(data.inputs), encoding.encode_targets(data.targets)
        loop = _conditioned(loop_of(encoding), conditioning)
        has_validation = data.validation is not None and data.validation.any()
        validation = data.validation if has_validation else None
        return cls(conditioning.cases(inputs, targets, np.float64), data.times, loop, validation)

    def held_out(self, members: int) -> Mask:
        """(members, cases). Each member holds out two stretches, one early and one late."""
        cases = len(self.times)
        if self.given_validation is not None:
            return np.tile(self.given_validation, (members, 1))
        folds = np.arange(cases) * 2 * FOLDS // cases % FOLDS
        return np.asarray(folds == np.arange(members)[:, None] % FOLDS)

    def runs(self, horizon: int, members: int, most: int = _MOST_STEPS) -> tuple[Cases, Cases]:
        """Overlapping runs, with the steps that each member learns from, and those it holds out."""
        run_starts = np.append(0, np.flatnonzero(np.diff(self.times) > 1) + 1)
        since = np.arange(len(self.times))
        since = since - run_starts[np.searchsorted(run_starts, since, "right") - 1]
        starts = np.flatnonzero(since % max(horizon // 2, 1) == 0)
        wanted = min(max(most // horizon, 2 * FOLDS), len(starts))
        starts = starts[np.arange(wanted) * len(starts) // wanted]
        cases, is_unbroken = stretches(self.times, starts, horizon)
        is_held = self.held_out(members)[:, cases]
        learning, held = (
            as_runs(self.steps, cases, is_unbroken & each) for each in (~is_held, is_held)
        )
        return learning, held

    def errors(self, network: Network, horizon: int) -> Floats:
        """Of each member: on the steps that it learns from, and on those that it holds out."""
        objective = FreeRun(network, self.loop)
        with np.errstate(over="ignore", invalid="ignore"):
            return np.array([objective.error(each) for each in self.runs(horizon, network.members)])

    @np.errstate(over="ignore", invalid="ignore")
    def decay_for(self, network: Network, horizon: int) -> float:
        """More noise and fewer cases need more. Misses that last for n steps count as one case."""
        objective, runs = FreeRun(network, self.loop), self.runs(horizon, network.members)[0]
        noise = float(np.median(objective.error(runs)))
        lasting = np.clip(np.median(np.nan_to_num(objective.persistence(runs))), 0, _MOST_LASTING)
        return float(_PRIOR * min(noise, 1) * (1 + lasting) / (1 - lasting) / len(self.times))

    def holding_none_out(self) -> Self:
        return replace(self, given_validation=np.zeros(len(self.times), bool))

    def tune(
        self, network: Network, horizon: int, rules: Rules, decay: float, observer: Observer
    ) -> tuple[Network, History]:
        """A tuned copy. If that does no better on the held-out steps, it is as it was."""
        objective = FreeRun(network.astype(np.float64), self.loop)
        slopes = objective.network.weights.size * network.layout.output.size
        most = min(_MOST_SLOPES // slopes, _MOST_STEPS)
        learning, held = self.runs(horizon, network.members, most)
        is_watched = self.held_out(1).any()
        rules = replace(rules, tolerance=0, patience=_PATIENCE if is_watched else None)
        rng = np.random.default_rng(0)  # The method draws nothing from it.
        options = Options(weight_decay=decay)
        run = Run(objective, learning, options, rules, rng, held if is_watched else None, observer)
        history = run.train(LEVENBERG_MARQUARDT)
        return objective.whole(), history


def _conditioned(loop: Loop, conditioning: Conditioning) -> Loop:
    centres = conditioning.input_centres[loop.inputs - 1]
    spreads = conditioning.input_spreads[loop.inputs - 1]
    offsets: Floats = loop.offsets + loop.gains * conditioning.target_centres[loop.outputs]
    return replace(
        loop,
        gains=loop.gains * conditioning.target_spread / spreads,
        offsets=(offsets - centres) / spreads,
        lows=(loop.lows - centres) / spreads,
        highs=(loop.highs - centres) / spreads,
    )
