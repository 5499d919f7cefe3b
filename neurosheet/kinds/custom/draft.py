"""From what was typed, on a sheet or in Python, to a checked wiring."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from neurosheet.core import limits, readers
from neurosheet.core.errors import NeurosheetError, raise_together
from neurosheet.core.setting import Reader, label_key
from neurosheet.core.words import listing, quoted
from neurosheet.engine import notation
from neurosheet.engine.activations import Activation
from neurosheet.kinds.custom import wiring as w
from neurosheet.kinds.custom.flaws import flaws

T = TypeVar("T")
FLAGS = ("biasConnect", "outputConnect", "targetConnect")
LAYER_HEADERS = ("Size", "Activation", "Initializer", *FLAGS, "Targets")
GRIDS = ("inputConnect", "layerConnect")
_PART = (
    r"(?i)(IW|LW|b)\s*[{\[]([^,;]+?)(?:[,;]([^,;]+?))?[}\]]\s*(?:\( *(\d+) *(?:[,;] *(\d+) *)?\))?"
)


class Typed(NamedTuple):
    value: Any
    place: str


@dataclass
class Draft:
    place: str
    groups: list[tuple[Typed, Typed]] = field(default_factory=list)  # name, columns
    layers: list[tuple[Typed, dict[str, Typed]]] = field(default_factory=list)  # name, by header
    # By the name of the grid: the layer that is fed, what feeds it, and 0 or 1.
    links: dict[str, list[tuple[Typed, Typed, Typed]]] = field(default_factory=dict)
    # The name of some weights, their learn flag, and the rows of their values.
    parts: list[tuple[Typed, Typed, list[list[Typed]]]] = field(default_factory=list)


def _one_activation(value: object) -> Activation:
    first, *others = notation.parse_activations(readers.as_text(value))
    if others:
        raise ValueError
    return first


_FLAG = Reader(readers.parse_yes_or_no, "1 or 0")
_NUMBER = Reader(readers.parse_number, "a number")
_SIZE = readers.whole_number(1, 10_000, 4)
_ACTIVATION = Reader(_one_activation, f"one of {notation.EXPECTED}")
_INITIALIZER = readers.choice(
    w.INITIALIZERS,
    dict.fromkeys(["zero", "0", "initzero"], w.ZEROS)
    | dict.fromkeys(["nw", "initnw"], w.NGUYEN_WIDROW)
    | {"rands": w.RANDOM, "given values": w.GIVEN},
)


def wiring_from(draft: Draft) -> w.Wiring:
    if not 1 <= len(draft.layers) <= limits.LAYERS:
        raise NeurosheetError(
            f"{draft.place}: There are {len(draft.layers)} layers. List from 1 to {limits.LAYERS} "
            "under Layers, each with its size."
        )
    reading = _Reading(draft)
    wiring = w.Wiring(reading.groups(), reading.layers(), reading.parts())
    raise_together(reading.problems)
    raise_together(flaws(wiring))
    return wiring


def _plain_name(typed: object, noun: str) -> str:
    """`2`, `L2` and `layer 2` are all `Layer 2`."""
    text = readers.as_text(typed)
    number = re.fullmatch(r"(?:layers?|l|inputs?|input ?group|group)?(\d{1,9})", label_key(text))
    return f"{noun} {int(number[1])}" if number else text


class _Reading:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.problems: list[str] = []
        self.typed_groups = draft.groups or [(Typed(1, draft.place), Typed(None, draft.place))]
        self.names = {
            "Input": self._names([name for name, _ in self.typed_groups], "Input"),
            "Layer": self._names([name for name, _ in draft.layers], "Layer"),
        }

    def groups(self) -> tuple[w.Group, ...]:
        return tuple(
            w.Group(name, self._headers(columns), columns.place)
            for name, (_, columns) in zip(self.names["Input"], self.typed_groups, strict=True)
        )

    def layers(self) -> tuple[w.WiredLayer, ...]:
        """Grids that are left out make a chain, whose loose ends are the outputs."""
        count, groups = len(self.draft.layers), len(self.typed_groups)
        fed = self._links("inputConnect", "Input", [(0, group) for group in range(groups)])
        linked = self._links("layerConnect", "Layer", [(k + 1, k) for k in range(count - 1)])
        ends = [all(source != k for _, source in linked) for k in range(count)]
        given_targets = self._flags("targetConnect")
        outputs = self._flags("outputConnect") or given_targets or ends
        biases = self._flags("biasConnect") or [True] * count
        return tuple(
            w.WiredLayer(
                self.names["Layer"][k],
                self._read(cells.get("Size"), "Size", _SIZE),
                self._read(cells.get("Activation"), "Activation", _ACTIVATION),
                self._read(cells.get("Initializer"), "Initializer", _INITIALIZER) or w.RANDOM,
                tuple(sorted(source for to, source in fed if to == k)),
                tuple(sorted(source for to, source in linked if to == k)),
                biases[k],
                outputs[k],
                (given_targets or outputs)[k],
                self._headers(cells.get("Targets")),
                name.place,
                {header: cell.place for header, cell in cells.items()}
                | {f"layerConnect {j}": place for (to, j), place in linked.items() if to == k},
            )
            for k, (name, cells) in enumerate(self.draft.layers)
        )

    def parts(self) -> tuple[w.Part, ...]:
        parts = []
        for name, flag, rows in self.draft.parts:
            learns = self._read(flag, "Learn", replace(_FLAG, expected="yes or no")) is not False
            values = tuple(tuple(map(self._number, row)) for row in rows)
            if (part := self._part(name)) and (values or not learns or part.element):
                parts.append(replace(part, learns=learns, values=values))
        return tuple(parts)

    def _part(self, name: Typed) -> w.Part | None:
        found = re.fullmatch(_PART, readers.as_text(name.value))
        if (
            not found
            or (found[1] in "bB") != (found[3] is None)
            or (found[3] and found[4] and not found[5])
        ):
            self.problems.append(
                f"{name.place}: {quoted(name.value)} names no weights. Enter a name such as "
                "IW{1,1}, LW{2,1}, b{1}, or IW{1,1}(2,3) for a single weight."
            )
            return None
        matrix = "b" if found[3] is None else found[1].upper()
        layer, source = self._find(Typed(found[2], name.place), "Layer"), 0
        if found[3]:
            source = self._find(Typed(found[3], name.place), "Input" if matrix == "IW" else "Layer")
        element = (int(found[4]) - 1, int(found[5] or 1) - 1) if found[4] else None
        return w.Part(matrix, layer, source, element, place=name.place)

    def _links(
        self, grid: str, noun: str, usual: Sequence[tuple[int, int]]
    ) -> dict[tuple[int, int], str]:
        if grid not in self.draft.links:
            return dict.fromkeys(usual, self.draft.place)
        return {
            (
                self._find(to._replace(place=cell.place), "Layer"),
                self._find(source._replace(place=cell.place), noun),
            ): cell.place
            for to, source, cell in self.draft.links[grid]
            if self._read(cell, grid, _FLAG)
        }

    def _flags(self, header: str) -> list[bool]:
        """Nothing if the whole column is blank. In any other column, a blank is 0."""
        flags = [self._read(cells.get(header), header, _FLAG) for _, cells in self.draft.layers]
        return [] if set(flags) == {None} else list(map(bool, flags))

    def _names(self, cells: Sequence[Typed], noun: str) -> list[str]:
        names: list[str] = []
        for n, cell in enumerate(cells, start=1):
            name = _plain_name(n if cell.value is None else cell.value, noun)
            if label_key(name) in map(label_key, names):
                self.problems.append(f"{cell.place}: {name} is listed twice. Rename one of them.")
            names.append(name)
        return names

    def _find(self, cell: Typed, noun: str) -> int:
        """By its name; or by its number in the list, if it has a name that is no number."""
        names, wanted = self.names[noun], _plain_name(cell.value, noun)
        for n, name in enumerate(names):
            if label_key(name) == label_key(wanted):
                return n
        for n, name in enumerate(names):
            if wanted == f"{noun} {n + 1}" and w.short_name(name) == name:
                return n
        table = "Layers" if noun == "Layer" else "Input groups"
        self.problems.append(
            f"{cell.place}: This refers to {quoted(wanted)}, but {table} has only "
            f"{listing(names)}. Fill in its row there, or clear this."
        )
        return 0

    def _headers(self, cell: Typed | None) -> w.Headers:
        headers = self._read(cell, "Columns", readers.headers()) or ()
        is_open = isinstance(headers, str) and label_key(headers) in ("all", "allothers", "therest")
        return () if is_open else headers

    def _number(self, cell: Typed) -> float:
        number = self._read(cell._replace(value=str(cell.value)), "A weight", _NUMBER, ())
        return number or 0.0

    def _read(
        self, cell: Typed | None, what: str, reader: Reader[T], blanks: Sequence[str] = ("", "auto")
    ) -> T | None:
        if cell is None or cell.value is None or str(cell.value).strip().casefold() in blanks:
            return None
        try:
            return reader.parse(cell.value)
        except ValueError as error:
            fix = str(error) or f"Enter {reader.expected}."
            self.problems.append(f"{cell.place}: {what} is {quoted(cell.value)}. {fix}")
            return None


def written_matrix(cell: Typed) -> list[list[Typed]]:
    """The rows of a matrix as MATLAB writes it, `[1 2; 3 4]`; or of a single number."""
    if not (isinstance(cell.value, str) and cell.value.strip().startswith("[")):
        return [[cell]]
    rows = (re.findall(r"[^\s,]+", row) for row in cell.value.strip("[] ").split(";"))
    return [[Typed(number, cell.place) for number in row] for row in rows if row]
