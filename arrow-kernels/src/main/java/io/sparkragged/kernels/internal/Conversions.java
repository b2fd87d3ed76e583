package io.sparkragged.kernels.internal;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ElementWise;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Brings an argument into the form that kernels take: see {@link WholeNumbers} and {@link
 * MlVectors}.
 */
public final class Conversions {
  private Conversions() {}

  /** The builder of a column, and what appends a row to it, whether NULL or not. */
  private record Part(Builder output, IntConsumer appendRow) {}

  /**
   * Makes integers of numbers, or lists of vectors, inside any number of lists.
   *
   * @param fields for structs of such columns, the positions of those to convert; else empty
   * @param boxed whether each result has a struct around it, which tells NULL from a bad row
   */
  public static FieldVector convert(
      String name, FieldVector vector, List<Integer> fields, boolean boxed, Batch batch) {
    Column rows = new Column(vector);
    Part part =
        fields.isEmpty() ? converted(name, rows, batch) : structs(name, rows, fields, batch);
    return boxed
        ? batch.buildStructs(
            new StructBuilder(batch, List.of("value"), part.output), row -> false, part.appendRow)
        : batch.build(part.output, rows::isNull, part.appendRow);
  }

  private static Part converted(String name, Column rows, Batch batch) {
    if (rows.descend(rows.depth()).layout() == Layout.STRUCT) {
      MlVectors vectors = new MlVectors(name, rows, batch);
      return new Part(vectors.output(), vectors::appendRow);
    }
    ElementWise integers = WholeNumbers.integers(name, rows, batch);
    return new Part(integers.output(), row -> integers.appendRow(rows, row));
  }

  private static Part structs(String name, Column rows, List<Integer> fields, Batch batch) {
    List<String> names = rows.field().getChildren().stream().map(Field::getName).toList();
    Part[] parts = new Part[names.size()];
    Arrays.setAll(
        parts,
        i ->
            fields.contains(i)
                ? converted(name + "." + names.get(i), rows.child(i), batch)
                : copies(rows.child(i), batch));
    StructBuilder structs =
        new StructBuilder(
            batch, names, Arrays.stream(parts).map(Part::output).toArray(Builder[]::new));
    return unlessNull(
        rows,
        structs,
        row -> {
          for (Part part : parts) {
            part.appendRow.accept(row);
          }
          structs.endStruct();
        });
  }

  private static Part copies(Column lists, Batch batch) {
    CopyBuilder entries = new CopyBuilder(batch, lists.elements());
    ListBuilder copies = new ListBuilder(batch, entries);
    return unlessNull(
        lists,
        copies,
        row -> {
          entries.append(lists.start(row), lists.end(row));
          copies.endList();
        });
  }

  private static Part unlessNull(Column rows, Builder output, IntConsumer appendRow) {
    return new Part(
        output,
        row -> {
          if (rows.isNull(row)) {
            output.appendNull();
          } else {
            appendRow.accept(row);
          }
        });
  }
}
