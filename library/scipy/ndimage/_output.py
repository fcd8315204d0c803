"""The `output=` of an image function, and its arguments that have an item for each axis."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from library.core import Array, DType, Like, peek


class Output:
    """`output` is an array, a dtype, or None for the `usual` one."""

    def __init__(self, output: Any, shape: Sequence[int], usual: DType) -> None:
        self.shape = tuple(shape)
        self.output = output if isinstance(output, np.ndarray) else None
        if self.output is not None and output.shape != self.shape:
            raise RuntimeError(f"output has the shape {output.shape}, and the result {self.shape}")
        self.dtype = usual if output is None else np.dtype(getattr(self.output, "dtype", output))
        if usual.kind == "c" and self.dtype.kind != "c":
            if self.output is not None or isinstance(output, str):
                raise RuntimeError(f"the result is complex, so output cannot be {self.dtype}")
            self.dtype = np.promote_types(self.dtype, np.complex64)

    def rounded(self, sums: Array) -> Array:
        """SciPy keeps a bool in a byte, so a half is false, and the next pass reads that byte."""
        return sums.astype(np.uint8 if self.dtype == bool else self.dtype)

    def nearest(self, values: Array) -> Any:
        """An integer result is the nearest that its dtype has; a half goes away from 0."""
        if self.dtype.kind not in "iu":
            return self.rounded(values)
        limits = np.iinfo(self.dtype)
        values = np.maximum(values + np.copysign(0.5, values), float(limits.min))
        return np.where(values >= float(limits.max), limits.max, values.astype(self.dtype))

    def finish(self, image: Array) -> Array:
        result = np.array(image, self.dtype, order="C")
        if self.output is None:
            return result
        self.output[...] = result
        return self.output


def is_sequence(argument: Any) -> bool:
    return isinstance(argument, (tuple, list, range)) or getattr(argument, "ndim", 0) > 0


def for_each_axis(argument: Any, count: int) -> Sequence[Any]:
    """An argument is one for all the axes, or a sequence with one for each."""
    if not is_sequence(argument):
        return [argument] * count
    if len(argument) != count:
        raise RuntimeError(f"a sequence needs one item for each of {count} axes")
    return list(argument)


def known_mode(mode: Any, modes: dict[str, str]) -> str:
    if not isinstance(mode, str) or mode not in modes:
        raise RuntimeError(f"mode must be one of {', '.join(modes)}, not {mode!r}")
    return mode


def fill_value(cval: Like, image: Array) -> Any:
    """As a Python number, which is complex only for a complex image."""
    return (
        complex(peek(np.real(cval)), peek(np.imag(cval))) if image.dtype.kind == "c" else peek(cval)
    )
