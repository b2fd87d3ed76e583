package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.shim.JavaExpression;
import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A hash bucket of a struct, from 1 to {@link #BUCKETS}, or NULL if the task has lately seen that
 * struct. It thins out repeats in fixed memory: each value gets its bucket at least once.
 */
public final class BucketIfNew extends JavaExpression {
  public static final int BUCKETS = 64;
  private static final long serialVersionUID = 1L;

  private final Expression struct;
  private transient @Nullable Recent recent;

  public BucketIfNew(Expression struct) {
    this.struct = struct;
  }

  /** The 64-bit hashes of the structs that one task has seen last. */
  public static final class Recent {
    private final long[] hashes = new long[4096];
    private final UnsafeProjection toBytes;

    Recent(StructType type) {
      toBytes = UnsafeProjection.create(type);
    }

    public @Nullable Object bucket(Object value) {
      UnsafeRow bytes = toBytes.apply((InternalRow) value);
      long hash =
          XXH64.hashUnsafeBytes(
              bytes.getBaseObject(), bytes.getBaseOffset(), bytes.getSizeInBytes(), 0);
      int slot = Math.floorMod(hash, hashes.length);
      if (hashes[slot] == hash) {
        return null;
      }
      hashes[slot] = hash;
      return 1 + slot % BUCKETS;
    }
  }

  /** Called by generated code too, where each instance of a class needs its own. */
  public Recent newRecent() {
    return new Recent((StructType) struct.dataType());
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    if (recent == null) {
      recent = newRecent();
    }
    return recent.bucket(struct.eval(row));
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    String self = context.addReferenceObj("bucket", this, BucketIfNew.class.getName());
    String state =
        context.addMutableState(
            Recent.class.getName(),
            "recent",
            name -> name + " = " + self + ".newRecent();",
            false,
            true);
    ExprCode value = struct.genCode(context);
    return resultOf(context, result, value.code(), state + ".bucket(" + boxed(value) + ")");
  }

  @Override
  public boolean deterministic() {
    return false;
  }

  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Scala.seq(List.of(struct));
  }

  @Override
  public DataType dataType() {
    return DataTypes.IntegerType;
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return "bucket_if_new";
  }

  @Override
  protected List<Object> fields() {
    return List.of(struct);
  }

  @Override
  protected Expression withChildren(List<Expression> children) {
    return new BucketIfNew(children.get(0));
  }
}
