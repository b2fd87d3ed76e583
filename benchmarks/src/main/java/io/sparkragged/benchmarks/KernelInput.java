package io.sparkragged.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedWidthVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.complex.ListVector;

/**
 * The kernels' arguments, the same on every run. The lists are distributed as in {@link Lists}. The
 * slices are one row's, with 16 to a segment on average.
 */
final class KernelInput implements AutoCloseable {
  private static final int WIDTH = 64;
  private static final int SLICES_PER_SEGMENT = 16;

  final ListVector items;
  final IntVector length;
  final ListVector counts;
  final BigIntVector zeros;
  final ListVector slices;
  final ListVector segmentIds;
  final IntVector segmentCount;

  private final SplittableRandom random = new SplittableRandom(1);
  private final BufferAllocator allocator;

  KernelInput(int rows, BufferAllocator allocator) {
    this.allocator = allocator;
    int[] sizes = new int[rows];
    Arrays.setAll(sizes, row -> random.nextInt(10) == 0 ? 0 : random.nextInt(1, 111));
    int total = Arrays.stream(sizes).sum();
    items = lists(sizes, longs(total, () -> random.nextInt(1_000_000)));
    length = integers(rows, row -> random.nextInt(sizes[row] + 1));
    counts = lists(sizes, integers(total, i -> random.nextInt(4)));
    zeros = longs(rows, () -> 0);

    int segments = Math.max(1, rows / SLICES_PER_SEGMENT);
    int[] widths = new int[rows];
    Arrays.fill(widths, WIDTH);
    slices = lists(new int[] {rows}, lists(widths, floats(rows * WIDTH)));
    segmentIds = lists(new int[] {rows}, integers(rows, i -> random.nextInt(segments)));
    segmentCount = integers(1, row -> segments);
  }

  /** Writes the arrays as they are in memory, for {@code benchmarks/peers/kernel_input.py}. */
  void save(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.write(folder.resolve("offsets"), Buffers.offsets(items));
    for (Map.Entry<String, FieldVector> array :
        Map.<String, FieldVector>of(
                "items",
                items,
                "length",
                length,
                "counts",
                counts,
                "slices",
                slices,
                "segment_ids",
                segmentIds,
                "segment_count",
                segmentCount)
            .entrySet()) {
      Files.write(folder.resolve(array.getKey()), Buffers.values(array.getValue()));
    }
  }

  private ListVector lists(int[] sizes, FieldVector elements) {
    ListVector lists = ListVector.empty("lists", allocator);
    lists.initializeChildrenFromFields(List.of(elements.getField()));
    lists.allocateNew();
    for (int row = 0; row < sizes.length; row++) {
      lists.startNewValue(row);
      lists.endValue(row, sizes[row]);
    }
    elements.makeTransferPair(lists.getDataVector()).transfer();
    lists.setValueCount(sizes.length);
    return lists;
  }

  private IntVector integers(int count, IntUnaryOperator value) {
    IntVector vector = new IntVector("integers", allocator);
    return filled(vector, count, i -> vector.set(i, value.applyAsInt(i)));
  }

  private BigIntVector longs(int count, LongSupplier value) {
    BigIntVector vector = new BigIntVector("longs", allocator);
    return filled(vector, count, i -> vector.set(i, value.getAsLong()));
  }

  /** Multiples of 1/1024, so that peers which add in float get the exact sums too. */
  private Float4Vector floats(int count) {
    Float4Vector vector = new Float4Vector("floats", allocator);
    return filled(vector, count, i -> vector.set(i, random.nextInt(-1024, 1024) / 1024f));
  }

  private static <V extends FixedWidthVector> V filled(V vector, int count, IntConsumer set) {
    vector.allocateNew(count);
    IntStream.range(0, count).forEach(set);
    vector.setValueCount(count);
    return vector;
  }

  @Override
  public void close() {
    Stream.<FieldVector>of(items, length, counts, zeros, slices, segmentIds, segmentCount)
        .forEach(FieldVector::close);
  }
}
