"""Calls give what NumPy's give: values, dtypes, forms and errors."""

import copy
import inspect
import itertools
import pickle

import numpy as np
import pytest
from compare import check, check_error

import arrayd as cp
from arrayd import _calls

CALLS = """
x + 1, 2 - x, x * v[:6], 7 / (x + 1), x // 5, x % 5, 2 ** v, -x, +x, abs(-x), ~v, v << 1, 3 & v
x > 3, x == x.T.T, 2 <= v, divmod(v, 3), x @ x.T, np.ones(6) + x, [1, 2, 3, 4] @ x
x.astype('f4') * 2.5, x.astype('f4') * np.float64(2), v.astype('u1') + True, v * np.int8(2)
x + float('inf'), x * -0.0, z * complex(0, -1), x + 10**40, xp.signbit(xp.copysign(x, -np.nan))
x.sum(), x.mean(0), x.std(axis=(0, 1), keepdims=True), v.max(), x.var(1, ddof=1), x.argmin(1)
xp.sum([1, 2]), xp.sqrt(2), xp.sum(v, dtype='i2'), z.var(), xp.any(x > 3), xp.cumsum(x, 1)
xp.where(x > 3, x, 0), xp.where(v > 3), xp.clip(x, 2, None), xp.round(x / 7, 2), xp.modf(x / 7)
xp.unique(v, return_counts=True), xp.unique_counts(v), x[x > 20], xp.nonzero(x % 7 == 0)
xp.split(x, 2), xp.meshgrid(v, v[:2]), xp.histogram(v, 3), xp.histogramdd(x[:, :2], 2)
xp.concatenate([x, np.ones((1, 6))]), xp.stack((v, v), 1), xp.block([[x, x]]), xp.array([v, v])
xp.asarray([x[0, 1], 2]), xp.array(v, ndmin=3), xp.asarray(range(100)), xp.polyval([1.0] * 99, 0.5)
xp.zeros((2, 3), int), xp.full(3, 2.5), xp.eye(3), xp.linspace(0, 1, 5), xp.zeros(v[1] + 1)
xp.ones_like(x, shape=(2,)), xp.full_like(v, v[0]), xp.zeros_like(z), xp.mgrid[0:2, 0:1:3j]
xp.linalg.cholesky(xp.broadcast_to(xp.eye(0), (0, 0)))
xp.ogrid[1:5], xp.add.reduce(x), xp.multiply.outer(v, v), xp.einsum('ij,kj->ik', x, x)
xp.linalg.slogdet(x[:2, :2]), xp.linalg.norm(x), xp.linalg.inv(z), xp.fft.rfft(x), z.conj().mT
xp.shape(x), xp.ndim(x), xp.size(x, 1), xp.iscomplexobj(z), xp.result_type(v, 1.0), len(x)
x.T.strides, x[:, ::2].flags.c_contiguous, x.T.flags.f_contiguous, x.nbytes, 5 in v, list(x)
v[2].item(), x.item(7), x.item(1, 2), x.tolist(), float(x[1, 1]), complex(z[0, 0]), [0, 7][v[1]]
x[1], x[-1, ::-2], x[..., None, 2], x[5:], x[[0, 2], 1:3], x[v[:2] % 4, [1, 2]], x[True], x[[]]
big[np.arange(30) % 2 == 0], big[:, list(range(99))], big[v[0] : v[4]], big[v[0]], x[np.int8(1)]
str(big), repr(big), repr(big.astype('f4').ravel()), repr(x), str(x.sum()), f'{x.mean():.2f}'
np.sin(x), np.add.reduce(x), np.mean(x, axis=0), np.concatenate([x, x]), np.linalg.norm(x)
np.fft.fft(x), np.ones(2, like=x), np.asarray([1], like=x), np.clip(x, 1, 2), np.result_type(x)
xp.fromfunction(lambda i, j: i * j, (2, 3)), xp.frombuffer(b'ab', 'u1'), xp.loadtxt(['1 2', '3 4'])
xp.apply_along_axis(lambda line: xp.outer(line, v), 0, x), xp.apply_along_axis(xp.sum, 1, x)
xp.may_share_memory(x, x[1]), xp.may_share_memory(x[0], x[1]), xp.may_share_memory(x, +x)
"""
ERRORS = """
x + v
x.sum(axis=2)
x.sum(axis=(0, 0))
x[:0].max(0)
x[4]
x[0, 0, 0]
x[1.5]
x[..., ...]
x[::0]
x[[0, 4]]
x[:, xp.asarray([6])]
x[xp.asarray([0.5])]
x[v > 2]
x.reshape(5, 5)
x @ x
x & x
-(x > 0)
v ** -1
v.astype('i1') + 300
x + 'text'
xp.concatenate([x, v])
xp.zeros(-1)
xp.zeros(2, 'no dtype')
xp.sum(x, no_such=1)
xp.no_such_function
x.no_such_method
xp.linalg.inv(x[:2, :2] * 0)
xp.linalg.cholesky(-xp.eye(2))
xp.asarray([[1], [1, 2]])
xp.asarray([1], copy=False)
xp.asarray(x, 'f4', copy=False)
x.astype(int, casting='safe')
bool(x)
int(x)
len(x.sum())
v += 0.5
x[0] += x
x[0] = v
v[0] = 2**70
v[0] = float('nan')
x[0, 0] = 1j
x[[0, 9]] = 1
x[v + 0] = 1
x[x > 3] = v
xp.put(v, v * 2, 0)
xp.broadcast_to(v, (2, 8))[0] = 1
x.diagonal().fill(0)
xp.add(x, 1, out=v)
"""


@pytest.mark.parametrize("script", CALLS.strip().splitlines())
def test_a_call_gives_what_numpy_gives(script):
    check(script)


@pytest.mark.parametrize("script", ERRORS.strip().splitlines())
def test_an_error_comes_at_once_in_numpys_class(script):
    check_error(script)


def test_the_local_rules_agree_with_the_server_on_every_row(server, session):
    arrays = {dtype.name: cp.zeros((2, 3), dtype) for dtype in cp._dtypes.DTYPES.values()}
    inputs = {f"a_{name}": {"dtype": name, "shape": [2, 3]} for name in arrays}
    operands = {f"a_{name}": array for name, array in arrays.items()}
    numbers = {repr(each): each for each in (True, 2, -1, 300, 0.5, 1j)}
    values, checked = operands | numbers, 0

    def claim(row, args, **kwargs):
        rule = _calls.find_rule(row)
        try:
            array = rule and rule(row, args, kwargs)
        except (TypeError, ValueError):  # from a dry run
            return None
        return (array.dtype, array.shape) if isinstance(array, cp.ndarray) else None

    for row in set(session.table.values()):
        claims = {}
        if row.elementwise and row.required <= 2:
            for names in itertools.product(values, repeat=row.required):
                claims[", ".join(names)] = claim(row, [values[name] for name in names])
        elif row.reduces:
            for name, axis, keep in itertools.product(operands, (None, -1, (0, 1)), (False, True)):
                claims[f"{name}, axis={axis}, keepdims={keep}"] = claim(
                    row, [operands[name]], axis=axis, keepdims=keep
                )
        if claims := {text: each for text, each in claims.items() if each}:
            program = "".join(f"np.{row.name}({text}),\n" for text in claims)
            parts = server.post(f"({program})", inputs=inputs, dry_run=True)["results"]
            for (text, claimed), part in zip(claims.items(), parts, strict=True):
                assert claimed == (part["dtype"], tuple(part["shape"])), f"{row.name}({text})"
            checked += len(claims)
    assert checked > 10_000


def test_every_row_is_offered_with_its_signature_and_help(server):
    modules = {
        "": cp,
        "linalg": cp.linalg,
        "fft": cp.fft,
        "random": cp.random,
        "ndarray": cp.ones(1),
    }
    modules |= {name: getattr(cp.scipy, name) for name in ("special", "ndimage", "signal")}
    for row in server.get("/v1/ops")["ops"]:
        prefix, _, name = row["name"].rpartition(".")
        hidden = {"python", "attribute"} & {*row["traits"]} or row["family"] == "Python's own"
        hidden = hidden or name == "strided"  # which is what the client writes for a view
        if prefix in modules and not hidden:
            short = not prefix and "seed=" in row["parameters"]
            function = getattr(cp.random if short else modules[prefix], name)
            if isinstance(function, cp._functions.Function):
                assert function.__doc__ == row["help"]
                assert str(inspect.signature(function)).count("=") == row["parameters"].count("=")
    assert {"sum", "asnumpy", "float32"} <= {*dir(cp)} and "cholesky" in dir(cp.linalg)


def test_nothing_falls_back_to_numpy(session):
    x = cp.ones(5000)
    for use in (np.asarray, np.is_busday, np.isnat, lambda x: np.add(x, 1, out=np.ones(5000))):
        with pytest.raises(TypeError):
            use(x)
    with pytest.raises(ValueError, match="not an arrayd array"):
        cp.copyto(np.ones(5000), x)
    with pytest.raises(TypeError, match="no dtype"):
        cp.asarray(["text"])
    assert session.counts["bytes_downloaded"] < 100  # a message may show a few elements


def test_scipys_modules():
    import scipy.fft
    import scipy.ndimage
    import scipy.special

    from arrayd.scipy import fft, ndimage
    from arrayd.scipy.special import erf

    host = np.random.default_rng(0).random((8, 9))
    x = cp.asarray(host)
    cp.testing.assert_allclose(erf(x), scipy.special.erf(host))
    cp.testing.assert_allclose(ndimage.sobel(x), scipy.ndimage.sobel(host))
    cp.testing.assert_allclose(fft.fft2(x, overwrite_x=True), scipy.fft.fft2(host))
    with scipy.fft.set_backend(fft, only=True):
        spectrum = scipy.fft.rfft(x, workers=2)
    cp.testing.assert_allclose(spectrum, scipy.fft.rfft(host))


def test_copies_and_pickles_are_by_value():
    x = cp.arange(2000)[::2]
    copies = [copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))]
    x[:] = 0
    assert [int(each.sum()) for each in copies] == [999_000] * 3
    function, parts = pickle.loads(pickle.dumps((cp.sum, cp.linalg.qr(cp.eye(2)))))
    assert abs(function(parts.R)) == 2


def test_dlpack_exports_a_copy():
    assert np.from_dlpack(cp.from_dlpack(np.arange(3)) * 2).tolist() == [0, 2, 4]
    with pytest.raises(BufferError):
        np.from_dlpack(cp.ones(2), copy=False)


def test_devices(server):
    first = cp.arange(5000) * 2
    with cp.cuda.Device(1):
        made, moved, derived = cp.ones(5000), cp.asarray(first), first + 1
    assert [each.device.id for each in (made, moved, derived, cp.ones(1))] == [1, 1, 0, 0]
    cp.store("there", made + first)
    assert server.describe("there")["device"] == server.devices()[1]["name"]
    assert cp.attach("there").device == cp.cuda.Device(1) and cp.attach("there")[3] == 7
    cp.forget("there")
    assert cp.zeros(2, device=made.device).device.id == cp.zeros_like(made).device.id == 1
    assert cp.cuda.runtime.getDeviceCount() == 2
    with pytest.raises(ValueError, match="no device 2"), cp.cuda.Device(2):
        pass
