"""A bar on the terminal for a transfer that takes long."""

from __future__ import annotations

import sys
import time

QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_WIDTH = 24


class Progress:
    def __init__(self, verb: str, total: int) -> None:
        self._verb, self._total, self._done = verb, total, 0
        self._began = time.monotonic()
        self._due = self._began + QUIET_SECONDS
        self._shown = 0  # the length of the line on the screen

    def advance(self, count: int) -> None:
        self._done += count
        now = time.monotonic()
        if now < self._due or sys.stderr is None or not sys.stderr.isatty():
            return
        self._due = now + _REDRAW_SECONDS
        part = self._done / self._total
        line = (
            f"arrayd: {self._verb} [{'#' * int(part * _WIDTH):<{_WIDTH}}] {part:4.0%} of "
            f"{self._total / 1e6:,.0f} MB, {self._done / 1e6 / (now - self._began):,.0f} MB/s"
        )
        print(f"\r{line:<{self._shown}}", end="", file=sys.stderr, flush=True)
        self._shown = max(self._shown, len(line))

    def close(self) -> None:
        if self._shown:
            print(f"\r{'':{self._shown}}\r", end="", file=sys.stderr, flush=True)
