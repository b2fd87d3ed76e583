#!/usr/bin/env python3
"""Draws how many times as long each peer takes as the library, from the figures that benchmarks/run saved.

Usage: chart.py RESULTS_FOLDER IMAGE   (needs matplotlib; IMAGE ends in .svg or .png)
"""

import csv
import re
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]

TITLES = {"kernels": "Kernels, one thread", "queries": "Queries from Parquet", "jobs": "Parquet to Parquet"}
MAIN_WORKLOAD = re.compile(r"([a-z ]+)(, parquet|, job)?")
NO_PEERS = {"memory copy", "without the Vector API"}


def read_ratios(file: Path) -> dict[str, float]:
    with file.open(newline="") as lines:
        return {
            f"{match[1]}: {row['tool']}": float(row["its_ms"]) / float(row["our_ms"])
            for row in csv.DictReader(lines)
            if (match := MAIN_WORKLOAD.fullmatch(row["workload"])) and row["tool"] not in NO_PEERS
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


def main(folder: Path, image: Path) -> None:
    files = {title: folder / f"{level}.csv" for level, title in TITLES.items()}
    panels = {title: ratios for title, file in files.items() if file.exists() and (ratios := read_ratios(file))}
    if not panels:
        sys.exit(f"{folder} holds no figures of the main workloads; run benchmarks/run first.")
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
