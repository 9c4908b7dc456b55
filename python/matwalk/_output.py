"""Where a written answer goes: into a string, an open file, or a path."""

from __future__ import annotations

import codecs
import importlib
import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeAlias

from . import _native
from ._errors import InputError
from ._numbers import shown

#: Takes each piece of an answer as it is written, in UTF-8.
Sink: TypeAlias = Callable[[bytes], object]

# The extensions that ask for compression, and the module that does each.
_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2"}


def text_of(write: Callable[[Sink], None]) -> str:
    """All that `write` gives its sink."""
    pieces: list[bytes] = []
    write(pieces.append)
    return b"".join(pieces).decode()


def write_to(
    output: Any, format: str | None, default_format: str, write: Callable[[str, Sink], None]
) -> None:
    """Calls `write` with a format and a sink for a path or an open file."""
    if not isinstance(output, str | os.PathLike):
        write(default_format if format is None else format, _sink_of(output))
        return
    path = os.fsdecode(output)
    _native.check_path(path, format is not None)
    unpacked, extension = os.path.splitext(path)
    compressor = _COMPRESSORS.get(extension.lower())
    by_extension = _native.format_of(unpacked if compressor else path)
    format = by_extension or default_format if format is None else format
    with _whole_or_not_at_all(path) as file:
        if compressor is None:
            write(format, file.write)
            return
        with importlib.import_module(compressor).open(_Unnamed(file), "wb") as packed:
            write(format, packed.write)


class _Unnamed:
    """A file without its name, which gzip would store although it is only a draft's."""

    def __init__(self, file: IO[bytes]) -> None:
        self.write = file.write


def _sink_of(file: Any) -> Sink:
    if not hasattr(file, "write"):
        raise InputError(f"output is a path or an open file, and cannot be {shown(file)}")
    if not (isinstance(file, io.TextIOBase) or getattr(file, "encoding", None)):
        sink: Sink = file.write
        return sink
    # A piece may end in the middle of a character.
    decoder = codecs.getincrementaldecoder("utf-8")()
    return lambda piece: file.write(decoder.decode(piece))


@contextmanager
def _whole_or_not_at_all(path: str) -> Iterator[IO[bytes]]:
    """A draft that takes the place of the file once it is whole, with the older file's mode."""
    older = os.stat(path) if os.path.exists(path) else None
    if older is not None and not stat.S_ISREG(older.st_mode):
        # A device or a pipe cannot be replaced.
        with open(path, "wb") as device:
            yield device
        return
    if older is not None:
        # Renaming would get round a file's own permissions.
        open(path, "ab").close()
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".matwalk-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as file:
            if older is not None:
                os.chmod(draft, stat.S_IMODE(older.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = path
        raise
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
