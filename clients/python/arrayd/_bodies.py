"""The JSON of programs and pieces.

Nearly all of it is names and ids that need no escapes, and an encoder would take longer over them
than the recording did.
"""

from __future__ import annotations

import binascii
import json
from typing import Any

from ._dtypes import NAMES
from ._graph import Node

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def write_request(head: str, members: str) -> bytes:
    """`head` is from Link.write_head."""
    return f"{head}{len(members) + 2}\r\n\r\n{{{members}}}".encode()


def write_members(fields: dict[str, Any]) -> str:
    """With a comma before each."""
    return f",{encode(fields)[1:-1]}" if fields else ""


def write_words(words: list[str]) -> str:
    """A list of names or ids."""
    return '["' + '","'.join(words) + '"]' if words else "[]"


def write_text(steps: list[Node], ending: str) -> str:
    """The lines that give the nodes their names, and then the ending."""
    parts: list[str] = []
    for step in steps:
        parts.append(step.name)
        parts.append("=")
        parts.append(step.text)
        parts.append("\n")
    if ending:
        parts.append(ending)
    else:
        del parts[-1:]
    text = "".join(parts)
    # Python's literals have no other control character than these two.
    if not text.isascii() or '"' in text or "\\" in text or "\t" in text:
        return encode(text)
    return '"' + text.replace("\n", "\\n") + '"'


def write_input(node: Node, workspace: object) -> str:
    """Of a node that is not lazy."""
    if node.id is not None and node.place.workspace is workspace:
        return f'{{"ref":"{node.id}"}}'
    assert node.host is not None
    data = node.host.astype(node.dtype.newbyteorder("<"), copy=False).tobytes()
    text = binascii.b2a_base64(data, newline=False).decode()
    return f'{{"base64":"{text}","dtype":"{NAMES[node.dtype]}","shape":{list(node.shape)}}}'


def write_work(steps: list[Node], ending: str, inputs: dict[str, str]) -> str:
    """The members that say what to run. `inputs` has what `write_input` gives, by names."""
    members = []
    for name, described in inputs.items():
        members.append(f'"{name}":{described}')  # noqa: PERF401
    listed = ",".join(members)
    return f'"expr":{write_text(steps, ending)},"inputs":{{{listed}}}'
