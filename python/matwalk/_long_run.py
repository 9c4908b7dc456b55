"""Markov chains and centralities, which are limits and infinite sums under their usual names."""

import decimal
import json
import math
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import _native
from ._approximation import Approximation
from ._call import Call, number_of, takes
from ._errors import InputError, NoSolutionError
from ._graph import Graph, open_graph
from ._keywords import Computing, Digits, Opening, Options, Rounding
from ._numbers import Number, integer, ratio, shown
from ._output import text_of
from ._walks import count

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A quotient of two numbers with so many more digits is out by far less than a unit.
_GUARD_DIGITS = 4
# A sum of any number of them loses nothing that matters with so many more.
_SUMMING_DIGITS = 20
# As in the library, a number under 10 to this power is written with an exponent.
_LEAST_PLAIN_POWER = -4

# Rows are added up to so many digits. An excess that these miss is rounding, which `count` judges.
_ROW_DIGITS = 12
_MAX_ROW_SUM = 1 + 10 ** (2 - _ROW_DIGITS)


class _Numbers(Digits, Opening, Options, total=False):
    pass


class _Hitting(Rounding, _Numbers, total=False):
    pass


class _Chain(_Numbers, Computing, total=False):
    pass


@takes(_Chain)
def chain(P: Any, mod: int | None = None, **keywords: "Unpack[_Chain]") -> Any:
    """A dict for each class of a Markov chain, with the closed classes first.

    >>> chain([[1, 0], [0.5, 0.5]])[1]
    {'states': [1], 'closed': False, 'period': 1, 'chances': {1: [1]}, 'moves': {1: 2}}

    Args:
        P: A matrix or a graph whose rows add up to 1, or whose columns do. Weights always count.
        mod: Any modulus from 1.
        **keywords: Those of the signature.

    Returns:
        A closed class has its "stationary" distribution. Another has, for each of its states, the
        "chances" of ending in each closed class, and the expected "moves" until then.
    """
    call = Call(chain, keywords, mod=mod)
    graph, digits = _weighted(P, call), call.given.get("digits")

    def classes(control: _native.Control) -> list[dict[str, Any]]:
        native = graph._inner
        text = text_of(lambda sink: native.write_chain(digits, "json", sink, control))
        vertices = {native.label(at): vertex for at, vertex in enumerate(graph.vertices)}
        found: list[dict[str, Any]] = json.loads(text)["classes"]
        for one in found:
            one["states"] = [vertices[label] for label in one["states"]]
            for name in one.keys() & {"stationary", "chances", "moves"}:
                numbers = number_of(one[name], is_rounded=digits is not None)
                one[name] = dict(zip(one["states"], numbers, strict=True))
        return found

    return call.answer(classes, lambda *rest: graph._labelled.write_chain(digits, *rest))


@takes(_Numbers)
def stationary(P: Any, **keywords: "Unpack[_Numbers]") -> dict[Hashable, Any]:
    """The stationary distribution of a Markov chain, by state.

    >>> stationary([[0.9, 0.1], [0.5, 0.5]])
    {0: Fraction(5, 6), 1: Fraction(1, 6)}

    Args:
        P: A chain as for `chain`. It must have one closed class, or there are many answers.
        **keywords: Those of the signature.
    """
    graph, rest = _split(P, Call(stationary, keywords))
    closed = [one for one in chain(graph, **rest) if one["closed"]]
    if len(closed) > 1:
        raise NoSolutionError(
            f"the chain has {len(closed)} closed classes, and each has its own stationary "
            "distribution; chain() gives them all"
        )
    zero = Approximation("0") if "digits" in rest else 0
    return {state: closed[0]["stationary"].get(state, zero) for state in graph.vertices}


@takes(_Hitting)
def hitting(P: Any, source: Any, target: Any, **keywords: "Unpack[_Hitting]") -> Any:
    """The chance that a Markov chain ever reaches `target` from `source`.

    >>> hitting("path:5", 1, 4, random_walk=True)
    1

    Args:
        P: A matrix or a graph whose rows hold the chances of each move. Weights always count.
        source: A state. A list or a set of them, or None for all, gives a dict.
        target: A state, or a collection of them.
        **keywords: Those of the signature.
    """
    graph, rest = _chances(P, Call(hitting, keywords))
    return _by_source(graph, source, count(graph, "0..", source, until=target, per="start", **rest))


@takes(_Hitting)
def hitting_time(P: Any, source: Any, target: Any, **keywords: "Unpack[_Hitting]") -> Any:
    """The expected moves from `source` to `target`, or `math.inf` if the chain may never get there.

    >>> hitting_time("path:5", 2, [0, 4], random_walk=True)
    4

    Args:
        P: A chain as for `hitting`.
        source: A state. A list or a set of them, or None for all, gives a dict.
        target: A state, or a collection of them.
        **keywords: Those of the signature.
    """
    graph, rest = _chances(P, Call(hitting_time, keywords))
    exactly = {name: value for name, value in rest.items() if name != "digits"}
    chances = count(graph, "0..", source, until=target, per="start", **exactly)
    if any(chance > 1 for chance in chances.values()):
        raise InputError("a chance comes to over 1; random_walk=True divides each row by its sum")
    sure = [state for state, chance in chances.items() if chance == 1]
    times = count(graph, "0..", sure, until=target, per="start", mean=True, **rest)
    return _by_source(graph, source, dict.fromkeys(chances, math.inf) | times)


@takes(_Numbers)
def pagerank(
    G: Any,
    alpha: Any = 0.85,
    personalization: Mapping[Hashable, Any] | None = None,
    **keywords: "Unpack[_Numbers]",
) -> dict[Hashable, Any]:
    """The PageRank of each vertex, as networkx defines it. For a large graph, ask for `digits`.

    >>> pagerank([[0, 1], [0, 0]], 0.5)
    {0: Fraction(2, 5), 1: Fraction(3, 5)}

    Args:
        G: A matrix or a graph. As in networkx, its weights count unless `weight=None`.
        alpha: The chance of following an arc, in place of jumping to any vertex.
        personalization: The weight of each vertex as the end of a jump. The default is equal ones.
        **keywords: Those of the signature.
    """
    if not 0 <= Fraction(*ratio(alpha)) < 1:
        raise InputError("alpha must be at least 0, and under 1")
    graph, rest = _split(G, Call(pagerank, keywords))
    graph = Graph(graph, random_walk=True, discount=alpha)
    digits = None if (given := rest.pop("digits", None)) is None else integer(given, "digits")
    if digits is not None:
        if digits < 1:
            raise InputError("digits must be 1 or more")
        rest["digits"] = digits + _GUARD_DIGITS
    if personalization is not None:
        jumps = graph._index.vector(personalization, "personalization")
        if any(ratio(weight)[0] < 0 for weight in jumps):
            raise InputError("personalization gives chances, so none may be negative")
    # A walker at a dead end jumps too, so the ranks are in proportion to the visits between jumps.
    visits = count(graph, "0..", left=personalization, per="end", **rest)
    if not any(visits.values()):
        raise InputError("personalization needs a weight that is not zero")
    return _exact_shares(visits) if digits is None else _shares(visits, digits)


def _exact_shares(parts: dict[Hashable, Number]) -> dict[Hashable, Number]:
    """Each of some numbers over their sum."""
    total = Fraction(sum(parts.values()))
    shares = ((vertex, part / total) for vertex, part in parts.items())
    return {vertex: int(share) if share.denominator == 1 else share for vertex, share in shares}


def _shares(parts: dict[Hashable, Approximation], digits: int) -> dict[Hashable, Any]:
    """The same to so many digits, for numbers of which none is negative."""
    values = {vertex: decimal.Decimal(str(part)) for vertex, part in parts.items()}
    with decimal.localcontext(decimal.Context(digits + _SUMMING_DIGITS, Emin=decimal.MIN_EMIN)):
        total = sum(values.values(), decimal.Decimal())

        def share(value: decimal.Decimal) -> Approximation:
            rounded = decimal.Decimal(f"{value / total:.{digits - 1}e}")
            return Approximation(
                f"{rounded:{'f' if rounded.adjusted() >= _LEAST_PLAIN_POWER else 'e'}}"
                if value
                else "0"
            )

        return {vertex: share(value) for vertex, value in values.items()}


@takes(_Numbers)
def katz(G: Any, alpha: Any, beta: Any = 1, **keywords: "Unpack[_Numbers]") -> dict[Hashable, Any]:
    """The Katz centrality of each vertex, as networkx defines it without normalising.

    >>> katz([[0, 1], [0, 0]], 0.5)
    {0: 1, 1: Fraction(3, 2)}

    Args:
        G: A matrix or a graph.
        alpha: What each move multiplies a walk by. If the sums diverge, that is `NoSolutionError`.
        beta: What each vertex starts with: one number, or one for each, as for `left`.
        **keywords: Those of the signature.
    """
    call = Call(katz, keywords)
    graph = Graph(open_graph(G, call), discount=alpha)
    left = beta if isinstance(beta, Iterable) else [beta] * len(graph)
    sums: dict[Hashable, Any] = count(graph, "0..", left=left, per="end", **_unread(call))
    return sums


def _weighted(given: Any, call: Call) -> Graph:
    """The graph, with the weights of its edges if it has any."""
    return open_graph(given, call, is_matrix=True, any_weights=True)


def _unread(call: Call) -> dict[str, Any]:
    """The keywords that are not about opening the graph."""
    return {name: value for name, value in call.given.items() if name not in call.among(Opening)}


def _split(given: Any, call: Call) -> tuple[Graph, dict[str, Any]]:
    return _weighted(given, call), _unread(call)


def _chances(given: Any, call: Call) -> tuple[Graph, dict[str, Any]]:
    """The same as `_split`, for a matrix in which no row adds up to over 1."""
    graph, rest = _split(given, call)
    if "random_walk" in call.given and "discount" not in call.given:
        return graph, rest
    sums = count(graph, 1, per="start", digits=_ROW_DIGITS, as_typed=True)
    for state, total in sums.items():
        if float(total) > _MAX_ROW_SUM:
            raise InputError(
                f"the entries are no chances, since the row {shown(state)} adds up to "
                f"{float(total)}; random_walk=True divides each row by its sum, and "
                "transpose=True takes the columns for the rows"
            )
    return graph, rest


def _by_source(graph: Graph, source: Any, numbers: dict[Hashable, Any]) -> Any:
    """The one number for a single state, and otherwise the dict."""
    is_one = source is not None and graph._index.find(source) is not None
    return numbers.popitem()[1] if is_one else numbers
