"""A sparse table of numbers that scipy has no type for."""

from __future__ import annotations

import operator
from collections.abc import ItemsView
from typing import Any


class SparseTable:
    """A table of exact numbers that stores no zeros. `table[row, column]` is an entry.

    >>> half = power([[0, 0.5], [0.5, 0]], 3, nonzero=True)
    >>> half[0, 1], half[1, 1], half.nnz
    (Fraction(1, 8), 0, 2)

    Attributes:
        shape: How many rows and columns it has.
    """

    __module__ = "matwalk"

    #: As for an array of Python's numbers.
    dtype = object

    # Python would otherwise try to iterate by single indices.
    __iter__ = None

    def __init__(self, shape: tuple[int, int], entries: dict[tuple[int, int], Any]) -> None:
        self.shape, self._entries = shape, entries

    @property
    def nnz(self) -> int:
        """How many entries are not zero."""
        return len(self._entries)

    def __getitem__(self, place: tuple[int, int]) -> Any:
        if not isinstance(place, tuple) or len(place) != len(self.shape):
            raise TypeError("an entry of a SparseTable is table[row, column]")
        row, column = (
            range(n)[operator.index(at)] for at, n in zip(place, self.shape, strict=True)
        )
        return self._entries.get((row, column), 0)

    def items(self) -> ItemsView[tuple[int, int], Any]:
        """`((row, column), value)` for each entry that is not zero, row by row."""
        return self._entries.items()

    def sum(self) -> Any:
        """The sum of all the entries."""
        return sum(self._entries.values())

    def tolist(self) -> list[list[Any]]:
        """Nested lists, with the zeros."""
        rows: list[list[Any]] = [[0] * self.shape[1] for _ in range(self.shape[0])]
        for (row, column), value in self.items():
            rows[row][column] = value
        return rows

    def toarray(self) -> Any:
        """A numpy array with `dtype=object`, with the zeros."""
        import numpy

        array = numpy.zeros(self.shape, dtype=object)
        for place, value in self.items():
            array[place] = value
        return array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.toarray().astype(dtype or object, copy=False)

    def astype(self, dtype: Any) -> Any:
        """A scipy `csr_array` of a type of floats, to which each entry is rounded."""
        import numpy
        import scipy.sparse

        if numpy.dtype(dtype).kind != "f":
            raise TypeError("a SparseTable can only be rounded to floats")
        places = numpy.array(list(self._entries), dtype="int64").reshape(-1, 2)
        values = numpy.array(list(map(float, self._entries.values())), dtype=dtype)
        return scipy.sparse.csr_array((values, tuple(places.T)), shape=self.shape)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SparseTable):
            return NotImplemented
        return (self.shape, self._entries) == (other.shape, other._entries)

    def __repr__(self) -> str:
        return f"<matwalk.SparseTable of the shape {self.shape} with {self.nnz} entries>"
