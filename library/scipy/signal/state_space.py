"""Forms of a linear system."""

from typing import Any

import numpy as np

from library.core import Array, Like, fresh, integer
from library.numpy._steps import zero_padded
from library.scipy.signal.forms import normalize, tf2zpk, zpk2tf


def abcd_normalize(A: Like = None, B: Like = None, C: Like = None, D: Like = None) -> Any:
    """The four matrices of a state-space system, with zeros for those that are left out."""
    given = [None if each is None else np.atleast_2d(each) for each in (A, B, C, D)]
    parts = [each for each in (A, B, C, D) if each is not None]
    dtype = np.result_type(
        1.0, *[each if np.isscalar(each) else np.asarray(each) for each in parts]
    )

    def extent(name: str, *sources: tuple[int, int]) -> int:
        for place, axis in sources:
            matrix = given[place]
            if matrix is not None:
                return int(matrix.shape[axis])
        raise ValueError(f"the matrices that are given do not tell the number of {name}")

    states = extent("states", (0, 0), (1, 0), (2, 1))
    inputs, outputs = extent("inputs", (1, 1), (3, 1)), extent("outputs", (2, 0), (3, 0))
    shapes = [(states, states), (states, inputs), (outputs, states), (outputs, inputs)]
    matrices = []
    for name, matrix, shape in zip("ABCD", given, shapes, strict=True):
        if matrix is None or matrix.size == 0:
            matrix = np.zeros(shape)
        if matrix.shape != shape:
            raise ValueError(f"{name} must have shape {shape}, not {matrix.shape}")
        matrices.append(matrix.astype(dtype, copy=False))
    return tuple(matrices)


def tf2ss(num: Like, den: Like) -> Any:
    """A, B, C and D of a transfer function, in the controller's canonical form."""
    b, a = normalize(num, den)
    b, order = np.atleast_2d(b), a.size - 1
    if b.shape[1] > a.size:
        raise ValueError("the numerator must not be longer than the denominator")
    if b.size == 0:
        return np.zeros(0), np.zeros(0), np.zeros(0), np.zeros(0)
    b = zero_padded(b, 1, a.size - b.shape[1], 0)
    if order == 0:
        return np.zeros((1, 1)), np.zeros((1, 1)), np.zeros((len(b), 1)), fresh(b)
    companion = np.vstack([-a[1:], np.eye(order - 1, order)])
    return companion, np.eye(order, 1), b[:, 1:] - b[:, :1] * a[1:], fresh(b[:, :1])


def _characteristic(matrix: Array) -> Any:
    p = np.poly(matrix) if matrix.size else np.ones(1)
    return p if matrix.dtype.kind == "c" else p.real


def ss2tf(A: Like, B: Like, C: Like, D: Like, input: int = 0) -> Any:
    """The transfer function from one input, with a row of the numerator for each output."""
    A, B, C, D = abcd_normalize(A, B, C, D)
    if not 0 <= integer(input) < D.shape[1]:
        raise ValueError(f"the system has no input {input}")
    a = _characteristic(A)
    # det(sI - A + bc) is det(sI - A) times 1 + c (sI - A)^-1 b.
    rows = [
        _characteristic(A - np.outer(B[:, input], c)) + (d - 1) * a
        for c, d in zip(C, D[:, input], strict=True)
    ]
    return np.stack(rows), fresh(a)


def zpk2ss(z: Like, p: Like, k: Any) -> Any:
    """A, B, C and D for zeros, poles and a gain."""
    return tf2ss(*zpk2tf(z, p, k))


def ss2zpk(A: Like, B: Like, C: Like, D: Like, input: int = 0) -> Any:
    """The zeros, poles and gain from one input of a system with one output."""
    return tf2zpk(*ss2tf(A, B, C, D, input))
