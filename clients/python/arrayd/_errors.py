"""The server's errors, as the classes that NumPy or Python would raise."""

from __future__ import annotations

import builtins
import json
from typing import Any

import numpy as np


class CUDARuntimeError(RuntimeError):
    """What CuPy programs catch when there is no GPU to be had, or it fails."""

    status = 999  # cudaErrorUnknown


class DeviceError(CUDARuntimeError, ValueError):
    """The server has no such device, or an event is misused."""

    status = 101  # cudaErrorInvalidDevice


class ServerError(CUDARuntimeError):
    """The server failed or refused for a reason that has no class in NumPy."""


class UnreachableError(ConnectionError, CUDARuntimeError):
    """No arrayd server answers."""

    status = 100  # cudaErrorNoDevice


class ArrayLostError(ServerError):
    """The server no longer has an array: it has restarted, or the lease ran out."""


class InterruptedRequestError(ServerError):
    """The server was too busy to begin a request, or cancelled it."""


class ConflictError(ServerError):
    """A name does not have the version that was asked for."""


class OutOfMemoryError(MemoryError):
    """A device, a quota or the pool's limit has no room for an array."""


class NoEquivalentError(NotImplementedError, AttributeError):
    """A part of CuPy that needs the GPU to be in this process."""


_CLASSES: dict[str, type[Exception]] = {
    "MemoryError": OutOfMemoryError,
    "AxisError": np.exceptions.AxisError,
    "LinAlgError": np.linalg.LinAlgError,
}


def find_class(name: str) -> Any:
    """Python's or NumPy's of this name, or None."""
    return _CLASSES.get(name) or getattr(builtins, name, None)


def from_details(details: dict[str, Any]) -> Exception:
    """Of a reply's "error", which the exception keeps as its `details`."""
    code, name, message = details["code"], details["type"], details["message"]
    kind = find_class(name)
    if code == "unauthenticated":
        message += "; set ARRAYD_TOKEN, or call connect(url, token=...)"
    elif code in ("busy", "cancelled"):
        kind = InterruptedRequestError
    elif code == "conflict":
        kind = ConflictError
    elif kind is RuntimeError and code != "invalid_argument":
        kind = ServerError
    is_known = isinstance(kind, type) and issubclass(kind, Exception)
    error: Exception = kind(message) if kind and is_known else ServerError(message)
    vars(error)["details"] = details
    return error


def from_reply(url: str, status: int, body: bytes) -> Exception:
    try:
        return from_details(json.loads(body)["error"])
    except (ValueError, KeyError, TypeError):
        text = " ".join(body[:200].decode(errors="replace").split())
        return unreachable(url, f"something else replied with status {status}: {text}")


def no_equivalent(what: str) -> NoEquivalentError:
    return NoEquivalentError(
        f"{what} has no meaning in arrayd, whose arrays lie in the server's process; move data "
        "with asarray and get"
    )


def unreachable(url: str, reason: object) -> UnreachableError:
    return UnreachableError(
        f"no arrayd server answers at {url} ({reason}).\n"
        "Start one with `arrayd serve`, or with `deploy/quickstart` in arrayd's source. For a "
        "server elsewhere, set ARRAYD_URL=http://HOST:7470 or call arrayd.connect(url)."
    )
