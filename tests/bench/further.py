"""Times programs of other kinds than the 25, in the same way. They have no targets."""

from generator import parse_options
from programs import measure_all
from workloads import SHAPES, Program

NORMED = "d = {0} - mean({0}, axis=1, keepdims=True); "
NORMED += "x[:{1}] * d / sqrt(mean(d * d, axis=1, keepdims=True) + 1e-5)"
PAIRED = "d = p[:, None, :] - p[None, :, :]; "

FURTHER = {
    "distances": PAIRED + "sqrt(sum(d * d, axis=2))",
    "kernel_density": PAIRED + "mean(exp(-sum(d * d, axis=2)), axis=1)",
    "nearest_centre": (
        "z = x.reshape(-1, 32); min(sum((z[:2**20, None] - z[-64:]) ** 2, axis=2), axis=1)"
    ),
    "pool_2x2": "max(m.reshape(8192, 2, 8192, 2), axis=(1, 3), keepdims=True)",
    "layer_norm_1024": "v = m.reshape(-1, 1024); " + NORMED.format("v", 1024),
    "layer_norm_16384": NORMED.format("m", 16384),
    "softmax_axis0": "w = exp(m - max(m, axis=0, keepdims=True)); w / sum(w, axis=0)",
    "asymmetry_of_rows": "sum(abs(m - m.T), axis=1)",
    "asymmetry": "sum(abs(m - m.T))",
}


def main() -> None:
    options = parse_options(__doc__, peers="cupy,compiled")
    measure_all(options, {name: Program("fused", text) for name, text in FURTHER.items()}, SHAPES)


if __name__ == "__main__":
    main()
