"""The way to a server: its address, its connections, and when a request is sent again."""

from __future__ import annotations

import json
import os
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import _errors
from ._bodies import encode
from ._http import Connection, Request, Upload, connect_local, connect_remote

if TYPE_CHECKING:
    import ssl

DEFAULT_URL = "http://127.0.0.1:7470"
BUSY = 429
_PAUSES = (0, 0.05, 0.25)  # before each further attempt, when a connection fails
_BUSY_SECONDS = 30
# A core that has slept takes longer to wake and to warm than most programs take on a GPU.
_SPIN_SECONDS = 0.003

decode = json.JSONDecoder().decode


class Link:
    """Making one sends nothing."""

    def __init__(self, url: str | None, token: str | None, ca_file: str | None) -> None:
        url = (url or os.environ.get("ARRAYD_URL", "")).strip() or DEFAULT_URL
        token = (token if token is not None else os.environ.get("ARRAYD_TOKEN", "")).strip()
        self._address: tuple[str, int] | None = None
        self._socket_name = ""  # of a Unix socket, which comes before the address
        self._servers_socket: str | None = None  # by its own account
        self._secure = False
        self._root, host = "", "localhost"
        if url.startswith("unix:"):
            self._socket_name = url.removeprefix("unix:").removeprefix("//")
            self.url = f"unix:{self._socket_name}"
        else:
            host = self._read_address(url)
        if not re.fullmatch("[!-~]*", host + self._root + token):
            raise ValueError("an address and a token are printable ASCII without spaces")
        self._headers = f"Host: {host}\r\n" + (f"Authorization: Bearer {token}\r\n" * bool(token))
        self._ca_file = ca_file or os.environ.get("ARRAYD_CA_FILE") or None
        self._tls: ssl.SSLContext | None = None
        self._idle: list[Connection] = []
        self._has_answered = self._is_near = False
        self._spin_seconds = 0.0
        self.on_loss: Callable[[Exception], None] | None = None  # of the server or of arrays
        self.counts: Counter[str] = Counter()

    def _read_address(self, url: str) -> str:
        from urllib.parse import urlsplit  # here, so that importing the package stays quick

        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise ValueError(
                "a server's address is http://HOST:PORT, https://HOST:PORT or unix:PATH"
            )
        self._secure = parts.scheme == "https"
        usual = 443 if self._secure else 80 if "://" in url else 7470
        self._address = parts.hostname, usual if parts.port is None else parts.port
        host = parts.netloc + (":7470" if parts.port is None and usual == 7470 else "")
        self._root = parts.path.rstrip("/")
        self.url = f"{parts.scheme}://{host}{self._root}"
        return host

    def write(self, method: str, path: str, body: dict[str, Any] | Upload | None = None) -> Request:
        if isinstance(body, Upload):
            head = self.write_head(method, path, "octet-stream")
            return Request(f"{head}{body.length}\r\n\r\n".encode(), body)
        text = encode(body) if body else ""
        return Request(f"{self.write_head(method, path)}{len(text)}\r\n\r\n{text}".encode())

    def write_head(self, method: str, path: str, kind: str = "json") -> str:
        """Up to the body's length."""
        return (
            f"{method} {self._root}{path} HTTP/1.1\r\n{self._headers}"
            f"Content-Type: application/{kind}\r\nContent-Length: "
        )

    def greet(self) -> list[Any]:
        """The server's info, devices and table, in one round trip."""
        requests = [self.write("GET", f"/v1/{name}") for name in ("info", "devices", "ops")]
        replies: list[tuple[int, bytes]] = []

        def attempt() -> tuple[int, bytes]:
            replies.clear()
            while len(replies) < len(requests):
                rest = requests[len(replies) :]
                connection = self.connect()
                try:
                    connection.put(b"".join([each.data for each in rest]))
                    while len(replies) < len(requests) and connection.reusable:
                        replies.append(connection.receive())
                        if replies[-1][0] != 200:
                            return replies[-1]
                finally:
                    connection.close()
            return replies[0]

        info = self.insist(attempt)
        devices, table = [self.read(*each) for each in replies[1:]]
        self._servers_socket = info.get("socket")
        # The port tells that no proxy stands in between.
        is_direct = self._address and self._address[1] == info.get("http_port") and not self._root
        if is_direct and self._is_near:
            self._socket_name = info["socket"] or ""
        # A server that computes on this machine's CPU has better use for the core.
        has_gpu = devices["devices"][0]["kind"] == "cuda"
        if has_gpu and self._is_near and os.name == "posix" and (os.cpu_count() or 1) >= 4:
            self._spin_seconds = _SPIN_SECONDS
        return [info, devices["devices"], table["ops"]]

    def connect(self) -> Connection:
        if self._socket_name:
            try:
                opened = connect_local(self._socket_name)
                self._is_near = True
                connection = Connection(opened, self._spin_seconds)
                connection.shares_memory = self._socket_name == self._servers_socket
                return connection
            except OSError:  # as in another container, or after a restart
                if not self._address:
                    raise
                self._socket_name = ""
        assert self._address
        if self._secure and not self._tls:
            import ssl

            self._tls = ssl.create_default_context(cafile=self._ca_file)
        opened = connect_remote(*self._address, self._tls)
        self._is_near = not self._tls and opened.getpeername()[0] == opened.getsockname()[0]
        return Connection(opened, self._spin_seconds)

    def disconnect(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def request(self, request: Request, repeatable: bool = True) -> Any:
        """The decoded reply, on a connection that has no other request.

        A request is repeatable if doing it twice does no harm; an array without a name that is
        stored twice only waits for its lease to end. Any other request is sent again only when
        the server says that it was too busy to begin.
        """

        def attempt() -> tuple[int, bytes]:
            connection = None
            # The server may have closed an idle connection, which shows only after the sending.
            with suppress(IndexError):
                connection = self._idle.pop() if repeatable else None
            connection = connection or self.connect()
            try:
                connection.send(request)
                reply = connection.receive(request.into, request.timeout)
            except BaseException as error:
                connection.close()
                if repeatable or not isinstance(error, OSError):
                    raise
                raise _UncertainError(error) from None
            if connection.reusable and repeatable:
                self._idle.append(connection)
            else:
                connection.close()
            return reply

        try:
            return self.insist(attempt, request.timeout)
        except _UncertainError as error:
            raise ConnectionError(
                f"the connection to {self.url} failed ({error}), and the request may or may not "
                "have been carried out"
            ) from None

    def insist(self, attempt: Callable[[], tuple[int, bytes]], timeout: float | None = None) -> Any:
        """Repeats an attempt while its connection fails or the server is busy."""
        failures, waited = 0, 0.0
        while True:
            try:
                status, body = attempt()
            except OSError as error:
                self.disconnect()
                is_final = isinstance(error, TimeoutError) or not self._has_answered
                if is_final or failures == len(_PAUSES):
                    raise self.lose(_errors.unreachable(self.url, error)) from None
                time.sleep(_PAUSES[failures])
                failures += 1
                continue
            if status != BUSY or waited > (timeout or _BUSY_SECONDS):
                return self.read(status, body)
            pause = min(waited + 0.01, 1) * (0.5 + os.urandom(1)[0] / 256)
            time.sleep(pause)
            waited += pause

    def read(self, status: int, body: bytes) -> Any:
        """None for an empty body."""
        if status == 200:
            try:
                reply = decode(body.decode()) if body else None
                self._has_answered = True
                return reply
            except ValueError:
                pass
        error = _errors.from_reply(self.url, status, body)
        # A server that is stopping cancels what it runs.
        raise self.lose(error) if status == 499 else error

    def lose(self, error: Exception) -> Exception:
        if self.on_loss:
            self.on_loss(error)
        return error


class _UncertainError(Exception):
    """A request that must not be repeated has lost its connection."""
