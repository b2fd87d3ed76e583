package io.sparkragged.kernels.internal.aggregate;

import org.jspecify.annotations.Nullable;

/** Arrays of bytes on disk. They are all written, and then read once in the same order. */
public interface PageFile {
  void write(byte[] bytes, int length);

  void endWriting();

  /** Returns a new array, or null after the last. */
  byte @Nullable [] read();
}
