"""A ranking for the terminal, and as plain values for `--json`."""

from typing import Any

from neurosheet.core.readers import as_text
from neurosheet.core.words import aligned
from neurosheet.model.ranking import Ranking, Standing
from neurosheet.sheets.ranking import shown_error, verdict

_MOST_ROWS, _MOST_LEFT_OUT = 15, 5


def ranking_text(ranking: Ranking) -> str:
    header = ["Rank", *(setting.label for setting in ranking.swept), ranking.measure, "Spread"]
    rows = [
        [
            str(rank),
            *(as_text(each.values.get(setting, "-")) for setting in ranking.swept),
            *(shown_error(ranking, figure) for figure in (each.error, each.spread)),
        ]
        for rank, each in enumerate(ranking.ranked[:_MOST_ROWS], 1)
    ]
    lines = aligned(zip(header, *rows, strict=True))
    lines += ["…"] * (len(ranking.ranked) > _MOST_ROWS)
    lines += [f"- {each.name}: {each.problem}" for each in ranking.left_out[:_MOST_LEFT_OUT]]
    lines += ["…"] * (len(ranking.left_out) > _MOST_LEFT_OUT)
    return "\n  ".join([verdict(ranking), *lines])


def ranking_report(ranking: Ranking) -> dict[str, Any]:
    return {
        "measure": ranking.measure,
        "seeds": list(ranking.seeds),
        "stopped": ranking.was_stopped,
        "ranking": [
            {
                "rank": rank,
                "settings": _by_label(each),
                "error": each.error,
                "spread": each.spread,
                "errors": each.errors.tolist(),
                "weights": each.weights,
                "note": ranking.note_on(each),
            }
            for rank, each in enumerate(ranking.ranked, 1)
        ],
        "not_ranked": [
            {"settings": _by_label(each), "reason": each.problem} for each in ranking.left_out
        ],
    }


def _by_label(standing: Standing) -> dict[str, object]:
    return {setting.label: value for setting, value in standing.values.items()}
