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


def frexp(x: Any, /) -> tuple[float, int]:
    """The mantissa, from 0.5 up to 1, and the exponent of two."""
    value = number(x)
    if value == 0 or not math.isfinite(value):
        return value, 0
    # The logarithm may round up to a whole number.
    exponent = math.floor(math.log2(abs(value))) + 1
    mantissa = math.ldexp(value, -exponent)
    return (mantissa, exponent) if abs(mantissa) >= 0.5 else (mantissa * 2, exponent - 1)


def ulp(x: Any, /) -> float:
    """The value of a float's last bit."""
    size = abs(number(x))
    if not math.isfinite(size):
        return size
    return max(math.ldexp(1.0, frexp(size)[1] - 53), 5e-324) if size else 5e-324


def fsum(seq: Iterable[Any], /) -> float:
    """The exact sum of floats, rounded once."""
    parts: list[float] = []  # that do not overlap, from the smallest up, and add up exactly
    special = []
    for item in seq:
        x = number(item)
        if not math.isfinite(x):
            special.append(x)
            continue
        errors = []
        for part in parts:
            x, error = _add_exactly(x, part)
            errors += [error] * (error != 0)
        if not math.isfinite(x):
            raise OverflowError("a partial sum is too large for a float")
        parts = [*errors, x]
    if math.inf in special and -math.inf in special:
        raise ValueError("the infinities cancel")
    return sum(special) if special else _round_parts(parts)


def _add_exactly(a: float, b: float) -> tuple[float, float]:
    """The rounded sum, and what it lacks."""
    total = a + b
    return total, (b - (total - a) if abs(a) >= abs(b) else a - (total - b))


def _round_parts(parts: list[float]) -> float:
    total, error = 0.0, 0.0
    while parts and error == 0:
        total, error = _add_exactly(total, parts.pop())
    # An error of half a last bit is a tie, which the smaller parts break.
    is_pushed = bool(parts) and (error < 0) == (parts[-1] < 0)
    return total + 2 * error if is_pushed and (total + 2 * error) - total == 2 * error else total
