"""Index arrays and masks, for reading and writing, against NumPy."""

import random

import numpy as np
import pytest
from harness import ApiError
from oracle import DTYPES, check, random_array

READS = """
x[[3, 0, -1]], x[:, [1, 1]], x[..., [[0], [5]]], x[i], x[i, i], x[i, :, i], x[:, i, i], x[1, :, i]
x[[0, 1], None, [2, 3]], x[:, [0, 1], ..., [2, 3]], x[None, i, 2], x[(0, 1),], x[:, (0, 1)], x[array(2)]
x.T[i], x[::-1, 1::2][i, 1], (x * 2)[i][1:], x[i][i[0] % 2].T, broadcast_to(x[0], (4, 5, 6))[i, 1]
x[[]], x[:, []], x[[], []], x[i[:0]], x[:, :0][i], x[:0][[]], x[i.astype('i1')], x[abs(i).astype('u8')]
x[x > 0], x[x[..., 0] > 0], x[:, x[0] > 0], x[[True, False, True, True]], x.T[x.T > 50], x[x > 999]
x[x < 999], x[x[:, 0, 0] > 0, :, 2], x[:, ::2][x[:, ::2] > 0], x[[True, True, False, False], [1, 4]]
x[True], x[False], x[:, True, 0], x[array(True), [0, 1]], x[x[0, 0, 0] > -999], x[0, 0, 0][True]
sum(x[i], axis=2), max(x[:, i] * x[0, 0]), x[argmax(x, axis=0)[:, 0], arange(5)], x[i].reshape(-1, 4).T
x[[4]]
x[[0, -5]]
x[:, i + 2]
x[i - 2]
sum(x[:, :, arange(7)])
x[:0][[0]]
x[[0, 1], [0, 1, 2]]
x[[0.5]]
x[i / 1]
x[[True, False]]
x[x[0] > 0]
x[i, i, i, i]
x['a']
take(x, i), x.take([1, -1], 2), take(x, 3, axis=1), take(x, 7), take(x, [True, False]), take(x, [], 0)
take(x, i * 9, 1, mode='wrap'), take(x, i * 9, 1, mode='clip'), take([4, 5], [[1]]), take(x.T, i, -1)
take(x, [120])
take(x, i / 1)
take(x, [0], 3)
take_along_axis(x, argmax(x, 1, keepdims=True), 1), take_along_axis(x[0], i[:1], -1), take_along_axis(x, i[0], None)
take_along_axis(x, i, 0)
take_along_axis(x[0], i, 1)
take_along_axis(x[0], i[:1] * 9, 1)
*nonzero(x > 50), *(x[0, 0] > 0).nonzero(), *where(x.T > 90), *nonzero(x[:0]), *nonzero(ones((2, 2))), *nonzero([0, 2j])
flatnonzero(x), argwhere(x > 80), argwhere(3), argwhere(0), argwhere(x[:0]), *unravel_index(abs(i) * 30, x.shape)
nonzero(3)
unravel_index(i, (2, 2))
compress([0, 1, 1], x, 1), x.compress([True, False, True]), extract(x > 0, x), x[ix_([0, 2], [True, False, True, False, True], [1])]
compress([0, 0, 0, 0, 1], x, 0)
"""  # noqa: E501

WRITES = """
x[1] = 7; x[:, 2] = arange(6); x[..., -1] = x[..., 0]; x[0, 0, 0] = 1.9; x[2:, ::-2] = [[[1]]]
x[1:] = x[:-1]; x[:, :-1] += x[:, 1:]; x[..., ::-1] = x; x[:, :, :5] -= x[:, :, :5].transpose(0, 2, 1)
x[...] = x[0]; x[:] += arange(6); x.T[...] = arange(120).reshape(6, 5, 4); x[::-1, :, ::-1] *= x + 1
x[0], x[1] = x[1], x[0]; x[2, 0, 0], x[3, 0, 0] = x[3, 0, 0], x[2, 0, 0]; x[[0, 3]] = x[[3, 0]]
x[0] = sum(x, axis=0); x[:, 1] += max(x, axis=1); x[1, 1, 1] = mean(x); x[:0] = 1; x[[]] = 2
x[i] = arange(6).reshape(2, 3, 1, 1); x[:, [1, 1, 1], [2, 2, 3]] = [7, 8, 9]; x[i, :, i] = 5
x[i] += 1; x[:, i, i] *= arange(3); x[zeros(3, int), 0, 0] = [1, 2, 3]; x[array(1)] -= 4
x[x > 50] = 0; x[x < 0] *= -1; x[x[..., 0] > 20] = arange(6); x[:, x[0] > 30] = -1; x[x > 999] = 1
m = x > 0; x[m] = arange(m.sum()); x.T[m.T] += x[m]; x[0][m[1]] = 3; x[True] += 1; x[False] = 0
y = x[0, 0] % 6; y[y] = y[::-1]; x[0, 0] = y; x[argmax(x[:, 0, 0])] = 0
x[0].fill(3); copyto(x[1], x[2], where=x[2] > 0); copyto(x[3], 4); fill_diagonal(x[2], [1, 2]); fill_diagonal(x[:, :4, :4], 9)
put(x, [0, 7, 7, -1], [1, 2, 3]); x.T.put(i * 50, 8, mode='wrap'); put_along_axis(x, argmin(x, 1, keepdims=True), 99, 1)
add.at(x, i, 1); np.add.at(x[0], (i, i), i); subtract.at(x, ([0, 0], 2), 5); add.at(x, x > 0, 2)
x[4] = 0
x[i + 1] = 0
x[i - 2] += 1
add.at(x, i + 1, 1)
put(x, [120], 0)
x[0] = arange(5)
x[i] = arange(4)
x[x > 0] = arange(2)
x[0, 0, 0] = x[0, 0]
x[0] = 2**31
x[0] = nan
x[0] = 1j
x += 0.5
x /= 2
x[i] += 0.5
x[0, 0, 0] += 0.5
x[0] += x
x[0, 0, 0][...] = 1
copyto(x, 0.5)
broadcast_to(x, (2, 4, 5, 6))[0] = 1
diagonal(x)[0] += 1
"""  # noqa: E501

INDICES = np.array([[3, 0, 3], [-1, -3, 1]])


@pytest.mark.parametrize("program", READS.strip().splitlines())
def test_reads(server, program):
    check(server, program, x=random_array((4, 5, 6), "int32"), i=INDICES)


@pytest.mark.parametrize("program", WRITES.strip().splitlines())
def test_writes(server, program):
    check(server, program + "; x", x=random_array((4, 5, 6), "int32"), i=INDICES)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_in_several_blocks(server, dtype):
    x, i = random_array(70001, dtype), np.random.default_rng(0).integers(-70001, 70001, 150000)
    program = (
        "y = x.copy(); y[i] = x[i[::-1]]; z = x.copy(); z[1:] = z[:-1]; x[i], y, z, x[x > x[0]]"
    )
    check(server, program, x=x, i=i)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "float32", "float64", "complex128"])
def test_add_at_adds_every_repeat(server, dtype):
    x, v = random_array(50, dtype), random_array(200000, "int8", 1).astype(dtype)
    i = np.random.default_rng(0).integers(-50, 50, v.size)
    check(server, "x = x * 0 != 0 if x.dtype == bool else x * 0; add.at(x, i, v); x", x=x, i=i, v=v)


def random_index(generator, shape):
    items, length = [], generator.choice([1, 2, 3])
    for extent in shape[: generator.randint(1, len(shape))]:
        numbers = [generator.randrange(-extent, extent) for _ in range(length)]
        mask = [place < length for place in range(extent)]
        generator.shuffle(mask)
        choices = [":", "::-1", "1::2", numbers[0], numbers, [[n] for n in numbers], mask]
        items += [generator.choice(choices)] + ["None"] * (generator.random() < 0.15)
    return ", ".join(map(str, items))


@pytest.mark.parametrize("seed", range(12))
def test_random_indices(server, seed):
    generator, x = random.Random(seed), random_array((3, 4, 3, 5), "int16")
    indices = [random_index(generator, x.shape) for _ in range(6)]
    writes = "".join(f"s = y[{i}]; y[{i}] = arange(s.size).reshape(s.shape); " for i in indices)
    check(server, f"y = x.copy(); {writes} y, " + ", ".join(f"x[{i}]" for i in indices), x=x)


@pytest.mark.parametrize("index", [2**63 - 1, -(2**63), 2**40, 10, -11, 2**64 - 1])
@pytest.mark.parametrize("program", ["x[i]", "sum(x[i])", "x[i] = i; x", "add.at(x, i, 1); x"])
def test_a_bad_index_on_the_device_never_wraps(server, program, index):
    indices = np.zeros(5000, "uint64" if index >= 2**63 else "int64")
    indices[4321] = index
    server.upload("i", indices)
    server.upload("x", np.arange(10))
    with pytest.raises(
        ApiError, match=f"index {min(index, 2**63 - 1)} is out of b.*size 10"
    ) as bad:
        server.run(program)
    assert bad.value.type == "IndexError"
    assert server.run("x").tolist() == list(range(10))


def test_ix_takes_masks_and_shares_its_index_arrays(server):
    program = "i = array([2, 0]); grid = ix_(x[:, 0] > 0, i); i[0] = 1; x[grid], grid[0], grid[1]"
    check(server, program, x=np.arange(12).reshape(3, 4))


@pytest.mark.parametrize("shape", ["0", "(0, 3)", "(2, 0)", "(0, 0)", "(0, 4)", "(1, 0)"])
def test_a_masks_axis_without_elements_fits_any(server, shape):
    start = f"x = ones((2, 3)); mask = zeros({shape}, bool)\n"
    check(server, start + "x[mask]")
    check(server, start + "x[mask] = 5; x")
