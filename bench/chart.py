"""Draws the kernels' speeds as an SVG chart."""

import math
from collections.abc import Sequence
from html import escape

from kernel_times import OPENCL_PEERS, Row, geometric_mean

COLORS = {"Heddle": "#d9480f", "Intel": "#1c7ed6", "PoCL": "#2f9e44", "OpenMP": "#868e96"}
WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 760, 140, 690, 92, 20
# The axis, in powers of two.
LEAST, MOST = -4, 5


def position(speedup: float) -> float:
    power = min(max(math.log2(speedup), LEAST), MOST)
    return round(LEFT + (RIGHT - LEFT) * (power - LEAST) / (MOST - LEAST), 1)


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}" {style}>{escape(words)}</text>'


def dot(x: float, y: float, peer: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{5 if peer == "Heddle" else 3.5}" fill="{COLORS[peer]}"/>'


def draw_row(y: int, label: str, speedups: dict[str, float], style: str = "") -> list[str]:
    one, heddle = position(1), position(speedups["Heddle"])
    return [
        text(LEFT - 12, y, label, "end", style),
        f'<path d="M{one} {y}H{heddle}" stroke="{COLORS["Heddle"]}" stroke-width="3"/>',
        *(dot(position(speedup), y, peer) for peer, speedup in reversed(speedups.items())),
        text(WIDTH - 16, y, f"{speedups['Heddle']:.1f}\N{MULTIPLICATION SIGN}", "end", style),
    ]


def draw(rows: Sequence[Row], machine: str) -> str | None:
    """Returns None if no kernel ran both on Heddle and on an OpenCL peer."""
    speedups = {
        row.kernel: {peer: s for peer in COLORS if (s := row.speedup(OPENCL_PEERS, peer))}
        for row in rows
        if row.speedup(OPENCL_PEERS)
    }
    if not speedups:
        return None
    columns = {peer: [row[peer] for row in speedups.values() if peer in row] for peer in COLORS}
    means = {peer: geometric_mean(column) for peer, column in columns.items() if column}
    bottom = TOP + ROW_HEIGHT * (len(speedups) + 1)
    bold = 'font-weight="bold"'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="12" fill="#212529">',
        f'<rect width="{WIDTH}" height="{bottom + 30}" fill="white"/>',
        text(16, 20, "Speed relative to the faster OpenCL runtime", style=f'{bold} font-size="15"'),
        text(16, 40, machine),
    ]
    for i, peer in enumerate(means):
        parts += [dot(LEFT + 90 * i, 64, peer), text(LEFT + 90 * i + 10, 64, peer)]
    for power in range(LEAST, MOST + 1):
        x, color = position(2**power), "#e9ecef" if power else "#495057"
        parts.append(f'<path d="M{x} {TOP - 12}V{bottom}" stroke="{color}"/>')
        parts.append(
            text(x, bottom + 12, f"1/{2**-power}" if power < 0 else str(2**power), "middle")
        )
    for i, kernel in enumerate(sorted(speedups, key=lambda name: -speedups[name]["Heddle"])):
        parts += draw_row(TOP + ROW_HEIGHT * i, kernel, speedups[kernel])
    parts += draw_row(bottom - ROW_HEIGHT + 4, "geometric mean", means, bold)
    return "\n".join([*parts, "</svg>\n"])
