"""This process's arrays on one server: which it holds, which it has dropped, and which have failed.

A node can die at any point of any thread, so that only notes its id. The ids are freed in the
order of the pieces, which may still read them.
"""

from __future__ import annotations

import copy
import os
import threading
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from . import _bodies, _errors, _forks
from ._graph import LARGE_BYTES, Node, Site, describe_site
from ._link import Link
from ._stream import Stream

BATCH = 10_000  # of ids in one request
FIRST_PIECE = 24  # operations. Later pieces grow, so the device starts early and is seldom paused.


class Place:
    """One device of a server, and the operations on it that have not been sent."""

    def __init__(self, workspace: Any, index: int, about: dict[str, Any]) -> None:
        self.workspace: Workspace = workspace
        terms = workspace.terms if workspace else {}
        self.index, self.name, self.capacity = index, about["name"], about["memory_limit"]
        #: the members that each of its programs and pieces has
        self.terms = _bodies.write_members({"device": self.name, **terms})
        self.log: list[weakref.ref[Node]] = []  # the lazy nodes, in the order of the calls
        self.cut = 0  # the length of the log up to its last write
        self.length = self.limit = FIRST_PIECE  # of the next piece; of the log when that is due
        self.written_bytes = self.arrived_bytes = 0  # since the last piece
        self.has_unusual = False  # a large or a failed node may be in the log
        self.held_bytes = self.collected_bytes = 0  # now, and at the last collection of garbage
        self.counted: weakref.ref[Node] | None = None  # the latest mask that was counted
        self.pool_limit = 0
        self.watched_bytes = LARGE_BYTES  # a node of this size needs more than the usual care


class _Claim(weakref.ref[Node]):
    __slots__ = ("id", "nbytes", "place")
    id: str
    nbytes: int
    place: Place


class Piece:
    """Steps on their way to the server."""

    def __init__(
        self, workspace: Workspace, work: str, sites: list[Site | None], refs: dict[str, str]
    ) -> None:
        self._workspace, self._sites = workspace, sites
        self._refs = refs  # the ids of its inputs, by their names
        self.work = work  # the members of its request that say what to run, until it is queued
        self.has_steps = bool(sites)
        self.number = 0
        self.released: list[str] = []
        self.kept: list[Node] | None = None  # until it is queued
        self.ids: list[str] = []  # that those get
        self.data = b""
        self.is_queued = False

    def conclude(self, failures: list[dict[str, Any]]) -> None:
        workspace = self._workspace
        for failure in failures:
            error = self._read_failure(failure)
            workspace.lost.update({self.ids[place]: error for place in failure["lost"]})
            workspace.undone += [(error, self._sites[line - 1]) for line in failure["undone"]]
        if workspace.lost:
            for id in self.released:
                workspace.lost.pop(id, None)

    def _read_failure(self, failure: dict[str, Any]) -> Exception:
        error = _errors.from_details(failure["error"])
        id = self._refs.get(failure.get("input", ""))
        if id and isinstance(error, KeyError):
            return self._workspace.lost.get(id) or self._workspace.report_loss(error)
        line = failure["error"].get("line", 0)
        if 0 < line <= len(self._sites) and (site := self._sites[line - 1]):
            error.add_note(f"The call that failed: {describe_site(site)}")
        return error

    def give_up(self, error: Exception) -> bool:
        if not self.has_steps:
            return False
        self._workspace.lost.update(dict.fromkeys(self.ids, error))
        self.has_steps = False
        self.write("")
        return True

    def write(self, members: str) -> None:
        """`members` end with a comma."""
        released = _bodies.write_words(self.released)
        members = f'{members}"release":{released},"piece":{self.number}'
        self.data = _bodies.write_request(self._workspace.piece_head, members)


class Workspace:
    def __init__(self, link: Link, lease: dict[str, Any], timeout_s: float | None) -> None:
        self.link, self.lease = link, lease
        self.lease_members = _bodies.write_members(lease)
        self.program_head = link.write_head("POST", "/v1/eval")
        self.terms = {"timeout_ms": max(round(timeout_s * 1000), 1)} if timeout_s else {}
        self.places: list[Place] = []
        self.outlines: dict[object, Any] = {}  # what dry runs have said
        self.held: dict[str, _Claim] = {}
        self.dropped: list[_Claim] = []
        self.lost: dict[str, Exception] = {}  # ids that a piece did not store, and why
        self.on_use: Callable[[], None] | None = None  # called once there are leases to keep
        self.begin()

    def begin(self) -> None:
        """Also after a fork. The child renews what it has inherited, and never frees it."""
        self.name = os.urandom(10).hex()
        self.piece_head = self.link.write_head("POST", f"/v1/workspaces/{self.name}")
        self.lock = threading.RLock()  # of the nodes' and the places' state
        self.stream = Stream(self.link)
        self.count = 0  # of pieces
        self.inherited = set(self.held)
        self.lent: list[str] = []  # dropped, but a forked child may have them
        self.undone: list[tuple[Exception, Site | None]] = []  # writes that nobody has been told of

    def adopt(self, node: Node, id: str) -> None:
        """Gives a node its array on the server, which is freed when the node dies.

        Call it with the lock.
        """
        place = node.place
        claim = _Claim(node, self.dropped.append)
        claim.id, claim.nbytes, claim.place = id, node.nbytes, place
        node.id = id
        self.held[id] = claim
        place.held_bytes += node.nbytes
        if self.on_use:
            self.on_use()

    def shorten(self, node: Node, length: int) -> None:
        """For a node whose length was not known."""
        with self.lock:
            node.shape, node.nbytes, node.length = (length,), length * node.dtype.itemsize, None
            if claim := self.held.get(node.id or ""):
                claim.place.held_bytes += node.nbytes - claim.nbytes
                claim.nbytes = node.nbytes

    def count_dropped_bytes(self) -> int:
        return sum([claim.nbytes for claim in self.dropped])

    def _list_dropped(self) -> tuple[list[_Claim], list[str]]:
        """Some claims, and the ids to free. It changes nothing, in case it is interrupted."""
        claims = self.dropped[:BATCH]
        ids = [claim.id for claim in claims if claim.id in self.held]
        if self.inherited:
            ids = [id for id in ids if id not in self.inherited]
        if self.lent or _forks.has_loans():
            _forks.forget_ended()
            ids = [id for id in self.lent + ids if not _forks.is_lent(id)]
        return claims, ids

    def _forget_dropped(self, claims: list[_Claim], ids: list[str]) -> None:
        if self.lent or len(ids) != len(claims):
            freed = set(ids)
            kept = [each.id for each in claims if each.id in self.held]
            self.lent = [
                id for id in self.lent + kept if id not in freed and id not in self.inherited
            ]
        for claim in claims:
            self.held.pop(claim.id, None)
            place = claim.place
            place.held_bytes, claim.nbytes = place.held_bytes - claim.nbytes, 0
        del self.dropped[: len(claims)]

    def take_dropped(self) -> list[str]:
        claims, ids = self._list_dropped()
        self._forget_dropped(claims, ids)
        return ids

    def enqueue(self, piece: Piece) -> None:
        """Call it with the lock. After an interruption it may be called again."""
        if piece.is_queued:
            return
        members, prefix = piece.work, f"{self.name}-{self.count:x}-"
        names: list[str] = []
        piece.ids = []
        for node in piece.kept or ():
            id = f"{prefix}{len(names):x}"
            piece.ids.append(id)
            names.append(node.name)
            if id not in self.held:
                self.adopt(node, id)
        if names:
            members = f'{members}{self.lease_members},"keep":{_bodies.write_words(names)}'
        claims, piece.released = self._list_dropped()
        piece.number = self.count
        piece.write(members and f"{members},")
        # Python handles no signal between these.
        self.stream.queue += (piece,)
        self.count += 1
        piece.is_queued, piece.kept, piece.work = True, None, ""
        self._forget_dropped(claims, piece.released)

    def queue_release(self) -> None:
        """Frees what has been dropped, without sending anything yet."""
        with self.lock:
            while True:
                claims, ids = self._list_dropped()
                if ids:
                    self.link.counts["releases"] += 1
                    self.enqueue(Piece(self, "", [], {}))
                elif claims:
                    self._forget_dropped(claims, ids)
                else:
                    return

    def release(self) -> None:
        """The same, and returns when the server has done so."""
        self.queue_release()
        self.stream.drain()

    def check_lost(self, nodes: Iterable[Node]) -> None:
        for node in nodes if self.lost else ():
            if error := self.lost.get(node.id or ""):
                node.has_failed = True
                raise copy.copy(error) from None

    def check_undone(self, site: Site | None = None) -> None:
        """Raises, once, for the writes that have failed; with a site, only for that very one."""
        with self.lock:
            failed = [each for each in self.undone if site is None or each[1] is site]
            for each in failed:
                self.undone.remove(each)
        if not failed:
            return
        error = copy.copy(failed[0][0])
        error.__notes__ = list(getattr(error, "__notes__", ())) if site is None else []
        if site is None:
            count = f"Each of {len(failed)} earlier writes" if failed[1:] else "An earlier write"
            error.__notes__.insert(0, f"{count} to an array failed, and was undone.")
            if (first := failed[0][1]) and describe_site(first) not in error.__notes__[-1]:
                error.add_note(f"The write: {describe_site(first)}")
        raise error from None

    def report_loss(self, error: Exception) -> Exception:
        return self.link.lose(
            _errors.ArrayLostError(
                f"{error.args[0]}: the server at {self.link.url} has restarted, the session was "
                f"closed, or this process did not renew its arrays for {self.lease['ttl_s']} s"
                + " and then a day passed or their room was needed"
                * ("grace_s" in self.lease)
            )
        )
