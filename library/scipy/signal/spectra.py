"""Spectra."""

import math
from typing import Any

import numpy as np

from library.core import (
    Array,
    Like,
    axis_of,
    check,
    choice,
    compute,
    cut,
    flag,
    fresh,
    integer,
    join,
    real_array,
)
from library.numpy._steps import squared_size, vector, wide, zero_padded
from library.scipy.signal._segments import Segments, taper_of

# The most samples of segments, or phases of sinusoids, that are worked on at once.
_CHUNK = 2**24


def _products(plan: Segments, x: Array, y: Array | None) -> Any:
    first = plan.spectra(x)
    return squared_size(first) if y is None else first.conj() * plan.spectra(y)


def _median(products: Array) -> Any:
    """Corrected by the median that so many powers of noise have on average, for a mean of 1."""
    if products.dtype.kind == "c":
        return join(_median(products.real), _median(products.imag))
    k = np.arange(1, (products.shape[-2] - 1) // 2 * 2 + 2)
    return np.median(products, -2) / np.sum((2 * (k % 2) - 1) / k).astype(products.dtype)


def _mean(plan: Segments, x: Array, y: Array | None, lines: int) -> Any:
    count, step = x.shape[-2], max(_CHUNK // (lines * plan.points), 1)
    total: Any = 0
    for start in range(0, count, step):
        part = (..., slice(start, start + step), slice(None))
        products = _products(plan, x[part], None if y is None else y[part])
        total = total + np.sum(wide(products), -2)
        if start + step < count:
            compute(total)  # or every chunk would be transformed before any is added
    return (total / count).astype(products.dtype)


def _averaged(
    given: list[Like], axis: int, window: Any, nperseg: Any, average: str, *settings: Any
) -> Any:
    """The power spectrum of one signal, or the cross spectrum of two."""
    (fs, *rest), average = settings, choice(average, "average", "mean median")
    arrays = [np.asarray(each) for each in given]
    signals = [np.moveaxis(each, axis_of(axis, each.ndim), -1) for each in arrays]
    outer = np.broadcast_shapes(*[each.shape[:-1] for each in signals])
    lengths = [each.shape[-1] for each in signals]
    if 0 in outer or 0 in lengths:
        nothing = np.moveaxis(np.zeros((*outer, min(lengths))), -1, axis)
        return fresh((nothing, nothing))
    plan = Segments(signals, fs, taper_of(window, nperseg, max(lengths)), *rest)
    x, *others = [plan.of(zero_padded(s, -1, 0, max(lengths) - s.shape[-1])) for s in signals]
    y = others[0] if others else None
    if average == "median":
        result = _median(_products(plan, x, y))
    else:
        result = _mean(plan, x, y, math.prod(outer))
    return plan.frequencies(), fresh(np.moveaxis(plan.folded(result), -1, axis))


def welch(
    x: Like,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> Any:
    """The frequencies, and the power at each, averaged over segments that overlap."""
    settings = fs, noverlap, nfft, detrend, return_onesided, scaling
    return _averaged([x], axis, window, nperseg, average, *settings)


def csd(
    x: Like,
    y: Like,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    average: str = "mean",
) -> Any:
    """The same for the conjugate of x's spectrum times y's. The shorter is padded with zeros."""
    settings = fs, noverlap, nfft, detrend, return_onesided, scaling
    return _averaged([x, y], axis, window, nperseg, average, *settings)


def coherence(
    x: Like,
    y: Like,
    fs: float = 1.0,
    window: Any = "hann_periodic",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = "constant",
    axis: int = -1,
) -> Any:
    """The frequencies, and at each the share of one signal's power that the other explains."""
    settings = fs, window, nperseg, noverlap, nfft, detrend, True, "density", axis
    frequencies, of_x = welch(x, *settings)
    return frequencies, squared_size(csd(x, y, *settings)[1]) / of_x / welch(y, *settings)[1]


def periodogram(
    x: Like,
    fs: float = 1.0,
    window: Any = "boxcar",
    nfft: int | None = None,
    detrend: Any = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
) -> Any:
    """The frequencies, and the power of the whole signal at each."""
    x = np.asarray(x)
    x = x if nfft is None else cut(x, axis_of(axis, x.ndim), 0, integer(nfft))
    window, length = "boxcar" if window is None else window, x.shape[axis_of(axis, x.ndim)]
    return welch(x, fs, window, length, 0, nfft, detrend, return_onesided, scaling, axis)


def lombscargle(
    x: Like,
    y: Like,
    freqs: Like,
    *,
    precenter: bool = False,
    normalize: Any = False,
    weights: Like = None,
    floating_mean: bool = False,
) -> Any:
    """The power of the sinusoid that fits samples at uneven times best, at angular frequencies."""
    times, values, rates = [
        vector(real_array(a), "x, y and freqs", np.float64) for a in (x, y, freqs)
    ]
    shares = np.ones(values.size) if weights is None else real_array(weights, np.float64)
    if not times.shape == values.shape == shares.shape or times.size == 0 or rates.size == 0:
        raise ValueError("x, y and weights must be equally long, and they and freqs not empty")
    if isinstance(normalize, bool):
        normalize = "normalize" if normalize else "power"
    normalize = choice(str(normalize), "normalize", "power normalize amplitude")
    shares, floats = shares / np.sum(np.abs(shares)), flag(floating_mean)
    check(shares >= 0, ValueError("the weights must not be negative, nor all 0"))
    values = values - np.mean(values) if flag(precenter) else values
    values = values - np.sum(shares * values) if floats else values
    step, parts = max(_CHUNK // times.size, 1), []
    for start in range(0, rates.size, step):
        chunk = rates[start : start + step, None]
        parts.append(_fitted(chunk * times, values, shares, floats)[normalize == "amplitude"])
        if start + step < rates.size:
            compute(parts[-1])
    units = {"power": 2 / times.size, "normalize": np.sum(shares * values * values)}
    result = np.concatenate(parts) / units.get(normalize, 1)
    return result.reshape(()) if result.size == 1 else result


def _fitted(phases: Array, values: Array, shares: Array, floats: bool) -> tuple[Any, Any]:
    """The mean square of each row's sinusoid, and its complex amplitude."""

    def moments(cosines: Array, sines: Array) -> tuple[Any, Any, Any]:
        cc, cs = np.sum(shares * cosines * cosines, 1), np.sum(shares * cosines * sines, 1)
        c, s = (np.sum(shares * cosines, 1), np.sum(shares * sines, 1)) if floats else (0, 0)
        return cc - c * c, 1 - cc - s * s, cs - c * s

    # Turned by this angle, the cosine and the sine are orthogonal over the samples.
    cc, ss, cs = moments(np.cos(phases), np.sin(phases))
    angle = np.arctan2(2 * cs, cc - ss) / 2
    cosines, sines = np.cos(phases - angle[:, None]), np.sin(phases - angle[:, None])
    cc, ss, _ = moments(cosines, sines)
    yc, ys = np.sum(shares * values * cosines, 1), np.sum(shares * values * sines, 1)
    a, b = yc / np.maximum(cc, 2.0**-53), ys / np.maximum(ss, 2.0**-53)
    return a * yc + b * ys, join(a, b) * np.exp(1j * angle)


def vectorstrength(events: Like, period: Like) -> Any:
    """The length and the angle of the mean of the events' phases in each period."""
    times, periods = real_array(events), real_array(period)
    if times.ndim > 1 or periods.ndim > 1:
        raise ValueError("events and period can have one axis at most")
    check(~(periods <= 0), ValueError("a period must be positive"))
    mean = np.mean(np.exp(2j * np.pi / periods[..., None] * times.reshape(-1)), -1)
    return np.abs(mean), np.angle(mean)
