"""What exported code reads and what it answers, in no particular language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from neurosheet.data.encoding import Field
from neurosheet.data.marks import UNKNOWN
from neurosheet.data.new_cases import gap_codes, levels_in
from neurosheet.data.reading.cell import narrow, tidy
from neurosheet.model.arithmetic import Arithmetic, arithmetic_of
from neurosheet.model.expressions import Expression, call
from neurosheet.model.forecaster import Forecaster
from neurosheet.model.headers import OUTSIDE, headers_of
from neurosheet.model.model import Model, class_labels

NOT_READ = "Not read"
_ABOUT = [
    "A gap, a missing code or an unseen category counts as a typical value.",
    f'"{OUTSIDE}" names the inputs that are unlike any in training.',
    f'"{NOT_READ}" names those that hold a digit, but no plain number or ISO date: they are gaps.',
]
ONE_STEP = (
    "It forecasts one step from earlier values that you supply, each under its own name: "
    "y(t-1) is y one period before."
)


@dataclass(frozen=True)
class Reading:
    """How an input's cell becomes its number, or its category counted from 1."""

    field: Field
    words: dict[str, int | None]  # the category of each tidied text. None is a gap.
    numbers: dict[float, int | None]  # the same for numbers
    keeps_case: bool = False


class Answer(NamedTuple):
    header: str
    value: Expression
    classes: Sequence[object] = ()  # if the value is the place of one of these, counted from 1


class Outline(NamedTuple):
    readings: list[Reading]
    arithmetic: Arithmetic
    answers: list[Answer]
    about: list[str]  # sentences for the top of the file, with none of the user's text


def outline_of(model: Model) -> Outline:
    inputs = tuple(map(_with_gaps_at_zero, model.encoding.inputs))
    arithmetic = arithmetic_of(replace(model, encoding=replace(model.encoding, inputs=inputs)))
    about = [ONE_STEP] * isinstance(model, Forecaster) + _ABOUT
    return Outline(
        list(map(_reading, inputs)), arithmetic, list(_answers(model, arithmetic)), about
    )


def folded(text: str) -> str:
    return narrow(text).casefold()


def _with_gaps_at_zero(field: Field) -> Field:
    """Where a blank means off, a gap is a question mark: see `Encoding.encode_inputs`."""
    if not field.blank_is_off:
        return field
    return replace(field, signals=tuple(replace(s, if_blank=s.centre) for s in field.signals))


def _reading(field: Field) -> Reading:
    """The reader of new cases is asked what each spelling means, so that the two cannot differ."""
    codes = list(gap_codes(field))
    if not field.is_category:
        numbers = [float(code) for code in codes if not isinstance(code, str)]
        words = [folded(tidy(code)) for code in codes if isinstance(code, str)]
        return Reading(field, dict.fromkeys(words), dict.fromkeys(numbers))
    if field.in_pattern:
        codes.append(UNKNOWN)
    texts = [tidy(each) for each in field.levels if isinstance(each, str)]
    letters = [each for each in texts if each.isascii() and each.isalpha()]
    # Letter case counts, as in genotypes, if the reader does not know a loosely typed category.
    keeps_case = _read(field, letters[:1]) != _read(field, [f"{e}.".upper() for e in letters[:1]])
    keeps_case = keeps_case and not field.in_pattern and letters == texts
    stems = [(each if keeps_case else folded(each)).removesuffix(".") for each in texts]
    gaps = ["", *(folded(tidy(code)) for code in codes if isinstance(code, str))]
    tried = [*gaps, *stems, *(f"{stem}." for stem in stems), "true", "false"]
    numbers = [each for each in (*codes, *field.levels, 1.0, 0.0) if isinstance(each, float)]
    return Reading(
        field,
        {t: n for t, n in zip(tried, _read(field, tried), strict=True) if n or t in gaps},
        {x: n for x, n in zip(numbers, _read(field, numbers), strict=True) if n or x in codes},
        keeps_case,
    )


def _read(field: Field, cells: Sequence[object]) -> list[int | None]:
    return [int(value) + 1 if value >= 0 else None for value in levels_in(field, cells)]


def _answers(model: Model, arithmetic: Arithmetic) -> Iterator[Answer]:
    for n, (headers, steps) in enumerate(zip(headers_of(model), arithmetic.answers, strict=True)):
        if headers.target.is_category:
            classes = class_labels(headers.target).tolist()
            yield Answer(headers.predicted, call("place of largest", steps), classes)
            if model.gives_probabilities:
                yield from map(Answer, headers.probabilities, steps.each())
            continue
        yield Answer(headers.predicted, steps)
        if (margin := model.margin(n)) is not None:
            low, high = headers.interval
            yield Answer(low, call("-", steps, margin))
            yield Answer(high, call("+", steps, margin))
