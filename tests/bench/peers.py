"""CuPy, PyTorch and JAX in this process, each running a program's own text."""

import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
import torch
from generator import Server
from workloads import as_function

Arrays = dict[str, cupy.ndarray]
Run = Callable[[], Any]  # returns when a scalar is on the host, or an array complete on the device

CUPY = {**vars(cupy), "randn": cupy.random.randn, "__builtins__": __builtins__}
PYTORCH = {
    **{name: getattr(torch, name) for name in ("abs", "argmax", "argmin", "exp", "sqrt", "tanh")},
    "sum": lambda a, axis=None, keepdims=False: torch.sum(a, axis, keepdims),
    "mean": lambda a, axis=None, keepdims=False: torch.mean(a, axis, keepdims),
    "max": lambda a, axis, keepdims: torch.amax(a, axis, keepdims),
    "min": lambda a, axis: torch.amin(a, axis),
    "var": lambda a: torch.var(a, correction=0),
    "std": lambda a, axis, keepdims=False: torch.std(a, axis, correction=0, keepdim=keepdims),
    "cumsum": lambda a: torch.cumsum(a, 0),
    "sort": lambda a: torch.sort(a).values,
    "maximum": torch.clamp_min,
    "randn": lambda size, dtype: torch.randn(size, dtype=getattr(torch, dtype), device="cuda"),
}


def completing(function: Callable[..., Any], arguments: list[Any]) -> Run:
    synchronize = cupy.cuda.runtime.deviceSynchronize

    def run() -> Any:
        result = function(*arguments)
        return result.item() if result.ndim == 0 else synchronize()

    return run


def with_cupy(text: str, arrays: Arrays) -> Run:
    return completing(as_function(text, list(arrays), CUPY), list(arrays.values()))


def with_pytorch(text: str, arrays: Arrays, compiled: bool = False) -> Run:
    function = as_function(text, list(arrays), PYTORCH)
    if compiled:
        torch.compiler.reset()  # or it would fall back to eager after eight programs
        function = torch.compile(function, fullgraph=True, dynamic=False)
    return completing(function, [torch.from_dlpack(array) for array in arrays.values()])


def with_jax(text: str, arrays: Arrays) -> Run:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

    jax.config.update("jax_default_matmul_precision", "highest")  # float32 like the rest, not TF32
    names = {**vars(jax.numpy), "normal": lambda key, n, dtype: jax.random.normal(key, (n,), dtype)}
    given = {name: jax.numpy.from_dlpack(array).copy() for name, array in arrays.items()}
    if "randn(" in text:
        given["key"] = jax.random.key(0)
    function = jax.jit(as_function(text.replace("randn(", "normal(key, "), list(given), names))
    arguments = list(given.values())

    def run() -> Any:
        result = function(*arguments)
        return np.asarray(result) if result.ndim == 0 else result.block_until_ready()

    return run


PEERS: dict[str, Callable[[str, Arrays], Run]] = {
    "cupy": with_cupy,
    "pytorch": with_pytorch,
    "compiled": lambda text, arrays: with_pytorch(text, arrays, compiled=True),
    "jax": with_jax,
}


def median_ms(run: Run, seconds: float = 0.15) -> float:
    run()
    samples: list[float] = []
    end = time.perf_counter() + seconds
    while len(samples) < 3 or time.perf_counter() < end:
        began = time.perf_counter()
        run()
        samples.append(time.perf_counter() - began)
    return 1000 * statistics.median(samples)


def free_pools() -> None:
    cupy.get_default_memory_pool().free_all_blocks()
    torch.cuda.empty_cache()


def fetch(server: Server, program: str) -> cupy.ndarray:
    about = server.post(program, dry_run=True)
    data = server.request("POST", "/v1/eval?format=raw", program)
    return cupy.asarray(np.frombuffer(data, about["dtype"]).reshape(about["shape"]))


def relative_error(found: cupy.ndarray, wanted: cupy.ndarray) -> float:
    return float(cupy.linalg.norm((found - wanted).ravel()) / cupy.linalg.norm(wanted.ravel()))


def describe() -> str:
    return (
        f"{torch.cuda.get_device_name()}, Linux {os.uname().release}, "
        f"CuPy {cupy.__version__}, PyTorch {torch.__version__}"
    )
