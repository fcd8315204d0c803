"""Exponents and bits of numbers."""

from typing import Any

import numpy as np

from library.core import Array, Like, choice, fresh, integer, real_array, require_cast, row
from library.numpy._steps import is_inexact, wide, with_axis, zero_padded


def _floats(value: Like) -> Array:
    """In the smallest floating dtype that holds them."""
    x = real_array(value)
    return np.asarray(x, np.result_type(x, np.float16))


def _deliver(
    results: tuple[Any, ...], given: tuple[Any, ...], out: Any, where: Like, casting: Any
) -> Any:
    """As a ufunc gives its results. They are all worked out before any is written."""
    if out is not None and any([each is not None for each in given]):
        raise TypeError("out is given both by position and by name")
    if out is not None and not isinstance(out, tuple):
        raise TypeError("out must be a tuple of arrays")
    if where is True and casting == "same_kind" and out is None and given[0] is None is given[-1]:
        return results
    targets = zip(results, given if out is None else out, strict=True)
    return tuple([np.positive(a, target, where=where, casting=casting) for a, target in targets])


def divmod(
    x1: Like,
    x2: Like,
    out1: Array | None = None,
    out2: Array | None = None,
    /,
    *,
    out: Any = None,
    where: Like = True,
    casting: str = "same_kind",
    dtype: Any = None,
) -> Any:
    """The pair x1 // x2, x1 % x2."""
    options: Any = {"dtype": dtype, "casting": casting}
    pair = np.floor_divide(x1, x2, **options), np.remainder(x1, x2, **options)
    return _deliver(pair, (out1, out2), out, where, casting)


def modf(
    x: Like,
    out1: Array | None = None,
    out2: Array | None = None,
    /,
    *,
    out: Any = None,
    where: Like = True,
    casting: str = "same_kind",
) -> Any:
    """The pair of the fractional and the whole part."""
    x = _floats(x)
    whole = np.trunc(x)
    fraction = np.copysign(np.where(np.isinf(x), 0, x - whole), x)
    return _deliver((fraction, whole), (out1, out2), out, where, casting)


def frexp(
    x: Like,
    out1: Array | None = None,
    out2: Array | None = None,
    /,
    *,
    out: Any = None,
    where: Like = True,
    casting: str = "same_kind",
) -> Any:
    """The mantissas, from 0.5 up to 1, and the exponents of two."""
    given = _floats(x)
    x = wide(given)
    # The nearest power of two is the exponent or one short of it, however log2 rounds.
    nearest = np.rint(np.log2(np.abs(x)))
    is_ordinary = np.isfinite(nearest)
    exponent = np.where(is_ordinary, nearest, 0).astype(np.int32)
    exponent = exponent + (is_ordinary & (np.ldexp(np.abs(x), -exponent) >= 1))
    pair = np.ldexp(x, -exponent).astype(given.dtype), exponent
    return _deliver(pair, (out1, out2), out, where, casting)


def spacing(x: Like, /, out: Any = None, *, where: Like = True, casting: Any = "same_kind") -> Any:
    """The distance to the next float."""
    x = _floats(x)
    towards: Any = x.dtype.type(np.inf)
    # NumPy steps away from zero, but in float16 always up.
    if x.dtype != np.float16:
        towards = np.where(x < 0, -towards, towards)
    return np.subtract(
        np.where(np.isinf(x), np.nan, np.nextafter(x, towards)),
        x,
        out,
        where=where,
        casting=casting,
    )


def base_repr(number: int, base: int = 2, padding: int = 0) -> str:
    """An integer's digits in a base from 2 to 36, after so many zeros."""
    value, base = integer(number), integer(base)
    if not 2 <= base <= 36:
        raise ValueError(f"base must be from 2 to 36, not {base}")
    rest, text = abs(value), ""
    while rest:
        rest, text = rest // base, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[rest % base] + text
    return ("-" * (value < 0) + "0" * integer(padding) + text) or "0"


def binary_repr(num: int, width: int | None = None) -> str:
    """An integer's bits. With a width, a negative one is in two's complement."""
    value = integer(num)
    if width is None:
        return base_repr(value)
    text = base_repr(value if value >= 0 else value + (1 << (~value).bit_length() + 1))
    if value and integer(width) < len(text):
        raise ValueError(f"{value} needs a width of {len(text)}, not {width}")
    return text.rjust(width, "1" if value < 0 else "0")


def _shifts(bitorder: str) -> Any:
    places = np.arange(8, dtype=np.uint8)
    return 7 - places if choice(bitorder, "bitorder", "big little") == "big" else places


def packbits(a: Like, /, axis: int | None = None, bitorder: str = "big") -> Any:
    """Eight truth values in each uint8."""
    a, axis = with_axis(a, axis)
    if is_inexact(a.dtype):
        raise TypeError(f"integers or bools are needed, not {a.dtype}")
    bits = zero_padded(np.moveaxis(a != 0, axis, -1).astype(np.uint8), -1, 0, -a.shape[axis] % 8)
    grouped = bits.reshape((*bits.shape[:-1], bits.shape[-1] // 8, 8)) << _shifts(bitorder)
    return fresh(np.moveaxis(np.sum(grouped, -1).astype(np.uint8), -1, axis), a, "A")


@row(rule="SAME")
def unpackbits(
    a: Like, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Any:
    """The bits of each uint8."""
    a, axis = with_axis(a, axis)
    require_cast(a.dtype, np.uint8, "no")
    rows, length = np.moveaxis(a, axis, -1), 8 * a.shape[axis]
    count = length if count is None else integer(count)
    if count < -length:
        raise ValueError(f"count={count} drops more than the {length} bits")
    bits = (rows[..., None] >> _shifts(bitorder) & 1).reshape((*rows.shape[:-1], length))
    bits = zero_padded(bits[..., :count], -1, 0, max(count - length, 0))
    return fresh(np.moveaxis(bits, -1, axis), a, "A")
