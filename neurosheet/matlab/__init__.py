"""The names of MATLAB's Neural Network Toolbox, over neurosheet's engine.

docs/reference/matlab.md lists them.
"""

from neurosheet.matlab.cells import Sequence, con2seq, minmax, seq2con
from neurosheet.matlab.making import init, network, newff, newlin, newp
from neurosheet.matlab.net import Net
from neurosheet.matlab.running import adapt, sim, train

__all__ = [
    "Net",
    "Sequence",
    "adapt",
    "con2seq",
    "init",
    "minmax",
    "network",
    "newff",
    "newlin",
    "newp",
    "seq2con",
    "sim",
    "train",
]
