"""Each allocation, compile, copy and launch on the stand-in's GPU fails in turn; sticky errors."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import ApiError, wait_until
from standin import standin_server

pytestmark = pytest.mark.slow

OUT_OF_MEMORY, COMPILER_FAULT, INVALID_IMAGE, INVALID_VALUE, LAUNCH_REFUSED = 2, 11, 200, 1, 701
ILLEGAL_ADDRESS = 700
X = np.arange(3000.0).reshape(1000, 3)

REQUESTS = {
    "upload": lambda c: c.upload("x", np.ones(300001)),
    "program": lambda c: c.post("m = sum(x, axis=0); x - m, m", store=["x", "y"]),
    "persist": lambda c: c.post("x[1:] - sum(x, axis=0)", store="x", persist=True),
    "append": lambda c: c.append("x", X[:7]),
    "patch": lambda c: c.patch("x", X[:5], index="10:15"),
    "download": lambda c: c.fetch_file("x", index="100:200"),
    "spill": lambda c: c.upload("y", np.zeros(3 * 2**17 - 9)),
}


class Bench:
    def __init__(self, server, fault):
        self.server, self.fault = server, fault

    def state(self):
        server = self.server
        wait_until(lambda: server.metrics()["requests_active"] == 0)
        data = {array["name"]: server.fetch_file(array["id"]) for array in server.list()["arrays"]}
        return data, server.list(), server.get("/v1/info")["memory_used"], server.state()[1]

    def reset(self):
        """Only x is stored. An array that fills the device leaves no freed memory for reuse."""
        self.server.release("x", "y")
        self.server.delete(self.server.upload("y", np.zeros(3 * 2**17))["id"])
        self.server.upload("x", X)

    def fail(self, request, client, kind, passing, status):
        """Whether the fault was reached. Then the request must have failed and changed nothing."""
        before = self.state()
        self.fault.write_text(f"{kind} {passing} {status}")
        try:
            request(client)
            failure = None
        except ApiError as error:
            failure = error
        reached = self.fault.read_text().split()[1] == "-1"
        self.fault.unlink()
        assert reached == (failure is not None), failure
        if reached:
            assert failure.status in (500, 507) and self.state() == before
            assert self.server.get("/readyz")
        return reached


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    flags = ("--device", "cuda:0", "--memory-limit", "3MiB", "--data-dir", folder / "data")
    with standin_server(
        *flags, environment={"STANDIN_FAULT": str(folder / "fault")}, tape="off"
    ) as server:
        yield Bench(server, folder / "fault")
        server.release("x", "y")
        wait_until(lambda: server.state()[1] == [0] and server.get("/v1/info")["memory_used"] == 0)


def test_each_failure_changes_nothing_and_the_next_request_works(bench):
    server, failures = (
        bench.server,
        dict.fromkeys(["compile", "load", "allocate", "copy", "launch"], 0),
    )
    for turn, request in enumerate(REQUESTS.values()):
        client = (server, server.rpc)[turn % 2]
        # What is compiled stays at hand, so each try comes one step further.
        bench.reset()
        while bench.fail(request, client, "compile", 0, COMPILER_FAULT):
            assert bench.fail(request, client, "load", 0, INVALID_IMAGE)
            failures["compile"] += 1
            failures["load"] += 1
            if not bench.fail(request, client, "compile", 1, COMPILER_FAULT):
                break
        for kind, status in (
            ("allocate", OUT_OF_MEMORY),
            ("copy", INVALID_VALUE),
            ("launch", LAUNCH_REFUSED),
        ):
            for passing in range(99):
                bench.reset()
                if not bench.fail(request, client, kind, passing, status):
                    break
                failures[kind] += 1
                request(client)
    print("failures:", failures)
    assert min(failures.values()) >= 3 and failures["allocate"] >= len(REQUESTS)


def test_a_sticky_error_fails_readiness_answers_everyone_and_ends_the_server(tmp_path):
    fault = tmp_path / "fault"
    endless = "while True:\n    pass\n1"
    with (
        standin_server(environment={"STANDIN_FAULT": str(fault)}) as server,
        ThreadPoolExecutor(2) as pool,
    ):
        watch = server.rpc.channel.unary_stream("/grpc.health.v1.Health/Watch")(b"")
        assert next(watch) == b"\x08\x01"
        pending = [pool.submit(server.connect(each).post, endless) for each in ("rest", "grpc")]
        wait_until(lambda: server.metrics()["requests_active"] == 2)
        fault.write_text(f"launch 0 {ILLEGAL_ADDRESS}")
        with pytest.raises(ApiError, match="^503.*CUDA error 700"):
            server.post("arange(10**4)", store="x")
        assert server.send("GET", "/readyz")[0] == 503
        assert next(watch) == b"\x08\x02"
        for call in pending:
            with pytest.raises(ApiError, match="^503.*has failed"):
                call.result()
        server.exit_status = server.process.wait(60)
        assert server.exit_status == 1
