"""Times matwalk beside other packages, from Python objects to Python objects.

Run it with an optimised wheel, python-flint, sympy, numpy, scipy and networkx installed:

    python examples/benchmark.py [small | table | rust | triangles | square | interrupt]

Each figure is a median of rounds in which the contenders take turns, and all answers are compared.
`rust` builds and runs examples/library.rs, which asks the Rust library the same long questions.
"""

from __future__ import annotations

import multiprocessing
import os
import random
import resource
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import flint
import networkx
import numpy
import scipy.sparse
import sympy

import matwalk

Rows = list[list[int]]
Work = Callable[[], Any]

PRIME = 10**9 + 7
ROUNDS = 5
SYMPY_MOST_STEPS = 100_000
LEAST_SECONDS_A_ROUND = 0.003
KIBIBYTE = 1024

# A process that hardly computes for this long has stopped.
IDLE_SECONDS = 0.02


def seconds(work: Work, repeats: int = 1) -> float:
    """The mean time of one call."""
    began = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - began) / repeats


def race(*contenders: Work) -> list[list[float]]:
    """The seconds that each contender takes in each round."""
    answers = [work() for work in contenders]
    assert all(answer == answers[0] for answer in answers), "the answers differ"
    repeats = [int(LEAST_SECONDS_A_ROUND / seconds(work)) + 1 for work in contenders]
    return [list(map(seconds, contenders, repeats)) for _ in range(ROUNDS)]


def shown(time_taken: float) -> str:
    """A time in a unit that suits it."""
    unit, scale = ("µs", 1e6) if time_taken < 1e-3 else ("ms", 1e3)
    return f"{time_taken * scale:.3g} {unit}" if time_taken < 1 else f"{time_taken:.3g} s"


def random_matrix(size: int, most: int) -> Rows:
    """The same matrix on every run."""
    rng = random.Random(size)
    return [[rng.randint(1, most) for _ in range(size)] for _ in range(size)]


def by_flint(rows: Rows, n: int, mod: int | None = None) -> Rows:
    """With python-flint."""
    matrix = flint.fmpz_mat(rows) if mod is None else flint.nmod_mat(rows, mod)
    return [list(map(int, row)) for row in (matrix**n).tolist()]


def by_sympy(rows: Rows, n: int) -> Rows:
    """With sympy, which uses python-flint where it is installed."""
    return [list(map(int, row)) for row in (sympy.Matrix(rows) ** n).tolist()]


def by_numpy(rows: Rows, n: int) -> Any:
    """With numpy's arrays of Python integers."""
    return numpy.linalg.matrix_power(numpy.array(rows, dtype=object), n).tolist()


def small() -> None:
    """How many times as fast as python-flint matwalk is on small powers."""

    def ratio(rows: Rows, n: int, mod: int | None = None) -> str:
        rounds = race(partial(matwalk.power, rows, n, mod), partial(by_flint, rows, n, mod))
        return f"{statistics.median(theirs / ours for ours, theirs in rounds):.2f}"

    exponents = [2, 10, 30, 100, 1000, 3000]
    print("| Size |", " | ".join(f"n = {n}" for n in exponents), "| n = 10^18, modulo a prime |")
    print("|---" * (len(exponents) + 2) + "|")
    for size in (2, 3, 4, 6, 8, 12, 16, 24):
        exact = [ratio(random_matrix(size, 3), n) if n * size <= 24_000 else "" for n in exponents]
        modular = ratio(random_matrix(size, PRIME - 2), 10**18, PRIME)
        print(f"| {size} |", " | ".join(exact), f"| {modular} |")


def table() -> None:
    """The manual's table."""
    print("| Question | matwalk | python-flint | sympy | numpy | networkx |\n" + "|---" * 6 + "|")

    def row(question: str, *contenders: Work | None) -> None:
        rounds = race(*filter(None, contenders))
        medians = iter(map(statistics.median, zip(*rounds, strict=True)))
        times = [shown(next(medians)) if work else "" for work in contenders]
        print(f"| {question} |", " | ".join(times), "|")

    modular = random_matrix(3, PRIME - 2), 10**18, PRIME
    ours, theirs = partial(matwalk.power, *modular), partial(by_flint, *modular)
    row("3x3 to the 10^18, modulo a prime", ours, theirs, None, None, None)
    for size, n in [(2, 100), (2, 10**6), (10, 1000), (40, 100)]:
        functions: list[Callable[..., Any]] = [matwalk.power, by_flint, by_sympy, by_numpy]
        works = [partial(function, random_matrix(size, 3), n) for function in functions]
        # sympy turns to the Jordan form for such an exponent, and gives no integers.
        by_symbols = works[2] if n <= SYMPY_MOST_STEPS else None
        row(f"{size}x{size} to the {n:,}", works[0], works[1], by_symbols, works[3], None)
    # networkx overflows 64 bits beyond about this length.
    club = networkx.karate_club_graph()
    ours, theirs = partial(matwalk.table, club, 20), partial(networkx.number_of_walks, club, 20)
    row("Karate club, every walk of 20 moves", ours, None, None, None, theirs)


def integers(pieces: list[bytes]) -> list[int]:
    """The least that it costs Python to make these numbers."""
    return [int.from_bytes(piece, "little") for piece in pieces]


def rust() -> None:
    """Long questions, beside the Rust library. The time to make the integers is shown apart."""
    questions: dict[str, Work] = {
        "keypad": lambda: [[matwalk.keypad(10**8)]],
        "table": lambda: matwalk.table("board:8x8", 100_000),
        "modular": lambda: matwalk.table("board:32x32", 10**18, mod=PRIME),
    }
    cargo = ["cargo", "run", "--quiet", "--release", "--example", "library", "--"]
    here = Path(__file__).parent.parent
    for name, work in questions.items():
        values = [value for row in work() for value in row]
        pieces = [value.to_bytes(value.bit_length() // 8 + 1, "little") for value in values]
        creating = seconds(partial(integers, pieces))
        rounds = []
        for _ in range(ROUNDS):
            library = float(subprocess.check_output([*cargo, name], cwd=here))
            python = seconds(work)
            rounds.append((python, library, (python - creating) / library))
        python, library, ratio = map(statistics.median, zip(*rounds, strict=True))
        times = f"Python {shown(python)}, of which {shown(creating)} to make the integers"
        print(f"{name}: {times}; Rust {shown(library)}; ratio {ratio:.2f}")


def random_network(vertices: int, edges: int) -> Any:
    """The symmetric matrix of a simple graph in which a few vertices have many neighbours."""
    rng = numpy.random.default_rng(vertices)
    starts, ends = (vertices * rng.random((2, edges)) ** 2).astype("int32")
    kept = starts[starts != ends], ends[starts != ends]
    arcs = scipy.sparse.coo_array((numpy.ones(len(kept[0]), bool), kept), (vertices, vertices))
    return (arcs + arcs.T).astype("int64").tocsr()


def triangles() -> None:
    """The triangles at each vertex. networkx is given its own graph, which is not timed."""
    matrix = random_network(100_000, 500_000)
    graph = networkx.from_scipy_sparse_array(matrix)

    def ours() -> dict[int, int]:
        walks = matwalk.count(matrix, 3, closed=True, per="start")
        return {vertex: both_ways // 2 for vertex, both_ways in walks.items()}

    networkx.config.warnings_to_ignore.add("cache")
    backend = partial(networkx.triangles, graph, backend="matwalk")
    rounds = race(ours, backend, partial(networkx.triangles, graph))
    times = map(shown, map(statistics.median, zip(*rounds, strict=True)))
    ratio = statistics.median(theirs / ours for ours, _, theirs in rounds)
    print(f"triangles on {matrix.nnz} arcs, from scipy, as a backend and by networkx:", *times)
    print(f"from scipy, matwalk is {ratio:.1f} times as fast")


def squared(by_scipy: bool) -> tuple[float, int, tuple[int, ...]]:
    """The seconds and the process's peak bytes for a sparse square, and a digest of it."""
    matrix = random_network(200_000, 1_000_000)
    began = time.perf_counter()
    answer = matrix @ matrix if by_scipy else matwalk.power(matrix, 2)
    time_taken = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * KIBIBYTE
    weights = numpy.arange(matrix.shape[0])
    return time_taken, peak, (answer.nnz, hash(tuple((answer @ weights).tolist())))


def square() -> None:
    """The square of a large sparse matrix. Each run has its own process, to measure its memory."""

    def apart(by_scipy: bool) -> tuple[float, int, tuple[int, ...]]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(squared, by_scipy).result()

    rounds = [(apart(False), apart(True)) for _ in range(ROUNDS)]
    assert all(ours[2] == theirs[2] for ours, theirs in rounds), "the answers differ"
    print(f"a square with {rounds[0][0][2][0]} entries")
    for name, runs in zip(("matwalk", "scipy"), zip(*rounds, strict=True), strict=True):
        time_taken, peak = (statistics.median(run[figure] for run in runs) for figure in (0, 1))
        print(f"{name}: {shown(time_taken)}, {peak / 1e9:.2f} GB")
    ratio = statistics.median(ours[0] / theirs[0] for ours, theirs in rounds)
    print(f"matwalk takes {ratio:.2f} of scipy's time")


def seconds_to_stop(work: Work, delay: float) -> float:
    """How long the process goes on computing after a Ctrl-C that comes so many seconds in."""
    began = time.perf_counter()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, delay)
    try:
        work()
    except KeyboardInterrupt:
        while True:
            now, used = time.perf_counter(), time.process_time()
            time.sleep(IDLE_SECONDS)
            if time.process_time() - used < IDLE_SECONDS / 10:
                return now - began - delay
    signal.setitimer(signal.ITIMER_REAL, 0)
    raise AssertionError("the work ended before it could be interrupted")


def interrupt() -> None:
    """The longest that each kind of work takes to stop, at a few points in its course."""
    network = random_network(200_000, 1_000_000)
    hard = [0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1]
    works: dict[str, Work] = {
        "long count": partial(matwalk.keypad, 2 * 10**9),
        "modular table": partial(matwalk.table, "board:60x60", 10**18, mod=PRIME),
        "written table": partial(matwalk.table, "board:20x20", 20_000, output=os.devnull),
        "sparse power": partial(matwalk.power, network * 0.5, 2),
        "self-avoiding walks": partial(matwalk.count, "board:8x8", 16, self_avoiding=True),
        "tilings": partial(matwalk.count, "tilings:24", 500, tiles="domino"),
        "polynomial": partial(matwalk.polynomial, "board:45x45"),
        "term": partial(matwalk.term, 3 * 10**9, gf="1/(1-x-x^2)"),
        "making a tour": partial(matwalk.tour.make, 6000, 6000, obfuscate=True),
        "counting tours": partial(matwalk.tour.count, 7, 12),
        "sliding puzzle": partial(matwalk.slide, hard, optimal=True),
    }
    for name, work in works.items():
        print(f"{name}: {shown(max(seconds_to_stop(work, delay) for delay in (0.1, 0.4, 1)))}")


if __name__ == "__main__":
    for part in (small, table, rust, triangles, square, interrupt):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
            print()
