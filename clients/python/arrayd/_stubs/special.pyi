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

def j0(x: Any, /, out: Any = None) -> ndarray:
    """The Bessel function of the first kind and order 0."""

def j1(x: Any, /, out: Any = None) -> ndarray:
    """The Bessel function of the first kind and order 1."""

def y0(x: Any, /, out: Any = None) -> ndarray:
    """The Bessel function of the second kind and order 0."""

def y1(x: Any, /, out: Any = None) -> ndarray:
    """The Bessel function of the second kind and order 1."""

def i0(x: Any, /, out: Any = None) -> ndarray:
    """The modified Bessel function of the first kind and order 0."""

def i0e(x: Any, /, out: Any = None) -> ndarray:
    """exp(-abs(x)) i0(x), without overflow."""

def i1(x: Any, /, out: Any = None) -> ndarray:
    """The modified Bessel function of the first kind and order 1."""

def i1e(x: Any, /, out: Any = None) -> ndarray:
    """exp(-abs(x)) i1(x), without overflow."""

def k0(x: Any, /, out: Any = None) -> ndarray:
    """The modified Bessel function of the second kind and order 0."""

def k0e(x: Any, /, out: Any = None) -> ndarray:
    """exp(x) k0(x), without underflow."""

def k1(x: Any, /, out: Any = None) -> ndarray:
    """The modified Bessel function of the second kind and order 1."""

def k1e(x: Any, /, out: Any = None) -> ndarray:
    """exp(x) k1(x), without underflow."""

def yn(n: Any, x: Any, /, out: Any = None) -> Any:
    """The Bessel function of the second kind and a whole order."""

def spherical_yn(n: Any, z: Any, derivative: Any = False) -> Any:
    """The spherical Bessel function of the second kind, or its derivative."""

def bdtr(k: Any, n: Any, p: Any, /, out: Any = None) -> Any:
    """The chance of at most k successes in n trials."""

def bdtrc(k: Any, n: Any, p: Any, /, out: Any = None) -> Any:
    """The chance of more than k successes in n trials."""

def bdtri(k: Any, n: Any, y: Any, /, out: Any = None) -> Any:
    """The p at which bdtr is y."""

def nbdtr(k: Any, n: Any, p: Any, /, out: Any = None) -> Any:
    """The chance of at most k failures before the nth success."""

def nbdtrc(k: Any, n: Any, p: Any, /, out: Any = None) -> Any:
    """The chance of more than k failures before the nth success."""

def nbdtri(k: Any, n: Any, y: Any, /, out: Any = None) -> Any:
    """The p at which nbdtr is y."""

def fdtr(dfn: Any, dfd: Any, x: Any, /, out: Any = None) -> Any:
    """The F distribution's probability below x."""

def fdtrc(dfn: Any, dfd: Any, x: Any, /, out: Any = None) -> Any:
    """The F distribution's probability above x."""

def fdtri(dfn: Any, dfd: Any, p: Any, /, out: Any = None) -> Any:
    """The x at which fdtr is p."""

def stdtr(df: Any, t: Any, /, out: Any = None) -> Any:
    """Student's distribution's probability below t."""

def stdtrit(df: Any, p: Any, /, out: Any = None) -> Any:
    """The t at which stdtr is p."""

def gdtr(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """The probability below x of the gamma distribution of rate a and shape b."""

def gdtrc(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """The probability above x of the gamma distribution of rate a and shape b."""

def pdtr(k: Any, m: Any, /, out: Any = None) -> Any:
    """The chance that a Poisson count of mean m is at most k."""

def pdtrc(k: Any, m: Any, /, out: Any = None) -> Any:
    """The chance that a Poisson count of mean m is more than k."""

def pdtri(k: Any, y: Any, /, out: Any = None) -> Any:
    """The m at which pdtr is y."""

def chdtr(v: Any, x: Any, /, out: Any = None) -> Any:
    """The chi-square distribution's probability below x."""

def chdtrc(v: Any, x: Any, /, out: Any = None) -> Any:
    """The chi-square distribution's probability above x."""

def chdtri(v: Any, p: Any, /, out: Any = None) -> Any:
    """The x at which chdtrc is p."""

def cbrt(x: Any, /, out: Any = None) -> ndarray:
    """The cube root."""

def exp2(x: Any, /, out: Any = None) -> ndarray:
    """2**x."""

def exp10(x: Any, /, out: Any = None) -> ndarray:
    """10**x."""

def round(x: Any, /, out: Any = None) -> ndarray:
    """The nearest whole number; of two, the even one."""

def sinc(x: Any) -> Any:
    """As NumPy's."""

def log1p(x: Any, /, out: Any = None) -> ndarray:
    """log(1 + x), accurate near 0 also for complex numbers."""

def expm1(x: Any, /, out: Any = None) -> ndarray:
    """exp(x) - 1, accurate near 0 also for complex numbers."""

def exprel(x: Any, /, out: Any = None) -> ndarray:
    """(exp(x) - 1) / x, which is 1 at 0."""

def cosm1(x: Any, /, out: Any = None) -> ndarray:
    """cos(x) - 1, accurate near 0."""

def powm1(x: Any, y: Any, /, out: Any = None) -> ndarray:
    """x**y - 1, accurate near 0."""

def radian(d: Any, m: Any, s: Any, /, out: Any = None) -> ndarray:
    """Degrees, minutes and seconds in radians."""

def sindg(x: Any, /, out: Any = None) -> ndarray:
    """The sine of degrees."""

def cosdg(x: Any, /, out: Any = None) -> ndarray:
    """The cosine of degrees."""

def tandg(x: Any, /, out: Any = None) -> ndarray:
    """The tangent of degrees."""

def cotdg(x: Any, /, out: Any = None) -> ndarray:
    """The cotangent of degrees."""

def ellipkm1(p: Any, /, out: Any = None) -> ndarray:
    """ellipk(1 - p), accurate near 0."""

def ellipk(m: Any, /, out: Any = None) -> ndarray:
    """The complete elliptic integral of the first kind."""

def ellipe(m: Any, /, out: Any = None) -> ndarray:
    """The complete elliptic integral of the second kind."""

def ellipkinc(phi: Any, m: Any, /, out: Any = None) -> ndarray:
    """The elliptic integral of the first kind up to the angle phi."""

def ellipeinc(phi: Any, m: Any, /, out: Any = None) -> ndarray:
    """The elliptic integral of the second kind up to the angle phi."""

def ellipj(u: Any, m: Any, /, out: Any = None) -> Any:
    """Jacobi's sn, cn and dn, and the amplitude, for m from 0 to 1."""

def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: Any = False, return_sign: Any = False
) -> Any:
    """log(sum(b * exp(a))) without overflow; with return_sign, of the sum's size, with its
    sign."""

def softmax(x: Any, axis: Any = None) -> Any:
    """exp(x) / sum(exp(x)) without overflow."""

def log_softmax(x: Any, axis: Any = None) -> Any:
    """The logarithm of softmax."""

def gammasgn(x: Any, /, out: Any = None) -> ndarray:
    """The sign of gamma; NaN at its negative poles."""

def loggamma(z: Any, /, out: Any = None) -> ndarray:
    """The principal branch of the logarithm of gamma; NaN for a negative real number."""

def rgamma(z: Any, /, out: Any = None) -> ndarray:
    """1 / gamma(z), which is 0 at the poles."""

def multigammaln(a: Any, d: Any) -> Any:
    """The logarithm of the gamma function of d dimensions."""

def poch(z: Any, m: Any, /, out: Any = None) -> ndarray:
    """The rising factorial, gamma(z + m) / gamma(z)."""

def beta(a: Any, b: Any, /, out: Any = None) -> ndarray:
    """gamma(a) gamma(b) / gamma(a + b)."""

def betaln(a: Any, b: Any, /, out: Any = None) -> ndarray:
    """The logarithm of beta's size."""

def binom(x: Any, y: Any, /, out: Any = None) -> ndarray:
    """The binomial coefficient of real numbers."""

def comb(N: Any, k: Any, *, exact: Any = False, repetition: Any = False) -> Any:
    """The ways to choose k of N; with `exact`, as a Python integer."""

def perm(N: Any, k: Any, exact: Any = False) -> Any:
    """The ways to choose k of N in order; with `exact`, as a Python integer."""

def factorial(n: Any, exact: Any = False, extend: Any = "zero") -> Any:
    """gamma(n + 1), and 0 below 0; with `exact`, of one number as a Python integer."""

def gammainc(a: Any, x: Any, /, out: Any = None) -> Any:
    """The regularised lower incomplete gamma function."""

def gammaincc(a: Any, x: Any, /, out: Any = None) -> Any:
    """1 - gammainc(a, x), accurate in the tail."""

def gammaincinv(a: Any, y: Any, /, out: Any = None) -> Any:
    """The x at which gammainc is y."""

def gammainccinv(a: Any, y: Any, /, out: Any = None) -> Any:
    """The x at which gammaincc is y."""

def betainc(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """The regularised incomplete beta function."""

def btdtr(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """The regularised incomplete beta function."""

def betaincc(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """1 - betainc(a, b, x), accurate in the tail."""

def betaincinv(a: Any, b: Any, y: Any, /, out: Any = None) -> Any:
    """The x at which betainc is y."""

def btdtri(a: Any, b: Any, y: Any, /, out: Any = None) -> Any:
    """The x at which betainc is y."""

def betainccinv(a: Any, b: Any, y: Any, /, out: Any = None) -> Any:
    """The x at which betaincc is y."""

def entr(x: Any, /, out: Any = None) -> ndarray:
    """-x log(x), which is 0 at 0 and -inf below."""

def rel_entr(x: Any, y: Any, /, out: Any = None) -> ndarray:
    """x log(x / y), which is 0 where x is 0, and inf outside its domain."""

def kl_div(x: Any, y: Any, /, out: Any = None) -> ndarray:
    """rel_entr(x, y) - x + y, accurate where x is near y."""

def huber(delta: Any, r: Any, /, out: Any = None) -> ndarray:
    """A loss that is r**2 / 2 up to delta, and linear beyond."""

def pseudo_huber(delta: Any, r: Any, /, out: Any = None) -> ndarray:
    """delta**2 (sqrt(1 + (r / delta)**2) - 1), a smooth form of huber."""

def boxcox(x: Any, lmbda: Any, /, out: Any = None) -> ndarray:
    """(x**lmbda - 1) / lmbda, which is log(x) where lmbda is 0."""

def boxcox1p(x: Any, lmbda: Any, /, out: Any = None) -> ndarray:
    """boxcox of 1 + x."""

def inv_boxcox(y: Any, lmbda: Any, /, out: Any = None) -> ndarray:
    """The inverse of boxcox."""

def inv_boxcox1p(y: Any, lmbda: Any, /, out: Any = None) -> ndarray:
    """The inverse of boxcox1p."""

def softplus(x: Any, /, out: Any = None) -> ndarray:
    """log(1 + exp(x)) without overflow."""

def log_expit(x: Any, /, out: Any = None) -> ndarray:
    """The logarithm of expit, accurate in both tails."""

def erfcx(x: Any, /, out: Any = None) -> ndarray:
    """exp(x**2) erfc(x), without overflow."""

def log_ndtr(x: Any, /, out: Any = None) -> ndarray:
    """The logarithm of ndtr, accurate in both tails."""

def exp1(x: Any, /, out: Any = None) -> ndarray:
    """The exponential integral E1."""

def expi(x: Any, /, out: Any = None) -> ndarray:
    """The exponential integral Ei."""

def expn(n: Any, x: Any, /, out: Any = None) -> ndarray:
    """The exponential integral of a whole order."""

def shichi(x: Any, /, out: Any = None) -> Any:
    """The hyperbolic sine and cosine integrals."""

def sici(x: Any, /, out: Any = None) -> Any:
    """The sine and cosine integrals."""

def lambertw(z: Any, k: Any = 0, tol: Any = 1e-08) -> Any:
    """Branch k of the w for which w exp(w) is z. It is exact to rounding, whatever tol
    allows."""

def lpmv(m: Any, v: Any, x: Any, /, out: Any = None) -> Any:
    """The associated Legendre function of a whole order m and a whole degree v."""

def sph_harm_y(n: Any, m: Any, theta: Any, phi: Any, *, diff_n: Any = 0) -> Any:
    """The spherical harmonic of degree n and order m; theta is polar, and phi the azimuth."""

def wright_bessel(a: Any, b: Any, x: Any, /, out: Any = None) -> Any:
    """The sum of x**k / (k! gamma(a k + b)) over k from 0, for arguments that are not
    negative."""

def psi(z: Any, /, out: Any = None) -> ndarray:
    """The derivative of the logarithm of gamma."""

def digamma(z: Any, /, out: Any = None) -> ndarray:
    """The derivative of the logarithm of gamma."""

def zeta(x: Any, q: Any = None, out: Any = None) -> Any:
    """The sum of (q + k)**-x over k from 0; without q, Riemann's function of any real x."""

def zetac(x: Any, /, out: Any = None) -> ndarray:
    """zeta(x) - 1, accurate for a large x."""

def polygamma(n: Any, x: Any) -> Any:
    """The nth derivative of psi."""
