"""Creation, views and basic indexing, against NumPy."""

import random

import pytest
from oracle import DTYPES, check, numpy_run, random_array

CREATION = """
array([1, 2, 3]), array([[1.5], [2]]), array([True]), array(2j), array([]), array([[], []])
array([1, 2**63]), array([-1, 2**63]), array(2**64 - 1), array((1, 2), dtype=float), array(5, ndmin=2)
array([1.9, -1.9], dtype='i2'), asarray([0, 2], bool), ascontiguousarray(3), asfortranarray([[1, 2]])
array([sum(arange(4)), 2.5]), array([arange(3), [4, 5, 6], ones(3, 'f4')]), array(range(2, 9, 3))
array([1, [2]])
array([[1, 2], [3]])
array([300], dtype='uint8')
array([nan], dtype='int32')
array([1j], dtype=float)
array([1], dtype='float33')
zeros(3), ones((2, 3), 'i1'), zeros(()), zeros([2, 0]), full((2, 2), 7), full(2, 1.5, int), full((2, 3), [1, 2, 3])
zeros(-1)
zeros(2.0)
zeros((2**40, 2**40))
full(2, [1, 2, 3])
x = ones((2, 3), 'f4'); zeros_like(x), ones_like(x, int), full_like(x, 2.5), full_like([1], 2.5), zeros_like(x, shape=4)
array(empty((2, 3)).shape), array(empty_like(ones(2)).shape), copy([1, 2]), float32(1.5), np.int8([1, 2])
eye(3), eye(2, 4, 1, dtype=int), eye(3, k=-1), eye(3, k=9), eye(0), identity(2, bool)
arange(5), arange(2, 9, 3), arange(5, 0, -2), arange(3, 3), arange(5, 1), arange(3.0), arange(stop=4)
arange(0, 1, 0.1), arange(1, 2, 0.3, dtype='f4'), arange(0.5, 5, dtype=int), arange(-3, 3, 0.37, 'f2')
arange(250, 260, dtype='u1'), arange(2**62, 2**62 + 3), arange(3, dtype='c8'), arange(2, dtype=bool)
arange(0, 1, 0)
arange(inf)
linspace(0, 1), linspace(-3, 7, 13), linspace(0, 1, 7, False), linspace(2, 3, 1), linspace(0, 1, 0)
linspace(-10, 10, 7, dtype=int), linspace(0, 1, 5, dtype='f4'), linspace(0, 1j, 3), linspace(0, 5e-324, 3)
linspace([0, 1], [[2], [5]], 4, axis=-1), linspace(float32(0), 1, 4)
linspace(0, 1, 5, retstep=True)
linspace(0, 1, -1)
linspace(0, 1, 2.5)
logspace(0, 3, 4, base=2)
"""

VIEWS = """
x.reshape(6, 20), x.reshape((-1, 4)), reshape(x, 120), x.reshape(4, 30, order='F'), x.T.reshape(10, 12)
x.reshape(7, -1)
x.reshape(-1, -1)
x[:0].reshape(-1, 0)
x.ravel(), x.T.ravel(), x[:, ::2].flatten(), ravel(x, 'F'), (x[:, :1] * x[0]).ravel()[7:90:3]
x.T, x.transpose(1, 0, 2), x.transpose((2, 0, 1)), transpose(x), permute_dims(x, (0, 2, 1)), x.mT
transpose(x, (0, 1))
transpose(x, (0, 1, 1))
transpose(x, (0, 1, 3))
swapaxes(x, 0, -1), moveaxis(x, 0, -1), moveaxis(x, [0, 1], [-1, 0]), matrix_transpose(x)
x[:1, :, :1].squeeze(), squeeze(x[:1], 0), expand_dims(x, 1), expand_dims(x, (0, -1))
squeeze(x, 0)
expand_dims(x, 5)
atleast_1d(1), atleast_2d(x[0, 0]), atleast_3d(x[0]), atleast_3d(x[0, 0]), atleast_3d(2)
flip(x), flip(x, 1), flip(x, (0, 2)), flipud(x), fliplr(x), rot90(x), rot90(x, -1, (1, 2)), rot90(x, 2)
diagonal(x), x.diagonal(2, 1, 2), diagonal(x, -2, 2, 0), diagonal(x, 9), diagonal(x + x[0]).T
broadcast_to(x[0, 0], (2, 6)), broadcast_to(5, 3), array(broadcast_shapes((3, 1), 4))
broadcast_arrays(x[0, 0], x[:, :1, :1])
broadcast_to(x, (4, 5))
x + x[0, :, 0]
x.view('f4').view('u4'), x.view('u1'), x.view('i8'), (x + 1).view('u2')[..., ::2], (x > 0).view('i1')
x[0, 0, :5].view('i8')
x[1], x[-1, 2], x[1, 2, 3], x[..., 0], x[None, :, None], x[::-1, ::2, 5:0:-2], x[()], x[...], x[9:], x[-99:99]
x[argmax(x[:, 0, 0])], x[:, int(sum(x[0, 0] > 0)) % 5], x[::2**70], x[::-2**70]
x[4]
x[0, 0, 0, 0]
x[..., ...]
x[::0]
x[1.5]
x[1.5:]
x.ndim, x.size, x.itemsize, x.nbytes, size(x, 1), ndim(3), len(x), x[0, 0, 0].item(), x.dtype == int32
x.shape
shape(x)[::-1] + (1,)
x.astype('f4', casting='safe')
x.astype(result_type(x, 'f2', 1j)), x.copy()
"""


@pytest.mark.parametrize("program", CREATION.strip().splitlines())
def test_creation(server, program):
    check(server, program)


@pytest.mark.parametrize("program", VIEWS.strip().splitlines())
def test_views(server, program):
    check(server, program, x=random_array((4, 5, 6), "int32"))


@pytest.mark.parametrize("dtype", DTYPES)
def test_maps_of_every_width(server, dtype):
    x = random_array((33, 48), dtype)
    program = (
        "f = x.ravel(); x.T, x[:, :1] + x[0], f[:1003] + f[:1003], f[1:] + f[:-1], x[1:] + x[:-1]"
    )
    check(server, program, x=x)


def test_32_axes(server):
    x = random_array((2,) * 12 + (1,) * 20, "int16")
    check(
        server,
        "x.T + x, sum(x.T * x.T[::-1], axis=(20, 22, 24, 26, 31))",
        x=x[(0,) * 4][(None,) * 4],
    )
    check(server, "x.T[..., ::-1].sum(axis=(0, 21, 23, 30))", x=x)


def random_step(generator, shape):
    """An expression in `y` that is valid for its shape."""
    axes, size = len(shape), 1
    for extent in shape:
        size *= extent
    divisors = [n for n in range(1, size + 1) if size % n == 0]
    bounds = [f"{generator.randint(0, n // 2)}::{generator.choice([1, 2, -1, 3])}" for n in shape]
    axis = generator.randrange(axes)
    return generator.choice(
        [
            f"y.transpose({generator.sample(range(axes), axes)})",
            f"y.reshape({generator.choice(divisors)}, -1)",
            f"y.reshape(-1, 1, {generator.choice(divisors)})",
            f"y[{', '.join(bounds)}]",
            f"y + flip(y, {axis})",
            f"y * arange({shape[-1]})",
            f"y - sum(y, axis={axis}, keepdims=True)",
            f"max(y, axis={axis})[None] + min(y, axis={axis})",
            "y[..., None] * arange(3)" if axes < 5 else "y.ravel()",
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_random_chains_of_views_and_reductions(server, seed):
    generator, x = random.Random(seed), random_array((6, 8, 12), "int64")
    program = "y = x"
    for _ in range(7):
        shape = numpy_run(program + "; y.shape", x=x)
        program += f"; y = {random_step(generator, shape)}"
    check(server, program + "; y", x=x)


def test_a_diagonal_beyond_any_matrix(server):
    check(server, "eye(2, k=2**63), eye(2, k=-(2**70))")
