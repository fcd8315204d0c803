"""The incomplete gamma and beta functions and their inverses, with the edges of their domains."""

from typing import Any

import numpy as np

from library.scipy.special._steps import cases, special
from library.scipy.special._tails import beta_tails, gamma_tails, place_of


def _pair(tails: list[Any], is_undefined: Any, is_none: Any, is_all: Any) -> list[Any]:
    return [
        cases(is_undefined, np.nan, is_none, k, is_all, 1 - k, np.exp(tails[k])) for k in (0, 1)
    ]


def gamma_pair(a: Any, x: Any) -> list[Any]:
    """The lower tail and the upper."""
    is_none, is_all = (x == 0) | (a == np.inf), (a == 0) | (x == np.inf)
    is_undefined = ~((a >= 0) & (x >= 0)) | ((a == x) & (is_none | is_all))
    return _pair(gamma_tails(a, x, np.log(x)), is_undefined, is_none, is_all)


def beta_pair(a: Any, b: Any, x: Any, y: Any, log_less: Any = None) -> list[Any]:
    """Likewise. y is 1 - x. The logarithm of the less serves where that underflows."""
    is_left, is_right = (a == 0) | (b == np.inf), (b == 0) | (a == np.inf)
    is_undefined = ~((a >= 0) & (b >= 0) & (x >= 0) & (y >= 0)) | ((a == b) & is_left)
    log_less = np.log(np.minimum(x, y)) if log_less is None else log_less
    is_end = log_less == -np.inf
    is_none = np.where(is_end, x < y, is_right)
    return _pair(beta_tails(a, b, x, y, log_less), is_undefined, is_none, is_end | is_left)


def _deviate(p: Any, q: Any) -> Any:
    return np.copysign(special.ndtri(np.minimum(p, q)), p - q)


def _log_first(p: Any, q: Any) -> Any:
    return np.where(p < q, np.log(p), np.log1p(-q))


def gamma_point(a: Any, p: Any, q: Any) -> Any:
    """The x that has these tails."""
    depth = -_log_first(q, p)
    low = (_log_first(p, q) + special.gammaln(a + 1)) / a
    high = np.log(a + np.sqrt(2 * depth) * np.sqrt(a) + depth)
    # Wilson and Hilferty's cube root is nearly normal.
    guess = np.log(a) + 3 * np.log1p(_deviate(p, q) / (3 * np.sqrt(a)) - 1 / (9 * a))
    s = place_of(lambda s: gamma_tails(a, np.exp(s), s), p, q, np.fmax(guess, low), low, high)
    return cases(
        ~((a >= 0) & (p >= 0) & (q >= 0)),
        np.nan,
        p == 0,
        0,
        q == 0,
        np.inf,
        a == 0,
        np.nan,
        np.exp(s),
    )


def beta_logit(a: Any, b: Any, p: Any, q: Any) -> Any:
    """The logit of the x that has these tails, from which both x and 1 - x are accurate."""

    def tails(s: Any) -> list[Any]:
        return beta_tails(a, b, special.expit(s), special.expit(-s), special.log_expit(-np.abs(s)))

    whole = special.betaln(a, b)
    low, high = (
        (_log_first(p, q) + np.log(a) + whole) / a,
        -(_log_first(q, p) + np.log(b) + whole) / b,
    )
    guess = np.log(a / b) + _deviate(p, q) * np.sqrt(1 / a + 1 / b)
    s = place_of(tails, p, q, guess, low, high)
    return cases(
        ~((a > 0) & (b > 0) & (p >= 0) & (q >= 0)), np.nan, p == 0, -np.inf, q == 0, np.inf, s
    )
