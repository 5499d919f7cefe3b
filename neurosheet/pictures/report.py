"""The report: its parts in order, as a PDF or as PNG pictures."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from neurosheet.core.page import Page
from neurosheet.data.table import Column
from neurosheet.model.model import Model
from neurosheet.pictures import diagram, paper, regions
from neurosheet.pictures.charts import ValuesIn
from neurosheet.pictures.lettering import house_style
from neurosheet.pictures.pages import page_strips, text_strip
from neurosheet.pictures.paper import Picture, Strip, abreast, gap
from neurosheet.sheets import style

_WARNING = replace(
    style.PARAGRAPH, bold=True, color=style.RED, fill=style.PALE_RED, valign="center"
)
_DOTS_PER_INCH = 200


@dataclass(frozen=True)
class Report:
    name: str  # of the workbook
    pages: Sequence[Page]
    values_in: ValuesIn
    model: Model | None  # None unless it is the one that the pages describe
    cases: Sequence[Column] | None = None  # of that run: its two inputs, then its targets
    warning: str = ""  # why the report is out of date
    notes: Sequence[str] = ()

    @property
    def footer(self) -> str:
        return "Out of date · " * bool(self.warning) + self.name


def as_pdf(report: Report) -> bytes:
    file = io.BytesIO()
    about = {"Title": f"Report on {report.name}", "Creator": "neurosheet", "CreationDate": None}
    with house_style(), PdfPages(file, metadata=about) as pdf:
        for figure in _page_figures(report, _strips(report)):
            pdf.savefig(figure, dpi=_DOTS_PER_INCH)
    return file.getvalue()


def as_pngs(report: Report) -> list[tuple[str, bytes]]:
    """Each page, and then each picture by itself, with its title."""
    with house_style():
        strips = _strips(report)
        pages = [("page", _png(figure)) for figure in _page_figures(report, strips)]
        return pages + [
            (picture.title, _png(paper.picture_figure(picture, report.footer)))
            for strip in strips
            for picture in strip.pictures
        ]


def _png(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": "neurosheet"})
    return file.getvalue()


def _page_figures(report: Report, strips: Sequence[Strip]) -> Iterator[Figure]:
    pages = paper.paginate(strips)
    for number, page in enumerate(pages, 1):
        yield paper.page_figure(page, report.footer, f"{number} of {len(pages)}")


def _strips(report: Report) -> list[Strip]:
    strips = [text_strip(report.warning, _WARNING), gap(8)] if report.warning else []
    strips += [text_strip(note, style.NOTE) for note in report.notes]
    parts = [_page_part(page, report.values_in) for page in report.pages]
    if report.model:
        parts += _model_parts(report.model, report.cases)
    for part in parts:
        strips += [*part, gap(22)]
    return strips


def _page_part(page: Page, values_in: ValuesIn) -> list[Strip]:
    has_title = any(block.styles[0].size >= style.TITLE.size for block in page.blocks[:1])
    return [*([] if has_title else _opening(page.name)), *page_strips(page, values_in)]


def _model_parts(model: Model, cases: Sequence[Column] | None) -> Iterator[list[Strip]]:
    if len(model.inputs) == 2:
        pictures = regions.regions(model, cases)
        yield _picture_part("What it answers", _about_regions(model, cases), pictures)
    yield _picture_part("The network", _about_diagrams(model), diagram.diagrams(model))


def _picture_part(title: str, note: str, pictures: Sequence[Picture]) -> list[Strip]:
    explanation = text_strip(note, style.NOTE, keeps_with_next=True)
    return [*_opening(title), explanation, *abreast(pictures)]


def _opening(title: str) -> list[Strip]:
    return [text_strip(title, style.TITLE, keeps_with_next=True), gap(3, keeps_with_next=True)]


def _about_regions(model: Model, cases: Sequence[Column] | None) -> str:
    text = "The background is the model's answer for each pair of inputs"
    if any(target.is_category for target in model.encoding.targets):
        text += "; a class is paler where it is less sure"
    if cases is None:
        return f"{text}. The cases are not drawn, because those of the run are not at hand."
    most = regions.MOST_DOTS
    which = f"{most:,} cases chosen at random" if len(cases[0].values) > most else "the cases"
    return f"{text}. The dots are {which}, training and test alike, coloured by their actual value."


def _about_diagrams(model: Model) -> str:
    sizes = (size for member in model.members for size in member.network.layout.sizes)
    sentences = [diagram.KEY]
    if max(sizes) > diagram.MOST_NEURONS:
        sentences.append("A wide layer shows the neurons with the largest outgoing weights.")
    if model.encoding.ramps:
        sentences.append('An input named "... 2 to 5" climbs from 0 to 1 across that stretch.')
    return " ".join(sentences)
