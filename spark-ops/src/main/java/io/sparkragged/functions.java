// Generated from FunctionCatalog; GeneratedFilesTest says how to write it anew.
package io.sparkragged;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;

import org.apache.spark.sql.Column;

/**
 * The ragged functions for DataFrames, in the manner of {@code org.apache.spark.sql.functions}.
 *
 * <p>They call the SQL functions by name, so the SparkSession must have the library on: see {@link
 * RaggedExtensions} and {@link Ragged#register}. An option given as a column must be a literal.
 */
public final class functions {
  private functions() {}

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

  /** Reverses the first {@code length} entries of a sequence and leaves the rest in place. */
  public static Column reverse_sequence(Column values, long length, int seqAxis, int batchAxis) {
    return call_function("reverse_sequence", values, lit(length), lit(seqAxis), lit(batchAxis));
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

  /** Like {@code reverse_sequence}, but NULL for a row on which that fails because of its data. */
  public static Column try_reverse_sequence(Column values, long length, int seqAxis, int batchAxis) {
    return call_function("try_reverse_sequence", values, lit(length), lit(seqAxis), lit(batchAxis));
  }

  /** Gives {@code [default]} for an empty or NULL row, and else the row. */
  public static Column fill_empty_rows(Column values, Column defaultValue) {
    return call_function("fill_empty_rows", values, defaultValue);
  }

  /** Gives {@code [default]} for an empty or NULL row, and else the row. */
  public static Column fill_empty_rows(Column values, Object defaultValue) {
    return call_function("fill_empty_rows", values, lit(defaultValue));
  }

  /** Like {@code fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_fill_empty_rows(Column values, Column defaultValue) {
    return call_function("try_fill_empty_rows", values, defaultValue);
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
    return call_function("ragged_fill_empty_rows", valueRowids, values, nrows, defaultValue);
  }

  /** Fills the empty rows of a ragged tensor given by its row ids, as {@code tf.raw_ops.RaggedFillEmptyRows} does. */
  public static Column ragged_fill_empty_rows(Column valueRowids, Column values, long nrows, Object defaultValue) {
    return call_function("ragged_fill_empty_rows", valueRowids, values, lit(nrows), lit(defaultValue));
  }

  /** Like {@code ragged_fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_fill_empty_rows(Column valueRowids, Column values, Column nrows, Column defaultValue) {
    return call_function("try_ragged_fill_empty_rows", valueRowids, values, nrows, defaultValue);
  }

  /** Like {@code ragged_fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_ragged_fill_empty_rows(Column valueRowids, Column values, long nrows, Object defaultValue) {
    return call_function("try_ragged_fill_empty_rows", valueRowids, values, lit(nrows), lit(defaultValue));
  }

  /** Fills the empty rows of a SparseTensor, as {@code tf.raw_ops.SparseFillEmptyRows} does. */
  public static Column sparse_fill_empty_rows(Column indices, Column values, Column denseShape, Column defaultValue) {
    return call_function("sparse_fill_empty_rows", indices, values, denseShape, defaultValue);
  }

  /** Fills the empty rows of a SparseTensor, as {@code tf.raw_ops.SparseFillEmptyRows} does. */
  public static Column sparse_fill_empty_rows(Column indices, Column values, Column denseShape, Object defaultValue) {
    return call_function("sparse_fill_empty_rows", indices, values, denseShape, lit(defaultValue));
  }

  /** Like {@code sparse_fill_empty_rows}, but NULL for a row on which that fails because of its data. */
  public static Column try_sparse_fill_empty_rows(Column indices, Column values, Column denseShape, Column defaultValue) {
    return call_function("try_sparse_fill_empty_rows", indices, values, denseShape, defaultValue);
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
}
