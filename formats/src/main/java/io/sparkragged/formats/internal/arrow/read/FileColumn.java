package io.sparkragged.formats.internal.arrow.read;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a part of one, as a file's schema describes it.
 *
 * @param path the column's dotted name, for error messages
 * @param type the Spark type that holds its values, if there is one
 */
record FileColumn(
    String name,
    String path,
    ColumnLayout layout,
    @Nullable DataType type,
    List<FileColumn> children) {

  String describeType() {
    if (type != null) {
      return type.catalogString();
    } else if (layout instanceof ColumnLayout.Unsupported unsupported) {
      return "Arrow's " + unsupported.name();
    }
    return children.stream()
        .filter(child -> child.type() == null)
        .map(FileColumn::describeType)
        .distinct()
        .collect(Collectors.joining(" and "));
  }
}
