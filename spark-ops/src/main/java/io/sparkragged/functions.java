// Generated from FunctionCatalog; GeneratedFilesTest says how to write it anew.
package io.sparkragged;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;

import io.sparkragged.kernels.Reduction;
import org.apache.spark.sql.Column;

/**
 * The ragged functions for DataFrames, in the manner of {@code org.apache.spark.sql.functions}.
 *
 * <p>They call the SQL functions by name, so the SparkSession must have the library on: see {@link
 * RaggedExtensions} and {@link Ragged#register}. An option given as a column must be a literal.
 * {@code null} leaves out an optional argument that has no default, so that a later one can follow.
 */
public final class functions {
  private functions() {}

  private static Column orLeftOut(Object argument) {
    return argument == null ? lit(null).cast("struct<ragged_left_out:boolean>") : lit(argument);
  }

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, Column length) {
    return call_function("reverse_sequence", values, length);
  }

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, long length) {
    return call_function("reverse_sequence", values, lit(length));
  }

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, Column length, Column seqAxis) {
    return call_function("reverse_sequence", values, length, seqAxis);
  }

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, Column length, int seqAxis) {
    return call_function("reverse_sequence", values, length, lit(seqAxis));
  }

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, long length, int seqAxis) {
    return call_function("reverse_sequence", values, lit(length), lit(seqAxis));
  }

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, Column length, Column seqAxis, Column batchAxis) {
    return call_function("reverse_sequence", values, length, seqAxis, batchAxis);
  }

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, Column length, int seqAxis, int batchAxis) {
    return call_function("reverse_sequence", values, length, lit(seqAxis), lit(batchAxis));
  }

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, Column length) {
    return call_function("try_reverse_sequence", values, length);
  }

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, long length) {
    return call_function("try_reverse_sequence", values, lit(length));
  }

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, Column length, Column seqAxis) {
    return call_function("try_reverse_sequence", values, length, seqAxis);
  }

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, Column length, int seqAxis) {
    return call_function("try_reverse_sequence", values, length, lit(seqAxis));
  }

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, long length, int seqAxis) {
    return call_function("try_reverse_sequence", values, lit(length), lit(seqAxis));
  }

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, Column length, Column seqAxis, Column batchAxis) {
    return call_function("try_reverse_sequence", values, length, seqAxis, batchAxis);
  }

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, Column length, int seqAxis, int batchAxis) {
    return call_function("try_reverse_sequence", values, length, lit(seqAxis), lit(batchAxis));
  }

  /** Gives {@code [default]} for an empty or NULL row, and else the row. */
  public static Column fill_empty_rows(Column values, Column defaultValue) {
    return call_function("fill_empty_rows", values, lit(defaultValue));
  }

  /** Gives {@code [default]} for an empty or NULL row, and else the row. */
  public static Column fill_empty_rows(Column values, Object defaultValue) {
    return call_function("fill_empty_rows", values, lit(defaultValue));
  }

  /** Like {@code fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_fill_empty_rows(Column values, Column defaultValue) {
    return call_function("try_fill_empty_rows", values, lit(defaultValue));
  }

  /** Like {@code fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_fill_empty_rows(Column values, Object defaultValue) {
    return call_function("try_fill_empty_rows", values, lit(defaultValue));
  }

  /** The gradient of {@code fill_empty_rows} on the outer level, as {@code struct<d_values, d_default>}. */
  public static Column fill_empty_rows_grad(Column grad, Column values) {
    return call_function("fill_empty_rows_grad", grad, values);
  }

  /** Like {@code fill_empty_rows_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_fill_empty_rows_grad(Column grad, Column values) {
    return call_function("try_fill_empty_rows_grad", grad, values);
  }

  /** Fills the empty rows of a ragged tensor given by its row ids, as {@code tf.raw_ops.RaggedFillEmptyRows} does. */
  public static Column ragged_fill_empty_rows(Column valueRowids, Column values, Column nrows, Column defaultValue) {
    return call_function("ragged_fill_empty_rows", valueRowids, values, nrows, lit(defaultValue));
  }

  /** Fills the empty rows of a ragged tensor given by its row ids, as {@code tf.raw_ops.RaggedFillEmptyRows} does. */
  public static Column ragged_fill_empty_rows(Column valueRowids, Column values, long nrows, Object defaultValue) {
    return call_function("ragged_fill_empty_rows", valueRowids, values, lit(nrows), lit(defaultValue));
  }

  /** Like {@code ragged_fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_fill_empty_rows(Column valueRowids, Column values, Column nrows, Column defaultValue) {
    return call_function("try_ragged_fill_empty_rows", valueRowids, values, nrows, lit(defaultValue));
  }

  /** Like {@code ragged_fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_fill_empty_rows(Column valueRowids, Column values, long nrows, Object defaultValue) {
    return call_function("try_ragged_fill_empty_rows", valueRowids, values, lit(nrows), lit(defaultValue));
  }

  /** Fills the empty rows of a SparseTensor, as {@code tf.raw_ops.SparseFillEmptyRows} does. */
  public static Column sparse_fill_empty_rows(Column indices, Column values, Column denseShape, Column defaultValue) {
    return call_function("sparse_fill_empty_rows", indices, values, denseShape, lit(defaultValue));
  }

  /** Fills the empty rows of a SparseTensor, as {@code tf.raw_ops.SparseFillEmptyRows} does. */
  public static Column sparse_fill_empty_rows(Column indices, Column values, Column denseShape, Object defaultValue) {
    return call_function("sparse_fill_empty_rows", indices, values, denseShape, lit(defaultValue));
  }

  /** Like {@code sparse_fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_sparse_fill_empty_rows(Column indices, Column values, Column denseShape, Column defaultValue) {
    return call_function("try_sparse_fill_empty_rows", indices, values, denseShape, lit(defaultValue));
  }

  /** Like {@code sparse_fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_sparse_fill_empty_rows(Column indices, Column values, Column denseShape, Object defaultValue) {
    return call_function("try_sparse_fill_empty_rows", indices, values, denseShape, lit(defaultValue));
  }

  /** The gradient of {@code ragged_fill_empty_rows} and {@code sparse_fill_empty_rows}, as {@code struct<d_values, d_default_value>}. */
  public static Column ragged_fill_empty_rows_grad(Column reverseIndexMap, Column gradValues) {
    return call_function("ragged_fill_empty_rows_grad", reverseIndexMap, gradValues);
  }

  /** Like {@code ragged_fill_empty_rows_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_fill_empty_rows_grad(Column reverseIndexMap, Column gradValues) {
    return call_function("try_ragged_fill_empty_rows_grad", reverseIndexMap, gradValues);
  }

  /** Repeats each entry of {@code data} as often as the matching length says, as Caffe2's {@code LengthsTile} does. */
  public static Column lengths_tile(Column data, Column lengths) {
    return call_function("lengths_tile", data, lengths);
  }

  /** Repeats each entry of {@code data} as often as the matching length says, as Caffe2's {@code LengthsTile} does. */
  public static Column lengths_tile(Column data, long lengths) {
    return call_function("lengths_tile", data, lit(lengths));
  }

  /** Like {@code lengths_tile}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_tile(Column data, Column lengths) {
    return call_function("try_lengths_tile", data, lengths);
  }

  /** Like {@code lengths_tile}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_tile(Column data, long lengths) {
    return call_function("try_lengths_tile", data, lit(lengths));
  }

  /** The gradient of {@code lengths_tile}: the sum of each run of {@code grad}. */
  public static Column lengths_tile_grad(Column grad, Column lengths) {
    return call_function("lengths_tile_grad", grad, lengths);
  }

  /** The gradient of {@code lengths_tile}: the sum of each run of {@code grad}. */
  public static Column lengths_tile_grad(Column grad, long lengths) {
    return call_function("lengths_tile_grad", grad, lit(lengths));
  }

  /** Like {@code lengths_tile_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_tile_grad(Column grad, Column lengths) {
    return call_function("try_lengths_tile_grad", grad, lengths);
  }

  /** Like {@code lengths_tile_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_tile_grad(Column grad, long lengths) {
    return call_function("try_lengths_tile_grad", grad, lit(lengths));
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, Column length, Column pad) {
    return call_function("pad_sequence", values, length, lit(pad));
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, long length, Object pad) {
    return call_function("pad_sequence", values, lit(length), lit(pad));
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, Column length, Column pad, Column side) {
    return call_function("pad_sequence", values, length, lit(pad), side);
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, Column length, Column pad, String side) {
    return call_function("pad_sequence", values, length, lit(pad), lit(side));
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, long length, Object pad, String side) {
    return call_function("pad_sequence", values, lit(length), lit(pad), lit(side));
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, Column length, Column pad, Column side, Column keep) {
    return call_function("pad_sequence", values, length, lit(pad), side, keep);
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, Column length, Column pad, String side, String keep) {
    return call_function("pad_sequence", values, length, lit(pad), lit(side), lit(keep));
  }

  /** Cuts or pads a list to exactly {@code length} entries. */
  public static Column pad_sequence(Column values, long length, Object pad, String side, String keep) {
    return call_function("pad_sequence", values, lit(length), lit(pad), lit(side), lit(keep));
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, Column length, Column pad) {
    return call_function("try_pad_sequence", values, length, lit(pad));
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, long length, Object pad) {
    return call_function("try_pad_sequence", values, lit(length), lit(pad));
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, Column length, Column pad, Column side) {
    return call_function("try_pad_sequence", values, length, lit(pad), side);
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, Column length, Column pad, String side) {
    return call_function("try_pad_sequence", values, length, lit(pad), lit(side));
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, long length, Object pad, String side) {
    return call_function("try_pad_sequence", values, lit(length), lit(pad), lit(side));
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, Column length, Column pad, Column side, Column keep) {
    return call_function("try_pad_sequence", values, length, lit(pad), side, keep);
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, Column length, Column pad, String side, String keep) {
    return call_function("try_pad_sequence", values, length, lit(pad), lit(side), lit(keep));
  }

  /** Like {@code pad_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_pad_sequence(Column values, long length, Object pad, String side, String keep) {
    return call_function("try_pad_sequence", values, lit(length), lit(pad), lit(side), lit(keep));
  }

  /** Cuts a list to its {@code 'first'} or {@code 'last'} {@code length} entries, and leaves a shorter one whole. */
  public static Column truncate_sequence(Column values, Column length) {
    return call_function("truncate_sequence", values, length);
  }

  /** Cuts a list to its {@code 'first'} or {@code 'last'} {@code length} entries, and leaves a shorter one whole. */
  public static Column truncate_sequence(Column values, long length) {
    return call_function("truncate_sequence", values, lit(length));
  }

  /** Cuts a list to its {@code 'first'} or {@code 'last'} {@code length} entries, and leaves a shorter one whole. */
  public static Column truncate_sequence(Column values, Column length, Column keep) {
    return call_function("truncate_sequence", values, length, keep);
  }

  /** Cuts a list to its {@code 'first'} or {@code 'last'} {@code length} entries, and leaves a shorter one whole. */
  public static Column truncate_sequence(Column values, Column length, String keep) {
    return call_function("truncate_sequence", values, length, lit(keep));
  }

  /** Cuts a list to its {@code 'first'} or {@code 'last'} {@code length} entries, and leaves a shorter one whole. */
  public static Column truncate_sequence(Column values, long length, String keep) {
    return call_function("truncate_sequence", values, lit(length), lit(keep));
  }

  /** Like {@code truncate_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_truncate_sequence(Column values, Column length) {
    return call_function("try_truncate_sequence", values, length);
  }

  /** Like {@code truncate_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_truncate_sequence(Column values, long length) {
    return call_function("try_truncate_sequence", values, lit(length));
  }

  /** Like {@code truncate_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_truncate_sequence(Column values, Column length, Column keep) {
    return call_function("try_truncate_sequence", values, length, keep);
  }

  /** Like {@code truncate_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_truncate_sequence(Column values, Column length, String keep) {
    return call_function("try_truncate_sequence", values, length, lit(keep));
  }

  /** Like {@code truncate_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_truncate_sequence(Column values, long length, String keep) {
    return call_function("try_truncate_sequence", values, lit(length), lit(keep));
  }

  /** Gives {@code length} booleans that are true where a padded list has its {@code n} real entries. */
  public static Column sequence_mask(Column n, Column length) {
    return call_function("sequence_mask", n, length);
  }

  /** Gives {@code length} booleans that are true where a padded list has its {@code n} real entries. */
  public static Column sequence_mask(Column n, long length) {
    return call_function("sequence_mask", n, lit(length));
  }

  /** Gives {@code length} booleans that are true where a padded list has its {@code n} real entries. */
  public static Column sequence_mask(Column n, Column length, Column side) {
    return call_function("sequence_mask", n, length, side);
  }

  /** Gives {@code length} booleans that are true where a padded list has its {@code n} real entries. */
  public static Column sequence_mask(Column n, Column length, String side) {
    return call_function("sequence_mask", n, length, lit(side));
  }

  /** Gives {@code length} booleans that are true where a padded list has its {@code n} real entries. */
  public static Column sequence_mask(Column n, long length, String side) {
    return call_function("sequence_mask", n, lit(length), lit(side));
  }

  /** Like {@code sequence_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_sequence_mask(Column n, Column length) {
    return call_function("try_sequence_mask", n, length);
  }

  /** Like {@code sequence_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_sequence_mask(Column n, long length) {
    return call_function("try_sequence_mask", n, lit(length));
  }

  /** Like {@code sequence_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_sequence_mask(Column n, Column length, Column side) {
    return call_function("try_sequence_mask", n, length, side);
  }

  /** Like {@code sequence_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_sequence_mask(Column n, Column length, String side) {
    return call_function("try_sequence_mask", n, length, lit(side));
  }

  /** Like {@code sequence_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_sequence_mask(Column n, long length, String side) {
    return call_function("try_sequence_mask", n, lit(length), lit(side));
  }

  /** Removes the run of {@code pad} at one end of a list. */
  public static Column strip_padding(Column values, Column pad) {
    return call_function("strip_padding", values, lit(pad));
  }

  /** Removes the run of {@code pad} at one end of a list. */
  public static Column strip_padding(Column values, Object pad) {
    return call_function("strip_padding", values, lit(pad));
  }

  /** Removes the run of {@code pad} at one end of a list. */
  public static Column strip_padding(Column values, Column pad, Column side) {
    return call_function("strip_padding", values, lit(pad), side);
  }

  /** Removes the run of {@code pad} at one end of a list. */
  public static Column strip_padding(Column values, Column pad, String side) {
    return call_function("strip_padding", values, lit(pad), lit(side));
  }

  /** Removes the run of {@code pad} at one end of a list. */
  public static Column strip_padding(Column values, Object pad, String side) {
    return call_function("strip_padding", values, lit(pad), lit(side));
  }

  /** Like {@code strip_padding}, but NULL for a row on which that fails because of its data. */
  public static Column try_strip_padding(Column values, Column pad) {
    return call_function("try_strip_padding", values, lit(pad));
  }

  /** Like {@code strip_padding}, but NULL for a row on which that fails because of its data. */
  public static Column try_strip_padding(Column values, Object pad) {
    return call_function("try_strip_padding", values, lit(pad));
  }

  /** Like {@code strip_padding}, but NULL for a row on which that fails because of its data. */
  public static Column try_strip_padding(Column values, Column pad, Column side) {
    return call_function("try_strip_padding", values, lit(pad), side);
  }

  /** Like {@code strip_padding}, but NULL for a row on which that fails because of its data. */
  public static Column try_strip_padding(Column values, Column pad, String side) {
    return call_function("try_strip_padding", values, lit(pad), lit(side));
  }

  /** Like {@code strip_padding}, but NULL for a row on which that fails because of its data. */
  public static Column try_strip_padding(Column values, Object pad, String side) {
    return call_function("try_strip_padding", values, lit(pad), lit(side));
  }

  /** Gives every full window of {@code size} entries that starts at a multiple of {@code step}. */
  public static Column sliding_windows(Column values, Column size) {
    return call_function("sliding_windows", values, size);
  }

  /** Gives every full window of {@code size} entries that starts at a multiple of {@code step}. */
  public static Column sliding_windows(Column values, long size) {
    return call_function("sliding_windows", values, lit(size));
  }

  /** Gives every full window of {@code size} entries that starts at a multiple of {@code step}. */
  public static Column sliding_windows(Column values, Column size, Column step) {
    return call_function("sliding_windows", values, size, step);
  }

  /** Gives every full window of {@code size} entries that starts at a multiple of {@code step}. */
  public static Column sliding_windows(Column values, long size, long step) {
    return call_function("sliding_windows", values, lit(size), lit(step));
  }

  /** Like {@code sliding_windows}, but NULL for a row on which that fails because of its data. */
  public static Column try_sliding_windows(Column values, Column size) {
    return call_function("try_sliding_windows", values, size);
  }

  /** Like {@code sliding_windows}, but NULL for a row on which that fails because of its data. */
  public static Column try_sliding_windows(Column values, long size) {
    return call_function("try_sliding_windows", values, lit(size));
  }

  /** Like {@code sliding_windows}, but NULL for a row on which that fails because of its data. */
  public static Column try_sliding_windows(Column values, Column size, Column step) {
    return call_function("try_sliding_windows", values, size, step);
  }

  /** Like {@code sliding_windows}, but NULL for a row on which that fails because of its data. */
  public static Column try_sliding_windows(Column values, long size, long step) {
    return call_function("try_sliding_windows", values, lit(size), lit(step));
  }

  /** Gives each value's bucket in {@code [0, num_buckets)}, as {@code tf.strings.to_hash_bucket_fast} does. */
  public static Column hash_bucket(Column values, Column numBuckets) {
    return call_function("hash_bucket", values, numBuckets);
  }

  /** Gives each value's bucket in {@code [0, num_buckets)}, as {@code tf.strings.to_hash_bucket_fast} does. */
  public static Column hash_bucket(Column values, long numBuckets) {
    return call_function("hash_bucket", values, lit(numBuckets));
  }

  /** Gives each value's bucket in {@code [0, num_buckets)}, as {@code tf.strings.to_hash_bucket_fast} does. */
  public static Column hash_bucket(Column values, Column numBuckets, Column offset) {
    return call_function("hash_bucket", values, numBuckets, orLeftOut(offset));
  }

  /** Gives each value's bucket in {@code [0, num_buckets)}, as {@code tf.strings.to_hash_bucket_fast} does. */
  public static Column hash_bucket(Column values, long numBuckets, long offset) {
    return call_function("hash_bucket", values, lit(numBuckets), lit(offset));
  }

  /** Like {@code hash_bucket}, but NULL for a row on which that fails because of its data. */
  public static Column try_hash_bucket(Column values, Column numBuckets) {
    return call_function("try_hash_bucket", values, numBuckets);
  }

  /** Like {@code hash_bucket}, but NULL for a row on which that fails because of its data. */
  public static Column try_hash_bucket(Column values, long numBuckets) {
    return call_function("try_hash_bucket", values, lit(numBuckets));
  }

  /** Like {@code hash_bucket}, but NULL for a row on which that fails because of its data. */
  public static Column try_hash_bucket(Column values, Column numBuckets, Column offset) {
    return call_function("try_hash_bucket", values, numBuckets, orLeftOut(offset));
  }

  /** Like {@code hash_bucket}, but NULL for a row on which that fails because of its data. */
  public static Column try_hash_bucket(Column values, long numBuckets, long offset) {
    return call_function("try_hash_bucket", values, lit(numBuckets), lit(offset));
  }

  /** Gives the entries from {@code start} up to {@code stop}, as Python's {@code values[start:stop]} does. */
  public static Column slice_sequence(Column values, Column start) {
    return call_function("slice_sequence", values, start);
  }

  /** Gives the entries from {@code start} up to {@code stop}, as Python's {@code values[start:stop]} does. */
  public static Column slice_sequence(Column values, long start) {
    return call_function("slice_sequence", values, lit(start));
  }

  /** Gives the entries from {@code start} up to {@code stop}, as Python's {@code values[start:stop]} does. */
  public static Column slice_sequence(Column values, Column start, Column stop) {
    return call_function("slice_sequence", values, start, orLeftOut(stop));
  }

  /** Gives the entries from {@code start} up to {@code stop}, as Python's {@code values[start:stop]} does. */
  public static Column slice_sequence(Column values, long start, long stop) {
    return call_function("slice_sequence", values, lit(start), lit(stop));
  }

  /** Like {@code slice_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_slice_sequence(Column values, Column start) {
    return call_function("try_slice_sequence", values, start);
  }

  /** Like {@code slice_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_slice_sequence(Column values, long start) {
    return call_function("try_slice_sequence", values, lit(start));
  }

  /** Like {@code slice_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_slice_sequence(Column values, Column start, Column stop) {
    return call_function("try_slice_sequence", values, start, orLeftOut(stop));
  }

  /** Like {@code slice_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_slice_sequence(Column values, long start, long stop) {
    return call_function("try_slice_sequence", values, lit(start), lit(stop));
  }

  /** Cuts a list into chunks of at most {@code size} entries, and loses none. */
  public static Column chunk_sequence(Column values, Column size) {
    return call_function("chunk_sequence", values, size);
  }

  /** Cuts a list into chunks of at most {@code size} entries, and loses none. */
  public static Column chunk_sequence(Column values, long size) {
    return call_function("chunk_sequence", values, lit(size));
  }

  /** Cuts a list into chunks of at most {@code size} entries, and loses none. */
  public static Column chunk_sequence(Column values, Column size, Column overlap) {
    return call_function("chunk_sequence", values, size, overlap);
  }

  /** Cuts a list into chunks of at most {@code size} entries, and loses none. */
  public static Column chunk_sequence(Column values, long size, long overlap) {
    return call_function("chunk_sequence", values, lit(size), lit(overlap));
  }

  /** Cuts a list into chunks of at most {@code size} entries, and loses none. */
  public static Column chunk_sequence(Column values, Column size, Column overlap, Column anchor) {
    return call_function("chunk_sequence", values, size, overlap, anchor);
  }

  /** Cuts a list into chunks of at most {@code size} entries, and loses none. */
  public static Column chunk_sequence(Column values, Column size, Column overlap, String anchor) {
    return call_function("chunk_sequence", values, size, overlap, lit(anchor));
  }

  /** Cuts a list into chunks of at most {@code size} entries, and loses none. */
  public static Column chunk_sequence(Column values, long size, long overlap, String anchor) {
    return call_function("chunk_sequence", values, lit(size), lit(overlap), lit(anchor));
  }

  /** Like {@code chunk_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_chunk_sequence(Column values, Column size) {
    return call_function("try_chunk_sequence", values, size);
  }

  /** Like {@code chunk_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_chunk_sequence(Column values, long size) {
    return call_function("try_chunk_sequence", values, lit(size));
  }

  /** Like {@code chunk_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_chunk_sequence(Column values, Column size, Column overlap) {
    return call_function("try_chunk_sequence", values, size, overlap);
  }

  /** Like {@code chunk_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_chunk_sequence(Column values, long size, long overlap) {
    return call_function("try_chunk_sequence", values, lit(size), lit(overlap));
  }

  /** Like {@code chunk_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_chunk_sequence(Column values, Column size, Column overlap, Column anchor) {
    return call_function("try_chunk_sequence", values, size, overlap, anchor);
  }

  /** Like {@code chunk_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_chunk_sequence(Column values, Column size, Column overlap, String anchor) {
    return call_function("try_chunk_sequence", values, size, overlap, lit(anchor));
  }

  /** Like {@code chunk_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_chunk_sequence(Column values, long size, long overlap, String anchor) {
    return call_function("try_chunk_sequence", values, lit(size), lit(overlap), lit(anchor));
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, Column maxLength) {
    return call_function("next_item_examples", values, maxLength);
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, long maxLength) {
    return call_function("next_item_examples", values, lit(maxLength));
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, Column maxLength, Column minLength) {
    return call_function("next_item_examples", values, maxLength, minLength);
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, long maxLength, long minLength) {
    return call_function("next_item_examples", values, lit(maxLength), lit(minLength));
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, Column maxLength, Column minLength, Column times) {
    return call_function("next_item_examples", values, maxLength, minLength, orLeftOut(times));
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, long maxLength, long minLength, Column times) {
    return call_function("next_item_examples", values, lit(maxLength), lit(minLength), orLeftOut(times));
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, Column maxLength, Column minLength, Column times, Column last) {
    return call_function("next_item_examples", values, maxLength, minLength, orLeftOut(times), orLeftOut(last));
  }

  /** Pairs each entry of a list with the entries before it. */
  public static Column next_item_examples(Column values, long maxLength, long minLength, Column times, long last) {
    return call_function("next_item_examples", values, lit(maxLength), lit(minLength), orLeftOut(times), lit(last));
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, Column maxLength) {
    return call_function("try_next_item_examples", values, maxLength);
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, long maxLength) {
    return call_function("try_next_item_examples", values, lit(maxLength));
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, Column maxLength, Column minLength) {
    return call_function("try_next_item_examples", values, maxLength, minLength);
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, long maxLength, long minLength) {
    return call_function("try_next_item_examples", values, lit(maxLength), lit(minLength));
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, Column maxLength, Column minLength, Column times) {
    return call_function("try_next_item_examples", values, maxLength, minLength, orLeftOut(times));
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, long maxLength, long minLength, Column times) {
    return call_function("try_next_item_examples", values, lit(maxLength), lit(minLength), orLeftOut(times));
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, Column maxLength, Column minLength, Column times, Column last) {
    return call_function("try_next_item_examples", values, maxLength, minLength, orLeftOut(times), orLeftOut(last));
  }

  /** Like {@code next_item_examples}, but NULL for a row on which that fails because of its data. */
  public static Column try_next_item_examples(Column values, long maxLength, long minLength, Column times, long last) {
    return call_function("try_next_item_examples", values, lit(maxLength), lit(minLength), orLeftOut(times), lit(last));
  }

  /** Splits a list into sessions, wherever a time is more than {@code gap} after the one before. */
  public static Column split_by_gap(Column values, Column times, Column gap) {
    return call_function("split_by_gap", values, times, gap);
  }

  /** Splits a list into sessions, wherever a time is more than {@code gap} after the one before. */
  public static Column split_by_gap(Column values, Column times, long gap) {
    return call_function("split_by_gap", values, times, lit(gap));
  }

  /** Like {@code split_by_gap}, but NULL for a row on which that fails because of its data. */
  public static Column try_split_by_gap(Column values, Column times, Column gap) {
    return call_function("try_split_by_gap", values, times, gap);
  }

  /** Like {@code split_by_gap}, but NULL for a row on which that fails because of its data. */
  public static Column try_split_by_gap(Column values, Column times, long gap) {
    return call_function("try_split_by_gap", values, times, lit(gap));
  }

  /** Counts from 0 up to each length in turn, as Caffe2's {@code LengthsRangeFill} does. */
  public static Column lengths_range(Column lengths) {
    return call_function("lengths_range", lengths);
  }

  /** Like {@code lengths_range}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_range(Column lengths) {
    return call_function("try_lengths_range", lengths);
  }

  /** Draws {@code count} distinct ids from {@code [low, high)} that are not in {@code exclude}. */
  public static Column sample_negatives(Column exclude, Column count, Column low, Column high, Column seed) {
    return call_function("sample_negatives", exclude, count, low, high, seed);
  }

  /** Draws {@code count} distinct ids from {@code [low, high)} that are not in {@code exclude}. */
  public static Column sample_negatives(Column exclude, long count, long low, long high, Column seed) {
    return call_function("sample_negatives", exclude, lit(count), lit(low), lit(high), seed);
  }

  /** Draws {@code count} distinct ids from {@code [low, high)} that are not in {@code exclude}. */
  public static Column sample_negatives(Column exclude, Column count, Column low, Column high, Column seed, Column distribution) {
    return call_function("sample_negatives", exclude, count, low, high, seed, distribution);
  }

  /** Draws {@code count} distinct ids from {@code [low, high)} that are not in {@code exclude}. */
  public static Column sample_negatives(Column exclude, Column count, Column low, Column high, Column seed, String distribution) {
    return call_function("sample_negatives", exclude, count, low, high, seed, lit(distribution));
  }

  /** Draws {@code count} distinct ids from {@code [low, high)} that are not in {@code exclude}. */
  public static Column sample_negatives(Column exclude, long count, long low, long high, Column seed, String distribution) {
    return call_function("sample_negatives", exclude, lit(count), lit(low), lit(high), seed, lit(distribution));
  }

  /** Like {@code sample_negatives}, but NULL for a row on which that fails because of its data. */
  public static Column try_sample_negatives(Column exclude, Column count, Column low, Column high, Column seed) {
    return call_function("try_sample_negatives", exclude, count, low, high, seed);
  }

  /** Like {@code sample_negatives}, but NULL for a row on which that fails because of its data. */
  public static Column try_sample_negatives(Column exclude, long count, long low, long high, Column seed) {
    return call_function("try_sample_negatives", exclude, lit(count), lit(low), lit(high), seed);
  }

  /** Like {@code sample_negatives}, but NULL for a row on which that fails because of its data. */
  public static Column try_sample_negatives(Column exclude, Column count, Column low, Column high, Column seed, Column distribution) {
    return call_function("try_sample_negatives", exclude, count, low, high, seed, distribution);
  }

  /** Like {@code sample_negatives}, but NULL for a row on which that fails because of its data. */
  public static Column try_sample_negatives(Column exclude, Column count, Column low, Column high, Column seed, String distribution) {
    return call_function("try_sample_negatives", exclude, count, low, high, seed, lit(distribution));
  }

  /** Like {@code sample_negatives}, but NULL for a row on which that fails because of its data. */
  public static Column try_sample_negatives(Column exclude, long count, long low, long high, Column seed, String distribution) {
    return call_function("try_sample_negatives", exclude, lit(count), lit(low), lit(high), seed, lit(distribution));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, Column rate, Column mask, Column seed) {
    return call_function("random_mask", values, rate, lit(mask), seed);
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, double rate, Object mask, Column seed) {
    return call_function("random_mask", values, lit(rate), lit(mask), seed);
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, Column rate, Column mask, Column seed, Column skip) {
    return call_function("random_mask", values, rate, lit(mask), seed, orLeftOut(skip));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, double rate, Object mask, Column seed, Column skip) {
    return call_function("random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, Column rate, Column mask, Column seed, Column skip, Column ignore) {
    return call_function("random_mask", values, rate, lit(mask), seed, orLeftOut(skip), orLeftOut(ignore));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, double rate, Object mask, Column seed, Column skip, Object ignore) {
    return call_function("random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip), orLeftOut(ignore));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, Column rate, Column mask, Column seed, Column skip, Column ignore, Column keepRate) {
    return call_function("random_mask", values, rate, lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), orLeftOut(keepRate));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, double rate, Object mask, Column seed, Column skip, Object ignore, double keepRate) {
    return call_function("random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), lit(keepRate));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, Column rate, Column mask, Column seed, Column skip, Column ignore, Column keepRate, Column randomRate, Column low, Column high) {
    return call_function("random_mask", values, rate, lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), orLeftOut(keepRate), orLeftOut(randomRate), orLeftOut(low), orLeftOut(high));
  }

  /** Hides a share of a list's entries behind {@code mask}, for a model to guess. */
  public static Column random_mask(Column values, double rate, Object mask, Column seed, Column skip, Object ignore, double keepRate, double randomRate, long low, long high) {
    return call_function("random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), lit(keepRate), lit(randomRate), lit(low), lit(high));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, Column rate, Column mask, Column seed) {
    return call_function("try_random_mask", values, rate, lit(mask), seed);
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, double rate, Object mask, Column seed) {
    return call_function("try_random_mask", values, lit(rate), lit(mask), seed);
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, Column rate, Column mask, Column seed, Column skip) {
    return call_function("try_random_mask", values, rate, lit(mask), seed, orLeftOut(skip));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, double rate, Object mask, Column seed, Column skip) {
    return call_function("try_random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, Column rate, Column mask, Column seed, Column skip, Column ignore) {
    return call_function("try_random_mask", values, rate, lit(mask), seed, orLeftOut(skip), orLeftOut(ignore));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, double rate, Object mask, Column seed, Column skip, Object ignore) {
    return call_function("try_random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip), orLeftOut(ignore));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, Column rate, Column mask, Column seed, Column skip, Column ignore, Column keepRate) {
    return call_function("try_random_mask", values, rate, lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), orLeftOut(keepRate));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, double rate, Object mask, Column seed, Column skip, Object ignore, double keepRate) {
    return call_function("try_random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), lit(keepRate));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, Column rate, Column mask, Column seed, Column skip, Column ignore, Column keepRate, Column randomRate, Column low, Column high) {
    return call_function("try_random_mask", values, rate, lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), orLeftOut(keepRate), orLeftOut(randomRate), orLeftOut(low), orLeftOut(high));
  }

  /** Like {@code random_mask}, but NULL for a row on which that fails because of its data. */
  public static Column try_random_mask(Column values, double rate, Object mask, Column seed, Column skip, Object ignore, double keepRate, double randomRate, long low, long high) {
    return call_function("try_random_mask", values, lit(rate), lit(mask), seed, orLeftOut(skip), orLeftOut(ignore), lit(keepRate), lit(randomRate), lit(low), lit(high));
  }

  /** Gives the length of each inner list. */
  public static Column row_lengths(Column nested) {
    return call_function("row_lengths", nested);
  }

  /** Like {@code row_lengths}, but NULL for a row on which that fails because of its data. */
  public static Column try_row_lengths(Column nested) {
    return call_function("try_row_lengths", nested);
  }

  /** Gives 0, and then where each inner list ends among the flattened values. */
  public static Column row_splits(Column nested) {
    return call_function("row_splits", nested);
  }

  /** Like {@code row_splits}, but NULL for a row on which that fails because of its data. */
  public static Column try_row_splits(Column nested) {
    return call_function("try_row_splits", nested);
  }

  /** Gives, for each of the flattened values, the position of its inner list. */
  public static Column value_rowids(Column nested) {
    return call_function("value_rowids", nested);
  }

  /** Like {@code value_rowids}, but NULL for a row on which that fails because of its data. */
  public static Column try_value_rowids(Column nested) {
    return call_function("try_value_rowids", nested);
  }

  /** Splits {@code values} into lists of the given lengths, which must add up to its size. */
  public static Column from_row_lengths(Column values, Column lengths) {
    return call_function("from_row_lengths", values, lengths);
  }

  /** Like {@code from_row_lengths}, but NULL for a row on which that fails because of its data. */
  public static Column try_from_row_lengths(Column values, Column lengths) {
    return call_function("try_from_row_lengths", values, lengths);
  }

  /** Splits {@code values} at positions that start with 0, never descend, and end with its size. */
  public static Column from_row_splits(Column values, Column splits) {
    return call_function("from_row_splits", values, splits);
  }

  /** Like {@code from_row_splits}, but NULL for a row on which that fails because of its data. */
  public static Column try_from_row_splits(Column values, Column splits) {
    return call_function("try_from_row_splits", values, splits);
  }

  /** Splits {@code values} into {@code nrows} lists by each value's row id. */
  public static Column from_value_rowids(Column values, Column rowids, Column nrows) {
    return call_function("from_value_rowids", values, rowids, nrows);
  }

  /** Splits {@code values} into {@code nrows} lists by each value's row id. */
  public static Column from_value_rowids(Column values, Column rowids, long nrows) {
    return call_function("from_value_rowids", values, rowids, lit(nrows));
  }

  /** Like {@code from_value_rowids}, but NULL for a row on which that fails because of its data. */
  public static Column try_from_value_rowids(Column values, Column rowids, Column nrows) {
    return call_function("try_from_value_rowids", values, rowids, nrows);
  }

  /** Like {@code from_value_rowids}, but NULL for a row on which that fails because of its data. */
  public static Column try_from_value_rowids(Column values, Column rowids, long nrows) {
    return call_function("try_from_value_rowids", values, rowids, lit(nrows));
  }

  /** Reduces the entries of {@code data} that share a segment id, to one entry for each segment. */
  public static Column segment_reduce(Column data, Column segmentIds, Column op) {
    return call_function("segment_reduce", data, segmentIds, op);
  }

  /** Reduces the entries of {@code data} that share a segment id, to one entry for each segment. */
  public static Column segment_reduce(Column data, Column segmentIds, Reduction op) {
    return call_function("segment_reduce", data, segmentIds, lit(op.sqlName()));
  }

  /** Reduces the entries of {@code data} that share a segment id, to one entry for each segment. */
  public static Column segment_reduce(Column data, Column segmentIds, Column op, Column numSegments) {
    return call_function("segment_reduce", data, segmentIds, op, orLeftOut(numSegments));
  }

  /** Reduces the entries of {@code data} that share a segment id, to one entry for each segment. */
  public static Column segment_reduce(Column data, Column segmentIds, Reduction op, Column numSegments) {
    return call_function("segment_reduce", data, segmentIds, lit(op.sqlName()), orLeftOut(numSegments));
  }

  /** Reduces the entries of {@code data} that share a segment id, to one entry for each segment. */
  public static Column segment_reduce(Column data, Column segmentIds, Reduction op, long numSegments) {
    return call_function("segment_reduce", data, segmentIds, lit(op.sqlName()), lit(numSegments));
  }

  /** Like {@code segment_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_reduce(Column data, Column segmentIds, Column op) {
    return call_function("try_segment_reduce", data, segmentIds, op);
  }

  /** Like {@code segment_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_reduce(Column data, Column segmentIds, Reduction op) {
    return call_function("try_segment_reduce", data, segmentIds, lit(op.sqlName()));
  }

  /** Like {@code segment_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_reduce(Column data, Column segmentIds, Column op, Column numSegments) {
    return call_function("try_segment_reduce", data, segmentIds, op, orLeftOut(numSegments));
  }

  /** Like {@code segment_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_reduce(Column data, Column segmentIds, Reduction op, Column numSegments) {
    return call_function("try_segment_reduce", data, segmentIds, lit(op.sqlName()), orLeftOut(numSegments));
  }

  /** Like {@code segment_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_reduce(Column data, Column segmentIds, Reduction op, long numSegments) {
    return call_function("try_segment_reduce", data, segmentIds, lit(op.sqlName()), lit(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'sum'}; the ids need not be sorted. */
  public static Column segment_sum(Column data, Column segmentIds) {
    return call_function("segment_sum", data, segmentIds);
  }

  /** Short for {@code segment_reduce} with {@code 'sum'}; the ids need not be sorted. */
  public static Column segment_sum(Column data, Column segmentIds, Column numSegments) {
    return call_function("segment_sum", data, segmentIds, orLeftOut(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'sum'}; the ids need not be sorted. */
  public static Column segment_sum(Column data, Column segmentIds, long numSegments) {
    return call_function("segment_sum", data, segmentIds, lit(numSegments));
  }

  /** Like {@code segment_sum}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_sum(Column data, Column segmentIds) {
    return call_function("try_segment_sum", data, segmentIds);
  }

  /** Like {@code segment_sum}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_sum(Column data, Column segmentIds, Column numSegments) {
    return call_function("try_segment_sum", data, segmentIds, orLeftOut(numSegments));
  }

  /** Like {@code segment_sum}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_sum(Column data, Column segmentIds, long numSegments) {
    return call_function("try_segment_sum", data, segmentIds, lit(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'mean'}; the ids need not be sorted. */
  public static Column segment_mean(Column data, Column segmentIds) {
    return call_function("segment_mean", data, segmentIds);
  }

  /** Short for {@code segment_reduce} with {@code 'mean'}; the ids need not be sorted. */
  public static Column segment_mean(Column data, Column segmentIds, Column numSegments) {
    return call_function("segment_mean", data, segmentIds, orLeftOut(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'mean'}; the ids need not be sorted. */
  public static Column segment_mean(Column data, Column segmentIds, long numSegments) {
    return call_function("segment_mean", data, segmentIds, lit(numSegments));
  }

  /** Like {@code segment_mean}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_mean(Column data, Column segmentIds) {
    return call_function("try_segment_mean", data, segmentIds);
  }

  /** Like {@code segment_mean}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_mean(Column data, Column segmentIds, Column numSegments) {
    return call_function("try_segment_mean", data, segmentIds, orLeftOut(numSegments));
  }

  /** Like {@code segment_mean}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_mean(Column data, Column segmentIds, long numSegments) {
    return call_function("try_segment_mean", data, segmentIds, lit(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'sqrt_n'}; the ids need not be sorted. */
  public static Column segment_sqrt_n(Column data, Column segmentIds) {
    return call_function("segment_sqrt_n", data, segmentIds);
  }

  /** Short for {@code segment_reduce} with {@code 'sqrt_n'}; the ids need not be sorted. */
  public static Column segment_sqrt_n(Column data, Column segmentIds, Column numSegments) {
    return call_function("segment_sqrt_n", data, segmentIds, orLeftOut(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'sqrt_n'}; the ids need not be sorted. */
  public static Column segment_sqrt_n(Column data, Column segmentIds, long numSegments) {
    return call_function("segment_sqrt_n", data, segmentIds, lit(numSegments));
  }

  /** Like {@code segment_sqrt_n}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_sqrt_n(Column data, Column segmentIds) {
    return call_function("try_segment_sqrt_n", data, segmentIds);
  }

  /** Like {@code segment_sqrt_n}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_sqrt_n(Column data, Column segmentIds, Column numSegments) {
    return call_function("try_segment_sqrt_n", data, segmentIds, orLeftOut(numSegments));
  }

  /** Like {@code segment_sqrt_n}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_sqrt_n(Column data, Column segmentIds, long numSegments) {
    return call_function("try_segment_sqrt_n", data, segmentIds, lit(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'min'}; the ids need not be sorted. */
  public static Column segment_min(Column data, Column segmentIds) {
    return call_function("segment_min", data, segmentIds);
  }

  /** Short for {@code segment_reduce} with {@code 'min'}; the ids need not be sorted. */
  public static Column segment_min(Column data, Column segmentIds, Column numSegments) {
    return call_function("segment_min", data, segmentIds, orLeftOut(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'min'}; the ids need not be sorted. */
  public static Column segment_min(Column data, Column segmentIds, long numSegments) {
    return call_function("segment_min", data, segmentIds, lit(numSegments));
  }

  /** Like {@code segment_min}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_min(Column data, Column segmentIds) {
    return call_function("try_segment_min", data, segmentIds);
  }

  /** Like {@code segment_min}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_min(Column data, Column segmentIds, Column numSegments) {
    return call_function("try_segment_min", data, segmentIds, orLeftOut(numSegments));
  }

  /** Like {@code segment_min}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_min(Column data, Column segmentIds, long numSegments) {
    return call_function("try_segment_min", data, segmentIds, lit(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'max'}; the ids need not be sorted. */
  public static Column segment_max(Column data, Column segmentIds) {
    return call_function("segment_max", data, segmentIds);
  }

  /** Short for {@code segment_reduce} with {@code 'max'}; the ids need not be sorted. */
  public static Column segment_max(Column data, Column segmentIds, Column numSegments) {
    return call_function("segment_max", data, segmentIds, orLeftOut(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'max'}; the ids need not be sorted. */
  public static Column segment_max(Column data, Column segmentIds, long numSegments) {
    return call_function("segment_max", data, segmentIds, lit(numSegments));
  }

  /** Like {@code segment_max}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_max(Column data, Column segmentIds) {
    return call_function("try_segment_max", data, segmentIds);
  }

  /** Like {@code segment_max}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_max(Column data, Column segmentIds, Column numSegments) {
    return call_function("try_segment_max", data, segmentIds, orLeftOut(numSegments));
  }

  /** Like {@code segment_max}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_max(Column data, Column segmentIds, long numSegments) {
    return call_function("try_segment_max", data, segmentIds, lit(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'prod'}; the ids need not be sorted. */
  public static Column segment_prod(Column data, Column segmentIds) {
    return call_function("segment_prod", data, segmentIds);
  }

  /** Short for {@code segment_reduce} with {@code 'prod'}; the ids need not be sorted. */
  public static Column segment_prod(Column data, Column segmentIds, Column numSegments) {
    return call_function("segment_prod", data, segmentIds, orLeftOut(numSegments));
  }

  /** Short for {@code segment_reduce} with {@code 'prod'}; the ids need not be sorted. */
  public static Column segment_prod(Column data, Column segmentIds, long numSegments) {
    return call_function("segment_prod", data, segmentIds, lit(numSegments));
  }

  /** Like {@code segment_prod}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_prod(Column data, Column segmentIds) {
    return call_function("try_segment_prod", data, segmentIds);
  }

  /** Like {@code segment_prod}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_prod(Column data, Column segmentIds, Column numSegments) {
    return call_function("try_segment_prod", data, segmentIds, orLeftOut(numSegments));
  }

  /** Like {@code segment_prod}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_prod(Column data, Column segmentIds, long numSegments) {
    return call_function("try_segment_prod", data, segmentIds, lit(numSegments));
  }

  /** Like {@code segment_reduce}, where the segments are consecutive runs that must cover {@code data}. */
  public static Column lengths_reduce(Column data, Column lengths, Column op) {
    return call_function("lengths_reduce", data, lengths, op);
  }

  /** Like {@code segment_reduce}, where the segments are consecutive runs that must cover {@code data}. */
  public static Column lengths_reduce(Column data, Column lengths, Reduction op) {
    return call_function("lengths_reduce", data, lengths, lit(op.sqlName()));
  }

  /** Like {@code lengths_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_reduce(Column data, Column lengths, Column op) {
    return call_function("try_lengths_reduce", data, lengths, op);
  }

  /** Like {@code lengths_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_reduce(Column data, Column lengths, Reduction op) {
    return call_function("try_lengths_reduce", data, lengths, lit(op.sqlName()));
  }

  /** Pools a whole row to one entry, with any {@code op} of {@code segment_reduce}. */
  public static Column ragged_reduce(Column values, Column op) {
    return call_function("ragged_reduce", values, op);
  }

  /** Pools a whole row to one entry, with any {@code op} of {@code segment_reduce}. */
  public static Column ragged_reduce(Column values, Reduction op) {
    return call_function("ragged_reduce", values, lit(op.sqlName()));
  }

  /** Like {@code ragged_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_reduce(Column values, Column op) {
    return call_function("try_ragged_reduce", values, op);
  }

  /** Like {@code ragged_reduce}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_reduce(Column values, Reduction op) {
    return call_function("try_ragged_reduce", values, lit(op.sqlName()));
  }

  /** The gradient of {@code segment_reduce}, shaped like {@code data}. */
  public static Column segment_reduce_grad(Column grad, Column data, Column segmentIds, Column op) {
    return call_function("segment_reduce_grad", grad, data, segmentIds, op);
  }

  /** The gradient of {@code segment_reduce}, shaped like {@code data}. */
  public static Column segment_reduce_grad(Column grad, Column data, Column segmentIds, Reduction op) {
    return call_function("segment_reduce_grad", grad, data, segmentIds, lit(op.sqlName()));
  }

  /** Like {@code segment_reduce_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_reduce_grad(Column grad, Column data, Column segmentIds, Column op) {
    return call_function("try_segment_reduce_grad", grad, data, segmentIds, op);
  }

  /** Like {@code segment_reduce_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_segment_reduce_grad(Column grad, Column data, Column segmentIds, Reduction op) {
    return call_function("try_segment_reduce_grad", grad, data, segmentIds, lit(op.sqlName()));
  }

  /** The gradient of {@code lengths_reduce}, by the rules of {@code segment_reduce_grad}. */
  public static Column lengths_reduce_grad(Column grad, Column data, Column lengths, Column op) {
    return call_function("lengths_reduce_grad", grad, data, lengths, op);
  }

  /** The gradient of {@code lengths_reduce}, by the rules of {@code segment_reduce_grad}. */
  public static Column lengths_reduce_grad(Column grad, Column data, Column lengths, Reduction op) {
    return call_function("lengths_reduce_grad", grad, data, lengths, lit(op.sqlName()));
  }

  /** Like {@code lengths_reduce_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_reduce_grad(Column grad, Column data, Column lengths, Column op) {
    return call_function("try_lengths_reduce_grad", grad, data, lengths, op);
  }

  /** Like {@code lengths_reduce_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_lengths_reduce_grad(Column grad, Column data, Column lengths, Reduction op) {
    return call_function("try_lengths_reduce_grad", grad, data, lengths, lit(op.sqlName()));
  }

  /** The gradient of {@code ragged_reduce}, by the rules of {@code segment_reduce_grad}. */
  public static Column ragged_reduce_grad(Column grad, Column values, Column op) {
    return call_function("ragged_reduce_grad", grad, values, op);
  }

  /** The gradient of {@code ragged_reduce}, by the rules of {@code segment_reduce_grad}. */
  public static Column ragged_reduce_grad(Column grad, Column values, Reduction op) {
    return call_function("ragged_reduce_grad", grad, values, lit(op.sqlName()));
  }

  /** Like {@code ragged_reduce_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_reduce_grad(Column grad, Column values, Column op) {
    return call_function("try_ragged_reduce_grad", grad, values, op);
  }

  /** Like {@code ragged_reduce_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_reduce_grad(Column grad, Column values, Reduction op) {
    return call_function("try_ragged_reduce_grad", grad, values, lit(op.sqlName()));
  }

  /** Makes {@code struct<indices, values, dense_shape>}, which stands for a tensor that is zero but for some slices along its first axis. */
  public static Column indexed_slices(Column indices, Column values, Column denseShape) {
    return call_function("indexed_slices", indices, values, denseShape);
  }

  /** Like {@code indexed_slices}, but NULL for a row on which that fails because of its data. */
  public static Column try_indexed_slices(Column indices, Column values, Column denseShape) {
    return call_function("try_indexed_slices", indices, values, denseShape);
  }

  /** Adds up repeats, so that the indices are ascending and unique. */
  public static Column slices_coalesce(Column s) {
    return call_function("slices_coalesce", s);
  }

  /** Like {@code slices_coalesce}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_coalesce(Column s) {
    return call_function("try_slices_coalesce", s);
  }

  /** The sum of two IndexedSlices of one dense shape, coalesced. */
  public static Column slices_add(Column a, Column b) {
    return call_function("slices_add", a, b);
  }

  /** Like {@code slices_add}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_add(Column a, Column b) {
    return call_function("try_slices_add", a, b);
  }

  /** Multiplies the values by {@code factor}, and leaves the indices as they are. */
  public static Column slices_scale(Column s, Column factor) {
    return call_function("slices_scale", s, factor);
  }

  /** Multiplies the values by {@code factor}, and leaves the indices as they are. */
  public static Column slices_scale(Column s, double factor) {
    return call_function("slices_scale", s, lit(factor));
  }

  /** Like {@code slices_scale}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_scale(Column s, Column factor) {
    return call_function("try_slices_scale", s, factor);
  }

  /** Like {@code slices_scale}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_scale(Column s, double factor) {
    return call_function("try_slices_scale", s, lit(factor));
  }

  /** The L2 norm as a double, after repeats are added up. */
  public static Column slices_norm(Column s) {
    return call_function("slices_norm", s);
  }

  /** Like {@code slices_norm}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_norm(Column s) {
    return call_function("try_slices_norm", s);
  }

  /** Coalesces, and scales down to an L2 norm of {@code max_norm} if the norm is greater. */
  public static Column slices_clip_by_norm(Column s, Column maxNorm) {
    return call_function("slices_clip_by_norm", s, maxNorm);
  }

  /** Coalesces, and scales down to an L2 norm of {@code max_norm} if the norm is greater. */
  public static Column slices_clip_by_norm(Column s, double maxNorm) {
    return call_function("slices_clip_by_norm", s, lit(maxNorm));
  }

  /** Like {@code slices_clip_by_norm}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_clip_by_norm(Column s, Column maxNorm) {
    return call_function("try_slices_clip_by_norm", s, maxNorm);
  }

  /** Like {@code slices_clip_by_norm}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_clip_by_norm(Column s, double maxNorm) {
    return call_function("try_slices_clip_by_norm", s, lit(maxNorm));
  }

  /** Adds IndexedSlices to the dense tensor {@code params}, which must have their dense shape. */
  public static Column scatter_add(Column params, Column s) {
    return call_function("scatter_add", params, s);
  }

  /** Like {@code scatter_add}, but NULL for a row on which that fails because of its data. */
  public static Column try_scatter_add(Column params, Column s) {
    return call_function("try_scatter_add", params, s);
  }

  /** Picks the entries of {@code params} at a list of positions, as {@code tf.gather} does on axis 0. */
  public static Column ragged_gather(Column params, Column indices) {
    return call_function("ragged_gather", params, indices);
  }

  /** Like {@code ragged_gather}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_gather(Column params, Column indices) {
    return call_function("try_ragged_gather", params, indices);
  }

  /** The gradient of {@code ragged_gather}, as IndexedSlices in the order of {@code indices}. */
  public static Column ragged_gather_grad(Column grad, Column indices, Column denseShape) {
    return call_function("ragged_gather_grad", grad, indices, denseShape);
  }

  /** Like {@code ragged_gather_grad}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_gather_grad(Column grad, Column indices, Column denseShape) {
    return call_function("try_ragged_gather_grad", grad, indices, denseShape);
  }

  /** The dense tensor that IndexedSlices stand for. */
  public static Column slices_to_dense(Column s) {
    return call_function("slices_to_dense", s);
  }

  /** Like {@code slices_to_dense}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_to_dense(Column s) {
    return call_function("try_slices_to_dense", s);
  }

  /** The slices of a dense tensor that are not all zero, as IndexedSlices. */
  public static Column slices_from_dense(Column tensor) {
    return call_function("slices_from_dense", tensor);
  }

  /** Like {@code slices_from_dense}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_from_dense(Column tensor) {
    return call_function("try_slices_from_dense", tensor);
  }

  /** The three parts of a SparseTensor, as {@code struct<indices, values, dense_shape>}. */
  public static Column slices_to_sparse(Column s) {
    return call_function("slices_to_sparse", s);
  }

  /** Like {@code slices_to_sparse}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_to_sparse(Column s) {
    return call_function("try_slices_to_sparse", s);
  }

  /** Coalesced IndexedSlices from the three parts of a SparseTensor. */
  public static Column slices_from_sparse(Column indices, Column values, Column denseShape) {
    return call_function("slices_from_sparse", indices, values, denseShape);
  }

  /** Coalesced IndexedSlices from the three parts of a SparseTensor. */
  public static Column slices_from_sparse(Column indices, Column values, Column denseShape, Column rank) {
    return call_function("slices_from_sparse", indices, values, denseShape, orLeftOut(rank));
  }

  /** Coalesced IndexedSlices from the three parts of a SparseTensor. */
  public static Column slices_from_sparse(Column indices, Column values, Column denseShape, int rank) {
    return call_function("slices_from_sparse", indices, values, denseShape, lit(rank));
  }

  /** Like {@code slices_from_sparse}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_from_sparse(Column indices, Column values, Column denseShape) {
    return call_function("try_slices_from_sparse", indices, values, denseShape);
  }

  /** Like {@code slices_from_sparse}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_from_sparse(Column indices, Column values, Column denseShape, Column rank) {
    return call_function("try_slices_from_sparse", indices, values, denseShape, orLeftOut(rank));
  }

  /** Like {@code slices_from_sparse}, but NULL for a row on which that fails because of its data. */
  public static Column try_slices_from_sparse(Column indices, Column values, Column denseShape, int rank) {
    return call_function("try_slices_from_sparse", indices, values, denseShape, lit(rank));
  }

  /** Reduces the numbers or equally shaped slices of a group, element by element. */
  public static Column segment_agg(Column slice, Column op) {
    return call_function("segment_agg", slice, op);
  }

  /** Reduces the numbers or equally shaped slices of a group, element by element. */
  public static Column segment_agg(Column slice, Reduction op) {
    return call_function("segment_agg", slice, lit(op.sqlName()));
  }

  /** Adds up the IndexedSlices of a group, into one coalesced struct. */
  public static Column slices_agg(Column s, Column op) {
    return call_function("slices_agg", s, op);
  }

  /** Adds up the IndexedSlices of a group, into one coalesced struct. */
  public static Column slices_agg(Column s, Reduction op) {
    return call_function("slices_agg", s, lit(op.sqlName()));
  }

  /** A group's values in the order of their keys, and only the last {@code max_length} of them. */
  public static Column collect_sequence(Column value, Column orderKey) {
    return call_function("collect_sequence", value, orderKey);
  }

  /** A group's values in the order of their keys, and only the last {@code max_length} of them. */
  public static Column collect_sequence(Column value, Column orderKey, Column maxLength) {
    return call_function("collect_sequence", value, orderKey, orLeftOut(maxLength));
  }

  /** A group's values in the order of their keys, and only the last {@code max_length} of them. */
  public static Column collect_sequence(Column value, Column orderKey, int maxLength) {
    return call_function("collect_sequence", value, orderKey, lit(maxLength));
  }

  /** A group's values in the order of their keys, and only the last {@code max_length} of them. */
  public static Column collect_sequence(Column value, Column orderKey, Column maxLength, Column ignoreNulls) {
    return call_function("collect_sequence", value, orderKey, orLeftOut(maxLength), orLeftOut(ignoreNulls));
  }

  /** A group's values in the order of their keys, and only the last {@code max_length} of them. */
  public static Column collect_sequence(Column value, Column orderKey, int maxLength, boolean ignoreNulls) {
    return call_function("collect_sequence", value, orderKey, lit(maxLength), lit(ignoreNulls));
  }
}
