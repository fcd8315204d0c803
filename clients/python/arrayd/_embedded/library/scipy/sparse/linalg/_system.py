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
    unit_of,
    vector_of,
    working_dtype,
)
from library.scipy.sparse.linalg.operators import Function

Solution = tuple[Any, int]


class System:
    """b and x are divided by a power of 2, so that their squares stay in range."""

    def __init__(
        self,
        A: Any,
        b: Like,
        x0: Like,
        M: Any,
        rtol: Any,
        atol: Any,
        callback: Any,
        shift: float = 0,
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
        apply, self.M = multiplier(A, self.dtype), multiplier(M, self.dtype)
        self.A: Function = (lambda x: apply(x) - shift * x) if shift else apply
        self.is_watched = callback is not None or has_functions(A, M)
        b = b.astype(self.dtype)
        compute(b)
        self.scale = unit_of(b)
        self.b, self.x = b / self.scale, np.zeros(self.size, self.dtype)
        self.norm = float(length(self.b))
        if self.norm != 0 and (is_guessed or x0 is not None):
            self.x = self.M(self.b) if x0 is None else x0.astype(self.dtype) / self.scale
        self.goal = max(
            tolerance_of(rtol, "rtol") * self.norm, tolerance_of(atol, "atol") / self.scale
        )
        self.r = self.b - self.A(self.x) if is_guessed or x0 is not None else self.b
        compute(self.b, self.x, self.r)

    def ones(self, count: int) -> Any:
        return [np.ones((), self.dtype)] * count

    def solution(self, x: Array, info: int) -> Solution:
        x = x * self.scale
        compute(x)
        return x, info if np.all(np.isfinite(x)) else BROKEN

    def solve(self, begin: Any, limit: int) -> Solution:
        """`begin(r, goal)` gives the step of a method that starts from that residual.

        A method's own residual drifts from the true one. Only the true one counts, so the method
        begins again from there, also after a breakdown, for as long as that halves it.
        """
        report = None if self.callback is None else lambda x: self.callback(x * self.scale)
        x, r, done, code = self.x, self.r, 0, 1
        best, before = x * np.nan, math.inf
        while True:
            size = float(length(r))
            if size <= self.goal and math.isfinite(size):
                return self.solution(x, 0)
            if not size < before / 2:
                return self.solution(best, done if code >= 0 else BROKEN)
            if done == limit:
                return self.solution(x, done)
            if done:
                best, before = x, size
            step = begin(r, min(self.goal, size / 4) if done else self.goal)
            code, count, (x,) = iterate(step, [x], limit - done, self.is_watched, report)
            if count == 0:
                return self.solution(best, BROKEN)
            r, done = self.b - self.A(x), done + count
            compute(x, r)


def verdict(r: Array, goal: float) -> Any:
    size = length(r)
    return np.where(np.isfinite(size), size <= goal, BROKEN)
