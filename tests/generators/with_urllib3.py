"""Uses the client that openapi-generator makes for Python."""

import json
import sys
from pathlib import Path

from openapi_client import ApiClient, ApiException, Call, Configuration, DefaultApi, Program

api = DefaultApi(ApiClient(Configuration(sys.argv[1], access_token=sys.argv[2])))


def show(step, value):
    print(json.dumps([step, value]))


def run(expr, **fields):
    return api.evaluate(program=Program(expr=expr, **fields))


stored = api.put_array("x", Path("x.npy").read_bytes())
show("upload", [stored.dtype, stored.shape])
show("table", api.put_array("table", b"a,b\n1,2\n").columns)
show("array", run("x + v", inputs={"v": [1, 2, 3]}).data)
show("scalar", run("sum(x)").data)
show("dict", run("{'most': x.max()}").results["most"]["data"])
show("tuple", run("x.min(), x").results[0]["data"])
show("dry run", run("broadcast_to(1, (2**40,))", dry_run=True).shape)
drawn = run("rand()")
show("draw", [drawn.seed, drawn.data])
show("call", api.call("sum", call=Call(args=[{"ref": "x"}, 0])).data)
show("store", run("x.T", store="y").name)
Path("y.npy").write_bytes(api.download("y", format="npy"))
job = api.get_job(run("2 * 3", var_async=True).id, wait_ms=60000)
show("job", [job.state, job.result.data])
show("module", api.put_module("mine", body="n = 1\n").name)
show("list", [each.name for each in api.list_arrays().arrays])
try:
    run("1\nx + ones(7)")
except ApiException as failure:
    error = failure.data.error
    show("error", [failure.status, error.code, error.type, error.line])
