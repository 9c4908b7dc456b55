"""The counts of walks: one, a table of them, or a series."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from ._call import Call, takes
from ._errors import InputError
from ._keywords import (
    Changes,
    Computing,
    Counting,
    Ends,
    Lengths,
    Opening,
    OtherLengths,
    Per,
    Selection,
    Steps,
    Zeros,
)
from ._lengths import as_range, has_tower, is_range, reach
from ._numbers import flag, integer, shown
from ._question import Walks
from ._walk import traced

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Keypad(Selection, Per, Counting, Changes, Computing, total=False):
    pass


class _Count(OtherLengths, Selection, Per, Counting, Opening, Computing, total=False):
    pass


class _Series(Steps, _Count, total=False):
    pass


class _Table(OtherLengths, Ends, Zeros, Counting, Opening, Computing, total=False):
    pass


@takes(_Count)
def count(
    G: Any,
    moves: Lengths | None = None,
    source: Any = None,
    target: Any = None,
    closed: bool = False,
    mod: int | None = None,
    **keywords: Unpack[_Count],
) -> Any:
    """How many walks of `G` have so many moves. A walk counts as the product of its entries.

    >>> count("cycle:5", 10, closed=True)
    1270
    >>> count([[0.9, 0.1], [0.5, 0.5]], 3, left=[0.25, 0.75], per="end")
    {0: Fraction(199, 250), 1: Fraction(51, 250)}

    Args:
        G: A matrix or a graph of any kind that `Graph` takes, or a name such as "board:8x8".
        moves: The number of edges in a walk, or a range of such numbers to add up. "0.." adds up
            all the walks, and `math.inf` asks for the limit.
        source: A vertex, a collection of them or a boolean mask, at which walks may start. The
            default is every vertex, unless the graph has a start of its own.
        target: The same for the end of a walk.
        closed: Keeps the walks that end where they began.
        mod: Any modulus from 1.
        **keywords: Those of the signature.
    """
    call = Call(count, keywords, moves=moves, source=source, target=target, closed=closed, mod=mod)
    return _count(Walks(G, call))


def _count(walks: Walks) -> Any:
    name, lengths = walks.lengths()
    question = walks.question_for("count", name, lengths)
    return walks.call.answer(partial(walks.numbers, question), question.write)


class _Default(int):
    """A default value that can be told from the same value when it is given."""


_FIRST_KEY = _Default(1)


@takes(_Keypad)
def keypad(
    n: Lengths,
    mod: int | None = None,
    *,
    source: Any = _FIRST_KEY,
    target: Any = None,
    closed: bool = False,
    piece: str = "knight",
    list: bool = False,
    **keywords: Unpack[_Keypad],
) -> Any:
    """How many numbers of `n` keys a chess piece can dial on a phone keypad.

    >>> keypad(10)
    1424

    Args:
        n: The number of keys, or a range of such numbers to add up.
        mod: Any modulus from 1.
        source: The key or keys to start at, or None for any.
        target: The key or keys to end at.
        closed: Keeps the numbers that end with their first key.
        piece: A piece such as "king", or a leaper such as "1,3".
        list: Gives the numbers themselves, as `walk` does.
        **keywords: Those of the signature.
    """
    if source is _FIRST_KEY and keywords.get("left") is not None:
        source = None
    call = Call(keypad, keywords, source=source, target=target, closed=closed, piece=piece, mod=mod)
    if not has_tower(n) and (keys := reach(n, "the number of keys")) and keys.first < 1:
        raise InputError("a number has at least 1 key")
    call.given["vertices"] = n
    if not flag(list, "list"):
        return _count(Walks("keypad", call))
    if "per" in call.given:
        raise InputError("per= is for counts, and does not go with list=True")
    return traced(Walks("keypad", call), {})


@takes(_Table)
def table(
    G: Any,
    moves: Lengths | None = None,
    source: Any = None,
    target: Any = None,
    mod: int | None = None,
    **keywords: Unpack[_Table],
) -> Any:
    """The number of walks for each source (a row) and each target (a column).

    >>> table("keypad", 2, source=4, target=[4, 6])
    [[3, 1]]

    Args:
        G: A matrix or a graph of any kind that `Graph` takes, or a name such as "board:8x8".
        moves: The number of edges in a walk, or a range of such numbers to add up.
        source: The vertices of the rows, given as for `count`.
        target: The vertices of the columns.
        mod: Any modulus from 1.
        **keywords: Those of the signature.

    Returns:
        The table, in the kind that `power` gives.
    """
    walks = Walks(G, Call(table, keywords, moves=moves, source=source, target=target, mod=mod))
    name, lengths = walks.lengths()
    question = walks.question_for("table", name, lengths)
    return walks.call.answer(partial(walks.table, question), question.write)


@takes(_Series)
def series(
    G: Any,
    moves: Iterable[int] | str | None = None,
    source: Any = None,
    target: Any = None,
    closed: bool = False,
    mod: int | None = None,
    **keywords: Unpack[_Series],
) -> Any:
    """A list with the count for each number of moves.

    >>> series("keypad", range(5), source=1)
    [1, 2, 5, 10, 26]

    Args:
        G: A matrix or a graph of any kind that `Graph` takes, or a name such as "board:8x8".
        moves: The numbers of moves. A range is far quicker than any other collection.
        source: Where walks may start, given as for `count`.
        target: Where they may end.
        closed: Keeps the walks that end where they began.
        mod: Any modulus from 1.
        **keywords: Those of the signature.
    """
    call = Call(series, keywords, moves=moves, source=source, target=target, closed=closed, mod=mod)
    if "offset" in call.given and not call.is_written:
        raise InputError(
            "offset= numbers the lines that format= or output= writes; a list has none"
        )
    walks = Walks(G, call)
    name, given = walks.lengths()
    if not is_range(given) and (isinstance(given, str | bytes) or not isinstance(given, Iterable)):
        raise InputError(f"a series takes a range of {name}, such as range(20), not {shown(given)}")
    if (step := integer(walks.settings.pop("step", 1), "step")) < 1:
        raise InputError("step must be 1 or more")
    lengths = (as_range(given, name) if is_range(given) else list(given))[::step]
    if isinstance(lengths, range) and lengths:
        return _series_in_range(walks, name, lengths)
    questions = [
        walks.question("count", name, (integer(n, name), integer(n, name))) for n in lengths
    ]
    return call.answer(lambda control: [walks.numbers(q, control) for q in questions], _refuse)


def _series_in_range(walks: Walks, name: str, lengths: range) -> Any:
    first, last = sorted((lengths[0], lengths[-1]))
    question = walks.question("series", name, (first, last), step=abs(lengths.step))
    if lengths.step > 0:
        return walks.call.answer(partial(walks.numbers, question), question.write)
    return walks.call.answer(lambda control: walks.numbers(question, control)[::-1], _refuse)


def _refuse(*_: object) -> None:
    raise InputError("a series can only be written for a rising range, such as range(20)")
