"""The graphs of networkx and igraph. Parallel edges add up, and a loop puts 1 on the diagonal."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from .._errors import InputError
from .._kinds import Kind, Vertices
from .._numbers import is_boolean, is_instance, shown
from .matrix import Matrix, listed_places


def is_network(given: object) -> bool:
    """Whether this is a graph of networkx or igraph."""
    return is_instance(given, "networkx", "Graph") or is_instance(given, "igraph", "Graph")


def has_weights(given: Any, name: Hashable = "weight") -> bool:
    """Whether this is such a graph, and some edge of it has the attribute with this name."""
    if is_instance(given, "networkx", "Graph"):
        return any(name in edge for *_, edge in given.edges.data())
    return is_instance(given, "igraph", "Graph") and name in given.es.attributes()


def from_networkx(graph: Any, weight: Any) -> Matrix:
    """A graph of any of the four classes."""
    place = {vertex: index for index, vertex in enumerate(graph)}
    rows: list[int] = []
    columns: list[int] = []
    edges: list[Any] = []
    # networkx gives a function of weights all the parallel edges at once.
    has_parallels = graph.is_multigraph() and not callable(weight)
    for vertex, neighbours in graph.adjacency():
        ends: Iterable[Hashable] = neighbours
        attributes: Iterable[Mapping[Hashable, Any]] = neighbours.values()
        if has_parallels:
            ends = [end for end, parallel in neighbours.items() for _ in parallel]
            attributes = [edge for parallel in neighbours.values() for edge in parallel.values()]
        columns.extend(map(place.__getitem__, ends))
        rows.extend([place[vertex]] * (len(columns) - len(rows)))
        if weight is not None:
            edges.extend(attributes)
    return _matrix(list(place), rows, columns, edges, weight, graph.is_directed())


def from_igraph(graph: Any, weight: Any) -> Matrix:
    """The vertices are the names, if they all have different ones, and otherwise the indices."""
    names = graph.vs["name"] if "name" in graph.vs.attributes() else []
    is_named = len(set(names) - {None}) == graph.vcount()
    arcs = graph.get_edgelist()
    edges = [] if weight is None else list(_igraph_attributes(graph))
    if not graph.is_directed():
        if edges:
            edges += [edge for edge, (start, end) in zip(edges, arcs, strict=True) if start != end]
        arcs += [(end, start) for start, end in arcs if start != end]
    rows, columns = [start for start, _ in arcs], [end for _, end in arcs]
    vertices = names if is_named else range(graph.vcount())
    return _matrix(vertices, rows, columns, edges, weight, graph.is_directed())


def _igraph_attributes(graph: Any) -> Iterator[dict[str, Any]]:
    """The attributes of each edge. igraph has None for one that was never set."""
    for edge in graph.es:
        yield {name: value for name, value in edge.attributes().items() if value is not None}


def _matrix(
    vertices: Vertices,
    rows: list[int],
    columns: list[int],
    edges: list[Any],
    weight: Any,
    is_directed: bool,
) -> Matrix:
    if weight is None:
        values: list[Any] = [1] * len(rows)
    elif callable(weight):
        arcs = zip(rows, columns, edges, strict=True)
        weights = (weight(vertices[row], vertices[column], edge) for row, column, edge in arcs)
        # As in networkx, None hides an edge.
        values = [0 if value is None else value for value in weights]
    else:
        _require_attribute(edges, weight)
        values = [edge.get(weight, 1) for edge in edges]
    return Matrix(vertices, listed_places(rows, columns), values, Kind("graph", is_directed))


def _require_attribute(edges: list[Any], weight: Any) -> None:
    if is_boolean(weight) or not isinstance(weight, Hashable):
        raise InputError(
            f'weight is the name of an attribute, as in weight="weight", or a function, and cannot '
            f"be {shown(weight)}"
        )
    if edges and not any(weight in edge for edge in edges):
        names = list(dict.fromkeys(name for edge in edges for name in edge))
        present = f"they have {shown(names)}" if names else "they have none, so leave weight= out"
        raise InputError(f"no edge has the attribute {shown(weight)}: {present}")
