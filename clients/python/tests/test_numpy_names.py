"""The parts of NumPy that the client itself provides."""

import io
import math
import pickle

import numpy as np
import pytest

import arrayd as cp

X = np.random.default_rng(0).normal(size=(4, 5))
K = np.arange(20).reshape(4, 5) * 7 % 11


def triangle(n):
    total, left = 0, n
    while left > 0:
        total += left
        left -= 1
    return total + n


def powers(x, n, scale=1):
    for _ in range(n % 3):
        x = x * x if x > 0 or n == 4 else max(np.sin(x), -0.5)
    return x * scale, n


def tens(line, width, axis, keywords):
    line[: width[0]] = keywords["value"] + axis


@pytest.mark.parametrize(
    "call",
    [
        "xp.vectorize(triangle)(k)",
        "xp.vectorize(powers, excluded=['scale'])(x, k[0], scale=3)",
        "xp.vectorize(lambda a, b: xp.hypot(a, 2 - b), 'f')(x, 1)",
        "xp.vectorize(lambda a: 1.5 if a else 0)(k[0, 1])",
        "xp.vectorize(lambda a, b: (a, b) if a > 0 and b < 2 else (-a, max(b, 1)))(x.T, k[:, 0])",
        "xp.vectorize(lambda n: 2 ** (n - 2) if n >= 2 else n)(k)",
        "xp.vectorize(lambda a: a if a < 99 else a.missing)(x)",
        "xp.vectorize(lambda a, n: n if a > X[0, 0] else a)(x, k)",
        "xp.vectorize(abs, [int])(x[:0])",
        "xp.piecewise(x, [x < 0, x < -1], [lambda v, s: v * s, 7, lambda v, s: -v], 3)",
        "xp.pad(k, (1, 2), tens, value=10)",
        "np.add.reduceat(x, [0, 2]), np.fmax.accumulate(x, 1), xp.gcd.outer(k, k[0])",
        "(xp.multiply.at(x, (slice(1, None), [0, 0]), 2), x)[1]",
        "xp.delete(x, slice(1, 3), 1), xp.add(x, x, k, casting='unsafe'), k",
        "xp.add.nin, xp.multiply.identity, isinstance(xp.sin, xp.ufunc), xp.ndim(None)",
        "xp.broadcast(x, k[0], 1).shape, list(xp.broadcast(k[0], 1))[1], xp.shape([x, x])",
        "next(f := k.T.flat), next(f), f.index, f.coords, isinstance(f, xp.flatiter)",
        "xp.zeros_like(x.T, order='A', shape=(2, 3, 4)).strides, xp.fromstring('1 2', sep=' ')",
        "xp.format_float_positional(x[0, 0], 3), xp.common_type(k).__name__",
    ],
)
def test_beside_numpy(call):
    def run(xp):
        value = eval(call, globals() | {"xp": xp, "x": xp.array(X), "k": xp.array(K)})
        items = value if isinstance(value, tuple) else (value,)
        return [cp.asnumpy(xp.asarray(v) if isinstance(v, tuple) else v) for v in items]

    for ours, theirs in zip(run(cp), run(np), strict=True):
        if theirs.dtype.kind == "f":
            np.testing.assert_allclose(ours, theirs, 4 * np.finfo(theirs.dtype).eps, strict=True)
        else:
            np.testing.assert_array_equal(ours, theirs, strict=True)


def test_a_vectorized_formula_is_lazy(session):
    x = cp.array(X)
    session.counts.clear()
    y = cp.vectorize(lambda a: 0 if a < 0 else min(cp.exp(a) + 1, 3))(x)
    assert session.counts["programs"] == 0
    np.testing.assert_allclose(y.get(), np.where(X < 0, 0, np.minimum(np.exp(X) + 1, 3)))
    for function in (math.sin, cp.sum):
        with pytest.raises(TypeError, match="vectorized function"):
            cp.vectorize(function)(x)


def test_former_names(capsys):
    x, k = cp.array(X), cp.array(K)
    cp.testing.assert_array_equal(cp.in1d(k, [1, 2], invert=True), ~np.isin(K, [1, 2]).ravel())
    cp.testing.assert_array_equal(cp.msort(x), np.sort(X, 0))
    cp.testing.assert_allclose(cp.trapz(x), np.trapezoid(X))
    assert cp.asfarray(k, int).dtype == float
    cp.who({"x": x, "again": x, "n": 1})
    assert capsys.readouterr().out.split()[4:10] == ["x", "4", "x", "5", "160", "float64"]


def test_placing_no_values_is_refused_at_the_call():
    with pytest.raises(ValueError, match="no values"):
        cp.place(cp.array(X), X > 0, [])


def test_files():
    cp.savez(archive := io.BytesIO(), x=cp.array(X))
    with cp.load(io.BytesIO(archive.getvalue())) as members:
        assert members.files == ["x"]
        members["x"].dump(pickled := io.BytesIO())
    cp.testing.assert_array_equal(cp.load(io.BytesIO(pickled.getvalue()), allow_pickle=True), X)
    with pytest.raises(ValueError, match="pickle"):
        cp.load(io.BytesIO(pickled.getvalue()))
    assert isinstance(pickle.loads(pickle.dumps(cp.add)), cp.ufunc)


def test_states_of_generators():
    cp.random.seed(5)
    state, first = cp.random.get_state(), cp.random.bytes(9)
    assert len(first) == 9 and cp.random.get_random_state().bytes(9) != first
    cp.random.set_state(state)
    assert cp.random.bytes(9) == first
    cp.random.set_random_state(cp.random.RandomState(5))
    assert cp.random.bytes(9) == first == cp.random.Generator(cp.random.XORWOW(5)).bytes(9)
    out, rng = cp.zeros(3), cp.random.default_rng(1)
    assert rng.standard_gamma(2, out=out) is out and out.min() > 0
    with pytest.raises(TypeError, match="float32"):
        rng.random(dtype="f4", out=out)
    with pytest.raises(ValueError, match="shape"):
        rng.random(1, out=out)


def test_results_are_of_the_kind_that_was_given():
    total = cp.fuse(lambda a: cp.sum(a, 0))
    assert type(total(X)) is np.ndarray and type(total(cp.array(X))) is cp.ndarray
    assert cp.dot(cp.ones((0, 2)), cp.ones(2), out=(out := cp.ones(0))) is out
