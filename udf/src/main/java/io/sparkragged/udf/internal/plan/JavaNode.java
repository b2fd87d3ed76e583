package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** What the Scala compiler would generate for a logical operator. */
public abstract class JavaNode extends LogicalPlan {
  private final scala.collection.immutable.List<LogicalPlan> children;

  JavaNode(LogicalPlan... children) {
    this.children = Scala.seq(List.of(children));
  }

  /** Returns the arguments of the one public constructor, by which Spark copies a node. */
  abstract List<Object> fields();

  abstract LogicalPlan withChildren(List<LogicalPlan> newChildren);

  @Override
  public final scala.collection.immutable.List<LogicalPlan> children() {
    return children;
  }

  // Scala 2.12 and 2.13 mean different types by IndexedSeq. Each build overrides one of these two.
  @SuppressWarnings("MissingOverride")
  public final LogicalPlan withNewChildrenInternal(
      scala.collection.IndexedSeq<LogicalPlan> newChildren) {
    return withChildren(Scala.list(newChildren));
  }

  @SuppressWarnings("MissingOverride")
  public final LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> newChildren) {
    return withChildren(Scala.list(newChildren));
  }

  /**
   * Spark would add a hidden column that is asked for to the input, which some read by position.
   */
  @Override
  public final scala.collection.immutable.List<Attribute> metadataOutput() {
    return Scala.seq(List.of());
  }

  @Override
  public final int productArity() {
    return fields().size();
  }

  @Override
  public final Object productElement(int index) {
    return fields().get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof JavaNode that && canEqual(that) && fields().equals(that.fields());
  }

  @Override
  public final int hashCode() {
    return fields().hashCode();
  }
}
