"""Times `sum(tiny)` over gRPC for each pair of server and client, and counts how often their
threads go to sleep.

--other-arrayd and --other-load name a build with another version of gRPC.
"""

import os
import re
import resource
import statistics
from argparse import Namespace
from pathlib import Path
from unittest import mock

from generator import Server, load, parse_options

SECONDS, TURNS = 0.2, 3


def count_sleeps(server):
    """Of the server's threads, and of the clients that have ended."""
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/status")
    counts = (re.search(r"^voluntary\S+\s+(\d+)", each.read_text(), re.M)[1] for each in threads)
    return sum(map(int, counts)), resource.getrusage(resource.RUSAGE_CHILDREN).ru_nvcsw


def measure(server, client):
    body = server.rpc.request("Eval", expr="sum(tiny)").SerializeToString().hex()
    job = (
        Namespace(load=client),
        "grpc",
        server.ports["grpc"],
        "/arrayd.v1.ArrayService/Eval",
        body,
    )
    before = count_sleeps(server)
    runs = [load(*job, seconds=SECONDS) for _ in range(TURNS)]
    calls = sum(run["per_second"] * SECONDS for run in runs)
    served, called = (
        (new - old) / calls for new, old in zip(count_sleeps(server), before, strict=True)
    )
    return (
        f"{1000 * statistics.median(run['median_ms'] for run in runs):.0f} us; sleeps a call:"
        f" server {served:.1f}, client {called:.1f};"
        f" {load(*job, 32, SECONDS)['per_second']}/s at 32 connections"
    )


def main():
    options = parse_options(__doc__, **{"other-arrayd": None, "other-load": None})
    servers = [
        ("server", options.arrayd, {}),
        ("server with EventEngine", options.arrayd, {"GRPC_EXPERIMENTS": "event_engine_listener"}),
        ("other server", options.other_arrayd, {}),
    ]
    clients = [
        ("client", options.load, {}),
        ("client without EventEngine", options.load, {"GRPC_EXPERIMENTS": "-event_engine_client"}),
        ("other client", options.other_load, {}),
    ]
    for name, binary, environment in (each for each in servers if each[1]):
        with Server("--device", options.device, binary=binary, environment=environment) as server:
            server.post("randn(1000, dtype='float32')", store="tiny")
            server.run("sum(tiny)")
            for client, path, settings in (each for each in clients if each[1]):
                with mock.patch.dict(os.environ, settings):
                    print(f"{name}, {client}: {measure(server, path)}", flush=True)


if __name__ == "__main__":
    main()
