"""The networkx backend: `networkx.number_of_walks(G, 90, backend="matwalk")` is exact."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

from . import _long_run
from ._adapters.networks import has_weights
from ._graph import Graph
from ._walks import count, table

# So many digits pick the nearest float, or its neighbour.
_FLOAT_DIGITS = 18


def describe() -> dict[str, Any]:
    """What networkx says of this backend in its own documentation."""
    return {
        "backend_name": "matwalk",
        "project": "matwalk",
        "package": "matwalk",
        "short_summary": "Exact counts of walks, at any length.",
        "functions": {
            "number_of_walks": {"additional_docs": "The counts never overflow."},
            "triangles": {"additional_docs": "The counting runs on every core."},
            "pagerank": {"additional_docs": "Every digit of each float is proved."},
            "katz_centrality": {"additional_docs": "Convergence is decided exactly."},
        },
    }


def convert_from_nx(graph: Any, *args: object, **kwargs: object) -> Any:
    """The graph itself. networkx keeps what this returns, and a copy could go out of date."""
    return graph


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    """The result itself, which is made of Python's own types."""
    return result


def number_of_walks(G: Any, walk_length: int) -> dict[Hashable, dict[Hashable, int]]:
    """The number of walks with so many edges between each pair of nodes."""
    walks: dict[Hashable, dict[Hashable, int]] = table(G, walk_length)
    return walks


def triangles(G: Any, nodes: Any = None) -> int | dict[Hashable, int]:
    """The number of triangles at each node, or at one. Loops and parallel edges add none."""
    is_one = nodes is not None and nodes in G
    chosen = None if nodes is None else list(dict.fromkeys(G.nbunch_iter(nodes)))
    if len(G) == 0:
        return {}
    walks = count(G, 3, chosen, closed=True, per="start", pattern=True, no_loops=True)
    # A walk can go round a triangle either way.
    counts: dict[Hashable, int] = {node: both_ways // 2 for node, both_ways in walks.items()}
    return counts[nodes] if is_one else counts


def pagerank(
    G: Any,
    alpha: float = 0.85,
    personalization: Any = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: Any = None,
    weight: Hashable = "weight",
    dangling: Any = None,
) -> dict[Hashable, float]:
    """Each PageRank, right to the last bit or so. The settings of an iteration play no part."""
    if dangling is not None:
        raise NotImplementedError("matwalk jumps from a dead end as it does from any other vertex")
    if len(G) == 0:
        return {}
    ranks = _long_run.pagerank(_weighed(G, weight), alpha, personalization, digits=_FLOAT_DIGITS)
    return {node: float(rank) for node, rank in ranks.items()}


def katz_centrality(
    G: Any,
    alpha: float = 0.1,
    beta: Any = 1.0,
    max_iter: int = 1000,
    tol: float = 1e-6,
    nstart: Any = None,
    normalized: bool = True,
    weight: Hashable = None,
) -> dict[Hashable, float]:
    """Each Katz centrality. Whether the sums converge is decided exactly."""
    if len(G) == 0:
        return {}
    sums = _long_run.katz(_weighed(G, weight), alpha, beta, digits=_FLOAT_DIGITS)
    length = (math.hypot(*map(float, sums.values())) if normalized else 0) or 1
    return {node: float(value) / length for node, value in sums.items()}


def _weighed(G: Any, weight: Hashable) -> Graph:
    """In networkx, an attribute that no edge has is 1 for each."""
    return Graph(G, weight=weight if weight is not None and has_weights(G, weight) else None)
