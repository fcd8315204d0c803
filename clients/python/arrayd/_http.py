"""One HTTP/1.1 connection, with several requests in flight, that streams to and from arrays.

http.client is not used: it takes longer over a request than the server does over a small program.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, NamedTuple

from ._progress import Progress

if TYPE_CHECKING:
    import socket
    import ssl

PIECE_BYTES = 1 << 20
SHARED_BYTES = 1 << 25  # from here on, shared memory pays for being set up
_CONNECT_SECONDS = 5
_READ_BYTES = 1 << 16
_LOCAL_BUFFER_BYTES = 1 << 22
# A reply may rightly take minutes, so a host that is gone is found by probes, not by a timeout.
_PROBES = {"TCP_KEEPIDLE": 15, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4}
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")
_CHUNKED = re.compile(rb"\r\ntransfer-encoding:[^\r]*chunked")
_CLOSES = re.compile(rb"\r\nconnection:[^\r]*close")


class Upload(NamedTuple):
    length: int
    pieces: Callable[[], Iterable[memoryview]]  # called anew for each attempt


class Request:
    __slots__ = ("data", "into", "timeout", "upload")

    def __init__(self, data: bytes, upload: Upload | None = None) -> None:
        self.data = data  # all of it, but for an upload's pieces
        self.upload = upload
        self.into: memoryview | None = None  # where the body of a success goes, if not returned
        self.timeout: float | None = None


def connect_remote(host: str, port: int, tls: ssl.SSLContext | None) -> socket.socket:
    import socket  # here, so that importing the package stays quick

    plain = socket.create_connection((host, port), _CONNECT_SECONDS)
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    plain.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _PROBES.items():
        with suppress(AttributeError, OSError):  # not every system has them
            plain.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return tls.wrap_socket(plain, server_hostname=host) if tls else plain


def connect_local(path: str) -> socket.socket:
    """To a Unix socket. An abstract one begins with @."""
    import socket

    if not hasattr(socket, "AF_UNIX"):
        raise OSError("this system has no Unix sockets")
    local = socket.socket(socket.AF_UNIX)
    try:
        local.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _LOCAL_BUFFER_BYTES)
        local.connect(f"\0{path[1:]}" if path.startswith("@") else path)
    except OSError:
        local.close()
        raise
    return local


class Connection:
    """Every failure is an OSError, after which the connection must be closed."""

    def __init__(self, opened: socket.socket, spin_seconds: float) -> None:
        """It spins for so long before it sleeps on a reply, as CUDA's own waits do."""
        import select
        import socket

        self.socket, self._spin_seconds = opened, spin_seconds
        self._would_block: tuple[type[OSError], ...] = (BlockingIOError,)
        if hasattr(opened, "pending"):
            import ssl

            self._would_block = ssl.SSLWantReadError, ssl.SSLWantWriteError, BlockingIOError
        # With this flag, the socket need not change its mode for each call that must not wait.
        self._no_wait = 0 if hasattr(opened, "pending") else getattr(socket, "MSG_DONTWAIT", 0)
        self._poll = select.poll() if spin_seconds else None
        if self._poll:
            self._poll.register(opened, select.POLLIN)
        self._timeout = opened.gettimeout()
        self._unread = b""
        self.reusable = True
        self.shares_memory = False  # the server's own process is at the other end of a Unix socket

    def close(self) -> None:
        self.socket.close()

    def _allow(self, timeout: float | None) -> None:
        if timeout != self._timeout:
            self.socket.settimeout(timeout)
            self._timeout = timeout

    def offer(self, data: bytes) -> bytes:
        """Sends what fits without waiting, and gives the rest."""
        self._allow(None if self._no_wait else 0)
        try:
            return data[self.socket.send(data, self._no_wait) :]
        except self._would_block:
            return data

    def put(self, data: bytes, timeout: float | None = None) -> None:
        self._allow(timeout)
        self.socket.sendall(data)

    def send(self, request: Request) -> None:
        if not request.upload:
            self.put(request.data, request.timeout)
            return
        self._allow(request.timeout)
        with closing(Progress("uploading", request.upload.length)) as progress:
            try:
                self.socket.sendall(request.data)
                for piece in request.upload.pieces():
                    self.socket.sendall(piece)
                    progress.advance(len(piece))
            except ConnectionError:  # a server that refuses early has still said why
                self.reusable = False

    def would_share(self, request: Request) -> bool:
        length = request.upload.length if request.upload else len(request.into or b"")
        return self.shares_memory and length >= SHARED_BYTES

    def share(self, request: Request) -> None:
        """Sends a request and passes its data, when no reply is outstanding. Its own is left."""
        from . import _shared  # here, so that importing the package stays quick

        upload, into = request.upload, request.into or memoryview(b"")
        length = upload.length if upload else len(into)
        head = request.data.rpartition(b"Content-Length")[0]
        self.put(b"%bArrayd-Shared-Memory: %d\r\n\r\n" % (head, length))
        self._unread, file = _shared.accept(self.socket)
        if file is None:
            return
        with closing(Progress("uploading" if upload else "downloading", length)) as progress:
            if upload:
                _shared.send(self.socket, file, upload.pieces(), progress.advance)
            else:
                _shared.receive(self.socket, file, into, progress.advance)

    def has_reply(self) -> bool:
        """Whether one has begun to arrive, or the connection has ended."""
        if not self._unread:
            self._allow(None if self._no_wait else 0)
            try:
                self._unread = self.socket.recv(_READ_BYTES, self._no_wait)
            except self._would_block:
                return False
        return True

    def receive(
        self, into: memoryview | None = None, timeout: float | None = None
    ) -> tuple[int, bytes]:
        """The status and body of the next reply."""
        self._allow(timeout)
        if self._poll and not self._unread:
            is_ready, end = self._poll.poll, time.perf_counter() + self._spin_seconds
            while not is_ready(0) and time.perf_counter() < end:
                os.sched_yield()  # the server's thread may have woken on this very core
        try:
            head = self._read_until(b"\r\n\r\n").lower()
            if not head.startswith(b"http/1."):
                raise ValueError(head)
            status = int(head[9:12])
            if status < 200:
                return self.receive(into, timeout)
            if not head.startswith(b"http/1.1") or _CLOSES.search(head):
                self.reusable = False
            length = _LENGTH.search(head)
            if into is None and length:
                return status, self._read(int(length[1]))
            lengths = [int(length[1])] if length else self._list_stretches(head)
            if into is None or status != 200:
                return status, b"".join(map(self._read, lengths))
            self._download(lengths, into)
        except ValueError as error:
            raise ConnectionError("the reply is not HTTP") from error
        return status, b""

    def _receive_some(self, count: int) -> bytes:
        if not (data := self.socket.recv(count)):
            raise ConnectionError("the connection was closed")
        return data

    def _read_until(self, end: bytes) -> bytes:
        while end not in self._unread:
            if len(self._unread) > _READ_BYTES:
                raise ValueError("a line is too long")
            self._unread += self._receive_some(_READ_BYTES)
        found, _, self._unread = self._unread.partition(end)
        return found

    def _read(self, count: int) -> bytes:
        parts, self._unread = [self._unread[:count]], self._unread[count:]
        while count := count - len(parts[-1]):
            parts.append(self._receive_some(min(count, PIECE_BYTES)))
        return b"".join(parts)

    def _list_stretches(self, head: bytes) -> Iterator[int]:
        """The lengths of a body that gives none. Each must be read before the next is asked for."""
        if _CHUNKED.search(head):
            while count := int(self._read_until(b"\r\n").partition(b";")[0], 16):
                yield count
                self._read_until(b"\r\n")
            while self._read_until(b"\r\n"):
                pass
            return
        self.reusable = False
        while waiting := self._unread or self.socket.recv(_READ_BYTES):
            self._unread = waiting
            yield len(waiting)

    def _download(self, lengths: Iterable[int], into: memoryview) -> None:
        done = 0
        with closing(Progress("downloading", len(into))) as progress:
            for length in lengths:
                end = done + length
                if end > len(into):
                    raise ConnectionError("the reply does not have the array's length")
                while done < end:
                    if self._unread:
                        count = min(len(self._unread), end - done)
                        into[done : done + count] = self._read(count)
                    elif not (count := self.socket.recv_into(into[done:end])):
                        raise ConnectionError("the reply was cut short")
                    done += count
                    progress.advance(count)
        if done < len(into):
            raise ConnectionError("the reply was cut short")
