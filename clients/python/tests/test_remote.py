"""@arrayd.remote gives what the function gives under NumPy, in one request."""

import functools
import math
import sys
from math import hypot

import numpy as np
import pytest
from compare import assert_same
from numpy import float32

import arrayd as cp

SCALE = 0.5
TABLE = {"shift": (1, 2.5), "{name}": "text"}
UNSENDABLE = object()


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def doubled(function):
    @functools.wraps(function)
    def twice(*args, **kwargs):
        return 2 * function(*args, **kwargs)

    return twice


@doubled
def weigh(x: "np.ndarray", by=SCALE, *, shift=TABLE["shift"][1]) -> cp.ndarray:
    """A docstring
    with {braces}, and an indentation of its own."""
    return x * by + shift


def relax(u, steps):
    for _ in range(steps):
        u[1:-1] = SCALE * (u[2:] + u[:-2])
    return u.max()


def everything(x, v, options):
    parts = {name: weigh(x[i]) for i, name in enumerate(TABLE) if is_even(i) or options["all"]}
    x.T[0] += hypot(3, 4) + math.pi
    v[::2] = np.sqrt(v[::2]).astype(float32)
    return parts["shift"], [len(parts), f"{SCALE:.2f}", None, 0.1, 2j], x.T + 1, x[1:]


def both(function, *args):
    outcomes = []
    for xp, called in ((cp, cp.remote(function)), (np, function)):
        given = [xp.array(each) if isinstance(each, np.ndarray) else each for each in args]
        outcomes.append((called(*given), [each for each in given if isinstance(each, xp.ndarray)]))
    assert_same(*outcomes)
    return outcomes[0]


def test_a_loop_is_one_request_and_writes_into_its_argument(session):
    u = cp.asarray(np.arange(3000.0) ** 2)
    view, before = u[1:], u.copy()
    session.counts.clear()
    top = cp.remote(relax)(u, 500)
    assert (session.counts["programs"], session.counts["pieces"]) == (1, 0)
    wanted = np.arange(3000.0) ** 2
    assert_same((top, view, before), (relax(wanted, 500), wanted[1:], np.arange(3000.0) ** 2))


def test_it_carries_functions_constants_and_defaults():
    result, (x, _) = both(everything, np.arange(12.0).reshape(3, 4), np.arange(6.0), {"all": True})
    assert result[2].flags.f_contiguous and result[3].base is x


def test_closures_lambdas_and_the_clients_own_functions():
    from arrayd.scipy.special import erf

    offset, host = cp.arange(3.0), np.arange(3.0)
    first, second = (lambda x: x + offset), (lambda x: erf(cp.asarray(x, dtype=cp.float64)) * host)
    inner = cp.remote(first)
    apply = cp.remote(lambda f, x: f(inner(x)))
    assert_same(apply(second, x=0.0), host * [math.erf(each) for each in host])
    assert apply(functools.partial(cp.multiply, 2), 1).tolist() == [2, 4, 6]


def test_values_are_read_at_each_call(monkeypatch):
    function = cp.remote(lambda: SCALE)
    assert function() == 0.5
    monkeypatch.setitem(globals(), "SCALE", 7)
    assert function() == 7


def test_arguments_and_results_share_memory_as_in_numpy():
    @cp.remote
    def change(a, b):
        a[0] = 5
        made = b * 2
        return b, made, made[::-1]

    x = cp.zeros(4)
    given = x[::-1]
    same, made, turned = change(x, given)
    made[0] = 1
    assert same is given and turned.tolist() == [10, 0, 0, 1]


def test_changes_to_lists_and_dicts_show():
    @cp.remote
    def log(x, history, totals):
        history.append(x.size)
        totals["sum"] = x.sum()

    x = cp.ones(3)
    history, totals = [x], {}
    log(x, history, totals)
    assert history[0] is x and history[1:] == [3] and totals["sum"] == 3


def test_draws_follow_the_seed_and_prints_show(capsys):
    @cp.remote
    def draw(generator):
        print("drawing", 2)
        return cp.random.rand(), generator.random()

    def run():
        cp.random.seed(3)
        generator = cp.random.default_rng(4)
        return [float(each) for _ in range(2) for each in draw(generator)]

    first = run()
    assert first == run() and len(set(first)) == 4
    assert capsys.readouterr().out == "drawing 2\n" * 4


def raises_here(x):
    x[0] = 1
    if x.sum() > 0:
        raise KeyError("no")  # the line


def indexes_beyond(x):
    y = x + 1
    return y[7]  # the line


def reads_an_object(x):
    y = x + 1
    return y, UNSENDABLE  # the line


def uses_a_module(x):
    return x, sys.argv  # the line


def assigns_a_global(x):
    global SCALE  # the line
    SCALE = x


def yields(x):
    x = x + 1
    yield x  # the line


def opens_a_file(x):
    return open(x)  # the line  # noqa: SIM115


def calls_what_is_wrong(x):
    return reads_an_object(x)


@pytest.mark.parametrize(
    ("function", "kind", "culprit"),
    [
        (raises_here, KeyError, None),
        (indexes_beyond, IndexError, None),
        (reads_an_object, TypeError, None),
        (uses_a_module, TypeError, None),
        (assigns_a_global, TypeError, None),
        (yields, SyntaxError, None),
        (opens_a_file, NameError, None),
        (calls_what_is_wrong, TypeError, reads_an_object),
    ],
)
def test_an_error_names_its_line_and_changes_nothing(function, kind, culprit):
    with open(__file__) as file:
        lines = list(enumerate(file, 1))[(culprit or function).__code__.co_firstlineno :]
    line = next(number for number, text in lines if "# the line" in text)
    x = cp.zeros(3)
    with pytest.raises(kind, match=f'test_remote.py", line {line}\\b'):
        cp.remote(function)(x)
    assert not x.any()


def test_what_cannot_travel_is_refused():
    with pytest.raises(TypeError, match="an argument is or holds a object"):
        cp.remote(relax)([UNSENDABLE], 1)
    with pytest.raises(TypeError, match="source"):
        cp.remote(eval("lambda: 1"))()
    with pytest.raises(ValueError, match="not an arrayd array"):
        cp.remote(relax)(np.ones(4), 1)
