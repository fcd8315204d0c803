"""Windows."""

from typing import Any

import numpy as np

from library.core import Array, Like, number
from library.numpy._steps import vector
from library.scipy.signal.windows._sampling import cosines, sampled


def _cosine_sum(M: int, weights: Like, sym: bool, xp: None, device: None) -> Any:
    weights = vector(weights, "a", np.float64)
    return sampled(M, sym, xp, device, lambda k, n: cosines(k / (n - 1), weights))


def general_cosine(M: int, a: Like, sym: bool = True) -> Any:
    """A weighted sum of cosines that all peak in the middle."""
    return _cosine_sum(M, a, sym, None, None)


def general_hamming(
    M: int, alpha: float, sym: bool = True, *, xp: None = None, device: None = None
) -> Any:
    """A constant alpha, and a cosine of height 1 - alpha."""
    return _cosine_sum(M, [number(alpha), 1 - number(alpha)], sym, xp, device)


def hann(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Hann's window, a raised cosine."""
    return _cosine_sum(M, [0.5, 0.5], sym, xp, device)


def hamming(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Hamming's window."""
    return _cosine_sum(M, [0.54, 0.46], sym, xp, device)


def blackman(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Blackman's window."""
    return _cosine_sum(M, [0.42, 0.5, 0.08], sym, xp, device)


def blackmanharris(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Harris's window of four terms."""
    return _cosine_sum(M, [0.35875, 0.48829, 0.14128, 0.01168], sym, xp, device)


def nuttall(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Nuttall's window of four terms."""
    return _cosine_sum(M, [0.3635819, 0.4891775, 0.1365995, 0.0106411], sym, xp, device)


def flattop(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """The window with a flat main lobe, for measuring amplitudes."""
    weights = [0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368]
    return _cosine_sum(M, weights, sym, xp, device)


def boxcar(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Ones."""
    return sampled(M, sym, xp, device, lambda k, n: np.ones(n))


def triang(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """A triangle whose ends are above 0."""
    return sampled(M, sym, xp, device, lambda k, n: 1 - np.abs(k) / ((n + 1) // 2))


def bartlett(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """A triangle whose ends are 0."""
    return sampled(M, sym, xp, device, lambda k, n: 1 - np.abs(2 * k / (n - 1)))


def cosine(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Half a period of a cosine."""
    return sampled(M, sym, xp, device, lambda k, n: np.cos(np.pi * k / n))


def barthann(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """A blend of Bartlett's window and Hann's."""

    def formula(k: Array, n: int) -> Any:
        x = np.abs(k) / (n - 1)
        return 0.62 - 0.48 * x + 0.38 * np.cos(2 * np.pi * x)

    return sampled(M, sym, xp, device, formula)


def parzen(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Parzen's window, a cubic B-spline."""

    def formula(k: Array, n: int) -> Any:
        x = np.abs(k) / (n / 2)
        return np.where(x <= 0.5, 1 - 6 * x * x * (1 - x), 2 * (1 - x) ** 3)

    return sampled(M, sym, xp, device, formula)


def bohman(M: int, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """Bohman's window, half a cosine's period convolved with itself."""

    def formula(k: Array, n: int) -> Any:
        x = np.abs(2 * k / (n - 1))
        return np.where(x < 1, (1 - x) * np.cos(np.pi * x) + np.sin(np.pi * x) / np.pi, 0)

    return sampled(M, sym, xp, device, formula)


def tukey(
    M: int, alpha: float = 0.5, sym: bool = True, *, xp: None = None, device: None = None
) -> Any:
    """Flat in the middle, with the share alpha of its length tapered by a cosine."""
    share = min(number(alpha), 1.0)

    def formula(k: Array, n: int) -> Any:
        tapered = np.maximum(np.abs(2 * k / (n - 1)) - 1 + share, 0)
        return np.ones(n) if share <= 0 else 0.5 + 0.5 * np.cos(np.pi * (tapered / share))

    return sampled(M, sym, xp, device, formula)


def lanczos(M: int, *, sym: bool = True, xp: None = None, device: None = None) -> Any:
    """The main lobe of sinc."""
    return sampled(M, sym, xp, device, lambda k, n: np.sinc(2 * k / (n - 1)))


def gaussian(M: int, std: float, sym: bool = True, *, xp: None = None, device: None = None) -> Any:
    """A bell curve, with its deviation in samples."""
    return general_gaussian(M, 1, std, sym, xp=xp, device=device)


def general_gaussian(
    M: int, p: float, sig: float, sym: bool = True, *, xp: None = None, device: None = None
) -> Any:
    """exp(-abs(k / sig) ** (2 * p) / 2), at k samples from the middle."""
    p, sig = number(p), number(sig)
    return sampled(M, sym, xp, device, lambda k, n: np.exp(-0.5 * np.abs(k / sig) ** (2 * p)))


def exponential(
    M: int,
    center: float | None = None,
    tau: float = 1.0,
    sym: bool = True,
    *,
    xp: None = None,
    device: None = None,
) -> Any:
    """It falls by a factor of e for each tau samples from the centre."""
    tau, peak = number(tau), None if center is None else number(center)
    if sym and peak is not None:
        raise ValueError("a symmetric window cannot be given a center")

    def formula(k: Array, n: int) -> Any:
        return np.exp(-np.abs(k if peak is None else k + (n - 1) / 2 - peak) / tau)

    return sampled(M, sym, xp, device, formula)
