"""Sliding puzzles."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._boards import grid, sides
from ._call import Call, takes
from ._errors import InputError
from ._keywords import Output, Running
from ._numbers import integer
from ._output import text_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Slide(Output, Running, total=False):
    pass


@takes(_Slide)
def slide(
    position: Any,
    *,
    optimal: bool = False,
    size: tuple[int, int] | str | None = None,
    blank: Literal["last", "first"] = "last",
    **keywords: Unpack[_Slide],
) -> Any:
    """The moves of the blank that solve a sliding puzzle, as a string of U, D, L and R.

    >>> slide([[1, 2, 3], [4, 0, 6], [7, 5, 8]], optimal=True)
    'DR'

    Args:
        position: The tiles, with 0 for the blank: as rows, as one list, or as text.
        optimal: Finds a shortest solution, on boards up to 4x4.
        size: The rows and the columns. The default is that of the rows given, or else a square.
        blank: Where the blank is in the solved position.
        **keywords: Those of the signature.

    Raises:
        NoSolutionError: If no moves put the tiles in order.
    """
    call = Call(slide, keywords, optimal=optimal)
    settings: dict[str, Any] = {"optimal": "optimal" in call.given, "blank": blank}
    if size is not None:
        settings["size"] = tuple(integer(side, "size") for side in sides(size))
    if not isinstance(position, str):
        tiles: list[Any] = grid(position, "the position")
        if tiles and isinstance(tiles[0], list):
            shape = len(tiles), len(tiles[0])
            if settings.setdefault("size", shape) != shape:
                raise InputError(f"the position has the shape {shape}, so leave size= out")
            tiles = [tile for row in tiles for tile in row]
        position = " ".join(map(str, tiles))
    write = partial(_native.slide, position, settings)

    def letters(control: _native.Control) -> str:
        return text_of(lambda sink: write("plain", sink, control)).strip()

    return call.answer(letters, write)
