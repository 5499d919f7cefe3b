"""The lab's own arithmetic, against the engine and against Trace."""

import numpy as np
import pytest

from neurosheet.sheets.trace.step import work_out
from tests.labs.students import SEEDS, right_answers, variant

pytestmark = pytest.mark.parametrize("seed", SEEDS)


def traced(result, case):
    step, data = result.fitted.first_step, result.study.training.take(np.array([case]))
    working = work_out(step, result.model.encoding, data, "")
    return dict(zip((line.symbol for line in working.lines), working.values(), strict=True))


def test_trace_checks_the_handwork_and_holds_none_of_the_last_answers(seed):
    handout = variant("backprop", seed)
    (result,), answers = handout.results, right_answers(handout)
    assert result.fitted.first_step.case == 0
    shown, own = traced(result, 0), traced(result, 1)
    symbols = ["a1.1", "a2.1", "δ2.1", "δ1.1", "new w[1.1→2.1]", "new w[x1→1.1]"]
    assert answers[:6] == pytest.approx([own[symbol] for symbol in symbols])
    gradient = "∂E/∂w[1.1→2.1]"
    assert answers[-1] == pytest.approx((shown[gradient] + own[gradient]) / 2)
    for question in handout.questions[7:]:
        assert not question.fits(own[gradient]) and not question.fits(shown[gradient])


def test_no_slip_passes_for_right(seed):
    for question in variant("backprop", seed).questions:
        assert all(question.mark(slip.value).share == 0.5 for slip in question.slips)
