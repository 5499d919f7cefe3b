"""Lab: forecasting two exchange rates, by linear, sigmoid and growing networks."""

import numpy as np

from neurosheet.core.arrays import Floats
from neurosheet.labs.lab import Handout, Lab, score
from neurosheet.labs.lessons.common import first_neuron, sigmoid
from neurosheet.model.forecast_scores import MODEL, NAIVE

_DAYS, _NEURONS = 240, 6
_WITHIN = 0.01


def _rates(rng: np.random.Generator) -> Floats:
    """A floating rate that swings, and a managed one that is knocked down when it climbs high."""
    swing, size = rng.uniform(0.68, 0.8), rng.uniform(0.6, 1.4, 2)
    floating, managed = [0.0, 0.0], [0.0, 0.0]
    for first, second in rng.normal(0, 1, (_DAYS, 2)).tolist():
        floating.append((0.8 + swing) * floating[-1] - swing * floating[-2] + first)
        push = 7 * float(sigmoid(3 * (managed[-1] - 2)))
        managed.append(managed[-1] + 1.2 - push + 0.4 * second)
    rates = np.column_stack([floating, managed])[2:] * size + rng.uniform(60, 95, 2)
    return np.asarray(rates.round(2))


def _write(lab: Handout, rng: np.random.Generator) -> None:
    rates = _rates(rng)
    lab.table([["day", "floating", "managed"], *([n, *r] for n, r in enumerate(rates.tolist(), 1))])
    lab.configure(
        targets="floating",
        inputs="none",
        time_column="day",
        feedback_delays="1",
        horizon=1,
        hidden_layers="none",
        scaling="none",
        test_share=0.25,
    )
    linear = _delays(lab, rates[:, 0])
    _sigmoids(lab, linear)


def _delays(lab: Handout, rate: Floats) -> float:
    result = lab.train(
        "Data holds two generated exchange rates, in cents. Train, with Config as it is: a linear "
        "neuron forecasts the floating rate from the day before. Look at the chart of the rate "
        "over time on Summary. The last quarter of the days are the test."
    )
    lab.ask_score("On Summary, under Scores: what is the RMSE in the row Test?", "rmse", _WITHIN)
    one = score(result, "test", "rmse")
    scores = result.forecast_scores
    assert scores
    naive = float(scores.by_horizon[NAIVE][0, 0])
    lab.require(one > 0.9 * naive)
    lab.ask(
        "In Summary's table of RMSE by steps ahead, what has Naive under 1 step? See how "
        "little the neuron has gained.",
        naive,
        "Read the row Naive, in the column 1 step.",
        _WITHIN,
        [(scores.overall[NAIVE][0], "That is the free run. Read the column 1 step.")],
    )
    result = lab.train(
        "One day cannot tell whether the rate is rising or falling. Two can. Set Feedback delays "
        "to 2, and train.",
        feedback_delays="2",
    )
    lab.ask_score("What is the Test RMSE now?", "rmse", _WITHIN)
    two = score(result, "test", "rmse")
    lab.require(two < 0.85 * min(one, naive))
    bias, w1, w2 = first_neuron(result)
    tomorrow = bias + w1 * rate[-1] + w2 * rate[-2]
    lab.ask(
        f"Forecast day {_DAYS + 1} by hand. Take the neuron from Weights, under Layer "
        f"1, and the last two days from Data: day {_DAYS} is (t-1). Check your answer in the last "
        "row of Predictions.",
        tomorrow,
        "Add the bias, and each weight times the rate of its day.",
        0.05,
        [
            (bias + w1 * rate[-2] + w2 * rate[-1], "The latest day goes with (t-1)."),
            (tomorrow - bias, "Add the bias."),
        ],
    )
    scores = result.forecast_scores
    assert scores
    lab.require((free := scores.overall[MODEL][0]) > 1.5 * two)
    lab.ask(
        "In the table of RMSE by steps ahead, what has This model under One free run? Find that "
        "run on the chart, and see how soon it loses the swings.",
        free,
        "Feedback delays must be 2. Read the last column of that table.",
        0.02,
        [(two, "That is one step ahead.")],
    )
    return two


def _sigmoids(lab: Handout, linear: float) -> None:
    result = lab.train(
        "Would a network that can bend do better? Make the changes below, and train.",
        hidden_layers="3",
        activations="sigmoid",
        method="levenberg-marquardt",
        epochs=20,
    )
    lab.require(score(result, "test", "rmse") > 0.93 * linear)
    lab.choose(
        "Is its Test RMSE at least a tenth lower than that of the linear neuron with two delays?",
        "no",
        ("yes",),
        "Compare the new RMSE with 0.9 times your answer to Q3.",
    )
    result = lab.train(
        "The other currency is managed: when it climbs too high, its bank knocks it down. Set "
        "Targets to managed, and train.",
        targets="managed",
    )
    lab.ask_score("What is the Test RMSE of the sigmoid network?", "rmse", _WITHIN)
    straight = result.judgements[0].linear.test.headline
    lab.require(score(result, "test", "rmse") < 0.8 * straight)
    lab.choose(
        "Compare that with the row below it, which is a linear model's. Why do sigmoids win here, "
        "and not before?",
        "this rule has a bend",
        ("there are more days", "they have more delays"),
        "What does the bank do when the rate is low, and what when it is high?",
    )
    _growing(lab, straight)


def _growing(lab: Handout, straight: float) -> None:
    result = lab.train(
        "How many neurons does it take? Let the network grow. Make the changes below, and train. "
        "This network passes over Hidden layers, Activations, Method and Epochs. On Log, the "
        "column Epoch now counts neurons.",
        network="incremental",
        max_neurons=_NEURONS,
    )
    errors = {reading.epoch: reading.error for reading in result.fitted.history.log}
    lab.require(_NEURONS in errors and score(result, "test", "rmse") < straight)
    lab.require(errors[1] - errors[3] > 2 * (errors[3] - errors[_NEURONS]))
    lab.ask(
        "On Log, what is the Error with one neuron?",
        errors[1],
        "Read the column Error, in the row whose Epoch is 1.",
        _WITHIN,
    )
    lab.choose(
        "The training error falls with every neuron. What should decide when to stop adding them?",
        "the error on held-out days",
        ("the training error", "the number of delays"),
        "The later neurons gain little. Which error would tell if they only learn noise?",
    )


LAB = Lab(
    "forecasting",
    "Forecasting an exchange rate",
    "To forecast a series from its own past, to judge a forecast fairly, and to see when a "
    "sigmoid network beats a linear one.",
    [
        "A network forecasts by taking earlier values as its inputs. These are called delays. "
        "With two, a linear neuron says: rate(t) = bias + w1·rate(t-1) + w2·rate(t-2). To look "
        "further ahead, it is fed its own answers. That is a free run, and its errors pile up.",
        "A forecast is tested on the latest days, which it has not seen. Its RMSE is the root of "
        "the mean squared error: the size of a typical miss. The mark to beat is the naive "
        "forecast, that tomorrow will be like today. The rates in this lab were generated with "
        "patterns to find. With real exchange rates, naive is very hard to beat.",
        "Hidden sigmoid neurons let a network follow a rule that bends. An incremental network "
        "finds its own size: it adds one neuron at a time, each fitted to the error that is left.",
    ],
    _write,
    minutes=50,
)
