package io.sparkragged.udf.internal.exec.aggregate;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** A group's key in a message, with its values as {@code show()} prints them. */
final class KeyText {
  private static final int LONGEST_VALUE = 100;

  private KeyText() {}

  static String remark(List<Expression> grouping, InternalRow key) {
    if (grouping.isEmpty()) {
      return "";
    }
    return IntStream.range(0, grouping.size())
        .mapToObj(field -> valueOf(key, field, grouping.get(field).dataType()))
        .collect(Collectors.joining(", ", " (for the key ", ")"));
  }

  private static String valueOf(InternalRow key, int field, DataType type) {
    Expression text =
        new ToPrettyString(
            new BoundReference(field, type, true),
            Option.apply(SQLConf.get().sessionLocalTimeZone()));
    return StringUtils.abbreviate(String.valueOf(text.eval(key)), LONGEST_VALUE);
  }
}
