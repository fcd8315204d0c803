"""Prints an array as NumPy does, and downloads only the elements that are shown."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _calls


def show(array: Any, as_repr: bool) -> str:
    options = np.get_printoptions()
    write = np.array_repr if as_repr else np.array_str
    if array.size <= options["threshold"] or not array.shape:
        return write(array.get())
    # NumPy leaves out the middle of an axis that is longer than its two edges, by however little.
    edge = options["edgeitems"]
    corners = array
    for axis, extent in enumerate(array.shape):
        if extent > 2 * edge + 1:
            places = [*range(edge + 1), *range(extent - edge, extent)]
            corners = _calls.call("take", corners, places, axis)
    host = corners.get()
    with np.printoptions(threshold=0):
        if not as_repr:
            return np.array_str(host)
        body = "array(" + np.array2string(host, separator=", ", prefix="array(", suffix=",") + ","
    extras = f"shape={array.shape}"
    if array.dtype not in (np.dtype(kind) for kind in (bool, int, float, complex)):
        extras += f", dtype={array.dtype}"
    fits = len(body.rpartition("\n")[2]) + len(extras) + 2 <= options["linewidth"]
    return body + (" " if fits else "\n      ") + extras + ")"


def show_html(array: Any) -> str:
    """For a notebook: what and where it is, above its elements."""
    place = array._cell[0].place
    extents = " × ".join(f"{extent:,}" for extent in array.shape) or "scalar"
    where = f" on {place.name} of {place.workspace.link.url}" if place.name else ""
    about = f"{array.dtype} {extents}, {array.nbytes:,} bytes{where}"
    import html  # here, so that importing the package stays quick

    return f"<small>{html.escape(about)}</small><pre>{html.escape(show(array, True))}</pre>"
