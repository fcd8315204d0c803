"""Solvers, factorisations and norms against NumPy; by their invariants where signs are free."""

import numpy as np
import pytest
from accuracy import INEXACT, LAYOUTS, assert_close, check_close, check_refused
from harness import ApiError, Server
from oracle import random_array
from standin import standin_server

STANDARD = """cholesky cross det diagonal eig eigh eigvals eigvalsh inv matmul matrix_norm
matrix_power matrix_rank matrix_transpose outer pinv qr slogdet solve svd svdvals tensordot trace
vecdot vector_norm"""
SHAPES = [(7, 4), (4, 7), (2, 3, 5, 5), (1, 1), (3, 0), (0, 3), (0, 3, 2), (70, 40)]


def adjoint(x):
    return x.conj().mT


def identity(x):
    return np.broadcast_to(np.eye(x.shape[-1], dtype=x.dtype), x.shape)


def conditioned(shape, dtype, seed=0):
    """Far from singular, yet in need of pivoting."""
    x = random_array(shape, dtype, seed)
    return x + np.roll(identity(x), 1, -1) * (3 * shape[-1] ** 0.5)


def assert_orthonormal(columns):
    products = adjoint(columns) @ columns
    assert_close(products, identity(products), 64)


def assert_like(actual, expected):
    assert [(x.dtype, x.shape) for x in actual] == [(x.dtype, x.shape) for x in expected]


def test_the_array_apis_functions_are_all_there(server):
    names = {name for op in server.get("/v1/ops")["ops"] for name in [op["name"], *op["aliases"]]}
    wanted = {f"linalg.{name}" for name in STANDARD.split()}
    assert len(wanted) == 25 and wanted <= names


@pytest.mark.parametrize("dtype", INEXACT)
def test_square_systems(server, dtype):
    programs = [
        f"linalg.{call}"
        for matrix in ("a", "a[1, 2]", "big", "a[:0]", "a[..., :0, :0]", "a[..., :1, 1:2]")
        for call in (f"inv({matrix})", f"det({matrix})", f"slogdet({matrix})")
    ]
    programs += [
        "linalg.solve(a, b)",
        "linalg.solve(a, b[0, 0, :, 0])",
        "linalg.solve(a[0, 0], b)",
        "linalg.solve(a[:1, :1], b[0, 0])",
        "linalg.solve(a[:, :1], b[0])",
        "linalg.solve(a[0], b)",
        "linalg.solve(a, b[..., :0])",
        "linalg.solve(big, big[0])",
        "linalg.matrix_power(a, -2)",
        "linalg.matrix_power(a, 0)",
        "linalg.matrix_power(a, 1)",
        "linalg.matrix_power(a[0, 0], 11)",
        "linalg.tensorinv(big.reshape(4, 6, 3, 8))",
        "linalg.tensorinv(big.reshape(24, 3, 8), ind=1)",
        "linalg.tensorsolve(big.reshape(4, 6, 3, 8), big[0].reshape(4, 6))",
    ]
    inputs = {"a": conditioned((2, 3, 5, 5), dtype), "big": conditioned((24, 24), dtype) / 15}
    check_close(server, programs, 128, b=random_array((2, 3, 5, 2), dtype, 1), **inputs)


def test_layouts_and_integers(server):
    functions = ["inv", "det", "svdvals", "eigvalsh", "pinv"]
    programs = [f"linalg.{name}({view.format('a')})" for name in functions for view in LAYOUTS]
    programs += [f"linalg.{name}(broadcast_to(a[0], (3, 6, 6)))" for name in functions]
    programs += [f"linalg.{name}([[4, 1], [2, 3]])" for name in [*functions, "cholesky", "cond"]]
    programs += [
        "linalg.inv(eye(3, dtype='bool'))",
        "linalg.inv(full((1, 1), 4.0))",
        "linalg.solve(a.astype('float32'), ones(6, 'int8'))",
        "linalg.matrix_power(array([[1, 1], [1, 0]]), 100)",
        "linalg.tensorsolve(a[0].reshape(6, 2, 3).transpose(1, 0, 2), a[1, 0], axes=(0, 2))",
    ]
    check_close(server, programs, 512, a=random_array((2, 6, 6), "float64"))


def test_stacks_on_both_sides_of_the_batched_routines_limits(server):
    for shape in ("140000, 2, 2", "2, 257, 257"):
        program = f"""x = randn({shape}, seed=1)
one = eye(x.shape[-1])
a = x @ x.mT + one
c = linalg.cholesky(a)
max(abs(a @ linalg.inv(a) - one)), max(abs(c @ c.mT - a))"""
        assert max(server.run(program)) < 1e-11


def test_operands_survive_the_routines_that_overwrite_theirs(server):
    a = conditioned((4, 4), "float64")
    server.upload("a", a)
    program = """t = a.T; c = full((4, 4), 2.0); z = fft.rfft(a)
r = linalg.inv(t), linalg.qr(t), linalg.eigh(c), linalg.svd(c), linalg.eig(t), fft.irfft(z)
a, c, z - fft.rfft(a)"""
    assert_close(server.run(program), (a, np.full((4, 4), 2.0), np.zeros((4, 3), complex)), 0)


def test_determinants_at_the_edges(server):
    programs = [
        f"linalg.{name}({matrix})"
        for name in ("det", "slogdet")
        for matrix in (
            "[[[1, 2], [2, 4]], [[0, 1], [1, 0]], [[0, 0], [0, 0]]]",
            "ones((3, 3), 'complex64')",
            "eye(4) * [1e200, -1e200, 1e-200, 3e-200]",
            "eye(4) * [1e200, -1e200, 1, 1]",
            "eye(4) * [1e-160, 1e-160, 1e200, 1e100]",
        )
    ]
    check_close(server, programs, 2048)


def test_a_nan_spoils_its_own_matrix_alone(server):
    a = np.array([[[np.nan, 1], [1, 1]], [[0, 0], [0, np.nan]], [[2, 0], [0, 4]]])
    program = "linalg.det(a), linalg.inv(a), linalg.solve(a, ones(2)), linalg.det(a[0])"
    *stacks, single = server.run(program, a=a)
    assert np.isnan(single) and all(
        np.isnan(s[:2]).all() and np.isfinite(s[2]).all() for s in stacks
    )


@pytest.mark.parametrize("dtype", INEXACT)
def test_cholesky_and_eigh_read_one_triangle(server, dtype):
    x = random_array((3, 6, 6), dtype)
    a = x @ adjoint(x) + identity(x)
    spoilt = np.where(np.tri(6, dtype=bool), a, np.nan).astype(dtype)
    programs = [
        "linalg.cholesky(a)",
        "linalg.cholesky(a[0])",
        "linalg.cholesky(a.mT, upper=True)",
        "linalg.cholesky(a[:, :0, :0])",
        "linalg.eigvalsh(a)",
        "linalg.eigvalsh(a[0].T, 'U')",
        "linalg.eigh(a[:, :0, :0])",
        "linalg.svd(a, compute_uv=False, hermitian=True)",
        "linalg.pinv(a, hermitian=True)",
        "linalg.matrix_rank(a, hermitian=True)",
    ]
    check_close(server, programs, 128, a=spoilt)
    for arguments in ("a", "conj(a.mT), UPLO='U'"):
        w, v = server.run(f"linalg.eigh({arguments})", a=spoilt)
        assert_close(w, np.linalg.eigvalsh(a), 64)
        assert_close(v * w[..., None, :] @ adjoint(v), a, 64)
        assert_orthonormal(v)


@pytest.mark.parametrize("dtype", INEXACT)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_qr_and_svd(server, dtype, shape):
    a = random_array(shape, dtype)
    modes = ["reduced", "complete", "r", "raw"]
    reduced, complete, only_r, raw = (server.run(f"linalg.qr(a, '{mode}')", a=a) for mode in modes)
    calls = ["svd(a, False)", "svd(a)", "svdvals(a)"]
    thin, full, values = (server.run(f"linalg.{call}", a=a) for call in calls)
    for mode, (q, r) in [("reduced", reduced), ("complete", complete)]:
        assert_like((q, r), np.linalg.qr(a, mode))
        assert_close(q @ r, a, 64)
        assert_orthonormal(q)
        assert not np.tril(r, -1).any()
    assert_close(only_r, reduced[1], 0)
    assert_like(raw, np.linalg.qr(a, "raw"))
    k = min(shape[-2:])
    assert_close(np.triu(raw[0].mT)[..., :k, :], only_r, 0)
    assert_close(values, np.linalg.svdvals(a), 64)
    for is_full, (u, s, vh) in [(False, thin), (True, full)]:
        assert_like((u, s, vh), np.linalg.svd(a, is_full))
        assert_close(s, values, 64)
        assert_close(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a, 128)
        assert_orthonormal(u)
        assert_orthonormal(adjoint(vh))


@pytest.mark.parametrize("dtype", INEXACT)
@pytest.mark.parametrize("shape", [(3, 7, 7), (30, 30), (1, 1), (2, 0, 0)], ids=str)
def test_eig(server, dtype, shape):
    a = random_array(shape, dtype)
    w, v, values = server.run("(*linalg.eig(a), linalg.eigvals(a))", a=a)
    expected = np.linalg.eigvals(a).astype(np.result_type(dtype, "complex64"))
    assert_like((w, values, v), (expected, expected, a.astype(expected.dtype)))
    assert_close(a @ v, v * w[..., None, :], 128)
    assert_close(np.linalg.norm(v, axis=-2), np.ones(w.shape, w.real.dtype), 32)
    for found in (w, values) if a.size else ():
        nearest = abs(found[..., None, :] - expected[..., None]).argmin(-1)
        assert_close(np.take_along_axis(found, nearest, -1), expected, 256)
        if a.dtype.kind == "f":
            assert (np.sort(found) == np.sort(found.conj())).all()


def test_results_have_named_parts(server):
    fields = {"svd": "U S Vh", "qr": "Q R", "slogdet": "sign logabsdet"}
    fields |= dict.fromkeys(["eigh", "eig"], "eigenvalues eigenvectors")
    for name, parts in fields.items():
        named = ", ".join(f"r.{part}" for part in parts.split())
        setup = f"r = np.linalg.{name}([[2, 1], [1, 3]]); "
        assert_close(server.run(setup + named), server.run(setup + "r"), 0)


@pytest.mark.parametrize("dtype", INEXACT)
def test_least_squares_and_ranks(server, dtype):
    programs = [
        "linalg.lstsq(a[0], b)",
        "linalg.lstsq(a[0], b[:, 0], rcond=-1)",
        "linalg.lstsq(a[0], b, 0.7)",
        "linalg.lstsq(a[0].T, b[:4])",
        "linalg.lstsq(a[0, :4], b[:4])",
        "linalg.lstsq(low, b)",
        "linalg.lstsq(a[0, :0], b[:0])",
        "linalg.lstsq(a[0, :, :0], b)",
        "linalg.pinv(a)",
        "linalg.pinv(a.mT, [0.1, 0.7])",
        "linalg.pinv(low, rtol=None)",
        "linalg.pinv(low, 1e-12)",
        "linalg.pinv(0 * a)",
        "linalg.pinv(a[:, :0])",
        "linalg.matrix_rank(a)",
        "linalg.matrix_rank(low)",
        "linalg.matrix_rank(a, 2.5)",
        "linalg.matrix_rank(a, rtol=[0.1, 0.7])",
        "linalg.matrix_rank(0 * a)",
        "linalg.matrix_rank(b[0])",
    ]
    low = (np.arange(36).reshape(9, 4) % 12).astype(dtype)
    a, b = random_array((2, 9, 4), dtype), random_array((9, 2), dtype, 1)
    check_close(server, programs, 256, a=a, b=b, low=low)


@pytest.mark.parametrize("dtype", ["int8", "float32", "complex128"])
def test_norms(server, dtype):
    vector, matrix = ["None", "inf", "-inf", "1", "-1", "2", "-2"], ["'fro'", "'nuc'"]
    programs = [f"linalg.norm(x, {p}, 1)" for p in [*vector, "0", "3", "0.5"]]
    programs += [f"linalg.norm(x, {p}, (2, 0), True)" for p in vector + matrix]
    programs += [f"linalg.cond(x[..., :4], {p})" for p in vector + matrix]
    programs += [f"linalg.norm(x[0, :0], {p})" for p in ["None", "1", "2", "inf", "'nuc'"]]
    programs += [
        "linalg.norm(x)",
        "linalg.norm(x, keepdims=True)",
        "linalg.norm(x[0], 1)",
        "linalg.norm(x[0, 0], 1)",
        "linalg.norm(x[0, 0, 0])",
        "linalg.vector_norm(x, ord=1)",
        "linalg.vector_norm(x, axis=(0, 2), keepdims=True, ord=inf)",
        "linalg.vector_norm(x[:0], axis=0, ord=inf)",
        "linalg.matrix_norm(x)",
        "linalg.matrix_norm(x, ord=2, keepdims=True)",
        "linalg.cond(x)",
        "linalg.cond(0 * x)",
        "linalg.cond([[[1, 2], [2, 4]], [[1, 2], [3, 4]]], 1)",
        "linalg.norm(x.real.astype('float16') / 8)",
    ]
    check_close(server, programs, 128, x=random_array((3, 4, 5), dtype))


def test_a_float32_norm_does_not_overflow_on_the_way(server):
    assert server.run("linalg.norm(full(4, 2.0**100, 'float32'))") == 2.0**101


def test_numpys_errors(server):
    square = ["inv", "det", "slogdet", "cholesky", "eigh", "eigvalsh", "eig", "eigvals"]
    programs = [f"linalg.{name}(ones((2, 3)))" for name in square]
    for name in [*square, "svd", "svdvals", "qr", "pinv", "cond"]:
        programs += [f"linalg.{name}(eye(2, dtype='float16'))"]
        programs += [f"linalg.{name}(ones(3))"]
    programs += [
        "linalg.inv(ones((3, 3)))",
        "linalg.inv(zeros((300, 300), 'float32'))",
        "linalg.solve(ones((2, 2, 2)), ones(2))",
        "linalg.solve(eye(2), ones(3))",
        "linalg.solve(eye(2), 1)",
        "linalg.solve(ones((2, 1, 1)), ones((3, 1, 1)))",
        "linalg.cholesky(-eye(3))",
        "linalg.cholesky([[[2, 1], [1, 2]], [[1, 2], [2, 1]]])",
        "linalg.qr(eye(2), 'other')",
        "linalg.eigh(eye(2), 'X')",
        "linalg.matrix_power(ones((2, 2)), -1)",
        "linalg.matrix_power(ones((2, 3)), 2)",
        "linalg.matrix_power(eye(2), 0.5)",
        "linalg.lstsq(eye(2), ones(3))",
        "linalg.lstsq(ones((2, 2, 2)), ones(2))",
        "linalg.pinv(eye(2), 0.1, rtol=0.1)",
        "linalg.matrix_rank(eye(2), 0.1, rtol=0.1)",
        "linalg.tensorinv(ones((2, 3, 4)))",
        "linalg.tensorinv(eye(2), 0)",
        "linalg.tensorsolve(ones((2, 3, 4)), ones(2))",
        "linalg.norm(ones(3), 'fro')",
        "linalg.norm(eye(2), 3)",
        "linalg.norm(eye(2), 'other')",
        "linalg.norm(ones((2, 2, 2)), 2)",
        "linalg.norm(eye(2), axis=(0, 0))",
        "linalg.norm(eye(2), axis=2)",
        "linalg.norm(ones(0), -inf)",
        "linalg.cond(ones((0, 0)))",
        "linalg.cond(ones((2, 3)), 1)",
    ]
    check_refused(server, programs)


def check_small_stacks(server, dtype, n):
    """Without a large diagonal, so that rows change places."""
    a = np.linalg.qr(random_array((37, n, n), dtype))[0] * np.linspace(1, 2, n).astype(dtype)
    b = random_array((37, n, 3), dtype, 1)
    found = server.run("linalg.solve(a, b), linalg.inv(a), linalg.det(a)", a=a, b=b)
    assert_close(found, (np.linalg.solve(a, b), np.linalg.inv(a), np.linalg.det(a)), 16 * n)
    a[20, 0] = 0
    with pytest.raises(ApiError, match="matrix 20 of the stack is singular"):
        server.run("linalg.inv(a)", a=a)


@pytest.mark.parametrize("dtype", INEXACT)
@pytest.mark.parametrize("n", [1, 2, 3, 5, 16, 17, 32])
def test_stacks_of_small_matrices(server, dtype, n):
    check_small_stacks(server, dtype, n)


@pytest.mark.slow
@pytest.mark.parametrize(("dtype", "n"), [("float64", 3), ("complex64", 9)])
@pytest.mark.one_build
def test_stacks_of_small_matrices_on_the_stand_in(dtype, n):
    with standin_server(environment={"STANDIN_GPUS": "90"}) as server:
        check_small_stacks(server, dtype, n)


@pytest.mark.parametrize("first", [0, 4321, 5999])
def test_the_first_failure_in_a_long_stack_is_named(server, first):
    program = f"a = tile(eye(2), (6000, 1, 1)); a[{first}] = a[-1] = 1; linalg.inv(a)"
    with pytest.raises(ApiError, match=f"matrix {first} of the stack is singular"):
        server.run(program)
    assert server.run("sum(linalg.inv(tile(eye(2), (6000, 1, 1))))") == 12000


def test_an_error_names_the_matrix(server):
    with pytest.raises(ApiError, match="LinAlgError.*matrix 2 of the stack is singular"):
        server.post("linalg.inv(eye(2) * array([1, 2, 0, 0])[:, None, None])")


@pytest.mark.parametrize("bad", ["nan", "inf"])
def test_values_on_which_iterations_could_hang_are_refused(server, bad):
    a = f"a = where(eye(3, k=-1), {bad}, 1.0); linalg."
    for name in ("svd", "svdvals", "eigh", "eigvalsh", "eig", "eigvals", "pinv", "matrix_rank"):
        with pytest.raises(ApiError, match="LinAlgError.*NaN or infinity"):
            server.post(f"{a}{name}(a)")
    assert not np.isfinite(server.run(a + "qr(a, 'r')")).all()


def test_a_matrix_beyond_32_bit_sizes_is_refused(server):
    for program in ("linalg.inv(ones((50000, 50000)))", "linalg.svd(ones((50000, 2)))"):
        with pytest.raises(ApiError, match="^413 .*50000 by 50000"):
            server.post(program, dry_run=True)


def test_a_call_that_passes_the_deadline_frees_its_memory(server):
    before = server.state()
    programs = [
        "linalg.svd(randn(4000, 50, 50, seed=1)).S[0]",
        "linalg.matrix_power(eye(3000), 2**100)[0, 0]",
    ]
    for program in programs:
        with pytest.raises(ApiError, match="^504"):
            server.post(program, timeout_ms=20)
        assert server.state() == before


def test_workspaces_count_against_the_memory_limit():
    with Server("--device", "cpu", "--memory-limit", "4MiB") as server:
        # The arrays fit: the matrix takes 2 MiB, and the signal and its transform 3 MiB.
        server.post("linalg.eigvalsh(randn(512, 512))[0]")
        server.post("fft.fft(randn(128, 768) * 1j)[0, 0]")
        for program in ("linalg.eigh(randn(512, 512))[0]", "fft.fft(randn(128 * 768) * 1j)[0]"):
            with pytest.raises(ApiError, match="^507"):
                server.post(program)
        assert server.state()[1] == [0]
