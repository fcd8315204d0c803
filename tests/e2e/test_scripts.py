"""What surrounds the arithmetic in a pasted script, against Python and NumPy."""

import numpy as np
import pytest
from harness import ApiError
from oracle import assert_same, check, random_array

SCRIPTS = """
import numpy as xp, numpy.linalg, scipy.special as sp
from numpy.linalg import norm, det as volume
from scipy import (ndimage, special,)
from scipy.special import gamma
from numpy import *
from math import pi, floor
def f(v):
    import numpy.fft as transforms
    return transforms.fftshift(v)
xp.ones(2), numpy.linalg.norm(x), norm(x[0]), volume(eye(2)), sp.expit(0.), gamma(4.), floor(pi), f(x)
---
i = 7; rows = [r * i for i, r in enumerate(x) if i != 1 if i < 3]
i, array(rows), [i * j for i in range(3) for j in range(i)], [[i for i in range(j, j + 2)] for j in (1, 5)], len([0 for _ in ()])
---
def spread(v, n):
    k = 2
    for step in range(3):
        v = v + stack([roll(v, k) for k in range(n)]).sum(0)
    return v * k
def bump(a):
    for j in range(2): a[j] += 1
    return a.sum()
spread(x[0], 3), [bump(a) + bump(b) for a, b in zip(x, x[::-1]) for _ in range(2)], x
---
x = [x for x in x[0]]
{key: v * 2 for key, v in zip(['a', 'b', 'a'], x) if key != 'c'}
---
[1 / i for i in range(3)]
---
[a for a, b in x]
---
scale = 2; f = lambda v, by=scale: v * by + scale; scale = 10; g = lambda: x
def apply(h, v): return h(v)
for i in range(3): x = f(x)
f(1), f(1, by=3), apply(lambda t: [t * k for k in range(2)], x[0])[1], g()
---
a = [1, 2]; b = a; c = a.copy(); a.extend(x[0, :2]); a.insert(0, 9); a.insert(-1, 8); a.insert(99, 7); a.extend(a)
b.pop(), b.pop(1), c.pop(0), a, c, list(reversed(a)), list(zip(a, c)), list(enumerate(c, 5)), len(list(zip()))
---
[].pop()
---
sorted(x[0]), sorted(x.ravel().tolist()[:13], reverse=True), sorted([1, 0.5, True])[1] is True, len(sorted(())), 3 in x, x[1, 1] in x, x.item(7), x.item(1, -1), x.item((2, 0))
---
sorted(x)
---
values = [True, 1, 1.5, 1j, (), [], {}, slice(1), x, x[0, 0], x.mean(), float32(1), array(1), None]
[[isinstance(v, c) for v in values] for c in (bool, int, float, complex, (tuple, list), dict, slice, np.ndarray, int64, floating, generic)]
---
isinstance(1, sin)
---
y = x * 1.; i = [0, 3, 0, -1, 0]
maximum.at(x, (i, 2), [5, 99, 120, 0, 7]); minimum.at(x.T, i, arange(5)[:, None] - 50); minimum.at(y[0], i, [3, nan, -200, -300, 1]); maximum.at(y, y > 50, 70)
ndimage.uniform_filter(y[1:], 2, output=y[1:])[0] += 1; ndimage.sobel(x, output=x[::-1])
x, y
---
d = dict([('a', 1)], b=x[0]); e = d.copy(); d.update({'a': 2}, c=3); d.update(zip(['d'], [4]))
for key, v in e.items(): d['old'] = v
d['b'] += 1
d['got'] = d.get('z', 5) + d.get('a') + d.setdefault('f', 6) + d.setdefault('f', 0) + d.pop('c') + d.pop('c', 9)
d['sizes'] = [len(list(d.keys())), d.get('z') is None, list(e.values())[0], 'a' in d.keys(), len(dict())]
d
---
{'a': 1}.pop('b')
---
dict([(1, 2, 3)])
---
s = slice(1, None, 2); x[s, slice(2)] = 0; inner = np.s_[1:-1, ...]; x[inner] += 1
x, x[tuple([slice(None)] * 2)], s.start, s.stop is None, x[index_exp[0] + s_[None, 1:]], x[Ellipsis, 0], delete(x, s, 1), insert(x, s_[::2], 5, 0)
---
r_[0, x[0], 1:4], r_[0:1:3j, 2], r_[x, x], r_[x[0].astype('f4'), 1.5], r_[[1, 2]], c_[x[0], x[1]], c_[x, x[:, 0]], c_[1, 2]
---
f = x.flat; x.flat[::7] = -1; x.T.flat[[1, 2]] = [5, 6]; x.flat[3] += 2; x[1:].flat[:5] = [1, 2]; x.flat[x.ravel() > 90] = 0
part = x.flat[2:4]; part += 1; total = 0
for v in x[::-1, :2].flat: total = 2 * total + v
x, f[0], f[-3:], len(f), array(x.T.flat), total
---
x.flat[24]
---
x.flat[24] = 0; x
---
rows = x.tolist(); rows[0].append(3); first = rows[0]
first, rows[1], (x > 0)[0].tolist(), x[0, 0].tolist(), (x[0] * 1j).tolist(), ones(2, 'f4') * (x / 2).tolist()[0][0], len(x[:, :0].tolist())
---
y = from_dlpack(x); z = from_dlpack(x, copy=True); y[0] = 1; z[1] = 2; x, z
---
from_dlpack([1])
---
n: int = 3
unused: float
with np.errstate(divide='ignore', invalid='ignore'):
    y = x / 0
del x, n
assert y.ndim == 2 and (y != 1).all(), f"bad shape {y.shape}"
y, y.dtype.kind == 'f', y.dtype.name == 'float64', y.dtype.type(2)
---
def root(v):
    if v < 0: raise ValueError("negative: %d" % v)
    return v
root(1), root(-1)
---
raise np.linalg.LinAlgError
1
"""  # noqa: E501


@pytest.mark.parametrize("program", SCRIPTS.split("---"), ids=lambda program: program[1:30])
def test_as_in_python(server, program):
    check(server, program, 2, 1e-13, x=random_array((4, 6), "int64"))


def test_math_is_pythons(server):
    names = [op["name"] for op in server.get("/v1/ops")["ops"] if op["name"].startswith("math.")]
    pairs = "pow atan2 hypot copysign fmod remainder nextafter gcd lcm comb perm isclose"
    for name in names:
        second = ", 3" * (name[5:] in pairs.split())
        for value in (
            "0.5",
            "-1",
            "0",
            "1",
            "7",
            "-800.",
            "800.",
            "inf",
            "nan",
            "None",
            "float32(2)",
        ):
            if name not in ("math.factorial", "math.trunc") or value != "float32(2)":
                # Python has a gamma function of its own, which is within a few units.
                check(server, f"import math\n{name}({value}{second})", 4 * ("gamma" in name))
    check(server, "import math\nmath.log(8, 2), math.tau, math.e, ones(1, 'f4') * math.sqrt(2)")
    check(server, "import math\nmath.prod((2, 3, 4)), math.prod(arange(1., 4)), math.prod([])")


def test_cupys_ways_to_the_host_are_copies(server):
    program = """import cupy as cp
import cupyx.scipy.ndimage
from cupyx.scipy.spatial.distance import cdist
xp = cp.get_array_module(x); seterr(all='ignore')
a = cp.asnumpy(x); b = x.get(); a[0] = 5; b[1] = 6
cupyx.scatter_add(x, [2, 2], 1)
xp.stack([x, a, b]), cupyx.scipy.ndimage.uniform_filter(x, 1), cdist([[0]], [[2]])"""
    expected = [[0, 1, 4], [5, 1, 2], [0, 6, 2]], [0, 1, 4], [[2.0]]
    assert_same(server.run(program, x=np.arange(3)), expected)


def test_a_bare_sum_of_a_generator_is_pythons(server):
    assert server.run("sum(r * 2 for r in x)", x=np.eye(2)).tolist() == [2, 2]
    assert server.run("max(i % 5 for i in range(9)), tuple(i for i in (3, 4))[1]") == (4, 4)


def test_print_evaluates_its_values_and_shows_nothing(server):
    program = """log = []
def note(v):
    log.append(v)
    return v
for i in range(2):
    print(f"step {i:>{3}}: {note(1)!r} {{}} {note(2)=:.3f}" ' and ' f'{ {"a": note(3)}["a"] }')
print("%d of %s" % (note(4), x.dtype), "{} {k}".format(note(5), k=note(6)), end='', flush=True)
print("-" * 9, "n = " + str(note(7)), f'{x[1:]}' if x[0] != 1 else 'none', x.dtype, None)
print()
log"""
    assert server.run(program, x=np.ones(2)).tolist() == [1, 2, 3, 1, 2, 3, 4, 5, 6, 7]
    assert server.run("print('mean:', mean(x))", x=np.ones(2)) == 1
    assert server.run("print(f'{x.sum():.1f} of {x.size}')", x=np.full(2, 3)) == (6, 2)
    assert server.run("def print(a, b): return b * (a == 'a')\nprint('a', 2)") == 2


@pytest.mark.parametrize(
    ("program", "kind", "text"),
    [
        ("import os\n1", "ModuleNotFoundError", "no module 'os'"),
        ("from scipy import optimize\n1", "ImportError", "scipy.optimize is not defined"),
        ("from numpy import sqr\n1", "ImportError", "did you mean 'sqrt'"),
        ("with errstate(over='raise'): pass\n1", "ValueError", "not 'raise'"),
        ("assert sum(ones(2)) == 3\n1", "AssertionError", "does not hold"),
        ("assert 0, f'off by {1}'\n1", "AssertionError", "off by"),
        ("raise NotImplementedError('later')\n1", "NotImplementedError", "later"),
        ("a = 1; del a; a", "NameError", "'a'"),
        ("print(f'{1')", "SyntaxError", "no closing"),
        ("print(f'{missing}')", "NameError", "missing"),
        ("[i for i in range(2)]; i", "NameError", "'i'"),
        ("1 +\u00a01", "SyntaxError", "no-break space"),
        ("r_['r', 1]", "ValueError", "directive"),
        ("random.default_rng().seed(1)", "AttributeError", "'seed'"),
        ("random.default_rng().normal(seed=1)", "TypeError", "'seed' twice"),
    ],
)
def test_what_is_refused_is_named(server, program, kind, text):
    with pytest.raises(ApiError, match=text) as refusal:
        server.run(program)
    assert refusal.value.type == kind


@pytest.mark.parametrize("index", ["[i for i, in [[0]]]", "(lambda: 0)()"])
def test_an_index_has_no_scopes(server, index):
    server.upload("x", np.ones(2))
    with pytest.raises(ApiError, match="an index cannot"):
        server.fetch_file("x", index=index)


@pytest.mark.parametrize(
    "form",
    [
        "sum(outer(v, v + k) @ m) for k in range({})",
        "k for k in range({}) if any(outer(v, v + k) @ m) and k < 2",
    ],
)
def test_a_comprehension_holds_memory_flat(server, form):
    inputs = {"v": np.arange(800.0), "m": np.ones((800, 400))}
    check(server, f"1 + array([{form.format(5)}]) + v[:, None]", **inputs)
    setup = "v = arange(800.); m = ones((800, 400))\n"
    few, many = (
        server.post(f"{setup}[{form.format(count)}]", stats=True)["stats"]["peak_bytes"]
        for count in (6, 18)
    )
    assert many < 1.2 * few


def test_the_items_of_a_comprehension_fuse(server):
    program = "x = arange(10.**6); max(sum(x[k : k - 5] * k for k in range(5)))"
    plain = "x = arange(10.**6); max(0 + " + " + ".join(f"x[{k}:{k - 5}] * {k}" for k in range(5))
    first, second = (server.post(text, stats=True) for text in (program, f"{plain})"))
    assert (first["data"], first["stats"]["kernels"]) == (
        second["data"],
        second["stats"]["kernels"],
    )


def test_a_comprehension_stops_at_the_deadline(server):
    with pytest.raises(ApiError) as refusal:
        server.post("[i for i in range(2**62) if i < 0]", timeout_ms=50)
    assert refusal.value.code == "deadline_exceeded"


@pytest.mark.parametrize(
    ("program", "shape"),
    [
        ("assert x.sum() < 0\nx", [9]),
        ("array([v for v in x if v > 0])", None),
        ("array([x * k for k in range(3)])", [3, 9]),
        ("zeros(x.astype(int).tolist()[0])", None),
        ("histogram(x, 'auto')[0]", None),
        ("unique(x.reshape(3, 3), axis=0)", None),
    ],
)
def test_dry_runs(server, program, shape):
    reply = server.post(program, inputs={"x": {"dtype": "float32", "shape": [9]}}, dry_run=True)
    assert reply["shape"] == shape


def test_a_generator_draws_the_streams_of_its_seed(server):
    draws = """out = []
for i in range(3): out.append(rng.normal(1, 2, size=4) + rng.random(4, float32))
y = arange(9); rng.shuffle(y)
array(out), y, rng.integers(0, 99, 5), rng.choice(9, 3, replace=False), rng.randn(2)"""
    expected = server.run(f"random.seed(7); rng = random\n{draws}")
    assert_same(server.run(f"rng = np.random.default_rng(7)\n{draws}"), expected)
    assert_same(server.run(f"rng = cp.random.RandomState(seed=7)\n{draws}"), expected)
    assert len(np.unique(expected[0])) == 12


def test_generators_are_independent_and_shared_by_their_names(server):
    program = """a = random.default_rng(1); b = random.default_rng(a); c, d = a.spawn(2)
e = random.default_rng(); f = random.default_rng()
array([g.random() for g in (a, b, c, d, e, f)] + [rand(), rand(seed=a)])"""
    first = server.post(program, seed=3)["data"]
    assert len(set(first)) == 8 and server.post(program, seed=3)["data"] == first
    other = server.post(program, seed=4)["data"]
    assert [a == b for a, b in zip(first, other, strict=True)] == [1, 1, 1, 1, 0, 0, 0, 1]


def test_no_seed_means_a_new_one_after_any_other(server):
    program = "random.seed(1); a = random.default_rng().random(); random.seed(); a, rand()"
    first, second = (server.post(program, seed=seed)["results"] for seed in (1, 2))
    assert len({part["data"] for part in first + second}) == 4
