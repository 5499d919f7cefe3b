"""Networks that answer by how near a case is to prototypes: Kohonen's map, LVQ and RBF."""

from neurosheet.kinds.prototypes.kohonen import KOHONEN
from neurosheet.kinds.prototypes.lvq import LVQ
from neurosheet.kinds.prototypes.rbf import RBF

__all__ = ["KOHONEN", "LVQ", "RBF"]
