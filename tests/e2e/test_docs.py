"""The manual's examples run, and its generated page is current."""

import os
import re
import subprocess
import sys

import pytest
import reference
from harness import ROOT, require_program


def examples(language):
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        yield from re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def run(server, folder, command, text):
    text = text.replace("7470", server.ports["http"]).replace("7471", server.ports["grpc"])
    environment = {**os.environ, "no_proxy": "localhost,127.0.0.1", "PYTHONPATH": ROOT / "proto"}
    result = subprocess.run(
        command,
        input=text,
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=100,
    )
    assert result.returncode == 0, f"{text}\n{result.stdout}{result.stderr}"
    return result.stdout


def test_the_reference_page_is_current(server):
    if f"numpy=={reference.VERSION}." not in (ROOT / "tests/requirements.txt").read_text():
        pytest.skip("the page counts the functions of the NumPy in tests/requirements.txt")
    assert reference.PAGE.read_text() == reference.render(server), "run tests/e2e/reference.py"


def test_the_programs_run(server):
    server.request("PUT", "/v1/arrays/digits", "[[1, 2], [3, 5]]")
    assert [server.post(program, store=True) for program in examples("python")]


@pytest.mark.parametrize("program", ["curl", "grpcurl"])
def test_the_commands_run(server, tmp_path, program):
    require_program(program)
    server.request("PUT", "/v1/arrays/seed", "[[1, 2], [3, 5]]")
    (tmp_path / "digits.npy").write_bytes(server.get("/v1/arrays/seed/data?format=npy"))
    lines = [line for text in examples("sh") for line in text.splitlines()]
    commands = [line for line in lines if line.startswith(f"{program} ")]
    assert len(commands) >= 4
    for command in commands:
        run(server, tmp_path, ["sh"], re.sub("^curl", "curl --fail-with-body", command))


@pytest.mark.parametrize(
    ("language", "script"),
    [(name, text) for name in ("py", "js") for text in examples(name)],
    ids=lambda value: value if len(value) == 2 else "",
)
def test_a_script_prints_what_its_comments_say(server, tmp_path, language, script):
    if "protos_and_services" in script:
        pytest.importorskip("grpc_tools")
    node = language == "js" and [require_program("node"), "--input-type=module"]
    printed = run(server, tmp_path, node or [sys.executable], script)
    assert printed.splitlines() == re.findall(r" (?:#|//) (.*)", script)
