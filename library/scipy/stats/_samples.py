"""The `axis`, `nan_policy` and `keepdims` of a statistic."""

import math
from typing import Any

import numpy as np

from library.core import Array, DType, Like, axes_of, check, choice, flag, fresh


def relative_entropy(p: Array, q: Array) -> Any:
    """p * log(p / q), with its limit at p = 0; infinite for a negative argument."""
    terms = np.where((p == 0) & (q >= 0), 0, p * np.log(p / q))
    return np.where(((p < 0) | (q < 0)) & ~np.isnan(p + q), np.inf, terms)


class Samples:
    """Arrays of one shape, whose elements along the axes are a sample. Each result keeps the axes
    until `finish`."""

    def __init__(self, arrays: list[Array], axis: Any, nan_policy: str) -> None:
        policy = choice(nan_policy, "nan_policy", "propagate omit raise")
        self.shape, self.axes = arrays[0].shape, axes_of(axis, arrays[0].ndim)
        self.length = math.prod([self.shape[each] for each in self.axes])
        self.has_nan = np.isnan(arrays[0]) | np.isnan(arrays[-1])
        if policy == "raise":
            check(~self.has_nan, ValueError("the input has NaN"))
        self.omits = policy == "omit"
        self.count: Any = (
            self.total(np.ones(self.shape, np.int64)) if self.omits else np.int64(self.length)
        )

    def total(self, terms: Array) -> Any:
        return np.sum(self.kept(terms, 0), self.axes, keepdims=True)

    def kept(self, terms: Array, other: float) -> Array:
        """With another value for those that are omitted."""
        return np.where(self.has_nan, other, terms) if self.omits else terms

    def mean(self, terms: Array) -> Any:
        return self.total(terms) / self.count

    def finish(self, result: Array, dtype: DType, keepdims: bool) -> Any:
        return fresh((result if flag(keepdims) else np.squeeze(result, self.axes)).astype(dtype))


def result_dtype(*values: Like) -> DType:
    """A Python number takes the dtype of the others, and integers give float64."""
    arrays = [each if type(each) in (int, float) else np.asarray(each) for each in values]
    return np.result_type(*arrays, 1.0)
