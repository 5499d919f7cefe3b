"""LVQ: each class has prototypes, and a case gets the class of the nearest."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurosheet.core.arrays import Floats, Integers
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import count, listing, quoted
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import SCALING, SEED, TARGETS, TASK
from neurosheet.engine.cases import Cases
from neurosheet.engine.history import History, longest_history
from neurosheet.engine.network import Network
from neurosheet.engine.networks.lvq import LVQ1, ShareWrong, classes_of, lvq_network
from neurosheet.engine.observers import Unlogged
from neurosheet.engine.stopping import StopReason
from neurosheet.engine.training import Observer
from neurosheet.kinds import common
from neurosheet.kinds.kind import Kind
from neurosheet.kinds.prototypes import pace
from neurosheet.kinds.prototypes.settings import LVQ_SETTINGS, MOST_PROTOTYPES, PROTOTYPES, clashes
from neurosheet.kinds.prototypes.sizing import Folds, SizingPlan, Trial, refuse_too_many, room_for
from neurosheet.kinds.prototypes.views import LvqView
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Member, Model

NAME = "lvq"
_MEASURE = "the share of rows whose nearest prototype is of another class."
_USUAL = pace.Usual(steps=30, rate_for_one_case=0.03, rate_for_a_batch=0.3)
_SIZES = (1, 2, 4, 8, 16, 32)
_MOST_BY_AUTO = 320  # prototypes in all


@dataclass(frozen=True)
class LvqPlan(SizingPlan[Trial]):
    """A size is the number of prototypes for each class."""

    start: Model | None = None

    def try_size(self, size: int, previous: Trial | None, observer: Observer) -> Trial | None:
        answers = []
        for held in self.folds.held:
            network, history = self._train_on(np.delete(self.folds.cases, held), size, observer)
            if history.reason == StopReason.INTERRUPTED:
                return None
            answers.append(ShareWrong(network).answers(self._cases.take(self.folds.cases[held])))
        answered = np.concatenate(answers)
        error = float(np.mean(answered != self._classes[self.folds.all_held]))
        name, outputs = f"{count(size, 'prototype')} a class", np.eye(self.encoding.outputs)
        weights = len(_prototype_classes(self._classes, size)) * self.encoding.plain_inputs
        return Trial(size, name, weights, error, outputs[answered])

    def train(self, best: Trial | None, observer: Observer) -> Fitted:
        size = best.size if best else self.sizes[0]
        validation = self._cases.take(np.flatnonzero(self.folds.is_validation))
        return self._fitted(*self._train_on(self._learning, size, observer, validation or None))

    def largest_untrained(self) -> Fitted:
        classes = _prototype_classes(self._classes[self._learning], self.sizes[-1])
        w = np.zeros((len(classes), self.encoding.plain_inputs))
        network = lvq_network(w, classes, self.encoding.outputs)
        network = self.start.members[0].network if self.start else network
        return self._fitted(network, longest_history(self._pace(len(self._learning)).rules))

    @cached_property
    def _classes(self) -> Integers:
        return self.encoding.targets[0].values_of(self.data.targets[0]).astype(int)

    @cached_property
    def _cases(self) -> Cases:
        return Cases.of(self.encoding.encode_inputs(self.data.inputs), self._classes[:, None] * 1.0)

    @property
    def _learning(self) -> Integers:
        return np.flatnonzero(~self.folds.is_validation)

    def _pace(self, cases: int) -> pace.Pace:
        return pace.choose_pace(self.settings, cases, _USUAL)

    def _train_on(
        self, rows: Integers, size: int, observer: Observer, validation: Cases | None = None
    ) -> tuple[Network, History]:
        rng = holding_out.random_stream(self.settings[SEED], holding_out.WEIGHTS)
        cases = self._cases.take(rows)
        if self.start is not None:
            network = self.start.members[0].network.astype(float)
        else:
            x, t = cases.inputs[0, :, 1:], self._classes[rows]
            classes = _prototype_classes(t, size)
            w = _spread_within_classes(x, t, classes, rng, Unlogged(observer.wants_stop))
            network = lvq_network(w, classes, self.encoding.outputs)
        objective = ShareWrong(network)
        return network, self._pace(len(rows)).train(
            LVQ1, objective, cases, rng, observer, validation
        )

    def _fitted(self, network: Network, history: History) -> Fitted:
        classes, used = classes_of(network), self._pace(len(self._learning))
        return Fitted(
            replace(self.start or Model(NAME, self.encoding, ()), members=(Member(network),)),
            replace(history, measure=_MEASURE),
            f"An LVQ network of {count(len(classes), 'prototype')}, trained by LVQ1 {used.manner}.",
            {PROTOTYPES: int(np.bincount(classes).max()), **used.in_force()},
            self.folds.is_validation,
            "If the inputs do bear on the class: raise Prototypes, or leave out Inputs that do "
            "not matter, since every input counts alike in a distance.",
        )


def plan(data: Dataset, settings: Settings, start: Model | None) -> LvqPlan:
    _refuse_other_targets(data, settings)
    folds = Folds.of(data, settings, 3)
    if start is not None:
        size = int(np.bincount(classes_of(start.members[0].network)).max())
        kept = [
            *common.scaling_is_kept(settings),
            *settings.no_effect(PROTOTYPES, "those on the Weights sheet are kept"),
        ]
        return LvqPlan(data, settings, start.encoding, [size], replace(folds, held=[]), kept, start)
    encoding = fit_encoding(data, settings[SCALING], None, (0, 1))
    classes = data.targets[0].values[~folds.is_validation].astype(int)
    most = min(room_for(encoding.plain_inputs, encoding.outputs), MOST_PROTOTYPES)
    sizes = [settings.get(PROTOTYPES, 1)]
    refuse_too_many(len(_prototype_classes(classes, sizes[0])), most, PROTOTYPES, settings)
    if PROTOTYPES not in settings and folds.held:
        room = min(most, _MOST_BY_AUTO, len(classes) // 2) // encoding.outputs
        sizes += [size for size in _SIZES[1:] if size <= room]
    findings = _about_small_classes(classes, settings)
    return LvqPlan(data, settings, encoding, sizes, folds, findings)


def _prototype_classes(t: Integers, size: int) -> Integers:
    """So many prototypes for each class, but no more than it has cases."""
    counts = np.minimum(np.bincount(t), size)
    return np.repeat(np.arange(len(counts)), counts)


def _spread_within_classes(
    x: Floats, t: Integers, classes: Integers, rng: np.random.Generator, observer: Observer
) -> Floats:
    return np.concatenate(
        [
            x[t == each].mean(axis=0, keepdims=True)
            if size == 1
            else pace.place_centres(x[t == each], int(size), Settings(), rng, observer)[0]
            for each, size in enumerate(np.bincount(classes))
            if size
        ]
    )


def _about_small_classes(t: Integers, settings: Settings) -> list[Finding]:
    size, counts = settings.get(PROTOTYPES, 1), np.bincount(t)
    if not (small := int(np.sum((counts > 0) & (counts < size)))):
        return []
    found = f"Prototypes is {size}, but {count(small, 'class has', 'classes have')} fewer rows."
    return [Finding("few-cases", found, "Such a class got one prototype for each training row.")]


def _refuse_other_targets(data: Dataset, settings: Settings) -> None:
    names = listing(quoted(column.name) for column in data.targets)
    if len(data.targets) > 1:
        message = f"An lvq network has one target, but there are {len(data.targets)}: {names}."
        raise settings.error(TARGETS, f"{message} Enter one of them in Targets.")
    if data.task != "classification":
        raise settings.error(
            TASK,
            f"An lvq network predicts classes, but {names} is a number. If its values stand for "
            "classes, set Task to classification. If not, set Network to rbf or multilayer.",
        )


LVQ = Kind(NAME, LVQ_SETTINGS, plan, LvqView, clashes=clashes)
