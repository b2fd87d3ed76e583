"""TensorFlow's kernels."""

import numpy as np
import tensorflow as tf  # type: ignore[import-untyped, unused-ignore]
from kernel_input import KernelInput, digest
from worker import THREADS, Spelling, Spellings, Task, serve


def reverse(task: Task) -> Spellings:
    data = KernelInput(task)
    padded, length = tf.constant(data.padded), tf.constant(data.length)
    return {
        "tf.reverse_sequence, padded": Spelling(
            lambda: tf.reverse_sequence(padded, length, seq_axis=1), data.digest_padded
        )
    }


def fill(task: Task) -> Spellings:
    data = KernelInput(task)
    arguments = {
        "value_rowids": tf.constant(data.row_ids),
        "values": tf.constant(data.items),
        "nrows": tf.constant(len(data.sizes), tf.int64),
        "default_value": tf.constant(0, tf.int64),
    }
    return {
        "tf.raw_ops.RaggedFillEmptyRows": Spelling(
            lambda: tf.raw_ops.RaggedFillEmptyRows(**arguments),
            lambda result: digest(np.bincount(result.output_value_rowids), result.output_values),
        )
    }


def tile(task: Task) -> Spellings:
    data = KernelInput(task)
    items, counts = tf.constant(data.items), tf.constant(data.counts)
    repeat = tf.function(lambda values, repeats: tf.repeat(values, repeats, axis=0))
    return {"tf.repeat, as a graph": Spelling(lambda: repeat(items, counts), data.digest_tiled)}


def segment_sum(task: Task) -> Spellings:
    data = KernelInput(task)
    slices, ids, count = tf.constant(data.slices), tf.constant(data.segment_ids), tf.constant(data.segment_count)
    return {
        "tf.math.unsorted_segment_sum": Spelling(
            lambda: tf.math.unsorted_segment_sum(slices, ids, count), data.digest_sums
        )
    }


if __name__ == "__main__":
    tf.config.threading.set_intra_op_parallelism_threads(THREADS)
    tf.config.threading.set_inter_op_parallelism_threads(THREADS)
    serve(tf.__version__, {"reverse": reverse, "fill": fill, "tile": tile, "segment sum": segment_sum})
