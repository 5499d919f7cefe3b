"""Lab: the learning rate, momentum and scaling; and the methods compared."""

import numpy as np

from neurosheet.core.errors import NeurosheetError
from neurosheet.engine.training import Observer
from neurosheet.labs.lab import Handout, Lab, score
from neurosheet.model.result import Result

_GOAL, _EPOCHS = 0.005, 300
_LAST_EPOCH = "Check each setting of this step, then read Epoch in the last row of Log."
_LAST_ERROR = "Check each setting of this step, then read Error in the last row of Log."


def _write(lab: Handout, rng: np.random.Generator) -> None:
    # Inputs that move together make the valley of the error long and narrow.
    u = rng.uniform(-1, 1, 40)
    v = 0.85 * u + rng.uniform(0.3, 0.42) * rng.uniform(-1, 1, len(u))
    pressure = 50 + 20 * u - rng.uniform(12, 17) * v + rng.normal(0, 0.2, len(u))
    shaking = 6 + 3 * np.sin(rng.uniform(2.1, 2.6) * u) + 0.7 * v
    speed = (rng.uniform(1200, 1900) + 600 * u).round()
    columns = [speed, *np.round([3 + v, pressure, shaking], 2)]
    lab.table([["speed", "flow", "pressure", "vibration"], *np.transpose(columns).tolist()])
    lab.configure(
        inputs="speed, flow",
        targets="pressure",
        hidden_layers="none",
        method="gradient descent",
        learning_rate=0.01,
        epochs=_EPOCHS,
        error_goal=_GOAL,
        tolerance=0,
        log_every=1,
        test_share=0,
    )
    _rates(lab)
    _scaling(lab, float(speed.max()))
    _methods(lab)


def _reaches_goal(lab: Handout, result: Result) -> int:
    lab.require(result.stop_reason == "error goal")
    return result.fitted.history.epochs


def _misses_goal(lab: Handout, result: Result) -> float:
    lab.require(result.fitted.history.epochs == _EPOCHS)
    lab.require(result.fitted.history.kept.error > 2 * _GOAL)
    return result.fitted.history.kept.error


def _diverges(lab: Handout, text: str, **changes: object) -> None:
    """A step whose training is refused. The next step must set these settings again."""
    lab.step(text)
    try:
        lab.job(**changes).run(Observer())
    except NeurosheetError as error:
        lab.require("diverged" in str(error))
    else:
        lab.require(False)


def _rates(lab: Handout) -> None:
    result = lab.train(
        "Data holds generated readings from a pump. One linear neuron is to learn pressure from "
        f"speed and flow. Training ends when the error falls to {_GOAL}, or after {_EPOCHS} "
        "epochs. Train, with Config as it is: Learning rate is 0.01. Look at the chart on Log."
    )
    lab.ask(
        "It crawls, and runs out of epochs. What is the Error in the last row of Log?",
        _misses_goal(lab, result),
        _LAST_ERROR,
        0.0005,
    )
    slow = _reaches_goal(lab, lab.train("Set Learning rate to 0.3, and train.", learning_rate=0.3))
    lab.ask("How many epochs does it take to reach the goal? See Log.", slow, _LAST_EPOCH, 1)
    result = lab.train(
        "Guess what twice that rate will do. Then set Learning rate to 0.6, and train.",
        learning_rate=0.6,
    )
    quick = _reaches_goal(lab, result)
    lab.require(quick < 0.6 * slow and quick > 25)
    lab.ask("How many epochs does it take now?", quick, _LAST_EPOCH, 1)
    _diverges(
        lab,
        "If more is better, why stop? Set Learning rate to 1.5, and train. Read the message.",
        learning_rate=1.5,
    )
    lab.choose(
        "Why does the error grow?",
        "each step overshoots the bottom",
        ("the steps go uphill", "it needs more epochs"),
        "The direction of a step does not depend on the rate. Its length does.",
    )
    result = lab.train(
        "Go back to a safe rate, and add momentum: make the changes below, and train.",
        learning_rate=0.3,
        momentum=0.7,
    )
    rolling = _reaches_goal(lab, result)
    lab.require(rolling < quick)
    lab.ask("How many epochs does it take with momentum?", rolling, _LAST_EPOCH, 1)


def _scaling(lab: Handout, top_speed: float) -> None:
    _diverges(
        lab,
        "So far, each input was scaled to lie between −1 and 1. Keep the rate and the momentum "
        "that just worked so well, set Scaling to none, and train.",
        scaling="none",
    )
    lab.choose(
        "What happens?",
        "it diverges",
        ("it crawls", "it converges"),
        "Read the message that training gives.",
    )
    lab.ask(
        "The larger the square of an input, the steeper the walls for its weight. Take the "
        "highest speed on Data. Scaled, it was 1, and so was its square. Unscaled, what is its "
        "square?",
        top_speed**2,
        "Square the highest number in the column speed.",
        20_000,
    )
    result = lab.train(
        "So the rate must be millions of times smaller. Make the changes below, and train. The "
        "new rate has six zeros after the point. It is safe for the weight of speed, but the "
        "weight of flow hardly moves. See what Summary says of the result.",
        scaling="none",
        learning_rate=1e-7,
    )
    _misses_goal(lab, result)
    lab.require(score(result, "train", "r2") < 0.5)


def _methods(lab: Handout) -> None:
    result = lab.train(
        "Now race three methods on a curved target, which needs a hidden layer. Make the "
        "changes below, and train: this is plain gradient descent.",
        scaling="min-max",
        targets="vibration",
        hidden_layers="4",
        learning_rate=0.1,
        momentum="auto",
    )
    lab.ask(
        f"What is the Error after its {_EPOCHS} epochs?",
        _misses_goal(lab, result),
        _LAST_ERROR,
        0.001,
    )
    adam = _reaches_goal(lab, lab.train("Set Method to adam, and train.", method="adam"))
    lab.ask("How many epochs does Adam take to reach the goal?", adam, _LAST_EPOCH, 3)
    result = lab.train(
        "Levenberg-Marquardt chooses its own steps. Make the changes below, and train.",
        method="levenberg-marquardt",
        learning_rate="auto",
    )
    fewest = _reaches_goal(lab, result)
    lab.require(fewest < adam / 2)
    lab.ask("How many epochs does it take?", fewest, _LAST_EPOCH)
    lab.choose(
        "Why, then, are very large networks not trained by Levenberg-Marquardt?",
        "its epochs cost too much",
        ("it needs more epochs", "it needs a learning rate"),
        "Read the last paragraph of the theory, and think of a million weights.",
    )


LAB = Lab(
    "rates",
    "Learning rate, momentum and scaling",
    "To make one training crawl, converge and diverge, to know each when you see it, and to "
    "compare three methods of training.",
    [
        "Think of the error as a valley, and of the weights as your place in it. In each epoch, "
        "gradient descent steps downhill by learning rate × slope. Tiny steps crawl. A step that "
        "is too long lands higher up the far side, where the slope is steeper, so the next is "
        "longer still: training diverges. neurosheet then stops with a message, and keeps the "
        "last results.",
        "Most valleys are long and narrow. The steep walls limit the rate, and the gentle floor "
        "then takes many steps. Momentum adds a share of the last step to each new one, so speed "
        "builds up along the floor. Inputs of very different sizes make the valley far narrower, "
        "and that is why they are scaled.",
        "Adam gives each weight a step size of its own. Levenberg-Marquardt works out how the "
        "valley curves, and aims at its bottom. For that it solves a set of equations in each "
        "epoch, one for each weight: ten times the weights is up to a thousand times the work.",
    ],
    _write,
    minutes=45,
)
