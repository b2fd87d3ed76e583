package io.sparkragged.udf.internal.exec.sweep;

import io.sparkragged.bridge.internal.BadDataException;
import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.kernels.internal.aggregate.EventSweep;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.move.BlockReader;
import io.sparkragged.udf.internal.exec.batch.TaskIterator;
import io.sparkragged.udf.internal.exec.spill.HeapAccount;
import io.sparkragged.udf.internal.exec.spill.SpillFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Feeds a partition's blocks to an {@link EventSweep}, which spills when memory runs out. */
final class SweepIterator extends TaskIterator {
  private final SweepTask plan;
  private final SweepTask.Shape shape;
  private final scala.collection.Iterator<InternalRow> blocks;
  private final int firstValue;
  private final BlockReader events;
  private final BlockReader rows;
  private final EventSweep sweep;
  private final HeapAccount memory;
  private final List<SpillFile> files = new ArrayList<>();
  private final ValueWriter[] carriedWriters;
  private final ValueWriter[] valueWriters;
  private final RowBuffer buffer = new RowBuffer();
  private final UnsafeRow output;
  private EventSweep.@Nullable Result result;
  private int nextRow;

  SweepIterator(SweepTask plan, scala.collection.Iterator<InternalRow> blocks) {
    this.plan = plan;
    this.blocks = blocks;
    shape = plan.shape();
    firstValue = shape.events().parts().size() - shape.valueCount();
    int firstCarried = shape.keyCount() + 1;
    List<DataType> values =
        shape.events().typesOfParts(firstValue, firstValue + shape.valueCount());
    List<DataType> carried = shape.rows().typesOfParts(firstCarried, shape.rows().parts().size());
    events = new BlockReader(workspace.newStorages(shape.events().types()));
    rows = new BlockReader(workspace.newStorages(shape.rows().types()));
    EventSweep.Vectors vectors =
        new EventSweep.Vectors(
            workspace.newStorages(shape.rows().typesOfParts(0, firstCarried)),
            workspace.newStorages(values),
            workspace.newStorages(carried));
    sweep = new EventSweep(shape.range(), vectors, plan.maxRowElements(), this::newFile);
    memory = new HeapAccount(task, plan.maxSortBytes(), this::spill);
    carriedWriters = carried.stream().map(ValueWriter::create).toArray(ValueWriter[]::new);
    valueWriters = values.stream().map(ValueWriter::create).toArray(ValueWriter[]::new);
    output = new UnsafeRow(carried.size() + values.size());
  }

  @Override
  protected boolean isReady() {
    return result != null && nextRow < result.size();
  }

  @Override
  protected void advance() {
    memory.beginUse();
    try {
      while (result == null && blocks.hasNext()) {
        add(blocks.next());
      }
      task.killTaskIfInterrupted();
      long started = System.nanoTime();
      result = sweep.next(plan.limits().inputBytes());
      nextRow = 0;
      memory.shrinkTo(sweep.bytes());
      plan.metrics().kernelTime().add(System.nanoTime() - started);
      plan.metrics().batches().add(1);
    } catch (BadRow e) {
      String reason = Settings.nameIn(e.reason());
      throw new BadDataException(shape.range().direction().operation() + ": " + reason, 0);
    } finally {
      memory.endUse();
    }
  }

  @Override
  protected InternalRow takeRow() {
    EventSweep.Result batch = Objects.requireNonNull(result);
    int fields = output.numFields();
    buffer.clear();
    buffer.extendWithZeros(UnsafeRow.calculateBitSetWidthInBytes(fields) + 8L * fields);
    for (int i = 0; i < carriedWriters.length; i++) {
      carriedWriters[i].writeField(buffer, 0, fields, i, batch.carried()[i], nextRow);
    }
    for (int i = 0; i < valueWriters.length; i++) {
      valueWriters[i].writeArrayField(
          buffer,
          fields,
          carriedWriters.length + i,
          batch.values()[i],
          batch.starts()[nextRow],
          batch.ends()[nextRow]);
    }
    nextRow++;
    plan.metrics().rows().add(1);
    return buffer.point(output, 0, buffer.size());
  }

  @Override
  protected void release() {
    memory.beginUse();
    try {
      sweep.clear();
      memory.shrinkTo(0);
      files.forEach(SpillFile::close);
    } finally {
      memory.endUse();
    }
  }

  private void add(InternalRow block) {
    long started = System.nanoTime();
    byte[] bytes = block.getBinary(SweepTask.BLOCK_FIELD);
    if (block.getBoolean(SweepTask.IS_EVENTS_FIELD)) {
      sweep.addEvents(partsOf(events.read(bytes), shape.events()), firstValue);
    } else {
      sweep.addRows(partsOf(rows.read(bytes), shape.rows()));
    }
    plan.metrics().kernelTime().add(System.nanoTime() - started);
    plan.metrics().recordPeakMemory(sweep.bytes());
    if (!memory.admits(sweep.bytes()) && memory.isWorthSpilling()) {
      spill();
    }
  }

  private void spill() {
    if (sweep.bytes() > 0) {
      plan.spills().add(1);
      task.taskMetrics().incMemoryBytesSpilled(sweep.bytes());
      sweep.spill();
    }
    memory.shrinkTo(0);
  }

  private SpillFile newFile() {
    SpillFile file = new SpillFile(task);
    files.add(file);
    return file;
  }

  private static Column[] partsOf(Column[] block, SweepTask.Side side) {
    return side.parts().stream().map(position -> block[position]).toArray(Column[]::new);
  }
}
