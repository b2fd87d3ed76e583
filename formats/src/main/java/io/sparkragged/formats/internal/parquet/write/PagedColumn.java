package io.sparkragged.formats.internal.parquet.write;

import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.unsafe.Platform;

/**
 * Takes one leaf of a column apart into Parquet's levels and values.
 *
 * <pre>
 * rows         [a, NULL, b]   []   NULL
 * repetition    0  1     1    0    0       the depth at which a list goes on
 * definition    3  2     3    1    0       how much of the path is there
 * values        a        b
 * </pre>
 */
final class PagedColumn {
  /** Large rows end a page at this size, without waiting for the next regular check. */
  private static final int EARLY_END_BYTES = 4 << 20;

  private final String name;
  private final LeafPath.Step[] steps;

  /** The addresses of up to 64 structs whose field is about to be gathered. */
  private final long[] structs = new long[Long.SIZE];

  private final Levels repetitions;
  private final Levels definitions;
  private final PageValues values;
  private final ColumnChunk chunk;
  private final int pageBytes;
  private final int pageRows;
  private final int rowsBetweenSizeChecks;
  private int rows;

  PagedColumn(
      LeafPath path,
      ColumnDescriptor leaf,
      ParquetProperties properties,
      PageCompressor compressor,
      PageBuffers buffers) {
    name = path.name();
    steps = path.steps().toArray(LeafPath.Step[]::new);
    repetitions = new Levels(leaf.getMaxRepetitionLevel());
    definitions = new Levels(leaf.getMaxDefinitionLevel());
    values = PageValues.of(path.leafType(), leaf.getPrimitiveType());
    Dictionary dictionary =
        properties.isDictionaryEnabled(leaf)
            ? values.newDictionary(properties.getDictionaryPageSizeThreshold())
            : null;
    chunk = new ColumnChunk(leaf, values, dictionary, compressor, buffers);
    // Pages end about where parquet-java ends them, so that both keep the same dictionaries.
    pageBytes = properties.getPageSizeThreshold() - properties.getPageSizeThreshold() / 10;
    pageRows = properties.getPageRowCountLimit();
    rowsBetweenSizeChecks = Math.max(1, properties.getMinRowCountForPageSizeCheck());
  }

  /** Adds this column of a row, and returns how many bytes the column now holds. */
  long add(InternalRow row) throws IOException {
    addEntry(row, steps[0].ordinal(), 0, 0, 0, 0);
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

  /** Adds the value that a step has reached, which lies inside {@code depth} lists. */
  private void addEntry(
      SpecializedGetters parent, int index, int step, int depth, int repetition, int definition) {
    if (parent.isNullAt(index)) {
      requireNullable(step);
      addLevels(repetition, definition);
      return;
    }
    int present = steps[step].nullable() ? definition + 1 : definition;
    if (step + 1 == steps.length) {
      addLevels(repetition, present);
      values.add(parent, index);
      return;
    }
    LeafPath.Step next = steps[step + 1];
    if (next.kind() == LeafPath.Kind.FIELD) {
      InternalRow struct = parent.getStruct(index, next.fieldCount());
      addEntry(struct, next.ordinal(), step + 1, depth, repetition, present);
      return;
    }
    ArrayData list =
        switch (next.kind()) {
          case KEYS -> parent.getMap(index).keyArray();
          case VALUES -> parent.getMap(index).valueArray();
          default -> parent.getArray(index);
        };
    int length = list.numElements();
    if (length == 0) {
      addLevels(repetition, present);
    } else if (step + 2 == steps.length && list instanceof UnsafeArrayData scalars) {
      addScalars(scalars, repetition, present + 1);
    } else if (step + 3 == steps.length
        && steps[step + 2].kind() == LeafPath.Kind.FIELD
        && list instanceof UnsafeArrayData unsafe) {
      addFields(unsafe, repetition, present + 1);
    } else {
      for (int i = 0; i < length; i++) {
        addEntry(list, i, step + 1, depth + 1, i == 0 ? repetition : depth + 1, present + 1);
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
        requireNullable(steps.length - 1);
        definitions.set(firstLevel + first + Long.numberOfTrailingZeros(rest), nullDefinition);
      }
      values.addSelected(list, first, inList & ~nulls);
    }
  }

  /** Adds one field of each struct in an innermost list, 64 structs at a time. */
  private void addFields(UnsafeArrayData list, int repetition, int nullDefinition) {
    int length = list.numElements();
    repetitions.set(repetitions.addHighest(length), repetition);
    int firstLevel = definitions.addHighest(length);
    int last = steps.length - 1;
    int ordinal = steps[last].ordinal();
    int nullWord = ordinal / Long.SIZE * Long.BYTES;
    int slot =
        UnsafeRow.calculateBitSetWidthInBytes(steps[last].fieldCount()) + ordinal * Long.BYTES;
    Object base = list.getBaseObject();
    long start = list.getBaseOffset();
    long pointers = PageValues.elementsOffset(list);
    for (int first = 0; first < length; first += Long.SIZE) {
      long nulls = Platform.getLong(base, start + Long.BYTES + first / Byte.SIZE);
      int count = Math.min(length - first, Long.SIZE);
      long[] found = structs;
      long nullFields = 0;
      for (int i = 0; i < count; i++) {
        found[i] =
            start + (Platform.getLong(base, pointers + (long) (first + i) * Long.BYTES) >> 32);
      }
      for (int i = 0; nulls == 0 && i < count; i++) {
        nullFields |= Platform.getLong(base, found[i] + nullWord);
      }
      if (nulls != 0 || (nullFields >>> ordinal & 1) != 0) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
          if ((nulls >>> i & 1) != 0) {
            requireNullable(last - 1);
            definitions.set(firstLevel + first + i, nullDefinition);
          } else if ((Platform.getLong(base, structs[i] + nullWord) >>> ordinal & 1) != 0) {
            requireNullable(last);
            definitions.set(
                firstLevel + first + i, nullDefinition + (steps[last - 1].nullable() ? 1 : 0));
          } else {
            structs[kept++] = structs[i];
          }
        }
        count = kept;
      }
      values.addFields(base, structs, count, slot);
    }
  }

  private void requireNullable(int step) {
    if (!steps[step].nullable()) {
      long depth =
          Arrays.stream(steps, 0, step + 1).filter(s -> s.kind() != LeafPath.Kind.FIELD).count();
      throw new IllegalArgumentException(
          "ragged-parquet: column %s has a NULL%s, which its schema does not allow"
              .formatted(name, depth == 0 ? "" : " at list depth " + depth));
    }
  }

  private void endPage() throws IOException {
    chunk.addPage(rows, repetitions, definitions);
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
