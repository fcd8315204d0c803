"""Times what limits a Dask cluster of servers: moving a chunk between two, and a small task.

    pip install ./clients/python; python3 tests/bench/chunks.py

Both servers use the CPU, and TEST_ARRAYD names their binary. Each moved chunk is checked.
"""

import statistics
import sys
import time

from generator import ROOT

sys.path.insert(0, str(ROOT / "clients/python/tests"))
import arrayd
import arrayd.dask
import cluster
from distributed import wait

CHUNK_BYTES = 128 << 20
TASKS = 1000


def move_seconds(client):
    count = CHUNK_BYTES // 8
    chunk = client.submit(arrayd.arange, count, workers=[0], pure=False)
    wait(chunk)
    began = time.perf_counter()
    moved = client.submit(lambda x: x, chunk, workers=[1])
    wait(moved)
    seconds = time.perf_counter() - began
    whole = client.submit(lambda x: bool((x == arrayd.arange(count)).all()), moved, workers=[1])
    assert whole.result()
    return seconds


def task_seconds(client):
    """From end to end, and of this process, which has the scheduler and the client."""
    began, used = time.perf_counter(), time.process_time()
    wait(client.map(lambda i: arrayd.ones(1000) * i, range(TASKS), workers=[0], pure=False))
    return (time.perf_counter() - began) / TASKS, (time.process_time() - used) / TASKS


def main():
    with cluster.start(2) as running:
        move = statistics.median(move_seconds(running.client) for _ in range(7))
        task, own = sorted(task_seconds(running.client) for _ in range(3))[1]
    print(f"a chunk of {CHUNK_BYTES >> 20} MiB moves at {CHUNK_BYTES / move / 1e9:.2f} GB/s")
    print(
        f"a small task takes {1000 * task:.2f} ms, and {1000 * own:.2f} ms of the scheduler's core"
    )


if __name__ == "__main__":
    main()
