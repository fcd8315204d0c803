"""Design of recursive filters.

Each substitutes a ratio of polynomials for the s of an analog low-pass filter.
"""

from typing import Any

import numpy as np

from library.core import Array, Like, fresh, number
from library.numpy._steps import inexact, wide, zero_padded
from library.scipy.signal._filters import (
    denominator,
    filled_line,
    gain,
    leading_zeros,
    line,
    rate,
    short_line,
)
from library.scipy.signal.forms import normalize


def _substituted(b: Like, a: Like, top: list[float], bottom: list[float]) -> Any:
    """With top / bottom for s. They have as many coefficients as each other."""
    b, a = inexact(short_line(b, "b")), inexact(short_line(a, "a"))
    count = max(a.size, b.size)

    def expanded(p: Array) -> Array:
        coefficients = zero_padded(wide(p), 0, count - p.size, 0)
        total, power = coefficients[:1], np.ones(1)
        for each in coefficients[1:]:
            power = np.convolve(power, bottom)
            total = np.convolve(total, top) + each * power
        # These are 0 whatever the coefficients.
        return total[(count - p.size) * (bottom[0] == 0) :]

    new_b, new_a = normalize(expanded(b), expanded(a))
    return new_b.astype(np.result_type(b, a)), new_a.astype(a.dtype)


def lp2lp(b: Like, a: Like, wo: float = 1.0) -> Any:
    """An analog low-pass filter with its cutoff moved from 1 to wo."""
    return _substituted(wide(np.asarray(b)), wide(np.asarray(a)), [1, 0], [0, number(wo)])


def lp2hp(b: Like, a: Like, wo: float = 1.0) -> Any:
    """The high-pass filter with the cutoff wo, from a low-pass one."""
    return _substituted(b, a, [0, number(wo)], [1, 0])


def lp2bp(b: Like, a: Like, wo: float = 1.0, bw: float = 1.0) -> Any:
    """The band-pass filter with the centre wo and the width bw."""
    return _substituted(b, a, [1, 0, number(wo) ** 2], [0, number(bw), 0])


def lp2bs(b: Like, a: Like, wo: float = 1.0, bw: float = 1.0) -> Any:
    """The band-stop filter with the centre wo and the width bw."""
    return _substituted(b, a, [0, number(bw), 0], [1, 0, number(wo) ** 2])


def bilinear(b: Like, a: Like, fs: float = 1.0) -> Any:
    """The digital filter for an analog one, by Tustin's transform."""
    twice, b = 2 * rate(fs), wide(filled_line(b, "b"))
    b = b[leading_zeros(b[:-1] == 0) :]
    return _substituted(b, wide(denominator(a)), [twice, -twice], [1, 1])


def _read(z: Like, p: Like, k: Any) -> tuple[Array, Array, Any, int]:
    """And the number of zeros at infinity."""
    z, p = inexact(line(z, "z")), inexact(line(p, "p"))
    if z.size > p.size:
        raise ValueError("a filter must have at least as many poles as zeros")
    return z, p, gain(k), p.size - z.size


def _gain_at(s: float, z: Array, p: Array, k: Any) -> Any:
    # As a product of ratios it overflows only if the result does.
    return k * np.real(np.prod((s - z) / (s - p[: z.size])) * np.prod(1 / (s - p[z.size :])))


def _split(roots: Array, centre: float) -> Array:
    """The s for which (s + centre**2 / s) / 2 is one of the roots."""
    roots = roots.astype(np.complex128)
    offsets = np.sqrt(roots * roots - centre * centre)
    return np.concatenate([roots + offsets, roots - offsets])


def lp2lp_zpk(z: Like, p: Like, k: Any, wo: float = 1.0) -> Any:
    """As lp2lp, for zeros, poles and a gain."""
    (z, p, k, degree), wo = _read(z, p, k), number(wo)
    return z * wo, p * wo, k * wo**degree


def lp2hp_zpk(z: Like, p: Like, k: Any, wo: float = 1.0) -> Any:
    """As lp2hp, for zeros, poles and a gain."""
    (z, p, k, degree), wo = _read(z, p, k), number(wo)
    return np.concatenate([wo / z, np.zeros(degree)]), wo / p, _gain_at(0, z, p, k)


def lp2bp_zpk(z: Like, p: Like, k: Any, wo: float = 1.0, bw: float = 1.0) -> Any:
    """As lp2bp, for zeros, poles and a gain."""
    (z, p, k, degree), wo, bw = _read(z, p, k), number(wo), number(bw)
    zeros = zero_padded(_split(z * bw / 2, wo), 0, 0, degree)
    return fresh(zeros), _split(p * bw / 2, wo), k * bw**degree


def lp2bs_zpk(z: Like, p: Like, k: Any, wo: float = 1.0, bw: float = 1.0) -> Any:
    """As lp2bs, for zeros, poles and a gain."""
    (z, p, k, degree), wo, bw = _read(z, p, k), number(wo), number(bw)
    zeros = [_split(bw / 2 / z, wo), np.full(degree, 1j * wo), np.full(degree, -1j * wo)]
    return np.concatenate(zeros), _split(bw / 2 / p, wo), _gain_at(0, z, p, k)


def bilinear_zpk(z: Like, p: Like, k: Any, fs: float) -> Any:
    """As bilinear, for zeros, poles and a gain."""
    (z, p, k, degree), twice = _read(z, p, k), 2 * rate(fs)
    zeros = np.concatenate([(twice + z) / (twice - z), np.full(degree, -1.0)])
    return zeros, (twice + p) / (twice - p), _gain_at(twice, z, p, k)
