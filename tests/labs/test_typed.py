"""Answers as people type them: read as meant, or reported, but never guessed."""

import datetime

import pytest

from neurosheet.labs.questions import Question

COUNT = Question("How many of the four cases does it get right?", 2.0, "", out_of=4)
ALL = Question(COUNT.text, 4.0, "", out_of=4)
WEIGHT = Question("Which weight is not below the rest?", -1.0, "", 0.01)
HALF = Question("", 0.5, "", 0.01)
EPOCHS = Question("How many epochs does it take?", 37.0, "", 1)
SQUARE = Question("", 4_410_000.0, "", 20_000)
SHARE = Question("", 97.5, "", 0.1, is_percent=True)


def choice(*choices):
    return Question("", choices[0], "", choices=choices)


GROWS = choice("it grows", "it falls", "it stays the same")
EARLY = choice("the one that stopped early", "the one that trained longer")
BOTH = choice("the cold and the hot", "the cold", "the hot")
FIT = choice("better on train but worse on test", "better on both", "worse on both")
NO = choice("no", "yes")


@pytest.mark.parametrize(
    ("question", "right", "wrong", "unread"),
    [
        (
            COUNT,
            [2.0, "two", "2 of 4", "Two out of four.", "2/4", "only 2 cases", "2 of the 4"],
            ["all", "none", "3 of 4"],
            ["2 or 3", "2 wrong", "1/2", "not 2", 0.5, 46057.0, datetime.date(2027, 2, 4)],
        ),
        (ALL, ["all four", "All", "all 4", "all of them", "4/4"], ["none"], ["all but one"]),
        (
            WEIGHT,
            ["-1", "minus 1", "Minus one", "−1", "– 1", "w = -1", "w2=-1,0", "－１", "weight -1"],
            ["plus 1", "+1", "zero", "-1/2"],
            [
                "w <= -1",
                "below -1",
                "not -1",
                "-1 or -2",
                "±1",
                "?",
                True,
                "x1",
                "1/0",
                "not w = -1",
            ],
        ),
        (HALF, ["0,5", ".5", "1/2", "~0.5", "≈ 0.5", "5e-1", "50%"], ["5"], ["1 of 2", "0.5k"]),
        (EPOCHS, ["37 epochs", "epoch 37", "about 37"], ["73 epochs"], ["30-40", "twenty one"]),
        (SQUARE, ["4,410,000", "4 410 000", "4.41 million"], ["4.41"], ["4.41 billion"]),
        (SHARE, ["97.5 percent", "97,5%", "78/80"], ["78"], ["78 of 80"]),
        (GROWS, ["Grows!", "it grows because it overshoots"], ["same"], ["it never grows", "it"]),
        (EARLY, ["stopped early", "early"], ["trained longer"], ["the first", "not early"]),
        (BOTH, ["cold and hot"], ["cold"], ["both"]),
        (FIT, ["Better on train, but worse on test"], [], ["better on test but worse on train"]),
        (NO, ["No.", "n", False], ["y"], ["yes and no", "no idea"]),
    ],
)
def test_an_answer_is_right_or_wrong_or_left_to_the_instructor(question, right, wrong, unread):
    for answers, outcome in ((right, (1, False)), (wrong, (0, False)), (unread, (0, True))):
        for given in answers:
            mark = question.mark(given)
            assert (mark.share, mark.is_unread) == outcome, given
