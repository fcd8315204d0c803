"""Quotients and roots of float32 have NumPy's bits, though a GPU takes shortcuts to them."""

import numpy as np
import pytest


def test_packs_are_divided_and_rooted_with_correct_rounding(server):
    generator = np.random.default_rng(2)
    anything = generator.integers(0, 2**32, (2, 2**18), "uint32").view("float32")
    ordinary = np.ldexp(
        generator.uniform(1, 2, (2, 2**20)), generator.integers(-51, 51, (2, 2**20))
    )
    # Quotients next to a tie, and divisors of all ones, are where a last step goes wrong.
    ties = np.ldexp(generator.integers(2**24, 2**25, 2**20) | 1, -24)
    divisors = ordinary[1].astype("float32")
    divisors[::2] = np.nextafter(np.float32(2), np.float32(0))
    # Each of these is alone in its pack, so that no neighbour sends it the careful way.
    edges = np.float32([0, 1e-45, 1e-39, *2.0 ** np.r_[-126, -103:-98, -51:-48, 49:52, 127]])
    edges = np.r_[edges, np.nextafter(edges, 0), np.finfo("float32").max, np.inf, np.nan]
    alone = np.full((2, 4 * len(edges) ** 2, 4), 3.0)
    alone[..., 1] = np.reshape(np.meshgrid(*2 * [np.r_[edges, -edges]]), (2, -1))
    near_ties = [ties * divisors, divisors], [ties**2, ties], [ties * divisors, divisors**2]
    for x in (anything, ordinary, alone.reshape(2, -1), *near_ties):
        with np.errstate(all="ignore"):
            server.upload("x", x := np.asarray(x, "float32"))
            for program in ("x[0] / x[1]", "sqrt(x[0])", "x[0] / sqrt(x[1])"):
                wanted = eval(program, {"x": x, "sqrt": np.sqrt})
                server.post(program, store="result")
                np.testing.assert_array_equal(server.download("result"), wanted)


@pytest.mark.parametrize("numerator", [1, 1.75])
def test_a_number_is_divided_by_a_root_of_every_significand(server, numerator):
    x = (np.float32(1).view("uint32") + np.arange(2**24, dtype="uint32")).view("float32")
    alone = np.full((9, 4), 3, "float32")
    alone[:, 1] = 0, -0.0, 1e-45, 1e-39, 2.0**-101, 3e38, np.inf, np.nan, -1
    server.upload("x", x := np.r_[x, alone.ravel()])
    server.post(f"{numerator} / sqrt(x)", store="result")
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(server.download("result"), numerator / np.sqrt(x))


def test_quotients_closest_to_a_tie_are_rounded_correctly(server):
    divisors = np.random.default_rng(3).integers(2**23, 2**24, 2**16, "uint64") | 1
    inverses = np.uint64([pow(int(divisor), -1, 2**25) for divisor in divisors])
    # A tie has 25 bits. Its product with the divisor misses a float32 by only 1 or 3.
    ties = np.outer(np.uint64([1, 3, 2**25 - 1, 2**25 - 3]), inverses) % 2**25 | 2**24
    a = (ties * divisors).astype("float32").ravel()
    b = np.tile(divisors, 4).astype("float32")
    a[::3] = 1  # Some of a pack's numerators, which is no reason to only invert the others.
    server.upload("x", np.stack([a, b, b * b]))
    for program in ("x[0] / x[1]", "x[0] / sqrt(x[2])"):
        server.post(program, store="result")
        np.testing.assert_array_equal(server.download("result"), a / b)
