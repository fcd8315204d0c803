"""A server: what it says of itself, and this process's workspace on it."""

from __future__ import annotations

import atexit
import os
from collections import Counter
from contextlib import suppress
from typing import Any

from . import _errors, _forks
from ._keeper import Keeper
from ._link import Link
from ._table import Row, read_table
from ._workspace import Place, Workspace

_DEFAULT_LEASE = {"ttl_s": 300, "grace_s": 86400}  # which outlasts a closed laptop


class Session:
    """Making one sends nothing. Its arrays stay with it when another becomes current."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        ttl_s: float | None = None,
        timeout_s: float | None = None,
        ca_file: str | None = None,
    ) -> None:
        self.link = Link(url, token, ca_file)
        if not all(seconds is None or seconds > 0 for seconds in (ttl_s, timeout_s)):
            raise ValueError("ttl_s and timeout_s must be above 0")
        self.url, self.timeout_s = self.link.url, timeout_s
        #: the fields that give an array without a name its lease
        self.lease: dict[str, Any] = {**_DEFAULT_LEASE} if ttl_s is None else {"ttl_s": ttl_s}
        #: programs, pieces, dry_runs, releases, bytes_uploaded and bytes_downloaded so far
        self.counts: Counter[str] = self.link.counts
        self.workspace = Workspace(self.link, self.lease, timeout_s)
        self.keeper = Keeper(self.workspace)
        self._info: dict[str, Any] = {}
        self._table: dict[str, Row] = {}

    def __repr__(self) -> str:
        return f"<arrayd session with {self.url}>"

    @property
    def ttl_s(self) -> float:
        seconds: float = self.lease["ttl_s"]
        return seconds

    def _greet(self) -> Session:
        with self.workspace.lock:
            if not self._info:
                info, devices, rows = self.link.greet()
                if "socket" not in info:
                    raise _errors.ServerError(f"the server at {self.url} is older than this client")
                self._table = read_table(rows)
                self.workspace.places[:] = [
                    Place(self.workspace, *each) for each in enumerate(devices)
                ]
                self._info = info
        return self

    @property
    def info(self) -> dict[str, Any]:
        return self._info or self._greet()._info

    @property
    def table(self) -> dict[str, Row]:
        return self._table or self._greet()._table

    def place(self, index: int) -> Place:
        places = self.workspace.places or self._greet().workspace.places
        if not 0 <= index < len(places):
            names = ", ".join(each.name for each in places)
            raise _errors.DeviceError(f"there is no device {index}: {self.url} has {names}")
        return places[index]

    def request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        """The decoded reply to a request that may be sent twice."""
        return self.link.request(self.link.write(method, path, body))

    def close(self) -> None:
        """Frees all of its arrays that have no name, and ends its connections."""
        self.keeper.close()
        self.link.disconnect()


_chosen: dict[str, Session] = {}


def current() -> Session:
    """The session that new arrays belong to."""
    return _chosen.get("current") or _chosen.setdefault("current", Session())


def connect(url: str | None = None, token: str | None = None, **options: Any) -> Session:
    """Checks that a server answers, and makes it the one for new arrays in every thread.

    `url` and `token` default to ARRAYD_URL and ARRAYD_TOKEN. The options are `ttl_s`, `timeout_s`
    and `ca_file`. The server frees the arrays of a client that has been silent for `ttl_s`; without
    it, that is after 300 s if their room is needed, and else a day later. `timeout_s` is the
    deadline of each program and write. `ca_file` is the certificate to trust, and defaults to
    ARRAYD_CA_FILE.
    """
    session = Session(url, token, **options)
    session.place(0)
    _chosen["current"] = session
    return session


def list_workspaces() -> list[Workspace]:
    return [keeper.workspace for keeper in list(Keeper.every)]


@atexit.register
def _close_all() -> None:
    for keeper in list(Keeper.every):
        keeper.close()


_forking: list[Workspace] = []  # whose locks are held for a fork


def _lend_to_child() -> None:
    """The child must find every array that it knows of, so the pieces in flight end first."""
    workspaces = sorted(list_workspaces(), key=id)
    for workspace in workspaces:
        while True:
            has_ended = False
            with suppress(Exception):
                workspace.stream.drain()
                has_ended = True
            workspace.lock.acquire()
            if not has_ended or not workspace.stream.queue:
                break
            workspace.lock.release()
    _forking[:] = workspaces
    _forks.lend({id for workspace in workspaces for id in workspace.held})


def _resume_parent() -> None:
    _forks.resume_in_parent()
    workspaces, _forking[:] = _forking[:], []
    for workspace in workspaces:
        workspace.lock.release()


def _leave_parent() -> None:
    _forks.resume_in_child()
    _forking.clear()
    for keeper in Keeper.every:
        workspace = keeper.workspace
        workspace.stream.disconnect()
        workspace.link.disconnect()
        workspace.link.on_loss = None
        workspace.begin()
        keeper.begin()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lend_to_child, after_in_parent=_resume_parent, after_in_child=_leave_parent
    )
