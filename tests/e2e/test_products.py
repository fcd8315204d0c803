"""Products, einsum, covariances and distances, against NumPy and SciPy."""

import numpy as np
import pytest
from accuracy import INEXACT, LAYOUTS, assert_close, check_close, check_refused
from harness import ApiError, Server
from oracle import DTYPES, check, numpy_run, random_array


def arrays(dtype, **shapes):
    return {
        name: random_array(shape, dtype, seed) for seed, (name, shape) in enumerate(shapes.items())
    }


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("m", [5, 50])  # only the larger product goes to BLAS
def test_every_dtype(server, dtype, m):
    programs = ["a @ b", "a @ v", "vdot(v, v)", "outer(v, v)", "einsum('ij,jk', a, b)"]
    check_close(server, programs, 8, **arrays(dtype, a=(m, 7), b=(7, 3), v=7))


def test_operands_are_promoted(server):
    programs = [
        "a.astype('int8') @ a.astype('float16')",
        "a.astype('float32') @ a",
        "a.astype('float32') @ (1j * a).astype('complex64')",
        "matmul(a, a, dtype='float32')",
        "dot(2, a.astype('float32'))",
        "[[1, 2], [3, 4]] @ a[:2]",
        "einsum('ij->i', a.astype('int8'), dtype='int64')",
    ]
    check_close(server, programs, 8, a=random_array((4, 4), "int64"))


@pytest.mark.parametrize("dtype", ["float16", "float32", "complex128"])
@pytest.mark.parametrize("n", [6, 18])
def test_layouts(server, dtype, n):
    x, y = arrays(dtype, x=(3, n, n), y=(3, n, n)).values()
    sizes = {text: numpy_run(text.format("x"), x=x).shape[-1] for text in LAYOUTS}
    programs = [
        f"{left.format(a)} @ {right.format(b)}"
        for a, b in [("x[1]", "y[2]"), ("x", "y[::2][1]"), ("x[0]", "y[1:]"), ("x[::-1]", "y")]
        for left in LAYOUTS
        for right in LAYOUTS
        if sizes[left] == sizes[right]
    ]
    check_close(server, programs, 8, x=x, y=y)


@pytest.mark.parametrize("shape", [(2, 4, 5), (2, 12, 13)], ids=str)
def test_batches_broadcast(server, shape):
    programs = [
        "x[:, None] @ y[None].mT",
        "x[:, None] @ y[:2, None].mT",
        "x[:1] @ y.mT",
        "x[:, :1] @ y[0].T",
        "x[0] @ y[:, 0, :, None]",
        "x[..., :1] @ y[..., :1].mT",
        "broadcast_to(x[0], x.shape) @ y.mT",
        "broadcast_to(x[0, 0], x.shape[1:]) @ y.mT",
        "x[0, 0] @ y.mT",
        "x @ y[0, 0]",
        "x[0, 0] @ y[0, 0]",
        "ones((2, 7, x.shape[1])) @ x",
        "(x + 1)[:, 1:3] @ (2 * y).mT",
        "x[:0] @ y[0].T",
        "x[:, :0] @ y.mT",
        "x[..., :0] @ y[..., :0].mT",
        "x[0, 0, :0] @ y[0, 0, :0]",
    ]
    check_close(server, programs, 8, **arrays("float64", x=shape, y=shape))


@pytest.mark.parametrize("m, k, n", [(300, 70, 1100), (3, 20000, 2), (1100, 2, 1030)])
def test_products_of_several_tiles(server, m, k, n):
    a, b = (x.astype("float32") for x in arrays("int8", a=(m, k), b=(k, n)).values())
    a, b = np.round(a / 16), np.round(b / 16)
    server.upload("at", a.T.copy())
    server.upload("bt", b.T.copy())
    program = "all(a @ b == want), all(at.T @ bt.T == want)"
    assert server.run(program, a=a, b=b, want=a @ b) == (True, True)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_large_stored_matrices_times_vectors(server, dtype):
    stored = arrays(dtype, a=(2, 9000, 4), v=(9000, 4))
    for name, x in stored.items():
        server.upload(name, x)
    for program in [
        "a[0] @ v[5], a[1].T @ v[:, 2], v[:, 1] @ a[1, :, 1:], v[::-1].T[:, 7] @ a[0].T",
        "v[:, 0] @ a, matvec(a, v[:2]), v[::-1] @ v[0], a[0].T.copy() @ ones(9000, 'f4')",
    ]:
        assert_close(server.run(program), numpy_run(program, **stored), 64, program)


def test_many_small_products(server):
    program = """x = randn(70000, 2, 3, seed=1)
max(abs(x @ x.mT - sum(x[:, :, None] * x[:, None], axis=3)))"""
    assert server.run(program) < 1e-13


def test_float32_keeps_all_its_bits(server):
    program = "full((512, 64), 1 + 2**-23, dtype='float32') @ eye(64, dtype='float32')"
    assert (server.run(program) == np.float32(1 + 2**-23)).all()


def test_float16_is_summed_in_float32(server):
    assert (server.run("ones((8, 4000), 'f2') @ ones((4000, 8), 'f2')") == 4000).all()


def test_transposed_and_sliced_operands_are_not_copied(server):
    server.post("randn(40, 30, 20)", store="x")
    for program in ["x[0].T @ x[1]", "x @ x.mT", "x[::2, 2:, 3:].mT @ x[0, 2:]", "x @ x[0].T"]:
        assert server.stats(program)["kernels"] == 1, program
    assert server.stats("einsum('bij,bik->bjk', x, x)")["kernels"] == 1
    assert server.stats("exp(x[0] @ (x[0, 0] + 1))")["kernels"] == 1
    assert server.stats("exp(x[:, :3, :3] @ (x[:, 3:6, :3] + 1))")["kernels"] == 1


@pytest.mark.parametrize("dtype", ["int32", "float64", "complex64"])
def test_the_other_products(server, dtype):
    programs = [
        "dot(t, u)",
        "t.dot(v)",
        "dot(v, u)",
        "dot(v[0], t)",
        "inner(t, t[0])",
        "inner(v, v)",
        "vdot(t, u)",
        "vecdot(t, v)",
        "linalg.vecdot(t, t[0], axis=-2)",
        "matvec(t, t[:, 0])",
        "vecmat(t[:, 0], u)",
        "tensordot(t, t[0])",
        "tensordot(v, t, 0)",
        "tensordot(t, u, axes=([2, 0], [1, 0]))",
        "linalg.tensordot(t, u, axes=(-1, 1))",
        "tensordot(t[:0], u[:0], axes=(0, 0))",
        "linalg.matmul(t, u)",
        "linalg.multi_dot([v, u[0], t[0], u[1], t[1], v])",
        "linalg.multi_dot([t[0], u[0], t[1]])",
        "linalg.multi_dot([v, v])",
        "outer(t, v)",
        "linalg.outer(v, v[1:])",
        "kron(t, u[0])",
        "kron(v, 2)",
        "cross(u, u[0, 1])",
        "cross(t, u, axisa=1, axisc=0)",
        "cross(t, t[::-1], axis=1)",
        "linalg.cross(t, t[0], axis=-2)",
        "trace(t)",
        "t.trace(1, 1, 2, 'complex128')",
        "linalg.trace(t, offset=-1)",
        "linalg.diagonal(t, offset=2)",
        "linalg.matrix_transpose(t)",
    ]
    check_close(server, programs, 16, **arrays(dtype, t=(2, 3, 4), u=(2, 4, 3), v=4))


@pytest.mark.parametrize("dtype", ["int64", "float64"])
def test_einsum(server, dtype):
    arguments = [
        "'ii', s",
        "'ii->i', s",
        "'ji', s",
        "'Ba', t[0]",
        "'ijk->', t",
        "'ijk->kij', t",
        "'i,i', v, v",
        "'i,j', v, v",
        "'ij,ij->ij', s, s",
        "',i', 2, v",
        "' b i j , b j k -> b i k ', t, u",
        "'bij,bji->b', t, u",
        "'bij,cjk->kc', t, u",
        "'bij,bji', t, u",
        "'...ij,...jk', t, u[:, None]",
        "'i...j,j->...i', t, v",
        "'...,...', t, v",
        "'ij,jk->ik', t[0, :, :1], u[0]",
        "'iij,jj->ij', t[:, :2], s",
        "'i,ij,j', v, s, v",
        "'ab,cd,bc,de,ea->', s, s, s, s, s, optimize=True",
        "'bij,jk,bkl->bil', t, s, u, optimize='greedy'",
        "'ij,jk', s[:, :0], s[:0]",
        "'ij,kj', s[:0], s",
        "t, [0, 1, 2], v, [2]",
        "t, [0, ..., 30], v, [30], [..., 0]",
    ]
    inputs = arrays(dtype, t=(2, 3, 4), u=(2, 4, 3), v=4, s=(4, 4))
    check_close(server, [f"einsum({text})" for text in arguments], 32, **inputs)


@pytest.mark.parametrize(
    "result",
    [
        "einsum('ii->i', a)",
        "einsum('ji', a[1:])",
        "einsum(a, [1, 0])",
        "einsum('ij->i', a)",
        "linalg.matrix_transpose(a)",
        "linalg.diagonal(a)",
        "linalg.matrix_power(a, 1)",
        "linalg.matrix_power(a, 2)",
        "fft.fftn(a, axes=())",
        "fft.fftshift(a[:1, :1])",
        "linalg.multi_dot([a, a, a])",
    ],
)
def test_results_share_memory_where_numpys_do(server, result):
    setup = f"a = arange(9.0).reshape(3, 3); r = {result}; "
    check(server, setup + "a[...] = 7; r")
    check(server, setup + "r[0] = -1; a")


def test_a_loop_of_library_calls_holds_memory_flat(server):
    program = """a = randn(64, 64, seed=1) / 8; x = eye(64)
for i in range({}):
    x = fft.irfft(fft.rfft(tanh(a @ x)))
    x[0] = linalg.solve(a, x[1])
sum(x)"""
    short, long = (server.stats(program.format(count))["peak_bytes"] for count in (50, 200))
    assert long < 2 * short


def test_chains_avoid_large_intermediates(server):
    setup = "a = randn(100000, 2, seed=1); b = randn(2, 100000, seed=2); "
    wanted = server.run(setup + "(a @ (b @ a))[:9]")
    for chain in ["einsum('ij,jk,kl->il', a, b, a)", "linalg.multi_dot([a, b, a])"]:
        assert_close(server.run(f"{setup}{chain}[:9]"), wanted, 64, chain)


@pytest.mark.parametrize("dtype", ["int16", *INEXACT[::3]])
def test_covariances(server, dtype):
    programs = [
        "cov(x)",
        "cov(x[0])",
        "cov(x[0], x[1])",
        "cov(x.T, x[:2].T, rowvar=False, bias=True)",
        "cov(x, ddof=3)",
        "cov(x, fweights=f)",
        "cov(x, aweights=f / 3, ddof=2)",
        "cov(x, fweights=f, aweights=f[::-1])",
        "cov(x[:, :1])",
        "cov(x.real, dtype='float32')",
        "cov(x[:0].real.astype('float64'))",
        "corrcoef(x)",
        "corrcoef(x[0])",
        "corrcoef(x[0], x[1:], True)",
        "corrcoef(x.T, rowvar=False)",
    ]
    check_close(server, programs, 16, x=random_array((4, 30), dtype), f=np.arange(30) % 4)


def test_distances(server):
    metrics = "euclidean sqeuclidean cityblock chebyshev minkowski cosine correlation hamming"
    arguments = [f"a, b, '{metric}'" for metric in [*metrics.split(), "braycurtis", "canberra"]]
    arguments += ["a, b, 'minkowski', p=3", "a[:0], b", "a.astype('f4')[::-1], b.astype('i1')"]
    a, b = (x % 4 for x in arrays("int64", a=(9, 6), b=(5, 6)).values())
    check_close(server, [f"spatial.distance.cdist({text})" for text in arguments], 8, a=a, b=b)


def test_numpys_errors(server):
    check_refused(
        server,
        [
            "ones((2, 3)) @ ones((2, 3))",
            "ones(3) @ ones(1)",
            "ones((2, 3, 3)) @ ones((3, 3, 3))",
            "ones(3) @ 2",
            "matmul(ones(3), ones(3), dtype='int64')",
            "matvec(ones(3), ones(3))",
            "dot(ones((2, 3)), ones((2, 3)))",
            "inner(ones(3), ones(1))",
            "vdot(ones(3), ones(4))",
            "vecdot(ones((2, 3)), ones((2, 1)))",
            "vecdot(ones(3), ones(3), axis=1)",
            "tensordot(ones((2, 3)), ones((3, 2)))",
            "tensordot(ones((2, 3)), ones((2, 3)), ([0, 1], [0]))",
            "tensordot(ones(3), ones(3), 2)",
            "linalg.outer(ones((2, 2)), ones(2))",
            "linalg.multi_dot([ones(2)])",
            "linalg.multi_dot([ones(2), ones(2), ones(2)])",
            "cross(ones(4), ones(4))",
            "trace(ones(3))",
            "einsum('ij,jk', ones((2, 3)))",
            "einsum('ij,jk', ones((2, 3)), ones((2, 3)))",
            "einsum('ii', ones((2, 3)))",
            "einsum('ii', ones((1, 3)))",
            "einsum('i', ones((2, 3)))",
            "einsum('ijk', ones((2, 3)))",
            "einsum('i->j', ones(2))",
            "einsum('i->ii', ones(2))",
            "einsum('i1', ones((2, 2)))",
            "einsum('..i', ones(2))",
            "einsum('...i...', ones(2))",
            "einsum('...i->i', ones((2, 2)))",
            "einsum('i->i->i', ones(2))",
            "einsum('i,i', ones(2), ones(2), dtype='float32')",
            "einsum(ones(2), [52])",
            "einsum(ones(2))",
            "cov(ones((2, 2, 2)))",
            "cov(ones(3), ones(4))",
            "cov(ones(3), ddof=0.5)",
            "cov(ones(3), fweights=[1, 1.5, 1])",
            "cov(ones(3), aweights=[1, -1, 1])",
        ],
    )


@pytest.mark.parametrize(
    "program, named",
    [
        ("matmul(eye(2), eye(2), out=eye(3))", "out has the shape"),
        ("matmul(eye(2), eye(2), axes=[(0, 1)] * 3)", "'axes'"),
        ("einsum('ii', eye(2), casting='all')", "casting"),
        ("einsum('ii', eye(2), optimize=['path', (0,)])", "optimize"),
        ("cov(ones(3), aweights=ones(2))", "aweights"),
        ("spatial.distance.cdist(eye(2), eye(2), 'earth')", "metric='earth'"),
        ("spatial.distance.cdist(eye(2), eye(2), 'js', w=ones(2))", "'w'"),
        ("spatial.distance.cdist(eye(2), eye(2), p=3)", "'p'"),
        ("spatial.distance.cdist(eye(2), eye(3))", r"\(3, 3\)"),
    ],
)
def test_a_refused_argument_is_named(server, program, named):
    with pytest.raises(ApiError, match=f"^400 .*{named}"):
        server.post(program)


def test_the_bits_do_not_depend_on_the_threads():
    program = """a = randn(400, 400, dtype='float32', seed=1)
a @ a, linalg.inv(a), linalg.eigvalsh(a.reshape(100, 40, 40)), fft.rfft2(a)"""
    results = []
    for threads in ("1", "3"):
        with Server("--device", "cpu", "--cpu-threads", threads) as server:
            results.append([part.tobytes() for part in server.run(program)])
    assert results[0] == results[1]


def test_a_missing_library_fails_only_its_own_calls(tmp_path):
    (tmp_path / "libopenblas.so.0").touch()
    with Server("--device", "cpu", environment={"LD_LIBRARY_PATH": str(tmp_path)}) as server:
        for program in ("eye(9) @ eye(9)", "linalg.inv(eye(3))"):
            with pytest.raises(ApiError, match="^503 .*OpenBLAS"):
                server.post(program)
        assert server.run("fft.fft(eye(3) @ ones(3))")[0] == 3
        assert server.state()[1] == [0]
