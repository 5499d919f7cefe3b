"""A time series made ready for learning: each row with its past, and the latest held out."""

from dataclasses import dataclass, replace

import numpy as np

from neurosheet.core import limits
from neurosheet.core.arrays import Mask
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.findings import Finding
from neurosheet.core.setting import Settings, label_key
from neurosheet.core.words import count, listing, quoted
from neurosheet.data import split
from neurosheet.data.case_findings import said_filled
from neurosheet.data.dataset import Dataset, take
from neurosheet.data.encoding import Encoding
from neurosheet.data.keys import lasting_keys, table_fingerprint
from neurosheet.data.leaks import leak_findings
from neurosheet.data.roles import Roles
from neurosheet.data.series import choosing
from neurosheet.data.series.columns import series_roles
from neurosheet.data.series.lags import Lag, lagged, lags_named
from neurosheet.data.series.resuming import roles_as_known
from neurosheet.data.series.settings import DELAYS, FEEDBACK_DELAYS
from neurosheet.data.series.timeline import Timeline, last_known, timeline_of
from neurosheet.data.settings import CONFLICT_RADIUS, CONFLICTS, SPLIT, TEST_SHARE
from neurosheet.data.study import Study, refuse_huge_numbers, refuse_too_little
from neurosheet.data.table import Table

_FEWEST_CASES = 3


@dataclass(frozen=True, kw_only=True)
class SeriesStudy(Study):
    """`data.times` are the periods of the cases."""

    line: Timeline
    first_test: int  # the period; or the end of the line
    season: int | None

    @property
    def input_names(self) -> list[str]:
        return [column.name for column in self.line.inputs]


def prepare_series(
    table: Table, settings: Settings, known: Encoding | None, trained_on: np.ndarray | None
) -> SeriesStudy:
    """`known` and `trained_on` are those of the starting weights, if any."""
    roles, time = series_roles(table, settings)
    if known is not None:
        roles = roles_as_known(table.place, roles, known)
    refuse_huge_numbers(table.place, roles.inputs + roles.targets)
    line = timeline_of(table.place, roles.inputs, roles.targets, time)
    has_targets = line.has_targets
    first_test = _first_test(line, has_targets, roles, settings)
    lags = _lags(line, first_test, settings, known)
    inputs = lagged(line, lags)
    periods = np.flatnonzero(has_targets & _has_past(line, has_targets, lags))
    cases = np.arange(len(periods))
    data = Dataset(take(inputs, periods), take(line.targets, periods), cases, 0 * cases, periods)
    keys, is_test = lasting_keys(data.inputs + data.targets), periods >= first_test
    if trained_on is not None and len(seen := np.flatnonzero(np.isin(keys, trained_on))):
        is_test[: seen[-1] + 1] = False
        first_test = max(first_test, int(periods[seen[-1]]) + 1)
    _refuse_too_short(int((~is_test).sum()), lags, settings)
    place = replace(line.place, rows=line.place.rows[line.rows[periods]])
    refuse_too_little(place, take(data.targets, ~is_test))
    training = data.take(~is_test)
    at_once = tuple(c for c, lag in zip(training.inputs, lags, strict=True) if not lag.delay)
    findings = (
        *(leak_findings(replace(training, inputs=at_once), place) if at_once else ()),
        *said_filled(roles.findings, roles.inputs, last_known),
        *_about_time(line, has_targets, periods),
        *line.findings,
        *settings.no_effect(CONFLICTS, "a series keeps its rows"),
        *settings.no_effect(CONFLICT_RADIUS, "a series keeps its rows"),
        *(() if roles.inputs else settings.no_effect(DELAYS, "there are no inputs")),
    )
    return SeriesStudy(
        place,
        data,
        is_test,
        split.with_validation(training, len(data), settings),
        np.where(is_test, -1, cases),
        cases,
        "last rows",
        roles.targets_guessed,
        keys,
        table_fingerprint(table),
        findings,
        line=line,
        first_test=first_test,
        season=choosing.season_of(line, first_test),
    )


def _first_test(line: Timeline, has_targets: Mask, roles: Roles, settings: Settings) -> int:
    known = np.flatnonzero(has_targets)
    if label_key(settings.get(SPLIT, "last rows")) == "lastrows":
        wanted = split.test_rows_wanted(len(known), settings)
        return int(known[-wanted]) if wanted else len(line)
    column = roles.split_column
    if column and (named := split.roles_named_by(column, settings)) is not None:
        is_test = named[line.rows[known]] == "test"
        if (np.diff(is_test * 1) >= 0).all():
            return int(known[is_test][0]) if is_test.any() else len(line)
    message = "A time series is tested on its latest rows, or its future would leak into training."
    raise settings.error(SPLIT, f"{message} Enter auto, or a column that marks the last rows test.")


def _lags(line: Timeline, end: int, settings: Settings, known: Encoding | None) -> list[Lag]:
    wanted = [(column, settings.given(DELAYS) or (0,)) for column in line.inputs]
    wanted += [(column, settings.get(FEEDBACK_DELAYS, ())) for column in line.targets]
    lags = [Lag(c.name, n) for c, delays in wanted if not isinstance(delays, str) for n in delays]
    open_ = [column for column, delays in wanted if delays == "auto"]
    if len(lags) * len(line) > limits.ENCODED_VALUES / 4:
        message = f"With these delays, {len(line):,} rows have {len(lags):,} inputs each."
        raise settings.error(DELAYS, f"{message} That is past the limit. List fewer delays.")
    if known is not None:
        own, names = lags_named([each.name for each in known.inputs]), {c.name for c in open_}
        targets = [[each.name for each in side] for side in (known.targets, line.targets)]
        if {lag for lag in own if lag.column not in names} != set(lags) or targets[0] != targets[1]:
            raise NeurosheetError(
                f"The weights predict {listing(targets[0])} from {listing(n.name for n in own)}. "
                "Set the columns and delays to match, or Start from to random."
            )
        return own
    _refuse_too_short(end - max((lag.delay for lag in lags), default=1), lags, settings)
    lags += choosing.choose_lags(line, end, lags, open_) if open_ else []
    order = [column.name for column, _ in wanted]
    return sorted(lags, key=lambda lag: (order.index(lag.column), lag.delay))


def _has_past(line: Timeline, has_targets: Mask, lags: list[Lag]) -> Mask:
    """Whether each delay of a period reaches a row, and one with a value if it is fed back."""
    has_past, has_row = np.ones(len(line), bool), line.rows >= 0
    targets = {target.name for target in line.targets}
    for is_fed_back, delay in {(lag.column in targets, lag.delay) for lag in lags}:
        is_there = has_targets if is_fed_back else has_row
        has_past &= np.append(np.zeros(delay, bool), is_there)[: len(line)]
    return has_past


def _refuse_too_short(cases: int, lags: list[Lag], settings: Settings) -> None:
    if cases < _FEWEST_CASES:
        reach = max((lag.delay for lag in lags), default=1)
        rows = count(max(cases, 0), "training row has", "training rows have")
        raise settings.error(
            FEEDBACK_DELAYS if settings.given(FEEDBACK_DELAYS) else DELAYS,
            f"The delays reach back {count(reach, 'step')}, and only {rows} "
            f"so much unbroken past. Use shorter delays, add rows, or lower {TEST_SHARE.label}.",
        )


def _about_time(line: Timeline, has_targets: Mask, cases: np.ndarray) -> list[Finding]:
    findings = []
    if line.time is not None:
        found = f"{quoted(line.time.name)} is the time axis, in steps of {line.clock}."
        findings.append(Finding("time-axis", found, "It puts the rows in order."))
    else:
        done = "Each row was taken as the step after the row above it, so the oldest must be first."
        findings.append(Finding("time-axis", "No column was taken as the time.", done))
    if len(lacking := np.setdiff1d(np.flatnonzero(has_targets), cases)):
        found = f"{count(len(lacking), 'row lacks', 'rows lack')} the past that the delays need."
        cells = line.place.whole_rows(line.rows[lacking])
        findings.append(Finding("no-past", found, "Used only as the past of later rows.", cells))
    if len(holes := np.flatnonzero((~has_targets & (line.rows >= 0))[: cases[-1]])):
        found = f"Before the last known target, {count(len(holes), 'row has', 'rows have')} none."
        cells = line.place.whole_rows(line.rows[holes])
        findings.append(Finding("no-target", found, "Forecast, and not trained on.", cells))
    return findings
