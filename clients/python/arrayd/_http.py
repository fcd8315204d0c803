"""One HTTP/1.1 connection that streams between the socket and an array's memory.

http.client is not used: it takes longer over a request than the server does over a small program.
"""

from __future__ import annotations

import io
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ._progress import Progress

if TYPE_CHECKING:
    import socket
    import ssl

PIECE_BYTES = 1 << 20
_CONNECT_SECONDS = 5
_MAX_LINE = 1 << 16
# A reply may rightly take minutes, so a host that is gone is found by probes, not by a timeout.
_PROBES = {"TCP_KEEPIDLE": 15, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4}


class Upload(NamedTuple):
    length: int
    pieces: Callable[[], Iterable[memoryview]]  # called anew for each attempt


class Request(NamedTuple):
    head: str  # all but the length
    body: bytes | Upload

    def opening(self) -> bytes:
        """All of it, but for an upload's pieces."""
        body = self.body
        length, data = (len(body), body) if isinstance(body, bytes) else (body.length, b"")
        return f"{self.head}Content-Length: {length}\r\n\r\n".encode() + data


class _Incoming(io.RawIOBase):
    """The socket's bytes. It can spin for a while before it sleeps, as CUDA's own waits do."""

    def __init__(self, source: socket.socket, can_spin: bool) -> None:
        import select

        self._source = source
        self._poll = select.poll() if can_spin and hasattr(select, "poll") else None
        if self._poll:
            self._poll.register(source, select.POLLIN)
        self.spin_seconds = 0.0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.spin_seconds and self._poll:
            is_ready, end = self._poll.poll, time.perf_counter() + self.spin_seconds
            while not is_ready(0) and time.perf_counter() < end:
                pass
        return self._source.recv_into(buffer)


class Options(NamedTuple):
    into: memoryview | None  # where the body of a success goes, if it is not to be returned
    timeout: float | None
    spin_seconds: float
    # A request that goes along in the same write, as one or the other. Its reply is passed over.
    ahead: bytes = b""
    behind: bytes = b""


class Connection:
    """Every failure is an OSError, after which the connection must be closed."""

    def __init__(self, host: str, port: int, tls: ssl.SSLContext | None) -> None:
        import socket  # here, so that importing the package stays quick

        plain = socket.create_connection((host, port), _CONNECT_SECONDS)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _PROBES.items():
            with suppress(AttributeError, OSError):  # not every system has them
                plain.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        self._socket = tls.wrap_socket(plain, server_hostname=host) if tls else plain
        is_near = not tls and plain.getpeername()[0] in ("127.0.0.1", "::1")
        self._incoming = _Incoming(self._socket, is_near)
        self._reader = io.BufferedReader(self._incoming, 1 << 15)
        self._unread = False  # the reply to what went behind the last request
        self._timeout: float | None = _CONNECT_SECONDS
        self.reusable = True

    def close(self) -> None:
        self._reader.close()
        self._socket.close()

    def exchange(self, request: Request, options: Options) -> tuple[int, bytes]:
        """The reply's status and body."""
        into, timeout, self._incoming.spin_seconds, ahead, behind = options
        if timeout != self._timeout:
            self._socket.settimeout(timeout)
            self._timeout = timeout
        if isinstance(request.body, bytes):
            self._socket.sendall(ahead + request.opening() + behind)
        else:
            self._upload(ahead + behind + request.opening(), request.body)
            ahead, behind = ahead + behind, b""
        try:
            for _ in range(self._unread + bool(ahead)):
                self._read_body(*self._read_head()[1:])
            self._unread = bool(behind)
            status, length, chunked = self._read_head()
            if into is None or status != 200:
                return status, self._read_body(length, chunked)
            self._download(self._lengths(length, chunked), into)
        except ValueError as error:
            raise ConnectionError("the reply is not HTTP") from error
        return status, b""

    def _upload(self, opening: bytes, body: Upload) -> None:
        with closing(Progress("uploading", body.length)) as progress:
            try:
                self._socket.sendall(opening)
                for piece in body.pieces():
                    self._socket.sendall(piece)
                    progress.advance(len(piece))
            except ConnectionError:  # a server that refuses early has still said why
                self.reusable = False

    def _read_line(self) -> bytes:
        line = self._reader.readline(_MAX_LINE)
        if not line.endswith(b"\n"):
            raise ConnectionError("the connection was closed")
        return line

    def _read_head(self) -> tuple[int, int | None, bool]:
        first = self._read_line()
        if not first.startswith(b"HTTP/1."):
            raise ValueError(first)
        self.reusable &= first.startswith(b"HTTP/1.1")
        length, chunked = None, False
        while len(line := self._read_line()) > 2:
            name, _, value = line.lower().partition(b":")
            if name == b"content-length":
                length = int(value)
            elif name == b"transfer-encoding":
                chunked = b"chunked" in value
            elif name == b"connection" and b"close" in value:
                self.reusable = False
        return int(first[9:12]), length, chunked

    def _lengths(self, length: int | None, chunked: bool) -> Iterable[int]:
        """The lengths of the body's stretches. Each must be read before the next is asked for."""
        if chunked:
            while count := int(self._read_line().partition(b";")[0], 16):
                yield count
                self._read_line()
            while len(self._read_line()) > 2:
                pass
        elif length is not None:
            yield length
        else:
            self.reusable = False
            while waiting := self._reader.peek():
                yield len(waiting)

    def _read(self, count: int) -> bytes:
        data = self._reader.read(count)
        if len(data) < count:
            raise ConnectionError("the reply was cut short")
        return data

    def _read_body(self, length: int | None, chunked: bool) -> bytes:
        return b"".join(map(self._read, self._lengths(length, chunked)))

    def _download(self, lengths: Iterable[int], into: memoryview) -> None:
        done = 0
        with closing(Progress("downloading", len(into))) as progress:
            for length in lengths:
                end = done + length
                while done < end:
                    count = self._reader.readinto(into[done : min(done + PIECE_BYTES, end)])
                    if not count:
                        raise ConnectionError("the reply does not have the array's length")
                    done += count
                    progress.advance(count)
        if done < len(into):
            raise ConnectionError("the reply was cut short")
