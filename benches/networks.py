#!/usr/bin/env python3
"""Races matwalk against scipy.sparse and SuiteSparse:GraphBLAS on large sparse graphs.

    cargo build --release
    pip install scipy python-graphblas
    python benches/networks.py [--seed S] [WORKLOAD ...]

Both sides read the same Matrix Market file and write the same answer, which fits 64 bits here.
matwalk is timed as a whole process, and the peer without starting Python. Each line gives the
median of the ratios in five rounds. The status is 1 unless every answer is the peer's, and comes
at least twice as fast.
"""

import argparse
import io
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import graphblas  # type: ignore[import-untyped, import-not-found, unused-ignore]
import numpy as np
from scipy import io as market  # type: ignore[import-untyped, unused-ignore]
from scipy import sparse

# scipy and GraphBLAS come without types.
Matrix = Any
Indices = np.typing.NDArray[np.int64]
Random = np.random.Generator

BAR = 2
ROUNDS = 5
FAR = 10**18


def undirected(size: int, ends: Indices) -> Matrix:
    """The simple graph whose edges are the columns of `ends`."""
    ones = np.ones(ends.shape[1], np.int64)
    arcs = sparse.coo_array((ones, (ends[0], ends[1])), shape=(size, size)).tocsr()
    upper = sparse.triu(arcs + arcs.T, 1)
    return ((upper + upper.T) > 0).astype(np.int64)


def social(rng: Random, size: int, edges: int) -> Matrix:
    """A graph with a few hubs, and many vertices of small degree."""
    weights = np.arange(1, size + 1) ** -0.6
    names = rng.permutation(size)
    return undirected(size, names[rng.choice(size, (2, edges), p=weights / weights.sum())])


def mapping(images: Indices) -> Matrix:
    size = len(images)
    ones = np.ones(size, np.int64)
    return sparse.coo_array((ones, (np.arange(size), images)), shape=(size, size))


def power(matrix: Matrix, exponent: int) -> Matrix:
    result = matrix
    for bit in f"{exponent:b}"[1:]:
        result = result @ result @ matrix if bit == "1" else result @ result
    return result


def power_of_map(matrix: Matrix, exponent: int) -> Indices:
    """The image of each vertex, by composing arrays."""
    result: Indices = matrix.indices
    for bit in f"{exponent:b}"[1:]:
        result = matrix.indices[result[result]] if bit == "1" else result[result]
    return result


def square_along_arcs(matrix: Matrix) -> Matrix:
    graph = graphblas.io.from_scipy_sparse(matrix)
    return graphblas.semiring.plus_pair(graph @ graph.T).new(mask=graph.S)


def closed_walks_of_three(matrix: Matrix) -> int:
    """Finds each triangle once, with the vertices in order of degree."""
    order = np.argsort(-np.diff(matrix.indptr))
    lower = sparse.tril(matrix[order][:, order], -1).tocsr()
    return 6 * int(square_along_arcs(lower).reduce_scalar().value or 0)


def as_count(count: int) -> bytes:
    return f"{count}\n".encode()


def as_list(counts: Indices) -> bytes:
    return "".join(f"{at} {count}\n" for at, count in enumerate(counts.tolist(), 1)).encode()


def as_market(matrix: Matrix) -> bytes:
    out = io.BytesIO()
    market.mmwrite(out, matrix, symmetry="general")
    return out.getvalue()


@dataclass(frozen=True)
class Workload:
    graph: Callable[[Random], Matrix]
    command: str
    flags: str
    peer: Callable[[Matrix], bytes]


WORKLOADS = {
    "triangles": Workload(
        lambda rng: social(rng, 200_000, 1_500_000),
        "count",
        "--closed --moves 3",
        lambda a: as_count(closed_walks_of_three(a)),
    ),
    "triangles-each": Workload(
        lambda rng: social(rng, 100_000, 800_000),
        "count",
        "--closed --moves 3 --per start",
        lambda a: as_list(square_along_arcs(a).reduce_rowwise().new().to_dense(0)),
    ),
    "closed-4": Workload(
        lambda rng: social(rng, 50_000, 250_000),
        "count",
        "--closed --moves 4",
        lambda a: as_count(((a @ a).data ** 2).sum()),
    ),
    "closed-6": Workload(
        lambda rng: undirected(100_000, rng.integers(100_000, size=(2, 250_000))),
        "count",
        "--closed --moves 6",
        lambda a: as_count(((a @ a @ a).data ** 2).sum()),
    ),
    "square": Workload(
        lambda rng: social(rng, 30_000, 150_000),
        "table",
        "--moves 2 --format mtx --nonzero",
        lambda a: as_market(a @ a),
    ),
    "permutation": Workload(
        lambda rng: mapping(rng.permutation(1_000_000)),
        "count",
        f"--closed --moves {FAR}",
        lambda a: as_count((power_of_map(a, FAR) == np.arange(a.shape[0])).sum()),
    ),
    "map": Workload(
        lambda rng: mapping(rng.integers(1_000_000, size=1_000_000)),
        "count",
        f"--per end --moves {FAR}",
        lambda a: as_list(np.bincount(power_of_map(a, FAR), minlength=a.shape[0])),
    ),
    "chain": Workload(
        lambda _: sparse.eye_array(1_000_000, k=1, dtype=np.int64),
        "count",
        "--moves 900000",
        lambda a: as_count(power(a, 900_000).sum()),
    ),
}


def agree(ours: Path, theirs: Path) -> bool:
    """Matrices may list their entries in any order."""
    if not theirs.read_bytes().startswith(b"%%"):
        return ours.read_bytes() == theirs.read_bytes()
    a, b = market.mmread(ours), market.mmread(theirs)
    return bool(a.nnz == b.nnz and (a.tocsr() != b.tocsr()).nnz == 0)


def race(name: str, binary: str, seed: int, folder: Path) -> bool:
    workload = WORKLOADS[name]
    graph, ours, theirs = folder / "graph.mtx", folder / "ours", folder / "theirs"
    graph.write_bytes(as_market(workload.graph(np.random.default_rng(seed))))
    command = [binary, workload.command, str(graph), *workload.flags.split()]
    rounds = []
    for _ in range(ROUNDS):
        with theirs.open("wb") as their_file, ours.open("wb") as our_file:
            began = time.perf_counter()
            their_file.write(workload.peer(sparse.csr_array(market.mmread(graph))))
            their_file.flush()
            between = time.perf_counter()
            subprocess.run(command, stdout=our_file, check=True)
            rounds.append((between - began, time.perf_counter() - between))
    if not agree(ours, theirs):
        print(f"{name}: the answers differ")
        return False
    ratio = statistics.median(peer / own for peer, own in rounds)
    peer, own = (statistics.median(seconds) * 1000 for seconds in zip(*rounds, strict=True))
    print(f"{name}: peer {peer:.0f} ms, matwalk {own:.0f} ms, {ratio:.2f} times as fast")
    return ratio >= BAR


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--binary", default="target/release/matwalk")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    for name in set(options.workloads) - set(WORKLOADS):
        parser.error(f"no workload is called {name}")
    print(f"seed {options.seed}")
    with tempfile.TemporaryDirectory() as folder:
        names = options.workloads or WORKLOADS
        held = [race(name, options.binary, options.seed, Path(folder)) for name in names]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
