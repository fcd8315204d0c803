"""Times the small request of the latency benchmark with and without tokens, on both transports."""

import itertools
import os
import secrets
import statistics
import sys
import tempfile
from pathlib import Path

from generator import Server, Verdicts, load, parse_options

TOKENS, ROUNDS, TURNS = 100, 5, 18


def round_trip_us(options, server, protocol, target, body):
    os.environ.pop("LOAD_AUTHORIZATION", None)
    if server.token:
        os.environ["LOAD_AUTHORIZATION"] = f"Bearer {server.token}"
    result = load(options, protocol, server.ports[protocol], target, body, seconds=0.1)
    return 1000 * result["median_ms"]


def take_turns(options, servers, *request):
    """Each turn's round trips. Cores and order matter, so there are many turns, in every order."""
    for order in itertools.islice(itertools.cycle(itertools.permutations(servers)), TURNS):
        times = {server: round_trip_us(options, server, *request) for server in order}
        yield [times[server] for server in servers]


def run_round(options, path, token, turns):
    """Two processes of one binary differ by some per cent, so each round starts its own."""
    flags = ("--device", options.device)
    with (
        Server(*flags, binary=options.arrayd) as plain,
        Server(*flags, binary=options.arrayd, token=token) as heedless,
        Server(*flags, "--tokens", path, binary=options.arrayd, token=token) as guarded,
    ):
        servers = (plain, heedless, guarded)
        for server in servers:
            server.post("randn(1000, dtype='float32')", store="tiny")
        message = plain.rpc.request("Eval", expr="sum(tiny)").SerializeToString().hex()
        for request in (
            ("http", "POST /v1/eval", '{"expr": "sum(tiny)"}'),
            ("grpc", "/arrayd.v1.ArrayService/Eval", message),
        ):
            turns[request[0]] += take_turns(options, servers, *request)


def judge(verdicts, protocol, turns):
    """Ratios are taken within a turn, since the machine drifts between turns."""
    without, _, guarded = (statistics.median(times) for times in zip(*turns, strict=True))
    sent, checked = (statistics.median(turn[i] / turn[0] - 1 for turn in turns) for i in (1, 2))
    text = (
        f"tiny_sum over {protocol} takes {without:.1f} us, and {guarded:.1f} with {TOKENS} tokens"
    )
    verdicts.add(f"{text}: {checked:+.1%} in the median turn (less than 5%)", checked < 0.05)
    print(f"       with a token that is sent and not checked: {sent:+.1%}")


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    tokens, turns = [secrets.token_hex(16) for _ in range(TOKENS)], {"http": [], "grpc": []}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokens")
        path.write_text("".join(f"{token} team{i} write 1GiB\n" for i, token in enumerate(tokens)))
        for _ in range(ROUNDS):
            run_round(options, path, tokens[-1], turns)
    for protocol, own in turns.items():
        judge(verdicts, protocol, own)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
