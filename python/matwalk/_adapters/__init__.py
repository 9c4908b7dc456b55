"""Other packages' matrices and graphs on the way in.

No package is imported until one of its objects turns up, and by then it is loaded already.
"""

from __future__ import annotations

from typing import Any

from .._errors import InputError
from .._numbers import is_instance
from .._sequences import is_sparse
from .._sparse import SparseTable
from . import arrays, frames, networks
from .matrix import Matrix

_FLINT_MATRICES = ("fmpz_mat", "fmpq_mat", "nmod_mat", "fmpz_mod_mat")


def adapt(given: Any, weight: object) -> Matrix:
    """The matrix of an object of any kind. Only a graph takes a `weight`."""
    if type(given) is list and weight is None:
        return arrays.from_rows(given)
    if is_instance(given, "networkx", "Graph"):
        return networks.from_networkx(given, weight)
    if is_instance(given, "igraph", "Graph"):
        return networks.from_igraph(given, weight)
    refuse_weight(weight)
    if is_instance(given, "numpy", "ndarray"):
        return arrays.from_numpy(given)
    if is_sparse(given):
        return arrays.from_scipy(given)
    if isinstance(given, SparseTable):
        return arrays.from_sparse_table(given)
    if is_instance(given, "pandas", "DataFrame"):
        return frames.from_pandas(given)
    if is_instance(given, "sympy", "MatrixBase"):
        return arrays.from_sympy(given)
    for name in _FLINT_MATRICES:
        if is_instance(given, "flint", name):
            return arrays.from_flint(given, name)
    return arrays.from_rows(given)


def refuse_weight(weight: object) -> None:
    """For a matrix, a name or a file, whose edges have no attributes."""
    if weight is not None:
        raise InputError(
            "weight= and weights=True pick an attribute of the edges of a networkx or igraph "
            "graph. A matrix always counts by its entries, and a file takes weights=True"
        )
