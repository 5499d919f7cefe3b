"""Strips of content, and their places on sheets of paper. Lengths are in points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from neurosheet.pictures.lettering import LARGE, LINE_SPACING, SMALL, shortened, wrapped
from neurosheet.sheets import style

_A4, _MARGIN, _FOOT = (595.3, 841.9), 40, 16
WIDTH, HEIGHT = _A4[0] - 2 * _MARGIN, _A4[1] - 2 * _MARGIN - _FOOT


@dataclass(frozen=True)
class Pen:
    """Draws on a figure, measuring right and down from a corner of its own."""

    figure: Figure
    left: float
    top: float

    def moved(self, right: float, down: float) -> "Pen":
        return replace(self, left=self.left + right, top=self.top + down)

    @cached_property
    def _transform(self) -> Transform:
        height = self.figure.get_figheight() * 72
        to_inches = Affine2D().scale(1, -1).translate(self.left, height - self.top).scale(1 / 72)
        return to_inches + self.figure.dpi_scale_trans

    def add(self, artist: Artist) -> None:
        artist.set_transform(self._transform)
        self.figure.add_artist(artist)

    def text(self, x: float, y: float, text: str, **look: Any) -> None:
        """One line, whose middle is at `y`."""
        self.add(Text(x, y, text, **{"va": "center_baseline", **look}))

    def lines(self, x: float, y: float, lines: Sequence[str], size: float, **look: Any) -> float:
        """Lines from `y` down. Returns where they end."""
        step = size * LINE_SPACING
        for n, line in enumerate(lines):
            self.text(x, y + n * step + size, line, size=size, va="baseline", **look)
        return y + len(lines) * step

    def title(self, text: str, width: float) -> float:
        """The title of a picture. Returns where it ends."""
        lines = wrapped(text, width, LARGE, bold=True, most=2)
        return self.lines(2.5, 10, lines, LARGE, weight="bold")

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        across, down = self.figure.get_size_inches() * 72
        bottom = down - self.top - top - height
        box = ((self.left + left) / across, bottom / down, width / across, height / down)
        return self.figure.add_axes(box)


@dataclass(frozen=True)
class Picture:
    """Something that also makes sense as a file of its own."""

    title: str
    width: float
    height: float
    draw: Callable[[Pen], None]


@dataclass(frozen=True)
class Strip:
    """A row of cells or of pictures, which is never split between two pages."""

    height: float
    draw: Callable[[Pen], None] | None = None  # None for a gap
    pictures: Sequence[Picture] = ()
    keeps_with_next: bool = False
    header: "Strip | None" = None  # repeated above it when it opens a page


def gap(height: float, keeps_with_next: bool = False) -> Strip:
    return Strip(height, keeps_with_next=keeps_with_next)


def abreast(pictures: Sequence[Picture]) -> Iterator[Strip]:
    """The pictures in order, as many to a strip as fit."""
    rows: list[list[Picture]] = []
    for picture in pictures:
        if not rows or sum(each.width for each in rows[-1]) + picture.width > WIDTH + 1:
            rows.append([])
        rows[-1].append(picture)
    return map(_picture_strip, rows)


def side_by_side(strips: Sequence[Strip], picture: Picture) -> Strip:
    """The strips one under the other, with the picture at the right edge beside them."""

    def draw(pen: Pen) -> None:
        _draw_all(strips, pen)
        picture.draw(pen.moved(WIDTH - picture.width, -7))

    return Strip(max(_height(strips), picture.height), draw, [picture])


def paginate(strips: Sequence[Strip]) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    for run in _kept_together(strips):
        if _height(pages[-1]) + _height(run) > HEIGHT and pages[-1]:
            pages.append([run[0].header] if run[0].header else [])
        pages[-1] += run if pages[-1] else run[run[0].draw is None :]
    return [page for page in pages if any(strip.draw for strip in page)]


def page_figure(strips: Sequence[Strip], footer: str, number: str) -> Figure:
    pen = _blank(*_A4, _MARGIN, footer)
    pen.text(WIDTH, HEIGHT + _FOOT, number, size=SMALL, color=style.GREY, ha="right")
    _draw_all(strips, pen)
    return pen.figure


def picture_figure(picture: Picture, footer: str) -> Figure:
    margin = 10
    pen = _blank(picture.width + 2 * margin, picture.height + 2 * margin + 8, margin, footer)
    picture.draw(pen)
    return pen.figure


def _blank(width: float, height: float, margin: float, footer: str) -> Pen:
    pen = Pen(Figure(figsize=(width / 72, height / 72)), margin, margin)
    footer = shortened(footer, width - 2 * margin - 40, SMALL)
    pen.text(0, height - 2 * margin, footer, size=SMALL, color=style.GREY)
    return pen


def _draw_all(strips: Sequence[Strip], pen: Pen) -> None:
    for strip in strips:
        if strip.draw:
            strip.draw(pen)
        pen = pen.moved(0, strip.height)


def _picture_strip(pictures: Sequence[Picture]) -> Strip:
    def draw(pen: Pen) -> None:
        for picture in pictures:
            picture.draw(pen)
            pen = pen.moved(picture.width, 0)

    return Strip(max(picture.height for picture in pictures), draw, pictures)


def _kept_together(strips: Sequence[Strip]) -> Iterator[list[Strip]]:
    """Strips that belong on one page, as far as a page can hold them."""
    run: list[Strip] = []
    for strip in strips:
        if run and (not run[-1].keeps_with_next or _height([*run, strip]) > HEIGHT - 60):
            yield run
            run = []
        run.append(strip)
    yield from [run] if run else []


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)
