"""Small helpers for messages in plain English."""

from collections.abc import Container, Iterable, Sequence


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], conjunction: str = "and", most: int = 8) -> str:
    """`a, b and c`. A long list ends with how many more there are."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def quoted(value: object, most: int = 60) -> str:
    """A user's value inside a message, cut short if it is long."""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 1]}…"'


def figure(number: float) -> str:
    """A number for a sentence: three significant digits, or a whole number when it is large."""
    return f"{number:,.0f}" if 999.5 <= abs(number) < 1e15 else f"{number:.3g}"


def aligned(columns: Iterable[Sequence[str]], to_right: Container[int] = ()) -> list[str]:
    """The lines of a table for a terminal. The columns in `to_right` are aligned on the right."""
    padded = []
    for n, column in enumerate(columns):
        pad, width = str.rjust if n in to_right else str.ljust, max(map(len, column))
        padded.append([pad(text, width) for text in column])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def match_key(name: object) -> str:
    """What is compared when a typed name is looked up: letter case and spacing do not count."""
    return " ".join(str(name).casefold().split())
