"""Caffe2's operators. It has none that fills empty rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]
from caffe2.proto.caffe2_pb2 import NetDef  # type: ignore[import-not-found, unused-ignore]
from caffe2.python import core, workspace  # type: ignore[import-not-found, unused-ignore]
from kernel_input import KernelInput
from worker import Spelling, Spellings, Task, serve


def operator(name: str, inputs: list[Any], digest: Callable[[Any], str], **arguments: int) -> Spellings:
    """A net of one operator. It keeps its output blob between runs, and fetching that is not timed."""
    workspace.ResetWorkspace()
    blobs = [f"input{index}" for index in range(len(inputs))]
    for blob, array in zip(blobs, inputs):
        workspace.FeedBlob(blob, np.ascontiguousarray(array))
    # core.Net does not import with NumPy 1.24 or later.
    workspace.CreateNet(NetDef(name=name, op=[core.CreateOperator(name, blobs, ["output"], **arguments)]))
    return {name: Spelling(lambda: workspace.RunNet(name), lambda _: digest(workspace.FetchBlob("output")))}


def reverse(task: Task) -> Spellings:
    data = KernelInput(task)
    time_major = data.padded.T[:, :, None]
    return operator("ReversePackedSegs", [time_major, data.length], lambda out: data.digest_padded(out[:, :, 0].T))


def tile(task: Task) -> Spellings:
    data = KernelInput(task)
    return operator("LengthsTile", [data.items, data.counts], data.digest_tiled)


def segment_sum(task: Task) -> Spellings:
    data = KernelInput(task)
    inputs = [data.slices, data.segment_ids]
    return operator("UnsortedSegmentSum", inputs, data.digest_sums, num_segments=data.segment_count)


if __name__ == "__main__":
    serve(f"of PyTorch {torch.__version__}", {"reverse": reverse, "tile": tile, "segment sum": segment_sum})
