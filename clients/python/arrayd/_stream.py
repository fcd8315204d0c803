"""Sends a workspace's pieces in order without waiting, and other requests behind them.

A piece stays in the queue until its reply has been read, and the server runs none twice. So after
any failure or interruption the connection is simply closed, and the next use sends the queue again.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

from ._http import Connection, Request
from ._link import BUSY, Link

WINDOW = 128  # of pieces in flight
_NO_FAILURES = b'{"failures": []}\n'
_OUT_OF_ORDER, _OUT_OF_MEMORY = 409, 507
_HOPELESS = (400, 404, 413)  # the same piece would be refused again
_DONE = 200, b""


class Piece(Protocol):
    data: bytes
    has_steps: bool
    ids: list[str]  # that it stores
    released: list[str]

    def conclude(self, failures: list[dict[str, Any]]) -> None:
        """Takes the reply."""

    def give_up(self, error: Exception) -> bool:
        """Becomes a piece without steps, unless it has done so before."""


class _Resend(Exception):
    """The connection is closed. `reply` is a refusal, if that was the reason."""

    def __init__(self, reply: tuple[int, bytes] | None = None) -> None:
        self.reply = reply


class Stream:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.queue: deque[Piece] = deque()  # whoever appends keeps the order
        self.lock = threading.RLock()  # of the connection
        self._connection: Connection | None = None
        self._is_asking = False  # a thread waits on it for a request, which others need not follow
        self._sent = 0  # so many of the queue have gone over this connection

    def disconnect(self) -> None:
        connection, self._connection, self._sent = self._connection, None, 0
        if connection:
            connection.close()

    def send(self) -> None:
        """Sends the queue, and waits only if the window is full."""
        with self.lock:
            self._link.insist(lambda: self._attempt(None, False))

    def drain(self) -> None:
        """Waits for every piece."""
        if self.queue:
            with self.lock:
                self._link.insist(lambda: self._attempt(None, True))

    def finish_steps(self) -> None:
        """Does not wait for pieces that only free arrays."""
        if self._has_steps():
            self.drain()

    def _has_steps(self) -> bool:
        return any([piece.has_steps for piece in self.queue.copy()])

    def request(self, request: Request, meanwhile: Callable[[], None] | None = None) -> Any:
        """The decoded reply to a repeatable request, which runs after every piece so far.

        `meanwhile` may queue more while the server works on it.
        """
        if self._is_asking and not self._has_steps():
            return self._link.request(request)
        with self.lock:  # nothing else lets go of a lock at every Ctrl-C
            try:
                self._is_asking = True
                return self._link.insist(lambda: self._attempt(request, True, meanwhile))
            finally:
                self._is_asking = False

    def _attempt(
        self, request: Request | None, waits: bool, meanwhile: Callable[[], None] | None = None
    ) -> tuple[int, bytes]:
        while True:
            try:
                return self._exchange(request, waits, meanwhile)
            except _Resend as resend:
                self.disconnect()
                if resend.reply:
                    return resend.reply
            except BaseException:
                self.disconnect()
                raise

    def _exchange(
        self, request: Request | None, waits: bool, meanwhile: Callable[[], None] | None
    ) -> tuple[int, bytes]:
        connection = self._connection = self._connection or self._link.connect()
        while not waits and self._sent and connection.has_reply():
            self._read_reply(connection)
        while self._sent < len(self.queue):
            if self._sent >= WINDOW:
                self._read_reply(connection)
            else:
                self._put(connection, self.queue[self._sent].data)
                self._sent += 1
        into = request.into if request else None
        if request and (request.upload or into) and connection.would_share(request):
            while self._sent:
                self._read_reply(connection)
            connection.share(request)
            into = None
        elif request and request.upload:
            while self._sent > 2:  # whose replies might block the server
                self._read_reply(connection)
            connection.send(request)
        elif request:
            self._put(connection, request.data)
        while waits and self._sent:
            self._read_reply(connection)
        if not request:
            return _DONE
        if meanwhile:
            meanwhile()
        # With no reply left to block the server, only one piece can safely go behind the request.
        if meanwhile and self.queue and not self.queue[0].has_steps:
            connection.put(self.queue[0].data)
            self._sent = 1
        reply = connection.receive(into)
        if not connection.reusable:
            self.disconnect()
        return reply

    def _put(self, connection: Connection, data: bytes) -> None:
        """While the server cannot take it, it may be waiting for its replies to be read."""
        while self._sent and (data := connection.offer(data)):
            self._read_reply(connection)
        if data:
            connection.put(data)

    def _read_reply(self, connection: Connection) -> None:
        piece = self.queue[0]
        status, body = connection.receive()
        if status in (_OUT_OF_ORDER, _OUT_OF_MEMORY):
            raise _Resend((BUSY, body))
        if status != 200 and status not in _HOPELESS:
            raise _Resend((status, body))
        try:
            failures = [] if body == _NO_FAILURES else self._link.read(status, body)["failures"]
        except (ValueError, SyntaxError, KeyError) as error:
            raise _Resend(None if piece.give_up(error) else (status, body)) from None
        piece.conclude(failures)
        del self.queue[0]
        self._sent -= 1
        if not connection.reusable:
            raise _Resend
