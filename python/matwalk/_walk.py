"""The walks themselves: all of them, one by its rank, samples, and a best one."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Call, takes
from ._errors import InputError
from ._keywords import Best, Computing, Kept, Lengths, Opening, OtherLengths, Selection
from ._lengths import reach
from ._output import Sink
from ._question import Walks

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A list is fetched in batches that double, while they hold no more symbols than this.
_SYMBOLS_PER_BATCH = 1 << 16


class _Walk(OtherLengths, Selection, Kept, Best, Opening, Computing, total=False):
    pass


@takes(_Walk)
def walk(
    G: Any,
    moves: Lengths | None = None,
    source: Any = None,
    target: Any = None,
    closed: bool = False,
    *,
    rank: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    mod: int | None = None,
    **keywords: Unpack[_Walk],
) -> Any:
    """The walks that `count` counts, as an iterator in lexicographic order.

    A walk is a list of vertices. A word is a string, and so is a tiling or an array of letters,
    with slashes between its rows. An array from `arrays` is a list of rows.

    >>> next(walk("keypad", 2, source=1))
    ['1', '6', '0']
    >>> walk("words:ACGT", 8, avoid="GAT,TT", rank=20000)
    'CTAGGTGC'

    Args:
        G: A matrix or a graph of any kind that `Graph` takes, or a name such as "board:8x8".
        moves: The number of edges in a walk, or a range of such numbers.
        source: Where walks may start, given as for `count`.
        target: Where they may end.
        closed: Keeps the walks that end where they began.
        rank: Gives only the walk at this place, from 0.
        sample: Gives a list of so many independent walks, each with a chance exactly in proportion
            to its weight.
        seed: Draws the same samples each time.
        mod: A modulus is for counts, and is refused here.
        **keywords: Those of the signature.

    Raises:
        NoSolutionError: If there is no walk to pick, or none at this rank.
    """
    picks = {"rank": rank, "sample": sample, "seed": seed}
    picks = {name: value for name, value in picks.items() if value is not None}
    if "rank" in picks and "sample" in picks:
        raise InputError("give rank= or sample=, but not both")
    if "seed" in picks and "sample" not in picks:
        raise InputError("seed= goes only with sample=")
    if "sample" in picks:
        picks.setdefault("seed", secrets.randbits(64))
    call = Call(walk, keywords, moves=moves, source=source, target=target, closed=closed, mod=mod)
    return traced(Walks(G, call), picks)


def traced(walks: Walks, picks: dict[str, Any]) -> Any:
    """The walks that are picked, or else all of them."""
    call, arrays = walks.call, walks.graph._arrays
    if call.given.keys() & {"by", "by_weight", "up_to"} and "exactly" not in call.given:
        raise InputError("a statistic keeps the walks with some k: say which with exactly=")
    # Rounded probabilities are sampled as they stand.
    call.given["as_typed"] = True
    name, lengths = walks.lengths()
    question = walks.question("count", name, reach(lengths, name))
    as_rows = arrays is not None

    def in_python(found: Any) -> Any:
        if isinstance(found, str):
            return found
        if arrays is not None and (not found or isinstance(found[0], list)):
            return [[arrays.values[value] for value in row] for row in found]
        return list(walks.graph._index.at(found))

    def batches(listing: _native.WalkList) -> Iterator[Any]:
        count = 1
        while batch := listing.take(count, as_rows, call.control()):
            yield from map(in_python, batch)
            count = min(2 * count, 1 + _SYMBOLS_PER_BATCH // (len(batch[-1]) + 1))

    def compute(control: _native.Control) -> Any:
        if not picks and not call.given.keys() & {"semiring", "verify"}:
            return batches(question.listing(control))
        found = [in_python(one) for one in question.picked(picks, as_rows, control)]
        if "sample" in picks:
            return found
        return found[0] if picks or "semiring" in call.given else iter(found)

    def write(format: str, sink: Sink, control: _native.Control) -> None:
        question.write_walks(picks, format, sink, control)

    return call.answer(compute, write)
