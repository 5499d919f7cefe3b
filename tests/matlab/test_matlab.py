import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from neurosheet import NeurosheetError
from neurosheet.matlab import (
    adapt,
    con2seq,
    init,
    minmax,
    network,
    newff,
    newlin,
    newp,
    seq2con,
    sim,
    train,
)

P, T = [[1, 2, 2, 3], [2, 1, 3, 1]], [4, 5, 7, 7]


@pytest.mark.parametrize(
    ("weights", "answers"),
    [([0.1, 0.2], [0.74, 0.98, 1.212, 1.478]), ([2, 4], [5.3, 10.1, 14.74, 20.06])],
)
def test_sim(weights, answers):
    inputs = [[2, 4, 6, 8], [0.2, 0.4, 0.56, 0.89]]
    assert_array_equal(minmax(inputs), [[2, 8], [0.2, 0.89]])
    net = newlin(minmax(inputs), 1)
    net.IW[1, 1], net.b[1] = weights, 0.5
    assert_allclose(sim(net, inputs), [answers])


def test_sim_with_delays():
    net = newlin([-1, 1], 1, delays=[0, 1])
    net.biasConnect, net.IW[1, 1] = 0, [1, 2]
    assert_allclose(seq2con(sim(net, con2seq([1, 2, 3, 4]))), [[1, 4, 7, 10]])
    assert_allclose(seq2con(sim(net, con2seq([1, 2]), con2seq([5]))), [[11, 4]])
    assert_allclose(sim(net, [1, 2, 3, 4]), [[1, 2, 3, 4]])  # Concurrent cases have no past.


def test_adapt_learns_after_each_step_of_a_sequence():
    first = newlin(minmax(P), 1, lr=0.1)
    net, answers, errors = adapt(first, con2seq(P), con2seq(T))
    assert_allclose(seq2con(answers), [[0, 2, 6, 5.8]])
    assert_allclose(seq2con(errors), [[4, 3, 1, 1.2]])
    assert_allclose(net.IW[1, 1], [[1.56, 1.52]])
    assert_allclose(net.b[1], [[0.92]])
    assert not first.IW[1, 1].any()


@pytest.mark.parametrize("learn", [train, lambda *given: adapt(*given)[0]])
def test_one_batch_step_is_summed_over_the_cases(learn):
    net = newlin(minmax(P), 1)
    net.trainParam.epochs = 1
    net = learn(net, P, T)
    assert_allclose(net.IW[1, 1], [[0.49, 0.41]])
    assert_allclose(net.b[1], [[0.23]])


@pytest.mark.parametrize("name", ["trainb", "traingd", "traingdm", "trainlm", "trainbfg"])
def test_training_reaches_least_squares(name):
    net = newlin([1, 3], 1, lr=0.1)
    net.trainFcn, net.trainParam.epochs = name, 1000
    net = train(net, [1, 2, 3], [2.0, 4.1, 5.9])
    assert_allclose([net.IW[1, 1].item(), net.b[1].item()], [1.95, 0.1], atol=1e-6)
    assert_allclose([net.tr.perf[0], net.tr.perf[-1]], [55.62 / 3, 0.005])


@pytest.mark.parametrize(("epochs", "weights", "bias"), [(1, [-3, -1], 0), (100, [-2, -3], 1)])
def test_perceptron(epochs, weights, bias):
    inputs = [[2, 1, -2, -1], [2, -2, 2, 1]]
    net = newp(minmax(inputs), 1)
    net.trainParam.epochs = epochs
    net = train(net, inputs, [0, 1, 0, 1])
    assert (net.IW[1, 1].tolist(), net.b[1].item()) == ([weights], bias)


def test_hagans_step_of_backpropagation():
    net = newff([-2, 2], [2, 1], ["logsig", "purelin"], "traingd")
    net.IW[1, 1], net.b[1], net.LW[2, 1], net.b[2] = (
        [-0.27, -0.41],
        [-0.48, -0.13],
        [0.09, -0.17],
        0.48,
    )
    net.trainParam.epochs, net.trainParam.lr = 1, 0.1
    net = train(net, 1, 1 + np.sin(np.pi / 4))
    assert_allclose(net.IW[1, 1].ravel(), [-0.265055, -0.419972], atol=1e-6)
    assert_allclose(net.LW[2, 1].ravel(), [0.170900, -0.077156], atol=1e-6)


def branched():
    """Layer 3 feeds layer 1, and layers 1 and 2 are outputs."""
    links = [[0, 0, 1], [0, 0, 0], [0, 0, 0]]
    net = network(2, 3, [1, 0, 1], [[0, 1], [0, 1], [1, 0]], links, [1, 1, 0])
    net.inputs[1].size, net.inputs[2].range = 2, [0, 5]
    net.layers[3].size, net.layers[3].transferFcn = 3, "tansig"
    return init(net)


def test_a_wired_network_computes_what_its_matrices_say():
    net, p = branched(), np.random.default_rng(0).normal(size=(3, 7))
    hidden = np.tanh(net.IW[3, 1] @ p[:2] + net.b[3])
    first = net.IW[1, 2] @ p[2:] + net.LW[1, 3] @ hidden + net.b[1]
    assert_allclose(sim(net, p), np.vstack([first, net.IW[2, 2] @ p[2:]]))


def test_learn_flags_freeze():
    net, rng = branched(), np.random.default_rng(0)
    net.biases[3].learn, net.layerWeights[1, 3].learn = False, [1, 0, 1]
    trained = train(net, rng.normal(size=(3, 20)), rng.normal(size=(2, 20)))
    assert_array_equal(trained.b[3], net.b[3])
    assert (trained.LW[1, 3] == net.LW[1, 3]).tolist() == [[False, True, False]]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("net.IW[0, 0]", "counts from 1"),
        ("net.IW[3, 1] = [1, 2]", "must be 3 by 2"),
        ("net.trainfcn = 'traingd'", "trainFcn"),
        ("net.layerConnect[3, 1] = 1; sim(net, [[1], [1], [1]])", "cycle"),
        ("newff([0, 1], 3)", "as a list"),
        ("newff([0, 1], [])", "as a list"),
        ("sim(net, [[1, 2, 3]])", "P has 1 rows"),
        ("sim(net, [[1], [2, 3]])", "matrix of numbers"),
        ("train(net, [[1], [1], [1]], [1])", "2 rows"),
        ("train(newlin([1, 3], 1, lr=5), [1, 2, 3], [2, 4, 6])", "diverged"),
    ],
)
def test_mistakes_are_named(code, words):
    with pytest.raises(NeurosheetError, match=words):
        exec(code, {**globals(), "net": branched()})


def test_the_lines_of_the_manual_run():
    text = (Path(__file__).parents[2] / "docs/reference/matlab.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\| `.*?` \| `(.*?)` \|", text, re.M)
    names = {}
    exec("\n".join(["from neurosheet.matlab import *", *lines]), names)
    assert len(lines) > 25
    assert names["net"].tr.perf[-1] < names["net"].tr.perf[0]


def test_hebbs_rule_without_a_teacher():
    net = newp([[-2, 2]] * 4, 1)
    net.layers[1].transferFcn, net.IW[1, 1], net.trainParam.lr = "hardlims", [1, -1, 0, 0.5], 1
    P = con2seq([[1, 1, 0], [-2, -0.5, 1], [1.5, -2, -1], [0, -1.5, 1.5]])
    with pytest.raises(NeurosheetError, match="Give the targets"):
        adapt(net, P)
    net.adaptParam.learnFcn = "learnh"
    assert adapt(net, P)[0].IW[1, 1].tolist() == [[1, -3.5, 4.5, 0.5]]
