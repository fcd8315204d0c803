# Written by tests/stubs.py from the server's table.
from typing import Any

def trim_mean(
    a: Any,
    proportiontocut: Any,
    axis: Any = 0,
    *,
    nan_policy: Any = "propagate",
    keepdims: Any = False,
) -> Any:
    """The mean without that share of the smallest elements, and as many of the largest."""

def entropy(
    pk: Any,
    qk: Any = None,
    base: Any = None,
    axis: Any = 0,
    *,
    nan_policy: Any = "propagate",
    keepdims: Any = False,
) -> Any:
    """Shannon's entropy of a distribution, or that relative to qk. Both are scaled to sum
    to 1."""

def zscore(a: Any, axis: Any = 0, ddof: Any = 0, nan_policy: Any = "propagate") -> Any:
    """How many standard deviations each element is above the mean."""

def zmap(
    scores: Any, compare: Any, axis: Any = 0, ddof: Any = 0, nan_policy: Any = "propagate"
) -> Any:
    """The same with the mean and the deviation of another array."""

def boxcox_llf(
    lmb: Any, data: Any, *, axis: Any = 0, keepdims: Any = False, nan_policy: Any = "propagate"
) -> Any:
    """The logarithm of the likelihood that Box and Cox's transformation makes the data
    normal."""
