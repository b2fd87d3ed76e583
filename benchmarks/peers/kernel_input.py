"""The arrays that KernelInput.java saves, and digests of results as Buffers.java computes them."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from worker import Task

WIDTH = 64


def digest(sizes: Any, values: Any) -> str:
    offsets = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    return hashlib.sha256(offsets.tobytes() + np.asarray(values).tobytes()).hexdigest()


class KernelInput:
    """The input in every layout that a peer prefers. Converting it is not timed."""

    def __init__(self, task: Task) -> None:
        folder = Path(task.input)
        self.offsets = np.fromfile(folder / "offsets", np.int32).astype(np.int64)
        self.items = np.fromfile(folder / "items", np.int64)
        self.length = np.fromfile(folder / "length", np.int32)
        self.counts = np.fromfile(folder / "counts", np.int32)
        self.slices = np.fromfile(folder / "slices", np.float32).reshape(-1, WIDTH)
        self.segment_ids = np.fromfile(folder / "segment_ids", np.int32)
        self.segment_count = int(np.fromfile(folder / "segment_count", np.int32)[0])
        self.sizes = np.diff(self.offsets)
        self.row_ids = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.mask = np.arange(self.sizes.max()) < self.sizes[:, None]
        self.padded = np.zeros(self.mask.shape, np.int64)
        self.padded[self.mask] = self.items

    def digest_reversed(self, values: Any) -> str:
        return digest(self.sizes, values)

    def digest_padded(self, padded: Any) -> str:
        return digest(self.sizes, np.asarray(padded)[self.mask])

    def digest_filled(self, values: Any) -> str:
        return digest(np.maximum(self.sizes, 1), values)

    def digest_tiled(self, values: Any) -> str:
        return digest(np.bincount(self.row_ids, self.counts, len(self.sizes)), values)

    def digest_sums(self, sums: Any) -> str:
        return digest([self.segment_count], sums)
