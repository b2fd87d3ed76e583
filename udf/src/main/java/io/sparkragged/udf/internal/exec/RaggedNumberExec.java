package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.SelectedRows;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Adds numbers that read no column, such as {@code monotonically_increasing_id()}, to a scan's
 * vectors. Events are numbered like this to keep their order in a file.
 */
public final class RaggedNumberExec extends SelectingExec {
  private static final long serialVersionUID = 1L;

  private final scala.collection.immutable.List<NamedExpression> numbers;

  public RaggedNumberExec(scala.collection.Seq<NamedExpression> numbers, SparkPlan child) {
    super(child);
    this.numbers = numbers.toList();
  }

  /** Returns null unless each field is a column of the source or such a number. */
  static @Nullable SparkPlan over(SparkPlan source, List<NamedExpression> fields) {
    List<NamedExpression> added =
        fields.stream().filter(field -> !(field instanceof Attribute)).toList();
    if (added.isEmpty()) {
      return source;
    }
    return added.stream().map(Expression.class::cast).allMatch(RaggedNumberExec::isNumber)
        ? new RaggedNumberExec(Scala.seq(added), source)
        : null;
  }

  private static boolean isNumber(Expression field) {
    return field.references().isEmpty()
        && !field.nullable()
        && field.dataType().equals(DataTypes.LongType);
  }

  @Override
  RDD<SelectedRows> select(RDD<SelectedRows> input) {
    List<Expression> bound =
        bind(Scala.list(numbers).stream().map(Expression.class::cast).toList());
    return Rdds.mapPartitions(
        input,
        SelectedRows.class,
        (partition, batches) -> {
          UnsafeProjection next = UnsafeProjection.create(Scala.<Expression>seq(bound));
          next.initialize(partition);
          return batches.map(rows -> rows.withNumbers(next, bound.size()));
        });
  }

  @Override
  SparkPlan onRows(SparkPlan rows) {
    List<NamedExpression> fields = Scala.list(rows.output());
    fields.addAll(Scala.list(numbers));
    return new ProjectExec(Scala.seq(fields), rows);
  }

  @Override
  protected List<Object> fields() {
    return List.of(numbers, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedNumberExec(numbers, newChild);
  }
}
