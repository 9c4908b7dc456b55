#!/usr/bin/env python3
"""Race matwalk against FLINT on questions drawn at random, so that no fixed list can be tuned to.

Each draw picks a size, an entry width, an exponent and a modulus. FLINT takes the fastest of its
routes in peer.c, among which is M4RI modulo 2, and the outputs must match. A time is the median of
several whole processes, taken in turn. It needs Linux, a C compiler, GNU time and M4RI's headers.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from questions import FAMILIES, Draw

PATIENCE_SECONDS = 60.0
HERE = Path(__file__).parent


class Outcome(NamedTuple):
    """One run of a process. It has no answer if it failed or ran out of time."""

    seconds: float
    megabytes: float
    answer: bytes | None


def run(command: list[str], patience: float) -> Outcome:
    with tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        limited = ["timeout", f"{patience:.2f}", "time", "--format", "%M", *command]
        done = subprocess.run(limited, stdout=out, stderr=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - began
        out.seek(0)
        answer = out.read()
    if done.returncode:
        return Outcome(seconds, 0, None)
    if answer.startswith(b"{"):
        answer = " ".join(json.loads(answer)["signature"]).encode() + b"\n"
    return Outcome(seconds, int(done.stderr.split()[-1]) / 1000, answer)


def fastest_route(routes: list[str], peers: list[str]) -> tuple[list[str], Outcome]:
    winner: list[str] = []
    best = Outcome(PATIENCE_SECONDS, 0, None)
    for route in routes:
        command = [peers[route.startswith("@")], *route.lstrip("@").split()]
        outcome = run(command, best.seconds)
        if outcome.answer is not None:
            winner, best = command, outcome
    return winner, best


def race(name: str, seed: int, options: argparse.Namespace, peers: list[str]) -> float:
    """How many times as fast matwalk is."""
    folder = Path(peers[0]).parent
    question = FAMILIES[name.split(":")[0]](Draw(name, seed, folder, peers[0]))
    theirs, first = fastest_route(question.routes, peers)
    ours = [options.binary, *question.arguments.split()]
    pairs = [(first, run(ours, PATIENCE_SECONDS))]
    if first.answer is None or first.answer != pairs[0][1].answer:
        sys.exit(f"{name} {question.title}: the answers differ, or one is missing")
    for _ in range(options.runs - 1):
        pairs.append((run(theirs, PATIENCE_SECONDS), run(ours, PATIENCE_SECONDS)))
    ratio = statistics.median(flint.seconds / matwalk.seconds for flint, matwalk in pairs)
    flint, matwalk = (
        f"{statistics.median(pair[side].seconds for pair in pairs) * 1000:.0f} ms"
        f" and {pairs[0][side].megabytes:.0f} MB"
        for side in (0, 1)
    )
    times = f"{theirs[1]} {flint}, matwalk {matwalk}"
    print(f"{seed} {name:13} {question.title}: {times}; {ratio:.2f}x", flush=True)
    return ratio


def build(source: Path, flint: Path, program: Path) -> str:
    paths = [f"-I{flint}/include", f"-L{flint}/lib", f"-Wl,-rpath,{flint}/lib"]
    libraries = ["-DM4RI", "-lflint", "-lgmp", "-lm4ri"]
    command = ["cc", "-O2", "-march=native", str(source), *paths, *libraries, "-o", str(program)]
    subprocess.run(command, check=True)
    return str(program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "families", nargs="*", help=", ".join(FAMILIES) + ", or one draw as dense:3"
    )
    parser.add_argument("--binary", default="target/release/matwalk")
    parser.add_argument("--flint", type=Path, default=os.environ.get("FLINT_PREFIX"))
    parser.add_argument("--seed", type=int, action="append", help="one or more; else a fresh one")
    parser.add_argument("--draws", type=int, default=6, help="for each family and seed")
    parser.add_argument("--runs", type=int, default=5, help="for each draw")
    options = parser.parse_args()
    if options.flint is None:
        sys.exit("give the folder that holds FLINT's include and lib, as --flint or FLINT_PREFIX")
    settings = (options.flint / "include/flint/flint-config.h").read_text()
    if "#define FLINT_HAVE_FFT_SMALL" not in settings:
        sys.exit("this FLINT has no AVX2 transforms, and would flatter matwalk")
    sys.set_int_max_str_digits(0)
    seeds = options.seed or [random.randrange(10**6)]
    ratios: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        sources = {"survey": HERE / "peer.c", "race": HERE.parent / "flint/peer.c"}
        peers = [build(path, options.flint, Path(folder, name)) for name, path in sources.items()]
        for family in options.families or FAMILIES:
            draws = [f"{family}:{draw + 1}" for draw in range(options.draws)]
            names = [family] if ":" in family else draws
            ratios[family] = [race(name, seed, options, peers) for seed in seeds for name in names]
    ratios["all"] = [ratio for family in ratios.values() for ratio in family]
    for family, found in ratios.items():
        print(f"{family}: mean {statistics.geometric_mean(found):.2f}x, worst {min(found):.2f}x")


if __name__ == "__main__":
    main()
