"""Passes a large body through shared memory, with a server on this machine.

The memory is a ring of slots. Whoever has filled or emptied one says so with a byte.
"""

from __future__ import annotations

import mmap
import os
import socket
from collections.abc import Callable, Iterable

import numpy as np  # whose copies let other threads run

from ._dtypes import Host

_SLOT_BYTES = 1 << 18
_SIGNAL = b"."


def _await_signal(connection: socket.socket) -> None:
    if connection.recv(1) != _SIGNAL:
        raise ConnectionError("the connection was closed")


def _open_ring(file: int) -> Host:
    """It is unmapped when it is dropped."""
    try:
        mapped = mmap.mmap(file, 0, mmap.MAP_SHARED | getattr(mmap, "MAP_POPULATE", 0))
    finally:
        os.close(file)
    return np.frombuffer(mapped, np.uint8)


def accept(connection: socket.socket) -> tuple[bytes, int | None]:
    """The memory's file, or else the first byte of a refusal."""
    first, files, _, _ = socket.recv_fds(connection, 1, 1)
    return (b"", files[0]) if files else (first, None)


def send(
    connection: socket.socket,
    file: int,
    pieces: Iterable[memoryview],
    advance: Callable[[int], None],
) -> None:
    ring, done, unread = _open_ring(file), 0, 0
    for piece in pieces:
        while piece:
            if unread * _SLOT_BYTES == len(ring):
                _await_signal(connection)
                unread -= 1
            start, count = done % len(ring), min(len(piece), _SLOT_BYTES - done % _SLOT_BYTES)
            ring[start : start + count] = piece[:count]
            piece, done = piece[count:], done + count
            advance(count)
            if done % _SLOT_BYTES == 0:
                connection.sendall(_SIGNAL)
                unread += 1
    if done % _SLOT_BYTES:
        connection.sendall(_SIGNAL)
        unread += 1
    for _ in range(unread):
        _await_signal(connection)


def receive(
    connection: socket.socket, file: int, into: memoryview, advance: Callable[[int], None]
) -> None:
    ring, out = _open_ring(file), np.asarray(into)
    for done in range(0, len(out), _SLOT_BYTES):
        part = out[done : done + _SLOT_BYTES]
        _await_signal(connection)
        part[:] = ring[done % len(ring) :][: len(part)]
        connection.sendall(_SIGNAL)
        advance(len(part))
