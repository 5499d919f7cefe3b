"""What is wrong with a wiring, whatever the data."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from neurosheet.core.words import listing
from neurosheet.kinds.custom.wiring import GIVEN, Part, WiredLayer, Wiring


def flaws(wiring: Wiring) -> Iterator[str]:
    layers = wiring.layers
    if cycle := _cycle(layers):
        path = " → ".join(layers[k].name for k in cycle)
        source, fed = max(pairwise(cycle), key=lambda link: link[0] - link[1])
        message = f"The layers form a cycle: {path}. Signals can only flow forward, so enter 0 for"
        yield layers[fed].problem(f"layerConnect {source}", f"{message} one of these connections.")
    if not wiring.trained:
        yield layers[-1].problem(
            "targetConnect", "No layer has a target. Enter 1 in targetConnect for the output layer."
        )
    useful = wiring.leading_to([k for k, layer in enumerate(layers) if layer.is_output])
    for k, layer in enumerate(layers):
        if not (layer.groups or layer.layers):
            message = f"Nothing feeds {layer.name}. Enter 1 in its row of inputConnect or"
            yield layer.problem("", f"{message} layerConnect, or remove the layer.")
        if layer.has_target and not layer.is_output:
            message = f"{layer.name} has a target but is no output. Enter 1 in outputConnect."
            yield layer.problem("outputConnect", message)
        elif wiring.trained and k not in useful:
            message = f"{layer.name} leads to no output. Enter 1 in its column of layerConnect,"
            yield layer.problem("", f"{message} make it an output, or remove the layer.")
        if layer.size is None and not layer.has_target:
            message = f"{layer.name} has no target to take its size from. Enter a size, such as 4."
            yield layer.problem("Size", message)
        if layer.targets and not layer.has_target:
            message = f"{layer.name} names Targets, but its targetConnect is 0. Enter 1 there,"
            yield layer.problem("Targets", f"{message} or clear its Targets.")
    yield from _flaws_of_parts(wiring)


def _cycle(layers: Sequence[WiredLayer]) -> list[int]:
    try:
        TopologicalSorter({k: layer.layers for k, layer in enumerate(layers)}).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def _flaws_of_parts(wiring: Wiring) -> Iterator[str]:
    seen = set()
    for part in wiring.parts:
        label = wiring.label(part)
        if Part(part.matrix, part.layer, part.source) not in wiring.parts_of(part.layer):
            grid = {"IW": "inputConnect", "LW": "layerConnect", "b": "biasConnect"}[part.matrix]
            yield f"{part.place}: {label} is not connected. Enter 1 for it in {grid}, or remove it."
        if label in seen:
            yield f"{part.place}: {label} is listed twice. Keep one of the two."
        seen.add(label)
    given = {wiring.label(part) for part in wiring.parts if part.values}
    for k, layer in enumerate(wiring.layers):
        missing = [label for label in map(wiring.label, wiring.parts_of(k)) if label not in given]
        if layer.initializer == GIVEN and missing:
            message = f"{layer.name} starts from given values, but there are none for"
            fix = "Enter them under Weights, or choose another initializer."
            yield layer.problem("Initializer", f"{message} {listing(missing)}. {fix}")
