"""What a setting is. Its Config row, keyword, checks and reference all come from one of these."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from neurosheet.core.cells import ErrorValue, Grid, Moment
from neurosheet.core.errors import NeurosheetError, raise_together, suggestion
from neurosheet.core.findings import Finding
from neurosheet.core.page import Page
from neurosheet.core.words import quoted

T = TypeVar("T")


@dataclass(frozen=True)
class Reader(Generic[T]):
    """Turns what was typed into a value."""

    parse: Callable[[Any], T]  # raises ValueError, with its own fix if it has a better one
    expected: str  # completes "Enter ..."
    choices: Sequence[str] = ()  # for the drop-down
    as_text: bool = False  # whether a spreadsheet would mangle the entry in an ordinary cell
    show: Callable[[Any], str] | None = None  # if what Python gave would be misread as text


@dataclass(frozen=True)
class OwnSheet:
    """For a value that is too large for a cell. Config only names the sheet that holds it."""

    usual_name: str
    read: Callable[[Grid], Any]
    draw: Callable[[str, Any], Page]
    starter: Callable[[Sequence[str]], Any]  # the value to begin with, from the inputs' headers


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    label: str
    reader: Reader[T]
    help: str
    group: str  # its heading on Config
    default: str | float = "auto"  # as Config shows it
    sheet: OwnSheet | None = None
    shapes_results: bool = True  # If not, a change to it leaves the results up to date.

    @property
    def keyword(self) -> str:
        return self.label.lower().replace(" ", "_")


@dataclass(frozen=True)
class Entry:
    """A label and a value as the user typed them."""

    label: str
    value: object
    place: str  # a cell of Config, "--set", or nothing for a Python keyword
    label_place: str = ""


def label_key(label: str) -> str:
    """`Learning rate`, `learning_rate` and `LEARNING-RATE:` are one label."""
    return re.sub(r"[\W_]+", "", label.casefold())


@dataclass(frozen=True)
class Settings:
    """The values that the user gave. A setting that is left at its default is not among them."""

    values: dict[Setting[Any], Any] = field(default_factory=dict)
    entries: dict[Setting[Any], Entry] = field(default_factory=dict)
    overridden: dict[Setting[Any], Entry] = field(default_factory=dict)

    def given(self, setting: Setting[T]) -> T | None:
        value: T | None = self.values.get(setting)
        return value

    def get(self, setting: Setting[T], otherwise: T) -> T:
        value: T = self.values.get(setting, otherwise)
        return value

    def __getitem__(self, setting: Setting[T]) -> T:
        """The value of a setting whose default is a value, not `auto`."""
        value = self.given(setting)
        return setting.reader.parse(setting.default) if value is None else value

    def __contains__(self, setting: Setting[Any]) -> bool:
        return setting in self.values

    def with_values(self, values: dict[Setting[Any], Any]) -> "Settings":
        return replace(self, values=self.values | values)

    def with_entry(self, setting: Setting[T], value: T, entry: Entry) -> "Settings":
        return replace(self.with_values({setting: value}), entries=self.entries | {setting: entry})

    def without(self, setting: Setting[Any]) -> "Settings":
        return replace(self, values={each: v for each, v in self.values.items() if each != setting})

    def own_pages(self) -> dict[Setting[Any], Page]:
        """The sheet of each given setting that has one, such as Wiring, under its usual name."""
        return {
            setting: setting.sheet.draw(setting.sheet.usual_name, value)
            for setting, value in self.values.items()
            if setting.sheet
        }

    def problem(self, setting: Setting[Any], message: str) -> str:
        """A message that opens with the place where the setting was typed."""
        entry = self.entries.get(setting)
        return _at(entry.place if entry else "", message)

    def error(self, setting: Setting[Any], message: str) -> NeurosheetError:
        return NeurosheetError(self.problem(setting, message))

    def no_effect(self, setting: Setting[Any], reason: str) -> list[Finding]:
        """A finding that the setting changes nothing in this run, if the user gave it."""
        if setting not in self:
            return []
        place = self.entries[setting].place
        found = f"{setting.label} has no effect, because {reason}."
        return [Finding("no-effect", found, "It was passed over.", (place,) * ("!" in place))]


def read_settings(
    declared: Sequence[Setting[Any]], entries: Iterable[Entry], overrides: Iterable[Entry] = ()
) -> tuple[Settings, list[str]]:
    """The settings that could be read, and a message for each one that could not."""
    problems: list[str] = []
    typed, overriding = _match(declared, entries, problems), _match(declared, overrides, problems)
    in_force, values = typed | overriding, {}
    for setting, entry in in_force.items():
        try:
            if (value := _parse(setting, entry.value)) is not None:
                values[setting] = value
        except ValueError as error:
            fix = str(error) or f"Enter {setting.reader.expected}."
            problems.append(_at(entry.place, f"{setting.label} is {quoted(entry.value)}. {fix}"))
    overridden = {setting: typed[setting] for setting in overriding if setting in typed}
    return Settings(values, in_force, overridden), problems


def settings_from(declared: Sequence[Setting[Any]], **keywords: object) -> Settings:
    """The settings that Python keywords give."""
    settings, problems = read_settings(declared, keyword_entries(keywords))
    raise_together(problems)
    return settings


def keyword_entries(keywords: dict[str, object]) -> list[Entry]:
    return [Entry(keyword, value, "") for keyword, value in keywords.items()]


def _match(
    declared: Sequence[Setting[Any]], entries: Iterable[Entry], problems: list[str]
) -> dict[Setting[Any], Entry]:
    by_key = {label_key(setting.label): setting for setting in declared}
    matched: dict[Setting[Any], Entry] = {}
    for entry in entries:
        setting = by_key.get(label_key(entry.label))
        if setting is None:
            hint = suggestion(entry.label.replace("_", " "), [each.label for each in declared])
            fix = hint or " Remove it, or move a note of your own to column C or further right."
            fix = fix if entry.label_place else hint
            message = f"There is no setting called {quoted(entry.label)}.{fix}"
            problems.append(_at(entry.label_place or entry.place, message))
        elif (first := matched.get(setting)) is None or _is_blank(first.value):
            matched[setting] = entry
        elif not _is_blank(entry.value) and str(entry.value) != str(first.value):
            message = f"{setting.label} is also set to {quoted(first.value)} at {first.place}."
            problems.append(_at(entry.place, f"{message} Keep one of the two."))
    return matched


def _parse(setting: Setting[T], value: object) -> T | None:
    """The value, or None when it leaves the choice to neurosheet."""
    words_for_default = {"auto", "default"} | ({"none"} if setting.default == "none" else set())
    words_for_default -= set(setting.reader.choices) - {setting.default}  # Delays may be auto.
    if _is_blank(value) or (isinstance(value, str) and label_key(value) in words_for_default):
        return None
    if isinstance(value, ErrorValue):
        raise ValueError
    if isinstance(value, Moment):
        raise ValueError(
            "The spreadsheet has turned what was typed into a date or a time. "
            f"Format the cell as Text, then enter {setting.reader.expected}."
        )
    parsed = setting.reader.parse(value)
    # Config shows such a default in its cell, which does not make it the user's choice.
    has_value = setting.default not in ("auto", "none")
    return None if has_value and parsed == setting.reader.parse(setting.default) else parsed


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _at(place: str, message: str) -> str:
    return f"{place}: {message}" if place else message
