"""numpy.testing's assertions, which download the arrays that they compare."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._conversions import download_all as _download


def _on_host(name: str) -> Callable[..., Any]:
    def check(*args: Any, **kwargs: Any) -> Any:
        import numpy.testing  # here, since it takes long

        named = {key: _download(value) for key, value in kwargs.items()}
        return getattr(numpy.testing, name)(*map(_download, args), **named)

    check.__name__ = check.__qualname__ = name
    check.__doc__ = f"numpy.testing.{name}, for arrays on the server too."
    return check


assert_allclose = _on_host("assert_allclose")
assert_almost_equal = _on_host("assert_almost_equal")
assert_approx_equal = _on_host("assert_approx_equal")
assert_array_almost_equal = _on_host("assert_array_almost_equal")
assert_array_almost_equal_nulp = _on_host("assert_array_almost_equal_nulp")
assert_array_less = _on_host("assert_array_less")
assert_array_max_ulp = _on_host("assert_array_max_ulp")
assert_equal = _on_host("assert_equal")


def assert_array_equal(
    actual: Any,
    desired: Any,
    err_msg: str = "",
    verbose: bool = True,
    strides_check: bool = False,
    **kwargs: Any,
) -> None:
    """numpy.testing.assert_array_equal, which can compare the strides too."""
    _on_host("assert_array_equal")(actual, desired, err_msg, verbose, **kwargs)
    if strides_check and actual.strides != desired.strides:
        raise AssertionError(
            f"the strides differ: {actual.strides} and {desired.strides} {err_msg}"
        )


def assert_array_list_equal(
    xlist: Any, ylist: Any, err_msg: str = "", verbose: bool = True
) -> None:
    """Checks that two lists, or two tuples, have equal arrays."""
    if (
        type(xlist) is not type(ylist)
        or type(xlist) not in (list, tuple)
        or len(xlist) != len(ylist)
    ):
        raise AssertionError(f"two lists or tuples of one length are needed {err_msg}")
    for pair in zip(xlist, ylist, strict=True):
        assert_array_equal(*pair, err_msg, verbose)


def __getattr__(name: str) -> Any:
    import numpy.testing

    if not name.startswith("assert_") or not hasattr(numpy.testing, name):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _on_host(name)
