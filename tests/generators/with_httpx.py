"""Uses the client that openapi-python-client makes."""

import io
import json
import sys
from pathlib import Path

from arrayd_client import AuthenticatedClient
from arrayd_client.api.default import (
    call,
    download,
    evaluate,
    get_job,
    list_arrays,
    put_array,
    put_module,
)
from arrayd_client.models import Call, DownloadFormat, Program
from arrayd_client.types import File

client = AuthenticatedClient(sys.argv[1], sys.argv[2])


def show(step, value):
    print(json.dumps([step, value]))


def run(expr, **fields):
    return evaluate.sync(client=client, body=Program.from_dict({"expr": expr, **fields}))


with open("x.npy", "rb") as file:
    stored = put_array.sync("x", client=client, body=File(file))
show("upload", [stored.dtype, stored.shape])
show("table", put_array.sync("table", client=client, body=File(io.BytesIO(b"a,b\n1,2\n"))).columns)
show("array", run("x + v", inputs={"v": [1, 2, 3]}).data)
show("scalar", run("sum(x)").data)
show("dict", run("{'most': x.max()}").results["most"]["data"])
show("tuple", run("x.min(), x").results[0]["data"])
show("dry run", run("broadcast_to(1, (2**40,))", dry_run=True).shape)
drawn = run("rand()")
show("draw", [drawn.seed, drawn.data])
show("call", call.sync("sum", client=client, body=Call(args=[{"ref": "x"}, 0])).data)
show("store", run("x.T", store="y").name)
Path("y.npy").write_bytes(
    download.sync("y", client=client, format_=DownloadFormat.NPY).payload.read()
)
job = get_job.sync(run("2 * 3", **{"async": True}).id, client=client, wait_ms=60000)
show("job", [job.state, job.result.data])
show("module", put_module.sync("mine", client=client, body=File(io.BytesIO(b"n = 1\n"))).name)
show("list", [each.name for each in list_arrays.sync(client=client).arrays])
reply = evaluate.sync_detailed(client=client, body=Program(expr="1\nx + ones(7)"))
error = reply.parsed.error
show("error", [reply.status_code, error.code, error.type_, error.line])
