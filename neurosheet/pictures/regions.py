"""What a model with two inputs answers everywhere: its decision regions, or its surface."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.image import AxesImage
from matplotlib.patches import Patch

from neurosheet.core.arrays import Floats
from neurosheet.core.page import Axis
from neurosheet.data.encoding import Field, label_text
from neurosheet.data.table import Column
from neurosheet.model.model import Model
from neurosheet.pictures.charts import Side, finish, framed, label_axis, number_axis
from neurosheet.pictures.paper import WIDTH, Pen, Picture
from neurosheet.sheets import style
from neurosheet.sheets.dates import NUMBER_FORMATS
from neurosheet.sheets.summary.cases import MOST_TARGETS

MOST_DOTS = 2_000
_HEIGHT, _MOST_NAMED = 330, 20
_COLORS: Floats = np.vstack(
    [
        to_rgba_array([style.BLUE, style.ORANGE, style.GREEN, style.RED]),
        colormaps["tab10"](np.arange(4, 10)),
        colormaps["tab20b"](np.arange(0, 20, 2)),
    ]
)[:, :3]


@dataclass(frozen=True)
class Surface:
    """The answers for one target: a row for each y, and a column for each x."""

    x: Floats
    y: Floats
    answers: Floats  # For classes, a third axis holds the probabilities.


def surfaces(model: Model) -> list[Surface]:
    steps = 300 if model.encoding.outputs <= 50 else 80  # Each point holds every output.
    x, y = (_steps(field, steps) for field in model.encoding.inputs)
    columns = [
        Column(field.name, n, field.kind, values.ravel(), field.levels)
        for n, (field, values) in enumerate(
            zip(model.encoding.inputs, np.meshgrid(x, y), strict=True)
        )
    ]
    answers = model.answers(columns)
    return [Surface(x, y, each.reshape(len(y), len(x), *each.shape[1:])) for each in answers]


def regions(model: Model, cases: Sequence[Column] | None) -> list[Picture]:
    """`cases` are the two inputs and then the targets, to be drawn as dots."""
    inputs, targets = model.encoding.inputs, model.encoding.targets
    dots = _dots(inputs + targets, cases)
    pictures = []
    for n, (target, surface) in enumerate(
        zip(targets[:MOST_TARGETS], surfaces(model), strict=False)
    ):
        title = (
            f"{target.name}: {'decision regions' if target.is_category else 'predicted surface'}"
        )
        own = dots[[0, 1, 2 + n]]
        draw = partial(_draw, title, inputs, target, surface, own[:, ~np.isnan(own).any(axis=0)])
        pictures.append(Picture(title, WIDTH, _HEIGHT, draw))
    return pictures


def _steps(field: Field, steps: int) -> Floats:
    if field.is_category:
        return np.arange(len(field.levels), dtype=float)
    low, high = field.familiar_range or (-1, 1)
    return np.linspace(low, high, steps) if low < high else np.linspace(low - 1, low + 1, steps)


def _dots(fields: Sequence[Field], cases: Sequence[Column] | None) -> Floats:
    """A row for each field. The dots of a category are spread across its band, to be seen."""
    if cases is None:
        return np.zeros((len(fields), 0))
    rng = np.random.default_rng(0)
    chosen = rng.permutation(len(cases[0].values))[:MOST_DOTS]
    dots = np.array([f.values_of(c)[chosen] for f, c in zip(fields, cases, strict=True)])
    for row, field in zip(dots[:2], fields, strict=False):
        row += rng.uniform(-0.3, 0.3, len(row)) * field.is_category
    return dots


def _draw(
    title: str, inputs: Sequence[Field], target: Field, surface: Surface, dots: Floats, pen: Pen
) -> None:
    names = [label_text(level) for level in target.levels] * (len(target.levels) <= _MOST_NAMED)
    axes = framed(pen, title, (WIDTH, _HEIGHT), names, right=14 if target.is_category else 75)
    paint = _paint_classes if target.is_category else partial(_paint_numbers, target)
    colors = paint(axes, surface, dots[2])
    size, rim = (18, 0.5) if dots.shape[1] <= 1_000 else (7, 0.2)
    axes.scatter(dots[0], dots[1], size, colors, edgecolors=style.WHITE, linewidths=rim, zorder=3)
    _axis(axes, "x", inputs[0], surface.x)
    _axis(axes, "y", inputs[1], surface.y)
    handles: list[Artist] = [Patch(color=tuple(color)) for color in _COLORS[: len(names)]]
    finish(axes, inputs[0].name, inputs[1].name, handles, names)


def _paint_classes(axes: Axes, surface: Surface, actual: Floats) -> Floats:
    """Returns the colours of the dots."""
    chance = 1 / surface.answers.shape[2]
    sureness = (surface.answers.max(axis=2, keepdims=True) - chance) / (1 - chance or 1)
    colors = _COLORS[surface.answers.argmax(axis=2) % len(_COLORS)]
    _paint(axes, surface, 1 - (1 - colors) * (0.12 + 0.33 * sureness))
    return _COLORS.take(actual.astype(int), axis=0, mode="wrap")


def _paint_numbers(target: Field, axes: Axes, surface: Surface, actual: Floats) -> Floats:
    """Returns the colours of the dots, which are on the scale of the surface."""
    values = np.append(surface.answers, actual)
    scale = Normalize(np.nanmin(values), np.nanmax(values))
    image = _paint(axes, surface, surface.answers, scale)
    bar = axes.inset_axes((1.025, 0, 0.025, 1))
    axes.figure.colorbar(image, cax=bar).outline.set_visible(False)
    number_axis(bar, "y", Axis("", number_format=NUMBER_FORMATS.get(target.kind, "General")))
    return np.asarray(image.to_rgba(actual))


def _paint(
    axes: Axes, surface: Surface, values: Floats, scale: Normalize | None = None
) -> AxesImage:
    extent = (*_ends(surface.x), *_ends(surface.y))
    return axes.imshow(
        values, norm=scale, extent=extent, origin="lower", aspect="auto", interpolation="nearest"
    )


def _ends(steps: Floats) -> tuple[float, float]:
    half = (steps[1] - steps[0]) / 2 if len(steps) > 1 else 0.5
    return steps[0] - half, steps[-1] + half


def _axis(axes: Axes, side: Side, field: Field, steps: Floats) -> None:
    number_axis(
        axes, side, Axis("", *_ends(steps), number_format=NUMBER_FORMATS.get(field.kind, "General"))
    )
    if field.is_category:
        label_axis(axes, side, [label_text(level) for level in field.levels])
