"""Jacobi's elliptic functions by Landen's transformation, for the design of Cauer filters.

A modulus comes with its complement, since either may be too close to 1 to give the other.
"""

import math
from typing import Any

import numpy as np

from library.core import Array

Modulus = tuple[float, float]


def modulus(k: float) -> Modulus:
    return k, math.sqrt((1 - k) * (1 + k))


def _descent(pair: Modulus) -> list[float]:
    """Ever smaller moduli, down to one for which sn is the sine."""
    (k, complement), moduli = pair, [pair[0]]
    while k > 1e-30 and len(moduli) < 20:
        k, complement = (k / (1 + complement)) ** 2, 2 * math.sqrt(complement) / (1 + complement)
        moduli.append(k)
    return moduli


def period_ratio(pair: Modulus) -> float:
    """K' / K."""
    own, other = [math.prod([1 + k for k in _descent(each)[1:]]) for each in (pair, pair[::-1])]
    return other / own


def with_period_ratio(ratio: float) -> Modulus:
    nome = math.exp(-math.pi * max(ratio, 1 / ratio))
    factors = [(1 + nome ** (2 * m)) / (1 + nome ** (2 * m - 1)) for m in range(1, 9)]
    small, large = modulus(4 * math.sqrt(nome) * math.prod(factors) ** 4)
    return (small, large) if ratio >= 1 else (large, small)


def sn(quarters: Array, pair: Modulus) -> Any:
    """Its argument is in units of K."""
    w = np.sin(quarters * (math.pi / 2))
    for k in _descent(pair)[:0:-1]:
        w = (1 + k) * w / (1 + k * w * w)
    return w


def imaginary_arcsn(t: float, pair: Modulus) -> float:
    """The v for which sn(v j) is t j."""
    moduli = _descent(pair)
    for k, smaller in zip(moduli, moduli[1:], strict=False):
        t = 2 * t / ((1 + smaller) * (1 + math.hypot(1, k * t)))
    return math.asinh(t) * 2 / math.pi
