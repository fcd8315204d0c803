"""Functions that edit, choose from and describe arrays, against NumPy."""

import numpy as np
import pytest
from oracle import DTYPES, check, random_array

KINDS = """
can_cast(x, 'f4'), can_cast('i8', float), can_cast('f8', 'f4', 'same_kind'), can_cast('f8', int, casting='unsafe'), can_cast('i1', 'i2', 'no')
can_cast(1, int)
isdtype(x.dtype, ('bool', int32)), isdtype(float32, float64), isdtype(uint8, 'unsigned integer'), isdtype(complex64, 'real floating')
isdtype(int32, 'whole')
isdtype('i4', 'integral')
issubdtype(floating, number), issubdtype(number, floating), issubdtype(float, float64), issubdtype('f4', float), issubdtype(integer, int), issubdtype(bool, generic)
floating(1)
finfo(int32)
iinfo(float)
iscomplexobj(x), iscomplexobj([1j]), isrealobj(2), isrealobj(x * 1j), iterable(x), iterable(x[0, 0, 0]), iterable(()), iterable(2)
isscalar(1), isscalar(x), isscalar(x[0, 0, 0]), isscalar(array(1)), isscalar([1]), isscalar('a'), isscalar(None), isscalar(x.sum())
"""  # noqa: E501

GRIDS = """
indices((2, 3)), indices([4], 'f4'), indices(()), indices((2, 0)), *indices((2, 1, 3), sparse=True), tri(3), tri(2, 4, 1, bool), tri(3, k=-1), tri(0), tri(-1)
indices(3)
np.mgrid[0:3, 1:8:2], mgrid[:4], mgrid[0:1:5j], mgrid[0.1:1:0.3, 5:0:-2], mgrid[-1:1:3j, :2], mgrid[:0, :2], mgrid[1:3,], *ogrid[:2, 0:1:3j], ogrid[2:5], mgrid[2:3:1j]
i, j = mgrid[:2, :3]; i += j; i, j
mgrid[0:1:0, :2]
*tril_indices(4), *triu_indices(3, 1, 5), *tril_indices(3, -5), *triu_indices(0), *tril_indices_from(x[0], 1), *triu_indices_from(x[0].T)
tril_indices_from(x)
x[0][diag_indices(4)] = 0; x, *diag_indices(2, 3), *diag_indices(0), *diag_indices_from(x[0, :, :5])
diag_indices_from(x[0])
ravel_multi_index(([1, 2], [[0], [3]]), (3, 4)), ravel_multi_index((1, 2), (3, 4), order='F'), ravel_multi_index(x[:2], (7, 9), ('wrap', 'clip'))
ravel_multi_index(([3], [0]), (3, 4))
ravel_multi_index(([-1], [0]), (3, 4))
ravel_multi_index(([1.0], [0]), (3, 4))
ravel_multi_index(([1],), (3, 4))
"""  # noqa: E501

EDITING = """
block([[x[0], x[1]], [x[2].T.reshape(3, 10)[:, :6], ones((3, 6))]]), block([1, x[0, 0], 2.5]), block(3), block([[1], [2]]), block([x, x[:, :, :0]]), block([[[1]], [[2]]])
block([[1], 2])
block([1, [2]])
block([[1], []])
block([(1, 2)])
resize(x.T, (7, 20)), resize(x, 3), resize(x[:0], (2, 2)), resize(x, (0, 2)), resize(5, ()), diagflat(x[0, :2]), diagflat([1.5], -2), np.ndarray((2, 3), dtype='f4').shape == (2, 3)
resize(x, -1)
r = rollaxis(x, 2); r[0] = 7; x, r, rollaxis(x, 0, 3), rollaxis(x, -1, -2), rollaxis(x, 0, 1), rollaxis(x, 0, 2)
rollaxis(x, 0, 4)
insert(x, 3, 9), insert(x, -1, [[1], [2], [3], [4]], 1), insert(x[0], 2, x[1, :, 0], 1), insert(x[0], [1], [[1], [2], [3], [4], [5]], 1), insert(x[0], 5, x[1], 0), insert(x[0, 0], 2, [7.5, 8]), insert([], 0, 1)
insert(x[0, 0], [6, 0, -2, 0], [1, 2, 3, 4]), insert(x.T, [1, 1], 0, 2), insert(x[0, 0], [], []), insert(x[0, 0], x[1, 0] > 0, 5), insert(x[:0], [0, 0], 1, 0)
insert(x, 5, 0, 0)
insert(x, [0, 6], 0, 0)
insert(x[0, 0], [0, 1], [1, 2, 3])
insert(x, [[1]], 0)
delete(x, 7), delete(x, -1, 1), delete(x.T, [3, 0, -1], 2), delete(x, [], 0), delete(x[0, 0], x[1, 0] > 0), delete(x, [[0, 1], [2, 3]], 0), delete(x, argmax(x))
delete(x, 4, 0)
delete(x, [0, 4], 0)
delete(x, [True], 0)
delete(x, [0.5])
a = array([0, 0, 1, 0, 2, 0]); t = trim_zeros(a); t[1] = 5; a, t, trim_zeros(a, 'f'), trim_zeros(a[::-1], 'b'), trim_zeros(a * 0, 'f'), trim_zeros(a * 0, 'b'), trim_zeros(a[:0])
p = pad(x[0], ((1, 2), (2, 0))); trim_zeros(p), trim_zeros(p, 'b', 0), trim_zeros(p * 0), trim_zeros(array(0)), array(trim_zeros([0, 1.5, 0]))
trim_zeros(x, 'x')
"""  # noqa: E501

CASES = """
select([x > 50, x > 0], [x, 0.5]), select([x[0] > 0], [x.astype('i1')], -1), select(x > 0, x), select([True], [2]), select([x[:0] > 0], [1], 2j)
select([x], [x])
select([x > 0], [1, 2])
choose(x % 3, [x, 0.5, x[0]]), choose(x[0], x, mode='wrap'), (x[0, 0]).choose([1, 2, 3], mode='clip'), choose(1, x), choose(x > 0, [x.astype('i1'), 1]), choose(x[:0], [1])
choose(x, [1, 2])
choose([-1], [1, 2])
choose([0.5], [1, 2])
place(x, x > 0, [1, 2, 3]); place(x[0].T, x[1] > 0, 9); place(x, x > 999, []); place(x[:0], [], [1]); x
putmask(x, x > 0, x * 2); putmask(x[::-1, 1], x[:, 2] > 0, [1, 2, 3, 4, 5]); putmask(x, x > 0, []); x
place(x, x > 0, [])
putmask(x, [True], 1)
putmask(x, x > 0, x / 2)
"""  # noqa: E501

SETS = """
a = x[0]; b = x[1:].T; union1d(a, b), intersect1d(a, b), setdiff1d(a, b), setxor1d(a, b), *intersect1d(a, b, return_indices=True)
a = [3, 1, nan, 7]; b = [7, nan, 2, 3]; union1d(a, b), *intersect1d(a, b, True, True), setdiff1d(a, [1], True), setdiff1d(a, b), setxor1d(a, b, True)
e = x[:0]; union1d(e, e), intersect1d(e, x), *intersect1d(e, e, return_indices=True), setdiff1d(e, x), setdiff1d(x, e), setxor1d(e, e), setxor1d(e, 1)
lexsort(x[0] % 3), lexsort((x[0] / 2, x[1] > 0), axis=0), lexsort([x[0, 0]]), lexsort(x[:, :0, 0]), lexsort([1, 2])
lexsort(())
lexsort((x[0], x[0, 0]))
sort_complex(x[0]), sort_complex(x[0, 0].astype('i2')), sort_complex(x[0, 0].astype('f4')), sort_complex([1 + 2j, 1 - 1j, 0])
"""  # noqa: E501

METHODS = """
add.outer(x[0], x[1, 0]), subtract.outer([1.5, 2], x[0].T), multiply.outer(2, x[0].astype('i1')), less.outer(x[0, 0], x[:0]), maximum.outer([1], [2], dtype='f4')
a = x[0, 0]; b = [1, 2, 7]; divide.outer(a, b), power.outer(a, b), hypot.outer([3], [4]), bitwise_xor.outer(a, b), minimum.outer(a, b), logical_and.outer(a, b), logical_or.outer(a, b)
a = [1, 2]; equal.outer(a, a), not_equal.outer(a, a), less_equal.outer(a, a), greater.outer(a, a), greater_equal.outer(a, a)
add.reduce(x), add.reduce(x, None), multiply.reduce(x, 1, float), maximum.reduce(x, (0, 2), keepdims=True), minimum.reduce(x[:0], initial=3), maximum.reduce([x[0], x[1] / 2]), add.reduce(3)
logical_and.reduce(x > -90), logical_or.reduce(x > 90, -1), logical_or.reduce(x[:0], initial=True)
maximum.reduce(x[:0])
add.accumulate(x), multiply.accumulate(x[0], 1), maximum.accumulate(x.T, -1), minimum.accumulate([3, 1, nan, 0]), maximum.accumulate(x[:0]), minimum.accumulate(x[0, 0], dtype=float)
logical_and.accumulate(x[0] > -50), logical_or.accumulate(x[0] > 50, 1)
add.accumulate(3)
maximum.accumulate(x, None)
"""  # noqa: E501


@pytest.mark.parametrize(
    "program",
    [
        line
        for text in (KINDS, GRIDS, EDITING, CASES, SETS, METHODS)
        for line in text.strip().splitlines()
    ],
)
def test_as_in_numpy(server, program):
    check(server, program, x=random_array((4, 5, 6), "int32"))


@pytest.mark.parametrize("dtype", ["bool", "float16", "complex64"])
def test_other_dtypes(server, dtype):
    program = """(insert(x, [2, 0], x[1]), delete(x, [1]), resize(x, 9), block([x, x]),
        choose([1, 0], [x[:2], x[2:4]]), setxor1d(x, x[:2]), lexsort((x, x[::-1])),
        maximum.accumulate(x), trim_zeros(x))"""
    check(server, program, x=random_array(7, dtype))


@pytest.mark.parametrize("dtype", DTYPES)
def test_what_is_known_of_a_dtype(server, dtype):
    kinds = "bool, signed integer, unsigned integer, integral, real floating, complex floating"
    classes = "generic number integer signedinteger unsignedinteger inexact floating"
    parts = [f"isdtype(x.dtype, {kind!r})" for kind in [*kinds.split(", "), "numeric"]]
    parts += [f"issubdtype(x.dtype, {name})" for name in [*classes.split(), "complexfloating"]]
    parts += [f"can_cast(x, {other!r})" for other in DTYPES]
    if "int" in dtype:
        parts += [f"array(iinfo(x.dtype).{name}, x.dtype)" for name in ("bits", "min", "max")]
    elif dtype != "bool":
        names = """eps epsneg max min smallest_normal tiny smallest_subnormal resolution bits
            precision nmant nexp maxexp minexp dtype.itemsize"""
        parts += [f"finfo(x.dtype).{name}" for name in names.split()]
    check(server, ", ".join(parts), x=np.zeros(1, dtype))
