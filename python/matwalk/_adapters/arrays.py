"""Matrices without labels: nested lists, and those of numpy, scipy, sympy and python-flint."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .._errors import InputError
from .._kinds import Kind
from .._numbers import is_instance, shown
from .._sparse import SparseTable
from .matrix import Matrix, array_places, array_values, listed_places, square_size


def _is_row(given: object) -> bool:
    if is_instance(given, "numpy", "ndarray"):
        return bool(getattr(given, "ndim", 0))
    return isinstance(given, Sequence) and not isinstance(given, str | bytes)


def from_rows(rows: Any) -> Matrix:
    """Nested lists, tuples or other sequences."""
    if not _is_row(rows):
        raise InputError(f"{shown(rows)} is neither a matrix nor a graph")
    values: list[Any] = []
    for index, row in enumerate(rows):
        if type(row) is not list and not _is_row(row):
            raise InputError(f"a matrix is a list of rows, and row {index} is {shown(row)}")
        if len(row) != len(rows):
            raise InputError(
                f"a matrix must be square, but there are {len(rows)} rows, "
                f"and row {index} has length {len(row)}"
            )
        values.extend(row)
    return Matrix(range(len(rows)), None, values, Kind())


def from_numpy(given: Any) -> Matrix:
    """An array, a matrix or a masked array."""
    import numpy

    vertices, kind = range(square_size(given.shape)), Kind("numpy", isinstance(given, numpy.matrix))
    if is_instance(given, "numpy.ma", "MaskedArray") and given.mask.any():
        raise InputError("a matrix cannot have masked entries; fill them first")
    plain = numpy.asarray(given)
    if plain.dtype.kind not in "biuf":
        return Matrix(vertices, None, array_values(plain.ravel()), kind)
    places = plain.nonzero()
    return Matrix(vertices, array_places(*places), array_values(plain[places]), kind)


def from_scipy(given: Any) -> Matrix:
    """A sparse array or matrix in any format."""
    import scipy.sparse

    vertices, entries = range(square_size(given.shape)), given.tocoo(copy=given.dtype == bool)
    if given.dtype == bool:
        entries.sum_duplicates()  # True and True make True, where other entries add up.
    kind = Kind("scipy", (isinstance(given, scipy.sparse.spmatrix), given.format))
    places = array_places(entries.row, entries.col)
    return Matrix(vertices, places, array_values(entries.data), kind)


def from_sparse_table(given: SparseTable) -> Matrix:
    """This package's own sparse answer."""
    return _from_entries(given.shape, given.items(), Kind("sparse"))


def from_sympy(given: Any) -> Matrix:
    """A dense or sparse matrix."""
    return _from_entries(given.shape, given.todok().items(), Kind("sympy", type(given)))


def _from_entries(
    shape: tuple[int, ...], entries: Iterable[tuple[tuple[int, int], Any]], kind: Kind
) -> Matrix:
    values = dict(entries)
    places = listed_places((row for row, _ in values), (column for _, column in values))
    return Matrix(range(square_size(shape)), places, list(values.values()), kind)


def from_flint(given: Any, name: str) -> Matrix:
    """A matrix of the class with this name. One of residues keeps its modulus."""
    size = square_size((given.nrows(), given.ncols()))
    modulus = int(given.modulus()) if "mod" in name else None
    values = given.entries() if name == "fmpq_mat" else list(map(int, given.entries()))
    return Matrix(range(size), None, values, Kind("flint", (name, modulus)))
