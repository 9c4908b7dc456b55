"""Distributions against FLINT's polynomials, and samples against automata-lib.

    python benches/statistic.py [distributions | exactly | motif | samples | memory] ...

It needs an optimised build of the Python package, python-flint and automata-lib. python-flint has
no matrices of polynomials, so the peer's power is the textbook one on `fmpz_poly`, as in
`fmpz_poly_mat_pow`. A peer that would take minutes is timed on part of its work, and marked with ~.
"""

from __future__ import annotations

import random
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from math import log2
from typing import TypeVar

import matwalk

MOST_PEER_SECONDS = 3.0
Answer = TypeVar("Answer")
Arcs = list[list[tuple[int, int]]]


def timed(work: Callable[[], Answer]) -> tuple[float, Answer]:
    """The least time of a few runs, or of one long one, and the answer."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        began = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - began)
    return min(times), answer


def automaton(states: int) -> tuple[Arcs, matwalk.Graph]:
    """The occurrences of a random word of DNA, with a state for each of its proper prefixes."""
    word = "".join(random.Random(states).choices("ACGT", k=states))

    def step(state: int, letter: str) -> tuple[int, int]:
        read = word[:state] + letter
        return max(k for k in range(states) if read.endswith(word[:k])), int(read == word)

    arcs = [[step(state, letter) for letter in "ACGT"] for state in range(states)]
    return arcs, matwalk.Graph("words:ACGT", by=word)


def random_automaton(states: int) -> tuple[Arcs, matwalk.Graph]:
    """Two random arcs from each state, of which one is marked."""
    rng = random.Random(states)
    arcs = [[((at + 1) % states, 0), (rng.randrange(states), 1)] for at in range(states)]
    entries = [["0"] * states for _ in range(states)]
    for start, leaving in enumerate(arcs):
        for end, mark in leaving:
            entries[start][end] += "+x" if mark else "+x^0"
    return arcs, matwalk.Graph([[0 if text == "0" else text for text in row] for row in entries])


def stepping(arcs: Arcs, length: int, target: int | None) -> tuple[float, list[int] | None]:
    """The time of a loop on FLINT's polynomials, extrapolated if it is long, and its answer."""
    from flint import fmpz_poly

    counts = [fmpz_poly([int(target in (None, state))]) for state in range(len(arcs))]
    began, times = time.perf_counter(), [0.0]
    for done in range(1, length + 1):
        terms = (
            [counts[to].left_shift(1) if mark else counts[to] for to, mark in row] for row in arcs
        )
        counts = [sum(row[1:], row[0]) for row in terms]
        times.append(time.perf_counter() - began)
        if times[-1] > MOST_PEER_SECONDS and done < length:
            return times[-1] * (times[-1] / times[done // 2]) ** log2(length / done), None
    return times[-1], [int(count) for count in counts[0].coeffs()]


def squaring(arcs: Arcs, length: int) -> float:
    """The time of the last squaring of a matrix power alone, from one product of its size."""
    from flint import fmpz_poly

    graph = matwalk.Graph(
        [
            [
                "+".join(["0*x", *("x" if m else "1" for to, m in row if to == end)])
                for end in range(len(arcs))
            ]
            for row in arcs
        ]
    )
    entry = fmpz_poly(matwalk.count(graph, length // 2, source=0, target=0))
    other = entry + 1
    return timed(lambda: entry * other)[0] * len(arcs) ** 3


def distributions() -> None:
    """The whole distribution, against the better of the two loops."""
    sizes = [(5, 1000), (5, 10_000), (20, 1000), (20, 4000), (50, 1000), (200, 1000), (200, 2000)]
    for make, target in ((automaton, None), (random_automaton, 0)):
        for states, length in sizes:
            arcs, graph = make(states)
            source = None if target is None else 0
            ours, counts = timed(partial(matwalk.count, graph, length, source, target))
            steps, expected = stepping(arcs, length, target)
            assert expected in (None, counts)
            power = squaring(arcs, length)
            print(
                f"{make.__name__:16} {states:3} states, length {length:5}: {ours:8.4f} s, stepping "
                f"{'~' if expected is None else ' '}{steps:8.3f} s, power ~{power:9.3f} s, "
                f"ratio {min(steps, power) / ours:5.1f}",
                flush=True,
            )


def exactly() -> None:
    """One k, in plain counts. The bar is (k + 1)^2."""
    plain, marked = (
        matwalk.Graph("words:ACGT", avoid="TATAAT"),
        matwalk.Graph("words:ACGT", by="TATAAT"),
    )
    for length, mod in ((1000, None), (10**5, None), (10**6, None), (10**18, 10**9 + 7)):
        unit = timed(partial(matwalk.count, plain, length, mod=mod))[0]
        costs = {
            k: timed(partial(matwalk.count, marked, length, mod=mod, exactly=k))[0]
            for k in (1, 3, 10)
        }
        print(
            f"length {length}: {unit:.5f} s;",
            *(f"k = {k}: {cost / unit:.1f}" for k, cost in costs.items()),
        )


def peak() -> str:
    """The most memory that this process has held."""
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB"


def motif() -> None:
    """The chances of 0 to 2,000 occurrences in a bacterial genome, to 10 digits."""
    graph = matwalk.Graph("words:ACGT", by="TATAAT", letter_weights=dict.fromkeys("ACGT", 0.25))
    seconds, chances = timed(lambda: matwalk.count(graph, 4_600_000, up_to=2000, digits=10))
    print(
        f"{seconds:.1f} s, {peak()}: {chances[0]} for 0, and {sum(map(float, chances)):.9f} in all"
    )


PATTERNS = ["".join(random.Random(seed).choices("ACGT", k=5)) for seed in range(10)]


def samples() -> None:
    """1,000 words of 1,000 letters that avoid ten patterns."""
    from automata.fa.dfa import DFA

    def peer() -> list[str]:
        words = DFA.from_substrings(set("ACGT"), set(PATTERNS), contains=False)
        return [words.random_word(1000, seed=seed) for seed in range(1000)]

    ours = timed(lambda: matwalk.walk("words:ACGT", 1000, avoid=PATTERNS, sample=1000, seed=1))[0]
    theirs = timed(peer)[0]
    print(f"{ours:.3f} s, automata-lib {theirs:.2f} s, ratio {theirs / ours:.1f}")


def memory() -> None:
    """One such word of 100,000 letters."""
    seconds = timed(lambda: matwalk.walk("words:ACGT", 100_000, avoid=PATTERNS, sample=1))[0]
    print(f"{seconds:.1f} s, {peak()}")


if __name__ == "__main__":
    for part in (distributions, exactly, motif, samples, memory):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
