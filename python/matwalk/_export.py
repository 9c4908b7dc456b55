"""A graph as another package's object."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from . import _native
from ._adapters.matrix import indices
from ._errors import InputError
from ._kinds import Vertices
from ._numbers import Number


def arcs(entries: _native.Entries) -> Iterator[tuple[int, int, Number]]:
    """The row, the column and the value of each of the native module's entries."""
    rows, columns, values = entries
    return zip(indices(rows), indices(columns), values, strict=True)


def to_scipy(graph: _native.Graph, dtype: Any) -> Any:
    """A `csr_array` of this type. Only a type of floats may round."""
    import numpy
    import scipy.sparse

    *places, values = graph.entries()
    if numpy.dtype(dtype).kind != "f":
        limits = numpy.iinfo(dtype)
        if not all(type(value) is int and limits.min <= value <= limits.max for value in values):
            raise InputError(
                f"some entries do not fit {limits.dtype}; to_scipy(dtype=float) rounds them"
            )
    rows, columns = (numpy.frombuffer(side, "int64") for side in places)
    shape = graph.vertex_count, graph.vertex_count
    return scipy.sparse.csr_array((numpy.array(values, dtype=dtype), (rows, columns)), shape=shape)


def to_networkx(graph: _native.Graph, vertices: Vertices, is_directed: bool) -> Any:
    """A `Graph` or `DiGraph` whose weights are the entries."""
    import networkx

    edges = (
        (vertices[row], vertices[column], value) for row, column, value in arcs(graph.entries())
    )
    made = networkx.DiGraph() if is_directed else networkx.Graph()
    made.add_nodes_from(vertices)
    made.add_weighted_edges_from(edges)
    return made
