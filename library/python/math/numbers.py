"""Python's math."""

import math
from collections.abc import Iterable
from typing import Any

from library.core import integer, number
from library.numpy._steps import count_of


def trunc(x: Any, /) -> int:
    """The nearest integer towards 0."""
    return int(math.ceil(x) if number(x) < 0 else math.floor(x))


def modf(x: Any, /) -> tuple[float, float]:
    """The fraction and the whole part, both with the sign of x."""
    x = number(x)
    fraction = math.copysign(0.0, x) if math.isinf(x) else math.fmod(x, 1)
    return fraction, math.copysign(x - fraction, x)


def gcd(*integers: Any) -> int:
    """The greatest common divisor."""
    divisor = 0
    for each in integers:
        other = abs(integer(each))
        while other:
            divisor, other = other, divisor % other
    return divisor


def lcm(*integers: Any) -> int:
    """The least common multiple."""
    multiple = 1
    for each in integers:
        multiple *= abs(integer(each)) // max(gcd(multiple, each), 1)
    return multiple


def isqrt(n: Any, /) -> int:
    """The square root of an integer, rounded down."""
    square = count_of(n, "n")
    root = 1 << (square.bit_length() + 1) // 2
    while root > 0 and square // root < root:
        root = (root + square // root) // 2
    return root


def comb(n: Any, k: Any, /) -> int:
    """The ways to choose k of n."""
    items, chosen = count_of(n, "n"), count_of(k, "k")
    ways = int(chosen <= items)
    for step in range(min(chosen, items - chosen)):
        # Dividing first keeps every step below the result.
        common = gcd(ways, step + 1)
        ways = ways // common * ((items - step) // ((step + 1) // common))
    return ways


def perm(n: Any, k: Any = None, /) -> int:
    """The ways to choose k of n in order, or to order all."""
    items = count_of(n, "n")
    chosen = items if k is None else count_of(k, "k")
    return comb(items, chosen) * math.factorial(chosen) if chosen <= items else 0


def isclose(a: Any, b: Any, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    """Whether two numbers differ by no more than either tolerance."""
    x, y, relative, absolute = number(a), number(b), number(rel_tol), number(abs_tol)
    if relative < 0 or absolute < 0:
        raise ValueError("the tolerances must not be negative")
    if not (math.isfinite(x) and math.isfinite(y)):
        return x == y
    return abs(x - y) <= max(relative * max(abs(x), abs(y)), absolute)


def dist(p: Iterable[Any], q: Iterable[Any], /) -> float:
    """The distance between two points."""
    length = 0.0
    for a, b in zip(p, q, strict=True):
        length = math.hypot(length, number(a) - number(b))
    return length
