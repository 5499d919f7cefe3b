"""A network wired by hand, whether it was typed on a sheet or given in Python.

Input groups and layers count from 0 here, in the user's order. A `place` is the cell to name in a
message; it is no part of the wiring, so moving cells does not make results out of date.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from neurosheet.core.readers import as_text
from neurosheet.engine.activations import Activation

RANDOM, ZEROS, NGUYEN_WIDROW, GIVEN = INITIALIZERS = ("random", "zeros", "Nguyen-Widrow", "given")
Headers = str | tuple[str, ...]  # as `readers.headers` gives them; empty for all the others


@dataclass(frozen=True)
class Group:
    name: str
    columns: Headers = ()
    place: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class WiredLayer:
    name: str
    size: int | None  # None is as many as its targets need
    activation: Activation | None  # None is the usual one
    initializer: str = RANDOM
    groups: tuple[int, ...] = ()  # its row of inputConnect
    layers: tuple[int, ...] = ()  # its row of layerConnect
    bias: bool = True
    is_output: bool = False
    has_target: bool = False
    targets: Headers = ()
    place: str = field(default="Wiring", repr=False, compare=False)  # of its name
    places: dict[str, str] = field(default_factory=dict, repr=False, compare=False)  # by header

    def problem(self, header: str, message: str) -> str:
        """The message, after the place of its cell under that header; or else of its name."""
        return f"{self.places.get(header, self.place)}: {message}"


@dataclass(frozen=True)
class Part:
    """Some weights, under MATLAB's name for them: `IW{1,2}`, `LW{2,1}(1,3)` or `b{1}`."""

    matrix: str  # IW, LW or b
    layer: int
    source: int = 0  # the group or layer that feeds it
    element: tuple[int, int] | None = None
    learns: bool = True
    values: tuple[tuple[float, ...], ...] = ()
    place: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class Wiring:
    groups: tuple[Group, ...]
    layers: tuple[WiredLayer, ...]
    parts: tuple[Part, ...] = ()

    def __str__(self) -> str:
        """For the fingerprint: a list of headers is the same as their text on a sheet."""
        groups = tuple(replace(group, columns=as_text(group.columns)) for group in self.groups)
        layers = tuple(replace(layer, targets=as_text(layer.targets)) for layer in self.layers)
        return repr(Wiring(groups, layers, self.parts))

    @property
    def trained(self) -> list[int]:
        """The layers that have targets."""
        return [k for k, layer in enumerate(self.layers) if layer.has_target]

    def leading_to(self, ends: Collection[int]) -> set[int]:
        """These layers, and all that their signals come from."""
        found, waiting = set(), list(ends)
        while waiting:
            if (k := waiting.pop()) not in found:
                found.add(k)
                waiting += self.layers[k].layers
        return found

    def order(self) -> list[int]:
        """Each layer after those that feed it; in the user's own order, as far as can be."""
        last = self.trained if len(self.trained) == 1 else []
        order: list[int] = []
        waiting = sorted(range(len(self.layers)), key=last.__contains__)
        while waiting:
            order.append(next(k for k in waiting if set(self.layers[k].layers) <= set(order)))
            waiting.remove(order[-1])
        return order

    def label(self, part: Part) -> str:
        layer = short_name(self.layers[part.layer].name)
        if part.matrix == "b":
            return f"b{{{layer}}}" + (f"({part.element[0] + 1})" if part.element else "")
        source = (self.groups if part.matrix == "IW" else self.layers)[part.source]
        element = f"({part.element[0] + 1},{part.element[1] + 1})" if part.element else ""
        return f"{part.matrix}{{{layer},{short_name(source.name)}}}{element}"

    def parts_of(self, k: int) -> list[Part]:
        """The bias and the matrices that a layer has."""
        layer = self.layers[k]
        return [
            *[Part("b", k)] * layer.bias,
            *(Part("IW", k, group) for group in layer.groups),
            *(Part("LW", k, source) for source in layer.layers),
        ]


def short_name(name: str) -> str:
    """`2` for `Layer 2`."""
    word, _, number = name.partition(" ")
    return number if word in ("Layer", "Input") and number.isdecimal() else name
