"""What a mask selects behaves the same while its length is not yet known."""

import ast
import copy
import pickle

import numpy as np
import pytest
from compare import assert_same

import arrayd as cp

USES = """
s.shape, type(s.shape[0])
(s * 2).shape, len(s + 1), s.size, s.nbytes, s.strides, s.flags.c_contiguous
s + s, 1 - s, xp.where(s > 9, s, 0), s + xp.ones(len(s)), s[:, None] * s[:3]
s[:, None] + s[None, :2], s[::-1], s[-1], s[[0, -1]], s[s > 9], s[s > 9][::2], s.T, s.reshape(-1, 1)
s @ s, xp.outer(s[:2], s), xp.concatenate([s, s]), xp.stack([s, s]), xp.zeros_like(s), xp.sort(s)
s.astype("f4"), s.copy(), copy.deepcopy(s), pickle.loads(pickle.dumps(s))
s.view("u1"), (s * 1j).imag
s.sum(), s.mean(keepdims=True), s.max(), s.argmin(), s.std(), s.cumsum(), s.any(), s.sum(axis=0)
s.tolist(), s.tobytes(), list(s)[:9], repr(s), str(s * 2), 3 in s, [float(s[i]) for i in range(4)]
s += 1; s
s[1] = -1; s
s[...] = 4; s, x
s[s > 9] = s[s > 9] * 2; s
t = s * 2; s.shape = (-1, 1); s, t
t = s * 2; len(s); t.shape, t[1:], t.nbytes
x[m] = s * s; x
x[m] += s; x
x[m] = s[::-1]; x
x[m] = s[:1]; x
x[x % 3 == 0] = -s; x
x[~m] = s; x
x[: len(s)] = s; x
m[0] = False; x[m] = s; x
x[0] = 99; s, x[m]
s + x[m.copy()], s + x[x % 3 == 0]
s + x[x > 2]
s[10**6]
xp.add(s, 1, out=s), s
x[x < 0].max()
x[x < 0].sum(), x[x < 0] + 1, x[x < 0].shape
bool(x[x == 4]), float(x[x == 4][0]), x[x == 4].item()
"""


def run(xp, use, size):
    names = {"xp": xp, "copy": copy, "pickle": pickle, "x": xp.asarray(np.arange(float(size)))}
    exec("m = (x + 0) % 3 == 0; s = x[m]", names)
    *statements, last = use.split("; ")
    try:
        exec("\n".join(statements), names)
        return eval(last, names)
    except (ValueError, IndexError) as error:
        return isinstance(error, ValueError)


def split(use):
    """Each item of a tuple gets a selection of its own."""
    if "; " in use:
        return [use]
    whole = ast.parse(use, mode="eval").body
    return [ast.unparse(each) for each in getattr(whole, "elts", [whole])]


@pytest.mark.parametrize("size", [30, 1500, 200_000])
@pytest.mark.parametrize("uses", USES.strip().splitlines())
def test_a_use_gives_what_numpy_gives(uses, size, held):
    for use in split(uses):
        if size < 10**4 or "list(s)" not in use:
            assert_same(run(cp, use, size), run(np, use, size))


def test_every_function_takes_it_like_any_array(session):
    def call(function, is_known):
        x = cp.asarray(np.arange(600.0) % 300)
        selection = x[x < 3] + 1
        assert not is_known or len(selection) == 6
        try:
            return repr(function(selection))
        except Exception as error:
            return repr(error)

    functions = [getattr(cp, name) for name in dir(cp)]
    functions = [each for each in functions if isinstance(each, cp._functions.Function)]
    assert len(functions) > 300
    for function in functions:
        assert call(function, False) == call(function, True), function


def test_the_pool_counts_what_was_selected():
    x, pool = cp.arange(10**6), cp.get_default_memory_pool()
    before = pool.used_bytes()
    selection = x[x < 1000]
    cp.evaluate(selection)
    assert pool.used_bytes() == before + 8000
