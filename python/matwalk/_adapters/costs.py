"""A matrix whose entries are costs, where zero is an arc and infinity is none."""

from __future__ import annotations

import math
from typing import Any

from .._errors import InputError
from .._kinds import Kind
from .._numbers import shown
from . import adapt
from .matrix import Matrix, indices, listed_places

# These list their arcs, so a zero in them is meant.
LISTS_OF_ARCS = ("graph", "scipy", "sparse")


def adapt_costs(given: Any, weight: Any, zeros: str | None) -> Matrix:
    """The arcs of an object of any kind, with their costs."""
    if zeros not in (None, "arcs", "gaps"):
        raise InputError(f'zeros must be "arcs" or "gaps", and is {shown(zeros)}')
    matrix = adapt(given, _cost_of_edge(weight))
    listed, size = _entries(matrix), len(matrix.vertices)
    if matrix.kind.name not in LISTS_OF_ARCS:
        stated = {(row, column): cost for row, column, cost in listed}
        listed = [(i, j, stated.get((i, j), 0)) for i in range(size) for j in range(size)]
        has_zeros = any(i != j and cost == 0 for i, j, cost in listed)
        if zeros is None and has_zeros and not any(_is_gap(cost) for *_, cost in listed):
            raise InputError(
                "a zero in this matrix may be an arc that costs nothing, or no arc: say which with "
                'zeros="arcs" or zeros="gaps", or write math.inf for no arc'
            )
    arcs = [arc for arc in listed if not _is_gap(arc[2]) and (zeros != "gaps" or arc[2] != 0)]
    places = listed_places((arc[0] for arc in arcs), (arc[1] for arc in arcs))
    # An answer has infinities in it, which these kinds cannot hold.
    dense_kinds = {"scipy": Kind("numpy", False), "sparse": Kind(), "flint": Kind()}
    kind = dense_kinds.get(matrix.kind.name, matrix.kind)
    return Matrix(matrix.vertices, places, [arc[2] for arc in arcs], kind)


def _cost_of_edge(weight: Any) -> Any:
    """A function hides an edge by giving None, which must not become a cost of zero."""
    if not callable(weight):
        return weight
    return lambda *edge: math.inf if (cost := weight(*edge)) is None else cost


def _entries(matrix: Matrix) -> list[tuple[int, int, Any]]:
    values = matrix.values
    if isinstance(values, tuple):
        import numpy

        values = list(numpy.frombuffer(values[1], values[0]))
    if matrix.places is None:
        return [(*divmod(at, len(matrix.vertices)), value) for at, value in enumerate(values)]
    rows, columns = map(indices, matrix.places)
    return list(zip(rows, columns, values, strict=True))


def _is_gap(cost: Any) -> bool:
    return cost is None or cost in (math.inf, -math.inf)
