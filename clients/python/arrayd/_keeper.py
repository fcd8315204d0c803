"""The thread that renews a workspace's leases, and frees what is dropped while nothing is sent."""

from __future__ import annotations

import sys
import threading
import time
import weakref
from contextlib import suppress
from typing import Any, ClassVar

from ._errors import ArrayLostError
from ._workspace import BATCH, Workspace

_TICK_SECONDS = 0.1
_TIMEOUT_SECONDS = 10
_RETRY_SECONDS = 2


class Keeper:
    """It lives as long as its workspace or its thread."""

    every: ClassVar[weakref.WeakSet[Keeper]] = weakref.WeakSet()

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.every.add(self)
        self.begin()

    def begin(self) -> None:
        """Also after a fork."""
        self._thread: threading.Thread | None = None
        self.workspace.on_use = self._start

    def _start(self) -> None:
        with self.workspace.lock:
            if self._thread:
                return
            self.workspace.on_use = None
            self._thread = threading.Thread(target=self._run, name="arrayd leases", daemon=True)
            self._thread.start()
        # The children of multiprocessing end without running atexit's functions. A priority
        # below 0 comes after the process has waited for its own children.
        if util := sys.modules.get("multiprocessing.util"):
            util.Finalize(None, self.close, exitpriority=-1)

    def _tell(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        link = self.workspace.link
        request = link.write(method, path, body)
        request.timeout = _TIMEOUT_SECONDS
        return link.request(request)

    def renew(self) -> None:
        workspace = self.workspace
        with workspace.lock:
            coming = {id for piece in workspace.stream.queue.copy() for id in piece.ids}
            ids = [id for id in workspace.held if id not in coming] + workspace.lent
        for start in range(0, len(ids), BATCH):
            reply = self._tell("POST", "/v1/renew", {"refs": ids[start : start + BATCH]})
            with workspace.lock:
                lost = [id for id in reply["missing"] if id not in workspace.lost]
                lost = [id for id in lost if workspace.held.pop(id, None) is not None]
            if lost:
                workspace.link.lose(ArrayLostError(f"the server has lost {len(lost)} arrays"))

    def _tidy(self) -> None:
        workspace = self.workspace
        stream = workspace.stream
        if stream.lock.acquire(blocking=False):
            try:
                workspace.queue_release()
                if stream.queue:
                    stream.send()
            finally:
                stream.lock.release()

    def _run(self) -> None:
        workspace = self.workspace
        period, due = min(workspace.lease["ttl_s"] / 4, 3600), time.monotonic()
        due += 0 if workspace.inherited else period
        count, resumes = workspace.count, 0.0
        while self._thread is threading.current_thread():
            time.sleep(min(_TICK_SECONDS, period))
            now = time.monotonic()
            # Whoever uses the server next is told what is wrong with it.
            if workspace.count == count and now >= resumes:
                resumes = now + _RETRY_SECONDS
                with suppress(Exception):
                    self._tidy()
                    resumes = now
            count = workspace.count
            if now >= due:
                due = now + period
                with suppress(Exception):
                    self.renew()

    def close(self) -> None:
        """Stops the work that is under way, and frees every array."""
        workspace = self.workspace
        workspace.link.on_loss = self._thread = None
        with workspace.lock:
            name, has_sent, stream = workspace.name, workspace.count > 0, workspace.stream
            ids = [id for piece in stream.queue.copy() for id in piece.released]
            workspace.dropped[:] = workspace.held.values()
            while workspace.dropped:
                ids += workspace.take_dropped()
            workspace.begin()
            self.begin()
        with suppress(Exception):  # the leases end anyway
            if has_sent:
                self._tell("DELETE", f"/v1/workspaces/{name}")
            for start in range(0, len(ids), BATCH):
                self._tell("POST", "/v1/release", {"refs": ids[start : start + BATCH]})
        if stream.lock.acquire(timeout=_TICK_SECONDS):
            stream.disconnect()
            stream.lock.release()
