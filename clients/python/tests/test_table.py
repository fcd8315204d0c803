"""The server's sample call of each row, as Python: its result, and what that shares memory with."""

import builtins
import warnings

import numpy as np
import pytest
import samples
import scipy

import arrayd as cp

SETUP = """x = {}; v = a[0].copy(); i = array([3, 2, 1, 0]); r = x
p = x.T @ x + 9 * eye(4)
"""
# Python's own, and those of scalars, which are arrays here.
OTHERS = "l. d. dict list tuple len int( float( complex bool range slice isinstance sorted reversed"
OTHERS += " enumerate zip s_ index_exp x.flat from_dlpack"
CALLS = [
    call
    for call in samples.JUDGED.values()
    if not call.startswith(tuple(OTHERS.split())) or call.startswith("x.flatten")
]

AGREED = [call for calls in samples.AGREED.values() for call in calls.values()]


class Names(dict):
    def __init__(self, *modules):
        self.modules, self["scipy"] = modules, modules[-1]

    def __missing__(self, name):
        for module in (*self.modules, builtins):
            if hasattr(module, name):
                return getattr(module, name)
        raise KeyError(name)


def leaves(value):
    several = isinstance(value, tuple | list)
    return [leaf for item in value for leaf in leaves(item)] if several else [value]


def run(call, layout, xp, modules):
    names = Names(xp, modules)
    names["a"] = xp.asarray(np.random.default_rng(0).normal(size=(4, 4)))
    exec(f"{SETUP.format(layout)}y = {call}", {}, names)
    results = [*leaves(names["y"]), names["x"]]
    before = [each.copy() if isinstance(each, xp.ndarray) else each for each in results]
    names["x"][...] = 7
    return [cp.asnumpy(each) for each in before + results]


@pytest.mark.parametrize("layout", ["a", "a[::-1, ::-1]"])
def test_every_sample(layout):
    for call in CALLS + AGREED:
        with warnings.catch_warnings(action="ignore"):
            wanted = run(call, layout, np, scipy)
        for ours, theirs in zip(run(call, layout, cp, cp.scipy), wanted, strict=True):
            assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), call
            if theirs.dtype == object:
                assert ours == theirs, call
            else:
                np.testing.assert_allclose(ours, theirs, 1e-10, 1e-12, err_msg=call)
    assert len(CALLS) > 250


@pytest.mark.parametrize("layout", ["a", "a.T", "a.T + 0"])
def test_a_result_is_laid_out_as_in_numpy(layout):
    wrong, known = [], 0
    for call in CALLS:
        results = []
        for xp, modules in ((cp, cp.scipy), (np, scipy)):
            names = Names(xp, modules)
            names["a"] = xp.asarray(np.random.default_rng(0).normal(size=(4, 4)))
            with warnings.catch_warnings(action="ignore"):
                exec(f"{SETUP.format(layout)}y = {call}", {}, names)
            results.append(leaves(names["y"]))
        for ours, theirs in zip(*results, strict=True):
            if isinstance(ours, cp.ndarray) and ours.ndim:
                known += 1
                wrong += [call] * (ours.flags.c_contiguous != theirs.flags.c_contiguous)
    assert wrong == [] and known > 200
