package io.sparkragged.formats.internal.parquet.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.Platform;

/**
 * Takes a column of scalars, or of lists of them, apart into Parquet's levels and values.
 *
 * <pre>
 * rows         [a, NULL, b]   []   NULL
 * repetition    0  1     1    0    0       the depth at which a list goes on
 * definition    3  2     3    1    0       how much of the path is there
 * values        a        b
 * </pre>
 */
final class PagedColumn {
  /** Each list takes up to two definition levels, and a level is kept in a byte. */
  private static final int MAX_LIST_DEPTH = 127;

  /** Large rows end a page at this size, without waiting for the next regular check. */
  private static final int EARLY_END_BYTES = 4 << 20;

  private final String name;
  private final int ordinal;
  private final int listDepth;

  /** By depth, with the column itself at 0. */
  private final boolean[] nullable;

  private final Levels repetitions;
  private final Levels definitions;
  private final PageValues values;
  private final ColumnChunk chunk;
  private final int pageBytes;
  private final int pageRows;
  private final int rowsBetweenSizeChecks;
  private int rows;

  static boolean supports(DataType type) {
    DataType element = type;
    for (int depth = 0; depth < MAX_LIST_DEPTH && element instanceof ArrayType list; depth++) {
      element = list.elementType();
    }
    return PageValues.of(element) != null;
  }

  PagedColumn(
      StructField field,
      int ordinal,
      ColumnDescriptor leaf,
      ParquetProperties properties,
      PageCompressor compressor,
      PageBuffers buffers) {
    this.ordinal = ordinal;
    name = field.name();
    listDepth = leaf.getMaxRepetitionLevel();
    nullable = new boolean[listDepth + 1];
    nullable[0] = field.nullable();
    DataType element = field.dataType();
    for (int depth = 1; element instanceof ArrayType list; depth++) {
      nullable[depth] = list.containsNull();
      element = list.elementType();
    }
    repetitions = new Levels(listDepth);
    definitions = new Levels(leaf.getMaxDefinitionLevel());
    values = requireNonNull(PageValues.of(element));
    Dictionary dictionary =
        properties.isDictionaryEnabled(leaf)
            ? values.newDictionary(properties.getDictionaryPageSizeThreshold())
            : null;
    chunk = new ColumnChunk(leaf, dictionary, compressor, buffers);
    // Pages end about where parquet-java ends them, so that both keep the same dictionaries.
    pageBytes = properties.getPageSizeThreshold() - properties.getPageSizeThreshold() / 10;
    pageRows = properties.getPageRowCountLimit();
    rowsBetweenSizeChecks = Math.max(1, properties.getMinRowCountForPageSizeCheck());
  }

  /** Adds this column of a row, and returns how many bytes the column now holds. */
  long add(InternalRow row) throws IOException {
    addEntry(row, ordinal, 0, 0, 0);
    rows++;
    long held = 2L * definitions.count() + values.plain.size();
    if (rows >= pageRows || (held >= pageBytes && isPageFull(held))) {
      endPage();
      return chunk.bytes();
    }
    return chunk.bytes() + held;
  }

  private boolean isPageFull(long held) {
    return held >= EARLY_END_BYTES + (long) pageBytes
        || (rows % rowsBetweenSizeChecks == 0
            && values.plain.size() + definitions.count() / Byte.SIZE >= pageBytes);
  }

  private void addEntry(
      SpecializedGetters parent, int index, int depth, int repetition, int definition) {
    if (parent.isNullAt(index)) {
      requireNullable(depth);
      addLevels(repetition, definition);
      return;
    }
    int present = nullable[depth] ? definition + 1 : definition;
    if (depth == listDepth) {
      addLevels(repetition, present);
      values.add(parent, index);
      return;
    }
    ArrayData list = parent.getArray(index);
    int length = list.numElements();
    if (length == 0) {
      addLevels(repetition, present);
    } else if (depth + 1 == listDepth && list instanceof UnsafeArrayData scalars) {
      addScalars(scalars, repetition, present + 1);
    } else {
      for (int i = 0; i < length; i++) {
        addEntry(list, i, depth + 1, i == 0 ? repetition : depth + 1, present + 1);
      }
    }
  }

  private void addLevels(int repetition, int definition) {
    repetitions.set(repetitions.addHighest(1), repetition);
    definitions.set(definitions.addHighest(1), definition);
  }

  /** Adds an innermost list, 64 elements at a time. */
  private void addScalars(UnsafeArrayData list, int repetition, int nullDefinition) {
    int length = list.numElements();
    repetitions.set(repetitions.addHighest(length), repetition);
    int firstLevel = definitions.addHighest(length);
    long nullBits = list.getBaseOffset() + Long.BYTES;
    for (int word = 0; word <= (length - 1) / Long.SIZE; word++) {
      int first = word * Long.SIZE;
      long inList = -1L >>> (Long.SIZE - Math.min(length - first, Long.SIZE));
      long nulls = inList & Platform.getLong(list.getBaseObject(), nullBits + first / Byte.SIZE);
      for (long rest = nulls; rest != 0; rest &= rest - 1) {
        requireNullable(listDepth);
        definitions.set(firstLevel + first + Long.numberOfTrailingZeros(rest), nullDefinition);
      }
      values.addSelected(list, first, inList & ~nulls);
    }
  }

  private void requireNullable(int depth) {
    if (!nullable[depth]) {
      throw new IllegalArgumentException(
          "ragged-parquet: column %s has a NULL%s, which its schema does not allow"
              .formatted(name, depth == 0 ? "" : " at list depth " + depth));
    }
  }

  private void endPage() throws IOException {
    chunk.addPage(rows, repetitions, definitions, values);
    rows = 0;
    repetitions.clear();
    definitions.clear();
    values.clear();
  }

  void writeTo(ParquetFileWriter file) throws IOException {
    if (rows > 0) {
      endPage();
    }
    chunk.writeTo(file);
  }
}
