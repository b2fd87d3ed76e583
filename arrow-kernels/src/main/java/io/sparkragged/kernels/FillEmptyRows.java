package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.SegmentReducer;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.Slices;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Gives every empty list one entry, so that what reduces or indexes it has something to take. */
public final class FillEmptyRows {
  private static final List<String> GRADIENT_FIELDS = List.of("d_values", "d_default");

  private FillEmptyRows() {}

  /**
   * Replaces each empty or NULL list by a list of the row's default value, which may be NULL.
   *
   * <pre>
   * values []          default x   gives [x]
   * values [[a], []]   default x   gives [[a], [x]]
   * </pre>
   *
   * <p>The lists filled are those whose entries have the type of {@code defaults}. NULL lists above
   * them stay NULL.
   */
  public static ListVector fill(ListVector values, FieldVector defaults, KernelContext context) {
    Batch batch = context.batch(values, defaults);
    Column rows = new Column(values);
    Column fillers = new Column(defaults);
    int depth = Math.max(1, rows.depth() - fillers.depth());
    CopyBuilder entries = new CopyBuilder(batch, rows.descend(depth), fillers);
    ListBuilder[] output = ListBuilder.nest(batch, depth, entries);
    return (ListVector)
        batch.build(output[0], row -> false, row -> fill(rows, row, row, output, 0, entries));
  }

  private static void fill(
      Column lists, int list, int row, ListBuilder[] output, int level, CopyBuilder entries) {
    boolean isNull = lists.isNull(list);
    if (level == output.length - 1) {
      if (isNull || lists.length(list) == 0) {
        entries.appendFiller(row, 1);
      } else {
        entries.append(lists.start(list), lists.end(list));
      }
    } else if (isNull) {
      output[level].appendNull();
      return;
    } else {
      for (int inner = lists.start(list); inner < lists.end(list); inner++) {
        fill(lists.elements(), inner, row, output, level + 1, entries);
      }
    }
    output[level].endList();
  }

  /**
   * The gradient of {@link #fill} on the outer level, as {@code struct<d_values, d_default>}.
   *
   * <pre>
   * gradient [7]      values []       gives ([], 7)
   * gradient [7, 8]   values [a, b]   gives ([7, 8], 0)
   * </pre>
   *
   * <p>A NULL row of {@code values} counts as empty.
   */
  public static StructVector gradient(
      ListVector gradient, ListVector values, KernelContext context) {
    Batch batch = context.batch(gradient, values);
    Column gradients = new Column(gradient);
    Column rows = new Column(values);
    Slices slices = new Slices("grad", gradients);
    SegmentReducer toValues = new SegmentReducer(batch, slices, Reduction.SUM);
    SegmentReducer toDefault = new SegmentReducer(batch, slices, Reduction.SUM);
    ListBuilder valueLists = new ListBuilder(batch, toValues.output());
    return batch.buildStructs(
        new StructBuilder(batch, GRADIENT_FIELDS, valueLists, toDefault.output()),
        gradients::isNull,
        row -> {
          int size = rows.isNull(row) ? 0 : rows.length(row);
          Checks.sameCount("grad", gradients.length(row), "the filled row", Math.max(1, size));
          Shape shape = slices.shapeOfRow(row);
          int first = gradients.start(row);
          for (int entry = first; entry < first + size; entry++) {
            toValues.copy(shape, entry);
          }
          valueLists.endList();
          if (size == 0) {
            toDefault.copy(shape, first);
          } else {
            toDefault.reduceRun(shape, first, first);
          }
        });
  }
}
