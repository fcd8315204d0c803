"""Runs the same Python under NumPy and under the client."""

import ast
import doctest
import re

import numpy as np
import pytest
from harness import ROOT

import arrayd as cp

START = """
x = xp.arange(24.0).reshape(4, 6).copy()
v = xp.asarray([3, 1, 4, 1, 5, 9, 2, 6])
big = xp.asarray(np.arange(3000.0).reshape(30, 100) % 17)
z = xp.asarray([[1 + 2j, 3 - 1j], [0.5j, -2]])
"""


def run(script, xp):
    *statements, last = ast.parse(START + script).body
    names = {"xp": xp, "np": np}
    exec(compile(ast.Module(statements, []), "script", "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), "script", "eval"), names)
    exec(compile(ast.Module([last], []), "script", "exec"), names)


def assert_same(found, wanted):
    if isinstance(wanted, tuple | list):
        assert isinstance(found, tuple) == isinstance(wanted, tuple)
        assert getattr(found, "_fields", None) == getattr(wanted, "_fields", None)
        for pair in zip(found, wanted, strict=True):
            assert_same(*pair)
    elif isinstance(wanted, np.ndarray | np.generic):
        assert isinstance(found, cp.ndarray)
        assert (found.dtype, found.shape) == (wanted.dtype, wanted.shape)
        np.testing.assert_allclose(found.get(), wanted, 1e-12, 1e-12, strict=True)
    else:
        assert (type(found), found) == (type(wanted), wanted)


def check(script):
    assert_same(run(script, cp), run(script, np))


def check_error(script):
    """The script uses no value, so the error must come from the call itself."""
    with pytest.raises(Exception) as wanted:  # noqa: B017
        run(script, np)
    classes = [kind for kind in wanted.type.__mro__ if not kind.__module__.startswith("numpy._")]
    with pytest.raises(classes[0]):
        run(script, cp)


def run_examples(page, replacements=()):
    text = "\n".join(re.findall("```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    for old, new in replacements:
        text = text.replace(old, new)
    outcome = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert outcome.attempted > 0 and outcome.failed == 0
