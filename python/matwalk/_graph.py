"""The `Graph` class, and the functions that make one."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._adapters import Tabulate, adapt, nested_lists, refuse_weight
from ._control import Options, control
from ._errors import Error, InputError
from ._numbers import is_encodable, shown

if TYPE_CHECKING:
    from typing_extensions import Unpack

State = TypeVar("State", bound=Hashable)

# A notebook shows no picture of a graph with more vertices or arcs than these.
_MAX_DRAWN_VERTICES = 400
_MAX_DRAWN_ARCS = 5000

# Making an index of the labels costs about as much as so many searches through them.
_SEARCHES_BEFORE_INDEX = 50

# The settings that take several values.
_LISTS = ("without", "avoid", "contain", "match", "tiles")


class Graph:
    """A square matrix with a vertex for each row. Entry (i, j) counts the arcs from i to j.

    The functions of this package take names and other packages' objects directly. Make a `Graph`
    to give a name its settings, or to convert a large object once for many questions.

    >>> Graph("board:8x8", piece="king")
    <matwalk.Graph with 64 vertices and 420 arcs>

    Args:
        graph: A name such as "keypad", "board:8x8", "cycle:5", "words:01" or "tilings:8". Or nested
            lists, a numpy array, a scipy sparse matrix, a sympy matrix, a pandas DataFrame or a
            networkx graph.
        weight: The edge attribute of a networkx graph to take for entries. An edge without it is 1.
        piece: The piece on a keypad or board, such as "king". The default is the knight.
        without: The vertices to leave out of a named graph.
        avoid: For words, the patterns that must not occur. A dot is any letter.
        contain: For words, the patterns that must each occur.
        match: For words, a regular expression that they must match as a whole.
        width: Makes words into arrays this wide. A slash separates the rows of a pattern.
        tiles: For tilings, tiles such as "domino", "2x3", "L3" or "##/#.".
        fixed: For tilings, forbids turning and flipping the tiles.
        whole_rows: For wide arrays and tilings, makes each arc a whole row. Only then can the graph
            be raised to a power or counted between other vertices, but counting is slower.
        **options: See `Options`.
    """

    __module__ = "matwalk"

    _inner: _native.Graph
    #: The vertices, unless they are the native graph's labels.
    _vertices: Sequence[Hashable] | None = None
    #: A name and settings that make the same graph anywhere.
    _recipe: tuple[str, list[tuple[str, Any]]] | None = None

    def __init__(
        self,
        graph: Any,
        *,
        weight: Hashable | None = None,
        piece: str | None = None,
        without: str | int | Iterable[str | int] | None = None,
        avoid: str | Iterable[str] | None = None,
        contain: str | Iterable[str] | None = None,
        match: str | Iterable[str] | None = None,
        width: int | None = None,
        tiles: str | Iterable[str] | None = None,
        fixed: bool = False,
        whole_rows: bool = False,
        **options: Unpack[Options],
    ) -> None:
        settings = _settings(
            piece=piece,
            without=without,
            avoid=avoid,
            contain=contain,
            match=match,
            width=width,
            tiles=tiles,
            fixed=fixed or None,
            whole_rows=whole_rows or None,
        )
        if isinstance(graph, str | os.PathLike):
            refuse_weight(weight)
            self._open(graph, not isinstance(graph, str), settings, options)
        elif settings:
            raise InputError(f"{settings[0][0]}= goes only with the name of a graph")
        else:
            self.__dict__.update(convert(graph, weight, options)[0].__dict__)

    def _open(
        self, name: Any, is_file: bool, settings: list[tuple[str, Any]], options: Options
    ) -> None:
        try:
            os.fsencode(name)
        except (TypeError, UnicodeEncodeError):
            raise InputError(f"{shown(name)} is neither a name nor a path") from None
        source = _native.Source(name, is_file)
        for setting in settings:
            source = source.setting(*setting)
        self._inner, doubts = source.read(control(options))
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=3)
        if not (is_file or os.path.exists(name) or name.lower().startswith(("layout:", "-"))):
            self._recipe = name, settings

    @classmethod
    def _of(cls, native: _native.Graph, vertices: Sequence[Hashable]) -> Graph:
        graph = cls.__new__(cls)
        graph._inner, graph._vertices = native, vertices
        return graph

    @cached_property
    def vertices(self) -> Sequence[Hashable]:
        """The vertices, in the order of the matrix. Those of names and files are strings."""
        return self._inner.labels() if self._vertices is None else self._vertices

    @property
    def arc_count(self) -> int:
        """How many entries are not zero."""
        return self._inner.arc_count

    def __len__(self) -> int:
        return self._inner.vertex_count

    def __repr__(self) -> str:
        return f"<matwalk.Graph with {len(self)} vertices and {self.arc_count} arcs>"

    def write(self, format: str) -> str:
        """The graph as text, in a format such as "edges", "dot", "mtx", "csv" or "svg"."""
        labels = [str(vertex) for vertex in self._vertices or ()]
        # Vertices that print alike keep their numbers.
        is_named = len(set(labels)) == len(self)
        native = self._inner.relabelled(labels) if is_named else self._inner
        return native.write(str(format), control({}))

    def _repr_svg_(self) -> str | None:
        if len(self) > _MAX_DRAWN_VERTICES or self.arc_count > _MAX_DRAWN_ARCS:
            return None
        try:
            return self.write("svg")
        except Error:
            return None

    def __getstate__(self) -> dict[str, Any]:
        if self._recipe is not None:
            return {"recipe": self._recipe}
        return {
            "vertices": self.vertices,
            "entries": self._inner.entries(),
            "ends": self._inner.ends(),
            "is_labelled": self._vertices is None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "recipe" in state:
            name, settings = state["recipe"]
            self._open(name, False, settings, {})
            return
        vertices, (rows, columns, values) = state["vertices"], state["entries"]
        self._inner = _native.Graph(len(vertices), (rows, columns), values, control({}))
        if state["ends"] is not None:
            self._inner = self._inner.with_ends(state["ends"])
        if state["is_labelled"]:
            self._inner = self._inner.relabelled(vertices)
        else:
            self._vertices = vertices

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {vertex: index for index, vertex in enumerate(self.vertices)}

    def _find(self, vertex: Any, is_one_of_many: bool = False) -> int | None:
        if self._vertices is None:
            if not isinstance(vertex, str | Integral) or not is_encodable(label := str(vertex)):
                return None
            index = self._places.get(label) if is_one_of_many else None
            # Only the native graph knows the squares of a board by their chess names.
            return self._inner.vertex(label) if index is None else index
        if isinstance(self._vertices, range) and type(vertex) is int:
            return vertex if vertex in self._vertices else None
        try:
            return self._places.get(vertex)
        except TypeError:
            return None

    def _select(self, given: Any, name: str) -> list[int] | None:
        """The indices of a vertex or of a collection of them, each once."""
        if given is None:
            return None
        if (index := self._find(given)) is not None:
            return [index]
        is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes)
        vertices = list(given) if is_many else [given]
        indices: dict[int, object] = {}
        for vertex in vertices:
            if (index := self._find(vertex, len(vertices) > _SEARCHES_BEFORE_INDEX)) is None:
                # A tuple that holds no vertex was more likely meant as one.
                wrong = given if isinstance(given, tuple) and not indices else vertex
                raise InputError(f"the {name} {shown(wrong)} is not a vertex of the graph")
            indices[index] = vertex
        return list(indices)


def _settings(**given: Any) -> list[tuple[str, Any]]:
    """The settings that have a value, with a pair for each value of a list."""
    settings = []
    for name, value in given.items():
        is_many = name in _LISTS and isinstance(value, Iterable) and not isinstance(value, str)
        for one in value if is_many else [value]:
            if one is not None:
                settings.append((name, str(one) if name == "without" else one))
    return settings


def convert(given: Any, weight: Hashable | None, options: Options) -> tuple[Graph, Tabulate]:
    """Any kind of matrix or graph as a `Graph`, and how to give a table in that kind."""
    if isinstance(given, Graph):
        refuse_weight(weight)
        return given, nested_lists
    if isinstance(given, str | os.PathLike):
        return Graph(given, weight=weight, **options), nested_lists
    matrix = adapt(given, weight)
    native = _native.Graph(len(matrix.vertices), matrix.places, matrix.values, control(options))
    return Graph._of(native, matrix.vertices), matrix.tabulate


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    directed: bool | None = None,
    multi: bool = False,
    weights: bool = False,
    loops_twice: bool = False,
    pattern: bool = False,
    skip_lines: int | None = None,
    index: int | None = None,
    without: str | int | Iterable[str | int] | None = None,
    **options: Unpack[Options],
) -> Graph:
    """Reads a graph from a file. A choice that may not be the one meant gives a warning.

    Args:
        path: The file.
        format: A format such as "csv", "edges", "mtx" or "dot". By default it is detected.
        directed: Whether each listed edge goes one way, where the format does not say.
        multi: Counts an edge each time it is listed.
        weights: Takes the weights of edges for entries.
        loops_twice: Puts 2 on the diagonal for an undirected loop.
        pattern: Reads every entry that is not zero as 1.
        skip_lines: Passes over so many lines first.
        index: Takes this graph of several, counting from 1.
        without: The vertices to leave out.
        **options: See `Options`.
    """
    settings = _settings(
        format=format,
        directed=directed,
        multi=multi,
        weights=weights,
        loops_twice=loops_twice,
        pattern=pattern,
        skip_lines=skip_lines,
        index=index,
        without=without,
    )
    graph = Graph.__new__(Graph)
    graph._open(path, True, settings, options)
    return graph


def explore(
    start: State,
    successors: Callable[[State], Iterable[State]],
    accept: Callable[[State], object] | None = None,
    **options: Unpack[Options],
) -> Graph:
    """The graph of every state that can be reached from `start`: a transfer matrix in a few lines.

    Its vertices are the states. It has its own start and ends, which walks use by default.

    >>> from matwalk import count
    >>> no_three_ones = explore(0, lambda run: [0, run + 1] if run < 2 else [0])
    >>> count(no_three_ones, 10)
    504

    Args:
        start: The first state. States may be anything hashable.
        successors: Gives the states that one move leads to. A state given twice is two arcs.
        accept: Says whether a walk may end at a state. By default it may end at any.
        **options: See `Options`.
    """
    states: list[State] = []
    places: dict[State, int] = {}

    def place(state: State) -> int:
        try:
            index = places.setdefault(state, len(states))
        except TypeError as error:
            raise InputError(f"a state must be hashable, and {shown(state)} is not") from error
        if index == len(states):
            states.append(state)
        return index

    def next_places(index: int) -> Iterator[int]:
        following = successors(states[index])
        if not isinstance(following, Iterable):
            raise InputError(f"successors must give states, and gave {shown(following)}")
        for state in following:
            yield place(state)

    def is_end(index: int) -> object:
        return accept is None or accept(states[index])

    if not callable(successors) or not (accept is None or callable(accept)):
        raise InputError("successors and accept must be functions of a state")
    place(start)
    return Graph._of(_native.Graph.explore(next_places, is_end, control(options)), states)
