"""What a lab is: a function that writes one student's handout. docs/teaching.md has an example."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from neurosheet.actions.job import Job, prepare_job
from neurosheet.core.cells import Cell, Grid
from neurosheet.core.errors import NeurosheetError
from neurosheet.core.page import Page
from neurosheet.core.readers import as_text
from neurosheet.core.setting import Entry, Settings, settings_from
from neurosheet.data.keys import digest
from neurosheet.data.reading import find_cases
from neurosheet.data.settings import DATA_SHEET, PICTURE_SIZE
from neurosheet.data.table import RawTable
from neurosheet.engine.training import Observer
from neurosheet.kinds.settings import SETTINGS
from neurosheet.labs.questions import Question, Slip
from neurosheet.labs.typed import numbers_meant
from neurosheet.model.result import Result
from neurosheet.sheets import names

Rows = Sequence[Sequence[Cell]]
_MOST_DRAWS = 60
_SCORE_HEADERS = {"rmse": "RMSE", "accuracy": "Accuracy", "log_loss": "Log loss"}


class Unsuitable(Exception):
    """These data do not show what the lab is about, so others are drawn."""


@dataclass(frozen=True)
class Step:
    text: str
    # What the student changes before training, if the step trains. A test replays these.
    settings: dict[str, object] | None = None

    @property
    def changes(self) -> list[tuple[str, str]]:
        """The label and the value to type, for each change that is made on Config."""
        given = self.settings or {}
        return [
            (each.label, _as_typed(given[each.keyword]))
            for each in SETTINGS
            if each.keyword in given and not each.sheet
        ]


def _as_typed(value: object) -> str:
    if isinstance(value, float):
        return np.format_float_positional(value, trim="-")
    return ("no", "yes")[value] if isinstance(value, bool) else as_text(value)


@dataclass
class Handout:
    """One student's lab. Its answers are worked out as it is written, and never stored."""

    tables: dict[str, Grid] = field(default_factory=dict)  # the user's sheets, Data first
    pages: list[Callable[[], Page]] = field(default_factory=list)  # drawn only for a workbook
    config: dict[str, object] = field(default_factory=dict)  # as it is handed out
    items: list[Step | Question] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)  # of the steps that train
    _settings: dict[str, object] = field(default_factory=dict)  # as the steps have left them
    _found: dict[object, RawTable] = field(default_factory=dict)  # by sheet and Picture size

    def table(self, rows: Rows | Grid, sheet: str = names.DATA) -> None:
        """A sheet of cases under a row of headers; or a grid of pictures."""
        self.tables[sheet] = rows if isinstance(rows, Grid) else Grid.from_rows(sheet, rows)
        self._found.clear()

    def configure(self, **settings: object) -> None:
        self.config |= settings

    def step(self, text: str) -> None:
        self.items.append(Step(text))

    def train(self, text: str, **changes: object) -> Result:
        """A step that trains. The text tells of a single change; several are listed under it."""
        self.items.append(Step(text, changes))
        self._settings |= changes
        self.results.append(self.job().run(Observer()))
        return self.results[-1]

    def job(self, **changes: object) -> Job:
        """The training that Config now describes, with changes that the student is not told of."""
        settings = settings_from(SETTINGS, **(self.config | self._settings | changes))
        return prepare_job(
            settings, [], lambda: self._cases(settings), lambda: self.results[-1].model
        )

    def ask(
        self,
        text: str,
        answer: float,
        hint: str,
        within: float = 0,
        slips: Sequence[tuple[float, str]] = (),
        is_percent: bool = False,
        out_of: int | None = None,
    ) -> None:
        """A number. `slips` are the values that common mistakes give, each with its feedback."""
        own = [Slip(float(value), words) for value, words in slips]
        self.items.append(Question(text, float(answer), hint, within, (), own, is_percent, out_of))

    def ask_score(self, text: str, measure: str, within: float) -> None:
        """The last training's score on the test rows: rmse, accuracy or log_loss."""
        is_percent = measure == "accuracy"
        test, training = (
            score(self.results[-1], role, measure) * (100 if is_percent else 1)
            for role in ("test", "train")
        )
        hint = (
            "Check each change so far. Then read Summary, under Scores: the row Test, and the "
            f"column {_SCORE_HEADERS[measure]}."
        )
        slip = (training, "That is the row Training. A network is judged on rows it never saw.")
        self.ask(text, test, hint, within, [slip], is_percent)

    def choose(self, text: str, answer: str, wrong: Sequence[str], hint: str) -> None:
        """A choice between the answer and the `wrong` ones, which are shown in a mixed order."""
        choices = sorted({answer, *wrong}, key=lambda choice: digest(text, choice))
        if "," in "".join(choices):
            raise NeurosheetError(
                f'A choice for "{text}" has a comma, which would split it in two.'
            )
        if numbers_meant(answer):
            raise NeurosheetError(f'The answer to "{text}" is a number. Use ask, not choose.')
        self.items.append(Question(text, answer, hint, choices=choices))

    def require(self, condition: object) -> None:
        """State what the student must see happen. If it does not, the data are drawn again."""
        if not condition:
            raise Unsuitable

    @property
    def questions(self) -> list[Question]:
        return [item for item in self.items if isinstance(item, Question)]

    @property
    def settings(self) -> Settings:
        """As handed out. Config only names the sheet of a value that has one, such as a wiring."""
        settings = settings_from(SETTINGS, **self.config)
        for each, value in settings.values.items():
            if each.sheet:
                entry = Entry(each.label, each.sheet.usual_name, "")
                settings = settings.with_entry(each, value, entry)
        return settings

    @property
    def fingerprint(self) -> str:
        """Of the data and the number of questions, to tell if a later version makes others."""
        cells = (str((grid.cells.tolist(), grid.fills)) for grid in self.tables.values())
        return digest(*cells, str(len(self.questions)))

    def _cases(self, settings: Settings) -> RawTable:
        """Most steps train on the same sheet, so it is searched only once."""
        sheet = settings.get(DATA_SHEET, names.DATA)
        if (key := (sheet, settings.given(PICTURE_SIZE))) not in self._found:
            self._found[key] = find_cases(self.tables[sheet], settings)
        return self._found[key]


def score(result: Result, role: str, measure: str) -> float:
    """Of the first target."""
    return float(result.scores[role][0][measure] or 0)


@dataclass(frozen=True)
class Lab:
    name: str
    title: str
    aim: str
    theory: Sequence[str]  # paragraphs
    write: Callable[[Handout, np.random.Generator], None]
    minutes: int = 45

    def handout(self, seed: int) -> Handout:
        for draw in range(_MOST_DRAWS):
            try:
                self.write(handout := Handout(), np.random.default_rng([seed, draw]))
            except Unsuitable:
                continue
            if names.DATA not in handout.tables or not handout.questions:
                raise NeurosheetError(f"The lab {self.name} needs a table of Data, and a question.")
            return handout
        raise NeurosheetError(
            f"The lab {self.name} drew data {_MOST_DRAWS} times, and none met what it requires."
        )
