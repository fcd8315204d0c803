"""Special functions."""

from typing import Any

import numpy as np

from library.core import Like
from library.scipy.special._incomplete import beta_logit, beta_pair, gamma_pair, gamma_point
from library.scipy.special._steps import TINY, cases, counted, reals, special


def _binomial(k: Any, n: Any, p: Any, side: int) -> Any:
    k, n = np.floor(k), np.trunc(n)
    tail = beta_pair(k + 1, n - k, p, 1 - p)[side]
    is_valid = (k >= 0) & (k <= n) & (p >= 0) & (p <= 1)
    return cases(is_valid & (k == n), side, is_valid, tail, np.nan)


def bdtr(k: Like, n: Like, p: Like, /, out: Any = None) -> Any:
    """The chance of at most k successes in n trials."""
    k, n, p, done = reals(out, k, n, p)
    return done(_binomial(k, n, p, 1))


def bdtrc(k: Like, n: Like, p: Like, /, out: Any = None) -> Any:
    """The chance of more than k successes in n trials."""
    k, n, p, done = reals(out, k, n, p)
    return done(np.where((k < 0) & (p >= 0) & (p <= 1), 1, _binomial(k, n, p, 0)))


def bdtri(k: Like, n: Like, y: Like, /, out: Any = None) -> Any:
    """The p at which bdtr is y."""
    k, n, y, done = reals(out, k, n, y)
    return done(special.expit(beta_logit(np.floor(k) + 1, np.trunc(n) - np.floor(k), 1 - y, y)))


def _failures(k: Any) -> Any:
    return np.where(np.trunc(k) < 0, np.nan, np.trunc(k) + 1)


def _waiting(k: Any, n: Any, p: Any) -> list[Any]:
    return beta_pair(np.where(n < 1, np.nan, np.trunc(n)), _failures(k), p, 1 - p)


def nbdtr(k: Like, n: Like, p: Like, /, out: Any = None) -> Any:
    """The chance of at most k failures before the nth success."""
    k, n, p, done = counted(out, k, n, p)
    return done(_waiting(k, n, p)[0])


def nbdtrc(k: Like, n: Like, p: Like, /, out: Any = None) -> Any:
    """The chance of more than k failures before the nth success."""
    k, n, p, done = counted(out, k, n, p)
    return done(_waiting(k, n, p)[1])


def nbdtri(k: Like, n: Like, y: Like, /, out: Any = None) -> Any:
    """The p at which nbdtr is y."""
    k, n, y, done = counted(out, k, n, y)
    return done(special.expit(beta_logit(np.trunc(n), _failures(k), y, 1 - y)))


def _of_odds(a: Any, b: Any, odds: Any, log_odds: Any) -> list[Any]:
    odds = np.where((a > 0) & (b > 0) & np.isfinite(a + b) & (odds >= 0), odds, np.nan)
    x, y = np.where(odds == np.inf, 1, odds / (1 + odds)), 1 / (1 + odds)
    less = np.minimum(x, y)
    return beta_pair(a, b, x, y, np.where(less < TINY, -np.abs(log_odds), np.log(less)))


def _fisher(dfn: Any, dfd: Any, x: Any) -> list[Any]:
    return _of_odds(dfn / 2, dfd / 2, x * (dfn / dfd), np.log(x) + np.log(dfn / dfd))


def fdtr(dfn: Like, dfd: Like, x: Like, /, out: Any = None) -> Any:
    """The F distribution's probability below x."""
    dfn, dfd, x, done = reals(out, dfn, dfd, x)
    return done(_fisher(dfn, dfd, x)[0])


def fdtrc(dfn: Like, dfd: Like, x: Like, /, out: Any = None) -> Any:
    """The F distribution's probability above x."""
    dfn, dfd, x, done = reals(out, dfn, dfd, x)
    return done(_fisher(dfn, dfd, x)[1])


def fdtri(dfn: Like, dfd: Like, p: Like, /, out: Any = None) -> Any:
    """The x at which fdtr is p."""
    dfn, dfd, p, done = reals(out, dfn, dfd, p)
    return done(np.exp(beta_logit(dfn / 2, dfd / 2, p, 1 - p)) * (dfd / dfn))


# From so many degrees of freedom on, Student's distribution is the normal one to rounding.
_NORMAL = 1e25


def stdtr(df: Like, t: Like, /, out: Any = None) -> Any:
    """Student's distribution's probability below t."""
    df, t, done = reals(out, df, t)
    df = np.minimum(df, _NORMAL)
    half = _of_odds(0.5, df / 2, t / df * t, 2 * np.log(np.abs(t)) - np.log(df))[1] / 2
    return done(np.where(t < 0, half, 1 - half))


def stdtrit(df: Like, p: Like, /, out: Any = None) -> Any:
    """The t at which stdtr is p."""
    df, p, done = reals(out, df, p)
    df, outside = np.minimum(df, _NORMAL), 2 * np.minimum(p, 1 - p)
    return done(
        np.copysign(
            np.exp(beta_logit(0.5, df / 2, 1 - outside, outside) / 2) * np.sqrt(df), p - 0.5
        )
    )


def gdtr(a: Like, b: Like, x: Like, /, out: Any = None) -> Any:
    """The probability below x of the gamma distribution of rate a and shape b."""
    a, b, x, done = reals(out, a, b, x)
    return done(gamma_pair(b, np.where(x < 0, np.nan, a * x))[0])


def gdtrc(a: Like, b: Like, x: Like, /, out: Any = None) -> Any:
    """The probability above x of the gamma distribution of rate a and shape b."""
    a, b, x, done = reals(out, a, b, x)
    return done(gamma_pair(b, np.where(x < 0, np.nan, a * x))[1])


def pdtr(k: Like, m: Like, /, out: Any = None) -> Any:
    """The chance that a Poisson count of mean m is at most k."""
    k, m, done = reals(out, k, m)
    return done(gamma_pair(np.where(k < 0, np.nan, np.floor(k) + 1), m)[1])


def pdtrc(k: Like, m: Like, /, out: Any = None) -> Any:
    """The chance that a Poisson count of mean m is more than k."""
    k, m, done = reals(out, k, m)
    return done(gamma_pair(np.where(k < 0, np.nan, np.floor(k) + 1), m)[0])


def pdtri(k: Like, y: Like, /, out: Any = None) -> Any:
    """The m at which pdtr is y."""
    k, y, done = counted(out, k, y)
    return done(gamma_point(_failures(k), 1 - y, np.where(y < 1, y, np.nan)))


def chdtr(v: Like, x: Like, /, out: Any = None) -> Any:
    """The chi-square distribution's probability below x."""
    v, x, done = reals(out, v, x)
    return done(gamma_pair(v / 2, x / 2)[0])


def chdtrc(v: Like, x: Like, /, out: Any = None) -> Any:
    """The chi-square distribution's probability above x."""
    v, x, done = reals(out, v, x)
    return done(gamma_pair(v / 2, x / 2)[1])


def chdtri(v: Like, p: Like, /, out: Any = None) -> Any:
    """The x at which chdtrc is p."""
    v, p, done = reals(out, v, p)
    return done(2 * gamma_point(v / 2, 1 - p, p))
