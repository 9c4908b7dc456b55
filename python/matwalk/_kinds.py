"""Tables and vectors on the way out, in the kind of object that the matrix came as."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeAlias

from . import _native
from ._sparse import SparseTable

Vertices: TypeAlias = Sequence[Hashable]

# A scipy matrix's table of long integers is an array, unless it would hold more zeros than this.
_MAX_ZEROS_IN_ARRAY = 10**7


class Kind(NamedTuple):
    """What a matrix came as. It is pickled with its graph, as a plain tuple."""

    name: str = "lists"
    #: Whatever else it takes to make such an object.
    detail: Any = None


class Table(Protocol):
    """An answer that is computed in whichever form is asked for."""

    #: The vertices of its rows and of its columns.
    sources: Vertices
    targets: Vertices
    #: False if its numbers are approximations or summaries.
    is_exact: bool

    def rows(self) -> list[list[Any]]:
        """Every entry."""

    def sparse(self) -> SparseTable:
        """The entries that are not zero."""

    def sparse_words(self) -> Sequence[_native.Array] | None:
        """The starts of the rows, the columns and the values, if every value fits 64 bits."""


def table_of(kind: Kind, table: Table) -> Any:
    """A table with all its entries, unless the kind is a sparse one."""
    return _TABLES[kind.name](table, kind.detail)


def nonzero_table_of(kind: Kind, table: Table) -> Any:
    """A table without its zeros."""
    if kind.name == "scipy" and (words := _scipy_words(table, kind.detail)) is not None:
        return words
    if kind.name != "graph":
        return table.sparse()
    rows: dict[Hashable, dict[Hashable, Any]] = {source: {} for source in table.sources}
    for (row, column), value in table.sparse().items():
        rows[table.sources[row]][table.targets[column]] = value
    return rows


def vector_of(kind: Kind, table: Table, is_row: bool) -> Any:
    """A table of one row, or of one column, as the kind's own product with a vector would be."""
    if kind.name in ("sympy", "flint") and table.is_exact:
        return table_of(kind, table)
    values = [value for row in table.rows() for value in row]
    vertices = table.targets if is_row else table.sources
    if kind.name == "graph":
        return dict(zip(vertices, values, strict=True))
    if kind.name == "pandas":
        import pandas

        return pandas.Series(values, _labels(kind.detail, int(is_row), vertices), dtype=object)
    return _object_array([values], len(values))[0] if kind.name in ("numpy", "scipy") else values


def _object_array(rows: list[list[Any]], width: int) -> Any:
    import numpy

    array = numpy.empty((len(rows), width), dtype=object)
    for index, row in enumerate(rows):
        array[index] = row
    return array


def _numpy(table: Table, is_matrix: bool) -> Any:
    import numpy

    array = _object_array(table.rows(), len(table.targets))
    return array.view(numpy.matrix) if is_matrix else array


def _scipy(table: Table, detail: tuple[bool, str]) -> Any:
    if (words := _scipy_words(table, detail)) is not None:
        return words
    sparse = table.sparse()
    zeros = sparse.shape[0] * sparse.shape[1] - sparse.nnz
    is_whole = all(type(value) is int for _, value in sparse.items())
    return sparse.toarray() if is_whole and zeros <= _MAX_ZEROS_IN_ARRAY else sparse


def _scipy_words(table: Table, detail: tuple[bool, str]) -> Any:
    """A sparse array or matrix of `int64` in this format, or None if some entry does not fit."""
    import numpy
    import scipy.sparse

    if (words := table.sparse_words()) is None:
        return None
    (is_matrix, format), (starts, columns, values) = detail, map(numpy.asarray, words)
    starts = numpy.pad(starts, (0, len(table.sources) + 1 - len(starts)), "edge")
    # scipy would widen the long array of columns to the type of the starts.
    if len(values) <= numpy.iinfo(columns.dtype).max:
        starts = starts.astype(columns.dtype)
    make = scipy.sparse.csr_matrix if is_matrix else scipy.sparse.csr_array
    shape = len(table.sources), len(table.targets)
    return make((values, columns, starts), shape=shape).asformat(format)


def _labels(detail: tuple[Any, ...], axis: int, vertices: Vertices) -> Any:
    """The frame's own labels of these vertices, on one of its two axes."""
    place = {vertex: index for index, vertex in enumerate(detail[-1])}
    return detail[axis][[place[vertex] for vertex in vertices]]


def _pandas(table: Table, detail: tuple[Any, ...]) -> Any:
    import pandas

    index, columns = _labels(detail, 0, table.sources), _labels(detail, 1, table.targets)
    return pandas.DataFrame(_numpy(table, False), index, columns, dtype=object)


def _sympy(table: Table, make: Any) -> Any:
    import sympy

    if not table.is_exact:
        return table.rows()
    if issubclass(make, sympy.SparseMatrix | sympy.ImmutableSparseMatrix):
        entries: Any = {place: _sympy_number(value) for place, value in table.sparse().items()}
    else:
        entries = [_sympy_number(value) for row in table.rows() for value in row]
    return make(len(table.sources), len(table.targets), entries)


def _sympy_number(value: int | Fraction) -> Any:
    import sympy

    return sympy.Integer(value) if isinstance(value, int) else sympy.Rational(value)


def _flint(table: Table, detail: tuple[str, int | None]) -> Any:
    import flint

    if not table.is_exact:
        return table.rows()
    (name, modulus), shape = detail, (len(table.sources), len(table.targets))
    values = [value for row in table.rows() for value in row]
    if name == "nmod_mat":
        return flint.nmod_mat(*shape, values, modulus)
    if name == "fmpz_mod_mat":
        return flint.fmpz_mod_mat(*shape, values, flint.fmpz_mod_ctx(modulus))
    if name == "fmpz_mat" and all(type(value) is int for value in values):
        return flint.fmpz_mat(*shape, values)
    return flint.fmpq_mat(*shape, [flint.fmpq(v.numerator, v.denominator) for v in values])


def _dict_of_dicts(table: Table, _: object) -> Any:
    rows = (dict(zip(table.targets, row, strict=True)) for row in table.rows())
    return dict(zip(table.sources, rows, strict=True))


_TABLES: dict[str, Callable[[Table, Any], Any]] = {
    "lists": lambda table, _: table.rows(),
    "sparse": lambda table, _: table.sparse(),
    "numpy": _numpy,
    "scipy": _scipy,
    "pandas": _pandas,
    "sympy": _sympy,
    "flint": _flint,
    "graph": _dict_of_dicts,
}
