"""GPUs that are old, slow, shared with a display or failing, as the stand-in plays them."""

import numpy as np
import pytest
from harness import ApiError
from oracle import check, random_array
from standin import require_nvrtc, standin_server

pytestmark = [pytest.mark.slow, pytest.mark.one_build]


def start_gpu(*flags, launch_status=None, **settings):
    environment = {f"STANDIN_{name.upper()}": str(value) for name, value in settings.items()}
    environment = {"STANDIN_GPUS": "90", **environment}
    return standin_server(*flags, launch_status=launch_status, environment=environment)


# The last is in no list of fatal errors, but every later wait gives it too.
@pytest.mark.parametrize("fault", ["launch 0 214", "launch 0 220", "launch 0 999", "wait 0 709"])
def test_a_fatal_error_fails_readiness_and_ends_the_server(tmp_path, fault):
    with start_gpu(fault=tmp_path / "fault", launch_status=0) as server:
        (tmp_path / "fault").write_text(fault)
        with pytest.raises(ApiError, match=f"^503.*CUDA error {fault[-3:]}"):
            server.post("arange(10**4)", store="x")
        assert server.send("GET", "/readyz")[0] == 503
        server.exit_status = server.process.wait(60)
        assert server.exit_status == 1


@pytest.mark.parametrize("driver", [11000, 11010], ids=["450", "455"])
def test_a_driver_from_before_memory_pools_serves(full_speed, driver):
    with start_gpu("--cuda-path", require_nvrtc(11), gpus=75, driver=driver, runtime=11080) as gpu:
        check(gpu, "x + 1", x=np.arange(100))


LONG_PROGRAMS = [
    "sum(sin(arange(2**33, dtype='{0}')))",
    "sum(sin(arange(2**33, dtype='{0}')).reshape(-1, 2**10), axis=0)",
    "{1}(arange(2**26, dtype='{0}')))))))))",
    "cumsum({1}(arange(2**26, dtype='{0}'))))))))))",
    "cumsum({1}(arange(2**26, dtype='{0}'))))))))).reshape(-1, 2**7), axis=1)",
    "cumsum({1}(arange(2**26, dtype='{0}'))))))))).reshape(-1, 2**7), axis=0)",
]


def count_launches(fault, dtype, **settings):
    counts = []
    with start_gpu(fault=fault, launch_status=0, **settings) as server:
        for program in LONG_PROGRAMS:
            fault.write_text("launch 1000000 1")
            server.post(program.format(dtype, "sin(" * 7 + "sin"), store="x")
            counts.append(1000000 - int(fault.read_text().split()[1]))
            server.delete("x")
    return np.array(counts)


def test_launches_are_shorter_on_a_slow_gpu_and_under_a_watchdog(full_speed, tmp_path):
    def launches(**settings):
        return count_launches(tmp_path / "fault", "f8", **settings)

    small = launches(processors=2)
    assert all(launches(processors=132) * 3 <= small)
    assert all(launches(processors=2, watchdog=1) >= 3 * small)
    assert all(launches(processors=2, double_ratio=32) >= 10 * small)


@pytest.fixture(scope="module")
def crawling(tmp_path_factory):
    """A GPU so slow in float64 that small arrays take several launches."""
    fault = tmp_path_factory.mktemp("crawling") / "fault"
    with start_gpu(fault=fault, watchdog=1, double_ratio=2**13) as server:
        yield server, fault


@pytest.mark.parametrize(
    ("shape", "program"),
    [
        (30001, "x * 2"),
        (70001, "sum(x)"),
        ((1100, 67), "sum(x, axis=0)"),
        ((130, 700), "argmax(x, axis=1)"),
        (70001, "cumsum(x)"),
        ((3, 20001), "cumsum(x, axis=1)"),
        ((700, 90), "cumsum(x, axis=1)"),
        ((14001, 3), "cumsum(x, axis=0)"),
        ((300, 1100), "cumsum(x, axis=0)"),
    ],
    ids=str,
)
def test_work_in_several_launches_gives_the_same_result(crawling, shape, program):
    server, fault = crawling
    fault.write_text("launch 1000 1")
    check(server, program, x=random_array(shape, "int16").astype("f8"))
    assert 1000 - int(fault.read_text().split()[1]) >= 3
