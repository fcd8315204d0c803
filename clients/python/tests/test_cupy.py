"""Programs and libraries that import CuPy, and the names that they touch in passing."""

import os
import pydoc
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import arrayd as cp
from arrayd import cupyx

SCRIPT = """
import multiprocessing, sys
import cupy, cupyx.scipy.ndimage
import helper
from cupy.cuda.stream import Event
from cupyx.scipy.special import erf

def work(n):
    return int(cupy.arange(n).sum())

if __name__ == "__main__":
    import arrayd
    assert cupy.get_array_module(cupy.ones(1)) is cupy is arrayd is helper.cp
    assert Event is cupy.cuda.Event and int(cupy.__version__.split(".")[0]) == 14
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(sys.argv[1:], erf(cupy.zeros(1)), pool.map(work, [5]))
    sys.exit(3)
"""


def run(server, folder, *arguments):
    environment = {**os.environ, "ARRAYD_URL": server.url}
    command = [sys.executable, "-m", "arrayd", *arguments]
    return subprocess.run(
        command, env=environment, cwd=folder, capture_output=True, text=True, timeout=100
    )


@pytest.mark.parametrize("arguments", [["inner/script.py"], ["-m", "script"]])
def test_a_script_runs_unchanged(server, tmp_path, arguments):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/script.py").write_text(SCRIPT)
    (tmp_path / "inner/helper.py").write_text("import cupy as cp")
    result = run(server, tmp_path / ("inner" if "-m" in arguments else ""), *arguments, "-x", "1")
    assert (result.stdout, result.returncode) == ("['-x', '1'] [0.] [10]\n", 3), result.stderr


def test_the_command_line(server, tmp_path):
    assert run(server, tmp_path, "-c", "import cupy; print(cupy.ones(2))").stdout == "[1. 1.]\n"
    assert "no file 'x.py'" in run(server, tmp_path, "x.py").stderr
    assert "usage:" in run(server, tmp_path).stderr
    assert "arrayd stands in" in run(server, tmp_path, "-c", "import cupyx.nothing").stderr


def test_standing_in_is_asked_for_and_refuses_the_real_cupy(python):
    script = """
        import sys, types
        import arrayd
        assert "cupy" not in sys.modules and not arrayd.__version__.startswith("14")
        sys.modules["cupy"] = types.ModuleType("cupy")
        try:
            arrayd.install_as_cupy()
        except RuntimeError as error:
            print("already imported" in str(error))
        del sys.modules["cupy"]
        arrayd.install_as_cupy(); arrayd.install_as_cupy()
        from cupy_backends.cuda.api.runtime import CUDARuntimeError
        import cupy.cuda.runtime, cupyx.profiler
        print(CUDARuntimeError is cupy.cuda.runtime.CUDARuntimeError, cupy.cuda.__name__)
    """
    assert python(script) == "True\nTrue arrayd.cuda\n"


def test_streams_and_events():
    stream, calls = cp.cuda.Stream(non_blocking=True), []
    with stream:
        start = stream.record()
        x = cp.ones(5000) * 2
        stream.launch_host_func(calls.append, 1)
        assert cp.cuda.get_current_stream() is stream and x._cell[0].id
    stream.wait_event(end := cp.cuda.get_current_stream().record())
    assert cp.cuda.get_current_stream() is cp.cuda.Stream.null and stream.done and end.done
    assert cp.cuda.get_elapsed_time(start, end) > 0 and calls == [1]


def test_queries_and_their_errors(server, capsys):
    about = server.devices()[0]
    properties = cp.cuda.runtime.getDeviceProperties(0)
    assert properties["name"].decode() == about["model"]
    assert properties["multiProcessorCount"] == about["processors"] > 0
    with pytest.raises(cp.cuda.runtime.CUDARuntimeError):
        cp.cuda.Device(9).use()
    assert issubclass(cp.UnreachableError, cp.cuda.runtime.CUDARuntimeError)
    with pytest.raises(cp.exceptions.AxisError):
        cp.ones(2).sum(3)
    cp.show_config()
    assert about["model"] in capsys.readouterr().out


def test_the_pool_counts_this_processs_arrays_and_keeps_its_limit(server):
    session, pool = cp.connect(server.url), cp.get_default_memory_pool()
    a, b = cp.zeros(2**20, "u1"), cp.asarray(np.ones(1000))
    a[0] = 1
    assert pool.used_bytes() == 2**20 + 8000
    pool.set_limit(size=2**21)
    for make in (a.__neg__, lambda: cp.asarray(np.ones(2**17))):
        with pytest.raises(cp.cuda.memory.OutOfMemoryError, match="limit"):
            make()
    assert pool.get_limit() == 2**21 and (b + 1).sum() == 2000
    del a, b, make
    pool.free_all_blocks()
    assert pool.used_bytes() == pool.total_bytes() == 0 and cp.ones(2**17).sum() == 2**17
    session.close()


def test_allocators_and_pinned_memory():
    with cp.cuda.using_allocator(cp.cuda.MemoryPool(cp.cuda.malloc_managed).malloc):
        host = np.frombuffer(cp.cuda.alloc_pinned_memory(24))
        cp.arange(3.0).get(out=host)
    like = cupyx.zeros_like_pinned(cp.ones((2, 3), "f4").T)
    assert host.tolist() == [0, 1, 2] and like.flags.f_contiguous and like.dtype == "f4"
    assert cupyx.empty_pinned((2, 1), int).shape == (2, 1)


@pytest.mark.parametrize(
    "use",
    [
        "x.data.ptr",
        "x.__cuda_array_interface__",
        "cp.ndarray(2, float, object())",
        "cp.cuda.alloc(8)",
        "cp.cuda.UnownedMemory(0, 8, None)",
        "cp.cuda.runtime.memcpy(0, 0, 8, 1)",
        "cp.cuda.Stream().ptr",
        "cp.cuda.set_allocator(print)",
    ],
)
def test_what_has_no_meaning_says_so(use):
    with pytest.raises(NotImplementedError, match="has no meaning in arrayd"):
        eval(use, {"cp": cp, "x": cp.ones(2)})


def test_cupyx():
    a = cp.zeros(3)
    cupyx.scatter_add(a, cp.asarray([0, 0, 2]), 2)
    cupyx.scatter_max(a, [1, 1], [9, 1])
    cupyx.scatter_min(a, [2, 2], [1, 5])
    assert cupyx.rsqrt(a).tolist() == [0.5, 1 / 3, 1]
    with cupyx.errstate(linalg="ignore", divide="ignore"), pytest.raises(np.linalg.LinAlgError):
        cp.linalg.inv(cp.zeros((2, 2)))


def test_a_benchmark_computes_each_result(session):
    x = cp.ones(5000)
    with cupyx.profiler.time_range("all", sync=True):
        session.counts.clear()
        times = cupyx.profiler.benchmark(cp.cumsum, (x,), n_repeat=5, n_warmup=1)
    assert session.counts["programs"] == 6 and "cumsum" in str(times)
    assert times.gpu_times.shape == (1, 5) and (times.gpu_times >= times.cpu_times).all()


def test_plans_of_transforms():
    x = cp.arange(12.0).reshape(3, 4)
    with cp.scipy.fftpack.get_fft_plan(x, axes=1) as plan:
        cp.testing.assert_allclose(cp.scipy.fftpack.fft(x, plan=plan), np.fft.fft(x.get()))
    cache = cp.fft.config.get_plan_cache()
    cache.set_size(0)
    assert (plan.shape, cache.get_size(), cache.get_curr_size()) == ((4,), 0, 0)


def test_memoize():
    calls = []
    function = cp.memoize(for_each_device=True)(lambda n: calls.append(n))
    for index in (0, 0, 1):
        with cp.cuda.Device(index):
            function(index // 2)
    cp.clear_memo()
    function(0)
    assert calls == [0, 0, 0]


def test_assertions():
    x = cp.arange(6).reshape(2, 3)
    cp.testing.assert_array_list_equal([x, x.T], [x.get(), x.get().T])
    cp.testing.assert_allclose(actual=x, desired=x + 1e-9, atol=1e-8)
    with pytest.raises(AssertionError):
        cp.testing.assert_array_less(x, x)
    with pytest.raises(AssertionError, match="strides"):
        cp.testing.assert_array_equal(x, x.copy("F"), strides_check=True)


def test_help_and_notebooks(session):
    text = pydoc.plain(pydoc.render_doc(cp.sum))
    assert "sum(a, axis=None" in text and "The sum over axes." in text and "class" not in text
    assert "axis=None" in pydoc.plain(pydoc.render_doc(cp.ones(1).mean))
    page = cp.ones((2000, 3000), "f4")._repr_html_()
    assert "float32 2,000 × 3,000" in page and "..." in page
    assert session.counts["bytes_downloaded"] < 1000


def test_a_type_checker_knows_the_functions(tmp_path):
    pytest.importorskip("mypy")
    program = """
        import arrayd as cp
        from arrayd.scipy import ndimage
        x: cp.ndarray = cp.linalg.matmul(cp.zeros((2, 2)), cp.add.reduce(cp.ones(3))).T.sum(0) * 2
        y: int = ndimage.sobel(x)
        cp.summ(x)
        x.mean(axes=0)
    """
    (tmp_path / "use.py").write_text(textwrap.dedent(program))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "use.py"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in output.splitlines() if ": error" in line] == [
        "5",
        "6",
        "7",
    ]
