"""Forms of a linear system.

Partial fractions. The terms of a repeated pole come in the order of their powers.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, fresh, number
from library.numpy._steps import inexact, wide
from library.scipy.signal._filters import denominator, leading_zeros, line, short_line


def _grouped(p: Array, tol: float, rtype: str, is_sorted: bool) -> tuple[list[Any], list[int]]:
    """The roots that stand for groups, and their sizes. If sorted, a group is a run."""
    rtype, tol = choice(rtype, "rtype", "max maximum min minimum avg mean"), number(tol)
    groups: list[list[Any]] = []
    for root in short_line(p, "p").tolist():
        if is_sorted:
            near = [each for each in groups[-1:] if abs(each[-1] - root) <= tol]
        else:
            near = [each for each in groups if abs(each[0] - root) <= tol]
        if near:
            near[0].append(root)
        else:
            groups.append([root])

    def chosen(group: list[Any]) -> Any:
        if rtype in ("avg", "mean"):
            return sum(group) / len(group)
        return sorted(group, key=lambda root: (root.real, root.imag))[-rtype.startswith("max")]

    return [chosen(each) for each in groups], [len(each) for each in groups]


def unique_roots(p: Like, tol: float = 0.001, rtype: str = "min") -> Any:
    """The roots that differ by more than tol, and how often each occurs."""
    p = line(p, "p")
    roots, counts = _grouped(p, tol, rtype, False)
    dtype = inexact(p).dtype if rtype in ("avg", "mean") else p.dtype
    return np.array(roots, dtype), np.array(counts)


def _times_linear(series: list[Any], constant: Any, slope: Any) -> list[Any]:
    """Times constant + slope * t, with the powers of t rising, and no more of them."""
    return [constant * x + slope * y for x, y in zip(series, [0, *series[:-1]], strict=True)]


def _principal_part(b: list[Any], pole: Any, count: int, others: list[Any]) -> list[Any]:
    """Of b over the monic polynomial with `count` times that pole and the others."""
    series = [0.0] * count
    for coefficient in b:
        series = _times_linear(series, pole, 1)
        series[0] += coefficient
    for other in others:
        for i in range(count):
            series[i] = (series[i] - (series[i - 1] if i else 0)) / (pole - other)
    return series[::-1]


def _expanded(b: Array, a: Array, tol: float, rtype: str, is_digital: bool) -> Any:
    """If digital, they are polynomials in 1 / z."""
    found = np.roots(short_line(a[::-1] if is_digital else a, "a"))
    roots, counts = _grouped(found, tol, rtype, False)
    groups = sorted(zip(roots, counts, strict=True), key=lambda group: abs(group[0]))
    b = b[leading_zeros(b == 0) :]
    direct, rest = np.polydiv(b, a) if b.size >= a.size else (np.zeros(0), b)
    numerator = (rest / a[0]).tolist()
    places = [(1 / root if is_digital else root, count) for root, count in groups]
    residues = []
    for i, (pole, count) in enumerate(places):
        others = [each for each, times in places[:i] + places[i + 1 :] for _ in range(times)]
        terms = _principal_part(numerator, pole, count, others)
        residues += [x / (-pole) ** (j + 1) if is_digital else x for j, x in enumerate(terms)]
    poles = [root for root, count in groups for _ in range(count)]
    return np.array(residues), np.array(poles, found.dtype), direct


def residue(b: Like, a: Like, tol: float = 0.001, rtype: str = "avg") -> Any:
    """The residues, poles and direct polynomial of b(s) / a(s)."""
    return _expanded(wide(line(b, "b")), wide(denominator(a)), tol, rtype, False)


def residuez(b: Like, a: Like, tol: float = 0.001, rtype: str = "avg") -> Any:
    """The same for polynomials in 1 / z, with the terms r / (1 - p / z)."""
    a = wide(denominator(line(a, "a")[::-1]))
    if a[-1] == 0:
        raise ValueError("a[0] must not be 0")
    r, p, direct = _expanded(wide(line(b, "b"))[::-1], a, tol, rtype, True)
    return r, p, fresh(direct[::-1])


def _combined(r: Like, p: Like, k: Array, tol: float, rtype: str, is_digital: bool) -> Any:
    """With the highest power of s, or of 1 / z, first."""
    r, p = line(r, "r"), line(p, "p")
    if r.size != p.size:
        raise ValueError(f"r and p must have one length, not {r.size} and {p.size}")
    roots, counts = _grouped(p, tol, rtype, True)
    poles = [root for root, count in zip(roots, counts, strict=True) for _ in range(count)]

    def product(factors: list[Any]) -> Array:
        series = [1] + [0] * len(factors)
        for root in factors:
            series = _times_linear(series, 1, -root)
        return np.array(series[::-1] if is_digital else series)

    a, k = product(poles), k[leading_zeros(k == 0) :]
    b, start = np.convolve(k, a) if k.size else np.zeros(1, int), 0
    for count in counts:
        for end in range(start + 1, start + count + 1):
            b = np.polyadd(b, r[end - 1] * product(poles[:start] + poles[end:]))
        start += count
    return b, a


def invres(r: Like, p: Like, k: Like, tol: float = 0.001, rtype: str = "avg") -> Any:
    """The b and a for which residue gives these."""
    return _combined(r, p, line(k, "k"), tol, rtype, False)


def invresz(r: Like, p: Like, k: Like, tol: float = 0.001, rtype: str = "avg") -> Any:
    """The b and a for which residuez gives these."""
    b, a = _combined(r, p, line(k, "k")[::-1], tol, rtype, True)
    return fresh(b[::-1]), fresh(a[::-1])
