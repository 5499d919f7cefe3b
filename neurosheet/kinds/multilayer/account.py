"""Words for a multilayer network, and for a training that went wrong."""

from collections import Counter
from typing import Any

from neurosheet.core.setting import Setting, Settings
from neurosheet.core.words import count, listing
from neurosheet.data.settings import SCALING
from neurosheet.engine.history import History
from neurosheet.engine.network import Layout
from neurosheet.engine.stopping import StopReason
from neurosheet.kinds import common
from neurosheet.kinds.multilayer import settings as s
from neurosheet.kinds.multilayer.recipe import Recipe
from neurosheet.model.model import Model

AGAINST_OVERFITTING = "Use smaller Hidden layers, add Weight decay, or leave both at auto."


def describe(model: Model) -> str:
    """`One 8-4-1 network with 41 weights`."""
    layouts = [member.network.layout for member in model.members]
    sorts = Counter("linear model" if len(each.layers) == 1 else "network" for each in layouts)
    weights = count(model.weight_count, "weight")
    if len(layouts) > 1:
        parts = listing(count(number, sort) for sort, number in sorts.items())
        return f"A committee that averages {parts}, with {weights} in all"
    one = f"One {shape(layouts[0])} network" if sorts["network"] else "A linear model"
    return f"{one} with {weights}"


def shape_in_force(model: Model) -> dict[Setting[Any], object]:
    layouts = dict.fromkeys(member.network.layout for member in model.members)

    def of_each(texts: list[list[object]]) -> str:
        return "; ".join(dict.fromkeys(", ".join(map(str, text)) or "none" for text in texts))

    biases = [["yes" if layer.bias else "no" for layer in each.layers] for each in layouts]
    return {
        s.HIDDEN_LAYERS: of_each([list(each.sizes[1:-1]) for each in layouts]),
        s.ACTIVATIONS: of_each([[layer.activation for layer in each.layers] for each in layouts]),
        common.BIAS: of_each([list(each[:1] if len(set(each)) == 1 else each) for each in biases]),
        s.COMMITTEE: len(model.members),
    }


def refuse_diverged(history: History, recipe: Recipe, settings: Settings) -> None:
    common.refuse_diverged(history, settings, _smaller_steps(recipe, settings))


def advice_on_stall(
    history: History, recipe: Recipe, settings: Settings, enlarge: str = "add Hidden layers"
) -> str:
    lowest = min(reading.error for reading in history.log)
    if history.log[-1].error > 1.05 * max(lowest, history.guessing_error):
        return _smaller_steps(recipe, settings)
    if history.reason == StopReason.TOLERANCE:
        return "Lower Tolerance, or set it to 0: the error often rests for a while before it falls."
    changes = ["raise Epochs", enlarge]
    if "learning_rate" in recipe.method.uses:
        changes.insert(1, "try a higher or lower Learning rate")
    if settings[SCALING].method == "none":
        changes.insert(0, "set Scaling to min-max")
    if history.reason == StopReason.VALIDATION:
        changes.insert(0, "set Validation share to 0")
    if settings.get(s.WEIGHT_DECAY, 0):
        changes.insert(0, "lower Weight decay")
    return f"If the inputs do bear on the target: {listing(changes, 'or')}."


def _smaller_steps(recipe: Recipe, settings: Settings) -> str:
    changes = [f"Lower Learning rate (try {min(recipe.options.learning_rate / 10, 0.1):.2g})"]
    if settings[SCALING].method == "none":
        changes.append("set Scaling to min-max")
    others: list[Setting[Any]] = [s.MOMENTUM, s.WEIGHT_DECAY]
    changes += [f"lower {each.label}" for each in others if each in settings]
    return listing(changes, "or") + "."


def shape(layout: Layout) -> str:
    return "-".join(map(str, layout.sizes))
