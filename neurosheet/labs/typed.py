"""Answers as people type them. What is in doubt is not read, so the instructor is told."""

import math
import re
from collections.abc import Sequence

from neurosheet.data.reading.cell import cell_key, narrow
from neurosheet.data.reading.numbers import read_number

_NAMES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_SPELT = {name: str(n) for n, name in enumerate(_NAMES.split())} | {
    "minus": "-",
    "negative": "-",
    "plus": "+",
    "percent": "%",
}
_FACTORS = {"thousand": 1e3, "million": 1e6, "millions": 1e6}
_NUMBER = re.compile(
    r"(?P<before>[a-z~ ]*?) ?(?P<number>[-+]? ?[.,]?\d(?:[\d.,' ]*\d)?(?:e[-+]?\d+)?(?: ?%)?)"
    r"(?:(?: ?(?P<slash>/) ?| (?:out )?of (?:the )?)(?P<whole>\d+))?(?P<after>[a-z ]*)"
)
# Beside a number, these leave it as it is. So do the question's own words, such as "epochs"...
_HARMLESS = (
    r"about|approx|approximately|roughly|around|almost|nearly|exactly|only|all|of|them|it|is"
)
# ...but never these.
_QUALIFYING = (
    r"no|not|but|or|than|below|above|under|over|least|most|half|twice|before|after"
    r"|less|more|lower|higher|up|down|(?:fall|rise|drop|grow)s?"
)
_FILLERS = r"a|an|the|it|its|is|are|of|one|that|this|they|there|each|and|because"
_YES_OR_NO = {"y": "yes", "true": "yes", "n": "no", "false": "no"}


def numbers_meant(
    given: object, asked: str = "", is_count: bool = False, out_of: int | None = None
) -> list[float]:
    """From `-1`, `minus one`, `w = -1`, `37 epochs` or `2 of 4`. Only `1,234` has two readings."""
    if isinstance(given, int | float) and not isinstance(given, bool):
        return [float(given)]
    if not isinstance(given, str) or len(given) > 100:
        return []
    text = _plain(given)
    if out_of and (word := re.fullmatch(r"(all|none)(?: of them)?", text)):
        return [out_of if word[1] == "all" else 0]
    if not (found := _NUMBER.fullmatch(text)):
        return []
    words = re.findall(r"[a-z]+", f"{found['before']} {found['after']}")
    factor = _FACTORS[words.pop()] if words and words[-1] in _FACTORS else 1
    if not all(_is_harmless(word, asked) for word in words):
        return []
    if found["whole"] and out_of and int(found["whole"]) != out_of:
        return []
    if found["whole"] and not out_of and (found["slash"] or not is_count):
        if not found["slash"] or not int(found["whole"]):
            return []
        factor /= int(found["whole"])
    readings = read_number(found["number"].strip()) or ()
    return sorted({factor * each for each in readings if math.isfinite(each)})


def choice_meant(given: object, choices: Sequence[str]) -> str | None:
    """The choice with the same words; or the one of which they are a good part, and of no other."""
    if same := [choice for choice in choices if cell_key(choice) == cell_key(given)]:
        return same[0]
    typed = _telling_words(_YES_OR_NO.get(cell_key(given), cell_key(given)).split(" because ")[0])
    words = {choice: _telling_words(choice) for choice in choices}
    touched = [choice for choice in choices if set(typed) & set(words[choice])]
    if len(same := [choice for choice in touched if words[choice] == typed]) == 1:
        return same[0]
    if len(touched) == 1:
        own = words[touched[0]]
        runs = (own[n : n + len(typed)] for n in range(len(own)))
        if typed in runs and 2 * len(typed) >= len(own):
            return touched[0]
    return None


def _plain(text: str) -> str:
    """In small letters and digits, and without the name that `name = ` gives it."""
    text = re.sub("[−–—]", "-", narrow(cell_key(text))).replace("approx.", "approx")
    text = re.sub(r"^\w* ?[=≈]", "", text).lstrip(" '\"").rstrip(" .!'\"")
    return re.sub(r"[a-z]+", lambda word: _SPELT.get(word[0], word[0]), text)


def _is_harmless(word: str, asked: str) -> bool:
    if re.fullmatch(_QUALIFYING, word):
        return False
    own = {each.removesuffix("s") for each in re.findall(r"[a-z]{2,}", asked.casefold())}
    return bool(re.fullmatch(_HARMLESS, word)) or word.removesuffix("s") in own


def _telling_words(text: str) -> list[str]:
    words = re.findall(r"\w+", text.casefold())
    return [word for word in words if not re.fullmatch(_FILLERS, word)]
