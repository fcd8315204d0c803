# Written by tests/stubs.py from the server's table.
from typing import Any

from .._array import ndarray

class _Methods:
    @property
    def identity(self) -> Any:
        """What reducing no elements gives, or None."""

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        """Joins the elements along axes, as in maximum.reduce(x)."""

    def accumulate(self, array: Any, axis: Any = 0, dtype: Any = None, out: Any = None) -> Any:
        """The running results along an axis."""

    def reduceat(
        self, array: Any, indices: Any, axis: Any = 0, dtype: Any = None, out: Any = None
    ) -> Any:
        """Joins the elements from each index up to the next, and from the last to the end.
        Where the next index is no greater, the result is the one element."""

    def outer(self, A: Any, B: Any, /, **kwargs: Any) -> Any:
        """The function of every pair of elements. It takes the function's keywords."""

    def at(self, a: Any, indices: Any, b: Any = None, /) -> Any:
        """Applies the function in place at the indices, as often as each occurs."""
    nin: int
    nout: int
    nargs: int

def copy(a: Any, order: Any = "K", subok: Any = False) -> ndarray:
    """An array with the same values."""

def zeros(shape: Any, dtype: Any = ..., order: Any = "C", *, device: Any = None) -> ndarray:
    """An array of zeros."""

def ones(shape: Any, dtype: Any = ..., order: Any = "C", *, device: Any = None) -> ndarray:
    """An array of ones."""

def empty(shape: Any, dtype: Any = ..., order: Any = "C", *, device: Any = None) -> ndarray:
    """An array whose values do not matter; they are zeros."""

def full(
    shape: Any, fill_value: Any, dtype: Any = None, order: Any = "C", *, device: Any = None
) -> ndarray:
    """An array of one value."""

def zeros_like(
    a: Any,
    dtype: Any = None,
    order: Any = "K",
    subok: Any = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    """Zeros with the shape and dtype of a."""

def ones_like(
    a: Any,
    dtype: Any = None,
    order: Any = "K",
    subok: Any = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    """Ones with the shape and dtype of a."""

def empty_like(
    a: Any,
    dtype: Any = None,
    order: Any = "K",
    subok: Any = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    """As empty, with the shape and dtype of a."""

def full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: Any = "K",
    subok: Any = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> ndarray:
    """One value with the shape and dtype of a."""

def eye(
    N: Any, M: Any = None, k: Any = 0, dtype: Any = ..., order: Any = "C", *, device: Any = None
) -> ndarray:
    """A matrix with ones on its k-th diagonal."""

def arange(
    start: Any = 0, stop: Any = None, step: Any = 1, dtype: Any = None, *, device: Any = None
) -> ndarray:
    """Values from start up to stop, by a step; a single bound is stop."""

def sobol(n: Any, d: Any = 1, *, dtype: Any = float, seed: Any = None, offset: Any = 0) -> Any:
    """n points of Sobol's sequence in d dimensions; a seed shifts their digits at random."""

class _add(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 + x2."""

add: _add

class _subtract(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 - x2."""

subtract: _subtract

class _multiply(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 * x2."""

multiply: _multiply

class _divide(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 / x2."""

divide: _divide

class _true_divide(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 / x2."""

true_divide: _true_divide

class _floor_divide(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 // x2, rounded towards minus infinity."""

floor_divide: _floor_divide

class _remainder(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 % x2, with the sign of x2."""

remainder: _remainder

class _mod(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 % x2, with the sign of x2."""

mod: _mod

class _fmod(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The remainder with the sign of x1."""

fmod: _fmod

class _power(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 ** x2."""

power: _power

class _pow(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 ** x2."""

pow: _pow

class _float_power(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 ** x2 in double precision."""

float_power: _float_power

class _negative(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """-x."""

negative: _negative

class _positive(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """+x."""

positive: _positive

class _absolute(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The magnitude; real for a complex number."""

absolute: _absolute

class _abs(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The magnitude; real for a complex number."""

abs: _abs

class _fabs(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The magnitude as a float."""

fabs: _fabs

class _sign(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """-1, 0 or 1; x / abs(x) for a complex number."""

sign: _sign

class _square(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x * x."""

square: _square

class _reciprocal(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """1 / x in the dtype of x."""

reciprocal: _reciprocal

class _maximum(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The larger of each pair; NaN wins."""

maximum: _maximum

class _minimum(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The smaller of each pair; NaN wins."""

minimum: _minimum

class _fmax(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The larger of each pair; NaN loses."""

fmax: _fmax

class _fmin(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The smaller of each pair; NaN loses."""

fmin: _fmin

class _gcd(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The greatest common divisor."""

gcd: _gcd

class _lcm(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The least common multiple."""

lcm: _lcm

class _conjugate(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The complex conjugate."""

conjugate: _conjugate

class _conj(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The complex conjugate."""

conj: _conj

class _bitwise_and(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 & x2."""

bitwise_and: _bitwise_and

class _bitwise_or(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The bits that are set in either."""

bitwise_or: _bitwise_or

class _bitwise_xor(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 ^ x2."""

bitwise_xor: _bitwise_xor

class _invert(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """~x."""

invert: _invert

class _bitwise_not(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """~x."""

bitwise_not: _bitwise_not

class _bitwise_invert(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """~x."""

bitwise_invert: _bitwise_invert

class _left_shift(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 << x2."""

left_shift: _left_shift

class _bitwise_left_shift(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 << x2."""

bitwise_left_shift: _bitwise_left_shift

class _right_shift(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 >> x2."""

right_shift: _right_shift

class _bitwise_right_shift(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 >> x2."""

bitwise_right_shift: _bitwise_right_shift

class _bitwise_count(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The number of ones in abs(x), as uint8."""

bitwise_count: _bitwise_count

class _sqrt(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The square root."""

sqrt: _sqrt

class _cbrt(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The cube root."""

cbrt: _cbrt

class _exp(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """e ** x."""

exp: _exp

class _exp2(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """2 ** x."""

exp2: _exp2

class _expm1(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """exp(x) - 1, accurate near 0."""

expm1: _expm1

class _log(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The natural logarithm."""

log: _log

class _log2(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The logarithm to base 2."""

log2: _log2

class _log10(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The logarithm to base 10."""

log10: _log10

class _log1p(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """log(1 + x), accurate near 0."""

log1p: _log1p

class _logaddexp(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """log(exp(x1) + exp(x2)) without overflow."""

logaddexp: _logaddexp

class _logaddexp2(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """log2(2 ** x1 + 2 ** x2) without overflow."""

logaddexp2: _logaddexp2

class _sin(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The sine."""

sin: _sin

class _cos(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The cosine."""

cos: _cos

class _tan(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The tangent."""

tan: _tan

class _arcsin(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse sine."""

arcsin: _arcsin

class _asin(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse sine."""

asin: _asin

class _arccos(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse cosine."""

arccos: _arccos

class _acos(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse cosine."""

acos: _acos

class _arctan(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse tangent."""

arctan: _arctan

class _atan(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse tangent."""

atan: _atan

class _arctan2(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The angle of the point (x2, x1)."""

arctan2: _arctan2

class _atan2(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The angle of the point (x2, x1)."""

atan2: _atan2

class _hypot(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """sqrt(x1 ** 2 + x2 ** 2) without overflow."""

hypot: _hypot

class _sinh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The hyperbolic sine."""

sinh: _sinh

class _cosh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The hyperbolic cosine."""

cosh: _cosh

class _tanh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The hyperbolic tangent."""

tanh: _tanh

class _arcsinh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse hyperbolic sine."""

arcsinh: _arcsinh

class _asinh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse hyperbolic sine."""

asinh: _asinh

class _arccosh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse hyperbolic cosine."""

arccosh: _arccosh

class _acosh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse hyperbolic cosine."""

acosh: _acosh

class _arctanh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse hyperbolic tangent."""

arctanh: _arctanh

class _atanh(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The inverse hyperbolic tangent."""

atanh: _atanh

class _degrees(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Radians as degrees."""

degrees: _degrees

class _rad2deg(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Radians as degrees."""

rad2deg: _rad2deg

class _radians(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Degrees as radians."""

radians: _radians

class _deg2rad(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Degrees as radians."""

deg2rad: _deg2rad

def angle(z: Any, deg: Any = False) -> ndarray:
    """The angle of a complex number."""

def sinc(x: Any) -> ndarray:
    """sin(pi * x) / (pi * x)."""

class _heaviside(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """0 where x1 < 0, x2 where it is 0, else 1."""

heaviside: _heaviside

class _floor(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Rounds down."""

floor: _floor

class _ceil(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Rounds up."""

ceil: _ceil

class _trunc(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Rounds towards zero."""

trunc: _trunc

class _fix(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Rounds towards zero."""

fix: _fix

class _rint(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Rounds to the nearest whole number, halves to even."""

rint: _rint

def round(a: Any, decimals: Any = 0, out: Any = None) -> ndarray:
    """Rounds to a number of decimals, halves to even."""

def around(a: Any, decimals: Any = 0, out: Any = None) -> ndarray:
    """Rounds to a number of decimals, halves to even."""

class _copysign(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 with the sign of x2."""

copysign: _copysign

class _nextafter(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """The float next to x1 towards x2."""

nextafter: _nextafter

class _ldexp(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 * 2 ** x2 for a whole x2."""

ldexp: _ldexp

class _equal(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 == x2."""

equal: _equal

class _not_equal(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 != x2."""

not_equal: _not_equal

class _less(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 < x2."""

less: _less

class _less_equal(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 <= x2."""

less_equal: _less_equal

class _greater(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 > x2."""

greater: _greater

class _greater_equal(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """x1 >= x2."""

greater_equal: _greater_equal

class _logical_and(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether both are true."""

logical_and: _logical_and

class _logical_or(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether either is true."""

logical_or: _logical_or

class _logical_xor(_Methods):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether just one is true."""

logical_xor: _logical_xor

class _logical_not(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether it is false."""

logical_not: _logical_not

class _isnan(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether it is NaN."""

isnan: _isnan

class _isinf(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether it is infinite."""

isinf: _isinf

class _isfinite(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether it is neither infinite nor NaN."""

isfinite: _isfinite

def isposinf(x: Any, out: Any = None) -> ndarray:
    """Whether it is plus infinity."""

def isneginf(x: Any, out: Any = None) -> ndarray:
    """Whether it is minus infinity."""

class _signbit(_Methods):
    def __call__(
        self,
        x: Any,
        /,
        out: Any = None,
        *,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
        subok: Any = True,
    ) -> ndarray:
        """Whether its sign bit is set."""

signbit: _signbit

def isreal(x: Any) -> ndarray:
    """Whether its imaginary part is 0."""

def iscomplex(x: Any) -> ndarray:
    """Whether its imaginary part is not 0."""

def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    """x where the condition holds, else y; alone, as nonzero."""

def clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
    dtype: Any = None,
    where: Any = True,
    casting: Any = "same_kind",
    order: Any = "K",
) -> ndarray:
    """Bounds the values from below and above."""

def sum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """The sum over axes."""

def prod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """The product over axes."""

def mean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    *,
    where: Any = True,
) -> ndarray:
    """The mean over axes."""

def var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: Any = False,
    *,
    correction: Any = None,
    where: Any = True,
) -> ndarray:
    """The variance over axes, in one pass."""

def std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: Any = False,
    *,
    correction: Any = None,
    where: Any = True,
) -> ndarray:
    """The standard deviation over axes, in one pass."""

def min(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """The smallest over axes; NaN wins."""

def amin(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """The smallest over axes; NaN wins."""

def max(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """The largest over axes; NaN wins."""

def amax(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """The largest over axes; NaN wins."""

def argmin(a: Any, axis: Any = None, out: Any = None, keepdims: Any = False) -> Any:
    """The index of the first smallest; over several axes, counted through them in order."""

def argmax(a: Any, axis: Any = None, out: Any = None, keepdims: Any = False) -> Any:
    """The index of the first largest; over several axes, counted through them in order."""

def any(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
) -> Any:
    """Whether any is true."""

def all(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
) -> Any:
    """Whether all are true."""

def cumsum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> ndarray:
    """The running sums along an axis."""

def cumprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> ndarray:
    """The running products along an axis."""

def sort(
    a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None, descending: Any = False
) -> ndarray:
    """The elements in order along an axis."""

def argsort(
    a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None, descending: Any = False
) -> ndarray:
    """The indices that sort it; equal elements keep their order."""

def searchsorted(a: Any, v: Any, side: Any = "left", sorter: Any = None) -> Any:
    """Where values would go in a sorted array."""

def reshape(a: Any, /, shape: Any, order: Any = "C", *, copy: Any = None) -> ndarray:
    """The same elements in another shape; one extent may be -1."""

def ravel(a: Any, order: Any = "C") -> ndarray:
    """The elements along one axis."""

def squeeze(a: Any, axis: Any = None) -> ndarray:
    """Removes axes of extent 1."""

def expand_dims(a: Any, axis: Any = 0) -> ndarray:
    """Inserts axes of extent 1."""

def broadcast_to(array: Any, shape: Any, subok: Any = False) -> Any:
    """The array repeated to fill a shape."""

def transpose(a: Any, axes: Any = None) -> ndarray:
    """The axes in the given order, or reversed."""

def permute_dims(a: Any, axes: Any = None) -> ndarray:
    """The axes in the given order, or reversed."""

def matrix_transpose(x: Any, /) -> ndarray:
    """The last two axes swapped."""

def swapaxes(a: Any, axis1: Any, axis2: Any) -> ndarray:
    """Two axes swapped."""

def flip(m: Any, axis: Any = None) -> ndarray:
    """The elements reversed along axes."""

def diagonal(a: Any, offset: Any = 0, axis1: Any = 0, axis2: Any = 1) -> ndarray:
    """A diagonal of two axes, as the last axis."""

def concatenate(
    arrays: Any, axis: Any = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> ndarray:
    """The arrays joined along an axis."""

def concat(
    arrays: Any, axis: Any = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> ndarray:
    """The arrays joined along an axis."""

def stack(
    arrays: Any, axis: Any = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> ndarray:
    """The arrays joined along a new axis."""

def take(a: Any, indices: Any, axis: Any = None, out: Any = None, mode: Any = "raise") -> ndarray:
    """The elements at indices along an axis."""

def flatnonzero(a: Any) -> Any:
    """The row-major positions of the elements that are not zero."""

def put(a: Any, ind: Any, v: Any, mode: Any = "raise") -> Any:
    """Sets the elements at row-major positions."""

def matmul(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
    order: Any = "K",
    subok: Any = True,
) -> ndarray:
    """The matrix product, as the operator @; leading axes broadcast."""

def vecdot(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    dtype: Any = None,
    casting: Any = "same_kind",
    order: Any = "K",
    subok: Any = True,
    axis: Any = -1,
) -> ndarray:
    """Dot products along an axis, with x1 conjugated."""

def dot(a: Any, b: Any, out: Any = None) -> ndarray:
    """Sums over the last axis of a and the last but one of b."""

def tensordot(a: Any, b: Any, axes: Any = 2) -> ndarray:
    """Sums over the given pairs of axes, or the last few of a with the first of b."""

def einsum(
    *operands: Any,
    out: Any = None,
    dtype: Any = None,
    optimize: Any = False,
    casting: Any = "safe",
    order: Any = "K",
) -> ndarray:
    """Einstein's summation, contracted pair by pair in a cheap order."""

def size(a: Any, axis: Any = None) -> Any:
    """The number of elements."""

def real(val: Any) -> ndarray:
    """The real part."""

def imag(val: Any) -> ndarray:
    """The imaginary part."""

def strided_view(a: Any, shape: Any, strides: Any, offset: Any = 0) -> Any:
    """A view by steps through a's elements in row-major order; read-only if they may meet."""

def iscomplexobj(x: Any) -> Any:
    """Whether the dtype is complex."""

def isrealobj(x: Any) -> Any:
    """Whether the dtype is not complex."""

def iterable(y: Any) -> Any:
    """Whether it has items."""

def elementwise_kernel(
    definition: Any, /, *args: Any, size: Any = None, reduce_dims: Any = True
) -> Any:
    """What the outputs of an ElementwiseKernel hold after a call, which writes nothing.
    The definition is its name, in_params, out_params, preamble, options (a line
    each), loop_prep, operation and after_loop."""

def reduction_kernel(
    definition: Any, /, *args: Any, axis: Any = None, keepdims: Any = False
) -> Any:
    """The same for a ReductionKernel. After the options come its map_expr, reduce_expr,
    post_map_expr, identity and reduce_type."""

def flipud(m: Any) -> Any:
    """The elements reversed along axis 0."""

def fliplr(m: Any) -> Any:
    """The elements reversed along axis 1."""

def rot90(m: Any, k: Any = 1, axes: Any = (0, 1)) -> Any:
    """Turned by k right angles in a plane."""

def rollaxis(a: Any, axis: Any, start: Any = 0) -> Any:
    """A view with the axis moved before another."""

def sliding_window_view(x: Any, window_shape: Any, axis: Any = None) -> Any:
    """A view of every window, along further axes."""

def moveaxis(a: Any, source: Any, destination: Any) -> Any:
    """Axes moved to new places."""

def isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: Any = False) -> Any:
    """Whether abs(a - b) <= atol + rtol * abs(b)."""

def allclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: Any = False) -> Any:
    """Whether all are close."""

def array_equal(a1: Any, a2: Any, equal_nan: Any = False) -> Any:
    """Whether the shapes and all elements are equal."""

def array_equiv(a1: Any, a2: Any) -> Any:
    """Whether they broadcast together and are equal."""

def asarray_chkfinite(a: Any, dtype: Any = None, order: Any = None) -> Any:
    """As asarray, but an infinity or NaN is an error."""

def real_if_close(a: Any, tol: Any = 100) -> Any:
    """The real parts, if all imaginary ones are within tol epsilons of 0."""

def nan_to_num(
    x: Any, copy: Any = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    """Replaces NaN with 0 and infinities with the largest finite values."""

def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    """The choice of the first condition that holds."""

def choose(a: Any, choices: Any, out: Any = None, mode: Any = "raise") -> Any:
    """The choice that each index names."""

def place(arr: Any, mask: Any, vals: Any) -> Any:
    """Sets the masked elements to the values in turn."""

def putmask(a: Any, /, mask: Any, values: Any) -> Any:
    """Sets the masked elements to the values at their positions."""

def cov(
    m: Any,
    y: Any = None,
    rowvar: Any = True,
    bias: Any = False,
    ddof: Any = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: Any = None,
) -> Any:
    """The covariances of variables, each a row unless rowvar is False."""

def corrcoef(x: Any, y: Any = None, rowvar: Any = True, *, dtype: Any = None) -> Any:
    """Pearson's correlations of variables."""

def identity(n: Any, dtype: Any = ...) -> ndarray:
    """The identity matrix."""

def diff(a: Any, n: Any = 1, axis: Any = -1, prepend: Any = None, append: Any = None) -> Any:
    """The n-th differences between neighbours."""

def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Any:
    """The differences of the flattened array."""

def gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: Any = 1) -> Any:
    """Central differences along each axis, with spacings or coordinates."""

def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: Any = -1) -> Any:
    """The integral by the trapezoidal rule."""

def unwrap(p: Any, discont: Any = None, axis: Any = -1, *, period: Any = 6.283185307179586) -> Any:
    """The values, moved by whole periods so that they do not jump."""

def block(arrays: Any) -> Any:
    """An array put together from nested lists of blocks."""

def resize(a: Any, new_shape: Any) -> Any:
    """The elements, repeated or cut to fill a shape."""

def append(arr: Any, values: Any, axis: Any = None) -> Any:
    """The array with values after its end."""

def insert(arr: Any, obj: Any, values: Any, axis: Any = None) -> Any:
    """A copy with values before the indices."""

def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    """A copy without the elements at the indices."""

def trim_zeros(filt: Any, trim: Any = "fb", axis: Any = None) -> Any:
    """A view without the zeros at the front and back."""

def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """Sets modes and gives the old ones. Warnings are never reported, and 'raise' is
    refused."""

def apply_over_axes(func: Any, a: Any, axes: Any) -> Any:
    """Calls func(a, axis) for each axis in turn, and puts back an axis that it drops."""

def mask_indices(n: Any, mask_func: Any, k: Any = 0) -> Any:
    """The indices that a function such as triu keeps of an n by n matrix."""

def indices(dimensions: Any, dtype: Any = ..., sparse: Any = False) -> Any:
    """Each element's index along each axis of a grid."""

def meshgrid(*xi: Any, copy: Any = True, sparse: Any = False, indexing: Any = "xy") -> Any:
    """The coordinates of a grid along each of its axes."""

def ix_(*args: Any) -> Any:
    """Index arrays that choose all combinations of these."""

def tri(N: Any, M: Any = None, k: Any = 0, dtype: Any = ...) -> Any:
    """Ones on and below the k-th diagonal."""

def tril_indices(n: Any, k: Any = 0, m: Any = None) -> Any:
    """The indices of a lower triangle."""

def triu_indices(n: Any, k: Any = 0, m: Any = None) -> Any:
    """The indices of an upper triangle."""

def tril_indices_from(arr: Any, k: Any = 0) -> Any:
    """As tril_indices, for a matrix's shape."""

def triu_indices_from(arr: Any, k: Any = 0) -> Any:
    """As triu_indices, for a matrix's shape."""

def diag_indices(n: Any, ndim: Any = 2) -> Any:
    """The indices of the main diagonal."""

def diag_indices_from(arr: Any) -> Any:
    """The same, for an array's shape."""

def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: Any = "C") -> Any:
    """The flat positions of indices along each axis."""

def bincount(x: Any, /, weights: Any = None, minlength: Any = 0) -> Any:
    """How often each integer from 0 occurs."""

def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Any:
    """The edges that histogram would use."""

def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    """The counts in bins, and the bins' edges; bins may name one of NumPy's rules."""

def digitize(x: Any, bins: Any, right: Any = False) -> Any:
    """The bin of each value."""

def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    """The counts of points in a grid of bins, and a list of the edges along each
    coordinate."""

def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    """The same for two coordinates, with the edges along x and along y."""

def take_along_axis(arr: Any, indices: Any, axis: Any = -1) -> Any:
    """For each line along an axis, its elements at the indices in that line."""

def nonzero(a: Any) -> Any:
    """For each axis, the indices of the elements that are not zero."""

def argwhere(a: Any) -> Any:
    """As nonzero, with a row for each element."""

def compress(condition: Any, a: Any, axis: Any = None, out: Any = None) -> Any:
    """The slices along an axis where the condition holds."""

def extract(condition: Any, arr: Any) -> Any:
    """The elements where the condition holds."""

def unravel_index(indices: Any, shape: Any, order: Any = "C") -> Any:
    """For each axis, the indices of flat positions."""

def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    """Linear interpolation between points with increasing xp."""

def vstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> ndarray:
    """The arrays joined as rows."""

def row_stack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> ndarray:
    """The arrays joined as rows."""

def hstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> ndarray:
    """The arrays joined side by side."""

def dstack(tup: Any) -> Any:
    """The arrays joined along the third axis."""

def column_stack(tup: Any) -> Any:
    """The arrays joined as columns."""

def split(ary: Any, indices_or_sections: Any, axis: Any = 0) -> Any:
    """A list of equal sections, or of those between indices."""

def array_split(ary: Any, indices_or_sections: Any, axis: Any = 0) -> Any:
    """As split; sections may differ by one element."""

def vsplit(ary: Any, indices_or_sections: Any) -> Any:
    """As split, between rows."""

def hsplit(ary: Any, indices_or_sections: Any) -> Any:
    """As split, between columns."""

def dsplit(ary: Any, indices_or_sections: Any) -> Any:
    """As split, along the third axis."""

def unstack(x: Any, /, *, axis: Any = 0) -> Any:
    """A tuple of the arrays along an axis."""

def min_scalar_type(a: Any, /) -> Any:
    """The smallest dtype of its kind that has a number in its range; for an array, its
    dtype."""

def isfortran(a: Any) -> Any:
    """Whether it is column-major without gaps, and not row-major too."""

def nansum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """As sum, without NaN."""

def nanprod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """As prod, without NaN."""

def nanmean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    *,
    where: Any = True,
) -> ndarray:
    """As mean, without NaN."""

def nanvar(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: Any = False,
    *,
    correction: Any = None,
    where: Any = True,
) -> ndarray:
    """As var, without NaN, in two passes."""

def nanstd(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: Any = 0,
    keepdims: Any = False,
    *,
    correction: Any = None,
    where: Any = True,
) -> ndarray:
    """As std, without NaN, in two passes."""

def nanmin(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """As min, without NaN unless there is nothing else."""

def nanmax(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = True,
) -> ndarray:
    """As max, without NaN unless there is nothing else."""

def nanargmin(a: Any, axis: Any = None, out: Any = None, *, keepdims: Any = False) -> Any:
    """As argmin, without NaN."""

def nanargmax(a: Any, axis: Any = None, out: Any = None, *, keepdims: Any = False) -> Any:
    """As argmax, without NaN."""

def pad(array: Any, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> Any:
    """The array with edges, by any of NumPy's modes. The keywords are constant_values,
    end_values, stat_length and reflect_type. Values are 0 unless given."""

def poly1d(c_or_r: Any, r: Any = False, variable: Any = None) -> Any:
    """A polynomial, from its coefficients with the highest power first, or else its roots."""

def polyval(p: Any, x: Any) -> Any:
    """The polynomial's values; p starts with the highest power."""

def polyadd(a1: Any, a2: Any) -> Any:
    """The sum of two polynomials."""

def polysub(a1: Any, a2: Any) -> Any:
    """Their difference."""

def polymul(a1: Any, a2: Any) -> Any:
    """Their product."""

def polydiv(u: Any, v: Any) -> Any:
    """Their quotient and remainder."""

def polyder(p: Any, m: Any = 1) -> Any:
    """The m-th derivative."""

def polyint(p: Any, m: Any = 1, k: Any = None) -> Any:
    """The m-th integral, with the constants k."""

def poly(seq_of_zeros: Any) -> Any:
    """The polynomial with these roots, or a matrix's characteristic one."""

def roots(p: Any) -> Any:
    """The polynomial's roots."""

def vander(x: Any, N: Any = None, increasing: Any = False) -> Any:
    """A row of powers for each element."""

def polyfit(
    x: Any, y: Any, deg: Any, rcond: Any = None, full: Any = False, w: Any = None, cov: Any = False
) -> Any:
    """The polynomial that fits points by least squares."""

def array2string(
    a: Any,
    max_line_width: Any = None,
    precision: Any = None,
    suppress_small: Any = None,
    separator: Any = " ",
    prefix: Any = "",
    *,
    suffix: Any = "",
    **options: Any,
) -> Any:
    """An array's text, with any of the options of set_printoptions."""

def array_str(
    a: Any, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None
) -> Any:
    """The text that print shows."""

def array_repr(
    arr: Any, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None
) -> Any:
    """The text that repr gives."""

def outer(a: Any, b: Any, out: Any = None) -> ndarray:
    """Each element of a times each of b."""

def vdot(a: Any, b: Any, /) -> ndarray:
    """The dot product of both flattened, with a conjugated."""

def inner(a: Any, b: Any, /) -> ndarray:
    """Sums over the last axes of both."""

def matvec(
    x1: Any, x2: Any, /, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> ndarray:
    """Matrices times vectors."""

def vecmat(
    x1: Any, x2: Any, /, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> ndarray:
    """Conjugated vectors times matrices."""

def kron(a: Any, b: Any) -> ndarray:
    """The Kronecker product."""

def cross(
    a: Any, b: Any, axisa: Any = -1, axisb: Any = -1, axisc: Any = -1, axis: Any = None
) -> ndarray:
    """The cross product of vectors of three elements. One of two lies in a plane, and two
    such give only the third element."""

def trace(
    a: Any, offset: Any = 0, axis1: Any = 0, axis2: Any = 1, dtype: Any = None, out: Any = None
) -> ndarray:
    """The sum of a diagonal."""

def median(
    a: Any, axis: Any = None, out: Any = None, overwrite_input: Any = False, keepdims: Any = False
) -> ndarray:
    """The middle value over axes."""

def nanmedian(
    a: Any, axis: Any = None, out: Any = None, overwrite_input: Any = False, keepdims: Any = False
) -> ndarray:
    """As median, without NaN."""

def quantile(
    a: Any,
    q: Any,
    axis: Any = None,
    out: Any = None,
    overwrite_input: Any = False,
    method: Any = "linear",
    keepdims: Any = False,
    *,
    weights: Any = None,
) -> Any:
    """Quantiles over axes, by any of NumPy's 13 methods."""

def nanquantile(
    a: Any,
    q: Any,
    axis: Any = None,
    out: Any = None,
    overwrite_input: Any = False,
    method: Any = "linear",
    keepdims: Any = False,
    *,
    weights: Any = None,
) -> Any:
    """As quantile, without NaN."""

def percentile(
    a: Any,
    q: Any,
    axis: Any = None,
    out: Any = None,
    overwrite_input: Any = False,
    method: Any = "linear",
    keepdims: Any = False,
    *,
    weights: Any = None,
) -> Any:
    """As quantile, with q from 0 to 100."""

def nanpercentile(
    a: Any,
    q: Any,
    axis: Any = None,
    out: Any = None,
    overwrite_input: Any = False,
    method: Any = "linear",
    keepdims: Any = False,
    *,
    weights: Any = None,
) -> Any:
    """As percentile, without NaN."""

def average(
    a: Any, axis: Any = None, weights: Any = None, returned: Any = False, *, keepdims: Any = False
) -> Any:
    """The weighted mean over axes."""

def linspace(
    start: Any,
    stop: Any,
    num: Any = 50,
    endpoint: Any = True,
    retstep: Any = False,
    dtype: Any = None,
    axis: Any = 0,
    *,
    device: Any = None,
) -> Any:
    """num evenly spaced values from start to stop."""

def logspace(
    start: Any,
    stop: Any,
    num: Any = 50,
    endpoint: Any = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: Any = 0,
) -> Any:
    """base to the powers of a linspace."""

def geomspace(
    start: Any, stop: Any, num: Any = 50, endpoint: Any = True, dtype: Any = None, axis: Any = 0
) -> Any:
    """Numbers with a constant ratio."""

def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: Any = False) -> ndarray:
    """The largest less the smallest."""

def count_nonzero(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    """How many are not zero."""

def divmod(
    x1: Any,
    x2: Any,
    out1: Any = None,
    out2: Any = None,
    /,
    *,
    out: Any = None,
    where: Any = True,
    casting: Any = "same_kind",
    dtype: Any = None,
) -> Any:
    """The pair x1 // x2, x1 % x2."""

def modf(
    x: Any,
    out1: Any = None,
    out2: Any = None,
    /,
    *,
    out: Any = None,
    where: Any = True,
    casting: Any = "same_kind",
) -> Any:
    """The pair of the fractional and the whole part."""

def frexp(
    x: Any,
    out1: Any = None,
    out2: Any = None,
    /,
    *,
    out: Any = None,
    where: Any = True,
    casting: Any = "same_kind",
) -> Any:
    """The mantissas, from 0.5 up to 1, and the exponents of two."""

def spacing(x: Any, /, out: Any = None, *, where: Any = True, casting: Any = "same_kind") -> Any:
    """The distance to the next float."""

def packbits(a: Any, /, axis: Any = None, bitorder: Any = "big") -> Any:
    """Eight truth values in each uint8."""

def unpackbits(a: Any, /, axis: Any = None, count: Any = None, bitorder: Any = "big") -> Any:
    """The bits of each uint8."""

def cumulative_sum(
    x: Any, /, *, axis: Any = None, dtype: Any = None, out: Any = None, include_initial: Any = False
) -> ndarray:
    """As cumsum, perhaps after a 0."""

def cumulative_prod(
    x: Any, /, *, axis: Any = None, dtype: Any = None, out: Any = None, include_initial: Any = False
) -> ndarray:
    """As cumprod, perhaps after a 1."""

def nancumsum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> ndarray:
    """As cumsum, with NaN taken as 0."""

def nancumprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> ndarray:
    """As cumprod, with NaN taken as 1."""

def unique(
    ar: Any,
    return_index: Any = False,
    return_inverse: Any = False,
    return_counts: Any = False,
    axis: Any = None,
    *,
    equal_nan: Any = True,
    sorted: Any = True,
) -> Any:
    """The distinct elements, or slices along an axis, in order."""

def unique_values(x: Any) -> Any:
    """As unique, with each NaN distinct."""

def unique_counts(x: Any) -> Any:
    """The same, and how often each occurs."""

def unique_inverse(x: Any) -> Any:
    """The same, and the indices that give the array back."""

def unique_all(x: Any) -> Any:
    """The values, their first indices, the inverse indices and the counts."""

def isin(
    element: Any,
    test_elements: Any,
    assume_unique: Any = False,
    invert: Any = False,
    *,
    kind: Any = None,
) -> Any:
    """Whether each element is among the others. Every kind sorts those."""

def union1d(ar1: Any, ar2: Any) -> Any:
    """The distinct elements of either array."""

def intersect1d(ar1: Any, ar2: Any, assume_unique: Any = False, return_indices: Any = False) -> Any:
    """Those of both."""

def setdiff1d(ar1: Any, ar2: Any, assume_unique: Any = False) -> Any:
    """Those of the first alone."""

def setxor1d(ar1: Any, ar2: Any, assume_unique: Any = False) -> Any:
    """Those of just one."""

def atleast_1d(*arys: Any) -> Any:
    """Each array with at least one axis."""

def atleast_2d(*arys: Any) -> Any:
    """Each array with at least two axes."""

def atleast_3d(*arys: Any) -> Any:
    """Each array with at least three axes."""

def broadcast_arrays(*args: Any, subok: Any = False) -> Any:
    """The arrays repeated to their common shape."""

def convolve(a: Any, v: Any, mode: Any = "full") -> Any:
    """The convolution of two vectors, summed directly."""

def correlate(a: Any, v: Any, mode: Any = "valid") -> Any:
    """The cross-correlation of two vectors, summed directly."""

def hanning(M: Any) -> Any:
    """Hann's window."""

def hamming(M: Any) -> Any:
    """Hamming's window."""

def blackman(M: Any) -> Any:
    """Blackman's window."""

def bartlett(M: Any) -> Any:
    """The triangular window."""

def kaiser(M: Any, beta: Any) -> Any:
    """Kaiser's window."""

def i0(x: Any) -> Any:
    """The modified Bessel function of the first kind and order 0."""

def partition(a: Any, kth: Any, axis: Any = -1, kind: Any = "introselect") -> Any:
    """Each kth element in its sorted place, with none larger before it and none smaller
    after."""

def argpartition(a: Any, kth: Any, axis: Any = -1, kind: Any = "introselect") -> Any:
    """The indices that partition it."""

def lexsort(keys: Any, axis: Any = -1) -> Any:
    """The positions that sort by the last key, and ties by those before it."""

def sort_complex(a: Any) -> Any:
    """The sorted elements, as complex numbers."""

def topk(x: Any, k: Any, axis: Any = -1, *, largest: Any = True) -> Any:
    """The k largest in order, and their indices; among equals the lowest comes first."""

mgrid: Any

ogrid: Any

r_: Any

c_: Any

def tile(A: Any, reps: Any) -> ndarray:
    """The whole array repeated along axes."""

def repeat(a: Any, repeats: Any, axis: Any = None) -> ndarray:
    """Each element repeated along an axis."""

def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    """The elements moved round along axes."""

def tril(m: Any, k: Any = 0) -> Any:
    """Zeros above the k-th diagonal."""

def triu(m: Any, k: Any = 0) -> Any:
    """Zeros below the k-th diagonal."""

def diag(v: Any, k: Any = 0) -> Any:
    """A matrix's k-th diagonal, or the matrix with this one."""

def diagflat(v: Any, k: Any = 0) -> Any:
    """The matrix with all the elements on its k-th diagonal."""

def copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> Any:
    """Copies src into dst."""

def put_along_axis(arr: Any, indices: Any, values: Any, axis: Any) -> Any:
    """Sets the elements that take_along_axis would give."""

def fill_diagonal(a: Any, val: Any, wrap: Any = False) -> Any:
    """Sets the main diagonal. With wrap, it starts again in a tall matrix after a row's
    gap."""
