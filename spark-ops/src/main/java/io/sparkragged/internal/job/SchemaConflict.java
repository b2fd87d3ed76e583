package io.sparkragged.internal.job;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the file and the column whose type keeps Spark from merging schemas; it names neither. */
final class SchemaConflict {
  private SchemaConflict() {}

  static boolean caused(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("[CANNOT_MERGE_"));
  }

  /** Takes files that cannot be merged, and a function that merges the schemas of some. */
  static Optional<String> describe(List<Path> files, Function<List<Path>, StructType> merge) {
    StructType earlier = new StructType();
    int merging = 0;
    int failing = files.size();
    while (failing - merging > 1) {
      int middle = (merging + failing) >>> 1;
      try {
        earlier = merge.apply(files.subList(0, middle));
        merging = middle;
      } catch (Exception failure) {
        failing = middle;
      }
    }
    Path file = files.get(merging);
    String before = merging == 1 ? RealPaths.display(files.get(0)) : "the files before it";
    return difference("", earlier, merge.apply(List.of(file)))
        .map(
            found ->
                ("The column '%s' is %s in %s, but %s in %s; give --schema with a type that reads"
                        + " both, or pick files of one kind with a glob")
                    .formatted(
                        found.column(),
                        found.later().simpleString(),
                        RealPaths.display(file),
                        found.earlier().simpleString(),
                        before));
  }

  private record Difference(String column, DataType earlier, DataType later) {}

  private static Optional<Difference> difference(String name, DataType earlier, DataType later) {
    if (earlier instanceof StructType first && later instanceof StructType second) {
      for (StructField field : second.fields()) {
        String nested = name.isEmpty() ? field.name() : name + "." + field.name();
        Optional<Difference> found =
            ColumnNames.find(field.name(), first)
                .flatMap(own -> difference(nested, first.apply(own).dataType(), field.dataType()));
        if (found.isPresent()) {
          return found;
        }
      }
      return Optional.empty();
    } else if (earlier instanceof ArrayType first && later instanceof ArrayType second) {
      return difference(name + "[]", first.elementType(), second.elementType());
    } else if (earlier instanceof MapType first && later instanceof MapType second) {
      return difference(name + ".key", first.keyType(), second.keyType())
          .or(() -> difference(name + ".value", first.valueType(), second.valueType()));
    }
    boolean merges =
        (earlier instanceof DecimalType first && later instanceof DecimalType second)
            ? first.scale() == second.scale()
            : earlier.equals(later);
    return merges ? Optional.empty() : Optional.of(new Difference(name, earlier, later));
  }
}
