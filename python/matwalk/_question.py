"""A question about a graph's walks, from the arguments of a call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from . import _native
from ._call import Call, number_of
from ._errors import InputError
from ._export import arcs
from ._graph import Graph, open_graph
from ._keywords import Detail, Measure, Selection, Steps, Zeros
from ._kinds import Vertices, nonzero_table_of, table_of, vector_of
from ._lengths import has_tower, reach, span, without_tower
from ._sparse import SparseTable

# The arguments that take vertices, with the vector that may take the place of each.
_SIDES = {"source": "left", "target": "right"}

# The first length and any last one. None asks for the limit.
_Ends: TypeAlias = tuple[int, int | None] | None

_LENGTHS = ("moves", "vertices", "length")

# The graph of words or tilings has walks of these kinds, but they count nothing that was asked for.
_NOT_FOR_AUTOMATA = ("closed", "self_avoiding", "vertices")


class Walks:
    """A graph, and the native settings that say which of its walks a call means."""

    def __init__(self, given: Any, call: Call, is_matrix: bool = False) -> None:
        self.call = call
        self.graph: Graph = open_graph(given, call, is_matrix, polynomials=True)
        self.settings = call.among(Selection, Steps, Measure, Detail, Zeros)
        if "exactly" in call.given:
            self.settings["exactly"] = tuple(span(call.given["exactly"], "exactly"))
        if "up_to" in call.given:
            self.settings["up_to"] = call.given["up_to"]
        #: Whether each number of the answer is a list of counts by k.
        self.is_split = self.graph._inner.has_marks and "exactly" not in call.given
        if not call.is_written:
            self.settings.pop("nonzero", None)
        for side, vector in _SIDES.items():
            if side in call.given:
                self.settings[side] = self.graph._index.select(call.given[side], side)
            if vector in call.given:
                self.settings[vector] = self.graph._index.vector(call.given[vector], vector)
        if "until" in call.given:
            self.settings["until"] = self.graph._index.select(call.given["until"], "until")
        if call.has_costs and "nonzero" in call.given:
            raise InputError("a cost of zero is an answer like any other: leave out nonzero=True")
        if "closed" in call.given:
            self.settings["closed"] = True
        if self.graph._is_automaton:
            for name in call.given.keys() & _NOT_FOR_AUTOMATA:
                raise InputError(
                    f"{name}= does not go with words, arrays and tilings, which bring their own "
                    "graph, start and ends"
                )
        elif "length" in call.given:
            raise InputError(
                "people mean two things by length, so only words, arrays and tilings take length=: "
                "give moves= for a number of edges, or vertices= for one more"
            )

    def lengths(self, default: Any = None) -> tuple[str, Any]:
        """The one argument that gives the lengths: its name, and its value."""
        names = [name for name in _LENGTHS if name in self.call.given]
        if not names and default is not None:
            return "moves", default
        if len(names) != 1:
            other = "length=" if self.graph._is_automaton else "vertices="
            raise InputError(f"say how long the walks are, with either moves= or {other}")
        return names[0], self.call.given[names[0]]

    def question_for(self, command: str, lengths: str, given: Any, name: str = "") -> _native.Walks:
        """The same as `question`, from the argument as it was given, which may have a tower."""
        if not has_tower(given):
            return self.question(command, lengths, reach(given, name or lengths))
        find = self._on(self.graph._inner, command, "moves", (0, 0)).equivalent_length
        ends = without_tower(given, lambda tower, least: find(tower, least, self.call.control()))
        return self.question(command, lengths, ends)

    def question(self, command: str, lengths: str, ends: _Ends, **more: Any) -> _native.Walks:
        """The native question for a command, where the argument called `lengths` has these ends."""
        if not self.call.given.keys() & {"as_typed", "semiring"}:
            most_moves = None
            if ends is not None and ends[1] is not None:
                most_moves = max(abs(ends[0]), abs(ends[1])) - (lengths == "vertices")
            self.graph._inner.check_rounding(most_moves, self.call.control())
        # A written answer mentions vertices.
        native = self.graph._labelled if self.call.is_written else self.graph._inner
        return self._on(native, command, lengths, ends, **more)

    def open_question(self, command: str, lengths: str, first: int) -> _native.Walks:
        """The same for a formula, which has no last length."""
        return self._on(self.graph._labelled, command, lengths, (first, first))

    def _on(
        self, graph: _native.Graph, command: str, lengths: str, ends: _Ends, **more: Any
    ) -> _native.Walks:
        name = "limit" if ends is None else "vertices" if lengths == "vertices" else "moves"
        settings = {**self.settings, name: ends, **more}
        return _native.Walks(graph, command, self.call.given.get("per"), settings)

    def indices(self, side: str, is_power: bool = False) -> Sequence[int] | None:
        """The starts or the ends that count, in the library's order. None stands for all."""
        if (
            name := "until" if side == "target" and "until" in self.settings else side
        ) in self.settings:
            chosen: Sequence[int] = self.settings[name]
            return chosen
        if (weights := self.settings.get(_SIDES[side])) is not None:
            return [index for index, weight in enumerate(weights) if weight]
        native = self.graph._inner
        return None if is_power else native.starts() if side == "source" else native.ends()

    def listed_vertices(self) -> Vertices:
        """The vertices that have a count of their own under `per`."""
        starts, ends = self.indices("source"), self.indices("target")
        if "closed" not in self.settings:
            return self.graph._index.at(starts if self.call.given["per"] == "start" else ends)
        if ends is not None:
            is_end = set(ends).__contains__
            starts = list(filter(is_end, range(len(self.graph)) if starts is None else starts))
        return self.graph._index.at(starts)

    def numbers(self, question: _native.Walks, control: _native.Control) -> Any:
        """A count or a list of them, with a dict in place of each under `per`."""
        if not self.is_split:
            counts = self.call.numbers(question, control)
        elif question.is_series and "per" in self.call.given:
            raise InputError("a series is split by k or by vertex, but not by both")
        else:
            counts = self.distributions(question, control)
            counts = counts if question.is_series or "per" in self.call.given else counts[0]
        if "per" not in self.call.given:
            return counts
        vertices = self.listed_vertices()
        if question.is_series:
            return [dict(zip(vertices, line, strict=True)) for line in counts]
        return dict(zip(vertices, counts, strict=True))

    def distributions(self, question: _native.Walks, control: _native.Control) -> list[Any]:
        """For each number of the answer, its counts by k, or else its sympy polynomial."""
        for name in self.call.given.keys() & {"summary", "nonzero"}:
            raise InputError(f"lists of counts by k take no {name}=True")
        digits, symbol = self.call.given.get("digits"), self.graph._symbol
        lines = question.distributions(digits, control)
        if digits is not None:
            return [number_of(line, is_rounded=True) for line in lines]
        if symbol is None:
            return lines
        import sympy

        return [sympy.Poly(line[::-1], symbol).as_expr() for line in lines]

    def table(self, question: _native.Walks, control: _native.Control) -> Any:
        """The table in the graph's kind. A vector on one side makes a vector, and two a number."""
        table, kind = _Table(self, question, control), self.graph._kind
        has_left, has_right = "left" in self.settings, "right" in self.settings
        if self.is_split:
            entries, width = self.distributions(question, control), len(table.targets)
            if has_left or has_right:
                return entries[0] if has_left and has_right else entries
            rows = [entries[row * width : (row + 1) * width] for row in range(len(table.sources))]
            if self.graph._symbol is None or not table.is_exact:
                return rows
            import sympy

            return sympy.Matrix(rows)
        if has_left and has_right:
            return table.rows()[0][0]
        if "nonzero" not in self.call.given:
            return (
                vector_of(kind, table, has_left) if has_left or has_right else table_of(kind, table)
            )
        if has_left:
            return {table.targets[column]: value for (_, column), value in table.sparse().items()}
        if has_right:
            return {table.sources[row]: value for (row, _), value in table.sparse().items()}
        return nonzero_table_of(kind, table)


class _Table:
    """The `Table` that answers a native question."""

    def __init__(self, walks: Walks, question: _native.Walks, control: _native.Control) -> None:
        def lines(side: str) -> Vertices:
            if (vector := _SIDES[side]) in walks.settings:
                return [vector]
            return walks.graph._index.at(walks.indices(side, question.is_power))

        self.sources, self.targets = lines("source"), lines("target")
        self.is_exact = walks.call.is_exact
        self._call, self._question, self._control = walks.call, question, control

    def rows(self) -> list[list[Any]]:
        rows: list[list[Any]] = self._call.numbers(self._question, self._control)
        return rows

    def sparse(self) -> SparseTable:
        if self.is_exact:
            found = arcs(self._question.entries(self._control))
            entries = {(row, column): value for row, column, value in found}
        else:
            entries = {
                (row, column): value
                for row, values in enumerate(self.rows())
                for column, value in enumerate(values)
                if str(value) != "0"
            }
        return SparseTable((len(self.sources), len(self.targets)), entries)

    def sparse_words(self) -> Sequence[_native.Array] | None:
        return self._question.sparse_words(self._control) if self.is_exact else None
