"""Times the small request of the latency benchmark with and without tokens, on both transports."""

import os
import secrets
import statistics
import sys
import tempfile
from pathlib import Path

from generator import Server, Verdicts, load, parse_options

TOKENS, TURNS = 100, 60


def round_trip_us(options, server, token, protocol, target, body):
    os.environ.pop("LOAD_AUTHORIZATION", None)
    if token:
        os.environ["LOAD_AUTHORIZATION"] = f"Bearer {token}"
    result = load(options, protocol, server.ports[protocol], target, body, seconds=0.1)
    return 1000 * result["median_ms"]


def compare(options, verdicts, servers, *request):
    """A connection's cores matter, so the cases take turns on many."""
    plain, guarded = servers
    cases = [(plain, None), (plain, guarded.token), (guarded, guarded.token)]
    runs = [[round_trip_us(options, *case, *request) for case in cases] for _ in range(TURNS)]
    without, sent, checked = (statistics.median(times) for times in zip(*runs, strict=True))
    text = (
        f"tiny_sum over {request[0]} takes {without:.1f} us, and {checked:.1f} with {TOKENS} tokens"
    )
    verdicts.add(f"{text}: {checked / without - 1:+.1%} (less than 5%)", checked < 1.05 * without)
    print(f"       a token that is sent and not checked: {sent:.1f} us, {sent / without - 1:+.1%}")


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    tokens = [secrets.token_hex(16) for _ in range(TOKENS)]
    flags = ("--device", options.device)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokens")
        path.write_text("".join(f"{token} team{i} write 1GiB\n" for i, token in enumerate(tokens)))
        with (
            Server(*flags, binary=options.arrayd) as plain,
            Server(*flags, "--tokens", path, binary=options.arrayd, token=tokens[-1]) as guarded,
        ):
            servers = (plain, guarded)
            for server in servers:
                server.post("randn(1000, dtype='float32')", store="tiny")
            message = plain.rpc.request("Eval", expr="sum(tiny)").SerializeToString().hex()
            compare(options, verdicts, servers, "http", "POST /v1/eval", '{"expr": "sum(tiny)"}')
            compare(options, verdicts, servers, "grpc", "/arrayd.v1.ArrayService/Eval", message)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
