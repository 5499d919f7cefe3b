"""Every setting, in the order in which Config shows them, and which apply to a kind."""

from collections.abc import Iterable
from typing import Any

from neurosheet.core import group, readers
from neurosheet.core.findings import Finding
from neurosheet.core.page import Page
from neurosheet.core.setting import Setting, Settings
from neurosheet.core.words import listing
from neurosheet.data.series.settings import DELAYS, FEEDBACK_DELAYS, HORIZON, TIME_COLUMN, is_series
from neurosheet.kinds import KINDS, common
from neurosheet.kinds.kind import Kind
from neurosheet.sheets.config import Switch, config_page

NETWORK = Setting(
    "Network",
    readers.choice(list(KINDS)),
    "The kind of network. multilayer suits most tables.",
    group.MAIN,
    "multilayer",
)
KEEP_RUNS = Setting(
    "Keep runs",
    readers.yes_or_no(),
    "yes: keep a copy of the data, weights and predictions of each run, in a file beside this "
    "workbook. auto: only if you give a database to keep them in. no: never.",
    group.RECORD,
    shapes_results=False,
)


def kind_of(settings: Settings) -> Kind:
    return KINDS[settings[NETWORK]]


def settings_of(*kinds: Kind) -> tuple[Setting[Any], ...]:
    own = dict.fromkeys(setting for kind in kinds for setting in kind.settings)
    return _in_order([NETWORK, *own, KEEP_RUNS])


def settings_shown(settings: Settings) -> tuple[Setting[Any], ...]:
    """Those that apply to the chosen network, and any other that was given."""
    return _in_order(dict.fromkeys([*settings_of(kind_of(settings)), *settings.values]))


def config_for(name: str, settings: Settings) -> Page:
    applies = {kind.name: settings_of(kind) for kind in KINDS.values()}
    return config_page(name, settings_shown(settings), settings, Switch(NETWORK, applies))


def clashes(settings: Settings) -> list[str]:
    kind = kind_of(settings)
    problems = [*kind.clashes(settings), *common.overlong_log(settings)]
    if common.START_FROM in settings and common.START_FROM not in kind.settings:
        message = f"The {kind.name} network is always made afresh. Set Start from to random."
        problems.append(settings.problem(common.START_FROM, message))
    if is_series(settings) and DELAYS not in kind.settings:
        able = listing((name for name, each in KINDS.items() if DELAYS in each.settings), "or")
        fix = f"Enter none, or set Network to {able}."
        message = f"The {kind.name} network takes no delays. {fix}"
        problems.append(
            settings.problem(DELAYS if DELAYS in settings else FEEDBACK_DELAYS, message)
        )
    return problems


def not_applying(settings: Settings) -> list[Finding]:
    kind = kind_of(settings)
    others = [each for each in settings.values if each not in settings_of(kind)]
    reason = f"the {kind.name} network does not use it"
    findings = [finding for each in others for finding in settings.no_effect(each, reason)]
    if DELAYS in kind.settings and not is_series(settings):
        for each in (HORIZON, TIME_COLUMN):
            findings += settings.no_effect(each, "there are no Delays or Feedback delays")
    return findings


def _in_order(settings: Iterable[Setting[Any]]) -> tuple[Setting[Any], ...]:
    return tuple(sorted(settings, key=lambda setting: group.ORDER.index(setting.group)))


SETTINGS = settings_of(*KINDS.values())
