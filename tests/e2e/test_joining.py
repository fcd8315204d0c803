"""Functions that put arrays together and rearrange them, against NumPy."""

import pytest
from oracle import check, random_array

PROGRAMS = """
concatenate([x, x[:1]]), concatenate((x, x * 0.5), -1), concat([x, x.T], axis=None), concatenate(x), concatenate([[1], [], [2j]])
concatenate([x[:0], x, x[:0]]), concatenate([x[:0], x[:0]], 1), concatenate([x, x], dtype='f4'), concatenate([x / 2], dtype='i1', casting='unsafe')
concatenate([sum(x, 0), x.max(0), cumsum(x[0], 0)], 1).T * 2, sum(concatenate([x, -x + 1], 1), 1), concatenate([x[0, 0]] * 70)
array([*x[0], *x[1], [1.5] * 6]), array([list(x[0, 0]) * 2, [0] * 12])
concatenate([])
concatenate([1, 2])
concatenate([x, x[0]])
concatenate([x, x[:, :1]])
concatenate([x, x], 3)
concatenate([x / 2], dtype=int)
concatenate(5)
stack([x, x + 1]), stack((x[0], x[1]), -1), stack(x, 1), stack([sum(x), 2.5]), stack([x[:0], x[:0]])
stack([x, x[:1]])
stack([x, x], 4)
vstack([x[0], x[1, 0]]), vstack([1, 2]), hstack([x, x]), hstack([x[0, 0], 7]), dstack([x[0], x[1]]), dstack([x[0, 0]]), dstack([x, x])
column_stack([x[0, :, 0], x[1]]), column_stack([1, 2]), append(x, [1, 2]), append(x, x[:, :2], 1), append(1, 2.5)
*split(x, 2), *split(x, [1, 4, 9], 2), *array_split(x, 3, 1), *array_split(x, 6), *split(x, array([-1, 1]))
*vsplit(x, 4), *hsplit(x, [2]), *hsplit(x[0, 0], 3), *dsplit(x, 2), *unstack(x, axis=1), *unstack(x[0, 0])
split(x, 3)
array_split(x, 0)
vsplit(x[0, 0], 2)
tile(x, 2), tile(x[0], (2, 1, 3)), tile(x, (0, 1)), tile(5, 3), tile(x, ()), repeat(x, 2), x.repeat(3, 1), repeat(x, [2], 0), repeat(7, 0)
repeat(x, [0, 3, 1, 0], 0), repeat(x[0], abs(x[0, 0]) % 3, 1), repeat(x, [0] * 4, 0), repeat(x[:0], zeros(0, int), 0)
tile(x, -1)
repeat(x, [1, 2], 0)
repeat(x, [1, -1, 1, 1], 0)
roll(x, 7), roll(x, -1, 1), roll(x, (1, 20), (0, 2)), roll(x, 2, (1, 1)), roll(x, (1, 2), 0), roll(x[:0], 1, 0), roll(x, 0), roll(3, 1)
roll(x, (1, 2), (0, 1, 2))
pad(x, 1), pad(x[0], (2, 0), constant_values=9), pad(x[0], ((0, 1), (3, 2)), constant_values=((1, 2), (3, 4))), pad(x[0], [[1], [2]]), pad(x[:0], 1), pad(x, 0)
pad(x[0], 13, 'reflect'), pad(x[0], (13, 2), 'symmetric'), pad(x, ((0, 0), (7, 1), (0, 0)), 'wrap'), pad(x[0], 2, 'edge'), pad(x[0, :1], 2, 'reflect')
pad(x, -1)
pad(x, 0.5)
pad(x, (1, 2, 3))
pad(x[:0], 1, 'edge')
*meshgrid(x[0, 0], [1.5, 2]), *meshgrid([1, 2], x[0], 3, indexing='ij'), *meshgrid([1, 2], [3], sparse=True), *meshgrid([1])
a, b = meshgrid([1, 2], [3, 4, 5]); a[0] = 0; b += a; a, b
view = np.lib.stride_tricks.sliding_window_view; w = view(x, 3, 1); x += 1; w, view(x[0], (2, 4)), view(x, (2, 2), (2, 2)).sum(-1)
np.lib.stride_tricks.sliding_window_view(x, 9, 0)
tril(x), triu(x, 1), tril(x[0], -2), triu(x[0, 0]), triu(x > 0, 99), diag(x[0]), diag(x[0], -1), diag(x[0, 0], 2), diag([1.5], -1), diag([7]), diag([])
d = diag(x[0]); e = diff(x, 0); x += 1; d, e
diag(x)
"""  # noqa: E501


@pytest.mark.parametrize("program", PROGRAMS.strip().splitlines())
def test_as_in_numpy(server, program):
    check(server, program, x=random_array((4, 5, 6), "int32"))
