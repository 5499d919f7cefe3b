"""The weights of a single layer in the user's units, where each is the effect of one factor."""

from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Axis, Chart, Series
from neurosheet.data.encoding import Encoding, Field, Signal, label_text
from neurosheet.model.model import Model
from neurosheet.sheets import style
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.insights.layout import put_beside

_MOST_OUTPUTS, _MOST_BARS = 12, 30
_ABOUT = (
    "An effect is the change in {} when an input rises by one of its own units, and the others "
    "stay as they are. It describes these rows, and does not show what causes what."
)
_UNIT_LENGTH = "With Scaling at unit length, an input has no fixed effect. Weights has the numbers."


@dataclass(frozen=True)
class Effects:
    """The constant first, then each factor."""

    names: list[str]
    values: Floats
    ranges: Floats  # how far each factor varies in the training rows


def effects_of(encoding: Encoding, weights: Floats, output: Signal) -> Effects:
    """From one neuron's bias and weights. A category is compared with its column's first."""
    signals = [signal for _, signal in encoding.input_signals]
    centres, spreads = np.array([(signal.centre, signal.spread) for signal in signals]).T
    slopes = weights[1:] / spreads * output.spread
    constant, start = weights[0] * output.spread + output.centre - slopes @ centres, 0
    factors: list[tuple[str, float, float]] = []
    for field in encoding.inputs:
        own, start = slopes[start : start + len(field.signals)], start + len(field.signals)
        if not field.is_category:
            low, high = field.seen or (0, 1)
            name = field.name if field.kind == "number" else f"{field.name}, per day"
            factors.append((name, own[0], high - low))
            continue
        own = np.append(np.zeros(len(field.levels) - len(own)), own)
        constant, first = constant + own[0], label_text(field.levels[0])
        for level in range(1, len(own)):
            factors.append((f"{field.signal_name(level)}, not {first}", own[level] - own[0], 1))
    names, values, ranges = zip(("Constant", constant, np.nan), *factors, strict=True)
    return Effects(list(names), np.array(values), np.array(ranges))


def add_effects(flow: Flow, model: Model, exact: Floats | None = None) -> Appendix:
    """`exact` holds the least-squares weights, to stand beside the learned ones."""
    encoding, learned = model.encoding, model.members[0].network.matrices[0][0]
    outputs = [(field, signal) for field in encoding.targets for signal in field.signals]
    for n, (target, signal) in enumerate(outputs[:_MOST_OUTPUTS]):
        flow.heading(f"The effect of each input on {target.signal_name(signal.level)}")
        if encoding.unit_length:
            flow.text(_UNIT_LENGTH, style.NOTE)
            break
        flow.text(_about(target, is_linear=exact is not None), style.NOTE, padding=8)
        beside = None if exact is None else effects_of(encoding, exact[n], signal)
        _add_table(flow, effects_of(encoding, learned[n], signal), beside)
    return lambda: None


def _about(target: Field, is_linear: bool) -> str:
    if not is_linear:
        rule = "The largest sum wins." if len(target.signals) > 1 else "It says yes from 0 upwards."
        return f"{_ABOUT.format('the neuron’s sum')} {rule}"
    what = "the output, from 0 for no to 1 for yes," if target.is_category else target.name
    return (
        f"{_ABOUT.format(what)} Where the learned and the exact effect differ, the rule has not "
        "yet settled: raise Epochs, or trust the exact one."
    )


def _add_table(flow: Flow, learned: Effects, exact: Effects | None) -> None:
    top, swings = flow.row, learned.values * learned.ranges
    look = style.number_like(np.median(np.abs(learned.values), keepdims=True))
    columns = [
        TableColumn("Input", learned.names, style.TEXT),
        TableColumn("Effect", learned.values, look),
        *([] if exact is None else [TableColumn("Exact effect", exact.values, look)]),
        TableColumn("Over its range", swings, style.number_like(swings)),
    ]
    names, *_, values = flow.table(columns)
    if factors := min(len(swings) - 1, _MOST_BARS):
        x, y = (replace(a, top=a.top + 1, bottom=a.top + factors) for a in (names, values))
        bars = Series("Effect", x, y, style.BLUE, "bars")
        title = "From lowest to highest"
        if factors < len(swings) - 1:
            title += f": the first {factors}"
        chart = Chart(title, 0, 0, Axis(""), Axis("Effect"), [bars], "bars")
        put_beside(flow, chart, top, factors + 6)
