"""The `Graph` class, and how any kind of matrix or graph becomes one."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _export, _native
from ._adapters import adapt, refuse_weight
from ._adapters.costs import LISTS_OF_ARCS, adapt_costs
from ._adapters.matrix import indices
from ._adapters.networks import has_weights, is_network
from ._adapters.polynomials import literal_of_polynomials
from ._call import Call, takes
from ._errors import Error, InputError, note, warn
from ._keywords import Changes, Marking, Opening, Options
from ._kinds import Kind
from ._numbers import is_encodable, ratio, shown
from ._output import text_of
from ._vertices import VertexIndex

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A notebook shows no picture of a graph with more vertices or arcs than these.
_MAX_DRAWN_VERTICES = 400
_MAX_DRAWN_ARCS = 5000

# The settings that take several values.
_LISTS = ("without", "avoid", "contain", "match", "tiles", "by")

Settings = list[tuple[str, Any]]


class _Making(Opening, Marking, Options, total=False):
    pass


class Compiled(NamedTuple):
    """The rules of some arrays, from which each form of their graph is built."""

    automaton: _native.Automaton
    #: The value that each of the automaton's numbers stands for.
    values: Sequence[Any]
    is_marked: bool

    def graph(self, whole_rows: bool, control: _native.Control) -> Graph:
        """The graph of all these arrays."""
        graph = Graph._of(self.automaton.graph(whole_rows, self.is_marked, control), None)
        graph._arrays, graph._is_automaton = self, True
        return graph


class Losses(NamedTuple):
    """What a graph's source had, and its matrix has not. It is pickled as a plain tuple."""

    #: The weights of the edges, which nobody asked for.
    weights: bool = False
    #: Arcs of weight zero, and parallel arcs as such, which matter only as costs.
    arcs: bool = False


class Graph:
    """A square matrix with a vertex for each row. Entry (i, j) counts the arcs from i to j.

    The functions of this package take names and other packages' objects directly. Make a `Graph`
    to read or convert something once for many questions. It keeps the labels and the kind of the
    object that it was made from, so its answers are those that the object would get.

    >>> Graph("board:8x8", piece="king")
    <matwalk.Graph with 64 vertices and 420 arcs>
    """

    __module__ = "matwalk"

    _inner: _native.Graph
    _index: VertexIndex
    _kind = Kind()
    #: A name and settings that make the same graph anywhere.
    _recipe: tuple[str, Settings] | None = None
    #: Whether it counts words, arrays or tilings, so that its walks are only a means to that.
    _is_automaton = False
    _arrays: Compiled | None = None
    #: The symbol of the sympy matrix of polynomials that it was made from.
    _symbol: Any = None
    _losses = Losses()

    @takes(_Making)
    def __init__(self, graph: Any, **keywords: Unpack[_Making]) -> None:
        """Makes the graph of a name, a file or another package's object.

        Args:
            graph: A name such as "keypad", "board:8x8", "cycle:5", "words:01" or "tilings:8", or a
                path. Or nested lists, a matrix of numpy, scipy, sympy or python-flint, a pandas
                DataFrame, or a graph of networkx or igraph.
            **keywords: Those of the signature.
        """
        vars(self).update(vars(kept_graph(graph, Call(Graph.__init__, keywords), polynomials=True)))

    @classmethod
    def _of(cls, native: _native.Graph, vertices: Sequence[Hashable] | None) -> Graph:
        graph = cls.__new__(cls)
        graph._inner, graph._index = native, VertexIndex(native, vertices)
        return graph

    @property
    def vertices(self) -> Sequence[Hashable]:
        """The vertices, in the order of the matrix. Those of names and files are strings."""
        return self._index.vertices

    @property
    def arc_count(self) -> int:
        """How many entries are not zero."""
        return self._inner.arc_count

    def __len__(self) -> int:
        return self._inner.vertex_count

    def __repr__(self) -> str:
        return f"<matwalk.Graph with {len(self)} vertices and {self.arc_count} arcs>"

    @cached_property
    def _labelled(self) -> _native.Graph:
        """The native graph with the caller's vertices as labels, for answers that name them."""
        if self._index.own is None or isinstance(self._index.own, range):
            return self._inner
        labels = [str(vertex) for vertex in self.vertices]
        # Vertices that print alike keep their numbers.
        is_named = len(set(labels)) == len(self) and all(map(is_encodable, labels))
        return self._inner.relabelled(labels) if is_named else self._inner

    @property
    def _matrix(self) -> _native.Graph:
        """The native graph, for work in which an arc must be a whole move."""
        refuse_polynomials(self)
        if self._inner.arcs_per_move > 1:
            raise InputError(
                "this graph takes several arcs to fill a row; make it with whole_rows=True"
            )
        return self._inner

    def write(self, format: str) -> str:
        """The graph as text, in a format such as "edges", "dot", "mtx", "csv" or "svg"."""
        call = Call(Graph.__init__, {})
        refuse_polynomials(self)
        native = by_whole_rows(self, call)._labelled
        return text_of(lambda sink: native.write(False, format, sink, call.control()))

    def to_scipy(self, dtype: Any = "int64") -> Any:
        """The matrix as a scipy `csr_array`.

        Args:
            dtype: A type of integers, which must hold every entry exactly, or a type of floats, to
                which they are rounded.
        """
        return _export.to_scipy(self._matrix, dtype)

    def to_networkx(self) -> Any:
        """A networkx graph with the same vertices, and each entry as its edge's "weight".

        It is a `Graph` if the matrix is symmetric and was not made from a directed graph, and
        otherwise a `DiGraph`.
        """
        is_directed = self._kind == Kind("graph", True) or not self._inner.is_symmetric()
        return _export.to_networkx(self._matrix, self.vertices, is_directed)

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
        if self._arrays is not None:
            automaton, *rest = self._arrays
            return {
                "arrays": (automaton.parts(), *rest),
                "whole_rows": self._inner.arcs_per_move == 1,
            }
        return {
            "vertices": self.vertices,
            "entries": self._inner.entries(),
            "marks": self._inner.marks(),
            "starts": self._inner.starts(),
            "ends": self._inner.ends(),
            "is_labelled": self._index.own is None,
            "kind": tuple(self._kind),
            "losses": tuple(self._losses),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "recipe" in state:
            name, settings = state["recipe"]
            vars(self).update(vars(_named(name, settings, Call(Graph.__init__, {}))))
            return
        if "arrays" in state:
            (parts, *rest), control = state["arrays"], _native.Control({})
            compiled = Compiled(_native.Automaton(parts[0], parts[1], control), *rest)
            vars(self).update(vars(compiled.graph(state["whole_rows"], control)))
            return
        vertices, (rows, columns, values) = state["vertices"], state["entries"]
        native = _native.Graph(len(vertices), (rows, columns), values, _native.Control({}))
        if (marks := state.get("marks")) is not None:
            native = _native.Graph.of_marks(len(vertices), *marks)
        if state["ends"] is not None:
            native = native.between(state.get("starts", [0]), state["ends"])
        if state["is_labelled"]:
            native, vertices = native.relabelled(vertices), None
        vars(self).update(vars(Graph._of(native, vertices)))
        self._kind, self._losses = Kind(*state.get("kind", ())), Losses(*state.get("losses", ()))


def kept_graph(given: Any, call: Call, polynomials: bool = False) -> Graph:
    """The same as `open_graph`, for a `Graph` that the caller keeps for questions of any kind."""
    graph = open_graph(given, call, polynomials=polynomials)
    is_settled = call.given.keys() & {"weight", "weights", "by_weight", "pattern"}
    if not (is_settled or call.is_unweighted) and has_weights(given):
        graph._losses = graph._losses._replace(weights=True)
    return graph


def open_graph(
    given: Any,
    call: Call,
    is_matrix: bool = False,
    any_weights: bool = False,
    polynomials: bool = False,
) -> Graph:
    """Any kind of matrix or graph, with the settings of a call, as a `Graph`.

    With `is_matrix`, a file that holds a small grid is not suspected of being a list of edges. With
    `any_weights`, the weights of edges count without being asked for, as they do for costs.
    """
    settings = call.among(Opening, Marking)
    weight = settings.pop("weight", None)
    if isinstance(given, Graph) and not polynomials:
        refuse_polynomials(given)
    if isinstance(given, Graph) and given._arrays is not None and settings.pop("whole_rows", False):
        given = by_whole_rows(given, call)
    if isinstance(given, Graph) and given._is_automaton and "by" in settings:
        if given._recipe is None:
            raise InputError("arrays under a rule take their statistic as mark=, and not as by=")
        name, earlier = given._recipe
        given = _named(name, earlier + each_setting({"by": settings.pop("by")}), call)
    if polynomials and weight is None and (literal := literal_of_polynomials(given)) is not None:
        graph = Graph._of(
            _named(literal, [("polynomials", True)], call)._inner,
            range(len(given.tolist() if hasattr(given, "tolist") else given)),
        )
        graph._symbol = next(iter(getattr(given, "free_symbols", ())), None)
        given = graph
    if isinstance(given, str | os.PathLike):
        refuse_weight(weight)
        flags = {"expect_matrix": is_matrix, "any_weights": any_weights, "polynomials": polynomials}
        expecting: Settings = [(name, True) for name, is_set in flags.items() if is_set]
        expecting += [
            (name, call.given[name]) for name in ("semiring", "zeros") if name in call.given
        ]
        return _named(given, each_setting(settings) + expecting, call)
    is_asked_for = settings.pop("weights", False) or ("by_weight" in settings and is_network(given))
    counts_weights = (any_weights or call.has_costs) and not call.is_unweighted
    if weight is None and (is_asked_for or (counts_weights and has_weights(given))):
        weight = "weight"
    for name in settings.keys() - Changes.__annotations__.keys() - Marking.__annotations__.keys():
        raise InputError(f"{name}= goes only with the name of a graph or of a file")
    if "zeros" in call.given and (isinstance(given, Graph) or not call.has_costs):
        raise InputError("zeros= is for a matrix of costs, with semiring= min-plus or max-plus")
    if call.has_costs and settings.keys() & {"random_walk", "discount"}:
        raise InputError("costs are added up, so they take no random_walk=True and no discount=")
    if isinstance(given, Graph):
        refuse_weight(weight)
        if "pattern" not in settings:
            _refuse_losses(given._losses, counts_weights, call.has_costs)
        graph = given
    elif call.has_costs:
        graph = _of_costs(given, weight, call)
    else:
        graph = _of_entries(
            given, weight, is_network(given) and settings.pop("by_weight", False), call
        )
    if graph._kind.name == "flint":
        _adopt_modulus(graph._kind.detail[1], call)
    return _changed(graph, settings, call) if settings else graph


def _refuse_losses(losses: Losses, counts_weights: bool, has_costs: bool) -> None:
    if losses.weights and counts_weights:
        raise InputError(
            "the weights of the edges count here, and this Graph was made without them: make it "
            'with weight="weight", or with weight=None to leave them out'
        )
    if losses.arcs and has_costs:
        raise InputError(
            "a Graph adds up parallel edges and drops those of weight 0, so this one has lost "
            "some costs: give the object that it was made from"
        )


def _of_costs(given: Any, weight: Any, call: Call) -> Graph:
    vertices, places, costs, kind = adapt_costs(given, weight, call.given.get("zeros"))
    semiring = call.given["semiring"]
    native = _native.Graph.of_costs(len(vertices), places, costs, semiring, call.control())
    graph = Graph._of(native, vertices)
    graph._kind = kind
    return graph


def _of_entries(given: Any, weight: Any, by_weight: bool, call: Call) -> Graph:
    vertices, places, values, kind = adapt(given, weight)
    if by_weight:
        # Parallel edges stay apart, and an edge of weight 0 is still an edge.
        marks = [_whole(value) for value in values]
        entries = (*(places or ()), [1] * len(marks))
        native = _native.Graph.of_marks(len(vertices), entries, marks, [], [], None)
    else:
        native = _native.Graph(len(vertices), places, values, call.control())
    graph = Graph._of(native, vertices)
    graph._kind = kind
    if places is not None and kind.name in LISTS_OF_ARCS:
        graph._losses = Losses(arcs=len(indices(places[0])) != native.arc_count)
    return graph


def _whole(weight: Any) -> int:
    above, below = ratio(weight)
    if below != 1 or above < 0:
        raise InputError(f"by_weight=True adds up whole weights from 0, and one is {shown(weight)}")
    return int(above)


def refuse_polynomials(graph: Graph) -> None:
    """For work that needs numbers as entries."""
    if (letter := graph._inner.letter) is not None:
        raise InputError(f"this needs numbers as entries, and these are polynomials in {letter}")


def by_whole_rows(graph: Graph, call: Call) -> Graph:
    """A graph with the same counts, in which each arc is a whole move."""
    if graph._inner.arcs_per_move == 1:
        return graph
    if graph._arrays is not None:
        return graph._arrays.graph(True, call.control())
    assert graph._recipe is not None
    name, settings = graph._recipe
    return _named(name, [*settings, ("whole_rows", True)], call)


def _adopt_modulus(modulus: int | None, call: Call) -> None:
    """A matrix of residues brings its own modulus."""
    if modulus is not None and call.given.setdefault("mod", modulus) != modulus:
        raise InputError(f"this matrix holds residues modulo {shown(modulus)}, so leave mod= out")


def _changed(graph: Graph, changes: dict[str, Any], call: Call) -> Graph:
    if graph._is_automaton and (refused := changes.keys() - {"discount"}):
        raise InputError(f"words, arrays and tilings take no {min(refused)}=")
    gone = graph._index.select(changes["without"], "without") if "without" in changes else []
    if "by" in changes:
        changes["by"] = [*map(graph._inner.label, graph._index.select(changes["by"], "by"))]
    changes["without"] = map(graph._inner.label, gone)
    source = with_settings(_native.Source.of_graph(graph._inner), each_setting(changes))
    native, _, doubts = source.read(call.control())
    for doubt in doubts:
        warn(doubt)
    vertices = graph._index.own
    if vertices is not None and gone:
        is_gone = set(gone).__contains__
        vertices = [vertex for index, vertex in enumerate(vertices) if not is_gone(index)]
    changed = Graph._of(native, vertices)
    changed._kind, changed._symbol = graph._kind, graph._symbol
    if "pattern" not in changes:
        changed._losses = graph._losses
    return changed


def each_setting(given: dict[str, Any]) -> Settings:
    """The settings as pairs, with a pair for each value of a list."""
    if given.get("directed") and given.get("undirected"):
        raise InputError("directed=True and undirected=True contradict each other")
    settings = []
    for name, value in given.items():
        is_many = name in _LISTS and isinstance(value, Iterable) and not isinstance(value, str)
        values = list(value) if is_many else [value]
        if name == "by" and not values:
            raise InputError("by= lists nothing")
        if name == "letter_weights" and isinstance(value, Mapping):
            values = ["\\{}={}/{}".format(letter, *ratio(value[letter])) for letter in value]
        settings += [(name, str(one) if name in ("without", "by") else one) for one in values]
    return settings


def with_settings(source: _native.Source, settings: Settings) -> _native.Source:
    """The source with each of these settings."""
    for setting in settings:
        source = source.setting(*setting)
    return source


def source_of(name: Any, is_file: bool, settings: Settings) -> _native.Source:
    """The source of a path, or of a string that may also be a name or a literal."""
    try:
        os.fsencode(name)
    except (TypeError, UnicodeEncodeError):
        raise InputError(f"{shown(name)} is neither a name nor a path") from None
    return with_settings(_native.Source(name, is_file), settings)


def announced(reading: _native.Reading, call: Call) -> Graph:
    """The graph of a reading, once its warnings have been given."""
    native, description, doubts = reading
    for doubt in doubts:
        warn(doubt)
    if "explain" in call.given:
        note(f"read as {description}")
    return Graph._of(native, None)


def _named(name: Any, settings: Settings, call: Call) -> Graph:
    is_file = not isinstance(name, str)
    graph = announced(source_of(name, is_file, settings).read(call.control()), call)
    if not (is_file or os.path.exists(name) or name.lower().startswith(("layout:", "-"))):
        graph._recipe = name, settings
    graph._is_automaton = not is_file and name.lower().startswith(("words:", "tilings:"))
    return graph
