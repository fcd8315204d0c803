"""The arguments of a solver of square systems."""

import math
from typing import Any

import numpy as np

from library.core import Array, Like, choice, compute
from library.scipy.sparse.linalg._loops import (
    BROKEN,
    has_functions,
    iterate,
    length,
    multiplier,
    operator_of,
    tolerance_of,
    vector_of,
    working_dtype,
)

Solution = tuple[Any, int]


class System:
    """b and x are divided by a power of 2, so that their squares stay in range."""

    def __init__(
        self, A: Any, b: Like, x0: Like, M: Any, rtol: Any, atol: Any, callback: Any
    ) -> None:
        A = operator_of(A, "A", -1)
        self.size, self.callback = A.shape[0], callback
        M, b = None if M is None else operator_of(M, "M", self.size), vector_of(b, "b", self.size)
        is_guessed = isinstance(x0, str) and bool(choice(x0, "x0", "Mb"))
        x0 = None if x0 is None or is_guessed else vector_of(x0, "x0", self.size)
        self.dtype = working_dtype(A, b)
        if any([each is not None and each.dtype.kind == "c" for each in (M, x0)]):
            self.dtype = np.promote_types(self.dtype, np.complex64)
        if callback is not None and not callable(callback):
            raise TypeError(f"callback must be a function, not a {type(callback).__name__}")
        self.A, self.M = multiplier(A, self.dtype), multiplier(M, self.dtype)
        self.is_watched = callback is not None or has_functions(A, M)
        b = b.astype(self.dtype)
        compute(b)
        largest = float(np.max(np.abs(b), initial=0))
        self.scale = 2.0 ** math.floor(math.log2(largest)) if 0 < largest < math.inf else 1.0
        self.b, self.x = b / self.scale, np.zeros(self.size, self.dtype)
        if largest != 0 and (is_guessed or x0 is not None):
            self.x = self.M(self.b) if x0 is None else x0.astype(self.dtype) / self.scale
        self.norm, self.rtol = float(length(self.b)), tolerance_of(rtol, "rtol")
        self.goal = max(self.rtol * self.norm, tolerance_of(atol, "atol") / self.scale)
        self.r = self.b - self.A(self.x) if is_guessed or x0 is not None else self.b
        compute(self.b, self.x, self.r)

    def ones(self, count: int) -> Any:
        return [np.ones((), self.dtype)] * count

    def verdict(self, r: Array) -> Any:
        size = length(r)
        return np.where(np.isfinite(size), size <= self.goal, BROKEN)

    def solve(self, step: Any, limit: int, is_solved: Any = None) -> Solution:
        if self.verdict(self.r) == 1 if is_solved is None else is_solved:
            return self.x * self.scale, 0
        report = None if self.callback is None else lambda x: self.callback(x * self.scale)
        code, count, (x,) = iterate(step, [self.x], limit, self.is_watched, report)
        return x * (self.scale if count else np.nan), min(code, 0) if code else limit
