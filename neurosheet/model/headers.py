"""The headers of a model's answers, which Predictions, the Calculator and the exports share."""

from typing import NamedTuple

from neurosheet.data.encoding import Field, label_text
from neurosheet.model.model import Model

OUTSIDE = "Outside training"


class Headers(NamedTuple):
    target: Field
    suffix: str  # names the target, if there are several

    @property
    def predicted(self) -> str:
        return f"Predicted {self.target.name}"

    @property
    def interval(self) -> tuple[str, str]:
        return f"Low 90%{self.suffix}", f"High 90%{self.suffix}"

    @property
    def probabilities(self) -> list[str]:
        return [f"Probability of {label_text(level)}{self.suffix}" for level in self.target.levels]


def headers_of(model: Model) -> list[Headers]:
    targets = model.encoding.targets
    return [Headers(target, f" ({target.name})" * (len(targets) > 1)) for target in targets]
