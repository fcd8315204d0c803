"""Writes docs/functions.md from the server's function table."""

from itertools import groupby

from harness import ROOT, Server

PAGE = ROOT / "docs/functions.md"
INTRODUCTION = """# Functions

Generated from the function table, which `GET /v1/ops` also gives. A name that begins with a dot
is a method or attribute of arrays.
"""


def render(server):
    lines = [INTRODUCTION]
    for family, ops in groupby(server.get("/v1/ops")["ops"], lambda op: op["family"]):
        lines += [f"## {family}\n", "| Function | Gives | Also as |", "| --- | --- | --- |"]
        for op in ops:
            name, *aliases = (n.replace("ndarray.", ".") for n in [op["name"], *op["aliases"]])
            others = ", ".join(f"`{alias}`" for alias in aliases)
            help_text = op["help"].replace("*", r"\*").replace("<", r"\<")
            lines.append(f"| `{name}({op['parameters']})` | {help_text} | {others} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    with Server("--device", "cpu") as running:
        PAGE.write_text(render(running))
