"""The jobs of docs/examples.md: at a small size against NumPy, and as written in a dry run."""

import re

import numpy as np
import pytest
import scipy
from harness import ROOT
from oracle import assert_same, numpy_run

PAGE = (ROOT / "docs/examples.md").read_text()
JOBS = dict(re.findall(r"## ([^\n]*).*?```python3\n(.*?)```", PAGE, re.DOTALL))
SMALLER = {"10**6": "500", "4096": "24", "16384": "50", "10**5": "4000", "10**4": "200"}
SMALLER |= {"256": "30", "2**24": "3000", "360": "12", "1024": "32"}


def run_small(server, title):
    """The job's input, the rest of its text, and its result."""
    small = re.sub("|".join(map(re.escape, SMALLER)), lambda size: SMALLER[size[0]], JOBS[title])
    first, rest = small.split("\n", 1)
    name, source = first.split(" = ")
    return {name: server.run(source)}, rest, server.run(f"random.seed(1)\n{small}")


def test_the_jobs_are_valid_at_their_full_size(server):
    """A dry run cannot count regions, or design a filter."""
    shapes = [server.post(program, dry_run=True)["shape"] for program in JOBS.values()]
    assert shapes == [[64, 32], [4096, 4096], [16384, 3], [2], None, None, [1024, 1024]]


@pytest.mark.parametrize("title", ["k-means", "The bootstrap"])
def test_what_the_page_says_fuses_takes_no_memory(server, device, title):
    """At this size, the differences would take 16 MB and the indices 32 MB."""
    small = JOBS[title].replace("10**6", "2000").replace("10**5", "400")
    workspace = 32 << 20 if device.startswith("cuda") and title == "k-means" else 0  # cuBLAS's
    assert server.post(small, stats=True)["stats"]["peak_bytes"] - workspace < 4e6


@pytest.mark.parametrize("title", ["k-means", "The heat equation", "N-body"])
def test_a_job_gives_numpys_result(server, title):
    inputs, program, result = run_small(server, title)
    assert_same(result, numpy_run(program, **inputs), 8, 1e-6)


@pytest.mark.parametrize("title", list(JOBS)[4:])
def test_a_job_gives_scipys_result(server, title):
    inputs, program, result = run_small(server, title)
    modules = {name: getattr(scipy, name) for name in ("ndimage", "signal", "fft")}
    scope = {**vars(np), **modules, **inputs}
    steps, last = program.rstrip().rsplit("\n", 1)
    exec(steps, scope)
    assert result.any()
    assert_same(result, eval(last, scope), 8, 2e-6)


def test_the_bootstrap_gives_the_normal_interval(server):
    inputs, _, result = run_small(server, "The bootstrap")
    sample = inputs["sample"]
    # In standard errors; such a percentile of 4000 values has one of 0.042 itself.
    scores = (result - sample.mean()) / (sample.std() / np.sqrt(sample.size))
    np.testing.assert_allclose(scores, [-1.96, 1.96], atol=0.17)
