"""gzip and zstd around each format, by first bytes and as a Content-Encoding."""

import gzip
import io
import json
import struct
import subprocess

import numpy as np
import pytest
from harness import ApiError, Client, require_program
from oracle import assert_same

X = np.arange(40_000).reshape(-1, 2) / 4
CSV = b"a,b\n1.5,2\n3.25,4\n"


def zstd(data):
    require_program("zstd")
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def zstd_zeros(mebibytes, window_bits=17):
    """A frame of blocks that each repeat a zero 2**17 times."""
    block, last = (struct.pack("<I", 2**17 << 3 | 2 | is_last) for is_last in (0, 1))
    return (
        b"\x28\xb5\x2f\xfd\0" + bytes([window_bits - 10 << 3]) + block * (8 * mebibytes - 1) + last
    )


def saved(save):
    file = io.BytesIO()
    save(file, X)
    return file.getvalue()


def safetensors(dtype, x, length=0):
    tensor = {"dtype": dtype, "shape": x.shape, "data_offsets": [0, x.nbytes]}
    header = json.dumps({"x": tensor}).encode().ljust(length)
    return struct.pack("<Q", len(header)) + header + x.tobytes()


def put(rest, body, encoding, query=""):
    return rest.request("PUT", f"/v1/arrays/t?{query}", body, {"Content-Encoding": encoding})


PACKERS = {"gzip": lambda data: gzip.compress(data, 1), "zstd": zstd}


@pytest.mark.parametrize("name", PACKERS)
def test_each_format_is_read_inside(client, name):
    pack, text = PACKERS[name], "".join(f"{a},{b}\n" for a, b in X.tolist())
    for form, data in [
        ("npy", saved(np.save)),
        ("npz", saved(np.savez_compressed)),
        ("safetensors", safetensors("F64", X)),
        ("json", json.dumps(X.tolist()).encode()),
        ("csv", text.encode("utf-16")),
    ]:
        joined = pack(data[: 2**17]) + pack(b"") + pack(data[2**17 :])
        pieces = (joined[start : start + 9973] for start in range(0, len(joined), 9973))
        for body, options in ((pack(data), {}), (pieces, {"format": form})):
            client.send_file("t", body, **options)
            assert_same(client.download("t"), X)
    assert client.send_file("t", pack(CSV), columns="b")["columns"] == ["b"]


@pytest.mark.parametrize("name", PACKERS)
def test_a_content_encoding_serves_any_upload(rest, name):
    pack, header = PACKERS[name], {"Content-Encoding": name}
    put(rest, pack(X.tobytes()), name.upper(), "format=raw&dtype=f8&shape=-1,2")
    assert_same(rest.download("t"), X)
    put(rest, pack(gzip.compress(CSV)), name)
    rest.request("POST", "/v1/arrays/t/append", pack(b"[[5, 6]]"), header)
    rest.request("PATCH", "/v1/arrays/t/data?index=0", pack(b"[7, 8]"), header)
    assert_same(rest.download("t"), [[7, 8], [3.25, 4], [5, 6]])
    with pytest.raises(ApiError, match="^400.*only the upload"):
        rest.request("POST", "/v1/eval", pack(b"1"), header)


def test_other_data_is_not_taken_for_a_compressed_file(client):
    packed = gzip.compress(CSV)
    client.send_file("t", packed, format="raw", dtype="uint8")
    assert client.download("t").tobytes() == packed
    assert client.send_file("t", safetensors("U8", np.ones(1, "u1"), 0x088B1F))["shape"] == [1]


@pytest.mark.parametrize("name", PACKERS)
def test_damage_is_refused(client, name):
    packed = PACKERS[name](CSV)
    for body in (packed[:-1], packed[:9], packed + b"more text", packed[:-2] + b"??"):
        with pytest.raises(ApiError, match=f"^400.*the {name} data is damaged"):
            client.send_file("t", body)
    with pytest.raises(ApiError, match="^400.*one gzip or zstd file"):
        client.send_file("t", gzip.compress(packed))
    assert client.list()["arrays"] == []


def test_an_unknown_encoding_is_refused(rest):
    for encoding in ("br", "gzip, zstd"):
        with pytest.raises(ApiError, match="^400.*may have gzip or zstd"):
            put(rest, gzip.compress(CSV), encoding)


def test_inflation_has_limits(server):
    def member(flags, method, size):
        return struct.pack("<4s3H4I2H", b"PK\3\4", 20, flags, method, 0, 0, size, size, 0, 0)

    # A zip member that is passed over takes no memory, however long it is.
    bomb = zstd(member(0, 0, 2**31)) + zstd_zeros(1100)
    with pytest.raises(ApiError, match="^413.*expands beyond the limit of 1 GiB"):
        Client(server.port).send_file("t", bomb)
    # What an outer layer gives earns the inner one nothing.
    skipped = struct.pack("<II", 0x184D2A50, 2**22) + bytes(2**22)
    with pytest.raises(ApiError, match="^413.*expands beyond"):
        put(Client(server.port), gzip.compress(skipped + bomb), "gzip")
    with pytest.raises(ApiError, match="^413.*expands beyond"):
        Client(server.port).send_file("t", b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", 2**40))
    with pytest.raises(ApiError, match="^413.*--long=27"):
        Client(server.port).send_file("t", zstd_zeros(1, window_bits=28))
