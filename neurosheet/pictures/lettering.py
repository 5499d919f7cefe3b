"""Fonts, and fitting text into a width. Lengths are in points."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import matplotlib.style
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from neurosheet.core.page import Style
from neurosheet.sheets import style

INK = Style().color
SMALL, USUAL, LARGE = 6.5, 7.5, 8.5
LINE_SPACING = 1.35
# For the scripts that matplotlib's own font lacks, on Linux, Windows and macOS.
_OTHER_FONTS = (
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Arial Unicode MS",
)


@contextmanager
def house_style() -> Iterator[None]:
    """Lay out, draw and save within this. It overrides the user's matplotlibrc."""
    installed = {font.name for font in fontManager.ttflist}
    settings = {
        "font.family": ["DejaVu Sans", *(name for name in _OTHER_FONTS if name in installed)],
        "font.size": USUAL,
        "text.parse_math": False,
        "text.color": INK,
        "pdf.fonttype": 42,  # Text can then be searched and copied.
        "axes.edgecolor": style.RULE,
        "axes.labelcolor": style.GREY,
        "axes.titley": 1,  # Left to itself, matplotlib measures every label to place a title.
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.bottom": False,
        "ytick.left": False,
        "grid.color": style.RULE,
        "grid.linewidth": 0.4,
        "legend.frameon": False,
        "legend.fontsize": SMALL,
    }
    for axis in ("xtick", "ytick"):
        settings |= {f"{axis}.labelsize": SMALL, f"{axis}.labelcolor": style.GREY}
        settings |= {f"{axis}.major.size": 0, f"{axis}.minor.size": 0}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in text)


def shortened(text: str, width: float, size: float, bold: bool = False) -> str:
    """One line. A text that is too long loses its middle, since names often differ at the end."""
    text = " ".join(_words(text))
    if width_of(text, size, bold) <= width:
        return text
    keep = min(len(text) // 2, int(width / size * 2))
    while keep > 1 and width_of(f"{text[:keep]}…{text[-keep:]}", size, bold) > width:
        keep -= 1
    return f"{text[:keep]}…{text[len(text) - keep :]}"


def wrapped(text: str, width: float, size: float, bold: bool = False, most: int = 50) -> list[str]:
    """Lines that fit the width, at `most` so many. A word is broken only if it must be."""
    lines, room = [""], width
    for word in _words(text):
        if lines[-1] and width_of(f" {word}", size, bold) > room:
            lines, room = [*lines, ""], width
        for character in " " * bool(lines[-1]) + word:
            if (needed := width_of(character, size, bold)) > room + 1e-6 and lines[-1]:
                lines, room = [*lines, ""], width
            lines[-1] += character
            room -= needed
        if len(lines) > most:
            return [*lines[: most - 1], lines[most - 1][:-1] + "…"]
    return lines


def _words(text: str) -> list[str]:
    return "".join(each if each.isprintable() else " " for each in text).split()


@cache
def _advance(character: str, bold: bool) -> float:
    """How far a character moves the pen, in a font of size 1."""
    font = FontProperties(size=1, weight="bold" if bold else "normal")
    with_it, without = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{character}|", "||")
    )
    return float(with_it - without)
