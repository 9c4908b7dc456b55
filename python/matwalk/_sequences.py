"""Lists of numbers, in the forms that other packages give them, without rounding any."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Set
from numbers import Integral
from typing import Any

from ._errors import InputError
from ._numbers import is_instance, shown


def is_sparse(given: object) -> bool:
    """Whether this is a sparse matrix or array of scipy's."""
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(given))


def is_keyed(given: object) -> bool:
    """Whether values come by key, as in a dict or a pandas Series, and not by position."""
    is_mapping = isinstance(given, Mapping) and not is_sparse(given)
    return is_mapping or is_instance(given, "pandas", "Series")


def column_array(column: Any) -> Any:
    """A pandas Series as an array of its own type. pandas would widen a Float32 to a float."""
    if column.isna().any():
        raise InputError("a missing value is no number; fill it first, as with fillna(0)")
    return column.to_numpy(dtype=getattr(column.dtype, "numpy_dtype", None))


def items(given: Any) -> list[tuple[Any, Any]]:
    """The keys and the values of a mapping or a Series."""
    if isinstance(given, Mapping):
        return list(given.items())
    if not given.index.is_unique:
        raise InputError("the labels of a Series must all differ")
    return list(zip(given.index, listed(column_array(given), "a Series"), strict=True))


def listed(given: Any, name: str) -> list[Any]:
    """The values of a sequence, or of a matrix that has one row or one column."""
    if is_sparse(given):
        given = given.toarray()
    if is_instance(given, "numpy", "ndarray") and given.ndim:
        if given.size not in given.shape:
            raise InputError(f"{name} must be one list of numbers, and has the shape {given.shape}")
        # Python's own numbers are quicker to read, but would widen a short float.
        is_plain = given.ndim == 1 and (given.dtype.kind in "biu" or given.dtype.name == "float64")
        return list(given.tolist() if is_plain else given.flat)
    is_unordered = isinstance(given, Set) or is_keyed(given)
    is_list = isinstance(given, Iterable) or is_instance(given, "sympy", "MatrixBase")
    is_other = isinstance(given, str | bytes) or is_instance(given, "pandas", "DataFrame")
    if is_unordered or is_other or not is_list or getattr(given, "ndim", 1) == 0:
        raise InputError(f"{name} must be a list of numbers in order, and is {shown(given)}")
    return list(given)


def by_index(given: Any, name: str) -> tuple[list[Any], int | None]:
    """The terms of a sequence, and the first index if they came by index."""
    if not is_keyed(given):
        return listed(given, name), None
    terms = dict(items(given))
    if not all(isinstance(index, Integral) for index in terms):
        if isinstance(given, Mapping):
            raise InputError(f"the keys of {name} must be their indices, which are integers")
        return list(terms.values()), None
    first = int(min(terms, default=0))
    for index in range(first, first + len(terms)):
        if index not in terms:
            raise InputError(f"the indices of {name} have a gap: there is no term {index}")
    return [terms[first + place] for place in range(len(terms))], first
