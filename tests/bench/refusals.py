"""Times the refusal at each stated limit, under a cap on the server's host memory."""

import re
import statistics
import sys
import time

from generator import Verdicts, parse_options

# isort: split
import limits
from harness import wait_until


def time_ms(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - began)


def measure(server, verdicts, cases):
    for name, limit in cases.items():
        median = statistics.median(time_ms(limits.check_refusal, server, *limit) for _ in range(9))
        verdicts.add(f"{name}: {limit[0]} in {median:.1f} ms (at most 100)", median <= 100)


def time_gradual_refusal(server, limit):
    """The whole round trip, its part after the server's error, and then the freeing of memory."""
    logged, idle = len(server.log()), server.host_mebibytes()
    whole = time_ms(limits.check_refusal, server, *limit)
    freeing = time_ms(wait_until, lambda: server.host_mebibytes() < idle + 64)
    wait_until(lambda: "error=" in server.log()[logged:])
    reached = float(re.search(r"failed_at_ms=(\S+)", server.log()[logged:])[1])
    return whole, whole - reached, freeing


def measure_gradual(server, verdicts):
    for name, limit in limits.GRADUAL_LIMITS.items():
        runs = [time_gradual_refusal(server, limit) for _ in range(3)]
        whole, after, freeing = (statistics.median(times) for times in zip(*runs, strict=True))
        text = f"{name}: {limit[0]} in {after:.1f} ms from reaching the limit (at most 100)"
        verdicts.add(text, after <= 100)
        print(f"       {whole:.0f} ms with the work before it; memory freed {freeing:.0f} ms later")


def main():
    options, verdicts = parse_options(__doc__), Verdicts()
    flags = ("--device", options.device, "--max-connections", "16")
    with limits.capped_server(*flags, binary=options.arrayd) as server:
        measure(server, verdicts, limits.LIMITS)
        with limits.crowded(server):
            measure(server, verdicts, limits.CROWD_LIMITS)
        with limits.connections_taken(server):
            measure(server, verdicts, limits.CONNECTION_LIMIT)
        print(f"the most host memory so far: {server.host_mebibytes('VmHWM'):.0f} MiB")
        time.sleep(1)
        measure_gradual(server, verdicts)
        print(f"the most host memory: {server.host_mebibytes('VmHWM'):.0f} MiB")
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
