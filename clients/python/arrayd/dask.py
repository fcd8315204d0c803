"""Chunks of dask.array on arrayd servers, with a worker of dask.distributed beside each.

    ARRAYD_URL=http://127.0.0.1:7470 dask worker SCHEDULER --preload arrayd.dask --memory-limit 0

Importing this module registers the backend "arrayd", and a chunk's size and serialisation.
"""

from __future__ import annotations

import asyncio
import copy
import logging
import os
import pickle
from collections.abc import Callable, Mapping
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.array import dispatch
from dask.array.backends import ArrayBackendEntrypoint, array_creation_dispatch, percentile
from dask.sizeof import sizeof
from dask.utils import Dispatch
from distributed import Client, Worker, WorkerPlugin
from distributed.protocol.serialize import dask_deserialize, dask_serialize

from . import _calls, _recording, _session, _sizeof, _storage, random
from ._array import ndarray
from ._creation import restore
from ._dtypes import check_dtype
from ._errors import UnreachableError
from ._exchange import asarray, asnumpy
from ._graph import Node

_log = logging.getLogger("distributed.worker")
_to_arrayd = Dispatch("to_arrayd")


def _end_process(error: Exception) -> None:
    """Dask recomputes the chunks of a worker that dies, but gives up on a task that fails."""
    _log.critical("This worker ends, since its arrayd server or arrays are lost: %s", error)
    os._exit(1)


def _let_go_of_unsent(record: logging.LogRecord) -> bool:
    """When a peer goes away during a transfer, Dask keeps the error for good, in its log and in
    the closed stream. Its frames have the message, which must lose its chunks."""
    if record.funcName == "get_data" and record.exc_info and (trace := record.exc_info[2]):
        names = trace.tb_frame.f_locals
        names.get("data", {}).clear()
        names.get("msg", {}).get("data", {}).clear()
    return True


async def _attach(url: str | None, token: str | None) -> None:
    _log.addFilter(_let_go_of_unsent)
    told = False
    while True:
        try:
            session = await asyncio.to_thread(_session.connect, url, token)
        except UnreachableError as error:
            if not told:
                _log.warning("Waiting: %s", error)
            told = True
            await asyncio.sleep(0.5)
        else:
            session.link.on_loss = _end_process
            return


async def dask_setup(worker: Worker) -> None:
    """For --preload. The worker joins its cluster once the server at ARRAYD_URL answers."""
    await _attach(None, None)


class _Pairing(WorkerPlugin):
    name = "arrayd"

    def __init__(self, urls: Mapping[Any, str], token: str | None) -> None:
        self._urls, self._token = dict(urls), token

    async def setup(self, worker: Worker) -> None:
        await _attach(self._urls.get(worker.name), self._token)


def pair(client: Client, urls: Mapping[Any, str], token: str | None = None) -> None:
    """Gives each worker of a running cluster, by its name, a server. It holds after restarts."""
    names = client.run(lambda dask_worker: dask_worker.name).values()
    if missing := [name for name in names if name not in urls]:
        raise ValueError(f"the workers {missing} have no server among {list(urls)}")
    if any(client.run(lambda ours: ours == _identify(), _identify()).values()):
        raise ValueError("each worker needs a process of its own: use processes=True")
    wanted = dict(urls)
    client.run(lambda dask_worker: _session.connect(wanted[dask_worker.name], token).url)
    client.register_plugin(_Pairing(urls, token))


def _identify() -> tuple[int, int]:
    return os.getpid(), id(_log)


class _Failed(list[Node]):
    """The cell of a chunk that could not be read. An error within a transfer would stall the
    cluster, so the task that reads the chunk raises it."""

    __slots__ = ("error",)
    error: Exception

    def __getitem__(self, _: Any) -> Any:
        raise copy.copy(self.error)  # its traceback must not be tied to this cell


def _fail(header: dict[str, Any], error: Exception) -> ndarray:
    node = Node(_recording.NOWHERE, check_dtype(header["dtype"]), tuple(header["shape"]))
    array: ndarray = _storage.wrap(node)
    cell = _Failed()
    cell.error, array._cell = error, cell
    return array


def _serialize(array: ndarray) -> tuple[dict[str, Any], list[Any]]:
    header = {"dtype": array.dtype.str, "shape": array.shape, "failed": False}
    try:
        return header, [array.get().reshape(-1).view(np.uint8).data]
    except Exception as error:
        return {**header, "failed": True}, [pickle.dumps(error)]


def _deserialize(header: dict[str, Any], frames: list[Any]) -> ndarray:
    if header["failed"]:
        return _fail(header, pickle.loads(frames[0]))
    host = np.frombuffer(frames[0], header["dtype"]).reshape(header["shape"])
    try:
        return asarray(host)
    except Exception:  # it waits here, and the task that reads it tries again
        waiting: ndarray = restore(host)
        return waiting


def _creator(name: str, keyword: str = "meta") -> Any:
    def create(*args: Any, **kwargs: Any) -> Any:
        if kwargs.get(keyword) is None:
            kwargs[keyword] = asarray(0.0)
        with dask.config.set({"array.backend": "numpy"}):
            return getattr(da, name)(*args, **kwargs)

    return staticmethod(create)


class Backend(ArrayBackendEntrypoint):
    """What dask.config.set({"array.backend": "arrayd"}) and x.to_backend("arrayd") choose."""

    RandomState = random.RandomState
    default_bit_generator = random.Philox
    ones, zeros, empty, full = map(_creator, ("ones", "zeros", "empty", "full"))
    arange = _creator("arange", "like")

    @classmethod
    def to_backend_dispatch(cls) -> Dispatch:
        return _to_arrayd

    @classmethod
    def to_backend(cls, data: da.Array, **kwargs: Any) -> Any:
        if isinstance(data._meta, ndarray):
            return data
        return data.map_blocks(asarray, meta=asarray(data._meta), **kwargs)


def _table_function(name: str) -> Callable[..., Any]:
    def apply(*args: Any, **kwargs: Any) -> Any:
        return _calls.call_row(_calls.find_row(name), args, kwargs)

    return apply


def _einsum(*args: Any, casting: Any = None, order: Any = None, **kwargs: Any) -> Any:
    return _calls.call("einsum", *args, **kwargs)


_to_arrayd.register(np.ndarray, asarray)
array_creation_dispatch.register_backend("arrayd", Backend())
da.register_chunk_type(ndarray)
dispatch.to_numpy_dispatch.register(ndarray, asnumpy)
dispatch.percentile_lookup.register(ndarray, percentile)
dispatch.einsum_lookup.register(ndarray, _einsum)
dispatch.empty_lookup.register(ndarray, _table_function("empty"))
dask_serialize.register(ndarray, _serialize)
dask_deserialize.register(ndarray, _deserialize)
_sizeof.register(sizeof)
