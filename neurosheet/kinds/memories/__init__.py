"""The associative memories: Hebb's linear associator, and Hopfield's network."""

from neurosheet.kinds.memories.hebb import HEBB
from neurosheet.kinds.memories.hopfield import HOPFIELD

__all__ = ["HEBB", "HOPFIELD"]
