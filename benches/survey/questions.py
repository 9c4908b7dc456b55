"""The survey's families of questions, drawn at random."""

import math
import random
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

PRIMES = [998244353, 10**9 + 7]
WORDS = [3, 251, 2**16, 10**9, *PRIMES, 2**32, 10**12 + 39, 10**18, 2**61 - 1, 2**64 - 59]
WIDES = [2**64, 10**20, 2**127 - 1, 2**128, 10**50, 2**255 - 19, 2**521 - 1, 3**1000, 2**2203 - 1]


class Question(NamedTuple):
    """A title, matwalk's arguments, and FLINT's routes. Those marked @ are in flint/peer.c."""

    title: str
    arguments: str
    routes: list[str]


class Draw:
    """One question's random choices, and its files."""

    def __init__(self, name: str, seed: int, folder: Path, peer: str) -> None:
        self.rng = random.Random(f"{seed} {name}")
        self.stem = folder / name.replace(":", "-")
        self.peer = peer

    def between(self, low: float, high: float) -> int:
        """Evenly on a log scale."""
        return round(math.exp(self.rng.uniform(math.log(low), math.log(high))))

    def about(self, value: float) -> int:
        return max(2, self.between(value / 1.5, value * 1.5))

    def far(self) -> int:
        return self.rng.randrange(10**17, 10**18)

    def file(self, suffix: str, text: str) -> Path:
        path = Path(f"{self.stem}.{suffix}")
        path.write_text(text)
        return path

    def grid(self, rows: Iterable[Iterable[object]], suffix: str = "matrix") -> Path:
        return self.file(suffix, "".join(" ".join(map(str, row)) + "\n" for row in rows))

    def filled(self, n: int, low: int, high: int) -> Path:
        return self.grid([self.rng.randrange(low, high) for _ in range(n)] for _ in range(n))

    def signed(self, n: int, bits: int) -> Path:
        half = 2 ** (bits - 1)
        return self.filled(n, 0, 2) if bits == 1 else self.filled(n, -half, half)

    def scattered(self, n: int, degree: int) -> Path:
        degrees = (self.rng.randrange(1, min(n, 2 * degree)) for _ in range(n))
        heads = (sorted(self.rng.sample(range(n), count)) for count in degrees)
        arcs = [f"{i + 1} {j + 1} 1\n" for i, row in enumerate(heads) for j in row]
        header = f"%%MatrixMarket matrix coordinate integer general\n{n} {n} {len(arcs)}\n"
        return self.file("mtx", header + "".join(arcs))

    def recurrence(self, order: int, top: int) -> tuple[Path, Path]:
        signature = [self.rng.randrange(top) for _ in range(order - 1)] + [1]
        initial = [self.rng.randrange(top) for _ in signature]
        return self.grid([signature], "signature"), self.grid([initial], "initial")


def short(number: int) -> str:
    return str(number) if number < 10**6 else f"{number.bit_length()} bits"


def exact_power(title: str, path: Path, n: int, e: int) -> Question:
    routes = [f"pow {path} {e}"] + [f"poly {path} {e}"] * (n < e)
    return Question(title, f"power {path} {e}", routes)


def dense(d: Draw) -> Question:
    n = d.between(3, 700)
    bits = d.rng.choice([b for b in (1, 4, 8, 30, 64, 300, 3000) if n * n * b < 6e6])
    bits_a_move = max(1, math.log2(n) - 1) if bits == 1 else bits - 1.8 + math.log2(n) / 2
    e = d.about(min(4e7, 3e5 * n * n) / (n * n * bits_a_move))
    return exact_power(f"{n}x{n} of {bits} bits to the {e}", d.signed(n, bits), n, e)


def sparse(d: Draw) -> Question:
    n, degree = d.between(30, 1200), d.between(2, 12)
    e = d.about(5e7 / (n * n * math.log2(degree)))
    return exact_power(f"{n} vertices of degree {degree}, {e} moves", d.scattered(n, degree), n, e)


def count(d: Draw) -> Question:
    n, degree = d.between(5, 5000), d.between(2, 12)
    e = d.about((6e7 / n if n < 100 else 2e5 / math.sqrt(n)) / math.log2(2 * degree))
    path = d.scattered(n, degree)
    routes = [f"sequence {path} {e}", f"@poly {path} {e} 1"] * (n < 400) + [f"@dp {path} {e} 1"]
    title = f"{n} vertices of degree {degree}, {e} moves"
    return Question(title, f"count {path} --from 1 --moves {e}", routes)


def closed(d: Draw) -> Question:
    n, degree = d.between(10, 1000), d.between(2, 40)
    e = d.about((3e7 / n if n < 80 else 2e8 / n**2.3) / math.log2(2 * degree))
    path = d.scattered(n, degree)
    routes = [f"newton {path} {e}", f"trace {path} {e}"][:: 1 if n < 300 else -1]
    title = f"{n} vertices of degree {degree}, {e} moves"
    return Question(title, f"count {path} --closed --moves {e}", routes)


def modular_power(d: Draw, n: int, e: int, m: int) -> Question:
    path = d.filled(n, 0, m)
    routes = [f"{route} {path} {e} {m}" for route in ("modpow", "modpoly")]
    title = f"{n}x{n} to the {short(e)}, modulo {short(m)}"
    return Question(title, f"power {path} {e} --mod {m}", [f"bits {path} {e}"] * (m == 2) + routes)


def word(d: Draw) -> Question:
    n = d.between(100, 600)
    return modular_power(d, n, d.between(8, 10**4) if n > 400 else d.far(), d.rng.choice(WORDS))


def binary(d: Draw) -> Question:
    return modular_power(d, d.between(500, 2500), d.far(), 2)


def wide(d: Draw) -> Question:
    m = d.rng.choice(WIDES)
    n = d.between(2 if m > 2**1000 else 20, 900 / m.bit_length() ** 0.45)
    return modular_power(d, n, d.rng.randrange(m) if n < 8 else d.far(), m)


def far(d: Draw) -> Question:
    n, degree, p, e = d.between(1000, 8000), d.between(2, 8), d.rng.choice(PRIMES), d.far()
    path = d.scattered(n, degree)
    title = f"{n} vertices of degree {degree}, modulo {p}"
    return Question(title, f"count {path} --from 1 --moves {e} --mod {p}", [f"far {path} {e} {p}"])


def term(d: Draw) -> Question:
    order, top = d.between(2, 3000), d.rng.choice([2, 10, 1000])
    e = d.about(3e7 / order**0.7 / math.log2(top))
    signature, initial = d.recurrence(order, top)
    arguments = f"term {e} --signature @{signature} --initial @{initial}"
    routes = [f"{route} {signature} {initial} {e}" for route in ("halving", "fiduccia")]
    return Question(f"order {order} under {top}, term {e}", arguments, routes)


def modterm(d: Draw) -> Question:
    m, e = d.rng.choice(WORDS + WIDES), d.far()
    bits = max(30, m.bit_length())
    order = d.between(2e5 / bits, 2e6 / bits)
    signature, initial = d.recurrence(order, m)
    arguments = f"term {e} --signature @{signature} --initial @{initial} --mod {m}"
    routes = [f"modterm {signature} {initial} {e} {m}"]
    return Question(f"order {order}, modulo {short(m)}", arguments, routes)


def polynomial(d: Draw) -> Question:
    route, flags = d.rng.choice([("charpoly", ""), ("minpoly", "--minimal")])
    if d.rng.random() < 0.3:
        n, p = d.between(200, 800), d.rng.choice([*PRIMES, 2**61 - 1])
        path, kind, last = d.filled(n, 0, p), f"modulo {short(p)}", str(p)
        flags += f" --mod {p}"
    else:
        bits = d.rng.choice([1, 8, 64, 300, 3000])
        n = d.about(330 / (bits + 3) ** 0.28)
        path, kind, last = d.signed(n, bits), f"of {bits} bits", ""
    arguments = f"polynomial {path} {flags} --format plain"
    return Question(f"{route} of {n}x{n} {kind}", arguments, [f"{route} {path} {last}"])


def guess(d: Draw) -> Question:
    order, p = d.between(3000, 100_000), d.rng.choice([*PRIMES, 2**61 - 1])
    signature, initial = d.recurrence(order, p)
    command = [d.peer, "terms", str(signature), str(initial), str(2 * order + 20), str(p)]
    path = d.file("terms", subprocess.check_output(command, text=True))
    arguments = f"guess {path} --mod {p} --format json"
    return Question(f"order {order}, modulo {short(p)}", arguments, [f"guess {path} {p}"])


def fractions(d: Draw) -> Question:
    n, scale = d.between(3, 100), d.rng.choice([1, 6, 100, 360, 10**6])
    low, high = (0, max(2, 2 * scale // n)) if scale > 1 else (-9, 10)
    rows = [[d.rng.randrange(low, high) for _ in range(n)] for _ in range(n)]
    for i in range(n):
        rows[i][i] += 1 if scale > 1 else 20 * n
    bits_a_move = math.log2(scale) if scale > 1 else n * math.log2(20 * n)
    e = d.about(min(1e7, 2e5 * n * n) / (n * n * bits_a_move)) * (1 if scale > 1 else -1)
    typed = d.grid(([f"{x}/{scale}" for x in row] for row in rows), "fractions.matrix")
    routes = [f"fractions {d.grid(rows)} {e} {scale}"]
    return Question(f"{n}x{n} over {scale} to the {e}", f"power {typed} {e}", routes)


def with_structure(d: Draw, n: int) -> tuple[str, list[list[int]]]:
    """A kind of matrix that people meet, with its rows and columns shuffled half of the time."""
    rng, order = d.rng, list(range(n))
    if rng.random() < 0.5:
        rng.shuffle(order)
    u, v = ([[rng.randint(-9, 9) for _ in order] for _ in range(3)] for _ in range(2))
    outlier = rng.getrandbits(d.between(100, 5000))
    kinds: dict[str, Callable[[int, int], int]] = {
        "triangular": lambda i, j: rng.randint(-9, 9) if i <= j else 0,
        "unipotent": lambda i, j: rng.randint(-9, 9) if i < j else int(i == j),
        "Pascal's": lambda i, j: math.comb(j, i),
        "tridiagonal": lambda i, j: rng.randint(1, 8) if abs(i - j) < 2 else 0,
        "rank 3": lambda i, j: sum(u[k][i] * v[k][j] for k in range(3)),
        "one long entry": lambda i, j: (
            outlier if (i, j) == (0, n - 1) else rng.randint(-9, 9) if j or not i else 0
        ),
    }
    kind = rng.choice(list(kinds))
    return kind, [[kinds[kind](i, j) for j in order] for i in order]


def structured(d: Draw) -> Question:
    n = d.between(15, 110)
    kind, rows = with_structure(d, n)
    e = d.far() if kind in ("unipotent", "Pascal's") else d.about(4e6 / n**2)
    return exact_power(f"{kind} {n}x{n} to the {short(e)}", d.grid(rows), n, e)


def modshape(d: Draw) -> Question:
    n, m, e = d.between(100, 400), d.rng.choice(WORDS), d.far()
    kind, rows = with_structure(d, n)
    path = d.grid([entry % m for entry in row] for row in rows)
    routes = [f"{route} {path} {e} {m}" for route in ("modpoly", "modpow")]
    return Question(f"{kind} {n}x{n}, modulo {short(m)}", f"power {path} {e} --mod {m}", routes)


def long(d: Draw) -> Question:
    n, e = d.between(2, 300), d.rng.randint(2, 4)
    bits = min(10**6, round(3e7 / n**2 / (1 + n / 60)))
    return exact_power(f"{n}x{n} of {bits} bits to the {e}", d.signed(n, bits), n, e)


def large(d: Draw) -> Question:
    question = modular_power(d, d.between(800, 2000), d.rng.choice([2, 3, 8]), d.rng.choice(WORDS))
    return question._replace(routes=question.routes[:1])


def vast(d: Draw) -> Question:
    m = d.rng.getrandbits(d.between(4000, 60_000)) | 1
    return modular_power(d, d.between(2, 6), d.rng.getrandbits(200), m)


EXACT = (dense, sparse, count, closed, term, polynomial, fractions, structured, long)
MODULAR = (word, binary, wide, far, modterm, guess, modshape, large, vast)
FAMILIES: dict[str, Callable[[Draw], Question]] = {f.__name__: f for f in EXACT + MODULAR}
