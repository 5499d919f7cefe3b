"""From a wiring and the data to a circuit, its loss, and the scaling that suits it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from neurosheet.core import limits
from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.setting import Settings
from neurosheet.core.words import count, listing, quoted
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding, Field, signal_names
from neurosheet.data.scaling import with_single_outputs
from neurosheet.engine.activations import Activation, Sigmoid, Softmax, Tanh
from neurosheet.engine.losses import CrossEntropy, Loss, SquaredError
from neurosheet.kinds.custom.circuit import Circuit, spans
from neurosheet.kinds.custom.columns import columns_of_groups, columns_of_layers
from neurosheet.kinds.custom.wiring import Wiring
from neurosheet.kinds.multilayer import design
from neurosheet.kinds.multilayer.settings import COMMITTEE, LOSS


def circuit_for(wiring: Wiring, data: Dataset, encoding: Encoding) -> Circuit:
    inputs, targets = _signals(encoding.inputs), _signals(encoding.targets)
    signals = [[s for n in own for s in inputs[n]] for own in columns_of_groups(wiring, data)]
    outputs = {
        k: [s for n in own for s in targets[n]]
        for k, own in columns_of_layers(wiring, data).items()
    }
    raise_together(_misfits(wiring, outputs, signal_names(encoding.targets)))
    sizes = [layer.size or len(outputs[k]) for k, layer in enumerate(wiring.layers)]
    activations = _activations(wiring, data)
    return Circuit(wiring, sizes, activations, encoding.plain_inputs, signals, outputs)


def loss_for(circuit: Circuit, data: Dataset, settings: Settings) -> Loss:
    output = circuit.layout.output.activation
    if isinstance(output, Sigmoid | Softmax):
        return design.choose_loss(data, settings, output)
    if LOSS in settings and settings[LOSS] == str(CrossEntropy()):
        message = "Cross-entropy needs one sigmoid or softmax layer that has all the targets."
        raise settings.error(LOSS, f"{message} Enter squared, or change the wiring.")
    return SquaredError()


def encoding_for(wiring: Wiring, data: Dataset, settings: Settings, loss: Loss) -> Encoding:
    """Each target is scaled to suit the layer that learns it."""
    activations = _activations(wiring, data)
    fields: dict[int, Field] = {}
    for k, own in columns_of_layers(wiring, data).items():
        encoding = design.encoding_for(_with_targets(data, own), settings, activations[k], loss)
        is_short = (wiring.layers[k].size or encoding.outputs) < encoding.outputs
        if is_short and not isinstance(activations[k], Softmax):
            encoding = with_single_outputs(encoding)
        fields |= dict(zip(own, encoding.targets, strict=True))
    return replace(encoding, targets=tuple(fields[n] for n in sorted(fields)))


def refuse_too_large(circuit: Circuit, members: int, settings: Settings) -> None:
    layout = circuit.layout
    widest = max(columns for _, columns in layout.shapes)
    if layout.length > limits.WEIGHTS or widest >= limits.SHEET_COLUMNS:
        largest = max(circuit.wiring.layers, key=lambda layer: layer.size or 0)
        message = (
            f"The network would have {layout.length:,} weights, up to {widest:,} in a neuron; the "
            f"limits are {limits.WEIGHTS:,} and {limits.SHEET_COLUMNS - 1:,}. Enter smaller sizes."
        )
        raise NeurosheetError(largest.problem("Size", message))
    if layout.length * members > limits.WEIGHTS:
        message = f"The model would have {layout.length * members:,} weights; the limit is"
        raise settings.error(COMMITTEE, f"{message} {limits.WEIGHTS:,}. Enter a smaller Committee.")


def _activations(wiring: Wiring, data: Dataset) -> list[Activation]:
    activations = [layer.activation or Tanh() for layer in wiring.layers]
    for k, own in columns_of_layers(wiring, data).items():
        layer, its_data = wiring.layers[k], _with_targets(data, own)
        usual = design.output_activation(its_data, Settings())
        if isinstance(layer.activation, Softmax) and not isinstance(usual, Softmax):
            message = f"softmax chooses among the classes of one target, which {layer.name} lacks."
            raise NeurosheetError(
                layer.problem("Activation", f"{message} Enter linear or sigmoid.")
            )
        is_lone = isinstance(usual, Softmax) and layer.size == 1
        activations[k] = layer.activation or (Sigmoid() if is_lone else usual)
    return activations


def _misfits(wiring: Wiring, outputs: dict[int, list[int]], names: list[str]) -> Iterator[str]:
    for k, own in outputs.items():
        if (layer := wiring.layers[k]).size not in (None, len(own)):
            yield layer.problem(
                "Size",
                f"{layer.name} has {count(layer.size or 0, 'neuron')}, but its targets need "
                f"{len(own)}: {listing(quoted(names[n]) for n in own)}. Enter {len(own)} or auto, "
                "or change Targets on Config.",
            )


def _with_targets(data: Dataset, own: Sequence[int]) -> Dataset:
    return replace(data, targets=tuple(data.targets[n] for n in own))


def _signals(fields: Sequence[Field]) -> list[list[int]]:
    return spans([len(field.signals) for field in fields])
