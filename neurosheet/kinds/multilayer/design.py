"""From the settings to the shape of the network, its loss, and the scaling that suits it."""

from collections.abc import Sequence

from neurosheet.core import limits
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.setting import Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.encoding import Encoding
from neurosheet.data.scaling import fit_encoding
from neurosheet.data.settings import SCALING
from neurosheet.engine.activations import Activation, Linear, Sigmoid, Softmax
from neurosheet.engine.losses import LOSSES, CrossEntropy, Loss, SquaredError
from neurosheet.engine.methods import METHODS
from neurosheet.engine.network import Layout
from neurosheet.kinds.common import BIAS
from neurosheet.kinds.multilayer.settings import (
    ACTIVATIONS,
    COMMITTEE,
    HIDDEN_LAYERS,
    LOSS,
    METHOD,
    hidden_layer_count,
)


def output_activation(data: Dataset, settings: Settings) -> Activation:
    given, hidden = settings.get(ACTIVATIONS, ()), hidden_layer_count(settings)
    if hidden is not None and len(given) == hidden + 1:
        return given[-1]
    if data.task != "classification":
        return Linear()
    return Softmax() if len(data.targets) == 1 else Sigmoid()


def choose_loss(data: Dataset, settings: Settings, output: Activation) -> Loss:
    gives_probabilities = isinstance(output, Softmax | Sigmoid)
    if isinstance(output, Softmax) and (data.task != "classification" or len(data.targets) > 1):
        message = "A softmax output chooses among the classes of one target, which these data lack."
        raise settings.error(ACTIVATIONS, f"{message} End Activations with linear or sigmoid.")
    if LOSS not in settings:
        is_classes = gives_probabilities and data.task == "classification"
        must_square = METHOD in settings and METHODS[settings[METHOD]].needs_squared_error
        return CrossEntropy() if is_classes and not must_square else SquaredError()
    loss = LOSSES[settings[LOSS]]
    if isinstance(loss, CrossEntropy) and not gives_probabilities:
        message = f"Cross-entropy needs probabilities, but the output layer is {output}."
        raise settings.error(LOSS, f"{message} Enter squared, or end Activations with sigmoid.")
    return loss


def encoding_for(data: Dataset, settings: Settings, output: Activation, loss: Loss) -> Encoding:
    number_range = None if isinstance(output, Linear) else output.target_range
    is_plain = isinstance(loss, CrossEntropy) or settings[SCALING].method == "none"
    encoding = fit_encoding(
        data, settings[SCALING], number_range, (0, 1) if is_plain else output.target_range
    )
    if isinstance(loss, CrossEntropy) and data.task != "classification":
        targets = encoding.encode_targets(data.targets)
        if targets.min() < 0 or targets.max() > 1:
            message = (
                "Cross-entropy needs targets from 0 to 1. Enter squared, or scale the targets."
            )
            raise settings.error(LOSS, message)
    return encoding


def usual_sizes(settings: Settings) -> tuple[int, ...]:
    """The hidden layers of a single network, where the settings do not give their sizes."""
    return (8,) * (hidden_layer_count(settings) or 1)


def chain(
    encoding: Encoding,
    settings: Settings,
    sizes: Sequence[int],
    hidden: Activation,
    output: Activation,
) -> Layout:
    """The layout with these hidden sizes. `hidden` is used unless the settings name activations."""
    given = settings.get(ACTIVATIONS, (hidden,))
    activations = given * len(sizes) if len(given) == 1 else given[: len(sizes)]
    biases = settings[BIAS] * (len(sizes) + 1) if len(settings[BIAS]) == 1 else settings[BIAS]
    inputs = encoding.plain_inputs + len(encoding.ramps)
    return Layout.chain(inputs, [*sizes, encoding.outputs], [*activations, output], biases)


def refuse_too_large(layout: Layout, members: int, settings: Settings) -> None:
    if layout.length * members > limits.WEIGHTS:
        raise settings.error(
            COMMITTEE if layout.length <= limits.WEIGHTS else HIDDEN_LAYERS,
            f"The model would have {layout.length * members:,} weights; the limit is "
            f"{limits.WEIGHTS:,}. Enter smaller Hidden layers or a smaller Committee, or use fewer "
            "Inputs.",
        )
    if (widest := max(columns for _, columns in layout.shapes)) >= limits.SHEET_COLUMNS:
        raise NeurosheetError(
            f"A neuron would have {widest:,} weights, which is more than a sheet has columns. "
            "Use fewer Inputs."
        )
