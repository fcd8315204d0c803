"""Every row of the function table: over dtypes and layouts, and with each argument bad."""

import ast
import itertools
import re
from pathlib import Path

import numpy as np
import pytest
import samples
from cpython import is_pythons
from harness import ApiError
from oracle import DTYPES, check, random_array

JUDGED = samples.JUDGED | {
    f"{name}.{method}": f"{name}.{method}({'x, v' if method == 'outer' else 'x'})"
    for method, names in {
        "reduce": "add multiply maximum minimum logical_and logical_or",
        "accumulate": "add multiply maximum minimum logical_and logical_or",
        "outer": """add multiply maximum minimum logical_and logical_or subtract divide power hypot
            bitwise_xor equal not_equal less less_equal greater greater_equal""",
    }.items()
    for name in names.split()
}
JUDGED |= {
    "ufunc.reduce": "fmax.reduce(x)",
    "ufunc.accumulate": "subtract.accumulate(x, 1)",
    "ufunc.reduceat": "add.reduceat(x, i[::-1] // 2)",
    "ufunc.outer": "fmin.outer(x, v)",
    "ufunc.at": "multiply.at(x.T, i // 2, x.T.copy())",
    "ufunc.identity": "gcd.identity",
}
ELSEWHERE = [*samples.AGREED.items(), *samples.ELSEWHERE.items()]
# p is positive definite, and rounded once so that NumPy has the same. r is what filters take.
SETUP = """v = a[0]; x = {}; i = array([3, 2, 1, 0]); l = [v]; d = {{'a': v}}
wide = promote_types(x.dtype, 'f4'); r = x.astype(wide).real
p = x.astype(promote_types(wide, 'f8')); p = (p.T.conj() @ p + 9 * eye(4)).astype(wide)
"""
LAYOUTS = ["a.copy()", "a.copy()[::-1, ::-1]", "a.copy().T", "broadcast_to(a[1], (4, 4))"]
# How the calls begin that give several arrays.
SEVERAL = """ogrid tril_i triu_i diag_i divmod modf frexp gradient unique_c unique_i unique_a
histogram( histogram2d broadcast_a split array_split vsplit hsplit dsplit unstack meshgrid nonzero
unravel ix_ mask_i polynomial.polyutils.as_s linalg.lstsq linalg.slogdet polydiv"""
# These give NaN or nothing for no elements, where NumPy or SciPy fails.
NOT_EMPTY = ["quantile", "percentile", "special.softmax", "special.log_softmax"]


@pytest.fixture(scope="module")
def table(shared_server):
    """Without the rows that test_python.py judges beside CPython."""
    return [op for op in shared_server.get("/v1/ops")["ops"] if not is_pythons(op)]


def find(op, calls):
    return next((calls[name] for name in [op["name"], *op["aliases"]] if name in calls), None)


def file_of(op):
    """The file that judges a row that this one does not. Some go through a list of their own."""
    named = [file for file, calls in ELSEWHERE if find(op, calls)]
    if named or op["elementwise"]:
        return (named or ["test_scipy.py" if "special." in op["name"] else "test_elementwise.py"])[
            0
        ]
    families = {"Distributions": "test_distributions.py", "Random numbers": "test_random.py"}
    return families.get(op["family"])


def test_every_row_is_covered(table):
    for op in table:
        # test_scripts.py goes through math's rows, and the client's tests through its own.
        if find(op, JUDGED) or op["family"] in ("Python's math", "For clients that write programs"):
            continue
        file = file_of(op)
        assert file, f"add a call of {op['name']} to tests/e2e/samples"
        text = (Path(__file__).parent / file).read_text()
        assert re.search(rf"\b{op['name'].split('.')[-1]}\b", text), f"{file} lacks {op['name']}"


def comparable(call):
    """The call's result, and what it may have written, as a flat tuple of arrays."""
    if call.startswith(("slice", "s_", "index_exp")):
        return f"x[{call}],"
    if call.startswith(("x.dtype", "dtype", "result_type")):
        return f"zeros(1, {call}),"
    if call.startswith(("dict", "d.copy")):
        return f"{call}['a'],"
    if call.startswith(("d.keys", "d.items")):
        return f"len({call}),"
    if call.startswith(("x.flat", "range", "reversed", "enumerate", "zip", "d.values")):
        return f"array(list({call})),"
    if call.startswith("histogramdd"):
        return f"{call}[0], *{call}[1]"
    several = "tuple(y)" if call.startswith(tuple(SEVERAL.split())) else "(y,)"
    return f"y = {call}; *(() if y is None else {several}), x, len(l), len(d)"


@pytest.mark.parametrize("name", JUDGED)
def test_dtypes_and_layouts(server, name):
    """The dtypes take the layouts in turn."""
    empty = [("int32", "a[:0]"), ("float32", "a[:0]")] * (name not in NOT_EMPTY)
    for dtype, layout in [*zip(DTYPES, itertools.cycle(LAYOUTS)), *empty]:
        a = random_array((4, 4), dtype)
        a = a % 4 if a.dtype.kind in "iu" else a
        program = SETUP.format(layout) + comparable(JUDGED[name])
        eps = np.finfo(dtype if a.dtype.kind in "fc" else "float32").eps
        check(server, program, 16, 16 * float(eps), a=a)


def with_argument(call, parameters, wanted):
    """The call with a string for one parameter; None if the parameter cannot be named."""
    node = ast.parse(call, mode="eval").body
    if not isinstance(node, ast.Call):
        return None
    names = [name for name in parameters if name != "/"]
    is_method = ast.unparse(node.func)[0] in samples.CLASSES and ast.unparse(node.func)[1] in ".["
    names = names[is_method or names[:1] == ["self"] :]
    count = next((i for i, name in enumerate(names) if name.startswith("*")), len(names))
    bad = ast.Constant("bad")
    if wanted not in names:
        return None
    if names.index(wanted) < min(count, len(node.args)):
        node.args[names.index(wanted)] = bad
    else:
        node.keywords = [k for k in node.keywords if k.arg != wanted] + [ast.keyword(wanted, bad)]
    return ast.unparse(node)


# These take a string as they take anything.
ANYTHING = """isinstance isscalar object_with method_outcome poly1d
min max any all iterable bool slice list.append list.insert dict.get dict.setdefault dict.pop
print outline generic number integer signedinteger unsignedinteger inexact floating complexfloating
builtins.sum builtins.min builtins.max scipy.sparse.sparray scipy.sparse.spmatrix
scipy.sparse.issparse scipy.sparse.isspmatrix scipy.sparse.isspmatrix_csr
scipy.sparse.isspmatrix_csc scipy.sparse.isspmatrix_coo scipy.sparse.isspmatrix_dia
scipy.sparse.safely_cast_index_arrays ElementwiseKernel ReductionKernel RawKernel RawModule"""
OTHER_CALLS = samples.parse(
    "where(1, 1, 1); x.conjugate(); bitwise_xor.outer(i, i);"
    "random.triangular(0, 1, 2); math.prod(v); math.fsum(v); math.atanh(0); math.dist(v, v)"
)


@pytest.mark.one_build
def test_no_argument_is_ignored(server, table):
    calls = JUDGED | {name: call for _, part in ELSEWHERE for name, call in part.items()}
    setup = SETUP.format(LAYOUTS[0]) + "g = random.default_rng(1)\n"
    a, ignored = random_array((4, 4), "float64"), []
    for op in (op for op in table if op["name"] not in ANYTHING.split()):
        parameters = [part.strip() for part in op["parameters"].split(",")]
        required = [part for part in parameters if part.isidentifier()]
        call = find(op, calls) or f"{op['name']}({', '.join('1' for _ in required)})"
        call = OTHER_CALLS.get(op["name"], call)
        server.run(f"{setup}y = {call}\n0", a=a)
        names = [part.split("=")[0] for part in parameters]
        for name in filter(str.isidentifier, names):
            try:
                if bad := with_argument(call, names, name):
                    server.run(f"{setup}y = {bad}\n0", a=a)
                    ignored.append(bad)
            except ApiError as refusal:
                assert refusal.status == 400, bad
        if bad := "**" not in op["parameters"] and with_argument(
            call, ["self", "*", "other"], "other"
        ):
            with pytest.raises(ApiError, match="'other' is not supported"):
                server.run(f"{setup}{bad}", a=a)
    assert not ignored, "; ".join(ignored)
