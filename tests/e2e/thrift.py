"""Hooks for a conftest.py, which keep pytest's own process from wasting time on memory."""

import ctypes
import gc

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def pytest_sessionstart():
    """Otherwise each of the oracle's large temporaries gets new pages, which must be cleared."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_MMAP_THRESHOLD, 256 << 20)
        mallopt(M_TRIM_THRESHOLD, 512 << 20)


def pytest_collection_finish():
    """The libraries and the tests stay to the end, so the garbage collector need not walk them."""
    gc.freeze()
