"""The search itself: try each candidate, then keep the blend that does best on held-out cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats, Integers, Mask
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.settings import SCALING, SEED, VALIDATION_SHARE
from neurosheet.engine.activations import Activation
from neurosheet.engine.history import longest_history, mean_history
from neurosheet.engine.losses import Loss
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.stopping import StopReason
from neurosheet.engine.threads import threads_for
from neurosheet.engine.training import Observer
from neurosheet.kinds import common
from neurosheet.kinds.multilayer import account, design
from neurosheet.kinds.multilayer import settings as s
from neurosheet.kinds.multilayer.auto import outcome
from neurosheet.kinds.multilayer.auto.candidates import FOLDS, Candidate, Chooser
from neurosheet.kinds.multilayer.auto.detail import has_missed_detail
from neurosheet.kinds.multilayer.auto.linear import is_solvable, try_linear
from neurosheet.kinds.multilayer.auto.trials import Trial, retrained, try_candidate
from neurosheet.kinds.multilayer.fitting import Problem, Rows
from neurosheet.kinds.multilayer.recipe import STEP_SETTINGS, unused
from neurosheet.model.blending import choose_shares
from neurosheet.model.fitted import Fitted, HeldOut, Tried
from neurosheet.model.scores import score


@dataclass(frozen=True)
class SearchPlan:
    data: Dataset
    settings: Settings
    encoding: Encoding
    output: Activation
    loss: Loss
    candidates: Sequence[Candidate]
    rows: Rows
    is_validation: Mask  # the cases that no kept network learns from
    findings: Sequence[Finding]

    def fit(self, observer: Observer) -> Fitted:
        problem = Problem.of(self.data, self.encoding, self.loss)
        rng = holding_out.random_stream(self.settings[SEED], holding_out.WEIGHTS)
        truth = problem.targets[self.rows.held_out]
        trials = self._with_reserve(self._trials(problem, rng, observer), problem, rng, observer)
        if (committee := self.settings.given(s.COMMITTEE)) is None:
            sizes = [trial.network.weight_count for trial in trials]
            shares = choose_shares([trial.held_out for trial in trials], truth, sizes)
        else:
            best = int(np.argmin([trial.error(truth) for trial in trials]))
            shares = np.eye(len(trials))[best]
            trials[best] = self._as_committee(trials[best], committee, problem, rng, observer)
        fitted = self._with_rival(self._fitted(trials, shares, problem), trials[0], problem)
        if self.candidates and observer.wants_stop():  # A direct solution tells of Stop itself.
            return replace(fitted, history=replace(fitted.history, reason=StopReason.INTERRUPTED))
        return fitted

    def largest_outcome(self) -> Fitted:
        problem = Problem.of(self.data, self.encoding, self.loss)
        truth = problem.targets[self.rows.held_out]
        layout = Layout.chain(self.encoding.plain_inputs, [self.encoding.outputs], [self.output])
        trials = [Trial(None, Network.zeros(layout), longest_history(None), truth)]
        members = self.settings.get(s.COMMITTEE, FOLDS)
        for each in self.candidates:
            history = longest_history((each.reserve or each).recipe.rules)  # A reserve runs longer.
            trials.append(Trial(each, Network.zeros(each.layout, members), history, truth))
        fitted = self._fitted(trials, np.full(len(trials), 1 / len(trials)), problem)
        return self._with_rival(fitted, trials[0], problem)

    def _trials(
        self, problem: Problem, rng: np.random.Generator, observer: Observer
    ) -> list[Trial]:
        trials, diverged = [], None
        if lets_linear_compete(self.settings, self.output, self.loss):
            final, decay = np.flatnonzero(~self.is_validation), self.settings.given(s.WEIGHT_DECAY)
            assert not isinstance(decay, str)
            with threads_for(len(self.data) * self.encoding.plain_inputs):
                trials.append(try_linear(problem, self.output, self.rows, final, decay, observer))
        for candidate in self.candidates:
            if trials and observer.wants_stop():
                break
            trial = try_candidate(candidate, problem, self.rows, rng, observer)
            if trial.history.reason == StopReason.DIVERGED:
                diverged = trial.history, candidate.recipe
            else:
                trials.append(trial)
        if diverged and not trials:
            account.refuse_diverged(*diverged, self.settings)
        return trials

    def _with_reserve(
        self, trials: list[Trial], problem: Problem, rng: np.random.Generator, observer: Observer
    ) -> list[Trial]:
        """If even the best has missed fine detail, a reserve is tried, and kept if better."""
        cases = self.rows.held_out
        truth = problem.targets[cases]

        def better_of(trial: Trial) -> Trial:
            if not (trial.candidate and trial.candidate.reserve) or observer.wants_stop():
                return trial
            best = min(trials, key=lambda each: each.error(truth))
            inputs = problem.inputs[cases, : self.encoding.plain_inputs]
            if not has_missed_detail(inputs, truth, best.held_out, self.data.groups[cases]):
                return trial
            other = try_candidate(trial.candidate.reserve, problem, self.rows, rng, observer)
            is_sound = other.history.reason != StopReason.DIVERGED
            return other if is_sound and other.error(truth) < trial.error(truth) else trial

        return list(map(better_of, trials))

    def _with_rival(self, fitted: Fitted, first: Trial, problem: Problem) -> Fitted:
        """The linear trial is the verdict's linear model too, unless a setting has shaped it."""
        is_shaped = any(each in self.settings for each in (SCALING, s.LOSS, s.WEIGHT_DECAY))
        if first.candidate or is_shaped or self.is_validation.any():
            return fitted
        return replace(fitted, linear=self._fitted([first], np.ones(1), problem))

    def _as_committee(
        self,
        trial: Trial,
        members: int,
        problem: Problem,
        rng: np.random.Generator,
        observer: Observer,
    ) -> Trial:
        """Exactly as many networks as the user asked for."""
        if trial.candidate is None:
            return trial
        if not observer.wants_stop():
            rows = Rows.shared(self.is_validation)
            fresh = retrained(trial, members, problem, rows, rng, observer)
            if fresh.history.reason not in (StopReason.DIVERGED, StopReason.INTERRUPTED):
                return fresh
        weights = np.resize(trial.network.weights, (members, trial.network.layout.length))
        return replace(trial, network=Network(trial.network.layout, weights))

    def _fitted(self, trials: list[Trial], shares: Floats, problem: Problem) -> Fitted:
        trials = [replace(t, share=share) for t, share in zip(trials, shares.tolist(), strict=True)]
        kept = [trial for trial in trials if trial.share]
        cases = self.rows.held_out
        model, answers = outcome.average(kept, problem, problem.targets[cases])
        actual = self.data.targets[0].values[cases]
        tried = [outcome.as_tried(trial, self.encoding, actual) for trial in trials]
        if len(kept) > 1:
            tried.append(Tried("Their average", model.weight_count, score(actual, answers[0]), 1))
        why = outcome.why(len(trials), self.data, bool(self.is_validation.any()), self.settings)
        return Fitted(
            model,
            mean_history([each.history for each in kept], [each.network.members for each in kept]),
            f"{account.describe(model)}. {why}",
            {**account.shape_in_force(model), s.LOSS: self.loss, **outcome.in_force(kept)},
            self.is_validation,
            outcome.ADVICE,
            tuple(tried),
            HeldOut(cases, answers),
            "Add rows, or set Hidden layers to none.",
        )


def plan_search(data: Dataset, settings: Settings) -> SearchPlan:
    output = design.output_activation(data, settings)
    loss = design.choose_loss(data, settings, output)
    everyone = np.arange(len(data))
    is_validation = np.zeros(len(data), bool) if data.validation is None else data.validation
    held_out: list[Integers] = [everyone[is_validation]]
    if not is_validation.any():
        rng = holding_out.random_stream(settings[SEED], holding_out.FOLDS)
        held_out = holding_out.folds(data, FOLDS, rng)
    rows = Rows([np.delete(everyone, cases) for cases in held_out], held_out)
    plain = design.encoding_for(data, settings, output, loss)
    chooser = Chooser(data, settings, plain, output, loss, max(map(len, rows.learning)))
    encoding, candidates = chooser.choose()
    findings = unused([each.recipe.method for each in candidates], settings)
    if not is_validation.any():
        reason = "auto makes its choices on training rows that it holds out in turn"
        findings += settings.no_effect(VALIDATION_SHARE, reason)
    return SearchPlan(
        data, settings, encoding, output, loss, candidates, rows, is_validation, findings
    )


def lets_linear_compete(settings: Settings, output: Activation, loss: Loss) -> bool:
    """Not when the user has set something that a direct solution could not obey."""
    about_networks = (
        s.METHOD,
        common.EPOCHS,
        s.ACTIVATIONS,
        common.BIAS,
        common.ERROR_GOAL,
        common.TOLERANCE,
    )
    return (
        is_solvable(output, loss)
        and not any(each in settings for each in (*about_networks, *STEP_SETTINGS))
        and settings.get(s.COMMITTEE, 1) == 1
        and settings.given(s.WEIGHT_DECAY) != s.BAYESIAN
    )
