"""Windows."""

import math
from typing import Any

import numpy as np

from library.core import Array, choice, flag, fresh, integer, number
from library.numpy._steps import squared_size
from library.scipy.signal._filters import own_namespace
from library.scipy.signal.windows._sampling import (
    cosines,
    length_of,
    offsets,
    sampled,
)

_LONGEST_SLEPIAN = 8192
_MOST_LOBES = 4096


def kaiser(M: int, beta: float, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Kaiser's window. A larger beta lowers the side lobes and widens the main one."""
    beta = number(beta)
    return sampled(M, sym, xp, device, lambda k, n: np.kaiser(n, beta))


def kaiser_bessel_derived(
    M: int, beta: float, *, sym: bool = True, xp: None = None, device: None = None
) -> Any:
    """The root of the running sum of Kaiser's window, mirrored, for the modified DCT."""
    if not flag(sym) or (number(M) >= 1 and length_of(M) % 2):
        raise ValueError("this window must be symmetric, and of even length")
    totals = np.cumsum(kaiser(max(int(M), 0) // 2 + 1, beta, xp=xp, device=device))
    half = np.sqrt(totals[:-1] / totals[-1])
    return np.concatenate([half, half[::-1]])


def chebwin(M: int, at: float, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Dolph's window, whose side lobes all lie `at` decibels down."""
    reach = math.acosh(10 ** (abs(number(at)) / 20))

    def formula(k: Array, n: int) -> Any:
        # Its spectrum is Chebyshev's polynomial of degree n - 1, delayed to the middle.
        bins = np.arange(n)
        x = math.cosh(reach / (n - 1)) * np.cos(np.pi * bins / n)
        outer = np.cosh((n - 1) * np.arccosh(np.abs(x))) * np.where(x < 0, (-1) ** (n - 1), 1)
        gains = np.where(np.abs(x) > 1, outer, np.cos((n - 1) * np.arccos(x)))
        window = np.fft.ifft(gains * (1 - 2 * (bins % 2)) * np.exp(1j * np.pi / n * bins)).real
        window = window + window[::-1]
        return window / np.max(window)

    return sampled(M, sym, xp, device, formula)


def taylor(
    M: int,
    nbar: int = 4,
    sll: float = 30,
    norm: bool = True,
    sym: bool = True,
    *,
    xp: None = None,
    device: None = None,
) -> Any:
    """Taylor's window, whose nearest nbar side lobes lie about sll decibels down."""
    nbar, norm = max(integer(nbar), 1), flag(norm)
    if nbar > _MOST_LOBES:
        raise ValueError(f"nbar can be up to {_MOST_LOBES}, not {nbar}")
    level = np.square(np.arccosh(10 ** (number(sll) / 20)) / np.pi)
    j = np.arange(1.0, nbar)
    m = j[:, None]
    # The squares of the spectrum's first zeros, which take the place of a boxcar's.
    zeros = nbar**2 * (level + (j - 0.5) ** 2) / (level + (nbar - 0.5) ** 2)
    factors = (1 - m * m / zeros) / np.where(m == j, 1, 1 - m * m / (j * j))
    weights = np.concatenate([np.ones(1), (2 * (j % 2) - 1) * np.prod(factors, 1)])
    weights = weights / np.sum(weights) if norm else weights
    return sampled(M, sym, xp, device, lambda k, n: cosines(k / n, weights))


def _slepians(n: int, band: float, count: int) -> Any:
    """The leading eigenvectors of the tridiagonal matrix that commutes with a band's sinc."""
    if n > _LONGEST_SLEPIAN:
        raise ValueError(f"dpss takes up to {_LONGEST_SLEPIAN} points, not {n}")
    k, i = offsets(n), np.arange(1.0, n)
    matrix = np.diag(k * k * math.cos(2 * np.pi * band)) + np.diag(i * (n - i) / 2, -1)
    rows = np.linalg.eigh(matrix)[1].T[::-1][:count]
    # An even one has a positive sum, and an odd one begins with a positive lobe.
    first = np.argmax(rows * rows > max(1e-7, 1 / n), 1, keepdims=True)
    is_odd = np.arange(count)[:, None] % 2 == 1
    signs = np.where(is_odd, np.take_along_axis(rows, first, 1), np.sum(rows, 1, keepdims=True))
    return np.where(signs < 0, -rows, rows)


def _concentrations(rows: Array, band: float) -> Any:
    n = rows.shape[1]
    lags = np.arange(n)
    products = np.fft.irfft(squared_size(np.fft.rfft(rows, 2 * n)))[:, :n]
    return products @ (np.where(lags == 0, 2, 4) * band * np.sinc(2 * band * lags))


def dpss(
    M: int,
    NW: float,
    Kmax: int | None = None,
    sym: bool = True,
    norm: Any = None,
    return_ratios: bool = False,
    *,
    xp: None = None,
    device: None = None,
) -> Any:
    """Slepian's sequences, which have the most energy within NW bins of frequency 0."""
    own_namespace(xp, device)
    length, width, count = length_of(M), number(NW), 1 if Kmax is None else integer(Kmax)
    n, wants_ratios = length + (not flag(sym)), flag(return_ratios)
    if norm is None:
        norm = "approximate" if Kmax is None else 2
    norm = choice(str(norm), "norm", "2 approximate subsample")
    if length <= 1:
        ratios = np.ones(() if Kmax is None else 1)
        return (np.ones(length), fresh(ratios)) if wants_ratios else np.ones(length)
    if not 0 < count <= length or not 0 < width < length / 2:
        raise ValueError("Kmax must be from 1 to M, and NW between 0 and M / 2")
    rows = units = _slepians(n, width / n, count)
    if norm != "2":
        rows = rows / np.max(rows)
    if norm == "approximate" and n % 2 == 0:
        rows = rows * (n * n / (n * n + width))
    if norm == "subsample" and n % 2 == 0:
        bins = np.arange(n // 2 + 1)
        middle = np.fft.rfft(rows[0]) * np.exp(1j * np.pi * (1 - 1 / n) * bins)
        rows = rows * (n / np.sum(np.where(bins == 0, 1, 2) * middle.real))
    which = 0 if Kmax is None else slice(None)
    result = fresh(rows[which, :length])
    return (result, fresh(_concentrations(units, width / n)[which])) if wants_ratios else result
