"""cupy.fft.config. The server caches plans for all of its clients, and this process holds none."""

from __future__ import annotations

from typing import Any

from .. import _absent

enable_nd_planning = True
use_multi_gpus = False


class PlanCache:
    """This process's plans: none, which is within any limit."""

    def __init__(self) -> None:
        self._size, self._memsize = 16, -1

    def get_size(self) -> int:
        return self._size

    def set_size(self, size: int) -> None:
        self._size = _check_limit(size)

    def get_memsize(self) -> int:
        return self._memsize

    def set_memsize(self, memsize: int) -> None:
        self._memsize = _check_limit(memsize)

    def get_curr_size(self) -> int:
        return 0

    def get_curr_memsize(self) -> int:
        return 0

    def get(self, key: Any, default: Any = None) -> Any:
        return default

    def clear(self) -> None:
        pass

    def __repr__(self) -> str:
        return "<PlanCache: the server keeps the plans, and this process has none>"

    def show_info(self) -> None:
        print(self)


def _check_limit(limit: int) -> int:
    if limit < -1:
        raise ValueError("a limit is -1 for none, or else not negative")
    return limit


_cache = PlanCache()
get_plan_cache_size, set_plan_cache_size = _cache.get_size, _cache.set_size
get_plan_cache_max_memsize, set_plan_cache_max_memsize = _cache.get_memsize, _cache.set_memsize
clear_plan_cache, show_plan_cache_info = _cache.clear, _cache.show_info


def get_plan_cache() -> PlanCache:
    return _cache


__getattr__ = _absent.refuse_names(__name__, "set_cufft_callbacks set_cufft_gpus")
