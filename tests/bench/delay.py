"""A relay, in a process of its own, that holds back every byte as a long line would."""

import asyncio
import multiprocessing
import socket
from collections.abc import Iterator
from contextlib import contextmanager


async def forward(source: asyncio.StreamReader, target: asyncio.StreamWriter, delay: float) -> None:
    loop = asyncio.get_running_loop()
    while data := await source.read(1 << 20):
        loop.call_later(delay, target.write, data)
    loop.call_later(delay, target.close)


def serve(listener: socket.socket, port: int, delay: float) -> None:
    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(forward(reader, far_writer, delay), forward(far_reader, writer, delay))

    async def run() -> None:
        await (await asyncio.start_server(relay, sock=listener)).serve_forever()

    asyncio.run(run())


@contextmanager
def delayed(port: int, delay: float) -> Iterator[int]:
    """Gives the relay's port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = multiprocessing.get_context("spawn").Process(
            target=serve, args=(listener, port, delay)
        )
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.terminate()
            process.join()
