package io.sparkragged.formats.internal.arrow.read;

import java.util.List;

/**
 * A column's part of one record batch.
 *
 * @param offset where the batch starts in the file
 * @param inDictionary whether the entries are read in any order, and not from first to last
 */
record ColumnData(
    FileColumn column,
    long offset,
    long length,
    boolean hasNulls,
    boolean inDictionary,
    List<BodyBuffer> buffers,
    List<ColumnData> children) {}
