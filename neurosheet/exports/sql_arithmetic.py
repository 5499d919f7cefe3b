"""Arithmetic spelt in SQL."""

import math
from collections.abc import Sequence

from neurosheet.exports.dialects import joined, number
from neurosheet.exports.sql_stages import Stages
from neurosheet.model.arithmetic import Step
from neurosheet.model.expressions import Call, Expression, Input, Parameter, Steps, Weights

# PostgreSQL refuses a product that is too near to 0 for a float. So weights this small are left
# out, and adding and subtracting it turns what they multiply into 0, if that is smaller still.
NEGLIGIBLE = 1e-60
_MANY_WEIGHTS = 5_000
_ONE_IF = "CAST(CASE WHEN {} THEN 1 ELSE 0 END AS double precision)"
_SPELLINGS = {
    "-": "({} - {})",
    "*": "({} * {})",
    "/": "({} / {})",
    "square": f"power({{}} + {NEGLIGIBLE} - {NEGLIGIBLE}, 2)",
    "exp": "exp({})",
    "ln": "ln({})",
    "tanh": "tanh({})",
    "equals": _ONE_IF.format("{} = {}"),
    "at least": _ONE_IF.format("{} >= {}"),
    "if gap": "CASE WHEN {} IS NULL THEN {} ELSE {} END",
}


class Speller:
    def __init__(
        self, stages: Stages, inputs: Sequence[str], steps: Sequence[Step], weights: int
    ) -> None:
        """Adds the steps to `stages`. `inputs` are formulas, in which NULL is a gap."""
        self._stages, self._dialect = stages, stages.dialect
        self._weight = self._dialect.one_of_many_weights if weights > _MANY_WEIGHTS else "{0}"
        self._shared: dict[str, str] = {}
        self._inputs = [stages.add(each) for each in inputs]
        self._steps: list[str] = []
        weighted = {n for step in steps for n in _weighted(step.expression)}
        for n, step in enumerate(steps):
            if not n or step.stage != steps[n - 1].stage:
                stages.move_on()
            formula = self.spell(step.expression)
            if n in weighted and self._dialect.refuses_underflow:
                formula += f" + {NEGLIGIBLE} - {NEGLIGIBLE}"
            self._steps.append(stages.add(formula, step.name))

    def spell(self, expression: Expression) -> str:
        match expression:
            case Call("max" | "min", (value, Parameter(value=end))) if math.isinf(end):
                return self.spell(value)
            case Call("max" | "min" as function, arguments):
                name = self._dialect.largest if function == "max" else self._dialect.smallest
                return joined(list(map(self.spell, arguments)), ", ", name)
            case Call("+", terms):
                return joined(list(map(self.spell, terms)), " + ")
            case Call(function, (Weights(values=weights), Steps() as steps)):
                return self._with_weights(function, weights.tolist(), self._row(steps))
            case Call(function, (Steps() as steps,)) if function not in _SPELLINGS:
                return self._of_row(function, self._row(steps))
            case Call(function, arguments):
                return _SPELLINGS[function].format(*map(self.spell, arguments))
            case Steps(first):
                return self._steps[first]
            case Input(column):
                return self._inputs[column]
            case Parameter(value=constant):
                return number(constant)
            case _:
                assert not isinstance(expression, Weights)
                return number(expression)

    def _row(self, steps: Steps) -> list[str]:
        return self._steps[steps.first : steps.first + steps.size]

    def _of_row(self, function: str, row: list[str]) -> str:
        if function == "length":
            return self._with_weights("distance", [0.0] * len(row), row)
        if function == "sum":
            return self._once(joined(row, " + "))
        largest = self._once(joined(row, ", ", self._dialect.largest))
        if function == "largest":
            return largest
        places = " ".join(f"WHEN {name} THEN {n}" for n, name in enumerate(row, 1))
        return f"CASE {largest} {places} END"

    def _once(self, formula: str) -> str:
        """What each class needs is worked out once for all of them."""
        if formula not in self._shared:
            self._shared[formula] = self._stages.add(formula)
        return self._shared[formula]

    def _with_weights(self, function: str, weights: list[float], row: list[str]) -> str:
        pairs = [
            (self._weight.format(number(w if abs(w) >= NEGLIGIBLE else 0), name), name)
            for w, name in zip(weights, row, strict=True)
            if abs(w) >= NEGLIGIBLE or function != "dot"
        ]
        if function == "dot":
            return joined([f"{w} * {name}" for w, name in pairs] or ["0.0"], " + ")
        squares = [f"({name} - {w}) * ({name} - {w})" for w, name in pairs]
        return f"sqrt({joined(squares, ' + ')})"


def _weighted(expression: Expression) -> range | set[int]:
    """The steps that meet weights in this expression."""
    match expression:
        case Call(_, (Weights(), Steps(first, size))):
            return range(first, first + size)
        case Call(_, arguments):
            return set().union(*map(_weighted, arguments))
    return set()
