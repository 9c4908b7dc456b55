import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeAlias

from ._numbers import Number

_Entries: TypeAlias = tuple[bytes, bytes, list[Number]]

VERSION: str

class Control:
    def __init__(
        self,
        modulus: int | None,
        method: str,
        verify: bool,
        max_memory: int | None,
        max_time: float | None,
        progress: Callable[[str, float], object] | None,
    ) -> None: ...

class Source:
    def __init__(self, argument: str | os.PathLike[str], is_file: bool) -> None: ...
    def setting(self, name: str, value: object) -> Source: ...
    def read(self, control: Control) -> tuple[Graph, list[str]]: ...

class Graph:
    vertex_count: int
    arc_count: int
    def __init__(
        self,
        size: int,
        places: tuple[bytes, bytes] | None,
        values: list[Any] | tuple[str, bytes],
        control: Control,
    ) -> None: ...
    @staticmethod
    def explore(
        successors: Callable[[int], Iterator[int]],
        accept: Callable[[int], object],
        control: Control,
    ) -> Graph: ...
    def labels(self) -> list[str]: ...
    def vertex(self, label: str) -> int | None: ...
    def entries(self) -> _Entries: ...
    def ends(self) -> list[int] | None: ...
    def with_ends(self, ends: list[int]) -> Graph: ...
    def relabelled(self, labels: Sequence[Hashable]) -> Graph: ...
    def write(self, format: str, control: Control) -> str: ...

class Question:
    def __init__(
        self,
        graph: Graph,
        moves: tuple[int, int, int],
        sources: list[int] | None,
        targets: list[int] | None,
        is_closed: bool,
        is_power: bool,
    ) -> None: ...
    def count(self, control: Control) -> Number: ...
    def series(self, control: Control) -> list[Number]: ...
    def table(self, control: Control) -> list[list[Number]]: ...
    def entries(self, control: Control) -> _Entries: ...
    def formula(self, control: Control) -> Formula: ...

class Formula:
    signature: list[Number]
    initial: list[Number]
    holds_from: int
    first_index: int
    modulus: int | None
    evidence: tuple[bool, int | None]
    meaning: str | None
    def __init__(
        self,
        signature: list[Number],
        initial: list[Number],
        first_index: int,
        evidence: tuple[bool, int | None],
        meaning: str | None,
        control: Control,
    ) -> None: ...
    def write(self, format: str, control: Control) -> str: ...

def forget_threads() -> None: ...
def small_power(matrix: object, exponent: object, modulus: object) -> list[list[int]] | None: ...
def terms(text: str, name: str | None, first: int, last: int, control: Control) -> list[Number]: ...
def solve(text: str, name: str | None, control: Control) -> Formula: ...
def guess(terms: list[Any], offset: int, fractions: bool, control: Control) -> Formula: ...
