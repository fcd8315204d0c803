"""Draws the times that programs.py saved, as SVG: chart.py FILE > docs/performance.svg"""

import json
import math
import sys
from pathlib import Path

PEERS = ("cupy", "pytorch", "compiled", "jax")
LEFT, WIDTH, TOP, ROW = 130, 560, 64, 20
LOWEST, HIGHEST = 0.25, 32

# What each mark is, its colour, and its ratio from a program's times.
MARKS = [
    ("CuPy", "#c8651b", lambda times: times["cupy"] / times["polling"]),
    (
        "the fastest of CuPy, PyTorch, torch.compile and JAX",
        "#1f62b4",
        lambda times: min(times[peer] for peer in PEERS) / times["polling"],
    ),
]


def place(ratio: float) -> float:
    share = math.log(min(ratio, HIGHEST) / LOWEST) / math.log(HIGHEST / LOWEST)
    return round(LEFT + WIDTH * share, 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}">{words}</text>'


def dot(x: float, y: float, mark: int) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{6 - 2 * mark}" fill="{MARKS[mark][1]}"/>'


def draw(table: dict[str, dict[str, float]]) -> list[str]:
    bottom = TOP + ROW * len(table)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {bottom + 24}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 14, "arrayd's speed over the network, as a multiple of these in process:"),
    ]
    for mark, (name, *_) in enumerate(MARKS):
        parts += [dot(LEFT + 6 + 80 * mark, 36, mark), text(LEFT + 18 + 80 * mark, 36, name)]
    for ratio in (0.25, 0.5, 1, 2, 4, 8, 16, 32):
        x, colour = place(ratio), "#555" if ratio == 1 else "#ddd"
        parts.append(f'<path d="M{x} {TOP - 12}V{bottom - 8}" stroke="{colour}"/>')
        parts.append(text(x, bottom + 4, f"{ratio}×", "middle"))
    for row, (name, times) in enumerate(table.items()):
        y = TOP + ROW * row
        parts.append(text(LEFT - 12, y, name, "end"))
        for mark, (*_, find_ratio) in enumerate(MARKS):
            parts.append(dot(place(ratio := find_ratio(times)), y, mark))
            if ratio > HIGHEST:
                parts.append(text(place(ratio) + 10, y, f"{ratio:.0f}×"))
    return [*parts, "</svg>"]


if __name__ == "__main__":
    print("\n".join(draw(json.loads(Path(sys.argv[1]).read_text()))))
