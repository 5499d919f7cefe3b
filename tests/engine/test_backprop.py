"""Backpropagation against worked examples and against finite differences."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurosheet.engine.activations import Gaussian, Linear, Relu, Sigmoid, Silu, Softmax, Tanh
from neurosheet.engine.cases import Cases
from neurosheet.engine.losses import CrossEntropy, SquaredError
from neurosheet.engine.methods import GRADIENT_DESCENT
from neurosheet.engine.network import Layer, Layout, Network
from neurosheet.engine.objective import Objective, outputs
from neurosheet.engine.stopping import Rules
from neurosheet.engine.training import Options, Run

ACTIVATIONS = [
    Sigmoid(),
    Tanh(),
    Tanh(1.7159, 2 / 3),
    Linear(),
    Linear(0.3),
    Relu(),
    Silu(1.7),
    Gaussian(),
    Softmax(),
]
ENDINGS = [(f, SquaredError()) for f in ACTIVATIONS] + [
    (f, CrossEntropy()) for f in (Sigmoid(), Softmax())
]


def descend(network, x, t, rate, steps):
    cases = Cases.of(np.array([x]), np.array([t]))
    rules = Rules(steps, tolerance=0)
    objective = Objective(network, SquaredError())
    return Run(objective, cases, Options(rate), rules, np.random.default_rng(0)).train(
        GRADIENT_DESCENT
    )


def mazur():
    layout = Layout.chain(2, [2, 2], [Sigmoid(), Sigmoid()])
    weights = [0.35, 0.15, 0.20, 0.35, 0.25, 0.30, 0.60, 0.40, 0.45, 0.60, 0.50, 0.55]
    return Network(layout, np.array([weights]), frozen=np.array([[True, False, False] * 4]))


def test_mazur_one_step():
    network = mazur()
    history = descend(network, [0.05, 0.10], [0.01, 0.99], 0.5, 1)
    hidden, output = network.matrices
    assert history.first_error == pytest.approx(0.298371109, abs=1e-9)
    assert hidden[0, 0, 1] == pytest.approx(0.149780716, abs=1e-9)
    assert output[0, 0, 1] == pytest.approx(0.358916480, abs=1e-9)
    assert history.kept.error == pytest.approx(0.291027774, abs=1e-9)


def test_mazur_ten_thousand_steps():
    network = mazur()
    descend(network, [0.05, 0.10], [0.01, 0.99], 0.5, 10_000)
    result = outputs(network, np.array([[0.05, 0.10]]))
    assert result.ravel() == pytest.approx([0.015913620, 0.984064274], abs=1e-9)


def test_hagan_one_step():
    layout = Layout.chain(1, [2, 1], [Sigmoid(), Linear()])
    network = Network(layout, np.array([[-0.48, -0.27, -0.13, -0.41, 0.48, 0.09, -0.17]]))
    descend(network, [1.0], [1 + math.sin(math.pi / 4)], 0.1, 1)
    expected = [-0.475055, -0.265055, -0.139972, -0.419972, 0.732165, 0.170900, -0.077156]
    assert network.weights[0] == pytest.approx(expected, abs=1e-6)


def test_antisymmetric_sigmoid():
    f, a, slope = Tanh(1.7159, 2 / 3), np.array([[[1.0, 0.0]]]), np.ones((1, 1, 2))
    f.forward(a)
    assert a[0, 0, 0] == pytest.approx(0.99999726, abs=1e-8)
    f.backward(a, slope)
    assert slope[0, 0, 1] == pytest.approx(1.143933, abs=1e-6)


def assert_gradient_matches(layout, loss, seed, cases=7):
    rng = np.random.default_rng(seed)
    network = Network.random(layout, rng, members=2)
    targets = rng.dirichlet(np.ones(layout.output.size), cases)
    data = Cases.of(rng.normal(size=(cases, layout.inputs)), targets)
    objective = Objective(network, loss)
    gradient = objective.gradient(next(data.batches(cases))).copy()
    numeric = np.zeros_like(gradient)
    for i in np.flatnonzero(network.learns):
        network.weights[:, i] += 1e-6
        above = objective.error(data)
        network.weights[:, i] -= 2e-6
        numeric[:, i] = (above - objective.error(data)) / 2e-6
        network.weights[:, i] += 1e-6
    np.testing.assert_allclose(gradient, numeric, atol=1e-7, rtol=1e-5)


@pytest.mark.parametrize("hidden", ACTIVATIONS, ids=str)
@pytest.mark.parametrize(("output", "loss"), ENDINGS, ids=str)
def test_gradient_of_every_activation_and_loss(hidden, output, loss):
    layout = Layout.chain(3, [4, 3, 2], [hidden, hidden, output], [False, True, True])
    assert_gradient_matches(layout, loss, seed=1)


def test_gradient_of_more_cases_than_one_chunk():
    assert_gradient_matches(Layout.chain(2, [2, 1], [Tanh(), Linear()]), SquaredError(), 0, 9001)


@st.composite
def wirings(draw):
    smooth = st.sampled_from([f for f in ACTIVATIONS if f != Relu()])
    layers = [
        Layer(
            draw(st.integers(1, 3)),
            draw(smooth),
            tuple(draw(st.lists(st.integers(0, k), min_size=1, unique=True))),
            draw(st.booleans()),
        )
        for k in range(draw(st.integers(1, 4)))
    ]
    return Layout(draw(st.integers(1, 3)), tuple(layers))


@given(wirings(), st.integers(0, 100))
def test_gradient_of_any_wiring(layout, seed):
    assert_gradient_matches(layout, SquaredError(), seed)
