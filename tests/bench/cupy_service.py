"""What users write without arrayd: CuPy behind aiohttp. Prints its port, then serves."""

import socket

import cupy
import uvloop
from aiohttp import web

ARRAYS = {"tiny": cupy.random.randn(1000, dtype=cupy.float32)}


async def total(request):
    result = cupy.sum(ARRAYS[(await request.json())["ref"]])
    return web.json_response({"dtype": result.dtype.name, "shape": [], "data": result.item()})


if __name__ == "__main__":
    application = web.Application()
    application.router.add_post("/sum", total)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    web.run_app(
        application, sock=listener, access_log=None, print=None, loop=uvloop.new_event_loop()
    )
