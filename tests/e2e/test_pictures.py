"""?format=png: heat maps and images pixel by pixel against NumPy, and charts by what they cover."""

import warnings

import numpy as np
import pytest
from harness import ApiError, Server
from pictures import Png

MISSING = 255
MARK = (37, 99, 205)
RNG = np.random.default_rng


def draw(client, array, **options):
    client.upload("a", np.asarray(array))
    return Png(client.fetch_file("a", format="png", **options))


def block_means(a, rows, columns):
    a = np.where(np.isfinite(a), a, np.nan).astype("f8")
    padding = [(0, -len(a) % rows), (0, -a.shape[1] % columns)] + [(0, 0)] * (a.ndim - 2)
    a = np.pad(a, padding, constant_values=np.nan)
    with warnings.catch_warnings(action="ignore"):  # of blocks without numbers
        blocks = a.reshape(len(a) // rows, rows, -1, columns, *a.shape[2:])
        return np.nanmean(blocks, axis=(1, 3))


def assert_levels(png, values, ends=None):
    low, high = ends or (np.nanmin(values), np.nanmax(values))
    np.testing.assert_allclose(png.range, (low, high), rtol=1e-12)
    np.testing.assert_array_equal(png.values == MISSING, np.isnan(values))
    error = png.values - np.clip((values - low) / (high - low), 0, 1) * 254
    assert np.nanmax(abs(error)) <= 0.5 + 1e-9


def marked(png):
    return (png.pixels == MARK).all(axis=2)


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
)
def test_a_heat_map_has_a_pixel_for_each_element(server, dtype):
    a = (RNG(0).integers(0, 100, (5, 7)) * (RNG(1).random((5, 7)) > 0.3)).astype(dtype)
    a = a * (3 + 4j) if a.dtype.kind == "c" else a
    png = draw(server, a)
    assert (png.plot, png.size) == ("heatmap", (7, 5))
    assert_levels(png, abs(a.astype("c16")))


def test_the_colours_grow_lighter_and_what_is_missing_is_transparent(client):
    png = draw(client, [[-1, np.nan, 0], [np.inf, 1, -np.inf]])
    assert png.values.tolist() == [[0, MISSING, 127], [MISSING, 254, MISSING]]
    assert png.palette[:, 3].tolist() == [255] * 255 + [0]
    assert (np.diff(png.palette[:255:4, :3] @ [0.2126, 0.7152, 0.0722]) > 0).all()


@pytest.mark.parametrize(
    ("shape", "block"),
    [
        ((2048, 600), (2, 2)),
        ((2050, 1027), (3, 3)),
        ((1025, 512), (2, 2)),
        ((40_001, 3), (40, 1)),
        ((1, 5000), (1, 5)),
    ],
)
def test_a_large_heat_map_shows_the_means_of_blocks(server, shape, block):
    a = RNG(0).standard_normal(shape, "f4")
    assert_levels(draw(server, a), block_means(a, *block))
    a[RNG(1).random(shape) < 0.2] = np.nan
    a[0, 0], a[-1, -1] = np.inf, 50
    assert_levels(draw(server, a), block_means(a, *block))


def test_a_size_and_a_range_can_be_chosen(client):
    a = RNG(0).standard_normal((40, 60))
    assert_levels(draw(client, a, width=15), block_means(a, 4, 4))
    assert_levels(draw(client, a, width=30, height=8), block_means(a, 5, 2))
    assert_levels(draw(client, a, height=120), a.repeat(3, 0).repeat(3, 1))
    assert_levels(draw(client, a, range="-0.5, 1e0"), a, (-0.5, 1))
    assert_levels(draw(client, a[::-1, :, None], index="::-1"), a)
    assert draw(client, a, width=37, height=41).size == (37, 41)


def test_the_largest_numbers_do_not_overflow(server):
    signs = np.array([[1, 1, -1, -1, 1, -1]] * 2)
    png = draw(server, signs * np.finfo("f8").max, width=3)
    assert png.values.tolist() == [[254, 0, 127]]


@pytest.mark.parametrize("value", [0, 0.1, np.float32(0.1), np.float32(3e38), 1e300, -5e-324])
def test_rounding_draws_no_pattern_on_a_constant(server, value):
    assert set(draw(server, np.full((20, 20), value), width=3).values.flat) == {127}


@pytest.mark.parametrize("channels", [3, 4])
def test_an_image_keeps_its_pixels(client, channels):
    a = RNG(0).integers(0, 256, (9, 1500, channels), "u1")
    for form in (a, a.astype("i8"), a / 255, (a / 255).astype("f4"), a.astype("u2") * 257):
        png = draw(client, form)
        assert png.plot == "image"
        np.testing.assert_array_equal(png.pixels, a)
    np.testing.assert_array_equal(draw(client, a * 1.0, range="0,255").pixels, a)
    assert draw(client, [[[-1, 2, np.nan]]]).pixels.tolist() == [[[0, 255, 0]]]


def test_a_large_image_is_reduced_without_bleeding(server):
    a = RNG(0).integers(0, 256, (5, 4099, 3), "u1")
    assert abs(draw(server, a).pixels - block_means(a, 2, 2)).max() <= 0.5 + 1e-9
    seen_and_unseen = np.array([[[200, 0, 0, 254], [0, 255, 0, 0]]], "u1")
    assert draw(server, seen_and_unseen, width=1).pixels.tolist() == [[[200, 0, 0, 127]]]


@pytest.mark.parametrize("size", [2, 17, 960, 100_003])
def test_a_line_follows_the_values(client, size):
    png = draw(client, np.linspace(3, 5, size))
    assert (png.plot, png.size, png.range) == ("line", (960, 480), (3, 5))
    ys, xs = np.nonzero(marked(png))
    assert np.ptp(xs) > 800 and np.ptp(ys) > 400 and len(set(xs)) > np.ptp(xs) - 2
    assert abs(ys - np.polyval(np.polyfit(xs, ys, 1), xs)).max() < 2
    assert ys[xs.argmin()] > ys[xs.argmax()]


def test_a_line_keeps_one_spike_and_breaks_at_a_gap(server):
    a = np.zeros(1_000_003, "f4")
    a[750_000], a[100_000:200_000], a[5] = 9, np.nan, np.inf
    png = draw(server, a, width=150)  # too small for axes
    assert png.range == (0, 9)
    drawn = (png.pixels != 255).any(axis=2)
    assert set(np.flatnonzero(drawn[1])) <= {111, 112, 113} and drawn[1].any()
    assert not drawn[:, 16:29].any() and drawn[-1, :14].all() and drawn[-1, 31:].all()


@pytest.mark.parametrize(
    ("array", "options", "bins", "ends"),
    [
        (RNG(0).standard_normal((30, 50, 7)), {}, 64, None),
        (RNG(0).random(5000, "f4"), {"bins": 5, "range": "0.5,2"}, 5, (0.5, 2)),
        (RNG(0).binomial(9, 0.4, 20_000), {}, 10, (-0.5, 9.5)),
        (RNG(0).integers(0, 256, 5000, "u1"), {}, 128, (-0.5, 255.5)),
        (np.array([1, np.nan, np.inf, 2, 2]), {"bins": 2}, 2, (1, 2)),
    ],
    ids=range(5),
)
def test_the_bars_are_numpys_histogram(client, array, options, bins, ends):
    counts, edges = np.histogram(array, bins, ends)
    png = draw(client, array, plot="hist", width=128, height=2000, **options)
    assert (png.plot, png.range) == ("hist", (edges[0], edges[-1]))
    heights = marked(png).sum(axis=0)[((np.arange(bins) + 0.5) * 128 / bins).astype(int)]
    assert abs(heights - counts / counts.max() * 2000).max() <= 1
    np.testing.assert_array_equal(heights > 0, counts > 0)


@pytest.mark.parametrize(
    "values",
    [[7], [np.nan] * 3, [-1.7e308, 1.7e308], [0, 5e-324], [1, 1 + 1e-15], [2**63 - 1], [1.79e308]],
    ids=str,
)
def test_any_values_make_a_chart(server, values):
    for options in ({}, {"plot": "hist"}, {"range": "0,1e-300"}, {"width": 1}, {"width": 161}):
        png = draw(server, values, **options)
        assert np.isfinite(png.range).all() and png.range[0] < png.range[1]
        if "range" not in options and "width" not in options:
            assert marked(png).any() != np.isnan(values[0])


def test_a_program_a_call_and_a_job_can_be_drawn(rest):
    program, wanted = "arange(6).reshape(2, 3)", np.arange(6).reshape(2, 3)
    status, headers, data = rest.send("POST", "/v1/eval", program, {"Accept": "image/png"})
    assert (status, headers["Content-Type"]) == (200, "image/png")
    assert_levels(Png(data), wanted)
    call = rest.request("POST", "/v1/ops/eye?format=png&range=0,2", {"args": [3]})
    assert_levels(Png(call), np.eye(3), (0, 2))
    job = rest.post(program, **{"async": True})["id"]
    assert Png(rest.job(job, format="png", plot="hist", wait_ms=60_000)).range == (-0.5, 5.5)
    rest.cancel(job)
    assert rest.send("POST", "/v1/eval?format=png", "randn(9)")[1]["Arrayd-Seed"]


def test_drawing_takes_no_copy_of_the_array(flags):
    with Server(*flags, "--memory-limit", "48MiB") as server:
        server.post("randn(3001, 3001, dtype='float32')", store="a")
        server.post("a.ravel()", store="b")
        for name, options in [("a", {"width": 300}), ("a", {"plot": "hist"}), ("b", {})]:
            assert Png(server.fetch_file(name, format="png", **options)).range[0] < 0


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((), {}, "not the shape ()"),
        ((2, 2, 2), {}, "set plot=hist"),
        ((0, 3), {"plot": "hist"}, "empty shape (0, 3)"),
        ((2, 2), {"plot": "line"}, "one axis as a line"),
        ((2,), {"plot": "pie"}, "use line, hist"),
        ((2,), {"width": -1}, "from 1 to 8192"),
        ((2,), {"height": 8193}, "from 1 to 8192"),
        ((2,), {"bins": 4}, "set plot=hist"),
        ((2,), {"plot": "hist", "format": "npy"}, "set format=png"),
        *[
            ((2,), {"range": text}, "two rising")
            for text in ["1", "2,1", "1,1", ",1", "0,1e999", "0,1,2"]
        ],
    ],
)
def test_what_cannot_be_drawn_is_explained(client, shape, options, message):
    client.upload("a", np.zeros(shape))
    with pytest.raises(ApiError) as refusal:
        client.fetch_file("a", **{"format": "png", **options})
    assert refusal.value.code == "invalid_argument" and message in str(refusal.value)


def test_png_holds_one_array_and_is_not_read(rest):
    with pytest.raises(ApiError, match="one returned array"):
        rest.request("POST", "/v1/eval?format=png", "ones(2), ones(2)")
    with pytest.raises(ApiError, match="only for replies"):
        rest.send_file("b", rest.request("POST", "/v1/eval?format=png", "eye(2)"), format="png")
