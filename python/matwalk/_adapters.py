"""Other packages' matrices and graphs on the way in, and tables in the same kinds on the way out.

No package is imported until one of its objects turns up, and by then it is loaded already.
"""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from . import _native
from ._errors import InputError
from ._numbers import shown

Vertices: TypeAlias = Sequence[Hashable]

#: Makes a table of the answer to a question, given the vertices of its rows and of its columns.
Tabulate: TypeAlias = Callable[[_native.Question, _native.Control, Vertices, Vertices], Any]


def nested_lists(question: _native.Question, control: _native.Control, *_: Vertices) -> Any:
    """A table as a list of rows."""
    return question.table(control)


@dataclass
class Matrix:
    """A square matrix as the native module reads it, and how to answer in its kind."""

    vertices: Vertices
    #: The rows and the columns of the values. Without them, the values fill the matrix row by row.
    places: tuple[bytes, bytes] | None
    values: list[Any] | tuple[str, bytes]
    tabulate: Tabulate = nested_lists


def adapt(given: Any, weight: Hashable | None) -> Matrix:
    """The matrix of an object of any kind. Only a networkx graph takes a `weight`."""
    if _is_instance(given, "networkx", "Graph"):
        return _from_networkx(given, weight)
    refuse_weight(weight)
    if _is_instance(given, "numpy", "ndarray"):
        return _from_numpy(given)
    if (sparse := sys.modules.get("scipy.sparse")) is not None and sparse.issparse(given):
        return _from_scipy(given)
    if _is_instance(given, "pandas", "DataFrame"):
        return _from_pandas(given)
    if _is_instance(given, "sympy", "MatrixBase"):
        return _from_sympy(given)
    return _from_rows(given)


def refuse_weight(weight: Hashable | None) -> None:
    """For a graph that is not networkx's."""
    if weight is not None:
        raise InputError("weight= names an edge attribute, so it goes only with a networkx graph")


def _is_instance(given: object, package: str, name: str) -> bool:
    return isinstance(given, getattr(sys.modules.get(package), name, ()))


def _square_size(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"a matrix must be square, and this one has the shape {shape}")
    return int(shape[0])


def _is_row(given: object) -> bool:
    if _is_instance(given, "numpy", "ndarray"):
        return bool(getattr(given, "ndim", 0))
    return isinstance(given, Sequence) and not isinstance(given, str | bytes)


def _from_rows(rows: Any) -> Matrix:
    if not _is_row(rows):
        raise InputError(f"{shown(rows)} is neither a matrix nor a graph")
    values: list[Any] = []
    for index, row in enumerate(rows):
        if not _is_row(row):
            raise InputError(f"a matrix is a list of rows, and row {index} is {shown(row)}")
        if len(row) != len(rows):
            raise InputError(
                f"a matrix must be square, but there are {len(rows)} rows, "
                f"and row {index} has length {len(row)}"
            )
        values.extend(row)
    return Matrix(range(len(rows)), None, values)


def _array_values(values: Any) -> list[Any] | tuple[str, bytes]:
    """The entries of a flat array: as its bytes, if the native module knows their type."""
    kind, name = values.dtype.kind, values.dtype.name
    if kind not in "biufO":
        raise InputError(f"a matrix holds integers, fractions or floats, and not {name}")
    if kind in "biu" and name != "uint64":
        name = "int64"
    if name in ("int64", "uint64", "float32", "float64"):
        return name, values.astype(name, copy=False).tobytes()
    return list(values)


def _array_places(rows: Any, columns: Any) -> tuple[bytes, bytes]:
    return rows.astype("int64", copy=False).tobytes(), columns.astype("int64", copy=False).tobytes()


def _object_array(question: _native.Question, control: _native.Control, *ends: Vertices) -> Any:
    import numpy

    table = numpy.empty([len(vertices) for vertices in ends], dtype=object)
    for index, row in enumerate(question.table(control)):
        table[index] = row
    return table


def _from_numpy(given: Any) -> Matrix:
    import numpy

    vertices = range(_square_size(given.shape))
    if _is_instance(given, "numpy.ma", "MaskedArray") and given.mask.any():
        raise InputError("a matrix cannot have masked entries; fill them first")

    def tabulate(question: _native.Question, control: _native.Control, *ends: Vertices) -> Any:
        table = _object_array(question, control, *ends)
        return table.view(numpy.matrix) if isinstance(given, numpy.matrix) else table

    plain = numpy.asarray(given)
    if plain.dtype.kind not in "biuf":
        return Matrix(vertices, None, _array_values(plain.ravel()), tabulate)
    places = plain.nonzero()
    return Matrix(vertices, _array_places(*places), _array_values(plain[places]), tabulate)


def _from_scipy(given: Any) -> Matrix:
    import numpy
    import scipy.sparse

    def tabulate(question: _native.Question, control: _native.Control, *ends: Vertices) -> Any:
        *places, values = question.entries(control)
        rows, columns = (numpy.frombuffer(indices, "int64") for indices in places)
        shape = tuple(len(vertices) for vertices in ends)
        if all(type(value) is int and value.bit_length() < 64 for value in values):
            is_matrix = isinstance(given, scipy.sparse.spmatrix)
            kind = scipy.sparse.coo_matrix if is_matrix else scipy.sparse.coo_array
            sparse = kind((values, (rows, columns)), shape=shape, dtype="int64", copy=True)
            return sparse.asformat(given.format)
        # scipy has no type for longer numbers or for fractions.
        table = numpy.zeros(shape, dtype=object)
        table[rows, columns] = values
        return table

    vertices, entries = range(_square_size(given.shape)), given.tocoo(copy=given.dtype == bool)
    if given.dtype == bool:
        entries.sum_duplicates()  # True and True make True, where other entries add up.
    places = _array_places(entries.row, entries.col)
    return Matrix(vertices, places, _array_values(entries.data), tabulate)


def _from_pandas(frame: Any) -> Matrix:
    import pandas

    size = _square_size(frame.shape)
    vertices, frame = _aligned(frame)

    def tabulate(question: _native.Question, control: _native.Control, *ends: Vertices) -> Any:
        place = {vertex: index for index, vertex in enumerate(vertices)}
        rows, columns = ([place[vertex] for vertex in side] for side in ends)
        table = _object_array(question, control, *ends)
        return pandas.DataFrame(table, frame.index[rows], frame.columns[columns], dtype=object)

    if len(set(frame.dtypes)) == 1:
        matrix = _from_numpy(frame.to_numpy())
        return Matrix(vertices, matrix.places, matrix.values, tabulate)
    # One array of them all would round the integers to floats.
    columns = [frame.iloc[:, column].to_numpy() for column in range(size)]
    values = [value for row in zip(*columns, strict=True) for value in row]
    return Matrix(vertices, None, values, tabulate)


def _aligned(frame: Any) -> tuple[Vertices, Any]:
    """The vertices of a DataFrame, and the frame with its columns in the order of its rows."""
    rows, columns = list(frame.index), list(frame.columns)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        raise InputError("the labels of a DataFrame must all differ")
    # A frame that was read from a file has text for column labels, even if its rows have numbers.
    spellings: tuple[Callable[[Any], Hashable], ...] = (lambda label: label, str)
    for spell in spellings:
        place = {spell(label): index for index, label in enumerate(columns)}
        if len(place) == len(rows) and place.keys() == set(map(spell, rows)):
            return rows, frame.iloc[:, [place[spell(label)] for label in rows]]
    numbered = list(range(len(rows)))
    if numbered in (rows, columns):
        return columns if rows == numbered else rows, frame
    raise InputError("the rows and the columns of a DataFrame must have the same labels")


def _from_sympy(given: Any) -> Matrix:
    import sympy

    def exact(value: int | Fraction) -> Any:
        if isinstance(value, int):
            return sympy.Integer(value)
        return sympy.Rational(value)

    def tabulate(question: _native.Question, control: _native.Control, *ends: Vertices) -> Any:
        values = [exact(value) for row in question.table(control) for value in row]
        return type(given)(*map(len, ends), values)

    entries = given.todok()
    rows, columns = (_index_bytes(place[side] for place in entries) for side in (0, 1))
    return Matrix(range(_square_size(given.shape)), (rows, columns), [*entries.values()], tabulate)


def _index_bytes(indices: Iterable[int]) -> bytes:
    return array("q", indices).tobytes()


def _dict_of_dicts(
    question: _native.Question, control: _native.Control, sources: Vertices, targets: Vertices
) -> Any:
    rows = (dict(zip(targets, row, strict=True)) for row in question.table(control))
    return dict(zip(sources, rows, strict=True))


def _from_networkx(graph: Any, weight: Hashable | None) -> Matrix:
    place = {vertex: index for index, vertex in enumerate(graph)}
    rows, columns = array("q"), array("q")
    values: list[Any] = []
    is_multigraph = graph.is_multigraph()
    for vertex, neighbours in graph.adjacency():
        ends: Iterable[Hashable] = neighbours
        edges: Iterable[Mapping[Hashable, Any]] = neighbours.values()
        if is_multigraph:
            ends = [end for end, parallel in neighbours.items() for _ in parallel]
            edges = [edge for parallel in neighbours.values() for edge in parallel.values()]
        columns.extend(map(place.__getitem__, ends))
        rows.extend([place[vertex]] * (len(columns) - len(rows)))
        if weight is not None:
            values.extend(edge.get(weight, 1) for edge in edges)
    places = rows.tobytes(), columns.tobytes()
    return Matrix(list(place), places, values or [1] * len(rows), _dict_of_dicts)
