"""Users' CUDA kernels.

The client has the same classes with the same attributes, since it makes them without a server.
"""

from typing import Any

import numpy as np

from library.core import integer

_NO_COMPILER = "needs to be compiled for a GPU, which this server does not do"
_rows: Any = np


class _Formula:
    def __init__(
        self, name: str, in_params: str, out_params: str, preamble: str, options: Any, *texts: str
    ) -> None:
        if not name.replace("_", "a").isalnum() or name[0].isdigit():
            raise ValueError(f"Invalid kernel name: {name!r}")
        self.name, self.in_params, self.out_params = name, in_params, out_params
        self.preamble, self.options = preamble, tuple(options)
        self.nin, self.nout = [len(_names(each)) for each in (in_params, out_params)]
        self.nargs = self.nin + self.nout
        self._definition = (name, in_params, out_params, preamble, "\n".join(options), *texts)

    def _deliver(self, results: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
        made = (results,) if self.nout == 1 else results
        for out, result in zip(args[self.nin :], made, strict=False):
            out[...] = result
        return args[self.nin :] or made


def _names(params: str) -> list[str]:
    return [each.split()[-1] for each in params.split(",") if each.strip()]


class ElementwiseKernel(_Formula):
    """A function of single elements in CUDA's C++. It must be a plain formula, and then fuses."""

    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        reduce_dims: bool = True,
        preamble: str = "",
        no_return: bool = False,
        return_tuple: bool = False,
        *,
        options: Any = (),
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        texts = loop_prep, operation, after_loop
        super().__init__(name, in_params, out_params, preamble, options, *texts)
        if "i" in _names(f"{in_params},{out_params}"):
            raise ValueError("'i' is the loop's index, and cannot be a parameter")
        self.operation, self.reduce_dims = operation, reduce_dims
        self.no_return, self.return_tuple = no_return, return_tuple

    def __call__(
        self, *args: Any, size: Any = None, block_size: Any = 128, stream: Any = None
    ) -> Any:
        """Runs it on the inputs, which the outputs may follow."""
        if integer(block_size) <= 0:
            raise ValueError("block_size must be above 0")
        results = _rows.elementwise_kernel(
            self._definition, *args, size=size, reduce_dims=self.reduce_dims
        )
        outs = self._deliver(results, args)
        if self.no_return:
            return None
        return outs[0] if self.nout == 1 and not self.return_tuple else outs


class ReductionKernel(_Formula):
    """A map, a reduction of `a` and `b`, and a map of its result, each a plain formula in CUDA's
    C++."""

    def __init__(
        self,
        in_params: str,
        out_params: str,
        map_expr: str,
        reduce_expr: str,
        post_map_expr: str,
        identity: Any,
        name: str = "reduce_kernel",
        reduce_type: str | None = None,
        reduce_dims: bool = True,
        preamble: str = "",
        options: Any = (),
    ) -> None:
        start = "" if identity is None else str(identity)
        texts = map_expr, reduce_expr, post_map_expr, start, reduce_type or ""
        super().__init__(name, in_params, out_params, preamble, options, *texts)
        self.map_expr, self.reduce_expr, self.post_map_expr = map_expr, reduce_expr, post_map_expr
        self.identity, self.reduce_type, self.reduce_dims = start, reduce_type, reduce_dims

    def __call__(
        self,
        *args: Any,
        out: Any = None,
        axis: Any = None,
        keepdims: Any = False,
        stream: Any = None,
    ) -> Any:
        """Runs it on the inputs, which the outputs may follow, and gives the first output."""
        if out is not None:
            if len(args) != self.nin:
                raise ValueError("the output is given both by position and as out=")
            args = (*args, out)
        results = _rows.reduction_kernel(self._definition, *args, axis=axis, keepdims=keepdims)
        return self._deliver(results, args)[0]


class RawKernel:
    """A kernel in CUDA's C++. It can be made, but this server does not compile or run it."""

    def __init__(
        self,
        code: str,
        name: str,
        options: Any = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        *,
        enable_cooperative_groups: bool = False,
        jitify: bool = False,
    ) -> None:
        self.code, self.name, self.options, self.backend = code, name, options, backend
        self.translate_cucomplex, self.jitify = translate_cucomplex, jitify
        self.enable_cooperative_groups = enable_cooperative_groups

    def compile(self, log_stream: Any = None) -> None:
        """Raises NotImplementedError."""
        raise NotImplementedError(f"the RawKernel {self.name!r} {_NO_COMPILER}")

    def __call__(
        self, grid: Any, block: Any, args: Any, *, shared_mem: Any = 0, stream: Any = None
    ) -> None:
        """Raises NotImplementedError."""
        self.compile()


class RawModule:
    """Kernels in CUDA's C++. They can be looked up, but this server does not run them."""

    def __init__(
        self,
        *,
        code: str | None = None,
        path: str | None = None,
        options: Any = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        name_expressions: Any = None,
        jitify: bool = False,
    ) -> None:
        if (code is None) == (path is None):
            raise TypeError("give either code or path")
        self.code, self.file_path, self.options, self.backend = code, path, options, backend
        self.translate_cucomplex, self.jitify = translate_cucomplex, jitify
        self.enable_cooperative_groups = enable_cooperative_groups
        self.name_expressions = name_expressions

    def get_function(self, name: str) -> RawKernel:
        """The kernel of that name."""
        return RawKernel(self.code or "", name, self.options, self.backend)

    def compile(self, log_stream: Any = None) -> None:
        """Raises NotImplementedError."""
        raise NotImplementedError(f"a RawModule {_NO_COMPILER}")

    def get_global(self, name: str) -> None:
        """Raises NotImplementedError."""
        self.compile()
