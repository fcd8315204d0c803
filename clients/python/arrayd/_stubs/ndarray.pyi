# Written by tests/stubs.py from the server's table.
from typing import Any, Self

class Members:
    def round(self, decimals: Any = 0, out: Any = None) -> Self:
        """Rounds to a number of decimals, halves to even."""

    def clip(
        self,
        a_min: Any = None,
        a_max: Any = None,
        out: Any = None,
        *,
        min: Any = None,
        max: Any = None,
        dtype: Any = None,
        where: Any = True,
        casting: Any = "same_kind",
        order: Any = "K",
    ) -> Self:
        """Bounds the values from below and above."""

    def sum(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
        where: Any = True,
    ) -> Self:
        """The sum over axes."""

    def prod(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
        where: Any = True,
    ) -> Self:
        """The product over axes."""

    def mean(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        keepdims: Any = False,
        *,
        where: Any = True,
    ) -> Self:
        """The mean over axes."""

    def var(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: Any = 0,
        keepdims: Any = False,
        *,
        correction: Any = None,
        where: Any = True,
    ) -> Self:
        """The variance over axes, in one pass."""

    def std(
        self,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: Any = 0,
        keepdims: Any = False,
        *,
        correction: Any = None,
        where: Any = True,
    ) -> Self:
        """The standard deviation over axes, in one pass."""

    def min(
        self,
        axis: Any = None,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
        where: Any = True,
    ) -> Self:
        """The smallest over axes; NaN wins."""

    def max(
        self,
        axis: Any = None,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
        where: Any = True,
    ) -> Self:
        """The largest over axes; NaN wins."""

    def argmin(self, axis: Any = None, out: Any = None, keepdims: Any = False) -> Any:
        """The index of the first smallest; over several axes, counted through them in order."""

    def argmax(self, axis: Any = None, out: Any = None, keepdims: Any = False) -> Any:
        """The index of the first largest; over several axes, counted through them in order."""

    def any(
        self, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
    ) -> Any:
        """Whether any is true."""

    def all(
        self, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = True
    ) -> Any:
        """Whether all are true."""

    def cumsum(self, axis: Any = None, dtype: Any = None, out: Any = None) -> Self:
        """The running sums along an axis."""

    def cumprod(self, axis: Any = None, dtype: Any = None, out: Any = None) -> Self:
        """The running products along an axis."""

    def sort(
        self, axis: Any = -1, kind: Any = None, *, stable: Any = None, descending: Any = False
    ) -> Any:
        """Sorts the array itself."""

    def argsort(
        self, axis: Any = -1, kind: Any = None, *, stable: Any = None, descending: Any = False
    ) -> Self:
        """The indices that sort it; equal elements keep their order."""

    def searchsorted(self, v: Any, side: Any = "left", sorter: Any = None) -> Any:
        """Where values would go in a sorted array."""

    def reshape(self, *shape: Any, order: Any = "C", copy: Any = None) -> Self:
        """As reshape; the extents may be separate arguments."""

    def ravel(self, order: Any = "C") -> Self:
        """The elements along one axis."""

    def flatten(self, order: Any = "C") -> Self:
        """As ravel, but always a copy."""

    def squeeze(self, axis: Any = None) -> Self:
        """Removes axes of extent 1."""

    def transpose(self, *axes: Any) -> Self:
        """As transpose; the axes may be separate arguments."""

    @property
    def T(self) -> Self:
        """The axes reversed."""

    @property
    def mT(self, /) -> Self:
        """The last two axes swapped."""

    def swapaxes(self, axis1: Any, axis2: Any) -> Self:
        """Two axes swapped."""

    def diagonal(self, offset: Any = 0, axis1: Any = 0, axis2: Any = 1) -> Self:
        """A diagonal of two axes, as the last axis."""

    def take(self, indices: Any, axis: Any = None, out: Any = None, mode: Any = "raise") -> Self:
        """The elements at indices along an axis."""

    def put(self, ind: Any, v: Any, mode: Any = "raise") -> Any:
        """Sets the elements at row-major positions."""

    def dot(self, b: Any, out: Any = None) -> Self:
        """Sums over the last axis of a and the last but one of b."""

    def byteswap(self, inplace: Any = False) -> Any:
        """The values whose bytes are those of the elements, reversed."""

    def view(self, dtype: Any = None) -> Self:
        """The same bytes read as another dtype."""

    def choose(self, choices: Any, out: Any = None, mode: Any = "raise") -> Any:
        """The choice that each index names."""

    def nonzero(self) -> Any:
        """For each axis, the indices of the elements that are not zero."""

    def compress(self, condition: Any, axis: Any = None, out: Any = None) -> Any:
        """The slices along an axis where the condition holds."""

    def partition(self, kth: Any, axis: Any = -1, kind: Any = "introselect") -> Any:
        """Partitions the array itself."""

    def trace(
        self, offset: Any = 0, axis1: Any = 0, axis2: Any = 1, dtype: Any = None, out: Any = None
    ) -> Self:
        """The sum of a diagonal."""

    def argpartition(self, kth: Any, axis: Any = -1, kind: Any = "introselect") -> Any:
        """The indices that partition it."""

    def repeat(self, repeats: Any, axis: Any = None) -> Self:
        """Each element repeated along an axis."""
