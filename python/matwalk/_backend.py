"""The networkx backend: `networkx.number_of_walks(G, 90, backend="matwalk")` is exact."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from ._walks import count, table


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
