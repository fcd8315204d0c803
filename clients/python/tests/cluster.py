"""A Dask cluster on loopback: a scheduler in this process, and a worker beside each server."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from distributed import Client, LocalCluster
from harness import Server


def end(process):
    process.kill()
    process.wait()


@contextmanager
def start(count, *flags):
    """The workers are named 0, 1..."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        scheduler = LocalCluster(
            n_workers=0, host="127.0.0.1", scheduler_port=0, dashboard_address="127.0.0.1:0"
        )
        client = stack.enter_context(Client(stack.enter_context(scheduler)))
        servers, workers = [], []
        for name in range(count):
            servers.append(Server("--device", "cpu", "--cpu-threads", "1", *flags))
            stack.callback(end, servers[-1].process)
            command = [
                sys.executable,
                "-m",
                "distributed.cli.dask_worker",
                client.scheduler.address,
            ]
            command += "--preload arrayd.dask --memory-limit 0 --nthreads 1 --no-nanny".split()  # noqa: SIM905
            command += ["--name", str(name), "--host", "127.0.0.1", "--local-directory", folder]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            environment = {**os.environ, "ARRAYD_URL": f"127.0.0.1:{servers[-1].port}"}
            workers.append(subprocess.Popen(command, env=environment))
            stack.callback(end, workers[-1])
        client.wait_for_workers(count, 100)
        yield SimpleNamespace(client=client, servers=servers, workers=workers)
