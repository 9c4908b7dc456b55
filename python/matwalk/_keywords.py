"""The keyword arguments that several functions share, in the groups that they share them in.

A keyword has the name of the command line's flag. Its line here puts it in the signature and the
help of every function that takes its group, and `Call.among` hands it to the native module.
"""

import os
from collections.abc import Callable, Hashable, Iterable
from typing import IO, Annotated, Any, Literal, Protocol, TypeAlias, TypedDict

#: One number, a range of them, or a range as the command line writes it, such as "1..10" or
#: "0..". `math.inf` asks for the limit.
Lengths: TypeAlias = int | float | range | str
Texts: TypeAlias = str | Iterable[str] | None


class Bar(Protocol):
    """What matwalk uses of a tqdm progress bar."""

    n: Any
    total: Any

    def update(self, n: Any) -> object:
        """Moves the bar on by so much."""

    def set_description(self, desc: str, refresh: bool) -> object:
        """Names the stage."""


class Running(TypedDict, total=False):
    """How any work is run and watched."""

    progress: Annotated[
        Callable[[str, float], object] | Bar | None,
        "A tqdm bar, or a function of the stage's name and the share of it that is done.",
    ]
    threads: Annotated[int | None, "How many threads to use. The default is one for each core."]


class Options(Running, total=False):
    """The keyword arguments that every computing function takes."""

    max_time: Annotated[float | None, "Refuses work that would take more seconds than this."]
    max_memory: Annotated[float | None, "Refuses work that would need more bytes than this."]
    verify: Annotated[bool, "Recomputes the answer another way, and compares the two."]
    method: Annotated[
        Literal["auto", "dp", "squaring", "recurrence"],
        'Forces "dp", "squaring" or "recurrence". Every method gives the same answer.',
    ]
    compare: Annotated[bool, "Runs every method, and prints their times on standard error."]
    explain: Annotated[bool, "Prints how the input was read, and the plan, on standard error."]
    time: Annotated[bool, "Prints how long each phase took, on standard error."]


class Output(TypedDict, total=False):
    """An answer as the command line writes it, in place of Python's objects."""

    format: Annotated[str | None, 'Gives the answer as text in this format, such as "csv".']
    output: Annotated[
        str | os.PathLike[str] | IO[Any] | None,
        "Streams the answer to this path or open file. A path's extension picks the format.",
    ]


class Computing(Output, Options, total=False):
    """What every function takes that plans its work and has an answer to write."""

    dry_run: Annotated[bool, "Gives the `Plan` of the work, in place of doing it."]


class Summary(TypedDict, total=False):
    """Long numbers in short."""

    summary: Annotated[bool, "Gives each number as text: its first and last digits, and how many."]


class Digits(TypedDict, total=False):
    """Proved digits."""

    digits: Annotated[int | None, "Gives each number as an `Approximation` with so many digits."]


class Detail(Summary, Digits, total=False):
    """Less than every digit, at any exponent."""


class Average(TypedDict, total=False):
    """A limit that periodic numbers have too."""

    average: Annotated[bool, "With `math.inf`, gives the limit of the running mean."]


class Marking(TypedDict, total=False):
    """A statistic k, by which each count is split into a list."""

    by: Annotated[
        Any,
        "Splits the count by k: the visits to these vertices, the occurrences of these patterns, "
        "or the tiles of these shapes.",
    ]
    by_weight: Annotated[bool, "Splits the count by k, the sum of a walk's weights."]


class Kept(Marking, total=False):
    """The values of a statistic that count."""

    exactly: Annotated[Lengths | None, "Keeps the walks with this k, or with one in a range."]
    up_to: Annotated[int | None, "Gives the counts only for k from 0 to this."]


class Costs(TypedDict, total=False):
    """How a matrix of costs is read."""

    zeros: Annotated[
        Literal["arcs", "gaps"] | None, "Says what the zeros in a full matrix of costs stand for."
    ]


class Best(Costs, total=False):
    """One best walk."""

    semiring: Annotated[
        Literal["min-plus", "max-plus"] | None,
        "Gives one walk of the least cost, or of the greatest. `math.inf` is no arc.",
    ]


class Measure(Average, total=False):
    """Something other than the number of walks."""

    mean: Annotated[bool, "Gives the mean length over a range, in place of the sum."]
    semiring: Annotated[
        Literal["min-plus", "max-plus", "boolean"] | None,
        "Gives the least cost of a walk, the greatest, or whether there is one. `math.inf` is no "
        "arc, and no walk.",
    ]


class Rounding(TypedDict, total=False):
    """Probabilities that do not quite add up to 1."""

    as_typed: Annotated[
        bool, "Goes ahead although the rounding of probabilities spoils the answer."
    ]


class Counting(Measure, Detail, Kept, Costs, Rounding, total=False):
    """What the functions take that count walks of some length."""


class Page(Computing, total=False):
    """What the functions take that give a `Formula`."""

    digits: Annotated[int | None, "The digits of the growth rate and the asymptotic form."]


class Changes(TypedDict, total=False):
    """Changes to a graph of any kind."""

    without: Annotated[Any, "The vertices to leave out. On a board they become gaps."]
    pattern: Annotated[bool, "Reads every entry that is not zero as 1."]
    no_loops: Annotated[bool, "Puts zeros on the diagonal."]
    random_walk: Annotated[bool, "Divides each row by its sum, so that counts are probabilities."]
    transpose: Annotated[bool, "Reverses every arc, before any random walk is made."]
    discount: Annotated[Any, "Multiplies each move by this, after any random walk is made."]


class Reading(Changes, total=False):
    """How to read a file."""

    input_format: Annotated[str | None, 'The format of a file, such as "csv", "edges" or "dot".']
    directed: Annotated[bool | None, "Whether each listed edge goes one way, if nothing says."]
    undirected: Annotated[bool, "Lets each listed edge go both ways."]
    multi: Annotated[bool, "Counts an edge each time it is listed."]
    weights: Annotated[bool, "Takes the weights of edges for entries."]
    loops_twice: Annotated[bool, "Puts 2 on the diagonal for an undirected loop in a file."]
    skip_lines: Annotated[int | None, "Passes over so many lines of a file first."]
    index: Annotated[int | None, "Takes this graph of several in a file, counting from 1."]
    member: Annotated[str | None, "Reads this file of a zip or tar archive."]


class Opening(Reading, total=False):
    """How to make a graph of a name, a file or another package's object."""

    weight: Annotated[
        Hashable | Callable[[Any, Any, Any], object],
        "The attribute of a networkx or igraph edge to take for its entry, or a function of the "
        "edge's two ends and its attributes. Where weights count unasked, None leaves them out.",
    ]
    piece: Annotated[str | None, "The piece on a keypad or board. The default is the knight."]
    chess: Annotated[bool, "Labels the squares of a board with chess names such as a1."]
    avoid: Annotated[Texts, "For words, the patterns that must not occur. A dot is any letter."]
    contain: Annotated[Texts, "For words, the patterns that must each occur."]
    match: Annotated[Texts, "For words, a regular expression that they must match as a whole."]
    width: Annotated[int | None, "Makes words into arrays this wide. A slash separates rows."]
    tiles: Annotated[Texts, 'For tilings, tiles such as "domino", "2x3", "L3" or "##/#.".']
    fixed: Annotated[bool, "For tilings, forbids turning and flipping the tiles."]
    letter_weights: Annotated[
        Any, 'For words, a weight for some letters, as a mapping or as "A=0.3,C=0.2".'
    ]
    wrap: Annotated[
        Literal["length", "width", "both"] | None, "Joins the ends of a word, array or strip."
    ]
    whole_rows: Annotated[
        bool,
        "For wide arrays and tilings, makes each arc a whole row. Only then can the graph be "
        "raised to a power or counted between other vertices, but counting is slower.",
    ]


class Vectors(TypedDict, total=False):
    """Vectors to multiply by: a sequence in the order of the vertices, or a mapping by vertex."""

    left: Annotated[Any, "A weight for each start, as a sequence or by vertex."]
    right: Annotated[Any, "A weight for each end, as a sequence or by vertex."]


class Ends(Vectors, total=False):
    """Other ways to say where walks start and end."""

    until: Annotated[Any, "Takes the place of `target`: a walk stops at the first that it reaches."]


class Selection(Ends, total=False):
    """Which walks count."""

    self_avoiding: Annotated[bool, "Keeps the walks that repeat no vertex. This is slow."]


class OtherLengths(TypedDict, total=False):
    """Ways to give a length in place of `moves`."""

    vertices: Annotated[Lengths | None, "How many vertices a walk has: one more than its moves."]
    length: Annotated[Lengths | None, "For words and tilings, the letters or the rows."]


class Steps(TypedDict, total=False):
    """Which lengths a sequence has, and how they are numbered."""

    step: Annotated[int | None, "Keeps every so many lengths, from the first."]
    offset: Annotated[int | None, "Numbers the terms of a formula or a written series from this."]


class Per(TypedDict, total=False):
    """A count for each vertex."""

    per: Annotated[
        Literal["start", "end"] | None,
        'With "start" or "end", gives a dict by that vertex in place of the total.',
    ]


class Zeros(TypedDict, total=False):
    """A table without its zeros."""

    nonzero: Annotated[bool, "Leaves out the zeros, at a cost that does not depend on them."]


class Recurrence(TypedDict, total=False):
    """The ways to give a recurrence, other than its text."""

    of: Annotated[str | None, "Which sequence of several is meant. The default is the first."]
    signature: Annotated[Any, "The c1, c2, ... of a(n) = c1 a(n-1) + c2 a(n-2) + ..."]
    initial: Annotated[
        Any, "The first terms of a signature or an equation, as a sequence or by index."
    ]
    offset: Annotated[int | None, "The index of the first of the initial terms. The default is 0."]
    gf: Annotated[Any, 'A generating function, such as "x/(1-x-x^2)", as text or from sympy.']
