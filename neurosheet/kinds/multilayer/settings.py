"""The settings of a multilayer network."""

import re
from contextlib import suppress

from neurosheet.core import group, limits, readers
from neurosheet.core.setting import Reader, Setting, Settings, label_key
from neurosheet.core.words import count
from neurosheet.data.settings import DATA_SETTINGS
from neurosheet.engine import notation
from neurosheet.engine.activations import Activation
from neurosheet.engine.losses import LOSSES
from neurosheet.engine.methods import METHODS
from neurosheet.kinds import tracing
from neurosheet.kinds.common import (
    BATCH_SIZE,
    BIAS,
    EPOCHS,
    ERROR_GOAL,
    LEARNING_RATE,
    LOG_EVERY,
    START_FROM,
    TOLERANCE,
    TRACE,
)

NAME = "multilayer"

_MOST_NEURONS = 10_000
BAYESIAN = "bayesian"
_OTHER_METHOD_NAMES = {
    "sgd": "gradient descent",
    "backpropagation": "gradient descent",
    "lm": "levenberg-marquardt",
    "simulated annealing": "annealing",
}


def _parse_layers(value: object) -> tuple[int, ...]:
    # A spreadsheet makes one number of "8,4" or "64,128", and the two cannot be told apart again.
    if isinstance(value, float) and (not value.is_integer() or value >= 1000):
        raise ValueError(
            "The spreadsheet may have turned a list of sizes into one number. "
            "Format the cell as Text, then enter the sizes again, such as 8, 4."
        )
    text = readers.as_text(value).strip("[]() ")
    if text.casefold() in ("", "none", "no", "0"):
        return ()
    if not re.fullmatch(r"[0-9]{1,9}(\s*[,;x×/\s-]\s*[0-9]{1,9})*,?", text):
        raise ValueError
    sizes = tuple(map(int, re.findall(r"\d+", text)))
    if len(sizes) > limits.LAYERS or not all(1 <= size <= _MOST_NEURONS for size in sizes):
        raise ValueError(
            f"Enter up to {limits.LAYERS} sizes from 1 to {_MOST_NEURONS:,}, such as 8, 4."
        )
    return sizes


def _parse_weight_decay(value: object) -> float | str:
    return (
        BAYESIAN if label_key(str(value)).startswith("bayes") else readers.number("").parse(value)
    )


def _parse_learning_curve(value: object) -> tuple[Activation, ...]:
    text = readers.as_text(value)
    with suppress(ValueError):
        is_wanted = text.casefold() != "none" and readers.parse_yes_or_no(value)
        return notation.parse_activations("sigmoid, tanh, relu, linear") * is_wanted
    return notation.parse_activations(text)


HIDDEN_LAYERS = Setting(
    "Hidden layers",
    Reader(_parse_layers, "the size of each hidden layer, such as 8, 4; or none", as_text=True),
    "How many neurons each hidden layer has, such as 8, 4. none: a linear model. "
    "auto: chosen from the data.",
    group.MAIN,
)
ACTIVATIONS = Setting(
    "Activations",
    Reader(
        lambda value: notation.parse_activations(readers.as_text(value)),
        notation.EXPECTED,
        ("sigmoid", "tanh", "tanh(1.7159, 0.6667)", "relu", "linear"),
        as_text=True,
    ),
    "One for all hidden layers, or one for each layer with the output's last: sigmoid, tanh, "
    "tanh(a, b) = a·tanh(b·x), linear, linear(k), relu, silu, softmax.",
    group.NETWORK,
)
LOSS = Setting(
    "Loss",
    readers.choice(list(LOSSES), {"mse": "squared", "squared error": "squared"}),
    "The error that training lowers. auto: squared for numbers, cross-entropy for classes.",
    group.NETWORK,
)
COMMITTEE = Setting(
    "Committee",
    readers.whole_number(1, 100, 5),
    "How many networks are trained and averaged. auto: 1 when Hidden layers is given.",
    group.NETWORK,
)
METHOD = Setting(
    "Method",
    readers.choice(list(METHODS), _OTHER_METHOD_NAMES),
    "How the weights are improved. auto: gradient descent when Hidden layers and Learning rate "
    "are given.",
    group.TRAINING,
)
MOMENTUM = Setting(
    "Momentum",
    readers.number("a number from 0 to below 1, such as 0.9", below=1),
    "The share of each step that is carried into the next, such as 0.9.",
    group.TRAINING,
)
WEIGHT_DECAY = Setting(
    "Weight decay",
    Reader(
        _parse_weight_decay, "a number of 0 or more, such as 0.001; or bayesian", ("0", BAYESIAN)
    ),
    "Pulls weights towards 0, which guards against overfitting. bayesian: estimated from the "
    "data, for levenberg-marquardt.",
    group.TRAINING,
)
LEARNING_CURVE = Setting(
    "Learning curve",
    Reader(
        _parse_learning_curve,
        "yes, no, or activations such as sigmoid, linear",
        ("yes", "no"),
        True,
    ),
    "Also chart, on Insights, how the score grows with the number of rows: for the activations "
    "that you list, or with yes for sigmoid, tanh, relu and linear.",
    group.TESTING,
    "no",
)

MULTILAYER_SETTINGS = (
    HIDDEN_LAYERS,
    EPOCHS,
    TOLERANCE,
    LEARNING_RATE,
    ACTIVATIONS,
    BIAS,
    LOSS,
    COMMITTEE,
    METHOD,
    MOMENTUM,
    BATCH_SIZE,
    WEIGHT_DECAY,
    ERROR_GOAL,
    LOG_EVERY,
    START_FROM,
    TRACE,
    *DATA_SETTINGS,
    LEARNING_CURVE,
)


def hidden_layer_count(settings: Settings) -> int | None:
    """How many hidden layers the settings call for, or None when they leave that open."""
    if (sizes := settings.given(HIDDEN_LAYERS)) is not None:
        return len(sizes)
    longest = max(len(settings.get(ACTIVATIONS, ())), len(settings[BIAS]))
    return longest - 1 if longest > 1 else None


def clashes(settings: Settings) -> list[str]:
    problems = tracing.clashes(settings)
    if (hidden := hidden_layer_count(settings)) is not None:
        for setting, given, allowed in (
            (ACTIVATIONS, len(settings.get(ACTIVATIONS, ())), (0, 1, hidden, hidden + 1)),
            (BIAS, len(settings[BIAS]), (1, hidden + 1)),
        ):
            if given not in allowed:
                message = (
                    f"{setting.label} has {given} entries, but the network has "
                    f"{count(hidden, 'hidden layer')} and an output layer. "
                    f"Enter one for all, or {hidden + 1} with the output's last."
                )
                problems.append(settings.problem(setting, message))
    return problems
