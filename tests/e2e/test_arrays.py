"""Uploads, downloads and the handle table."""

import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import ApiError, Client, npy_bytes, wait_until
from oracle import DTYPES, assert_same, edge_values, random_array
from rpc import pieces


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("form", ["npy", "raw", "json"])
def test_round_trips(server, form, dtype):
    values = edge_values(dtype)
    for x in (values, values[0], np.zeros((2, 0, 3), dtype), np.resize(values, (3, 1, 2))):
        server.upload("x", x)
        _, _, data = server.send("GET", f"/v1/arrays/x/data?format={form}")
        query = f"?format=raw&dtype={dtype}&shape={','.join(map(str, x.shape))}" * (form == "raw")
        server.request("PUT", f"/v1/arrays/y{query}", data)
        assert_same(server.download("y"), x)


@pytest.mark.parametrize("size", [7, 100003])
@pytest.mark.parametrize("form", ["npy", "raw", "json"])
def test_chunked_uploads(server, form, size):
    x = random_array(size * 4 + 300, "float64")
    data = {
        "npy": npy_bytes(x.astype(">f8")),
        "raw": x.tobytes(),
        "json": json.dumps(x.tolist()).encode(),
    }
    query = "?format=raw&dtype=f8" * (form == "raw")
    server.request("PUT", f"/v1/arrays/x{query}", pieces(data[form], size))
    assert_same(server.download("x"), x)
    assert server.get("/v1/arrays/x/data")["data"] == x.tolist()
    assert server.state()[1] == [x.nbytes]


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_npy_variants(server, version):
    x, file = random_array((3, 4, 5), "complex64"), io.BytesIO()
    np.lib.format.write_array(file, np.asfortranarray(x).astype(">c8"), version)
    server.request("PUT", "/v1/arrays/x", file.getvalue())
    assert_same(server.download("x"), x)


def test_dtype_and_shape_apply_to_every_format(server):
    x = np.arange(12.0).reshape(3, 4)
    for body in (npy_bytes(x), npy_bytes(np.asfortranarray(x)), json.dumps(x.tolist())):
        server.request("PUT", "/v1/arrays/x?dtype=int16&shape=-1,6", body)
        assert_same(server.download("x"), x.astype("int16").reshape(2, 6))
    server.request("PUT", "/v1/arrays/x?format=raw&dtype=bool", b"\x00\x02\xff")
    assert server.run("sum(x)") == 2


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("[true, false]", np.array([True, False])),
        ("[1, true, -0]", np.array([1, 1, 0])),
        ("\ufeff [[1,\r\n 2.5e0]]\n", np.array([[1, 2.5]])),
        ("[-1, 9223372036854775808]", np.array([-1.0, 2.0**63])),
        ('{"data": [1.0, 9007199254740993], "dtype": "i8"}', np.array([1, 2**53 + 1])),
        ('{"data": [1, 2], "dtype": "c8", "shape": [2]}', np.array([1, 2], "c8")),
        ("[-0, 18446744073709551615]", np.array([0, 2**64 - 1], "uint64")),
        ("[1, 18446744073709551616]", np.array([1, 2.0**64])),
        ("-5\n", np.array(-5)),
        ("NaN", np.array(np.nan)),
        ("[[], []]", np.zeros((2, 0))),
    ],
)
def test_json_forms(server, body, expected):
    assert_same(
        server.download(server.request("POST", "/v1/arrays", body.encode())["id"]), expected
    )


def test_json_may_be_utf16(server):
    server.request("PUT", "/v1/arrays/x", "[1, 2]".encode("utf-16"))
    assert_same(server.download("x"), [1, 2])


GOOD = npy_bytes(np.arange(6))


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    ("query", "body", "text"),
    [
        ("", b"", "empty"),
        ("", b"\x00\x01\x02", "format=raw"),
        ("", GOOD[:-1], "47"),
        ("", GOOD + b"0", "49"),
        ("", GOOD[:40], "header"),
        (
            "",
            GOOD.replace(b"(6,), }" + b" " * 30, b"(4294967296, 4294967296), }".ljust(37)),
            "too big",
        ),
        ("", GOOD.replace(b"(6,), ", b"(-6,),"), "negative"),
        ("", npy_bytes(np.array([None])), "pickled"),
        ("", npy_bytes(np.zeros(2, "i4,f4")), "structured"),
        ("", npy_bytes(np.array(["a"])), "<U1"),
        ("?shape=4,-1", GOOD, "reshape"),
        ("?shape=a", GOOD, "extents"),
        ("?dtype=float33", GOOD, "float32"),
        ("?dtyep=f4", GOOD, "'dtype'"),
        ("?format=raw", b"1234", "dtype"),
        ("?format=raw&dtype=f4", b"12345", "5 bytes"),
        ("?format=raw&dtype=f4&shape=2", b"1234", "(2,)"),
        ("", b"[1, 2", "too soon"),
        ("", b"[1 2]", "','"),
        ("", b"[1,]", "value"),
        ("", b"[1] 2", "after its end"),
        ("?dtype=int32", b"[1, null]", "null"),
        ("", b'["1.5"]', "number"),
        ("", b"[01]", "number"),
        ("", b"[[1], 2]", "ragged"),
        ("", b"[1, []]", "ragged"),
        ("", b"[[], [1]]", "ragged"),
        ("", b"[" * 1000, "32 axes"),
        ("", b'{"dtype": "f4"}', "data"),
        ("", b'{"data": [1, 2], "shape": [3]}', "reshape"),
        ("?dtype=uint8", b"[7, 300]", "300 is out of bounds"),
        ("?dtype=float32", b"[1e300]", "out of bounds"),
        ("?dtype=float16", b"[1, 70000]", "out of bounds"),
        ("?dtype=int64", b"[1, -9223372036854775809]", "out of bounds"),
        ("", b"[1, 1e999, 2]", "1e999 is out of bounds"),
        ("", b"[1, 2., 3]", "'2.' at byte 6"),
        ("", b"[1, -.5, 3]", "'-.5'"),
        ("", b"[1, 02, 3]", "'02'"),
        ("", b"[1, 2e, 3]", "'2e'"),
        ("", b"[1, 2,]", "value"),
        ("", b"[[1, 2], [3, 4, 5]]", "ragged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_upload_says_why_and_changes_nothing(server, query, body, text, chunked):
    server.upload("x", np.ones(2))
    before, client = server.state(), Client(server.port)
    with pytest.raises(ApiError) as refusal:
        client.request("PUT", f"/v1/arrays/x{query}", pieces(body, 50) if chunked else body)
    assert refusal.value.code == "invalid_argument" and text in refusal.value.message
    assert server.state() == before


def test_an_upload_that_cannot_fit_is_refused_before_its_data(server):
    header = io.BytesIO()
    description = {"descr": "<f8", "fortran_order": False, "shape": (2**40,)}
    np.lib.format.write_array_header_1_0(header, description)
    headers = {"Content-Length": header.tell() + 2**43}
    with pytest.raises(ApiError, match=f"^507.*{2**43} bytes"):
        Client(server.port).request("PUT", "/v1/arrays/x", header.getvalue() + bytes(999), headers)


def test_an_upload_cut_off_changes_nothing(server):
    server.upload("x", np.ones(2))
    before, data = server.state(), npy_bytes(np.zeros(10**6))
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        head = (
            f"PUT /v1/arrays/x HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(data)}\r\n\r\n"
        )
        connection.sendall(head.encode() + data[: len(data) // 2])
        wait_until(lambda: server.state()[1][0] > 10**6)
    wait_until(lambda: server.state() == before)


def test_ids_retire_and_versions_rise(server):
    first, second = server.upload("fresh", np.ones(2)), server.upload("fresh", np.zeros(3))
    assert second["version"] == first["version"] + 1 and not first["id"].isidentifier()
    assert server.get(f"/v1/arrays/{second['id']}") == second
    assert server.request("DELETE", "/v1/arrays/fresh") == {"deleted": second["id"]}
    for method, ref in (("GET", first["id"]), ("GET", "fresh/data"), ("DELETE", second["id"])):
        with pytest.raises(ApiError, match="^404"):
            server.request(method, f"/v1/arrays/{ref}")
    assert server.upload("fresh", np.ones(1))["version"] == second["version"] + 1


def test_the_list_has_pages(server):
    ids = [server.request("POST", "/v1/arrays", "[1]")["id"] for _ in range(5)]
    page = server.get("/v1/arrays?page_size=2")
    server.request("DELETE", f"/v1/arrays/{ids[1]}")
    rest = server.get(f"/v1/arrays?page_token={page['next_page_token']}")
    assert [array["id"] for array in page["arrays"] + rest["arrays"]] == ids
    assert rest["next_page_token"] is None
    with pytest.raises(ApiError, match="page token"):
        server.get("/v1/arrays?page_token=x")


def test_a_download_takes_an_index(server):
    x = np.arange(60).reshape(12, 5)
    server.upload("x", x)
    assert server.get("/v1/arrays/x/data?index=0:10,::2")["data"] == x[0:10, ::2].tolist()
    assert server.request("GET", "/v1/arrays/x/data?index=-1&format=raw") == x[-1].tobytes()
    for index in ("12", "0];x[0", ""):
        with pytest.raises(ApiError, match="^400"):
            server.get(f"/v1/arrays/x/data?index={index}")


def test_an_array_deleted_during_its_download_arrives_whole(server):
    server.post("arange(8 * 10**6)", store="x")
    reader = Client(server.port).connection
    reader.request("GET", "/v1/arrays/x/data?format=raw")
    response = reader.getresponse()
    server.request("DELETE", "/v1/arrays/x")
    server.post("zeros(8 * 10**6, int)", store="y")
    assert response.read() == np.arange(8 * 10**6).tobytes()
    wait_until(lambda: server.state()[1] == [64 * 10**6])


def test_programs_see_one_snapshot_while_others_write(server):
    def work(worker):
        client = Client(server.port)
        for step in range(60):
            if worker % 2:
                client.post(f"full(5000, {step}), full(5000, -{step})", store=["a", "b"])
            else:
                assert client.run("sum(abs(a + b))") == 0
        client.get("/healthz")

    server.post("zeros(5000, int), zeros(5000, int)", store=["a", "b"])
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(work, range(16)))
