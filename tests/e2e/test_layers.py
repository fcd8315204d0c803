"""Includes point the way that docs/architecture.md says."""

import re

from harness import ROOT

# In the order of the page's table.
LAYERS = re.findall(r"^\| `src/(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
CUDA_HEADER = r"cuda\w*\.h|nvrtc\.h|cu(rand|blas|fft|solver)\w*\.h"

INCLUDES = [
    (str(path.relative_to(ROOT)), header)
    for folder in ("src", "server", "kernels")
    for path in (ROOT / folder).rglob("*.[ch]*")
    for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M)
]


def includes(source, header):
    return [each for each in INCLUDES if re.match(source, each[0]) and re.match(header, each[1])]


def test_the_page_lists_every_folder():
    assert sorted(LAYERS) == sorted(folder.name for folder in (ROOT / "src").iterdir())


def test_a_folder_of_src_includes_only_those_above_it():
    assert includes("src/graph/", "array/")
    for place, layer in enumerate(LAYERS):
        below = "|".join([*LAYERS[place + 1 :], "server", "tests", r"\.\."])
        assert not includes(f"src/{layer}/", f"(src/)?({below})/")


def test_kernels_include_nothing_of_the_host():
    assert not includes("kernels/", f"({'|'.join(LAYERS)}|server)/")


def test_only_the_cuda_backend_includes_cudas_headers():
    assert includes("src/backend/cuda/", CUDA_HEADER)
    assert not includes("(?!src/backend/cuda/)", CUDA_HEADER)


def test_neither_backend_and_neither_transport_includes_the_other():
    for one, other in [("backend/cpu/", "backend/cuda/"), ("server/http/", "server/grpc/")]:
        crossing = includes(f"(src/)?{one}", other) + includes(f"(src/)?{other}", one)
        # That header is how any host code, constant folding too, reaches the code of kernels/.
        assert not [each for each in crossing if each[1] != "backend/cpu/loops.h"]
