"""scipy.special's formulas, against SciPy, or exact values where SciPy is less accurate."""

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, check, numpy_run
from refusals import assert_refused_alike

RANDOM = np.random.default_rng(0)
COUNT = 150


def sizes(low, high):
    return 10 ** RANDOM.uniform(low, high, COUNT)


def chances():
    return RANDOM.uniform(0, 1, COUNT)


ARGUMENTS = {
    "x": np.concatenate([RANDOM.uniform(-25, 25, COUNT - 50), sizes(-9, 2.5)[:50]]),
    "e": np.resize([0, 0.5, 1, 2, -1, -2, -0.5, 800, -800, np.inf, -np.inf, np.nan], COUNT),
    "a": sizes(-3, 3),
    "b": sizes(-3, 3),
    "g": RANDOM.normal(0, 2, COUNT),
    "p": np.concatenate([chances()[23:], sizes(-30, 0)[:10], 1 - sizes(-9, 0)[:10], [0, 1, 2]]),
    "k": RANDOM.integers(0, 30, COUNT),
    "z": sizes(-2, 1.5) * np.exp(2j * np.pi * chances()),
}
# Each has a tolerance in proportion to the result, which covers SciPy's own error, and one beside
# it for the functions that have zeros. Those of e are at the edges.
FAMILIES = {
    "short": (
        1e-13,
        0,
        """entr(x); entr(e); rel_entr(a, b); rel_entr(e, e[:, None]); kl_div(a, 3 * a); huber(g, x)
        kl_div(e[:9], e[:9, None]); pseudo_huber(g, x); boxcox(a, g); boxcox(e, 0); boxcox(e, -1)
        boxcox1p(p, g); inv_boxcox(p, g); inv_boxcox1p(p / 9, g); softplus(x); softplus(e); exp2(x)
        log_expit(x); log_expit(e); erfcx(x); erfcx(e); log_ndtr(-a); log_ndtr(g); log_ndtr(e)
        cbrt(x); exp10(x); round(k / 2); sinc(p / 3); log1p(p); log1p(z); expm1(x); expm1(z)
        exprel(x); exprel(e); cosm1(p); powm1(a, g); radian(k, 30, a); sindg(x); cosdg(k * 45)
        tandg(k * 45); cotdg(k * 45); tandg(g * 9)""",
    ),
    "gamma": (
        1e-11,
        0,
        """gammasgn(x); gammasgn(e); loggamma(e); loggamma(z); rgamma(x); rgamma(z); rgamma(-k)
        multigammaln(a + 2, 4); poch(x, g); poch(-k, 3); poch(a, g * 9); poch(e[:7], e[:7, None])
        beta(x, g); beta(a, b / 9); beta(-k, 2); betaln(x, g); betaln(a + 2, 3); psi(x)
        binom(g * 9, g[::-1])
        binom(k, e[:7, None]); binom(g, a / 9); digamma(z); psi(e); zeta(x); zeta(e); zetac(g * 9)
        zeta(a + 1, b); zeta(2 * k, g); zeta(e[:7], e[:7, None]); polygamma(k % 4, x); factorial(g)
        gamma(z); xlogy(z, z[::-1]); xlog1py(k, z / 1e9); logsumexp(z * 99, b=k)
        wright_bessel(p, k, a / 99); wright_bessel(0, g, a / 2)
        wright_bessel(e[:7], 1, e[:7, None])
        comb(k, 4); comb(k, k[::-1] // 9, repetition=True); perm(k, 3); factorial(k)""",
    ),
    "waves": (
        1e-13,
        1e-14,
        """j0(x); j1(x); y0(x); y1(x); j0(e); j1(e); y0(e); y1(e); yn(k - 9, a); yn(3, e); expi(x)
        spherical_yn(k, x); spherical_yn(k, x, True); spherical_yn(2, e); sici(x); sici(e); expi(e)
        shichi(x); shichi(e); ellipj(g * 3, p); sph_harm_y(k, k[::-1] - 15, g, x)""",
    ),
    "decays": (
        2e-13,
        0,
        """i0(x); i0e(x); i1(x); i1e(x); k0(x); k0e(a); k1(x); k1e(a); i0e(e); i1e(e); k0(e); k1(e)
        exp1(x); exp1(e); expn(k, a / 9); expn(k % 3, e); ellipk(p); ellipk(e); ellipkm1(p)
        ellipe(p); ellipe(e); ellipkinc(x, p); ellipkinc(g, -a); ellipeinc(x, p); ellipeinc(g, -a)
        lambertw(z, k % 5 - 2, 1e-15); lambertw(g / 9, -1, 1e-15); lambertw(e)""",
    ),
    "tails": (
        2e-11,
        1e-300,
        """gammainc(a, b); gammaincc(a, b); gammainc(a, a + g * a**0.5); gammaincc(e, e[:12, None])
        betainc(a, b, p); betaincc(a, b, p); betainc(e[:5], e[:5, None], p[-4:, None, None])
        bdtr(k, 20, p); bdtrc(k - 1, 20, p); nbdtr(k, 5, p); nbdtrc(k, 5, p); fdtr(a, b, x)
        fdtrc(a, 5, x); stdtr(a, x); stdtr(3, e); gdtr(a, b, g); gdtrc(a, b, g); pdtr(x, a)
        pdtrc(k, x); chdtr(a, x); chdtrc(a, x); lpmv(k % 9 - 4, k - 9, g / 9)""",
    ),
    "inverses": (
        1e-10,
        1e-300,
        """gammaincinv(a, p); gammainccinv(a, p); betaincinv(a + 0.2, b + 0.2, p); pdtri(k, p)
        betainccinv(k + 1, 3, p); bdtri(k, 40, p[0]); nbdtri(k, 4, p[1]); fdtri(k + 1, 7, p)
        stdtrit(k + 1, p + 1e-9); chdtri(a, p)""",
    ),
}


def special_calls(calls):
    return [f"special.{call.strip()}" for call in calls.replace("\n", ";").split(";")]


@pytest.mark.parametrize("family", FAMILIES)
def test_values(server, family):
    rtol, atol, calls = FAMILIES[family]
    program = "{" + ", ".join(f"{call!r}: asarray({call})" for call in special_calls(calls)) + "}"
    results, wanted = server.run(program, **ARGUMENTS), numpy_run(program, **ARGUMENTS)
    assert_same(results, wanted, rtol / np.finfo(float).eps, atol)


# From mpmath, to 50 digits.
EXACT = {
    "betaincc(1e-250, 1e100, 1e-100)": 2.1938393439552027e-251,
    "kl_div(1 + 2**-30, 1)": 4.336808688595695e-19,
    "psi(1.4616321449683622)": -9.241265521729427e-17,
    "poch(1e-10, -1)": -1.0000000001,
    "poch(1e15, 0.5)": 31622776.601683788,
    "betaln(1e12, 3)": -82.1999161672287,
    "binom(0.5, 1e10)": -2.820947917844567e-16,
    "zeta(-255.5)": 1.401011708795898e301,
    "zetac(200)": 6.223015277861142e-61,
    "j0(1e10)": 2.175591750246892e-06,
    "y1(1e15)": -6.15663864688501e-09,
    "i0(712)": 2.4684110577627523e307,
    "exprel(712)": 2.3184146982986436e306,
    "sindg(1e22)": -0.984807753012208,
    "gammaincc(1e-12, 1)": 2.1938393439574474e-13,
    "gammainc(1e12, 1e12 - 5e6)": 2.866396783250204e-07,
    "stdtr(1, -1e200)": 3.1830988618379067e-201,
    "stdtrit(1, 1e-200)": -3.183098861837907e199,
    "lambertw(-0.36787944117).real": -0.9999971997634111,
    "ellipj(30, 1 - 1e-14)[0]": 0.9999109272048959,
}


def test_where_cancellation_or_overflow_threatens(server):
    results = server.run(f"array([{', '.join(f'special.{call}' for call in EXACT)}])")
    np.testing.assert_allclose(results, list(EXACT.values()), 5e-13)


def test_dtypes_layouts_and_out(server):
    calls = """entr(f); beta(f, f); huber(1.0, f.T); j0(f[:0]); gammainc(f, f[0]); psi(f + 1j)
    j1(2); entr(h); binom(h, 2); softmax(h); logsumexp(h); multigammaln(f, 1).itemsize
    polygamma(1, f); binom(arange(9), 3); nbdtr(int8([2]), 3, f[0, 0])
    sici(f)[1]; lambertw(f); betaincinv(2, 3, f[:0])
    yn(f[:0], 1);     k0(f, out=o[0]); o[0]; entr(f[0], o[1]); o[1]; shichi(f, out=(o[2], o[3]))[0]
    o[3]; comb(60, 30, exact=True); perm(9, 2, True); factorial(20, True)
    logsumexp(f, 0, f - 1, return_sign=True)[0]
    logsumexp(f, 1, -f, True, True)[1]; logsumexp(f - inf, return_sign=True)[1]"""
    program = "o = zeros((4, 2, 3), 'f4')\n" + ", ".join(special_calls(calls))
    f = np.linspace(0.3, 2.2, 6, dtype="f4").reshape(2, 3)
    check(server, program.replace("special.o[", "o["), 16, f=f, h=f.astype("f2"))


def test_whole_results_are_exact(server):
    results = server.run("special.binom(40, arange(41)), special.poch(arange(1, 999), 4)")
    n = np.arange(1, 999)
    assert results[0].sum() == 2**40 and (results[1] == n * (n + 1) * (n + 2) * (n + 3)).all()


def test_bad_arguments(server):
    calls = """j0(1j); beta(1, 1j); multigammaln(1, 5); multigammaln(9, 1.5); entr(ones(2), ones(3))
    huber(ones(2), ones(3)); sph_harm_y(1.5, 1, 1, 1)"""
    assert_refused_alike(server, "", ";".join(special_calls(calls)))
    for call in ["lpmv(1, 2.5, 0)", "yn(10**9, 1)", "sph_harm_y(5000, 5000, 1, 1)"]:
        with pytest.raises(ApiError, match="not supported"):
            server.run(f"special.{call}")
