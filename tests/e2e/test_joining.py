"""Functions that put arrays together and rearrange them, against NumPy."""

import pytest
from oracle import check, random_array

PROGRAMS = """
concatenate([x, x[:1]]), concatenate((x, x * 0.5), -1), concat([x, x.T], axis=None), concatenate(x), concatenate([[1], [], [2j]])
concatenate([x[:0], x, x[:0]]), concatenate([x[:0], x[:0]], 1), concatenate([x, x], dtype='f4'), concatenate([x / 2], dtype='i1', casting='unsafe')
concatenate([sum(x, 0), x.max(0), cumsum(x[0], 0)], 1).T * 2, sum(concatenate([x, -x + 1], 1), 1), concatenate([x[0, 0]] * 70)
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
"""


@pytest.mark.parametrize("program", PROGRAMS.strip().splitlines())
def test_as_in_numpy(server, program):
    check(server, program, x=random_array((4, 5, 6), "int32"))
