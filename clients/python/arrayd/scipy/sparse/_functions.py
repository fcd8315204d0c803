"""The functions that ask about any object, or take a generator or a Python function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import _calls, _streams
from ..._exchange import asarray
from ..._sparse import is_a
from ...random import Generator


def isspmatrix(x: Any) -> bool:
    """Whether it is a sparse matrix, which a sparse array is not."""
    return is_a(x, "spmatrix")


def isspmatrix_csr(x: Any) -> bool:
    """Whether it is a csr_matrix."""
    return is_a(x, "csr_matrix")


def isspmatrix_csc(x: Any) -> bool:
    """Whether it is a csc_matrix."""
    return is_a(x, "csc_matrix")


def isspmatrix_coo(x: Any) -> bool:
    """Whether it is a coo_matrix."""
    return is_a(x, "coo_matrix")


def isspmatrix_dia(x: Any) -> bool:
    """Whether it is a dia_matrix."""
    return is_a(x, "dia_matrix")


def seed_of(rng: Any) -> Any:
    """A generator stays here, and gives a seed."""
    if isinstance(rng, Generator):
        return _streams.mix(rng.bit_generator._stream.next())
    is_numpys = isinstance(rng, np.random.Generator | np.random.RandomState)
    return int.from_bytes(rng.bytes(8)) if is_numpys else rng


def _draw(
    name: str, shape: Any, format: str, sampler: Callable[[int], Any] | None, **options: Any
) -> Any:
    options |= {key: seed_of(options[key]) for key in ("rng", "random_state")}
    if options["rng"] is None and options["random_state"] is None:
        options["rng"] = _streams.mix(_streams.shared().next())
    if sampler is None:
        return _calls.call(f"scipy.sparse.{name}", *shape, format=format, **options)
    made = _calls.call(f"scipy.sparse.{name}", *shape, **options)
    values = asarray(sampler(made.nnz), made.dtype)
    return type(made)((values, made.coords), made.shape).asformat(format)


def random_array(
    shape: Any,
    *,
    density: float = 0.01,
    format: str = "coo",
    dtype: Any = None,
    rng: Any = None,
    data_sampler: Any = None,
    random_state: Any = None,
) -> Any:
    """A sparse array with entries at random places. They are uniform, or data_sampler(size=n)."""
    sampler = None if data_sampler is None else lambda count: data_sampler(size=count)
    options = {"density": density, "dtype": dtype, "rng": rng, "random_state": random_state}
    return _draw("random_array", [shape], format, sampler, **options)


def random(
    m: int,
    n: int,
    density: float = 0.01,
    format: str = "coo",
    dtype: Any = None,
    rng: Any = None,
    data_rvs: Any = None,
    *,
    random_state: Any = None,
) -> Any:
    """A sparse matrix with entries at random places. They are uniform, or data_rvs(n)."""
    options = {"density": density, "dtype": dtype, "rng": rng, "random_state": random_state}
    return _draw("random", [m, n], format, data_rvs, **options)


def rand(
    m: int,
    n: int,
    density: float = 0.01,
    format: str = "coo",
    dtype: Any = None,
    rng: Any = None,
    *,
    random_state: Any = None,
) -> Any:
    """A sparse matrix with uniform entries at random places."""
    return random(m, n, density, format, dtype, rng, random_state=random_state)
