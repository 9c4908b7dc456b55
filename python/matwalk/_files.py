"""Reading graphs from files, and writing them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Call, takes
from ._errors import InputError, warn
from ._graph import Graph, announced, by_whole_rows, each_setting, kept_graph, open_graph, source_of
from ._keywords import Opening, Options, Output, Reading
from ._output import Sink

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Read(Reading, Options, total=False):
    pass


class _Write(Output, Opening, Options, total=False):
    pass


@takes(_Read)
def read(
    path: str | os.PathLike[str], *, format: str | None = None, **keywords: Unpack[_Read]
) -> Graph:
    """Reads a graph from a file, which may be compressed or in an archive.

    Args:
        path: The file.
        format: Short for `input_format`. By default the format is detected.
        **keywords: Those of the signature.
    """
    call = Call(read, keywords)
    return announced(_source(path, format, call).read(call.control()), call)


@takes(_Read)
def read_all(
    path: str | os.PathLike[str], *, format: str | None = None, **keywords: Unpack[_Read]
) -> list[Graph]:
    """Reads every graph of a file that holds several, such as a list in graph6.

    Args:
        path: The file.
        format: Short for `input_format`. By default the format is detected.
        **keywords: Those of the signature.
    """
    call = Call(read_all, keywords)
    return [announced(one, call) for one in _source(path, format, call).read_all(call.control())]


def _source(path: Any, format: str | None, call: Call) -> _native.Source:
    settings = call.among(Reading)
    if format is not None and settings.setdefault("input_format", format) != format:
        raise InputError("format= is short for input_format= here, so give only one")
    return source_of(path, True, each_setting(settings))


@takes(_Write)
def graph(G: Any, *, both_arcs: bool = False, **keywords: Unpack[_Write]) -> Any:
    """The `Graph` of anything or, with `format` or `output`, that graph converted or drawn.

    >>> print(graph("path:3", format="plain"), end="")
    0 1 0
    1 0 1
    0 1 0

    Args:
        G: A matrix or a graph of any kind, a name or a path.
        both_arcs: Writes each undirected edge as two arcs, in the formats "edges" and "dot".
        **keywords: Those of the signature.
    """
    call = Call(graph, keywords, both_arcs=both_arcs)
    if not call.is_written:
        if "both_arcs" in call.given:
            raise InputError(
                "both_arcs=True is a way to write a graph, so it needs format= or output="
            )
        return kept_graph(G, call)
    if isinstance(G, str):
        call.given["whole_rows"] = True
    made = by_whole_rows(open_graph(G, call), call)

    def write(format: str, sink: Sink, control: _native.Control) -> None:
        made._labelled.write("both_arcs" in call.given, format, sink, control)
        if made._is_automaton and "output" in call.given and format not in ("svg", "text"):
            flags = made._inner.flags_for_own_ends(format)
            warn(f"the file does not record where walks start and end, so count them with {flags}")

    return call.answer(lambda _: made, write, default_format="edges")
