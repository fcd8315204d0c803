"""What REST and gRPC both offer gives the same answers over either.

With --transport grpc, the programs of all other tests run over gRPC too.
"""

import io

import numpy as np
import pytest
from harness import ApiError, npy_bytes
from oracle import DTYPES, assert_same, edge_values, random_array
from rpc import as_dict, pieces


def test_one_call(client):
    client.call("ones", [2, 3], dtype="i2", fields={"store": "x"})
    assert client.call("sum", {"ref": "x"}, axis=0)["data"] == [2, 2, 2]
    assert client.call("np.mean", {"ref": "x"}, axis=[0, 1], dtype=None)["data"] == 1
    assert client.call("add", {"ref": "x"}, 1)["dtype"] == "int16"
    assert client.call("array", [{"ref": "x"}, {"ref": "x"}])["shape"] == [2, 2, 3]
    assert client.call("array", [[1, 2.5], [True, 4]])["data"] == [[1, 2.5], [1, 4]]
    assert client.call("array", [[], []])["shape"] == [2, 0]
    assert client.call("array", 2**64 - 1)["data"] == 2**64 - 1
    assert client.call("sum", list(range(50000)))["data"] == 49999 * 25000
    drawn = client.post("randn(2, seed=(1, 2))")
    assert client.call("random.randn", 2, seed=[1, 2]) == drawn
    for name, args, text in (("smu", [], "'sum'"), ("sum", [{"ref": "y"}], "no array 'y'")):
        with pytest.raises(ApiError, match=f"^404.*{text}"):
            client.call(name, *args)


@pytest.mark.parametrize(
    ("program", "fields"),
    [
        ("x = 1\ny = ones(3) + ones(4)", {}),
        ("sum(ones(3), axis=1)", {}),
        ("1 +", {}),
        ("'é' + mena", {}),
        ("", {}),
        ("zeros(2**50)", {"store": "x"}),
        ("1", {"store": "pi"}),
        ("1, 2", {"store": "x"}),
        ("{'a': 1}", {"store": {"b": "x"}}),
        ("1", {"device": "tpu"}),
        ("sum(rand(10**15))", {"timeout_ms": 20}),
    ],
    ids=str,
)
def test_errors_are_the_same(server, rest, program, fields):
    errors = []
    for client in (rest, server.rpc):
        with pytest.raises(ApiError) as refusal:
            client.post(program, **fields)
        errors.append((refusal.value.status, refusal.value.error))
    assert errors[0] == errors[1]


@pytest.mark.parametrize(
    ("program", "fields"),
    [
        ("{'a': arange(6).reshape(2, 3) / 7, 'b': (1 + 2j, nan)[0]}", {}),
        ("zeros((2, 0)), True, randn(2)", {"seed": 2**64 - 1}),
        ("arange(3, dtype='f2')", {"encoding": "base64"}),
        ("zeros(int(sum(ones(9) * rand(9))))", {"dry_run": True}),
    ],
    ids=str,
)
def test_results_are_the_same(server, rest, program, fields):
    assert server.rpc.post(program, **fields) == rest.post(program, **fields)


def test_both_share_one_handle_table(server, rest):
    x = random_array((3, 5), "float32")
    first = rest.upload("x", x)
    assert server.rpc.describe("x") == first
    second = server.rpc.post("x * 2", store="x")
    assert rest.describe(second["id"]) == second and second["version"] == first["version"] + 1
    assert_same(rest.download("x"), x * 2)
    assert server.rpc.delete("x") == {"deleted": second["id"]}
    assert rest.list()["arrays"] == []


def test_both_say_the_same_of_the_server(server, rest):
    def plain(message):
        fields = as_dict(message)
        lists = {name: list(fields[name]) for name in ("aliases", "devices") if name in fields}
        return {name: None if value == "" else value for name, value in fields.items()} | lists

    info = server.rpc.invoke("GetInfo")
    assert plain(info) | {"limits": plain(info.limits)} == rest.get("/v1/info")
    assert [plain(each) for each in server.rpc.invoke("ListDevices").devices] == rest.devices()
    ops = [as_dict(op) | {"aliases": list(op.aliases)} for op in server.rpc.invoke("ListOps").ops]
    assert ops == rest.get("/v1/ops")["ops"]


def test_the_list_has_pages(client):
    ids = [client.send_file("", b"[1]")["id"] for _ in range(5)]
    found, token = [], ""
    while token is not None:
        page = client.list(page_size=2, page_token=token)
        found.append([array["id"] for array in page["arrays"]])
        token = page["next_page_token"]
    assert found == [ids[:2], ids[2:4], ids[4:]]
    for options in ({"page_size": -1}, {"page_token": "x"}):
        with pytest.raises(ApiError, match="^400"):
            client.list(**options)


@pytest.mark.parametrize("dtype", DTYPES)
def test_arrays_go_up_and_down(client, dtype):
    values = edge_values(dtype)
    for x in (values, values[1], np.zeros((2, 0, 3), dtype), np.resize(values, (3, 1, 2))):
        client.upload("x", x)
        assert_same(client.download("x"), x)


@pytest.mark.parametrize("size", [2**20 - 1, 2**20, 2**20 + 1, 3 * 2**20, 5 * 2**20 + 17])
def test_transfers_of_many_pieces(client, size):
    data = np.random.default_rng(size).bytes(size)
    for options in ({}, {"shape": [size]}):
        client.send_file("x", pieces(data, 300007), format="raw", dtype="u1", **options)
        assert client.fetch_file("x") == data


@pytest.mark.parametrize("form", ["npy", "npz", "safetensors", "csv", "tsv"])
def test_files_go_up_and_down(client, form):
    x = random_array((40, 3), "float64")
    client.upload("x", x)
    client.send_file("y", pieces(client.fetch_file("x", format=form, index="::2"), 7))
    assert_same(client.download("y"), x[::2])


def test_options_reach_the_readers(client):
    text = b"# note\nday|a|b|c\nMon|1,5|2|3\nTue|4|5|\n"
    reply = client.send_file(
        "x",
        text,
        delimiter="|",
        decimal=",",
        header="true",
        comment="hash",
        format="csv",
        dtype="f4",
    )
    assert (reply["columns"], reply["skipped_columns"]) == (["a", "b", "c"], ["day"])
    assert reply["nan_count"] == 1 and client.describe("x")["columns"] == ["a", "b", "c"]
    assert_same(client.download("x"), np.array([[1.5, 2, 3], [4, 5, np.nan]], "f4"))
    assert client.send_file("x", b"a,b\n1,2\n3,4\n", columns="b")["shape"] == [2]
    archive = io.BytesIO()
    np.savez_compressed(archive, one=np.ones(2), two=np.arange(6))
    assert client.send_file("x", archive.getvalue(), key="two", shape=[-1, 2])["shape"] == [3, 2]


@pytest.mark.parametrize(
    ("data", "options", "text"),
    [
        (npy_bytes(np.arange(6))[:-1], {}, "47"),
        (b"12345", {"format": "raw", "dtype": "f4"}, "5 bytes"),
        (bytes(9 << 20), {"format": "raw", "dtype": "u1", "shape": [5]}, "(5,)"),
        (b"[1]", {"format": "xml"}, "xml"),
        (b"[1]", {"dtype": "float33"}, "float32"),
        (b"", {}, "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_upload_changes_nothing(server, client, data, options, text):
    client.upload("x", np.ones(2))
    before = server.state()
    with pytest.raises(ApiError) as refusal:
        client.send_file("x", data, **options)
    assert refusal.value.code == "invalid_argument" and text in refusal.value.message
    assert server.state() == before
