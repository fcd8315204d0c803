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
from harness import BINARY, ROOT, ApiError, Client, encode, wait_until
from oracle import DTYPES, check, random_array
from schedules import SCHEDULES
from standin import require_nvrtc, standin_server

pytestmark = [pytest.mark.slow, pytest.mark.one_build]

# NVRTC's major version, and the compute capability.
ARCHITECTURES = {"oldest": (11, 52), "newest": (13, 121)}


def start_for(architecture, tape="off", **options):
    major, capability = ARCHITECTURES[architecture]
    machine = {"GPUS": f"{capability} {capability}", "DRIVER": "13000", "RUNTIME": "11080"}
    machine["COMPILES_TAPE"] = "1"
    return standin_server(
        *("--cuda-path", require_nvrtc(major), "--cuda-arch", f"sm_{capability}"),
        environment={f"STANDIN_{name}": value for name, value in machine.items()},
        tape=tape,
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


def test_teams_of_blocks_merge_columns_on_a_large_gpu():
    with standin_server(environment={"STANDIN_PROCESSORS": "132"}) as server:
        for _ in range(2):  # the second finds the tickets as the first left them
            check_schedule(server, "column, split between teams")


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


def test_a_batch_reuses_its_small_temporaries(tmp_path):
    counter, program = tmp_path / "fault", "cumsum(" * 40 + "x" + ")[::-1] % 97" * 40
    with standin_server(
        environment={"STANDIN_GPUS": "90", "STANDIN_FAULT": str(counter)}, tape="off"
    ) as server:
        check(server, program, x=np.arange(100))
        counter.write_text("allocate 100 2")
        check(server, program, x=np.arange(300))  # which the first run's blocks cannot serve
    assert 0 < 100 - int(counter.read_text().split()[1]) < 10


def test_a_loop_returns_its_small_temporaries():
    # There are more sizes than a lane keeps, and several live blocks of each.
    program = """
for i in range(60):
    k = 2 + i % 20
    x = (x + max(cumsum(x[:k])[::-1] - cumsum(x[-k:])) + sum(x)) % 97
x"""
    with standin_server(environment={"STANDIN_GPUS": "90"}) as server:
        for _ in range(2):
            check(server, program, x=np.arange(100))
        wait_until(lambda: server.devices()[0]["memory_reserved"] == 0)


@pytest.mark.parametrize(("tape", "passings"), [("off", (40, 150, 390)), ("auto", (0, 5, 15))])
def test_a_loops_launches_keep_their_order_and_one_that_is_refused_fails_it(
    tmp_path, tape, passings
):
    fault = tmp_path / "fault"
    program = """
for i in range(400):
    x[i % 50] += x[(i + 1) % 50] * 3 % 101
    if i % 100 == 99:
        x = cumsum(tile(x, 400))[::400] % 97
x"""
    with standin_server(
        environment={"STANDIN_GPUS": "90", "STANDIN_FAULT": str(fault)}, tape=tape
    ) as server:
        check(server, program, x=np.arange(50))
        for passing in passings:
            fault.write_text(f"launch {passing} 701")
            with pytest.raises(ApiError, match="^500.*launch"):
                server.run(program, x=np.arange(50))
            fault.unlink()
            check(server, program, x=np.arange(50))


def test_kernels_that_are_compiled_ahead_are_compiled_once():
    program = "for i in range(3):\n    x = cumsum(x) % 7\n    x[i] = max(x)\nsum(x * x)"
    with standin_server(environment={"STANDIN_GPUS": "90"}, tape="off") as server:
        server.upload("x", np.arange(100))
        first, second = server.stats(program), server.stats(program)
        compiles = server.metrics()["kernel_compiles_total"]
    assert 3 <= first["compiled"] == compiles < first["kernels"] and second["compiled"] == 0


def test_gpus_that_reach_each_other_copy_without_the_host(tmp_path):
    fault, x = tmp_path / "fault", random_array(3 * 2**18 + 1, "float32")
    with standin_server(environment={"STANDIN_PEERS": "1", "STANDIN_FAULT": str(fault)}) as server:
        server.upload("x", x)
        fault.write_text("copy 0 1")
        for device in ("cuda:1", "cuda:0", "cuda:1"):
            assert server.post("x", device=device, store="x")["device"] == device
        fault.write_text("peer 0 1")
        with pytest.raises(ApiError, match="^500.*copy memory"):
            server.post("x", device="cuda:0", store="x")
        fault.unlink()
        assert server.fetch_file("x") == x.tobytes()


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


IN_LIBRARY = {
    name
    for path in (ROOT / "library/scipy/special").glob("*.py")
    for name in re.findall(r"^def (\w+)", path.read_text(), re.MULTILINE)
}


# NVRTC 11.8 is slow, so it gets only enough dtypes to reach each definition of the functions.
@pytest.mark.parametrize(
    ("architecture", "dtype"),
    [("newest", dtype) for dtype in DTYPES]
    + [("oldest", dtype) for dtype in ("int64", "float32", "float64", "complex64")],
)
def test_nvrtc_compiles_every_function(full_speed, architecture, dtype):
    def fits(call):
        program = f"x = y = ones(8, '{dtype}'); {call}"
        return server.send("POST", "/v1/eval?dry_run", program)[0] == 200

    with start_for(architecture, launch_status=0) as server:
        rows = [op for op in server.get("/v1/ops")["ops"] if op["elementwise"]]
        # Those of the library are formulas of the others.
        names = [op["name"] for op in rows if op["name"].split(".")[-1] not in IN_LIBRARY]
        calls = [f"np.{name}({arguments})" for name in names for arguments in ("x", "x, y")]
        calls += [f"x.astype('{other}')" for other in DTYPES]
        total = " + ".join(f"({call} != 0)" for call in calls if fits(call))
        extremes = "max(a) + argmin(a) + sum(a) + prod(a), var(a) + min(a) + argmax(a)"
        # A pack has a copy of the code for each element. Only float32 has functions for packs.
        count = 8 if (architecture, dtype) == ("newest", "float32") else 1
        for name, size in {"x": count, "y": count, "a": 8}.items():
            server.upload(name, random_array(size, dtype))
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


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_nvrtc_compiles_the_tape_and_small_factorisations(full_speed, architecture):
    with start_for(architecture, tape="auto", launch_status=0) as server:
        assert server.stats("sum(arange(9) * 3)")["compiled"] == 1
        assert server.stats("exp(ones(9) + arange(9))")["compiled"] == 0
        for dtype in ("float64", "complex64"):
            server.upload("x", random_array((4, 3, 3), dtype))
            assert server.stats("linalg.det(x)", store="y")["compiled"] >= 1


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
    program = "\n".join([*statements, ", ".join(programs)])
    result = subprocess.run(
        ["compute-sanitizer", "--tool", tool, "--error-exitcode", "9", BINARY, "eval", "-", *flags],
        input=json.dumps({"expr": program, "inputs": inputs, "encoding": "base64", "stats": True}),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and re.search(r"SUMMARY: .*\b0 errors", result.stdout), (
        re.findall("^=====.*", result.stdout, re.MULTILINE)[:40]
    )
    assert int(re.search(r'"kernels": (\d+)', result.stdout)[1]) >= len(programs)
