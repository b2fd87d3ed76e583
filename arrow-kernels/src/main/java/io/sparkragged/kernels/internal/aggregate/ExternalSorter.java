package io.sparkragged.kernels.internal.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of records as a {@link Run} orders them. It takes all and then gives all, and at
 * any time what it holds can be moved to disk.
 */
final class ExternalSorter {
  /** Each file that is being read takes a descriptor and buffers, so more than these are merged. */
  private static final int MAX_FILES = 100;

  private final boolean descending;
  private final Supplier<PageFile> files;
  private final List<Run> runs = new ArrayList<>();
  private MemoryRun memory;
  private @Nullable Run output;
  private boolean hasRecord;

  ExternalSorter(boolean descending, Supplier<PageFile> files) {
    this.descending = descending;
    this.files = files;
    memory = new MemoryRun(descending);
  }

  void add(int cell, byte[] source, int position) {
    memory.add(cell, source, position);
  }

  /** Returns the heap that {@link #spill} would free. */
  long bytes() {
    return memory.bytes();
  }

  void spill() {
    if (memory.bytes() == 0) {
      return;
    } else if (output == null) {
      runs.add(written(memory));
      if (runs.size() == MAX_FILES) {
        Run merged = written(new MergedRun(runs, descending));
        runs.clear();
        runs.add(merged);
      }
    } else {
      output = hasRecord ? new FileRun(output, files.get()) : new MergedRun(List.of(), descending);
      hasRecord = output.advance(0);
    }
    memory = new MemoryRun(descending);
  }

  /** Lets go of all records. */
  void clear() {
    runs.clear();
    memory = new MemoryRun(descending);
    output = memory;
    hasRecord = false;
  }

  /** Moves to the next record whose cell is at least the given one. None may be added after it. */
  boolean advance(int leastCell) {
    if (output == null) {
      runs.add(memory);
      output = runs.size() == 1 ? memory : new MergedRun(runs, descending);
      runs.clear();
    }
    hasRecord = output.advance(leastCell);
    return hasRecord;
  }

  /** Returns the cursor on the current record. A spill replaces it. */
  Run current() {
    return Objects.requireNonNull(output);
  }

  private Run written(Run source) {
    return source.advance(0) ? new FileRun(source, files.get()) : source;
  }
}
