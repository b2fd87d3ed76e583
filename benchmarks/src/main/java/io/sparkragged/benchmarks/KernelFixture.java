package io.sparkragged.benchmarks;

import io.sparkragged.kernels.KernelContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.complex.ListVector;

/** A kernel's input and its result, which each call overwrites as it does in a Spark task. */
final class KernelFixture implements AutoCloseable {
  private final BufferAllocator allocator = new RootAllocator();
  private final KernelCall call;
  private final KernelInput input;
  private final ListVector result;
  private final KernelContext context;
  private final ArrowBuf output;
  private final int outputBytes;
  private final ArrowBuf copy;

  KernelFixture(KernelCall call, int rows) {
    this.call = call;
    input = new KernelInput(rows, allocator);
    result = call.apply(input, KernelContext.of(allocator));
    context = KernelContext.of(allocator).reusing(result);
    // Two buffers of the copy's own, since the kernel is free to replace those of its result.
    byte[] values = Buffers.values(result);
    outputBytes = values.length;
    output = allocator.buffer(outputBytes);
    output.setBytes(0, values);
    copy = allocator.buffer(outputBytes);
  }

  void save(Path folder) {
    try {
      input.save(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ListVector kernel() {
    return call.apply(input, context);
  }

  /** Copies the numbers of the result, without offsets or validity. */
  ArrowBuf memoryCopy() {
    copy.setBytes(0, output, 0, outputBytes);
    return copy;
  }

  String kernelDigest() {
    ListVector lists = kernel();
    return Buffers.digest(Buffers.offsets(lists), Buffers.values(lists));
  }

  String memoryCopyDigest() {
    return Buffers.digest(Buffers.offsets(result), Buffers.bytes(memoryCopy(), outputBytes));
  }

  @Override
  public void close() {
    copy.close();
    output.close();
    result.close();
    input.close();
    allocator.close();
  }
}
