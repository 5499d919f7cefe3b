"""Training a network that is wired by hand, in just the way of a multilayer network."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings
from neurosheet.core.words import count, listing, quoted
from neurosheet.data import holding_out
from neurosheet.data.dataset import Dataset
from neurosheet.data.settings import SEED
from neurosheet.engine.history import History
from neurosheet.engine.losses import SquaredError
from neurosheet.kinds.common import START_FROM
from neurosheet.kinds.custom import design
from neurosheet.kinds.custom.circuit import Circuit
from neurosheet.kinds.custom.settings import CUSTOM_SETTINGS, NAME, WIRING, starter
from neurosheet.kinds.custom.wiring import ZEROS, Wiring
from neurosheet.kinds.multilayer import account, given
from neurosheet.kinds.multilayer.recipe import Recipe
from neurosheet.kinds.multilayer.settings import COMMITTEE
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Member, Model


@dataclass(frozen=True)
class CustomPlan(given.GivenPlan):
    def outcome(self, model: Model, history: History, recipe: Recipe) -> Fitted:
        fitted, members = super().outcome(model, history, recipe), len(model.members)
        networks = "One network" if members == 1 else f"A committee of {members} networks"
        weights = count(model.weight_count, "weight")
        return replace(
            fitted,
            description=f"{networks} wired by hand, with {weights} trained by {recipe.name}.",
            advice=account.advice_on_stall(
                history, recipe, self.settings, "add or unfreeze weights"
            ),
        )


def wiring_of(settings: Settings, data: Dataset) -> Wiring:
    wiring = settings.given(WIRING) or starter([column.name for column in data.inputs])
    if isinstance(wiring, str):
        message = f"Wiring is {quoted(wiring)}, but fit reads no sheets. Give the wiring as a dict."
        raise settings.error(WIRING, message)
    return wiring


def plan(data: Dataset, settings: Settings, start: Model | None) -> CustomPlan:
    values = {each: value for each, value in settings.values.items() if each in CUSTOM_SETTINGS}
    settings, wiring = replace(settings, values=values), wiring_of(settings, data)
    if start is None:
        circuit, made = _from_initializers(wiring, data, settings)
    else:
        circuit, made = _from_weights(wiring, data, settings, start)
    findings = [*_findings(circuit, made.start, is_fresh=start is None), *made.findings]
    # Standardizing the signals would change what given and frozen weights mean.
    recipe = replace(made.recipe, conditioned=False)
    return CustomPlan(data, settings, made.start, made.loss, recipe, made.is_validation, findings)


def _from_initializers(
    wiring: Wiring, data: Dataset, settings: Settings
) -> tuple[Circuit, given.GivenPlan]:
    # The loss depends on the circuit, and the scaling of the targets on the loss.
    encoding = design.encoding_for(wiring, data, settings, SquaredError())
    circuit, members = design.circuit_for(wiring, data, encoding), settings.get(COMMITTEE, 1)
    design.refuse_too_large(circuit, members, settings)
    if (loss := design.loss_for(circuit, data, settings)) != SquaredError():
        encoding = design.encoding_for(wiring, data, settings, loss)
    signals = encoding.encode_inputs(data.inputs)
    ranges = np.column_stack([signals.min(axis=0), signals.max(axis=0)])
    rng = holding_out.random_stream(settings[SEED], holding_out.WEIGHTS)
    committee = tuple(Member(circuit.start(rng, ranges), 1 / members) for _ in range(members))
    return circuit, given.plan_for(data, settings, Model(NAME, encoding, committee), loss)


def _from_weights(
    wiring: Wiring, data: Dataset, settings: Settings, start: Model
) -> tuple[Circuit, given.GivenPlan]:
    circuit = design.circuit_for(wiring, data, start.encoding)
    if any(member.network.layout != circuit.layout for member in start.members):
        raise settings.error(
            START_FROM,
            "The layers on the Weights sheet differ from those of the wiring, in size, activation, "
            "bias or connections. Make them agree, or set Start from to random.",
        )
    design.loss_for(circuit, data, settings)
    members = tuple(replace(m, network=circuit.network(m.network.weights)) for m in start.members)
    made = given.plan_from_weights(data, settings, replace(start, members=members))
    findings = list(made.findings)
    pairs = zip(members, start.members, strict=True)
    if any((new.network.weights != old.network.weights).any() for new, old in pairs):
        found = "The Weights sheet has weights where the wiring has no connection."
        findings.append(Finding("wiring", found, "The wiring was followed."))
    if valued := [wiring.label(part) for part in wiring.parts if part.values]:
        found = f"The values given for {listing(valued)} have no effect, because Start from is"
        findings.append(Finding("no-effect", f"{found} weights.", "Those on Weights were used."))
    return circuit, replace(made, findings=findings)


def _findings(circuit: Circuit, start: Model, is_fresh: bool) -> Iterator[Finding]:
    wiring = circuit.wiring
    learning = wiring.leading_to(wiring.trained)
    used = {
        s for k in learning for group in wiring.layers[k].groups for s in circuit.signals[group]
    }
    if unused := [name for n, name in enumerate(start.encoding.input_names) if n not in used]:
        found = f"The wiring leads from {listing(map(quoted, unused))} to no target."
        they_have, them = ("It has", "it") if len(unused) == 1 else ("They have", "them")
        done = f"{they_have} no effect. To use {them}, put {them} in a connected input group."
        yield Finding("wiring", found, done, serious=True)
    if any(number != k + 1 for k, number in circuit.numbers.items()):
        pairs = (f"{wiring.layers[k].name} is its layer {n}" for k, n in circuit.numbers.items())
        found = "Weights numbers the layers in the order in which signals pass them."
        yield Finding("wiring", found, f"So {listing(pairs)}.")
    for k, layer in enumerate(wiring.layers):
        cells = (layer.place,) if "!" in layer.place else ()
        is_valued = any(part.layer == k and part.values for part in wiring.parts)
        if k not in learning:
            found = f"{layer.name} leads to no target, so it cannot learn."
            yield Finding("wiring", found, "It keeps its starting weights.", cells)
        elif is_fresh and layer.initializer == ZEROS and not (layer.has_target or is_valued):
            found = f"The hidden neurons of {layer.name} all start at 0, so they may stay alike."
            yield Finding("wiring", found, "Choose random or Nguyen-Widrow.", cells)
