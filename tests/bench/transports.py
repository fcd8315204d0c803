"""Times transfers over REST and gRPC, and a small gRPC call, from the load generator in C."""

import statistics
import sys

from generator import Server, Verdicts, host_mebibytes, load, parse_options, round_trips_ms

MEBIBYTES = 256
SERVICE = "/arrayd.v1.ArrayService"
# The least GB/s, by protocol and connections.
TARGETS = {("http", 1): 3, ("grpc", 1): 2.5, ("http", 8): 10, ("grpc", 8): 10}


def requests(server, protocol):
    """The target, the body and the mebibytes after it, of an upload and of a download."""
    if protocol == "http":
        return {
            "upload": ("PUT /v1/arrays/x?format=raw&dtype=uint8", "", MEBIBYTES),
            "download": ("GET /v1/arrays/x/data?format=raw", "", 0),
        }
    upload = server.rpc.request("Upload", name="x", dtype="uint8", shape=[MEBIBYTES << 20])
    download = server.rpc.request("Download", ref="x")
    return {
        "upload": (f"{SERVICE}/Upload", upload.SerializeToString().hex(), MEBIBYTES),
        "download": (f"{SERVICE}/Download", download.SerializeToString().hex(), 0),
    }


def measure_transfers(options, server, verdicts):
    before = host_mebibytes(server, "VmRSS")
    for (protocol, connections), least in TARGETS.items():
        for name, (target, body, mebibytes) in requests(server, protocol).items():
            job = (protocol, server.ports[protocol], target, body, connections, 0.2, mebibytes)
            rate = statistics.median(load(options, *job)["gb_per_second"] for _ in range(3))
            assert server.run("sum(x)") == MEBIBYTES << 20
            growth = host_mebibytes(server, "VmHWM") - before
            text = f"{protocol} {name} on {connections}: {rate:.1f} GB/s (at least {least})"
            verdicts.add(f"{text}; host memory has grown by {growth:.0f} MiB", rate >= least)


def measure_calls(options, server, verdicts):
    server.post("randn(1000, dtype='float32')", store="tiny")
    port = server.ports["grpc"]
    body = server.rpc.request("Eval", expr="sum(tiny)").SerializeToString().hex()
    calls = [
        ("grpc", port, "/grpc.health.v1.Health/Check", ""),
        ("grpc", port, f"{SERVICE}/Eval", body),
    ]
    empty, tiny = (1000 * ms for ms in round_trips_ms(options, calls, 9))
    many = load(options, "grpc", port, f"{SERVICE}/Eval", body, 32)["per_second"]
    text = (
        f"tiny_sum over gRPC takes {tiny:.0f} us, {tiny / empty:.2f}x an empty call's {empty:.0f}"
    )
    verdicts.add(f"{text} (at most 1.5); {many}/s at 32 connections", tiny <= 1.5 * empty)


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    with Server("--device", options.device, binary=options.arrayd) as server:
        measure_calls(options, server, verdicts)
        measure_transfers(options, server, verdicts)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
