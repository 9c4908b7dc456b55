"""Periods, towers and pasted recurrences, against Python's own arithmetic."""

from fractions import Fraction

import pytest

import matwalk

FIBONACCI = [[1, 1], [1, 0]]


def test_periods_of_matrices_and_recurrences():
    # The Lucas numbers repeat sooner modulo 5 than the Fibonacci numbers do.
    assert matwalk.period(FIBONACCI, 5) == (20, 0)
    assert matwalk.period(FIBONACCI, 5, right=[1, 2]) == (4, 0)
    assert matwalk.period(signature=[1, 1], initial=[0, 1], mod=10**30).period == 15 * 10**29
    assert matwalk.period("a(n) = 2a(n-1); a(5) = 1", 1000).holds_from == 8
    assert matwalk.period(gf="1/(1-2x)", mod=7, format="plain").split() == ["3", "0"]
    for arguments, keywords in [
        ((FIBONACCI,), {}),
        ((FIBONACCI, 5), {"initial": [1]}),
        (("a(n) = n", 5), {"left": [1]}),
    ]:
        with pytest.raises(matwalk.InputError):
            matwalk.period(*arguments, **keywords)


def test_towers_are_text():
    prime, tower = 1_000_000_007, "10^10^18"
    expected = pow(3, pow(10, 10**18, prime - 1), prime)
    assert matwalk.power([[3]], tower, prime) == [[expected]]
    assert matwalk.table([[3]], tower, mod=prime) == [[expected]]
    assert matwalk.count([[3]], vertices=f"{tower}+1", mod=prime) == expected
    assert matwalk.term("a(n) = 3^n", tower, prime) == expected
    total = (3 * expected - 9) * pow(2, -1, prime) % prime
    assert matwalk.count([[3]], f"2..{tower}", mod=prime) == total
    assert matwalk.term("a(n) = 3^n", f"2..{tower}", prime, sum=True) == total
    assert matwalk.keypad(tower, mod=2) == 0
    with pytest.raises(matwalk.LimitError, match="mod="):
        matwalk.power([[3]], tower)


def test_pasted_recurrences():
    pasted = "Empirical: a(n) = a(n-1) + floor(n/2) for n>1. - _A. Name_, Jan 02 2010"
    expected = [n * n // 4 for n in range(1, 9)]
    assert matwalk.term(pasted, range(1, 9), initial=[0], offset=1) == expected
    assert matwalk.term(pasted, range(1, 9), initial={1: 0}) == expected
    assert matwalk.term("h(i) = 0.6*h(i-1) + 0.4*h(i+1); h(0)=1; h(5)=0", 3) == Fraction(135, 211)
    assert matwalk.term(2, gf="(1+x)^100000") == 100000 * 99999 // 2
