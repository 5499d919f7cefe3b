"""The one exception, and the one warning, that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class NeurosheetError(Exception):
    """Something that the user can mend. The message gives the place, what was found, and the fix.

    For example: Config!B7: Learning rate is "fast". Enter a number above 0, such as 0.1.
    """


class NeurosheetWarning(UserWarning):
    """A finding that needs a look, for a Python caller, who has no Checks sheet."""


REFUSALS = (NeurosheetError, MemoryError)  # Any other exception is a fault of neurosheet's.


def message_of(error: NeurosheetError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "There was not enough memory. Close other programs, or use fewer rows or inputs."
    return str(error)


def raise_together(problems: Iterable[str]) -> None:
    """Report every problem at once, one a line, so that one round of edits mends them all."""
    if message := "\n".join(dict.fromkeys(problems)):
        raise NeurosheetError(message)


def closest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known name that `word` is probably a misspelling of."""
    by_lower_case = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown name, or nothing."""
    match = closest(word, known)
    return f' Did you mean "{match}"?' if match else ""
