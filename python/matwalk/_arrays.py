"""Arrays under any local rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._call import Call, takes
from ._errors import InputError, LimitError
from ._graph import Compiled, Graph
from ._keywords import Options
from ._numbers import integer, shown
from ._sequences import listed

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: A function of `at`, where `at(r, c)` is the value r rows below and c columns to the right.
Rule: TypeAlias = Callable[[Callable[[int, int], Any]], object]

_MAX_VALUES = 2**16


@takes(Options)
def arrays(
    values: int | Iterable[Any],
    width: int,
    rules: Rule | Iterable[Rule],
    mark: Rule | None = None,
    renamed: bool = False,
    *,
    whole_rows: bool = False,
    **keywords: Unpack[Options],
) -> Graph:
    """The graph of the arrays in which some rules are true at every cell. A move is a row.

    >>> no_equal_neighbours = arrays(3, 2, lambda at: at(0, 0) not in (at(0, 1), at(1, 0)))
    >>> series(no_equal_neighbours, range(1, 5))
    [6, 18, 54, 162]

    Args:
        values: A number q, for the values 0 to q - 1, or a sequence of values.
        width: How many cells a row has.
        rules: A function of `at`, or a list of them. `at(r, c)` is the value r rows below and c
            columns to the right of the cell, or None beyond an edge. A rule depends only on what it
            reads, and may reach 8 rows up or down.
        mark: A function like a rule, which gives a whole number at each cell. Counts are then
            split by the sum of those numbers, unless `exactly` keeps some sums.
        renamed: Keeps the arrays whose values first appear in order, row by row.
        whole_rows: Makes each arc a whole row, so that the graph is a transfer matrix. Counting on
            wide arrays is then slower.
        **keywords: Those of the signature.
    """
    call = Call(arrays, keywords, renamed=renamed, whole_rows=whole_rows)
    functions = list(rules) if isinstance(rules, Iterable) and not callable(rules) else [rules]
    for function in functions if mark is None else [*functions, mark]:
        if not callable(function):
            raise InputError(f"a rule or a mark is a function of `at`, and not {shown(function)}")
    if (width := integer(width, "width")) < 1:
        raise InputError("width must be 1 or more")
    values, control = _values(values), call.control()
    is_renamed = "renamed" in call.given
    automaton = _native.Automaton.of_rules(values, width, functions, mark, is_renamed, control)
    return Compiled(automaton, values, mark is not None).graph("whole_rows" in call.given, control)


def _values(given: Any) -> list[Any]:
    if not isinstance(given, Iterable):
        if (count := integer(given, "the number of values")) > _MAX_VALUES:
            raise LimitError(f"an array may have at most {_MAX_VALUES} values")
        return list(range(count))
    values = list(given) if isinstance(given, str) else listed(given, "values")
    if any(value is None for value in values):
        raise InputError("None stands for what lies beyond an edge, so it cannot be a value")
    try:
        has_repeats = len(set(values)) < len(values)
    except TypeError as error:
        raise InputError("each value must be hashable, as numbers, text and tuples are") from error
    if has_repeats:
        raise InputError(f"the values must all differ, and are {shown(values)}")
    return values
