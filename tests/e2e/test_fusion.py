"""How many kernels a program takes, and how much memory."""

import random

import numpy as np
import pytest
from oracle import check, random_array


@pytest.mark.parametrize(
    ("program", "kernels"),
    [
        ("mean((x - y) ** 2)", 1),
        ("0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))", 1),
        ("0.25 * (x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:])", 1),
        ("(x + y).T[::-1, ::2] * arange(64)[::2]", 1),
        ("sqrt(sum(x * y, axis=1)) + x[:, 0]", 1),
        ("mean(x, axis=0) / std(x, axis=0)", 1),
        ("sum((x[:, None] * y[0]).ravel())", 1),
        ("x - mean(x)", 1),
        ("(x - mean(x, axis=0)) / std(x, axis=0)", 2),
        ("(x - mean(x, axis=1, keepdims=True)) / std(x, axis=1, keepdims=True)", 1),
        ("w = exp(x - max(x, axis=1, keepdims=True)); w / sum(w, axis=1, keepdims=True)", 1),
        ("exp(x - x.max(1)[:, None]) / sum(exp(x - x.max(1)[:, None]), 1)[:, None]", 1),
        ("mean(x), std(x), min(x), argmax(x)", 1),
        ("mean(x), std(x), min(x), argmax(x), max(x)", 2),
        ("mean(x), mean(y), sum(x, axis=0)", 3),
        ("z = exp(x * 2); {'a': mean(z), 'b': std(z) / sqrt(z.size)}", 1),
        ("m = mean(x); m, sum((x - m) ** 2), max(x)", 2),
        ("sum(x * 2, axis=0) + y, sum(x * 2, axis=0) - y", 3),
        ("sum(x * 2, axis=0) + y, sum(x * 3, axis=0) - y", 3),
        ("sin(x * 2)[::2], sin(x * 2)[::2], sin(x * 2)[1::2], sin(x * -2)[::2]", 3),
        ("argmin(sum((x - y[0]) ** 2, axis=1))", 2),
        ("m = mean(x); m * 2, m + 1", 3),
        ("x[argmax(y, axis=0), arange(48)] * 2", 1),
        ("mean(x.ravel()[(abs(y) * 100).astype(int)], axis=1)", 1),
        ("cumsum(x * y, axis=0)", 1),
        ("concatenate([x + 1, sum(y, axis=0)[None]])", 2),
        ("d = x[:, None, :3] - y[None, :, :3]; sum(1 / sqrt(sum(d * d, axis=2) + 1), axis=1)", 1),
        ("d = x[:, None, :8] * y[None, :, :8]; argmin(max(d, axis=2) + prod(d[..., :2], 2), 1)", 1),
        ("d = x[:, None, :9] * y[None, :, :9]; argmin(max(d, axis=2), axis=1)", 2),
        ("x.reshape(-1), x.shape[0] + 1", 0),
    ],
)
def test_kernel_counts(server, program, kernels):
    x, y = random_array((64, 48), "float64"), random_array((64, 48), "float64", 1)
    server.upload("x", x)
    server.upload("y", y)
    assert server.stats(program)["kernels"] == kernels
    check(server, program, 16, 1e-13, x=x, y=y)


def test_only_equal_subexpressions_are_one(server):
    program = "1 / (x * 0.0), 1 / (x * -0.0), x[1:] + 1, x[:-1] + 1, sum(x, 0), sum(x, 1), x.T + 1"
    check(
        server,
        f"a = x + 1; b = x + 1; a[0] = 5; a, b, {program}",
        x=np.arange(1.0, 10).reshape(3, 3),
    )
    first, second, third = server.run("randn(9), randn(9), randn(9, seed=1) - randn(9, seed=1)")
    assert (first != second).all() and not third.any()


def test_random_draws_and_broadcasts_never_reach_memory(server):
    price = "mean(maximum(100 * exp(0.03 + 0.2 * randn(2**22, dtype='float32')) - 105, 0))"
    for program in (price, "p = arange(2000.); sum(abs(p[:, None] - p), axis=1)"):
        stats = server.stats(program)
        assert stats["kernels"] == 1 and stats["peak_bytes"] < 2**20


def test_temporaries_are_freed_after_their_last_use(server):
    steps = "x = sin(cos(tan(x))) - mean(x);" * 12
    assert server.stats(f"x = arange(2.**18); {steps} sum(x)")["peak_bytes"] < 3 * 2**21


@pytest.mark.parametrize(
    "program",
    [
        "x = x * 3 + 1;" * 1500 + "x",
        "x = x * x + x;" * 300 + "x",
        "x = x[1:] + x[:-1];" * 40 + "x",
        "x = x - sum(x) // 7;" * 60 + "x",
        "x = x.reshape(10, 30).T.ravel();" * 400 + "x",
        " + ".join(f"x[{i}:{i + 100}]" for i in range(200)),
        "".join(f"x[{i}] + (" for i in range(90)) + "x" + ")" * 90,
        " + ".join(f"sum(x * {i})" for i in range(30)),
        "x = x[x % 300] + 1;" * 50 + "x",
        "i = x % 9;" + " + ".join(f"x[i + {k}]" for k in range(60)),
        "cumsum(" + " + ".join(f"x[{i}:{i + 100}]" for i in range(70)) + ")",
        "x[:100] = " + " + ".join(f"x[{i}:{i + 100}]" for i in range(70)) + "; x",
        "x[(" + " + ".join(f"x[{i}:{i + 9}]" for i in range(40)) + ") % 9] = x[:9] * 2; x",
        "y = x[:, None, None] * x[:20, None]; "
        + "max(sum("
        + " + ".join(f"y * x[{i}:{i + 8}]" for i in range(9))
        + ", axis=2), axis=0)",
    ],
    ids=lambda program: program[:24],
)
def test_what_is_too_much_for_one_kernel_is_split(server, program):
    check(server, program, x=random_array(300, "int64"))


def test_the_same_request_gives_the_same_bits(server):
    program = "x = randn(1000, 3001, seed=1, dtype='f4'); sum(x), var(x, axis=0), mean(x * 1e9, 1)"
    first = server.run(program)
    for _ in range(3):
        assert all(np.array_equal(a, b) for a, b in zip(first, server.run(program), strict=True))


def test_a_new_size_or_constant_compiles_nothing(server, gpu):
    form = "sum(cbrt(randn({}, seed={}) * {} + {}))"
    assert server.stats(form.format(10000, 1, 2.0, 3.0))["compiled"] == 1
    assert server.stats(form.format(7654321, 2, 5.0, 5.0))["compiled"] == 0


def write_entangled_program(generator, axes):
    """Reductions that share their data, are broadcast back to it, and are written twice."""
    full, reduced, lines = ["x", "y"], [], []
    for step in range(generator.randint(3, 14)):
        a, b = generator.choice(full), generator.choice(full + reduced + ["3"])
        axis = generator.choice([-1, -1, -1, 0, None, (axes - 2, axes - 1)])
        function = generator.choice(
            ["sum", "max", "min", "argmax"][: 3 + (type(axis) is not tuple)]
        )
        reduction = f"{function}({a}, axis={axis}, keepdims=True)"
        name, kind = f"v{step}", generator.randrange(5)
        formula = [
            reduction,
            f"gcd({reduction}, 60)",
            f"{a} - {b}",
            f"{a} * {reduction}",
            f"{a}[::-1]",
        ]
        lines.append(f"{name} = {formula[kind]}")
        (reduced if kind < 2 else full).append(name)
        if generator.random() < 0.1:
            lines.append(f"{a}[0] += 1")
    results = generator.choices(full[2:] + reduced, k=generator.randint(1, 6))
    return "\n".join([*lines, f"{', '.join(results)},"])


@pytest.mark.parametrize("shape", [(6, 6), (3, 4, 37), (5, 1100), (4200, 3)])
def test_entangled_reductions(server, shape):
    generator = random.Random(shape[-1])
    x, y = random_array(shape, "int64"), random_array(shape, "int64", 1)
    for _ in range(8):
        check(server, write_entangled_program(generator, len(shape)), x=x, y=y)


@pytest.mark.parametrize("results", ["t, d.argmax(1), d", "t, u, d.argmax(1), e.argmax(1), d, e"])
def test_a_sibling_may_depend_on_the_reduction_that_it_joins(server, results):
    steps = (
        "t = log(exp(x).sum(1)); d = x - t[:, None]; u = log(exp(-x).sum(1)); e = x - u[:, None]"
    )
    check(server, f"{steps}; {results}", 8, 1e-14, x=random_array((5000, 4), "float64"))
