"""Library calls at the ends of their sizes, their time and their threads, and on the oldest GPU."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from accuracy import assert_close
from harness import BINARY, ApiError, Server, require_program, wait_until
from oracle import random_array
from standin import require_nvrtc, standin_server

pytestmark = pytest.mark.slow

# One call, which takes a CPU many minutes. Its matrix is stored, so that the call starts at once.
MATRIX, LONG_CALL = "randn(5000, 5000, dtype='float32')", "linalg.eigvals(a)[0]"
MATRIX_BYTES = 4 * 5000**2


def count_running(server):
    return server.devices()[0]["running"]


def test_a_qr_whose_workspace_would_wrap_32_bits(full_speed):
    # Each column is (3, 4), so R has the rows -5 and 0.
    program = """a = broadcast_to(array([[3], [4]], 'float32'), (2, 2**27 + 1000))
q, r = linalg.qr(a)
q, r[:, [0, 2**27, -1]]"""
    with Server("--device", "cpu") as server:
        q, r = server.run(program)
    assert_close(q @ r, np.array([[3, 3, 3], [4, 4, 4]], "float32"), 8)
    assert_close(abs(r[0]), np.full(3, 5, "float32"), 8)


def test_a_workspace_beyond_32_bits_is_refused_before_anything_runs(full_speed):
    with Server("--device", "cpu", "--memory-limit", "1MiB") as server:
        for call in ("svd(ones((24000, 24000)))", "eigh(ones((33000, 33000)))"):
            with pytest.raises(ApiError, match="^413 .*32-bit.*values alone"):
                server.post(f"linalg.{call}[0][0]")


def test_a_factorisation_is_answered_at_its_deadline_and_no_expired_one_starts():
    with Server("--device", "cpu") as server:
        server.post(MATRIX, store="a")
        # On a busy machine, a deadline may pass before the call has begun.
        timeout_ms = 250
        while count_running(server) < 2:
            timeout_ms *= 2
            assert timeout_ms < 20_000
            with pytest.raises(ApiError, match="^504"):
                server.post(LONG_CALL, timeout_ms=timeout_ms)
        # A namespace may leave only two behind, so the third expires in the queue.
        with pytest.raises(ApiError, match="^504"):
            server.post(LONG_CALL, timeout_ms=timeout_ms)
        assert count_running(server) == 2
        assert server.devices()[0]["queued"] == 0
        assert_close(server.run("linalg.inv(2 * eye(3))"), np.eye(3) / 2, 0)


def test_a_cancelled_factorisation_frees_its_memory_when_it_ends(full_speed):
    with Server("--device", "cpu") as server:
        server.post("randn(64, 700, 700, dtype='float32')", store="a")
        before = server.state()
        job = server.submit("linalg.eigvalsh(a)")
        wait_until(lambda: server.job(job)["progress"]["kernels"] > 1)
        server.cancel(job)
        wait_until(lambda: count_running(server) == 0)
        assert server.job(job, wait_ms=10000)["state"] == "cancelled" and server.state() == before


def test_sigterm_does_not_wait_for_a_factorisation():
    with Server("--device", "cpu", "--drain-s", "1") as server, ThreadPoolExecutor(1) as pool:
        server.post(MATRIX, store="a")
        call = pool.submit(server.connect("rest").post, LONG_CALL)
        # Beside the matrix and its copy, the call has its workspace.
        wait_until(lambda: server.devices()[0]["memory_used"] > 2 * MATRIX_BYTES + 2**16)
        server.process.send_signal(signal.SIGTERM)
        with pytest.raises(ApiError, match="^499.*stopping"):
            call.result(20)
        assert server.process.wait(20) == 0


def test_eval_does_not_wait_for_a_factorisation():
    command = [BINARY, "eval", "--device", "cpu", "--timeout-ms", "2000"]
    result = subprocess.run(
        [*command, f"a = {MATRIX}; {LONG_CALL}"], capture_output=True, text=True, timeout=30
    )
    assert result.returncode == 1 and "deadline_exceeded" in result.stdout


def test_more_threads_than_openblas_has_buffers(full_speed):
    # Each product outlasts a time slice, so even on two cores all threads are in OpenBLAS at once.
    program = """a = broadcast_to(ones((256, 8192), 'float32'), (200, 256, 8192))
c = a @ a.mT
min(c), max(c)"""
    with Server("--device", "cpu", "--cpu-threads", "200") as server:
        assert server.run(program) == (8192, 8192)
        assert "OpenBLAS" not in server.log()


@pytest.fixture(scope="module")
def kepler(tmp_path_factory):
    """A server on such a GPU, and the file that counts its calls down."""
    folder = tmp_path_factory.mktemp("kepler")
    source, library = Path(__file__).with_name("kepler_blas.c"), folder / "libcublas.so.11"
    subprocess.run([require_program("cc"), "-shared", "-fPIC", source, "-o", library], check=True)
    for file in require_nvrtc(11).iterdir():
        (folder / file.name).symlink_to(file)
    machine = {"GPUS": "37", "DRIVER": "11040", "RUNTIME": "11080", "FAULT": str(folder / "fault")}
    environment = {f"STANDIN_{name}": value for name, value in machine.items()}
    with standin_server("--cuda-path", folder, environment=environment) as server:
        yield server, folder / "fault"


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_products_on_kepler(kepler, dtype):
    server, _ = kepler
    a = random_array((3, 10, 9), dtype)
    assert_close(server.run("a[0] @ a[1].T, a.mT @ a", a=a), (a[0] @ a[1].T, a.mT @ a), 4)


def test_a_chain_of_products_waits_for_the_gpu_no_more_than_one(kepler):
    server, counter = kepler
    server.upload("a", np.eye(9, dtype="float32"))

    def count_waits(products):
        counter.write_text("wait 1000 999")
        server.post("a" + " @ a" * products, store="c")
        return 1000 - int(counter.read_text().split()[1])

    count_waits(1)  # opens the library
    assert count_waits(20) == count_waits(1) > 0
    counter.unlink()
