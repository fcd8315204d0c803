"""Which of this process's arrays its forked children may still use.

A child holds the writing end of a pipe until it and its own forks have ended or run another
program. Until then, the parent does not free what it held at the moment of the fork.
"""

from __future__ import annotations

import os
import threading
from contextlib import suppress


class _Loan:
    def __init__(self, ids: set[str], pipe: int) -> None:
        self.ids, self._pipe = ids, pipe
        self._close = os.close  # the module may be gone when the interpreter ends
        os.set_blocking(pipe, False)

    def __del__(self) -> None:
        self._close(self._pipe)

    def has_ended(self) -> bool:
        with suppress(BlockingIOError):
            return not os.read(self._pipe, 1)
        return False


_loans: set[_Loan] = set()
_forking = threading.local()  # `pipe` is the child's end, during a fork


def lend(ids: set[str]) -> None:
    """Before a fork."""
    _forking.pipe = None
    forget_ended()
    if ids:
        ours, _forking.pipe = os.pipe()
        _loans.add(_Loan(ids, ours))


def resume_in_parent() -> None:
    if _forking.pipe is not None:
        os.close(_forking.pipe)


def resume_in_child() -> None:
    _loans.clear()


def forget_ended() -> None:
    _loans.difference_update([loan for loan in _loans.copy() if loan.has_ended()])


def is_lent(id: str) -> bool:
    return any(id in loan.ids for loan in _loans.copy())


def has_loans() -> bool:
    return bool(_loans)
