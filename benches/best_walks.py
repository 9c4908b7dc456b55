"""Best walks and reachability, each beside the work that it should beat.

    best_walks.py [--seed S] [WORKLOAD ...]

It needs numpy, tropical-gemm and python-graphblas. matwalk is timed as a whole process that reads a
file, and a library from memory to memory.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

#: Two ways to do some work: the peer's, and matwalk's. Each gives an answer, and those must agree.
Race = tuple[Callable[[], object], Callable[[], object]]

ROUNDS = 3


def matwalk(arguments: str) -> list[str]:
    command = [os.environ.get("MATWALK", "target/release/matwalk"), *arguments.split()]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def random_arcs(rng: Generator, path: Path, size: int, degree: int = 5) -> NDArray[np.int64]:
    """Saves and gives rows of a tail, a head and a cost. No arc is repeated."""
    places = np.unique(
        np.arange(size).repeat(degree) * size + rng.integers(size, size=size * degree)
    )
    arcs = np.column_stack([*divmod(places, size), rng.integers(1, 1000, len(places))])
    np.savetxt(path, arcs, fmt="%d", header="Directed graph")
    return arcs


def dense(rng: Generator, path: Path, size: int, squarings: int, kind: type) -> Race:
    import tropical_gemm

    costs = rng.integers(1, 1000, (size, size))
    np.savetxt(path, costs, fmt="%d")
    is_single = kind == np.float32
    product = tropical_gemm.minplus_matmul if is_single else tropical_gemm.minplus_matmul_f64

    def peer() -> object:
        power: NDArray[np.float64] = costs.astype(kind)
        for _ in range(squarings):
            power = np.reshape(product(power, power), costs.shape)
        return int(power[-1, -1])

    question = f"power {path} 2^{squarings} --input-format matrix --semiring min-plus"
    return peer, lambda: int(matwalk(question)[-1])


def sparse(rng: Generator, path: Path, size: int = 100_000, moves: int = 1500) -> Race:
    import graphblas

    matrix = graphblas.Matrix.from_coo(*random_arcs(rng, path, size).T, nrows=size, ncols=size)

    def peer() -> object:
        least = graphblas.Vector.from_scalar(0, size)
        for _ in range(moves):
            least = matrix.mxv(least, "min_plus").new()
        return least.get(0)

    question = f"count {path} --from 0 --moves {moves} --semiring min-plus"
    return peer, lambda: int(matwalk(question)[0])


def cycles(rng: Generator, path: Path) -> Race:
    """The cheapest walk of 10^18 moves, beside matwalk's own dense squaring."""
    random_arcs(rng, path, 1000)
    question = f"count {path} --from 0 --moves 1e18 --semiring min-plus"
    return lambda: matwalk(f"{question} --method squaring"), lambda: matwalk(question)


def reachability(rng: Generator, path: Path) -> Race:
    """Whether a walk has 10^18 moves, among a million arcs, beside only reading them."""
    random_arcs(rng, path, 200_000)
    question = f"count {path} --pattern --from 0 --to 1 --semiring boolean --moves"
    return lambda: bool(matwalk(f"{question} 0")), lambda: bool(matwalk(f"{question} 1e18"))


WORKLOADS: dict[str, Callable[[Generator, Path], Race]] = {
    "far": lambda rng, path: dense(rng, path, 300, 30, np.float64),
    "large": lambda rng, path: dense(rng, path, 1200, 6, np.float32),
    "sparse": sparse,
    "cycles": cycles,
    "reachability": reachability,
}


def timed(work: Callable[[], object]) -> tuple[object, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.workloads:
            rng = np.random.default_rng(arguments.seed)
            peer, ours = WORKLOADS[name](rng, Path(folder, "costs.txt"))
            rounds = [(timed(peer), timed(ours)) for _ in range(ROUNDS)]
            if any(theirs[0] != own[0] for theirs, own in rounds):
                raise SystemExit(f"{name}: the answers differ")
            ratio = statistics.median(theirs[1] / own[1] for theirs, own in rounds)
            seconds = statistics.median(own[1] for _, own in rounds)
            print(f"{name}: {seconds:.3f} s, {ratio:.2f} times as fast as the peer", flush=True)


if __name__ == "__main__":
    main()
