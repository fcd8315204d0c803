"""Random streams. Their values are part of the API, so the golden ones here never change."""

import numpy as np
import pytest
from harness import ApiError
from scipy import stats


def philox(key, counters):
    """Philox4x32-10 of an (n, 4) array, written from its paper."""
    a, b, c, d = np.asarray(counters, "uint64").T
    low, high, mask = key & 0xFFFFFFFF, key >> 32, 0xFFFFFFFF
    for _ in range(10):
        p, q = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = (q >> 32) ^ b ^ low, q & mask, (p >> 32) ^ d ^ high, p & mask
        low, high = (low + 0x9E3779B9) & mask, (high + 0xBB67AE85) & mask
    return np.stack([a, b, c, d], 1)


def words(key, count, first=0):
    block = np.arange(first // 4, (first + count) // 4, dtype="uint64")
    return philox(
        key, np.stack([block >> 16 & 0xFFFFFFFF, block >> 48, block & 0xFFFF, 0 * block], 1)
    ).ravel()


def derive(key, child, family):
    a, b, _, _ = philox(key, [[child & 0xFFFFFFFF, child >> 32, 0, family]])[0]
    return int(b) << 32 | int(a)


def units(key, count):
    pairs = words(key, 2 * count)
    return ((pairs[1::2] << 32 | pairs[::2]) >> 11) / 2**53


def box_muller(levels, turns):
    radius = np.sqrt(-2 * np.log(levels.astype(float)))
    return np.stack([radius * np.sin(np.pi * turns), radius * np.cos(np.pi * turns)], 1).ravel()


@pytest.mark.parametrize("seed", [0, 42, 2**64 - 1])
def test_uniforms_are_the_documented_bits(server, seed):
    count = 300000
    assert np.array_equal(server.run(f"rand({count}, seed={seed})"), units(seed, count))
    for dtype, bits in (("float32", 24), ("float16", 11)):
        expected = (words(seed, count) >> (32 - bits)) / 2**bits
        assert np.array_equal(server.run(f"rand({count}, seed={seed}, dtype={dtype})"), expected)
    far = server.run(f"rand(2**52, seed={seed}, dtype='f4')[2**51:2**51 + 8]")
    assert np.array_equal(far, (words(seed, 8, 2**51) >> 8) / 2**24)


def test_normals_are_within_the_stated_error(server):
    count = 2**22
    bits, unit = words(5, count).astype("uint32"), units(5, count)
    levels = bits[::2].astype("f4") * np.float32(2**-32) + np.float32(2**-33)
    single = box_muller(levels, bits[1::2].view("int32").astype("f4").astype(float) / 2**31)
    double = box_muller(1 - unit[::2], 2 * unit[1::2] - 1)
    assert abs(server.run(f"randn({count}, seed=5, dtype='f4')") - single).max() < 5e-6
    assert abs(server.run(f"randn({count}, seed=5)") - double).max() < 1e-14


def test_golden_values(server):
    assert server.run("rand(2, seed=42)").tolist() == [0.4685865183391049, 0.34086154938517876]
    np.testing.assert_allclose(
        server.run("randn(2, seed=(42, 1))"), [-0.40376233370624015, 1.1813008094867317], atol=1e-14
    )
    assert server.run("rand(), rand()", {"seed": 42}) == (0.8628773182444058, 0.3952380252381915)


def test_streams_derive_as_documented(server):
    assert np.array_equal(server.run("rand(4, seed=(7, 3))"), units(derive(7, 3, 1), 4))
    for program, seed in (
        ("rand(4), rand(4)", 7),
        ("random.seed(7); rand(4), random.random(4)", 1),
    ):
        for draw, values in enumerate(server.run(program, {"seed": seed})):
            assert np.array_equal(values, units(derive(7, draw, 2), 4))


def test_the_server_picks_a_seed_and_says_it(server):
    first, second = server.post("randn(3)"), server.post("randn(3)")
    assert first["data"] != second["data"] and 0 <= first["seed"] < 2**53
    assert server.post("randn(3)", seed=first["seed"])["data"] == first["data"]
    assert "seed" not in server.post("randn(3, seed=1)")
    _, headers, _ = server.send("POST", "/v1/eval?format=npy&seed=9", "randn(3)")
    assert headers["Arrayd-Seed"] == "9"


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", ["rand", "randn"])
def test_values_do_not_depend_on_fusion_or_layout(server, name, dtype):
    draw = f"{name}(37, 52, seed=3, dtype='{dtype}')"
    whole = server.run(draw)
    for view in (".T", "[::-1, 1::3]", "[5]", ".ravel()[3:]", ".max(axis=0)", ".max(axis=1)"):
        assert np.array_equal(server.run(draw + view), eval("whole" + view, {"whole": whole}))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_distributions(server, dtype):
    normal = server.run(f"random.standard_normal(10**6, {dtype}, seed=1)")
    assert stats.kstest(normal, "norm").pvalue > 1e-3
    assert stats.kstest(server.run(f"rand(10**6, seed=1, dtype={dtype})"), "uniform").pvalue > 1e-3
    assert abs(np.corrcoef(normal[1:], normal[:-1])[0, 1]) < 4e-3


def test_xorwow_gives_cupys_published_numbers(server):
    expected = [-0.26978420501662487, -1.059298427380585, -0.6975487729979925, -0.7231705091674898]
    for program in (
        "randn(4, seed=42, generator='xorwow')",
        "random.seed(42); randn(4, generator='xorwow')",
    ):
        np.testing.assert_allclose(server.run(program), expected, 0, 1e-15)
    np.testing.assert_allclose(
        server.run("randn(3, generator='xorwow')", {"seed": 42}), expected[:3], 0, 1e-15
    )


def test_xorwow_continues_as_cupy_does(server, gpu):
    cupy = pytest.importorskip("cupy")
    calls = [
        "randn(5, 7{})",
        "rand(100001{})",
        "randn(9999, dtype='float32'{})",
        "rand(3, dtype='float32'{})",
    ]
    ours = server.run(
        ", ".join(call.format(", generator='xorwow'") for call in calls), {"seed": 11}
    )
    cupy.random.seed(11)
    for call, values in zip(calls, ours, strict=True):
        assert np.array_equal(values, eval(call.format(""), dict(vars(cupy.random))).get()), call


@pytest.mark.parametrize(
    "arguments",
    [
        "-1",
        "2.5",
        "2, seed=-1",
        "2, seed=2**64",
        "2, seed=1.5",
        "2, seed=()",
        "2, dtype=int",
        "2, generator='mt'",
    ],
)
def test_wrong_arguments(server, arguments):
    with pytest.raises(ApiError, match="400.*randn: "):
        server.run(f"randn({arguments})")
