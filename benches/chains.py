"""Exact chances of absorption, beside the faster of Storm's exact mode and FLINT's solver.

    chains.py [--seed S] [WORKLOAD ...]

It needs stormpy and python-flint. matwalk is timed as a whole process that reads a file, and each
peer from its own matrix in memory. A peer is given up after ten seconds.
"""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from random import Random

#: The chances of each move from each state. Two more states end the game: a win, and then a loss.
Chain = list[dict[int, Fraction]]
Timed = tuple[str, float]

PATIENCE, ROUNDS, MOST_DENSE_STATES = 10, 3, 2000


def shared_among(rng: Random, states: Iterable[int], parts: int) -> dict[int, Fraction]:
    """Chances in so many equal parts, with at least one for each state."""
    listed = list(states)
    ends = [*sorted(rng.sample(range(1, parts), len(listed) - 1)), parts]
    shares: Counter[int] = Counter()
    for state, start, end in zip(listed, [0, *ends], ends, strict=False):
        shares[state] += end - start
    return {state: Fraction(share, parts) for state, share in shares.items()}


def line(rng: Random, size: int = 5000) -> Chain:
    return [shared_among(rng, [(at - 1) % (size + 2), at + 1], 100) for at in range(size)]


def cylinder(rng: Random, side: int = 36) -> Chain:
    size = side * side

    def neighbours(at: int) -> list[int]:
        around = [at - at % side + (at + step) % side for step in (-1, 1)]
        return [*around, at - side if at >= side else size + 1, min(at + side, size)]

    return [shared_among(rng, neighbours(at), 10) for at in range(size)]


def sparse(rng: Random, size: int = 1200) -> Chain:
    return [
        shared_among(rng, [at + 1, *rng.choices(range(size + 2), k=4)], 100) for at in range(size)
    ]


def dense(rng: Random, size: int = 400) -> Chain:
    return [shared_among(rng, range(size + 2), 10**6) for _ in range(size)]


def layers(rng: Random, width: int = 500, size: int = 100_000) -> Chain:
    """Each state may wait, or go on to the next layer."""

    def onward(at: int) -> list[int]:
        first = at - at % width + width
        return rng.choices(range(first, first + width if first < size else size + 2), k=2)

    return [shared_among(rng, [at, *onward(at)], 5) for at in range(size)]


WORKLOADS = {make.__name__: make for make in (line, cylinder, sparse, dense, layers)}


def flint_solver(chain: Chain) -> Timed:
    import flint

    size = len(chain)
    matrix, wins = flint.fmpq_mat(size, size), flint.fmpq_mat(size, 1)
    for state, moves in enumerate(chain):
        matrix[state, state] += 1
        wins[state, 0] = flint.fmpq(*moves.get(size, Fraction()).as_integer_ratio())
        for to in moves.keys() - {size, size + 1}:
            matrix[state, to] -= flint.fmpq(*moves[to].as_integer_ratio())
    flint.ctx.threads = os.cpu_count() or 1
    start = time.perf_counter()
    return str(matrix.solve(wins)[0, 0]), time.perf_counter() - start


def storm(chain: Chain) -> Timed:
    import stormpy

    size, number = len(chain), stormpy.Rational
    rows = stormpy.datastructures.SparseMatrixBuilder[number](force_dimensions=False)
    for state, moves in enumerate([*chain, {size: Fraction(1)}, {size + 1: Fraction(1)}]):
        for to, chance in sorted(moves.items()):
            rows.add_next_value(state, to, number(str(chance)))
    names = stormpy.models.StateLabeling(size + 2)
    for name, state in {"init": 0, "won": size}.items():
        names.add_label(name)
        names.add_label_to_state(name, state)
    components = stormpy.models.SparseModelComponents[number]
    model = stormpy.models.SparseDtmc[number](
        components(transition_matrix=rows.build(), state_labeling=names)
    )
    (winning,) = stormpy.parse_properties('P=? [F "won"]')
    start = time.perf_counter()
    found = stormpy.model_checking(model, winning, environment=stormpy.environments.exact())
    return str(found.get_value(0)), time.perf_counter() - start


def within_patience(peer: Callable[[Chain], Timed], chain: Chain) -> Timed | None:
    with multiprocessing.Pool(1) as process:
        running = process.apply_async(peer, [chain])
        running.wait(PATIENCE)
        return running.get() if running.ready() else None


def matwalk(path: Path, goal: int) -> Timed:
    question = f"count {path} --directed --weights --from 0 --until {goal} --moves 0.."
    command = [os.environ.get("MATWALK", "target/release/matwalk"), *question.split()]
    start = time.perf_counter()
    written = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return written.strip(), time.perf_counter() - start


def race(name: str, seed: int, path: Path) -> None:
    chain = WORKLOADS[name](Random(seed))
    arcs = (f"{at} {to} {p}\n" for at, moves in enumerate(chain) for to, p in moves.items())
    path.write_text("".join(arcs))
    peers = [storm, flint_solver] if len(chain) <= MOST_DENSE_STATES else [storm]
    tried = [(timed[1], peer) for peer in peers if (timed := within_patience(peer, chain))]
    if not tried:
        print(f"{name}: no peer finishes; matwalk {matwalk(path, len(chain))[1]:.3f} s")
        return
    peer = min(tried, key=lambda outcome: outcome[0])[1]
    rounds = [(peer(chain), matwalk(path, len(chain))) for _ in range(ROUNDS)]
    if any(theirs[0] != ours[0] for theirs, ours in rounds):
        sys.exit(f"{name}: the answers differ")
    ratio = statistics.median(theirs[1] / ours[1] for theirs, ours in rounds)
    seconds = statistics.median(ours[1] for _, ours in rounds)
    print(f"{name}: {seconds:.3f} s, {ratio:.1f} times as fast as {peer.__name__}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.workloads:
            race(name, arguments.seed, Path(folder, "chain.edges"))


if __name__ == "__main__":
    main()
