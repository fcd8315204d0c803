"""What the server gives the library, beside the public functions."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np

DType: TypeAlias = np.dtype[Any]
Array: TypeAlias = np.ndarray[Any, DType]
Like: TypeAlias = Any  # whatever NumPy makes an array of
T = TypeVar("T")

def row(
    *,
    also: str = ...,
    rule: str = ...,
    view: bool = ...,
    attribute: bool = ...,
    subscripted: bool = ...,
) -> Callable[[T], T]:
    """Tells the build what a signature cannot. See README.md."""

def check(condition: Like, error: Exception) -> None:
    """Fails the program unless the condition holds everywhere. It does not wait for the device."""

def synchronize() -> None:
    """Computes all that the program holds, and waits for it."""

def clock(is_calendar: bool = False) -> int:
    """Nanoseconds since the request began, or since 1970."""

def sleep(seconds: float) -> None:
    """Waits, but not past the deadline."""

def device() -> tuple[str, int, int, int, int]:
    """Its model and compute capability, then the bytes that the request holds, may take, and the
    device's limit."""

def digits(x: float, dtype: DType) -> tuple[str, int]:
    """The fewest digits that give the number back in that dtype, and their exponent of 10."""

def elements_of(iterable: object) -> Array | None:
    """An array with axes, or the elements of x.flat; None for anything else."""

def flags(array: Array) -> tuple[bool, bool, bool, bool]:
    """Whether it is contiguous in row-major order, and in column-major; writable; and aligned."""

def set_writable(array: Array, is_writable: bool) -> None:
    """For the array and its aliases, but not for its other views."""

def bare_object(cls: type[T]) -> T:
    """An object without attributes, whose __init__ has not run."""

def sort_by(items: Iterable[T], keys: Iterable[Any], reverse: bool) -> list[T]:
    """The items in the order of their keys. It is stable."""

def min(first: T, /, *others: T) -> T:
    """Python's, but between scalars of one dtype the device chooses."""

def max(first: T, /, *others: T) -> T:
    """Likewise."""

# Readers of arguments. Each raises the error that NumPy would.

def integer(value: Any) -> int: ...
def integers(value: Any) -> tuple[int, ...]:
    """One integer, or a sequence of up to 32."""

def integer_pairs(value: Like, count: int) -> tuple[int, ...]:
    """The integers broadcast to shape (count, 2), flattened."""

def number(value: Any) -> float: ...
def peek(value: Any) -> float:
    """As `number`, for one that decides no shape and no dtype, so that a dry run can go on."""

def peek_all(a: Array) -> list[float]:
    """The same for the elements of an array, flattened."""

def flag(value: Any) -> bool: ...
def choice(value: Any, name: str, choices: str) -> str:
    """One of the space-separated strings."""

def axis_of(axis: Any, ndim: int) -> int:
    """Counted from the front."""

def axes_of(axis: Any, ndim: int) -> tuple[int, ...]:
    """The same for one or several, in their order. None is all."""

def common_dtype(*values: Like) -> DType:
    """That of an elementwise function's operands."""

def require_cast(source: Any, target: Any, casting: str) -> None: ...
def real_array(value: Like, dtype: Any = None) -> Array:
    """As asarray, but it refuses complex numbers."""

def writable(value: Any) -> Array:
    """The value, if it is an array that can be written."""

# Results.

def fresh(result: Any, like: Like = None, order: str = "K") -> Any:
    """A new array that shares no memory, or a scalar if it has no axes; it costs no copy. It is
    row-major, or lies as a copy of `like` in that order would. It takes a tuple of arrays too."""

def into(target: Array | None, result: Like) -> Any:
    """Writes the result to an `out=`, and gives that. Without one it is `fresh`."""

def named(fields: str, items: tuple[Any, ...]) -> Any:
    """A tuple of fresh arrays that are also its attributes."""

def guard(value: Like, fails: Like, fault: str) -> Any:
    """The value. The kernel that computes it raises the fault where `fails`: "position", "nan",
    "weight", "quantile", "parameter", "chances" or "covariance". Unlike `check` it takes no kernel
    of its own."""

def compute(*arrays: Like) -> None:
    """Writes them to memory now, and waits, so that nothing computes them again and what they
    were made of can be freed."""

def stored(a: Array) -> Array:
    """It will go to memory, so that no reader computes it again. This does not wait."""

def compute_iteration() -> None:
    """Has a loop compute this iteration at its end, as a program's does. It does not wait."""

def any_true(a: Like) -> bool:
    """Waits for the answer, which in a dry run is False."""

# Steps without checks. A place outside its array is moved to the nearer end.

def cut(a: Array, axis: int, start: int | None, stop: int | None, step: int = 1) -> Array:
    """A slice along one axis, as a view."""

def count_along(ndim: int, axis: int, count: int) -> Array:
    """0, 1, 2 and so on along one axis; the others have extent 1."""

def pick(a: Array, places: Like) -> Any:
    """The elements at row-major places."""

def gather(a: Array, places: list[Array | None]) -> Array:
    """Takes a vector of int64 places along each axis that has one."""

def blank(shape: Iterable[int], dtype: DType) -> Array:
    """Every element must be written before any is read."""

def scatter(
    base: Array, places: Array, values: Like, adds: bool = False, only: Array | None = None
) -> Array:
    """A copy with the values at distinct row-major places, or added at any to int64 or float64.
    Those where `only` is false are left out."""

def join(real: Array, imag: Array) -> Array:
    """The complex numbers with these parts, which have one dtype."""

# Random draws. Each call takes one stream, from a function's seed, offset and generator.

Stream: TypeAlias = tuple[Any, Any, Any]

def sample(kinds: str, size: Any, dtype: DType, stream: Stream, *parameters: Like) -> Any:
    """A uniform draw for each "u" of `kinds` and a normal one for each "n", and then up to three
    parameters, all in float32 or float64. Without a size, the draws have the parameters' shape."""

def sample_vectors(kind: str, size: Any, dtype: DType, stream: Stream, *lengths: int) -> Any:
    """A draw for each length, which is that of a further last axis. The offset counts vectors."""

def sample_distinct(count: int, wanted: int, seed: Any) -> Array:
    """The beginning of a random order of the integers below count."""

# Each of these makes a float64 value from a uniform draw, which keys any further draws.

def log_gamma_variate(keys: Array, shape: Like) -> Any:
    """Its logarithm. From a shape of 1e20 on, that of its quotient with the shape."""

def poisson_variate(keys: Array, mean: Like) -> Any: ...
def binomial_variate(keys: Array, trials: Like, chance: Like) -> Any: ...

# Steps of linear algebra.

def matrices(a: Like, square: bool) -> Array:
    """In the dtype that they are factorised in."""

def hermitian(a: Array) -> Array:
    """The Hermitian matrices that have these lower triangles."""

def lu(a: Array) -> tuple[Array, Array, Array]:
    """The transposed factors and the pivots as LAPACK leaves them, and 0 for a regular matrix."""

def lu_solve(factors: tuple[Array, Array, Array], b: Array) -> Array:
    """What a singular matrix gives is not defined."""

def fast_length(least: int) -> int:
    """The next length that Fourier transforms are quick at."""
