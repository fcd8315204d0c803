"""The language, against Python itself."""

import numpy as np
import pytest
from harness import ApiError
from oracle import check

AS_IN_PYTHON = [
    "1 + 2 * 3 - 4 / 8, 2 ** 3 ** 2, -2 ** 2, 2 ** -1, (1 + 2) * 3, ~5, +True, 1 << 4 | 3 & 6 ^ 1",
    "7 // -2, 7 % -2, -7.5 // 2, -7.5 % 2, 1 // 0.1, 2 ** 64 - 1, -2 ** 63, 10 ** 30 // 10 ** 20",
    "1j * 1j, (1 + 2j) / 3j, 1j ** 2, (3 + 4j).imag, complex(1, 2), True + True, True & False",
    "1_000, 0x1F, 0o17, 0b11, 1e3, .5, 5., 1E-2, 00",
    "1 < 2 < 3, 1 < 3 < 2, 2 ** 53 + 1 > 2.0 ** 53, nan == nan, (1, 2) == (1, 2.0), 'a' != 'b'",
    "0 or 5, 2 and 0, not [], 1 if () else 2, None is None, 1 is not None",
    "2 in [1, 2], 3 not in (3,)",
    "0 and 1 / 0, 1 or 1 / 0, 1 if True else 1 / 0, 2 < 1 < 1 / 0",
    "a = b = 2; a, (c, d) = a + 1, [b, 5]; a, b, c, d",
    "m, n = ones((2, 3)).shape; r, s = arange(4).reshape(2, 2); r * m + s * n",
    "x = arange(6)  # comment\n\ny = (x +\n  1) \\\n * 2;\r\ny.sum()\n",
    "d = {'a': 1, \"b\": arange(2), 'a': 3,}; {'x': d['a'], 'é\\'': d['b'], 'n': len(d)}",
    "s = (2, 3); zeros((*s, 1)), zeros(s + (1,) * 2), arange(6).reshape(*s[::-1]), s[-1]",
    "int(2.9), int(sum(ones(3))), float('inf'), int('12'), bool(ones(1)), len(range(1, 9, 3))",
    "zeros(int(arange(4).max())), ones(sum(arange(3))), arange(5)[arange(3).argmax():]",
    "f = np.sqrt; f(4.0), cp.sum(arange(3)), np.pi, np.e, ones(2)[newaxis], ones(1, np.float32)",
    "1 / 0",
    "1 % 0.0",
    "0 ** -1",
    "10.0 ** 400",
    "1 << -1",
    "1.5 & 1",
    "'a' + 1",
    "1j < 2",
    "int(nan)",
    "(1, 2)[2]",
    "{'a': 1}['b']",
    "a, b = 1, 2, 3; a",
    "ones(2) and 1",
    "float(ones(2))",
    "len(3)",
    "ones(2).smu()",
    "ones(2)(1)",
    "sum()",
    "sum(ones(2), axes=0)",
    "sum(ones(2), 0, axis=0)",
    "eye(1, 2, 3, float, 'C', 5)",
    "ones(2, 'i1') + 1000",
]


@pytest.mark.parametrize("program", AS_IN_PYTHON)
def test_as_in_python(server, program):
    check(server, program)


def test_bare_max_min_and_round_are_pythons(server):
    assert server.run(
        "max(1, 5, 2), min(2, 0.5), round(2.5), round(3.5), max(sum(ones(3)), 1)"
    ) == (5, 0.5, 2, 4, 3)
    assert (
        server.run("round(2.5)").dtype == "int64" and server.run("np.round(2.5)").dtype == "float64"
    )
    assert server.run("np.max([[1, 5]], 1)") == [5]
    with pytest.raises(ApiError, match=r"maximum\(a, b\).*axis="):
        server.run("max(ones(3), 0)")


def test_names_are_locals_then_inputs_then_stored_then_numpy(server):
    for name in ("a", "b", "e", "mean"):
        server.upload(name, np.array([10.0]))
    assert server.run("a = a + 1; a, b, e, mean(mean), np.e", b=2) == (11, 2, 10, 10, np.e)
    assert server.run("sum = sum([1, 2]); sum([sum, 4])") == 7


@pytest.mark.parametrize(
    ("program", "kind", "line", "column", "text"),
    [
        ("a + b", "ValueError", 1, 3, "add: shapes (3,) and (4,) cannot be broadcast together"),
        ("c = 'é'; sum(a,\n  axis=1)", "AxisError", 1, 10, "axis 1"),
        ("c = 1\nc + a.mean(3)", "AxisError", 2, 7, "mean: axis 3"),
        ("1 + mena(a)", "NameError", 1, 5, "did you mean 'mean'"),
        ("weigths", "NameError", 1, 1, "did you mean 'weights'"),
        ("np.random.rndn(2)", "AttributeError", 1, 11, "did you mean 'randn'"),
        ("a[3]", "IndexError", 1, 2, "index 3 is out of bounds for axis 0 with size 3"),
        ("add(a, a, other=True)", "TypeError", 1, 1, "'other'"),
        ("sum(a", "SyntaxError", 1, 6, "')'"),
        ("1 +* 2", "SyntaxError", 1, 4, "'*'"),
        ("1 2", "SyntaxError", 1, 3, "'2'"),
        ("match a:\n    case 1: pass", "SyntaxError", 1, 1, "'match' is not supported"),
        ("1x", "SyntaxError", 1, 1, "'1x'"),
        ("012", "SyntaxError", 1, 1, "'012'"),
        ("'abc", "SyntaxError", 1, 1, "quote"),
        ("a $ b", "SyntaxError", 1, 3, "'$'"),
        ("a\n  b", "SyntaxError", 2, 3, "indentation"),
        ("import os", "ModuleNotFoundError", 1, 8, "no module 'os'"),
        ("a.T = 1; a", "AttributeError", 1, 3, "cannot be changed"),
        ("a, b += 1; a", "SyntaxError", 1, 1, "only names, subscripts"),
        ("for i in a:\ni\na", "SyntaxError", 2, 1, "indented block"),
        ("if 1:\n    a\n  b\na", "SyntaxError", 3, 3, "indentation"),
        ("if 1:\n    break\na", "SyntaxError", 2, 5, "outside a loop"),
        ("return a", "SyntaxError", 1, 1, "outside a function"),
        ("a; for i in a: pass", "SyntaxError", 1, 4, "begin a line"),
        ("def f(x, x): pass\na", "SyntaxError", 1, 10, "repeated"),
        ("def f(x):\n    return x + b\nf(a)", "ValueError", 2, 14, "broadcast"),
        ("for i in range(9):\n    a[i] = 0\na", "IndexError", 2, 6, "index 3 is out of bounds"),
        ("a[[0, -4]]", "IndexError", 1, 2, "index -4 is out of bounds for axis 0 with size 3"),
        ("a += 1j; a", "TypeError", 1, 3, "complex128 result of += cannot be cast"),
        ("2 ** 200", "OverflowError", 1, 3, "128 bits"),
    ],
)
def test_errors_have_their_place(server, program, kind, line, column, text):
    server.upload("weights", np.ones(1))
    with pytest.raises(ApiError) as refusal:
        server.run(program, a=np.ones(3), b=np.ones(4))
    error = refusal.value.error
    assert (error["type"], error["line"], error["column"]) == (kind, line, column)
    assert text in error["message"]
    assert error["code"] == ("not_found" if "did you mean" in text else "invalid_argument")


def test_a_text_that_runs_again_keeps_nothing_of_its_last_run(server):
    program = "def f(k, seen=[]):\n    seen.append(k)\n    return len(seen)\ne + f(1) + f(2)"
    assert server.run(program, e=10) == 13 and server.run(program) == np.e + 1 + 2
    server.upload("e", np.array(100))
    assert server.run(program) == 103 and server.run(program, e=20) == 23
    server.delete("e")
    assert server.run(program) == np.e + 1 + 2


def test_an_indented_program_runs(server):
    assert server.run("\n    x = 2\n    x * 3\n    ") == 6


@pytest.mark.parametrize(
    "pair",
    [
        ("(", ")"),
        ("[", "]"),
        ("-", ""),
        ("not ", ""),
        ("2**", ""),
        ("abs(", ")"),
        ("1 if 0 else ", ""),
    ],
)
def test_nesting_has_a_limit(server, pair):
    with pytest.raises(ApiError, match="nested more than 200"):
        server.run(pair[0] * 100000 + "1" + pair[1] * 100000)


def test_long_programs_run_up_to_their_limit(server):
    assert server.run("(" * 190 + "1" + ")" * 190) == 1
    assert server.run("1" + "+1" * 200000) == 200001
    with pytest.raises(ApiError) as refusal:
        server.run("1" + " " * server.get("/v1/info")["limits"]["program_bytes"])
    assert refusal.value.code == "too_large"


@pytest.mark.parametrize(
    "program",
    [
        "[0] * 10**12",
        "list(range(10**12))",
        "[*range(10**12)]",
        "'ab' * 10**12",
        "s = 'a'\nwhile True: s += s",
        "t = (1,);" + "t = (t, t);" * 30 + "array(t)",
    ],
)
@pytest.mark.slow
def test_python_values_cannot_exhaust_the_host(server, program):
    with pytest.raises(ApiError) as refusal:
        server.run(program)
    assert refusal.value.code == "too_large"
