"""64 clients on both transports work on one server at once, and check every answer.

    TEST_ARRAYD=bin/arrayd python3 tests/e2e/soak.py --device cuda:0 --seconds 120

They create, compute, overwrite, edit, delete and hang up, in four namespaces, on a device so small
that arrays spill all the time. It fails on a wrong answer, on a report of a sanitizer, if memory is
left over, or if memory has grown from the second quarter of the run to the last.
"""

import argparse
import functools
import multiprocessing
import os
import socket
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
from harness import BINARY, ApiError, Client, Server, npy_bytes, wait_until
from rpc import RpcClient

CLIENTS, NAMESPACES = 64, 4
ENDLESS = "sum(rand(10**15))"
MEBIBYTE = 1 << 20


class Member:
    """One client, with its own copy of each of its arrays."""

    def __init__(self, number, ports):
        self.number, self.ports, self.token = number, ports, f"token{number % NAMESPACES}"
        self.is_rest = number // NAMESPACES % 2 == 0
        make, port = (Client, ports["http"]) if self.is_rest else (RpcClient, ports["grpc"])
        self.client = make(int(port), self.token)
        self.random = np.random.default_rng(number)
        self.arrays, self.versions = {}, {}

    def values(self):
        return self.random.integers(-999, 999, int(2 ** self.random.uniform(0, 15)))

    def note(self, name, reply, array):
        assert reply["version"] > self.versions.get(name, 0) and reply["shape"] == [len(array)]
        self.arrays[name], self.versions[name] = array, reply["version"]

    def upload(self, name):
        x, persist = self.values(), self.random.random() < 0.03
        self.note(name, self.client.send_file(name, npy_bytes(x), persist=persist), x)

    def compute(self, name):
        x = self.arrays[name]
        total, last = self.client.run(f"sum({name} * 3 + 1), cumsum({name})[-1]")
        assert (total, last) == ((x * 3 + 1).sum(), x.sum())

    def overwrite(self, name):
        guard = {name: self.versions[name]}
        reply = self.client.post(f"({name}[::-1] + 1) % 999", store=name, if_version=guard)
        self.note(name, reply, (self.arrays[name][::-1] + 1) % 999)

    def download(self, name):
        assert np.array_equal(self.client.download(name), self.arrays[name])

    def append(self, name):
        rows = self.values()[:99]
        reply = self.client.append(name, rows)
        assert reply["offset"] == len(self.arrays[name])
        self.note(name, reply, np.concatenate([self.arrays[name], rows]))

    def patch(self, name):
        x = self.arrays[name].copy()
        x[::3] = self.number
        self.note(name, self.client.patch(name, np.array(self.number), index="::3"), x)

    def delete(self, name):
        self.client.delete(name)
        del self.arrays[name]
        assert self.client.renew(name) == [name]

    def lease(self, name):
        self.client.post(name, store=True, ttl_s=0.2)
        handle = self.client.post(f"-{name}", store=True)["id"]
        try:
            assert np.array_equal(self.client.download(handle), -self.arrays[name])
        finally:
            assert self.client.release(handle) == []

    def job(self, name):
        job = self.client.submit(f"max({name})")
        while (ended := self.client.job(job, wait_ms=60000))["state"] == "running":
            pass
        self.client.cancel(job)
        if "error" in ended:
            raise ApiError(0, ended["error"])
        assert ended["result"]["data"] == self.arrays[name].max()

    def share(self, name):
        """The namespace's clients write these together. Each stays uniform, and its owner's."""
        owner, choice = self.number % NAMESPACES, self.random.integers(4)
        value = owner + NAMESPACES * int(self.random.integers(999))
        if choice == 0:
            self.client.post(f"full(9000, {value}), full(99, {value})", store=["left", "right"])
        elif choice == 1:
            self.client.patch("common", np.array(value))
        else:
            program = "max(left) - min(right), min(left) - max(right), ptp(common), common[0] % 4"
            assert self.client.run(program) == (0, 0, 0, owner)

    def time_out(self, name):
        try:
            self.client.post(ENDLESS, store=name, timeout_ms=3)
        except ApiError as error:
            if error.code != "deadline_exceeded":
                raise
        else:
            raise AssertionError("an endless program ended")

    def hang_up(self, name):
        """In an upload, a download or a program. The array must stay as it is."""
        choice = self.random.integers(3)
        (self.hang_up_on_rest if self.is_rest else self.hang_up_on_grpc)(name, choice)

    def hang_up_on_rest(self, name, choice):
        target, length, body = [
            (f"PUT /v1/arrays/{name}?format=raw&dtype=i8", 80000, "\0" * 40000),
            (f"GET /v1/arrays/{name}/data", 0, ""),
            (f"POST /v1/eval?store={name}", len(ENDLESS), ENDLESS),
        ][choice]
        head = f"{target} HTTP/1.1\r\nAuthorization: Bearer {self.token}\r\nHost: localhost"
        with socket.create_connection(("127.0.0.1", int(self.ports["http"]))) as connection:
            connection.sendall(f"{head}\r\nContent-Length: {length}\r\n\r\n{body}".encode())

    def hang_up_on_grpc(self, name, choice):
        rpc = self.client
        method, fields = [
            ("Upload", {"name": name, "dtype": "i8", "shape": [10000], "data": bytes(40000)}),
            ("Download", {"ref": name}),
            ("Eval", {"expr": ENDLESS, "store": name}),
        ][choice]
        stub, request = rpc.stub(method), rpc.request(method, **fields)
        start = stub if method == "Download" else stub.future
        call = start(iter([request]) if method == "Upload" else request, metadata=rpc.metadata)
        time.sleep(self.random.uniform(0, 0.003))
        call.cancel()

    def work(self, seconds):
        weights = {self.upload: 8, self.compute: 12, self.overwrite: 8, self.download: 8}
        weights |= {self.append: 6, self.patch: 6, self.delete: 2, self.lease: 3, self.job: 3}
        weights |= {self.share: 10, self.time_out: 0.5, self.hang_up: 1}
        steps, chances = list(weights), np.array(list(weights.values())) / sum(weights.values())
        tally, end = Counter(), time.monotonic() + seconds
        while time.monotonic() < end:
            name = f"x{self.number}_{self.random.integers(3)}"
            step = self.random.choice(steps, p=chances) if name in self.arrays else self.upload
            try:
                step(name)
                tally[step.__name__] += 1
            except ApiError as error:
                # The device may be full of arrays that are all in use.
                if error.code != "out_of_memory":
                    raise
                tally["refused"] += 1
        return tally, self.token, self.arrays


def run_members(numbers, ports, seconds):
    members = [Member(number, ports) for number in numbers]
    with ThreadPoolExecutor(len(members)) as pool:
        return list(pool.map(lambda member: member.work(seconds), members))


def empty_namespace(client, arrays):
    for name, array in arrays.items():
        assert np.array_equal(client.download(name), array), name
    client.release(*arrays, "left", "right", "common")
    wait_until(lambda: client.get("/v1/info")["memory_used"] == 0)
    assert client.list()["arrays"] == []


def soak(flags, seconds, processes=0, binary=BINARY):
    """How often each step was taken, the server's metrics, and the samples of `measure`."""
    with tempfile.TemporaryDirectory() as folder:
        tokens = Path(folder, "tokens")
        tokens.write_text("".join(f"token{i} team{i} admin 1GiB\n" for i in range(NAMESPACES)))
        flags = [*flags, "--tokens", tokens, "--data-dir", f"{folder}/data"]
        flags += ["--memory-limit", "4MiB", "--spill-limit", "1GiB"]
        with Server(*flags, binary=binary, token="token0") as server:
            return drive(server, seconds, processes)


@functools.cache
def is_thread_sanitized(binary):
    return b"__tsan_init" in Path(binary).read_bytes()


def measure(server):
    """All that must stay flat."""
    sample = {"device MiB": server.devices()[0]["memory_reserved"] / MEBIBYTE}
    if heap := server.metrics().get("sanitized_heap_bytes"):
        sample["MiB allocated"] = heap / MEBIBYTE
    # ThreadSanitizer keeps what was freed, and four times as much shadow. What the server holds is
    # then its allocations and its threads' stacks.
    if heap and is_thread_sanitized(server.process.args[0]):
        sample["threads"] = len(os.listdir(f"/proc/{server.process.pid}/task"))
    else:
        sample["resident MiB"] = server.host_mebibytes()
    return sample


def drive(server, seconds, processes):
    for i in range(NAMESPACES):
        program = f"full(9000, {i}), full(99, {i}), full(9000, {i})"
        server.connect("rest", f"token{i}").post(program, store=["left", "right", "common"])
    groups, samples = max(processes, 1), []
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(groups, spawning) if processes else ThreadPoolExecutor(1) as pool:
        shares = [range(i, CLIENTS, groups) for i in range(groups)]
        runs = [pool.submit(run_members, share, server.ports, seconds) for share in shares]
        while wait(runs, seconds / 40).not_done:
            samples.append(measure(server))
        assert server.process.poll() is None, server.log()[-9000:]
        results = [result for run in runs for result in run.result()]
    for token in {token for _, token, _ in results}:
        arrays = {k: v for _, owner, own in results if owner == token for k, v in own.items()}
        empty_namespace(server.connect("rest", token), arrays)
    wait_until(lambda: server.state()[1] == [0] and server.metrics()["requests_active"] == 0)
    metrics = server.metrics()
    assert metrics['errors_total{code="internal"}'] == metrics["spilled_bytes"] == 0
    return sum((tally for tally, _, _ in results), Counter()), metrics, samples


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--processes", type=int, default=min(8, os.cpu_count() // 2))
    options = parser.parse_args()
    tally, metrics, samples = soak(["--device", options.device], options.seconds, options.processes)
    requests = sum(value for name, value in metrics.items() if name.startswith("requests_total"))
    print(f"{requests:.0f} requests and {metrics['spills_total']:.0f} spills; steps: {dict(tally)}")
    assert tally["refused"] < tally.total() / 10, "too few steps found room"
    quarter = len(samples) // 4
    for name in samples[0]:
        early, late = (
            statistics.median(sample[name] for sample in part)
            for part in (samples[quarter : 2 * quarter], samples[-quarter:])
        )
        print(f"{name}: {early:.1f} in the second quarter, {late:.1f} in the last")
        assert late <= 1.05 * early + 8, f"{name}: it has grown"


if __name__ == "__main__":
    main()
