"""Powers, and the questions about walks."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._control import Options, control
from ._errors import InputError
from ._formula import Formula
from ._graph import Graph, convert
from ._numbers import Number, integer, shown
from ._small import other_small_power

if TYPE_CHECKING:
    from typing_extensions import Unpack


def power(
    A: Any, n: int, mod: int | None = None, *, weight: Hashable = None, **options: Unpack[Options]
) -> Any:
    """The square matrix `A` to the power `n`, exactly, or modulo `mod`.

    >>> power([[2, 1], [1, 1]], -2)
    [[2, -3], [-3, 5]]

    Args:
        A: Nested lists, a numpy array, a scipy sparse matrix, a sympy matrix, a pandas DataFrame, a
            networkx graph or a `Graph`. Entries are integers, fractions or floats. A float stands
            for the decimal that it shows, so 0.1 is 1/10.
        n: Any integer. A negative one asks for a power of the inverse.
        mod: Any modulus from 1.
        weight: The edge attribute of a networkx graph to take for entries.
        **options: See `Options`.

    Returns:
        The power, in the kind of `A`. An array or a DataFrame has `dtype=object`. A sparse matrix
        stays sparse if every entry fits `int64`, and becomes such an array otherwise. A networkx
        graph gives a dict of dicts, and a `Graph` gives nested lists.

    Raises:
        NoSolutionError: If `n` is negative and `A` has no inverse.
    """
    is_plain = not options and weight is None
    if is_plain and (small := _native.small_power(A, n, mod)) is not None:
        return small
    n = integer(n, "the exponent")
    if is_plain and (small := other_small_power(A, n, mod)) is not None:
        return small
    graph, tabulate = convert(A, weight, options)
    question = _native.Question(graph._inner, (n, n, 1), None, None, False, True)
    return tabulate(question, control(options, mod), graph.vertices, graph.vertices)


def count(
    G: Any,
    moves: int | range,
    source: Any = None,
    target: Any = None,
    closed: bool = False,
    mod: int | None = None,
    *,
    weight: Hashable = None,
    **options: Unpack[Options],
) -> Number:
    """How many walks of `G` have so many moves.

    >>> count("cycle:5", 10, closed=True)
    1270

    Args:
        G: A matrix or a graph of any kind that `power` takes, or a name such as "board:8x8".
        moves: The number of edges in a walk, or a range of such numbers to add up.
        source: A vertex, or a list of them, at which walks may start. The default is every vertex,
            unless the graph has a start of its own.
        target: The same for the end of a walk.
        closed: Keeps the walks that end where they began.
        mod: Any modulus from 1.
        weight: The edge attribute of a networkx graph to take for entries. A walk then counts as
            the product of its weights.
        **options: See `Options`.
    """
    graph, _ = convert(G, weight, options)
    return _question(graph, _summed(moves), source, target, closed).count(control(options, mod))


def table(
    G: Any,
    moves: int | range,
    source: Any = None,
    target: Any = None,
    mod: int | None = None,
    *,
    weight: Hashable = None,
    **options: Unpack[Options],
) -> Any:
    """The number of walks for each source (a row) and each target (a column).

    The arguments are those of `count`. The table is in the kind that `power` gives.

    >>> table("keypad", 2, source=4, target=[4, 6])
    [[3, 1]]
    """
    graph, tabulate = convert(G, weight, options)
    sources, targets = graph._select(source, "source"), graph._select(target, "target")
    question = _native.Question(graph._inner, _summed(moves), sources, targets, False, False)
    rows, columns = (
        graph.vertices if indices is None else [graph.vertices[index] for index in indices]
        for indices in (sources, targets)
    )
    return tabulate(question, control(options, mod), rows, columns)


def series(
    G: Any,
    moves: Iterable[int],
    source: Any = None,
    target: Any = None,
    closed: bool = False,
    mod: int | None = None,
    *,
    weight: Hashable = None,
    **options: Unpack[Options],
) -> list[Number]:
    """The count for each number of moves. A `range` is far quicker than any other collection.

    The other arguments are those of `count`.

    >>> series("keypad", range(5), source=1)
    [1, 2, 5, 10, 26]
    """
    if not isinstance(moves, Iterable):
        raise InputError(f"a series takes a range of moves, such as range(20), not {shown(moves)}")
    graph, _ = convert(G, weight, options)
    ends = graph._select(source, "source"), graph._select(target, "target")
    settings = control(options, mod)

    def ask(lengths: tuple[int, int, int]) -> _native.Question:
        return _native.Question(graph._inner, lengths, *ends, bool(closed), False)

    if not isinstance(moves, range) or not moves:
        return [ask(_summed(one)).count(settings) for one in moves]
    first, last = sorted((moves[0], moves[-1]))
    counts = ask((first, last, abs(moves.step))).series(settings)
    return counts if moves.step > 0 else counts[::-1]


def formula(
    G: Any,
    source: Any = None,
    target: Any = None,
    closed: bool = False,
    *,
    mod: int | None = None,
    weight: Hashable = None,
    **options: Unpack[Options],
) -> Formula:
    """The shortest recurrence of a(n), the number of walks with n moves, proved from the matrix.

    The arguments are those of `count`, but a modulus must be prime.

    >>> formula("keypad", source=1).signature
    [0, 6, 0, -4]
    """
    graph, _ = convert(G, weight, options)
    question = _question(graph, (0, 0, 1), source, target, closed)
    return Formula(question.formula(control(options, mod)))


def keypad(
    n: int,
    mod: int | None = None,
    *,
    source: Any = 1,
    piece: str = "knight",
    **options: Unpack[Options],
) -> int:
    """How many numbers of `n` keys a chess piece can dial on a phone keypad.

    It starts at the key or keys `source`, or at any key if that is None.

    >>> keypad(10)
    1424
    """
    keys = integer(n, "the number of keys")
    if keys < 1:
        raise InputError("a number has at least 1 key")
    return int(count(Graph("keypad", piece=piece), keys - 1, source, mod=mod, **options))


def _summed(moves: Any) -> tuple[int, int, int]:
    """The first and last of the numbers of moves to add up, and the step between them."""
    if not isinstance(moves, range):
        only = integer(moves, "moves")
        return only, only, 1
    if not moves or moves.step != 1:
        raise InputError("a range of moves to add up must have a step of 1, and not be empty")
    return moves[0], moves[-1], 1


def _question(
    graph: Graph, moves: tuple[int, int, int], source: Any, target: Any, closed: bool
) -> _native.Question:
    sources, targets = graph._select(source, "source"), graph._select(target, "target")
    return _native.Question(graph._inner, moves, sources, targets, bool(closed), False)
