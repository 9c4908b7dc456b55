"""A square matrix as the native module reads it."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from .._errors import InputError
from .._kinds import Kind, Vertices

#: Numbers as a list, or as the name of a machine type and the bytes of an array.
Values: TypeAlias = list[Any] | tuple[str, bytes]


class Matrix(NamedTuple):
    """A square matrix as the native module reads it, and what it came as."""

    vertices: Vertices
    #: The rows and the columns of the values. Without them, the values fill the matrix row by row.
    places: tuple[bytes, bytes] | None
    values: Values
    kind: Kind


def square_size(shape: tuple[int, ...]) -> int:
    """The side of a shape, which must be square."""
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"a matrix must be square, and this one has the shape {shape}")
    return int(shape[0])


def listed_places(rows: Iterable[int], columns: Iterable[int]) -> tuple[bytes, bytes]:
    """The places of some entries, from Python's integers."""
    return array("q", rows).tobytes(), array("q", columns).tobytes()


def indices(side: bytes) -> Sequence[int]:
    """The rows of some places, or their columns."""
    return memoryview(side).cast("q")


def array_places(rows: Any, columns: Any) -> tuple[bytes, bytes]:
    """The places of some entries, from numpy's arrays."""
    return rows.astype("int64", copy=False).tobytes(), columns.astype("int64", copy=False).tobytes()


def array_values(values: Any) -> Values:
    """The entries of a flat array: as its bytes, if the native module knows their type."""
    kind, name = values.dtype.kind, values.dtype.name
    if kind not in "biufO":
        raise InputError(f"a matrix holds integers, fractions or floats, and not {name}")
    if kind in "biu" and name != "uint64":
        name = "int64"
    if name in ("int64", "uint64", "float32", "float64"):
        return name, values.astype(name, copy=False).tobytes()
    return list(values)
