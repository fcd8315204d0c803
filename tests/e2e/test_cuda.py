"""The CUDA backend without a GPU: NVRTC compiles its kernels, and the stand-in runs them.

On a GPU, compute-sanitizer watches the same sample of schedules.
"""

import json
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import BINARY, ApiError, Client, encode
from oracle import DTYPES, check, random_array
from standin import require_nvrtc, standin_server

# The shape and dtype of x, and a program, for each way to lay a kernel over a GPU.
SCHEDULES = {
    "flat, with a tail": (5003, "float32", "x * 2 + 1"),
    "flat, unaligned": (3001, "uint8", "x[1:] + x[:-1]"),
    "strided, packed": ((30, 48), "int16", "x[::-1] * x[:, :1] + x[0]"),
    "strided, transposed": ((7, 9, 11), "complex64", "x.T + 1"),
    "row, a thread each": ((700, 3), "float64", "sum(x * x, axis=1) * x[:, 0]"),
    "row, part of a warp": ((300, 64), "float32", "argmax(x, axis=1)"),
    "row, several warps": ((5, 301), "int32", "min(x, axis=1)"),
    "row, split between blocks": (300003, "float32", "var(x) + mean(x)"),
    "row, two axes": ((20, 6, 40), "uint8", "sum(x, axis=(0, 2))"),
    "column, short": ((5, 1204), "float32", "max(x, axis=0)"),
    "column, three wide and split": ((9001, 3), "float64", "std(x, axis=0)"),
    "column, middle axis": ((3, 700, 136), "float32", "argmin(x, axis=1)"),
    "64-bit indices": (1, "int64", "arange(2**40)[::2**33].sum() + x"),
    "a check that fails": (100, "int64", "x ** x"),
    "gather, in a map": (1003, "int32", "x[x * 5] + x"),
    "gather of rows, in a reduction": (
        (200, 8),
        "int16",
        "sum(x[x[:, 0]], axis=1) + x[x[:, 1], 2]",
    ),
    "gather, out of bounds": (50, "int64", "x[x * 2**50 + 50]"),
    "scatter, with repeats": ((120, 4), "int32", "x[x[:, 0] // 4] = x[::-1] * 2; x"),
    "scatter, out of bounds": (50, "int64", "x[x * 2**50 + 50] = 1; x"),
    "scatter that adds": (999, "int8", "f = x / 2; add.at(f, x, f); add.at(x, x, 1); f + x"),
    "a mask's elements": (700, "float32", "x[x > 0]"),
    "update, round a border": ((182, 182), "float64", "x[1:-1, 1:-1] += x[2:, 1:-1]; x"),
    "update, of a reduction": ((30, 40), "int64", "x[3] = sum(x[4:], axis=0); x"),
    "unrolled reduction": ((4100, 3), "float32", "max(sum(x * x, axis=1))"),
    "unrolled into a reduction, with loads that stand still": (
        (70, 3),
        "float32",
        "d = x - x[:, None]; sum(d / (1 + sum(d * d, axis=2, keepdims=True)) + 9, axis=1)",
    ),
    "scan, packed and in segments": (40000, "int16", "cumsum(x.astype('f4'))"),
    "scan, unaligned, in more segments than a warp": (9001, "int64", "cumsum(x)"),
    "scan, short rows": ((300, 3), "float64", "cumprod(x, axis=1)"),
    "scan, rows of a few rounds": ((9, 1100), "int16", "cumsum(x / 4, axis=1)"),
    "scan, a thread for each column": ((2, 9, 150), "int32", "cumsum(x, axis=1)"),
    "scan, columns in segments": ((1001, 17), "int32", "cumsum(x, axis=0)"),
    "scan, three columns in segments": ((5001, 3), "int32", "cumsum(x, axis=0)"),
    "sort, several rows to a tile": ((700, 5), "float32", "sort(x)"),
    "sort, merges with a short last run": ((2, 6200), "int16", "argsort(x, stable=True)"),
    "sort, of the widest keys": (2048, "complex128", "argsort(x, stable=True)"),
    "a loop": (600, "int64", "for i in range(70):\n    x[i] = sum(x) % 99\n    x = x[::-1] + 1\nx"),
}

# NVRTC's major version, and the compute capability.
ARCHITECTURES = {"oldest": (11, 52), "newest": (13, 121)}


def start_for(architecture, **options):
    major, capability = ARCHITECTURES[architecture]
    machine = {"GPUS": f"{capability} {capability}", "DRIVER": "13000", "RUNTIME": "11080"}
    return standin_server(
        *("--cuda-path", require_nvrtc(major), "--cuda-arch", f"sm_{capability}"),
        environment={f"STANDIN_{name}": value for name, value in machine.items()},
        **options,
    )


def check_schedule(server, name):
    shape, dtype, program = SCHEDULES[name]
    x = random_array(shape, dtype)
    if "arange" in program:
        assert server.run(program, x=x) == 2**33 * 127 * 64 + x
    else:
        check(server, program, 16, x=x)


@pytest.fixture(scope="module")
def standin():
    with start_for("newest") as server:
        yield server


@pytest.mark.parametrize("name", SCHEDULES)
def test_every_schedule_runs_on_the_stand_in(standin, name):
    check_schedule(standin, name)


def test_kernels_are_compiled_once_for_all_sizes_constants_and_callers(standin):
    def compiled(case):
        return Client(standin.port).stats(
            f"sum(cbrt(arange({100 + 37 * case}.) * {case}.5))", device="cuda:0"
        )["compiled"]

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(compiled, range(8))) == 1


@pytest.mark.parametrize("size", [5, 2**20, 2**21, 3 * 2**20 + 7])
def test_transfers_wait_for_their_copies(standin, size):
    data = np.random.default_rng(size).bytes(size)
    for client, options in ((standin, {"shape": [size]}), (standin.rpc, {})):
        client.send_file("x", data, format="raw", dtype="u1", device="cuda:0", **options)
        client.post("x", device="cuda:1", store="x")
        assert client.fetch_file("x") == data
        with pytest.raises(ApiError, match="^400"):
            client.send_file("x", iter([data]), format="raw", dtype="u1", shape=[size + 1])
        client.delete("x")


def test_a_full_gpu_fails_the_request_alone(standin):
    for name in ("cuda:0", "cuda:1"):
        with pytest.raises(ApiError, match="^507.*could not provide"):
            standin.post("ones(2**28)", store="x", device=name)
    assert standin.state()[1] == [0, 0]


def test_a_failed_launch_fails_the_request_alone():
    with standin_server(launch_status=701) as server:
        assert server.send("POST", "/v1/eval?store=x", "arange(10**6) - sum(arange(9))")[0] == 500
        assert server.send("GET", "/readyz")[0] == 200
        assert server.state() == ({"arrays": [], "next_page_token": None}, [0, 0])


def test_every_schedule_compiles_for_the_oldest_gpu(full_speed):
    with start_for("oldest", launch_status=0) as server:
        assert server.get("/v1/info")["nvrtc"] == "11.8"
        for name, (shape, dtype, program) in SCHEDULES.items():
            server.upload("x", random_array(shape, dtype))
            assert server.stats(program)["kernels"] > 0, name


# NVRTC 11.8 is slow, so it gets a dtype for each definition of the functions; float16 computes in
# float32.
@pytest.mark.parametrize(
    ("architecture", "dtype"),
    [("newest", dtype) for dtype in DTYPES]
    + [
        ("oldest", dtype)
        for dtype in ("bool", "uint8", "int64", "float16", "float64", "complex128")
    ],
)
def test_nvrtc_compiles_every_function(full_speed, architecture, dtype):
    def fits(call):
        return server.send("POST", "/v1/eval?dry_run", f"x = ones(8, '{dtype}'); {call}")[0] == 200

    with start_for(architecture, launch_status=0) as server:
        names = [op["name"] for op in server.get("/v1/ops")["ops"] if op["elementwise"]]
        calls = [f"np.{name}({arguments})" for name in names for arguments in ("x", "x, x[::-1]")]
        calls += [f"x.astype('{other}')" for other in DTYPES]
        total = " + ".join(f"({call} != 0)" for call in calls if fits(call))
        extremes = "max(x) + argmin(x) + sum(x) + prod(x), var(x) + min(x) + argmax(x)"
        server.upload("x", random_array(8, dtype))
        assert server.stats(f"{total}, {extremes}")["compiled"] >= 3


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_nvrtc_compiles_the_special_functions_and_the_samplers(full_speed, architecture):
    special = [
        f"special.{name}(x)" for name in ("erf", "erfc", "erfinv", "erfcinv", "gamma", "gammaln")
    ]
    samplers = ["randint(9, size=8)", "gamma(2, size=8)", "poisson(3, 8)", "binomial(9, 0.5, 8)"]
    samplers += [
        f"{name}(8, dtype='{dtype}')" for name in ("rand", "randn") for dtype in ("f4", "f8")
    ]
    program = f"x = arange(8.); {' + '.join(special)}, random.{' + random.'.join(samplers)}"
    with start_for(architecture, launch_status=0) as server:
        assert server.stats(program)["compiled"] >= 2


@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "initcheck", "synccheck"])
def test_compute_sanitizer_is_clean(gpu, flags, tool):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer is not installed")
    inputs, programs = {}, ["randn(1001, dtype='f4')", "sum(rand(300, 300).T, 1)", "randn(77)[::3]"]
    statements = []
    sound = [case for name, case in SCHEDULES.items() if "out of bounds" not in name]
    for index, (shape, dtype, program) in enumerate(sound):
        inputs[f"x{index}"] = encode(abs(random_array(shape, dtype)).astype(dtype))
        *steps, last = re.split(r"\n|; ", re.sub(r"\bx\b", f"x{index}", program))
        statements += [*steps, f"r{index} = {last}"]
        programs.append(f"r{index}")
    result = subprocess.run(
        ["compute-sanitizer", "--tool", tool, "--error-exitcode", "9", BINARY, "eval", "-", *flags],
        input=json.dumps(
            {"expr": "\n".join([*statements, ", ".join(programs)]), "inputs": inputs, "stats": True}
        ),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and re.search(r"SUMMARY: .*\b0 errors", result.stdout), (
        result.stdout[-3000:]
    )
    assert int(re.search(r'"kernels": (\d+)', result.stdout)[1]) >= len(programs)
