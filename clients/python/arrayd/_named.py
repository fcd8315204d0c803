"""Arrays under names, which outlive this process and which other clients can use."""

from __future__ import annotations

from typing import Any

from . import _bodies, _exchange, _program, _recording, _session, _storage
from ._array import ndarray
from ._dtypes import check_dtype
from ._graph import Node


def _quote(text: str) -> str:
    return "".join(f"%{byte:02x}" for byte in text.encode())


def store(
    name: str,
    array: Any,
    *,
    ttl_s: float | None = None,
    persist: bool | None = None,
    if_version: int | None = None,
) -> int:
    """Binds a name to the array's present value, and gives the name's new version.

    `persist=True` puts it on the server's disk, where the name stays until `persist=False`.
    With `if_version`, the name must have that version now, or be absent for 0.
    """
    if not isinstance(name, str):
        raise TypeError(f"a name is a string, not a {type(name).__name__}")
    node = (array if isinstance(array, ndarray) else _exchange.asarray(array)).copy()._cell[0]
    place = _recording.admit([node])
    _program.compute([node])
    fields: dict[str, Any] = {"store": name, "ttl_s": ttl_s, "persist": persist}
    if if_version is not None:
        fields["if_version"] = {name: if_version}
    request = _program.Program(place, [node]).write(node.name, _bodies.write_members(fields))
    try:
        return int(place.workspace.link.request(request, repeatable=False)["version"])
    except KeyError as error:
        raise _program.explain_lack(place.workspace, [node], error) from None


def attach(name: str) -> ndarray:
    """The value that a name has now, without a copy. Later stores and writes do not cross over."""
    session = _session.current()
    body = {"expr": "a", "inputs": {"a": {"ref": name}}, "store": True, **session.lease}
    found = session.request("POST", "/v1/eval", body)
    place = session.place(session.info["devices"].index(found["device"]))
    node = Node(place, check_dtype(found["dtype"]), tuple(found["shape"]))
    _program.settle(node, found)
    attached: ndarray = _storage.wrap(node)
    return attached


def forget(name: str) -> None:
    """Deletes a name. Arrays that are attached to its value keep that."""
    link = _session.current().link
    link.request(link.write("DELETE", f"/v1/arrays/{_quote(name)}"), repeatable=False)


def stored() -> dict[str, dict[str, Any]]:
    """The server's named arrays, with their descriptors."""
    session, query = _session.current(), ""
    named = {}
    while True:
        page = session.request("GET", f"/v1/arrays{query}")
        named.update({each["name"]: each for each in page["arrays"] if "name" in each})
        if not page["next_page_token"]:
            return named
        query = f"?page_token={_quote(page['next_page_token'])}"
