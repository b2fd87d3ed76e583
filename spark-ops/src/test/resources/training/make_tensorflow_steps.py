#!/usr/bin/env python3
"""Trains a small embedding-bag model with TensorFlow, and writes each step's batch and result.

Usage: make_tensorflow_steps.py > tensorflow.jsonl   (needs tensorflow 2.19)
TrainingTest repeats the steps on Spark, with the same constants.
"""

import json

import numpy as np
import tensorflow as tf

HEIGHT, WIDTH, BAGS = 16, 4, 8
FILL_ID, FILL_WEIGHT = 0, 1.0
MAX_NORM, LEARNING_RATE, INITIAL_ACCUMULATOR, EPSILON = 4.0, 0.5, 0.1, 1e-7
STEPS = [("mean", True), ("sum", False), ("sqrt_n", True), ("mean", False), ("sum", True)]

rng = np.random.default_rng(3)
table = tf.Variable(rng.normal(size=(HEIGHT, WIDTH)).astype(np.float32))
accumulator = tf.Variable(tf.fill((HEIGHT, WIDTH), INITIAL_ACCUMULATOR))


def filled(lists: list[list[float]], dtype: tf.DType, default: float) -> tf.SparseTensor:
    sparse = tf.ragged.constant(lists, dtype=dtype).to_sparse()
    return tf.sparse.fill_empty_rows(sparse, default)[0]


def step(combiner: str, weighted: bool) -> dict[str, object]:
    lengths = rng.permutation([0, 0, *rng.integers(1, 6, BAGS - 2)])
    # The last two ids are never used, and must keep their vectors.
    ids = [rng.integers(0, HEIGHT - 2, length).tolist() for length in lengths]
    weights = [(rng.integers(1, 17, length) / 8).tolist() for length in lengths]
    targets = rng.normal(size=(BAGS, WIDTH)).astype(np.float32)
    before = table.numpy().tolist()

    with tf.GradientTape() as tape:
        pooled = tf.nn.embedding_lookup_sparse(
            table,
            filled(ids, tf.int64, FILL_ID),
            filled(weights, tf.float32, FILL_WEIGHT) if weighted else None,
            combiner=combiner.replace("_", ""),
        )
        loss = tf.nn.l2_loss(pooled - targets)
    gradient = tape.gradient(loss, table)

    # Neither clip_by_norm nor the raw Adagrad op adds up repeated indices.
    indices, positions = tf.unique(gradient.indices)
    values = tf.math.unsorted_segment_sum(gradient.values, positions, tf.size(indices))
    tf.raw_ops.ResourceSparseApplyAdagradV2(
        var=table.handle,
        accum=accumulator.handle,
        lr=LEARNING_RATE,
        epsilon=EPSILON,
        grad=tf.clip_by_norm(values, MAX_NORM),
        indices=indices,
    )
    return {
        "combiner": combiner,
        "weighted": weighted,
        "batch": [
            {"ids": bag, "weights": bag_weights, "target": target}
            for bag, bag_weights, target in zip(ids, weights, targets.tolist(), strict=True)
        ],
        "before": before,
        "loss": float(loss),
        "norm": float(tf.norm(values)),
        "after": table.numpy().tolist(),
    }


for arguments in STEPS:
    print(json.dumps(step(*arguments), separators=(",", ":")))
