"""The warning that names a case's doubtful inputs: as a formula, and as the text it comes to."""

from collections.abc import Sequence
from itertools import groupby

from neurosheet.model.headers import OUTSIDE
from neurosheet.sheets.calculator.inputs import Doubt
from neurosheet.sheets.calculator.syntax import text

DOUBT = "Doubt: "  # opens the header of each input's column of doubts
_MOST_NAMED = 8
_OPENINGS = {
    Doubt.BLANK: "Blank, so filled in: ",
    Doubt.OUTSIDE: f"{OUTSIDE}: ",
    Doubt.NOT_A_CHOICE: "Not one of the choices: ",
    Doubt.NOT_A_NUMBER: "Not a number: ",
}


def tie_break(n: int, inputs: int) -> float:
    """Added to the doubt of input n, so that LARGE goes through equal doubts from the left."""
    return (inputs - n) / 100_000


def warning_formula(doubts: str, headers: str, inputs: int) -> str:
    """Excel 2016 has no TEXTJOIN, so each name has a term of its own."""
    openings, terms = ",".join(map(text, _OPENINGS.values())), []
    for k in range(1, min(inputs, _MOST_NAMED) + 1):
        doubt = f"LARGE({doubts},{k})"
        opening = f"CHOOSE(INT({doubt}),{openings})"
        if k > 1:
            opening = f'IF(INT({doubt})=INT(LARGE({doubts},{k - 1})),", ",". "&{opening})'
        header = f"INDEX({headers},1,MATCH({doubt},{doubts},0))" if inputs > 1 else headers
        terms.append(f'IF({doubt}<1,"",{opening}&MID({header},{len(DOUBT) + 1},32767))')
    if inputs > _MOST_NAMED:
        others = f'COUNTIF({doubts},">=1")-{_MOST_NAMED}'
        terms.append(f'IF({others}>0," and "&({others})&" more","")')
    return "&".join(terms)


def warning_text(names: Sequence[str], doubts: Sequence[Doubt]) -> str:
    gravest = sorted((n for n, doubt in enumerate(doubts) if doubt), key=lambda n: -doubts[n])
    sentences = (
        _OPENINGS[doubt] + ", ".join(names[n] for n in alike)
        for doubt, alike in groupby(gravest[:_MOST_NAMED], doubts.__getitem__)
    )
    others = len(gravest) - _MOST_NAMED
    return ". ".join(sentences) + f" and {others} more" * (others > 0)
