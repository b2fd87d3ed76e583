package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.move.Copier;
import io.sparkragged.kernels.internal.move.Runs;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Builds a column of any type out of entries of the input, by recording which go where. It usually
 * lies inside a list, so that a NULL row needs no entry of it.
 */
public final class CopyBuilder implements Builder {
  /** Far past any limit, and far enough from overflow that such charges can be added up. */
  private static final double MAX_CHARGE = 0x1p40;

  private static final int MAIN = 0;
  private static final int FILLER = 1;

  private final Batch batch;
  private final Column[] sources;
  private final int bytesPerEntry;
  private final Runs runs;

  public CopyBuilder(Batch batch, Column source) {
    this(batch, new Column[] {source});
  }

  /** Copies from {@code source} and from a column of fill values of the same type. */
  public CopyBuilder(Batch batch, Column source, Column filler) {
    this(batch, new Column[] {source, filler});
    if (!filler.hasTypeOf(source)) {
      throw new IllegalArgumentException(
          "the fill value " + filler.field() + " lacks the type of the entries " + source.field());
    }
  }

  private CopyBuilder(Batch batch, Column[] sources) {
    this.batch = batch;
    this.sources = sources;
    bytesPerEntry = Footprint.bytesPerEntry(sources[MAIN]);
    runs = new Runs(2 * batch.rowCount());
  }

  public void append(int from, int to) {
    runs.forward(MAIN, from, to - from, 1);
    batch.charge(bytes(MAIN, from, to));
  }

  public void appendReversed(int from, int to) {
    runs.backward(MAIN, from, to - from);
    batch.charge(bytes(MAIN, from, to));
  }

  public void appendRepeated(int entry, long times) {
    repeat(MAIN, entry, times);
  }

  public void appendFiller(int entry, long times) {
    repeat(FILLER, entry, times);
  }

  /** Appends a range of the fill values, as {@link #append} does of the source. */
  public void appendFillers(int from, int to) {
    runs.forward(FILLER, from, to - from, 1);
    batch.charge(bytes(FILLER, from, to));
  }

  /** Appends each entry as often as its count says; the counts add up to {@code total}. */
  public void appendTiled(int from, int to, Column counts, int firstCount, long total) {
    runs.tiled(MAIN, from, to - from, counts, firstCount, batch.checkElements(total));
    if (bytesPerEntry > 0) {
      batch.charge(total * bytesPerEntry);
      return;
    }
    double bytes = 0;
    for (int entry = from; entry < to; entry++) {
      bytes += (double) bytes(MAIN, entry, entry + 1) * counts.integer(firstCount + entry - from);
    }
    batch.charge((long) Math.min(bytes, MAX_CHARGE));
  }

  @Override
  public long size() {
    return runs.size();
  }

  @Override
  public void appendNull() {
    if (sources.length == 1 || !sources[FILLER].isNull(0)) {
      throw new UnsupportedOperationException("a NULL can be copied only from the fill values");
    }
    appendFiller(0, 1);
  }

  @Override
  public void truncate(int size) {
    runs.truncate(size);
  }

  @Override
  public long mostElementsSince(int first) {
    long[] counts = new long[Footprint.nodes(sources[MAIN])];
    runs.visitSince(
        first,
        (source, from, to, times) -> Footprint.count(sources[source], from, to, times, counts, 0));
    return Arrays.stream(counts).max().orElseThrow();
  }

  @Override
  public Field field(String name) {
    Field field = sources[MAIN].field();
    FieldType type =
        new FieldType(true, field.getType(), field.getDictionary(), field.getMetadata());
    return new Field(name, type, field.getChildren());
  }

  @Override
  public void writeTo(Storage target) {
    Copier.copy(runs, sources, target);
  }

  private void repeat(int source, int entry, long times) {
    runs.forward(source, entry, 1, batch.checkElements(times));
    batch.charge((long) Math.min((double) bytes(source, entry, entry + 1) * times, MAX_CHARGE));
  }

  private long bytes(int source, int from, int to) {
    return bytesPerEntry > 0
        ? (long) (to - from) * bytesPerEntry
        : Footprint.bytes(sources[source], from, to);
  }
}
