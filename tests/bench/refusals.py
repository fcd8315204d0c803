"""Times the refusal at each stated limit, under a cap on the server's host memory."""

import statistics
import sys
import time

from generator import Verdicts, parse_options

# isort: split
import limits


def measure(server, verdicts, cases, turns=9):
    for name, limit in cases.items():
        times = []
        for _ in range(turns):
            began = time.perf_counter()
            limits.check_refusal(server, *limit)
            times.append(1000 * (time.perf_counter() - began))
        median = statistics.median(times)
        verdicts.add(f"{name}: {limit[0]} in {median:.1f} ms (at most 100)", median <= 100)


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
        measure(server, verdicts, limits.GRADUAL_LIMITS, 3)
        print(f"the most host memory: {server.host_mebibytes('VmHWM'):.0f} MiB")
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
