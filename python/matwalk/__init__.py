"""Exact matrix powers and walk counts: every digit, fast.

>>> import matwalk
>>> matwalk.power([[1, 1], [1, 0]], 90)[0][1]
2880067194370816120
>>> matwalk.count("board:8x8", 6, source="a1", target="h8")
108

Numbers come back as `int` or `fractions.Fraction`, and are never rounded.
"""

import os

from . import _native
from ._control import Options
from ._errors import Error, InputError, LimitError, NoSolutionError
from ._formula import Formula, guess, solve, term
from ._graph import Graph, explore, read
from ._walks import count, formula, keypad, power, series, table

__version__ = _native.VERSION

__all__ = [
    "Error",
    "Formula",
    "Graph",
    "InputError",
    "LimitError",
    "NoSolutionError",
    "Options",
    "count",
    "explore",
    "formula",
    "guess",
    "keypad",
    "power",
    "read",
    "series",
    "solve",
    "table",
    "term",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.forget_threads)
