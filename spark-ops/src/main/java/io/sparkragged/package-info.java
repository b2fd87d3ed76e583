/**
 * Ragged tensor operations for Spark: {@link io.sparkragged.functions} on columns, and {@link
 * io.sparkragged.IndexedSlices}, {@link io.sparkragged.EmbeddingTable} and {@link
 * io.sparkragged.Vocabulary} on DataFrames.
 */
package io.sparkragged;
