"""CuPy's classes of users' kernels. Libraries make them at import, so that needs no server.

They have the attributes of those in the server's library/cupy/kernels.py, which stand for them in
a remote function.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable
from typing import Any, NoReturn

from . import _outline, _pieces, _recording, _writing
from ._graph import Kind
from ._instances import Instance, restore
from ._storage import Array
from ._text import Writer

_NO_COMPILER = "needs to be compiled for a GPU, which this server does not do"
_MOST_CACHED = 1024
_WEIGHT = 128  # of a character in a piece's load, which then ends at 1 MiB of kernels' text
#: the text of a call that the server has accepted, for all that differ only in their scalars
_accepted: dict[tuple[Any, ...], str] = {}


class _Kernel(Instance):
    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (type(self), vars(self))


def _names(params: str) -> list[str]:
    return [each.split()[-1] for each in params.split(",") if each.strip()]


@functools.lru_cache(maxsize=_MOST_CACHED)
def _write_definition(definition: tuple[str, ...]) -> str:
    return Writer().value(definition)


class _Formula(_Kernel):
    def __init__(
        self,
        name: str,
        in_params: str,
        out_params: str,
        preamble: str,
        options: Iterable[str],
        *texts: str,
    ) -> None:
        if not name.replace("_", "a").isalnum() or name[0].isdigit():
            raise ValueError(f"Invalid kernel name: {name!r}")
        self.name, self.in_params, self.out_params = name, in_params, out_params
        self.preamble, self.options = preamble, tuple(options)
        self.nin, self.nout = len(_names(in_params)), len(_names(out_params))
        self.nargs = self.nin + self.nout
        self._definition = (name, in_params, out_params, preamble, "\n".join(self.options), *texts)

    def _run(self, row: str, kind: Kind, args: tuple[Any, ...], **kwargs: Any) -> tuple[Any, ...]:
        outs = args[self.nin :] if len(args) == self.nargs else ()
        for out in outs:
            if not isinstance(out, Array):
                raise TypeError(f"an output must be an arrayd array, not a {type(out).__name__}")
            _outline.check_writable(out)
        writer = Writer()
        opening = f"np.{row}({_write_definition(self._definition)}, "
        text = f"{opening}{writer.arguments(args, kwargs)})"
        forms = [(each._dtype, each._shape) for each in writer.arrays]
        key = opening, repr(kwargs), *map(type, args), *forms
        tried = _accepted.get(key, text)
        results = _outline.lazily(_outline.Task(text, writer.arrays), kind, tried)
        if len(_accepted) >= _MOST_CACHED:
            _accepted.clear()
        _accepted[key] = tried
        made: tuple[Any, ...] = (results,) if self.nout == 1 else results
        for out, result in zip(outs, made, strict=False):
            _writing.assign(out, result)
        if made:
            _pieces.add_load(_recording.find_place(made[0]._cell), written=_WEIGHT * len(text))
        return outs or made


class ElementwiseKernel(_Formula):
    """A function of single elements in CUDA's C++. It must be a plain formula, and then fuses."""

    _row_name = "ElementwiseKernel"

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
        options: Iterable[str] = (),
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
        self, *args: Any, size: int | None = None, block_size: int = 128, stream: Any = None
    ) -> Any:
        """Runs it on the inputs, which the outputs may follow."""
        if operator.index(block_size) <= 0:
            raise ValueError("block_size must be above 0")
        outs = self._run(
            "elementwise_kernel", Kind.FUSES, args, size=size, reduce_dims=self.reduce_dims
        )
        if self.no_return:
            return None
        return outs[0] if self.nout == 1 and not self.return_tuple else outs


class ReductionKernel(_Formula):
    """A map, a reduction of `a` and `b`, and a map of its result, each a plain formula in CUDA's
    C++."""

    _row_name = "ReductionKernel"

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
        options: Iterable[str] = (),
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
        keepdims: bool = False,
        stream: Any = None,
    ) -> Any:
        """Runs it on the inputs, which the outputs may follow, and gives the first output."""
        if out is not None:
            if len(args) != self.nin:
                raise ValueError("the output is given both by position and as out=")
            args = (*args, out)
        return self._run("reduction_kernel", Kind.REDUCES, args, axis=axis, keepdims=keepdims)[0]


class RawKernel(_Kernel):
    """A kernel in CUDA's C++. It can be made, but the server does not compile or run it."""

    _row_name = "RawKernel"

    def __init__(
        self,
        code: str,
        name: str,
        options: Iterable[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        *,
        enable_cooperative_groups: bool = False,
        jitify: bool = False,
    ) -> None:
        self.code, self.name, self.options, self.backend = code, name, options, backend
        self.translate_cucomplex, self.jitify = translate_cucomplex, jitify
        self.enable_cooperative_groups = enable_cooperative_groups

    def compile(self, log_stream: Any = None) -> NoReturn:
        raise NotImplementedError(f"the RawKernel {self.name!r} {_NO_COMPILER}")

    def __call__(
        self, grid: Any, block: Any, args: Any, *, shared_mem: int = 0, stream: Any = None
    ) -> NoReturn:
        self.compile()


class RawModule(_Kernel):
    """Kernels in CUDA's C++. They can be looked up, but the server does not compile or run them."""

    _row_name = "RawModule"

    def __init__(
        self,
        *,
        code: str | None = None,
        path: str | None = None,
        options: Iterable[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        name_expressions: Iterable[str] | None = None,
        jitify: bool = False,
    ) -> None:
        if (code is None) == (path is None):
            raise TypeError("give either code or path")
        self.code, self.file_path, self.options, self.backend = code, path, options, backend
        self.translate_cucomplex, self.jitify = translate_cucomplex, jitify
        self.enable_cooperative_groups = enable_cooperative_groups
        self.name_expressions = name_expressions

    def get_function(self, name: str) -> RawKernel:
        return RawKernel(self.code or "", name, self.options, self.backend)

    def compile(self, log_stream: Any = None) -> NoReturn:
        raise NotImplementedError(f"a RawModule {_NO_COMPILER}")

    def get_global(self, name: str) -> NoReturn:
        self.compile()
