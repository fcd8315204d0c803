# Written by tests/stubs.py from the server's table.
from typing import Any

from .._array import ndarray

def erf(x: Any, /) -> ndarray:
    """The error function."""

def erfc(x: Any, /) -> ndarray:
    """1 - erf(x), accurate in the tail."""

def erfinv(x: Any, /) -> ndarray:
    """The inverse of erf."""

def erfcinv(x: Any, /) -> ndarray:
    """The inverse of erfc."""

def ndtr(x: Any, /) -> ndarray:
    """The standard normal probability below x."""

def ndtri(x: Any, /) -> ndarray:
    """The inverse of ndtr."""

def gamma(x: Any, /) -> ndarray:
    """The gamma function."""

def gammaln(x: Any, /) -> ndarray:
    """The logarithm of its size."""

def expit(x: Any, /) -> ndarray:
    """1 / (1 + exp(-x))."""

def logit(x: Any, /) -> ndarray:
    """The inverse of expit."""

def xlogy(x: Any, y: Any, /) -> ndarray:
    """x * log(y), and 0 where x is 0."""

def xlog1py(x: Any, y: Any, /) -> ndarray:
    """x * log1p(y), and 0 where x is 0."""

def logsumexp(a: Any, axis: Any = None, b: Any = None, keepdims: Any = False) -> Any:
    """log(sum(b * exp(a))) without overflow."""

def softmax(x: Any, axis: Any = None) -> Any:
    """exp(x) / sum(exp(x)) without overflow."""

def log_softmax(x: Any, axis: Any = None) -> Any:
    """The logarithm of softmax."""
