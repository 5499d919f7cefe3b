"""The Settings button: the main settings in a dialog, checked, and then written to Config."""

from collections.abc import Sequence
from typing import Any

from neurosheet.actions.book import Book
from neurosheet.actions.cases import data_cases
from neurosheet.actions.config_edits import put_on_config
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.form import Field, Form
from neurosheet.core.host import LiveHost
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Entry, Setting, read_settings
from neurosheet.data.settings import INPUTS, TARGETS
from neurosheet.kinds import common
from neurosheet.kinds.multilayer import settings as multilayer
from neurosheet.sheets.config import shown_value

SHOWN: Sequence[Setting[Any]] = (
    TARGETS,
    INPUTS,
    multilayer.HIDDEN_LAYERS,
    multilayer.ACTIVATIONS,
    common.BIAS,
    common.EPOCHS,
    common.TOLERANCE,
    common.LEARNING_RATE,
)


def edit_settings(book: Book, host: LiveHost) -> str:
    if host.form is None:
        raise NeurosheetError("This program has no dialog. Type the settings on the Config sheet.")
    host.check_writable()
    before = _texts_on_config(book)
    host.show_status("Ready.")
    if (texts := _ask_until_right(host.form, before, _headers(book))) is None:
        return "Nothing was changed."
    # Only what was changed is written, so that a formula on Config stays a formula.
    changed = [setting for setting in SHOWN if texts[setting] != before[setting]]
    settings, _ = read_settings(SHOWN, [Entry(each.label, texts[each], "") for each in changed])
    put_on_config(book, {setting: shown_value(setting, settings) for setting in changed})
    return "The settings are on Config. Press Train."


def _texts_on_config(book: Book) -> dict[Setting[Any], str]:
    entries = book.settings()[0].entries
    return {
        setting: as_text(entries[setting].value if setting in entries else setting.default)
        for setting in SHOWN
    }


def _headers(book: Book) -> list[str]:
    try:
        return [column.name for column in data_cases(book, book.settings()[0]).columns]
    except NeurosheetError:  # Train will say what is wrong, and the dialog may be the cure.
        return []


def _ask_until_right(
    form: Form, texts: dict[Setting[Any], str], headers: list[str]
) -> dict[Setting[Any], str] | None:
    fields = [_field(setting, text, headers) for setting, text in texts.items()]
    while (answers := form.ask("Main settings", fields)) is not None:
        texts = dict(zip(SHOWN, answers, strict=True))
        fields = [_field(setting, text, headers) for setting, text in texts.items()]
        if not any(field.problem for field in fields):
            return texts
    return None


def _field(setting: Setting[Any], text: str, headers: list[str]) -> Field:
    _, problems = read_settings([setting], [Entry(setting.label, text, "")])
    offered: Sequence[str] = setting.reader.choices
    if setting is TARGETS:
        offered = headers
    elif setting is INPUTS and headers:  # Only one choice can be picked, so it lists them all.
        offered = [", ".join(headers)]
    choices = list(dict.fromkeys([str(setting.default), *offered]))
    return Field(setting.label, text, setting.help, choices, " ".join(problems))
