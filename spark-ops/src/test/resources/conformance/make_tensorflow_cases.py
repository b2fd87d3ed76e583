#!/usr/bin/env python3
"""Writes conformance cases whose expected results are computed by TensorFlow.

Usage: make_tensorflow_cases.py SEED ROWS_PER_CASE > tensorflow.jsonl   (needs tensorflow 2.19)
Floats are multiples of 1/8, so float32 holds them and their short sums exactly.
"""

import json
import sys

import numpy as np
import tensorflow as tf

rng = np.random.default_rng(int(sys.argv[1]))
ROWS = int(sys.argv[2])
DTYPES = {"int": np.int32, "bigint": np.int64, "float": np.float32, "double": np.float64}
WORDS = ["", "a", "the", "naïve", "日本語", "😀", "x" * 40, "two words", "0", "-17"]
SORTED = {
    "sum": tf.math.segment_sum,
    "mean": tf.math.segment_mean,
    "min": tf.math.segment_min,
    "max": tf.math.segment_max,
    "prod": tf.math.segment_prod,
}
UNSORTED = {
    "sum": tf.math.unsorted_segment_sum,
    "mean": tf.math.unsorted_segment_mean,
    "sqrt_n": tf.math.unsorted_segment_sqrt_n,
    "min": tf.math.unsorted_segment_min,
    "max": tf.math.unsorted_segment_max,
    "prod": tf.math.unsorted_segment_prod,
}


def between(low, high):
    return int(rng.integers(low, high + 1))


def array_of(element, rank):
    return "array<" * rank + element + ">" * rank


def tensor(element, shape):
    if element == "string":
        return np.array(WORDS, dtype=object)[rng.integers(0, len(WORDS), shape)]
    whole = rng.integers(-20, 21, shape)
    return np.asarray(whole / 8 if element in ("float", "double") else whole).astype(DTYPES[element])


def constant(element, values):
    return tf.constant(values, dtype=tf.string if element == "string" else DTYPES[element])


def plain(value):
    if isinstance(value, tf.RaggedTensor):
        return plain(value.to_list())
    if isinstance(value, tf.Tensor):
        return plain(value.numpy())
    if isinstance(value, (np.ndarray, np.generic)):
        return plain(value.tolist())
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value.decode() if isinstance(value, bytes) else value


def case(name, oracle, schema, call, draw):
    """Prints one case; draw() gives one row's arguments and TensorFlow's result for them."""
    drawn = [plain(draw()) for _ in range(ROWS)]
    record = {
        "name": name,
        "oracle": oracle,
        "schema": schema,
        "sql": f"SELECT {call} FROM t ORDER BY id",
        "rows": [arguments for arguments, _ in drawn],
        "expect": [[result] for _, result in drawn],
    }
    print(json.dumps(record, ensure_ascii=False, separators=(",", ":")))


def gradient(function, data):
    """Returns a random upstream gradient and what TensorFlow propagates back to data."""
    data = tf.constant(data)
    with tf.GradientTape() as tape:
        tape.watch(data)
        output = function(data)
    upstream = tensor("double", tuple(output.shape))
    return upstream, tf.convert_to_tensor(tape.gradient(output, data, tf.constant(upstream)))


def reverse_cases():
    for element in ("int", "float", "string"):
        for rank, seq_axis in ((1, 1), (2, 1), (2, 2)):

            def draw():
                values = tensor(element, [between(1, 9) for _ in range(rank)])
                length = between(0, values.shape[seq_axis - 1])
                result = tf.reverse_sequence(constant(element, values[None]), [length], seq_axis, 0)
                return [values, length], result[0]

            case(
                f"reverse_sequence/row/{element}/rank{rank}/axis{seq_axis}",
                "tf.reverse_sequence",
                f"a {array_of(element, rank)}, n int",
                f"reverse_sequence(a, n, {seq_axis})",
                draw,
            )
    for rank in (2, 3, 4):
        for seq_axis in range(rank):
            for batch_axis in (axis for axis in range(rank) if axis != seq_axis):

                def draw():
                    values = tensor("bigint", [between(1, 6 - rank + 1) for _ in range(rank)])
                    lengths = rng.integers(0, values.shape[seq_axis] + 1, values.shape[batch_axis])
                    return [values, lengths], tf.reverse_sequence(values, lengths, seq_axis, batch_axis)

                case(
                    f"reverse_sequence/tensor/rank{rank}/seq{seq_axis}/batch{batch_axis}",
                    "tf.reverse_sequence",
                    f"a {array_of('bigint', rank)}, n array<bigint>",
                    f"reverse_sequence(a, n, {seq_axis}, {batch_axis})",
                    draw,
                )


def fill(element, ordered):
    nrows = between(1, 7)
    rowids = rng.integers(0, nrows, between(0, 8))
    rowids = np.sort(rowids) if ordered else rowids
    values, default = tensor(element, len(rowids)), tensor(element, 1)[0]
    result = tf.raw_ops.RaggedFillEmptyRows(
        value_rowids=rowids, values=constant(element, values), nrows=nrows, default_value=constant(element, default)
    )
    return [rowids, values, nrows, default], result


def fill_cases():
    for element in ("bigint", "float", "string"):
        for ordered in (True, False):

            def draw():
                arguments, result = fill(element, ordered)
                return arguments, result._asdict()

            case(
                f"ragged_fill_empty_rows/{element}/{'sorted' if ordered else 'unsorted'}",
                "tf.raw_ops.RaggedFillEmptyRows",
                f"r array<bigint>, v array<{element}>, n bigint, d {element}",
                "ragged_fill_empty_rows(r, v, n, d)",
                draw,
            )

        def draw_nested():
            (rowids, values, nrows, default), result = fill(element, True)
            before = tf.RaggedTensor.from_value_rowids(constant(element, values), rowids, nrows)
            after = tf.RaggedTensor.from_value_rowids(result.output_values, result.output_value_rowids, nrows)
            return [before, default], after

        case(
            f"fill_empty_rows/nested/{element}",
            "tf.raw_ops.RaggedFillEmptyRows",
            f"a {array_of(element, 2)}, d {element}",
            "fill_empty_rows(a, d)",
            draw_nested,
        )

    def draw_grad():
        _, forward = fill("double", bool(between(0, 1)))
        grad = tensor("double", len(forward.output_values))
        result = tf.raw_ops.RaggedFillEmptyRowsGrad(reverse_index_map=forward.reverse_index_map, grad_values=grad)
        return [forward.reverse_index_map, grad], result._asdict()

    case(
        "ragged_fill_empty_rows_grad",
        "tf.raw_ops.RaggedFillEmptyRowsGrad",
        "m array<bigint>, g array<double>",
        "ragged_fill_empty_rows_grad(m, g)",
        draw_grad,
    )
    for rank in (2, 3):

        def draw_sparse():
            shape, indices, values = sparse(rank)
            order = rng.permutation(len(values)) if between(0, 1) else np.arange(len(values))
            result = tf.raw_ops.SparseFillEmptyRows(
                indices=indices[order], values=values[order], dense_shape=shape, default_value=np.float32(9)
            )
            return [indices[order], values[order], shape], result._asdict()

        case(
            f"sparse_fill_empty_rows/rank{rank}",
            "tf.raw_ops.SparseFillEmptyRows",
            "i array<array<bigint>>, v array<float>, s array<bigint>",
            "sparse_fill_empty_rows(i, v, s, 9)",
            draw_sparse,
        )


def sparse(rank):
    shape = np.array([between(1, 5) for _ in range(rank)])
    dense = tensor("float", shape) * (rng.random(shape) < 0.25)
    return shape, np.argwhere(dense), dense[dense != 0]


def runs(rank):
    """Returns run lengths with at least one entry in all, and the shape of the slices."""
    lengths = rng.integers(0, 4, between(1, 6))
    lengths[between(0, len(lengths) - 1)] += 1
    return lengths, [between(1, 3) for _ in range(rank - 1)]


def tile_cases():
    for rank in (1, 2, 3):
        for element in ("int", "double", "string"):

            def draw():
                lengths, shape = runs(rank)
                data = tensor(element, [len(lengths), *shape])
                return [data, lengths], tf.repeat(constant(element, data), lengths, axis=0)

            case(
                f"lengths_tile/{element}/rank{rank}",
                "tf.repeat",
                f"a {array_of(element, rank)}, n array<int>",
                "lengths_tile(a, n)",
                draw,
            )

        def draw_grad():
            lengths, shape = runs(rank)
            upstream, result = gradient(
                lambda x: tf.repeat(x, lengths, axis=0), tensor("double", [len(lengths), *shape])
            )
            return [upstream, lengths], result

        case(
            f"lengths_tile_grad/rank{rank}",
            "gradient of tf.repeat",
            f"g {array_of('double', rank)}, n array<int>",
            "lengths_tile_grad(g, n)",
            draw_grad,
        )


def segments(op, rank):
    """Returns ids, their count and data; min and max get no empty segment, where TensorFlow gives ±FLT_MAX."""
    count = between(1, 5)
    ids = rng.integers(-1 if op == "sum" else 0, count, between(1, 9))
    if op in ("min", "max"):
        ids = rng.permutation(np.concatenate([ids, np.arange(count)]))
    return ids, count, tensor("double", [len(ids), *[between(1, 3) for _ in range(rank - 1)]])


def segment_cases():
    for rank in (1, 2, 3):
        data_type = array_of("double", rank)
        for op, reduce in UNSORTED.items():

            def draw():
                ids, count, data = segments(op, rank)
                return [data, ids, count], reduce(data, ids, count)

            def draw_grad():
                ids, count, data = segments(op, rank)
                upstream, result = gradient(lambda x: reduce(x, ids, count), data)
                return [upstream, data, ids], result

            def draw_pooled():
                _, _, data = segments(op, rank)
                return [data], reduce(data, np.zeros(len(data), np.int64), 1)[0]

            def draw_pooled_grad():
                _, _, data = segments(op, rank)
                upstream, result = gradient(lambda x: reduce(x, np.zeros(len(data), np.int64), 1)[0], data)
                return [upstream, data], result

            oracle = f"tf.math.unsorted_segment_{op}"
            call = f"segment_{op}(a, s, n)" if rank == 2 else f"segment_reduce(a, s, '{op}', n)"
            case(f"segment_reduce/{op}/rank{rank}", oracle, f"a {data_type}, s array<int>, n int", call, draw)
            case(
                f"segment_reduce_grad/{op}/rank{rank}",
                f"gradient of {oracle}",
                f"g {data_type}, a {data_type}, s array<int>",
                f"segment_reduce_grad(g, a, s, '{op}')",
                draw_grad,
            )
            if rank < 3:
                case(
                    f"ragged_reduce/{op}/rank{rank}", oracle, f"a {data_type}", f"ragged_reduce(a, '{op}')", draw_pooled
                )
                case(
                    f"ragged_reduce_grad/{op}/rank{rank}",
                    f"gradient of {oracle}",
                    f"g {array_of('double', rank - 1)}, a {data_type}",
                    f"ragged_reduce_grad(g, a, '{op}')",
                    draw_pooled_grad,
                )
        for op, reduce in SORTED.items():

            def by_runs(element):
                lengths, shape = runs(rank)
                lengths[-1] = max(lengths[-1], 1)
                ids = np.repeat(np.arange(len(lengths)), lengths)
                return lengths, ids, tensor(element, [len(ids), *shape])

            def draw_runs():
                lengths, ids, data = by_runs("float")
                return [data, lengths], reduce(data, ids)

            def draw_runs_grad():
                lengths, ids, data = by_runs("double")
                upstream, result = gradient(lambda x: reduce(x, ids), data)
                return [upstream, data, lengths], result

            case(
                f"lengths_reduce/{op}/rank{rank}",
                f"tf.math.segment_{op}",
                f"a {array_of('float', rank)}, n array<bigint>",
                f"lengths_reduce(a, n, '{op}')",
                draw_runs,
            )
            if rank < 3:
                case(
                    f"lengths_reduce_grad/{op}/rank{rank}",
                    f"gradient of tf.math.segment_{op}",
                    f"g {data_type}, a {data_type}, n array<int>",
                    f"lengths_reduce_grad(g, a, n, '{op}')",
                    draw_runs_grad,
                )


def slices(rank, shape=None):
    shape = [between(1, 6), *[between(1, 3) for _ in range(rank - 1)]] if shape is None else shape
    indices = rng.integers(0, shape[0], between(1, 7))
    return indices, tensor("float", [len(indices), *shape[1:]]), shape


def dense(indices, values, shape):
    return tf.convert_to_tensor(tf.IndexedSlices(tf.constant(values), tf.constant(indices), tf.constant(shape)))


def slices_cases():
    for rank in (1, 2, 3):
        values_type = array_of("float", rank)
        parts = f"i array<bigint>, v {values_type}, s array<bigint>"

        def draw_dense():
            drawn = slices(rank)
            return drawn, dense(*drawn)

        def draw_coalesce():
            indices, values, shape = slices(rank)
            unique = np.unique(indices)
            summed = tf.gather(dense(indices, values, shape), unique)
            return [indices, values, shape], {"indices": unique, "values": summed, "dense_shape": shape}

        def draw_add():
            first = slices(rank)
            second = slices(rank, first[2])
            return [*first, *second[:2]], dense(*first) - 0.5 * dense(*second)

        def draw_scatter():
            indices, values, shape = slices(rank)
            params = tensor("float", shape)
            return [indices, values, shape, params], tf.tensor_scatter_nd_add(params, indices[:, None], values)

        def draw_gather():
            indices, _, shape = slices(rank)
            params = tensor("float", shape)
            return [params, indices], tf.gather(params, indices)

        def draw_gather_grad():
            indices, _, shape = slices(rank)
            upstream, result = gradient(lambda x: tf.gather(x, indices), tensor("double", shape))
            return [upstream, indices, shape], result

        def draw_from_sparse():
            shape, indices, values = sparse(rank)
            return [indices, values, shape], tf.sparse.to_dense(tf.SparseTensor(indices, values, shape))

        def draw_to_sparse():
            drawn = slices(rank)
            result = tf.sparse.from_dense(dense(*drawn))
            return drawn, {"indices": result.indices, "values": result.values, "dense_shape": result.dense_shape}

        made = "indexed_slices(i, v, s)"
        case(f"slices_to_dense/rank{rank}", "tf.convert_to_tensor", parts, f"slices_to_dense({made})", draw_dense)
        case(f"slices_coalesce/rank{rank}", "tf.convert_to_tensor", parts, f"slices_coalesce({made})", draw_coalesce)
        case(
            f"slices_add/rank{rank}",
            "tf.convert_to_tensor",
            f"{parts}, j array<int>, w {values_type}",
            f"slices_to_dense(slices_add({made}, slices_scale(indexed_slices(j, w, s), -0.5)))",
            draw_add,
        )
        case(
            f"scatter_add/rank{rank}",
            "tf.tensor_scatter_nd_add",
            f"{parts}, p {values_type}",
            f"scatter_add(p, {made})",
            draw_scatter,
        )
        case(
            f"ragged_gather/rank{rank}",
            "tf.gather",
            f"p {values_type}, i array<int>",
            "ragged_gather(p, i)",
            draw_gather,
        )
        case(
            f"ragged_gather_grad/rank{rank}",
            "gradient of tf.gather",
            f"g {array_of('double', rank)}, i array<int>, s array<int>",
            "slices_to_dense(ragged_gather_grad(g, i, s))",
            draw_gather_grad,
        )
        # The columns' types are the same at every rank, but the result's type is not.
        rank_argument = "" if rank == 2 else f", rank => {rank}"
        case(
            f"slices_from_sparse/rank{rank}",
            "tf.sparse.to_dense",
            "i array<array<bigint>>, v array<float>, s array<bigint>",
            f"slices_to_dense(slices_from_sparse(i, v, s{rank_argument}))",
            draw_from_sparse,
        )
        case(f"slices_to_sparse/rank{rank}", "tf.sparse.from_dense", parts, f"slices_to_sparse({made})", draw_to_sparse)


def sequence_cases():
    for side, keras_side in (("right", "post"), ("left", "pre")):
        for keep, keras_cut in (("first", "post"), ("last", "pre")):

            def draw():
                values, length = tensor("int", between(0, 9)), between(1, 8)
                padded = tf.keras.utils.pad_sequences(
                    [values], length, padding=keras_side, truncating=keras_cut, value=-1
                )
                return [values, length], padded[0]

            case(
                f"pad_sequence/{side}/{keep}",
                "keras.utils.pad_sequences",
                "a array<int>, n int",
                f"pad_sequence(a, n, -1, '{side}', '{keep}')",
                draw,
            )

    def draw_mask():
        n, length = between(-1, 9), between(0, 7)
        return [n, length], tf.sequence_mask([n], length)[0]

    def draw_strip():
        values = rng.integers(0, 2, between(1, 8))
        return [values], tf.RaggedTensor.from_tensor(values[None], padding=0)[0]

    def draw_windows():
        values, size, step = tensor("int", between(1, 10)), between(1, 4), between(1, 4)
        return [values, size, step], tf.signal.frame(values, size, step)

    def draw_hash():
        words = [word + "z" * between(0, 70) for word in tensor("string", between(0, 6))]
        buckets = between(1, 10**9)
        return [words, buckets], tf.strings.to_hash_bucket_fast(tf.constant(words, tf.string), buckets)

    def draw_hash_numbers():
        numbers = rng.integers(-(10**12), 10**12, between(0, 6))
        return [numbers], tf.strings.to_hash_bucket_fast(tf.strings.as_string(numbers), 1000)

    def ragged():
        lengths = rng.integers(0, 4, between(0, 6))
        return tf.RaggedTensor.from_row_lengths(tensor("int", int(lengths.sum())), lengths)

    def draw_partition():
        nested = ragged()
        return [nested], [nested.row_lengths(), nested.row_splits, nested.value_rowids()]

    def draw_from_partition():
        nested = ragged()
        arguments = [nested.values, nested.row_lengths(), nested.row_splits, nested.value_rowids(), nested.nrows()]
        return arguments, [nested] * 3

    case("sequence_mask", "tf.sequence_mask", "n int, m int", "sequence_mask(n, m)", draw_mask)
    case("strip_padding", "tf.RaggedTensor.from_tensor", "a array<int>", "strip_padding(a, 0)", draw_strip)
    case("sliding_windows", "tf.signal.frame", "a array<int>, n int, s int", "sliding_windows(a, n, s)", draw_windows)
    case(
        "hash_bucket/string",
        "tf.strings.to_hash_bucket_fast",
        "a array<string>, n bigint",
        "hash_bucket(a, n)",
        draw_hash,
    )
    case(
        "hash_bucket/bigint",
        "tf.strings.to_hash_bucket_fast",
        "a array<bigint>",
        "hash_bucket(a, 1000)",
        draw_hash_numbers,
    )
    case(
        "row_partition/to",
        "tf.RaggedTensor",
        "a array<array<int>>",
        "array(row_lengths(a), row_splits(a), value_rowids(a))",
        draw_partition,
    )
    case(
        "row_partition/from",
        "tf.RaggedTensor",
        "v array<int>, l array<int>, s array<bigint>, r array<int>, n int",
        "array(from_row_lengths(v, l), from_row_splits(v, s), from_value_rowids(v, r, n))",
        draw_from_partition,
    )


for cases in (reverse_cases, fill_cases, tile_cases, segment_cases, slices_cases, sequence_cases):
    cases()
