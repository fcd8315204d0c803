"""The manual's examples run, and its generated page is current."""

import re
import subprocess

import reference
from harness import ROOT


def examples(language):
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        yield from re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_reference_page_is_current(server):
    assert reference.PAGE.read_text() == reference.render(server), "run tests/e2e/reference.py"


def test_the_examples_run(server, tmp_path):
    server.request("PUT", "/v1/arrays/seed", "[[1, 2], [3, 5]]")
    (tmp_path / "digits.npy").write_bytes(server.get("/v1/arrays/seed/data?format=npy"))
    lines = [line for text in examples("sh") for line in text.splitlines()]
    commands = [line for line in lines if line.startswith("curl")]
    for command in commands:
        command = command.replace("7470", str(server.port)).replace("curl", "curl -f --noproxy '*'")
        subprocess.run(command, shell=True, check=True, cwd=tmp_path, capture_output=True)
    programs = [server.post(program) for program in examples("python")]
    assert len(commands) >= 5 and programs
