#!/usr/bin/env python3
"""Run each command on each kind of number at a usual size and at ten times that.

A row is flagged if its time or its memory grows over three times as fast as its input and its
answer call for. The exit status is then 1. It needs Linux and GNU time.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

SLACK = 3.0
# Times and sizes under these are mostly those of starting a process.
LEAST_SECONDS, LEAST_MEGABYTES = 0.02, 10.0

Rows = Iterable[Iterable[object]]
KINDS = {
    "exact": "",
    "word": "--mod 1e9+7",
    "wide": "--mod 2^521-1",
    "digits": "--digits 15",
    "summary": "--summary",
    "checked": "--verify",
}


class Inputs:
    """Files of random numbers, for one size."""

    def __init__(self, folder: Path, scale: int) -> None:
        self.folder, self.scale, self.rng = folder, scale, random.Random(scale)

    def write(self, name: str, rows: Rows) -> Path:
        path = self.folder / f"{self.scale}-{name}"
        path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
        return path

    def digits(self) -> str:
        return "9" + "".join(self.rng.choices("0123456789", k=10_000 * self.scale))

    def square(self, name: str, entry: Callable[[], str]) -> Path:
        return self.write(f"{name}.matrix", [[entry(), entry()], [entry(), entry()]])

    def network(self, name: str, weight: Callable[[int], object]) -> str:
        size = 10_000 * self.scale
        arcs = ((at // 3, self.rng.randrange(size), weight(at)) for at in range(3 * size))
        return f"{self.write(f'{name}.edges', arcs)} --directed --multi --weights"


def questions(inputs: Inputs) -> Iterator[tuple[str, str]]:
    """A name and arguments. The work of each should be in proportion to its input and answer."""
    scale, rng = inputs.scale, inputs.rng
    long = inputs.square("long", inputs.digits)
    fractions = inputs.square("fractions", lambda: f"{inputs.digits()}/{inputs.digits()}")
    whole = inputs.network("whole", lambda _: rng.randrange(1, 1000))
    harmonic = inputs.network("harmonic", lambda at: f"1/{at + 1}")
    counting = {
        "keypad": f"keypad {10**6 * scale}",
        "long entries": f"power {long} 3",
        "long fractions": f"power {fractions} 2",
        "inverse": f"power {long} -1",
        "chances": f"table keypad --random-walk --moves {10_000 * scale}",
        "series": f"series board:5x5 --from 1 --moves 0..{1000 * scale}",
        "network": f"count {whole} --moves 8 --per start",
        "random walk": f"count {whole} --random-walk --from 0 --moves 6",
        "denominators": f"count {harmonic} --from 0 --moves 5",
        "term": f"term {10**6 * scale} --signature 1,1,1 --initial 0,0,1",
        "quasi-polynomial": f"term 1e18 --gf 1/((1-x)(1-x^{2000 * scale}))",
        "words": f"count words:ACGT --avoid GAT,TT --length {10**5 * scale}",
    }
    for name, arguments in counting.items():
        for kind, flags in KINDS.items():
            yield f"{name}, {kind}", f"{arguments} {flags}"
    yield "polynomial", f"polynomial {long} --format plain"
    yield "graph", f"graph {harmonic} --format edges"
    for semiring in ("min-plus", "boolean"):
        yield semiring, f"count {whole} --from 0 --moves 0.. --per end --semiring {semiring}"


def measure(binary: str, arguments: list[str]) -> tuple[float, float, int]:
    """The least seconds of two runs, the megabytes, and the bytes that are read and written."""
    seconds, command = [], ["time", "--format", "%M", "timeout", "60", binary, *arguments]
    for _ in range(2):
        began = time.perf_counter()
        done = subprocess.run(command, capture_output=True, check=False)
        seconds.append(float("inf") if done.returncode else time.perf_counter() - began)
    files = sum(Path(word).stat().st_size for word in arguments if Path(word).is_file())
    return min(seconds), int(done.stderr.split()[-1]) / 1000, files + len(done.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of the names of the rows to run")
    parser.add_argument("--binary", default="target/release/matwalk")
    options = parser.parse_args()
    flagged = 0
    with tempfile.TemporaryDirectory() as folder:
        usual, tenfold = (questions(Inputs(Path(folder), scale)) for scale in (1, 10))
        for (name, small), (_, large) in zip(usual, tenfold, strict=True):
            if options.only not in name:
                continue
            before, after = (measure(options.binary, words.split()) for words in (small, large))
            allowed = SLACK * max(10.0, after[2] / max(before[2], 1))
            slower = after[0] / max(before[0], LEAST_SECONDS)
            larger = after[1] / max(before[1], LEAST_MEGABYTES)
            is_steep = not (slower <= allowed and larger <= allowed)
            flagged += is_steep
            print(
                f"{name:28} {before[0]:7.3f} s to {after[0]:7.3f} s,"
                f" {before[1]:5.0f} MB to {after[1]:5.0f} MB{'  FLAGGED' * is_steep}",
                flush=True,
            )
    return int(flagged > 0)


if __name__ == "__main__":
    sys.exit(main())
