package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.aggregate.BatchReducer;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.BatchSource;
import io.sparkragged.udf.internal.exec.batch.TaskIterator;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.SparkPlan;

/** Runs a {@link BatchReducer} on all columns of each partition, and gives a row for each block. */
public final class RaggedReduceExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final Reducers reducers;
  private final Attribute block;

  /** Makes a reducer, on any executor. */
  public interface Reducers extends Supplier<BatchReducer>, Serializable {}

  public RaggedReduceExec(Reducers reducers, Attribute block, SparkPlan child) {
    super(child);
    this.reducers = reducers;
    this.block = block;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Expression> inputs = bind(Scala.list(child().output()));
    BatchLimits limits = BatchLimits.fromSettings();
    Reducers made = reducers;
    return mapInput(
        (partition, input, columnar) -> {
          BatchSource.Plan plan = new BatchSource.Plan(inputs, List.of(), limits.inputBytes());
          return new Blocks(
              made.get(),
              inputs.size(),
              limits.rows(),
              workspace -> BatchSource.of(input, columnar, plan, partition, workspace));
        });
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(List.of(block));
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  protected List<Object> fields() {
    return List.of(reducers, block, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedReduceExec(reducers, block, newChild);
  }

  private static final class Blocks extends TaskIterator {
    private final BatchReducer reducer;
    private final int columnCount;
    private final int batchRows;
    private final BatchSource source;
    private Iterator<byte[]> ready = Collections.emptyIterator();
    private boolean finished;

    Blocks(
        BatchReducer reducer,
        int columnCount,
        int batchRows,
        Function<Workspace, BatchSource> open) {
      this.reducer = reducer;
      this.columnCount = columnCount;
      this.batchRows = batchRows;
      source = open.apply(workspace);
    }

    @Override
    protected void advance() {
      while (!ready.hasNext() && !finished) {
        task.killTaskIfInterrupted();
        finished = source.load(batchRows) == 0;
        ready = (finished ? reducer.finish() : reducer.add(columns())).iterator();
      }
    }

    @Override
    protected InternalRow takeRow() {
      return new GenericInternalRow(new Object[] {ready.next()});
    }

    @Override
    protected boolean isReady() {
      return ready.hasNext();
    }

    private Column[] columns() {
      Column[] columns = new Column[columnCount];
      Arrays.setAll(columns, input -> new Column(source.vector(input)));
      return columns;
    }
  }
}
