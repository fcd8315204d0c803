"""Users' kernels through the client. tests/e2e/test_user_kernels.py judges their translation."""

import inspect
import pickle

import numpy as np
import pytest

import arrayd as cp

STEP = cp.ElementwiseKernel(
    "T x, T s",
    "T y",
    "// a 'comment' with {braces}\ny = BLEND(x);",
    "step",
    preamble="#define BLEND(a) \\\n (a / 2 + s)",
)
NORM = cp.ReductionKernel("T x", "T y", "x * x", "a + b", "y = sqrt(a)", 0)
X = np.arange(12.0).reshape(3, 4)


def test_making_them_needs_no_server(python):
    script = """
        import arrayd as cp
        from arrayd.cupyx import jit
        cp.ElementwiseKernel("T x", "T y", "y = x")
        cp.ReductionKernel("T x", "T y", "x", "a + b", "y = a", "0")
        raw = cp.RawModule(code="").get_function("f")
        for run in (lambda: raw((1,), (1,), ()), lambda: jit.rawkernel()(len)[1, 1]()):
            try:
                run()
            except NotImplementedError as error:
                print(error)
    """
    first, second = python(script, ARRAYD_URL="not an address").splitlines()
    assert "RawKernel 'f' needs to be compiled" in first and "cupyx.jit" in second


def test_results_and_outputs():
    x, out = cp.asarray(X), cp.zeros((2, 4, 3))
    assert STEP(x.T, np.float32(1), part := out[1]) is part
    assert NORM(x, axis=0, out=out[0, :, 0]).base is out
    assert np.array_equal(out[1].get(), X.T / 2 + 1)
    assert np.allclose(out[0, :, 0].get(), np.linalg.norm(X, axis=0), 1e-15, 0)
    both = cp.ElementwiseKernel("T x", "T y, raw int32 n", "y = x + 1; y *= x; n[11 - i] = i")
    y, n = both(x, x, cp.zeros(12, "i4"))
    assert y is x and np.array_equal(x.get(), (X + 1) ** 2) and n.get()[0] == 11
    assert pickle.loads(pickle.dumps(STEP))(x[0, :1], 2).get() == [2.5]


def test_errors():
    x = cp.asarray(X)
    with pytest.raises(NotImplementedError, match="line 1 of the operation of 'kernel'.*blockIdx"):
        cp.ElementwiseKernel("T x", "T y", "y = blockIdx.x")(x)
    with pytest.raises(TypeError, match="output"):
        STEP(x, 1, X)
    with pytest.raises(IndexError, match="raw"):
        cp.ElementwiseKernel("T x, raw T w", "T y", "y = w[(int)x]")(x, x[0]).get()


def test_a_loop_waits_for_nothing_and_is_replayed(server, session):
    x, before = cp.zeros(3), server.metrics()["iterations_replayed_total"]
    for _ in range(300):
        STEP(x, 1.0, x)
    assert x.get().tolist() == [2] * 3 and server.metrics()["iterations_replayed_total"] > before
    for k in range(20):
        x = STEP(x, k / 7)
    assert session.counts["dry_runs"] <= 2


def test_a_long_text_does_not_overfill_a_piece():
    kernel, x = cp.ElementwiseKernel("T x", "T y", "y = x + 1" + " " * 50_000), cp.zeros(2)
    for _ in range(200):
        x = kernel(x)
    assert x.get().tolist() == [200] * 2


def test_the_servers_classes_stand_in_for_them(session):
    raw = cp.RawKernel("", "f"), cp.RawModule(code="")
    assert np.isclose(cp.remote(lambda x: NORM(STEP(x, 0)))(cp.asarray([6.0, 8])).get(), 5)
    for kernel in (STEP, NORM, *raw):
        theirs = cp._classes.find(kernel._row_name)
        wanted = inspect.signature(theirs).parameters
        assert list(inspect.signature(type(kernel)).parameters) == list(wanted)
        needed = {name: "x" for name, each in wanted.items() if each.default is each.empty}
        assert vars(theirs(**needed or {"code": ""})).keys() == vars(kernel).keys()
