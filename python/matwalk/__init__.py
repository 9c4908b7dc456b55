"""Exact matrix powers and walk counts: every digit, fast.

>>> import matwalk
>>> matwalk.power([[1, 1], [1, 0]], 90)[0][1]
2880067194370816120
>>> matwalk.count("board:8x8", 6, source="a1", target="h8")
108

Numbers come back as `int` or `fractions.Fraction`, and are never rounded unless you ask. Each
command of the command line is a function here, and each of its flags is a keyword argument.
"""

import os

from . import _native, tour
from ._approximation import Approximation
from ._arrays import arrays
from ._bivariate import BivariateFormula
from ._errors import Error, InputError, LimitError, NoSolutionError, Plan
from ._explore import explore
from ._files import graph, read, read_all
from ._formula import Formula, Verdict
from ._graph import Graph
from ._keywords import Options
from ._long_run import chain, hitting, hitting_time, katz, pagerank, stationary
from ._periods import Period, period
from ._power import ClosedForm, power
from ._proofs import formula, guess, polynomial
from ._recurrences import solve, term
from ._slide import slide
from ._sparse import SparseTable
from ._walk import walk
from ._walks import count, keypad, series, table

__version__ = _native.VERSION

__all__ = [
    "Approximation",
    "BivariateFormula",
    "ClosedForm",
    "Error",
    "Formula",
    "Graph",
    "InputError",
    "LimitError",
    "NoSolutionError",
    "Options",
    "Period",
    "Plan",
    "SparseTable",
    "Verdict",
    "arrays",
    "chain",
    "count",
    "explore",
    "formula",
    "graph",
    "guess",
    "hitting",
    "hitting_time",
    "katz",
    "keypad",
    "pagerank",
    "period",
    "polynomial",
    "power",
    "read",
    "read_all",
    "series",
    "slide",
    "solve",
    "stationary",
    "table",
    "term",
    "tour",
    "walk",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.forget_threads)
