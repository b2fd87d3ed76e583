#!/usr/bin/env python3
"""Draws how many times as long each peer takes as the library, from the tables of the performance page.

Usage: chart.py PAGE IMAGE   (needs matplotlib; IMAGE ends in .svg or .png)
"""

import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]

SECTIONS = ["From events to sequences", "Histories", "A wide table", "Embeddings and vocabularies"]


def read_ratios(page: str, section: str) -> dict[str, float]:
    """The ratios in the first table of a section."""
    text = page.split(f"## {section}\n")[1]
    table = next(block for block in text.split("\n\n") if block.startswith("|"))
    header, _, *rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    return {
        f"{row[0].replace('`', '')}: {tool}": float(cell.removesuffix("×"))
        for row in rows
        for tool, cell in zip(header, row)
        if cell.endswith("×")
    }


def draw(axes: Any, title: str, ratios: dict[str, float]) -> None:
    values = list(ratios.values())
    colours = ["#2a78b5" if value >= 1 else "#c8553d" for value in values]
    bars = axes.barh(list(ratios), [value - 1 for value in values], left=1, color=colours)
    axes.bar_label(bars, [f"{value:.1f}×" for value in values], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_ylim(len(values) - 0.4, -0.6)
    axes.set_title(title, loc="left", fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)


def main(page: Path, image: Path) -> None:
    panels = {section: read_ratios(page.read_text(), section) for section in SECTIONS}
    heights = [len(ratios) for ratios in panels.values()]
    size = (8, 0.22 * sum(heights) + 0.5 * len(panels) + 0.5)
    figure, grid = plt.subplots(
        len(panels), sharex=True, squeeze=False, figsize=size, height_ratios=heights, layout="constrained"
    )
    for axes, (title, ratios) in zip(grid.flat, panels.items()):
        draw(axes, title, ratios)
    everything = [1, *(value for ratios in panels.values() for value in ratios.values())]
    grid.flat[-1].set(xlim=(min(everything) / 2, max(everything) * 2), xlabel="its time over spark-ragged's")
    figure.savefig(image)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
