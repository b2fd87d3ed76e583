package io.sparkragged.bridge.internal.shim;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.jspecify.annotations.Nullable;

/**
 * What the Scala compiler would generate for a case class. Catalyst relies on it to compare, copy
 * and print expressions.
 */
public abstract class JavaExpression extends Expression implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Returns the arguments of the one public constructor, in order. */
  protected abstract List<Object> fields();

  protected abstract Expression withChildren(List<Expression> children);

  // Scala 2.12 and 2.13 mean different types by IndexedSeq. Each build overrides one of these two.
  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return withChildren(Scala.list(children));
  }

  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return withChildren(Scala.list(children));
  }

  @Override
  public int productArity() {
    return fields().size();
  }

  @Override
  public Object productElement(int index) {
    return fields().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JavaExpression that && canEqual(that) && fields().equals(that.fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  /** Returns code that runs {@code before} and then takes the value, or NULL, from a Java call. */
  protected final ExprCode resultOf(
      CodegenContext context, ExprCode result, Block before, String call) {
    String boxed = context.freshName("boxed");
    String type = CodeGenerator.javaType(dataType());
    String code =
        String.format(
            "Object %1$s = %2$s;%nboolean %3$s = %1$s == null;%n%4$s %5$s = %6$s;%n"
                + "if (!%3$s) %5$s = (%7$s) %1$s;",
            boxed,
            call,
            result.isNull().code(),
            type,
            result.value().code(),
            CodeGenerator.defaultValue(dataType(), false),
            CodeGenerator.boxedType(dataType()));
    return result.copy(before.$plus(block(code)), result.isNull(), result.value());
  }

  /** Returns Java for a child's value as an object. */
  protected static String boxed(ExprCode child) {
    return "(" + child.isNull().code() + " ? null : (Object) " + child.value().code() + ")";
  }

  protected static Block block(String code) {
    return new CodeBlock(Scala.seq(List.of(code)), Scala.seq(List.of()));
  }
}
