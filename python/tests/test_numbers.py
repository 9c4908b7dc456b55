"""Powers of lists, and the numbers that cross between Python and the library."""

import random
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pytest

import matwalk

FIBONACCI = [[1, 1], [1, 0]]
NO_MATRICES: list[Any] = [[], [[]], [[1, 2]], [[1, 2], [3]], [1, 2], None, 7, {0: [1]}, ["a"]]


def plain_power(matrix: list[list[Any]], n: int) -> list[list[Any]]:
    size = len(matrix)
    power: list[list[Any]] = [[int(i == j) for j in range(size)] for i in range(size)]
    for _ in range(n):
        columns = list(zip(*matrix, strict=True))
        power = [[sum(a * b for a, b in zip(r, c, strict=True)) for c in columns] for r in power]
    return power


@pytest.mark.parametrize("options", [{}, {"max_time": 60}], ids=["small path", "engine"])
def test_powers_agree_with_repeated_multiplication(options: matwalk.Options) -> None:
    rng = random.Random(1)
    for _ in range(150):
        size, n, bits = rng.randint(1, 5), rng.randint(0, 40), rng.choice([1, 8, 63, 64, 200])
        matrix = [[rng.randint(-(2**bits), 2**bits) for _ in range(size)] for _ in range(size)]
        expected = plain_power(matrix, n)
        assert matwalk.power(matrix, n, **options) == expected
        mod = rng.choice([1, 6, 10**9 + 7, 2**63, 2**64 - 59, 2**64, 10**30])
        assert matwalk.power(matrix, n, mod, **options) == [[x % mod for x in r] for r in expected]


@pytest.mark.parametrize("options", [{}, {"max_time": 60}], ids=["small path", "engine"])
def test_fractions_come_back_in_lowest_terms(options: matwalk.Options) -> None:
    rng = random.Random(2)
    for _ in range(60):
        size, n = rng.randint(1, 3), rng.randint(0, 12)
        matrix = [
            [Fraction(rng.randint(-6, 6), rng.randint(1, 6)) for _ in range(size)]
            for _ in range(size)
        ]
        power = matwalk.power(matrix, n, **options)
        assert power == plain_power(matrix, n)
        assert all(type(x) is (int if x == int(x) else Fraction) for row in power for x in row)


def test_integers_cross_at_the_edges_of_words() -> None:
    for bits in (31, 32, 63, 64, 127, 128):
        for value in (2**bits - 1, 2**bits, 1 - 2**bits, -(2**bits), -1 - 2**bits):
            assert matwalk.power([[value]], 1) == matwalk.table([[value]], 1) == [[value]]


def test_integers_cross_that_python_would_refuse_to_print() -> None:
    long = -(3**100_000)
    assert matwalk.power([[long]], 3) == [[long**3]]
    assert matwalk.power([[2]], 2**20_000, 10**9 + 7) == [[pow(2, 2**20_000, 10**9 + 7)]]


def test_a_float_is_the_decimal_that_it_shows() -> None:
    assert matwalk.power([[0.7, 0.3], [0.4, 0.6]], 5)[0][0] == Fraction(57247, 100000)
    for value in (0.1, -1e-300, 5e-324, 1 / 3, 2.0**53 - 1, -0.0, 123456.789):
        assert matwalk.power([[value]], 1) == [[Fraction(repr(value))]]
    assert matwalk.power(((Decimal("0.25"), True), (0, 0)), 1) == [[Fraction(1, 4), 1], [0, 0]]


def test_negative_powers_are_those_of_the_inverse() -> None:
    assert matwalk.power(FIBONACCI, -5) == [[-3, 5], [5, -8]]
    assert matwalk.power([[2]], -3) == [[Fraction(1, 8)]]
    assert matwalk.power([[2]], -1, 7) == [[4]]
    with pytest.raises(matwalk.NoSolutionError):
        matwalk.power([[1, 2], [2, 4]], -1)


@pytest.mark.parametrize(
    "arguments",
    [
        *[([[x]], 1) for x in (float("nan"), float("inf"), 2.0**53, -1e20, Decimal("nan"))],
        *[([[x]], 1) for x in (None, "1", 1j, [1])],
        *[(A, 1) for A in NO_MATRICES],
        *[(FIBONACCI, n) for n in (None, 2.5, "three", 1e18)],
        *[(FIBONACCI, 2, mod) for mod in (0, -5, 2.5, "7")],
        ([[Fraction(1, 2)]], 1, 4),
    ],
    ids=repr,
)
def test_bad_input_is_a_value_error(arguments: tuple[Any, ...]) -> None:
    with pytest.raises(ValueError, match=r"\w") as caught:
        matwalk.power(*arguments)
    assert isinstance(caught.value, matwalk.Error)


def test_work_past_a_limit_is_refused_in_the_words_of_python() -> None:
    with pytest.raises(matwalk.LimitError, match="mod="):
        matwalk.power(FIBONACCI, 10**15)
    with pytest.raises(matwalk.LimitError, match="max_memory="):
        matwalk.power(FIBONACCI, 10**8, max_memory=1e6)
    misspelt: Any = {"max_tiem": 1}
    with pytest.raises(TypeError, match="max_tiem"):
        matwalk.power(FIBONACCI, 2, **misspelt)
