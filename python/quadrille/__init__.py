"""Exact cover with colours, multiplicities and costs; tilings; and the problems of the queen's graph.

>>> import quadrille
>>> quadrille.Problem([["a"], ["b"], ["a", "b"]]).count()
2
>>> quadrille.tile((3, 20), "pentominoes").count(up_to_symmetry=True)
2
>>> quadrille.domination(8, size=5).count()
4860

Every search takes `time_limit`, in seconds, and `threads`. At the limit it raises `Stopped`. It lets other
threads run, and Ctrl-C ends it.
"""

from ._diagram import Diagram, Priced
from ._native import Placement, Stopped, Tiling
from ._problem import Explanation, Problem
from ._queens import Question, armies, colouring, domination, independence, irredundance
from ._tiling import Obstacle, Puzzle, tile

__all__ = [
    "Diagram",
    "Explanation",
    "Obstacle",
    "Placement",
    "Priced",
    "Problem",
    "Puzzle",
    "Question",
    "Stopped",
    "Tiling",
    "armies",
    "colouring",
    "domination",
    "independence",
    "irredundance",
    "tile",
]
