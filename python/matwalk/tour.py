"""Knight's tours: make one, count them, or check one.

>>> make(8, 8)
<matwalk.tour.Tour, closed, of 8x8>
>>> count(6, 6)
9862
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._boards import grid, sides
from ._call import Call, takes
from ._errors import InputError, NoSolutionError
from ._keywords import Computing, Lengths, Output, Running, Summary
from ._lengths import is_range, span
from ._numbers import integer
from ._output import text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Tour", "check", "count", "make"]

# A notebook shows no picture of a tour with more cells than this.
_MAX_DRAWN_CELLS = 10_000


class _Showing(Output, Running, total=False):
    pass


class _Count(Summary, Computing, total=False):
    pass


class Tour:
    """A knight's tour. Iterating over it gives each cell in turn, as its row and column from 0."""

    def __init__(self, native: _native.Tour) -> None:
        self._inner = native

    @property
    def rows(self) -> int:
        """The board's rows."""
        return self._inner.rows

    @property
    def columns(self) -> int:
        """The board's columns."""
        return self._inner.columns

    @property
    def closed(self) -> bool:
        """Whether the last cell is a move from the first."""
        return self._inner.is_closed

    @property
    def grid(self) -> list[list[int]]:
        """Each cell's visit number, from 1."""
        return [list(map(int, line.split())) for line in self.write("plain").splitlines()]

    @property
    def stats(self) -> dict[str, list[float]]:
        """The share of each of the eight "moves", and of each of the eight "turns"."""
        return dict(zip(("moves", "turns"), self._inner.shares(), strict=True))

    def write(self, format: str = "text") -> str:
        """The tour as "text", "plain", "json" or "svg"."""
        return text_of(lambda sink: self._inner.write(False, format, sink, _native.Control({})))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self._inner.cells())

    def __len__(self) -> int:
        return self.rows * self.columns

    def __str__(self) -> str:
        return self.write().rstrip()

    def __repr__(self) -> str:
        kind = "closed" if self.closed else "open"
        return f"<matwalk.tour.Tour, {kind}, of {self.rows}x{self.columns}>"

    def _repr_svg_(self) -> str | None:
        return self.write("svg") if len(self) <= _MAX_DRAWN_CELLS else None

    def __getstate__(self) -> str:
        return self.write("plain")

    def __setstate__(self, written: str) -> None:
        self._inner = _native.Tour.check(written.encode(), _native.Control({}))


@takes(_Showing)
def make(
    rows: int | str | tuple[int, int],
    columns: int | None = None,
    *,
    open: bool = False,
    generator: Literal["auto", "divide", "braid", "cover", "warnsdorff"] = "auto",
    obfuscate: bool = False,
    seed: int = 0,
    stats: bool = False,
    **keywords: Unpack[_Showing],
) -> Any:
    """A `Tour` of a board.

    Args:
        rows: The board's rows, or the whole board as a pair or as text such as "8x8".
        columns: Its columns.
        open: Makes a tour that does not return to its start.
        generator: How to make the tour.
        obfuscate: Shuffles the tour until the generator's pattern is gone.
        seed: The seed for random choices. The same seed gives the same tour.
        stats: Gives the tour's `stats` in its place.
        **keywords: Those of the signature.

    Raises:
        NoSolutionError: If the board has no such tour.
    """
    call = Call(make, keywords, open=open, obfuscate=obfuscate, stats=stats)
    flags = {name: name in call.given for name in ("open", "obfuscate")}
    settings = {**flags, "generator": generator, "seed": seed}
    return _shown(_native.Tour.make(*sides(rows, columns), settings, call.control()), call)


@takes(_Count)
def count(
    rows: Lengths | tuple[Lengths, Lengths],
    columns: Lengths | None = None,
    *,
    open: bool = False,
    mod: int | None = None,
    **keywords: Unpack[_Count],
) -> Any:
    """How many tours a board has, if its shorter side is at most 8. A tour and its reverse are one.

    >>> count(3, range(9, 13))
    [0, 16, 0, 176]

    Args:
        rows: The board's rows, or the whole board as a pair or as text such as "6x6".
        columns: Its columns. One side may be a range, which gives a list.
        open: Counts every path through all the cells, in place of the cycles.
        mod: Any modulus from 1.
        **keywords: Those of the signature.
    """
    call = Call(count, keywords, open=open, mod=mod)
    fixed, other = sorted(sides(rows, columns), key=is_range)
    if is_range(fixed):
        raise InputError("only one side of the board can be a range")
    first, last = span(other, "a side").closed("sides")
    settings = {**call.among(Summary), "open": "open" in call.given}
    tours = _native.Tours(
        integer(fixed, "a side"), first, last if is_range(other) else None, settings
    )
    return call.ask(tours)


@takes(_Showing)
def check(
    visits: Any,
    *,
    open: bool = False,
    closed: bool = False,
    stats: bool = False,
    **keywords: Unpack[_Showing],
) -> Any:
    """The `Tour` that a grid of visit numbers describes.

    >>> check([[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]])
    <matwalk.tour.Tour, open, of 3x4>

    Args:
        visits: Each cell's visit number, from 1 or from 0: as rows, as text or in a file.
        open: Accepts a tour whether or not it closes, which is the default.
        closed: Accepts only a tour whose last cell is a move from its first.
        stats: Gives the tour's `stats` in its place.
        **keywords: Those of the signature.

    Raises:
        NoSolutionError: If the grid is no such tour. The message names its first bad step.
    """
    call = Call(check, keywords, open=open, closed=closed, stats=stats)
    if "open" in call.given and "closed" in call.given:
        raise InputError("open=True and closed=True contradict each other")
    tour = _native.Tour.check(_written(visits), call.control())
    if "closed" in call.given and not tour.is_closed:
        raise NoSolutionError(
            "not a closed tour: the step from the last cell to the first is not a knight's move"
        )
    return _shown(tour, call)


def _written(visits: Any) -> bytes:
    if isinstance(visits, os.PathLike) or (isinstance(visits, str) and os.path.isfile(visits)):
        try:
            return Path(visits).read_bytes()
        except OSError as error:
            raise InputError(f"{visits}: cannot read it: {error.strerror}") from error
    if isinstance(visits, Tour):
        visits = visits.write("plain")
    text = visits if isinstance(visits, str) else str(grid(visits, "the grid"))
    return text.encode(errors="replace")


def _shown(native: _native.Tour, call: Call) -> Any:
    tour, wants_stats = Tour(native), "stats" in call.given
    return call.answer(
        lambda _: tour.stats if wants_stats else tour, partial(native.write, wants_stats)
    )
