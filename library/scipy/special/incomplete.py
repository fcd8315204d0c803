"""Special functions."""

from typing import Any

from library.core import Like, row
from library.scipy.special._incomplete import beta_logit, beta_pair, gamma_pair, gamma_point
from library.scipy.special._steps import reals, special


def gammainc(a: Like, x: Like, /, out: Any = None) -> Any:
    """The regularised lower incomplete gamma function."""
    a, x, done = reals(out, a, x)
    return done(gamma_pair(a, x)[0])


def gammaincc(a: Like, x: Like, /, out: Any = None) -> Any:
    """1 - gammainc(a, x), accurate in the tail."""
    a, x, done = reals(out, a, x)
    return done(gamma_pair(a, x)[1])


def gammaincinv(a: Like, y: Like, /, out: Any = None) -> Any:
    """The x at which gammainc is y."""
    a, y, done = reals(out, a, y)
    return done(gamma_point(a, y, 1 - y))


def gammainccinv(a: Like, y: Like, /, out: Any = None) -> Any:
    """The x at which gammaincc is y."""
    a, y, done = reals(out, a, y)
    return done(gamma_point(a, 1 - y, y))


@row(also="special.btdtr")
def betainc(a: Like, b: Like, x: Like, /, out: Any = None) -> Any:
    """The regularised incomplete beta function."""
    a, b, x, done = reals(out, a, b, x)
    return done(beta_pair(a, b, x, 1 - x)[0])


def betaincc(a: Like, b: Like, x: Like, /, out: Any = None) -> Any:
    """1 - betainc(a, b, x), accurate in the tail."""
    a, b, x, done = reals(out, a, b, x)
    return done(beta_pair(a, b, x, 1 - x)[1])


@row(also="special.btdtri")
def betaincinv(a: Like, b: Like, y: Like, /, out: Any = None) -> Any:
    """The x at which betainc is y."""
    a, b, y, done = reals(out, a, b, y)
    return done(special.expit(beta_logit(a, b, y, 1 - y)))


def betainccinv(a: Like, b: Like, y: Like, /, out: Any = None) -> Any:
    """The x at which betaincc is y."""
    a, b, y, done = reals(out, a, b, y)
    return done(special.expit(beta_logit(a, b, 1 - y, y)))
