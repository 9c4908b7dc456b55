"""From the vertices that a caller names to the rows of the matrix."""

from __future__ import annotations

import numbers
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from . import _native
from ._errors import InputError
from ._numbers import is_boolean, is_encodable, is_instance, shown
from ._sequences import is_keyed, is_sparse, items, listed

# Making an index of the labels costs about as much as so many searches through them.
_SEARCHES_BEFORE_INDEX = 50

# The argument that takes weights, for each that takes vertices.
_VECTOR_FOR = {"source": "left=", "target": "right="}


class VertexIndex:
    """The vertices of a graph, and where each is.

    Attributes:
        own: The caller's own objects, or None if the vertices are the native graph's labels.
    """

    def __init__(self, native: _native.Graph, own: Sequence[Hashable] | None) -> None:
        self._inner, self._searches = native, 0
        self.own = own

    @cached_property
    def vertices(self) -> Sequence[Hashable]:
        """The vertices, in the order of the matrix."""
        return self._inner.labels() if self.own is None else self.own

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {vertex: index for index, vertex in enumerate(self.vertices)}

    def at(self, indices: Sequence[int] | None) -> Sequence[Hashable]:
        """The vertices with these indices, or all of them."""
        return self.vertices if indices is None else [self.vertices[index] for index in indices]

    def find(self, vertex: Any) -> int | None:
        """The index of a vertex, if it is one. True is not the vertex 1."""
        if self.own is None:
            return self._find_label(vertex)
        if isinstance(self.own, range) and type(vertex) is int:
            return vertex if vertex in self.own else None
        try:
            index = self._places.get(vertex)
        except TypeError:
            return None
        if index is None or (is_boolean(vertex) and not is_boolean(self.own[index])):
            return None
        return index

    def _find_label(self, vertex: Any) -> int | None:
        if not isinstance(vertex, str | numbers.Integral) or not is_encodable(label := str(vertex)):
            return None
        self._searches += 1
        index = self._places.get(label) if self._searches > _SEARCHES_BEFORE_INDEX else None
        # Only the native graph knows the squares of a board by their chess names.
        return self._inner.vertex(label) if index is None else index

    def require(self, vertex: Any, name: str) -> int:
        """The index of a vertex that the argument `name` gives."""
        if (index := self.find(vertex)) is None:
            raise InputError(f"{name} has {shown(vertex)}, which is not a vertex of the graph")
        return index

    def select(self, given: Any, name: str) -> list[int]:
        """The indices of a vertex, of a collection of them or of a mask, each once."""
        if (index := self.find(given)) is not None:
            return [index]
        if is_keyed(given):
            return self._select_keyed(given, name)
        is_table = is_sparse(given) or is_instance(given, "pandas", "DataFrame")
        is_many = isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0
        if is_table or not is_many or isinstance(given, str | bytes):
            return [self.require(given, name)]
        values = list(given)
        if self._is_mask(values):
            return [index for index, is_in in enumerate(self._whole(values, name)) if is_in]
        if isinstance(given, tuple) and values and self.find(values[0]) is None:
            # A tuple that starts with no vertex was more likely meant as one.
            self._refuse_weights(values[:1], name)
            self.require(given, name)
        return self._select_listed(values, name)

    def _select_keyed(self, given: Any, name: str) -> list[int]:
        if isinstance(given, Mapping):
            keys, values = list(given), list(given.values())
        else:
            keys, values = list(given.index), given.tolist()
        if self._is_mask(values):
            indices = [self.require(key, name) for key in keys]
            chosen = (index for index, is_in in zip(indices, values, strict=True) if is_in)
            return list(dict.fromkeys(chosen))
        has_numbers = any(isinstance(value, numbers.Number) for value in values)
        if isinstance(given, Mapping):
            # networkx's views of nodes and of neighbours are mappings to attributes.
            if has_numbers:
                raise _weights_refused(name)
            return self._select_listed(keys, name)
        is_by_vertex = all(self.find(key) is not None for key in keys)
        if has_numbers and is_by_vertex and not is_instance(given.index, "pandas", "RangeIndex"):
            raise _weights_refused(name, "; if the values of this Series are vertices, list them")
        return self._select_listed(values, name)

    def _select_listed(self, values: list[Any], name: str) -> list[int]:
        self._refuse_weights(values, name)
        size, kinds = self._inner.vertex_count, set(map(type, values))
        is_numbers = all(issubclass(kind, numbers.Number) for kind in kinds)
        # Such as [1, 0, 0], which would be the vertices 1 and 0.
        if is_numbers and len(values) == size and len(set(values)) < size:
            raise _weights_refused(name, "; if these are vertices, give each once")
        return list(dict.fromkeys(self.require(vertex, name) for vertex in values))

    def _is_mask(self, values: list[Any]) -> bool:
        return bool(values) and all(map(is_boolean, values)) and self.find(values[0]) is None

    def _refuse_weights(self, values: list[Any], name: str) -> None:
        """A float or a fraction is a weight, unless the graph has such vertices."""
        for value in values:
            if type(value) is not int and _is_fractional(value):
                index = self.find(value)
                if index is None or not _is_fractional(self.vertices[index]):
                    raise _weights_refused(name)

    def _whole(self, values: list[Any], name: str) -> list[Any]:
        if len(values) != (size := self._inner.vertex_count):
            raise InputError(
                f"{name} needs a value for each of the {size} vertices, and has {len(values)}"
            )
        return values

    def vector(self, given: Any, name: str) -> list[Any]:
        """A weight for each vertex, from a sequence in their order or a mapping by vertex."""
        if not is_keyed(given):
            return self._whole(listed(given, name), name)
        weights: dict[int, Any] = {}
        for vertex, weight in items(given):
            if (index := self.require(vertex, name)) in weights:
                raise InputError(f"{name} gives the vertex {shown(vertex)} two weights")
            weights[index] = weight
        return [weights.get(index, 0) for index in range(self._inner.vertex_count)]


def _is_fractional(value: object) -> bool:
    return isinstance(value, numbers.Number) and not isinstance(value, numbers.Integral)


def _weights_refused(name: str, otherwise: str = "") -> InputError:
    advice = f": give weights as {_VECTOR_FOR[name]}" if name in _VECTOR_FOR else ""
    return InputError(
        f"{name} takes vertices or a mask, and these look like weights{advice}{otherwise}"
    )
